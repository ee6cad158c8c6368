#include "analysis/report/cast.h"

#include <math.h>
#include <search.h>
#include <string.h>

#include "analysis/alarms.h"
#include "analysis/sample/cursor.h"
#include "base/text.h"

/* Of those of its actors that are not shown for their alarms. */
struct uavs_cast_group {
    const char *name;
    size_t size, quota, seen;
};

bool uavs_is_spread_pick(uint64_t index, uint64_t count, uint64_t wanted)
{
    return wanted >= count || index * wanted % count < wanted;
}

/* Actors and troupes both begin with their names. */
static int by_name(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static void *find_named(void *const *tree, const char *name)
{
    void **found = name ? tfind(&name, tree, by_name) : NULL;
    return found ? *found : NULL;
}

/* Gives a zeroed actor or troupe with this name, or NULL. */
static void *add_named(struct uavs_arena *arena, void **tree, const char *name, size_t size)
{
    const char **named = name ? uavs_arena_alloc(arena, 1, size) : NULL;
    if (!named) {
        return NULL;
    }
    *named = name;
    return tsearch(named, tree, by_name) ? named : NULL;
}

struct uavs_performer *uavs_cast_find(const struct uavs_cast *cast, const char *name)
{
    return find_named(&cast->actors_by_name, name);
}

size_t uavs_cast_place(const struct uavs_cast *cast, const char *name)
{
    const struct uavs_performer *actor = uavs_cast_find(cast, name);
    return actor ? actor->place : UAVS_OFF_STAGE;
}

static bool add_actor(struct uavs_cast *cast, const char *name)
{
    struct uavs_arena *arena = &cast->arena;
    const char *swarm = uavs_arena_bytes(arena, name, strcspn(name, "."));
    struct uavs_cast_group *troupe = find_named(&cast->troupes_by_name, swarm);
    if (!troupe) {
        troupe = add_named(arena, &cast->troupes_by_name, swarm, sizeof *troupe);
    }
    struct uavs_performer *actor =
        add_named(arena, &cast->actors_by_name, uavs_arena_text(arena, name), sizeof *actor);
    if (!troupe || !actor || !UAVS_APPEND(arena, cast->actors, cast->nactors)) {
        return false;
    }
    actor->troupe = troupe;
    troupe->size++;
    cast->actors[cast->nactors - 1] = actor;
    return true;
}

static enum uavs_status read_actors(struct uavs_cast *cast, const struct uavs_results *results,
                                    uint64_t run, struct uavs_error *err)
{
    struct uavs_cursor cursor;
    UAVS_TRY(uavs_cursor_on_rows(&cursor, &results->trace, run, err));
    size_t time = uavs_cursor_column(&cursor, "t_s");
    size_t vehicle = uavs_cursor_column(&cursor, "vehicle");
    double last_s = -INFINITY;
    bool added = true;
    while (added && uavs_cursor_next(&cursor, err)) {
        const char *name = uavs_cursor_text(&cursor, vehicle);
        if (uavs_cursor_number(&cursor, time) > last_s) {
            last_s = uavs_cursor_number(&cursor, time);
            cast->ntimes++;
        }
        added = !name || uavs_cast_find(cast, name) || add_actor(cast, name);
    }
    UAVS_TRY(uavs_cursor_close(&cursor));
    return added ? UAVS_OK : uavs_no_memory(err);
}

/* Marks the first actors that have an alarm, and counts them off `room`. Half of it is left. */
static enum uavs_status mark_alarmed(struct uavs_cast *cast, const struct uavs_results *results,
                                     uint64_t run, size_t *room, struct uavs_error *err)
{
    struct uavs_cursor cursor;
    UAVS_TRY(uavs_cursor_on_rows(&cursor, &results->events, run, err));
    size_t vehicle = uavs_cursor_column(&cursor, "vehicle");
    size_t kind = uavs_cursor_column(&cursor, "kind");
    for (size_t least = *room / 2; *room > least && uavs_cursor_next(&cursor, err);) {
        struct uavs_performer *actor = uavs_cast_find(cast, uavs_cursor_text(&cursor, vehicle));
        if (actor && !actor->alarmed && uavs_is_alarm(uavs_cursor_text(&cursor, kind))) {
            actor->alarmed = true;
            actor->troupe->size--;
            --*room;
        }
    }
    return uavs_cursor_close(&cursor);
}

/* Deals the room to the troupes in rounds, a place at a time. */
static void deal(const struct uavs_cast *cast, size_t room)
{
    for (size_t round = 0, before = SIZE_MAX; room > 0 && room < before; round++) {
        before = room;
        for (size_t i = 0; i < cast->nactors && room > 0; i++) {
            struct uavs_cast_group *troupe = cast->actors[i]->troupe;
            if (troupe->quota == round && troupe->size > round) {
                troupe->quota++;
                room--;
            }
        }
    }
}

enum uavs_status uavs_cast_read(struct uavs_cast *cast, const struct uavs_results *results,
                                uint64_t run, size_t most, struct uavs_error *err)
{
    UAVS_TRY(read_actors(cast, results, run, err));
    UAVS_TRY(mark_alarmed(cast, results, run, &most, err));
    deal(cast, most);
    for (size_t i = 0; i < cast->nactors; i++) {
        struct uavs_performer *actor = cast->actors[i];
        struct uavs_cast_group *troupe = actor->troupe;
        bool shown =
            actor->alarmed || uavs_is_spread_pick(troupe->seen++, troupe->size, troupe->quota);
        actor->place = shown ? cast->nshown++ : UAVS_OFF_STAGE;
    }
    return UAVS_OK;
}

static void leave_to_arena(void *named)
{
    (void)named;
}

void uavs_cast_free(struct uavs_cast *cast)
{
    tdestroy(cast->actors_by_name, leave_to_arena);
    tdestroy(cast->troupes_by_name, leave_to_arena);
    uavs_arena_free(&cast->arena);
}
