/* What the messages of ArduPilot's own logs mean. dataflash.c finds them in a log. */
#ifndef UAVS_TELEMETRY_ARDUPILOT_H
#define UAVS_TELEMETRY_ARDUPILOT_H

#include "telemetry/autopilot.h"
#include "telemetry/topic.h"

enum uavs_ardupilot_source { UAVS_ARDUPILOT_POS, UAVS_ARDUPILOT_GPS, UAVS_ARDUPILOT_EKF };

struct uavs_ardupilot {
    struct uavs_latest latest;
    bool has_position;
    bool restarted;    /* a message was defined anew since the last position, as at a boot */
    bool gps_clock;    /* the GPS message has no time since boot, so its own time serves */
    int64_t resume_ns; /* added to times after a reboot */
    int64_t estimate_ns, height_control_ns; /* when the EKF's velocity and PSCD were last heard */
    double primary_core;
    double control_unit_m; /* of the position controller's old messages; NaN until it shows */
    double north_error_m, north_target_mps; /* from PSCN, for the PSCE that follows */
    int mode;                               /* or -1 */
    int told_mode;                          /* the last that an event gave, or -1 */
    int mission_size, next_listed;          /* of the last listing of the mission */
    int64_t listed_ns;
    struct uavs_logged_item current;
};

enum uavs_status uavs_ardupilot_start(struct uavs_ardupilot *pilot, struct uavs_intake *intake);

/* The topic of a message, which takes a struct uavs_ardupilot, or NULL. */
const struct uavs_topic *uavs_ardupilot_topic(const char *name);

/* The rest is between ardupilot.c and ardupilot_guidance.c. */

/* A topic's fields start with its times. The oldest logs have neither. */
enum { UAVS_TIME_US, UAVS_TIME_MS, UAVS_AFTER_TIMES };
#define UAVS_TIMES "TimeUS", "TimeMS"

/* The vehicle, with its clock set to the sample's time. */
struct uavs_ardupilot *uavs_ardupilot_at(void *vehicle, const struct uavs_topic_sample *sample);

extern const struct uavs_topic uavs_ardupilot_guidance[];

/* Sets the next report's waypoint and mission item. */
void uavs_ardupilot_find_waypoint(struct uavs_ardupilot *pilot);

#endif
