/* A tlog, a ULog, or a DataFlash log in binary or text, told by its content. */
#include "telemetry/feed.h"
#include "telemetry/wire/messages.h"
#include "tests/fuzz/frames.h"
#include "tests/fuzz/recordings.h"

static bool is_tlog(struct fuzz_input input)
{
    fuzz_take(&input, UAVS_TLOG_STAMP_BYTES);
    uint64_t start = fuzz_take(&input, 1);
    return start == UAVS_MAVLINK_1_START || start == UAVS_MAVLINK_2_START;
}

static bool run(struct fuzz_input input)
{
    if (!is_tlog(input)) {
        return fuzz_read_log(input, NULL);
    }
    struct uavs_text log = {0};
    while (input.size > 0) {
        struct fuzz_input stamp =
            fuzz_take_bytes(&input, is_tlog(input) ? UAVS_TLOG_STAMP_BYTES : 0);
        uavs_text_bytes(&log, stamp.bytes, stamp.size);
        fuzz_take_frame(&input, NULL, (struct uavs_signature){0}, &log);
    }
    bool read = fuzz_read_log(fuzz_input_of(&log), NULL);
    uavs_text_free(&log);
    return read;
}

static void put_record(struct uavs_text *seed, uint32_t time_ms, struct uavs_mavlink_frame frame)
{
    uint8_t bytes[UAVS_TLOG_STAMP_BYTES + UAVS_MAVLINK_MAX_FRAME];
    uavs_tlog_put_stamp(bytes, (UINT64_C(1700000000000) + time_ms) * 1000);
    size_t size = uavs_mavlink_encode(&frame, bytes + UAVS_TLOG_STAMP_BYTES);
    uavs_text_bytes(seed, bytes, UAVS_TLOG_STAMP_BYTES + size);
}

/* A live run's recording. The other seeds are logs that the readers' own tests build. */
static bool sow(size_t number, struct uavs_text *seed)
{
    static const char *const lines[] = {(UAVS_FEED_FIRST_LINE), "event 1 note hello",
                                        "set fleet.mass=2kg", "order 1 1 0", UAVS_FEED_LAST_LINE};
    for (uint32_t i = 0; i < UAVS_COUNT(lines); i++) {
        struct uavs_mav_global_position_int fix = {.time_boot_ms = 1000 + 200 * i,
                                                   .lat = 470000000 + 90 * (int32_t)i,
                                                   .lon = 80000000,
                                                   .alt = 410000};
        put_record(seed, 200 * i, uavs_feed_line_frame(lines[i]));
        put_record(seed, 200 * i, uavs_mav_pack_global_position_int(1, 1, &fix));
    }
    return number == 0;
}

const struct fuzz_target fuzz_logs = {"logs", run, sow};
