/* Payloads here are in the wire order of MAVLink's common.xml. */
#include "tests/telemetry/fixture.h"

#include "telemetry/mavlink.h"

enum { QUAD = 2, GROUND_STATION = 6, HEXA = 13, COMPANION = 18, GIMBAL = 26 };
enum { ARDUPILOT = 3, NO_AUTOPILOT = 8, PX4 = 12, ARMED = 128, AUTO = 3 };
enum { LAT = 470000000, LON = 80000000 };

struct link {
    struct uavs_text log, payload;
    int system, component;
    double time_s;
};

static void send(struct link *link, uint32_t id)
{
    struct uavs_mavlink_frame frame = {.version = 2,
                                       .system = (uint8_t)link->system,
                                       .component = (uint8_t)link->component,
                                       .id = id,
                                       .length = link->payload.length};
    memcpy(frame.payload, uavs_text_of(&link->payload), frame.length);
    uavs_text_free(&link->payload);
    uint8_t bytes[UAVS_TLOG_STAMP_BYTES + UAVS_MAVLINK_MAX_FRAME];
    uavs_tlog_put_stamp(bytes, (uint64_t)llrint((1700000000 + link->time_s) * 1e6));
    size_t size = uavs_mavlink_encode(&frame, bytes + UAVS_TLOG_STAMP_BYTES);
    uavs_text_bytes(&link->log, bytes, UAVS_TLOG_STAMP_BYTES + size);
}

static void heartbeat(struct link *link, int system, int component, int type, int autopilot)
{
    link->system = system;
    link->component = component;
    pack(&link->payload, "IBBBBB", AUTO, type, autopilot, ARMED, 4, 3);
    send(link, UAVS_MAV_HEARTBEAT);
}

/* `north` is in 1e-7 degrees. */
static void position(struct link *link, int boot_ms, int north, int alt_mm, int relative_mm, int vz)
{
    pack(&link->payload, "IIIIIHHHH", boot_ms, LAT + north, LON, alt_mm, relative_mm, 150, -250, vz,
         0);
    send(link, UAVS_MAV_GLOBAL_POSITION_INT);
}

static struct link quad(void)
{
    struct link link = {0};
    heartbeat(&link, 1, 1, QUAD, ARDUPILOT);
    return link;
}

TEST(only_autopilots_are_vehicles_and_they_share_the_stamps_clock)
{
    struct link link = quad();
    position(&link, 90000, 0, 0, 0, 0);
    static const int others[][3] = {
        {255, 190, GROUND_STATION}, {1, 154, GIMBAL}, {9, 1, COMPANION}};
    for (size_t i = 0; i < UAVS_COUNT(others); i++) {
        heartbeat(&link, others[i][0], others[i][1], others[i][2], NO_AUTOPILOT);
        position(&link, 95000, 777, 0, 0, 0);
    }
    link.time_s = 2;
    heartbeat(&link, 7, 1, HEXA, PX4);
    position(&link, 500, 1000, 3000, 0, 0);
    heartbeat(&link, 8, 1, QUAD, PX4);

    struct reading got = read_built(&link.log);
    assert_int_equal(got.recording.ntracks, 2);
    const struct uavs_track *tracks = got.recording.tracks;
    assert_string_equal(tracks[0].name, "1");
    assert_int_equal(tracks[0].nreports, 1);
    assert_string_equal(tracks[1].name, "7");
    assert_int_equal(tracks[1].rotors, 6);
    assert_int_equal(tracks[1].reports[0].time_ns, 2000000000);
    assert_vector(tracks[1].reports[0].position_m, 0, 1e-4 * METRES_PER_DEGREE_NORTH, 3, 1e-3);
    assert_int_equal(got.recording.start_utc_ns, 1700000000000000000);
    assert_message(&got.err, "left out system 8");
    forget(&got);
}

TEST(a_report_holds_the_latest_of_everything_until_it_goes_stale)
{
    struct link link = quad();
    position(&link, 1000, 0, 400000, 0, 0);
    pack(&link.payload, "Iffffff", 1000, 0.0, 0.0, UAVS_PI / 2, 0.0, 0.0, 0.0);
    send(&link, UAVS_MAV_ATTITUDE);
    pack(&link.payload, "IIIHHHHHHHHHB", 0, 0, 0, 0, 15200, 1250, 0, 0, 0, 0, 0, 0, 81);
    send(&link, UAVS_MAV_SYS_STATUS);
    pack(&link.payload, "IIIfffffffffHB", 1000, LAT, LON + 10000, 425.0, 0.0, 0.0, 0.0, 0.0, 0.0,
         0.0, 0.0, 0.0, 0xFFF8, 0);
    send(&link, UAVS_MAV_POSITION_TARGET_GLOBAL_INT);
    pack(&link.payload, "H", 4);
    send(&link, UAVS_MAV_MISSION_CURRENT);
    pack(&link.payload, "B", 2);
    uavs_text_add(&link.payload, "Battery\tFailsafe \xff");
    send(&link, UAVS_MAV_STATUSTEXT);
    for (int second = 1; second <= 4; second += 3) {
        link.time_s = second + 0.2; /* the link's delay must not show */
        position(&link, 1000 + second * 1000, 0, 402000, 2000, -100);
    }

    struct reading got = read_built(&link.log);
    const struct uavs_report *reports = got.recording.tracks[0].reports;
    assert_true(isnan(reports[0].attitude[0]) && isnan(reports[0].battery));
    assert_int_equal(reports[1].time_ns, 1000000000);
    assert_vector(reports[1].velocity_mps, -2.5, 1.5, 1, 1e-12);
    assert_near(reports[1].attitude[0], 1, 1e-6); /* it faces east */
    assert_vector(reports[1].waypoint_m, 1e-3 * METRES_PER_DEGREE_EAST, 0, 25, 0.01);
    assert_near(reports[1].battery, 0.81, 1e-12);
    assert_near(reports[1].voltage_v * reports[1].current_a, 15.2 * 12.5, 1e-9);
    assert_true(reports[1].armed == 1 && reports[1].mission_item == 4);
    assert_true(isnan(reports[2].waypoint_m.x) && isnan(reports[2].attitude[0]));
    assert_true(has_event(&got.recording.tracks[0], "failsafe", "Battery Failsafe ?"));
    assert_int_equal(got.err.warnings, 0);
    forget(&got);
}

TEST(a_bearing_and_a_distance_give_the_waypoint)
{
    struct link link = quad();
    position(&link, 1000, 0, 0, 0, 0);
    pack(&link.payload, "fffffHHH", 0.0, 0.0, 0.0, 0.0, 0.0, 0, 120, 100);
    send(&link, UAVS_MAV_NAV_CONTROLLER_OUTPUT);
    position(&link, 2000, 0, 0, 0, 0);
    struct reading got = read_built(&link.log);
    struct uavs_vec3 waypoint_m = got.recording.tracks[0].reports[1].waypoint_m;
    assert_near(waypoint_m.x, 86.6, 1.5);
    assert_near(waypoint_m.y, -50, 1.5);
    assert_true(isnan(waypoint_m.z));
    forget(&got);
}

TEST(an_uploaded_mission_counts_from_home_and_a_shorter_one_cuts_it)
{
    struct link link = quad();
    link.system = 255;
    for (int number = 0; number < 3; number++) {
        pack(&link.payload, "ffffIIfHHBBBBB", 5.0, 0.0, 0.0, 0.0, LAT + number * 1000, LON, 20.0,
             number, 16, 1, 1, 3, 0, 1);
        send(&link, UAVS_MAV_MISSION_ITEM_INT);
    }
    pack(&link.payload, "HBB", 2, 1, 1);
    send(&link, UAVS_MAV_MISSION_COUNT);
    link.system = 1;
    position(&link, 1000, 0, 406000, 6000, 0);

    struct reading got = read_built(&link.log);
    const struct uavs_track *track = &got.recording.tracks[0];
    assert_int_equal(track->nitems, 3);
    assert_true(track->items[0].number == 1 && track->items[0].params[0] == 5);
    assert_vector(track->items[0].at_m, 0, 1e-4 * METRES_PER_DEGREE_NORTH, 14, 0.01);
    assert_true(track->items[2].number == 2 && track->items[2].command == 0);
    assert_near(track->reports[0].home_m.z, -6, 1e-9);
    forget(&got);
}

TEST(time_goes_on_across_a_reboot_and_the_setting_of_the_ground_clock)
{
    static const struct {
        double stamp_s;
        int boot_ms;
    } sent[] = {{0, 600000}, {1, 601000}, {1, 600500}, {41, 9000}, {3000, 10000}, {3001, 11000}};
    struct link link = quad();
    for (size_t i = 0; i < UAVS_COUNT(sent); i++) {
        link.time_s = sent[i].stamp_s;
        position(&link, sent[i].boot_ms, (int)i, 0, 0, 0);
    }
    struct reading got = read_built(&link.log);
    const struct uavs_track *track = &got.recording.tracks[0];
    assert_int_equal(track->nreports, 5);
    assert_int_equal(track->reports[2].time_ns, 41000000000);
    assert_true(track->reports[2].broken && !track->reports[3].broken);
    assert_int_equal(got.recording.end_ns, 43000000000);
    assert_true(has_event(track, "reboot", ""));
    assert_message(&got.err, "dropped 1 position out of order");
    forget(&got);
}

TEST(a_sender_without_a_clock_goes_by_the_stamps)
{
    struct link link = quad();
    for (int i = 0; i < 3; i++) {
        link.time_s = i;
        position(&link, 0, 0, 400000 + 1000 * i, 0, -100);
    }
    struct reading got = read_built(&link.log);
    assert_int_equal(got.recording.end_ns, 2000000000);
    assert_near(got.recording.tracks[0].summary.max_height_m, 2, 1e-9);
    forget(&got);
}

TEST(height_is_steady_when_either_altitude_steps)
{
    struct link link = quad();
    position(&link, 1000, 0, 8000, 8000, 0);
    position(&link, 2000, 0, 598000, 8000, 0); /* the GPS settles */
    position(&link, 3000, 0, 598000, 0, 0);    /* home moves here */
    struct reading got = read_built(&link.log);
    const struct uavs_report *reports = got.recording.tracks[0].reports;
    assert_near(reports[1].position_m.z, 0, 1e-9);
    assert_near(reports[2].position_m.z, 0, 1e-9);
    assert_near(reports[2].home_m.z, 0, 1e-9);
    forget(&got);
}

TEST(a_reversed_vz_is_mended_from_when_it_shows)
{
    struct link link = quad();
    for (int i = 0; i < 4; i++) {
        link.time_s = i;
        position(&link, 1000 + i * 1000, 0, i * 2000, i * 2000, 200);
    }
    struct reading got = read_built(&link.log);
    assert_near(got.recording.tracks[0].reports[0].velocity_mps.z, -2, 1e-12);
    assert_near(got.recording.tracks[0].reports[3].velocity_mps.z, 2, 1e-12);
    assert_message(&got.err, "vz positive up");
    forget(&got);
}

TEST(damage_costs_only_the_records_that_it_touches)
{
    struct link link = quad();
    for (int i = 0; i < 10; i++) {
        size_t start = link.log.length;
        position(&link, 1000 + i * 100, i, 0, 0, 0);
        if (i == 2) {
            link.log.bytes[link.log.length - 5] ^= 1;
        } else if (i == 4) {
            uavs_text_add(&link.log, "noise");
        } else if (i == 6) {
            link.log.bytes[start + 1] ^= 0x40; /* the stamp, which no checksum covers */
        }
    }
    link.log.length -= 3;
    struct reading got = read_built(&link.log);
    assert_int_equal(got.recording.tracks[0].nreports, 8);
    assert_int_equal(got.recording.end_ns, 800000000);
    assert_message(&got.err, "dropped 1 frame with a bad checksum");
    assert_message(&got.err, "dropped 5 bytes of damaged records");
    assert_message(&got.err, "dropped 1 record cut off");
    forget(&got);
}

TEST(indoors_the_local_position_serves)
{
    struct link link = quad();
    for (int i = 0; i < 2; i++) {
        pack(&link.payload, "Iffffff", 1000 + i * 100, 1.0 + i, 2.0 * i, -3.0 * i, 0.0, 0.0, 0.0);
        send(&link, UAVS_MAV_LOCAL_POSITION_NED);
    }
    struct reading got = read_built(&link.log);
    assert_string_equal(got.recording.tracks[0].source, "LOCAL_POSITION_NED");
    assert_false(got.recording.has_origin);
    assert_vector(got.recording.tracks[0].reports[1].position_m, 2, 1, 3, 1e-12);
    forget(&got);
}

TEST_MAIN(CASE(only_autopilots_are_vehicles_and_they_share_the_stamps_clock),
          CASE(a_report_holds_the_latest_of_everything_until_it_goes_stale),
          CASE(a_bearing_and_a_distance_give_the_waypoint),
          CASE(an_uploaded_mission_counts_from_home_and_a_shorter_one_cuts_it),
          CASE(time_goes_on_across_a_reboot_and_the_setting_of_the_ground_clock),
          CASE(a_sender_without_a_clock_goes_by_the_stamps),
          CASE(height_is_steady_when_either_altitude_steps),
          CASE(a_reversed_vz_is_mended_from_when_it_shows),
          CASE(damage_costs_only_the_records_that_it_touches),
          CASE(indoors_the_local_position_serves))
