/* The rules here use the track alone, so that the model has no say in what it is scored on. */
#include "twin/score.h"

#include "twin/landing.h"
#include "twin/records.h"

#define LONGEST_GAP_NS (5 * (int64_t)UAVS_NS_PER_S / 2)
#define VELOCITY_SPAN_NS (UAVS_NS_PER_S / 2)

enum { UNKNOWN, BY_ITS_HOME, IN_THE_AIR }; /* how to tell that it is flying */

/* How far a vehicle must rise, or move on the level, to be surely flying. A log with no place on
 * Earth is taken for motion capture, which drifts far less than satellite fixes do. */
struct margins {
    double height_m, level_m;
};

static struct margins margins_of(const struct uavs_recording *recording)
{
    const struct margins outdoors = {1, 10}, indoors = {0.2, 0.15};
    return recording->has_origin ? outdoors : indoors;
}

/* A log that gives no home has it at its first position, which may be in the air. The first report
 * that tells anything settles it. */
static int beginning_by(const struct uavs_recording *recording, const struct uavs_track *track,
                        const struct uavs_report *report)
{
    struct uavs_vec3 moved_m = uavs_sub(report->position_m, track->reports->position_m);
    struct margins margins = margins_of(recording);
    if (moved_m.z > margins.height_m || report->armed == 0 ||
        uavs_track_ground_m(track, report) != track->reports->position_m.z) {
        return BY_ITS_HOME;
    }
    return uavs_level_length(moved_m) > margins.level_m ? IN_THE_AIR : UNKNOWN;
}

bool uavs_begins_in_flight(const struct uavs_recording *recording, const struct uavs_track *track)
{
    int beginning = UNKNOWN;
    for (size_t i = 0; i < track->nreports && beginning == UNKNOWN; i++) {
        beginning = beginning_by(recording, track, &track->reports[i]);
    }
    return beginning == IN_THE_AIR;
}

static bool is_airborne(const struct uavs_self *twin, const struct uavs_report *report, double z_m)
{
    return uavs_get(twin, SYNC_BEGINNING) == IN_THE_AIR ||
           z_m - uavs_track_ground_m(uavs_track_of(twin), report) >
               margins_of(uavs_fleet_of(twin)->recording).height_m;
}

/* The last report that is a velocity's span older than `from`, as `first` is. Old reports are out
 * of the cache, so the search begins where the rate of reports since then points. */
static const struct uavs_report *span_before(const struct uavs_report *from,
                                             const struct uavs_report *first,
                                             const struct uavs_report *latest)
{
    int64_t back = (latest - from) * VELOCITY_SPAN_NS / (latest->time_ns - from->time_ns);
    const struct uavs_report *older = back < from - first ? from - back : first;
    while (from->time_ns - older->time_ns < VELOCITY_SPAN_NS) {
        older--;
    }
    while (from->time_ns - older[1].time_ns >= VELOCITY_SPAN_NS) {
        older++;
    }
    return older;
}

/* Records the score of a prediction from `from` whose time the latest report has reached. */
static struct uavs_miss score(const struct uavs_self *twin, const struct uavs_report *from,
                              const struct uavs_prediction *made)
{
    const struct uavs_report *unbroken =
        &uavs_track_of(twin)->reports[(size_t)uavs_get(twin, SYNC_UNBROKEN)];
    if (from->time_ns - unbroken->time_ns < VELOCITY_SPAN_NS) {
        return (struct uavs_miss){0};
    }
    const struct uavs_report *before = uavs_latest_report(twin) - 1;
    struct uavs_vec3 outcome_m =
        uavs_between_reports(before, from->time_ns + uavs_ns(made->horizon_s));
    if (!is_airborne(twin, from, from->position_m.z) || !is_airborne(twin, before, outcome_m.z)) {
        return (struct uavs_miss){0};
    }
    const struct uavs_report *older = span_before(from, unbroken, before + 1);
    struct uavs_vec3 moved_m = uavs_sub(outcome_m, from->position_m);
    struct uavs_vec3 coasted_m =
        uavs_scale(uavs_sub(from->position_m, older->position_m),
                   made->horizon_s / uavs_seconds(from->time_ns - older->time_ns));
    struct uavs_miss miss = {uavs_sub(outcome_m, made->position_m), made->radius_m};
    const double row[UAVS_SCORE_COLUMNS] = {
        [UAVS_SCORE_HORIZON] = made->horizon_s,
        [UAVS_SCORE_ERROR] = uavs_length(miss.error_m),
        [UAVS_SCORE_CV_ERROR] = uavs_length(uavs_sub(moved_m, coasted_m)),
        [UAVS_SCORE_HOLD_ERROR] = uavs_length(moved_m),
        [UAVS_SCORE_COVERED] = uavs_length(miss.error_m) <= made->radius_m,
    };
    uavs_record(twin, &uavs_scores_record, NULL, row);
    return miss;
}

/* The farthest horizon is the last to need a forecast. */
static struct uavs_miss score_horizon(const struct uavs_self *twin, size_t horizon)
{
    struct uavs_issued_forecast *pool =
        uavs_pool_records(uavs_pool_of(twin->state, twin->module, 0));
    double *awaited = uavs_at(twin, SYNC_AWAITED, horizon);
    struct uavs_miss miss = {0};
    while (*awaited != 0) {
        struct uavs_issued_forecast *forecast = &pool[(size_t)*awaited];
        const struct uavs_report *from = &uavs_track_of(twin)->reports[forecast->report];
        if (from->time_ns + uavs_ns(forecast->predictions[horizon].horizon_s) >
            uavs_latest_report(twin)->time_ns) {
            break;
        }
        miss = score(twin, from, &forecast->predictions[horizon]);
        *awaited = (double)forecast->next;
        if (horizon == UAVS_HORIZONS - 1) {
            forecast->next = pool->next;
            pool->next = forecast - pool;
        }
    }
    return miss;
}

struct uavs_miss uavs_score_outcomes(const struct uavs_self *twin)
{
    const struct uavs_report *report = uavs_latest_report(twin);
    if (uavs_is(twin, SYNC_REPORT) &&
        (report->broken || report->time_ns - report[-1].time_ns > LONGEST_GAP_NS)) {
        uavs_put(twin, SYNC_UNBROKEN, uavs_get(twin, SYNC_REPORT));
    }
    if (uavs_get(twin, SYNC_BEGINNING) == UNKNOWN) {
        uavs_put(twin, SYNC_BEGINNING,
                 beginning_by(uavs_fleet_of(twin)->recording, uavs_track_of(twin), report));
    }
    struct uavs_miss nearest = score_horizon(twin, 0);
    for (size_t horizon = 1; horizon < UAVS_HORIZONS; horizon++) {
        score_horizon(twin, horizon);
    }
    return nearest;
}

/* The index of an unused record, or 0 with a failed run. */
static int64_t take_record(struct uavs_state *state, struct uavs_pool *pool)
{
    struct uavs_issued_forecast *records = uavs_pool_records(pool);
    int64_t unused = pool->count > 0 ? records->next : 0;
    if (unused) {
        records->next = records[unused].next;
        return unused;
    }
    return uavs_pool_extend(state, pool, pool->count > 0 ? 1 : 2) ? (int64_t)pool->count - 1 : 0;
}

void uavs_score_await(const struct uavs_self *twin,
                      const struct uavs_prediction predictions[UAVS_HORIZONS])
{
    struct uavs_pool *pool = uavs_pool_of(twin->state, twin->module, 0);
    int64_t index = take_record(twin->state, pool);
    if (!index) {
        return;
    }
    struct uavs_issued_forecast *records = uavs_pool_records(pool);
    records[index] = (struct uavs_issued_forecast){.report = (int64_t)uavs_get(twin, SYNC_REPORT)};
    memcpy(records[index].predictions, predictions, sizeof records->predictions);
    if (*uavs_at(twin, SYNC_AWAITED, UAVS_HORIZONS - 1) != 0) {
        records[(size_t)uavs_get(twin, SYNC_NEWEST)].next = index;
    }
    uavs_put(twin, SYNC_NEWEST, (double)index);
    for (size_t horizon = 0; horizon < UAVS_HORIZONS; horizon++) {
        double *awaited = uavs_at(twin, SYNC_AWAITED, horizon);
        *awaited = *awaited != 0 ? *awaited : (double)index;
    }
}
