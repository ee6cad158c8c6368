#include "autonomy/follow.h"

#include <stdlib.h>

#include "autonomy/formation.h"
#include "autonomy/progress.h"
#include "autonomy/steering.h"
#include "base/nearest.h"

#define LEADERS "swarm station"

void uavs_follow(const struct uavs_self *self, const struct uavs_plan_step *step, double dt_s)
{
    const struct uavs_plan *plan = self->module->setup;
    struct uavs_self table = uavs_sibling(self, plan->neighbours);
    const struct uavs_peer *leader = uavs_peer_find(&table, step->leader);
    int mode = leader ? MODE_FOLLOW : MODE_WAIT;
    if (uavs_get(self, PLAN_MODE) != mode) {
        uavs_put(self, PLAN_MODE, mode);
        uavs_note(self, leader ? "follow" : "wait", "%s of the leader",
                  leader ? "news" : "no news");
    }
    if (!leader) {
        uavs_steer(self, (struct uavs_vec3){0}, uavs_steering_pace(self).acceleration_mps2, dt_s);
        return;
    }
    struct uavs_berth berth = uavs_keep_berth(self, step, leader->velocity_mps, dt_s);
    /* The target is still where it was at the update before. */
    uavs_close_on(
        self, uavs_add(uavs_peer_reckon(leader, self->now_ns - uavs_ns(dt_s)), berth.offset_m),
        uavs_add(leader->velocity_mps, berth.velocity_mps), uavs_steering_pace(self), dt_s);
}

static enum uavs_status refuse_leader(struct uavs_builder *builder, const struct uavs_node *node,
                                      const char *id)
{
    if (uavs_spec_find(builder->spec, "twin", id)) {
        return uavs_fail(
            builder->err, UAVS_EINPUT, node->where,
            "<follow> leader: %s is a twin, which cannot lead; name a swarm or a station", id);
    }
    struct uavs_nearest nearest = {.wanted = id};
    UAVS_EACH_CHILD (other, builder->spec->root) {
        if (uavs_words_find(LEADERS, other->name) >= 0 && uavs_node_text(other, "id")) {
            uavs_nearest_offer(&nearest, uavs_node_text(other, "id"));
        }
    }
    return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                     "<follow> leader: no <swarm> or <station> has the id \"%s\"; %s", id,
                     uavs_nearest_hint(&nearest));
}

/* From the spec, as the leader may be built after its followers. `suffix` is "" or ".NUMBER". */
static enum uavs_status read_member(struct uavs_builder *builder, const struct uavs_node *node,
                                    const char *id, const char *suffix, uint32_t *member)
{
    const struct uavs_node *group = uavs_spec_find(builder->spec, LEADERS, id);
    if (!group) {
        return refuse_leader(builder, node, id);
    }
    const struct uavs_element *element = uavs_registry_element(builder->registry, group->name);
    int field = uavs_field_find(element->fields, element->nfields, "count");
    struct uavs_value value;
    UAVS_TRY(uavs_read(builder, group, &element->fields[field], 1, &value));
    unsigned long count = value.given ? (unsigned long)value.number[0] : 1;
    bool numeric = suffix[0] && suffix[1] && !suffix[1 + strspn(suffix + 1, "0123456789")];
    unsigned long number = numeric ? strtoul(suffix + 1, NULL, 10) : 0;
    *member = (uint32_t)number;
    return (numeric ? number < count : !*suffix && count == 1)
               ? UAVS_OK
               : uavs_fail(builder->err, UAVS_EINPUT, node->where,
                           "<follow> leader: \"%s%s\" is not one member; use %s.0 to %s.%lu", id,
                           suffix, id, id, count - 1);
}

enum uavs_status uavs_read_leader(struct uavs_builder *builder, const struct uavs_node *node,
                                  const char *text, struct uavs_module *plan, uint64_t *key)
{
    const char *swarm = plan->system->name;
    size_t length = strcspn(text, ".");
    const char *id = uavs_arena_bytes(builder->arena, text, length);
    struct uavs_plan *setup = uavs_plan_setup(plan, builder->arena);
    if (!id || !setup) {
        return uavs_no_memory(builder->err);
    }
    if (!uavs_spec_find(builder->spec, "swarm", swarm)) {
        return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                         "only a swarm can <follow>, and %s is none; use other steps", swarm);
    }
    uint32_t member = 0;
    UAVS_TRY(read_member(builder, node, id, text + length, &member));
    if (!uavs_hears_of(builder, swarm, id)) {
        return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                         "%s would never learn where %s is; add a <flow from=\"%s\" to=\"%s\"> "
                         "that holds <motion/>",
                         swarm, text, id, swarm);
    }
    *key = uavs_peer_key(uavs_hash_text(0, id), member);
    return uavs_build_neighbours(builder, plan->system, &setup->neighbours);
}
