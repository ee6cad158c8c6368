/* <barrier>: a line on the ground that takes time to cross. */
#include "model/elements.h"
#include "worlds/sides/vocabulary.h"
#include "worlds/sides/walker.h"

enum { ID, WHOSE, POINTS, CLOSED, DELAY, FIELDS };

static const struct uavs_field fields[FIELDS] = {
    [ID] = {"id", "its name in events", .type = UAVS_ID, .required = true},
    [WHOSE] = {"for", "the parties that it delays; by default all", .type = UAVS_REFERENCES,
               .choices = "party"},
    [POINTS] = {"points", "its corners, as \"x y, x y\"", .type = UAVS_TEXT, .required = true},
    [CLOSED] = {"closed", "the last corner joins the first", .type = UAVS_FLAG,
                .fallback = "false"},
    [DELAY] = {"delay", "the time that crossing it takes", .role = UAVS_PARAMETER, .unit = "s",
               .required = true, .max = UAVS_LONGEST_TIME_S},
};

/* Positive to the left of the line from a to b. */
static double leftness(struct uavs_vec3 a, struct uavs_vec3 b, struct uavs_vec3 point)
{
    return (b.x - a.x) * (point.y - a.y) - (b.y - a.y) * (point.x - a.x);
}

/* A point on a line counts as to its right, so no move slips through a corner or between ticks. */
double uavs_barrier_crossing(const struct uavs_module *barrier, struct uavs_vec3 from_m,
                             struct uavs_vec3 to_m)
{
    const struct uavs_point_pairs *line = barrier->setup;
    size_t edges = line->count - (uavs_setting(barrier, CLOSED) == 0);
    double first = INFINITY;
    for (size_t i = 0; i < edges; i++) {
        struct uavs_vec3 a = line->points[i], b = line->points[(i + 1) % line->count];
        double before = leftness(a, b, from_m), after = leftness(a, b, to_m);
        if ((before > 0) != (after > 0) &&
            (leftness(from_m, to_m, a) > 0) != (leftness(from_m, to_m, b) > 0)) {
            first = uavs_min(first, before / (before - after));
        }
    }
    return first;
}

bool uavs_barrier_corner(const struct uavs_module *barrier, size_t index,
                         struct uavs_vec3 *corner_m)
{
    const struct uavs_point_pairs *line = barrier->setup;
    *corner_m = line->points[index % line->count];
    return index < line->count + (uavs_setting(barrier, CLOSED) != 0);
}

double uavs_barrier_delay_s(struct uavs_state *state, const struct uavs_module *barrier)
{
    struct uavs_self self = uavs_world_self(state, barrier);
    return uavs_get(&self, DELAY);
}

const struct uavs_kind uavs_hindrance_kind = {
    .name = "hindrance",
    .help = "the world that holds a barrier's delay",
    UAVS_FIELDS(fields),
    .is_world = true,
    .internal = true,
};

static enum uavs_status hinder(struct uavs_builder *builder, struct uavs_walk *walk,
                               const struct uavs_module *barrier)
{
    if (!UAVS_APPEND(builder->arena, walk->barriers, walk->nbarriers)) {
        return uavs_no_memory(builder->err);
    }
    size_t place = walk->nbarriers - 1;
    for (; place > 0 && strcmp(walk->barriers[place - 1]->system->name, barrier->system->name) > 0;
         place--) {
        walk->barriers[place] = walk->barriers[place - 1];
    }
    walk->barriers[place] = barrier;
    return UAVS_OK;
}

static enum uavs_status build(struct uavs_builder *builder, const struct uavs_node *node)
{
    struct uavs_module *barrier;
    struct uavs_point_pairs *line = uavs_arena_alloc(builder->arena, 1, sizeof *line);
    UAVS_TRY(line ? uavs_build_world(builder, &uavs_hindrance_kind, node, &barrier)
                  : uavs_no_memory(builder->err));
    size_t fewest = uavs_setting(barrier, CLOSED) != 0 ? 3 : 2;
    UAVS_TRY(uavs_read_path(builder, node, &fields[POINTS], fewest, line));
    barrier->setup = line;
    if (!uavs_node_child(builder->spec->root, "party")) {
        uavs_warn(builder->err, node->where,
                  "a <barrier> delays only a <party>, and there is none; for vehicles use a "
                  "<geofence>");
    }
    const struct uavs_value *whose = &barrier->values[WHOSE];
    const struct uavs_graph *graph = &builder->model->graph;
    for (size_t i = 0; i < graph->nsystems; i++) {
        const struct uavs_system *system = graph->systems[i];
        const struct uavs_module *walker = uavs_system_module(system, "walker");
        if (walker && walker->kind == &uavs_walker_kind &&
            (!whose->given || !*whose->text || uavs_words_find(whose->text, system->name) >= 0)) {
            UAVS_TRY(hinder(builder, (struct uavs_walk *)walker->setup, barrier));
        }
    }
    return UAVS_OK;
}

const struct uavs_element uavs_barrier_element = {
    .name = "barrier",
    .help = "a fence, wall or river that delays the parties that cross it",
    UAVS_FIELDS(fields),
    .top = true,
    .phase = UAVS_LINKS,
    .build = build,
};
