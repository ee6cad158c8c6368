/* What holds for every valid scenario, tried on random ones. UAVS_SEEDS=FIRST:LAST picks them. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/hash.h"
#include "engine/lanes.h"
#include "engine/step.h"
#include "model/escort.h"
#include "store/snapshot/snapshot.h"
#include "tests/support/invent.h"
#include "tests/support/trial.h"

#define USUAL_SEEDS "1:12"

enum { MOTION_COLUMNS = 6 }; /* with which a trace begins */

/* What an observer has seen after a time. */
struct sight {
    int64_t after_ns, last_ns;
    uint64_t motion; /* a hash */
    size_t samples, not_finite;
};

/* The scenario that is being tried, and its plain run. */
static struct {
    uint64_t seed;
    struct uavs_text xml;
    struct uavs_luck luck;
    struct trial whole;
    const char *property;
} subject;

static uint64_t bits_of(double number)
{
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return isnan(number) ? 1 : bits;
}

static void see_sample(void *context, int64_t time_ns, const char *vehicle, const double *values)
{
    struct sight *sight = context;
    sight->last_ns = time_ns;
    if (time_ns > sight->after_ns) {
        sight->samples++;
        sight->motion = uavs_hash_text(sight->motion, vehicle);
        for (size_t i = 0; i < MOTION_COLUMNS; i++) {
            sight->motion = uavs_hash_word(sight->motion, bits_of(values[i]));
            sight->not_finite += isinf(values[i]) || (i < 3 && isnan(values[i]));
        }
    }
}

static void ignore_event(void *context, int64_t time_ns, const char *vehicle, const char *kind,
                         const char *detail)
{
    (void)context, (void)time_ns, (void)vehicle, (void)kind, (void)detail;
}

static void ignore_record(void *context, size_t record, int64_t time_ns, const char *label,
                          const double *values)
{
    (void)context, (void)record, (void)time_ns, (void)label, (void)values;
}

static struct uavs_observer observer_of(struct sight *sight)
{
    return (struct uavs_observer){sight, see_sample, ignore_event, ignore_record, .measures = true};
}

static void open_subject(struct trial *trial, const char *more)
{
    *trial = (struct trial){0};
    trial_open(trial, "%s%s", uavs_text_of(&subject.xml), more);
}

/* `sight` may be NULL. */
static void fly(struct trial *trial, struct sight *sight)
{
    struct uavs_observer observer = observer_of(sight);
    assert_ok(uavs_runner_fly(trial->runner, subject.luck, sight ? &observer : NULL,
                              &trial->outcome, &trial->err),
              &trial->err);
}

static void fly_future(struct trial *trial, struct uavs_future future, struct sight *sight)
{
    struct uavs_observer observer = observer_of(sight);
    assert_ok(uavs_runner_fly_future(trial->runner, subject.luck, future, sight ? &observer : NULL,
                                     &trial->outcome, &trial->err),
              &trial->err);
}

static const struct uavs_layout *layout_of(const struct trial *trial)
{
    return &uavs_runner_model(trial->runner)->layout;
}

static void assert_same_outcome(const struct trial *a, const struct trial *b)
{
    for (size_t i = 0; i < layout_of(a)->ncolumns; i++) {
        if (bits_of(a->outcome.values[i]) != bits_of(b->outcome.values[i])) {
            test_near(a->outcome.values[i], b->outcome.values[i], -1, layout_of(a)->columns[i].name,
                      __FILE__, __LINE__);
        }
    }
    assert_int_equal(a->outcome.fingerprint, b->outcome.fingerprint);
}

static void assert_finite(const struct trial *trial)
{
    for (size_t i = 0; i < layout_of(trial)->ncolumns; i++) {
        const struct uavs_column *column = &layout_of(trial)->columns[i];
        double value = trial->outcome.values[i];
        if (isinf(value) || (column->whole && value != floor(value)) ||
            (column->share && (value < 0 || value > 1))) {
            test_fail(column->name, __FILE__, __LINE__);
        }
    }
}

static double flow_metric(struct trial *trial, size_t flow, const char *name)
{
    const char *column =
        uavs_arena_printf(&trial->arena, "%s.%s", layout_of(trial)->flows[flow], name);
    require(column);
    return trial_metric(trial, column);
}

static void assert_conserved(struct trial *trial)
{
    for (size_t i = 0; i < layout_of(trial)->nflows; i++) {
        double delivered = flow_metric(trial, i, "delivered"), lost = flow_metric(trial, i, "lost");
        double in_flight = flow_metric(trial, i, "in_flight"), sent = flow_metric(trial, i, "sent");
        assert_true(delivered >= 0 && lost >= 0 && in_flight >= 0);
        test_near(delivered + lost + in_flight, sent, 0, layout_of(trial)->flows[i], __FILE__,
                  __LINE__);
        assert_true(flow_metric(trial, i, "due") <= sent);
    }
}

/* Gives the time at which the run ends. */
static int64_t check_tracing(void)
{
    struct trial traced;
    struct sight sight = {0};
    open_subject(&traced, "<trace every='300ms' fields='battery.power'/>");
    fly(&traced, &sight);
    assert_same_outcome(&traced, &subject.whole);
    assert_true(sight.samples > 0 && sight.not_finite == 0);
    trial_close(&traced);
    return sight.last_ns;
}

/* On a CPU without AVX2 this flies the baseline twice. */
static void check_kernels(void)
{
    struct trial baseline;
    setenv("UAVS_KERNEL", "baseline", 1);
    assert_false(uavs_prefers_avx2());
    open_subject(&baseline, "");
    fly(&baseline, NULL);
    unsetenv("UAVS_KERNEL");
    assert_same_outcome(&baseline, &subject.whole);
    trial_close(&baseline);
}

static void pass_through_file(struct trial *from, int64_t split_ns, struct trial *to)
{
    const char *path = uavs_arena_printf(&to->arena, "%s/uavs-test-properties-%d.h5",
                                         uavs_temp_folder(), (int)getpid());
    struct uavs_error *err = &to->err;
    const struct uavs_state *state;
    struct uavs_output output;
    require(path);
    assert_ok(uavs_runner_state_at(from->runner, subject.luck, split_ns, &state, err), err);
    assert_ok(uavs_output_open(&output, path, err), err);
    assert_ok(uavs_snapshot_write(&output, state, &from->spec, NULL, 0, err), err);
    assert_ok(uavs_output_commit(&output, err), err);

    struct uavs_snapshot snapshot;
    assert_ok(uavs_snapshot_open(&snapshot, path, err), err);
    unlink(path);
    assert_ok(uavs_runner_start(to->runner, snapshot.luck, &to->state, err), err);
    assert_ok(uavs_snapshot_restore(&snapshot, to->state, err), err);
    assert_ok(uavs_runner_resume_from(to->runner, to->state, err), err);
    uavs_snapshot_close(&snapshot);
}

/* The rest of the run is the same after a snapshot, and so is a future of the scenario's branch. */
static void check_snapshot(int64_t split_ns)
{
    struct trial first, second;
    open_subject(&first, "");
    open_subject(&second, "");
    pass_through_file(&first, split_ns, &second);
    fly(&second, NULL);
    assert_same_outcome(&second, &subject.whole);

    const struct uavs_future future = {split_ns, .branch = 1, .number = 2};
    fly_future(&first, future, NULL);
    fly_future(&second, future, NULL);
    assert_same_outcome(&second, &first);
    assert_finite(&first);
    assert_conserved(&first);
    trial_close(&first);
    trial_close(&second);
}

/* A fork that keeps its luck counts its metrics afresh, but moves as the history does. It takes no
 * running decisions, so with those only the history after a fork is compared. */
static void check_fork(int64_t split_ns)
{
    struct trial trial;
    struct sight forked = {.after_ns = split_ns}, unforked = forked;
    open_subject(&trial, "");
    fly_future(&trial, (struct uavs_future){split_ns, .branch = layout_of(&trial)->nbranches},
               &forked);
    assert_conserved(&trial);
    fly(&trial, &unforked);
    assert_same_outcome(&trial, &subject.whole);
    if (uavs_runner_model(trial.runner)->decision.every_ns == 0) {
        assert_int_equal(forked.samples, unforked.samples);
        assert_int_equal(forked.motion, unforked.motion);
    }
    trial_close(&trial);
}

static enum uavs_status audit_tick(void *context, struct uavs_state *state, struct uavs_error *err)
{
    (void)context, (void)err;
    trial_assert_sound(state);
    return UAVS_OK;
}

/* At each tick of the history, and of a future of the scenario's branch. */
static void check_soundness(int64_t split_ns, int64_t end_ns)
{
    struct trial trial;
    open_subject(&trial, "");
    uavs_runner_escort(trial.runner, &(struct uavs_escort){.meet = audit_tick});
    fly(&trial, NULL);
    assert_same_outcome(&trial, &subject.whole);

    trial_start(&trial, subject.luck.replication);
    trial_run_to(&trial, uavs_seconds(split_ns));
    uavs_state_fork(trial.state, UAVS_FUTURE, (struct uavs_luck){1, .future = 1});
    uavs_branch_carry_out(&uavs_runner_model(trial.runner)->branches[1], trial.state);
    while (trial.state->now_ns < end_ns) {
        trial_assert_sound(trial.state);
        assert_ok(uavs_step(trial.state, &trial.err), &trial.err);
    }
    trial_close(&trial);
}

static void check_subject(void)
{
    subject.property = "it is valid";
    open_subject(&subject.whole, "");
    subject.property = "its state and metrics are finite";
    fly(&subject.whole, NULL);
    assert_finite(&subject.whole);
    subject.property = "messages are conserved";
    assert_conserved(&subject.whole);
    subject.property = "tracing changes nothing";
    int64_t end_ns = check_tracing();
    subject.property = "the kernels agree";
    check_kernels();

    int64_t split_ns = (int64_t)(uavs_hash_word(0, subject.seed) % (uint64_t)end_ns);
    split_ns -= split_ns % uavs_runner_model(subject.whole.runner)->graph.tick_ns;
    subject.property = "a fork goes on as the whole run";
    check_fork(split_ns);
    subject.property = "a snapshot goes on as the whole run";
    check_snapshot(split_ns);
    subject.property = "each state passes its audit";
    check_soundness(split_ns, end_ns);
    subject.property = NULL;
    trial_close(&subject.whole);
}

TEST(random_scenarios_keep_the_invariants)
{
    const char *seeds = getenv("UAVS_SEEDS");
    char *rest;
    uint64_t first = strtoull(seeds ? seeds : USUAL_SEEDS, &rest, 10);
    uint64_t last = *rest == ':' ? strtoull(rest + 1, &rest, 10) : first;
    require(!*rest && 0 < first && first <= last);
    for (subject.seed = first; subject.seed <= last; subject.seed++) {
        subject.luck = (struct uavs_luck){1, .replication = (uint32_t)(subject.seed % 4)};
        uavs_text_clear(&subject.xml);
        invent_scenario(&subject.xml, subject.seed);
        check_subject();
    }
}

static int tell_of_failure(void **cmocka_state __attribute__((unused)))
{
    if (subject.property) {
        fprintf(stderr,
                "With UAVS_SEEDS=%" PRIu64 " it is false that %s. This is --rep %" PRIu32
                " of:\n<scenario>%s</scenario>\n",
                subject.seed, subject.property, subject.luck.replication,
                uavs_text_of(&subject.xml));
    }
    uavs_text_free(&subject.xml);
    return 0;
}

TEST_MAIN(cmocka_unit_test_teardown(random_scenarios_keep_the_invariants, tell_of_failure))
