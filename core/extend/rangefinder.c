#include "extend/rangefinder.h"

#include "model/builder.h"
#include "places/site.h"
#include "worlds/obstacle.h"

enum { BEAMS, FOV, PITCH, RANGE, NOISE, STREAM, POSITION, ATTITUDE };

static const struct uavs_field fields[] = {
    [BEAMS] = {"beams", "how many", .type = UAVS_WHOLE, .fallback = "9", .min = 1,
               .max = UAVS_MOST_BEAMS},
    [FOV] = {"fov", "from the first beam to the last; 360 spaces them evenly all round",
             .unit = "deg", .fallback = "120", .max = 360},
    [PITCH] = {"pitch", "of each beam above the level", .unit = "deg", .fallback = "0", .min = -90,
               .max = 90},
    [RANGE] = {"range", "what a beam reads where it meets nothing nearer", .role = UAVS_PARAMETER,
               .unit = "m", .fallback = "20", .min = 0.01, .max = 1e4},
    [NOISE] = {"noise", "the standard deviation of an echo's distance", .role = UAVS_PARAMETER,
               .unit = "m", .fallback = "0", .max = 1e3},
    [STREAM] = {"echoes", "draws that noise", .role = UAVS_STATE, .type = UAVS_STREAM},
    [POSITION] = {"position", "the true one", .role = UAVS_INPUT, .unit = "m", .width = 3,
                  .required = true},
    [ATTITUDE] = {"attitude", "likewise", .role = UAVS_INPUT, .width = 4, .required = true},
};

const struct uavs_module *uavs_rangefinder_of(const struct uavs_system *system)
{
    const struct uavs_module *module = uavs_system_module(system, uavs_rangefinder_kind.name);
    return module && module->kind == &uavs_rangefinder_kind ? module : NULL;
}

size_t uavs_rangefinder_beams(const struct uavs_module *rangefinder)
{
    return (size_t)uavs_setting(rangefinder, BEAMS);
}

/* The setup is each beam's unit vector: ahead, to the left and up. */
static enum uavs_status prepare(struct uavs_module *module, struct uavs_arena *arena,
                                struct uavs_error *err)
{
    size_t count = uavs_rangefinder_beams(module);
    struct uavs_vec3 *beams = uavs_arena_alloc(arena, count, sizeof *beams);
    if (!(module->setup = beams)) {
        return uavs_no_memory(err);
    }
    double fov_deg = uavs_setting(module, FOV), pitch = uavs_setting(module, PITCH) * UAVS_DEGREE;
    double gaps = fov_deg == 360 ? (double)count : uavs_max((double)count - 1, 1);
    for (size_t i = 0; i < count; i++) {
        double left = ((double)(count - 1) / 2 - (double)i) * fov_deg / gaps * UAVS_DEGREE;
        beams[i] = (struct uavs_vec3){uavs_cos(pitch) * uavs_cos(left),
                                      uavs_cos(pitch) * uavs_sin(left), uavs_sin(pitch)};
    }
    return UAVS_OK;
}

/* The level unit vector that the vehicle faces along. */
static struct uavs_vec3 ahead_of(const struct uavs_self *self)
{
    double w = *uavs_at(self, ATTITUDE, 0), x = *uavs_at(self, ATTITUDE, 1);
    double y = *uavs_at(self, ATTITUDE, 2), z = *uavs_at(self, ATTITUDE, 3);
    struct uavs_vec3 nose = {1 - 2 * (y * y + z * z), 2 * (x * y + w * z), 0};
    double length = uavs_level_length(nose);
    return length > 0 ? uavs_scale(nose, 1 / length) : (struct uavs_vec3){0, 1, 0};
}

static struct uavs_vec3 turned(struct uavs_vec3 beam, struct uavs_vec3 ahead)
{
    return (struct uavs_vec3){beam.x * ahead.x - beam.y * ahead.y,
                              beam.x * ahead.y + beam.y * ahead.x, beam.z};
}

static void meet_sphere(const struct uavs_self *self, const struct uavs_self *sphere,
                        struct uavs_vec3 ahead, double *ranges_m)
{
    const struct uavs_vec3 *beams = self->module->setup;
    struct uavs_vec3 gap_m =
        uavs_sub(uavs_get3(sphere, OBSTACLE_POSITION), uavs_get3(self, POSITION));
    double radius_m = uavs_get(sphere, OBSTACLE_RADIUS);
    double outside_m2 = uavs_dot(gap_m, gap_m) - radius_m * radius_m;
    for (size_t i = 0; i < uavs_rangefinder_beams(self->module); i++) {
        double along_m = uavs_dot(gap_m, turned(beams[i], ahead));
        double half_chord_m2 = along_m * along_m - outside_m2;
        if (outside_m2 <= 0) {
            ranges_m[i] = 0;
        } else if (along_m > 0 && half_chord_m2 >= 0) {
            ranges_m[i] = uavs_min(ranges_m[i], along_m - sqrt(half_chord_m2));
        }
    }
}

/* The stream is never advanced: each tick's noise is derived from it. */
static void add_noise(const struct uavs_self *self, double *ranges_m)
{
    size_t count = uavs_rangefinder_beams(self->module);
    double errors[UAVS_MOST_BEAMS], reach_m = uavs_get(self, RANGE);
    struct uavs_rng stream = uavs_get_stream(self, STREAM);
    stream = uavs_rng_derived(uavs_rng_next(&stream), (uint64_t)self->state->ticks);
    uavs_rng_normals(&stream, errors, count);
    for (size_t i = 0; i < count; i++) {
        if (ranges_m[i] < reach_m) {
            ranges_m[i] = uavs_clamp(ranges_m[i] + uavs_get(self, NOISE) * errors[i], 0, reach_m);
        }
    }
}

void uavs_rangefinder_read(const struct uavs_self *rangefinder, double *ranges_m)
{
    const struct uavs_graph *graph = rangefinder->state->graph;
    const struct uavs_vec3 *beams = rangefinder->module->setup;
    struct uavs_vec3 eye_m = uavs_get3(rangefinder, POSITION), ahead = ahead_of(rangefinder);
    double reach_m = uavs_get(rangefinder, RANGE);
    const double mast_m = 0.01; /* so that a level beam clears the ground that it stands on */
    eye_m.z = uavs_max(eye_m.z, uavs_site_ground_m(graph->site, eye_m) + mast_m);
    for (size_t i = 0; i < uavs_rangefinder_beams(rangefinder->module); i++) {
        struct uavs_sweep ray = {eye_m,
                                 uavs_add(eye_m, uavs_scale(turned(beams[i], ahead), reach_m)), 0};
        ranges_m[i] = reach_m * uavs_min(uavs_site_sweep(graph->site, ray).share, 1);
    }
    for (size_t i = 0; i < graph->nsystems; i++) {
        const struct uavs_module *first = graph->systems[i]->modules[0];
        if (first->kind == &uavs_obstacle_kind) {
            struct uavs_batch spheres = uavs_batch_of(rangefinder->state, first);
            UAVS_EACH (sphere, &spheres) {
                meet_sphere(rangefinder, &sphere, ahead, ranges_m);
            }
        }
    }
    if (uavs_is(rangefinder, NOISE)) {
        add_noise(rangefinder, ranges_m);
    }
}

const struct uavs_kind uavs_rangefinder_kind = {
    .name = "rangefinder",
    .help = "measures the distances to the ground, solids and obstacles along a fan of beams",
    UAVS_FIELDS(fields),
    .internal = true,
    .prepare = prepare,
};

static enum uavs_status build(struct uavs_builder *builder, const struct uavs_node *node)
{
    struct uavs_system *swarm = builder->system;
    struct uavs_module *module;
    UAVS_TRY(uavs_build_module(builder, swarm, uavs_rangefinder_kind.name, &uavs_rangefinder_kind,
                               node->where, &module));
    UAVS_TRY(uavs_configure(builder, module, node));
    UAVS_TRY(uavs_build_wire(
        builder, (struct uavs_connection){swarm, "dynamics.position", "rangefinder.position",
                                          .stock = true, .where = node->where}));
    return uavs_build_wire(builder, (struct uavs_connection){swarm, "dynamics.attitude",
                                                             "rangefinder.attitude", .stock = true,
                                                             .where = node->where});
}

const struct uavs_element uavs_rangefinder_element = {
    .name = "rangefinder",
    .help = "a level fan of beams, whose distances a script, a node or a learning agent reads",
    UAVS_FIELDS(fields),
    .once = true,
    .build = build,
};
