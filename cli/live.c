#include "cli/live.h"

#include <inttypes.h>
#include <poll.h>
#include <unistd.h>

#include "base/file.h"
#include "cli/monitor/monitor.h"
#include "cli/orders.h"
#include "cli/signals.h"
#include "twin/live/attach.h"
#include "twin/live/probe.h"

struct cli_live {
    struct cli *cli;
    const struct cli_flight *flight;
    const char *address; /* NULL unless the run is live */
    const char *recording_path;
    struct uavs_live run;
    struct uavs_prober prober;
    uint64_t connection;                    /* TCP's, counted from 1; 0 while there is none */
    char typed[UAVS_LONGEST_FEED_LINE + 1]; /* the line so far */
    size_t ntyped;
    bool reads_input;
    struct cli_monitor monitor;
};

static void check_live_options(struct cli *cli, const struct cli_flight *flight,
                               const struct uavs_inputs *inputs)
{
    const struct uavs_log *log = inputs->logs;
    const char *recorded = flight->is_batch      ? "a batch"
                           : flight->fork_at     ? "--fork-at"
                           : flight->snapshot    ? "--snapshot"
                           : flight->from        ? "--from"
                           : flight->nodes.speed ? "--speed"
                                                 : NULL;
    if (recorded) {
        cli_usage_error(cli,
                        "%s needs a whole log; fly live with uavs-run and without it, and then "
                        "give --twin the recording",
                        recorded);
    }
    if (inputs->nlogs > 1) {
        cli_usage_error(cli, "a live run has one --twin; have every vehicle use that address");
    }
    if (log->name || log->map || log->has_offset) {
        cli_usage_error(cli, "live vehicles go by their system ids and the time of receipt; leave "
                             "out NAME=, --map and --offset");
    }
    const char *record = flight->live.record;
    if (record && (uavs_is_standard(record) || access(record, F_OK) == 0 ||
                   (flight->output && strcmp(record, flight->output) == 0))) {
        cli_usage_error(cli, "--record needs a new file of its own, which \"%s\" is not", record);
    }
}

struct cli_live *cli_live_make(struct cli *cli, const struct cli_flight *flight,
                               const struct uavs_inputs *inputs)
{
    const struct cli_live_options *given = &flight->live;
    struct cli_live *live = cli_alloc(cli, 1, sizeof *live);
    *live = (struct cli_live){.cli = cli, .flight = flight};
    for (size_t i = 0; i < inputs->nlogs; i++) {
        live->address =
            uavs_is_wire_address(inputs->logs[i].path) ? inputs->logs[i].path : live->address;
    }
    const char *needless = given->record           ? "--record"
                           : given->send           ? "--send"
                           : flight->mavlink       ? NULL
                           : given->key            ? "--signing-key"
                           : given->allow_unsigned ? "--allow-unsigned"
                                                   : NULL;
    if (live->address) {
        check_live_options(cli, flight, inputs);
    } else if (needless) {
        cli_usage_error(cli, "%s is for a live run; add --twin udp://HOST:PORT, or leave it out",
                        needless);
    }
    return live;
}

bool cli_is_live(const struct cli_live *live)
{
    return live->address != NULL;
}

void cli_live_close(struct cli_live *live)
{
    uavs_live_close(&live->run);
}

enum uavs_status cli_live_attach(struct cli_live *live, struct uavs_inputs *inputs,
                                 const struct uavs_study *study)
{
    struct cli *cli = live->cli;
    const struct cli_flight *flight = live->flight;
    const struct uavs_wire_options link = {live->address, UAVS_WIRE_STATION, flight->live.key,
                                           flight->live.allow_unsigned, flight->live.send};
    live->recording_path = flight->live.record
                               ? flight->live.record
                               : uavs_live_recording_name(&cli->arena, flight->output);
    UAVS_TRY(live->recording_path ? UAVS_OK : uavs_no_memory(&cli->err));
    UAVS_TRY(uavs_twin_check_live(&inputs->spec, study->registry, &cli->err));
    UAVS_TRY(flight->output ? uavs_output_check(flight->output, &cli->err) : UAVS_OK);
    live->run.stop = cli_signals_catch_all();
    UAVS_TRY(uavs_live_open(&live->run, &link, live->recording_path, &cli->err));
    cli_remark(cli, "%s %s, and recording to %s. Ctrl-C ends the run.",
               uavs_wire_listens(live->run.wire) ? "Listening at" : "Connecting to",
               uavs_wire_name(live->run.wire), live->recording_path);
    enum uavs_status status =
        uavs_twin_attach_live(&inputs->spec, &inputs->recording, &live->run, &cli->err);
    if (status != UAVS_OK && uavs_wire_counts(live->run.wire).fates[UAVS_WIRE_ACCEPTED] == 0) {
        unlink(live->recording_path); /* It holds nothing, and would bar the next try. */
    }
    return status;
}

/* A connection that breaks and is made again within a tick shows only in the count. */
static void watch_connection(void *context, const struct uavs_live_view *view)
{
    struct cli_live *live = context;
    const struct uavs_wire *wire = live->run.wire;
    double now_s = uavs_seconds(view->state->now_ns);
    uint64_t connection = uavs_wire_has_peer(wire) ? uavs_wire_counts(wire).connections : 0;
    if (connection == live->connection) {
        return;
    }
    if (live->connection) {
        cli_remark(live->cli, "Lost the connection at %.2f s; trying again.", now_s);
    }
    if (connection) {
        cli_remark(live->cli, "Connected again at %.2f s.", now_s);
    }
    live->connection = connection;
}

static void take_line(void *context, const struct uavs_live_view *view, const char *line)
{
    const struct cli_live *live = context;
    struct uavs_error err = {0};
    if (line[strspn(line, " ")] && uavs_live_type(view, line, &err) == UAVS_OK) {
        cli_remark(live->cli, "Set %s at %.2f s.", line, uavs_seconds(view->state->now_ns));
    }
    for (size_t i = 0; i < err.count; i++) {
        if (!err.messages[i].warning) {
            fprintf(stderr, "%s: not changed: %s\n", live->cli->name, err.messages[i].text);
        }
    }
    uavs_error_free(&err);
}

/* Takes at most a line in each tick. A job in the background would be stopped if it read from its
 * terminal. */
static void read_input(void *context, const struct uavs_live_view *view)
{
    struct cli_live *live = context;
    struct pollfd input = {STDIN_FILENO, .events = POLLIN};
    for (size_t count = 0; count < sizeof live->typed && live->reads_input; count++) {
        if (poll(&input, 1, 0) != 1 || (isatty(input.fd) && tcgetpgrp(input.fd) != getpgrp())) {
            return;
        }
        char letter;
        live->reads_input = read(input.fd, &letter, 1) == 1;
        if (!live->reads_input || letter == '\n') {
            live->typed[live->ntyped] = '\0';
            live->ntyped = 0;
            take_line(live, view, live->typed);
            return;
        }
        if (letter != '\r' && live->ntyped < sizeof live->typed - 1) {
            live->typed[live->ntyped++] = (char)((unsigned char)letter < ' ' ? ' ' : letter);
        }
    }
}

void cli_live_plug_in(struct cli_live *live, struct uavs_inputs *inputs)
{
    if (!inputs->recording.feed) {
        return;
    }
    inputs->recording.feed->live = &live->run;
    if (live->address && !live->cli->quiet && cli_panel_open()) {
        live->monitor = (struct cli_monitor){take_line, .context = live};
        uavs_live_add_hooks(&live->run, cli_monitor_hooks(&live->monitor));
    }
    if (live->address && !cli_panel_has_keys()) {
        live->reads_input = true;
        uavs_live_add_hooks(&live->run, (struct uavs_live_hooks){live, .tick = read_input});
    }
    if (live->address && uavs_wire_is_stream(live->run.wire) &&
        !uavs_wire_listens(live->run.wire)) {
        live->connection = uavs_wire_counts(live->run.wire).connections;
        uavs_live_add_hooks(&live->run, (struct uavs_live_hooks){live, .tick = watch_connection});
    }
    if (live->flight->live.send) {
        uavs_live_add_hooks(&live->run, uavs_probing_hooks(&live->prober));
    }
    cli_orders_plug_in(live->cli, live->flight, &live->run);
}

enum uavs_status cli_live_finish(struct cli_live *live, struct uavs_inputs *inputs,
                                 struct uavs_study *study)
{
    struct cli *cli = live->cli;
    UAVS_TRY(uavs_live_finish(&live->run, &cli->err));
    if (!live->address) {
        return UAVS_OK;
    }
    cli_signals_ignore_closed_pipes();
    cli_signals_forget();
    size_t count = inputs->recording.ntracks;
    cli_remark(cli, "Recorded %" PRIu64 " frames of %zu vehicle%s in %s.",
               uavs_wire_counts(live->run.wire).fates[UAVS_WIRE_ACCEPTED], count,
               uavs_plural(count), live->recording_path);
    return uavs_inputs_note_recording(inputs, live->recording_path, study, &cli->err);
}
