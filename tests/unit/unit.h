// The suites of the unit tests. Each is a list of tests that ends in an empty one.
#pragma once

#include <CUnit/CUnit.h>

#define TEST(function) \
    { #function, function }

extern CU_TestInfo format_tests[], matcher_tests[], communicator_tests[], clock_tests[],
    call_tests[], message_tests[], opening_tests[];

// Fails with both texts where they differ. `actual` may be NULL.
void unit_expect_text(const char *actual, const char *expected, const char *file, unsigned line);
#define EXPECT_TEXT(actual, expected) unit_expect_text(actual, expected, __FILE__, __LINE__)
