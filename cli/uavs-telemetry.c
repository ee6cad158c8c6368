/* uavs-telemetry: what flight logs hold, how their links fared, logs and traced runs in other
 * formats, and MAVLink to and from a file. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "analysis/listing.h"
#include "api/logs/sniff.h"
#include "api/logs/telemetry.h"
#include "base/file.h"
#include "base/nearest.h"
#include "base/units.h"
#include "cli/logs.h"
#include "cli/tape.h"

static const char usage[] =
    "Usage: uavs-telemetry info [NAME=]LOG... [OPTION]...\n"
    "       uavs-telemetry convert [NAME=]LOG...|RESULTS [OPTION]...\n"
    "       uavs-telemetry link [NAME=]TLOG... [OPTION]...\n"
    "       uavs-telemetry record [ADDRESS] -o TLOG [OPTION]...\n"
    "       uavs-telemetry play TLOG [ADDRESS] [OPTION]...\n"
    "\n"
    "Reads flight logs, told by their content: PX4 ULog, MAVLink tlog, ArduPilot\n"
    "DataFlash, Airdata, Litchi, TUM, EuRoC and any CSV. - is standard input.\n"
    "\n"
    "  info      each vehicle's samples, duration, path and height\n"
    "  convert   logs as one swarm, or a traced run, as csv, tlog, tum or kml\n"
    "  link      a tlog's loss and delay over time, as a trace for a <radio>\n"
    "  record    MAVLink to a tlog, until Ctrl-C; udp:// listens and tcp:// connects\n"
    "  play      a tlog as MAVLink; udp:// sends and tcp:// listens\n"
    "\n"
    "ADDRESS is by default " CLI_TAPE_ADDRESS "; see `man uavs-mavlink`.\n";

static const char examples[] =
    "  uavs-telemetry info flights/*.ulg --format csv\n"
    "  uavs-telemetry convert flight.tlog --fields attitude,earth -o flight.csv\n"
    "  uavs-telemetry convert mocap.csv --map t=stamp:us,x=px:mm,y=py:mm,z=pz:mm\n"
    "  uavs-telemetry convert lead=a.bin wing=b.bin --offset 2s -o pair.kml\n"
    "  uavs-run relay.xml --trace -o - | uavs-telemetry convert - -o relay.tlog\n"
    "  uavs-telemetry link flight.tlog --every 5s -o link.csv\n"
    "  uavs-telemetry link flight.tlog --total --sender all --format table\n"
    "  uavs-telemetry record udp://127.0.0.1:14550 -o flight.tlog\n"
    "  uavs-telemetry play flight.tlog tcp://127.0.0.1:5760 --speed 10\n";

struct request {
    const char *output, *format, *origin, *run, *every;
    struct cli_list fields, senders;
    bool total;
    struct cli_log_options log_options;
    struct cli_tape tape;

    const struct uavs_log *logs;
    size_t nlogs;
    bool from_results;
    enum uavs_format table_format;
    struct uavs_conversion conversion;
    struct uavs_link_request link;
    struct uavs_geodetic place;
};

static bool converts(const struct cli *cli)
{
    return strcmp(cli->verb, "convert") == 0;
}

static bool measures_links(const struct cli *cli)
{
    return strcmp(cli->verb, "link") == 0;
}

/* The place among `formats` of --format or else of the output's extension, or else `usual`. */
static int choose_format(struct cli *cli, const struct request *request, const char *formats,
                         int usual)
{
    const char *name = cli_format_name(cli, request->format, request->output, formats);
    int format = name ? uavs_words_find(formats, name) : -1;
    if (format < 0 && request->format) {
        struct uavs_nearest nearest = {.wanted = request->format};
        uavs_nearest_offer_words(&nearest, formats);
        cli_usage_error(cli, "%s has no format \"%s\"; %s", cli->verb, request->format,
                        uavs_nearest_hint(&nearest));
    }
    if (format < 0) {
        cli_check_extension(cli, request->output, "",
                            converts(cli) ? "CSV; end it with .csv, .kml, .tlog or .tum"
                                          : "text; end it with .csv, .tsv, .json, .md or .tex");
    }
    return format < 0 ? usual : format;
}

static struct uavs_geodetic parse_origin(struct cli *cli, const char *text)
{
    const double most[] = {90, 360, 1e5};
    double parts[UAVS_COUNT(most)] = {0};
    const char *at = text;
    size_t count = 0;
    for (; at && count < UAVS_COUNT(parts) && (count == 0 || *at == ','); count++) {
        at += count > 0;
        at = uavs_number_scan(at + strspn(at, " "), &parts[count]);
        at = fabs(parts[count]) <= most[count] ? at : NULL;
    }
    if (!at || *at || count < 2) {
        cli_usage_error(cli, "--origin cannot be \"%s\"; give LAT,LON,ALT in degrees and metres",
                        text);
    }
    return (struct uavs_geodetic){parts[0], parts[1], parts[2]};
}

static enum uavs_status check_inputs(struct cli *cli, struct request *request)
{
    for (size_t i = 0; i < request->nlogs; i++) {
        const struct uavs_log *log = &request->logs[i];
        if (uavs_would_replace(log->path, request->output)) {
            return uavs_fail(&cli->err, UAVS_EINPUT, UAVS_IN_FILE(request->output),
                             "the output would replace this input; give -o another name");
        }
        UAVS_TRY(uavs_holds_results(log->path, log->map, &request->from_results, &cli->err));
        if (request->from_results && !converts(cli)) {
            return uavs_fail(&cli->err, UAVS_EINPUT, UAVS_IN_FILE(log->path),
                             "it holds results, and is no flight log; use `uavs-stats summary`");
        }
        if (request->from_results &&
            (request->nlogs > 1 || log->name || log->map || log->has_offset)) {
            return uavs_fail(&cli->err, UAVS_EINPUT, UAVS_IN_FILE(log->path),
                             "results are converted alone; leave out other files, NAME=, --map "
                             "and --offset");
        }
    }
    if (request->run && !request->from_results) {
        cli_usage_error(cli, "--run applies to a result file, and not to a log");
    }
    return UAVS_OK;
}

static struct uavs_link_request read_link_request(struct cli *cli, const struct request *request)
{
    const double shortest_s = 1e-3, longest_s = 86400;
    double every_s = request->every ? cli_quantity(request->every, "s") : request->total ? 0 : 1;
    if (request->log_options.maps.count > 0) {
        cli_usage_error(cli, "link reads tlogs, which have no columns; leave out --map");
    }
    if (request->every && request->total) {
        cli_usage_error(cli, "--total gives one row for the whole log; leave out --every");
    }
    if (request->every && !(every_s >= shortest_s && every_s <= longest_s)) {
        cli_usage_error(cli, "--every cannot be \"%s\"; give a time from 1ms to 24h, such as 5s",
                        request->every);
    }
    struct cli_list senders = cli_words(cli, request->senders);
    return (struct uavs_link_request){{senders.items, senders.count}, uavs_ns(every_s)};
}

static enum uavs_status read_request(struct cli *cli, struct request *request)
{
    if (cli->operands.count == 0) {
        cli_usage_error(cli, "give a flight log, or - for standard input");
    }
    request->logs = cli_logs(cli, cli->operands, &request->log_options);
    request->nlogs = cli->operands.count;
    struct uavs_conversion *conversion = &request->conversion;
    if (converts(cli)) {
        cli_check_last_operand(cli, request->output, "kml csv tum tlog");
        conversion->format =
            (enum uavs_track_format)choose_format(cli, request, UAVS_TRACK_FORMATS, UAVS_TO_CSV);
    } else {
        request->table_format = (enum uavs_format)choose_format(
            cli, request, UAVS_FORMATS, measures_links(cli) ? UAVS_FORMAT_CSV : UAVS_FORMAT_TABLE);
    }
    if (measures_links(cli)) {
        request->link = read_link_request(cli, request);
    }
    struct cli_list fields = cli_words(cli, request->fields);
    conversion->fields = (struct uavs_names){fields.items, fields.count};
    if (fields.count > 0 && conversion->format != UAVS_TO_CSV) {
        cli_usage_error(cli, "--fields applies only to --format csv");
    }
    if (request->origin) {
        request->place = parse_origin(cli, request->origin);
        conversion->origin = &request->place;
    }
    conversion->run =
        request->run ? cli_whole(cli, "--run", request->run, 0, INT64_MAX) : UAVS_EVERY_RUN;
    return check_inputs(cli, request);
}

/* The logs that can be read are shown even if others cannot, except under --strict. */
static enum uavs_status print_table(struct cli *cli, struct request *request, FILE *out)
{
    struct uavs_table table = {.out = out, .format = request->table_format};
    enum uavs_status status =
        measures_links(cli)
            ? uavs_tabulate_links(request->logs, request->nlogs, &request->link, &table, &cli->err)
            : uavs_tabulate_logs(request->logs, request->nlogs, &table, &cli->err);
    if (status != UAVS_OK && (cli->strict || table.nrows == 0)) {
        uavs_table_discard(&table);
        return status;
    }
    status = uavs_first_failure(status, cli_report(cli) ? UAVS_OK : UAVS_EINPUT);
    return uavs_first_failure(status, uavs_table_finish(&table, &cli->err));
}

static enum uavs_status print(struct cli *cli, void *context, FILE *out)
{
    struct request *request = context;
    if (!converts(cli)) {
        return print_table(cli, request, out);
    }
    request->conversion.out = out;
    return request->from_results
               ? uavs_convert_results(&request->conversion, request->logs->path, &cli->err)
               : uavs_convert_logs(&request->conversion, request->logs, request->nlogs, &cli->err);
}

static enum uavs_status serve(struct cli *cli, struct request *request)
{
    if (strcmp(cli->verb, "record") == 0) {
        return cli_record(cli, &request->tape, request->output);
    }
    if (strcmp(cli->verb, "play") == 0) {
        return cli_play(cli, &request->tape);
    }
    UAVS_TRY(read_request(cli, request));
    bool to_file = request->output && !uavs_is_standard(request->output);
    if (!to_file && request->conversion.format == UAVS_TO_TLOG && isatty(STDOUT_FILENO)) {
        cli_usage_error(cli, "a tlog is not for a terminal; give -o FILE, or redirect it");
    }
    /* What may yet be refused is held back until it is whole. */
    if (to_file || converts(cli) || cli->strict) {
        return cli_save(cli, to_file ? request->output : "-", print, request);
    }
    return print(cli, request, stdout);
}

int main(int argc, char **argv)
{
    struct request request = {0};
    const struct cli_option options[] = {
        {"output", 'o', "FILE", "write to FILE, in the format that its extension names",
         .text = &request.output, .verbs = "info convert link record"},
        {"format", 0, "FORMAT",
         "of info and link: table (info's default), csv (link's), tsv, json, md or latex; of "
         "convert: csv (the default), tlog, tum or kml",
         .text = &request.format, .verbs = "info convert link"},
        CLI_LOG_OPTIONS(&request.log_options),
        {"fields", 0, "LIST",
         "add to the CSV: attitude, quaternion, battery, voltage, current, armed, mode, setpoint, "
         "home, earth, utc, a column, or all",
         .list = &request.fields, .verbs = "convert"},
        {"origin", 0, "LAT,LON,ALT", "where on Earth the point 0 0 0 is, as a scenario's <origin>",
         .text = &request.origin, .verbs = "convert"},
        {"vehicle", 0, "NAME", "write only this vehicle", .text = &request.conversion.vehicle,
         .verbs = "convert"},
        {"run", 0, "N", "write run N of a result file with several traces", .text = &request.run,
         .verbs = "convert"},
        {"every", 0, "T", "the time that each row covers; by default 1s", .text = &request.every,
         .verbs = "link"},
        {"total", 0, NULL, "one row for each sender, over the whole log", .flag = &request.total,
         .verbs = "link"},
        {"sender", 0, "LIST",
         "SYSTEM, SYSTEM.COMPONENT or all; by default the vehicles' autopilots",
         .list = &request.senders, .verbs = "link"},
        {"for", 0, "T", "stop after this time", .text = &request.tape.duration, .verbs = "record"},
        {"force", 0, NULL, "overwrite a file that exists at once, and not at the end",
         .flag = &request.tape.force, .verbs = "record"},
        {"speed", 0, "X", "a multiple of real time, or max; by default 1",
         .text = &request.tape.speed, .verbs = "play"},
        {"signing-key", 0, "FILE",
         "sign what is sent, and accept only what is signed, with this key",
         .text = &request.tape.key_path, .verbs = "record play"},
        {"allow-unsigned", 0, NULL, "send beyond loopback without signing",
         .flag = &request.tape.allow_unsigned, .verbs = "play"},
    };
    struct cli cli = {"uavs-telemetry", usage,
                      examples,         "info convert link record play",
                      options,          .noptions = UAVS_COUNT(options)};
    cli_parse(&cli, argc, argv);
    return cli_finish(&cli, serve(&cli, &request) == UAVS_OK ? CLI_DONE : CLI_TROUBLE);
}
