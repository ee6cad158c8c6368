/* What ASan is told of a stream's buffer, on which the fuzz targets rely. */
#include <string.h>

#include "telemetry/stream.h"
#include "tests/support/test.h"

#if UAVS_HAS_ASAN
#define is_hidden(byte) __asan_address_is_poisoned(byte)
#else
#define is_hidden(byte) ((void)(byte), false)
#endif

TEST(asan_sees_the_end_of_a_record_and_of_the_log)
{
    static const char log[] = "one\nand the other";
    struct uavs_stream stream;
    struct uavs_line line;
    struct uavs_error err = {0};
    assert_ok(uavs_stream_open_bytes(&stream, (const uint8_t *)log, strlen(log), &err), &err);
    assert_true(uavs_stream_line(&stream, &line));
    assert_string_equal(line.text, "one");
    assert_int_equal(is_hidden(line.text + sizeof "one"), UAVS_HAS_ASAN);

    assert_int_equal(uavs_stream_peek(&stream, 1), strlen("and the other"));
    assert_memory_equal(stream.at, "and the other", strlen("and the other"));
    assert_int_equal(is_hidden(stream.end), UAVS_HAS_ASAN);

    assert_true(uavs_stream_line(&stream, &line));
    assert_string_equal(line.text, "and the other");
    uavs_stream_close(&stream);
}

TEST_MAIN(CASE(asan_sees_the_end_of_a_record_and_of_the_log))
