/* Heaps and rosters, against plain arrays. */
#include "engine/heap.h"
#include "engine/roster.h"
#include "engine/state.h"
#include "tests/support/test.h"

#include <stdlib.h>

struct entry {
    int64_t key, value;
};

static const struct uavs_pool_type type = {"entries", "key value", sizeof(struct entry), 4096,
                                           false};

TEST(rosters_that_share_a_pool_hold_what_arrays_do)
{
    enum { ROSTERS = 5, KEYS = 90 };
    struct uavs_state state = {0};
    struct uavs_pool pool = {&type, .owner = "the test"};
    struct uavs_roster rosters[ROSTERS] = {{0}};
    int64_t truth[ROSTERS][KEYS] = {{0}};
    struct uavs_rng rng = uavs_rng_seeded(1, NULL, 0);
    for (int step = 0; step < 100000; step++) {
        uint64_t r = uavs_rng_below(&rng, ROSTERS);
        int64_t k = (int64_t)uavs_rng_below(&rng, KEYS), key = (k % 7) << 32 | (k + 1);
        assert_int_equal(uavs_roster_find(&pool, &rosters[r], key) != NULL, truth[r][k] > 0);
        struct entry *entry = uavs_roster_enter(&state, &pool, &rosters[r], key);
        require(entry != NULL);
        assert_int_equal(entry->value++, truth[r][k]++);
        if (uavs_rng_below(&rng, 150) == 0) {
            UAVS_EACH_ENTRY (struct entry, each, &pool, &rosters[r]) {
                truth[r][(each->key & UINT32_MAX) - 1] -= each->value;
            }
            assert_memory_equal(truth[r], (int64_t[KEYS]){0}, sizeof truth[r]);
            uavs_roster_clear(&pool, &rosters[r]);
        }
    }
    free(pool.bytes);
}

TEST(rosters_are_alike_while_their_keys_and_values_are)
{
    struct uavs_state state = {0};
    struct uavs_pool pool = {&type, .owner = "the test"};
    struct uavs_roster a = {0}, b = {0};
    assert_true(uavs_rosters_alike(&pool, &a, &b));
    for (int64_t key = 1; key < 40; key++) {
        ((struct entry *)uavs_roster_enter(&state, &pool, &a, key))->value = 7;
        assert_false(uavs_rosters_alike(&pool, &a, &b));
        struct entry *entry = uavs_roster_enter(&state, &pool, &b, key);
        assert_false(uavs_rosters_alike(&pool, &a, &b));
        entry->value = 7;
        assert_true(uavs_rosters_alike(&pool, &a, &b));
    }
    free(pool.bytes);
}

TEST(a_heap_uses_its_room_again_and_stops_at_its_limit)
{
    struct uavs_state state = {0};
    struct uavs_pool pool = {&type, .owner = "the test"};
    int64_t first = uavs_heap_take(&state, &pool), second = uavs_heap_take(&state, &pool);
    require(first > 0 && second > first);
    *(struct entry *)uavs_heap_at(&pool, first) = (struct entry){7, 8};
    uavs_heap_give_sized(&pool, second, pool.type->size);
    uavs_heap_give_sized(&pool, first, pool.type->size);
    assert_int_equal(uavs_heap_take(&state, &pool), first);
    assert_memory_equal(uavs_heap_at(&pool, first), &(struct entry){0}, sizeof(struct entry));
    while (uavs_heap_take(&state, &pool)) {
    }
    assert_string_equal(state.failure, "the test needs more than its limit of 4096 entries");
    free(pool.bytes);
}

TEST_MAIN(CASE(rosters_that_share_a_pool_hold_what_arrays_do),
          CASE(rosters_are_alike_while_their_keys_and_values_are),
          CASE(a_heap_uses_its_room_again_and_stops_at_its_limit))
