#include "study/forking.h"

#include <math.h>
#include <string.h>

#include "autonomy/plan.h"
#include "study/moments.h"
#include "study/pilot.h"
#include "vehicle/join.h"

#define refuse(err, ...) uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE, __VA_ARGS__)

static enum uavs_status check_judging(const struct uavs_judging *judging,
                                      const struct uavs_forks *forks, struct uavs_error *err)
{
    if (isnan(judging->threshold)) {
        return refuse(err, "the forks of a study share one threshold; run a batch for each, with "
                           "--set");
    }
    if (forks->futures == 0) {
        return refuse(err, "the forks of a study share one number of futures; give --futures");
    }
    if (forks->prunes && (!judging->criterion || judging->threshold == 0)) {
        return refuse(err,
                      "--prune has nothing to judge a branch by; add <decision success=\"...\" "
                      "threshold=\"...\"/> to the scenario");
    }
    return UAVS_OK;
}

static enum uavs_status check_size(const struct uavs_study *study, struct uavs_error *err)
{
    const struct uavs_provenance *provenance = &study->provenance;
    const struct uavs_forks *forks = &provenance->forks;
    uint64_t histories =
        (provenance->first_replication + provenance->replications) * study->sweeps->ncells;
    if (forks->futures > UAVS_MOST_FUTURES ||
        histories > UAVS_MOST_RUNS / uavs_runs_per_history(forks)) {
        return refuse(err, "that is more runs than can be numbered; use fewer forks, futures or "
                           "replications");
    }
    return UAVS_OK;
}

static enum uavs_status check_times(const struct uavs_forks *forks,
                                    const struct uavs_runner *runner, struct uavs_error *err)
{
    int64_t tick_ns = uavs_runner_model(runner)->graph.tick_ns;
    for (size_t i = 0; i < forks->count; i++) {
        UAVS_TRY(uavs_runner_check_fork(runner, forks->times_ns[i], err));
        int64_t tick = forks->times_ns[i] / tick_ns;
        if (i > 0 && tick == forks->times_ns[i - 1] / tick_ns) {
            return refuse(err, "two forks fall in the clock's step at %s s; give each time once",
                          uavs_digits(uavs_seconds(tick * tick_ns)).text);
        }
    }
    return UAVS_OK;
}

/* Only flying shows when a run that lasts until it is done will end. That is worth it for a single
 * history; among many, some may well end before a fork. A failure will show when it is flown. */
static void warn_if_late(const struct uavs_study *study, const struct uavs_compiled_cell *compiled,
                         struct uavs_error *err)
{
    const struct uavs_forks *forks = &study->provenance.forks;
    if (study->provenance.replications * study->sweeps->ncells > 1 ||
        !uavs_runner_model(compiled->runner)->until_done) {
        return;
    }
    const struct uavs_state *state;
    struct uavs_error own = {0};
    if (uavs_cell_fly_until(compiled, study, "--fork-at", forks->times_ns[forks->count - 1], &state,
                            &own) == UAVS_OK &&
        own.count > 0) {
        uavs_warn(err, UAVS_NOWHERE, "%s", own.messages[own.count - 1].text);
    }
    uavs_error_free(&own);
}

/* A branch's plan goes to the members that are there at the fork. True if one misses it. */
static bool warn_of_latecomer(const struct uavs_model *model, const struct uavs_branch *branch,
                              int64_t fork_ns, struct uavs_error *err)
{
    for (size_t i = 0; i < branch->norders; i++) {
        const struct uavs_plan_order *order = branch->orders[i].data;
        if (branch->orders[i].carry_out != uavs_plan_order) {
            continue;
        }
        const struct uavs_system *swarm = order->module->system;
        size_t last = order->member < 0 ? swarm->count - 1 : (size_t)order->member;
        int64_t join_ns = uavs_join_ns(&model->graph, swarm, last);
        if (join_ns >= fork_ns - fork_ns % model->graph.tick_ns && join_ns < model->duration_ns) {
            uavs_warn(
                err, branch->node->where,
                "%s.%zu is to join at %s s, too late for the fork at %s s, so it misses this "
                "branch's "
                "plan and flies its own; fork later, or give the plan only to members that are "
                "there",
                swarm->name, last, uavs_digits(uavs_seconds(join_ns)).text,
                uavs_digits(uavs_seconds(fork_ns)).text);
            return true;
        }
    }
    return false;
}

static enum uavs_status check_cell(const struct uavs_study *study, size_t cell, bool *warned,
                                   struct uavs_error *err)
{
    struct uavs_compiled_cell compiled;
    UAVS_TRY(uavs_cell_compile(&compiled, study, cell, err));
    enum uavs_status status = check_times(&study->provenance.forks, compiled.runner, err);
    if (status == UAVS_OK) {
        warn_if_late(study, &compiled, err);
    }
    const struct uavs_model *model = uavs_runner_model(compiled.runner);
    for (size_t i = 0; status == UAVS_OK && !*warned && i < model->layout.nbranches; i++) {
        *warned =
            warn_of_latecomer(model, &model->branches[i], study->provenance.forks.times_ns[0], err);
    }
    uavs_cell_free(&compiled);
    return status;
}

static enum uavs_status check_cells(const struct uavs_study *study, bool warned,
                                    struct uavs_error *err)
{
    UAVS_TRY(check_size(study, err));
    for (size_t cell = 0; cell < study->sweeps->ncells; cell++) {
        UAVS_TRY(check_cell(study, cell, &warned, err));
    }
    return UAVS_OK;
}

enum uavs_status uavs_study_fork(struct uavs_study *study, struct uavs_fork_request request,
                                 struct uavs_arena *arena, struct uavs_error *err)
{
    const struct uavs_layout *layout = &study->sweeps->layout;
    struct uavs_moments moments = {"--fork-at", .layout = layout, .arena = arena};
    UAVS_TRY(uavs_moments_parse(&moments, request.times, err));
    study->provenance.forks = (struct uavs_forks){
        .times_ns = moments.times_ns,
        .count = moments.count,
        .branches = layout->branches,
        .nbranches = layout->nbranches,
        .has_actual = layout->replays,
        .futures = request.futures ? request.futures : layout->judging.futures,
        .prunes = request.prunes,
    };
    UAVS_TRY(check_judging(&layout->judging, &study->provenance.forks, err));
    return check_cells(study, false, err);
}

enum uavs_status uavs_study_fork_again(struct uavs_study *study, struct uavs_forks stored,
                                       struct uavs_error *err)
{
    const struct uavs_layout *layout = &study->sweeps->layout;
    bool same = stored.nbranches == layout->nbranches && stored.has_actual == layout->replays;
    for (size_t i = 0; same && i < stored.nbranches; i++) {
        same = strcmp(stored.branches[i], layout->branches[i]) == 0;
    }
    if (!same) {
        return refuse(err, "the stored branches are not the scenario's; run the study again");
    }
    study->provenance.forks = stored;
    return check_cells(study, true, err);
}
