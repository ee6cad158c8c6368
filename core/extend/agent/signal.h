/* A signal: numbers about a vehicle or its run, which an agent observes, is rewarded by, or ends
 * on. Each is a module of the swarm, so a draw can set its figures without compiling again. */
#ifndef UAVS_EXTEND_AGENT_SIGNAL_H
#define UAVS_EXTEND_AGENT_SIGNAL_H

#include "engine/state.h"
#include "extend/rangefinder.h"
#include "model/builder.h"

enum { UAVS_WIDEST_SIGNAL = UAVS_MOST_BEAMS, UAVS_MOST_OTHERS = 32 };

#define UAVS_FRAME_CHOICES "world body"

enum uavs_signal_frame { UAVS_WORLD_FRAME, UAVS_BODY_FRAME };

enum {
    SIGNAL_ID,
    SIGNAL_OF,
    SIGNAL_METRIC,
    SIGNAL_VALUE,
    SIGNAL_COUNT,
    SIGNAL_FROM,
    SIGNAL_FRAME,
    SIGNAL_PARTS,
    SIGNAL_TAKE,
    SIGNAL_CAMERA,
    SIGNAL_FIELDS
};

/* The table of each kind of signal begins with these. */
/* clang-format off */
#define UAVS_SIGNAL_ROWS \
    [SIGNAL_ID] = {"id", "its name for --set", .type = UAVS_ID}, \
    [SIGNAL_OF] = {"of", "a sense, such as position, velocity, ranges or others; or MODULE.FIELD", \
                   .type = UAVS_TEXT}, \
    [SIGNAL_METRIC] = {"metric", "or a metric of the run so far, such as collisions", \
                       .type = UAVS_TEXT}, \
    [SIGNAL_VALUE] = {"value", "or a plain number", .role = UAVS_PARAMETER}, \
    [SIGNAL_COUNT] = {"count", "of the nearest others", .type = UAVS_WHOLE, .fallback = "1", \
                      .min = 1, .max = UAVS_MOST_OTHERS}, \
    [SIGNAL_FROM] = {"from", "what is subtracted from a vector, such as a goal from a position", \
                     .role = UAVS_PARAMETER, .unit = "m", .width = 3, .fallback = "0 0 0"}, \
    [SIGNAL_FRAME] = {"frame", "of a vector: east, north and up, or ahead, left and up", \
                      .type = UAVS_CHOICE, .choices = UAVS_FRAME_CHOICES, .fallback = "world"}, \
    [SIGNAL_PARTS] = {"parts", "which of its numbers to keep: x, y and z, or their places from 0", \
                      .type = UAVS_TEXT}, \
    [SIGNAL_TAKE] = {"take", "each of those, or one number made from them", .type = UAVS_CHOICE, \
                     .choices = "each length min max mean", .fallback = "each"}, \
    [SIGNAL_CAMERA] = {"camera", "the id of the one that grey, depth or events comes from", \
                       .type = UAVS_TEXT}
/* clang-format on */

struct uavs_agent_signal {
    const struct uavs_node *node;
    const struct uavs_module *module, *helm;
    size_t width;

    /* The rest is the signal's own. */
    int source, take;
    const struct uavs_module *owner; /* of the field, the metric, the beams or the image */
    size_t index;                    /* of that field or metric */
    size_t raw_width;
    bool moves, turns;
    size_t *parts; /* NULL for all */
    size_t nparts;
    const struct uavs_module **bodies; /* of the others */
    size_t nbodies;
};

/* Adds the module of an <observe>, <reward> or <end> to the helm's swarm. */
enum uavs_status uavs_signal_build(struct uavs_builder *builder, const struct uavs_node *node,
                                   const struct uavs_kind *kind, const struct uavs_module *helm,
                                   struct uavs_agent_signal *signal);

/* Finds its source and sets its width, once the model is linked. */
enum uavs_status uavs_signal_resolve(struct uavs_builder *builder,
                                     struct uavs_agent_signal *signal);

/* Whether it is the same for every vehicle, and costly enough to be read just once. */
bool uavs_signal_is_shared(const struct uavs_agent_signal *signal);

/* Whether it is read from a camera, and so may be wider than UAVS_WIDEST_SIGNAL. */
bool uavs_signal_is_image(const struct uavs_agent_signal *signal);

/* Gives `width` numbers, for the vehicle that has this instance of any module. `numbers` has room
 * for the widest signal, or for an image's `width`. A metric without a value is NaN. */
void uavs_signal_read(const struct uavs_agent_signal *signal, const struct uavs_self *vehicle,
                      double *numbers);

/* The level unit vector that the helm's vehicle believes it faces along. */
struct uavs_vec3 uavs_ahead_of(const struct uavs_self *helm);

#endif
