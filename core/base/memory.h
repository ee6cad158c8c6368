/* Arenas for what is freed all at once, and growth for plain arrays. */
#ifndef UAVS_BASE_MEMORY_H
#define UAVS_BASE_MEMORY_H

#include <stddef.h>

#define UAVS_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* Start from {0}. Every function below gives NULL when memory runs out. */
struct uavs_arena {
    struct uavs_chunk *chunks;
};

/* Zeroed room for `count` items. */
void *uavs_arena_alloc(struct uavs_arena *arena, size_t count, size_t size);

/* A copy of `length` bytes, with a NUL after them. */
char *uavs_arena_bytes(struct uavs_arena *arena, const char *bytes, size_t length);
char *uavs_arena_text(struct uavs_arena *arena, const char *text);
char *uavs_arena_printf(struct uavs_arena *arena, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Adds a zeroed item to an array that only this function has ever sized, and returns the item.
 * Earlier items may move. `array_address` points to the array's pointer. */
void *uavs_arena_append(struct uavs_arena *arena, void *array_address, size_t *count, size_t size);
#define UAVS_APPEND(arena, array, count) \
    uavs_arena_append(arena, &(array), &(count), sizeof *(array))

/* Drops everything, but keeps some room for what comes next. */
void uavs_arena_clear(struct uavs_arena *arena);

void uavs_arena_free(struct uavs_arena *arena);

/* Makes a malloc'ed array hold at least `wanted` items, and returns it, never NULL on success.
 * On failure the array is as it was. `array_address` points to the array's pointer. */
void *uavs_reserve(void *array_address, size_t *capacity, size_t wanted, size_t size);
#define UAVS_RESERVE(array, capacity, wanted) \
    uavs_reserve(&(array), &(capacity), wanted, sizeof *(array))

#endif
