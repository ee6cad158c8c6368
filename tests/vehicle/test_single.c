/* The kernel's one source also builds over floats, and flies the same route. */
#define UAVS_SINGLE
#define KERNEL single_kernel
#define KERNEL_NAME "single"
#include "vehicle/kernel/kernel.h"

#include "tests/support/trial.h"

static struct uavs_vec3 position_after_flight(bool single)
{
    static const char *const modules[] = {"dynamics", "navigation", "position", "attitude", "rate"};
    struct uavs_flight setups[UAVS_COUNT(modules)];
    struct trial trial = {0};
    trial_open(
        &trial,
        "<wind speed='3'/><swarm id='s' model='x500'><plan><goto at='90 40 15'/></plan></swarm>");
    const struct uavs_system *system =
        uavs_graph_system(&uavs_runner_model(trial.runner)->graph, "s");
    for (size_t i = 0; single && i < UAVS_COUNT(modules); i++) {
        struct uavs_module *module = uavs_system_module(system, modules[i]);
        setups[i] = *uavs_flight_of(module);
        setups[i].kernel = &single_kernel;
        module->setup = &setups[i];
    }
    trial_start(&trial, 0);
    trial_run_to(&trial, 15);
    struct uavs_self body = trial_self(&trial, "s", 0, "dynamics");
    struct uavs_vec3 position_m = uavs_get3(&body, DYN_POSITION);
    trial_close(&trial);
    return position_m;
}

TEST(floats_stay_within_a_millimetre)
{
    struct uavs_vec3 exact = position_after_flight(false), rough = position_after_flight(true);
    assert_true(exact.x > 20 && rough.x == (float)rough.x && rough.x != exact.x);
    assert_near(uavs_length(uavs_sub(rough, exact)), 0, 1e-3);
}

TEST_MAIN(CASE(floats_stay_within_a_millimetre))
