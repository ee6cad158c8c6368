#include "study/range.h"

#include <float.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FROM, TO, STEP, PARTS, LONGEST_PART = 64, TEN = 10 };

/* Whole numbers below this have DBL_DIG digits, and so survive a double. */
static const int64_t digits_limit = 1000000000000000;

struct part {
    char text[LONGEST_PART];
    struct uavs_quantity quantity;
};

struct decimal {
    int64_t digits;
    int exponent;
};

static bool split(const char *text, struct part parts[PARTS])
{
    for (int i = 0; i < PARTS; i++) {
        text += strspn(text, " ");
        size_t length = strcspn(text, ":");
        if (length >= LONGEST_PART || (text[length] == ':') != (i < STEP)) {
            return false;
        }
        snprintf(parts[i].text, LONGEST_PART, "%.*s", (int)length, text);
        if (!uavs_quantity_parse(parts[i].text, &parts[i].quantity)) {
            return false;
        }
        text += length + 1;
    }
    return true;
}

static struct uavs_unit_name finest_unit(const struct part parts[PARTS])
{
    struct uavs_unit_name name = {""};
    double finest = DBL_MAX;
    for (int i = 0; i < PARTS; i++) {
        const struct uavs_unit *unit = &parts[i].quantity.unit;
        if (!parts[i].quantity.bare && unit->times / unit->over < finest) {
            finest = unit->times / unit->over;
            double number;
            const char *word = uavs_number_scan(parts[i].text, &number);
            word += strspn(word, " ");
            snprintf(name.text, sizeof name.text, "%.*s", (int)strcspn(word, " "), word);
        }
    }
    return name;
}

/* Rounding to DBL_DIG digits recovers what was written, also after a change of unit. */
static struct decimal decimal_of(double number)
{
    char text[LONGEST_PART];
    snprintf(text, sizeof text, "%.*e", DBL_DIG - 1, number);
    char *point = text + strcspn(text, ".");
    memmove(point, point + 1, strlen(point));
    char *end;
    struct decimal decimal = {.digits = strtoll(text, &end, TEN)};
    decimal.exponent = (int)strtol(end + 1, NULL, TEN) - (DBL_DIG - 1);
    while (decimal.digits != 0 && decimal.digits % TEN == 0) {
        decimal.digits /= TEN;
        decimal.exponent++;
    }
    return decimal;
}

/* Gives all three the exponent of the finest. False if one then has too many digits. */
static bool align(struct decimal decimals[PARTS])
{
    int exponent = decimals[STEP].exponent;
    for (int i = 0; i < PARTS; i++) {
        if (decimals[i].digits != 0 && decimals[i].exponent < exponent) {
            exponent = decimals[i].exponent;
        }
    }
    for (int i = 0; i < PARTS; i++) {
        for (; decimals[i].exponent > exponent; decimals[i].exponent--) {
            decimals[i].digits *= TEN;
            if (llabs(decimals[i].digits) >= digits_limit) {
                return false;
            }
        }
    }
    return true;
}

const char *uavs_range_parse(struct uavs_range *range, const char *text)
{
    struct part parts[PARTS];
    if (!split(text, parts)) {
        return "a range is three numbers; write FROM:TO:STEP, as in 10ms:50ms:5ms, or a list A,B,C";
    }
    range->unit = finest_unit(parts);
    struct decimal decimals[PARTS];
    for (int i = 0; i < PARTS; i++) {
        struct uavs_quantity quantity = parts[i].quantity;
        double number;
        if (quantity.bare && quantity.number != 0 && *range->unit.text) {
            return "only some of its numbers have a unit; give one to all three, or to none";
        }
        if (!uavs_quantity_in(quantity, range->unit.text, &number) || number > DBL_MAX ||
            number < -DBL_MAX) {
            return "its units do not agree; use one unit for all three numbers";
        }
        decimals[i] = decimal_of(number);
    }
    if (decimals[STEP].digits == 0) {
        return "its step is zero; give the distance from one value to the next";
    }
    if (!align(decimals)) {
        return "its values need more than 15 digits; use a larger step, and one unit throughout";
    }
    range->first = decimals[FROM].digits;
    range->step = decimals[STEP].digits;
    range->exponent = decimals[STEP].exponent;
    int64_t span = decimals[TO].digits - range->first;
    if (span != 0 && (span < 0) != (range->step < 0)) {
        return "its step leads away from its end; write FROM:TO:STEP, with a negative step to go "
               "down";
    }
    range->count = (uint64_t)(span / range->step) + 1;
    range->overshoots = span != 0 && range->count == 1;
    return NULL;
}

struct uavs_digits uavs_range_digits(const struct uavs_range *range, uint64_t index)
{
    char text[LONGEST_PART];
    snprintf(text, sizeof text, "%" PRId64 "e%d", range->first + (int64_t)index * range->step,
             range->exponent);
    return uavs_digits(strtod(text, NULL));
}
