#include "base/memory.h"

#include <stdalign.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/poison.h"

/* Under ASan an arena's blocks have gaps between them, so that it sees an overrun of one. */
enum { GAP_BYTES = UAVS_HAS_ASAN ? 16 : 0 };

enum { CHUNK_BYTES = 32 * 1024, FIRST_CAPACITY = 8 };

struct uavs_chunk {
    struct uavs_chunk *next;
    size_t used;
    size_t size;
    alignas(max_align_t) unsigned char bytes[];
};

/* It gets a chunk to itself, behind the one in use. calloc leaves fresh pages untouched, so room
 * that is never filled costs nothing. */
static void *add_large(struct uavs_arena *arena, size_t bytes)
{
    struct uavs_chunk *chunk = calloc(1, sizeof *chunk + bytes);
    if (!chunk) {
        return NULL;
    }
    struct uavs_chunk **place = arena->chunks ? &arena->chunks->next : &arena->chunks;
    *chunk = (struct uavs_chunk){.next = *place, .used = bytes, .size = bytes};
    *place = chunk;
    return chunk->bytes;
}

void *uavs_arena_alloc(struct uavs_arena *arena, size_t count, size_t size)
{
    if (size != 0 && count > SIZE_MAX / 2 / size) {
        return NULL;
    }
    size_t align = alignof(max_align_t);
    size_t wanted = count * size, bytes = (wanted + align - 1) / align * align + GAP_BYTES;
    struct uavs_chunk *chunk = arena->chunks;
    if (bytes >= CHUNK_BYTES) {
        return add_large(arena, bytes - GAP_BYTES);
    }
    if (!chunk || chunk->size - chunk->used < bytes) {
        chunk = malloc(sizeof *chunk + CHUNK_BYTES);
        if (!chunk) {
            return NULL;
        }
        *chunk = (struct uavs_chunk){.next = arena->chunks, .size = CHUNK_BYTES};
        arena->chunks = chunk;
    }
    unsigned char *block = chunk->bytes + chunk->used;
    chunk->used += bytes;
    UAVS_UNPOISON(block, bytes);
    memset(block, 0, bytes);
    UAVS_POISON(block + wanted, bytes - wanted);
    return block;
}

char *uavs_arena_bytes(struct uavs_arena *arena, const char *bytes, size_t length)
{
    char *copy = uavs_arena_alloc(arena, length + 1, 1);
    return copy && length > 0 ? memcpy(copy, bytes, length) : copy;
}

char *uavs_arena_text(struct uavs_arena *arena, const char *text)
{
    return uavs_arena_bytes(arena, text, strlen(text));
}

char *uavs_arena_printf(struct uavs_arena *arena, const char *format, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0) {
        return NULL;
    }
    char *copy = uavs_arena_bytes(arena, text, (size_t)length);
    free(text);
    return copy;
}

void *uavs_arena_append(struct uavs_arena *arena, void *array_address, size_t *count, size_t size)
{
    char *items;
    memcpy(&items, array_address, sizeof items);
    /* The capacity is the least power of two that holds the count, so it need not be stored. */
    if ((*count & (*count - 1)) == 0) {
        char *larger = uavs_arena_alloc(arena, *count ? 2 * *count : 1, size);
        if (!larger) {
            return NULL;
        }
        if (*count > 0) {
            memcpy(larger, items, *count * size);
        }
        items = larger;
        memcpy(array_address, &items, sizeof items);
    }
    return memset(items + (*count)++ * size, 0, size);
}

void uavs_arena_clear(struct uavs_arena *arena)
{
    struct uavs_chunk *kept = arena->chunks;
    if (kept) {
        uavs_arena_free(&(struct uavs_arena){kept->next});
        *kept = (struct uavs_chunk){.size = kept->size};
    }
}

void uavs_arena_free(struct uavs_arena *arena)
{
    while (arena->chunks) {
        struct uavs_chunk *next = arena->chunks->next;
        free(arena->chunks);
        arena->chunks = next;
    }
}

void *uavs_reserve(void *array_address, size_t *capacity, size_t wanted, size_t size)
{
    void *items;
    memcpy(&items, array_address, sizeof items);
    if (items && wanted <= *capacity) {
        return items;
    }
    size_t larger = *capacity < FIRST_CAPACITY ? FIRST_CAPACITY : 2 * *capacity;
    larger = larger < wanted ? wanted : larger;
    items = reallocarray(items, larger, size);
    if (items) {
        memcpy(array_address, &items, sizeof items);
        *capacity = larger;
    }
    return items;
}
