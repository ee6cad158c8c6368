/* cmocka, and what the C tests share. Each test file is one group, and one program. */
#ifndef UAVS_TESTS_TEST_H
#define UAVS_TESTS_TEST_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/error.h"

#define TEST(name) static void name(void **cmocka_state __attribute__((unused)))

#define TEST_MAIN(...)                                    \
    int main(void)                                        \
    {                                                     \
        const struct CMUnitTest tests[] = {__VA_ARGS__};  \
        return cmocka_run_group_tests(tests, NULL, NULL); \
    }
#define CASE(name) cmocka_unit_test(name)

/* As assert_true, but static analysis knows that a failure does not return. */
#define require(condition) ((condition) ? (void)0 : test_fail(#condition, __FILE__, __LINE__))
_Noreturn void test_fail(const char *what, const char *file, int line);

/* Unlike cmocka's own, this compares doubles, and fails on NaN. */
#define assert_near(actual, expected, tolerance) \
    test_near(actual, expected, tolerance, #actual, __FILE__, __LINE__)
void test_near(double actual, double expected, double tolerance, const char *what, const char *file,
               int line);

/* Fails with the first error in `err`, or else its first warning, unless the status is UAVS_OK. */
#define assert_ok(status, err) \
    ((status) == UAVS_OK ? (void)0 : test_fail(test_first_message(err), __FILE__, __LINE__))
const char *test_first_message(const struct uavs_error *err);

/* Fails unless some message in `err` holds `words`. */
#define assert_message(err, words) test_message(err, words, __FILE__, __LINE__)
void test_message(const struct uavs_error *err, const char *words, const char *file, int line);

/* The path of a file below $UAVS_SHARED, valid until the next call. Skips the test without it. */
const char *test_shared(const char *path);

#endif
