/* Whether anything could ever join a flow's ends. Entities count by the boxes around their grids,
 * and one that may move counts as next to all. */
#include "worlds/radio/prospects.h"

static double apart(double low, double high, double other_low, double other_high)
{
    return uavs_max(uavs_max(low - other_high, other_low - high), 0);
}

/* The least distance between two different members. */
static double gap_m(const struct uavs_post *a, const struct uavs_post *b)
{
    if (!a->is_fixed || !b->is_fixed) {
        return 0;
    }
    if (a == b) {
        return a->extent.spacing_m;
    }
    const struct uavs_extent *p = &a->extent, *q = &b->extent;
    return uavs_length((struct uavs_vec3){apart(p->low_m.x, p->high_m.x, q->low_m.x, q->high_m.x),
                                          apart(p->low_m.y, p->high_m.y, q->low_m.y, q->high_m.y),
                                          p->low_m.z - q->low_m.z});
}

/* Of the entities that relays could join. */
struct island {
    size_t first;
    bool has_others;
};

/* Breadth first. `order` has those that have been reached, and then the rest. */
static void find_islands(const struct uavs_prospects *prospects, struct island *islands,
                         size_t *order)
{
    const struct uavs_post *posts = prospects->posts;
    size_t count = prospects->radio->nchildren, reached = 0;
    for (size_t i = 0; i < count; i++) {
        islands[i].first = order[i] = i;
    }
    for (size_t next = 0; next < count; next++) {
        size_t from = order[next];
        reached += reached == next;
        for (size_t i = reached; i < count; i++) {
            size_t to = order[i];
            if (gap_m(&posts[from], &posts[to]) <= prospects->tuning.link_m) {
                islands[from].has_others = true;
                islands[to] = islands[from];
                order[i] = order[reached];
                order[reached++] = to;
            }
        }
    }
}

/* A flow's pairs of a sending and a receiving entity. */
struct verdict {
    const struct uavs_module *flow;
    size_t joined;
    const struct uavs_system *from, *to; /* the nearest pair that is not */
    double gap_m;
    bool lacks_hops;
};

static void judge(const struct uavs_prospects *prospects, const struct island *islands, size_t from,
                  struct verdict *verdict)
{
    const struct uavs_module *radio = prospects->radio;
    double farthest_m =
        (double)uavs_most_hops(&prospects->tuning, verdict->flow) * prospects->tuning.link_m;
    const struct uavs_flow_setup *route = verdict->flow->setup;
    for (size_t i = 0; i < route->ninboxes; i++) {
        size_t to = uavs_place_of(route->inboxes[i]);
        double apart_m = gap_m(&prospects->posts[from], &prospects->posts[to]);
        if (to == from && radio->children[to]->system->count == 1) {
            continue;
        }
        bool reached = apart_m <= prospects->tuning.link_m ||
                       (islands[from].has_others && islands[from].first == islands[to].first);
        bool joined = reached && apart_m <= farthest_m;
        verdict->joined += joined;
        if (!joined && (!verdict->from || apart_m < verdict->gap_m)) {
            verdict->from = radio->children[from]->system;
            verdict->to = radio->children[to]->system;
            verdict->gap_m = apart_m;
            verdict->lacks_hops = reached;
        }
    }
}

static void report(const struct uavs_prospects *prospects, const struct verdict *verdict)
{
    struct uavs_builder *builder = prospects->builder;
    bool direct = prospects->tuning.routing == UAVS_DIRECT;
    uavs_warn(verdict->joined ? builder->err : &builder->model->futility, verdict->flow->where,
              "flow %s has no possible path from %s to %s: they stay %.4gm apart, and radio %s "
              "reaches %.4gm%s",
              verdict->flow->system->name, verdict->from->name, verdict->to->name, verdict->gap_m,
              prospects->radio->system->name, prospects->tuning.link_m,
              direct                ? "; bring them closer, or add a relay and a routing"
              : verdict->lacks_hops ? " at each hop; allow more hops"
                                    : " at each hop; bring them closer, or add a relay");
}

enum uavs_status uavs_check_paths(const struct uavs_prospects *prospects)
{
    struct uavs_arena *arena = prospects->builder->arena;
    struct island *islands = uavs_arena_alloc(arena, prospects->radio->nchildren, sizeof *islands);
    size_t *order = uavs_arena_alloc(arena, prospects->radio->nchildren, sizeof *order);
    if (!islands || !order) {
        return uavs_no_memory(prospects->builder->err);
    }
    if (prospects->nflows > 0 && prospects->tuning.routing != UAVS_DIRECT) {
        find_islands(prospects, islands, order);
    }
    for (size_t f = 0; f < prospects->nflows; f++) {
        const struct uavs_flow_setup *route = prospects->flows[f]->setup;
        struct verdict verdict = {.flow = prospects->flows[f]};
        for (size_t i = 0; i < route->nsenders; i++) {
            judge(prospects, islands, uavs_place_of(route->senders[i]), &verdict);
        }
        if (verdict.from) {
            report(prospects, &verdict);
        }
    }
    return UAVS_OK;
}
