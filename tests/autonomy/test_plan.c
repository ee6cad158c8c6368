/* Plans: their limits, their timing, and interruptions. */
#include "autonomy/plan.h"
#include "tests/support/trial.h"

static void open_plan(struct trial *trial, const char *start, const char *plan)
{
    trial_open(trial,
               "<clock until='done' duration='400s'/><swarm id='s' model='x500'>"
               "<start at='%s'/>%s</swarm>",
               start, plan);
}

/* The kinds of the events so far, each followed by a space. */
static void assert_story(struct trial *trial, const char *expected)
{
    struct uavs_text story = {0};
    for (const char *line = uavs_text_of(&trial->events); *line; line = strchr(line, '\n') + 1) {
        const char *kind = strchr(strchr(line, ' ') + 1, ' ') + 1;
        uavs_text_bytes(&story, kind, strcspn(kind, " ") + 1);
    }
    assert_string_equal(uavs_text_of(&story), expected);
    uavs_text_free(&story);
}

static struct uavs_vec3 position_of(const struct trial *trial, uint32_t member)
{
    struct uavs_self body = trial_self(trial, "s", member, "dynamics");
    return trial_get3(&body, "position");
}

static void assert_at(const struct trial *trial, uint32_t member, struct uavs_vec3 place)
{
    assert_near(uavs_length(uavs_sub(position_of(trial, member), place)), 0, 0.05);
}

/* Each leg is a trapezoid, of length / speed + speed / acceleration. */
TEST(a_sortie_takes_the_time_of_its_trapezoids)
{
    struct trial trial = {0};
    open_plan(&trial, "0 0 0",
              "<plan speed='10' acceleration='2'><takeoff height='30'/>"
              "<goto at='200 0 30'/><hold for='7s'/><return/></plan>");
    trial_fly(&trial, 0);
    double flare_s = 0.5 / 0.5 - 0.5 / 1.5;
    assert_near(trial_metric(&trial, "s.time_s"),
                (10 + 1.5) + 2 * (20 + 5) + 7 + (20 + 0.55 + flare_s), 0.8);
    assert_near(trial_metric(&trial, "s.distance_m"), 400, 1);
    assert_near(trial_metric(&trial, "s.home"), 1, 0);
    assert_story(&trial, "takeoff airborne goto hold return land touchdown done ");
    trial_close(&trial);
}

TEST(speed_and_acceleration_keep_their_limits)
{
    struct trial trial = {0};
    open_plan(&trial, "0 0 0",
              "<plan speed='7' acceleration='1.5'><goto at='90 0 9'/><goto at='90 30 60'/>"
              "<goto at='90 30.2 60'/><return/><interrupt at='12s'/></plan>");
    trial_start(&trial, 0);
    struct uavs_self plan = trial_self(&trial, "s", 0, "plan"),
                     body = trial_self(&trial, "s", 0, "dynamics");
    struct uavs_vec3 most = {0}, last = {0};
    for (int i = 1; i < 7000; i++) {
        trial_run_to(&trial, i * 0.02);
        struct uavs_vec3 velocity = trial_get3(&body, "velocity"),
                         target = trial_get3(&plan, "target-velocity");
        most = (struct uavs_vec3){uavs_max(most.x, uavs_level_length(velocity)),
                                  uavs_max(most.y, velocity.z), uavs_max(most.z, -velocity.z)};
        assert_true(trial_get(&body, "grounded") != 0 ||
                    uavs_length(uavs_sub(target, last)) <= 1.5 * 0.02 + 1e-6);
        last = target;
    }
    assert_near(most.x, 7, 0.1);
    assert_near(most.y, 3, 0.1);
    assert_near(most.z, 1.5, 0.1);
    assert_near(trial_get(&plan, "ended"), 1, 0);
    trial_close(&trial);
}

TEST(a_dive_is_no_steeper_than_the_motors_can_stop)
{
    struct trial trial = {0};
    open_plan(&trial, "0 0 100", "<plan descent='15' acceleration='30'><land/></plan>");
    trial_fly(&trial, 0);
    assert_story(&trial, "land touchdown done ");
    trial_close(&trial);
}

TEST(members_keep_their_offsets_and_return_to_their_own_places)
{
    struct trial trial = {0};
    trial_open(&trial,
               "<swarm id='s' model='x500' count='5'><start at='40 0 0' spacing='8'/>"
               "<plan><goto at='0 30 9'/><hold for='20s'/><return height='15'/></plan></swarm>");
    trial_start(&trial, 0);
    assert_at(&trial, 0, (struct uavs_vec3){32, -4, 0});
    assert_at(&trial, 4, (struct uavs_vec3){40, 4, 0});
    trial_run_to(&trial, 30);
    assert_at(&trial, 0, (struct uavs_vec3){-8, 26, 9});
    trial_run_to(&trial, 46);
    assert_near(position_of(&trial, 0).z, 15, 0.1);
    trial_run_to(&trial, 80);
    assert_at(&trial, 0, (struct uavs_vec3){32, -4, 0});
    trial_close(&trial);
}

TEST(repeats_landings_and_returns_from_the_ground)
{
    struct trial trial = {0};
    open_plan(
        &trial, "0 0 0",
        "<plan><return height='9'/><repeat times='2'><goto at='30 0 5'/><goto at='60 0 "
        "5'/></repeat>"
        "<repeat times='0'><takeoff height='99'/></repeat><land/><hold for='1'/><return/></plan>");
    trial_fly(&trial, 0);
    assert_story(&trial,
                 "return land goto airborne goto goto goto land touchdown hold return airborne "
                 "land touchdown done ");
    assert_near(trial_metric(&trial, "s.distance_m"), 30 + 3 * 30 + 60, 2);
    assert_near(trial_metric(&trial, "s.home"), 1, 0);
    trial_close(&trial);
}

TEST(an_endless_plan_never_completes_or_hangs)
{
    static const char *const plans[] = {"<plan><hold/></plan>",
                                        "<plan><repeat><hold for='0'/></repeat></plan>"};
    for (size_t i = 0; i < UAVS_COUNT(plans); i++) {
        struct trial trial = {0};
        open_plan(&trial, "0 0 9", plans[i]);
        trial_start(&trial, 0);
        trial_run_to(&trial, 20);
        trial_measure(&trial);
        assert_near(trial_metric(&trial, "s.completed"), 0, 0);
        assert_true(isnan(trial_metric(&trial, "s.time_s")));
        trial_close(&trial);
    }
}

TEST(an_interrupted_hold_gets_back_its_place_and_its_time)
{
    struct trial plain = {0}, interrupted = {0};
    open_plan(&plain, "0 0 9",
              "<plan><goto at='20 0 9'/><goto at='0 0 9'/><hold for='30s'/></plan>");
    open_plan(&interrupted, "0 0 9",
              "<plan><hold for='30s'/><interrupt at='10s'><goto at='20 0 9'/></interrupt></plan>");
    trial_fly(&plain, 0);
    trial_fly(&interrupted, 0);
    assert_story(&interrupted, "hold interrupt goto resume hold done ");
    assert_near(trial_metric(&interrupted, "s.time_s"), trial_metric(&plain, "s.time_s"), 0.05);
    assert_near(trial_metric(&interrupted, "s.distance_m"), 40, 1);
    trial_close(&plain);
    trial_close(&interrupted);
}

TEST(an_interruption_may_land_and_resume_or_end_the_plan)
{
    struct trial trial = {0};
    open_plan(&trial, "0 0 9",
              "<plan><goto at='100 0 9'/><interrupt at='8s'><land/></interrupt>"
              "<interrupt at='30s' resume='false'><return/></interrupt>"
              "<interrupt at='300s'><takeoff/></interrupt></plan>");
    trial_fly(&trial, 0);
    assert_story(
        &trial,
        "goto interrupt land touchdown resume goto airborne interrupt return land touchdown done ");
    assert_near(trial_metric(&trial, "s.home"), 1, 0);
    assert_true(trial_metric(&trial, "s.distance_m") < 190);
    trial_close(&trial);
}

TEST(an_abort_works_when_blown_away)
{
    struct trial trial = {0};
    trial_open(&trial,
               "<clock until='done'/><wind speed='30' from='90'/><swarm id='s' model='iris'>"
               "<start at='0 0 30'/><plan><goto at='500 0 30'/>"
               "<interrupt at='30s' resume='false'><land/></interrupt></plan></swarm>");
    trial_fly(&trial, 0);
    assert_non_null(strstr(uavs_text_of(&trial.events), " s.0 land to"));
    assert_true(trial_metric(&trial, "s.reserve") > 0.8);
    trial_close(&trial);
}

TEST(an_abort_survives_another_interruption)
{
    struct trial trial = {0};
    open_plan(&trial, "0 0 9",
              "<plan><goto at='500 0 9'/><interrupt at='10s' resume='false'><return/></interrupt>"
              "<interrupt at='15s'><hold for='1s'/></interrupt></plan>");
    trial_fly(&trial, 0);
    assert_story(&trial, "goto interrupt return interrupt hold resume return land touchdown done ");
    trial_close(&trial);
}

TEST(a_return_from_just_above_the_ground_climbs_first)
{
    struct trial trial = {0};
    open_plan(&trial, "0 0 9", "<plan><goto at='100 0 0.2'/><return/></plan>");
    trial_start(&trial, 0);
    trial_run_to(&trial, 35);
    assert_near(position_of(&trial, 0).z, 2.5, 0.1);
    trial_close(&trial);
}

TEST(new_steps_can_be_given_in_flight)
{
    const struct uavs_pace pace = {5, 3, 1.5, 2.5, 2};
    const struct uavs_plan_step steps[] = {
        {UAVS_GOTO, .sets_place = true, .sets_height = true, .at = {5, 6, 7}, .pace = pace},
        {UAVS_END, .pace = pace}};
    struct trial trial = {0};
    open_plan(&trial, "0 0 0", "<plan/>");
    trial_start(&trial, 0);
    struct uavs_self plan = trial_self(&trial, "s", 0, "plan");
    uavs_plan_interrupt(&plan, uavs_plan_add(trial.state, plan.module, steps, UAVS_COUNT(steps)));
    trial_run_to(&trial, 20);
    assert_at(&trial, 0, steps[0].at);
    trial_close(&trial);
}

enum { STICK_CONTROL, STICK_VELOCITY };

static const struct uavs_field stick_fields[] = {
    [STICK_CONTROL] = {"control", "as the test sets it", .role = UAVS_OUTPUT},
    [STICK_VELOCITY] = {"velocity", "likewise", .role = UAVS_OUTPUT, .unit = "m/s", .width = 3},
};

static const struct uavs_kind stick_kind = {"stick", "an override", UAVS_FIELDS(stick_fields)};

TEST(an_override_flies_by_velocity_and_pauses_the_plan)
{
    struct trial trial = {0};
    trial_add_kinds(&trial, (const struct uavs_kind *[]){&stick_kind}, 1);
    open_plan(&trial, "0 0 9",
              "<plan><goto at='50 0 9'/></plan><module id='stick' kind='stick'/>"
              "<connect from='stick.control' to='arbiter.override-control'/>"
              "<connect from='stick.velocity' to='arbiter.override-velocity'/>");
    trial_start(&trial, 0);
    trial_run_to(&trial, 4);
    struct uavs_self stick = trial_self(&trial, "s", 0, "stick"),
                     body = trial_self(&trial, "s", 0, "dynamics");
    uavs_put(&stick, STICK_CONTROL, 2);
    uavs_put3(&stick, STICK_VELOCITY, (struct uavs_vec3){0, 3, 1});
    trial_run_to(&trial, 24);
    assert_near(uavs_length(uavs_sub(trial_get3(&body, "velocity"), (struct uavs_vec3){0, 3, 1})),
                0, 0.01);
    uavs_put(&stick, STICK_CONTROL, 0);
    trial_run_to(&trial, 60);
    assert_at(&trial, 0, (struct uavs_vec3){50, 0, 9});
    trial_close(&trial);
}

TEST_MAIN(CASE(a_sortie_takes_the_time_of_its_trapezoids),
          CASE(speed_and_acceleration_keep_their_limits),
          CASE(a_dive_is_no_steeper_than_the_motors_can_stop),
          CASE(members_keep_their_offsets_and_return_to_their_own_places),
          CASE(repeats_landings_and_returns_from_the_ground),
          CASE(an_endless_plan_never_completes_or_hangs),
          CASE(an_interrupted_hold_gets_back_its_place_and_its_time),
          CASE(an_interruption_may_land_and_resume_or_end_the_plan),
          CASE(an_abort_works_when_blown_away), CASE(an_abort_survives_another_interruption),
          CASE(a_return_from_just_above_the_ground_climbs_first),
          CASE(new_steps_can_be_given_in_flight),
          CASE(an_override_flies_by_velocity_and_pauses_the_plan))
