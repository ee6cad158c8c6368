/* The marks in the numbers of a table that is read whole, as a design or a link's trace is. */
#ifndef UAVS_SCENARIOS_NOTATION_H
#define UAVS_SCENARIOS_NOTATION_H

#include "base/error.h"

struct uavs_notation {
    char separator;      /* of the cells */
    bool points, commas; /* proved to be decimal marks */
    bool warned;
};

/* Takes the evidence of a cell. Give it all of them before asking anything. */
void uavs_notation_learn(struct uavs_notation *notation, const char *cell);

/* Where the numbers prove which mark is the decimal one, the other stands between thousands. Else
 * this is 0. */
char uavs_notation_grouping(const struct uavs_notation *notation);

/* Refuses a number whose comma could be either mark, and warns of the first such point in a table
 * that semicolons part. */
enum uavs_status uavs_notation_check(struct uavs_notation *notation, const char *cell,
                                     struct uavs_where where, struct uavs_error *err);

#endif
