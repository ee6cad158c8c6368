/* Decimals against the C library's, which are correctly rounded. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/decimal.h"
#include "base/text.h"
#include "tests/support/test.h"

#ifndef DRAWS
#define DRAWS 20000
#endif

/* Marsaglia's xorshift. */
static uint64_t draw(uint64_t *state)
{
    *state ^= *state << 13;
    *state ^= *state >> 7;
    return *state ^= *state << 17;
}

static void assert_read(const char *text)
{
    char *their_end;
    const char *our_end;
    double theirs = strtod(text, &their_end), ours = uavs_decimal_read(text, &our_end);
    bool same = ours == theirs || (isnan(ours) && isnan(theirs));
    if (!same || !signbit(ours) != !signbit(theirs) || our_end != their_end) {
        fail_msg("'%s' reads as %a, and not %a", text, ours, theirs);
    }
}

static void assert_written(double number)
{
    char expected[320];
    int precision = 15;
    do {
        snprintf(expected, sizeof expected, "%.*g", precision++, number);
    } while (strtod(expected, NULL) != number);
    assert_string_equal(uavs_digits(number).text, expected);
    assert_read(expected);
}

static void assert_written_around(double number)
{
    assert_written(nextafter(number, 0));
    assert_written(-number);
    assert_written(nextafter(number, INFINITY));
}

TEST(powers_and_their_neighbours_are_written_as_printf_does)
{
    for (int power = -60; power <= 60; power++) {
        char ten[16];
        snprintf(ten, sizeof ten, "1e%d", power / 3);
        assert_written_around(strtod(ten, NULL));
        assert_written_around(ldexp(1, power));
    }
    assert_string_equal(uavs_digits(-0.0).text, "0");
    assert_string_equal(uavs_digits(-INFINITY).text, "-inf");
}

/* Few bits make exact ties, and few digits make short texts. */
TEST(any_number_is_written_as_printf_does)
{
    uint64_t state = 1;
    for (int i = 0; i < DRAWS; i++) {
        uint64_t bits = draw(&state) >> 11 | UINT64_C(1) << 52, cut = draw(&state) % 53;
        int twos = (int)(draw(&state) % 96) - 92;
        assert_written(ldexp((double)bits, twos));
        assert_written(-ldexp((double)(bits >> cut << cut), twos));
        assert_written((double)(bits >> cut) / pow(10, (double)(draw(&state) % 20)));
    }
}

TEST(any_decimal_is_read_as_strtod_does)
{
    uint64_t state = 2;
    for (int i = 0; i < 3 * DRAWS; i++) {
        char text[24] = "";
        size_t length = 1 + draw(&state) % 22;
        for (size_t k = 0; k < length; k++) {
            text[k] = (char)('0' + draw(&state) % 10);
        }
        text[draw(&state) % length] = '.';
        assert_read(text);
    }
}

TEST(ties_and_other_forms_are_read_as_strtod_does)
{
    const char *texts = "9007199254740993 9007199254740995 9007199254740993.001 4503599627370496.5 "
                        "4503599627370497.5 9999999999999999999 18446744073709551616 -0 -0.0 +1 1. "
                        ".5 . - +. 1e3 1E 1.5e-3m 0x10 1x nan -inf 1,5 1.2.3 12m --1";
    for (struct uavs_words words = {.rest = texts}; uavs_words_next(&words);) {
        assert_read(words.word);
    }
    assert_read("");
    assert_read(" 7");
}

TEST_MAIN(CASE(powers_and_their_neighbours_are_written_as_printf_does),
          CASE(any_number_is_written_as_printf_does), CASE(any_decimal_is_read_as_strtod_does),
          CASE(ties_and_other_forms_are_read_as_strtod_does))
