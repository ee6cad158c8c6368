/* Checks a <fault>, names its world, and chooses its kind. */
#include "model/builder.h"
#include "worlds/faults/fault.h"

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
    return builder->branch ? uavs_build_order(builder, (struct uavs_order){uavs_fault_order, fault})
                           : UAVS_OK;
}

const struct uavs_element uavs_fault_element = {
    .name = "fault",
    .help = "something that goes wrong with vehicles, their sensors, or a radio and its links",
    UAVS_FIELDS(uavs_fault_fields),
    .top = true,
    .phase = UAVS_TRAFFIC,
    .build = build,
};
