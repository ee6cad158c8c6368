/* uavs-stats: tables and figures from result files. */
#include <string.h>

#include "analysis/accuracy.h"
#include "analysis/airframes.h"
#include "analysis/branches.h"
#include "analysis/delays.h"
#include "analysis/estimate.h"
#include "analysis/gnuplot.h"
#include "analysis/listing.h"
#include "analysis/plot.h"
#include "analysis/sources.h"
#include "analysis/summary.h"
#include "analysis/tables.h"
#include "base/units.h"
#include "cli/command.h"

#define TABLES "summary latency success metrics runs trace events twin branches timing"

static const char usage[] =
    "Usage: uavs-stats TABLE RESULTS... [OPTION]...\n"
    "       uavs-stats plot KIND RESULTS... -o FIGURE [OPTION]...\n"
    "       uavs-stats airframe RESULTS [-o FILE]\n"
    "\n"
    "Prints a table, or draws a figure, from the files that uavs-run and uavs-batch\n"
    "write. Each of RESULTS is FILE, LABEL=FILE, or - for standard input.\n"
    "\n"
    "Tables:\n"
    "  summary   what was run, and how it went\n"
    "  latency   each flow's messages, losses, mean and quantiles, with intervals\n"
    "  success   each criterion's rate, with its interval\n"
    "  metrics   each metric's mean over the runs, with its interval and range\n"
    "  runs      each run's parameters and metrics\n"
    "  trace     the vehicles' states through a traced run\n"
    "  events    what happened in a traced run\n"
    "  twin      a twin's errors by horizon, beside those of naive predictors\n"
    "  branches  each branch's odds and verdict, at each fork or decision\n"
    "  timing    a twin's measured delays\n"
    "\n"
    "A KIND of figure is latency, success, tracks, twin, branches or timing.\n"
    "airframe writes what a replay's twins learnt, as XML to include in a scenario.\n";

static const char examples[] =
    "  uavs-batch relay.xml -n 200 --sweep loss=0,0.05 -o - | uavs-stats success -\n"
    "  uavs-stats latency before=old.h5 after=new.h5 --format md\n"
    "  uavs-stats metrics --pool monday.h5 tuesday.h5 -o metrics.csv\n"
    "  uavs-stats trace flight.h5 --fields attitude,battery --format csv\n"
    "  uavs-stats plot latency relay.h5 --logy --width 89mm -o tail.pdf\n"
    "  uavs-run --twin flight.ulg -o - | uavs-stats twin -\n"
    "  uavs-stats plot branches whatif.h5 -o odds.svg\n"
    "  uavs-stats timing replay.h5 --by vehicle\n"
    "  uavs-stats airframe replay.h5 -o fitted.xml\n";

struct request {
    const char *format_name;
    const char *confidence;
    const char *run;
    struct cli_list field_lists;
    bool allow_incomplete, detail, forks;
    struct uavs_plot plot; /* its output, run and by serve the tables too */

    enum uavs_format format;
    struct uavs_names fields;
    struct uavs_sample sample;
};

static bool is_verb(const struct cli *cli, const char *verb)
{
    return strcmp(cli->verb, verb) == 0;
}

static double parse_confidence(struct cli *cli, const char *text)
{
    const double least = 0.5;
    const double most = 0.999999;
    struct uavs_quantity quantity;
    double confidence = UAVS_DEFAULT_CONFIDENCE;
    if (text &&
        (!uavs_quantity_parse(text, &quantity) || !uavs_quantity_in(quantity, "", &confidence) ||
         confidence < least || confidence > most)) {
        cli_usage_error(cli, "--confidence cannot be \"%s\"; give from %g to %g, as 0.99 or 99%%",
                        text, least, most);
    }
    return confidence;
}

/* Without --format, the output's extension may name one. */
static const char *format_name(const struct request *request)
{
    const char *dot = request->plot.output ? strrchr(request->plot.output, '.') : NULL;
    if (request->format_name || !dot) {
        return request->format_name;
    }
    if (strcmp(dot, ".tex") == 0) {
        return "latex";
    }
    return uavs_words_find(UAVS_FORMATS, dot + 1) >= 0 ? dot + 1 : NULL;
}

static enum uavs_status read_request(struct cli *cli, struct request *request)
{
    bool plots = is_verb(cli, "plot");
    if (plots && cli->operands.count == 0) {
        cli_usage_error(cli, "give a kind of figure: " UAVS_PLOT_KINDS);
    }
    if (plots && !request->plot.output) {
        cli_usage_error(cli, "give -o FIGURE, ending with .svg, .png or .pdf");
    }
    if (request->run && !request->detail && (is_verb(cli, "twin") || is_verb(cli, "branches"))) {
        cli_usage_error(cli, "--run applies to %s only with --detail", cli->verb);
    }
    request->sample.confidence = parse_confidence(cli, request->confidence);
    request->plot.run =
        request->run ? cli_whole(cli, "--run", request->run, 0, INT64_MAX) : UAVS_EVERY_RUN;
    struct cli_list fields = cli_words(cli, request->field_lists);
    request->fields = (struct uavs_names){fields.items, fields.count};
    if (plots) {
        request->plot.kind = *cli->operands.items++;
        cli->operands.count--;
        UAVS_TRY(uavs_plot_check(&request->plot, &cli->err));
    }
    if (cli->operands.count == 0) {
        cli_usage_error(cli, "give a result file, or - for standard input");
    }
    return uavs_format_parse(format_name(request), &request->format, &cli->err);
}

static enum uavs_status fill_details(struct cli *cli, struct request *request,
                                     struct uavs_table *table)
{
    bool of_twin = is_verb(cli, "twin");
    UAVS_TRY(uavs_sample_need(&request->sample,
                              of_twin ? UAVS_NEED_TWIN_DETAIL : UAVS_NEED_DECISIONS, &cli->err));
    return uavs_tabulate_record(&request->sample,
                                of_twin ? &uavs_predictions_record : &uavs_decision_record,
                                request->plot.run, table, &cli->err);
}

static enum uavs_status fill_table(struct cli *cli, struct request *request,
                                   struct uavs_table *table)
{
    struct uavs_sample *sample = &request->sample;
    struct uavs_choice choice = {request->plot.run, request->forks};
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
        return uavs_tabulate_timing(sample, request->plot.by, table, &cli->err);
    }
    if (is_verb(cli, "latency")) {
        return uavs_tabulate_latency(sample, table, &cli->err);
    }
    if (is_verb(cli, "success")) {
        return uavs_tabulate_success(sample, table, &cli->err);
    }
    if (is_verb(cli, "metrics")) {
        return uavs_tabulate_metrics(sample, table, &cli->err);
    }
    if (is_verb(cli, "runs")) {
        return uavs_tabulate_runs(sample, request->plot.run, table, &cli->err);
    }
    if (is_verb(cli, "events")) {
        return uavs_tabulate_events(sample, choice, table, &cli->err);
    }
    return uavs_tabulate_trace(sample, choice, request->fields, table, &cli->err);
}

static enum uavs_status print_table(struct cli *cli, void *context, FILE *out)
{
    struct request *request = context;
    if (is_verb(cli, "summary")) {
        return uavs_summary_write_sample(&request->sample, request->format, out, &cli->err);
    }
    if (is_verb(cli, "airframe")) {
        return uavs_airframes_write(&request->sample, request->plot.run, out, &cli->err);
    }
    struct uavs_table table = {.out = out, .format = request->format};
    enum uavs_status status = fill_table(cli, request, &table);
    if (status == UAVS_OK) {
        return uavs_table_finish(&table, &cli->err);
    }
    uavs_table_discard(&table);
    return status;
}

static enum uavs_status save_figure(struct cli *cli, struct request *request)
{
    struct uavs_figure figure;
    enum uavs_status status =
        uavs_plot_compose(&request->plot, &request->sample, &figure, &cli->err);
    if (status == UAVS_OK && !cli_report(cli)) {
        status = UAVS_EINPUT;
    }
    if (status == UAVS_OK) {
        status = uavs_figure_render(&figure, request->plot.output, request->plot.script, &cli->err);
    }
    uavs_figure_free(&figure);
    return status;
}

static enum uavs_status serve(struct cli *cli, struct request *request)
{
    const char *output = request->plot.output;
    UAVS_TRY(read_request(cli, request));
    struct uavs_names operands = {cli->operands.items, cli->operands.count};
    UAVS_TRY(uavs_sources_open(&request->sample, operands, output, &cli->err));
    if (!cli_report(cli)) {
        return UAVS_EINPUT;
    }
    if (is_verb(cli, "plot")) {
        return save_figure(cli, request);
    }
    bool to_file = output && strcmp(output, "-") != 0;
    return to_file ? cli_save(cli, output, print_table, request)
                   : print_table(cli, request, stdout);
}

int main(int argc, char **argv)
{
    struct request request = {0};
    struct uavs_plot *plot = &request.plot;
    const struct cli_option options[] = {
        {"output", 'o', "FILE", "write to FILE, in the format that its extension names",
         .text = &plot->output},
        {"format", 0, "FORMAT", "table (the default), csv, tsv, json, md or latex",
         .text = &request.format_name, .verbs = TABLES},
        {"confidence", 0, "LEVEL", "of the intervals (default 95%)", .text = &request.confidence,
         .verbs = "summary latency success metrics branches plot"},
        {"pool", .help = "join the files' runs, which must not repeat",
         .flag = &request.sample.pooled},
        {"allow-incomplete", .help = "exit with 0, not 3, when runs are missing",
         .flag = &request.allow_incomplete},
        {"run", 0, "N", "show only run N", .text = &request.run,
         .verbs = "runs trace events twin branches airframe plot"},
        {"forks", .help = "list the traced futures too, and not just the history",
         .flag = &request.forks, .verbs = "trace events"},
        {"detail", .help = "list each prediction, or each run's own decisions",
         .flag = &request.detail, .verbs = "twin branches"},
        {"fields", 0, "LIST",
         "add to the trace: attitude, battery, mode, earth, utc, quaternion, a column, or all",
         .list = &request.field_lists, .verbs = "trace"},
        {"x", 0, "PARAM", "the swept parameter along the x axis of plot success", .text = &plot->x,
         .verbs = "plot"},
        {"by", 0, "PARAM",
         "the swept parameter that colour follows; or vehicle, for timing and plot twin",
         .text = &plot->by, .verbs = "timing plot"},
        {"logy", .help = "use a log scale; for latency and success, draw the tail or the failures",
         .flag = &plot->logy, .verbs = "plot"},
        {"width", 0, "LENGTH", "of the figure, in mm, cm, in or pt (default 120mm)",
         .text = &plot->width, .verbs = "plot"},
        {"title", 0, "TEXT", "put above the figure", .text = &plot->title, .verbs = "plot"},
        {"xlabel", 0, "TEXT", "label the x axis", .text = &plot->xlabel, .verbs = "plot"},
        {"ylabel", 0, "TEXT", "label the y axis", .text = &plot->ylabel, .verbs = "plot"},
        {"script", 0, "DIR", "also write the gnuplot script and its data to DIR",
         .text = &plot->script, .verbs = "plot"},
    };
    struct cli cli = {"uavs-stats", usage,
                      examples,     TABLES " airframe plot",
                      options,      .noptions = UAVS_COUNT(options)};
    cli_parse(&cli, argc, argv);

    enum cli_exit status = serve(&cli, &request) == UAVS_OK ? CLI_DONE : CLI_TROUBLE;
    /* After the table, so that it is the last thing that the user reads. */
    if (status == CLI_DONE && fflush(stdout) == 0 && !ferror(stdout) &&
        !uavs_sources_complete(&request.sample, request.allow_incomplete, &cli.err) &&
        !request.allow_incomplete) {
        status = CLI_RUNS_MISSING;
    }
    uavs_sources_close(&request.sample);
    return cli_finish(&cli, status);
}
