/* What readers share in filling a report. */
#include "telemetry/intake.h"

#include <string.h>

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

/* The length of the printable character at `at`, or 0 (RFC 3629, section 4). */
static size_t printable_length(const uint8_t *at, size_t size)
{
    static const struct {
        uint8_t first_low, first_high, second_low, second_high, length;
    } ranges[] = {
        {0xC2, 0xC2, 0xA0, 0xBF, 2}, {0xC3, 0xDF, 0x80, 0xBF, 2}, {0xE0, 0xE0, 0xA0, 0xBF, 3},
        {0xE1, 0xEC, 0x80, 0xBF, 3}, {0xED, 0xED, 0x80, 0x9F, 3}, {0xEE, 0xEF, 0x80, 0xBF, 3},
        {0xF0, 0xF0, 0x90, 0xBF, 4}, {0xF1, 0xF3, 0x80, 0xBF, 4}, {0xF4, 0xF4, 0x80, 0x8F, 4},
    };
    if (at[0] >= ' ' && at[0] <= '~') {
        return 1;
    }
    for (size_t i = 0; i < UAVS_COUNT(ranges); i++) {
        size_t length = ranges[i].length;
        if (length <= size && at[0] >= ranges[i].first_low && at[0] <= ranges[i].first_high &&
            at[1] >= ranges[i].second_low && at[1] <= ranges[i].second_high) {
            for (size_t k = 2; k < length; k++) {
                if ((at[k] & 0xC0) != 0x80) {
                    return 0;
                }
            }
            return length;
        }
    }
    return 0;
}

char *uavs_clean_text(struct uavs_arena *arena, const char *bytes, size_t length)
{
    length = strnlen(bytes, length);
    char *text = uavs_arena_bytes(arena, bytes, length);
    if (!text) {
        return NULL;
    }
    for (size_t i = 0; i < length;) {
        size_t good = printable_length((const uint8_t *)text + i, length - i);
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
