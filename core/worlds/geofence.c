#include "worlds/geofence.h"

#include <stdlib.h>

#include "engine/state.h"
#include "model/outline.h"
#include "model/place.h"
#include "places/level.h"

enum { ID, FOR, KEEP, AT, LAT, LON, RADIUS, POINTS, PLAN, CEILING, FENCE_FIELDS };

static const struct uavs_field fence_fields[] = {
    [ID] = {"id", "its name in events", .type = UAVS_ID, .required = true},
    [FOR] = {"for", "the swarms and twins that it binds; by default all", .type = UAVS_REFERENCES,
             .choices = "swarm twin"},
    [KEEP] = {"keep", "whether they must stay in it or out of it", .type = UAVS_CHOICE,
              .choices = "in out", .fallback = "in"},
    [AT] = {"at", "east and north of a circle's centre", .unit = "m", .width = 2, .fallback = "0 0",
            .min = -UAVS_FARTHEST_M, .max = UAVS_FARTHEST_M},
    [LAT] = UAVS_LAT_FIELD,
    [LON] = UAVS_LON_FIELD,
    [RADIUS] = {"radius", "of a circle", .unit = "m", .min = 1e-3, .max = UAVS_FARTHEST_M},
    [POINTS] = {"points", "a polygon's corners in place of a circle, as \"x y, x y, x y\"",
                .type = UAVS_TEXT},
    [PLAN] = {"file", "a QGroundControl .plan, whose fences stand in place of a shape and keep",
              .type = UAVS_TEXT},
    [CEILING] = {"ceiling", "how far up its level top is, in the frame", .unit = "m",
                 .min = -UAVS_FARTHEST_M, .max = UAVS_FARTHEST_M},
};

struct fence {
    struct uavs_zone zone;
    const struct uavs_node *node;
    const struct uavs_system *recorder; /* the one of those that it binds that records its shape */
};

/* A module's setup: the fences that bind its system, in order of id. */
struct binding {
    const struct fence *fence;
    struct binding *next;
};

static bool holds(const struct uavs_zone *zone, struct uavs_vec3 at)
{
    return at.z <= zone->ceiling_m &&
           uavs_level_length(uavs_sub(at, zone->centre_m)) <= zone->radius_m &&
           (zone->outline.count == 0 || uavs_ring_holds(zone->outline, at));
}

static const char *first_broken(const struct binding *binding, struct uavs_vec3 at)
{
    for (; binding; binding = binding->next) {
        if (holds(&binding->fence->zone, at) == binding->fence->zone.keeps_out) {
            return binding->fence->zone.id;
        }
    }
    return NULL;
}

static const struct binding *bindings_of(const struct uavs_system *system)
{
    const struct uavs_module *module = uavs_system_module(system, "geofence");
    return module && module->kind == &uavs_geofence_kind ? module->setup : NULL;
}

const char *uavs_geofence_broken(const struct uavs_system *system, struct uavs_vec3 position_m)
{
    return first_broken(bindings_of(system), position_m);
}

bool uavs_geofence_zones(const struct uavs_system *system, struct uavs_arena *arena,
                         struct uavs_zone **zones, size_t *count)
{
    for (const struct binding *binding = bindings_of(system); binding; binding = binding->next) {
        struct uavs_zone *zone = UAVS_APPEND(arena, *zones, *count);
        if (!zone) {
            return false;
        }
        *zone = binding->fence->zone;
    }
    return true;
}

enum { BREAKING, BREACHES, BREACH_TIME, POSITION };

static const struct uavs_field fields[] = {
    [BREAKING] = {"breaking", "it is on the wrong side of a fence", .role = UAVS_OUTPUT,
                  .type = UAVS_FLAG},
    [BREACHES] = {"breaches", "how often it has gone there", .role = UAVS_STATE,
                  .type = UAVS_WHOLE},
    [BREACH_TIME] = {"breach-time", "how long it has been there", .role = UAVS_STATE, .unit = "s"},
    [POSITION] = {"position", "the true one", .role = UAVS_INPUT, .unit = "m", .width = 3,
                  .required = true},
};

static const struct uavs_metric metrics[] = {
    {"breaches", .help = "how often a member went to the wrong side of a geofence", .whole = true,
     .worse = UAVS_IF_MORE},
    {"breach_s", .unit = "s", .help = "the longest that any member spent there in all",
     .worse = UAVS_IF_MORE},
};

static void update(const struct uavs_batch *batch)
{
    UAVS_EACH (self, batch) {
        const char *id = first_broken(batch->module->setup, uavs_get3(&self, POSITION));
        if (id && !uavs_is(&self, BREAKING)) {
            uavs_increase(&self, BREACHES, 1);
            uavs_note(&self, "breach", "of geofence %s", id);
        }
        uavs_put(&self, BREAKING, id != NULL);
        uavs_increase(&self, BREACH_TIME, id ? batch->dt_s : 0);
    }
}

/* Being on the wrong side at the fork is a breach of the future too. */
static void fork_count(const struct uavs_self *self)
{
    uavs_put(self, BREACHES, 0);
    uavs_put(self, BREACH_TIME, 0);
    uavs_put(self, BREAKING, false);
}

static void measure(const struct uavs_batch *batch, double *values)
{
    UAVS_EACH (self, batch) {
        values[0] += uavs_get(&self, BREACHES);
        values[1] = uavs_max(values[1], uavs_get(&self, BREACH_TIME));
    }
}

static const struct uavs_field shape_fields[] = {
    {"keep", "the side to stay on", .type = UAVS_CHOICE, .choices = "in out"},
    {"x_m", "east of a circle's centre, or of a corner", .unit = "m"},
    {"y_m", "north", .unit = "m"},
    {"radius_m", "of a circle", .unit = "m"},
    {"ceiling_m", "the height of its top", .unit = "m"},
};
static const struct uavs_record_type shapes = {"fences", "fence", UAVS_FIELDS(shape_fields)};
static const struct uavs_record_type *const records[] = {&shapes};

static void record_shape(const struct uavs_self *self, const struct uavs_zone *fence)
{
    for (size_t i = 0; i == 0 || i < fence->outline.count; i++) {
        struct uavs_vec3 at_m =
            fence->outline.count > 0 ? fence->outline.corners_m[i] : fence->centre_m;
        const double row[] = {fence->keeps_out, at_m.x, at_m.y,
                              isfinite(fence->radius_m) ? fence->radius_m : NAN,
                              isfinite(fence->ceiling_m) ? fence->ceiling_m : NAN};
        uavs_record(self, &shapes, fence->id, row);
    }
}

/* A fence is there before any twin that it binds, so no instance speaks for it. */
static void depict(const struct uavs_batch *batch, bool first)
{
    const struct uavs_self nobody = {batch->state, batch->module, .now_ns = batch->now_ns};
    for (const struct binding *binding = batch->module->setup; first && binding;
         binding = binding->next) {
        if (binding->fence->recorder == batch->module->system) {
            record_shape(&nobody, &binding->fence->zone);
        }
    }
}

const struct uavs_kind uavs_geofence_kind = {
    .name = "fence-watch",
    .help = "counts a vehicle's breaches of the geofences; its id is \"geofence\"",
    UAVS_FIELDS(fields),
    UAVS_METRICS(metrics),
    UAVS_RECORDS(records),
    .internal = true,
    .period_s = 0.02,
    .update = update,
    .fork = fork_count,
    .measure = measure,
    .depict = depict,
};

static enum uavs_status read_fence(struct uavs_builder *builder, const struct uavs_node *node,
                                   const struct uavs_value *values, struct uavs_zone *fence)
{
    *fence = (struct uavs_zone){
        values[ID].text, .keeps_out = values[KEEP].number[0] != 0,
        .centre_m = {values[AT].number[0], values[AT].number[1], 0},
        .radius_m = values[RADIUS].given ? values[RADIUS].number[0] : INFINITY,
        .ceiling_m = values[CEILING].given ? values[CEILING].number[0] : INFINITY};
    bool centred = values[AT].given || values[LAT].given || values[LON].given;
    if (values[PLAN].given) {
        return centred || values[RADIUS].given || values[POINTS].given || values[KEEP].given ||
                       !*values[PLAN].text
                   ? uavs_fail(builder->err, UAVS_EINPUT, node->where,
                               "<geofence> takes its shapes and their sides from its file; name "
                               "one, and give nothing else but for and ceiling")
                   : UAVS_OK;
    }
    if (values[RADIUS].given ? values[POINTS].given
                             : centred || !(values[POINTS].given || values[CEILING].given)) {
        return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                         "<geofence> needs one shape: a radius about a place, points, a file, or a "
                         "ceiling alone");
    }
    if (values[LAT].given || values[LON].given) {
        return uavs_read_place(builder, node, &values[LAT], &values[LON], &fence->centre_m);
    }
    return values[POINTS].given
               ? uavs_read_outline(builder, node, values[POINTS].text, 3, &fence->outline)
               : UAVS_OK;
}

static enum uavs_status bind(struct uavs_builder *builder, struct uavs_system *system,
                             const struct fence *fence)
{
    struct uavs_module *module = uavs_system_module(system, "geofence");
    if (!module || module->kind != &uavs_geofence_kind) {
        UAVS_TRY(uavs_build_module(builder, system, "geofence", &uavs_geofence_kind, system->where,
                                   &module));
        UAVS_TRY(uavs_wire_truth(builder, system, "geofence.position"));
    }
    struct binding *binding = uavs_arena_alloc(builder->arena, 1, sizeof *binding);
    if (!binding) {
        return uavs_no_memory(builder->err);
    }
    *binding = (struct binding){fence, (struct binding *)module->setup};
    module->setup = binding;
    return UAVS_OK;
}

static enum uavs_status erect(struct uavs_builder *builder, const struct uavs_node *node,
                              const struct uavs_value *values, struct uavs_zone zone)
{
    struct fence *fence = zone.id ? uavs_arena_alloc(builder->arena, 1, sizeof *fence) : NULL;
    if (!fence) {
        return uavs_no_memory(builder->err);
    }
    *fence = (struct fence){zone, .node = node};
    const char *whose = values[FOR].given ? values[FOR].text : "";
    const struct uavs_graph *graph = &builder->model->graph;
    for (size_t i = 0; i < graph->nsystems; i++) {
        struct uavs_system *system = graph->systems[i];
        bool named = !*whose || uavs_words_find(whose, system->name) >= 0;
        if (named && uavs_spec_find(builder->spec, fence_fields[FOR].choices, system->name)) {
            fence->recorder = system;
            UAVS_TRY(bind(builder, system, fence));
        }
    }
    return UAVS_OK;
}

static enum uavs_status build(struct uavs_builder *builder, const struct uavs_node *node)
{
    struct uavs_value values[FENCE_FIELDS];
    struct uavs_zone own;
    UAVS_TRY(UAVS_READ(builder, node, fence_fields, values));
    UAVS_TRY(read_fence(builder, node, values, &own));
    const struct uavs_fences *listed = node->asset;
    if (!listed) {
        return values[PLAN].given ? UAVS_EINPUT /* Loading has said why. */
                                  : erect(builder, node, values, own);
    }
    for (size_t i = 0; i < listed->count; i++) {
        struct uavs_zone zone = listed->zones[i];
        zone.id = uavs_arena_printf(builder->arena, "%s.%zu", own.id, i + 1);
        zone.ceiling_m = own.ceiling_m;
        UAVS_TRY(erect(builder, node, values, zone));
    }
    return UAVS_OK;
}

/* A system's fences are seen to once, by the element of the one that leads its list. */
static struct binding *led_by(const struct uavs_node *node, const struct uavs_system *system)
{
    struct binding *first = system ? (struct binding *)bindings_of(system) : NULL;
    return first && first->fence->node == node ? first : NULL;
}

static int by_id(const void *a, const void *b)
{
    return strcmp((*(const struct fence *const *)a)->zone.id,
                  (*(const struct fence *const *)b)->zone.id);
}

static bool sort_fences(struct uavs_arena *arena, struct binding *first)
{
    const struct fence **fences = NULL;
    size_t count = 0;
    for (const struct binding *binding = first; binding; binding = binding->next) {
        if (!UAVS_APPEND(arena, fences, count)) {
            return false;
        }
        fences[count - 1] = binding->fence;
    }
    qsort(fences, count, sizeof *fences, by_id);
    for (struct binding *binding = first; binding; binding = binding->next) {
        binding->fence = *fences++;
    }
    return true;
}

/* So that the order of the elements changes nothing. */
static enum uavs_status complete(struct uavs_builder *builder, const struct uavs_node *node)
{
    const struct uavs_graph *graph = &builder->model->graph;
    for (size_t i = 0; i < graph->nsystems; i++) {
        struct binding *first = led_by(node, graph->systems[i]);
        if (first && !sort_fences(builder->arena, first)) {
            return uavs_no_memory(builder->err);
        }
    }
    return UAVS_OK;
}

/* A goal of unknown height is in a zone only if that has no ceiling. */
static enum uavs_status review(struct uavs_builder *builder, const struct uavs_node *node)
{
    for (size_t i = 0; i < builder->ngoals; i++) {
        struct uavs_goal goal = builder->goals[i];
        goal.at_m.z = isnan(goal.at_m.z) ? INFINITY : goal.at_m.z;
        for (const struct binding *binding = led_by(node, goal.system); binding;
             binding = binding->next) {
            const struct uavs_zone *zone = &binding->fence->zone;
            if (zone->keeps_out && holds(zone, goal.at_m)) {
                uavs_warn(uavs_doubts_of(builder, &goal), goal.where,
                          "this goal is in the no-fly zone %s; move one of them", zone->id);
            }
        }
    }
    return UAVS_OK;
}

const struct uavs_element uavs_geofence_element = {
    .name = "geofence",
    .help = "a circle or polygon, up to a ceiling, whose breaches are counted in SWARM.breaches",
    UAVS_FIELDS(fence_fields),
    .top = true,
    .phase = UAVS_TRAFFIC,
    .build = build,
    .complete = complete,
    .review = review,
};
