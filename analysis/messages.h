/* Walks a flow's messages, one replicate at a time. */
#ifndef UAVS_ANALYSIS_MESSAGES_H
#define UAVS_ANALYSIS_MESSAGES_H

#include "analysis/estimators/pool.h"
#include "analysis/sample/sample.h"

/* A flow's messages together or, with a side, those of each of its senders or receivers apart. */
struct uavs_traffic {
    const char *flow;
    const char *side;       /* "sender", "receiver" or NULL */
    struct uavs_names ends; /* on that side, set by uavs_traffic_find_ends */
};

/* Lists the ends in their natural order, with scout.9 before scout.10, in the sample's arena. */
enum uavs_status uavs_traffic_find_ends(struct uavs_sample *sample, struct uavs_traffic *traffic,
                                        struct uavs_error *err);

static inline size_t uavs_traffic_parts(const struct uavs_traffic *traffic)
{
    return traffic->side ? traffic->ends.count : 1;
}

/* `run` is the replicate's first, without its values. False when memory runs out. */
typedef bool uavs_messages_visitor(void *context, const struct uavs_sampled_run *run, size_t part,
                                   const struct uavs_flow_run *messages);

enum uavs_status uavs_messages_visit(const struct uavs_sample *sample,
                                     const struct uavs_traffic *traffic,
                                     uavs_messages_visitor *visit, void *context,
                                     struct uavs_error *err);

#endif
