#include "api/images/shooting.h"

#include <stdlib.h>

#include "worlds/camera/camera.h"

static bool gives_events(const struct uavs_module *module)
{
    return module->kind == &uavs_camera_kind && uavs_camera_has_events(module);
}

static enum uavs_status begin(void *context, const struct uavs_model *model,
                              struct uavs_state *state, struct uavs_error *err)
{
    const struct uavs_shots *shots = context;
    UAVS_TRY(uavs_refuse_outsiders(model, "compare the folders of uavs-run --images", err));
    for (size_t i = 0; i < state->graph->nmodules; i++) {
        if (gives_events(state->graph->modules[i])) {
            return UAVS_OK;
        }
    }
    return uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(shots->source),
                     "its run has no event camera; fly it with a threshold on a <camera>, or with "
                     "--trace to compare paths");
}

static enum uavs_status take(struct uavs_shots *shots, const struct uavs_self *camera,
                             int64_t frame, struct uavs_error *err)
{
    const struct uavs_module *module = camera->module;
    struct uavs_entity_name name = uavs_entity_name(camera);
    struct uavs_shot shot = {.vehicle = name.text,
                             .camera = module->id,
                             .frame = (double)frame,
                             .width = uavs_camera_width(module),
                             .height = uavs_camera_height(module),
                             .rate_hz = uavs_camera_rate_hz(module),
                             .time_s = uavs_seconds(camera->now_ns)};
    uint8_t *signs = malloc(uavs_camera_pixels(module));
    enum uavs_status status = signs && uavs_camera_signs(camera, signs)
                                  ? uavs_shots_add(shots, shot, signs, err)
                                  : uavs_no_memory(err);
    free(signs);
    return status;
}

static enum uavs_status meet(void *context, struct uavs_state *state, struct uavs_error *err)
{
    for (size_t i = 0; i < state->graph->nmodules; i++) {
        const struct uavs_module *module = state->graph->modules[i];
        int64_t frame = gives_events(module) ? uavs_camera_frame(module, state) : -1;
        if (frame > 0) {
            struct uavs_batch cameras = uavs_batch_of(state, module);
            UAVS_EACH (camera, &cameras) {
                UAVS_TRY(take(context, &camera, frame, err));
            }
        }
    }
    return UAVS_OK;
}

struct uavs_escort uavs_shooting_escort(struct uavs_shots *shots)
{
    return (struct uavs_escort){shots, begin, meet, .end = NULL};
}
