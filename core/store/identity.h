/* What makes two batches one study, so that the runs of either can stand for the other's: lines of
 * "ASPECT: VALUE". The number of replications is no part of it. */
#ifndef UAVS_STORE_IDENTITY_H
#define UAVS_STORE_IDENTITY_H

#include "store/provenance.h"

#define UAVS_ASPECT_POINTS "number of points"
#define UAVS_ASPECT_RELEASE "version"
#define UAVS_ASPECT_SHARD "shard"
#define UAVS_ASPECT_PLUGIN "plug-in " /* and its name */
#define UAVS_ASPECT_EXTRAS "choice of what to store"

void uavs_identity_write(struct uavs_text *identity, const struct uavs_provenance *study);

/* Of the contents of the scenario's files and logs, whatever their names. */
uint64_t uavs_scenario_digest(const struct uavs_provenance *study);

struct uavs_aspect {
    char name[64];
    char value[256];
};

/* The value is "none" where the identity has no such line. */
struct uavs_aspect uavs_identity_aspect(const char *identity, const char *name);

/* Finds the first aspect in which two identities differ, passing over `ignored`, which may be NULL.
 * False if there is none. */
bool uavs_identities_differ(const char *a, const char *b, const char *ignored,
                            struct uavs_aspect differing[2]);

#endif
