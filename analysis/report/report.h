/* The page of uavs-stats-report(1): one HTML file that needs nothing else. */
#ifndef UAVS_ANALYSIS_REPORT_REPORT_H
#define UAVS_ANALYSIS_REPORT_REPORT_H

#include "analysis/sample/sample.h"

enum { UAVS_MOST_SCENES = 8 };

struct uavs_report_options {
    const char *title;            /* NULL for the first scenario's name */
    struct uavs_names conditions; /* those that the sample was narrowed by, to be shown */
    const uint64_t *runs;         /* to replay; without any, the report chooses */
    size_t nruns;
};

/* Writes the page of a grouped sample. A figure that cannot be drawn is only a warning. The owner
 * of `out` checks it for write errors. */
enum uavs_status uavs_report_write(const struct uavs_report_options *options,
                                   struct uavs_sample *sample, FILE *out, struct uavs_error *err);

#endif
