/* A running <decision> beside a feed. A live run flies the futures in another process, and writes a
 * line when they are done. Its replay flies them at once, and holds the verdict until that line. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "twin/fit/fit.h"
#include "twin/live/listener.h"
#include "twin/live/steward.h"

/* Whether what follows a verb, which may be NULL, is about the decision under way. */
static bool is_awaited(const struct uavs_live_steward *steward, const char *rest)
{
    return rest && steward->deciding && strtoll(rest, NULL, 10) == steward->fork_ns;
}

static void announce(struct uavs_live_steward *steward)
{
    const struct uavs_model *model = steward->model;
    struct uavs_live_view view = uavs_steward_view(steward);
    struct uavs_live_decision decision = {steward->fork_ns, view.state->now_ns,
                                          .branch = UAVS_NO_BRANCH, .objective = NAN,
                                          .objective_sd = NAN};
    decision.late = decision.ready_ns - decision.fork_ns > model->decision.deadline_ns;
    char remark[96];
    snprintf(remark, sizeof remark, " from %s s%s",
             uavs_digits(uavs_seconds(decision.fork_ns)).text,
             decision.late ? "; dropped as too late" : "");
    size_t best = uavs_announce(steward->watch, steward->fork_ns, steward->trials, remark);
    if (best < model->layout.nbranches) {
        const struct uavs_trial *trial = &steward->trials[best];
        decision.branch = best;
        decision.futures = trial->futures;
        decision.successes = trial->successes;
        decision.objective = trial->count > 0 ? trial->mean : NAN;
        decision.objective_sd = uavs_trial_sd(trial);
        decision.means = steward->means + best * model->layout.ncolumns;
    }
    steward->deciding = false;
    if (steward->feed->live) {
        UAVS_CALL_HOOKS(steward->feed->live, decision, &view, &decision);
    }
}

/* A fork of which the recording says nothing is the replay's own, and takes no time. */
static enum uavs_status repeat(struct uavs_live_steward *steward, struct uavs_flier *flier,
                               struct uavs_error *err)
{
    const struct uavs_feed *feed = steward->feed;
    size_t line = uavs_first_line_from(feed, steward->fork_ns);
    for (; line < feed->nlines &&
           !is_awaited(steward, uavs_after_verb(feed->lines[line].text, "decided"));
         line++) {
        if (is_awaited(steward, uavs_after_verb(feed->lines[line].text, "undecided"))) {
            return UAVS_OK;
        }
    }
    UAVS_TRY(uavs_try_branches(flier, steward->watch->state, steward->trials, steward->means, err));
    if (line == feed->nlines) {
        announce(steward);
    }
    return UAVS_OK;
}

enum uavs_status uavs_steward_fork(struct uavs_live_steward *steward, struct uavs_flier *flier,
                                   struct uavs_error *err)
{
    const struct uavs_layout *layout = &steward->model->layout;
    struct uavs_arena *arena = &steward->model->graph.arena;
    struct uavs_live_view view = uavs_steward_view(steward);
    if (steward->deciding) {
        return UAVS_OK;
    }
    if (!steward->trials) {
        steward->trials = uavs_arena_alloc(arena, layout->nbranches, sizeof *steward->trials);
        steward->means =
            uavs_arena_alloc(arena, layout->nbranches * layout->ncolumns + 1, sizeof(double));
    }
    if (!steward->trials || !steward->means) {
        return uavs_no_memory(err);
    }
    steward->deciding = true;
    steward->fork_ns = view.state->now_ns;
    if (!view.live) {
        return repeat(steward, flier, err);
    }
    /* Only a report reads these, and a future gets none. They are most of what the sync writes. */
    struct uavs_pool *const spared[] = {
        uavs_pool_of(view.state, view.fleet->sync, 0),
        uavs_pool_of(view.state, view.fleet->response, FIT_FORECAST_POOL)};
    uavs_adviser_start(&view.live->adviser, flier, view.state, spared, UAVS_COUNT(spared));
    return UAVS_OK;
}

void uavs_steward_collect(struct uavs_live_steward *steward, bool ends)
{
    struct uavs_live_view view = uavs_steward_view(steward);
    struct uavs_adviser *adviser = &view.live->adviser;
    if (!adviser->is_engaged || !uavs_adviser_is_done(adviser, ends)) {
        return;
    }
    const char *failure = uavs_adviser_take(adviser, steward->trials, steward->means);
    if (failure) {
        uavs_live_write(&view, "undecided %" PRId64 " %s", steward->fork_ns, failure);
    } else {
        uavs_live_write(&view, "decided %" PRId64, steward->fork_ns);
    }
}

void uavs_steward_decided(struct uavs_live_steward *steward, const char *rest)
{
    if (is_awaited(steward, rest)) {
        announce(steward);
    }
}

void uavs_steward_undecided(struct uavs_live_steward *steward, const char *rest)
{
    if (!is_awaited(steward, rest)) {
        return;
    }
    steward->deciding = false;
    char detail[2 * UAVS_LONGEST_FEED_LINE];
    snprintf(detail, sizeof detail, "none from %s s:%s",
             uavs_digits(uavs_seconds(steward->fork_ns)).text, rest + strcspn(rest, " "));
    uavs_steward_tell(steward, "", "decision", detail);
}
