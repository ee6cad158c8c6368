/* Predictions on made-up tracks, whose best prediction is known. */
#include <gsl/gsl_linalg.h>

#include "tests/support/follower.h"
#include "twin/fit/loop.h"

static void open_follower(struct trial *trial)
{
    *trial = (struct trial){0};
    trial_open(trial, "<clock duration='1h'/>" FOLLOWER_XML);
    trial_start(trial, 0);
}

static struct uavs_vec3 draw(struct uavs_rng *rng, double deviation)
{
    double normals[3];
    uavs_rng_normals(rng, normals, 3);
    return uavs_scale((struct uavs_vec3){normals[0], normals[1], normals[2]}, deviation);
}

static struct uavs_vec3 circle_m(double time_s)
{
    const double radius_m = 20, rate_rad_s = 0.3;
    return (struct uavs_vec3){radius_m * uavs_cos(rate_rad_s * time_s),
                              radius_m * uavs_sin(rate_rad_s * time_s), 0};
}

/* Constant velocity would be off by 0.9, 3.6 and 21 m. */
TEST(learns_a_steady_turn_at_any_rate_of_reports)
{
    const double steps_s[] = {0.02, 0.25, 1};
    const double most_m[UAVS_HORIZONS] = {0.1, 0.4, 2};
    for (size_t s = 0; s < UAVS_COUNT(steps_s); s++) {
        struct trial trial;
        struct uavs_prediction predictions[UAVS_HORIZONS] = {0};
        open_follower(&trial);
        double time_s = 0;
        for (int i = 0; time_s < 240; i++) {
            time_s = i * steps_s[s];
            struct uavs_report report = follower_report(time_s, circle_m(time_s));
            follower_take(&trial, &report, i == 0, predictions);
        }
        for (size_t h = 0; h < UAVS_HORIZONS; h++) {
            struct uavs_vec3 truth_m = circle_m(time_s + predictions[h].horizon_s);
            assert_near(uavs_length(uavs_sub(predictions[h].position_m, truth_m)), 0, most_m[h]);
        }
        trial_close(&trial);
    }
}

/* Where the velocity is a random walk, nothing beats constant velocity, and setpoints that are
 * noise must do no harm. */
TEST(falls_back_on_constant_velocity_and_covers_nine_in_ten)
{
    enum { STEPS = 4000, AHEAD = 20 };
    const double step_s = 0.1;
    static struct uavs_vec3 predicted_m[STEPS], naive_m[STEPS];
    static double radius_m[STEPS];
    struct trial trial;
    open_follower(&trial);
    struct uavs_rng rng = uavs_rng_derived(3, 4);
    struct uavs_vec3 position_m = {0}, velocity_mps = {0};
    double squares = 0, naive_squares = 0, covered = 0;
    for (int i = 0; i < STEPS; i++) {
        position_m = uavs_add(position_m, uavs_scale(velocity_mps, step_s));
        velocity_mps = uavs_add(velocity_mps, draw(&rng, 0.1));
        struct uavs_report report = follower_report(i * step_s, position_m);
        report.velocity_mps = velocity_mps;
        report.target_velocity_mps = draw(&rng, 3);
        struct uavs_prediction predictions[UAVS_HORIZONS];
        follower_take(&trial, &report, i == 0, predictions);
        predicted_m[i] = predictions[1].position_m;
        radius_m[i] = predictions[1].radius_m;
        naive_m[i] = uavs_add(position_m, uavs_scale(velocity_mps, AHEAD * step_s));
        if (i >= AHEAD) {
            double miss_m = uavs_length(uavs_sub(position_m, predicted_m[i - AHEAD]));
            struct uavs_vec3 naive_miss_m = uavs_sub(position_m, naive_m[i - AHEAD]);
            squares += miss_m * miss_m;
            naive_squares += uavs_dot(naive_miss_m, naive_miss_m);
            covered += miss_m <= radius_m[i - AHEAD];
        }
    }
    assert_near(sqrt(squares / naive_squares), 1, 0.1);
    assert_near(covered / (STEPS - AHEAD), 0.9, 0.03);
    trial_close(&trial);
}

static struct uavs_report wild_report(struct uavs_rng *rng, double time_s)
{
    double size = uavs_pow(10, (double)uavs_rng_below(rng, 9) - 2);
    struct uavs_report report = follower_report(time_s, draw(rng, size));
    if (uavs_rng_below(rng, 4) > 0) {
        report.velocity_mps = draw(rng, size);
        report.target_position_m.z = size;
        report.target_velocity_mps = draw(rng, size);
        report.waypoint_m = draw(rng, size);
        report.attitude[0] = 1;
        report.attitude[1] = report.attitude[2] = report.attitude[3] = draw(rng, 0.2).x;
        report.battery = draw(rng, 1).x;
        report.voltage_v = draw(rng, size).x;
        report.current_a = draw(rng, size).x;
    }
    report.broken = uavs_rng_below(rng, 50) == 0;
    return report;
}

TEST(wild_reports_leave_every_number_finite)
{
    const double steps_s[] = {1e-9, 1e-3, 0.1, 0.1, 0.1, 0.1, 1, 2.4};
    struct trial trial;
    open_follower(&trial);
    struct uavs_self twin = follower_self(&trial);
    struct uavs_rng rng = uavs_rng_derived(5, 6);
    double time_s = 0;
    for (int i = 0; i < 5000; i++) {
        time_s += steps_s[uavs_rng_below(&rng, UAVS_COUNT(steps_s))];
        struct uavs_report report = wild_report(&rng, time_s);
        struct uavs_prediction predictions[UAVS_HORIZONS];
        follower_take(&trial, &report, i == 0, predictions);
        assert_near(uavs_length(uavs_response_check(&twin, &report).position_m), 0, 0);
        for (size_t h = 0; h < UAVS_HORIZONS; h++) {
            assert_true(isfinite(uavs_length(predictions[h].position_m) + predictions[h].radius_m));
        }
        for (enum uavs_fitted which = 0; which < UAVS_FITTED_VALUES; which++) {
            struct uavs_fitted_value estimate = uavs_response_fitted(&twin, which);
            assert_true(isfinite(estimate.value) && isfinite(estimate.deviation));
        }
    }
    assert_ok(uavs_state_check(trial.state, &trial.err), &trial.err);
    trial_close(&trial);
}

TEST(carrying_equals_taking_every_step)
{
    const struct uavs_loop loop = {2.3, 0.17};
    const struct uavs_vec3 command_mps = {3, -1, 0.5};
    for (int steps = 0; steps < 130; steps++) {
        struct uavs_kinematics start = {{10, 20, 30}, {1, 2, -3}, {0.3, -0.7, 1.1}}, end = start;
        double dt_s = UAVS_LOOP_STEP_S * 0.999;
        for (int i = 0; i < steps; i++) {
            uavs_loop_step(loop, &end, command_mps, (struct uavs_vec3){0}, dt_s);
        }
        struct uavs_kinematics got = uavs_loop_carry(loop, start, command_mps, steps * dt_s);
        assert_near(uavs_length(uavs_sub(got.position_m, end.position_m)), 0, 1e-11);
        assert_near(uavs_length(uavs_sub(got.velocity_mps, end.velocity_mps)), 0, 1e-11);
        assert_near(uavs_length(uavs_sub(got.acceleration_mps2, end.acceleration_mps2)), 0, 1e-11);
    }
}

TEST(symmetric_systems_are_solved_as_gsl_solves_them)
{
    enum { N = 7 };
    double matrices[2][N * N], vectors[2][N];
    uavs_pair triangle[N * (N + 1) / 2], solution[N];
    for (size_t side = 0; side < 2; side++) {
        for (size_t i = 0, k = 0; i < N; i++) {
            for (size_t j = 0; j <= i; j++, k++) { /* Cauchy's matrix, with a ridge */
                triangle[k][side] = matrices[side][i * N + j] =
                    1 / (double)(i + j + side + 1) + (i == j ? 0.01 : 0);
            }
            solution[i][side] = vectors[side][i] = uavs_cos((double)(i + 3 * side));
        }
    }
    uavs_solve_symmetric(N, triangle, solution);
    for (size_t side = 0; side < 2; side++) {
        gsl_matrix_view matrix = gsl_matrix_view_array(matrices[side], N, N);
        gsl_vector_view vector = gsl_vector_view_array(vectors[side], N);
        assert_int_equal(gsl_linalg_cholesky_decomp1(&matrix.matrix), 0);
        assert_int_equal(gsl_linalg_cholesky_svx(&matrix.matrix, &vector.vector), 0);
        for (size_t i = 0; i < N; i++) {
            assert_near(solution[i][side], vectors[side][i], 1e-10);
        }
    }
}

TEST_MAIN(CASE(carrying_equals_taking_every_step),
          CASE(symmetric_systems_are_solved_as_gsl_solves_them),
          CASE(learns_a_steady_turn_at_any_rate_of_reports),
          CASE(falls_back_on_constant_velocity_and_covers_nine_in_ten),
          CASE(wild_reports_leave_every_number_finite))
