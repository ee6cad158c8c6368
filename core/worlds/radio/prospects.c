#include "worlds/radio/prospects.h"

#include "model/directory.h"
#include "worlds/vocabulary.h"

/* The flow that a module sends for, if it does so through this antenna; else NULL. */
static const struct uavs_module *flow_sent_by(const struct uavs_module *module,
                                              const struct uavs_module *antenna)
{
    const struct uavs_port *port = module->setup;
    return module->kind == &uavs_sender_kind && port->antenna == antenna ? module->world : NULL;
}

/* By bisection: a world's children are in the order of their indices. */
size_t uavs_place_of(const struct uavs_port *port)
{
    const struct uavs_module *radio = port->antenna->world;
    size_t place = 0;
    for (size_t count = radio->nchildren; count > 1; count -= count / 2) {
        place += radio->children[place + count / 2]->index <= port->antenna->index ? count / 2 : 0;
    }
    return place;
}

static bool holds_only(const struct uavs_node *node, const char *names)
{
    UAVS_EACH_CHILD (child, node) {
        if (uavs_words_find(names, child->name) < 0) {
            return false;
        }
    }
    return true;
}

static bool draws_any(const struct uavs_params *params)
{
    for (size_t i = 0; i < params->count; i++) {
        if (params->list[i].drawn) {
            return true;
        }
    }
    return false;
}

bool uavs_is_uncertain(const struct uavs_builder *builder, const struct uavs_system *system)
{
    const struct uavs_node *top = uavs_spec_find(builder->spec, NULL, system->name);
    for (const struct uavs_node *node = top; node; node = uavs_node_following(node, top)) {
        for (const struct uavs_attribute *given = node->attributes; given; given = given->next) {
            if (strstr(given->text, "${")) {
                return draws_any(builder->params);
            }
        }
    }
    return false;
}

bool uavs_is_calm(const struct uavs_node *root)
{
    UAVS_EACH_CHILD (node, root) {
        if (uavs_words_find("station flow", node->name) >= 0 && node->children) {
            return false;
        }
    }
    return holds_only(root, "param clock origin radio station swarm airframe flow success study "
                            "collisions");
}

static void list_posts(struct uavs_prospects *prospects)
{
    const struct uavs_builder *builder = prospects->builder;
    int calm = -1; /* until it matters */
    for (size_t a = 0; a < prospects->radio->nchildren; a++) {
        const struct uavs_system *system = prospects->radio->children[a]->system;
        const struct uavs_node *node = uavs_spec_find(builder->spec, NULL, system->name);
        struct uavs_post *post = &prospects->posts[a];
        post->has_grid = uavs_pad_extent(system, &post->extent);
        post->is_fixed = post->has_grid && holds_only(node, "start") &&
                         !uavs_node_text(node, "capabilities") &&
                         !uavs_is_uncertain(builder, system);
        if (post->is_fixed && strcmp(node->name, "station") != 0) {
            calm = calm < 0 ? uavs_is_calm(builder->spec->root) : calm;
            post->is_fixed = calm && strcmp(node->name, "swarm") == 0;
        }
    }
}

/* Each is met at its first sender. */
static bool list_flows(struct uavs_prospects *prospects)
{
    for (size_t a = 0; a < prospects->radio->nchildren; a++) {
        const struct uavs_module *antenna = prospects->radio->children[a];
        for (size_t m = 0; m < antenna->system->nmodules; m++) {
            const struct uavs_module *flow = flow_sent_by(antenna->system->modules[m], antenna);
            const struct uavs_flow_setup *route = flow ? flow->setup : NULL;
            if (!route || route->senders[0]->antenna != antenna) {
                continue;
            }
            if (!UAVS_APPEND(prospects->builder->arena, prospects->flows, prospects->nflows)) {
                return false;
            }
            prospects->flows[prospects->nflows - 1] = flow;
        }
    }
    return true;
}

enum uavs_status uavs_radio_review(struct uavs_builder *builder, const struct uavs_node *node)
{
    struct uavs_system *system;
    UAVS_TRY(uavs_built_system(builder, uavs_node_text(node, "id"), &system));
    struct uavs_prospects prospects = {builder, .radio = system->modules[0]};
    uavs_radio_tuning(prospects.radio, NULL, &prospects.tuning);
    prospects.posts =
        uavs_arena_alloc(builder->arena, prospects.radio->nchildren, sizeof *prospects.posts);
    if (!prospects.posts || !list_flows(&prospects)) {
        return uavs_no_memory(builder->err);
    }
    list_posts(&prospects);
    UAVS_TRY(uavs_check_capacity(&prospects));
    UAVS_TRY(uavs_check_backlog(&prospects));
    UAVS_TRY(uavs_check_load(&prospects));
    bool may_change = uavs_is_uncertain(builder, system) ||
                      uavs_directory_by_name(builder->spec->directory, "branch").count > 0;
    return may_change ? UAVS_OK : uavs_check_paths(&prospects);
}
