/* The formats that a ULog defines: "name:type field;type[n] field;", where a type may be a format.
 */
#ifndef UAVS_TELEMETRY_ULOG_LAYOUT_H
#define UAVS_TELEMETRY_ULOG_LAYOUT_H

#include "base/memory.h"
#include "telemetry/topic.h"

/* Start from {0}, and free the arena. */
struct uavs_ulog_formats {
    struct uavs_arena arena;
    struct uavs_ulog_format *all;
    size_t count;
};

/* False if memory runs out. */
bool uavs_ulog_define(struct uavs_ulog_formats *formats, const char *text, size_t length);

/* The sizes that a message may have: final padding can be left out. */
struct uavs_ulog_size {
    size_t least, most;
};

/* Finds the fields of the binding's topic, if it has one, in the format `name`. False if that or
 * a format within it is undefined, malformed or too large for a record. */
bool uavs_ulog_lay_out(struct uavs_ulog_formats *formats, const char *name,
                       struct uavs_topic_layout *binding, struct uavs_ulog_size *size);

/* The slot, at offset 0, of a basic type. False if it is not one. */
bool uavs_ulog_basic_type(const char *type, size_t length, struct uavs_slot *slot);

#endif
