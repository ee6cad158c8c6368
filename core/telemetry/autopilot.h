/* What the readers of autopilots' logs share. Such a log is a stream of separate messages, so a
 * reader keeps the latest of each and makes a report whenever a position arrives. */
#ifndef UAVS_TELEMETRY_AUTOPILOT_H
#define UAVS_TELEMETRY_AUTOPILOT_H

#include "telemetry/intake.h"

/* The parts of a report that go stale. */
enum uavs_perishable {
    UAVS_HEARD_VELOCITY,
    UAVS_HEARD_ATTITUDE,
    UAVS_HEARD_LEVEL_TARGET,
    UAVS_HEARD_HEIGHT_TARGET,
    UAVS_HEARD_WAYPOINT, /* only if it is streamed */
    UAVS_PERISHABLES,
};

/* All times are on the log's clock. */
struct uavs_latest {
    struct uavs_intake *intake;
    struct uavs_track *track;
    struct uavs_report report; /* its time and position are those of the last position */
    int64_t now_ns;            /* of the message in hand */
    int64_t fresh_ns;          /* how long a perishable part lasts */
    int64_t heard_ns[UAVS_PERISHABLES];
    bool streams_waypoint;
};

enum uavs_status uavs_latest_start(struct uavs_latest *latest, struct uavs_intake *intake,
                                   const char *id, int64_t fresh_ns);
bool uavs_latest_is_fresh(const struct uavs_latest *latest, int64_t heard_ns);

static inline void uavs_latest_hear(struct uavs_latest *latest, enum uavs_perishable part)
{
    latest->heard_ns[part] = latest->now_ns;
}

/* Reports a position, as of now. */
enum uavs_status uavs_latest_commit(struct uavs_latest *latest, struct uavs_vec3 position);

/* The place that is `offset_m` from where the vehicle is now; NaN without a fresh position. */
struct uavs_vec3 uavs_latest_nearby(const struct uavs_latest *latest, struct uavs_vec3 offset_m);

/* Takes a bearing and a distance from the vehicle as its waypoint. */
void uavs_latest_aim(struct uavs_latest *latest, double bearing_deg, double distance_m);

enum uavs_status uavs_latest_event(struct uavs_latest *latest, const char *kind, const char *text);

/* As an event that also breaks the track. */
enum uavs_status uavs_latest_break(struct uavs_latest *latest, const char *kind, const char *text);

/* A line from the autopilot: an event, which may also name a failsafe or the airframe. */
enum uavs_status uavs_latest_status(struct uavs_latest *latest, const char *text, size_t length);

/* Notes a parameter of PX4 or ArduPilot if it tells the id, the airframe or the battery. */
enum uavs_status uavs_latest_parameter(struct uavs_latest *latest, const char *name, size_t length,
                                       double value);

/* A mission item from MAVLink's fields; `frame` is a MAV_FRAME. */
struct uavs_logged_item uavs_mission_item(int number, int command, int frame,
                                          const double params[4], struct uavs_vec3 place);

/* Takes the items from `size` on out of a mission that had `*old_size`, and updates that. */
enum uavs_status uavs_latest_cut_mission(struct uavs_latest *latest, int *old_size, int size);

/* A track's `rotors` for a MAV_TYPE. */
int uavs_rotors_of(int mav_type);

/* Taken to be so until the log says otherwise. */
static inline bool uavs_is_copter(const struct uavs_latest *latest)
{
    return latest->track->rotors >= 0;
}

enum uavs_copter_mode {
    UAVS_COPTER_STABILIZE = 0,
    UAVS_COPTER_ACRO = 1,
    UAVS_COPTER_AUTO = 3,
    UAVS_COPTER_GUIDED = 4,
    UAVS_COPTER_RTL = 6,
    UAVS_COPTER_DRIFT = 11,
    UAVS_COPTER_SMART_RTL = 21,
    UAVS_PLANE_AUTO = 10, /* also a rover's */
};

/* The name of a mode of ArduCopter, or NULL. */
const char *uavs_copter_mode_name(int64_t mode);
int uavs_copter_mode_named(const char *name, size_t length); /* or -1 */
bool uavs_copter_mode_has_waypoint(int64_t mode);

/* An event for a change of mode. `name` may be NULL. */
enum uavs_status uavs_latest_mode(struct uavs_latest *latest, const char *name, int64_t mode);

static inline struct uavs_vec3 uavs_from_ned(double north, double east, double down)
{
    return (struct uavs_vec3){east, north, 0 - down};
}

/* A count of `unit_ns` as nanoseconds. One that is absurd gives a time that the intake refuses. */
int64_t uavs_log_time_ns(double count, int64_t unit_ns);
int64_t uavs_log_time_after(int64_t time_ns, int64_t step_ns);

/* A number that should be a small whole one, or -1. */
static inline int uavs_code(double number)
{
    return number >= 0 && number <= INT32_MAX ? (int)number : -1;
}

#endif
