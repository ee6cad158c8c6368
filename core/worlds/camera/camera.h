/* <camera>: a pinhole on a vehicle or a station. It sees the ground, solids, obstacles and other
 * vehicles as they were at the last tick. Looking changes nothing in the state.
 *
 * An image goes by row from the top, and then from the left. A function that makes one gives false
 * when memory runs out. */
#ifndef UAVS_WORLDS_CAMERA_CAMERA_H
#define UAVS_WORLDS_CAMERA_CAMERA_H

#include "engine/state.h"
#include "model/registry.h"

/* The system's camera with this id, or for NULL the first by id. NULL if there is none. */
const struct uavs_module *uavs_camera_of(const struct uavs_system *system, const char *id);

size_t uavs_camera_width(const struct uavs_module *camera);
size_t uavs_camera_height(const struct uavs_module *camera);
size_t uavs_camera_pixels(const struct uavs_module *camera);
double uavs_camera_rate_hz(const struct uavs_module *camera);
bool uavs_camera_has_events(const struct uavs_module *camera);

/* The number of the frame that the last tick has reached, from 0 at time 0; -1 if it is not new. */
int64_t uavs_camera_frame(const struct uavs_module *camera, const struct uavs_state *state);

/* Levels from 0 to 255, in rows that are `stride` bytes apart. */
bool uavs_camera_grey(const struct uavs_self *camera, uint8_t *grey, size_t stride);

/* Along the camera's axis; its range where a pixel sees nothing nearer. */
bool uavs_camera_depth(const struct uavs_self *camera, float *depths_m);

#define UAVS_PICTURES "grey depth events"
enum uavs_picture { UAVS_GREY_LEVELS, UAVS_DEPTH, UAVS_EVENTS };

/* Either of those, or from a camera that has events, each pixel's count in the latest frame. That
 * is negative where it grew darker. */
bool uavs_camera_read(const struct uavs_self *camera, enum uavs_picture picture, double *numbers);

/* The latest frame's events as levels: 255 where it grew brighter, and 0 where darker. */
enum { UAVS_NO_EVENT = 128 };
bool uavs_camera_signs(const struct uavs_self *camera, uint8_t *signs);

extern const struct uavs_element uavs_camera_element;
extern const struct uavs_kind uavs_camera_kind, uavs_optics_kind;

#endif
