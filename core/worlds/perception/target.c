#include "worlds/perception/target.h"

#include "engine/audit.h"
#include "worlds/perception/crowd.h"
#include "worlds/perception/vocabulary.h"

enum { FOUND, WHEN, DETECTIONS };

static const struct uavs_field fields[] = {
    [FOUND] = {"found", "some sensor has detected it", .role = UAVS_STATE, .type = UAVS_FLAG},
    [WHEN] = {"when", "that first happened", .role = UAVS_STATE, .unit = "ns"},
    [DETECTIONS] = {"detections", "so far", .role = UAVS_STATE, .type = UAVS_WHOLE},
};

static const struct uavs_pool_type pools[] = {UAVS_CROWD_POOL_TYPES};

enum { FOUND_SHARE, MEAN_TIME, LAST_TIME, ALL_DETECTIONS };

static const struct uavs_metric metrics[] = {
    [FOUND_SHARE] = {"found", .help = "the share that some sensor has detected", .share = true},
    [MEAN_TIME] = {"find_s", .unit = "s", .help = "the mean time of their first detections"},
    [LAST_TIME] = {"find_all_s", .unit = "s",
                   .help = "when the last was first detected; empty if one was not"},
    [ALL_DETECTIONS] = {"detections", .help = "how many looks detected a member", .whole = true},
};

int64_t uavs_target_find(const struct uavs_self *self)
{
    if (!uavs_is(self, FOUND)) {
        uavs_put(self, FOUND, true);
        uavs_put(self, WHEN, (double)self->now_ns);
    }
    uavs_increase(self, DETECTIONS, 1);
    return (int64_t)uavs_get(self, WHEN);
}

static void count_afresh(const struct uavs_self *self)
{
    uavs_put(self, DETECTIONS, 0);
    uavs_pool_of(self->state, self->module, UAVS_CROWD_POOL)->count = 0; /* a branch may move it */
}

static void measure(const struct uavs_batch *batch, double *values)
{
    double count = 0, found = 0, sum_s = 0, last_s = 0;
    UAVS_EACH (self, batch) {
        int64_t time_ns = (int64_t)uavs_get(&self, WHEN) - batch->state->fork.time_ns;
        double time_s = uavs_max(uavs_seconds(time_ns), 0);
        count++;
        found += uavs_get(&self, FOUND);
        sum_s += time_s;
        last_s = uavs_max(last_s, time_s);
        values[ALL_DETECTIONS] += uavs_get(&self, DETECTIONS);
    }
    values[FOUND_SHARE] = count > 0 ? found / count : NAN;
    values[MEAN_TIME] = found > 0 ? sum_s / found : NAN;
    values[LAST_TIME] = found > 0 && found == count ? last_s : NAN;
}

static bool audit(struct uavs_audit *audit, const struct uavs_batch *batch)
{
    return uavs_audit_pasts(audit, batch, WHEN);
}

const struct uavs_kind uavs_target_kind = {
    .name = "target",
    .help = "measures whether and when an entity was detected",
    UAVS_FIELDS(fields),
    UAVS_METRICS(metrics),
    UAVS_POOLS(pools),
    .internal = true,
    .fork = count_afresh,
    .measure = measure,
    .audit = audit,
};

enum uavs_status uavs_build_target(struct uavs_builder *builder, struct uavs_system *system,
                                   struct uavs_module **target)
{
    const struct uavs_kind *kind = &uavs_target_kind;
    *target = uavs_system_module(system, kind->name);
    return *target && (*target)->kind == kind
               ? UAVS_OK
               : uavs_build_module(builder, system, kind->name, kind, system->where, target);
}
