#include "store/forks.h"

#include <string.h>

static uint64_t runs_per_fork(const struct uavs_forks *forks)
{
    return (uint64_t)forks->nbranches * forks->futures + forks->has_actual;
}

uint64_t uavs_runs_per_history(const struct uavs_forks *forks)
{
    return 1 + forks->count * runs_per_fork(forks);
}

struct uavs_run_key uavs_run_key(const struct uavs_forks *forks, size_t ncells, uint64_t run)
{
    uint64_t history = run / uavs_runs_per_history(forks);
    uint64_t place = run % uavs_runs_per_history(forks);
    struct uavs_run_key key = {history / ncells, history % ncells, .forked = place > 0};
    if (key.forked) {
        uint64_t in_fork = (place - 1) % runs_per_fork(forks);
        key.fork = (place - 1) / runs_per_fork(forks);
        key.branch = in_fork / forks->futures;
        key.future = (uint32_t)(in_fork % forks->futures);
    }
    return key;
}

uint64_t uavs_run_number(const struct uavs_forks *forks, size_t ncells, struct uavs_run_key key)
{
    uint64_t history = (key.replication * ncells + key.cell) * uavs_runs_per_history(forks);
    if (!key.forked) {
        return history;
    }
    return history + 1 + key.fork * runs_per_fork(forks) + key.branch * forks->futures + key.future;
}

size_t uavs_widest_branch(const struct uavs_forks *forks)
{
    size_t width = 0;
    for (size_t i = 0; i < forks->nbranches + forks->has_actual; i++) {
        size_t length = strlen(uavs_branch_name(forks, i));
        width = length > width ? length : width;
    }
    return width;
}
