/* Whether anything could ever join a flow's ends. Entities count by the boxes around their grids,
 * and one that may move counts as next to all. */
#include "vehicle/vocabulary.h"
#include "worlds/radio/prospects.h"

struct site {
    bool fixed;
    struct uavs_extent extent;
    bool reached;
};

static bool holds_only(const struct uavs_node *node, const char *names)
{
    UAVS_EACH_CHILD (child, node) {
        if (uavs_words_find(names, child->name) < 0) {
            return false;
        }
    }
    return true;
}

/* Whether it may differ between replications. */
static bool is_uncertain(const struct uavs_builder *builder, const struct uavs_node *top)
{
    bool draws = false;
    for (size_t i = 0; i < builder->params->count; i++) {
        draws |= builder->params->list[i].drawn;
    }
    for (const struct uavs_node *node = top; draws && node; node = uavs_node_following(node, top)) {
        for (const struct uavs_attribute *given = node->attributes; given; given = given->next) {
            if (strstr(given->text, "${")) {
                return true;
            }
        }
    }
    return false;
}

/* Whether nothing outside a swarm could set it moving, or change a radio. */
static bool is_calm(const struct uavs_node *root)
{
    UAVS_EACH_CHILD (node, root) {
        if (uavs_words_find("station flow", node->name) >= 0 && node->children) {
            return false;
        }
    }
    return holds_only(root, "param clock origin radio station swarm airframe flow success study "
                            "collisions");
}

static struct site site_of(const struct uavs_builder *builder, const struct uavs_system *system)
{
    const struct uavs_node *node = uavs_spec_find(builder->spec, NULL, system->name);
    struct site site = {0};
    site.fixed = uavs_pad_extent(system, &site.extent) && holds_only(node, "start") &&
                 !uavs_node_text(node, "capabilities") && !is_uncertain(builder, node) &&
                 (strcmp(node->name, "station") == 0 ||
                  (strcmp(node->name, "swarm") == 0 && is_calm(builder->spec->root)));
    return site;
}

static double apart(double low, double high, double other_low, double other_high)
{
    return uavs_max(uavs_max(low - other_high, other_low - high), 0);
}

/* The least distance between two different members. */
static double gap_m(const struct site *a, const struct site *b)
{
    if (!a->fixed || !b->fixed) {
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

/* Marks the sites that a member of one can reach. `queue` has room for all, and one more. */
static void spread(const struct uavs_prospects *prospects, struct site *sites, size_t *queue,
                   size_t from)
{
    size_t nsites = prospects->radio->nchildren, count = 0;
    for (size_t i = 0; i < nsites; i++) {
        sites[i].reached = false;
    }
    queue[count++] = from;
    for (size_t next = 0; next < count && (next == 0 || prospects->tuning.routing != UAVS_DIRECT);
         next++) {
        for (size_t i = 0; i < nsites; i++) {
            if (!sites[i].reached &&
                gap_m(&sites[queue[next]], &sites[i]) <= prospects->tuning.link_m) {
                sites[i].reached = true;
                queue[count++] = i;
            }
        }
    }
}

static size_t place_of(const struct uavs_module *radio, const struct uavs_module *antenna)
{
    size_t place = 0;
    while (radio->children[place] != antenna) {
        place++;
    }
    return place;
}

/* A flow's pairs of a sending and a receiving entity. */
struct verdict {
    const struct uavs_module *flow;
    size_t joined;
    const struct uavs_system *from, *to; /* the nearest pair that is not */
    double gap_m;
    bool lacks_hops;
};

static void judge(const struct uavs_prospects *prospects, const struct site *sites, size_t from,
                  struct verdict *verdict)
{
    const struct uavs_module *radio = prospects->radio;
    double farthest_m =
        (double)uavs_most_hops(&prospects->tuning, verdict->flow) * prospects->tuning.link_m;
    const struct uavs_flow_setup *route = verdict->flow->setup;
    for (size_t i = 0; i < route->ninboxes; i++) {
        size_t to = place_of(radio, route->inboxes[i]->antenna);
        double apart_m = gap_m(&sites[from], &sites[to]);
        if (to == from && radio->children[to]->system->count == 1) {
            continue;
        }
        bool joined = sites[to].reached && apart_m <= farthest_m;
        verdict->joined += joined;
        if (!joined && (!verdict->from || apart_m < verdict->gap_m)) {
            verdict->from = radio->children[from]->system;
            verdict->to = radio->children[to]->system;
            verdict->gap_m = apart_m;
            verdict->lacks_hops = sites[to].reached;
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
    struct uavs_builder *builder = prospects->builder;
    const struct uavs_module *radio = prospects->radio;
    size_t nmodules = builder->model->graph.nmodules;
    if (is_uncertain(builder, uavs_spec_find(builder->spec, "radio", radio->system->name)) ||
        uavs_node_child(builder->spec->root, "branch")) {
        return UAVS_OK;
    }
    struct site *sites = uavs_arena_alloc(builder->arena, radio->nchildren, sizeof *sites);
    size_t *queue = uavs_arena_alloc(builder->arena, radio->nchildren + 1, sizeof *queue);
    struct verdict *verdicts = uavs_arena_alloc(builder->arena, nmodules, sizeof *verdicts);
    if (!sites || !queue || !verdicts) {
        return uavs_no_memory(builder->err);
    }
    for (size_t a = 0; a < radio->nchildren; a++) {
        sites[a] = site_of(builder, radio->children[a]->system);
    }
    for (size_t a = 0; a < radio->nchildren; a++) {
        const struct uavs_system *system = radio->children[a]->system;
        for (size_t m = 0; m < system->nmodules; m++) {
            const struct uavs_module *flow =
                uavs_flow_sent_by(system->modules[m], radio->children[a]);
            if (flow) {
                spread(prospects, sites, queue, a);
                verdicts[flow->index].flow = flow;
                judge(prospects, sites, a, &verdicts[flow->index]);
            }
        }
    }
    for (size_t i = 0; i < nmodules; i++) {
        if (verdicts[i].from) {
            report(prospects, &verdicts[i]);
        }
    }
    return UAVS_OK;
}
