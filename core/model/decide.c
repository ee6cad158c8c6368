/* A running <decision>. */
#include <stdlib.h>

#include "model/flight.h"
#include "model/ranking.h"

/* One branch's futures so far. The objective's moments are Welford's. */
struct score {
    uint64_t futures, successes;
    double count, mean, squares;
};

static void add_future(struct score *score, const struct uavs_decision *decision,
                       const double *values)
{
    score->futures++;
    score->successes += decision->criterion == UAVS_NO_COLUMN || values[decision->criterion] != 0;
    double objective = decision->objective == UAVS_NO_COLUMN ? NAN : values[decision->objective];
    if (!isnan(objective)) {
        double gap = objective - score->mean;
        score->mean += gap / ++score->count;
        score->squares += gap * (objective - score->mean);
    }
}

/* Stops as soon as the branch cannot reach the threshold, which changes no verdict. */
static enum uavs_status try_branch(struct uavs_flier *flier, const struct uavs_state *history,
                                   size_t branch, struct score *score, struct uavs_error *err)
{
    const struct uavs_judging *judging = &flier->model->layout.judging;
    while (score->futures < judging->futures &&
           !uavs_is_hopeless(judging, score->futures - score->successes, judging->futures)) {
        struct uavs_future future = {.branch = branch, .number = (uint32_t)score->futures};
        struct uavs_outcome outcome;
        UAVS_TRY(uavs_fly_future(flier, history, UAVS_BLIND_FUTURE, future, NULL, &outcome, err));
        add_future(score, &flier->model->decision, outcome.values);
    }
    return UAVS_OK;
}

static void announce(struct uavs_watch *history, const struct score *scores,
                     const struct uavs_standing *standings)
{
    const struct uavs_layout *layout = &history->model->layout;
    const struct uavs_listener *listener = &history->state->listener;
    struct uavs_text detail = {0};
    for (size_t b = 0; b < layout->nbranches; b++) {
        const struct score *score = &scores[b];
        const double row[] = {(double)score->futures,
                              (double)score->successes,
                              standings[b].objective,
                              score->count > 1 ? sqrt(score->squares / (score->count - 1)) : NAN,
                              score->count,
                              standings[b].verdict};
        if (listener->record && score->futures > 0) {
            listener->record(listener->context, &uavs_decision_record, history->state->now_ns,
                             layout->branches[b], row);
        }
        if (standings[b].verdict == UAVS_BEST) {
            uavs_text_printf(&detail, "%s, which succeeds in %.0f of %.0f futures",
                             layout->branches[b], row[1], row[0]);
        }
    }
    if (history->observer.event) {
        history->observer.event(history->observer.context, history->state->now_ns, "", "decision",
                                detail.length ? uavs_text_of(&detail)
                                              : "no branch reaches the threshold");
    }
    uavs_text_free(&detail);
}

static enum uavs_status decide(struct uavs_flier *flier, struct uavs_watch *history,
                               struct score *scores, struct uavs_standing *standings,
                               struct uavs_error *err)
{
    const struct uavs_model *model = flier->model;
    struct uavs_self memory = uavs_world_self(history->state, model->decision.memory);
    for (size_t b = 0; b < model->layout.nbranches; b++) {
        /* Going on with the branch in force is "continue". Ordered again, it would only start over.
         */
        if (b > 0 && (double)b == uavs_get(&memory, 0)) {
            standings[b].rate = -1;
            continue;
        }
        UAVS_TRY(try_branch(flier, history->state, b, &scores[b], err));
        standings[b].rate = (double)scores[b].successes / (double)scores[b].futures;
        standings[b].objective = scores[b].count > 0 ? scores[b].mean : NAN;
    }
    uavs_rank(&model->layout.judging, standings, model->layout.nbranches);
    announce(history, scores, standings);
    for (size_t b = 1; b < model->layout.nbranches && !model->layout.replays; b++) {
        if (standings[b].verdict == UAVS_BEST) {
            uavs_branch_carry_out(&model->branches[b], history->state);
            uavs_put(&memory, 0, (double)b);
        }
    }
    return UAVS_OK;
}

enum uavs_status uavs_decide(struct uavs_flier *flier, struct uavs_watch *history,
                             struct uavs_error *err)
{
    size_t count = flier->model->layout.nbranches;
    struct score *scores = calloc(count, sizeof *scores);
    struct uavs_standing *standings = calloc(count, sizeof *standings);
    enum uavs_status status =
        scores && standings ? decide(flier, history, scores, standings, err) : uavs_no_memory(err);
    free(scores);
    free(standings);
    return status;
}
