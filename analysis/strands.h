/* The rows of a recorded table, such as a twin's scores, tallied by group and label. */
#ifndef UAVS_ANALYSIS_STRANDS_H
#define UAVS_ANALYSIS_STRANDS_H

#include "analysis/sample/sample.h"

/* The rows of one label in one group of histories. */
struct uavs_strand {
    size_t group;
    const char *label; /* NULL where labels are joined */
    void *tally;
};

struct uavs_strand_row {
    uint64_t history; /* as in uavs_sampled_run */
    double t_s;
    const double *values; /* by the record's fields; NaN for one that the file lacks */
};

/* Everything lives in the sample's arena. */
struct uavs_strands {
    const struct uavs_record_type *record;
    bool joins_labels;
    size_t tally_size; /* each starts as zeros */
    /* False when memory runs out. */
    bool (*add)(struct uavs_arena *arena, void *tally, const struct uavs_strand_row *row);

    struct uavs_strand *items; /* by group, and then in order of first mention */
    size_t count;
};

/* Reads the rows of `run`, or of UAVS_EVERY_RUN. */
enum uavs_status uavs_strands_read(struct uavs_sample *sample, uint64_t run,
                                   struct uavs_strands *strands, struct uavs_error *err);

#endif
