/* Lists of names without repeats, and those of a sample's columns. */
#include <string.h>

#include "analysis/sample/sample.h"

size_t uavs_names_add(struct uavs_arena *arena, struct uavs_names *names, const char *name)
{
    for (size_t i = 0; i < names->count; i++) {
        if (strcmp(names->items[i], name) == 0) {
            return i;
        }
    }
    const char **item = UAVS_APPEND(arena, names->items, names->count);
    if (!item) {
        return SIZE_MAX;
    }
    *item = name;
    return names->count - 1;
}

enum uavs_status uavs_sample_names(struct uavs_sample *sample, enum uavs_stored_role role,
                                   struct uavs_names *names, struct uavs_error *err)
{
    struct uavs_index listed = {0};
    for (size_t i = 0; i < names->count; i++) {
        if (!uavs_index_put(&sample->arena, &listed, names->items[i], i)) {
            return uavs_no_memory(err);
        }
    }
    for (size_t s = 0; s < sample->nsources; s++) {
        const struct uavs_stored_table *runs = &sample->sources[s].results->runs;
        for (size_t i = 0; i < runs->ncolumns; i++) {
            const char *name = runs->columns[i].name;
            if (runs->columns[i].role != role || uavs_index_find(&listed, name) != SIZE_MAX) {
                continue;
            }
            if (!uavs_index_put(&sample->arena, &listed, name, names->count) ||
                !UAVS_APPEND(&sample->arena, names->items, names->count)) {
                return uavs_no_memory(err);
            }
            names->items[names->count - 1] = name;
        }
    }
    return UAVS_OK;
}
