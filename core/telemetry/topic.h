/* Messages of logs that describe their own layout (ULog and DataFlash).
 *
 * A topic lists the fields that we want by name. The container finds them in the log's definitions
 * once, and then hands each message to the topic as plain numbers. */
#ifndef UAVS_TELEMETRY_TOPIC_H
#define UAVS_TELEMETRY_TOPIC_H

#include "base/error.h"

#include <stdint.h>

enum { UAVS_MAX_FIELDS = 20 };

enum uavs_scalar {
    UAVS_SCALAR_NONE, /* the log lacks the field */
    UAVS_SCALAR_I8,
    UAVS_SCALAR_U8,
    UAVS_SCALAR_I16,
    UAVS_SCALAR_U16,
    UAVS_SCALAR_I32,
    UAVS_SCALAR_U32,
    UAVS_SCALAR_I64,
    UAVS_SCALAR_U64,
    UAVS_SCALAR_F32,
    UAVS_SCALAR_F64,
    UAVS_SCALAR_TEXT,
};

/* Where a field is in a message. */
struct uavs_slot {
    enum uavs_scalar type;
    size_t offset, size;
    size_t column; /* in a line of text */
    double scale;
};

struct uavs_topic_sample {
    const struct uavs_slot *slots;
    double value[UAVS_MAX_FIELDS]; /* NaN for what the log lacks */
    const char *text;              /* of the one field that is text, or NULL */
    size_t text_length;
};

struct uavs_topic {
    const char *names; /* a list of words, as releases differ; so is each field */
    enum uavs_status (*hear)(void *vehicle, const struct uavs_topic_sample *sample);
    const char *fields[UAVS_MAX_FIELDS];
};

/* A topic as one log lays it out. */
struct uavs_topic_layout {
    const struct uavs_topic *topic; /* NULL if we have no use for the message */
    struct uavs_slot slots[UAVS_MAX_FIELDS];
};

/* `topics` ends with one that has no names. NULL if none is called `name`. */
const struct uavs_topic *uavs_topic_named(const struct uavs_topic *topics, const char *name);

/* Offers the log's field `name` to the topic. */
void uavs_topic_offer(struct uavs_topic_layout *binding, const char *name, struct uavs_slot slot);

/* NaN unless the field is a number within the `size` bytes. */
double uavs_slot_read(const struct uavs_slot *slot, const uint8_t *bytes, size_t size);

/* Hands the topic a binary message. */
enum uavs_status uavs_topic_hear(const struct uavs_topic_layout *binding, void *vehicle,
                                 const uint8_t *bytes, size_t size);

static inline bool uavs_topic_sample_has(const struct uavs_topic_sample *sample, size_t field)
{
    return sample->slots[field].type != UAVS_SCALAR_NONE;
}

/* The field, or `otherwise` where it is lacking or NaN. */
static inline double uavs_topic_sample_or(const struct uavs_topic_sample *sample, size_t field,
                                          double otherwise)
{
    double value = sample->value[field];
    return __builtin_isnan(value) ? otherwise : value;
}

#endif
