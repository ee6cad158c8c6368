/* What sight and hearing share. A sensor looks at exact times, whatever the tick, and each look
 * detects each of its targets with some chance. */
#ifndef UAVS_WORLDS_PERCEPTION_SENSOR_H
#define UAVS_WORLDS_PERCEPTION_SENSOR_H

#include "engine/event.h"
#include "model/elements.h"
#include "worlds/perception/company.h"
#include "worlds/perception/pairs.h"

enum {
    SENSOR_ID,
    SENSOR_FOR,
    SENSOR_OF,
    SENSOR_EVERY,
    SENSOR_EXPIRY,
    SENSOR_ERROR,
    SENSOR_VELOCITY,
    SENSOR_FALSE_EVERY,
    SENSOR_LUCK,
    SENSOR_FALSE_LUCK,
    SENSOR_FIELDS,
};

/* clang-format off */
#define UAVS_SPAN .role = UAVS_PARAMETER, .unit = "s", .min = 1e-3, .max = UAVS_LONGEST_TIME_S
#define UAVS_SENSOR_ROWS \
    [SENSOR_ID] = {"id", "its name, and that of its module", .type = UAVS_ID, .required = true}, \
    [SENSOR_FOR] = {"for", "the groups or sides whose members have one", UAVS_COMPANY_TYPE, \
                    .required = true}, \
    [SENSOR_OF] = {"of", "those that it can detect; by default the other sides", UAVS_COMPANY_TYPE}, \
    [SENSOR_EVERY] = {"every", "the time between looks", UAVS_SPAN, .fallback = "1s"}, \
    [SENSOR_EXPIRY] = {"expiry", "the age at which a detection is forgotten", UAVS_SPAN, \
                       .fallback = "10s"}, \
    [SENSOR_ERROR] = {"error", "the standard deviation of each coordinate of a detection", \
                      .role = UAVS_PARAMETER, .unit = "m", .fallback = "0", .max = 1e5}, \
    [SENSOR_VELOCITY] = {"with-velocity", "a detection also gives the target's velocity", \
                         .role = UAVS_PARAMETER, .type = UAVS_FLAG, .fallback = "false"}, \
    [SENSOR_FALSE_EVERY] = {"false-every", "the mean time between false alarms; 0 for none", \
                            .role = UAVS_PARAMETER, .unit = "s", .fallback = "0", \
                            .max = UAVS_LONGEST_TIME_S}, \
    [SENSOR_LUCK] = {"luck", "draws the phase and the detections", .role = UAVS_STATE, \
                     .type = UAVS_STREAM}, \
    [SENSOR_FALSE_LUCK] = {"false-luck", "draws the false alarms", .role = UAVS_STATE, \
                           .type = UAVS_STREAM}
/* clang-format on */

/* What a sensor covers at present. Its field spans half of each angle to either side of `ahead`. */
struct uavs_coverage {
    struct uavs_vec3 place_m;
    struct uavs_vec3 ahead, left, up; /* unit vectors */
    double wide_rad, high_rad;
    double reach_m; /* of sight, the farthest; of hearing, where half of the looks succeed */
};

/* For a unit vector from its place. */
bool uavs_is_in_field(const struct uavs_coverage *coverage, struct uavs_vec3 direction);

/* False, for a module that is no sensor. */
bool uavs_sensor_coverage(const struct uavs_self *self, struct uavs_coverage *coverage);

/* The way in which a sensor senses. */
struct uavs_sense {
    const struct uavs_kind *kind;
    /* Adds to a coverage that has its place. */
    void (*cover)(const struct uavs_self *self, struct uavs_coverage *coverage);
    /* Whether a look detects a presence, given a uniform draw. It may set the class of a sound. */
    bool (*detects)(const struct uavs_self *self, const struct uavs_coverage *coverage,
                    const struct uavs_self *target, double draw, const char **sound);
    /* The range beyond which it detects none of a group, whose members look this large at most. */
    double (*horizon_m)(const struct uavs_self *self, const struct uavs_module *presence,
                        double largest);
    /* Completes and checks the setup. */
    enum uavs_status (*settle)(struct uavs_builder *builder, const struct uavs_node *node,
                               struct uavs_module *module);
    /* The class of a false alarm that is taken for this presence. May be NULL. */
    const char *(*mishear)(const struct uavs_module *module, const struct uavs_module *target);
};

/* A sensor's setup. */
struct uavs_sensor {
    const struct uavs_sense *sense;
    const struct uavs_module *presence, *contacts;
    struct uavs_company targets;
    struct uavs_module **scores;     /* by target */
    struct uavs_point_pairs chances; /* of sight */
};

void uavs_sensor_start(const struct uavs_self *self);
void uavs_sensor_look(const struct uavs_self *self, const struct uavs_event *event);

enum uavs_status uavs_build_sensor(struct uavs_builder *builder, const struct uavs_node *node,
                                   const struct uavs_sense *sense);

/* Sets an instance's first timer, at a random time within `every_s`. */
void uavs_post_phase(const struct uavs_self *self, int stream, double every_s);

#endif
