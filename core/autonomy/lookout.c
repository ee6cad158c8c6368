#include "autonomy/lookout.h"

#include "autonomy/peers.h"
#include "engine/audit.h"
#include "engine/heap.h"
#include "worlds/obstacle.h"

static struct uavs_lookout_entry *entry_at(const struct uavs_self *self, int64_t index)
{
    return index ? uavs_heap_at(uavs_pool_of(self->state, self->module, 0), index) : NULL;
}

static int64_t first_of(const struct uavs_self *self)
{
    return (int64_t)uavs_get(self, LOOKOUT_FIRST);
}

#define EACH_ENTRY(entry, self)                                                         \
    for (struct uavs_lookout_entry * (entry) = entry_at(self, first_of(self)); (entry); \
         (entry) = entry_at(self, (entry)->next))

/* Finds or adds the entry with a key, which is after `*index` or 0, and moves that on to it. */
static struct uavs_lookout_entry *seek(const struct uavs_self *self, int64_t *index, uint64_t key)
{
    int64_t before = *index;
    *index = before ? entry_at(self, before)->next : first_of(self);
    for (; *index && entry_at(self, *index)->key < key; *index = entry_at(self, before)->next) {
        before = *index;
    }
    if (*index && entry_at(self, *index)->key == key) {
        return entry_at(self, *index);
    }
    int64_t next = *index;
    if (!(*index = uavs_heap_take(self->state, uavs_pool_of(self->state, self->module, 0)))) {
        return NULL;
    }
    if (before) {
        entry_at(self, before)->next = *index;
    } else {
        uavs_put(self, LOOKOUT_FIRST, (double)*index);
    }
    *entry_at(self, *index) = (struct uavs_lookout_entry){next, .key = key};
    return entry_at(self, *index);
}

/* A neighbour is no hazard until its update expires. */
static void listen_for_neighbours(const struct uavs_self *self, const struct uavs_self *table)
{
    int64_t index = 0;
    UAVS_EACH_PEER (peer, table) {
        struct uavs_lookout_entry *entry = seek(self, &index, peer->key);
        if (!entry) {
            break;
        }
        entry->system = peer->system;
        entry->member = peer->member;
        entry->due_ns = peer->expiry_ns;
        entry->is_hazard = false;
        entry->sphere =
            (struct uavs_hazard){peer->position_m, uavs_setting(self->module, LOOKOUT_LOST_RADIUS)};
    }
}

/* A vehicle sees where one is from itself, so it places that with its own error. Tells whether one
 * that was known has moved or changed. */
static bool see(const struct uavs_self *self, struct uavs_vec3 eye_m, struct uavs_vec3 error_m,
                const struct uavs_module *module)
{
    struct uavs_self obstacle = uavs_world_self(self->state, module);
    struct uavs_hazard sphere = {uavs_get3(&obstacle, OBSTACLE_POSITION),
                                 uavs_get(&obstacle, OBSTACLE_RADIUS)};
    struct uavs_vec3 way_m = uavs_sub(sphere.centre_m, eye_m);
    double distance_m = uavs_length(way_m), gap_m = distance_m - sphere.radius_m;
    if (gap_m > uavs_setting(self->module, LOOKOUT_SIGHT) || gap_m <= 0 ||
        uavs_site_blocks(self->state->graph->site, eye_m,
                         uavs_add(eye_m, uavs_scale(way_m, gap_m / distance_m)))) {
        return false;
    }
    struct uavs_lookout_entry *entry = seek(self, &(int64_t){0}, module->system->key);
    if (!entry) {
        return false;
    }
    sphere.centre_m = uavs_add(sphere.centre_m, error_m);
    bool changed = uavs_length(uavs_sub(entry->sphere.centre_m, sphere.centre_m)) > 0 ||
                   entry->sphere.radius_m != sphere.radius_m;
    entry->system = module->system->index;
    entry->sphere = sphere;
    return changed;
}

bool uavs_look_out(const struct uavs_self *self, struct uavs_vec3 eye_m,
                   struct uavs_vec3 believed_m, const struct uavs_module *neighbours)
{
    const struct uavs_graph *graph = self->state->graph;
    bool news = false;
    if (neighbours && uavs_setting(self->module, LOOKOUT_LOST_RADIUS) > 0) {
        struct uavs_self table = uavs_sibling(self, neighbours);
        listen_for_neighbours(self, &table);
    }
    for (size_t i = 0; uavs_setting(self->module, LOOKOUT_SIGHT) > 0 && i < graph->nsystems; i++) {
        const struct uavs_system *system = graph->systems[i];
        news |= system->nmodules > 0 && system->modules[0]->kind == &uavs_obstacle_kind &&
                see(self, eye_m, uavs_sub(believed_m, eye_m), system->modules[0]);
    }
    EACH_ENTRY(entry, self)
    {
        if (!entry->is_hazard && entry->due_ns <= self->now_ns) {
            struct uavs_vec3 at_m = entry->sphere.centre_m;
            entry->is_hazard = news = true;
            uavs_note(self, "hazard", "%s at %.1f %.1f %.1f",
                      uavs_member_name(graph->systems[entry->system], (uint32_t)entry->member).text,
                      uavs_tenths(at_m.x), uavs_tenths(at_m.y), uavs_tenths(at_m.z));
        }
    }
    return news;
}

size_t uavs_known_hazards(const struct uavs_self *self, struct uavs_vec3 at_m, double room_m,
                          struct uavs_hazard **hazards)
{
    size_t count = 0, capacity = 0;
    *hazards = NULL;
    EACH_ENTRY(entry, self)
    {
        if (!entry->is_hazard) {
            continue;
        }
        if (!UAVS_RESERVE(*hazards, capacity, count + 1)) {
            uavs_state_fail(self->state, "out of memory");
            break;
        }
        struct uavs_hazard sphere = entry->sphere;
        sphere.radius_m =
            uavs_min(sphere.radius_m, uavs_length(uavs_sub(sphere.centre_m, at_m)) - room_m);
        (*hazards)[count++] = sphere;
    }
    return count;
}

bool uavs_lookout_audit(struct uavs_audit *audit, const struct uavs_batch *batch)
{
    const struct uavs_pool *pool = uavs_pool_of(batch->state, batch->module, 0);
    bool sound = uavs_audit_heap(audit, pool);
    UAVS_EACH (self, batch) {
        const void *link = uavs_at(&self, LOOKOUT_FIRST, 0);
        for (int64_t index = first_of(&self); sound && index;) {
            if (!uavs_audit_claim(audit, link, pool, index, 1)) {
                return false;
            }
            const struct uavs_lookout_entry *entry = entry_at(&self, index);
            sound = uavs_audit_index(audit, &entry->system, batch->state->graph->nsystems);
            link = &entry->next;
            index = entry->next;
        }
    }
    return sound;
}
