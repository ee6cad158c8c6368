/* What the order of a table's times shows, as the rows go by. */
#ifndef UAVS_TELEMETRY_CSV_ORDER_H
#define UAVS_TELEMETRY_CSV_ORDER_H

#include "telemetry/csv/layout.h"

/* One vehicle's times since its clock started. Start from {0}. */
struct uavs_csv_order {
    size_t rising, late; /* rows */
    int64_t first_ns, last_ns;
    int64_t prior_ns; /* before the last, which alone could be a stray */
};

/* Takes the next time. True if it lies before those that came earlier. */
bool uavs_csv_order_add(struct uavs_csv_order *order, int64_t time_ns);

/* Whether an orderly clock fell at least halfway back to its start, and so may have restarted. */
bool uavs_csv_order_fell(const struct uavs_csv_order *order, int64_t time_ns);

/* The evidence that times which were read as seconds are HHMMSS. Start from {0}. */
struct uavs_csv_dial {
    bool denied; /* by a time that no clock shows */
    size_t short_steps, minute_leaps;
    double last_s;
};

void uavs_csv_dial_add(struct uavs_csv_dial *dial, int64_t time_ns);

/* After the last row, adds a doubt if the times look like HHMMSS. */
void uavs_csv_dial_finish(const struct uavs_csv_dial *dial, struct uavs_csv_layout *layout);

#endif
