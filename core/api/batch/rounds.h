/* --until: flies a study in rounds, and ends each cell when its intervals are narrow enough. The
 * rounds are fixed, and each is judged by its own runs alone, so the result does not depend on how
 * the batch was executed. */
#ifndef UAVS_API_BATCH_ROUNDS_H
#define UAVS_API_BATCH_ROUNDS_H

#include "analysis/sample/sample.h"
#include "api/batch/campaign.h"

/* Each target is METRIC=HALF_WIDTH. The provenance's replications are the most that a cell may get,
 * and become the most that one got; its scope gets the counts, in `arena`. A cell that ends too
 * wide draws a warning. */
enum uavs_status uavs_campaign_fly_until(struct uavs_campaign *campaign, struct uavs_names targets,
                                         struct uavs_arena *arena, struct uavs_error *err);

/* Gives the errors that the targets would, and flies nothing. The study is not yet open. */
enum uavs_status uavs_until_check(struct uavs_study study, struct uavs_names targets,
                                  struct uavs_arena *arena, struct uavs_error *err);

#endif
