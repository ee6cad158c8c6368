#include "twin/live/listener.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/clock.h"

#define BEHIND_S 1.0
#define QUIET_NS (3600 * (int64_t)UAVS_NS_PER_S) /* a replay doubts a much longer silence */

/* Only the run itself may write its lines. */
static bool is_line(const struct uavs_mavlink_frame *frame)
{
    return uavs_feed_line_in(frame) != NULL;
}

static void write_line(struct uavs_live *live, const char *text)
{
    struct uavs_mavlink_frame frame = uavs_feed_line_frame(text);
    uint8_t bytes[UAVS_MAVLINK_MAX_FRAME];
    uint64_t stamp_us = uavs_wire_take_stamp(live->wire);
    uavs_recorder_add(live->recorder, stamp_us, bytes, uavs_mavlink_encode(&frame, bytes));
    if (live->feed) {
        struct uavs_error unsaid = {0}; /* It can only run out of memory. */
        live->failure = uavs_first_failure(live->failure,
                                           uavs_feed_push(live->feed, stamp_us, &frame, &unsaid));
        uavs_error_free(&unsaid);
    }
}

void uavs_live_write(const struct uavs_live_view *view, const char *format, ...)
{
    if (view->live && !view->live->feed->has_ended) {
        char text[UAVS_LONGEST_FEED_LINE + 1];
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(text, sizeof text, format, arguments);
        va_end(arguments);
        write_line(view->live, text);
    }
}

void uavs_live_add_hooks(struct uavs_live *live, struct uavs_live_hooks hooks)
{
    assert(live->nhooks < UAVS_MOST_HOOKS); /* Each caller adds a fixed few. */
    live->hooks[live->nhooks++] = hooks;
}

enum uavs_status uavs_live_open(struct uavs_live *live, const struct uavs_wire_options *link,
                                const char *recording_path, struct uavs_error *err)
{
    UAVS_TRY(uavs_wire_open(&live->wire, link, err));
    UAVS_TRY(uavs_recorder_open(&live->recorder, recording_path, UAVS_REFUSE_OLD, err));
    uavs_wire_record(live->wire, live->recorder);
    uavs_wire_bar(live->wire, is_line);
    write_line(live, UAVS_FEED_FIRST_LINE);
    live->is_recording = true;
    return UAVS_OK;
}

static enum uavs_status explain_silence(const struct uavs_live *live, struct uavs_error *err)
{
    struct uavs_wire_counts counts = uavs_wire_counts(live->wire);
    const char *cause =
        counts.fates[UAVS_WIRE_ACCEPTED] > 0
            ? "frames came, but no position; have the vehicles send GLOBAL_POSITION_INT, with a fix"
        : uavs_wire_is_stream(live->wire) && counts.connections == 0
            ? "no connection was ever made; check the address, and that its server is running"
            : "no good MAVLink frame came; check where the vehicles send to, and any --signing-key";
    return uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(uavs_wire_name(live->wire)), "%s", cause);
}

enum uavs_status uavs_live_begin(struct uavs_live *live, struct uavs_feed *feed,
                                 struct uavs_error *err)
{
    const double patience_s = 0.1; /* for a signal that comes just before the wait */
    live->feed = feed;
    feed->live = live;
    while (!feed->has_begun && !uavs_live_must_end(live, INT64_MAX)) {
        struct uavs_wire_heard heard;
        live->is_recording = uavs_recorder_flush(live->recorder);
        if (uavs_wire_receive(live->wire, &heard)) {
            live->received_s = heard.received_s;
            UAVS_TRY(uavs_feed_push(feed, heard.unix_us, &heard.frame, err));
        } else {
            uavs_wire_wait(live->wire, patience_s);
        }
    }
    if (feed->has_begun) {
        return UAVS_OK;
    }
    enum uavs_status status = uavs_live_finish(live, err);
    return *live->stop ? uavs_first_failure(status, explain_silence(live, err)) : status;
}

bool uavs_live_await(struct uavs_live *live, int64_t end_ns, struct uavs_wire_heard *heard,
                     bool *is_over)
{
    const double longest_s = 0.1;
    if (uavs_wire_receive(live->wire, heard)) {
        live->received_s = heard->received_s;
        live->longest_wait_s = uavs_max(live->longest_wait_s, uavs_wall_s() - heard->received_s);
        return true;
    }
    const struct uavs_feed_clock *clock = &live->feed->clock;
    int64_t now_ns =
        uavs_feed_clock_at(clock, (int64_t)uavs_wire_take_stamp(live->wire) * UAVS_NS_PER_US);
    if (now_ns - clock->now_ns > QUIET_NS) {
        write_line(live, "quiet");
    }
    live->is_recording = uavs_recorder_flush(live->recorder);
    *is_over = now_ns >= end_ns;
    uavs_wire_wait(live->wire, uavs_min(uavs_seconds(end_ns - now_ns), longest_s));
    return false;
}

bool uavs_live_must_end(struct uavs_live *live, int64_t end_ns)
{
    const double patience_s = 3;
    if (!live->is_recording || !*live->stop) {
        return !live->is_recording;
    }
    live->stopped_s = live->stopped_s > 0 ? live->stopped_s : uavs_wall_s();
    bool has_backlog = live->received_s <= live->stopped_s &&
                       (live->feed->clock.now_ns >= end_ns || uavs_wire_wait(live->wire, 0));
    return !has_backlog || uavs_wall_s() - live->stopped_s > patience_s;
}

static void warn_of_trouble(const struct uavs_live *live, struct uavs_error *err)
{
    struct uavs_wire_counts counts = uavs_wire_counts(live->wire);
    struct uavs_text drops = {0};
    uavs_wire_describe_drops(&counts, &drops);
    if (drops.length > 0) {
        uavs_warn(err, UAVS_IN_FILE(uavs_wire_name(live->wire)), "dropped %s",
                  uavs_text_of(&drops));
    }
    uavs_text_free(&drops);
    if (live->longest_wait_s > BEHIND_S) {
        uavs_warn(err, UAVS_IN_FILE(uavs_wire_name(live->wire)),
                  "the twins fell up to %.1f s behind; free a core, simulate fewer vehicles, or "
                  "have the real ones report less often",
                  live->longest_wait_s);
    }
}

enum uavs_status uavs_live_finish(struct uavs_live *live, struct uavs_error *err)
{
    for (size_t i = 0; live->has_begun && i < live->nhooks; i++) {
        if (live->hooks[i].end) {
            live->hooks[i].end(live->hooks[i].context);
        }
    }
    live->has_begun = false;
    if (!live->recorder) {
        return UAVS_OK;
    }
    uavs_adviser_free(&live->adviser);
    if (!live->feed->has_ended) {
        write_line(live, UAVS_FEED_LAST_LINE);
    }
    warn_of_trouble(live, err);
    uavs_wire_record(live->wire, NULL);
    enum uavs_status status = uavs_recorder_close(live->recorder, err);
    live->recorder = NULL;
    return uavs_first_failure(status, uavs_feed_finish(live->feed, err));
}

void uavs_live_close(struct uavs_live *live)
{
    struct uavs_error unsaid = {0};
    uavs_adviser_free(&live->adviser);
    uavs_wire_close(live->wire);
    uavs_recorder_close(live->recorder, &unsaid);
    uavs_error_free(&unsaid);
    *live = (struct uavs_live){0};
}
