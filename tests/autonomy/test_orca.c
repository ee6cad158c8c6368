/* ORCA's geometry and its programs against brute force, and RVO2's circle. */
#include "autonomy/flocks/orca.h"
#include "base/random.h"
#include "tests/support/test.h"

static struct uavs_vec3 draw(struct uavs_rng *rng, double scale)
{
    double numbers[3];
    uavs_rng_normals(rng, numbers, 3);
    return uavs_scale((struct uavs_vec3){numbers[0], numbers[1], numbers[2]}, scale);
}

static struct uavs_vec3 draw_unit(struct uavs_rng *rng)
{
    struct uavs_vec3 vector = draw(rng, 1);
    return uavs_scale(vector, 1 / uavs_length(vector));
}

static double worst_of(const struct uavs_halfspace *halves, size_t first, size_t end,
                       struct uavs_vec3 velocity)
{
    double worst = 0;
    for (size_t i = first; i < end; i++) {
        worst = uavs_max(worst, uavs_shortfall_mps(halves[i], velocity));
    }
    return worst;
}

/* The problems are convex, so an answer that is not the best has better ones at every scale. */
TEST(no_sampled_velocity_beats_the_program)
{
    enum { PROBLEMS = 300, SAMPLES = 6000, NFIRM = 2 };
    const double speed = 3, rounding = 1e-7;
    struct uavs_rng rng = uavs_rng_seeded(1, NULL, 0);
    int infeasible = 0, rivals = 0;
    for (size_t problem = 0; problem < PROBLEMS; problem++) {
        struct uavs_halfspace halves[16] = {{{0, 0, 1}, -1}, {{0, 0, -1}, -0.5}};
        size_t count = NFIRM + 1 + problem % 14;
        for (size_t i = NFIRM; i < count; i++) {
            halves[i] = (struct uavs_halfspace){draw_unit(&rng), draw(&rng, 1).x - 0.7};
        }
        struct uavs_vec3 wanted = draw(&rng, 2);
        struct uavs_vec3 best = uavs_best_velocity(halves, count, NFIRM, speed, wanted);
        double worst = worst_of(halves, NFIRM, count, best);
        assert_true(uavs_length(best) < speed + rounding);
        assert_true(worst_of(halves, 0, NFIRM, best) < rounding);
        infeasible += worst > rounding;
        for (int i = 0; i < SAMPLES; i++) {
            struct uavs_vec3 rival = uavs_add(best, draw(&rng, 2.0 / (1 << i % 10)));
            if (uavs_length(rival) > speed || worst_of(halves, 0, NFIRM, rival) > 0) {
                continue;
            }
            double its_worst = worst_of(halves, NFIRM, count, rival);
            assert_true(its_worst > worst - rounding);
            assert_true(its_worst > 0 || uavs_length(uavs_sub(rival, wanted)) >
                                             uavs_length(uavs_sub(best, wanted)) - rounding);
            rivals += its_worst == 0;
        }
    }
    assert_in_range(infeasible, PROBLEMS / 5, PROBLEMS * 4 / 5);
    assert_true(rivals > 10 * SAMPLES);
}

TEST(parallel_and_repeated_halfspaces_are_solved)
{
    const struct uavs_halfspace halves[] = {{{0, 0, 1}, 0}, {{0, 0, -1}, 0}, {{1, 0, 0}, 1},
                                            {{1, 0, 0}, 1}, {{1, 0, 0}, 2},  {{-1, 0, 0}, 1}};
    struct uavs_vec3 best = uavs_best_velocity(halves, 5, 2, 2.5, (struct uavs_vec3){0, 9, 9});
    assert_near(uavs_length(uavs_sub(best, (struct uavs_vec3){2, 1.5, 0})), 0, 1e-12);
    assert_near(uavs_best_velocity(halves, 6, 2, 2.5, best).x, 0.5, 1e-12);
}

static double closest_m(struct uavs_vec3 offset, struct uavs_vec3 closing, double horizon_s)
{
    double time_s =
        uavs_clamp(uavs_dot(offset, closing) / uavs_dot(closing, closing), 0, horizon_s);
    return uavs_length(uavs_sub(offset, uavs_scale(closing, time_s)));
}

static struct uavs_vec3 onto(struct uavs_halfspace half, struct uavs_vec3 velocity)
{
    return uavs_add(velocity, uavs_scale(half.normal, uavs_shortfall_mps(half, velocity)));
}

/* Any two on the boundaries keep clear, the nearest two just graze, and no less would do. */
TEST(two_that_do_their_halves_keep_clear_by_the_least_change)
{
    const struct uavs_orca orca = {3, 4, 0.5};
    struct uavs_rng rng = uavs_rng_seeded(2, NULL, 0);
    int threats = 0;
    for (int i = 0; i < 3000; i++) {
        struct uavs_vec3 offset = uavs_scale(draw_unit(&rng), 3.01 + 12 * uavs_rng_uniform(&rng));
        struct uavs_vec3 a = uavs_add(draw(&rng, 1), uavs_scale(offset, 0.3)), b = draw(&rng, 1);
        a = i % 10 == 0 ? uavs_add(b, offset) : a; /* dead ahead */
        struct uavs_halfspace for_a =
            uavs_orca_permitted(&orca, a, &(struct uavs_orca_neighbour){offset, b, 0.5});
        struct uavs_halfspace for_b = uavs_orca_permitted(
            &orca, b, &(struct uavs_orca_neighbour){uavs_scale(offset, -1), a, 0.5});
        assert_near(closest_m(offset, uavs_sub(onto(for_a, a), onto(for_b, b)), 4), 3, 1e-9);
        double change = 2 * uavs_shortfall_mps(for_a, a);
        threats += change > 0;
        for (int k = 0; k < 20; k++) {
            struct uavs_vec3 any = uavs_sub(onto(for_a, draw(&rng, 3)), onto(for_b, draw(&rng, 3)));
            struct uavs_vec3 less =
                uavs_add(uavs_sub(a, b), uavs_scale(draw_unit(&rng), 0.999 * change));
            assert_true(closest_m(offset, any, 4) > 3 - 1e-9);
            assert_int_equal(closest_m(offset, less, 4) < 3, change > 0);
        }
    }
    assert_in_range(threats, 1000, 2500);
}

TEST(two_that_are_too_near_part_in_the_recovery_time)
{
    struct uavs_orca_neighbour other = {{0, 2, 0}, .share = 0.5};
    struct uavs_halfspace half =
        uavs_orca_permitted(&(struct uavs_orca){3, 4, 0.5}, (struct uavs_vec3){0}, &other);
    assert_near(half.normal.y, -1, 0);
    assert_near(half.least_mps, 1, 1e-12);
}

enum { AGENTS = 250, HEEDED = 10 };

struct circle {
    struct uavs_vec3 at[AGENTS], velocity[AGENTS], goal[AGENTS];
    double closest_m;
};

static struct uavs_vec3 next_velocity(struct circle *circle, size_t agent)
{
    const struct uavs_orca orca = {3, 10, 0.25};
    struct uavs_orca_neighbour near[HEEDED + 1];
    size_t count = 0;
    for (size_t i = 0; i < AGENTS; i++) {
        struct uavs_vec3 offset = uavs_sub(circle->at[i], circle->at[agent]);
        double square = uavs_dot(offset, offset);
        if (square >= 15 * 15 || i == agent) {
            continue;
        }
        size_t k = count;
        for (; k > 0 && uavs_dot(near[k - 1].offset_m, near[k - 1].offset_m) > square; k--) {
            near[k] = near[k - 1];
        }
        near[k] = (struct uavs_orca_neighbour){offset, circle->velocity[i], 0.5};
        count += count < HEEDED;
    }
    struct uavs_halfspace halves[HEEDED];
    for (size_t i = 0; i < count; i++) {
        halves[i] = uavs_orca_permitted(&orca, circle->velocity[agent], &near[i]);
        circle->closest_m = uavs_min(circle->closest_m, uavs_length(near[i].offset_m));
    }
    struct uavs_vec3 way = uavs_sub(circle->goal[agent], circle->at[agent]);
    return uavs_best_velocity(halves, count, 0, 2,
                              uavs_scale(way, 1 / uavs_max(uavs_length(way), 1)));
}

static bool advance(struct circle *circle, double dt_s)
{
    struct uavs_vec3 next[AGENTS];
    bool arrived = true;
    for (size_t i = 0; i < AGENTS; i++) {
        next[i] = next_velocity(circle, i);
    }
    for (size_t i = 0; i < AGENTS; i++) {
        circle->velocity[i] = next[i];
        circle->at[i] = uavs_add(circle->at[i], uavs_scale(next[i], dt_s));
        arrived &= uavs_length(uavs_sub(circle->goal[i], circle->at[i])) <= 1.5;
    }
    return arrived;
}

/* Volatile, as GCC 12 drops a pair of such roundings when it vectorises them. */
static double as_float(double number)
{
    volatile float rounded = (float)number;
    return rounded;
}

/* Gives the time that the swap takes. RVO2's positions are floats, whose rounding breaks the
 * symmetry. */
static double swap_s(struct circle *circle, double rotation_rad)
{
    *circle = (struct circle){.closest_m = INFINITY};
    for (size_t i = 0; i < AGENTS; i++) {
        double angle = rotation_rad + 2 * UAVS_PI * (double)i / AGENTS;
        circle->at[i] =
            (struct uavs_vec3){as_float(200 * uavs_cos(angle)), as_float(200 * uavs_sin(angle)), 0};
        circle->goal[i] = uavs_scale(circle->at[i], -1);
    }
    int steps = 1;
    while (!advance(circle, 0.25) && steps < 8000) {
        steps++;
    }
    return steps * 0.25;
}

/* RVO2's Circle.cc, over six rotations of the layout, takes 724 to 1032 s and comes as close as
 * 2.29 to 2.43 m. One swap is chaotic, so the mean of six is held to those ranges. */
TEST(the_circle_of_250_swaps_as_in_rvo2)
{
    enum { ROTATIONS = 6 };
    static struct circle circle;
    double mean_s = 0, mean_m = 0;
    for (int i = 0; i < ROTATIONS; i++) {
        double time_s = swap_s(&circle, 0.1 * i);
        print_message("# %g s, and %.2f m apart\n", time_s, circle.closest_m);
        mean_s += time_s / ROTATIONS;
        mean_m += circle.closest_m / ROTATIONS;
    }
    assert_near(mean_s, (724 + 1032) / 2.0, (1032 - 724) / 2.0);
    assert_near(mean_m, (2.29 + 2.43) / 2, (2.43 - 2.29) / 2);
}

TEST_MAIN(CASE(no_sampled_velocity_beats_the_program),
          CASE(parallel_and_repeated_halfspaces_are_solved),
          CASE(two_that_do_their_halves_keep_clear_by_the_least_change),
          CASE(two_that_are_too_near_part_in_the_recovery_time),
          CASE(the_circle_of_250_swaps_as_in_rvo2))
