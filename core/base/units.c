#include "base/units.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/decimal.h"
#include "base/maths.h"
#include "base/memory.h"

#define SPACE " \t\r\n"

enum { DEEPEST = 4, HIGHEST_POWER = 9 };

static const struct {
    const char *name;
    struct uavs_unit unit; /* powers of kg, m, B, rad, s, dB, dBm */
} units[] = {
    {"%", {1, 100, {{0}}}},
    {"kg", {1, 1, {{1}}}},
    {"g", {1, 1e3, {{1}}}},
    {"lb", {45359237, 1e8, {{1}}}},
    {"m", {1, 1, {{0, 1}}}},
    {"mm", {1, 1e3, {{0, 1}}}},
    {"cm", {1, 100, {{0, 1}}}},
    {"km", {1e3, 1, {{0, 1}}}},
    {"in", {254, 1e4, {{0, 1}}}},
    {"ft", {3048, 1e4, {{0, 1}}}},
    {"mi", {1609344, 1e3, {{0, 1}}}},
    {"nmi", {1852, 1, {{0, 1}}}},
    {"B", {1, 1, {{0, 0, 1}}}},
    {"kB", {1e3, 1, {{0, 0, 1}}}},
    {"MB", {1e6, 1, {{0, 0, 1}}}},
    {"KiB", {1024, 1, {{0, 0, 1}}}},
    {"MiB", {1048576, 1, {{0, 0, 1}}}},
    {"bit", {1, 8, {{0, 0, 1}}}},
    {"kbit", {1e3, 8, {{0, 0, 1}}}},
    {"Mbit", {1e6, 8, {{0, 0, 1}}}},
    {"Gbit", {1e9, 8, {{0, 0, 1}}}},
    {"rad", {1, 1, {{0, 0, 0, 1}}}},
    {"deg", {UAVS_PI, 180, {{0, 0, 0, 1}}}},
    {"°", {UAVS_PI, 180, {{0, 0, 0, 1}}}},
    {"s", {1, 1, {{0, 0, 0, 0, 1}}}},
    {"ms", {1, 1e3, {{0, 0, 0, 0, 1}}}},
    {"us", {1, 1e6, {{0, 0, 0, 0, 1}}}},
    {"µs", {1, 1e6, {{0, 0, 0, 0, 1}}}},
    {"ns", {1, 1e9, {{0, 0, 0, 0, 1}}}},
    {"min", {60, 1, {{0, 0, 0, 0, 1}}}},
    {"h", {3600, 1, {{0, 0, 0, 0, 1}}}},
    {"Hz", {1, 1, {{0, 0, 0, 0, -1}}}},
    {"kHz", {1e3, 1, {{0, 0, 0, 0, -1}}}},
    {"MHz", {1e6, 1, {{0, 0, 0, 0, -1}}}},
    {"GHz", {1e9, 1, {{0, 0, 0, 0, -1}}}},
    {"m/s", {1, 1, {{0, 1, 0, 0, -1}}}},
    {"km/h", {1e3, 3600, {{0, 1, 0, 0, -1}}}},
    {"kt", {1852, 3600, {{0, 1, 0, 0, -1}}}},
    {"mph", {1609344, 36e5, {{0, 1, 0, 0, -1}}}},
    {"bps", {1, 8, {{0, 0, 1, 0, -1}}}},
    {"kbps", {1e3, 8, {{0, 0, 1, 0, -1}}}},
    {"Mbps", {1e6, 8, {{0, 0, 1, 0, -1}}}},
    {"Gbps", {1e9, 8, {{0, 0, 1, 0, -1}}}},
    {"rpm", {UAVS_PI, 30, {{0, 0, 0, 1, -1}}}},
    {"N", {1, 1, {{1, 1, 0, 0, -2}}}},
    {"J", {1, 1, {{1, 2, 0, 0, -2}}}},
    {"kJ", {1e3, 1, {{1, 2, 0, 0, -2}}}},
    {"Wh", {3600, 1, {{1, 2, 0, 0, -2}}}},
    {"mWh", {3600, 1e3, {{1, 2, 0, 0, -2}}}},
    {"kWh", {36e5, 1, {{1, 2, 0, 0, -2}}}},
    {"W", {1, 1, {{1, 2, 0, 0, -3}}}},
    {"mW", {1, 1e3, {{1, 2, 0, 0, -3}}}},
    {"kW", {1e3, 1, {{1, 2, 0, 0, -3}}}},
    {"dB", {1, 1, {{[UAVS_RATIO] = 1}}}},
    {"dBi", {1, 1, {{[UAVS_RATIO] = 1}}}},
    {"dBm", {1, 1, {{[UAVS_MILLIWATTS] = 1}}}},
};

static const struct uavs_unit one = {1, 1, {{0}}};

const char *uavs_number_scan(const char *text, double *number)
{
    /* strtod alone would also take "nan", "inf" and hexadecimal. */
    const char *digits = text + (*text == '+' || *text == '-');
    digits += *digits == '.';
    if (*digits < '0' || *digits > '9' || (digits[0] == '0' && (digits[1] | ' ') == 'x')) {
        return NULL;
    }
    const char *end;
    *number = uavs_decimal_read(text, &end);
    return isfinite(*number) ? end : NULL;
}

static void multiply(struct uavs_unit *product, struct uavs_unit factor, int power)
{
    for (int i = 0; i < abs(power); i++) {
        product->times *= power > 0 ? factor.times : factor.over;
        product->over *= power > 0 ? factor.over : factor.times;
    }
    for (int d = 0; d < UAVS_DIMENSIONS; d++) {
        product->dimension.power[d] += power * factor.dimension.power[d];
    }
}

static const char *scan_name(const char *text, struct uavs_unit *unit)
{
    const char *end = text;
    while (((*end | ' ') >= 'a' && (*end | ' ') <= 'z') || *end == '_' || (*end & 0x80)) {
        end++;
    }
    size_t length = *text == '%' ? 1 : (size_t)(end - text);
    for (size_t i = 0; i < UAVS_COUNT(units); i++) {
        if (length > 0 && !strncmp(units[i].name, text, length) && !units[i].name[length]) {
            *unit = units[i].unit;
            return text + length;
        }
    }
    return NULL;
}

static const char *scan_product(const char *text, struct uavs_unit *unit, int depth);

/* A name or a product in brackets, and its power. */
static const char *scan_factor(const char *text, struct uavs_unit *unit, int *power, int depth)
{
    if (*text == '(' && depth < DEEPEST) {
        text = scan_product(text + 1, unit, depth + 1);
        text = text && *text == ')' ? text + 1 : NULL;
    } else {
        text = scan_name(text, unit);
    }
    *power = 1;
    if (text && *text == '^') {
        char *end;
        long written = strtol(text + 1, &end, 10);
        if (end > text + 1 && *end != '.' && written >= -HIGHEST_POWER &&
            written <= HIGHEST_POWER) {
            *power = (int)written;
            return end;
        }
    }
    return text;
}

static const char *scan_product(const char *text, struct uavs_unit *unit, int depth)
{
    enum { MOST_FACTORS = 8 };
    *unit = one;
    const char *end = NULL;
    for (int i = 0; i < MOST_FACTORS; i++) {
        bool divides = *text == '/';
        if (end && !divides && *text != '*') {
            break;
        }
        struct uavs_unit factor;
        int power;
        text = scan_factor(text + (end || divides), &factor, &power, depth);
        if (!text) {
            break;
        }
        multiply(unit, factor, divides ? -power : power);
        end = text;
    }
    return end;
}

const char *uavs_unit_scan(const char *text, struct uavs_unit *unit)
{
    return scan_product(text, unit, 0);
}

const char *uavs_quantity_scan(const char *text, struct uavs_quantity *quantity)
{
    const char *number_end = uavs_number_scan(text, &quantity->number);
    if (!number_end) {
        return NULL;
    }
    const char *end = uavs_unit_scan(number_end + strspn(number_end, " "), &quantity->unit);
    quantity->bare = end == NULL;
    return end ? end : number_end;
}

bool uavs_quantity_parse(const char *text, struct uavs_quantity *quantity)
{
    static const char wifi[] = "802.11g";
    text += strspn(text, SPACE);
    const char *end = uavs_quantity_scan(text, quantity);
    return end && end[strspn(end, SPACE)] == '\0' && strncmp(text, wifi, strlen(wifi)) != 0;
}

bool uavs_dimension_equal(struct uavs_dimension a, struct uavs_dimension b)
{
    return memcmp(a.power, b.power, sizeof a.power) == 0;
}

double uavs_quantity_base(struct uavs_quantity quantity)
{
    return quantity.number * quantity.unit.times / quantity.unit.over;
}

bool uavs_quantity_in(struct uavs_quantity quantity, const char *unit, double *number)
{
    struct uavs_unit target;
    uavs_unit_scan(unit, &target);
    if (quantity.bare) {
        *number = quantity.number;
        return true;
    }
    if (strcmp(unit, "dBm") == 0 && uavs_quantity_in(quantity, "mW", number) && *number > 0) {
        *number = 10 * uavs_log10(*number);
        return true;
    }
    bool same = quantity.unit.times == target.times && quantity.unit.over == target.over;
    *number = same ? quantity.number : uavs_quantity_base(quantity) * target.over / target.times;
    return uavs_dimension_equal(quantity.unit.dimension, target.dimension);
}

bool uavs_quantity_fits(struct uavs_quantity quantity, const char *unit)
{
    struct uavs_unit target;
    uavs_unit_scan(unit, &target);
    return quantity.bare || uavs_dimension_equal(quantity.unit.dimension, target.dimension);
}

struct uavs_unit_name uavs_dimension_name(struct uavs_dimension dimension)
{
    static const char *const base[UAVS_DIMENSIONS] = {"kg", "m", "B", "rad", "s", "dB", "dBm"};
    struct uavs_unit_name name = {""};
    for (int sign = 1; sign >= -1; sign -= 2) {
        for (int d = 0; d < UAVS_DIMENSIONS; d++) {
            int power = sign * dimension.power[d];
            size_t used = strlen(name.text);
            if (power > 0) {
                const char *joint = sign < 0 ? "/" : used ? "*" : "";
                snprintf(name.text + used, sizeof name.text - used, power > 1 ? "%s%s^%d" : "%s%s",
                         joint, base[d], power);
            }
        }
    }
    return name;
}

double uavs_quantity_shown(struct uavs_quantity quantity, struct uavs_unit_name *unit)
{
    static const char *const preferred[] = {"deg", "bit/s", "Hz", "N", "J", "W"};
    double number;
    for (size_t i = 0; i < UAVS_COUNT(preferred) && !quantity.bare; i++) {
        if (uavs_quantity_in(quantity, preferred[i], &number)) {
            snprintf(unit->text, sizeof unit->text, "%s", preferred[i]);
            return number;
        }
    }
    *unit = uavs_dimension_name(quantity.unit.dimension);
    return uavs_quantity_base(quantity);
}

void uavs_unit_offer(struct uavs_nearest *nearest, const char *unit)
{
    struct uavs_unit target;
    uavs_unit_scan(unit, &target);
    for (size_t i = 0; i < UAVS_COUNT(units); i++) {
        if (uavs_dimension_equal(units[i].unit.dimension, target.dimension)) {
            uavs_nearest_offer(nearest, units[i].name);
        }
    }
    if (nearest->offered == 0) {
        uavs_nearest_offer(nearest, unit);
    }
}
