#include "analysis/latency.h"

#include <string.h>

enum { DUE, SENT, DELIVERED, LOST, IN_FLIGHT, ON_TIME, MIN, MEAN, MAX, METRICS };

static const char *const metric_names[METRICS] = {
    "due", "sent", "delivered", "lost", "in_flight", "on_time", "min_ms", "mean_ms", "max_ms",
};

struct pass {
    const char *flow;
    struct uavs_pool *pools; /* by group */
    bool second;
};

static enum uavs_status visit_run(void *context, const struct uavs_sampled_run *run,
                                  struct uavs_error *err)
{
    const struct pass *pass = context;
    const struct uavs_results *results = run->results;
    size_t flow = 0;
    while (flow < results->nflows && strcmp(results->flows[flow], pass->flow) != 0) {
        flow++;
    }
    if (flow == results->nflows) {
        return UAVS_OK;
    }
    struct uavs_flow_run messages = {
        .sent = run->values[SENT],
        .delivered = run->values[DELIVERED],
        .lost = run->values[LOST],
        .in_flight = run->values[IN_FLIGHT],
        .due = run->values[DUE],
        .on_time = run->values[ON_TIME],
        .min_ms = run->values[MIN],
        .mean_ms = run->values[MEAN],
        .max_ms = run->values[MAX],
    };
    UAVS_TRY(uavs_results_latencies(results, flow, run->row, &messages.latencies, err));
    if (pass->second) {
        uavs_pool_revisit(&pass->pools[run->group], &messages);
        return UAVS_OK;
    }
    return uavs_pool_add(&pass->pools[run->group], &messages) ? UAVS_OK : uavs_no_memory(err);
}

static enum uavs_status measure_flow(struct uavs_sample *sample, size_t flow,
                                     struct uavs_pool *pools, struct uavs_latency *latencies,
                                     struct uavs_error *err)
{
    struct pass pass = {.flow = sample->flows.items[flow], .pools = pools};
    const char *names[METRICS];
    for (size_t i = 0; i < METRICS; i++) {
        names[i] = uavs_arena_printf(&sample->arena, "%s.%s", pass.flow, metric_names[i]);
        if (!names[i]) {
            return uavs_no_memory(err);
        }
    }
    struct uavs_names columns = {names, METRICS};
    UAVS_TRY(uavs_sample_visit(sample, columns, visit_run, &pass, err));
    for (size_t group = 0; group < sample->ngroups; group++) {
        if (!uavs_pool_seal(&pools[group], &sample->arena)) {
            return uavs_no_memory(err);
        }
    }
    pass.second = true;
    UAVS_TRY(uavs_sample_visit(sample, columns, visit_run, &pass, err));
    for (size_t group = 0; group < sample->ngroups; group++) {
        struct uavs_latency *latency = &latencies[group * sample->flows.count + flow];
        *latency = uavs_pool_conclude(&pools[group], sample->confidence);
        latency->present = uavs_group_has(sample, group, names[DUE]);
    }
    return UAVS_OK;
}

enum uavs_status uavs_latency_measure(struct uavs_sample *sample, struct uavs_latency **latencies,
                                      struct uavs_error *err)
{
    struct uavs_pool *pools = uavs_arena_alloc(&sample->arena, sample->ngroups, sizeof *pools);
    *latencies =
        uavs_arena_alloc(&sample->arena, sample->ngroups * sample->flows.count, sizeof **latencies);
    if (!pools || !*latencies) {
        return uavs_no_memory(err);
    }
    enum uavs_status status = UAVS_OK;
    for (size_t flow = 0; status == UAVS_OK && flow < sample->flows.count; flow++) {
        status = measure_flow(sample, flow, pools, *latencies, err);
        for (size_t group = 0; group < sample->ngroups; group++) {
            uavs_pool_free(&pools[group]);
        }
    }
    return status;
}

bool uavs_is_flow_metric(const struct uavs_sample *sample, const char *name)
{
    for (size_t i = 0; i < sample->flows.count; i++) {
        size_t length = strlen(sample->flows.items[i]);
        if (strncmp(name, sample->flows.items[i], length) == 0 && name[length] == '.') {
            return true;
        }
    }
    return false;
}
