/* Finds a name's place in a list without a search through it. */
#ifndef UAVS_BASE_INDEX_H
#define UAVS_BASE_INDEX_H

#include <stdbool.h>
#include <stdint.h>

#include "base/memory.h"

/* Start from {0}. The names are not copied. */
struct uavs_index {
    struct uavs_index_entry *entries;
    size_t count, capacity;
};

/* Gives a name this place, in place of any that it had. False when memory runs out. */
bool uavs_index_put(struct uavs_arena *arena, struct uavs_index *index, const char *name,
                    size_t place);

/* SIZE_MAX for a name that has none. */
size_t uavs_index_find(const struct uavs_index *index, const char *name);

#endif
