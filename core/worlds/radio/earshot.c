/* The antennas are sorted into the square cells of a map, at the first use in each tick. An
 * antenna's earshot is worked out from the cells around it, and kept until anybody moves. All of it
 * is a cache, and follows from the places and the tuning alone. */
#include "worlds/radio/earshot.h"

#include "base/prefetch.h"
#include "worlds/radio/obstruction.h"

enum {
    CELLS_PER_REACH = 2,
    MOST_KEPT = 1 << 22, /* signals, in all earshots together */
};

double uavs_clear_level(const struct uavs_net *net, struct uavs_vec3 a_m, struct uavs_vec3 b_m)
{
    const struct uavs_tuning *tuning = net->tuning;
    if (!(uavs_length(uavs_sub(a_m, b_m)) <= tuning->range_m)) {
        return 0;
    }
    if (tuning->propagation.model == UAVS_DISC) {
        return tuning->emitted * uavs_obstruction_gain(net, a_m, b_m);
    }
    struct uavs_path_gain path =
        uavs_path_between(&tuning->propagation, net->state->graph->site, a_m, b_m);
    return tuning->emitted * uavs_max(path.gain[0], path.gain[1]) *
           uavs_obstruction_gain(net, a_m, b_m);
}

void uavs_earshot_forget(struct uavs_pool *pools)
{
    pools[RADIO_MAP].count = 0;
}

static int64_t cell_along(const struct uavs_map *map, double offset_m)
{
    return (int64_t)uavs_clamp(offset_m / map->cell_m, 0, (double)map->cells - 1);
}

static int64_t cell_of(const struct uavs_map *map, struct uavs_vec3 at_m)
{
    return cell_along(map, at_m.y - map->south_m) * map->cells +
           cell_along(map, at_m.x - map->west_m);
}

static bool is_placed(struct uavs_vec3 at_m)
{
    return isfinite(at_m.x + at_m.y);
}

static void drop_earshots(const struct uavs_net *net)
{
    net->pools[RADIO_EARSHOT].count = 0;
    for (int64_t antenna = 1; antenna < uavs_antennas_end(net); antenna++) {
        uavs_place_at(net, antenna)->first = 0;
    }
}

static void frame(const struct uavs_net *net, struct uavs_map *map)
{
    double east_m = -INFINITY, north_m = -INFINITY;
    map->west_m = map->south_m = INFINITY;
    for (int64_t antenna = 1; antenna < uavs_antennas_end(net); antenna++) {
        struct uavs_vec3 at_m = uavs_place_at(net, antenna)->at_m;
        if (is_placed(at_m)) {
            map->west_m = uavs_min(map->west_m, at_m.x);
            map->south_m = uavs_min(map->south_m, at_m.y);
            east_m = uavs_max(east_m, at_m.x);
            north_m = uavs_max(north_m, at_m.y);
        }
    }
    double side_m = uavs_max(uavs_max(east_m - map->west_m, north_m - map->south_m), 1);
    double most_cells = ceil(2 * sqrt((double)uavs_antennas_end(net)));
    map->cell_m = uavs_max(net->tuning->reach_m / CELLS_PER_REACH, side_m / most_cells);
    map->cells = (int64_t)(side_m / map->cell_m) + 1;
}

/* A counting sort. The pool gets where each cell's antennas begin, and then the antennas. */
static bool sort_into_cells(const struct uavs_net *net, const struct uavs_map *map)
{
    int64_t ncells = map->cells * map->cells, end = uavs_antennas_end(net);
    net->pools[RADIO_CELLS].count = 0;
    int64_t *cells =
        uavs_pool_extend(net->state, &net->pools[RADIO_CELLS], (size_t)(ncells + 1 + end));
    if (!cells) {
        return false;
    }
    for (int64_t antenna = 1; antenna < end; antenna++) {
        struct uavs_vec3 at_m = uavs_place_at(net, antenna)->at_m;
        cells[is_placed(at_m) ? cell_of(map, at_m) : ncells]++;
    }
    cells[0] += ncells + 1;
    for (int64_t cell = 1; cell <= ncells; cell++) {
        cells[cell] += cells[cell - 1];
    }
    for (int64_t antenna = end - 1; antenna > 0; antenna--) {
        struct uavs_vec3 at_m = uavs_place_at(net, antenna)->at_m;
        cells[--cells[is_placed(at_m) ? cell_of(map, at_m) : ncells]] = antenna;
    }
    return true;
}

/* Whether anybody has moved. */
static bool gather_places(const struct uavs_net *net)
{
    bool moved = false;
    for (int64_t antenna = 1; antenna < uavs_antennas_end(net); antenna++) {
        struct uavs_vec3 at_m = uavs_antenna_place_m(net, antenna);
        struct uavs_vec3 *last_m = &uavs_place_at(net, antenna)->at_m;
        moved |= at_m.x != last_m->x || at_m.y != last_m->y || at_m.z != last_m->z;
        *last_m = at_m;
    }
    return moved;
}

static const struct uavs_map *current_map(const struct uavs_net *net)
{
    bool fresh = net->pools[RADIO_MAP].count == 0;
    if (fresh) {
        net->pools[RADIO_PLACES].count = 0;
        if (!uavs_pool_extend(net->state, &net->pools[RADIO_PLACES],
                              (size_t)uavs_antennas_end(net)) ||
            !uavs_pool_extend(net->state, &net->pools[RADIO_MAP], 1)) {
            return NULL;
        }
    }
    struct uavs_map *map = uavs_pool_records(&net->pools[RADIO_MAP]);
    if (map->ticks != net->state->ticks + 1 && (gather_places(net) || fresh)) {
        drop_earshots(net);
        frame(net, map);
        if (!sort_into_cells(net, map)) {
            uavs_earshot_forget(net->pools);
            return NULL;
        }
    }
    map->ticks = net->state->ticks + 1;
    return map;
}

static void listen_along(const struct uavs_net *net, int64_t antenna, const int64_t *others,
                         size_t count)
{
    const struct uavs_tuning *tuning = net->tuning;
    struct uavs_pool *pool = &net->pools[RADIO_EARSHOT];
    struct uavs_vec3 at_m = uavs_place_at(net, antenna)->at_m;
    struct uavs_signal *signals = uavs_pool_extend(net->state, pool, count);
    if (!signals) {
        return;
    }
    size_t heard = 0;
    for (size_t i = 0; i < count; i++) {
        struct uavs_vec3 other_m = uavs_place_at(net, others[i])->at_m;
        if (others[i] != antenna && uavs_length(uavs_sub(at_m, other_m)) <= tuning->reach_m) {
            signals[heard] = uavs_signal_of(others[i], uavs_clear_level(net, at_m, other_m));
            heard += signals[heard].level >= tuning->faintest;
        }
    }
    pool->count -= count - heard;
}

static void listen_around(const struct uavs_net *net, const struct uavs_map *map, int64_t antenna)
{
    const int64_t *cells = uavs_pool_records(&net->pools[RADIO_CELLS]);
    struct uavs_vec3 at_m = uavs_place_at(net, antenna)->at_m;
    double east_m = at_m.x - map->west_m, north_m = at_m.y - map->south_m;
    double reach_m = net->tuning->reach_m;
    int64_t south = cell_along(map, north_m - reach_m), north = cell_along(map, north_m + reach_m);
    const int64_t *firsts = &cells[cell_along(map, east_m - reach_m)];
    const int64_t *ends = &cells[cell_along(map, east_m + reach_m) + 1];
    for (int64_t row = south; row <= north; row++) {
        for (int64_t i = firsts[row * map->cells]; i < ends[row * map->cells]; i++) {
            __builtin_prefetch(uavs_place_at(net, cells[i]));
        }
    }
    for (int64_t row = south; row <= north; row++) {
        int64_t first = firsts[row * map->cells], end = ends[row * map->cells];
        listen_along(net, antenna, &cells[first], (size_t)(end - first));
    }
}

/* The medium asks of each signal whether it is strong. In this order the processor guesses right.
 */
static void put_strong_first(struct uavs_signal *signals, size_t count, double sensitivity)
{
    for (size_t i = 0, strong = 0; i < count; i++) {
        struct uavs_signal signal = signals[i];
        if (signal.level >= sensitivity) {
            signals[i] = signals[strong];
            signals[strong++] = signal;
        }
    }
}

struct uavs_earshot uavs_earshot_of(const struct uavs_net *net, int64_t antenna)
{
    const struct uavs_map *map = current_map(net);
    const struct uavs_pool *pool = &net->pools[RADIO_EARSHOT];
    struct uavs_place *place = map ? uavs_place_at(net, antenna) : NULL;
    if (!place || !is_placed(place->at_m)) {
        return (struct uavs_earshot){0};
    }
    bool fresh = !place->first;
    if (fresh) {
        if (pool->count > MOST_KEPT) {
            drop_earshots(net);
        }
        place->first = (int64_t)pool->count + 1;
        listen_around(net, map, antenna);
        place->count = (int64_t)pool->count + 1 - place->first;
    }
    if (place->count == 0) {
        return (struct uavs_earshot){0};
    }
    struct uavs_signal *signals = (struct uavs_signal *)uavs_pool_records(pool) + place->first - 1;
    if (fresh) {
        put_strong_first(signals, (size_t)place->count, net->tuning->sensitivity);
    }
    return (struct uavs_earshot){signals, (size_t)place->count};
}

/* An earshot is read once for each frame, so it is asked for as data that no cache need keep. */
void uavs_earshot_prefetch(const struct uavs_net *net, int64_t antenna)
{
    enum { MOST_SIGNALS = 512, SIGNALS_PER_LINE = UAVS_CACHE_LINE / sizeof(struct uavs_signal) };
    const struct uavs_signal *signals = uavs_pool_records(&net->pools[RADIO_EARSHOT]);
    const struct uavs_place *place =
        net->pools[RADIO_MAP].count > 0 ? uavs_place_at(net, antenna) : NULL;
    int64_t count = place && place->first ? place->count : 0;
    for (int64_t i = 0; i < count && i < MOST_SIGNALS; i += SIGNALS_PER_LINE) {
        __builtin_prefetch(&signals[place->first - 1 + i], 0, 0);
    }
}
