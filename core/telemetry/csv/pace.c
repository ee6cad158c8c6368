#include "telemetry/csv/pace.h"

#include <stdlib.h>

#include "telemetry/csv/travel.h"

static const double SLOWEST_MPS = 0.02; /* over a log of long steps */
static const double SHORTEST_STEP_S = 4e-4;
static const double LONG_STEP_S = 5;
static const double LONGEST_STEP_S = 60;

static int by_size(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *values, size_t count)
{
    qsort(values, count, sizeof *values, by_size);
    return values[count / 2];
}

/* The samples' motion, per unit of the time column. */
struct pace {
    double step;
    double median_speed, mean_speed;
    double logged_speed_mps; /* NaN without velocities */
};

static struct pace pace_of(const struct uavs_csv_layout *layout,
                           const struct uavs_csv_samples *samples)
{
    double steps[UAVS_CSV_MOST_SAMPLES];
    double speeds[UAVS_CSV_MOST_SAMPLES];
    size_t count = samples->count - 1;
    double path_m = 0;
    double logged_mps = 0;
    for (size_t i = 0; i < count; i++) {
        double step_m = uavs_level_length(
            uavs_csv_step_m(layout, samples->positions[i], samples->positions[i + 1]));
        steps[i] = samples->times[i + 1] - samples->times[i];
        speeds[i] = step_m / steps[i];
        path_m += step_m;
        logged_mps += samples->speeds_mps[i] / (double)count;
    }
    return (struct pace){median(steps, count), median(speeds, count),
                         path_m / (samples->times[count] - samples->times[0]), logged_mps};
}

static double seconds_in(const struct uavs_csv_unit *unit)
{
    return unit->times / UAVS_NS_PER_S;
}

static bool is_unix_time(double time_s)
{
    const double year_2001_s = 1e9;
    const double year_2096_s = 4e9;
    return time_s > year_2001_s && time_s < year_2096_s;
}

static bool is_usual(struct pace pace, const struct uavs_csv_unit *unit)
{
    double step_s = pace.step * seconds_in(unit);
    return step_s >= SHORTEST_STEP_S && step_s <= LONG_STEP_S &&
           pace.median_speed / seconds_in(unit) <= UAVS_CSV_FASTEST_MPS;
}

/* Long steps are believed if the vehicle gets anywhere in them, or if the header says so and no
 * logged velocity denies it. */
static bool is_plausible(struct pace pace, const struct uavs_csv_unit *unit, bool stated)
{
    const double far_apart = 30; /* about the square root of the ratio between units */
    double step_s = pace.step * seconds_in(unit);
    double speed_mps = pace.mean_speed / seconds_in(unit);
    bool has_velocity = pace.logged_speed_mps > 0 && speed_mps > 0;
    if (has_velocity && pace.logged_speed_mps > far_apart * speed_mps) {
        return false;
    }
    if (step_s > LONG_STEP_S) {
        return stated || (step_s <= LONGEST_STEP_S && speed_mps >= SLOWEST_MPS &&
                          pace.median_speed / seconds_in(unit) <= UAVS_CSV_FASTEST_MPS);
    }
    return is_usual(pace, unit);
}

static const char *map_with_time_in(struct uavs_csv_layout *layout,
                                    const struct uavs_csv_unit *unit)
{
    uavs_csv_settle(layout, CSV_T, unit->symbol);
    return uavs_csv_write_map(layout);
}

static const char *const time_symbols[] = {"s", "ms", "us", "ns"};

/* The unit in which the times are dates of this century, or NULL. */
static const struct uavs_csv_unit *unix_unit(double first, struct pace pace)
{
    for (size_t i = 0; i < UAVS_COUNT(time_symbols); i++) {
        const struct uavs_csv_unit *unit = uavs_csv_unit(UAVS_CSV_TIME, time_symbols[i]);
        if (is_unix_time(first * seconds_in(unit)) &&
            pace.step * seconds_in(unit) <= LONGEST_STEP_S) {
            return unit;
        }
    }
    return NULL;
}

/* Serial dates and parts of a day, as spreadsheets save them. Steps that are merely short, as a
 * simulator's are, do not show them. */
static bool counts_days(double first, struct pace pace)
{
    const struct uavs_csv_unit *days = uavs_csv_unit(UAVS_CSV_TIME, "days");
    return (uavs_csv_first_day(days, first) > 0 || pace.mean_speed > UAVS_CSV_FASTEST_MPS) &&
           pace.step < SHORTEST_STEP_S && is_plausible(pace, days, true);
}

/* For times whose steps are unusual in the unit that is `stated`, or else in seconds. */
static enum uavs_status choose_time_unit(struct uavs_csv_layout *layout, struct pace pace,
                                         bool stated, struct uavs_error *err)
{
    const struct uavs_csv_unit *assumed = layout->fields[CSV_T].unit;
    const struct uavs_csv_unit *plausible[UAVS_COUNT(time_symbols)];
    size_t count = 0;
    for (size_t i = 0; i < UAVS_COUNT(time_symbols); i++) {
        plausible[count] = uavs_csv_unit(UAVS_CSV_TIME, time_symbols[i]);
        count += is_plausible(pace, plausible[count], stated && plausible[count] == assumed);
    }
    if (count > 0 && plausible[0] == assumed &&
        (count == 1 || (stated && seconds_in(assumed) == 1))) {
        return UAVS_OK;
    }
    const char *header = uavs_csv_header(layout, CSV_T);
    if (count > 1) {
        const char *first = map_with_time_in(layout, plausible[0]);
        return uavs_fail(err, UAVS_EINPUT, ((struct uavs_where){layout->path, layout->header_line}),
                         "column \"%s\" rises by %.6g a row, which could be %s or %s; choose with "
                         "--map %s or --map %s",
                         header, pace.step, plausible[0]->symbol, plausible[1]->symbol, first,
                         map_with_time_in(layout, plausible[1]));
    }
    const char *taken = count == 1 ? plausible[0]->symbol : assumed->symbol;
    uavs_csv_settle(layout, CSV_T, taken);
    uavs_csv_doubt(layout, "column \"%s\" is read in %s%s in %s, rows %s %.3g s apart at %.4g m/s",
                   header, taken,
                   count == 1 ? ", because" : ", but some unit may be wrong:", assumed->symbol,
                   count == 1 ? "would be" : "are", pace.step * seconds_in(assumed),
                   pace.mean_speed / seconds_in(assumed));
    return UAVS_OK;
}

static enum uavs_status choose_or_keep(struct uavs_csv_layout *layout,
                                       const struct uavs_csv_samples *samples,
                                       struct uavs_error *err)
{
    const double fewest_ms = 2; /* between the rows of a logger that counts in them */
    struct uavs_csv_binding *time = &layout->fields[CSV_T];
    const struct uavs_csv_unit *stated = time->unit;
    time->unit = stated ? stated : uavs_csv_unit(UAVS_CSV_TIME, "s");
    if (time->unit_mapped || layout->dialect->ours || layout->clock != UAVS_CSV_NO_CLOCK ||
        seconds_in(time->unit) > 1) {
        return UAVS_OK;
    }
    struct pace pace = samples->count > 1 ? pace_of(layout, samples) : (struct pace){0};
    const struct uavs_csv_unit *dated = unix_unit(samples->times[0], pace);
    if (dated && (!stated || dated == stated)) {
        time->unit = dated;
    } else if (!stated && samples->count > 1 && counts_days(samples->times[0], pace)) {
        uavs_csv_settle(layout, CSV_T, "days");
        uavs_csv_doubt(layout,
                       "column \"%s\" is read in days, as a spreadsheet counts them, because "
                       "in s, rows would be %.3g s apart",
                       uavs_csv_header(layout, CSV_T), pace.step);
    } else if (samples->count > 1 && !is_usual(pace, time->unit)) {
        return choose_time_unit(layout, pace, stated != NULL, err);
    } else if (!stated && pace.step >= fewest_ms &&
               is_usual(pace, uavs_csv_unit(UAVS_CSV_TIME, "ms"))) {
        uavs_csv_settle(layout, CSV_T, "s");
        uavs_csv_doubt(layout,
                       "column \"%s\" is read in s, but its steps of %.3g could be ms (:ms)",
                       uavs_csv_header(layout, CSV_T), pace.step);
    }
    return UAVS_OK;
}

enum uavs_status uavs_csv_settle_time(struct uavs_csv_layout *layout,
                                      const struct uavs_csv_samples *samples, double *duration_s,
                                      struct uavs_error *err)
{
    UAVS_TRY(choose_or_keep(layout, samples, err));
    bool counted = layout->clock == UAVS_CSV_NO_CLOCK;
    double unit_s = counted ? seconds_in(layout->fields[CSV_T].unit) : 1;
    const double *times = samples->times;
    double first =
        counted ? times[0] - uavs_csv_first_day(layout->fields[CSV_T].unit, times[0]) : 0;
    layout->unix_time =
        counted ? is_unix_time(first * unit_s) : layout->clock == UAVS_CSV_UNIX_TIME;
    *duration_s = samples->count > 0 ? (times[samples->count - 1] - times[0]) * unit_s : 0;
    return UAVS_OK;
}
