// A function for the linker to discard, so long that from address 0 it covers the real code.
void unused(void) {
    __asm__ volatile(".fill 65536, 1, 0");
}

__attribute__((constructor)) static void kept(void) {
    __asm__ volatile("nop");
}
