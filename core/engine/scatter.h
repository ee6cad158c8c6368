/* Parameters that differ from member to member of a system, by chance. */
#ifndef UAVS_ENGINE_SCATTER_H
#define UAVS_ENGINE_SCATTER_H

#include "base/distribution.h"
#include "engine/instance.h"

enum uavs_effect { UAVS_REPLACES, UAVS_ADDS, UAVS_MULTIPLIES };

struct uavs_scatter {
    const char *name; /* keys each member's stream, so the modules that share it draw alike */
    const char *description;
    int field;
    unsigned numbers; /* a bit for each of the field's numbers that it changes */
    enum uavs_effect effect;
    struct uavs_distribution distribution;
    const double *options; /* what a choice's places stand for; else NULL */
};

/* Applies the module's scatters, in order, to a member that is being spawned. A value beyond its
 * field's range is brought back to that. */
void uavs_scatter_member(const struct uavs_self *self);

/* What one number of a field can come to, short of the tails that uavs_distribution_end leaves. */
struct uavs_scatter_range {
    double least, most;
};
struct uavs_scatter_range uavs_scatter_reach(const struct uavs_module *module, int field,
                                             size_t number);

#endif
