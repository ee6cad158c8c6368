/* Links, over loopback. Other addresses are only judged, with no socket and no look-up. */
#include "tests/support/test.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <string.h>

#include "base/clock.h"
#include "base/file.h"
#include "telemetry/tlog_records.h"
#include "telemetry/wire/messages.h"
#include "telemetry/wire/wire.h"

static struct uavs_error err;

static struct uavs_wire *open_end(const char *address, enum uavs_wire_end end)
{
    struct uavs_wire *wire;
    assert_ok(uavs_wire_open(&wire, &(struct uavs_wire_options){address, .end = end}, &err), &err);
    return wire;
}

static struct uavs_mavlink_frame position(int system, uint32_t boot_ms)
{
    return uavs_mav_pack_global_position_int(
        (uint8_t)system, 1, &(struct uavs_mav_global_position_int){boot_ms, .hdg = 9000});
}

static bool report(struct uavs_wire *wire, int system, uint32_t boot_ms)
{
    struct uavs_mavlink_frame frame = position(system, boot_ms);
    return uavs_wire_send(wire, UAVS_WIRE_EVERYONE, &frame);
}

static struct uavs_wire_heard hear(struct uavs_wire *wire)
{
    struct uavs_wire_heard heard;
    while (!uavs_wire_receive(wire, &heard)) {
        require(uavs_wire_wait(wire, 10));
    }
    return heard;
}

static void await_peer(struct uavs_wire *wire, bool wanted)
{
    struct uavs_wire_heard heard;
    while (uavs_wire_has_peer(wire) != wanted) {
        require(uavs_wire_wait(wire, 10));
        assert_false(uavs_wire_receive(wire, &heard));
    }
}

TEST(sending_beyond_loopback_needs_a_key_or_the_waiver)
{
    const char *near[] = {"udp://:9", "udp://localhost:9", "udp://127.8.9.1:9", "tcp://[::1]:9"};
    const char *far[] = {"udp://192.0.2.1:9", "tcp://0.0.0.0:9", "tcp://[2001:db8::1]:9",
                         "udp://127.0.0.1.invalid:9"};
    for (size_t i = 0; i < 4; i++) {
        struct uavs_wire_options options = {near[i], .must_send = true};
        assert_ok(uavs_wire_check(&options, &err), &err);
        options.address = far[i];
        assert_int_equal(uavs_wire_check(&options, &err), UAVS_EINPUT);
        assert_message(&err, "--allow-unsigned");
        uavs_error_free(&err);
        options.allow_unsigned = true;
        assert_ok(uavs_wire_check(&options, &err), &err);
        assert_ok(uavs_wire_check(&(struct uavs_wire_options){.address = far[i]}, &err), &err);
    }
    union uavs_socket_name mapped = {.six = {.sin6_family = AF_INET6}};
    inet_pton(AF_INET6, "::ffff:127.0.0.1", &mapped.six.sin6_addr);
    assert_true(uavs_socket_name_is_loopback(&mapped));
    inet_pton(AF_INET6, "::ffff:192.0.2.127", &mapped.six.sin6_addr);
    assert_false(uavs_socket_name_is_loopback(&mapped));
}

TEST(a_malformed_address_is_refused)
{
    const char *bad[] = {"",
                         "udp://",
                         "udp://:65536",
                         "udp://:-1",
                         "udp://:1x",
                         "udp://::1:9",
                         "udp://[x]:9",
                         "tcp://:0",
                         "udp://a b:9",
                         "ftp://:9"};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        assert_int_equal(uavs_wire_check(&(struct uavs_wire_options){.address = bad[i]}, &err),
                         UAVS_EINPUT);
        uavs_error_free(&err);
    }
}

static void check_replies(const char *address)
{
    struct uavs_wire *station = open_end(address, UAVS_WIRE_STATION), *vehicles[2];
    char back[64];
    snprintf(back, sizeof back, "%.3sout%s", address, strchr(uavs_wire_name(station), ':'));
    struct uavs_mavlink_frame ack = uavs_mav_pack_command_ack(
        255, 190, &(struct uavs_mav_command_ack){.command = 20, .target_system = 9});
    assert_false(uavs_wire_send(station, 1, &ack));
    for (int i = 0; i < 2; i++) {
        vehicles[i] = open_end(back, UAVS_WIRE_VEHICLE);
        await_peer(vehicles[i], true);
        struct uavs_mavlink_frame frame = position(i + 1, 5);
        frame.version = i + 1;
        assert_true(uavs_wire_send(vehicles[i], UAVS_WIRE_EVERYONE, &frame));
        assert_int_equal(hear(station).frame.system, i + 1);
    }
    for (int i = 0; i < 2; i++) {
        assert_true(uavs_wire_send(station, i + 1, &ack));
        struct uavs_wire_heard heard = hear(vehicles[i]);
        assert_int_equal(heard.frame.version, i + 1);
        assert_int_equal(uavs_mav_unpack_command_ack(&heard.frame).target_system, i ? 9 : 0);
        assert_false(uavs_wire_receive(vehicles[!i], &heard));
    }
    assert_true(report(station, 7, 1));
    for (int i = 0; i < 2; i++) {
        assert_int_equal(hear(vehicles[i]).frame.system, 7);
        uavs_wire_close(vehicles[i]);
    }
    uavs_wire_close(station);
}

TEST(a_reply_goes_where_its_system_was_heard_and_in_its_version)
{
    check_replies("udpin://127.0.0.1:0");
    check_replies("tcpin://127.0.0.1:0");
}

TEST(a_client_calls_until_its_server_is_back)
{
    struct uavs_wire *server = open_end("tcp://127.0.0.1:0", UAVS_WIRE_VEHICLE);
    struct uavs_wire *client = open_end(uavs_wire_name(server), UAVS_WIRE_STATION);
    for (uint32_t round = 1; round <= 2; round++) {
        await_peer(client, true);
        await_peer(server, true);
        assert_true(report(server, 1, round));
        assert_true(uavs_wire_forward(server, (const uint8_t[]){UAVS_MAVLINK_2_START, 99}, 2));
        uavs_wire_close(server);
        struct uavs_wire_heard heard = hear(client);
        assert_int_equal(uavs_mav_unpack_global_position_int(&heard.frame).time_boot_ms, round);
        await_peer(client, false);
        assert_false(report(client, 255, round));
        assert_int_equal(uavs_wire_counts(client).fates[UAVS_WIRE_PARTIAL], round);
        server = open_end(uavs_wire_name(client), UAVS_WIRE_VEHICLE);
    }
    assert_int_equal(uavs_wire_counts(client).connections, 2);
    uavs_wire_close(client);
    uavs_wire_close(server);
}

TEST(a_client_that_does_not_read_loses_whole_frames_and_blocks_nobody)
{
    struct uavs_wire *server = open_end("tcp://127.0.0.1:0", UAVS_WIRE_VEHICLE);
    struct uavs_wire *client = open_end(uavs_wire_name(server), UAVS_WIRE_STATION);
    await_peer(client, true);
    await_peer(server, true);
    uint32_t sent = 0;
    while (report(server, 1, sent)) {
        require(++sent < 10000000);
    }
    assert_false(uavs_wire_has_room(server));
    for (uint32_t got = 0; got < sent;) {
        struct uavs_wire_heard heard;
        uavs_wire_receive(server, &heard);
        require(uavs_wire_wait(client, 10));
        while (uavs_wire_receive(client, &heard)) {
            assert_int_equal(uavs_mav_unpack_global_position_int(&heard.frame).time_boot_ms, got++);
        }
    }
    assert_true(uavs_wire_has_room(server));
    uavs_wire_close(client);
    uavs_wire_close(server);
}

TEST(a_recording_holds_what_was_accepted_before_it_is_closed)
{
    enum { VEHICLES = 250, ROUNDS = 8 };
    static struct uavs_wire_heard heard[VEHICLES * ROUNDS];
    struct uavs_scratch file;
    struct uavs_recorder *recorder;
    require(uavs_scratch_open(&file, "flight.tlog"));
    assert_ok(uavs_recorder_open(&recorder, file.path, UAVS_REFUSE_OLD, &err), &err);
    struct uavs_wire *station = open_end("udp://127.0.0.1:0", UAVS_WIRE_STATION);
    struct uavs_wire *swarm = open_end(uavs_wire_name(station), UAVS_WIRE_VEHICLE);
    uavs_wire_record(station, recorder);
    for (int i = 0; i < VEHICLES * ROUNDS; i++) {
        uavs_wire_forward(swarm, (const uint8_t *)"noise", 5);
        report(swarm, 1 + i % VEHICLES, 1000 + (uint32_t)i);
        report(swarm, 1 + i % VEHICLES, 999);
        heard[i] = hear(station);
    }
    while (uavs_wire_counts(station).fates[UAVS_WIRE_REORDERED] < (uint64_t)VEHICLES * ROUNDS) {
        require(uavs_wire_wait(station, 10));
        require(!uavs_wire_receive(station, &(struct uavs_wire_heard){0}));
    }

    struct uavs_stream stream;
    assert_ok(uavs_stream_open(&stream, file.path, NULL, &err), &err);
    struct uavs_tlog_records records = {&stream, .stamp_us = NAN};
    for (int i = 0; i < VEHICLES * ROUNDS; i++) {
        require(uavs_tlog_next(&records));
        assert_near(records.stamp_us, (double)heard[i].unix_us, 0);
        assert_int_equal(records.frame.system, heard[i].frame.system);
        assert_memory_equal(records.frame.payload, heard[i].frame.payload, records.frame.length);
    }
    assert_false(uavs_tlog_next(&records) || records.torn);
    uavs_stream_close(&stream);
    uavs_wire_close(swarm);
    uavs_wire_close(station);
    assert_ok(uavs_recorder_close(recorder, &err), &err);
    uavs_scratch_remove(&file);
}

TEST_MAIN(CASE(sending_beyond_loopback_needs_a_key_or_the_waiver),
          CASE(a_malformed_address_is_refused),
          CASE(a_reply_goes_where_its_system_was_heard_and_in_its_version),
          CASE(a_client_calls_until_its_server_is_back),
          CASE(a_client_that_does_not_read_loses_whole_frames_and_blocks_nobody),
          CASE(a_recording_holds_what_was_accepted_before_it_is_closed))
