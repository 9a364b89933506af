# Reduces the output of `addr2line -a -i` to one line an address: the innermost position outside
# the system's headers, else the outermost.
function flush() {
    if (started)
        print answer
}

/^0x/ {
    flush()
    started = 1
    settled = 0
    answer = "??"
    next
}

{
    sub(/ \(discriminator [0-9]+\)$/, "")
    while (sub(/\/\.\//, "/") || sub(/\/[^\/]+\/\.\.\//, "/"))
        ;
}

!settled && !/^\?\?|:[0?]$/ {
    answer = $0
    settled = !/^\/usr\/(include|lib|lib64)\/|\/include\/c\+\+\//
}

END { flush() }
