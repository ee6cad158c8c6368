/* FROM:TO:STEP, counted in decimal so that no rounding error reaches a value or the count. */
#ifndef UAVS_STUDY_RANGE_H
#define UAVS_STUDY_RANGE_H

#include <stdint.h>

#include "base/text.h"
#include "base/units.h"

/* Value i is (first + i * step) * 10^exponent, in `unit`. */
struct uavs_range {
    int64_t first, step;
    int exponent;
    uint64_t count;
    bool overshoots;            /* the first step passes TO, as where they are in MATLAB's order */
    struct uavs_unit_name unit; /* the finest of those written */
};

/* Gives NULL, or else "what is wrong; what to do". */
const char *uavs_range_parse(struct uavs_range *range, const char *text);

/* The number of value `index`, as one would write it. */
struct uavs_digits uavs_range_digits(const struct uavs_range *range, uint64_t index);

#endif
