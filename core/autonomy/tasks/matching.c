#include "autonomy/tasks/matching.h"

#include <math.h>
#include <stdlib.h>

/* The method wants no more pickers than picks, so the shorter side picks. */
struct pick {
    double price, slack;
    int64_t picker; /* or -1 */
    size_t before;  /* on the way from the root */
    bool reached;
};

struct market {
    struct uavs_gains gains;
    bool rows_pick;
    struct pick *picks; /* and one more, the root, for the picker that is being added */
    size_t npicks;
    double *potentials; /* by picker */
};

static double reduced_cost(const struct market *market, size_t picker, size_t pick)
{
    size_t row = market->rows_pick ? picker : pick, column = market->rows_pick ? pick : picker;
    return -market->gains.values[row * market->gains.ncolumns + column] -
           market->potentials[picker] - market->picks[pick].price;
}

/* One step of Dijkstra's search: gives the nearest pick that has not been reached. */
static size_t reach_on(const struct market *market, size_t from)
{
    struct pick *picks = market->picks;
    size_t nearest = market->npicks;
    double least = INFINITY;
    picks[from].reached = true;
    for (size_t j = 0; j < market->npicks; j++) {
        if (picks[j].reached) {
            continue;
        }
        double cost = reduced_cost(market, (size_t)picks[from].picker, j);
        if (cost < picks[j].slack) {
            picks[j].slack = cost;
            picks[j].before = from;
        }
        if (picks[j].slack < least) {
            least = picks[j].slack;
            nearest = j;
        }
    }
    for (size_t j = 0; j <= market->npicks; j++) {
        if (picks[j].reached) {
            market->potentials[picks[j].picker] += least;
            picks[j].price -= least;
        } else {
            picks[j].slack -= least;
        }
    }
    return nearest;
}

static void add_picker(const struct market *market, size_t picker)
{
    struct pick *picks = market->picks;
    size_t root = market->npicks, at = root;
    for (size_t j = 0; j <= root; j++) {
        picks[j].slack = INFINITY;
        picks[j].reached = false;
    }
    picks[root].picker = (int64_t)picker;
    while (picks[at].picker >= 0) {
        at = reach_on(market, at);
    }
    for (; at != root; at = picks[at].before) {
        picks[at].picker = picks[picks[at].before].picker;
    }
}

bool uavs_match(struct uavs_gains gains, int64_t *column_of)
{
    bool rows_pick = gains.nrows <= gains.ncolumns;
    size_t npickers = rows_pick ? gains.nrows : gains.ncolumns;
    size_t npicks = rows_pick ? gains.ncolumns : gains.nrows;
    struct market market = {gains, rows_pick, calloc(npicks + 1, sizeof *market.picks), npicks,
                            calloc(npickers + 1, sizeof *market.potentials)};
    bool fits = market.picks && market.potentials;
    for (size_t j = 0; fits && j < npicks; j++) {
        market.picks[j].picker = -1;
    }
    for (size_t i = 0; fits && i < npickers; i++) {
        add_picker(&market, i);
    }
    for (size_t j = 0; fits && j < npicks; j++) {
        int64_t picker = market.picks[j].picker;
        if (!rows_pick) {
            column_of[j] = picker;
        } else if (picker >= 0) {
            column_of[picker] = (int64_t)j;
        }
    }
    free(market.picks);
    free(market.potentials);
    return fits;
}
