/* Fields are added in wire order, by falling size (mavlink.io/en/messages/common.html). */
#include "telemetry/export/teller.h"

#include <stdio.h>
#include <string.h>

#include "base/utf8.h"
#include "telemetry/bytes.h"

static const double E7_PER_DEGREE = 1e7;
static const double MILLI = 1e3;
static const double CENTI = 1e2;

static bool is_known(struct uavs_vec3 vector)
{
    return !isnan(vector.x + vector.y + vector.z);
}

static uint8_t *add(struct uavs_teller *teller, size_t size)
{
    teller->frame.length += size;
    return teller->frame.payload + teller->frame.length - size;
}

/* The nearest whole number in a range, or `unknown` for NaN. */
static int64_t whole(double number, double low, double high, int64_t unknown)
{
    return isnan(number) ? unknown : llrint(uavs_clamp(number, low, high));
}

static void add_i32(struct uavs_teller *teller, double number)
{
    uavs_put_u32(add(teller, sizeof(int32_t)), (uint32_t)whole(number, INT32_MIN, INT32_MAX, 0));
}

static void add_16(struct uavs_teller *teller, int64_t number)
{
    uavs_put_u16(add(teller, sizeof(uint16_t)), (uint16_t)number);
}

static void add_8(struct uavs_teller *teller, int64_t number)
{
    *add(teller, 1) = (uint8_t)number;
}

static void add_float(struct uavs_teller *teller, double number)
{
    uavs_put_f32(add(teller, sizeof(float)), (float)number);
}

static void add_boot_ms(struct uavs_teller *teller)
{
    uavs_put_u32(add(teller, sizeof(uint32_t)),
                 (uint32_t)((teller->report->time_ns + UAVS_NS_PER_MS / 2) / UAVS_NS_PER_MS));
}

/* Adds latitude and longitude, and gives the altitude. */
static double add_place(struct uavs_teller *teller, struct uavs_vec3 at_m)
{
    struct uavs_geodetic place = uavs_to_geodetic(teller->origin, at_m);
    add_i32(teller, place.lat_deg * E7_PER_DEGREE);
    add_i32(teller, place.lon_deg * E7_PER_DEGREE);
    return place.alt_m;
}

static void send(struct uavs_teller *teller, enum uavs_mavlink_id id)
{
    struct uavs_mavlink_frame *frame = &teller->frame;
    frame->id = id;
    teller->say(teller->context, frame);
    memset(frame->payload, 0, frame->length);
    frame->length = 0;
}

void uavs_tell_heartbeat(struct uavs_teller *teller, int rotors, struct uavs_mav_mode mode)
{
    enum { GENERIC = 0, QUADROTOR = 2, HEXAROTOR = 13, OCTOROTOR = 14 };
    enum { ARMED_FLAG = 128, STANDBY = 3, ACTIVE = 4, EMERGENCY = 6, PROTOCOL = 3 };
    bool armed = teller->report->armed != 0;
    add_i32(teller, mode.custom);
    add_8(teller, rotors < 0    ? GENERIC
                  : rotors == 6 ? HEXAROTOR
                  : rotors == 8 ? OCTOROTOR
                                : QUADROTOR);
    add_8(teller, GENERIC); /* autopilot */
    add_8(teller, mode.flags | (armed ? ARMED_FLAG : 0));
    add_8(teller, mode.emergency ? EMERGENCY : armed ? ACTIVE : STANDBY);
    add_8(teller, PROTOCOL);
    send(teller, UAVS_MAV_HEARTBEAT);
}

void uavs_tell_name(struct uavs_teller *teller, const char *name)
{
    enum { INFO = 6, TEXT_BYTES = 50 };
    add_8(teller, INFO);
    int length = (int)uavs_utf8_fit(name, TEXT_BYTES - sizeof "vehicle ");
    snprintf((char *)add(teller, TEXT_BYTES), TEXT_BYTES, "vehicle %.*s", length, name);
    send(teller, UAVS_MAV_STATUSTEXT);
}

void uavs_tell_home(struct uavs_teller *teller)
{
    if (!is_known(teller->report->home_m)) {
        return;
    }
    add_i32(teller, add_place(teller, teller->report->home_m) * MILLI);
    add(teller, 3 * sizeof(float)); /* home is the zero of the vehicle's local frame */
    add_float(teller, 1);           /* on level ground */
    add(teller, 6 * sizeof(float)); /* and has no approach */
    send(teller, UAVS_MAV_HOME_POSITION);
}

static void send_battery(struct uavs_teller *teller)
{
    const struct uavs_report *report = teller->report;
    add(teller, 3 * sizeof(uint32_t) + sizeof(uint16_t)); /* sensors and load */
    add_16(teller, whole(report->voltage_v * MILLI, 0, UINT16_MAX, UINT16_MAX));
    add_16(teller, whole(report->current_a * CENTI, 0, INT16_MAX, -1));
    add(teller, 6 * sizeof(uint16_t)); /* counts of errors */
    add_8(teller, whole(report->battery * CENTI, 0, CENTI, -1));
    send(teller, UAVS_MAV_SYS_STATUS);
}

/* Gives the yaw. */
static double send_attitude(struct uavs_teller *teller)
{
    /* The same turn, of forward-right-down in north-east-down, times the square root of 2. */
    const double *q = teller->report->attitude;
    double w = q[0] + q[3];
    double x = q[1] + q[2];
    double y = q[1] - q[2];
    double z = q[0] - q[3];
    double yaw_rad = uavs_atan2(w * z + x * y, 1 - y * y - z * z);
    add_boot_ms(teller);
    add_float(teller, uavs_atan2(w * x + y * z, 1 - x * x - y * y));
    add_float(teller, uavs_asin(uavs_clamp(w * y - z * x, -1, 1)));
    add_float(teller, yaw_rad);
    add(teller, 3 * sizeof(float)); /* rates */
    send(teller, UAVS_MAV_ATTITUDE);
    return yaw_rad;
}

static void send_target(struct uavs_teller *teller)
{
    enum { NO_POSITION = 0x007, NO_VELOCITY = 0x038, NO_ACCELERATION_OR_YAW = 0xdc0 };
    enum { FRAME_GLOBAL_INT = 5 };
    const struct uavs_report *report = teller->report;
    bool placed = is_known(report->target_position_m);
    bool moving = is_known(report->target_velocity_mps);
    struct uavs_vec3 velocity_mps = moving ? report->target_velocity_mps : (struct uavs_vec3){0};
    add_boot_ms(teller);
    add_float(teller, add_place(teller, placed ? report->target_position_m : report->position_m));
    add_float(teller, velocity_mps.y);
    add_float(teller, velocity_mps.x);
    add_float(teller, -velocity_mps.z);
    add(teller, 5 * sizeof(float));
    add_16(teller,
           NO_ACCELERATION_OR_YAW | (placed ? 0 : NO_POSITION) | (moving ? 0 : NO_VELOCITY));
    add_8(teller, FRAME_GLOBAL_INT);
    send(teller, UAVS_MAV_POSITION_TARGET_GLOBAL_INT);
}

static void send_position(struct uavs_teller *teller, const struct uavs_report *last,
                          double yaw_rad)
{
    const double turn_cdeg = 36000;
    const struct uavs_report *report = teller->report;
    /* The message cannot say "unknown", so the last step stands in. */
    struct uavs_vec3 velocity_mps = report->velocity_mps;
    if (!is_known(velocity_mps) && report->time_ns > last->time_ns) {
        velocity_mps = uavs_scale(uavs_sub(report->position_m, last->position_m),
                                  1 / uavs_seconds(report->time_ns - last->time_ns));
    }
    add_boot_ms(teller);
    add_i32(teller, add_place(teller, report->position_m) * MILLI);
    add_i32(teller, (report->position_m.z - report->home_m.z) * MILLI);
    add_16(teller, whole(velocity_mps.y * CENTI, -INT16_MAX, INT16_MAX, 0));
    add_16(teller, whole(velocity_mps.x * CENTI, -INT16_MAX, INT16_MAX, 0));
    add_16(teller, whole(-velocity_mps.z * CENTI, -INT16_MAX, INT16_MAX, 0));
    double heading_cdeg = fmod(rint(yaw_rad / UAVS_DEGREE * CENTI) + turn_cdeg, turn_cdeg);
    add_16(teller, whole(heading_cdeg, 0, turn_cdeg, UINT16_MAX));
    send(teller, UAVS_MAV_GLOBAL_POSITION_INT);
}

void uavs_tell_state(struct uavs_teller *teller, const struct uavs_report *last)
{
    const struct uavs_report *report = teller->report;
    if (!isnan(report->battery) || !isnan(report->voltage_v) || !isnan(report->current_a)) {
        send_battery(teller);
    }
    if (is_known(report->target_position_m) || is_known(report->target_velocity_mps)) {
        send_target(teller);
    }
    /* The position comes last, as a reader joins it with what came before. */
    send_position(teller, last, isnan(report->attitude[0]) ? NAN : send_attitude(teller));
}
