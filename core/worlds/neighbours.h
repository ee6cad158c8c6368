/* The pairs of moving points that may be near each other.
 *
 * The list is made with a margin, and holds until two points have moved that far against each
 * other. What counts is the spread of the movements, so a formation keeps its list however fast it
 * flies. It is a cache: which pairs it holds beyond those asked for changes no result. */
#ifndef UAVS_WORLDS_NEIGHBOURS_H
#define UAVS_WORLDS_NEIGHBOURS_H

#include <float.h>

#include "engine/state.h"

/* A point that moves in a straight line during a tick. */
struct uavs_move {
    struct uavs_vec3 from, to;
};

struct uavs_pair {
    uint32_t first, second; /* first < second */
};

/* The box around some movements. `total` is their sum, and shows if any is not finite. */
struct uavs_movement_box {
    struct uavs_vec3 low, high;
    double total;
};

/* What is known of the list without looking at it. */
struct uavs_leeway {
    double listed_m; /* it has every pair that was this near when it was made */
    double drift_m;  /* no two points have moved more against each other since then */
    double tick_m;   /* or in this tick */
    double apart_m; /* no listed pair is nearer at any time in this tick; the caller may raise it */
    int64_t is_still; /* nothing has moved in this tick or the last, so the two are alike */
};

enum {
    UAVS_SWEEP_POOL,
    UAVS_PAIR_POOL,
    UAVS_ANCHOR_POOL,
    UAVS_CELL_POOL,
    UAVS_LEEWAY_POOL,
    UAVS_NEIGHBOUR_POOLS
};

/* The first pools of a kind that uses this. The caller fills the sweeps and reads the pairs. */
#define UAVS_NEIGHBOUR_POOL_TYPES                                                                 \
    [UAVS_SWEEP_POOL] = {"bodies", "x0 y0 z0 x1 y1 z1", sizeof(struct uavs_move), 1 << 24, true}, \
    [UAVS_PAIR_POOL] = {"pairs of neighbours", "pair", sizeof(struct uavs_pair), 1 << 26, true},  \
    [UAVS_ANCHOR_POOL] = {"anchors", "x y z", sizeof(struct uavs_vec3), 1 << 24, true},           \
    [UAVS_CELL_POOL] = {"cells", "links", 2 * sizeof(uint32_t), 1 << 27, true},                   \
    [UAVS_LEEWAY_POOL] = {"leeway", "listed drift tick apart still", sizeof(struct uavs_leeway),  \
                          1, true}

/* Covers the rounding of a distance, as a share of it. */
#define UAVS_ROUNDING (16 * DBL_EPSILON)

/* Makes the pairs include every two sweeps that come within `reach_m` of each other in this tick.
 * `moves` is the spread of the sweeps, which begin where the last tick's ended. `renumbered` says
 * that they are not the same points, in the same order, as last time; only then may the reach grow.
 * NULL if the run has failed or a position is not finite. */
struct uavs_leeway *uavs_neighbours_refresh(struct uavs_state *state, struct uavs_pool *pools,
                                            const struct uavs_movement_box *moves, double reach_m,
                                            bool renumbered);

#endif
