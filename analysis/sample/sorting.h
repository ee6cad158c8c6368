/* Gives the runs of a sample new groups, by their own values. */
#ifndef UAVS_ANALYSIS_SAMPLE_SORTING_H
#define UAVS_ANALYSIS_SAMPLE_SORTING_H

#include "analysis/sample/condition.h"

/* `data` is by the columns that were asked for. False when memory runs out. */
typedef bool uavs_data_visitor(void *context, const struct uavs_source *source, uint64_t run,
                               size_t group, const struct uavs_datum *data);

/* As uavs_sample_visit, but of every file, and of columns of text too. */
enum uavs_status uavs_data_visit(const struct uavs_sample *sample, struct uavs_names columns,
                                 uavs_data_visitor *visit, void *context, struct uavs_error *err);

/* Each present group splits into `nclasses`, by what `classify` makes of its runs. */
struct uavs_sorting {
    struct uavs_names columns;
    size_t nclasses;
    size_t (*classify)(const void *context, const struct uavs_datum *data); /* or UAVS_NO_GROUP */
    const void *context;

    struct uavs_run_group
        *groups; /* the new ones, histories first; `history` is a place among them */
    size_t ngroups;
    const size_t *group_of; /* by present group, and then by class; NULL where each stays itself */
};

/* A new group that gets no run is left out. Takes 4 bytes for each run. */
enum uavs_status uavs_sample_sort(struct uavs_sample *sample, const struct uavs_sorting *sorting,
                                  struct uavs_error *err);

#endif
