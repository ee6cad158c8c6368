/* Logs built by the ULog specification. */
#include "tests/telemetry/fixture.h"

enum { POSITION, TRIPLET, SETPOINT, SECOND_ESTIMATOR };

static void record(struct uavs_text *log, char type, struct uavs_text *body)
{
    pack(log, "HB", (int)body->length, type);
    uavs_text_bytes(log, body->bytes, body->length);
    uavs_text_free(body);
}

static void define(struct uavs_text *log, const char *format)
{
    struct uavs_text body = {0};
    uavs_text_add(&body, format);
    record(log, 'F', &body);
}

static void subscribe(struct uavs_text *log, int instance, int id, const char *name)
{
    struct uavs_text body = {0};
    pack(&body, "BH", instance, id);
    uavs_text_add(&body, name);
    record(log, 'A', &body);
}

enum { INCOMPATIBLE_FLAGS_AT = 27, APPENDED_OFFSET_AT = 35 };

static struct uavs_text start(void)
{
    struct uavs_text log = {0}, body = {0};
    uavs_text_add(&log, "ULog\x01\x12\x35\x01");
    pack(&log, "Q", INT64_C(0));
    pack_text(&body, "", 40);
    record(&log, 'B', &body);
    define(&log, "position_setpoint_triplet:uint64_t timestamp;leg previous;leg current;");
    define(&log,
           "leg:double lat;double lon;float alt;bool valid;uint8_t type;uint8_t[2] _padding0;");
    define(&log, "vehicle_local_position:uint64_t timestamp;double ref_lat;double ref_lon;"
                 "float ref_alt;float x;float y;float z;bool xy_valid;uint8_t z_reset_counter;"
                 "uint8_t[6] _padding0;");
    define(&log, "trajectory_setpoint:uint64_t timestamp;float[3] position;float[3] velocity;");
    pack(&body, "B", (int)strlen("int32_t MAV_SYS_ID"));
    uavs_text_add(&body, "int32_t MAV_SYS_ID");
    pack(&body, "I", 42);
    record(&log, 'P', &body);
    subscribe(&log, 0, POSITION, "vehicle_local_position");
    subscribe(&log, 0, TRIPLET, "position_setpoint_triplet");
    subscribe(&log, 0, SETPOINT, "trajectory_setpoint");
    subscribe(&log, 1, SECOND_ESTIMATOR, "vehicle_local_position");
    return log;
}

static void position_of(struct uavs_text *log, int id, int64_t time_ms, double north_m, bool valid,
                        int resets)
{
    struct uavs_text body = {0};
    pack(&body, "HQddffffBB", id, time_ms * 1000, 47.0, 8.0, 400.0, north_m, 0.0, -1.0, valid,
         resets);
    record(log, 'D', &body);
}

static void position(struct uavs_text *log, int64_t time_ms, double north_m)
{
    position_of(log, POSITION, time_ms, north_m, true, 0);
}

TEST(nested_fields_and_arrays_are_found_by_name)
{
    struct uavs_text log = start(), body = {0};
    position_of(&log, POSITION, 900, 99, false, 0);
    position(&log, 1000, 10);
    position_of(&log, SECOND_ESTIMATOR, 1050, 77, true, 0);
    pack(&body, "HQ", TRIPLET, INT64_C(1050000));
    pack(&body, "ddfBBH", 1.0, 1.0, 1.0, 1, 0, 0);
    pack(&body, "ddfBBH", 47.001, 8.0, 421.0, 1, 0, 0);
    record(&log, 'D', &body);
    pack(&body, "HQffffff", SETPOINT, INT64_C(1060000), 13.0, 2.0, -5.0, 1.0, 2.0, 3.0);
    record(&log, 'D', &body);
    pack(&body, "BQ", '4', INT64_C(1070000));
    uavs_text_add(&body, "Low battery");
    record(&log, 'L', &body);
    position_of(&log, POSITION, 1100, 12, true, 1);

    struct reading got = read_built(&log);
    const struct uavs_track *track = &got.recording.tracks[0];
    assert_string_equal(track->name, "42");
    assert_int_equal(track->nreports, 2);
    const struct uavs_report *last = &track->reports[1];
    assert_vector(last->position_m, 0, 2, 0, 1e-9);
    assert_vector(last->target_position_m, 2, 3, 4, 1e-9);
    assert_vector(last->target_velocity_mps, 2, 1, -3, 1e-9);
    assert_vector(last->waypoint_m, 0, 6371 * UAVS_DEGREE - 10, 20, 1e-3); /* on PX4's sphere */
    assert_true(last->broken && has_event(track, "reset", ""));
    assert_true(has_event(track, "status", "Low battery"));
    assert_near(got.recording.origin.lat_deg, 47 + 10 / METRES_PER_DEGREE_NORTH, 1e-7);
    assert_near(got.recording.origin.alt_m, 401, 1e-9);
    assert_message(&got.err, "dropped 1 position that the autopilot marks as invalid");
    forget(&got);
}

TEST(appended_data_follows_a_record_that_was_cut_short)
{
    struct uavs_text log = start(), offset = {0};
    position(&log, 1000, 0);
    position(&log, 1100, 1);
    log.length -= 9;
    pack(&offset, "Q", (int64_t)log.length);
    log.bytes[INCOMPATIBLE_FLAGS_AT] = 1;
    memcpy(log.bytes + APPENDED_OFFSET_AT, offset.bytes, offset.length);
    uavs_text_free(&offset);
    position(&log, 1200, 2);
    struct reading got = read_built(&log);
    assert_int_equal(got.recording.tracks[0].nreports, 2);
    assert_near(got.recording.tracks[0].summary.path_m, 2, 1e-9);
    forget(&got);
}

TEST(an_unknown_incompatible_flag_is_refused)
{
    struct uavs_text log = start();
    position(&log, 1000, 0);
    log.bytes[INCOMPATIBLE_FLAGS_AT] = 2;
    struct reading got = read_part(&log, log.length);
    assert_int_equal(got.status, UAVS_EINPUT);
    assert_message(&got.err, "incompatible");
    forget(&got);
    uavs_text_free(&log);
}

TEST(wild_times_and_places_and_noise_cost_only_themselves)
{
    struct uavs_text log = start(), body = {0};
    position(&log, 1000, 0);
    position(&log, 900000000, 1);
    position(&log, 1200, 2);
    position(&log, 1300, 5e6);
    uavs_text_add(&log, "\xff\xffZnoise");
    position(&log, 1400, 4);
    pack(&body, "H", 250);
    record(&log, 'O', &body);
    position(&log, 61400, 5); /* a true gap */
    position(&log, 61500, 6);
    struct reading got = read_built(&log);
    assert_int_equal(got.recording.tracks[0].nreports, 5);
    assert_near(got.recording.tracks[0].summary.path_m, 6, 1e-9);
    assert_message(&got.err, "dropped 2 positions lying far off");
    assert_message(&got.err, "dropped 8 bytes of damaged records");
    assert_message(&got.err, "lost 250 ms");
    forget(&got);
}

TEST(formats_that_hold_themselves_or_overflow_are_passed_over)
{
    struct uavs_text log = start();
    define(&log, "home_position:uint64_t timestamp;home_position again;");
    define(&log, "battery_status:uint64_t timestamp;double[2305843009213693952] voltage_v;");
    subscribe(&log, 0, 20, "home_position");
    subscribe(&log, 0, 21, "battery_status");
    subscribe(&log, 0, 22, "vehicle_attitude");
    position(&log, 1000, 0);
    struct reading got = read_built(&log);
    assert_message(&got.err, "dropped 3 topics without a sound definition");
    forget(&got);
}

TEST_MAIN(CASE(nested_fields_and_arrays_are_found_by_name),
          CASE(appended_data_follows_a_record_that_was_cut_short),
          CASE(an_unknown_incompatible_flag_is_refused),
          CASE(wild_times_and_places_and_noise_cost_only_themselves),
          CASE(formats_that_hold_themselves_or_overflow_are_passed_over))
