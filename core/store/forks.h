/* The forks of a study, and how its runs are numbered.
 *
 * A history is one replication of one cell. Its run is followed by those of its forks, in the order
 * of fork, branch and future, and in a replay each fork ends with one run of "actual". So adding
 * replications renumbers nothing. */
#ifndef UAVS_STORE_FORKS_H
#define UAVS_STORE_FORKS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define UAVS_ACTUAL_NAME "actual"

enum { UAVS_MOST_FORKS = 100000, UAVS_MOST_FUTURES = 100000000 };
#define UAVS_MOST_RUNS (UINT64_C(1) << 53) /* so that a run's number is exact in a double */

/* `count` is 0 in a study without forks. */
struct uavs_forks {
    const int64_t *times_ns; /* rising */
    size_t count;
    const char *const *branches; /* "continue", and then the scenario's own */
    size_t nbranches;
    bool has_actual;  /* each fork has one run more, whose branch is number `nbranches` */
    uint32_t futures; /* of each branch */
    bool prunes;      /* a branch ends with the future that makes it hopeless (model/ranking.h) */
};

/* What a run's number stands for. */
struct uavs_run_key {
    uint64_t replication;
    size_t cell;
    bool forked; /* false for a history, which has zeros below */
    size_t fork, branch;
    uint32_t future;
};

/* The runs of one history, with its own and with those that are pruned. */
uint64_t uavs_runs_per_history(const struct uavs_forks *forks);

struct uavs_run_key uavs_run_key(const struct uavs_forks *forks, size_t ncells, uint64_t run);
uint64_t uavs_run_number(const struct uavs_forks *forks, size_t ncells, struct uavs_run_key key);

/* Whether the run is a future of a branch, and so neither a history nor "actual". */
static inline bool uavs_key_is_future(const struct uavs_forks *forks, struct uavs_run_key key)
{
    return key.forked && key.branch < forks->nbranches;
}

/* The length of the longest name that uavs_branch_name gives. */
size_t uavs_widest_branch(const struct uavs_forks *forks);

static inline const char *uavs_branch_name(const struct uavs_forks *forks, size_t branch)
{
    return branch < forks->nbranches ? forks->branches[branch] : UAVS_ACTUAL_NAME;
}

#endif
