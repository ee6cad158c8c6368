/* The odds that a running <decision> found, joined over the histories of each group. */
#include <math.h>

#include "analysis/branches.h"
#include "analysis/estimators/estimate.h"
#include "analysis/listing.h"
#include "analysis/strands.h"

/* The fields of uavs_decision_record. */
enum { FUTURES, SUCCESSES, OBJECTIVE, OBJECTIVE_SD, OBJECTIVE_N, VERDICT };

/* One branch at one time. */
struct moment {
    double t_s;
    double histories, chosen;
    double futures, successes;
    double valued, mean, squares; /* of the objective; the squares are about the mean */
    struct uavs_clusters rates, objectives;
};

struct moments {
    struct moment *items;
    size_t count;
    size_t last_found;
};

/* Each history has its decisions in the same order. */
static struct moment *find_moment(struct uavs_arena *arena, struct moments *moments, double t_s)
{
    for (size_t step = 0; step < moments->count; step++) {
        moments->last_found = (moments->last_found + 1) % moments->count;
        if (moments->items[moments->last_found].t_s == t_s) {
            return &moments->items[moments->last_found];
        }
    }
    moments->last_found = moments->count;
    struct moment *moment = UAVS_APPEND(arena, moments->items, moments->count);
    if (moment) {
        moment->t_s = t_s;
    }
    return moment;
}

/* Joins the moments of two samples (Chan, Golub and LeVeque, 1979). */
static void add_objective(struct moment *moment, double n, double mean, double sd)
{
    double gap = mean - moment->mean;
    double share = n / (moment->valued + n);
    moment->squares += (n > 1 ? (n - 1) * sd * sd : 0) + gap * gap * moment->valued * share;
    moment->mean += gap * share;
    moment->valued += n;
}

static bool add_decision(struct uavs_arena *arena, void *tally, const struct uavs_strand_row *row)
{
    const double *values = row->values;
    if (!isfinite(row->t_s)) {
        return true;
    }
    struct moment *moment = find_moment(arena, tally, row->t_s);
    if (!moment) {
        return false;
    }
    moment->histories++;
    moment->chosen += values[VERDICT] == UAVS_BEST;
    moment->futures += values[FUTURES];
    moment->successes += values[SUCCESSES];
    uavs_clusters_add(&moment->rates, row->history, values[SUCCESSES], values[FUTURES]);
    double n = values[OBJECTIVE_N];
    if (n > 0 && isfinite(values[OBJECTIVE])) {
        add_objective(moment, n, values[OBJECTIVE], values[OBJECTIVE_SD]);
        uavs_clusters_add(&moment->objectives, row->history, n * values[OBJECTIVE], n);
    }
    return true;
}

static struct uavs_odds odds_of(const struct moment *moment, double confidence)
{
    double n = moment->valued;
    struct uavs_estimate rate = uavs_wilson(moment->successes, moment->futures, confidence);
    struct uavs_estimate objective = uavs_student(
        n > 0 ? moment->mean : NAN, sqrt(moment->squares / (n - 1) / n), n, confidence);
    return (struct uavs_odds){
        .fork_s = moment->t_s,
        .futures = moment->futures,
        .rate = uavs_clustered_share(moment->rates, rate, confidence),
        .objective = uavs_clustered_mean(moment->objectives, objective, confidence),
        .offered = moment->histories,
        .chosen = moment->chosen,
    };
}

enum uavs_status uavs_decisions_gather(struct uavs_sample *sample, struct uavs_branches *branches,
                                       struct uavs_error *err)
{
    struct uavs_strands strands = {&uavs_decision_record, .tally_size = sizeof(struct moments),
                                   .add = add_decision};
    UAVS_TRY(uavs_strands_read(sample, UAVS_EVERY_RUN, &strands, err));
    for (size_t s = 0; s < strands.count; s++) {
        const struct moments *moments = strands.items[s].tally;
        for (size_t i = 0; i < moments->count; i++) {
            struct uavs_odds *odds = UAVS_APPEND(&sample->arena, branches->odds, branches->count);
            if (!odds) {
                return uavs_no_memory(err);
            }
            *odds = odds_of(&moments->items[i], sample->confidence);
            odds->group = strands.items[s].group;
            odds->branch = strands.items[s].label;
            odds->order = s;
        }
    }
    return UAVS_OK;
}
