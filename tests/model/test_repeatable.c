/* What must change no bit of a run. */
#include <stdlib.h>

#include "api/registry.h"
#include "engine/step.h"
#include "tests/support/trial.h"

/* These hold for every compiler and CPU. A change of the models or the state's fields changes them.
 */
static const struct pin {
    const char *precision;
    uint64_t fingerprint;
} pins[] = {{"double", 0xec0c07e3f5021b64}, {"single", 0x9fd611cc9b9c8d1f}};

/* Gusts, three rotor counts, landings, a collision and a busy radio. */
static const char *const parts[] = {
    "<wind speed='4' from='200' turbulence='moderate' shear='log'/>",
    "<radio id='mesh' range='60' rate='100kbps' delay='30ms' jitter='20ms' loss='0.1' queue='6'/>",
    "<station id='base' at='0 0 2' radio='mesh'/>",
    "<swarm id='quads' count='5' model='iris' radio='mesh'><start at='-30 0 0' heading='70'/>"
    "<plan speed='9'><goto at='40 0 8'/><return/></plan></swarm>",
    "<swarm id='hexas' count='37' model='hexacopter'><start at='0 90 6'/>"
    "<plan><goto at='10 80 4'/><land/></plan></swarm>",
    "<swarm id='octo' model='octocopter' radio='mesh'><start at='10 -2.5 8'/></swarm>",
    "<flow id='up' from='quads octo' to='base quads' every='80ms' arrivals='poisson' size='200B' "
    "deadline='150ms'/>",
    "<flow id='down' from='base' to='quads' every='50ms' size='90B' broadcast='true'/>",
};

static void open_parts(struct trial *trial, const struct pin *pin, bool backwards, const char *more)
{
    struct uavs_text xml = {0};
    for (size_t i = 0; i < UAVS_COUNT(parts); i++) {
        uavs_text_add(&xml, parts[backwards ? UAVS_COUNT(parts) - 1 - i : i]);
    }
    trial_open(trial, "%s%s<clock step='10ms' substep='2ms' duration='30s' precision='%s'/>",
               uavs_text_of(&xml), more, pin->precision);
    uavs_text_free(&xml);
}

static void assert_pinned(const struct uavs_registry *registry, bool backwards)
{
    for (const struct pin *pin = pins; pin < pins + UAVS_COUNT(pins); pin++) {
        struct trial trial = {.registry = registry};
        open_parts(&trial, pin, backwards, "");
        trial_fly(&trial, 3);
        assert_true(trial_metric(&trial, "collisions") > 0 &&
                    trial_metric(&trial, "hexas.completed") == 1);
        assert_int_equal(trial.outcome.fingerprint, pin->fingerprint);
        trial_close(&trial);
    }
}

TEST(the_fingerprint_is_the_pinned_one)
{
    assert_pinned(NULL, false);
}

TEST(the_baseline_kernel_gives_it_too)
{
    setenv("UAVS_KERNEL", "baseline", 1);
    assert_pinned(NULL, false);
    unsetenv("UAVS_KERNEL");
}

TEST(so_does_the_file_in_another_order)
{
    assert_pinned(NULL, true);
}

static size_t count_fused(const struct uavs_registry *registry)
{
    struct trial trial = {.registry = registry};
    open_parts(&trial, pins, false, "");
    const struct uavs_graph *graph = &uavs_runner_model(trial.runner)->graph;
    size_t count = 0;
    for (size_t i = 0; i < graph->nsteps; i++) {
        count += graph->schedule[i].fusion != NULL;
    }
    trial_close(&trial);
    return count;
}

TEST(so_does_an_unfused_flight)
{
    struct uavs_registry unfused = uavs_stock_registry;
    unfused.nfusions = 0;
    assert_int_equal(count_fused(NULL), 3); /* each swarm takes all its sub-steps in one call */
    assert_int_equal(count_fused(&unfused), 0);
    assert_pinned(&unfused, false);
}

static void count_sample(void *count, int64_t time_ns, const char *vehicle, const double *values)
{
    *(size_t *)count += time_ns >= 0 && *vehicle && isfinite(values[0]);
}

TEST(so_does_a_traced_run_after_another_replication)
{
    struct trial trial = {0};
    size_t samples = 0;
    open_parts(&trial, pins, false, "<trace every='1s' fields='rate.command'/>");
    trial_fly(&trial, 4);
    assert_int_not_equal(trial.outcome.fingerprint, pins->fingerprint);
    struct uavs_observer observer = {&samples, .sample = count_sample};
    assert_ok(uavs_runner_fly(trial.runner, (struct uavs_luck){1, .replication = 3}, &observer,
                              &trial.outcome, &trial.err),
              &trial.err);
    assert_int_equal(samples, 43 * 31);
    assert_int_equal(trial.outcome.fingerprint, pins->fingerprint);
    trial_close(&trial);
}

static void assert_copy_pinned(const struct pin *pin)
{
    struct trial trial = {0};
    open_parts(&trial, pin, false, "");
    trial_start(&trial, 3);
    trial_run_to(&trial, 4.56);
    trial_measure(&trial);
    assert_true(trial_metric(&trial, "up.in_flight") > 5);

    struct uavs_state *original = trial.state, *copy = trial_copy_uncached(&trial);
    trial_run_to(&trial, 30);
    trial.state = copy;
    trial_run_to(&trial, 30);
    assert_int_equal(uavs_state_fingerprint(original), pin->fingerprint);
    assert_int_equal(uavs_state_fingerprint(copy), pin->fingerprint);
    uavs_state_free(copy);
    trial_close(&trial);
}

TEST(so_does_a_copy_made_with_messages_in_flight)
{
    for (size_t i = 0; i < UAVS_COUNT(pins); i++) {
        assert_copy_pinned(&pins[i]);
    }
}

#define BYSTANDERS                                                                              \
    "<clock duration='20s'/><wind turbulence='severe'/><radio id='r' jitter='9ms' loss='0.3'/>" \
    "<station id='base' radio='r'/><flow id='f' from='s' to='base' every='50ms' size='9B'/>"    \
    "<swarm id='s' model='x500' count='3' radio='r'><start at='0 0 30'/></swarm>"

TEST(another_swarm_and_flow_leave_the_draws_alone)
{
    struct trial before = {0}, after = {0};
    trial_open(&before, BYSTANDERS);
    trial_open(&after, "<swarm id='a' model='iris' radio='r'><start at='99 0 30'/></swarm>"
                       "<flow id='e' from='a' to='base' every='10ms' size='9B'/>" BYSTANDERS);
    trial_fly(&before, 0);
    trial_fly(&after, 0);
    static const char *const metrics[] = {"f.lost", "f.mean_ms", "s.distance_m", "s.reserve"};
    for (size_t i = 0; i < UAVS_COUNT(metrics); i++) {
        assert_true(trial_metric(&before, metrics[i]) > 0);
        assert_near(trial_metric(&after, metrics[i]), trial_metric(&before, metrics[i]), 0);
    }
    trial_close(&before);
    trial_close(&after);
}

TEST_MAIN(CASE(the_fingerprint_is_the_pinned_one), CASE(the_baseline_kernel_gives_it_too),
          CASE(so_does_the_file_in_another_order), CASE(so_does_an_unfused_flight),
          CASE(so_does_a_traced_run_after_another_replication),
          CASE(so_does_a_copy_made_with_messages_in_flight),
          CASE(another_swarm_and_flow_leave_the_draws_alone))
