/* Framing, against frames that pymavlink made. */
#include "tests/telemetry/fixture.h"

#include "telemetry/mavlink.h"

static size_t from_hex(const char *hex, uint8_t *bytes)
{
    size_t size = 0;
    for (; hex[2 * size] != '\0'; size++) {
        const char pair[] = {hex[2 * size], hex[2 * size + 1], '\0'};
        bytes[size] = (uint8_t)strtoul(pair, NULL, 16);
    }
    return size;
}

static void check_frame(const char *kind, int sequence, uint8_t *bytes, size_t size)
{
    struct uavs_mavlink_frame frame;
    size_t taken = 0;
    for (size_t cut = 0; cut < size; cut++) {
        assert_int_equal(uavs_mavlink_decode(bytes, cut, &frame, &taken), UAVS_MAVLINK_SHORT);
    }
    assert_int_equal(uavs_mavlink_decode(bytes, size, &frame, &taken), UAVS_MAVLINK_GOOD);
    assert_int_equal(taken, size);
    assert_int_equal(frame.version, kind[1] - '0');
    assert_int_equal(frame.sequence, sequence);
    assert_int_equal(frame.system, 1);
    assert_int_equal(frame.component, 1);

    if (!strstr(kind, "signed")) {
        uint8_t again[UAVS_MAVLINK_MAX_FRAME];
        frame.length = frame.version == 2 ? UAVS_MAVLINK_MAX_PAYLOAD : frame.length;
        assert_int_equal(uavs_mavlink_encode(&frame, again), size);
        assert_memory_equal(again, bytes, size);
    }
    bytes[frame.version == 2 ? 10 : 6] ^= 1;
    assert_int_equal(uavs_mavlink_decode(bytes, size, &frame, &taken), UAVS_MAVLINK_CORRUPT);
}

TEST(reference_frames_decode_and_encode_to_the_same_bytes)
{
    FILE *file = fopen(test_shared("reference/data/mavlink_frames.csv"), "r");
    require(file);
    char line[2048];
    size_t frames = 0;
    require(fgets(line, sizeof line, file));
    for (; fgets(line, sizeof line, file); frames++) {
        char *rest = line;
        strsep(&rest, ",");
        const char *kind = strsep(&rest, ","), *sequence = strsep(&rest, ",");
        const char *hex = strsep(&rest, ",");
        require(kind && sequence && hex);
        uint8_t bytes[UAVS_MAVLINK_MAX_FRAME] = {0};
        size_t size = from_hex(hex, bytes);
        check_frame(kind, (int)strtol(sequence, NULL, 10), bytes, size);
    }
    fclose(file);
    assert_int_equal(frames, 34);
}

TEST(what_cannot_be_checked_or_framed_is_told_apart)
{
    struct uavs_mavlink_frame frame = {.version = 2, .id = UAVS_MAV_HEARTBEAT, .length = 9};
    uint8_t bytes[UAVS_MAVLINK_MAX_FRAME];
    size_t size = uavs_mavlink_encode(&frame, bytes), taken;
    assert_int_equal(size, 13); /* a payload of zeros keeps one byte */
    bytes[9] = 0x7F;
    assert_int_equal(uavs_mavlink_decode(bytes, size, &frame, &taken), UAVS_MAVLINK_UNKNOWN);
    assert_int_equal(uavs_mavlink_encode(&frame, bytes), 0);
    bytes[2] = 0x02;
    assert_int_equal(uavs_mavlink_decode(bytes, size, &frame, &taken), UAVS_MAVLINK_NO_FRAME);
    frame = (struct uavs_mavlink_frame){.version = 1, .id = 330, .length = 1};
    assert_int_equal(uavs_mavlink_encode(&frame, bytes), 0);
}

TEST(stamps_are_big_endian)
{
    const uint8_t expected[] = {0x00, 0x06, 0x0A, 0x24, 0x18, 0x1E, 0x40, 0x00};
    uint8_t bytes[UAVS_TLOG_STAMP_BYTES];
    uavs_tlog_put_stamp(bytes, 1700000000000000);
    assert_memory_equal(bytes, expected, sizeof expected);
    assert_int_equal(uavs_tlog_stamp_us(expected), 1700000000000000);
}

/* The definition, bit by bit. */
static uint16_t slow_crc(uint16_t crc, const uint8_t *bytes, size_t size)
{
    for (size_t bit = 0; bit < 8 * size; bit++) {
        crc = (uint16_t)(crc >> 1 ^ ((crc ^ bytes[bit / 8] >> bit % 8) & 1 ? 0x8408 : 0));
    }
    return crc;
}

TEST(the_checksum_holds_at_every_length)
{
    const uint8_t heartbeats_extra = 50;
    assert_int_equal(slow_crc(UINT16_MAX, (const uint8_t *)"123456789", 9), 0x6F91);
    for (int version = 1; version <= 2; version++) {
        struct uavs_mavlink_frame frame = {version, 201, 7, 1, .id = UAVS_MAV_HEARTBEAT}, read;
        for (; frame.length <= UAVS_MAVLINK_MAX_PAYLOAD; frame.length++) {
            for (size_t i = 0; i < frame.length; i++) {
                frame.payload[i] = (uint8_t)(1 + (i * 89 + frame.length * 31) % 255);
            }
            uint8_t bytes[UAVS_MAVLINK_MAX_FRAME];
            size_t size = uavs_mavlink_encode(&frame, bytes), taken;
            assert_int_equal(uavs_mavlink_decode(bytes, size, &read, &taken), UAVS_MAVLINK_GOOD);
            uint16_t crc = slow_crc(UINT16_MAX, bytes + 1, size - 3);
            assert_int_equal(read.checksum, slow_crc(crc, &heartbeats_extra, 1));
        }
    }
}

TEST_MAIN(CASE(the_checksum_holds_at_every_length),
          CASE(reference_frames_decode_and_encode_to_the_same_bytes),
          CASE(what_cannot_be_checked_or_framed_is_told_apart), CASE(stamps_are_big_endian))
