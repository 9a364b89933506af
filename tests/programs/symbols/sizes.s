# Symbols with gaps between them, one inside another, and one without a size.
        .data
        .globl  outer, inner, unsized
        .type   outer, STT_OBJECT
        .type   inner, STT_OBJECT
        .size   outer, 24
        .size   inner, 8
outer:  .zero   8
inner:  .zero   24
unsized:
        .zero   8
