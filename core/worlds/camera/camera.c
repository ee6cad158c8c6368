#include "worlds/camera/camera.h"

#include <stdlib.h>

#include "engine/audit.h"
#include "engine/event.h"
#include "model/builder.h"
#include "worlds/camera/settings.h"

static const struct uavs_field fields[] = {
    [ID] = {"id", "its name within the vehicle", .type = UAVS_ID, .fallback = "camera"},
    [WIDTH] = {"width", "in pixels", .type = UAVS_WHOLE, .fallback = "320", .min = 1, .max = 4096,
               .own = true},
    [HEIGHT] = {"height", "likewise", .type = UAVS_WHOLE, .fallback = "180", .min = 1, .max = 4096,
                .own = true},
    [RATE] = {"rate", "of its frames; at most one is taken in a tick", .unit = "Hz",
              .fallback = "10", .min = 1e-3, .max = 1e4},
    [FOV] = {"fov", "from the image's left edge to its right", .role = UAVS_PARAMETER,
             .unit = "deg", .fallback = "90", .min = 0.1, .max = 170},
    [PAN] = {"pan", "of its axis, clockwise from the nose, or on a station from north",
             .role = UAVS_PARAMETER, .unit = "deg", .fallback = "0", .min = -360, .max = 360},
    [PITCH] = {"pitch", "of its axis, upwards; -90 looks straight down", .role = UAVS_PARAMETER,
               .unit = "deg", .fallback = "0", .min = -90, .max = 90},
    [MOUNT] = {"mount", "whether it tilts with the vehicle, or only turns with it",
               .type = UAVS_CHOICE, .choices = "body gimbal", .fallback = "body"},
    [RANGE] = {"range", "the greatest depth that it sees", .role = UAVS_PARAMETER, .unit = "m",
               .fallback = "500", .min = 0.1, .max = 1e5},
    [TEXTURE] = {"texture", "the contrast of the pattern on the ground and on solids",
                 .role = UAVS_PARAMETER, .fallback = "100%", .max = 1},
    [EXPOSURE] = {"exposure", "multiplies the light that reaches it", .role = UAVS_PARAMETER,
                  .fallback = "1", .max = 1e3},
    [THRESHOLD] = {"threshold", "makes it give events too: the change of log intensity for one",
                   .min = UAVS_LEAST_THRESHOLD, .max = 5},
    [BEGUN] = {"begun", "its events have a first image to go by", .role = UAVS_STATE,
               .type = UAVS_FLAG},
    [POSITION] = {"position", "the true one", .role = UAVS_INPUT, .unit = "m", .width = 3,
                  .required = true},
    [ATTITUDE] = {"attitude", "likewise", .role = UAVS_INPUT, .width = 4, .fallback = "1 0 0 0"},
    [YAW] = {"yaw", "stands in for an attitude; anticlockwise from east", .role = UAVS_INPUT,
             .unit = "rad", .fallback = "90deg"},
};

const struct uavs_module *uavs_camera_of(const struct uavs_system *system, const char *id)
{
    const struct uavs_module *first = NULL;
    for (size_t i = 0; i < system->nmodules; i++) {
        const struct uavs_module *module = system->modules[i];
        if (module->kind == &uavs_camera_kind && (!id || strcmp(module->id, id) == 0) &&
            (!first || strcmp(module->id, first->id) < 0)) {
            first = module;
        }
    }
    return first;
}

size_t uavs_camera_pixels(const struct uavs_module *camera)
{
    return uavs_camera_width(camera) * uavs_camera_height(camera);
}

double uavs_camera_rate_hz(const struct uavs_module *camera)
{
    return uavs_setting(camera, RATE);
}

bool uavs_camera_has_events(const struct uavs_module *camera)
{
    return camera->values[THRESHOLD].given;
}

static int64_t frame_of(const struct uavs_module *camera, int64_t time_ns)
{
    const double rounding_ns = 0.5;
    return (int64_t)floor(((double)time_ns + rounding_ns) * uavs_camera_rate_hz(camera) /
                          UAVS_NS_PER_S);
}

int64_t uavs_camera_frame(const struct uavs_module *camera, const struct uavs_state *state)
{
    int64_t tick_ns = state->graph->tick_ns, frame = frame_of(camera, state->ticks * tick_ns);
    return frame > frame_of(camera, (state->ticks - 1) * tick_ns) ? frame : -1;
}

static enum uavs_status prepare(struct uavs_module *module, struct uavs_arena *arena,
                                struct uavs_error *err)
{
    struct uavs_camera_setup *setup = uavs_arena_alloc(arena, 1, sizeof *setup);
    if (!(module->setup = setup)) {
        return uavs_no_memory(err);
    }
    uavs_texture_make(&setup->pattern);
    if (uavs_camera_has_events(module)) {
        uavs_log_levels_make(&setup->sensitivity, uavs_setting(module, THRESHOLD));
    }
    return UAVS_OK;
}

/* Each slot has a stretch of words, which holds a receptor for each pixel. */
static const struct uavs_pool_type pools[] = {
    {"retinas", "receptors", sizeof(uint64_t), .limit = 1 << 28}};

static size_t words_of(const struct uavs_module *camera)
{
    return uavs_camera_pixels(camera) * sizeof(struct uavs_receptor) / sizeof(uint64_t) + 1;
}

static struct uavs_receptor *receptors_of(const struct uavs_self *self)
{
    struct uavs_pool *pool = uavs_pool_of(self->state, self->module, 0);
    size_t words = words_of(self->module);
    uint64_t *records = uavs_pool_records(pool);
    return pool->count > self->slot * words ? (void *)&records[self->slot * words] : NULL;
}

/* The first look waits for an event, so that all who start with it are there to be seen. */
static void start(const struct uavs_self *self)
{
    if (!uavs_camera_has_events(self->module)) {
        return;
    }
    struct uavs_pool *pool = uavs_pool_of(self->state, self->module, 0);
    size_t words = words_of(self->module), end = (self->slot + 1) * words;
    if (end > pool->count) {
        uavs_pool_extend(self->state, pool, end - pool->count);
    } else {
        memset(receptors_of(self), 0, words * sizeof(uint64_t));
    }
    uavs_post(self, self, UAVS_TIMER, self->now_ns, 0, 0);
}

static void expose(const struct uavs_self *self)
{
    const struct uavs_camera_setup *setup = self->module->setup;
    struct uavs_receptor *receptors = receptors_of(self);
    size_t count = uavs_camera_pixels(self->module);
    uint8_t *grey = malloc(count);
    if (!receptors || !grey || !uavs_camera_grey(self, grey, uavs_camera_width(self->module))) {
        uavs_state_fail(self->state, "no memory is left for the images of %s",
                        uavs_entity_name(self).text);
    } else if (uavs_is(self, BEGUN)) {
        uavs_retina_expose(receptors, grey, count, &setup->sensitivity);
    } else {
        uavs_retina_begin(receptors, grey, count);
        uavs_put(self, BEGUN, true);
    }
    free(grey);
}

static void begin(const struct uavs_self *self, const struct uavs_event *event)
{
    (void)event;
    if (!uavs_is(self, BEGUN)) {
        expose(self);
    }
}

bool uavs_camera_read(const struct uavs_self *camera, enum uavs_picture picture, double *numbers)
{
    size_t count = uavs_camera_pixels(camera->module);
    if (picture == UAVS_EVENTS) {
        const struct uavs_receptor *receptors = receptors_of(camera);
        for (size_t i = 0; receptors && i < count; i++) {
            numbers[i] = receptors[i].latest;
        }
        return receptors;
    }
    void *pixels = calloc(count, picture == UAVS_GREY_LEVELS ? sizeof(uint8_t) : sizeof(float));
    bool made = pixels && (picture == UAVS_GREY_LEVELS
                               ? uavs_camera_grey(camera, pixels, uavs_camera_width(camera->module))
                               : uavs_camera_depth(camera, pixels));
    for (size_t i = 0; made && i < count; i++) {
        numbers[i] =
            picture == UAVS_GREY_LEVELS ? (double)((uint8_t *)pixels)[i] : ((float *)pixels)[i];
    }
    free(pixels);
    return made;
}

bool uavs_camera_signs(const struct uavs_self *camera, uint8_t *signs)
{
    const struct uavs_receptor *receptors = receptors_of(camera);
    for (size_t i = 0, count = uavs_camera_pixels(camera->module); receptors && i < count; i++) {
        int8_t events = receptors[i].latest;
        signs[i] = events > 0 ? UINT8_MAX : events < 0 ? 0 : UAVS_NO_EVENT;
    }
    return receptors;
}

static void expose_all(const struct uavs_batch *world)
{
    const struct uavs_graph *graph = world->state->graph;
    for (size_t i = 0; i < graph->nmodules; i++) {
        const struct uavs_module *module = graph->modules[i];
        if (module->kind == &uavs_camera_kind && uavs_camera_has_events(module) &&
            uavs_camera_frame(module, world->state) >= 0) {
            struct uavs_batch cameras = uavs_batch_of(world->state, module);
            UAVS_EACH (self, &cameras) {
                expose(&self);
            }
        }
    }
}

const struct uavs_kind uavs_optics_kind = {
    .name = "optics",
    .help = "takes the frames of event cameras, once everything has moved",
    .is_world = true,
    .internal = true,
    .update = expose_all,
};

static bool audit(struct uavs_audit *audit, const struct uavs_batch *batch)
{
    const struct uavs_camera_setup *setup = batch->module->setup;
    const struct uavs_pool *pool = uavs_pool_of(batch->state, batch->module, 0);
    bool sound = uavs_audit_that(audit, pool, pool->count % words_of(batch->module) == 0);
    for (int f = 0; sound && f < (int)UAVS_COUNT(fields); f++) {
        sound = fields[f].role != UAVS_PARAMETER || !uavs_field_is_bounded(&fields[f]) ||
                uavs_audit_fields(audit, batch, f, fields[f].min, fields[f].max);
    }
    UAVS_EACH (self, batch) {
        const struct uavs_receptor *receptors = sound ? receptors_of(&self) : NULL;
        for (size_t i = 0; sound && receptors && i < uavs_camera_pixels(batch->module); i++) {
            sound = uavs_audit_that(audit, &receptors[i],
                                    uavs_receptor_is_sound(&receptors[i], &setup->sensitivity));
        }
    }
    return sound;
}

const struct uavs_kind uavs_camera_kind = {
    .name = "camera",
    .help = "gives grey, depth and event images of the ground, solids, obstacles and vehicles",
    UAVS_FIELDS(fields),
    .internal = true,
    UAVS_POOLS(pools),
    .prepare = prepare,
    .start = start,
    .event = begin,
    .audit = audit,
};

static enum uavs_status wire(struct uavs_builder *builder, const struct uavs_module *camera,
                             const char *from, int field)
{
    const char *to = uavs_arena_printf(builder->arena, "%s.%s", camera->id, fields[field].name);
    if (!to) {
        return uavs_no_memory(builder->err);
    }
    return from ? uavs_build_wire(builder,
                                  (struct uavs_connection){camera->system, from, to, .stock = true,
                                                           .where = camera->where})
                : uavs_wire_truth(builder, camera->system, to);
}

static enum uavs_status need_optics(struct uavs_builder *builder, struct uavs_where where)
{
    struct uavs_system *owner = builder->system;
    if (uavs_graph_system(&builder->model->graph, "(optics)")) {
        return UAVS_OK;
    }
    struct uavs_module *world;
    enum uavs_status status = uavs_build_world(
        builder, &uavs_optics_kind, &(struct uavs_node){.name = "camera", .where = where}, &world);
    builder->system = owner;
    return status;
}

static enum uavs_status build(struct uavs_builder *builder, const struct uavs_node *node)
{
    const char *id = uavs_node_text(node, "id");
    struct uavs_module *camera;
    UAVS_TRY(uavs_build_module(builder, builder->system, id ? id : fields[ID].fallback,
                               &uavs_camera_kind, node->where, &camera));
    UAVS_TRY(uavs_configure(builder, camera, node));
    UAVS_TRY(wire(builder, camera, NULL, POSITION));
    UAVS_TRY(wire(builder, camera, "dynamics.attitude", ATTITUDE));
    UAVS_TRY(wire(builder, camera, "response.attitude", ATTITUDE));
    UAVS_TRY(wire(builder, camera, "pad.yaw", YAW));
    return uavs_camera_has_events(camera) ? need_optics(builder, node->where) : UAVS_OK;
}

const struct uavs_element uavs_camera_element = {
    .name = "camera",
    .help = "a pinhole camera, whose images a script, a learning agent or a video flow reads",
    UAVS_FIELDS(fields),
    .build = build,
};
