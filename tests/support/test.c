#include "tests/support/test.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void test_fail(const char *what, const char *file, int line)
{
    _assert_true(0, what, file, line);
    abort();
}

void test_near(double actual, double expected, double tolerance, const char *what, const char *file,
               int line)
{
    if (!(fabs(actual - expected) <= tolerance)) {
        char text[BUFSIZ];
        snprintf(text, sizeof text, "%s is %.17g, not %.17g within %g", what, actual, expected,
                 tolerance);
        test_fail(text, file, line);
    }
}

const char *test_first_message(const struct uavs_error *err)
{
    for (size_t i = 0; i < err->count; i++) {
        if (!err->messages[i].warning) {
            return err->messages[i].text;
        }
    }
    return err->count > 0 ? err->messages[0].text : "(no message)";
}

void test_message(const struct uavs_error *err, const char *words, const char *file, int line)
{
    for (size_t i = 0; i < err->count; i++) {
        if (strstr(err->messages[i].text, words)) {
            return;
        }
    }
    char text[BUFSIZ];
    snprintf(text, sizeof text, "no message holds <%s>; the first is <%s>", words,
             test_first_message(err));
    test_fail(text, file, line);
}

const char *test_shared(const char *path)
{
    static char full[PATH_MAX];
    const char *folder = getenv("UAVS_SHARED");
    snprintf(full, sizeof full, "%s/%s", folder ? folder : "../shared", path);
    if (access(full, R_OK) != 0) {
        skip();
    }
    return full;
}
