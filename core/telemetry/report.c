/* What readers share in filling a report. */
#include "telemetry/intake.h"

#include <string.h>

#include "base/utf8.h"

struct uavs_report uavs_blank_report(void)
{
    const struct uavs_vec3 none = {NAN, NAN, NAN};
    return (struct uavs_report){
        .position_m = none,
        .velocity_mps = none,
        .attitude = {NAN, NAN, NAN, NAN},
        .target_position_m = none,
        .target_velocity_mps = none,
        .waypoint_m = none,
        .home_m = none,
        .battery = NAN,
        .voltage_v = NAN,
        .current_a = NAN,
        .armed = NAN,
        .mission_item = NAN,
    };
}

/* Multiplies by (0, 1, 1, 0) / sqrt 2 on the left, which turns north-east-down into east-north-up,
 * and by (0, 1, 0, 0) on the right, which turns the body over. */
void uavs_attitude_from_ned(double attitude[4], const double ned[4])
{
    double w = ned[0], x = ned[1], y = ned[2], z = ned[3];
    double length = sqrt(2 * (w * w + x * x + y * y + z * z));
    double scale = length > 0 && isfinite(length) ? 1 / length : NAN;
    attitude[0] = (w + z) * scale;
    attitude[1] = (x + y) * scale;
    attitude[2] = (x - y) * scale;
    attitude[3] = (w - z) * scale;
}

void uavs_attitude_from_euler(double attitude[4], double roll_rad, double pitch_rad, double yaw_rad)
{
    double cr = uavs_cos(roll_rad / 2), sr = uavs_sin(roll_rad / 2);
    double cp = uavs_cos(pitch_rad / 2), sp = uavs_sin(pitch_rad / 2);
    double cy = uavs_cos(yaw_rad / 2), sy = uavs_sin(yaw_rad / 2);
    const double ned[4] = {cr * cp * cy + sr * sp * sy, sr * cp * cy - cr * sp * sy,
                           cr * sp * cy + sr * cp * sy, cr * cp * sy - sr * sp * cy};
    uavs_attitude_from_ned(attitude, ned);
}

char *uavs_clean_text(struct uavs_arena *arena, const char *bytes, size_t length)
{
    length = strnlen(bytes, length);
    char *text = uavs_arena_bytes(arena, bytes, length);
    if (!text) {
        return NULL;
    }
    for (size_t i = 0; i < length;) {
        uint32_t code;
        size_t good = uavs_utf8_decode(text + i, &code);
        good = uavs_is_control(code) ? 0 : good;
        if (good == 0) {
            text[i] = (uint8_t)text[i] < ' ' ? ' ' : '?';
        }
        i += good ? good : 1;
    }
    while (length > 0 && text[length - 1] == ' ') {
        text[--length] = '\0';
    }
    return text + strspn(text, " ");
}
