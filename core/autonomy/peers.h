/* An entity's neighbours: a table of the others that it has been told of, and all that it knows of
 * them. `table` is its instance of the module "neighbours". Other modules may read it in any of
 * their functions; a pointer into it holds until the next message arrives. */
#ifndef UAVS_AUTONOMY_PEERS_H
#define UAVS_AUTONOMY_PEERS_H

#include "base/hash.h"
#include "engine/state.h"
#include "model/builder.h"

struct uavs_peer {
    uint64_t key;
    int64_t system, member; /* the system's index */
    int64_t made_ns;        /* when it told of this; its age counts from then */
    int64_t heard_ns;
    int64_t expiry_ns; /* from when it is forgotten */
    struct uavs_vec3 position_m, velocity_mps;
};

static inline uint64_t uavs_peer_key(uint64_t system_key, uint32_t member)
{
    return uavs_hash_word(system_key, member);
}

/* Where it is, if it has kept its velocity. */
static inline struct uavs_vec3 uavs_peer_reckon(const struct uavs_peer *peer, int64_t time_ns)
{
    return uavs_add(peer->position_m,
                    uavs_scale(peer->velocity_mps, uavs_seconds(time_ns - peer->made_ns)));
}

/* These know only the entries that have not expired, and else give NULL. The order is that of the
 * keys, whatever the order of arrival; start from NULL. */
const struct uavs_peer *uavs_peer_find(const struct uavs_self *table, uint64_t key);
const struct uavs_peer *uavs_peer_next(const struct uavs_self *table,
                                       const struct uavs_peer *after);

#define UAVS_EACH_PEER(peer, table) \
    for (const struct uavs_peer *(peer) = NULL; ((peer) = uavs_peer_next(table, peer));)

/* Enters an update that has just arrived, unless it has expired, is about the entity itself, or is
 * no fresher than what the table has. */
void uavs_peer_learn(const struct uavs_self *table, const struct uavs_peer *update);

/* An update with this key will soon come. */
void uavs_peer_prefetch(const struct uavs_self *table, uint64_t key);

bool uavs_audit_peers(struct uavs_audit *audit, const struct uavs_peer *peers, size_t count);

/* The system's table, which is added if it has none. */
enum uavs_status uavs_build_neighbours(struct uavs_builder *builder, struct uavs_system *system,
                                       const struct uavs_module **table);

/* Whether the scenario's flows, built or not, tell the entities with the id `listener` of those
 * with the id `subject`, or of any if that is NULL. */
bool uavs_hears_of(struct uavs_builder *builder, const char *listener, const char *subject);

#endif
