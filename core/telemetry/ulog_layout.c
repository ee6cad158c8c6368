#include "telemetry/ulog_layout.h"

#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_FORMATS = 4096,
    MAX_DEPTH = 8,
    MAX_NAME = 128,
    WANTED_ELEMENTS = 4, /* no topic reads further into an array */
};

struct uavs_ulog_format {
    const char *name, *fields;
    bool measured; /* or being measured, with no size yet: so one that holds itself is refused */
    struct uavs_ulog_size size;
};

/* One "type[count] name;" of a format. Start from {.rest = fields}. */
struct field {
    const char *rest;
    const char *type, *name;
    size_t type_length, name_length;
    size_t count;
    bool array;
};

bool uavs_ulog_define(struct uavs_ulog_formats *formats, const char *text, size_t length)
{
    if (formats->count == MAX_FORMATS || !memchr(text, ':', strnlen(text, length))) {
        return true;
    }
    char *copy = uavs_arena_bytes(&formats->arena, text, length);
    struct uavs_ulog_format *format =
        copy ? UAVS_APPEND(&formats->arena, formats->all, formats->count) : NULL;
    if (!format) {
        return false;
    }
    size_t colon = strcspn(copy, ":");
    copy[colon] = '\0';
    *format = (struct uavs_ulog_format){.name = copy, .fields = copy + colon + 1};
    return true;
}

bool uavs_ulog_basic_type(const char *type, size_t length, struct uavs_slot *slot)
{
    static const struct {
        const char *name;
        enum uavs_scalar type;
        size_t size;
    } types[] = {
        {"float", UAVS_SCALAR_F32, 4},   {"double", UAVS_SCALAR_F64, 8},
        {"bool", UAVS_SCALAR_U8, 1},     {"char", UAVS_SCALAR_U8, 1},
        {"int8_t", UAVS_SCALAR_I8, 1},   {"uint8_t", UAVS_SCALAR_U8, 1},
        {"int16_t", UAVS_SCALAR_I16, 2}, {"uint16_t", UAVS_SCALAR_U16, 2},
        {"int32_t", UAVS_SCALAR_I32, 4}, {"uint32_t", UAVS_SCALAR_U32, 4},
        {"int64_t", UAVS_SCALAR_I64, 8}, {"uint64_t", UAVS_SCALAR_U64, 8},
    };
    const struct uavs_words given = {.word = type, .length = length};
    for (size_t i = 0; i < UAVS_COUNT(types); i++) {
        if (uavs_words_is(&given, types[i].name)) {
            *slot = (struct uavs_slot){.type = types[i].type, .size = types[i].size, .scale = 1};
            return true;
        }
    }
    return false;
}

static bool next_field(struct field *field)
{
    const char *at = field->rest + strspn(field->rest, "; ");
    size_t length = strcspn(at, ";");
    size_t declared = strcspn(at, " ;");
    field->type = at;
    field->type_length = strcspn(at, "[ ;");
    field->array = at[field->type_length] == '[';
    field->count = field->array ? strtoul(at + field->type_length + 1, NULL, 10) : 1;
    field->name = at + declared + (declared < length);
    field->name_length = (size_t)(at + length - field->name);
    field->rest = at + length;
    return length > 0;
}

static struct uavs_ulog_format *find(const struct uavs_ulog_formats *formats, const char *name,
                                     size_t length)
{
    const struct uavs_words given = {.word = name, .length = length};
    for (size_t i = 0; i < formats->count; i++) {
        if (uavs_words_is(&given, formats->all[i].name)) {
            return &formats->all[i];
        }
    }
    return NULL;
}

/* The format's full size, or 0 if it is faulty. */
static size_t measure(struct uavs_ulog_formats *formats, struct uavs_ulog_format *format, int depth)
{
    if (!format || format->measured || depth > MAX_DEPTH) {
        return format ? format->size.most : 0;
    }
    format->measured = true;
    struct uavs_ulog_size size = {0, 0};
    for (struct field field = {.rest = format->fields}; next_field(&field);) {
        struct uavs_slot slot;
        if (!uavs_ulog_basic_type(field.type, field.type_length, &slot)) {
            slot.size = measure(formats, find(formats, field.type, field.type_length), depth + 1);
        }
        if (slot.size == 0 || field.count > (UINT16_MAX - size.most) / slot.size) {
            return 0;
        }
        size.most += slot.size * field.count;
        if (strncmp(field.name, "_padding", strlen("_padding")) != 0) {
            size.least = size.most;
        }
    }
    format->size = size;
    return size.most;
}

static void offer_elements(struct uavs_topic_layout *binding, const char *name,
                           const struct field *field, struct uavs_slot slot)
{
    if (!field->array) {
        uavs_topic_offer(binding, name, slot);
    }
    for (size_t i = 0; field->array && i < field->count && i < WANTED_ELEMENTS; i++) {
        char element[MAX_NAME + sizeof "[0]"];
        snprintf(element, sizeof element, "%s[%zu]", name, i);
        uavs_topic_offer(binding, element, slot);
        slot.offset += slot.size;
    }
}

/* Whether some field of the topic starts with `prefix`. */
static bool wants_within(const struct uavs_topic *topic, const char *prefix)
{
    for (size_t i = 0; i < UAVS_MAX_FIELDS && topic->fields[i]; i++) {
        if (strncmp(topic->fields[i], prefix, strlen(prefix)) == 0) {
            return true;
        }
    }
    return false;
}

/* Offers the fields of a format that has been measured. Those within another are "outer.inner". */
static void offer_fields(const struct uavs_ulog_formats *formats,
                         const struct uavs_ulog_format *format, const char *prefix, size_t offset,
                         struct uavs_topic_layout *binding)
{
    for (struct field field = {.rest = format->fields}; next_field(&field);) {
        struct uavs_slot slot = {0};
        bool basic = uavs_ulog_basic_type(field.type, field.type_length, &slot);
        const struct uavs_ulog_format *inner =
            basic ? NULL : find(formats, field.type, field.type_length);
        char name[MAX_NAME];
        snprintf(name, sizeof name, "%s%.*s%s", prefix, (int)field.name_length, field.name,
                 basic ? "" : ".");
        slot.offset = offset;
        if (basic) {
            offer_elements(binding, name, &field, slot);
        } else if (inner && wants_within(binding->topic, name)) {
            offer_fields(formats, inner, name, offset, binding);
        }
        offset += (inner ? inner->size.most : slot.size) * field.count;
    }
}

bool uavs_ulog_lay_out(struct uavs_ulog_formats *formats, const char *name,
                       struct uavs_topic_layout *binding, struct uavs_ulog_size *size)
{
    struct uavs_ulog_format *format = find(formats, name, strlen(name));
    if (!format || measure(formats, format, 0) == 0) {
        return false;
    }
    *size = format->size;
    if (binding->topic) {
        offer_fields(formats, format, "", 0, binding);
    }
    return true;
}
