/* <cover> and <patrol>. */
#include "autonomy/tours/circuit.h"
#include "tests/support/trial.h"

#define SWARM "<clock step='100ms' duration='10min' until='done'/><swarm id='s' model='x500' "
#define FIELD "<cover points='0 0, 200 0, 200 80, 0 80' height='20' swath='20' stagger='2'/>"

TEST(lanes_run_the_length_of_a_rectangle_however_it_is_turned)
{
    const struct uavs_vec3 corners[] = {{0, 0, 0}, {-48, 64, 0}, {112, 184, 0}, {160, 120, 0}};
    struct uavs_ring area = {corners, 4};
    struct uavs_arena arena = {0};
    struct uavs_circuit circuit = {0};
    require(uavs_circuit_add_lanes(&circuit, &arena, area, uavs_lengthwise(area), 20));
    assert_near(uavs_circuit_length_m(&circuit), 4 * 200 + 3 * 20, 1e-9);
    uavs_arena_free(&arena);
}

TEST(a_swarm_shares_an_area_and_covers_it)
{
    double time_s[2];
    for (int i = 0; i < 2; i++) {
        struct trial trial = {0};
        trial_open(&trial, SWARM "count='%d'><plan speed='8'>" FIELD "</plan></swarm>", 1 + 3 * i);
        trial_fly(&trial, 0);
        assert_near(trial_metric(&trial, "s.coverage"), 1, 0.002);
        assert_near(trial_metric(&trial, "s.completed"), 1, 0);
        time_s[i] = trial_metric(&trial, "s.time_s");
        if (i == 0) {
            assert_near(trial_metric(&trial, "s.distance_m"), 10 + 4 * 200 + 3 * 20, 5);
        }
        trial_close(&trial);
    }
    assert_true(time_s[1] < 0.55 * time_s[0]);
}

TEST(an_area_with_a_bay_is_covered_at_any_heading)
{
    struct trial trial = {0};
    trial_open(&trial, SWARM "><plan speed='10'><cover points='0 0, 90 0, 90 90, 45 30, 0 90' "
                             "height='20' swath='25' heading='70'/></plan></swarm>");
    trial_fly(&trial, 0);
    assert_near(trial_metric(&trial, "s.coverage"), 1, 0.002);
    trial_close(&trial);
}

/* A swath of 20 m along x metres of the first lane, and half a disc ahead. */
TEST(coverage_is_the_ground_that_was_flown_over)
{
    struct trial trial = {0};
    trial_open(&trial, SWARM "><start at='0 10 20'/><plan>" FIELD "</plan></swarm>");
    trial_start(&trial, 0);
    trial_run_to(&trial, 30);
    trial_measure(&trial);
    double flown_m = trial_metric(&trial, "s.distance_m");
    assert_true(flown_m > 100);
    assert_near(trial_metric(&trial, "s.coverage"), (20 * flown_m + UAVS_PI * 50) / 16000, 0.003);
    trial_close(&trial);
}

TEST(an_interruption_leaves_no_gap)
{
    struct trial trial = {0};
    trial_open(&trial,
               SWARM "><plan speed='10'>" FIELD
                     "<interrupt at='20s'><goto at='200 -60 20'/></interrupt></plan></swarm>");
    trial_fly(&trial, 0);
    assert_near(trial_metric(&trial, "s.coverage"), 1, 0.002);
    trial_close(&trial);
}

TEST(members_patrol_from_even_intervals)
{
    struct trial trial = {0};
    trial_open(&trial, SWARM "count='2'><start at='30 20 10'/><plan speed='10'><patrol times='2' "
                             "points='0 0, 60 0, 60 40, 0 40' height='10'/></plan></swarm>");
    trial_fly(&trial, 0);
    assert_near(trial_metric(&trial, "s.distance_m"), sqrt(27.5 * 27.5 + 20 * 20) + 2 * 200, 5);
    const char *events = uavs_text_of(&trial.events);
    assert_non_null(strstr(events, "s.0 done at 0.0 0.0 10.0"));
    assert_non_null(strstr(events, "s.1 done at 60.0 40.0 10.0"));
    trial_close(&trial);
}

TEST(a_contour_keeps_within_a_tenth_of_its_height)
{
    enum { POSTS = 101 };
    float heights_m[2 * POSTS];
    for (int i = 0; i < 2 * POSTS; i++) {
        heights_m[i] = (float)(60 * uavs_sin(i % POSTS / 8.0));
    }
    struct uavs_terrain terrain = {POSTS, 2, 0, 0, 10, 10, .heights_m = heights_m};
    struct uavs_site site = {.terrain = &terrain};
    int legs = 0;
    for (struct uavs_vec3 from = {0, 5, 30}, to; from.x < 1000; from = to, legs++) {
        to = uavs_contour_step(&site, from, (struct uavs_vec3){1000, 5, 0}, 30);
        for (int i = 0; i <= 50; i++) {
            struct uavs_vec3 at = uavs_add(from, uavs_scale(uavs_sub(to, from), i / 50.0));
            assert_near(at.z - uavs_site_ground_m(&site, at), 30, 3.1);
        }
    }
    assert_in_range(legs, 4, 20); /* At the sharpest curve, a chord of 50 m strays by 3 m. */
}

TEST(bad_tours_are_named)
{
    static const char *const cases[][2] = {
        {"<cover points='0 0, 9 9' height='9' swath='9'/>", "goes wrong at corner 2"},
        {"<cover points='0 0, 9 9, 20 20' height='9' swath='9'/>", "has no area"},
        {"<cover points='0 0, 0 0, 0 0' height='9' swath='9'/>", "has no area"},
        {"<cover points='0 0, 9e5 0, 0 9e5' height='9' swath='1'/>", "widen its swath"},
        {"<patrol points='0 0, 1e30 0' height='9'/>", "has 1e+30 m in corner 2"},
        {"<patrol points='5 5, 5 5' height='9'/>", "under 1 m long"},
    };
    for (size_t i = 0; i < UAVS_COUNT(cases); i++) {
        struct trial trial = {0};
        const char *text =
            uavs_arena_printf(&trial.arena, SWARM "><plan>%s</plan></swarm>", cases[i][0]);
        assert_int_equal(trial_try(&trial, text), UAVS_EINPUT);
        assert_message(&trial.err, cases[i][1]);
        trial_close(&trial);
    }
}

TEST_MAIN(CASE(lanes_run_the_length_of_a_rectangle_however_it_is_turned),
          CASE(a_swarm_shares_an_area_and_covers_it),
          CASE(an_area_with_a_bay_is_covered_at_any_heading),
          CASE(coverage_is_the_ground_that_was_flown_over), CASE(an_interruption_leaves_no_gap),
          CASE(members_patrol_from_even_intervals),
          CASE(a_contour_keeps_within_a_tenth_of_its_height), CASE(bad_tours_are_named))
