/* Collisions and separation, against brute force. */
#include "engine/entity.h"
#include "tests/support/trial.h"

#define HEAD_ON                                                                             \
    "<swarm id='a' model='x500'><start at='-200 0 30'/><plan speed='20'><goto at='200 0 "   \
    "30'/></plan></swarm>"                                                                  \
    "<swarm id='b' model='x500'><start at='201 %g 30'/><plan speed='20'><goto at='-200 %g " \
    "30'/></plan></swarm>"

TEST(a_head_on_meeting_wrecks_both_at_any_step)
{
    static const char *const steps[] = {"10ms", "1s", "5s"};
    for (size_t i = 0; i < UAVS_COUNT(steps); i++) {
        struct trial trial = {0};
        trial_open(&trial, "<clock step='%s'/>" HEAD_ON, steps[i], 0.7, 0.7);
        trial_fly(&trial, 0);
        assert_near(trial_metric(&trial, "collisions"), 1, 0);
        assert_near(trial_metric(&trial, "a.lost") + trial_metric(&trial, "b.lost"), 2, 0);
        assert_non_null(strstr(uavs_text_of(&trial.events), " a.0 collision with b.0\n"));
        assert_non_null(strstr(uavs_text_of(&trial.events), " b.0 crash at"));
        trial_close(&trial);
    }
}

TEST(a_near_miss_is_measured_between_ticks)
{
    struct trial trial = {0};
    trial_open(&trial, "<clock step='1s'/>" HEAD_ON, 0.8, 0.8);
    trial_fly(&trial, 0);
    assert_near(trial_metric(&trial, "collisions"), 0, 0);
    assert_near(trial_metric(&trial, "min_separation_m"), 0.8, 1e-3);
    assert_near(trial_metric(&trial, "a.completed"), 1, 0);
    trial_close(&trial);
}

TEST(starting_in_one_place_is_a_collision_and_one_vehicle_has_no_separation)
{
    struct trial trial = {0};
    trial_open(
        &trial,
        "<collisions outcome='count'/><swarm id='a' model='x500'/><swarm id='b' model='iris'/>");
    trial_fly(&trial, 0);
    assert_near(trial_metric(&trial, "collisions"), 1, 0);
    assert_near(trial_metric(&trial, "a.lost"), 0, 0);
    trial_close(&trial);

    trial_open(&trial,
               "<clock duration='10ms'/><swarm id='a' model='x500'/><swarm id='b' model='iris'/>");
    trial_fly(&trial, 0);
    assert_near(trial_metric(&trial, "a.lost"), 1, 0);
    trial_close(&trial);

    trial_open(&trial, "<swarm id='a' model='x500'/>");
    trial_fly(&trial, 0);
    assert_true(isnan(trial_metric(&trial, "min_separation_m")));
    trial_close(&trial);
}

TEST(a_run_waits_for_a_falling_wreck)
{
    struct trial trial = {0};
    trial_open(&trial,
               "<clock until='done'/><swarm id='b' model='x500'/><swarm id='a' model='x500'>"
               "<start at='0 0 100' charge='0.5%%'/><plan><hold/></plan></swarm>");
    trial_fly(&trial, 0);
    assert_near(trial_metric(&trial, "collisions"), 1, 0);
    trial_close(&trial);
}

/* Points that jump about, on stations, so that any speed can be had. */
enum { POSITION, SPEED, BOX, LUCK };

static const struct uavs_field flea_fields[] = {
    [POSITION] = {"position", "where it is", .role = UAVS_OUTPUT, .unit = "m", .width = 3},
    [SPEED] = {"jump", "the most that it moves on each axis", .role = UAVS_PARAMETER},
    [BOX] = {"box", "the side of the cube that it starts in", .role = UAVS_PARAMETER},
    [LUCK] = {"luck", "draws the jumps", .role = UAVS_STATE, .type = UAVS_STREAM},
};

static void jump(const struct uavs_self *self, double most_m)
{
    struct uavs_rng rng = uavs_get_stream(self, LUCK);
    for (size_t i = 0; i < 3; i++) {
        *uavs_at(self, POSITION, i) += most_m * (uavs_rng_uniform(&rng) - 0.5);
    }
    uavs_put_stream(self, LUCK, rng);
}

static void start_flea(const struct uavs_self *self)
{
    jump(self, uavs_get(self, BOX));
}

static void update_fleas(const struct uavs_batch *batch)
{
    UAVS_EACH (self, batch) {
        jump(&self, uavs_get(&self, SPEED));
    }
}

static const struct uavs_kind flea = {"flea", "jumps", UAVS_FIELDS(flea_fields),
                                      .start = start_flea, .update = update_fleas};

/* By the height of a triangle, which is not how the product finds it. */
static double closest_m(struct uavs_vec3 a, struct uavs_vec3 b)
{
    double side_a = uavs_dot(a, a), side_b = uavs_dot(b, b);
    double base = uavs_dot(uavs_sub(a, b), uavs_sub(a, b));
    if (fabs(side_a - side_b) >= base) {
        return sqrt(uavs_min(side_a, side_b));
    }
    struct uavs_vec3 cross = {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
    return uavs_length(cross) / sqrt(base);
}

static double compare_with_brute_force(double box_m, double jump_m, double radius_m)
{
    enum { MOST = 140, TICKS = 150 }; /* half as many are paired without a grid */
    struct trial trial = {0};
    trial_add_kinds(&trial, (const struct uavs_kind *[]){&flea}, 1);
    trial_open(&trial,
               "<collisions outcome='count'/><station id='s'><module id='f' kind='flea' box='%g' "
               "jump='%g'/><module id='b' kind='body' radius='%g'/>"
               "<connect from='f.position' to='b.position'/></station>",
               box_m, jump_m, radius_m);
    trial_start(&trial, 0);
    const struct uavs_module *module = trial_self(&trial, "s", 0, "f").module;
    struct uavs_vec3 before[MOST], after[MOST];
    double least_m = INFINITY, collisions = 0;
    for (uint32_t tick = 0, count = 1, known = 0; tick < TICKS; tick++, known = count) {
        for (struct uavs_handle handle; count < (tick < TICKS / 2 ? MOST / 2 : MOST); count++) {
            require(uavs_spawn(trial.state, module->system, &handle));
        }
        for (int end = 0; end <= 1; end++) {
            trial_run_to(&trial, (tick + (uint32_t)end) * 0.01);
            for (uint32_t i = 0; i < count; i++) {
                struct uavs_self self =
                    uavs_self_of(trial.state, module, (struct uavs_handle){i, i});
                (end ? after : before)[i] = uavs_get3(&self, POSITION);
            }
        }
        for (size_t i = 0; i < count; i++) {
            for (size_t j = 0; j < i; j++) {
                struct uavs_vec3 start = uavs_sub(before[i], before[j]);
                double apart_m = closest_m(start, uavs_sub(after[i], after[j]));
                least_m = uavs_min(least_m, apart_m);
                collisions +=
                    apart_m < 2 * radius_m && (i >= known || uavs_length(start) >= 2 * radius_m);
            }
        }
        trial_measure(&trial);
        assert_near(trial_metric(&trial, "min_separation_m"), least_m, 1e-9);
        assert_near(trial_metric(&trial, "collisions"), collisions, 0);
    }
    trial_close(&trial);
    return collisions;
}

TEST(the_neighbour_list_misses_nothing)
{
    assert_true(compare_with_brute_force(15, 0.1, 0.5) > 20);
    assert_true(compare_with_brute_force(30, 3, 0.5) > 20);
    assert_true(compare_with_brute_force(100, 400, 8) > 20);
    assert_true(compare_with_brute_force(3000, 5, 0.01) == 0);
    assert_true(compare_with_brute_force(40, 0.02, 0.01) == 0); /* most ticks try no pair */
}

TEST_MAIN(CASE(a_head_on_meeting_wrecks_both_at_any_step),
          CASE(a_near_miss_is_measured_between_ticks),
          CASE(starting_in_one_place_is_a_collision_and_one_vehicle_has_no_separation),
          CASE(a_run_waits_for_a_falling_wreck), CASE(the_neighbour_list_misses_nothing))
