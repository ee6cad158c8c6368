/* The subcommands of uavs-stats that print a table, and its overview for --help. */
#include "analysis/tables.h"

#include <string.h>

#include "analysis/accuracy.h"
#include "analysis/airframes.h"
#include "analysis/branches.h"
#include "analysis/delays.h"
#include "analysis/listing.h"
#include "analysis/sample/condition.h"
#include "analysis/sample/regroup.h"
#include "analysis/sensitivity.h"
#include "analysis/summary.h"
#include "cli/stats/request.h"

static const char usage[] =
    "Usage: uavs-stats TABLE RESULTS... [OPTION]...\n"
    "       uavs-stats SUBCOMMAND ...\n"
    "\n"
    "Gives tables, verdicts and figures from the files that uavs-run and\n"
    "uavs-batch write. Each of RESULTS is FILE, LABEL=FILE, or - for standard input.\n"
    "\n"
    "Tables:\n"
    "  summary      what was run, and how it went\n"
    "  latency      each flow's messages, losses, mean and quantiles, with intervals\n"
    "  success      each criterion's rate, with its interval\n"
    "  metrics      each metric's mean over the runs, with its interval and range\n"
    "  runs         each run's parameters and metrics\n"
    "  trace        the vehicles' states through a traced run\n"
    "  events       what happened in a traced run\n"
    "  twin         a twin's errors by horizon, beside those of naive predictors\n"
    "  branches     each branch's odds and verdict, at each fork or decision\n"
    "  timing       a twin's measured delays\n"
    "  sensitivity  the share of a metric's variance that each parameter accounts for\n"
    "\n"
    "Other subcommands, each with a --help of its own:\n"
    "  compare      whether new results are worse than a baseline\n"
    "  check        whether results meet absolute limits\n"
    "  plot         a figure, as SVG, PDF, PNG or text\n"
    "  report       one HTML page, with a replayer for a traced run\n"
    "  verify       flies some runs again, and compares their fingerprints\n"
    "  similarity   how alike two flights are, and where they first differ\n"
    "  airframe     what a replay's twins learnt, as XML to include in a scenario\n";

static const char examples[] =
    "  uavs-batch relay.xml -n 200 --sweep loss=0,0.05 -o - | uavs-stats success -\n"
    "  uavs-stats latency before=old.h5 after=new.h5 --format md\n"
    "  uavs-stats latency relay.h5 --by sender --quantiles 50%,99.9% --deadline 20ms\n"
    "  uavs-stats latency sweep.h5 --columns loss,on_time,p95_ms -o table.tex\n"
    "  uavs-stats success relay.h5 --by breeze --where loss=0.02\n"
    "  uavs-stats metrics --pool monday.h5 tuesday.h5 -o metrics.csv\n"
    "  uavs-stats trace flight.h5 --fields attitude,battery --format csv\n"
    "  uavs-stats plot latency relay.h5 --logy --width 89mm -o tail.pdf\n"
    "  uavs-run --twin flight.ulg -o - | uavs-stats twin -\n"
    "  uavs-stats compare base.h5 new.h5 --margin status.p95_ms=5%\n"
    "  uavs-stats sensitivity saltelli.h5 --y mission,status.p95_ms\n"
    "  uavs-stats timing replay.h5 --by vehicle\n"
    "  uavs-stats airframe replay.h5 -o fitted.xml\n";

struct request {
    struct stats_request common;
    const char *run_text;
    struct cli_list by_lists;
    struct cli_list field_lists;
    struct cli_list metric_lists;
    struct cli_list column_lists;
    bool detail, forks;

    uint64_t run;
    bool by_vehicle;
    enum uavs_format format;
    struct uavs_names fields, metrics, columns;
};

static bool is_verb(const struct cli *cli, const char *verb)
{
    return strcmp(cli->verb, verb) == 0;
}

static enum uavs_status fill_details(struct cli *cli, struct request *request,
                                     struct uavs_table *table)
{
    bool of_twin = is_verb(cli, "twin");
    UAVS_TRY(uavs_sample_need(&request->common.sample,
                              of_twin ? UAVS_NEED_TWIN_DETAIL : UAVS_NEED_DECISIONS, &cli->err));
    return uavs_tabulate_record(&request->common.sample,
                                of_twin ? &uavs_predictions_record : &uavs_decision_record,
                                request->run, table, &cli->err);
}

static enum uavs_status fill_table(struct cli *cli, struct request *request,
                                   struct uavs_table *table)
{
    struct uavs_sample *sample = &request->common.sample;
    struct uavs_choice choice = {request->run, request->forks};
    if (request->detail) {
        return fill_details(cli, request, table);
    }
    if (is_verb(cli, "twin")) {
        return uavs_tabulate_twin(sample, table, &cli->err);
    }
    if (is_verb(cli, "branches")) {
        return uavs_tabulate_branches(sample, table, &cli->err);
    }
    if (is_verb(cli, "timing")) {
        return uavs_tabulate_timing(sample, request->by_vehicle, table, &cli->err);
    }
    if (is_verb(cli, "sensitivity")) {
        return uavs_tabulate_sensitivity(sample, request->metrics, table, &cli->err);
    }
    if (is_verb(cli, "latency")) {
        return uavs_tabulate_latency(sample, table, &cli->err);
    }
    if (is_verb(cli, "success")) {
        return uavs_tabulate_success(sample, table, &cli->err);
    }
    if (is_verb(cli, "metrics")) {
        return uavs_tabulate_metrics(sample, request->metrics, table, &cli->err);
    }
    if (is_verb(cli, "runs")) {
        return uavs_tabulate_runs(sample, request->run, table, &cli->err);
    }
    if (is_verb(cli, "events")) {
        return uavs_tabulate_events(sample, choice, request->fields, table, &cli->err);
    }
    return uavs_tabulate_trace(sample, choice, request->fields, table, &cli->err);
}

static enum uavs_status print_table(struct cli *cli, void *context, FILE *out)
{
    struct request *request = context;
    if (is_verb(cli, "summary")) {
        return uavs_summary_write_sample(&request->common.sample, request->format, out, &cli->err);
    }
    if (is_verb(cli, "airframe")) {
        return uavs_airframes_write(&request->common.sample, request->run, out, &cli->err);
    }
    struct uavs_table table = {.out = out,
                               .format = request->format,
                               .chosen = request->columns.items,
                               .nchosen = request->columns.count};
    enum uavs_status status = fill_table(cli, request, &table);
    if (status == UAVS_OK) {
        return uavs_table_finish(&table, &cli->err);
    }
    uavs_table_discard(&table);
    return status;
}

/* What is left of --by, after the words that are no parameters, makes the keys. */
static enum uavs_status regroup(struct cli *cli, struct request *request)
{
    struct uavs_sample *sample = &request->common.sample;
    struct cli_list words = cli_words(cli, request->by_lists);
    struct uavs_names parameters = {words.items, 0};
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        bool is_side = uavs_words_find(UAVS_SIDES, word) >= 0 && !uavs_sample_find(sample, word);
        if (is_side && (sample->side || !is_verb(cli, "latency"))) {
            cli_usage_error(cli, "--by takes either sender or receiver, and only for latency");
        }
        if (is_side) {
            sample->side = word;
        } else if (is_verb(cli, "timing") && strcmp(word, "vehicle") == 0) {
            request->by_vehicle = true;
        } else if (is_verb(cli, "timing") && !uavs_sample_find(sample, word)) {
            cli_usage_error(
                cli, "--by cannot be \"%s\" for timing; give --by vehicle, or a parameter", word);
        } else {
            parameters.items[parameters.count++] = word;
        }
    }
    return parameters.count > 0 ? uavs_sample_regroup(sample, parameters, &cli->err) : UAVS_OK;
}

/* Leaves only the flows or the criteria that --y names. */
static enum uavs_status choose_rows(struct cli *cli, struct request *request)
{
    struct uavs_sample *sample = &request->common.sample;
    bool of_flows = is_verb(cli, "latency");
    struct uavs_names *rows = of_flows ? &sample->flows : &sample->criteria;
    if (!(of_flows || is_verb(cli, "success")) || request->metrics.count == 0) {
        return UAVS_OK;
    }
    UAVS_TRY(uavs_names_check(request->metrics, *rows, of_flows ? "flow" : "criterion", cli->verb,
                              &cli->err));
    *rows = request->metrics;
    return UAVS_OK;
}

/* The distinct words that an option was given. */
static struct uavs_names names_of(struct cli *cli, const char *option, struct cli_list lists)
{
    struct cli_list words = cli_words(cli, lists);
    if (lists.count > 0 && words.count == 0) {
        cli_usage_error(cli, "%s needs a value", option);
    }
    struct uavs_names names = {0};
    for (size_t i = 0; i < words.count; i++) {
        if (uavs_names_add(&cli->arena, &names, words.items[i]) == SIZE_MAX) {
            cli_usage_error(cli, "out of memory");
        }
    }
    return names;
}

static enum uavs_status serve(struct cli *cli, struct request *request)
{
    const char *run = request->run_text;
    if (run && !request->detail && (is_verb(cli, "twin") || is_verb(cli, "branches"))) {
        cli_usage_error(cli, "--run applies to %s only with --detail", cli->verb);
    }
    request->run = run ? cli_whole(cli, "--run", run, 0, INT64_MAX) : UAVS_EVERY_RUN;
    request->fields = names_of(cli, "--fields", request->field_lists);
    request->metrics = names_of(cli, "--y", request->metric_lists);
    request->columns = names_of(cli, "--columns", request->column_lists);
    if (is_verb(cli, "sensitivity") && request->metrics.count == 0) {
        cli_usage_error(cli, "sensitivity needs the metric to explain; give --y METRIC");
    }
    UAVS_TRY(
        uavs_format_parse(stats_format_name(cli, &request->common), &request->format, &cli->err));
    UAVS_TRY(stats_open(cli, &request->common));
    UAVS_TRY(regroup(cli, request));
    UAVS_TRY(choose_rows(cli, request));
    return stats_print(cli, &request->common, print_table, request);
}

int stats_tables(int argc, char **argv)
{
    struct request request = {0};
    struct stats_request *common = &request.common;
    const struct cli_option options[] = {
        {STATS_OUTPUT(common)},
        {STATS_FORMAT(common), .verbs = STATS_TABLES},
        {STATS_CONFIDENCE(common),
         .verbs = "summary latency success metrics branches timing sensitivity"},
        {STATS_QUANTILES(common), .verbs = "summary latency"},
        {STATS_DEADLINE(common), .verbs = "summary latency"},
        {STATS_WHERE(common), .verbs = STATS_TABLES},
        {"by", 0, "LIST",
         "give rows for these parameters, joining the other cells; a drawn one is cut into ranges, "
         "or at NAME=0:2:8. latency also takes sender or receiver, and timing vehicle",
         .list = &request.by_lists, .verbs = "summary latency success metrics timing"},
        {"y", 0, "LIST", "the flows, criteria, metrics or parameters to list, or to explain",
         .list = &request.metric_lists, .verbs = "latency success metrics sensitivity"},
        {"columns", 0, "LIST", "show only these columns, in this order",
         .list = &request.column_lists,
         .verbs = "latency success metrics runs trace events twin branches timing sensitivity"},
        {STATS_POOL(common)},
        {STATS_ALLOW_INCOMPLETE(common)},
        {"run", 0, "N", "show only run N", .text = &request.run_text,
         .verbs = "runs trace events twin branches airframe"},
        {"forks", .help = "list the traced futures too, and not just the history",
         .flag = &request.forks, .verbs = "trace events"},
        {"detail", .help = "list each prediction, or each run's own decisions",
         .flag = &request.detail, .verbs = "twin branches"},
        {"fields", 0, "LIST",
         "add to the trace: attitude, battery, mode, earth, utc, quaternion, a column, or all; to "
         "the events: utc",
         .list = &request.field_lists, .verbs = "trace events"},
    };
    struct cli cli = {STATS_CLI(usage, examples, options)};
    cli_parse(&cli, argc, argv);
    return stats_finish(&cli, common, serve(&cli, &request) == UAVS_OK ? CLI_DONE : CLI_TROUBLE);
}
