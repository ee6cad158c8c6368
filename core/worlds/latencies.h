/* A dense histogram of latencies, as a pool of counts that grows to the highest bin in use. */
#ifndef UAVS_WORLDS_LATENCIES_H
#define UAVS_WORLDS_LATENCIES_H

#include "base/histogram.h"
#include "engine/state.h"

static inline void uavs_count_latency(struct uavs_state *state, struct uavs_pool *histogram,
                                      int64_t latency_ns)
{
    uint32_t bin = uavs_bin_of(latency_ns);
    if (bin < histogram->count || uavs_pool_extend(state, histogram, bin + 1 - histogram->count)) {
        ((int64_t *)uavs_pool_records(histogram))[bin]++;
    }
}

#endif
