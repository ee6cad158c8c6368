/* An entity's contacts: what its sensors have detected, and what has been reported to it. `table`
 * is its instance of the module "contacts". A pointer into it holds until any table of its group is
 * next told of something. */
#ifndef UAVS_WORLDS_PERCEPTION_CONTACTS_H
#define UAVS_WORLDS_PERCEPTION_CONTACTS_H

#include "engine/state.h"
#include "worlds/perception/company.h"

struct uavs_sighting {
    int64_t key;    /* the same for every sighting of one entity; never 0 */
    int64_t system; /* the index of the group that it is taken for a member of */
    int64_t made_ns, expiry_ns;
    uint64_t sound; /* the hash of the class that was heard; 0 for a sight */
    struct uavs_vec3 position_m, velocity_mps;

    /* The truth, on which no behaviour may depend. */
    int64_t real; /* 0 for a false alarm */
    struct uavs_handle handle;
    int64_t found_ns; /* when any sensor first detected the entity */
};

/* Where it is, if it has kept its velocity. */
static inline struct uavs_vec3 uavs_sighting_reckon(const struct uavs_sighting *sighting,
                                                    int64_t time_ns)
{
    return uavs_add(sighting->position_m,
                    uavs_scale(sighting->velocity_mps, uavs_seconds(time_ns - sighting->made_ns)));
}

/* These know only the contacts that have not expired, and else give NULL. Start from NULL. */
const struct uavs_sighting *uavs_contact_find(const struct uavs_self *table, int64_t key);
const struct uavs_sighting *uavs_contact_next(const struct uavs_self *table,
                                              const struct uavs_sighting *after);

#define UAVS_EACH_CONTACT(contact, table)              \
    for (const struct uavs_sighting *(contact) = NULL; \
         ((contact) = uavs_contact_next(table, contact));)

/* Of those among the company, or of all if that is NULL. */
const struct uavs_sighting *uavs_contact_nearest(const struct uavs_self *table,
                                                 const struct uavs_company *among,
                                                 struct uavs_vec3 place_m);

enum uavs_news { UAVS_DETECTED, UAVS_REPORTED };

/* Enters a sighting, unless it has expired or is no fresher than the table's. `source` is the id of
 * the sensor or the flow. */
void uavs_contact_learn(const struct uavs_self *table, const struct uavs_sighting *sighting,
                        enum uavs_news news, const char *source);

bool uavs_audit_sighting(struct uavs_audit *audit, const struct uavs_sighting *sighting);

/* The system's table, which is added if it has none. */
enum uavs_status uavs_build_contacts(struct uavs_builder *builder, struct uavs_system *system,
                                     struct uavs_module **table);

/* Sends a module of the same system an event for each sighting that the table enters: `what` is the
 * enum uavs_news, and `data` the key. */
enum uavs_status uavs_contacts_subscribe(struct uavs_builder *builder, struct uavs_module *table,
                                         const struct uavs_module *subscriber);

/* Fails unless a sensor or a flow of the scenario, built or not, gives the group such news. `ways`
 * has the bit 1 << news for each that will do. */
enum { UAVS_ANY_NEWS = 1 << UAVS_DETECTED | 1 << UAVS_REPORTED };
enum uavs_status uavs_check_informed(struct uavs_builder *builder, const struct uavs_node *node,
                                     const struct uavs_system *system, int ways);

#endif
