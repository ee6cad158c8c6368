#include "engine/step.h"
#include "tests/support/trial.h"
#include "worlds/camera/camera.h"

enum { WIDTH = 41, HEIGHT = 31, PIXELS = WIDTH * HEIGHT, MIDDLE = PIXELS / 2 };

#define CLOCK "<clock duration='9s' step='100ms'/>"
#define CAMERA(more) "<camera width='41' height='31' " more "/>"
#define POST(more) CLOCK "<station id='a' at='0 0 10'>" CAMERA(more) "</station>"
#define FLIER(more)                                                           \
    CLOCK "<swarm id='a' model='x500' count='5'><start at='0 0 10'/>" CAMERA( \
        more) "<plan><goto at='90 0 10'/></plan></swarm>"

static const double focal_px = WIDTH / 2.0; /* for 90 degrees */

static void launch(struct trial *trial, const char *inside)
{
    trial_open(trial, "%s", inside);
    trial_start(trial, 0);
}

static void look(const struct trial *trial, enum uavs_picture picture, double *pixels)
{
    struct uavs_self camera = trial_self(trial, "a", 0, "camera");
    require(uavs_camera_read(&camera, picture, pixels));
}

static void depths_in(const char *inside, double *depths_m)
{
    struct trial trial = {0};
    launch(&trial, inside);
    look(&trial, UAVS_DEPTH, depths_m);
    trial_close(&trial);
}

static double right_of(int pixel)
{
    return (pixel % WIDTH - (WIDTH - 1) / 2.0) / focal_px;
}

static double down_of(int pixel)
{
    int row = pixel / WIDTH;
    return (row - (HEIGHT - 1) / 2.0) / focal_px;
}

TEST(a_wall_and_the_ground_are_where_a_pinhole_puts_them)
{
    double depths_m[PIXELS];
    depths_in(POST("range='100'") "<box id='b' at='5 21' size='10 2' height='17'/>", depths_m);
    for (int i = 0; i < PIXELS; i++) {
        bool on_wall = right_of(i) >= 0 && right_of(i) * 20 <= 10 && 10 - down_of(i) * 20 <= 17;
        double ground_m = down_of(i) > 0 ? 10 / down_of(i) : INFINITY;
        assert_near(depths_m[i], fmin(ground_m, on_wall ? 20 : 100), 1e-4);
    }
}

TEST(a_sphere_has_its_depth_and_outline)
{
    double depths_m[PIXELS];
    depths_in(POST("pan='90' range='10'") "<obstacle id='o' at='8 0 10' radius='3'/>", depths_m);
    assert_near(depths_m[MIDDLE], 5, 1e-6);
    for (int i = 0; i < PIXELS; i++) {
        double tangent = hypot(right_of(i), down_of(i)), depth_m = depths_m[i];
        bool within = atan(tangent) < asin(3.0 / 8);
        assert_near(within ? hypot(depth_m - 8, depth_m * tangent) : depth_m, within ? 3 : 10,
                    1e-5);
    }
}

TEST(looking_down_puts_the_nose_at_the_top_and_sees_other_vehicles)
{
    double depths_m[PIXELS];
    depths_in(CLOCK "<swarm id='b' model='x500'><start at='2 1 5.9'/></swarm>"
                    "<swarm id='a' model='x500'><start at='0 0 10' heading='90'/>" CAMERA(
                        "pitch='-90'") "</swarm>",
              depths_m);
    assert_near(depths_m[MIDDLE], 10, 1e-5);
    assert_near(depths_m[MIDDLE - 10 * WIDTH - 5], 3.8, 0.2);
}

TEST(a_gimbal_keeps_the_horizon_level_and_the_body_does_not)
{
    const char *const scenarios[] = {FLIER("mount='gimbal' pitch='-90'"), FLIER("pitch='-90'")};
    for (int tilts = 0; tilts < 2; tilts++) {
        struct trial trial = {0};
        double depths_m[PIXELS];
        launch(&trial, scenarios[tilts]);
        trial_run_to(&trial, 0.7);
        look(&trial, UAVS_DEPTH, depths_m);
        struct uavs_self body = trial_self(&trial, "a", 0, "dynamics");
        int attitude = trial_field(&body, "attitude");
        double tilt = 2 * asin(hypot(*uavs_at(&body, attitude, 1), *uavs_at(&body, attitude, 2)));
        assert_true(tilt > 0.05);
        assert_near(depths_m[MIDDLE], trial_get3(&body, "position").z / cos(tilts * tilt), 1e-5);
        trial_close(&trial);
    }
}

static void expose(struct trial *trial, double exposure, double *grey, double *events)
{
    struct uavs_self camera = trial_self(trial, "a", 0, "camera");
    uavs_put(&camera, trial_field(&camera, "exposure"), exposure);
    assert_ok(uavs_step(trial->state, &trial->err), &trial->err);
    look(trial, UAVS_GREY_LEVELS, grey);
    look(trial, UAVS_EVENTS, events);
}

TEST(a_known_change_of_light_fires_a_known_count)
{
    struct trial trial = {0};
    double grey[PIXELS], events[PIXELS];
    launch(&trial, POST("pitch='-90' texture='0' threshold='0.2'"));
    /* Twice the light is 3.47 thresholds. Then come steps of 0.6, whose remainders add up. */
    const double exposures[] = {1, 2, 2, 1, exp(-0.12), exp(-0.24), exp(-0.36), exp(-0.48)};
    const double counts[] = {0, 3, 0, -3, 0, -1, 0, -1};
    for (size_t step = 0; step < UAVS_COUNT(counts); step++) {
        expose(&trial, exposures[step], grey, events);
        for (int i = 0; i < PIXELS; i++) {
            assert_near(events[i], counts[step], 0);
        }
    }
    trial_close(&trial);
}

TEST(a_member_that_joins_late_starts_from_its_own_first_image)
{
    struct trial trial = {0};
    double events[PIXELS];
    launch(&trial, CLOCK
           "<swarm id='a' model='x500' count='2'><start at='0 0 10'/><join every='1s'/>" CAMERA(
               "texture='0' pitch='-90' threshold='0.2'") "</swarm>");
    for (int tick = 0; tick < 20; tick++) {
        assert_ok(uavs_step(trial.state, &trial.err), &trial.err);
        struct uavs_batch cameras =
            uavs_batch_of(trial.state, trial_self(&trial, "a", 0, "camera").module);
        UAVS_EACH (camera, &cameras) {
            require(uavs_camera_read(&camera, UAVS_EVENTS, events));
            assert_near(events[0], 0, 0);
        }
    }
    struct uavs_self late = trial_self(&trial, "a", 1, "camera");
    assert_near(trial_get(&late, "begun"), 1, 0);
    trial_close(&trial);
}

TEST(the_pattern_is_fixed_to_the_ground)
{
    struct trial trial = {0};
    double grey[2][PIXELS], moved = 0;
    launch(&trial, CLOCK "<station id='a' at='0 0 20.5' count='2' spacing='3'>" CAMERA(
                       "pitch='-90'") "</station>");
    for (uint32_t member = 0; member < 2; member++) {
        struct uavs_self camera = trial_self(&trial, "a", member, "camera");
        require(uavs_camera_read(&camera, UAVS_GREY_LEVELS, grey[member]));
    }
    for (int i = 0; i < PIXELS; i++) {
        moved += fabs(grey[1][i] - grey[0][i]);
        if (i % WIDTH >= 3) {
            assert_near(grey[1][i - 3], grey[0][i], 1);
        }
    }
    assert_true(moved / PIXELS > 2);
    trial_close(&trial);
}

TEST(a_copy_sees_the_same_and_looking_changes_nothing)
{
    struct trial trial = {0};
    double pixels[PIXELS], copied[PIXELS], fired = 0;
    launch(&trial, FLIER("pitch='-40' threshold='0.05'"));
    trial_run_to(&trial, 1);
    struct uavs_state *copy = trial_copy_uncached(&trial);
    for (int tick = 0; tick < 5; tick++) {
        look(&trial, UAVS_GREY_LEVELS, pixels);
        look(&trial, UAVS_DEPTH, pixels);
        assert_ok(uavs_step(trial.state, &trial.err), &trial.err);
        assert_ok(uavs_step(copy, &trial.err), &trial.err);
        look(&trial, UAVS_EVENTS, pixels);
    }
    assert_int_equal(uavs_state_fingerprint(copy), uavs_state_fingerprint(trial.state));
    uavs_state_fork(copy, UAVS_FUTURE, copy->luck);
    struct uavs_self own = trial_self(&trial, "a", 0, "camera");
    struct uavs_self other = uavs_self_of(copy, own.module, uavs_handle_of(&own));
    require(uavs_camera_read(&other, UAVS_EVENTS, copied));
    for (int i = 0; i < PIXELS; i++) {
        assert_near(copied[i], pixels[i], 0);
        fired += pixels[i] != 0;
    }
    assert_true(fired > 50);
    uavs_state_free(copy);
    trial_close(&trial);
}

TEST_MAIN(CASE(a_wall_and_the_ground_are_where_a_pinhole_puts_them),
          CASE(a_sphere_has_its_depth_and_outline),
          CASE(looking_down_puts_the_nose_at_the_top_and_sees_other_vehicles),
          CASE(a_gimbal_keeps_the_horizon_level_and_the_body_does_not),
          CASE(a_known_change_of_light_fires_a_known_count),
          CASE(a_member_that_joins_late_starts_from_its_own_first_image),
          CASE(the_pattern_is_fixed_to_the_ground),
          CASE(a_copy_sees_the_same_and_looking_changes_nothing))
