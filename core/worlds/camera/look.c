/* Where a camera points, and the grey and depth images that it has from there. */
#include <stdlib.h>

#include "worlds/camera/camera.h"
#include "worlds/camera/settings.h"
#include "worlds/obstacle.h"
#include "worlds/vocabulary.h"

size_t uavs_camera_width(const struct uavs_module *camera)
{
    return (size_t)uavs_setting(camera, WIDTH);
}

size_t uavs_camera_height(const struct uavs_module *camera)
{
    return (size_t)uavs_setting(camera, HEIGHT);
}

/* The unit vectors of what a camera is fixed to. */
struct mount {
    struct uavs_vec3 nose, up;
};

static struct mount mount_of(const struct uavs_self *self)
{
    const struct uavs_vec3 up = {0, 0, 1}, north = {0, 1, 0};
    if (!self->module->links[ATTITUDE].module) {
        double yaw = uavs_get(self, YAW);
        return (struct mount){{uavs_cos(yaw), uavs_sin(yaw), 0}, up};
    }
    double w = *uavs_at(self, ATTITUDE, 0), x = *uavs_at(self, ATTITUDE, 1);
    double y = *uavs_at(self, ATTITUDE, 2), z = *uavs_at(self, ATTITUDE, 3);
    struct uavs_vec3 nose = {1 - 2 * (y * y + z * z), 2 * (x * y + w * z), 2 * (x * z - w * y)};
    if (uavs_setting(self->module, MOUNT) == ON_BODY) {
        return (struct mount){nose,
                              {2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y)}};
    }
    double level = uavs_level_length(nose);
    return (struct mount){level > 0 ? (struct uavs_vec3){nose.x / level, nose.y / level, 0} : north,
                          up};
}

/* The unit vector that is an angle from one towards another. */
static struct uavs_vec3 swung(struct uavs_vec3 from, struct uavs_vec3 towards, double angle_deg)
{
    return uavs_add(uavs_scale(from, uavs_cos(angle_deg * UAVS_DEGREE)),
                    uavs_scale(towards, uavs_sin(angle_deg * UAVS_DEGREE)));
}

/* False for what has run away, and whose pixels no integer could number. */
static bool is_picturable(struct uavs_vec3 place_m, double size_m)
{
    const double farthest_m = 1e12;
    return uavs_length(place_m) + fabs(size_m) <= farthest_m;
}

static struct uavs_pinhole pinhole_of(const struct uavs_self *self)
{
    const double mast_m = 0.1;  /* so that it sees the ground that it stands on */
    const double longest = 100; /* of two vectors that should be of unit length */
    struct mount mount = mount_of(self);
    struct uavs_vec3 eye_m = uavs_get3(self, POSITION);
    if (!is_picturable(eye_m, 0) || !(uavs_length(mount.nose) + uavs_length(mount.up) <= longest)) {
        uavs_state_fail(self->state,
                        "the pose of %s has run away; check its airframe, gains and modules",
                        uavs_entity_name(self).text);
        mount = (struct mount){{0, 1, 0}, {0, 0, 1}};
        eye_m = (struct uavs_vec3){0};
    }
    struct uavs_vec3 panned =
        swung(mount.nose, uavs_cross(mount.nose, mount.up), uavs_get(self, PAN));
    struct uavs_pinhole pinhole = {
        .eye_m = eye_m,
        .right = uavs_cross(panned, mount.up),
        .ahead = swung(panned, mount.up, uavs_get(self, PITCH)),
        .width = uavs_camera_width(self->module),
        .height = uavs_camera_height(self->module),
        .focal_px =
            uavs_setting(self->module, WIDTH) / 2 / uavs_tan(uavs_get(self, FOV) / 2 * UAVS_DEGREE),
        .range_m = uavs_get(self, RANGE),
    };
    pinhole.down = uavs_cross(pinhole.ahead, pinhole.right);
    pinhole.eye_m.z = uavs_max(
        pinhole.eye_m.z, uavs_site_ground_m(self->state->graph->site, pinhole.eye_m) + mast_m);
    return pinhole;
}

/* The instances of a module whose kind has a position and a radius. */
static void view_spheres(const struct uavs_view *view, const struct uavs_self *self,
                         const struct uavs_module *module, uint8_t what)
{
    const struct uavs_kind *kind = module->kind;
    int position = uavs_field_find(kind->fields, kind->nfields, "position");
    int radius = uavs_field_find(kind->fields, kind->nfields, "radius");
    struct uavs_batch spheres = uavs_batch_of(self->state, module);
    UAVS_EACH (sphere, &spheres) {
        struct uavs_vec3 centre_m = uavs_get3(&sphere, position);
        double radius_m = uavs_get(&sphere, radius);
        if (sphere.lane != self->lane && is_picturable(centre_m, radius_m)) {
            uavs_view_sphere(view, centre_m, radius_m, what);
        }
    }
}

/* Free the view's `nearness`, which is NULL if memory ran out. */
static struct uavs_view look(const struct uavs_self *self)
{
    const struct uavs_graph *graph = self->state->graph;
    struct uavs_view view = {.pinhole = pinhole_of(self)};
    size_t count = view.pinhole.width * view.pinhole.height;
    if (!(view.nearness = malloc(count * (sizeof *view.nearness + sizeof *view.surfaces)))) {
        return view;
    }
    view.surfaces = (void *)(view.nearness + count);
    uavs_view_site(&view, graph->site);
    for (size_t i = 0; i < graph->nmodules; i++) {
        const struct uavs_kind *kind = graph->modules[i]->kind;
        if (kind == &uavs_obstacle_kind || kind == &uavs_body_kind) {
            view_spheres(&view, self, graph->modules[i],
                         kind == &uavs_body_kind ? UAVS_SEES_VEHICLE : UAVS_SEES_OBSTACLE);
        }
    }
    return view;
}

bool uavs_camera_grey(const struct uavs_self *camera, uint8_t *grey, size_t stride)
{
    struct uavs_view view = look(camera);
    if (!view.nearness) {
        return false;
    }
    const struct uavs_camera_setup *setup = camera->module->setup;
    struct uavs_shading shading = {&setup->pattern, uavs_get(camera, TEXTURE),
                                   uavs_get(camera, EXPOSURE)};
    uavs_shade_view(&view, shading, grey, stride);
    free(view.nearness);
    return true;
}

bool uavs_camera_depth(const struct uavs_self *camera, float *depths_m)
{
    struct uavs_view view = look(camera);
    if (!view.nearness) {
        return false;
    }
    for (size_t i = 0; i < view.pinhole.width * view.pinhole.height; i++) {
        depths_m[i] = (float)(1 / view.nearness[i]);
    }
    free(view.nearness);
    return true;
}
