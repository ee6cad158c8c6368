/* Narrows a sample to some of its runs, and sorts them into other groups. */
#ifndef UAVS_ANALYSIS_SAMPLE_REGROUP_H
#define UAVS_ANALYSIS_SAMPLE_REGROUP_H

#include "analysis/sample/sample.h"

/* Keeps the runs that meet every condition, each as --where gives it: NAME, one of = != < <= > >=,
 * and a value. Groups that are left without a run go. It comes before any regrouping. */
enum uavs_status uavs_sample_narrow(struct uavs_sample *sample, struct uavs_names conditions,
                                    struct uavs_error *err);

/* Makes these parameters the sample's keys, in place of the swept ones, and joins the cells that
 * then agree. One that differs from run to run is cut into ranges, unless it has few values;
 * NAME=A:B:C gives the edges. A range's setting has its middle for a number. Sources, forks and
 * branches stay apart. */
enum uavs_status uavs_sample_regroup(struct uavs_sample *sample, struct uavs_names parameters,
                                     struct uavs_error *err);

#endif
