// Turns a list of types into the parameters `a1, a2, ...` of a wrapper, and into its arguments.
#pragma once

#define PARAMETERS(...)                                                                    \
    PARAMETERS_PICK(__VA_ARGS__, PARAMETERS_4, PARAMETERS_3, PARAMETERS_2, PARAMETERS_1, ) \
    (__VA_ARGS__)
#define ARGUMENTS(...) \
    PARAMETERS_PICK(__VA_ARGS__, (a1, a2, a3, a4), (a1, a2, a3), (a1, a2), (a1), )

#define PARAMETERS_PICK(a, b, c, d, picked, ...) picked
#define PARAMETERS_1(a) a a1
#define PARAMETERS_2(a, b) a a1, b a2
#define PARAMETERS_3(a, b, c) a a1, b a2, c a3
#define PARAMETERS_4(a, b, c, d) a a1, b a2, c a3, d a4
