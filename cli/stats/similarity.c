/* uavs-stats similarity: how alike two flights are. */
#include "analysis/similarity/similarity.h"

#include <string.h>

#include "analysis/listing.h"
#include "analysis/similarity/events.h"
#include "api/images/retake.h"
#include "base/file.h"
#include "cli/logs.h"
#include "cli/plugins.h"
#include "cli/stats/notes.h"
#include "cli/stats/request.h"

static const char usage[] =
    "Usage: uavs-stats similarity A B [OPTION]...\n"
    "\n"
    "Gives the STLC similarity and the RMS distance of two flights, for each vehicle and\n"
    "for all. Each of A and B is a traced result file, a flight log, or - for standard\n"
    "input. For two runs it also says where their traces first differ.\n"
    "With --events it gives the event dissimilarity of their cameras, as it also does\n"
    "for folders from uavs-run --images, and for runs with cameras and no trace.\n";

static const char examples[] =
    "  uavs-stats similarity before.h5 after.h5\n"
    "  uavs-stats similarity batch.h5 batch.h5 --run 3,7\n"
    "  uavs-stats similarity calm.h5 gusty.h5 --events\n"
    "  uavs-stats similarity calm-images gusty-images --frames\n"
    "  uavs-stats similarity run.h5 flight.ulg --match scout.0=flight --length-scale 5m\n"
    "  uavs-stats similarity run.h5 mocap.csv --map t=stamp:ms,x=px,y=py,z=pz --offset 2s\n";

struct request {
    struct stats_request common;
    struct cli_log_options log_options;
    struct cli_list runs, matches, folders, plugin_files;
    const char *length, *time, *lambda;
    bool events, frames;

    struct uavs_compared_flight flights[2];
    struct uavs_similarity similarity;
    struct uavs_plugins plugins;
    struct uavs_shots shots[2];
    struct uavs_table table;
    struct uavs_text notes;
};

/* NaN for what is no such quantity. */
static double quantity_or(const char *text, const char *unit, double otherwise)
{
    return text ? cli_quantity(text, unit) : otherwise;
}

static struct uavs_stlc_scales read_scales(struct cli *cli, const struct request *request)
{
    const double even = 0.5;
    struct uavs_stlc_scales scales = {quantity_or(request->length, "m", 1),
                                      quantity_or(request->time, "s", 1),
                                      quantity_or(request->lambda, "", even)};
    if (!(scales.length_m > 0)) {
        cli_usage_error(cli, "--length-scale cannot be \"%s\"; give a length above 0, such as 5m",
                        request->length);
    }
    if (!(scales.time_s > 0)) {
        cli_usage_error(cli, "--time-scale cannot be \"%s\"; give a time above 0, such as 500ms",
                        request->time);
    }
    if (!(scales.lambda >= 0 && scales.lambda <= 1)) {
        cli_usage_error(cli, "--lambda cannot be \"%s\"; give from 0 to 1", request->lambda);
    }
    return scales;
}

static uint64_t run_of(struct cli *cli, const struct request *request, size_t side)
{
    struct cli_list runs = cli_words(cli, request->runs);
    if (runs.count > 2) {
        cli_usage_error(cli, "--run takes one number for both, or two, as 3,7");
    }
    return runs.count > 0 ? cli_whole(cli, "--run", runs.items[side % runs.count], 0, INT64_MAX)
                          : UAVS_EVERY_RUN;
}

static void check_paths(struct cli *cli, const struct request *request, const char *const paths[2])
{
    if (uavs_is_standard(paths[0]) && uavs_is_standard(paths[1])) {
        cli_usage_error(cli, "only one flight can be standard input; give the other as a file");
    }
    for (size_t side = 0; side < 2; side++) {
        if (uavs_would_replace(paths[side], request->common.output)) {
            cli_usage_error(cli, "-o would replace %s; give it another name", paths[side]);
        }
    }
}

static void read_flights(struct cli *cli, struct request *request)
{
    const struct uavs_log *logs = cli_logs(cli, cli->operands, &request->log_options);
    check_paths(cli, request, (const char *[]){logs[0].path, logs[1].path});
    for (size_t side = 0; side < 2; side++) {
        request->flights[side].log = logs[side];
        request->flights[side].run = run_of(cli, request, side);
    }
}

/* An option that neither flight can use is a mistake. */
static enum uavs_status check_uses(struct cli *cli, const struct request *request)
{
    int nruns = request->flights[0].is_run + request->flights[1].is_run;
    if (nruns == 0 && request->runs.count > 0) {
        return uavs_fail(&cli->err, UAVS_EINPUT, UAVS_NOWHERE,
                         "a log has no runs to choose from; leave out --run");
    }
    if (nruns == 2 && request->log_options.maps.count > 0) {
        return uavs_fail(&cli->err, UAVS_EINPUT, UAVS_NOWHERE,
                         "a result file has no columns to map; leave out --map");
    }
    return UAVS_OK;
}

static enum uavs_status print_table(struct cli *cli, void *context, FILE *out)
{
    struct request *request = context;
    request->table.out = out;
    enum uavs_status status = uavs_tabulate_similarity(request->flights, &request->similarity,
                                                       &request->table, &request->notes, &cli->err);
    const struct uavs_compared_flight *flights = request->flights;
    if (flights[0].is_run && flights[1].is_run && uavs_may_have_cameras(&flights[0].results) &&
        uavs_may_have_cameras(&flights[1].results)) {
        uavs_text_add(&request->notes, "For their cameras' event dissimilarity, add --events.\n");
    }
    return stats_finish_noted(cli, &request->table, status, uavs_text_of(&request->notes));
}

static enum uavs_status print_events(struct cli *cli, void *context, FILE *out)
{
    struct request *request = context;
    struct uavs_albums albums = {request->shots, request->similarity.matches,
                                 request->similarity.nmatches, request->frames};
    request->table.out = out;
    enum uavs_status status =
        uavs_tabulate_event_dissimilarity(&albums, &request->table, &cli->err);
    return stats_finish_noted(
        cli, &request->table, status,
        "ED is the percentage of pixels that differ between two event images.\n");
}

static enum uavs_status gather_shots(struct cli *cli, struct request *request, size_t side)
{
    const char *path = cli->operands.items[side];
    struct uavs_shots *shots = &request->shots[side];
    shots->source = uavs_input_name(path);
    if (uavs_is_folder(path)) {
        return uavs_shots_list(shots, &cli->err);
    }
    struct uavs_results results = {0};
    struct uavs_rerun rerun = {&results, request->folders.items, request->folders.count,
                               .output = request->common.output};
    uint64_t run = run_of(cli, request, side);
    enum uavs_status status = uavs_results_open(&results, path, &cli->err);
    if (status == UAVS_OK) {
        status = uavs_retake_events(&rerun, &request->plugins.registry, run, shots, &cli->err);
    }
    cli_report(cli); /* while the scenario that the messages point into is there */
    uavs_rerun_free(&rerun);
    uavs_results_close(&results);
    return status;
}

static enum uavs_status serve_images(struct cli *cli, struct request *request)
{
    if (request->length || request->time || request->lambda ||
        request->log_options.maps.count > 0 || request->log_options.offsets.count > 0) {
        cli_usage_error(cli, "images are compared frame by frame; leave out --map, --offset, "
                             "--lambda and the scales, or compare traced runs by their paths");
    }
    const char *const *paths = cli->operands.items;
    check_paths(cli, request, paths);
    if (request->runs.count > 0 && uavs_is_folder(paths[0]) && uavs_is_folder(paths[1])) {
        cli_usage_error(cli, "a folder of images has no runs to choose from; leave out --run");
    }
    if (!cli_plugins_open(&request->plugins, cli, request->plugin_files, request->common.output)) {
        return UAVS_EINPUT;
    }
    UAVS_TRY(gather_shots(cli, request, 0));
    UAVS_TRY(gather_shots(cli, request, 1));
    return stats_print(cli, &request->common, print_events, request);
}

static enum uavs_status serve(struct cli *cli, struct request *request)
{
    struct cli_list matches = request->matches;
    request->similarity = (struct uavs_similarity){
        read_scales(cli, request), cli_overrides(cli, "--match", matches), matches.count};
    if (cli->operands.count != 2) {
        cli_usage_error(cli, "give two flights, each a traced result file or a log");
    }
    UAVS_TRY(uavs_format_parse(stats_format_name(cli, &request->common), &request->table.format,
                               &cli->err));
    if (request->events || request->frames || uavs_have_only_images(cli->operands.items)) {
        return serve_images(cli, request);
    }
    if (request->folders.count > 0 || request->plugin_files.count > 0) {
        cli_usage_error(cli, "paths are compared as they are stored; leave out --resources and "
                             "--plugin, or add --events");
    }
    read_flights(cli, request);
    UAVS_TRY(uavs_flights_read(request->flights, &request->notes, &cli->err));
    UAVS_TRY(check_uses(cli, request));
    return cli_report(cli) ? stats_print(cli, &request->common, print_table, request) : UAVS_EINPUT;
}

int stats_similarity(int argc, char **argv)
{
    struct request request = {0};
    const struct cli_option options[] = {
        {"run", 0, "N[,M]",
         "compare run N of each file, or N of A with M of B (default: the first "
         "that is traced)",
         .list = &request.runs},
        {"match", 0, "NAME=NAME", "compare this vehicle of A with that of B; may be repeated",
         .list = &request.matches},
        {"length-scale", 0, "LENGTH", "of STLC's distances (default 1m)", .text = &request.length},
        {"time-scale", 0, "TIME", "of STLC's time differences (default 1s)", .text = &request.time},
        {"lambda", 0, "SHARE", "STLC's weight of space against time (default 0.5)",
         .text = &request.lambda},
        {"events", .help = "fly two stored runs again, and give their event dissimilarity",
         .flag = &request.events},
        {"frames", .help = "likewise, with a row for each frame", .flag = &request.frames},
        {CLI_RESOURCES_OPTION(&request.folders)},
        {CLI_PLUGIN_OPTION(&request.plugin_files)},
        {CLI_MAP_OPTION(&request.log_options)},
        {"offset", 0, "T", "start the flight before it at this time, whatever its UTC",
         .list = &request.log_options.offsets},
        {STATS_OUTPUT(&request.common)},
        {STATS_FORMAT(&request.common)},
    };
    struct cli cli = {STATS_CLI(usage, examples, options), .manual = "uavs-stats-similarity"};
    cli_parse(&cli, argc, argv);
    enum uavs_status status = serve(&cli, &request);
    uavs_flight_free(&request.flights[0]);
    uavs_flight_free(&request.flights[1]);
    uavs_shots_free(&request.shots[0]);
    uavs_shots_free(&request.shots[1]);
    uavs_plugins_close(&request.plugins);
    uavs_text_free(&request.notes);
    return cli_finish(&cli, status == UAVS_OK ? CLI_DONE : CLI_TROUBLE);
}
