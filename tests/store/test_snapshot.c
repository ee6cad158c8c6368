#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "engine/entity.h"
#include "engine/event.h"
#include "store/sheet.h"
#include "store/snapshot/snapshot.h"
#include "telemetry/recording.h"
#include "tests/support/trial.h"

/* Slow enough a radio that packets queue, and are on the air, at any time. */
static const char scenario[] =
    "<clock duration='8s' step='%s'/><wind speed='3' turbulence='moderate'/>"
    "<radio id='net' rate='50kbps' delay='150ms' jitter='40ms' loss='10%%'/>"
    "<swarm id='%s' count='6' model='x500' radio='net'><start at='0 0 0' spacing='3'/>"
    "<plan><takeoff height='5'/><goto at='20 0 5'/></plan>%s</swarm>"
    "<flow id='chat' from='%s' to='%s' every='200ms' size='60B' deadline='1s'/>";

static void start(struct trial *trial, const char *step, const char *swarm, const char *more)
{
    *trial = (struct trial){0};
    trial_open(trial, scenario, step, swarm, more, swarm, swarm);
    trial_start(trial, 3);
}

static void start_usual(struct trial *trial)
{
    start(trial, "20ms", "scout", "");
}

static const char *path(void)
{
    static char name[4096];
    snprintf(name, sizeof name, "%s/uavs-test-snapshot-%d.h5", uavs_temp_folder(), (int)getpid());
    return name;
}

static void save(struct trial *trial)
{
    static const struct uavs_override set = {"clock.duration", "8s"};
    struct uavs_output output;
    assert_ok(uavs_output_open(&output, path(), &trial->err), &trial->err);
    assert_ok(uavs_snapshot_write(&output, trial->state, &trial->spec, &set, 1, &trial->err),
              &trial->err);
    assert_ok(uavs_output_commit(&output, &trial->err), &trial->err);
}

static void save_usual(void)
{
    struct trial trial;
    start_usual(&trial);
    trial_run_to(&trial, 3);
    save(&trial);
    trial_close(&trial);
}

static enum uavs_status restore(struct trial *trial)
{
    struct uavs_snapshot snapshot;
    UAVS_TRY(uavs_snapshot_open(&snapshot, path(), &trial->err));
    enum uavs_status status = uavs_snapshot_restore(&snapshot, trial->state, &trial->err);
    uavs_snapshot_close(&snapshot);
    return status;
}

static void assert_refused(struct trial *trial, const char *words)
{
    assert_int_equal(restore(trial), UAVS_EINPUT);
    assert_int_equal(trial->err.errors, 1);
    assert_message(&trial->err, words);
    trial_close(trial);
    unlink(path());
}

TEST(a_restored_state_goes_on_like_the_original)
{
    struct trial whole;
    struct trial split;
    start_usual(&whole);
    trial_run_to(&whole, 2);
    struct uavs_self radio = trial_self(&whole, "net", 0, "network");
    uavs_patch(whole.state, radio.module, trial_field(&radio, "loss"), UAVS_ALL_MEMBERS,
               (double[]){0.3});
    trial_run_to(&whole, 3);
    trial_measure(&whole);
    assert_true(trial_metric(&whole, "chat.in_flight") > 0);
    save(&whole);

    start_usual(&split);
    trial_run_to(&split, 5); /* so that its caches are those of another time */
    assert_ok(restore(&split), &split.err);
    assert_int_equal(uavs_engine_pool(split.state, UAVS_PATCH_POOL)->count,
                     uavs_engine_pool(whole.state, UAVS_PATCH_POOL)->count);
    trial_run_to(&whole, 8);
    trial_run_to(&split, 8);
    assert_int_equal(uavs_state_fingerprint(split.state), uavs_state_fingerprint(whole.state));
    trial_close(&whole);
    trial_close(&split);
    unlink(path());
}

TEST(a_vacant_slot_is_used_again_alike)
{
    struct trial trials[2] = {0};
    for (size_t i = 0; i < UAVS_COUNT(trials); i++) {
        trial_open(&trials[i], "<swarm id='a' count='5' model='x500'/>");
        trial_start(&trials[i], 0);
    }
    struct uavs_self gone = trial_self(&trials[0], "a", 2, "dynamics");
    uavs_despawn(&gone);
    save(&trials[0]);
    assert_ok(restore(&trials[1]), &trials[1].err);
    for (size_t i = 0; i < UAVS_COUNT(trials); i++) {
        struct uavs_state *state = trials[i].state;
        struct uavs_handle handle;
        require(uavs_spawn(state, uavs_graph_system(state->graph, "a"), &handle));
        assert_int_equal(handle.slot, 2);
        assert_int_equal(handle.member, 5);
    }
    assert_int_equal(uavs_state_fingerprint(trials[0].state),
                     uavs_state_fingerprint(trials[1].state));
    trial_close(&trials[0]);
    trial_close(&trials[1]);
    unlink(path());
}

TEST(it_holds_what_its_model_was_made_from)
{
    struct trial trial;
    start_usual(&trial);
    save_usual();
    struct uavs_snapshot snapshot;
    assert_ok(uavs_snapshot_open(&snapshot, path(), &trial.err), &trial.err);
    assert_int_equal(snapshot.time_ns, 3000000000);
    assert_int_equal(snapshot.luck.replication, 3);
    assert_int_equal(snapshot.noverrides, 1);
    assert_string_equal(snapshot.overrides[0].value, "8s");
    assert_string_equal(snapshot.resources[0].bytes, trial.spec.resources[0].bytes);
    assert_ok(uavs_snapshot_check_spec(&snapshot, &trial.spec, &trial.err), &trial.err);
    trial_close(&trial);

    start(&trial, "10ms", "scout", "");
    assert_int_equal(uavs_snapshot_check_spec(&snapshot, &trial.spec, &trial.err), UAVS_EINPUT);
    assert_message(&trial.err, "the scenario is not as it was");
    uavs_snapshot_close(&snapshot);
    trial_close(&trial);
    unlink(path());
}

TEST(it_knows_its_logs_again)
{
    struct uavs_report reports[2] = {{.battery = NAN}, {.time_ns = 1, .position_m = {1, 2, 3}}};
    struct uavs_track track = {.name = "one", .reports = reports, .nreports = 2};
    struct uavs_recording recording = {.tracks = &track, .ntracks = 1};
    struct trial trial;
    start_usual(&trial);
    trial.spec.recording = &recording;
    save(&trial);
    struct uavs_snapshot snapshot;
    assert_ok(uavs_snapshot_open(&snapshot, path(), &trial.err), &trial.err);
    reports[0].battery = -NAN;
    assert_ok(uavs_snapshot_check_spec(&snapshot, &trial.spec, &trial.err), &trial.err);

    reports[1].position_m.z = 4;
    assert_int_equal(uavs_snapshot_check_spec(&snapshot, &trial.spec, &trial.err), UAVS_EINPUT);
    assert_message(&trial.err, "\"one\" has another track");
    trial.spec.recording = NULL;
    assert_int_equal(uavs_snapshot_check_spec(&snapshot, &trial.spec, &trial.err), UAVS_EINPUT);
    assert_message(&trial.err, "no log here has it");
    uavs_snapshot_close(&snapshot);
    trial_close(&trial);
    unlink(path());
}

TEST(another_model_is_refused_by_name)
{
    struct trial trial;
    save_usual();
    start(&trial, "10ms", "scout", "");
    assert_refused(&trial, "the clock's step differs (in the snapshot: 20000000 ns; in this "
                           "model: 10000000 ns)");
    save_usual();
    start(&trial, "20ms", "spotter", "");
    assert_refused(&trial, "spotter");
}

static void overwrite(const char *dataset, hid_t type, const void *values)
{
    hid_t file = H5Fopen(path(), H5F_ACC_RDWR, H5P_DEFAULT);
    hid_t data = H5Dopen2(file, dataset, H5P_DEFAULT);
    require(H5Dwrite(data, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) >= 0);
    H5Dclose(data);
    H5Fclose(file);
}

TEST(changed_numbers_are_refused)
{
    static const int64_t zeros[1 << 12];
    static const char *const datasets[] = {
        "/systems/scout/modules/dynamics/fields/position.2",
        "/systems/scout/entities/serial",
        "/engine/timers in line/recipient",
    };
    for (size_t i = 0; i < UAVS_COUNT(datasets); i++) {
        struct trial trial;
        save_usual();
        overwrite(datasets[i], H5T_NATIVE_INT64, zeros);
        start_usual(&trial);
        assert_refused(&trial, "not those that were written");
    }
}

/* Each is written with a checksum that matches it. */
TEST(a_state_that_no_run_could_have_made_is_refused)
{
    static const char *const parts[] = {
        "at its clock", "at the entities of scout",
        "at the column recipient, in row 0 of \"timers in line\" of the engine",
        "at the column module, in row 0 of \"patches\" of the engine",
        "at the field step of the module plan of scout.4; copy it again"};
    for (size_t i = 0; i < UAVS_COUNT(parts); i++) {
        struct trial trial;
        start_usual(&trial);
        trial_run_to(&trial, 3);
        struct uavs_state *state = trial.state;
        struct uavs_event *timer = uavs_pool_records(uavs_engine_pool(state, UAVS_TIMER_LINE));
        int64_t *patch = uavs_pool_extend(state, uavs_engine_pool(state, UAVS_PATCH_POOL), i == 3);
        state->ticks += i == 0;
        trial_self(&trial, "scout", 0, "dynamics").lane[UAVS_HEADER_SERIAL] += i == 1 ? 0.5 : 0;
        timer->module += i == 2 ? UINT16_MAX : 0;
        struct uavs_self plan = trial_self(&trial, "scout", 4, "plan");
        uavs_increase(&plan, trial_field(&plan, "step"), i == 4 ? 1e6 : 0);
        if (i == 3) {
            patch[1] = -1;
        }
        save(&trial);
        assert_refused(&trial, parts[i]);
    }
}

static void write_root(const char *format, int64_t version)
{
    struct uavs_book book;
    uavs_book_open(&book, path());
    uavs_book_text(&book, "/", "format", format);
    uavs_book_text(&book, "/", "uavs_version", "9.1.0");
    uavs_book_number(&book, "/", "format_version", H5T_NATIVE_INT64, &version);
    uavs_book_close(&book);
}

TEST(other_files_are_refused_in_one_line)
{
    struct trial trial = {0};
    assert_refused(&trial, "cannot read it");

    save_usual();
    struct stat about;
    require(stat(path(), &about) == 0 && truncate(path(), about.st_size / 2) == 0);
    trial = (struct trial){0};
    assert_refused(&trial, "it is truncated");

    write_root(UAVS_FORMAT_NAME, 1);
    trial = (struct trial){0};
    assert_refused(&trial, "a result file, not a snapshot");

    write_root("uavs-snapshot", 2);
    trial = (struct trial){0};
    assert_refused(&trial, "upgrade uavs to 9.1.0 or later");

    write_root("uavs-snapshot", 1);
    trial = (struct trial){0};
    assert_refused(&trial, "damaged at its root");
}

TEST_MAIN(CASE(a_restored_state_goes_on_like_the_original), CASE(a_vacant_slot_is_used_again_alike),
          CASE(it_holds_what_its_model_was_made_from), CASE(it_knows_its_logs_again),
          CASE(another_model_is_refused_by_name), CASE(changed_numbers_are_refused),
          CASE(a_state_that_no_run_could_have_made_is_refused),
          CASE(other_files_are_refused_in_one_line))
