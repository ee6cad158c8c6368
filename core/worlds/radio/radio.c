/* <radio>: a world that carries packets between the antennas of the entities that use it. */
#include "base/hash.h"
#include "model/builder.h"
#include "model/directory.h"
#include "worlds/radio/access.h"
#include "worlds/radio/audit.h"
#include "worlds/radio/earshot.h"
#include "worlds/radio/links.h"
#include "worlds/radio/measured.h"
#include "worlds/radio/medium.h"
#include "worlds/radio/messages.h"
#include "worlds/radio/prefetch.h"
#include "worlds/radio/prospects.h"
#include "worlds/radio/routing.h"
#include "worlds/radio/transport.h"
#include "worlds/vocabulary.h"

enum { TRANSMISSIONS, RECEPTIONS, CHANNEL_USE, ROUTING_USE, CONNECTED, METRICS };

static const struct uavs_metric metrics[METRICS] = {
    [TRANSMISSIONS] = {"transmissions", .help = "packets put on the air, with their repeats",
                       .whole = true, .worse = UAVS_IF_MORE},
    [RECEPTIONS] = {"receptions", .help = "packets that reached an antenna with a use for them",
                    .whole = true},
    [CHANNEL_USE] = {"channel_use", .help = "the mean number of antennas on the air",
                     .worse = UAVS_IF_MORE},
    [ROUTING_USE] = {"routing_use", .help = "the part of that for beacons and adverts",
                     .worse = UAVS_IF_MORE},
    [CONNECTED] = {"connected", .help = "the share of time in which links join all that work",
                   .share = true, .worse = UAVS_IF_LESS},
};

static const struct uavs_record_type *const records[] = {&uavs_stations_record, &uavs_links_record};

static const struct uavs_field antenna_fields[] = {
    [ANTENNA_QUEUED] = {"queued", "packets waiting or on the air", .role = UAVS_OUTPUT,
                        .type = UAVS_WHOLE},
    [ANTENNA_INDEX] = {"index", "among its radio's antennas", .role = UAVS_STATE,
                       .type = UAVS_WHOLE},
    [ANTENNA_CHANCE] = {"chance", "draws back-offs, waits, and the luck of what it passes on",
                        .role = UAVS_STATE, .type = UAVS_STREAM},
    [ANTENNA_POSITION] = {"position", "the true one", .role = UAVS_INPUT, .unit = "m", .width = 3,
                          .required = true},
    [ANTENNA_DOWN] = {"down", "it neither sends nor receives", .role = UAVS_INPUT,
                      .type = UAVS_FLAG},
};

static void arrive(const struct uavs_net *net, int64_t index)
{
    struct uavs_packet packet = *uavs_packet_at(net, index);
    bool works = uavs_antenna_works(net, packet.receiver);
    if (works) {
        uavs_routing_receive(net, &packet);
    }
    bool alone = uavs_message_at(net, packet.message)->destination != 0;
    uavs_packet_end(net, index, !works && alone ? UAVS_DOWN : UAVS_RECEIVED);
}

static void handle(const struct uavs_self *radio, const struct uavs_event *event)
{
    /* Not radio->module: gcc would load it with the state in one piece, which stalls. */
    struct uavs_net net = uavs_net_of(radio->state, radio->state->graph->modules[event->module]);
    enum uavs_radio_event what = (enum uavs_radio_event)event->what;
    if (what == RADIO_ARRIVED) {
        uavs_prefetch_arrivals(&net);
        arrive(&net, event->data);
    } else if (what == RADIO_STAGGERED) {
        uavs_routing_forward(&net, event->data);
    } else if (what == RADIO_GREET || what == RADIO_ADVERTISE) {
        uavs_router_handle(&net, what, event->data);
    } else if (what == RADIO_TIMEOUT) {
        uavs_stream_timeout(&net, event->data);
    } else if (net.tuning->mac == UAVS_DCF) {
        uavs_dcf_handle(&net, what, event->data);
    } else {
        (what == RADIO_TURN ? uavs_turns_engage : uavs_turns_transmitted)(&net, event->data);
    }
}

void uavs_antenna_drop_all(const struct uavs_self *antenna)
{
    struct uavs_net net = uavs_net_of(antenna->state, antenna->module->world);
    int64_t index = (int64_t)uavs_get(antenna, ANTENNA_INDEX);
    uavs_queue_drop(&net, index);
    uavs_streams_abandon(&net, index);
    if (uavs_has_routers(net.tuning)) {
        uavs_routing_retry(&net, index, false);
    }
}

static void tune(const struct uavs_self *radio)
{
    struct uavs_pool *pools = uavs_pool_of(radio->state, radio->module, 0);
    pools[RADIO_TUNING].count = 0;
    uavs_earshot_forget(pools);
    uavs_medium_retune(pools);
}

static void draw_salt(const struct uavs_self *radio)
{
    struct uavs_rng rng = uavs_get_stream(radio, RADIO_CHANCE);
    uavs_put(radio, RADIO_SALT, (double)(uavs_rng_next(&rng) >> 11));
    uavs_put_stream(radio, RADIO_CHANCE, rng);
}

static void fork_counts(const struct uavs_self *radio)
{
    if (uavs_is_future(radio->state)) {
        draw_salt(radio);
    }
    for (int field = RADIO_TRANSMISSIONS; field < RADIO_FIELDS; field++) {
        uavs_put(radio, field, 0);
    }
}

static void survey(const struct uavs_batch *batch)
{
    struct uavs_net net = uavs_net_of(batch->state, batch->module);
    uavs_increase(&net.radio, RADIO_SURVEYS, 1);
    uavs_increase(&net.radio, RADIO_CONNECTED, uavs_is_connected(&net));
}

static void measure(const struct uavs_batch *batch, double *values)
{
    struct uavs_self radio = uavs_world_self(batch->state, batch->module);
    double time_ns = (double)(batch->now_ns - batch->state->fork.time_ns);
    double surveys = uavs_get(&radio, RADIO_SURVEYS);
    values[TRANSMISSIONS] = uavs_get(&radio, RADIO_TRANSMISSIONS);
    values[RECEPTIONS] = uavs_get(&radio, RADIO_RECEPTIONS);
    values[CHANNEL_USE] = time_ns > 0 ? uavs_get(&radio, RADIO_AIRTIME) / time_ns : NAN;
    values[ROUTING_USE] = time_ns > 0 ? uavs_get(&radio, RADIO_ROUTING_AIRTIME) / time_ns : NAN;
    values[CONNECTED] = surveys > 0 ? uavs_get(&radio, RADIO_CONNECTED) / surveys : NAN;
}

const struct uavs_kind uavs_radio_kind = {
    .name = "network",
    .help = "the world that carries packets between antennas",
    UAVS_FIELDS(uavs_radio_fields),
    UAVS_POOLS(uavs_radio_pools),
    UAVS_METRICS(metrics),
    UAVS_RECORDS(records),
    .is_world = true,
    .internal = true,
    .period_s = 1,
    .tune = tune,
    .start = draw_salt,
    .update = survey,
    .event = handle,
    .fork = fork_counts,
    .measure = measure,
    .depict = uavs_radio_depict,
    .audit = uavs_radio_audit,
};

/* Index 0 is nobody, so the first antenna brings two records. */
static bool add_record(const struct uavs_net *net, int pool)
{
    return uavs_pool_extend(net->state, &net->pools[pool], net->pools[pool].count ? 1 : 2);
}

static void join(const struct uavs_self *self)
{
    struct uavs_net net = uavs_net_of(self->state, self->module->world);
    bool routes = uavs_has_routers(net.tuning);
    bool equipped = net.tuning->mac != UAVS_DCF ||
                    (add_record(&net, RADIO_EARS) && add_record(&net, RADIO_RECEIVERS) &&
                     add_record(&net, RADIO_CONTENDERS));
    if (!equipped || (routes && !add_record(&net, RADIO_ROUTERS)) ||
        !add_record(&net, RADIO_ANTENNAS)) {
        return;
    }
    int64_t index = uavs_antennas_end(&net) - 1;
    *uavs_antenna_at(&net, index) =
        (struct uavs_antenna){self->module->index, uavs_handle_of(self),
                              .key = uavs_hash_word(self->module->system->key, uavs_member(self))};
    uavs_put(self, ANTENNA_INDEX, (double)index);
    uavs_earshot_forget(net.pools);
    if (routes) {
        uavs_router_start(&net, index);
    }
}

const struct uavs_kind uavs_antenna_kind = {
    .name = "antenna",
    .help = "an entity's place on a radio; its id is \"antenna\", or RADIO-antenna after the first",
    UAVS_FIELDS(antenna_fields),
    .internal = true,
    .start = join,
};

const struct uavs_module *uavs_antenna_on(const struct uavs_system *system,
                                          const struct uavs_module *radio)
{
    for (size_t m = 0; m < system->nmodules; m++) {
        const struct uavs_module *module = system->modules[m];
        if (module->kind == &uavs_antenna_kind && (!radio || module->world == radio)) {
            return module;
        }
    }
    return NULL;
}

static enum uavs_status attach(struct uavs_builder *builder, struct uavs_module *radio,
                               struct uavs_system *system, bool first)
{
    struct uavs_arena *arena = builder->arena;
    const char *id =
        first ? "antenna" : uavs_arena_printf(arena, "%s-antenna", radio->system->name);
    const char *position = id ? uavs_arena_printf(arena, "%s.position", id) : NULL;
    const char *down = position ? uavs_arena_printf(arena, "%s.down", id) : NULL;
    struct uavs_module *antenna;
    if (!down) {
        return uavs_no_memory(builder->err);
    }
    UAVS_TRY(uavs_build_module(builder, system, id, &uavs_antenna_kind, system->where, &antenna));
    antenna->world = radio;
    UAVS_TRY(uavs_wire_truth(builder, system, position));
    return uavs_build_wire(builder,
                           (struct uavs_connection){system, "arbiter.lost", down, .stock = true});
}

/* Gives an antenna to the system of a top-level element, if that names this radio. */
static enum uavs_status offer(struct uavs_builder *builder, struct uavs_module *radio,
                              const struct uavs_node *node)
{
    static const struct uavs_field used = {.name = "radio", .type = UAVS_TEXT};
    const char *id = uavs_node_text(node, "id");
    struct uavs_system *system = id ? uavs_graph_system(&builder->model->graph, id) : NULL;
    struct uavs_value names;
    if (!system || uavs_system_is_world(system) ||
        uavs_spec_find(builder->spec, NULL, id) != node ||
        uavs_read(builder, node, &used, 1, &names) != UAVS_OK || !names.given) {
        return UAVS_OK;
    }
    int place = uavs_words_find(names.text, radio->system->name);
    return place >= 0 ? attach(builder, radio, system, place == 0) : UAVS_OK;
}

static enum uavs_status build(struct uavs_builder *builder, const struct uavs_node *node)
{
    struct uavs_module *radio;
    UAVS_TRY(uavs_build_world(builder, &uavs_radio_kind, node, &radio));
    UAVS_TRY(uavs_radio_settle(builder, radio));
    UAVS_TRY(uavs_measured_build(builder, node, radio));
    const char *const words[] = {radio->system->name, UAVS_ANY_WORD};
    for (size_t w = 0; w < UAVS_COUNT(words); w++) {
        struct uavs_nodes users;
        if (!uavs_directory_by_word(builder->spec->directory, "radio", words[w], &users)) {
            return uavs_no_memory(builder->err);
        }
        for (size_t i = 0; i < users.count; i++) {
            UAVS_TRY(offer(builder, radio, users.items[i]));
        }
    }
    return UAVS_OK;
}

const struct uavs_element uavs_radio_element = {
    .name = "radio",
    .help = "a channel and its network; by default a disc, on which senders do not contend",
    UAVS_FIELDS(uavs_radio_fields),
    .children = "reading",
    .top = true,
    .phase = UAVS_LINKS,
    .build = build,
    .review = uavs_radio_review,
};
