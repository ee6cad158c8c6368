/* Builds a <flow>: finds its radio, and gives each of its ends a sender or an inbox. */
#include <stdlib.h>

#include "model/builder.h"
#include "model/directory.h"
#include "worlds/radio/flow.h"
#include "worlds/vocabulary.h"

struct ends {
    struct uavs_system **systems;
    size_t count;
};

static enum uavs_status check_equipped(struct uavs_builder *builder, const struct uavs_module *flow,
                                       const struct uavs_system *system)
{
    static const struct uavs_field used = {.name = "radio", .type = UAVS_TEXT};
    struct uavs_value names;
    UAVS_TRY(
        uavs_read(builder, uavs_spec_find(builder->spec, NULL, system->name), &used, 1, &names));
    if (!names.given || !*names.text) {
        return uavs_fail(builder->err, UAVS_EINPUT, flow->where,
                         "flow %s involves %s, which has no radio; give it radio=\"...\"",
                         flow->system->name, system->name);
    }
    for (struct uavs_words words = {.rest = names.text}; uavs_words_next(&words);) {
        const char *id = uavs_arena_bytes(builder->arena, words.word, words.length);
        const struct uavs_system *radio = id ? uavs_graph_system(&builder->model->graph, id) : NULL;
        if (!radio || radio->nmodules == 0 || !uavs_antenna_on(system, radio->modules[0])) {
            return UAVS_EINPUT; /* What is wrong with that radio has been reported. */
        }
    }
    return UAVS_OK;
}

/* The first of the ends that is not on the radio, or NULL. */
static const struct uavs_system *stranger_to(const struct uavs_module *radio,
                                             const struct ends sides[2])
{
    for (const struct ends *ends = sides; ends < sides + 2; ends++) {
        for (size_t i = 0; i < ends->count; i++) {
            if (!uavs_antenna_on(ends->systems[i], radio)) {
                return ends->systems[i];
            }
        }
    }
    return NULL;
}

static enum uavs_status take_named_radio(struct uavs_builder *builder,
                                         const struct uavs_module *flow, const struct ends sides[2],
                                         struct uavs_flow_setup *route)
{
    struct uavs_system *radio;
    UAVS_TRY(uavs_built_system(builder, flow->values[FLOW_RADIO].text, &radio));
    route->radio = radio->modules[0];
    const struct uavs_system *stranger = stranger_to(route->radio, sides);
    return !stranger ? UAVS_OK
                     : uavs_fail(builder->err, UAVS_EINPUT, flow->where,
                                 "flow %s involves %s, which is not on the radio %s; add that to "
                                 "its radios",
                                 flow->system->name, stranger->name, radio->name);
}

static enum uavs_status find_radio(struct uavs_builder *builder, const struct uavs_module *flow,
                                   const struct ends sides[2], struct uavs_flow_setup *route)
{
    if (flow->values[FLOW_RADIO].given && *flow->values[FLOW_RADIO].text) {
        return take_named_radio(builder, flow, sides, route);
    }
    const struct uavs_system *first = sides[0].systems[0];
    for (size_t m = 0; m < first->nmodules; m++) {
        const struct uavs_module *radio = first->modules[m]->world;
        if (first->modules[m]->kind != &uavs_antenna_kind || stranger_to(radio, sides)) {
            continue;
        }
        if (route->radio) {
            return uavs_fail(builder->err, UAVS_EINPUT, flow->where,
                             "flow %s could use the radio %s or %s; choose with radio=\"...\"",
                             flow->system->name, route->radio->system->name, radio->system->name);
        }
        route->radio = radio;
    }
    if (route->radio) {
        return UAVS_OK;
    }
    const struct uavs_module *radio = uavs_antenna_on(first, NULL)->world;
    return uavs_fail(builder->err, UAVS_EINPUT, flow->where,
                     "flow %s has ends on the radios %s and %s; put them on one",
                     flow->system->name, radio->system->name,
                     uavs_antenna_on(stranger_to(radio, sides), NULL)->world->system->name);
}

static int by_name(const void *left, const void *right)
{
    return strcmp((*(struct uavs_system *const *)left)->name,
                  (*(struct uavs_system *const *)right)->name);
}

static enum uavs_status find_ends(struct uavs_builder *builder, const struct uavs_module *flow,
                                  int field, struct ends *ends)
{
    for (struct uavs_words words = {.rest = flow->values[field].text}; uavs_words_next(&words);) {
        const char *id = uavs_arena_bytes(builder->arena, words.word, words.length);
        struct uavs_system **system = UAVS_APPEND(builder->arena, ends->systems, ends->count);
        if (!id || !system) {
            return uavs_no_memory(builder->err);
        }
        UAVS_TRY(uavs_built_system(builder, id, system));
        if (uavs_system_is_world(*system)) {
            return UAVS_EINPUT; /* The check has reported it. */
        }
        UAVS_TRY(check_equipped(builder, flow, *system));
    }
    if (ends->count == 0) {
        return UAVS_EINPUT;
    }
    qsort(ends->systems, ends->count, sizeof *ends->systems, by_name);
    for (size_t i = 1; i < ends->count; i++) {
        if (ends->systems[i] == ends->systems[i - 1]) {
            return UAVS_EINPUT; /* Likewise. */
        }
    }
    return UAVS_OK;
}

static enum uavs_status add_port(struct uavs_builder *builder, struct uavs_module *flow,
                                 struct uavs_system *system, const struct uavs_kind *kind,
                                 struct uavs_port **added)
{
    const char *id = uavs_arena_printf(builder->arena, "%s-%s", flow->system->name, kind->name);
    struct uavs_port *port = uavs_arena_alloc(builder->arena, 1, sizeof *port);
    struct uavs_module *module;
    if (!port) {
        return uavs_no_memory(builder->err);
    }
    UAVS_TRY(uavs_build_module(builder, system, id, kind, flow->where, &module));
    const struct uavs_flow_setup *route = flow->setup;
    *port = (struct uavs_port){module, .antenna = uavs_antenna_on(system, route->radio)};
    module->world = flow;
    module->setup = *added = port;
    return UAVS_OK;
}

static enum uavs_status add_ports(struct uavs_builder *builder, struct uavs_module *flow,
                                  struct ends ends, const struct uavs_kind *kind,
                                  struct uavs_port ***ports)
{
    if (!(*ports = uavs_arena_alloc(builder->arena, ends.count, sizeof **ports))) {
        return uavs_no_memory(builder->err);
    }
    for (size_t i = 0; i < ends.count; i++) {
        UAVS_TRY(add_port(builder, flow, ends.systems[i], kind, &(*ports)[i]));
    }
    return UAVS_OK;
}

static enum uavs_status check_timed(struct uavs_builder *builder, const struct uavs_module *flow,
                                    const struct uavs_node *node)
{
    return flow->values[FLOW_EVERY].given || uavs_node_child(node, "order") ||
                   uavs_node_child(node, "mail") || uavs_node_child(node, "video")
               ? UAVS_OK
               : uavs_fail(builder->err, UAVS_EINPUT, node->where,
                           "flow %s would never send; give it every=\"...\", the time between "
                           "messages, or an <order>",
                           flow->system->name);
}

/* Receivers know what a parcel holds by the flow that brought it. */
static enum uavs_status add_contents(struct uavs_builder *builder, const struct uavs_node *node)
{
    const char *contents = uavs_flow_element.children;
    const struct uavs_node *first = NULL;
    UAVS_EACH_CHILD (child, node) {
        if (uavs_words_find(contents, child->name) < 0) {
            continue;
        }
        first = first ? first : child;
        if (strcmp(child->name, first->name) != 0) {
            return uavs_fail(builder->err, UAVS_EINPUT, child->where,
                             "a flow cannot carry both <%s> and <%s>; give each a flow of its own",
                             first->name, child->name);
        }
    }
    return uavs_build_children(builder, node, contents);
}

static void warn_of_doubts(struct uavs_builder *builder, const struct uavs_module *flow)
{
    const char *id = flow->system->name;
    const struct uavs_flow_setup *route = flow->setup;
    const struct uavs_system *receiver = route->inboxes[0]->module->system;
    if (route->nsenders == 1 && route->ninboxes == 1 &&
        route->senders[0]->module->system == receiver && receiver->count == 1) {
        uavs_warn(builder->err, flow->where,
                  "flow %s sends nothing, as its only receiver is its sender; add another", id);
    }
    if (uavs_ns(uavs_setting(flow, FLOW_WARMUP)) >= builder->model->duration_ns) {
        uavs_warn(builder->err, flow->where,
                  "flow %s counts nothing, as its warmup lasts the whole run; shorten it", id);
    }
    double start_s = uavs_setting(flow, FLOW_START);
    bool stops_first = flow->values[FLOW_STOP].given && uavs_setting(flow, FLOW_STOP) <= start_s;
    if (!route->has_orders && (stops_first || uavs_ns(start_s) >= builder->model->duration_ns)) {
        uavs_warn(builder->err, flow->where,
                  "flow %s sends nothing, as its start is not before %s; start it sooner", id,
                  stops_first ? "its stop" : "the run's end");
    }
}

static enum uavs_status warn_of_no_deadline(struct uavs_builder *builder,
                                            const struct uavs_module *flow)
{
    const char *id = flow->system->name;
    const char *metric = uavs_arena_printf(builder->arena, "%s.on_time", id);
    struct uavs_nodes users;
    if (!metric || !uavs_directory_by_word(builder->spec->directory, "metric", metric, &users)) {
        return uavs_no_memory(builder->err);
    }
    for (size_t i = 0; i < users.count && !flow->values[FLOW_DEADLINE].given; i++) {
        uavs_warn(builder->err, users.items[i]->where,
                  "%s has no value, so this never holds; give flow %s a deadline", metric, id);
    }
    return UAVS_OK;
}

enum uavs_status uavs_build_flow(struct uavs_builder *builder, const struct uavs_node *node)
{
    struct uavs_module *flow;
    struct ends from = {0}, to = {0};
    struct uavs_flow_setup *route = uavs_arena_alloc(builder->arena, 1, sizeof *route);
    if (!route) {
        return uavs_no_memory(builder->err);
    }
    UAVS_TRY(uavs_build_world(builder, &uavs_flow_kind, node, &flow));
    enum uavs_status status = check_timed(builder, flow, node);
    status = uavs_first_failure(status, find_ends(builder, flow, FLOW_FROM, &from));
    UAVS_TRY(uavs_first_failure(status, find_ends(builder, flow, FLOW_TO, &to)));
    UAVS_TRY(find_radio(builder, flow, (struct ends[]){from, to}, route));
    if (uavs_setting(flow, FLOW_BROADCAST) != 0 && uavs_is_reliable(flow)) {
        return uavs_fail(builder->err, UAVS_EINPUT, flow->where,
                         "flow %s is a broadcast, which cannot be reliable; drop one of the two",
                         flow->system->name);
    }

    flow->setup = route;
    route->has_orders = uavs_node_child(node, "order") != NULL;
    route->nsenders = from.count;
    route->ninboxes = to.count;
    UAVS_TRY(add_ports(builder, flow, from, &uavs_sender_kind, &route->senders));
    UAVS_TRY(add_ports(builder, flow, to, &uavs_inbox_kind, &route->inboxes));
    warn_of_doubts(builder, flow);
    UAVS_TRY(warn_of_no_deadline(builder, flow));
    return add_contents(builder, node);
}
