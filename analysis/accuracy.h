/* How far a twin's predictions were off, beside those of the naive predictors. */
#ifndef UAVS_ANALYSIS_ACCURACY_H
#define UAVS_ANALYSIS_ACCURACY_H

#include "analysis/strands.h"

enum { UAVS_BY_TWIN, UAVS_BY_CONSTANT_VELOCITY, UAVS_BY_HOLD, UAVS_PREDICTORS };

struct uavs_horizon {
    double horizon_s;
    double n;
    double squares_m2[UAVS_PREDICTORS];
    double covered;
};

/* A strand's tally. */
struct uavs_accuracy {
    struct uavs_horizon *horizons; /* rising */
    size_t count;
};

/* Gives a strand for each vehicle, or for all of a group together. */
enum uavs_status uavs_accuracy_measure(struct uavs_sample *sample, bool by_vehicle,
                                       struct uavs_strands *strands, struct uavs_error *err);

double uavs_rms_m(const struct uavs_horizon *horizon, size_t predictor);

/* Fills an empty table with what was measured. */
void uavs_accuracy_rows(struct uavs_sample *sample, const struct uavs_strands *strands,
                        struct uavs_table *table);

/* As those of tables.h. */
enum uavs_status uavs_tabulate_twin(struct uavs_sample *sample, struct uavs_table *table,
                                    struct uavs_error *err);

/* The error or the warning for a replay in which no prediction could be scored. */
#define UAVS_NO_SCORES                                                                         \
    "no prediction could be scored, as no vehicle was in the air for a second without a gap; " \
    "`uavs-stats twin --detail` lists those that were made"

#endif
