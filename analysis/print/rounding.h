/* Numbers for people: a column is surveyed, and then each of its numbers is rounded alike. */
#ifndef UAVS_ANALYSIS_PRINT_ROUNDING_H
#define UAVS_ANALYSIS_PRINT_ROUNDING_H

#include "analysis/print/table.h"

/* What the numbers of a column need. Start from {0}. */
struct uavs_precision {
    bool any;
    int fewest_decimals;
    int most_decimals;
    bool lopsided; /* some interval cannot be written with a plus-or-minus sign */
};

void uavs_precision_add(struct uavs_precision *survey, const struct uavs_heading *heading,
                        struct uavs_estimate number);

/* Each part is empty where there is none. An interval is either `half`, or `lo` and `hi`, and is
 * rounded outwards; one without width is left out. */
struct uavs_rounded {
    struct uavs_digits value, half, lo, hi;
};

struct uavs_rounded uavs_round(const struct uavs_precision *survey,
                               const struct uavs_heading *heading, struct uavs_estimate number);

#endif
