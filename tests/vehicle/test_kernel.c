/* The flight kernel's short cuts change no bit: fused sub-steps, skipping vehicles at rest, and
 * figures in common. */
#include "api/registry.h"
#include "engine/entity.h"
#include "tests/support/trial.h"
#include "vehicle/common.h"
#include "vehicle/flight.h"

static const char *const precisions[] = {"double", "single"};

static uint64_t fingerprint_of(const char *precision, const char *wiring, bool fused)
{
    struct uavs_registry registry = uavs_stock_registry;
    registry.nfusions = fused ? registry.nfusions : 0;
    struct trial trial = {.registry = &registry};
    trial_open(&trial,
               "<clock step='20ms' substep='2ms' duration='3s' precision='%s'/>"
               "<swarm id='s' model='x500' count='3'><start at='0 0 9'/>"
               "<plan><goto at='20 9 6'/></plan>%s</swarm>",
               precision, wiring);
    trial_fly(&trial, 0);
    uint64_t fingerprint = trial.outcome.fingerprint;
    trial_close(&trial);
    return fingerprint;
}

TEST(a_rewired_loop_flies_as_it_does_unfused)
{
    static const char *const wirings[] = {
        "<connect from='navigation.velocity' to='dynamics.wind' feedback='true'/>",
        "<connect from='navigation.rate' to='rate.target-rate'/>",
        "<connect from='attitude.target-rate' to='rate.rate'/>",
        "<connect from='dynamics.rotor-speed' to='dynamics.command' feedback='true'/>",
        "<connect from='pad.position' to='navigation.true-position'/>",
        "<module id='rate' period='4ms'/>",
        "<module id='navigation' period='10ms'/>",
    };
    for (size_t p = 0; p < UAVS_COUNT(precisions); p++) {
        uint64_t stock = fingerprint_of(precisions[p], "", true);
        for (size_t i = 0; i < UAVS_COUNT(wirings); i++) {
            uint64_t fused = fingerprint_of(precisions[p], wirings[i], true);
            assert_int_equal(fused, fingerprint_of(precisions[p], wirings[i], false));
            assert_int_not_equal(fused, stock);
        }
    }
}

/* Lands two vehicles in a gale, and nudges the first. The second may be dropped from a height, and
 * then keeps the vector that they share from resting. */
static void land_two(struct trial *trial, const char *precision, bool drop)
{
    trial_open(trial,
               "<clock substep='2ms' precision='%s'/><wind speed='12'/><swarm id='s' model='x500' "
               "count='2'><start at='0 0 2' heading='40'/><plan><land/></plan></swarm>",
               precision);
    trial_start(trial, 0);
    trial_run_to(trial, 20);
    struct uavs_self first = trial_self(trial, "s", 0, "dynamics");
    struct uavs_self second = trial_self(trial, "s", 1, "dynamics");
    assert_true(uavs_is(&first, DYN_GROUNDED) && uavs_get(&first, DYN_ROTOR_SPEED) == 0);
    assert_true(uavs_is(&second, DYN_GROUNDED) && uavs_get(&second, DYN_ROTOR_SPEED) == 0);
    uavs_put3(&first, DYN_VELOCITY, (struct uavs_vec3){1, 2, 3});
    uavs_put3(&first, DYN_RATE, (struct uavs_vec3){3, 2, 1});
    if (drop) {
        *uavs_at(&second, DYN_POSITION, 2) = 100;
        uavs_put(&second, DYN_GROUNDED, false);
    }
    trial_run_to(trial, 21);
    assert_true(uavs_is(&second, DYN_GROUNDED) == !drop);
}

static void assert_same_fields(const struct uavs_self *a, const struct uavs_self *b)
{
    const struct uavs_kind *kind = a->module->kind;
    for (int f = 0; f < (int)kind->nfields; f++) {
        bool held = uavs_module_holds(a->module, (size_t)f);
        for (size_t i = 0; held && i < uavs_field_width(&kind->fields[f]); i++) {
            assert_memory_equal(uavs_at(a, f, i), uavs_at(b, f, i), sizeof(double));
        }
    }
}

TEST(a_vehicle_rests_the_same_whether_its_neighbours_do)
{
    static const char *const modules[] = {"dynamics", "navigation", "position", "attitude", "rate"};
    for (size_t p = 0; p < UAVS_COUNT(precisions); p++) {
        struct trial skipped = {0}, flown = {0};
        land_two(&skipped, precisions[p], false);
        land_two(&flown, precisions[p], true);
        for (size_t i = 0; i < UAVS_COUNT(modules); i++) {
            struct uavs_self a = trial_self(&skipped, "s", 0, modules[i]);
            struct uavs_self b = trial_self(&flown, "s", 0, modules[i]);
            assert_same_fields(&a, &b);
        }
        trial_close(&skipped);
        trial_close(&flown);
    }
}

/* Flies a large swarm, changes a parameter of one member, and flies on. Another member may leave
 * first, and the swarm then shares nothing. */
static void fly_changed(struct trial *trial, const char *module, const char *name, bool gap)
{
    enum { CHANGED = 41, LEAVER = 1 };
    trial_open(trial,
               "<clock substep='5ms'/><swarm id='s' model='x500' count='%d'><start at='0 0 9'/>"
               "<plan><goto at='20 9 6'/></plan></swarm>",
               UAVS_FEWEST_IN_COMMON + 3);
    trial_start(trial, 0);
    trial_run_to(trial, 0.2);
    struct uavs_self self = trial_self(trial, "s", LEAVER, module);
    if (gap) {
        uavs_despawn(&self);
    }
    trial_run_to(trial, 0.4);
    uavs_patch(trial->state, self.module, trial_field(&self, name), CHANGED, (double[]){1.5});
    trial_run_to(trial, 1);
}

TEST(a_member_keeps_its_own_figures_in_a_swarm_that_had_them_in_common)
{
    static const char *const changes[][2] = {
        {"dynamics", "mass"}, {"rate", "mass"}, {"attitude", "max-rate"}, {"position", "max-tilt"}};
    for (size_t i = 0; i < UAVS_COUNT(changes); i++) {
        struct trial whole = {0}, gapped = {0};
        fly_changed(&whole, changes[i][0], changes[i][1], false);
        fly_changed(&gapped, changes[i][0], changes[i][1], true);
        for (uint32_t member = 2; member < UAVS_FEWEST_IN_COMMON + 3; member++) {
            struct uavs_self a = trial_self(&whole, "s", member, "dynamics");
            struct uavs_self b = trial_self(&gapped, "s", member, "dynamics");
            assert_same_fields(&a, &b);
        }
        trial_close(&whole);
        trial_close(&gapped);
    }
}

TEST_MAIN(CASE(a_rewired_loop_flies_as_it_does_unfused),
          CASE(a_member_keeps_its_own_figures_in_a_swarm_that_had_them_in_common),
          CASE(a_vehicle_rests_the_same_whether_its_neighbours_do))
