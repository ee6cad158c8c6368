#include "worlds/neighbours.h"

#include "base/hash.h"

struct cell {
    int64_t x, y, z;
};

/* An upper bound on how far any two points have moved against each other: the box's diagonal. */
static double diagonal_m(const struct uavs_movement_box *spread)
{
    struct uavs_vec3 size = uavs_sub(spread->high, spread->low);
    double extent_m =
        fabs(spread->low.x) + fabs(spread->low.y) + fabs(spread->low.z) + size.x + size.y + size.z;
    return isfinite(spread->total) ? uavs_length(size) + UAVS_ROUNDING * extent_m : NAN;
}

/* The same, since the points were at their anchors. */
static double drift_m(const struct uavs_pool *pools)
{
    const struct uavs_move *sweeps = uavs_pool_records(&pools[UAVS_SWEEP_POOL]);
    const struct uavs_vec3 *anchors = uavs_pool_records(&pools[UAVS_ANCHOR_POOL]);
    struct uavs_vec3 low = {INFINITY, INFINITY, INFINITY};
    struct uavs_vec3 high = uavs_scale(low, -1);
    for (size_t i = 0; i < pools[UAVS_SWEEP_POOL].count; i++) {
        struct uavs_vec3 moved = uavs_sub(sweeps[i].to, anchors[i]);
        low = (struct uavs_vec3){uavs_min(low.x, moved.x), uavs_min(low.y, moved.y),
                                 uavs_min(low.z, moved.z)};
        high = (struct uavs_vec3){uavs_max(high.x, moved.x), uavs_max(high.y, moved.y),
                                  uavs_max(high.z, moved.z)};
    }
    return diagonal_m(&(struct uavs_movement_box){low, high, 0});
}

static int64_t coordinate(double position_m, double size_m)
{
    const double farthest = 1e15;
    return (int64_t)floor(uavs_clamp(position_m / size_m, -farthest, farthest));
}

static struct cell cell_of(struct uavs_vec3 at, double size_m)
{
    return (struct cell){coordinate(at.x, size_m), coordinate(at.y, size_m),
                         coordinate(at.z, size_m)};
}

/* Points in a hash table of cubes. A link is a point's index + 1, or 0 at the end of a chain. */
struct grid {
    const struct uavs_vec3 *points;
    double size_m;
    size_t nbuckets; /* a power of two */
    uint32_t *heads, *links;
};

static size_t bucket_of(const struct grid *grid, struct cell cell)
{
    uint64_t packed = (uint64_t)cell.x + ((uint64_t)cell.y << 21) + ((uint64_t)cell.z << 42);
    return uavs_hash_word(0, packed) & (grid->nbuckets - 1);
}

static bool are_near(const struct grid *grid, size_t a, size_t b)
{
    struct uavs_vec3 apart = uavs_sub(grid->points[a], grid->points[b]);
    return uavs_dot(apart, apart) <= grid->size_m * grid->size_m;
}

static bool add_pair(struct uavs_state *state, struct uavs_pool *pairs, size_t first, size_t second)
{
    struct uavs_pair *pair = uavs_pool_extend(state, pairs, 1);
    if (pair) {
        *pair = (struct uavs_pair){(uint32_t)first, (uint32_t)second};
    }
    return pair != NULL;
}

static bool try_every_pair(struct uavs_state *state, struct uavs_pool *pairs,
                           const struct grid *grid, size_t count)
{
    for (size_t second = 1; second < count; second++) {
        for (size_t first = 0; first < second; first++) {
            if (are_near(grid, first, second) && !add_pair(state, pairs, first, second)) {
                return false;
            }
        }
    }
    return true;
}

/* Pairs a point with those near it in one cell. Other cells may share its bucket. */
static bool pair_in_cell(struct uavs_state *state, struct uavs_pool *pairs, const struct grid *grid,
                         size_t index, struct cell cell)
{
    for (uint32_t link = grid->heads[bucket_of(grid, cell)]; link; link = grid->links[link - 1]) {
        size_t other = (size_t)link - 1;
        if (!are_near(grid, other, index)) {
            continue;
        }
        struct cell its = cell_of(grid->points[other], grid->size_m);
        if (its.x == cell.x && its.y == cell.y && its.z == cell.z &&
            !add_pair(state, pairs, other, index)) {
            return false;
        }
    }
    return true;
}

/* Each point looks for neighbours among those before it, and then joins them. */
static bool list_pairs(struct uavs_state *state, struct uavs_pool *pools, struct grid grid,
                       size_t count)
{
    enum { AROUND = 27, FEW = 128 }; /* cells; points that are quicker to pair without a grid */
    pools[UAVS_PAIR_POOL].count = pools[UAVS_CELL_POOL].count = 0;
    if (count <= FEW) {
        return try_every_pair(state, &pools[UAVS_PAIR_POOL], &grid, count);
    }
    for (grid.nbuckets = 1; grid.nbuckets < 2 * count;) {
        grid.nbuckets *= 2;
    }
    size_t records = (grid.nbuckets + count + 1) / 2;
    if (!(grid.heads = uavs_pool_extend(state, &pools[UAVS_CELL_POOL], records))) {
        return false;
    }
    grid.links = grid.heads + grid.nbuckets;
    for (size_t i = 0; i < count; i++) {
        struct cell home = cell_of(grid.points[i], grid.size_m);
        for (int n = 0; n < AROUND; n++) {
            struct cell near = {home.x + n % 3 - 1, home.y + n / 3 % 3 - 1, home.z + n / 9 - 1};
            if (!pair_in_cell(state, &pools[UAVS_PAIR_POOL], &grid, i, near)) {
                return false;
            }
        }
        grid.links[i] = grid.heads[bucket_of(&grid, home)];
        grid.heads[bucket_of(&grid, home)] = (uint32_t)i + 1;
    }
    pools[UAVS_CELL_POOL].count = 0;
    return true;
}

/* The anchors are where the points were when the list was made. */
static struct uavs_leeway *rebuild(struct uavs_state *state, struct uavs_pool *pools, double tick_m,
                                   double reach_m)
{
    const double share = 0.35;   /* of the reach: under the diagonal of a square formation */
    const double ticks = 24;     /* that the list should last... */
    const double generous_m = 4; /* ...unless that needs a margin wider than this */
    const struct uavs_move *sweeps = uavs_pool_records(&pools[UAVS_SWEEP_POOL]);
    size_t count = pools[UAVS_SWEEP_POOL].count;
    pools[UAVS_ANCHOR_POOL].count = pools[UAVS_LEEWAY_POOL].count = 0;
    struct uavs_vec3 *anchors =
        isfinite(tick_m) ? uavs_pool_extend(state, &pools[UAVS_ANCHOR_POOL], count) : NULL;
    if (!anchors) {
        return NULL;
    }
    for (size_t i = 0; i < count; i++) {
        anchors[i] = sweeps[i].from;
    }
    double margin_m = uavs_max(share * reach_m, uavs_min(ticks * tick_m, generous_m));
    struct grid grid = {anchors, .size_m = reach_m + tick_m + margin_m};
    struct uavs_leeway *leeway = list_pairs(state, pools, grid, count)
                                     ? uavs_pool_extend(state, &pools[UAVS_LEEWAY_POOL], 1)
                                     : NULL;
    if (leeway) {
        *leeway = (struct uavs_leeway){grid.size_m, tick_m, tick_m, 0, false};
    }
    return leeway;
}

static bool holds(const struct uavs_leeway *leeway, double reach_m)
{
    const double ample = 1 + 1e-6; /* against the rounding of a long sum */
    return (reach_m + leeway->drift_m) * ample < leeway->listed_m;
}

struct uavs_leeway *uavs_neighbours_refresh(struct uavs_state *state, struct uavs_pool *pools,
                                            const struct uavs_movement_box *moves, double reach_m,
                                            bool renumbered)
{
    double tick_m = diagonal_m(moves);
    if (renumbered || pools[UAVS_LEEWAY_POOL].count == 0 || !isfinite(tick_m)) {
        return rebuild(state, pools, tick_m, reach_m);
    }
    struct uavs_leeway *leeway = uavs_pool_records(&pools[UAVS_LEEWAY_POOL]);
    leeway->is_still = tick_m == 0 && leeway->tick_m == 0;
    leeway->tick_m = tick_m;
    leeway->apart_m = (leeway->apart_m - tick_m) * (1 - UAVS_ROUNDING);
    leeway->drift_m += tick_m;
    if (!holds(leeway, reach_m)) {
        leeway->drift_m = drift_m(pools); /* which is less, where movements have cancelled */
    }
    /* The tick's start passed this test as the last tick's end, and what lies between two points
     * that pass it does too. */
    return holds(leeway, reach_m) ? leeway : rebuild(state, pools, tick_m, reach_m);
}
