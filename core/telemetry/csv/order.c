#include "telemetry/csv/order.h"

bool uavs_csv_order_add(struct uavs_csv_order *order, int64_t time_ns)
{
    if (order->rising == 0) {
        order->first_ns = order->prior_ns = order->last_ns = time_ns;
        order->rising = 1;
    } else if (time_ns < order->prior_ns) {
        order->late++;
        return true;
    } else if (time_ns > order->last_ns) {
        order->prior_ns = order->last_ns;
        order->last_ns = time_ns;
        order->rising++;
    } else if (time_ns > order->prior_ns) {
        order->last_ns = time_ns;
    }
    return false;
}

bool uavs_csv_order_fell(const struct uavs_csv_order *order, int64_t time_ns)
{
    const size_t fewest_rows = 10; /* that shuffled rows hardly ever rise through */
    const double least_fall_s = 1;
    double reached_s = uavs_seconds(order->prior_ns);
    double fall_s = reached_s - uavs_seconds(time_ns);
    return order->rising >= fewest_rows && order->rising > order->late && fall_s > least_fall_s &&
           2 * fall_s > reached_s - uavs_seconds(order->first_ns);
}

/* As seconds, HHMMSS skips from 59 to 100 at each minute. */
void uavs_csv_dial_add(struct uavs_csv_dial *dial, int64_t time_ns)
{
    const double midnight = 240000;
    const double place = 100;
    const double minute_s = 60;
    const double near_s = 10;
    double time_s = uavs_seconds(time_ns);
    double second = fmod(time_s, place);
    dial->denied |= time_s < 0 || time_s >= midnight || second >= minute_s ||
                    fmod(time_s / place, place) >= minute_s;
    if (time_s > dial->last_s) {
        dial->short_steps += time_s - dial->last_s <= near_s;
        dial->minute_leaps += second < near_s && fmod(dial->last_s, place) >= minute_s - near_s;
    }
    dial->last_s = time_s;
}

void uavs_csv_dial_finish(const struct uavs_csv_dial *dial, struct uavs_csv_layout *layout)
{
    const struct uavs_csv_binding *time = &layout->fields[CSV_T];
    bool guessed_seconds = layout->clock == UAVS_CSV_NO_CLOCK && !layout->dialect->ours &&
                           !time->unit_mapped && time->unit == uavs_csv_unit(UAVS_CSV_TIME, "s");
    if (guessed_seconds && !dial->denied && dial->minute_leaps > 0 &&
        dial->short_steps > dial->minute_leaps) {
        uavs_csv_settle(layout, CSV_T, "s");
        uavs_csv_doubt(layout,
                       "column \"%s\" is read in s, but skips from 59 to 100 like HHMMSS (for a "
                       "time of day, write 12:30:05)",
                       uavs_csv_header(layout, CSV_T));
    }
}
