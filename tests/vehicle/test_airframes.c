/* The library, and airframes that users define. */
#include "tests/support/trial.h"
#include "vehicle/flight.h"

static const struct {
    const char *id;
    size_t rotors;
    double endurance_min;
} library[] = {
    {"crazyflie", 4, 7}, {"hummingbird", 4, 20}, {"iris", 4, 16},       {"x500", 4, 18},
    {"f450", 4, 16},     {"hexacopter", 6, 13},  {"octocopter", 8, 15},
};

TEST(every_figure_has_one_source)
{
    struct trial trial = {0};
    trial_open(&trial, " ");
    for (size_t i = 0; i < UAVS_COUNT(library); i++) {
        const struct uavs_node *frame = uavs_spec_find(&trial.spec, "airframe", library[i].id);
        require(frame);
        for (const struct uavs_attribute *figure = frame->attributes; figure;
             figure = figure->next) {
            int sources = strcmp(figure->name, "id") == 0;
            UAVS_EACH_CHILD (source, frame) {
                sources += uavs_words_find(uavs_node_text(source, "for"), figure->name) >= 0;
            }
            assert_int_equal(sources, 1);
        }
    }
    trial_close(&trial);
}

static void assert_flies_the_course(const char *definition, const char *id, size_t rotors)
{
    struct trial trial = {0};
    trial_open(&trial,
               "%s<wind speed='4' from='300' turbulence='light'/><swarm id='s' model='%s'>"
               "<plan><goto at='40 0 10'/><goto at='40 40 20'/><return/></plan></swarm>",
               definition, id);
    trial_start(&trial, 0);
    struct uavs_self plan = trial_self(&trial, "s", 0, "plan");
    assert_int_equal(uavs_flight_of(trial_self(&trial, "s", 0, "rate").module)->nrotors, rotors);
    for (int tenths = 1; tenths < 600; tenths++) {
        trial_run_to(&trial, tenths / 10.0);
        struct uavs_vec3 error =
            uavs_sub(trial_get3(&plan, "position"), trial_get3(&plan, "target-position"));
        assert_near(uavs_length(error), 0, 1.5);
    }
    trial_measure(&trial);
    assert_near(trial_metric(&trial, "s.home"), 1, 0);
    assert_near(trial_metric(&trial, "s.distance_m"), 80 + 40 * sqrt(2), 7);
    trial_close(&trial);
}

TEST(each_flies_a_course_with_derived_gains)
{
    for (size_t i = 0; i < UAVS_COUNT(library); i++) {
        assert_flies_the_course("", library[i].id, library[i].rotors);
    }
}

TEST(so_do_users_airframes)
{
    assert_flies_the_course("<airframe id='x500' base='x500' mass='2.7kg'/>", "x500", 4);
    assert_flies_the_course("<airframe id='f' base='f450' rotors='6'/>", "f", 6);
    assert_flies_the_course(
        "<airframe id='f' mass='25' inertia='2.5 2.5 4.5' arm='0.9' "
        "thrust-coefficient='6e-4' max-rotor-speed='4200rpm' torque-ratio='4cm' "
        "motor-lag='120ms' battery='1kWh' hover-power='3kW'/>",
        "f", 4);
    assert_flies_the_course(
        "<airframe id='coaxial' base='octocopter' "
        "rotor-x='.4 -.3 -.3 .4 .4 -.3 -.3 .4' rotor-y='.4 .4 -.4 -.4 .4 .4 -.4 -.4' "
        "rotor-spin='1 -1 1 -1 -1 1 -1 1'/>",
        "coaxial", 8);
}

static double hover_minutes(const char *definition, const char *id)
{
    const double share = 0.1;
    struct trial trial = {0};
    trial_open(&trial, "%s<swarm id='s' model='%s'><start at='0 0 20' charge='%g'/></swarm>",
               definition, id, share);
    trial_start(&trial, 0);
    struct uavs_self arbiter = trial_self(&trial, "s", 0, "arbiter");
    double time_s = 0;
    while (trial_get(&arbiter, "lost") == 0 && time_s < 1000) {
        trial_run_to(&trial, time_s += 0.1);
    }
    trial_run_to(&trial, time_s + 10);
    trial_measure(&trial);
    assert_near(trial_metric(&trial, "s.lost"), 1, 0);
    assert_near(trial_metric(&trial, "s.reserve"), 0, 0);
    assert_near(trial_metric(&trial, "s.home"), 0, 0);
    trial_close(&trial);
    return time_s / share / 60;
}

TEST(each_hovers_for_its_endurance_and_then_falls)
{
    for (size_t i = 0; i < UAVS_COUNT(library); i++) {
        assert_near(hover_minutes("", library[i].id), library[i].endurance_min, 0.05);
    }
}

/* Momentum theory: power grows as the weight to the power of 1.5, over the rotors' radius. */
TEST(payload_and_propellers_change_the_endurance)
{
    assert_near(hover_minutes("<airframe id='f' base='x500' mass='${2.064 * 1.21}'/>", "f"),
                18 / 1.331, 0.05);
    assert_near(
        hover_minutes("<airframe id='f' base='x500' thrust-coefficient='3e-5' rotor-radius='6in'/>",
                      "f"),
        18 * 1.2, 0.05);
}

TEST(given_gains_win)
{
    struct trial trial = {0};
    trial_open(&trial,
               "<airframe id='f' base='x500' position-gain='0.5' velocity-gains='1 2 3'/>"
               "<swarm id='s' model='f'><module id='position' position-gain='0.25'/></swarm>");
    trial_start(&trial, 0);
    struct uavs_self controller = trial_self(&trial, "s", 0, "position");
    assert_near(trial_get(&controller, "position-gain"), 0.25, 0);
    assert_near(trial_get3(&controller, "velocity-gains").y, 2, 0);
    trial_close(&trial);
}

TEST_MAIN(CASE(every_figure_has_one_source), CASE(each_flies_a_course_with_derived_gains),
          CASE(so_do_users_airframes), CASE(each_hovers_for_its_endurance_and_then_falls),
          CASE(payload_and_propellers_change_the_endurance), CASE(given_gains_win))
