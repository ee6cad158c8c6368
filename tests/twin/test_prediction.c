/* Predictions and power on real flights, scored as data/SOURCES.md describes. */
#include <gsl/gsl_sort_double.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/support/follower.h"

enum { MOST_FLIGHTS = 64, LINE_BYTES = 1024, SCORED = 2 };
enum { FILE_NAME, RULE = 4, COUNT = 5, CV = 9, CV_LOGGED = 11, COLUMNS = 13 };

struct replay {
    struct trial trial;
    struct uavs_recording recording;
    const struct uavs_report *reports;
    size_t nreports;
};

static void open_replay(struct replay *replay, const char *file)
{
    char path[LINE_BYTES];
    snprintf(path, sizeof path, "data/%s", file);
    struct uavs_log log = {.path = test_shared(path)};
    struct uavs_error err = {0};
    *replay = (struct replay){0};
    assert_ok(uavs_recording_read(&replay->recording, &log, 1, NULL, &err), &err);
    uavs_error_free(&err);
    replay->reports = replay->recording.tracks[0].reports;
    replay->nreports = replay->recording.tracks[0].nreports;
    trial_open(&replay->trial, "<clock duration='1h'/>" FOLLOWER_XML);
    trial_start(&replay->trial, 0);
}

static void close_replay(struct replay *replay)
{
    trial_close(&replay->trial);
    uavs_recording_free(&replay->recording);
}

static bool is_airborne(const struct replay *replay, size_t at, double z_m, const char *rule)
{
    const char *limit = strchr(rule, '>');
    double home_m = replay->reports[at].home_m.z;
    bool from_home = strstr(rule, "relative_alt") && isfinite(home_m);
    return !limit ||
           z_m - (from_home ? home_m : replay->reports[0].position_m.z) > strtod(limit + 1, NULL);
}

/* Where the track is `ahead_s` after a report; false if that window does not count. */
static bool find_outcome(const struct replay *replay, size_t from, double ahead_s, const char *rule,
                         struct uavs_vec3 *outcome_m)
{
    const double longest_gap_s = 2.5, run_up_s = 0.5; /* constant velocity needs a past */
    if (uavs_seconds(replay->reports[from].time_ns) < run_up_s) {
        return false;
    }
    int64_t due_ns = replay->reports[from].time_ns + uavs_ns(ahead_s);
    for (size_t i = from + 1; i < replay->nreports; i++) {
        const struct uavs_report *before = &replay->reports[i - 1], *after = &replay->reports[i];
        double step_s = uavs_seconds(after->time_ns - before->time_ns);
        if (after->broken || step_s > longest_gap_s) {
            return false;
        }
        if (after->time_ns >= due_ns) {
            double share = uavs_seconds(due_ns - before->time_ns) / step_s;
            *outcome_m =
                uavs_add(before->position_m,
                         uavs_scale(uavs_sub(after->position_m, before->position_m), share));
            return is_airborne(replay, from, replay->reports[from].position_m.z, rule) &&
                   is_airborne(replay, i, outcome_m->z, rule);
        }
    }
    return false;
}

struct score {
    double count, squares_m2, covered;
};

static void score_flight(const char *file, const char *rule, struct score scores[UAVS_HORIZONS])
{
    struct replay replay;
    open_replay(&replay, file);
    for (size_t i = 0; i < replay.nreports; i++) {
        struct uavs_prediction predictions[UAVS_HORIZONS];
        follower_take(&replay.trial, &replay.reports[i], i == 0, predictions);
        for (size_t h = 0; h < UAVS_HORIZONS; h++) {
            struct uavs_vec3 outcome_m;
            if (find_outcome(&replay, i, predictions[h].horizon_s, rule, &outcome_m)) {
                double miss_m = uavs_length(uavs_sub(outcome_m, predictions[h].position_m));
                scores[h].count++;
                scores[h].squares_m2 += miss_m * miss_m;
                scores[h].covered += miss_m <= predictions[h].radius_m;
            }
        }
    }
    close_replay(&replay);
}

/* Sorts the values. */
static double median(double *values, size_t count)
{
    gsl_sort(values, 1, count);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

struct table {
    size_t nflights;
    double ratios[SCORED][MOST_FLIGHTS], coverages[MOST_FLIGHTS];
};

static void add_flight(struct table *table, char *line)
{
    const char *cells[COLUMNS];
    for (size_t c = 0; c < COLUMNS; c++) {
        cells[c] = strsep(&line, "\t");
        require(cells[c]);
    }
    struct score scores[UAVS_HORIZONS] = {0};
    score_flight(cells[FILE_NAME], cells[RULE], scores);
    size_t row = table->nflights++;
    for (size_t h = 0; h < SCORED; h++) {
        double logged_m = *cells[CV_LOGGED + h] ? strtod(cells[CV_LOGGED + h], NULL) : INFINITY;
        table->ratios[h][row] = sqrt(scores[h].squares_m2 / scores[h].count) /
                                uavs_min(strtod(cells[CV + h], NULL), logged_m);
        double count = strtod(cells[COUNT + h], NULL);
        assert_near(scores[h].count, count, 0.05 * count);
    }
    table->coverages[row] = scores[SCORED].covered / scores[SCORED].count;
    print_message("# %-42s n %4.0f of %4s  ratios %.2f %.2f  coverage %.2f\n", cells[FILE_NAME],
                  scores[0].count, cells[COUNT], table->ratios[0][row], table->ratios[1][row],
                  table->coverages[row]);
}

TEST(beats_constant_velocity_and_knows_its_errors)
{
    const double most_medians[SCORED] = {0.75, 0.85}, most = 1.1;
    FILE *file = fopen(test_shared("data/baselines.tsv"), "r");
    char line[LINE_BYTES];
    require(file && fgets(line, sizeof line, file));
    struct table table = {0};
    while (table.nflights < MOST_FLIGHTS && fgets(line, sizeof line, file)) {
        add_flight(&table, line);
    }
    fclose(file);
    require(table.nflights > 0);
    double coverage = median(table.coverages, table.nflights);
    print_message("# medians %.3f %.3f, coverage %.3f\n", median(table.ratios[0], table.nflights),
                  median(table.ratios[1], table.nflights), coverage);
    for (size_t h = 0; h < SCORED; h++) {
        assert_true(median(table.ratios[h], table.nflights) <= most_medians[h]);
        assert_true(table.ratios[h][table.nflights - 1] <= most);
    }
    assert_true(coverage >= 0.80 && coverage <= 0.97);
}

/* The second half's voltage and current are kept from the twin. */
static double second_half_energy_ratio(const char *file)
{
    struct replay replay;
    open_replay(&replay, file);
    int64_t half_ns = replay.reports[replay.nreports - 1].time_ns / 2;
    double measured_j = 0, modelled_j = 0;
    for (size_t i = 0; i < replay.nreports; i++) {
        struct uavs_report report = replay.reports[i];
        bool hidden = report.time_ns > half_ns;
        double drawn_w = report.voltage_v * report.current_a;
        if (hidden) {
            report.voltage_v = report.current_a = report.battery = NAN;
        }
        follower_take(&replay.trial, &report, i == 0, NULL);
        if (hidden) {
            struct uavs_self twin = follower_self(&replay.trial);
            double step_s = uavs_seconds(report.time_ns - replay.reports[i - 1].time_ns);
            measured_j += drawn_w * step_s;
            modelled_j += trial_get(&twin, "power") * step_s;
        }
    }
    print_message("# %s: %.0f J measured, %.0f J modelled\n", file, measured_j, modelled_j);
    close_replay(&replay);
    return modelled_j / measured_j;
}

TEST(the_first_half_of_a_flight_gives_the_energy_of_the_second)
{
    assert_near(second_half_energy_ratio("telemetry/cmu_m100_flight120.csv"), 1, 0.15);
    assert_near(second_half_energy_ratio("telemetry/cmu_m100_flight279.csv"), 1, 0.15);
}

TEST_MAIN(CASE(beats_constant_velocity_and_knows_its_errors),
          CASE(the_first_half_of_a_flight_gives_the_energy_of_the_second))
