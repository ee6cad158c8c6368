/* uavs-stats verify: flies stored runs again, and compares them with their file. */
#include "api/rerun/verify.h"

#include <inttypes.h>

#include "analysis/listing.h"
#include "cli/logs.h"
#include "cli/nodes.h"
#include "cli/plugins.h"
#include "cli/progress.h"
#include "cli/signals.h"
#include "cli/stats/notes.h"
#include "cli/stats/request.h"
#include "study/cpus.h"

enum { DEFAULT_SAMPLE = 20 };

static const char usage[] =
    "Usage: uavs-stats verify RESULTS... [OPTION]...\n"
    "\n"
    "Flies a sample of each file's runs again, from the file alone, and compares their\n"
    "fingerprints, metrics, latencies and traces with the stored ones. A mismatch exits\n"
    "with 1. Given two traced files, it also says where their traces first differ.\n";

static const char examples[] = "  uavs-stats verify paper.h5\n"
                               "  uavs-stats verify paper.h5 --all --format csv\n"
                               "  uavs-stats verify replay.h5 --resources logs\n"
                               "  uavs-stats verify --same laptop.h5 cluster.h5\n";

struct request {
    struct stats_request common;
    const char *size, *run, *jobs;
    struct cli_list folders, plugin_files;
    struct cli_nodes nodes;
    bool all, same;

    struct uavs_plugins plugins;
    struct uavs_table table;
    struct uavs_verification verification;
    const char *finding; /* about two traces */
    bool diverge;
};

static void read_options(struct cli *cli, struct request *request)
{
    if (request->all + (request->size != NULL) + (request->run != NULL) > 1) {
        cli_usage_error(cli, "give only one of --sample, --all and --run");
    }
    uint64_t size = request->all ? UINT64_MAX : DEFAULT_SAMPLE;
    struct cli_escorts escorts = cli_escorts_make(cli, &request->nodes);
    request->verification = (struct uavs_verification){
        &request->plugins.registry,
        {request->folders.items, request->folders.count},
        request->common.output,
        .run = request->run ? cli_whole(cli, "--run", request->run, 0, INT64_MAX) : UAVS_EVERY_RUN,
        .sample_size =
            request->size ? cli_whole(cli, "--sample", request->size, 1, INT64_MAX) : size,
        .workers = request->jobs ? cli_whole(cli, "-j", request->jobs, 1, CLI_MOST_WORKERS)
                                 : uavs_usable_cpus(),
        .sessions = escorts.sessions,
        .nsessions = escorts.nsessions,
    };
}

static enum uavs_status compare_traces(struct cli *cli, struct request *request)
{
    const struct uavs_sample *sample = &request->common.sample;
    if (sample->nsources != 2 || sample->sources[0].results->trace.nrows == 0 ||
        sample->sources[1].results->trace.nrows == 0) {
        return request->same ? uavs_fail(&cli->err, UAVS_EINPUT, UAVS_NOWHERE,
                                         "--same compares traces; give two files that were made "
                                         "with --trace")
                             : UAVS_OK;
    }
    struct uavs_divergence divergence = {.arena = &cli->arena};
    UAVS_TRY(uavs_files_diverge(sample->sources[0].results, sample->sources[1].results,
                                request->verification.run, &divergence, &request->finding,
                                &cli->err));
    request->diverge = divergence.table != NULL;
    return UAVS_OK;
}

/* Adds a line to `verdicts`. */
static enum uavs_status verify_file(struct cli *cli, struct request *request,
                                    const struct uavs_source *source, struct uavs_text *verdicts)
{
    struct uavs_verification *verification = &request->verification;
    uint64_t size = uavs_verification_size(verification, source->results);
    uint64_t before = verification->mismatched;
    struct cli_progress progress = cli_progress_start(size, cli->quiet);
    verification->watcher =
        (struct uavs_watcher){&progress, cli_progress_show, .stop = cli_signals_catch()};
    enum uavs_status status = uavs_verify(verification, source, &request->table, &cli->err);
    cli_progress_end(&progress);
    cli_signals_release();
    UAVS_TRY(status);

    if (source->results->unrepeatable) {
        uavs_text_printf(verdicts, "%s%s: %s, and so not repeatable.", verdicts->length ? "\n" : "",
                         source->results->source, source->results->unrepeatable);
        return UAVS_OK;
    }
    uint64_t mismatched = verification->mismatched - before;
    const char *release = mismatched ? uavs_release_note(source->results, &cli->arena) : "";
    uavs_text_printf(
        verdicts, "%s%s: %" PRIu64 " of %" PRIu64 " runs flown again, %" PRIu64 " matching%s%s.",
        verdicts->length ? "\n" : "", source->results->source, size, source->results->runs.nrows,
        size - mismatched, mismatched ? "; " : "", release ? release : "");
    return UAVS_OK;
}

static enum uavs_status print_table(struct cli *cli, void *context, FILE *out)
{
    struct request *request = context;
    const struct uavs_sample *sample = &request->common.sample;
    struct uavs_text verdicts = {0};
    enum uavs_status status = UAVS_OK;
    request->table.out = out;
    uavs_verification_columns(&request->table);
    for (size_t s = 0; s < sample->nsources && status == UAVS_OK; s++) {
        status = verify_file(cli, request, &sample->sources[s], &verdicts);
    }
    if (request->finding) {
        uavs_text_printf(&verdicts, "\n%s", request->finding);
    }
    status = stats_finish_noted(cli, &request->table, status, uavs_text_of(&verdicts));
    uavs_text_free(&verdicts);
    return status;
}

static enum cli_exit serve(struct cli *cli, struct request *request)
{
    read_options(cli, request);
    if (!cli_plugins_open(&request->plugins, cli, request->plugin_files, request->common.output) ||
        uavs_format_parse(stats_format_name(cli, &request->common), &request->table.format,
                          &cli->err) != UAVS_OK ||
        stats_open(cli, &request->common) != UAVS_OK || compare_traces(cli, request) != UAVS_OK ||
        stats_print(cli, &request->common, print_table, request) != UAVS_OK) {
        return CLI_TROUBLE;
    }
    bool mismatch = request->verification.mismatched > 0 || (request->same && request->diverge);
    return mismatch                             ? CLI_NEGATIVE
           : request->verification.unrepeatable ? CLI_INCONCLUSIVE
                                                : CLI_DONE;
}

int stats_verify(int argc, char **argv)
{
    struct request request = {0};
    struct stats_request *common = &request.common;
    const struct cli_option options[] = {
        {"sample", 'n', "N", "fly so many runs of each file (default 20)", .text = &request.size},
        {"all", .help = "fly every run", .flag = &request.all},
        {"run", 0, "N", "fly only run N", .text = &request.run},
        {"same", .help = "also exit with 1 if the traces of the two files differ",
         .flag = &request.same},
        {CLI_RESOURCES_OPTION(&request.folders)},
        {CLI_PLUGIN_OPTION(&request.plugin_files)},
        CLI_NODE_OPTIONS(request.nodes),
        {"jobs", 'j', "N", "worker processes (default: one for each usable CPU)",
         .text = &request.jobs},
        {STATS_OUTPUT(common)},
        {STATS_FORMAT(common)},
        {STATS_ALLOW_INCOMPLETE(common)},
    };
    struct cli cli = {STATS_CLI(usage, examples, options), .manual = "uavs-stats-verify"};
    cli_parse(&cli, argc, argv);
    enum cli_exit status = serve(&cli, &request);
    uavs_plugins_close(&request.plugins);
    return stats_finish(&cli, common, status);
}
