#include "study/pruner.h"

#include <stdatomic.h>
#include <sys/mman.h>

#include "model/ranking.h"

/* `last` is raised before `count` and read after it, so it bounds every future that was counted. */
struct uavs_misses {
    _Atomic uint32_t count;
    _Atomic uint32_t last;
};

bool uavs_pruner_open(struct uavs_pruner *pruner, const struct uavs_provenance *study)
{
    const struct uavs_forks *forks = &study->forks;
    *pruner = (struct uavs_pruner){.study = study};
    if (!forks->prunes) {
        return true;
    }
    pruner->bytes = study->replications * study->ncells * forks->count * forks->nbranches *
                    sizeof *pruner->misses;
    void *shared = mmap(NULL, pruner->bytes, PROT_READ | PROT_WRITE,
                        MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    pruner->misses = shared == MAP_FAILED ? NULL : shared;
    return pruner->misses != NULL;
}

void uavs_pruner_close(struct uavs_pruner *pruner)
{
    if (pruner->misses) {
        munmap(pruner->misses, pruner->bytes);
    }
    *pruner = (struct uavs_pruner){0};
}

/* NULL for a run that is never pruned. */
static struct uavs_misses *misses_of(const struct uavs_pruner *pruner, struct uavs_run_key key)
{
    const struct uavs_provenance *study = pruner->study;
    const struct uavs_forks *forks = &study->forks;
    if (!pruner->misses || !uavs_key_is_future(forks, key)) {
        return NULL;
    }
    uint64_t history = (key.replication - study->first_replication) * study->ncells + key.cell;
    return &pruner->misses[(history * forks->count + key.fork) * forks->nbranches + key.branch];
}

void uavs_pruner_note_miss(const struct uavs_pruner *pruner, uint64_t run)
{
    struct uavs_run_key key = uavs_key_of(pruner->study, run);
    struct uavs_misses *misses = misses_of(pruner, key);
    if (!misses) {
        return;
    }
    uint32_t last = misses->last;
    while (last < key.future && !atomic_compare_exchange_weak(&misses->last, &last, key.future)) {
    }
    misses->count++;
}

bool uavs_pruner_skips(const struct uavs_pruner *pruner, uint64_t run)
{
    const struct uavs_provenance *study = pruner->study;
    struct uavs_run_key key = uavs_key_of(study, run);
    const struct uavs_misses *misses = misses_of(pruner, key);
    uint32_t count = misses ? misses->count : 0;
    return count > 0 && misses->last < key.future &&
           uavs_is_hopeless(&study->layout->judging, count, study->forks.futures);
}
