/* What was run and how it went, at a glance. */
#ifndef UAVS_ANALYSIS_SUMMARY_H
#define UAVS_ANALYSIS_SUMMARY_H

#include "analysis/sample/sample.h"

/* The summary of one file, with 95% intervals, as uavs-stats(1) describes it. For programs it is
 * one table. It counts the runs that are missing, but warns of nothing. */
enum uavs_status uavs_summary_write(const struct uavs_results *results, enum uavs_format format,
                                    FILE *out, struct uavs_error *err);

/* The same for a grouped sample. */
enum uavs_status uavs_summary_write_sample(struct uavs_sample *sample, enum uavs_format format,
                                           FILE *out, struct uavs_error *err);

#endif
