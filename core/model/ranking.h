/* The verdict on the branches of one fork, for a running decision and for tables alike. */
#ifndef UAVS_MODEL_RANKING_H
#define UAVS_MODEL_RANKING_H

#include "model/outcome.h"

enum uavs_verdict { UAVS_BEST, UAVS_KEPT, UAVS_DISCARDED };
#define UAVS_VERDICTS "best kept discarded"

struct uavs_standing {
    double rate;
    double objective; /* the mean over the futures that give it a value, or NaN */
    enum uavs_verdict verdict;
};

/* Sets each verdict. Of those at or above the threshold, the best has the best objective, then the
 * highest rate, and then comes first. If all are discarded, none is best. */
void uavs_rank(const struct uavs_judging *judging, struct uavs_standing *standings, size_t count);

/* Whether so many failures keep a branch of `futures` futures under the threshold, whatever the
 * rest do. Its rate so far is then under it too, so stopping there changes no verdict. */
bool uavs_is_hopeless(const struct uavs_judging *judging, uint64_t failures, uint64_t futures);

/* The record of a running <decision>, called "decisions": a row for each branch at each decision,
 * with the label `branch` and the columns futures, successes, objective, objective_sd,
 * objective_n and verdict. */
extern const struct uavs_record_type uavs_decision_record;

#endif
