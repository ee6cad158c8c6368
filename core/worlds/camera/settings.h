/* What the files of the camera share. */
#ifndef UAVS_WORLDS_CAMERA_SETTINGS_H
#define UAVS_WORLDS_CAMERA_SETTINGS_H

#include "worlds/camera/retina.h"
#include "worlds/camera/shading.h"

enum { ID, WIDTH, HEIGHT, RATE, FOV, PAN, PITCH, MOUNT, RANGE, TEXTURE, EXPOSURE, THRESHOLD };
enum { BEGUN = THRESHOLD + 1, POSITION, ATTITUDE, YAW };
enum { ON_BODY, ON_GIMBAL };

struct uavs_camera_setup {
    struct uavs_texture pattern;
    struct uavs_log_levels sensitivity;
};

#endif
