/* The odds of each branch at each fork, and the verdicts on them. */
#ifndef UAVS_ANALYSIS_BRANCHES_H
#define UAVS_ANALYSIS_BRANCHES_H

#include "analysis/sample/sample.h"
#include "model/ranking.h"

/* One branch of one fork, over the histories of a group. */
struct uavs_odds {
    size_t group;
    double fork_s;
    const char *branch;
    size_t order; /* among the branches of its fork */
    double futures;
    struct uavs_estimate rate, objective;
    double offered, chosen; /* the histories whose running decision judged it, and carried it out */
    bool is_actual;
    bool ranked; /* else it has no verdict */
    enum uavs_verdict verdict;
};

/* By group, time and branch, in the sample's arena. */
struct uavs_branches {
    struct uavs_odds *odds;
    size_t count;
    bool decided; /* they are those of a running <decision> */
};

/* Judges the forks or, if no file has any, the decisions. It leaves the sample's forks hidden. */
enum uavs_status uavs_branches_judge(struct uavs_sample *sample, struct uavs_branches *branches,
                                     struct uavs_error *err);

/* Adds the decisions, unranked and in any order. */
enum uavs_status uavs_decisions_gather(struct uavs_sample *sample, struct uavs_branches *branches,
                                       struct uavs_error *err);

/* How many of the odds, from `first` on, are of the same fork. */
size_t uavs_fork_size(const struct uavs_branches *branches, size_t first);

/* Fills an empty table. */
void uavs_branch_rows(const struct uavs_sample *sample, const struct uavs_branches *branches,
                      struct uavs_table *table);

/* As those of tables.h. */
enum uavs_status uavs_tabulate_branches(struct uavs_sample *sample, struct uavs_table *table,
                                        struct uavs_error *err);

#endif
