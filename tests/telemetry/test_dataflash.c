#include "tests/telemetry/fixture.h"

enum { FMT = 128, POS = 1, ESTIMATE = 2, POS_BYTES = 23 };

static void define(struct uavs_text *log, int type, int length, const char *name,
                   const char *letters, const char *columns)
{
    pack(log, "BBBBB", 0xA3, 0x95, FMT, type, length);
    pack_text(log, name, 4);
    pack_text(log, letters, 16);
    pack_text(log, columns, 64);
}

static void boot(struct uavs_text *log)
{
    define(log, FMT, 89, "FMT", "BBnNZ", "Type,Length,Name,Format,Columns");
    define(log, POS, POS_BYTES, "POS", "QLLf", "TimeUS,Lat,Lng,Alt");
    define(log, ESTIMATE, 18, "XKF1", "QBccc", "TimeUS,C,VN,VE,VD");
}

static void position(struct uavs_text *log, int64_t time_ms, int north)
{
    pack(log, "BBBQIIf", 0xA3, 0x95, POS, time_ms * 1000, 470000000 + north, 80000000, 0.0);
}

TEST(binary_records_are_scaled_and_only_the_primary_estimator_counts)
{
    struct uavs_text log = {0};
    boot(&log);
    position(&log, 5000, 0);
    pack(&log, "BBBQBHHH", 0xA3, 0x95, ESTIMATE, INT64_C(5090000), 0, 150, -250, 50);
    pack(&log, "BBBQBHHH", 0xA3, 0x95, ESTIMATE, INT64_C(5090000), 1, 999, 999, 999);
    position(&log, 5100, 1000);
    pack_text(&log, "", 300); /* flash that was never written */
    struct reading got = read_built(&log);
    const struct uavs_report *last = &got.recording.tracks[0].reports[1];
    assert_int_equal(last->time_ns, 100000000);
    assert_vector(last->position_m, 0, 1e-4 * METRES_PER_DEGREE_NORTH, 0, 1e-3);
    assert_vector(last->velocity_mps, -2.5, 1.5, -0.5, 1e-12);
    assert_int_equal(got.err.warnings, 0);
    forget(&got);
}

TEST(a_record_that_lost_its_end_does_not_take_the_next_with_it)
{
    struct uavs_text log = {0};
    boot(&log);
    for (int i = 0; i < 5; i++) {
        position(&log, 5000 + 100 * i, i);
        log.length -= i == 1 || i == 4 ? 10 : 0;
    }
    struct reading got = read_built(&log);
    assert_int_equal(got.recording.tracks[0].nreports, 3);
    assert_message(&got.err, "dropped 13 bytes of damaged records");
    assert_message(&got.err, "dropped 1 record cut off");
    forget(&got);
}

TEST(logs_joined_end_to_end_are_a_reboot)
{
    struct uavs_text log = {0};
    for (int flight = 0; flight < 2; flight++) {
        boot(&log);
        position(&log, 5000, 0);
        position(&log, 7000, 1);
    }
    struct reading got = read_built(&log);
    assert_int_equal(got.recording.end_ns, 5000000000);
    assert_true(got.recording.tracks[0].reports[2].broken);
    forget(&got);
}

TEST(a_new_text_log_gives_its_mission_its_setpoints_and_its_date)
{
    struct uavs_text log = {0};
    uavs_text_add(&log, "FMT, 128, 89, FMT, BBnNZ, Type,Length,Name,Format,Columns\r\n"
                        "FMT, 1, 0, POS, QLLff, TimeUS,Lat,Lng,Alt,RelHomeAlt\r\n"
                        "FMT, 2, 0, GPS, QBBIH, TimeUS,I,Status,GMS,GWk\r\n"
                        "FMT, 3, 0, CMD, QHHHLLfB, TimeUS,CTot,CNum,CId,Lat,Lng,Alt,Frame\r\n"
                        "FMT, 4, 0, MODE, QMB, TimeUS,Mode,ModeNum\r\n"
                        "FMT, 5, 0, PSCN, Qfff, TimeUS,TPN,PN,TVN\r\n"
                        "FMT, 6, 0, PSCE, Qfff, TimeUS,TPE,PE,TVE\r\n"
                        "FMT, 7, 0, MSG, QZ, TimeUS,Message\r\n"
                        "FMT, 8, 0, ERR, QBB, TimeUS,Subsys,ECode\r\n"
                        "MSG, 1000000, Frame: HEXA/X\r\n"
                        "CMD, 1000000, 2, 0, 16, 47, 8, 0, 0\r\n"
                        "CMD, 1000000, 2, 1, 16, 47, 8.001, 30, 3\r\n"
                        "GPS, 2000000, 0, 3, 18000, 2000\r\n"
                        "POS, 2000000, 47, 8, 10, 10\r\n"
                        "MODE, 2000000, Auto, 3\r\n"
                        "CMD, 2000000, 2, 1, 16, 47, 8.001, 30, 3\r\n"
                        "PSCN, 2000000, 53, 50, 1\r\n"
                        "PSCE, 2000000, -24, -20, 2\r\n"
                        "MSG, 2050000, Gusts, strong\r\n"
                        "ERR, 2050000, 6, 1\r\n"
                        "POS, 2070000, 47\r\n"
                        "POS, 2100000, 47, 8, 10, 10\r\n"
                        "POS, 2200000, 47, 8, 10, 1");
    struct reading got = read_built(&log);
    const struct uavs_track *track = &got.recording.tracks[0];
    assert_int_equal(track->nreports, 2);
    assert_int_equal(track->rotors, 6);
    assert_int_equal(track->nitems, 1);
    /* GPS week 2000 began on 2018-05-06, 18 leap seconds ahead of UTC. */
    assert_int_equal(got.recording.start_utc_ns, 1525564800000000000);
    const struct uavs_report *last = &track->reports[1];
    assert_vector(last->waypoint_m, 1e-3 * METRES_PER_DEGREE_EAST, 0, 20, 0.01);
    assert_near(last->target_position_m.x, -4, 1e-3);
    assert_near(last->target_position_m.y, 3, 1e-3);
    assert_true(last->target_velocity_mps.x == 2 && last->mission_item == 1);
    assert_true(has_event(track, "status", "Gusts, strong") && has_event(track, "mode", "AUTO"));
    assert_true(has_event(track, "failsafe", "battery"));
    assert_message(&got.err, "dropped 1 line with too few values");
    assert_message(&got.err, "dropped 1 line without an end");
    forget(&got);
}

TEST(the_oldest_logs_go_by_the_time_of_their_fixes)
{
    struct uavs_text log = {0};
    uavs_text_add(&log, "1\n\nArduCopter V3.0.1\n"
                        "FMT, 130, 35, GPS, BILLeEe, Status,Time,Lat,Lng,Alt,Spd,GCrs\n"
                        "FMT, 9, 19, CURR, hh, Volt,Curr\n"
                        "FMT, 3, 6, MODE, Mh, Mode,ThrCrs\n"
                        "GPS, 1, 0, 0, 0, 0, 0, 0\n"
                        "GPS, 3, 500000, 47, 8, 400, 0, 0\n"
                        "CURR, 1150, 2000\n"
                        "MODE, AltHold, 400\n"
                        "GPS, 3, 500200, 47, 8, 401, 5, 90\n");
    struct reading got = read_built(&log);
    const struct uavs_report *last = &got.recording.tracks[0].reports[1];
    assert_int_equal(last->time_ns, 200000000);
    assert_near(last->velocity_mps.x, 5, 1e-9);
    assert_near(last->voltage_v, 11.5, 1e-9);
    assert_false(got.recording.has_utc);
    assert_true(has_event(&got.recording.tracks[0], "mode", "ALT_HOLD"));
    forget(&got);
}

TEST(a_mode_without_a_time_waits_for_the_next_position)
{
    struct uavs_text log = {0};
    uavs_text_add(&log, "FMT, 130, 35, GPS, BILLe, Status,Time,Lat,Lng,Alt\n"
                        "FMT, 3, 6, MODE, Mh, Mode,ThrCrs\n"
                        "GPS, 3, 500000, 47, 8, 400\n"
                        "MODE, Loiter, 400\nMODE, RTL, 400\n"
                        "GPS, 3, 505000, 47, 8, 400\n"
                        "MODE, RTL, 400\n"
                        "GPS, 3, 505200, 47, 8, 400\n"
                        "MODE, Stabilize, 400\nMODE, RTL, 400\nMODE, Stabilize, 400\n");
    struct reading got = read_built(&log);
    const struct uavs_track *track = &got.recording.tracks[0];
    assert_int_equal(track->nevents, 1);
    assert_string_equal(track->events[0].text, "RTL");
    assert_int_equal(track->events[0].time_ns, 5000000000);
    forget(&got);
}

TEST_MAIN(CASE(binary_records_are_scaled_and_only_the_primary_estimator_counts),
          CASE(a_record_that_lost_its_end_does_not_take_the_next_with_it),
          CASE(logs_joined_end_to_end_are_a_reboot),
          CASE(a_new_text_log_gives_its_mission_its_setpoints_and_its_date),
          CASE(the_oldest_logs_go_by_the_time_of_their_fixes),
          CASE(a_mode_without_a_time_waits_for_the_next_position))
