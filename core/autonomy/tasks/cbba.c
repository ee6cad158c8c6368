#include "autonomy/tasks/cbba.h"

#include <float.h>
#include <string.h>

static bool outbids(struct uavs_claim a, struct uavs_claim b)
{
    return a.bid > b.bid || (a.bid == b.bid && a.winner < b.winner);
}

static bool is_fresher(const struct uavs_task_view *a, const struct uavs_task_view *b,
                       int64_t agent)
{
    return a->reports[agent].made_ns > b->reports[agent].made_ns;
}

enum ruling { LEAVE, UPDATE, RESET };

/* The sender names a third agent as the winner. */
static enum ruling rule_on_hearsay(const struct uavs_task_view *own,
                                   const struct uavs_task_view *other, struct uavs_claim mine,
                                   struct uavs_claim theirs)
{
    bool fresher = is_fresher(other, own, theirs.winner);
    if (mine.winner == own->agent) {
        return fresher && outbids(theirs, mine) ? UPDATE : LEAVE;
    }
    if (mine.winner == other->agent) {
        return fresher ? UPDATE : RESET;
    }
    if (mine.winner == theirs.winner || mine.winner == UAVS_NOBODY) {
        return fresher ? UPDATE : LEAVE;
    }
    bool refuted = is_fresher(other, own, mine.winner);
    return fresher && (refuted || outbids(theirs, mine))      ? UPDATE
           : refuted && is_fresher(own, other, theirs.winner) ? RESET
                                                              : LEAVE;
}

/* The paper's table of actions. */
static enum ruling rule(const struct uavs_task_view *own, const struct uavs_task_view *other,
                        size_t task)
{
    struct uavs_claim mine = own->claims[task], theirs = other->claims[task];
    /* The sender knows better what the winner that we believe in has done. */
    bool refuted = mine.winner != UAVS_NOBODY && mine.winner != own->agent &&
                   (mine.winner == other->agent || is_fresher(other, own, mine.winner));
    if (theirs.winner == other->agent) {
        return refuted || mine.winner == UAVS_NOBODY || outbids(theirs, mine) ? UPDATE : LEAVE;
    }
    if (theirs.winner == own->agent || theirs.winner == UAVS_NOBODY) {
        return refuted ? RESET : LEAVE;
    }
    return rule_on_hearsay(own, other, mine, theirs);
}

void uavs_cbba_merge(const struct uavs_task_view *own, const struct uavs_task_view *other)
{
    for (size_t task = 0; task < own->agenda->ntasks; task++) {
        enum ruling ruling = rule(own, other, task);
        if (ruling == UPDATE) {
            own->claims[task].winner = other->claims[task].winner;
            own->claims[task].bid = other->claims[task].bid;
        } else if (ruling == RESET) {
            uavs_claim_drop(&own->claims[task]);
        }
    }
}

static size_t keep_own(const struct uavs_task_view *view, int64_t *tasks, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (view->claims[tasks[i]].winner == view->agent) {
            tasks[kept++] = tasks[i];
        }
    }
    return kept;
}

void uavs_cbba_release(const struct uavs_task_view *view, struct uavs_bundle *bundle)
{
    bool outbid = false;
    for (size_t i = 0; i < bundle->count; i++) {
        struct uavs_claim *claim = &view->claims[bundle->won[i]];
        bool open = claim->standing == UAVS_TASK_OPEN, own = claim->winner == view->agent;
        outbid |= open && !own;
        if (own && (outbid || !open)) {
            uavs_claim_drop(claim);
        }
    }
    keep_own(view, bundle->route, bundle->count);
    bundle->count = keep_own(view, bundle->won, bundle->count);
}

/* The agent's route, as it would go: where and when each stretch begins, and what the tasks from
 * there on are worth. */
struct prospect {
    struct uavs_vec3 from_m[UAVS_LARGEST_BUNDLE + 1];
    double start_s[UAVS_LARGEST_BUNDLE + 1], worth[UAVS_LARGEST_BUNDLE + 1];
};

static struct prospect prospect_of(const struct uavs_task_view *view,
                                   const struct uavs_bundle *bundle, double now_s)
{
    const struct uavs_agent_report *report = &view->reports[view->agent];
    struct prospect prospect = {.from_m = {report->at_m}, .start_s = {now_s}};
    for (size_t i = 0; i < bundle->count; i++) {
        const struct uavs_task *task = &view->agenda->tasks[bundle->route[i]];
        prospect.from_m[i + 1] = task->at_m;
        prospect.start_s[i + 1] =
            prospect.start_s[i] + uavs_task_time_s(task, prospect.from_m[i], report->speed_mps);
    }
    for (size_t i = bundle->count; i-- > 0;) {
        prospect.worth[i] = prospect.worth[i + 1] +
                            uavs_task_worth(view->agenda, &view->agenda->tasks[bundle->route[i]],
                                            prospect.start_s[i + 1]);
    }
    return prospect;
}

struct insertion {
    int64_t task;
    size_t place; /* in the route */
    double gain;
};

/* A delay takes the same share from every later task. */
static double gain_of(const struct uavs_task_view *view, const struct uavs_bundle *bundle,
                      const struct prospect *prospect, struct insertion insertion)
{
    const struct uavs_agenda *agenda = view->agenda;
    const struct uavs_task *task = &agenda->tasks[insertion.task];
    double speed_mps = view->reports[view->agent].speed_mps;
    size_t i = insertion.place;
    double done_s = prospect->start_s[i] + uavs_task_time_s(task, prospect->from_m[i], speed_mps);
    double gain = uavs_task_worth(agenda, task, done_s);
    if (i < bundle->count) {
        double delay_s = done_s - prospect->start_s[i + 1] +
                         uavs_task_time_s(&agenda->tasks[bundle->route[i]], task->at_m, speed_mps);
        gain += prospect->worth[i] * uavs_expm1(-delay_s / agenda->discount_s);
    }
    return gain;
}

/* However late it is, a bid beats none. */
static struct uavs_claim claim_for(const struct uavs_task_view *view,
                                   const struct uavs_bundle *bundle, double gain)
{
    double most = bundle->count > 0 ? view->claims[bundle->won[bundle->count - 1]].bid : INFINITY;
    return (struct uavs_claim){UAVS_TASK_OPEN, view->agent, uavs_clamp(gain, DBL_MIN, most)};
}

static struct insertion best_insertion(const struct uavs_task_view *view,
                                       const struct uavs_bundle *bundle, double now_s)
{
    struct prospect prospect = prospect_of(view, bundle, now_s);
    struct insertion best = {UAVS_NO_TASK, .gain = -INFINITY};
    /* Work that has begun is finished first. */
    size_t first = bundle->count > 0 && view->reports[view->agent].working_on == bundle->route[0];
    for (int64_t task = 0; task < (int64_t)view->agenda->ntasks; task++) {
        struct uavs_claim claim = view->claims[task];
        if (claim.standing != UAVS_TASK_OPEN || claim.winner == view->agent ||
            uavs_is_barred(view->agenda, (size_t)view->agent, (size_t)task)) {
            continue;
        }
        for (struct insertion tried = {task, .place = first}; tried.place <= bundle->count;
             tried.place++) {
            tried.gain = gain_of(view, bundle, &prospect, tried);
            if (tried.gain > best.gain && outbids(claim_for(view, bundle, tried.gain), claim)) {
                best = tried;
            }
        }
    }
    return best;
}

void uavs_cbba_bid(const struct uavs_task_view *view, struct uavs_bundle *bundle, size_t most,
                   double now_s)
{
    while (bundle->count < most) {
        struct insertion best = best_insertion(view, bundle, now_s);
        if (best.task == UAVS_NO_TASK) {
            return;
        }
        view->claims[best.task] = claim_for(view, bundle, best.gain);
        int64_t *place = &bundle->route[best.place];
        memmove(place + 1, place, (bundle->count - best.place) * sizeof *place);
        *place = bundle->won[bundle->count++] = best.task;
    }
}
