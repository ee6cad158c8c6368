#include "model/flight.h"

#include "base/hash.h"
#include "engine/event.h"
#include "engine/step.h"
#include "model/escort.h"
#include "model/measure.h"

static bool is_busy(const struct uavs_model *model, struct uavs_state *state)
{
    if (!model->umpire) {
        return uavs_is_busy(state);
    }
    struct uavs_batch umpire = uavs_batch_of(state, model->umpire);
    return umpire.module->kind->busy(&umpire);
}

bool uavs_is_done(const struct uavs_model *model, struct uavs_state *state)
{
    return model->until_done && state->now_ns > state->fork.time_ns && !is_busy(model, state);
}

static bool decides_now(const struct uavs_watch *watch)
{
    const struct uavs_state *state = watch->state;
    int64_t every_ns = watch->model->decision.every_ns;
    bool matters = !watch->model->layout.replays || watch->observer.record || watch->observer.event;
    return every_ns > 0 && matters && state->fork.how == UAVS_UNFORKED && state->ticks > 0 &&
           state->now_ns % every_ns == 0;
}

static enum uavs_status prepare_tick(struct uavs_flier *flier, struct uavs_watch *watch,
                                     struct uavs_error *err)
{
    const struct uavs_steward *steward = flier->model->steward;
    if (steward && !uavs_is_future(watch->state)) {
        return steward->attend(steward->context, flier, watch, decides_now(watch), &watch->is_cut,
                               err);
    }
    return decides_now(watch) ? uavs_decide(flier, watch, err) : UAVS_OK;
}

enum uavs_status uavs_fly_to(struct uavs_flier *flier, struct uavs_watch *watch, int64_t tick,
                             bool ends_when_done, struct uavs_error *err)
{
    struct uavs_state *state = watch->state;
    const struct uavs_escort *escort = watch->escort;
    if (!escort) {
        UAVS_TRY(uavs_refuse_outsiders(flier->model, "it must join; fly it with uavs-run", err));
    }
    bool ends = state->ticks >= tick || (ends_when_done && uavs_is_done(flier->model, state));
    while (!ends) {
        UAVS_TRY(prepare_tick(flier, watch, err));
        UAVS_TRY(uavs_step(state, err));
        UAVS_TRY(escort ? escort->meet(escort->context, state, err) : UAVS_OK);
        ends = state->ticks == tick || watch->is_cut ||
               (ends_when_done && uavs_is_done(flier->model, state));
        uavs_watch_flush(watch);
        if (ends || state->ticks % flier->model->trace_ticks == 0) {
            uavs_watch_sample(watch);
        }
    }
    return UAVS_OK;
}

enum uavs_status uavs_fly_rest(const struct uavs_model *model, struct uavs_state *state,
                               int64_t end_ns, struct uavs_error *err)
{
    if (!uavs_is_done(model, state) && end_ns > state->now_ns) {
        uavs_handle_events(state, end_ns);
        state->now_ns = end_ns;
    }
    return uavs_state_check(state, err);
}

enum uavs_status uavs_fly_out(struct uavs_flier *flier, struct uavs_watch *watch, int64_t end_ns,
                              struct uavs_outcome *outcome, struct uavs_error *err)
{
    const struct uavs_model *model = flier->model;
    struct uavs_state *state = watch->state;
    uavs_watch_sample(watch);
    UAVS_TRY(uavs_fly_to(flier, watch, end_ns / model->graph.tick_ns, true, err));
    UAVS_TRY(uavs_fly_rest(model, state, watch->is_cut ? state->now_ns : end_ns, err));
    uavs_arena_clear(&flier->arena);
    return uavs_measure(model, flier->params, state, &flier->arena, outcome, err);
}

enum uavs_status uavs_fly_future(struct uavs_flier *flier, const struct uavs_state *history,
                                 enum uavs_forking how, struct uavs_future future,
                                 const struct uavs_observer *observer, struct uavs_outcome *outcome,
                                 struct uavs_error *err)
{
    const struct uavs_model *model = flier->model;
    int64_t end_ns = history->now_ns + model->decision.horizon_ns;
    if (model->decision.horizon_ns == 0 || (how == UAVS_ACTUAL && end_ns > model->duration_ns)) {
        end_ns = model->duration_ns;
    }
    /* A fork is keyed by its time, so that adding one leaves the others' luck alone. No history has
     * an odd key. */
    struct uavs_luck luck = history->luck;
    luck.fork = (uint32_t)uavs_hash_word(0, (uint64_t)history->now_ns) | 1;
    luck.future = future.number;

    UAVS_TRY(uavs_state_copy(flier->future, history, err));
    struct uavs_watch watch;
    uavs_watch_begin(&watch, model, flier->future, observer);
    uavs_state_fork(flier->future, how, luck);
    if (how != UAVS_ACTUAL) {
        uavs_branch_carry_out(&model->branches[future.branch], flier->future);
    }
    enum uavs_status status = uavs_fly_out(flier, &watch, end_ns, outcome, err);
    uavs_watch_end(&watch);
    return status;
}
