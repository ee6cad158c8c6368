#include "analysis/print/rounding.h"

#include <math.h>

enum {
    VALUE_DIGITS = 4,
    MARGIN_DIGITS = 2,
    MOST_DIGITS = 7,    /* of a value, however narrow its interval */
    MOST_DECIMALS = 9,  /* beyond which a number takes an exponent */
    SHARED_DECIMALS = 2 /* that a number may gain, to match its column; an interval gains 1 */
};

static const double largest_plain = 1e15;
static const double most_skew = 1.2; /* of an interval's sides, to be shown as the longer one */

static int decimals_for(double number, int digits)
{
    return (int)fmax(0, digits - 1 - floor(log10(fabs(number))));
}

static double longer_side(struct uavs_estimate number)
{
    return fmax(number.hi - number.value, number.value - number.lo);
}

static bool is_exact(double number, int decimals)
{
    double scale = pow(10, decimals);
    return decimals <= MOST_DECIMALS && rint(number * scale) / scale == number;
}

/* -1 for a number that any rounding suits. */
static int decimals_needed(struct uavs_estimate number)
{
    double margin = longer_side(number);
    if (margin > 0 && isfinite(margin)) {
        double size = fmax(fabs(number.value), margin);
        return (int)fmin(decimals_for(margin, MARGIN_DIGITS), decimals_for(size, MOST_DIGITS));
    }
    if (number.value == rint(number.value)) {
        return -1;
    }
    int decimals = decimals_for(number.value, VALUE_DIGITS);
    while (decimals > 1 && is_exact(number.value, decimals - 1)) {
        decimals--;
    }
    return decimals;
}

void uavs_precision_add(struct uavs_precision *survey, const struct uavs_heading *heading,
                        struct uavs_estimate number)
{
    if (!isfinite(number.value) || heading->show == UAVS_SHOW_FIXED) {
        return;
    }
    double shorter_side = fmin(number.hi - number.value, number.value - number.lo);
    survey->lopsided |=
        longer_side(number) > most_skew * shorter_side || isnan(number.lo) != isnan(number.hi);
    int decimals = decimals_needed(number);
    if (decimals >= 0) {
        if (!survey->any || decimals < survey->fewest_decimals) {
            survey->fewest_decimals = decimals;
        }
        if (decimals > survey->most_decimals) {
            survey->most_decimals = decimals;
        }
        survey->any = true;
    }
}

static double down(double scaled)
{
    const double slack = 1e-6; /* so that 0.3 is not taken for 0.29999... */
    return floor(scaled + slack);
}

static double up(double scaled)
{
    return -down(-scaled);
}

static struct uavs_digits with_decimals(double number, int decimals, double (*direction)(double))
{
    struct uavs_digits digits = {""};
    if (isnan(number)) {
        return digits;
    }
    if (decimals > MOST_DECIMALS || fabs(number) >= largest_plain) {
        snprintf(digits.text, sizeof digits.text, "%.*g", VALUE_DIGITS, number);
        return digits;
    }
    double scale = pow(10, decimals);
    double rounded = direction(number * scale) / scale;
    snprintf(digits.text, sizeof digits.text, "%.*f", decimals, rounded == 0 ? 0.0 : rounded);
    return digits;
}

struct uavs_rounded uavs_round(const struct uavs_precision *survey,
                               const struct uavs_heading *heading, struct uavs_estimate number)
{
    struct uavs_rounded rounded = {0};
    if (isnan(number.value)) {
        return rounded;
    }
    if (heading->show == UAVS_SHOW_TEXT || heading->show == UAVS_SHOW_EXACT) {
        rounded.value = uavs_digits(number.value);
        return rounded;
    }
    int decimals = survey->most_decimals;
    if (heading->show == UAVS_SHOW_FIXED || heading->decimals > 0) {
        decimals = heading->decimals;
    } else if (heading->mixed ||
               survey->most_decimals - survey->fewest_decimals > SHARED_DECIMALS) {
        decimals = (int)fmax(0, decimals_needed(number));
    } else if (longer_side(number) > 0) {
        decimals = (int)fmin(decimals, decimals_needed(number) + 1);
    }
    rounded.value = with_decimals(number.value, decimals, round);
    if (number.lo == number.hi) {
        return rounded;
    }
    if (survey->lopsided) {
        rounded.lo = with_decimals(number.lo, decimals, down);
        rounded.hi = with_decimals(number.hi, decimals, up);
    } else {
        rounded.half = with_decimals(longer_side(number), decimals, up);
    }
    return rounded;
}
