/* Open addressing with linear probing, never over half full. */
#include "base/index.h"

#include <string.h>

#include "base/hash.h"

enum { SMALLEST = 16 };

struct uavs_index_entry {
    const char *name; /* NULL while vacant */
    size_t place;
};

/* The entry with this name, or else the vacant one where it belongs. */
static struct uavs_index_entry *probe(const struct uavs_index *index, const char *name)
{
    for (uint64_t at = uavs_hash_text(0, name);; at++) {
        struct uavs_index_entry *entry = &index->entries[at & (index->capacity - 1)];
        if (!entry->name || strcmp(entry->name, name) == 0) {
            return entry;
        }
    }
}

static bool grow(struct uavs_arena *arena, struct uavs_index *index)
{
    struct uavs_index larger = {.count = index->count,
                                .capacity = index->capacity ? 2 * index->capacity : SMALLEST};
    if (!(larger.entries = uavs_arena_alloc(arena, larger.capacity, sizeof *larger.entries))) {
        return false;
    }
    for (size_t i = 0; i < index->capacity; i++) {
        if (index->entries[i].name) {
            *probe(&larger, index->entries[i].name) = index->entries[i];
        }
    }
    *index = larger;
    return true;
}

bool uavs_index_put(struct uavs_arena *arena, struct uavs_index *index, const char *name,
                    size_t place)
{
    if (2 * index->count >= index->capacity && !grow(arena, index)) {
        return false;
    }
    struct uavs_index_entry *entry = probe(index, name);
    index->count += !entry->name;
    *entry = (struct uavs_index_entry){name, place};
    return true;
}

size_t uavs_index_find(const struct uavs_index *index, const char *name)
{
    const struct uavs_index_entry *entry = index->count > 0 ? probe(index, name) : NULL;
    return entry && entry->name ? entry->place : SIZE_MAX;
}
