// A row of entry points that all lead to one C function and tell it which of them was called.
// The number arrives as the bits of the first floating-point argument, so that every integer and
// pointer argument stays where the caller put it.
#pragma once

enum { ARCH_STUB_SIZE = 16 };

#if defined(__x86_64__)
#define ARCH_STUB "endbr64; movl $stub_number, %eax; jmp 1f"
#define ARCH_STUB_TAIL(target) "1: movq %rax, %xmm0; jmp " #target
#elif defined(__aarch64__)
#define ARCH_STUB "hint 34; mov x9, stub_number; b 1f"
#define ARCH_STUB_TAIL(target) "1: fmov d0, x9; b " #target
#endif

#define ARCH_STUBS(row, count, target) ARCH_STUBS_OF(row, count, target)
#define ARCH_STUBS_OF(row, count, target)                                               \
    extern const char row[count][ARCH_STUB_SIZE] __attribute__((visibility("hidden"))); \
    __asm__(".pushsection .text; .balign 16; .globl " #row "; .hidden " #row "\n" #row  \
            ": .cfi_startproc; .set stub_number, 0\n"                                   \
            ".rept " #count "\n" ARCH_STUB "; .balign 16\n"                             \
            ".set stub_number, stub_number + 1\n.endr\n" ARCH_STUB_TAIL(                \
                target) "; .cfi_endproc; .popsection")
