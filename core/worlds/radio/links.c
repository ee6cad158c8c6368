#include "worlds/radio/links.h"

#include <stdio.h>

#include "worlds/radio/channel.h"
#include "worlds/radio/earshot.h"
#include "worlds/radio/flow.h"
#include "worlds/vocabulary.h"

static const struct uavs_field station_fields[] = {
    {"x_m", "east", .unit = "m"}, {"y_m", "north", .unit = "m"}, {"z_m", "up", .unit = "m"}};
const struct uavs_record_type uavs_stations_record = {"stations", "station",
                                                      UAVS_FIELDS(station_fields)};

static const struct uavs_field link_fields[] = {
    {"up", .help = "1 if both antennas work and the channel joins them"}};
const struct uavs_record_type uavs_links_record = {"links", "link", UAVS_FIELDS(link_fields)};

enum { UNSEEN, DOWN, UP };

static bool is_traced(const struct uavs_system *system)
{
    for (size_t m = 0; m < system->nmodules; m++) {
        const struct uavs_kind *kind = system->modules[m]->kind;
        for (size_t f = 0; f < kind->nfields; f++) {
            if (kind->fields[f].trace) {
                return true;
            }
        }
    }
    return false;
}

static void record_stations(struct uavs_state *state, const struct uavs_module *antenna)
{
    struct uavs_batch batch = uavs_batch_of(state, antenna);
    UAVS_EACH (self, &batch) {
        struct uavs_vec3 at_m = uavs_get3(&self, ANTENNA_POSITION);
        uavs_record(&self, &uavs_stations_record, NULL, (double[]){at_m.x, at_m.y, at_m.z});
    }
}

/* Under any routing but direct, a message can pass between any two antennas. */
static bool is_used(const struct uavs_net *net, const struct uavs_module *from,
                    const struct uavs_module *to)
{
    for (size_t m = 0; m < from->system->nmodules; m++) {
        const struct uavs_module *module = from->system->modules[m];
        const struct uavs_flow_setup *route =
            module->kind == &uavs_sender_kind ? module->world->setup : NULL;
        for (size_t i = 0; route && i < route->ninboxes; i++) {
            if (route->inboxes[i]->antenna == to) {
                return true;
            }
        }
    }
    return net->tuning->routing != UAVS_DIRECT;
}

size_t uavs_members_of(const struct uavs_system *system)
{
    return system->nnames > system->count ? system->nnames : system->count;
}

static size_t members_of(const struct uavs_module *antenna)
{
    return uavs_members_of(antenna->system);
}

static void record_change(const struct uavs_net *net, const struct uavs_self *from,
                          const struct uavs_self *to, int64_t *last)
{
    struct uavs_signal clear = uavs_signal_of(
        (int64_t)uavs_get(to, ANTENNA_INDEX),
        uavs_clear_level(net, uavs_get3(from, ANTENNA_POSITION), uavs_get3(to, ANTENNA_POSITION)));
    bool up = uavs_channel_joins(net, (int64_t)uavs_get(from, ANTENNA_INDEX), clear);
    if (*last != (up ? UP : DOWN)) {
        char label[2 * sizeof(struct uavs_entity_name)];
        snprintf(label, sizeof label, "%s %s", uavs_entity_name(from).text,
                 uavs_entity_name(to).text);
        uavs_record(&net->radio, &uavs_links_record, label, (double[]){up});
        *last = up ? UP : DOWN;
    }
}

/* `last` is by sender, and then by receiver. */
static void record_changes(const struct uavs_net *net, const struct uavs_module *from,
                           const struct uavs_module *to, int64_t *last)
{
    struct uavs_batch senders = uavs_batch_of(net->state, from);
    struct uavs_batch receivers = uavs_batch_of(net->state, to);
    UAVS_EACH (sender, &senders) {
        UAVS_EACH (receiver, &receivers) {
            size_t row = uavs_member(&sender), column = uavs_member(&receiver);
            if (sender.lane != receiver.lane && row < members_of(from) && column < members_of(to)) {
                record_change(net, &sender, &receiver, &last[row * members_of(to) + column]);
            }
        }
    }
}

void uavs_radio_depict(const struct uavs_batch *batch, bool first)
{
    const struct uavs_module *module = batch->module;
    struct uavs_net net = uavs_net_of(batch->state, module);
    struct uavs_pool *pool = uavs_pool_of(batch->state, module, RADIO_TRACED_LINKS);
    pool->count = first ? 0 : pool->count;
    size_t used = 0;
    for (size_t a = 0; a < module->nchildren; a++) {
        const struct uavs_module *from = module->children[a];
        if (first && !is_traced(from->system)) {
            record_stations(batch->state, from);
        }
        for (size_t b = 0; b < module->nchildren; b++) {
            const struct uavs_module *to = module->children[b];
            size_t pairs = members_of(from) * members_of(to);
            if (pairs == 0 || pairs > UAVS_MOST_LINKS - used || !is_used(&net, from, to)) {
                continue;
            }
            if (pool->count == used && !uavs_pool_extend(batch->state, pool, pairs)) {
                return;
            }
            record_changes(&net, from, to, (int64_t *)uavs_pool_records(pool) + used);
            used += pairs;
        }
    }
}

/* Breadth first, from the first antenna that works, along the links or against them. The pool has a
 * flag for each antenna, and then those that have been reached. */
static bool reaches_all(const struct uavs_net *net, bool backwards)
{
    int64_t end = uavs_antennas_end(net), working = 0, count = 0;
    net->pools[RADIO_SEARCH].count = 0;
    int64_t *wanted = uavs_pool_extend(net->state, &net->pools[RADIO_SEARCH], 2 * (size_t)end);
    if (!wanted) {
        return false;
    }
    int64_t *reached = wanted + end;
    for (int64_t antenna = 1; antenna < end; antenna++) {
        if (uavs_antenna_works(net, antenna) && !(wanted[antenna] = working++)) {
            reached[count++] = antenna;
        }
    }
    for (int64_t next = 0; next < count && count < working; next++) {
        struct uavs_earshot earshot = uavs_earshot_of(net, reached[next]);
        for (size_t i = 0; i < earshot.count; i++) {
            struct uavs_signal signal = earshot.signals[i];
            struct uavs_signal back = uavs_signal_of(reached[next], signal.level);
            if (wanted[signal.antenna] &&
                (backwards ? uavs_channel_joins(net, signal.antenna, back)
                           : uavs_channel_joins(net, reached[next], signal))) {
                wanted[signal.antenna] = false;
                reached[count++] = signal.antenna;
            }
        }
    }
    return count == working;
}

/* Only a fault makes a link work one way. */
bool uavs_is_connected(const struct uavs_net *net)
{
    return reaches_all(net, false) && (!uavs_is_troubled(net) || reaches_all(net, true));
}
