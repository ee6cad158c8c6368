#include "model/ranking.h"

static bool beats(const struct uavs_judging *judging, struct uavs_standing a,
                  struct uavs_standing b)
{
    if (isnan(a.objective) != isnan(b.objective)) {
        return isnan(b.objective);
    }
    if (a.objective < b.objective || a.objective > b.objective) {
        return (a.objective > b.objective) == judging->maximises;
    }
    return a.rate > b.rate;
}

void uavs_rank(const struct uavs_judging *judging, struct uavs_standing *standings, size_t count)
{
    struct uavs_standing *best = NULL;
    for (struct uavs_standing *standing = standings; standing < standings + count; standing++) {
        standing->verdict = standing->rate >= judging->threshold ? UAVS_KEPT : UAVS_DISCARDED;
        if (standing->verdict == UAVS_KEPT && (!best || beats(judging, *standing, *best))) {
            best = standing;
        }
    }
    if (best) {
        best->verdict = UAVS_BEST;
    }
}

bool uavs_is_hopeless(const struct uavs_judging *judging, uint64_t failures, uint64_t futures)
{
    return (double)(futures - failures) / (double)futures < judging->threshold;
}

static const struct uavs_field decision_fields[] = {
    {"futures", "flown before the branch was judged", .type = UAVS_WHOLE},
    {"successes", "of those", .type = UAVS_WHOLE},
    {"objective", "its mean", .type = UAVS_REAL},
    {"objective_sd", "its standard deviation", .type = UAVS_REAL},
    {"objective_n", "the futures that gave it a value", .type = UAVS_WHOLE},
    {"verdict", "the best is carried out", .type = UAVS_CHOICE, .choices = UAVS_VERDICTS},
};

const struct uavs_record_type uavs_decision_record = {"decisions", "branch",
                                                      UAVS_FIELDS(decision_fields)};
