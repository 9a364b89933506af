// Runs the unit tests and prints TAP. An argument picks the suite of that name.
#include "tests/unit/unit.h"

#include <glib.h>
#include <stdio.h>

static unsigned finished;

void unit_expect_text(const char *actual, const char *expected, const char *file, unsigned line) {
    g_autofree char *complaint =
        g_strdup_printf("expected \"%s\", got \"%s\"", expected, actual ? actual : "nothing");
    CU_assertImplementation(g_strcmp0(actual, expected) == 0, line, complaint, file, "", CU_FALSE);
}

static void print_result(CU_pTest test, CU_pSuite suite, CU_pFailureRecord failure) {
    enum { MOST_FAILURES = 10 };
    g_autofree char *name = g_strdelimit(g_strdup(test->pName), "_", ' ');
    printf("%s %u %s: %s\n", failure ? "not ok" : "ok", ++finished, suite->pName, name);
    for (unsigned i = 0; failure && i < MOST_FAILURES; failure = failure->pNext, i++)
        printf("# %s:%u: %s\n", failure->strFileName, failure->uiLineNumber, failure->strCondition);
    (void)fflush(stdout);
}

int main(int argc, char **argv) {
    const CU_SuiteInfo suites[] = {
        {"format", .pTests = format_tests},    {"opening", .pTests = opening_tests},
        {"calls", .pTests = call_tests},       {"matcher", .pTests = matcher_tests},
        {"messages", .pTests = message_tests}, {"communicators", .pTests = communicator_tests},
        {"clocks", .pTests = clock_tests},
    };
    if (CU_initialize_registry() != CUE_SUCCESS)
        return EXIT_FAILURE;
    for (size_t i = 0; i < G_N_ELEMENTS(suites); i++)
        if (argc < 2 || strcmp(argv[1], suites[i].pName) == 0)
            CU_register_suites((CU_SuiteInfo[]){suites[i], CU_SUITE_INFO_NULL});
    printf("1..%u\n", CU_get_registry()->uiNumberOfTests);
    CU_set_test_complete_handler(print_result);
    CU_run_all_tests();
    int status = finished > 0 && CU_get_number_of_failures() == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
    CU_cleanup_registry();
    return status;
}
