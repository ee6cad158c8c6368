/* Faults, geofences and obstacles. */
#include "tests/support/trial.h"

#define CROSSING                                                                       \
    "<clock duration='70s' step='%s'/><swarm id='s' model='x500'><start at='0 0 20'/>" \
    "<plan speed='10'><goto at='400 0 20'/></plan></swarm>"

static double fly_for(const char *step, const char *hazard, const char *metric)
{
    struct trial trial = {0};
    trial_open(&trial, CROSSING "%s", step, hazard);
    trial_fly(&trial, 0);
    double value = trial_metric(&trial, metric);
    trial_close(&trial);
    return value;
}

TEST(each_crossing_to_the_wrong_side_counts_once)
{
    static const struct {
        const char *fence;
        double breaches;
    } cases[] = {
        {"<geofence id='g' radius='401'/>", 0},
        {"<geofence id='g' radius='399'/>", 1},
        {"<geofence id='g' for='' radius='399'/>", 1},
        {"<geofence id='g' ceiling='19'/>", 1},
        {"<geofence id='g' keep='out' at='200 9' radius='10'/>", 1},
        {"<geofence id='g' keep='out' at='200 11' radius='10'/>", 0},
        {"<geofence id='g' keep='out' at='200 0' radius='10' ceiling='19'/>", 0},
        /* A U, whose two arms lie across the route. */
        {"<geofence id='g' keep='out' points='100 9, 100 -20, 0.3km -20, 300 9, 290 9, 290 -9, 110 "
         "-9, 110 9'/>",
         2},
        {"<geofence id='g' radius='300'/><geofence id='h' keep='out' at='99 0' radius='5'/>", 2},
    };
    for (size_t i = 0; i < UAVS_COUNT(cases); i++) {
        assert_near(fly_for("10ms", cases[i].fence, "s.breaches"), cases[i].breaches, 0);
    }
}

/* The vehicle hovers at 400 0 20 from 45 s on. Its radius is 0.37 m. */
TEST(a_fast_obstacle_cannot_tunnel)
{
    const char *hit = "<obstacle id='jet' at='402.3 -15050 20' velocity='0 300 0' radius='2'/>";
    const char *miss = "<obstacle id='jet' at='402.5 -15050 20' velocity='0 300 0' radius='2'/>";
    assert_near(fly_for("1s", hit, "collisions"), 1, 0);
    assert_near(fly_for("1s", hit, "s.lost"), 1, 0);
    assert_near(fly_for("1s", miss, "collisions"), 0, 0);
    assert_true(isnan(fly_for("1s", miss, "min_separation_m")));
}

TEST(a_battery_fault_leaves_its_level)
{
    double reserve =
        fly_for("10ms", "<fault for='s' kind='battery' at='60s' level='20%'/>", "s.reserve");
    assert_near(reserve, 0.2 - 10.0 / (18 * 60), 2e-4);
}

static double lost_with(const char *model, const char *level)
{
    struct trial trial = {0};
    trial_open(&trial,
               "<swarm id='s' model='%s'><start at='0 0 20'/></swarm>"
               "<fault for='s.0' kind='motor' rotor='2' at='5s' level='%s'/>",
               model, level);
    trial_fly(&trial, 0);
    double lost = trial_metric(&trial, "s.lost");
    trial_close(&trial);
    return lost;
}

/* Each of an x500's rotors needs 59% of its full thrust to hover. */
TEST(a_quadrotor_survives_a_weak_motor_but_not_a_dead_one)
{
    assert_near(lost_with("x500", "85%"), 0, 0);
    assert_near(lost_with("x500", "0"), 1, 0);
    assert_near(lost_with("octocopter", "0"), 0, 0);
}

TEST_MAIN(CASE(each_crossing_to_the_wrong_side_counts_once), CASE(a_fast_obstacle_cannot_tunnel),
          CASE(a_battery_fault_leaves_its_level),
          CASE(a_quadrotor_survives_a_weak_motor_but_not_a_dead_one))
