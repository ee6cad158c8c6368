#include "telemetry/wire/player.h"

#include <inttypes.h>
#include <string.h>

#include "base/clock.h"
#include "base/pacer.h"
#include "telemetry/tlog_records.h"

enum { IDS = 256, SNIFFED_BYTES = 4096 };

static const double glance_s = 0.02; /* between looks at what no descriptor tells */
static const double burst_s = 0.002;
static const double longest_gap_us = 86400e6; /* after which the stamps have started afresh */

struct player {
    const struct uavs_playing *playing;
    struct uavs_wire *wire;
    struct uavs_pacer pacer;
    double stamp_us;
    int64_t time_ns;
    double busy_until_s[IDS]; /* when each system's datagrams would have ended, at a flood's rate */
};

enum uavs_status uavs_play_open(const struct uavs_playing *playing, struct uavs_error *err)
{
    UAVS_TRY(uavs_stream_open(playing->log, playing->path, NULL, err));
    size_t size = uavs_stream_peek(playing->log, SNIFFED_BYTES);
    if (playing->log->failure == 0 && !uavs_tlog_sniff(playing->log->at, size)) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(playing->path),
                         "it is not a MAVLink tlog; `uavs-telemetry convert --format tlog` makes "
                         "one from another log, or from a traced run");
    }
    return UAVS_OK;
}

/* Waits at most so long, and ignores what the other end says. False when it is time to stop. */
static bool idle(struct player *player, double most_s)
{
    uavs_wire_wait(player->wire, uavs_min(most_s, glance_s));
    for (struct uavs_wire_heard heard; uavs_wire_receive(player->wire, &heard);) {
    }
    return !*player->playing->stop;
}

/* Stamps that go back a little are jitter, and the clock waits for them to catch up. */
static void advance(struct player *player, double stamp_us)
{
    const double jitter_us = 1e6;
    double step_us = stamp_us - player->stamp_us;
    if (step_us > 0 && step_us < longest_gap_us && player->time_ns < INT64_MAX / 2) {
        player->time_ns += (int64_t)step_us * UAVS_NS_PER_US;
    }
    if (!(step_us <= 0 && step_us > -jitter_us)) {
        player->stamp_us = stamp_us;
    }
}

static double time_to_wait_s(struct player *player, uint8_t system)
{
    if (!uavs_wire_has_peer(player->wire) || !uavs_wire_has_room(player->wire)) {
        return glance_s;
    }
    double now_s = uavs_wall_s();
    return uavs_max(uavs_pacer_wait_s(&player->pacer, player->time_ns, now_s),
                    player->busy_until_s[system] - burst_s - now_s);
}

static void send_when_due(struct player *player, const struct uavs_tlog_records *records)
{
    uint8_t system = records->frame.system;
    advance(player, records->stamp_us);
    for (double wait_s; (wait_s = time_to_wait_s(player, system)) > 0;) {
        if (!idle(player, wait_s)) {
            return;
        }
    }
    uavs_wire_forward(player->wire, records->bytes, records->size);
    if (!uavs_wire_is_stream(player->wire)) {
        double *until_s = &player->busy_until_s[system];
        *until_s = uavs_max(*until_s, uavs_wall_s()) + 1.0 / UAVS_SIEVE_FLOOD_HZ;
    }
}

static void warn_of(const struct uavs_playing *playing, const char *what, uint64_t count,
                    struct uavs_error *err)
{
    if (count > 0) {
        uavs_warn(err, UAVS_IN_FILE(playing->path), "%s: %" PRIu64, what, count);
    }
}

enum uavs_status uavs_play(const struct uavs_playing *playing, struct uavs_wire *wire,
                           struct uavs_error *err)
{
    struct player player = {playing, wire, {.speed = playing->speed}, .stamp_us = NAN};
    struct uavs_tlog_records records = {playing->log, .stamp_us = NAN};
    while (!*playing->stop && uavs_tlog_next(&records)) {
        if (records.verdict != UAVS_MAVLINK_CORRUPT) {
            send_when_due(&player, &records);
        }
    }
    while (!uavs_wire_is_flushed(wire) && idle(&player, glance_s)) {
    }
    warn_of(playing, "frames left out for a bad checksum", records.corrupt_frames, err);
    warn_of(playing, "bytes of damaged records left out", records.damaged_bytes, err);
    warn_of(playing, "records cut off by the end of the log", records.torn, err);
    warn_of(playing, "frames that could not be sent", uavs_wire_counts(wire).unsent, err);
    if (playing->log->failure) {
        return uavs_fail(err, UAVS_EIO, UAVS_IN_FILE(playing->path), "cannot read it: %s",
                         strerror(playing->log->failure));
    }
    return UAVS_OK;
}
