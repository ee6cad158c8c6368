/* The summary for people: a heading, then tables with their captions and notes. */
#ifndef UAVS_ANALYSIS_SUMMARY_PAGE_H
#define UAVS_ANALYSIS_SUMMARY_PAGE_H

#include "analysis/latency.h"
#include "analysis/metrics.h"

struct uavs_summary {
    struct uavs_sample *sample;
    enum uavs_format format;
    FILE *out;
    struct uavs_metrics metrics; /* but for the flows', which are pooled */
    struct uavs_latency *latencies;
};

/* Fills and finishes the empty table once for each part. */
enum uavs_status uavs_summary_for_people(const struct uavs_summary *summary,
                                         struct uavs_table *table, struct uavs_error *err);

#endif
