#include "worlds/faults/fault.h"

#include "engine/event.h"
#include "model/builder.h"
#include "model/elements.h"
#include "vehicle/figures.h"

#define PARAMETER .role = UAVS_PARAMETER
#define TIME .role = UAVS_PARAMETER, .unit = "s", .max = UAVS_LONGEST_TIME_S
#define LAG .role = UAVS_PARAMETER, .unit = "s", .fallback = "0", .max = 86400
#define COUNTER .role = UAVS_STATE, .type = UAVS_WHOLE

const struct uavs_field uavs_fault_fields[FAULT_FIELDS] = {
    [FAULT_ID] = {"id", "a name for --set and --sweep", .type = UAVS_ID},
    [FAULT_FOR] = {"for", "a swarm, twin, station or radio, or one member as ID.NUMBER or ID.NAME",
                   .type = UAVS_TEXT, .required = true},
    [FAULT_KIND] = {"kind",
                    "the first three strike vehicles, the last two sensors, and the rest radios",
                    .type = UAVS_CHOICE, .choices = UAVS_FAULT_KINDS, .required = true},
    [FAULT_AT] = {"at", "when; in a branch, from the fork", TIME, .initial = true, .fallback = "0"},
    [FAULT_LEVEL] = {"level",
                     "the share of a full charge, or of the motor's thrust, that is left at most",
                     PARAMETER, .fallback = "0", .max = 1},
    [FAULT_ROTOR] = {"rotor", "which motor, from 0", PARAMETER, .type = UAVS_WHOLE, .fallback = "0",
                     .max = UAVS_MOST_ROTORS - 1},

    [FAULT_DURATION] = {"duration", "of each spell; by default it never ends", TIME},
    [FAULT_EVERY] = {"every", "from the start of one spell to that of the next", TIME, .min = 1e-6},
    [FAULT_RANDOM] = {"random", "each member draws its spells and gaps, with those means",
                      .type = UAVS_FLAG, .fallback = "false"},
    [FAULT_STOP] = {"stop", "no spell starts from then on; in a branch, from the fork", TIME},
    [FAULT_RADIO] = {"radio", "the one that is struck; by default all of the entity's",
                     .type = UAVS_REFERENCE, .choices = "radio"},
    [FAULT_TO] = {"to", "strike only the links with these entities", .type = UAVS_TEXT},
    [FAULT_ONE_WAY] = {"one-way", "strike only what is sent by those in for", .type = UAVS_FLAG,
                       .fallback = "false"},
    [FAULT_ATTENUATION] = {"attenuation", "of a degraded link's signal", PARAMETER, .unit = "dB",
                           .fallback = "0dB", .max = 300},
    [FAULT_LOSS] = {"loss", "the further chance that a degraded link loses a packet", PARAMETER,
                    .fallback = "0", .max = 1},
    [FAULT_DELAY] = {"delay", "added to every packet on a degraded link", LAG},
    [FAULT_JITTER] = {"jitter", "the most of a further, uniform delay", LAG},
    [FAULT_PLACE] = {"place", "east, north and height of a source of interference", PARAMETER,
                     .unit = "m", .width = 3, .min = -UAVS_FARTHEST_M, .max = UAVS_FARTHEST_M},
    [FAULT_POWER] = {"power", "that it radiates in the radio's channel, in dBm or watts", PARAMETER,
                     .unit = "dBm", .fallback = "20dBm", .min = -200, .max = 100},
    [FAULT_RANGE] = {"range", "beyond which it is not heard; by default the radio's", PARAMETER,
                     .unit = "m", .max = 1e9},
    [FAULT_PERIOD] = {"period", "of its pulses", TIME, .fallback = "10ms", .min = 1e-5},
    [FAULT_DUTY] = {"duty", "the share of each period in which it radiates", PARAMETER,
                    .fallback = "100%", .max = 1},

    [FAULT_CHANCE] = {"chance", "draws the salt", .role = UAVS_STATE, .type = UAVS_STREAM},
    [FAULT_SALT] = {"salt", "which each member's spells follow from", COUNTER},
    [FAULT_ORIGIN] = {"origin", "from when at and stop count", .role = UAVS_STATE, .unit = "ns"},
    [FAULT_IN_FORCE] = {"in-force", "the members that are in a spell", COUNTER},
    [FAULT_PULSE] = {"pulse", "when a source is next looked at", .role = UAVS_STATE, .unit = "ns"},

    [FAULT_MTBF] = {"mtbf",
                    "strikes each member at random from at on, after this mean time in flight",
                    PARAMETER, .unit = "s", .min = 1, .max = 1e15},
};

static void set_timer(const struct uavs_self *fault, int cause)
{
    uavs_post(fault, fault, UAVS_TIMER, fault->now_ns + uavs_ns(uavs_get(fault, FAULT_AT)), cause,
              0);
}

void uavs_fault_schedule(const struct uavs_self *fault)
{
    if (!((const struct uavs_fault_setup *)fault->module->setup)->in_branch) {
        set_timer(fault, FAULT_SCHEDULED);
    }
}

void uavs_fault_draw_salt(const struct uavs_self *fault)
{
    struct uavs_rng rng = uavs_get_stream(fault, FAULT_CHANCE);
    uavs_put(fault, FAULT_SALT, (double)(uavs_rng_next(&rng) >> 11));
    uavs_put_stream(fault, FAULT_CHANCE, rng);
}

static void order(struct uavs_state *state, const void *module)
{
    struct uavs_self fault = uavs_world_self(state, module);
    set_timer(&fault, FAULT_ORDERED);
}

/* The attributes that only some kinds read. */
static const struct {
    int first, last;
    const char *kinds;
} readers[] = {
    {FAULT_LEVEL, FAULT_LEVEL, "battery motor"},
    {FAULT_ROTOR, FAULT_ROTOR, "motor"},
    {FAULT_MTBF, FAULT_MTBF, "battery motor vehicle"},
    {FAULT_DURATION, FAULT_STOP, "node outage degradation interference gnss barometer"},
    {FAULT_RADIO, FAULT_RADIO, "node outage degradation interference"},
    {FAULT_TO, FAULT_ONE_WAY, "outage degradation"},
    {FAULT_ATTENUATION, FAULT_JITTER, "degradation"},
    {FAULT_PLACE, FAULT_PLACE, "interference gnss"},
    {FAULT_POWER, FAULT_POWER, "interference"},
    {FAULT_RANGE, FAULT_RANGE, "interference gnss"},
    {FAULT_PERIOD, FAULT_DUTY, "interference"},
};

#define UNREAD "<fault> kind=\"%s\" has no %s; remove it, or use a kind that has one: %s"

/* A kind that a parameter gives may well be swept, with attributes for each of its values. The
 * faults of vehicles share one form, so among them a needless level or rotor is only warned of. */
static enum uavs_status check_attributes(struct uavs_builder *builder, const struct uavs_node *node,
                                         const char *kind, bool disrupts)
{
    enum uavs_status status = UAVS_OK;
    bool swept = strstr(uavs_node_text(node, "kind"), "${");
    for (size_t i = 0; !swept && i < UAVS_COUNT(readers); i++) {
        for (int field = readers[i].first; field <= readers[i].last; field++) {
            const char *name = uavs_fault_fields[field].name;
            if (!uavs_node_text(node, name) || uavs_words_find(readers[i].kinds, kind) >= 0) {
                continue;
            }
            if (!disrupts && (field == FAULT_LEVEL || field == FAULT_ROTOR)) {
                uavs_warn(builder->err, node->where, UNREAD, kind, name, readers[i].kinds);
            } else {
                status = uavs_fail(builder->err, UAVS_EINPUT, node->where, UNREAD, kind, name,
                                   readers[i].kinds);
            }
        }
    }
    return status;
}

/* The first faults of a kind and target differ by primes, and later ones by a number. */
static const char *nth_name(struct uavs_builder *builder, const char *name, size_t n)
{
    static const char primes[] = "''''''''";
    return n < sizeof primes ? uavs_arena_printf(builder->arena, "%s%.*s", name, (int)n, primes)
                             : uavs_arena_printf(builder->arena, "%s %zu", name, n + 1);
}

/* They are taken in turn, so bisection finds the first that is free. NULL without memory. */
static const char *free_name(struct uavs_builder *builder, const char *name)
{
    const struct uavs_graph *graph = &builder->model->graph;
    size_t low = 0, high = graph->nsystems;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        const char *tried = nth_name(builder, name, middle);
        if (!tried) {
            return NULL;
        }
        bool taken = uavs_graph_system(graph, tried) != NULL;
        low = taken ? middle + 1 : low;
        high = taken ? high : middle;
    }
    return nth_name(builder, name, low);
}

/* Without an id, a name that does not depend on the order of the file. */
static const char *world_name(struct uavs_builder *builder, const struct uavs_node *node)
{
    const char *id = uavs_node_text(node, "id"), *to = uavs_node_text(node, "to");
    const char *name =
        id ? id
           : uavs_arena_printf(builder->arena, "(%s fault of %s%s%s)", uavs_node_text(node, "kind"),
                               uavs_node_text(node, "for"), to ? " to " : "", to ? to : "");
    if (name && builder->branch) {
        name =
            uavs_arena_printf(builder->arena, "%s in %s", name, uavs_node_text(node->parent, "id"));
    }
    return id || !name ? name : free_name(builder, name);
}

static enum uavs_status build(struct uavs_builder *builder, const struct uavs_node *node)
{
    if (!uavs_node_text(node, "kind") || !uavs_node_text(node, "for")) {
        return UAVS_EINPUT; /* The check has reported it. */
    }
    struct uavs_value kind;
    UAVS_TRY(uavs_read(builder, node, &uavs_fault_fields[FAULT_KIND], 1, &kind));
    bool disrupts = kind.number[0] > UAVS_VEHICLE_FAULT;
    UAVS_TRY(check_attributes(builder, node, kind.text, disrupts));
    const char *name = world_name(builder, node);
    if (!name) {
        return uavs_no_memory(builder->err);
    }
    const struct uavs_kind *timer = disrupts                       ? &uavs_disruption_kind
                                    : uavs_node_text(node, "mtbf") ? &uavs_attrition_kind
                                                                   : &uavs_mishap_kind;
    struct uavs_module *fault;
    UAVS_TRY(uavs_build_system(builder, name, node->where));
    UAVS_TRY(uavs_build_module(builder, builder->system, "fault", timer, node->where, &fault));
    UAVS_TRY(uavs_configure(builder, fault, node));
    UAVS_TRY((disrupts ? uavs_disruption_build : uavs_mishap_build)(builder, node, fault));
    return builder->branch ? uavs_build_order(builder, (struct uavs_order){order, fault}) : UAVS_OK;
}

const struct uavs_element uavs_fault_element = {
    .name = "fault",
    .help = "something that goes wrong with vehicles, their sensors, or a radio and its links",
    UAVS_FIELDS(uavs_fault_fields),
    .top = true,
    .phase = UAVS_TRAFFIC,
    .build = build,
};
