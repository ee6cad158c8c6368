#include "telemetry/topic.h"

#include "base/text.h"
#include "telemetry/bytes.h"

#include <math.h>

const struct uavs_topic *uavs_topic_named(const struct uavs_topic *topics, const char *name)
{
    for (; topics->names; topics++) {
        if (uavs_words_find(topics->names, name) >= 0) {
            return topics;
        }
    }
    return NULL;
}

void uavs_topic_offer(struct uavs_topic_layout *binding, const char *name, struct uavs_slot slot)
{
    for (size_t i = 0; binding->topic && i < UAVS_MAX_FIELDS; i++) {
        if (binding->slots[i].type == UAVS_SCALAR_NONE &&
            uavs_words_find(binding->topic->fields[i], name) >= 0) {
            binding->slots[i] = slot;
        }
    }
}

static bool is_within(const struct uavs_slot *slot, size_t size)
{
    return slot->offset <= size && slot->size <= size - slot->offset;
}

static double read_scalar(enum uavs_scalar type, const uint8_t *at)
{
    switch (type) {
    case UAVS_SCALAR_I8:
        return (int8_t)*at;
    case UAVS_SCALAR_U8:
        return *at;
    case UAVS_SCALAR_I16:
        return uavs_i16_at(at);
    case UAVS_SCALAR_U16:
        return uavs_u16_at(at);
    case UAVS_SCALAR_I32:
        return uavs_i32_at(at);
    case UAVS_SCALAR_U32:
        return uavs_u32_at(at);
    case UAVS_SCALAR_I64:
        return (double)(int64_t)uavs_u64_at(at);
    case UAVS_SCALAR_U64:
        return (double)uavs_u64_at(at);
    case UAVS_SCALAR_F32:
        return uavs_f32_at(at);
    case UAVS_SCALAR_F64:
        return uavs_f64_at(at);
    default:
        return NAN;
    }
}

double uavs_slot_read(const struct uavs_slot *slot, const uint8_t *bytes, size_t size)
{
    return is_within(slot, size) ? read_scalar(slot->type, bytes + slot->offset) * slot->scale
                                 : NAN;
}

enum uavs_status uavs_topic_hear(const struct uavs_topic_layout *binding, void *vehicle,
                                 const uint8_t *bytes, size_t size)
{
    struct uavs_topic_sample sample = {.slots = binding->slots};
    for (size_t i = 0; i < UAVS_MAX_FIELDS; i++) {
        const struct uavs_slot *slot = &binding->slots[i];
        sample.value[i] = slot->type == UAVS_SCALAR_NONE ? NAN : uavs_slot_read(slot, bytes, size);
        if (slot->type == UAVS_SCALAR_TEXT && is_within(slot, size)) {
            sample.text = (const char *)bytes + slot->offset;
            sample.text_length = slot->size;
        }
    }
    return binding->topic->hear(vehicle, &sample);
}
