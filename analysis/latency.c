#include "analysis/latency.h"

#include <string.h>

#include "analysis/estimators/ranks.h"
#include "worlds/video/vocabulary.h"

struct pooling {
    struct uavs_latency_pool *pools;
    size_t nparts;
};

static bool add(void *context, const struct uavs_sampled_run *run, size_t part,
                const struct uavs_flow_run *messages)
{
    const struct pooling *pooling = context;
    return uavs_latency_pool_add(&pooling->pools[run->group * pooling->nparts + part], messages);
}

static bool revisit(void *context, const struct uavs_sampled_run *run, size_t part,
                    const struct uavs_flow_run *messages)
{
    const struct pooling *pooling = context;
    uavs_latency_pool_revisit(&pooling->pools[run->group * pooling->nparts + part], messages);
    return true;
}

enum uavs_status uavs_traffic_pool(struct uavs_sample *sample, const struct uavs_traffic *traffic,
                                   struct uavs_quantiles quantiles,
                                   struct uavs_latency_pool **pools, struct uavs_error *err)
{
    struct pooling pooling = {.nparts = uavs_traffic_parts(traffic)};
    size_t count = sample->ngroups * pooling.nparts;
    const char *column = uavs_arena_printf(&sample->arena, "%s.sent", traffic->flow);
    *pools = pooling.pools = uavs_arena_alloc(&sample->arena, count, sizeof **pools);
    if (!column || !*pools) {
        return uavs_no_memory(err);
    }
    enum uavs_status status = uavs_messages_visit(sample, traffic, add, &pooling, err);
    for (size_t i = 0; i < count; i++) {
        if (!uavs_latency_pool_seal(&pooling.pools[i], quantiles, &sample->arena)) {
            status = uavs_no_memory(err);
        }
    }
    UAVS_TRY(status);
    UAVS_TRY(uavs_messages_visit(sample, traffic, revisit, &pooling, err));
    for (size_t i = 0; i < count; i++) {
        struct uavs_latency *total = &pooling.pools[i].total;
        *total = uavs_latency_pool_conclude(&pooling.pools[i], sample->confidence);
        total->present = traffic->side ? total->runs > 0 : uavs_group_has(sample, i, column);
    }
    return UAVS_OK;
}

enum uavs_status uavs_latency_measure(struct uavs_sample *sample, struct uavs_latency **latencies,
                                      struct uavs_error *err)
{
    size_t nflows = sample->flows.count;
    *latencies = uavs_arena_alloc(&sample->arena, sample->ngroups * nflows, sizeof **latencies);
    if (!*latencies) {
        return uavs_no_memory(err);
    }
    for (size_t flow = 0; flow < nflows; flow++) {
        struct uavs_traffic traffic = {.flow = sample->flows.items[flow]};
        struct uavs_latency_pool *pools;
        UAVS_TRY(uavs_traffic_pool(sample, &traffic, uavs_sample_quantiles(sample), &pools, err));
        for (size_t group = 0; group < sample->ngroups; group++) {
            (*latencies)[group * nflows + flow] = pools[group].total;
        }
    }
    return UAVS_OK;
}

void uavs_explain_shortage(struct uavs_text *text, const char *owner, double quantile,
                           double fewest, double confidence)
{
    double needed = uavs_quantile_needs(quantile, confidence);
    if (fewest > 0 && fewest < needed) {
        uavs_text_printf(text,
                         "%s.%s needs %.0f delivered messages at %.10g%% confidence, and is empty "
                         "with %.0f",
                         owner, uavs_quantile_name(quantile).text, needed, 100 * confidence,
                         fewest);
    }
}

static bool is_of_video(const char *figure)
{
    for (size_t i = 0; i < uavs_video_kind.nmetrics; i++) {
        if (strcmp(figure, uavs_video_kind.metrics[i].name) == 0) {
            return true;
        }
    }
    return false;
}

bool uavs_is_flow_metric(const struct uavs_sample *sample, const char *name)
{
    for (size_t i = 0; i < sample->flows.count; i++) {
        size_t length = strlen(sample->flows.items[i]);
        if (strncmp(name, sample->flows.items[i], length) == 0 && name[length] == '.') {
            return !is_of_video(name + length + 1);
        }
    }
    return false;
}
