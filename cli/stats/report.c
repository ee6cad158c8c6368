/* uavs-stats report. */
#include "analysis/report/report.h"

#include "cli/stats/request.h"

static const char usage[] =
    "Usage: uavs-stats report RESULTS... -o PAGE.html [OPTION]...\n"
    "\n"
    "Writes one HTML page, which needs no network: the tables, the figures, the failed\n"
    "runs with the commands that repeat them, and where it all came from. A traced run\n"
    "gets a replayer.\n";

static const char examples[] =
    "  uavs-stats report relay.h5 -o relay.html\n"
    "  uavs-stats report before=old.h5 after=new.h5 --title 'A faster link' -o both.html\n"
    "  uavs-run --rerun relay.h5 --run 17 --trace -o - | uavs-stats report - -o 17.html\n";

struct request {
    struct stats_request common;
    struct uavs_report_options report;
    uint64_t runs[UAVS_MOST_SCENES];
};

static enum uavs_status print_page(struct cli *cli, void *context, FILE *out)
{
    struct request *request = context;
    return uavs_report_write(&request->report, &request->common.sample, out, &cli->err);
}

static void parse_runs(struct cli *cli, struct request *request, struct cli_list lists)
{
    struct cli_list words = cli_words(cli, lists);
    if (words.count > UAVS_MOST_SCENES || (lists.count > 0 && words.count == 0)) {
        cli_usage_error(cli, "--run takes from 1 to %d runs", UAVS_MOST_SCENES);
    }
    for (size_t i = 0; i < words.count; i++) {
        request->runs[i] = cli_whole(cli, "--run", words.items[i], 0, INT64_MAX);
    }
    request->report.runs = request->runs;
    request->report.nruns = words.count;
}

int stats_report(int argc, char **argv)
{
    struct request request = {0};
    struct stats_request *common = &request.common;
    struct cli_list runs = {0};
    const struct cli_option options[] = {
        {"output", 'o', "PAGE", "write the page to PAGE, or - for standard output",
         .text = &common->output},
        {"title", 0, "TEXT", "head the page (default: the scenario's name)",
         .text = &request.report.title},
        {"run", 0, "LIST",
         "replay these traced runs (default: each file's first, and its first that missed a "
         "criterion)",
         .list = &runs},
        {STATS_CONFIDENCE(common)},
        {STATS_QUANTILES(common)},
        {STATS_DEADLINE(common)},
        {STATS_WHERE(common)},
        {STATS_POOL(common)},
        {STATS_ALLOW_INCOMPLETE(common)},
    };
    struct cli cli = {STATS_CLI(usage, examples, options), .manual = "uavs-stats-report"};
    cli_parse(&cli, argc, argv);
    cli_check_last_operand(&cli, common->output, "html");
    cli_check_extension(&cli, common->output, "html htm", "HTML; end it with .html");
    if (!common->output) {
        cli_usage_error(&cli, "give -o PAGE.html, or -o - for standard output");
    }
    parse_runs(&cli, &request, runs);
    request.report.conditions =
        (struct uavs_names){common->conditions.items, common->conditions.count};
    bool done = stats_open(&cli, common) == UAVS_OK &&
                stats_print(&cli, common, print_page, &request) == UAVS_OK;
    return stats_finish(&cli, common, done ? CLI_DONE : CLI_TROUBLE);
}
