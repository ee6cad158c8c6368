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
    /* The futures of one history are not independent. Where a group has several histories, each
     * one's are merged and count as one run. */
    size_t first_merged; /* group */
    struct uavs_pool merged;
    size_t merged_group;
    uint64_t merged_history;
};

static bool take(struct pass *pass, size_t group, const struct uavs_flow_run *messages)
{
    if (pass->second) {
        uavs_pool_revisit(&pass->pools[group], messages);
        return true;
    }
    return uavs_pool_add(&pass->pools[group], messages);
}

static bool take_merged(struct pass *pass)
{
    struct uavs_pool *merged = &pass->merged;
    const struct uavs_latency *total = &merged->total;
    struct uavs_arena arena = {0};
    bool taken = total->runs == 0;
    if (!taken && uavs_pool_seal(merged, &arena)) {
        struct uavs_flow_run messages = {
            .sent = total->sent,
            .delivered = total->delivered,
            .lost = total->lost,
            .in_flight = total->in_flight,
            .due = merged->on_time.denominator,
            .on_time = merged->on_time.numerator / merged->on_time.denominator,
            .min_ms = total->min_ms,
            .mean_ms = merged->mean_ms.numerator / merged->mean_ms.denominator,
            .max_ms = total->max_ms,
            .latencies = total->latencies,
        };
        taken = take(pass, pass->merged_group, &messages);
        pass->pools[pass->merged_group].total.runs += pass->second ? 0 : total->runs - 1;
    }
    uavs_arena_free(&arena);
    uavs_pool_free(merged);
    return taken;
}

static bool merge(struct pass *pass, const struct uavs_sampled_run *run,
                  const struct uavs_flow_run *messages)
{
    bool goes_on = run->group == pass->merged_group && run->history == pass->merged_history;
    bool taken = goes_on || take_merged(pass);
    pass->merged_group = run->group;
    pass->merged_history = run->history;
    return taken && uavs_pool_add(&pass->merged, messages);
}

static enum uavs_status visit_run(void *context, const struct uavs_sampled_run *run,
                                  struct uavs_error *err)
{
    struct pass *pass = context;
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
    bool taken = run->group >= pass->first_merged ? merge(pass, run, &messages)
                                                  : take(pass, run->group, &messages);
    return taken ? UAVS_OK : uavs_no_memory(err);
}

static enum uavs_status make_pass(const struct uavs_sample *sample, struct uavs_names columns,
                                  struct pass *pass, struct uavs_error *err)
{
    enum uavs_status status = uavs_sample_visit(sample, columns, visit_run, pass, err);
    return take_merged(pass) ? status : uavs_no_memory(err);
}

static enum uavs_status measure_flow(struct uavs_sample *sample, size_t flow,
                                     struct uavs_pool *pools, struct uavs_latency *latencies,
                                     struct uavs_error *err)
{
    struct pass pass = {.flow = sample->flows.items[flow], .pools = pools};
    pass.first_merged = uavs_sample_is_replicated(sample) ? sample->nhistories : SIZE_MAX;
    const char *names[METRICS];
    for (size_t i = 0; i < METRICS; i++) {
        names[i] = uavs_arena_printf(&sample->arena, "%s.%s", pass.flow, metric_names[i]);
        if (!names[i]) {
            return uavs_no_memory(err);
        }
    }
    struct uavs_names columns = {names, METRICS};
    UAVS_TRY(make_pass(sample, columns, &pass, err));
    for (size_t group = 0; group < sample->ngroups; group++) {
        if (!uavs_pool_seal(&pools[group], &sample->arena)) {
            return uavs_no_memory(err);
        }
    }
    pass.second = true;
    UAVS_TRY(make_pass(sample, columns, &pass, err));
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
