// Needs no libc, so that it builds for any machine.
int table[16];

int lookup(int index) {
    return table[index];
}

int twice(int index) {
    int first = lookup(index);
    return first + lookup(first);
}
