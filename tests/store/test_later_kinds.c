/* A snapshot of one release in a later one, whose kind "meter" has changed. */
#include "engine/entity.h"
#include "store/snapshot/snapshot.h"
#include "tests/support/trial.h"

/* The first member is in the snapshot, and the second joins after it. */
static const char scenario[] =
    "<clock duration='4s'/><swarm id='s' count='2' model='x500'><start at='0 0 5'/>"
    "<join every='3s'/><module id='meter' kind='meter' period='100ms'/>%s</swarm>";

static const struct uavs_field old_fields[] = {
    {"rate", "of counting", .role = UAVS_PARAMETER, .fallback = "1"},
    {"total", "so far", .role = UAVS_STATE},
};

/* The new ones come first, so that the old ones move. */
static const struct uavs_field new_fields[] = {
    {"style", "of counting", .type = UAVS_CHOICE, .choices = "plain fancy", .fallback = "plain"},
    {"gain", "on the rate", .role = UAVS_PARAMETER, .fallback = "10"},
    {"product", "of those two", .role = UAVS_STATE},
    {"luck", "unused", .role = UAVS_STATE, .type = UAVS_STREAM},
    {"total", "so far", .role = UAVS_STATE},
    {"rate", "of counting", .role = UAVS_PARAMETER, .fallback = "1"},
};

static const struct uavs_pool_type old_pools[] = {
    {"log", "time_ns", sizeof(int64_t), .limit = 99},
};

static const struct uavs_pool_type new_pools[] = {
    {"notes", "time_ns", sizeof(int64_t), .limit = 99},
    {"log", "time_ns mark", 2 * sizeof(int64_t), .limit = 99},
};

static struct uavs_pool *log_of(const struct uavs_self *self)
{
    return uavs_pool_of(self->state, self->module, (int)self->module->kind->npools - 1);
}

static void count(const struct uavs_batch *batch)
{
    UAVS_EACH (self, batch) {
        int64_t *record = uavs_pool_extend(self.state, log_of(&self), 1);
        require(record);
        *record = self.now_ns;
        uavs_increase(&self, trial_field(&self, "total"), trial_get(&self, "rate"));
    }
}

static void multiply(const struct uavs_self *self)
{
    uavs_put(self, trial_field(self, "product"), trial_get(self, "gain") * trial_get(self, "rate"));
}

static const struct uavs_kind old_meter = {"meter", "counts", UAVS_FIELDS(old_fields),
                                           UAVS_POOLS(old_pools), .update = count};
static const struct uavs_kind new_meter = {
    "meter",         "counts",        UAVS_FIELDS(new_fields), UAVS_POOLS(new_pools),
    .update = count, .tune = multiply};

static void start(struct trial *trial, const struct uavs_kind *meter, const char *more)
{
    static const struct uavs_kind unused = {"unused", .help = "a kind that no scenario has"};
    *trial = (struct trial){0};
    trial_add_kinds(trial, (const struct uavs_kind *[]){meter, &unused}, 1 + (meter != &old_meter));
    trial_open(trial, scenario, more);
    trial_start(trial, 0);
}

/* Takes a snapshot at 2 s, when the rate has been 3 for a second, and restores it in `later`. */
static enum uavs_status pass(const struct uavs_kind *earlier_meter, struct trial *later)
{
    struct trial earlier;
    struct uavs_error *err = &later->err;
    start(&earlier, earlier_meter, "");
    trial_run_to(&earlier, 1);
    struct uavs_self meter = trial_self(&earlier, "s", 0, "meter");
    uavs_patch(earlier.state, meter.module, trial_field(&meter, "rate"), UAVS_ALL_MEMBERS,
               (double[]){3});
    trial_run_to(&earlier, 2);

    struct uavs_output output;
    struct uavs_snapshot snapshot;
    assert_ok(uavs_output_open(&output, "-", err), err);
    assert_ok(uavs_snapshot_write(&output, earlier.state, &earlier.spec, NULL, 0, err), err);
    assert_ok(uavs_snapshot_open(&snapshot, output.temp_path, err), err);
    enum uavs_status status = uavs_snapshot_restore(&snapshot, later->state, err);
    uavs_snapshot_close(&snapshot);
    uavs_output_discard(&output);
    trial_close(&earlier);
    return status;
}

TEST(new_fields_start_at_their_defaults_and_the_rest_goes_on)
{
    struct trial later;
    start(&later, &new_meter, "");
    assert_ok(pass(&old_meter, &later), &later.err);
    struct uavs_self meter = trial_self(&later, "s", 0, "meter");
    assert_near(trial_get(&meter, "total"), 10 * 1 + 10 * 3, 0);
    assert_near(trial_get(&meter, "gain"), 10, 0);
    assert_near(trial_get(&meter, "product"), 30, 0);
    const int64_t *log = uavs_pool_records(log_of(&meter));
    assert_int_equal(log_of(&meter)->count, 20);
    assert_memory_equal(log + 2, ((int64_t[]){200000000, 0, 300000000, 0}), 4 * sizeof *log);

    trial_run_to(&later, 4);
    meter = trial_self(&later, "s", 0, "meter");
    assert_near(trial_get(&meter, "total"), 10 * 1 + 30 * 3, 0);
    meter = trial_self(&later, "s", 1, "meter");
    assert_near(trial_get(&meter, "rate"), 3, 0); /* from the patch */
    trial_close(&later);
}

TEST(it_ends_as_if_the_later_release_had_flown_it_all)
{
    struct trial from_old, from_new;
    start(&from_old, &new_meter, "");
    start(&from_new, &new_meter, "");
    assert_ok(pass(&old_meter, &from_old), &from_old.err);
    assert_ok(pass(&new_meter, &from_new), &from_new.err);
    trial_run_to(&from_old, 4);
    trial_run_to(&from_new, 4);
    assert_int_equal(uavs_state_fingerprint(from_old.state),
                     uavs_state_fingerprint(from_new.state));
    trial_close(&from_old);
    trial_close(&from_new);
}

static void assert_refused(const struct uavs_kind *earlier, const struct uavs_kind *meter,
                           const char *more, const char *words)
{
    struct trial later;
    start(&later, meter, more);
    assert_int_equal(pass(earlier, &later), UAVS_EINPUT);
    assert_message(&later.err, words);
    trial_close(&later);
}

TEST(nothing_that_is_stored_is_dropped_or_misread)
{
    assert_refused(&new_meter, &old_meter, "", "s.meter.style differs");

    struct uavs_kind renamed = old_meter;
    renamed.pools = &(struct uavs_pool_type){"log", "when_ns", sizeof(int64_t), .limit = 99};
    assert_refused(&old_meter, &renamed, "", "log of s.meter differs (in the snapshot: time_ns;");

    assert_refused(&old_meter, &new_meter, "<module id='more' kind='unused'/>",
                   "s.more differs (in the snapshot: absent;");
}

TEST_MAIN(CASE(new_fields_start_at_their_defaults_and_the_rest_goes_on),
          CASE(it_ends_as_if_the_later_release_had_flown_it_all),
          CASE(nothing_that_is_stored_is_dropped_or_misread))
