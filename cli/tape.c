#include "cli/tape.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "cli/signals.h"
#include "telemetry/wire/capture.h"
#include "telemetry/wire/player.h"

static void announce(const struct cli *cli, const struct uavs_wire *wire)
{
    const char *doing = uavs_wire_listens(wire)     ? "Listening at"
                        : uavs_wire_is_stream(wire) ? "Connecting to"
                                                    : "Sending to";
    cli_remark(cli, "%s %s", doing, uavs_wire_name(wire));
}

static void tell_connection(void *cli, bool connected)
{
    cli_remark(cli, connected ? "Connected." : "The connection ended; trying again.");
}

static void sum_up(struct cli *cli, const struct uavs_wire_capture *capture)
{
    struct uavs_wire_counts counts = uavs_wire_counts(capture->wire);
    uint64_t frames = counts.fates[UAVS_WIRE_ACCEPTED] + counts.fates[UAVS_WIRE_UNKNOWN];
    size_t systems = capture->nsystems;
    struct uavs_where at = UAVS_IN_FILE(uavs_wire_name(capture->wire));
    if (frames == 0) {
        uavs_warn(&cli->err, at,
                  "no frame passed, so nothing is recorded; check the address and any key");
    } else {
        cli_remark(cli, "Received %" PRIu64 " frame%s from %zu system%s.", frames,
                   uavs_plural(frames), systems, uavs_plural(systems));
    }
    struct uavs_text drops = {0};
    uavs_wire_describe_drops(&counts, &drops);
    if (drops.length > 0) {
        uavs_warn(&cli->err, at, "dropped %s", uavs_text_of(&drops));
    }
    uavs_text_free(&drops);
}

static enum uavs_status check_recording(struct cli *cli, const struct uavs_wire_options *options,
                                        const char *output)
{
    if (cli->operands.count > 1) {
        cli_usage_error(cli, "record takes one address; name the file with -o");
    }
    if (uavs_is_standard(output) && isatty(STDOUT_FILENO)) {
        cli_usage_error(cli, "a tlog is not for a terminal; give -o FILE, or redirect it");
    }
    if (options->key_path && uavs_would_replace(options->key_path, output)) {
        cli_usage_error(cli, "the recording would replace the key; give -o another name");
    }
    struct uavs_wire_address address;
    UAVS_TRY(uavs_wire_address_read(&address, options->address, options->end, &cli->err));
    if (!address.stream && !address.listens) {
        cli_usage_error(cli, "record sends nothing, so %s would never answer; listen at udp://",
                        options->address);
    }
    return UAVS_OK;
}

enum uavs_status cli_record(struct cli *cli, const struct cli_tape *tape, const char *output)
{
    const struct uavs_wire_options options = {cli->operands.count > 0 ? cli->operands.items[0]
                                                                      : CLI_TAPE_ADDRESS,
                                              UAVS_WIRE_STATION, .key_path = tape->key_path};
    double duration_s = tape->duration ? cli_duration(cli, "--for", tape->duration) : INFINITY;
    output = output ? output : "-";
    UAVS_TRY(check_recording(cli, &options, output));

    struct uavs_wire_capture capture = {.tell = tell_connection, .context = cli};
    UAVS_TRY(uavs_wire_open(&capture.wire, &options, &cli->err));
    enum uavs_status status = uavs_recorder_open(
        &capture.recorder, output, tape->force ? UAVS_OVERWRITE_OLD : UAVS_REPLACE_OLD, &cli->err);
    if (status == UAVS_OK) {
        capture.stop = cli_signals_catch();
        if (uavs_recorder_stand_in(capture.recorder)) {
            cli_remark(cli, "Recording to %s, which replaces %s at the end.",
                       uavs_recorder_stand_in(capture.recorder), output);
        }
        announce(cli, capture.wire);
        uavs_wire_capture_for(&capture, duration_s);
        sum_up(cli, &capture);
        status = uavs_recorder_close(capture.recorder, &cli->err);
    }
    uavs_wire_close(capture.wire);
    return status;
}

static enum uavs_status play_to(struct cli *cli, struct uavs_playing *playing,
                                const struct uavs_wire_options *options)
{
    struct uavs_wire *wire;
    UAVS_TRY(uavs_play_open(playing, &cli->err));
    UAVS_TRY(uavs_wire_open(&wire, options, &cli->err));
    playing->stop = cli_signals_catch();
    announce(cli, wire);
    enum uavs_status status = uavs_play(playing, wire, &cli->err);
    uint64_t sent = uavs_wire_counts(wire).sent;
    cli_remark(cli, "Sent %" PRIu64 " frame%s.", sent, uavs_plural(sent));
    uavs_wire_close(wire);
    cli_signals_release();
    return status;
}

enum uavs_status cli_play(struct cli *cli, const struct cli_tape *tape)
{
    const struct cli_list *operands = &cli->operands;
    if (operands->count < 1 || operands->count > 2 || uavs_is_wire_address(operands->items[0])) {
        cli_usage_error(cli, "play takes a tlog, and then an address such as " CLI_TAPE_ADDRESS);
    }
    const struct uavs_wire_options options = {
        operands->count > 1 ? operands->items[1] : CLI_TAPE_ADDRESS, UAVS_WIRE_VEHICLE,
        tape->key_path, tape->allow_unsigned, .must_send = true};
    struct uavs_stream log;
    struct uavs_playing playing = {operands->items[0], &log, .speed = 1};
    if (tape->speed) {
        playing.speed = strcmp(tape->speed, "max") == 0 ? 0 : cli_speed(cli, tape->speed);
    }
    UAVS_TRY(uavs_wire_check(&options, &cli->err));
    enum uavs_status status = play_to(cli, &playing, &options);
    uavs_stream_close(&log);
    return status;
}
