/* The index of names, and an arena that is used again. */
#include "base/index.h"
#include "tests/support/test.h"

TEST(each_name_has_the_place_that_it_was_given_last)
{
    enum { COUNT = 1000 };
    struct uavs_arena arena = {0};
    struct uavs_index index = {0};
    assert_int_equal(uavs_index_find(&index, ""), SIZE_MAX);
    for (size_t i = 0; i < COUNT; i++) {
        assert_true(uavs_index_put(&arena, &index, uavs_arena_printf(&arena, "n%zu", i), i));
        assert_int_equal(uavs_index_find(&index, "n"), SIZE_MAX);
    }
    assert_true(uavs_index_put(&arena, &index, "n7", COUNT));
    assert_int_equal(index.count, COUNT);
    for (size_t i = 0; i < COUNT; i++) {
        assert_int_equal(uavs_index_find(&index, uavs_arena_printf(&arena, "n%zu", i)),
                         i == 7 ? COUNT : i);
    }
    uavs_arena_free(&arena);
}

TEST(a_cleared_arena_gives_the_same_room_again_zeroed)
{
    struct uavs_arena arena = {0};
    char *first = uavs_arena_text(&arena, "used");
    uavs_arena_clear(&arena);
    char *again = uavs_arena_alloc(&arena, 4, 1);
    assert_ptr_equal(again, first);
    assert_memory_equal(again, "\0\0\0\0", 4);
    uavs_arena_free(&arena);
}

TEST_MAIN(CASE(each_name_has_the_place_that_it_was_given_last),
          CASE(a_cleared_arena_gives_the_same_room_again_zeroed))
