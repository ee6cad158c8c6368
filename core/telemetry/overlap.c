/* Finds logs that do not belong in one swarm: two of one aircraft, or two of different days. */
#include "telemetry/assembly.h"

#include <string.h>

enum { SKETCH_POINTS = 2048, PROBES = 64, MIN_PROBES = 8 };

/* Between a ground station's clock and the aircraft's. */
#define MAX_SKEW_NS (5LL * UAVS_NS_PER_S)
#define SKEW_STEP_NS (UAVS_NS_PER_S / 10)
#define SAME_M 0.5            /* two aircraft keep further apart than this, */
#define SAME_SHARE 0.02       /* or, indoors, than this share of the flight's extent */
#define DATUM_M 3.0           /* between the altitudes of two kinds of log */
#define SAME_PROBES_SHARE 0.8 /* the rest may fall in gaps */
#define APART_NS (3600LL * UAVS_NS_PER_S)

bool uavs_sketch_add(struct uavs_draft *draft, const struct uavs_report *report)
{
    struct uavs_sketch *sketch = &draft->sketch;
    size_t earlier = draft->track.summary.samples - 1;
    if (earlier % ((size_t)1 << sketch->halvings) != 0) {
        return true;
    }
    if (sketch->count == SKETCH_POINTS) {
        sketch->count /= 2;
        sketch->halvings++;
        for (size_t i = 0; i < sketch->count; i++) {
            sketch->points[i] = sketch->points[2 * i];
        }
    }
    if (!UAVS_RESERVE(sketch->points, sketch->capacity, sketch->count + 1)) {
        return false;
    }
    sketch->points[sketch->count++] =
        (struct uavs_sketch_point){report->time_ns, report->position_m};
    return true;
}

/* False outside the sketch's time. */
static bool sketch_at(const struct uavs_sketch *sketch, int64_t time_ns, struct uavs_vec3 *at_m)
{
    size_t low = 0, high = sketch->count - 1;
    if (high == 0 || time_ns < sketch->points[low].time_ns ||
        time_ns > sketch->points[high].time_ns) {
        return false;
    }
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (sketch->points[middle].time_ns <= time_ns) {
            low = middle;
        } else {
            high = middle;
        }
    }
    const struct uavs_sketch_point *a = &sketch->points[low], *b = &sketch->points[high];
    double share = (double)(time_ns - a->time_ns) / (double)(b->time_ns - a->time_ns);
    *at_m = uavs_add(a->at_m, uavs_scale(uavs_sub(b->at_m, a->at_m), share));
    return true;
}

/* Whether `b`, `lag_ns` later, is where `a` is. */
static bool coincide(const struct uavs_sketch *a, const struct uavs_sketch *b, int64_t lag_ns,
                     double within_m, double within_height_m)
{
    size_t compared = 0, close = 0;
    for (size_t i = 0; i < a->count; i += a->count / PROBES + 1) {
        struct uavs_vec3 at_m;
        if (sketch_at(b, a->points[i].time_ns + lag_ns, &at_m)) {
            compared++;
            struct uavs_vec3 gap_m = uavs_sub(at_m, a->points[i].at_m);
            close += uavs_level_length(gap_m) <= within_m && fabs(gap_m.z) <= within_height_m;
        }
    }
    return compared >= MIN_PROBES && (double)close >= SAME_PROBES_SHARE * (double)compared;
}

static bool same_aircraft(const struct uavs_draft *a, const struct uavs_draft *b)
{
    const struct uavs_track *one = &a->track, *other = &b->track;
    if (a->sketch.count == 0 || b->sketch.count == 0 ||
        (one->id && other->id && strcmp(one->id, other->id) != 0)) {
        return false;
    }
    double extent_m = 0;
    for (size_t i = 0; i < a->sketch.count; i++) {
        extent_m = uavs_max(extent_m, uavs_length(uavs_sub(a->sketch.points[i].at_m, a->first_m)));
    }
    double within_m = uavs_min(SAME_M, SAME_SHARE * extent_m);
    /* Two logs of one kind share the aircraft's clock, and a lag would only match a follower. */
    bool alike = strcmp(one->format, other->format) == 0;
    int64_t skew_ns = alike ? 0 : MAX_SKEW_NS;
    for (int64_t lag_ns = -skew_ns; lag_ns <= skew_ns; lag_ns += SKEW_STEP_NS) {
        if (coincide(&a->sketch, &b->sketch, lag_ns, within_m, alike ? within_m : DATUM_M)) {
            return true;
        }
    }
    return false;
}

static void compare_logs(const struct uavs_assembly *earlier, const struct uavs_assembly *later,
                         struct uavs_error *err)
{
    for (size_t i = 0; i < earlier->drafts.count; i++) {
        for (size_t k = 0; k < later->drafts.count; k++) {
            const struct uavs_draft *a = earlier->drafts.all[i], *b = later->drafts.all[k];
            if (same_aircraft(a, b)) {
                uavs_warn(
                    err, UAVS_IN_FILE(later->log->path),
                    "'%s' looks like the same aircraft as '%s' in %s, as they are in the same "
                    "places at the same times; give only one of the two logs",
                    b->track.name, a->track.name, earlier->log->path);
            }
        }
    }
}

/* The end of the last track that starts before `time_ns`, or -1. */
static int64_t end_before_ns(const struct uavs_swarm *swarm, int64_t time_ns)
{
    int64_t end_ns = -1;
    for (size_t i = 0; i < swarm->nlogs; i++) {
        for (size_t k = 0; k < swarm->logs[i].drafts.count; k++) {
            const struct uavs_track_summary *summary = &swarm->logs[i].drafts.all[k]->track.summary;
            if (summary->samples > 0 && summary->first_ns < time_ns && summary->last_ns > end_ns) {
                end_ns = summary->last_ns;
            }
        }
    }
    return end_ns;
}

void uavs_swarm_compare(const struct uavs_swarm *swarm, struct uavs_error *err)
{
    for (size_t i = 0; i < swarm->nlogs; i++) {
        const struct uavs_assembly *assembly = &swarm->logs[i];
        for (size_t k = 0; k < i; k++) {
            compare_logs(&swarm->logs[k], assembly, err);
        }
        int64_t end_ns = end_before_ns(swarm, assembly->start_ns);
        if (!assembly->log->has_offset && end_ns >= 0 && assembly->start_ns - end_ns > APART_NS) {
            uavs_warn(err, UAVS_IN_FILE(assembly->log->path),
                      "by UTC it starts %.1f h after the earlier logs end; give it an --offset to "
                      "fly them together",
                      uavs_seconds(assembly->start_ns - end_ns) / 3600);
        }
    }
}
