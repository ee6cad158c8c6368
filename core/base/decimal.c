#include "base/decimal.h"

#include <float.h>
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/c_locale.h"

typedef unsigned __int128 wide;

enum { DIGITS = DBL_DECIMAL_DIG, WORD_BITS = 64, LEAST_PLAIN_EXPONENT = -4 };

#define SMALLEST 1e-10
#define LARGEST 1e15
#define TOO_MANY_DIGITS UINT64_C(100000000000000000) /* 10^DIGITS */

/* 10^k is 5^k 2^k, and the second factor is a shift. These are all that fit in a word. */
#define FOUR_FIVES(from) (from), 5 * (from), 25 * (from), 125 * (from)
static const uint64_t fives[] = {
    FOUR_FIVES(UINT64_C(1)),
    FOUR_FIVES(UINT64_C(625)),
    FOUR_FIVES(UINT64_C(390625)),
    FOUR_FIVES(UINT64_C(244140625)),
    FOUR_FIVES(UINT64_C(152587890625)),
    FOUR_FIVES(UINT64_C(95367431640625)),
    FOUR_FIVES(UINT64_C(59604644775390625)),
};

/* A double times the power of ten that gives it 17 digits before the point, in fixed point. */
struct scaled {
    wide value;
    int point; /* the number of bits after it */
    uint64_t above,
        below;    /* the most by which a decimal can differ, and still read as the double */
    int exponent; /* of ten, of its first digit */
};

static struct scaled scale_by(uint64_t significand, int twos, int exponent)
{
    int tens = DIGITS - 1 - exponent;
    /* Neighbours are fives[tens] away, which is odd, so nothing lies halfway. Under a power of two
     * they are twice as close. */
    bool is_power = (significand & (significand - 1)) == 0;
    return (struct scaled){(wide)significand * fives[tens], -twos - tens, fives[tens] / 2,
                           fives[tens] / (is_power ? 4 : 2), exponent};
}

static struct scaled scale(double magnitude)
{
    const double log10_of_2 = 0.30102999566398120;
    int twos;
    uint64_t significand = (uint64_t)(frexp(magnitude, &twos) * 0x1p53);
    int exponent = (int)floor((twos - 1) * log10_of_2); /* or one more */
    struct scaled scaled = scale_by(significand, twos - DBL_MANT_DIG, exponent);
    return scaled.value >> scaled.point < TOO_MANY_DIGITS
               ? scaled
               : scale_by(significand, twos - DBL_MANT_DIG, exponent + 1);
}

/* Rounds to a multiple of `unit`, with ties to even. True if that reads back as the double. */
static inline bool round_to(const struct scaled *scaled, uint64_t unit, uint64_t *rounded)
{
    uint64_t units = (uint64_t)(scaled->value >> scaled->point) / unit;
    wide down = scaled->value - ((wide)(units * unit) << scaled->point);
    wide up = ((wide)unit << scaled->point) - down;
    bool rises = up < down || (up == down && units % 2);
    *rounded = (units + rises) * unit;
    return rises ? up <= scaled->above : down <= scaled->below;
}

/* Spells 17 digits, and gives their number without the trailing zeros. */
static int spell(uint64_t number, char figures[DIGITS])
{
    enum { HALF = DIGITS / 2, HALF_UNIT = 100000000 }; /* two short chains of divisions at once */
    uint32_t high = (uint32_t)(number / HALF_UNIT), low = (uint32_t)(number % HALF_UNIT);
    for (int i = HALF; i > 0; i--, high /= 10, low /= 10) {
        figures[i] = (char)('0' + high % 10);
        figures[i + HALF] = (char)('0' + low % 10);
    }
    figures[0] = (char)('0' + high);
    int count = DIGITS;
    while (figures[count - 1] == '0') {
        count--;
    }
    return count;
}

/* As %g does. `whole` figures come before the point; with none, -whole zeros come after it. */
static char *lay_out(char *at, const char *figures, int count, int whole)
{
    if (whole <= 0) {
        return mempcpy(mempcpy(at, "0.000", (size_t)(2 - whole)), figures, (size_t)count);
    }
    at = mempcpy(at, figures, (size_t)whole);
    if (count > whole) {
        *at++ = '.';
        at = mempcpy(at, figures + whole, (size_t)(count - whole));
    }
    return at;
}

bool uavs_decimal_write(double number, struct uavs_digits *digits)
{
    if (!(fabs(number) >= SMALLEST && fabs(number) < LARGEST)) {
        *digits = (struct uavs_digits){"0"};
        return number == 0;
    }
    struct scaled scaled = scale(fabs(number));
    uint64_t rounded;
    if (!round_to(&scaled, 100, &rounded) && !round_to(&scaled, 10, &rounded)) {
        round_to(&scaled, 1, &rounded);
    }
    bool carried = rounded == TOO_MANY_DIGITS;
    int exponent = scaled.exponent + carried;
    char figures[DIGITS];
    int count = spell(carried ? rounded / 10 : rounded, figures);

    char *at = digits->text;
    *at = '-';
    at += number < 0;
    if (exponent >= LEAST_PLAIN_EXPONENT) {
        at = lay_out(at, figures, count, exponent + 1);
    } else {
        const char power[] = {'e', '-', (char)('0' - exponent / 10), (char)('0' - exponent % 10)};
        at = mempcpy(lay_out(at, figures, count, 1), power, sizeof power);
    }
    *at = '\0';
    return true;
}

/* The double nearest to number / 10^decimals. The quotient has ten bits more than a double, and the
 * last of them stands for the remainder, so converting it rounds as the exact one would. */
static double divide(uint64_t number, int decimals)
{
    if (number < UINT64_C(1) << DBL_MANT_DIG) { /* then both are doubles, and one rounding is all */
        return (double)number / (double)(fives[decimals] << decimals);
    }
    int left = __builtin_clzll(number), right = __builtin_clzll(fives[decimals]);
    wide dividend = (wide)(number << left) << (WORD_BITS - 1);
    uint64_t divisor = fives[decimals] << right, quotient = (uint64_t)(dividend / divisor);
    quotient |= (wide)quotient * divisor != dividend;
    return ldexp((double)quotient, right - left - (WORD_BITS - 1) - decimals);
}

static const char *add_digits(const char *at, uint64_t *number)
{
    for (; *at >= '0' && *at <= '9'; at++) {
        *number = *number * 10 + (uint64_t)(*at - '0');
    }
    return at;
}

double uavs_decimal_read(const char *text, const char **end)
{
    enum { MOST_DIGITS = 19 }; /* that fit in a word */
    const char *first = text + (*text == '-' || *text == '+');
    uint64_t number = 0;
    const char *point = add_digits(first, &number);
    *end = *point == '.' ? add_digits(point + 1, &number) : point;
    ptrdiff_t decimals = *end - point - (*point == '.'), count = point - first + decimals;
    char next = (char)(**end | ' ');
    if (count == 0 || count > MOST_DIGITS || next == 'e' || next == 'x') {
        char *stop;
        locale_t outer = uavs_c_locale_enter();
        double read = strtod(text, &stop);
        uavs_c_locale_leave(outer);
        *end = stop;
        return read;
    }
    double magnitude = divide(number, (int)decimals);
    return *text == '-' ? -magnitude : magnitude;
}
