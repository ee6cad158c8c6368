/* Statistics of the values that each run gives: its metrics and its success criteria. */
#ifndef UAVS_ANALYSIS_METRICS_H
#define UAVS_ANALYSIS_METRICS_H

#include "analysis/sample/sample.h"

/* One column over one group. What cannot be worked out is NaN. */
struct uavs_statistic {
    bool present; /* the group's scenario has this column */
    double runs;
    double valued;     /* the runs that have a value, which are all that the rest is about */
    double replicates; /* that those make */
    double sum;
    struct uavs_estimate mean; /* with Wilson's interval for a criterion, and else Student's;
                                * futures are clustered by their history */
    double sd;
    double min;
    double max;
};

/* `of` is by group, and then by name. All of it lives in the sample's arena. */
struct uavs_metrics {
    struct uavs_names names;
    struct uavs_statistic *of;
};

/* Works out the columns that `metrics->names` lists. */
enum uavs_status uavs_metrics_measure(struct uavs_sample *sample, struct uavs_metrics *metrics,
                                      struct uavs_error *err);

/* Adds the parameters that differ between the runs of a group: those drawn, or derived from one. */
enum uavs_status uavs_varying_parameters(struct uavs_sample *sample, struct uavs_names *names,
                                         struct uavs_error *err);

static inline const struct uavs_statistic *uavs_metric_at(const struct uavs_metrics *metrics,
                                                          size_t group, size_t name)
{
    return &metrics->of[group * metrics->names.count + name];
}

#endif
