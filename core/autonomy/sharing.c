/* <motion> and <scene>: flows that fill their receivers' tables of neighbours. The parcels of both
 * are lists of entries: the sender's own, or those in its table. */
#include "autonomy/peers.h"
#include "autonomy/vocabulary.h"
#include "engine/audit.h"
#include "model/elements.h"
#include "worlds/radio/parcel.h"

enum { EXPIRY, TELLS_VELOCITY, POSITION, VELOCITY };

static const struct uavs_field motion_fields[] = {
    [EXPIRY] = {"expiry", "the age at which an update is forgotten", .role = UAVS_PARAMETER,
                .unit = "s", .fallback = "3s", .min = 1e-6, .max = UAVS_LONGEST_TIME_S},
    [TELLS_VELOCITY] = {"with-velocity", "false tells the position alone, as if at rest",
                        .role = UAVS_PARAMETER, .type = UAVS_FLAG, .fallback = "true"},
    [POSITION] = {"position", "as the entity believes it", .role = UAVS_INPUT, .unit = "m",
                  .width = 3},
    [VELOCITY] = {"velocity", "likewise", .role = UAVS_INPUT, .unit = "m/s", .width = 3},
};

enum { ENTRY_SIZE, SEND, LAST_SENT };
enum { ALL, CHANGES };

static const struct uavs_field scene_fields[] = {
    [ENTRY_SIZE] = {"entry-size", "what each entry adds to the flow's size", .role = UAVS_PARAMETER,
                    .type = UAVS_WHOLE, .unit = "B", .fallback = "32B", .max = 1e4},
    [SEND] = {"send", "all that has not expired, or what has come since the last message",
              .role = UAVS_PARAMETER, .type = UAVS_CHOICE, .choices = "all changes",
              .fallback = "all"},
    [LAST_SENT] = {"last-sent", "the time of that message", .role = UAVS_STATE, .unit = "ns"},
};

static void report(const struct uavs_self *self, const struct uavs_self *sender)
{
    struct uavs_parcel parcel = uavs_parcel_open(sender, sizeof(struct uavs_peer));
    if (!parcel.contents) {
        return;
    }
    const struct uavs_system *system = self->module->system;
    /* The inputs are those of the last tick. */
    int64_t since_ns = self->now_ns - self->state->ticks * self->state->graph->tick_ns;
    struct uavs_vec3 velocity_mps = uavs_get3(self, VELOCITY);
    *(struct uavs_peer *)parcel.contents = (struct uavs_peer){
        .key = uavs_peer_key(system->key, uavs_member(self)),
        .system = system->index,
        .member = uavs_member(self),
        .made_ns = self->now_ns,
        .expiry_ns = self->now_ns + uavs_ns(uavs_get(self, EXPIRY)),
        .position_m =
            uavs_add(uavs_get3(self, POSITION), uavs_scale(velocity_mps, uavs_seconds(since_ns))),
        .velocity_mps = uavs_is(self, TELLS_VELOCITY) ? velocity_mps : (struct uavs_vec3){0},
    };
    uavs_parcel_send(sender, parcel);
}

/* Counts the entries of the next scene, and copies them if there is a place. */
static size_t gather(const struct uavs_self *self, struct uavs_peer *entries)
{
    struct uavs_self table = uavs_sibling(self, self->module->setup);
    double after_ns = uavs_get(self, SEND) == CHANGES ? uavs_get(self, LAST_SENT) : -1;
    size_t count = 0;
    UAVS_EACH_PEER (peer, &table) {
        bool due = (double)peer->heard_ns > after_ns;
        if (due && entries) {
            entries[count] = *peer;
        }
        count += due;
    }
    return count;
}

static void publish(const struct uavs_self *self, const struct uavs_self *sender)
{
    size_t count = gather(self, NULL);
    struct uavs_parcel parcel = uavs_parcel_open(sender, count * sizeof(struct uavs_peer));
    gather(self, parcel.contents);
    parcel.extra_bytes = (int64_t)count * (int64_t)uavs_get(self, ENTRY_SIZE);
    uavs_put(self, LAST_SENT, (double)self->now_ns);
    uavs_parcel_send(sender, parcel);
}

static void learn(const struct uavs_self *table, const struct uavs_delivery *delivery)
{
    const struct uavs_peer *updates = delivery->contents;
    for (size_t i = 0; i < delivery->size / sizeof *updates; i++) {
        uavs_peer_learn(table, &updates[i]);
    }
}

static void expect(const struct uavs_self *table, const void *contents, size_t size)
{
    if (size > 0) {
        uavs_peer_prefetch(table, ((const struct uavs_peer *)contents)->key);
    }
}

static bool audit_updates(struct uavs_audit *audit, const struct uavs_module *table,
                          const void *contents, const int64_t *size)
{
    (void)table;
    return uavs_audit_peers(audit, contents, (size_t)*size / sizeof(struct uavs_peer));
}

const struct uavs_kind uavs_reporter_kind = {
    .name = "reporter",
    .help = "puts an entity's own motion in a flow's messages; its id is FLOW-reporter",
    UAVS_FIELDS(motion_fields),
    .internal = true,
};

const struct uavs_kind uavs_gatherer_kind = {
    .name = "gatherer",
    .help = "puts an entity's table of neighbours in a flow's messages; its id is FLOW-gatherer",
    UAVS_FIELDS(scene_fields),
    .internal = true,
};

/* `asked` lists the senders of scenes that the search has been to. */
static bool hears_of(struct uavs_builder *builder, const char *listener, const char *subject,
                     struct uavs_text *asked)
{
    UAVS_EACH_CHILD (flow, builder->spec->root) {
        bool direct = uavs_node_child(flow, "motion") != NULL;
        struct uavs_value from, to;
        if (!direct && !uavs_node_child(flow, "scene")) {
            continue;
        }
        if (uavs_read(builder, flow, &uavs_flow_fields[FLOW_FROM], 1, &from) != UAVS_OK ||
            uavs_read(builder, flow, &uavs_flow_fields[FLOW_TO], 1, &to) != UAVS_OK) {
            return true; /* One error is enough. */
        }
        struct uavs_words senders = {.rest = uavs_words_find(to.text, listener) >= 0 ? from.text
                                                                                     : NULL};
        while (uavs_words_next(&senders)) {
            const char *id = uavs_arena_bytes(builder->arena, senders.word, senders.length);
            if (!id || asked->failed || (direct && (!subject || strcmp(id, subject) == 0))) {
                return true;
            }
            if (!direct && uavs_words_find(uavs_text_of(asked), id) < 0) {
                uavs_text_printf(asked, " %s", id);
                if (hears_of(builder, id, subject, asked)) {
                    return true;
                }
            }
        }
    }
    return false;
}

bool uavs_hears_of(struct uavs_builder *builder, const char *listener, const char *subject)
{
    struct uavs_text asked = {0};
    bool hears = hears_of(builder, listener, subject, &asked);
    uavs_text_free(&asked);
    return hears;
}

static enum uavs_status add_listeners(struct uavs_builder *builder,
                                      const struct uavs_flow_setup *route)
{
    for (size_t i = 0; i < route->ninboxes; i++) {
        struct uavs_client client = {.listen = learn, .expect = expect, .audit = audit_updates};
        UAVS_TRY(uavs_build_neighbours(builder, route->inboxes[i]->module->system, &client.module));
        UAVS_TRY(uavs_port_add_client(builder, route->inboxes[i], client));
    }
    return UAVS_OK;
}

static enum uavs_status add_speaker(struct uavs_builder *builder, const struct uavs_node *node,
                                    struct uavs_port *sender, const struct uavs_kind *kind,
                                    struct uavs_module **module)
{
    if (sender->clients) {
        return UAVS_EINPUT; /* The check has reported the second such element. */
    }
    UAVS_TRY(uavs_build_beside(builder, sender, kind, node->where, module));
    UAVS_TRY(uavs_configure(builder, *module, node));
    return uavs_port_add_client(
        builder, sender,
        (struct uavs_client){*module, .speak = kind == &uavs_reporter_kind ? report : publish});
}

static enum uavs_status wire_reporter(struct uavs_builder *builder,
                                      const struct uavs_module *module)
{
    /* Of the stock wires to one input, the first whose source exists is taken. */
    static const char *const sources[] = {
        "navigation.position", "response.position", "pad.position",   "navigation.velocity",
        "response.velocity",   "walker.position",   "walker.velocity"};
    for (size_t i = 0; i < UAVS_COUNT(sources); i++) {
        const char *to =
            uavs_arena_printf(builder->arena, "%s%s", module->id, strchr(sources[i], '.'));
        UAVS_TRY(uavs_build_wire(
            builder, (struct uavs_connection){module->system, sources[i], to, .stock = true}));
    }
    return UAVS_OK;
}

static enum uavs_status build_motion(struct uavs_builder *builder, const struct uavs_node *node)
{
    const struct uavs_module *flow = uavs_enclosing_flow(builder);
    const struct uavs_flow_setup *route = flow->setup;
    for (size_t i = 0; i < route->nsenders; i++) {
        struct uavs_module *module;
        UAVS_TRY(add_speaker(builder, node, route->senders[i], &uavs_reporter_kind, &module));
        UAVS_TRY(wire_reporter(builder, module));
        if (uavs_setting(module, EXPIRY) <= uavs_setting(flow, FLOW_EVERY)) {
            uavs_warn(builder->err, node->where,
                      "each update of flow %s expires before the next arrives; give <motion> an "
                      "expiry that is several times the flow's every",
                      flow->system->name);
        }
    }
    return add_listeners(builder, route);
}

/* A lone sender is a controller, and is meant to hear of all that report to it. */
static int64_t full_bytes(struct uavs_builder *builder, const struct uavs_module *gatherer)
{
    const struct uavs_graph *graph = &builder->model->graph;
    if (gatherer->system->count != 1 || uavs_setting(gatherer, SEND) != ALL) {
        return 0;
    }
    size_t count = 0;
    for (size_t i = 0; i < graph->nsystems; i++) {
        const struct uavs_system *other = graph->systems[i];
        bool heard = other != gatherer->system &&
                     uavs_hears_of(builder, gatherer->system->name, other->name);
        count += heard ? other->count : 0;
    }
    return (int64_t)count * (int64_t)uavs_setting(gatherer, ENTRY_SIZE);
}

static enum uavs_status build_scene(struct uavs_builder *builder, const struct uavs_node *node)
{
    struct uavs_flow_setup *route = (struct uavs_flow_setup *)uavs_enclosing_flow(builder)->setup;
    for (size_t i = 0; i < route->nsenders; i++) {
        struct uavs_system *system = route->senders[i]->module->system;
        if (!uavs_hears_of(builder, system->name, NULL)) {
            return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                             "the scene of %s would stay empty; add a <flow to=\"%s\"> that holds "
                             "<motion/>",
                             system->name, system->name);
        }
        const struct uavs_module *table;
        struct uavs_module *module;
        UAVS_TRY(uavs_build_neighbours(builder, system, &table));
        UAVS_TRY(add_speaker(builder, node, route->senders[i], &uavs_gatherer_kind, &module));
        module->setup = table;
        int64_t bytes = full_bytes(builder, module);
        route->full_bytes = bytes > route->full_bytes ? bytes : route->full_bytes;
    }
    return add_listeners(builder, route);
}

const struct uavs_element uavs_motion_element = {
    .name = "motion",
    .help = "makes each of the flow's messages tell its sender's position and velocity",
    UAVS_FIELDS(motion_fields),
    .once = true,
    .build = build_motion,
};

const struct uavs_element uavs_scene_element = {
    .name = "scene",
    .help = "makes each of the flow's messages pass on what its sender has heard of others",
    UAVS_FIELDS(scene_fields),
    .once = true,
    .build = build_scene,
};
