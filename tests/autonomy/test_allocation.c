/* The two methods of allocation against brute force. */
#include <string.h>

#include "autonomy/tasks/cbba.h"
#include "autonomy/tasks/matching.h"
#include "base/random.h"
#include "tests/support/test.h"

enum { MOST = 6 };

static double best_sum(struct uavs_gains gains, size_t row, unsigned taken)
{
    if (row == gains.nrows) {
        return 0;
    }
    double best = best_sum(gains, row + 1, taken);
    for (size_t j = 0; j < gains.ncolumns; j++) {
        if (!(taken >> j & 1)) {
            best = fmax(best, gains.values[row * gains.ncolumns + j] +
                                  best_sum(gains, row + 1, taken | 1U << j));
        }
    }
    return best;
}

/* Half the tables are of small whole numbers, and so have ties. */
TEST(matching_finds_the_best_of_all_assignments)
{
    for (uint64_t seed = 0; seed < 980; seed++) {
        struct uavs_rng rng = uavs_rng_seeded(seed, NULL, 0);
        double values[MOST * MOST], sum = 0;
        struct uavs_gains gains = {values, seed % 7, seed / 7 % 7};
        for (int i = 0; i < MOST * MOST; i++) {
            values[i] = seed % 2 ? uavs_rng_uniform(&rng) : (double)uavs_rng_below(&rng, 3);
        }
        int64_t column_of[MOST];
        require(uavs_match(gains, column_of));
        unsigned taken = 0;
        for (size_t i = 0; i < gains.nrows; i++) {
            if (column_of[i] >= 0) {
                assert_false(taken >> column_of[i] & 1);
                taken |= 1U << column_of[i];
                sum += values[i * gains.ncolumns + (size_t)column_of[i]];
            }
        }
        assert_int_equal(__builtin_popcount(taken),
                         gains.nrows < gains.ncolumns ? gains.nrows : gains.ncolumns);
        assert_near(sum, best_sum(gains, 0, 0), 1e-12);
    }
}

enum { AGENTS = 4, BUNDLE = 2, ROUNDS = 200 };

struct auction {
    struct uavs_task tasks[MOST];
    struct uavs_agenda agenda;
    struct uavs_claim claims[AGENTS][MOST];
    struct uavs_agent_report reports[AGENTS][AGENTS];
    struct uavs_task_view views[AGENTS];
    struct uavs_bundle bundles[AGENTS];
};

static struct uavs_vec3 somewhere(struct uavs_rng *rng)
{
    double east_m = 1000 * uavs_rng_uniform(rng);
    return (struct uavs_vec3){east_m, 1000 * uavs_rng_uniform(rng), 0};
}

static void open_auction(struct auction *auction, struct uavs_rng *rng)
{
    *auction = (struct auction){.agenda = {auction->tasks, MOST, AGENTS, 60, .barred = NULL}};
    for (int j = 0; j < MOST; j++) {
        auction->tasks[j] = (struct uavs_task){"", somewhere(rng), 5, 1};
        auction->tasks[j].value += 4 * uavs_rng_uniform(rng);
    }
    for (int i = 0; i < AGENTS; i++) {
        auction->views[i] =
            (struct uavs_task_view){&auction->agenda, i, auction->claims[i], auction->reports[i]};
        auction->reports[i][i] = (struct uavs_agent_report){0, UAVS_NO_TASK, 8 + i, somewhere(rng)};
        for (int j = 0; j < MOST; j++) {
            uavs_claim_drop(&auction->claims[i][j]);
        }
    }
}

/* The agents stand in a line, and half the messages between neighbours are lost. */
static void hold_auction(struct auction *auction, struct uavs_rng *rng)
{
    for (int turn = 0; turn < ROUNDS * AGENTS; turn++) {
        int from = (int)uavs_rng_below(rng, AGENTS);
        uavs_cbba_bid(&auction->views[from], &auction->bundles[from], BUNDLE, 0);
        auction->reports[from][from].made_ns = turn + 1;
        for (int to = from - 1; to <= from + 1; to += 2) {
            if (to < 0 || to == AGENTS || uavs_rng_below(rng, 2)) {
                continue;
            }
            uavs_cbba_merge(&auction->views[to], &auction->views[from]);
            uavs_cbba_release(&auction->views[to], &auction->bundles[to]);
            for (int i = 0; i < AGENTS; i++) {
                if (auction->reports[from][i].made_ns > auction->reports[to][i].made_ns) {
                    auction->reports[to][i] = auction->reports[from][i];
                }
            }
        }
    }
}

static double score(const struct auction *auction, int agent, const int64_t *route, size_t count)
{
    struct uavs_agent_report at = auction->reports[agent][agent];
    double time_s = 0, sum = 0;
    for (size_t i = 0; i < count; i++) {
        const struct uavs_task *task = &auction->tasks[route[i]];
        time_s += hypot(task->at_m.x - at.at_m.x, task->at_m.y - at.at_m.y) / at.speed_mps + 5;
        sum += task->value * exp(-time_s / 60);
        at.at_m = task->at_m;
    }
    return sum;
}

/* Over every route of none, one or two tasks for each agent. */
static double optimum(const struct auction *auction, int agent, unsigned taken)
{
    if (agent == AGENTS) {
        return 0;
    }
    double best = optimum(auction, agent + 1, taken);
    for (int pair = 0; pair < MOST * MOST; pair++) {
        const int64_t route[] = {pair / MOST, pair % MOST};
        unsigned wanted = 1U << route[0] | 1U << route[1];
        if (!(wanted & taken)) {
            best = fmax(best, score(auction, agent, route, route[0] == route[1] ? 1 : 2) +
                                  optimum(auction, agent + 1, taken | wanted));
        }
    }
    return best;
}

TEST(cbba_agrees_without_conflict_on_at_least_half_the_optimum)
{
    const uint64_t auctions = 300;
    double worst = 1, sum = 0;
    for (uint64_t seed = 0; seed < auctions; seed++) {
        struct uavs_rng rng = uavs_rng_seeded(seed, NULL, 0);
        struct auction auction;
        open_auction(&auction, &rng);
        hold_auction(&auction, &rng);
        unsigned taken = 0;
        double total = 0;
        for (int i = 0; i < AGENTS; i++) {
            const struct uavs_bundle *bundle = &auction.bundles[i];
            assert_memory_equal(auction.claims[i], auction.claims[0], sizeof auction.claims[0]);
            for (size_t k = 0; k < bundle->count; k++) {
                assert_false(taken >> bundle->route[k] & 1);
                taken |= 1U << bundle->route[k];
            }
            total += score(&auction, i, bundle->route, bundle->count);
        }
        assert_int_equal(taken, (1 << MOST) - 1);
        double ratio = total / optimum(&auction, 0, 0);
        assert_near(ratio, 0.75, 0.25 + 1e-12);
        worst = fmin(worst, ratio);
        sum += ratio;
    }
    print_message("# of the optimum: mean %.4f, worst %.4f\n", sum / (double)auctions, worst);
}

TEST_MAIN(CASE(matching_finds_the_best_of_all_assignments),
          CASE(cbba_agrees_without_conflict_on_at_least_half_the_optimum))
