#include "study/splitting.h"

#include "store/snapshot/snapshot.h"
#include "study/moments.h"

void uavs_study_resume(struct uavs_study *study, const struct uavs_snapshot *snapshot,
                       const char *path, bool reseeds)
{
    struct uavs_provenance *provenance = &study->provenance;
    study->snapshot = snapshot;
    provenance->resumption =
        (struct uavs_resumption){path, snapshot->time_ns, snapshot->luck.seed,
                                 snapshot->luck.replication, .reseeds = reseeds};
    provenance->overrides = snapshot->overrides;
    provenance->noverrides = snapshot->noverrides;
    provenance->seed = snapshot->luck.seed;
    provenance->first_replication = snapshot->luck.replication;
}

static enum uavs_status read_time(const struct uavs_study *study, const char *text,
                                  int64_t *time_ns, struct uavs_error *err)
{
    struct uavs_arena arena = {0};
    struct uavs_moments moments = {"--snapshot-at", &study->sweeps->layout, .arena = &arena};
    enum uavs_status status = uavs_moments_parse(&moments, text, err);
    *time_ns = status == UAVS_OK ? moments.times_ns[0] : 0;
    uavs_arena_free(&arena);
    UAVS_TRY(status);
    if (moments.count > 1) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE,
                         "--snapshot-at takes one time; run again for each snapshot");
    }
    return UAVS_OK;
}

/* A snapshot has one luck, from which its parameters are drawn again when it is read. */
static enum uavs_status check_draws(const struct uavs_study *study, struct uavs_runner *runner,
                                    struct uavs_error *err)
{
    const struct uavs_params *params = uavs_runner_params(runner);
    for (size_t i = 0; i < params->count && study->provenance.resumption.reseeds; i++) {
        if (params->list[i].drawn) {
            return uavs_fail(err, UAVS_EINPUT, params->list[i].node->where,
                             "a reseeded run cannot be stored as a snapshot, as %s was drawn with "
                             "the old luck; fix it with --set in the first run",
                             params->list[i].name);
        }
    }
    return UAVS_OK;
}

enum uavs_status uavs_study_fly_until(const struct uavs_study *study, const char *time,
                                      struct uavs_compiled_cell *compiled,
                                      const struct uavs_state **state, struct uavs_error *err)
{
    *compiled = (struct uavs_compiled_cell){0};
    int64_t time_ns;
    UAVS_TRY(read_time(study, time, &time_ns, err));
    UAVS_TRY(uavs_cell_compile(compiled, study, 0, err));
    UAVS_TRY(uavs_runner_check_fork(compiled->runner, time_ns, err));
    UAVS_TRY(check_draws(study, compiled->runner, err));
    return uavs_cell_fly_until(compiled, study, "--snapshot-at", time_ns, state, err);
}

enum uavs_status uavs_study_write_snapshot(const struct uavs_study *study,
                                           const struct uavs_state *state,
                                           const struct uavs_output *output, struct uavs_error *err)
{
    const struct uavs_provenance *provenance = &study->provenance;
    return uavs_snapshot_write(output, state, study->spec, provenance->overrides,
                               provenance->noverrides, err);
}
