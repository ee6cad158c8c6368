#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "analysis/figures/gnuplot.h"
#include "analysis/figures/plot.h"
#include "api/pack.h"
#include "api/preview.h"
#include "base/file.h"
#include "cli/plugins.h"
#include "scenarios/describe.h"
#include "scenarios/import.h"
#include "scenarios/load.h"
#include "scenarios/write.h"
#include "study/sweep.h"

static const char usage[] =
    "Usage: uavs-scenario validate FILE...    report every error in the scenarios\n"
    "       uavs-scenario new [EXAMPLE]       write a commented starter: swarm (the\n"
    "                                         default), patrol, radio, airframe\n"
    "                                         or whatif\n"
    "       uavs-scenario import MISSION      make a scenario from a QGroundControl\n"
    "                                         .plan or a .waypoints file\n"
    "       uavs-scenario expand FILE         write it with its includes, missions\n"
    "                                         and expressions resolved\n"
    "       uavs-scenario inputs FILE         list its parameters and random streams\n"
    "       uavs-scenario graph FILE          list its modules in update order\n"
    "       uavs-scenario preview FILE -o MAP draw its terrain, solids, zones,\n"
    "                                         routes and sensor coverage\n"
    "       uavs-scenario describe [NAME]     explain an element, module kind,\n"
    "                                         airframe or capability, or list them\n"
    "       uavs-scenario schema              write an XML Schema, for editors\n"
    "       uavs-scenario pack FILE -o PACKAGE\n"
    "                                         put it and its files in one .tar.gz,\n"
    "                                         which every command takes as a FILE\n"
    "\n"
    "Writes, checks and explains scenarios. A FILE or MISSION of - is standard input.\n";

static const char examples[] =
    "  uavs-scenario new -o study.xml\n"
    "  uavs-scenario validate study.xml --set drones=50 --sweep loss=0:0.1:0.02\n"
    "  uavs-scenario import survey.plan | uavs-batch - -n 100\n"
    "  uavs-scenario preview study.xml -o map.png\n"
    "  uavs-scenario pack study.xml -o study.tar.gz\n"
    "  uavs-scenario describe radio\n"
    "  uavs-scenario describe x500\n";

struct options {
    struct cli_list sets, sweeps, plugin_files, extras;
    struct uavs_plugins plugins;
    const char *design;
    const char *output;
    const char *format;
    const char *width, *target;
    bool no_flight;
};

/* The only operand, or NULL where it may be left out. */
static const char *operand(struct cli *cli, const char *required)
{
    if (cli->operands.count > 1) {
        cli_usage_error(cli, "%s takes one operand, and \"%s\" is a second", cli->verb,
                        cli->operands.items[1]);
    }
    if (cli->operands.count == 0 && required) {
        cli_usage_error(cli, "%s needs %s", cli->verb, required);
    }
    return cli->operands.count > 0 ? cli->operands.items[0] : NULL;
}

/* The only operand, which is a file that the output must not replace. */
static const char *source(struct cli *cli, const struct options *options, const char *what)
{
    const char *path = operand(cli, what);
    if (uavs_would_replace(path, options->output)) {
        cli_usage_error(
            cli, "the output would replace %s, which it is made from; choose another name", path);
    }
    return path;
}

static struct uavs_request request_for(struct cli *cli, const struct options *options,
                                       const char *path)
{
    return (struct uavs_request){path, &options->plugins.registry,
                                 cli_overrides(cli, "--set", options->sets), options->sets.count,
                                 options->design};
}

static enum cli_exit validate_one(struct cli *cli, struct uavs_request request,
                                  struct uavs_sweeps *sweeps)
{
    enum uavs_validity validity = uavs_validate(request, sweeps, &cli->err);
    if (!cli_report(cli) || validity != UAVS_VALID) {
        return validity == UAVS_UNCHECKED ? CLI_TROUBLE : CLI_NEGATIVE;
    }
    if (sweeps->ncells > 1) {
        cli_remark(cli, "%s: valid in all %zu cells", uavs_shown_path(request.path),
                   sweeps->ncells);
    } else {
        cli_remark(cli, "%s: valid", uavs_shown_path(request.path));
    }
    return CLI_DONE;
}

static enum cli_exit validate(struct cli *cli, const struct options *options)
{
    if (cli->operands.count == 0) {
        cli_usage_error(cli, "validate needs a scenario file");
    }
    struct uavs_request request = request_for(cli, options, NULL);
    const struct uavs_override *swept = cli_overrides(cli, "--sweep", options->sweeps);
    enum cli_exit worst = CLI_DONE;
    bool parsed = true;
    for (size_t i = 0; parsed && i < cli->operands.count; i++) {
        request.path = cli->operands.items[i];
        struct uavs_sweeps sweeps;
        parsed = uavs_sweeps_parse(&sweeps, swept, options->sweeps.count, request.sets,
                                   request.nsets, &cli->err) == UAVS_OK;
        enum cli_exit status = parsed ? validate_one(cli, request, &sweeps) : CLI_TROUBLE;
        worst = status > worst ? status : worst;
        uavs_sweeps_free(&sweeps);
    }
    return worst;
}

/* Writes the text and frees it. Nothing is written after an error, or a warning under --strict. */
static enum cli_exit deliver(struct cli *cli, const struct options *options, struct uavs_text *text)
{
    bool done = cli_report(cli) && uavs_file_write(options->output, uavs_text_of(text),
                                                   text->length, &cli->err) == UAVS_OK;
    uavs_text_free(text);
    return done ? CLI_DONE : CLI_TROUBLE;
}

static enum cli_exit import(struct cli *cli, const struct options *options)
{
    const char *path = source(cli, options, "a .plan or .waypoints file");
    struct uavs_text text = {0};
    struct uavs_import found = {0};
    uavs_scenario_import(path, &text, &found, &cli->err);
    enum cli_exit status = deliver(cli, options, &text);
    if (status == CLI_DONE) {
        cli_remark(
            cli, "%s: %zu waypoint%s, %.2f m as listed; %zu item%s; %.0f m to fly from home%s",
            uavs_shown_path(path), found.listing.waypoints, uavs_plural(found.listing.waypoints),
            found.listing.length_m, found.items, uavs_plural(found.items), found.flown_m,
            found.endless ? ", and then it goes on for ever" : "");
    }
    return status;
}

static enum cli_exit expand(struct cli *cli, const struct options *options)
{
    struct uavs_request request =
        request_for(cli, options, source(cli, options, "a scenario file"));
    struct uavs_inspection inspection;
    struct uavs_text text = {0};
    if (uavs_inspection_open(&inspection, request, &cli->err) == UAVS_OK) {
        uavs_scenario_check_output(&inspection.spec, request.path, options->output, &cli->err);
        uavs_scenario_expand(&inspection.spec, uavs_runner_params(inspection.runner), &text,
                             &cli->err);
    }
    uavs_inspection_free(&inspection);
    return deliver(cli, options, &text);
}

struct listing {
    struct uavs_inspection inspection;
    struct uavs_table table;
};

static enum uavs_status print_listing(struct cli *cli, void *context, FILE *out)
{
    struct listing *listing = context;
    struct uavs_runner *runner = listing->inspection.runner;
    listing->table.out = out;
    return strcmp(cli->verb, "inputs") == 0
               ? uavs_inputs_table(runner, &listing->table, &cli->err)
               : uavs_graph_table(&uavs_runner_model(runner)->graph, &listing->table, &cli->err);
}

static enum cli_exit tabulate(struct cli *cli, const struct options *options)
{
    struct uavs_request request =
        request_for(cli, options, source(cli, options, "a scenario file"));
    const char *output = options->output;
    struct listing listing = {0};
    if (uavs_format_parse(cli_format_name(cli, options->format, output, UAVS_FORMATS),
                          &listing.table.format, &cli->err) != UAVS_OK) {
        return CLI_TROUBLE;
    }
    if (uavs_inspection_open(&listing.inspection, request, &cli->err) == UAVS_OK) {
        uavs_scenario_check_output(&listing.inspection.spec, request.path, output, &cli->err);
    }
    bool done = cli_report(cli) && (uavs_is_standard(output) ? print_listing(cli, &listing, stdout)
                                                             : cli_save(cli, output, print_listing,
                                                                        &listing)) == UAVS_OK;
    uavs_inspection_free(&listing.inspection);
    return done ? CLI_DONE : CLI_TROUBLE;
}

static double target_m(struct cli *cli, const char *text)
{
    const double lowest_m = 0.1, highest_m = 1e5;
    double height_m = cli_quantity(text, "m");
    if (!(height_m >= lowest_m && height_m <= highest_m)) {
        cli_usage_error(cli, "--target-height cannot be \"%s\"; give from 0.1m to 100km", text);
    }
    return height_m;
}

static enum cli_exit preview(struct cli *cli, const struct options *options)
{
    struct uavs_request request =
        request_for(cli, options, source(cli, options, "a scenario file"));
    const char *output = options->output;
    struct uavs_preview wanted = {!options->no_flight, target_m(cli, options->target)};
    struct uavs_figure figure = {.as_text = uavs_figure_is_text(output)};
    if (uavs_figure_check_path(output, &cli->err) != UAVS_OK ||
        uavs_plot_width(options->width, &figure.width_mm, &cli->err) != UAVS_OK) {
        return CLI_TROUBLE;
    }
    struct uavs_inspection inspection;
    if (uavs_inspection_open(&inspection, request, &cli->err) == UAVS_OK) {
        uavs_scenario_check_output(&inspection.spec, request.path, output, &cli->err);
    }
    bool done = cli_report(cli) &&
                uavs_preview_compose(&inspection, wanted, &figure, &cli->err) == UAVS_OK &&
                uavs_figure_render(&figure, output, NULL, &cli->err) == UAVS_OK;
    uavs_figure_free(&figure);
    uavs_inspection_free(&inspection);
    return done ? CLI_DONE : CLI_TROUBLE;
}

static enum cli_exit starter(struct cli *cli, const struct options *options)
{
    struct uavs_text text = {0};
    uavs_scenario_starter(operand(cli, NULL), &text, &cli->err);
    return deliver(cli, options, &text);
}

static enum cli_exit describe(struct cli *cli, const struct options *options)
{
    struct uavs_text text = {0};
    uavs_describe(&options->plugins.registry, operand(cli, NULL), &text, &cli->err);
    return deliver(cli, options, &text);
}

static enum cli_exit schema(struct cli *cli, const struct options *options)
{
    if (cli->operands.count > 0) {
        cli_usage_error(cli, "schema takes no operand; to write a file, use -o FILE");
    }
    struct uavs_text text = {0};
    uavs_schema_write(&options->plugins.registry, &text, &cli->err);
    return deliver(cli, options, &text);
}

static enum cli_exit pack(struct cli *cli, const struct options *options)
{
    const char *output = options->output, *suffix = strrchr(output, '.');
    struct uavs_packing packing = {
        request_for(cli, options, source(cli, options, "a scenario file")), options->extras.items,
        options->extras.count, output};
    if (uavs_is_standard(output) && isatty(STDOUT_FILENO)) {
        cli_usage_error(cli, "a package is not for a terminal; give -o PACKAGE");
    }
    if (suffix && strcmp(suffix, ".zip") == 0) {
        uavs_warn(&cli->err, UAVS_IN_FILE(output),
                  "a package is a gzipped tar, which unzip cannot read; end its name in .tar.gz");
    }
    struct uavs_text package = {0};
    uavs_pack(packing, &package, &cli->err);
    return deliver(cli, options, &package);
}

int main(int argc, char **argv)
{
    static const char verbs[] =
        "validate new import expand inputs graph preview describe schema pack";
    static enum cli_exit (*const actions[])(struct cli *, const struct options *) = {
        validate, starter, import, expand, tabulate, tabulate, preview, describe, schema, pack,
    };
    struct options options = {.output = "-", .width = "160mm", .target = "30m"};
    const struct cli_option table[] = {
        {"set", 0, "NAME=VALUE", "set a parameter or ID.ATTRIBUTE; may be repeated",
         .list = &options.sets, .verbs = "validate expand inputs graph preview"},
        {"design", 0, "DESIGN",
         "take random, lhs, sobol or saltelli, or FILE.csv, in place of the <study>'s",
         .text = &options.design, .verbs = "validate inputs"},
        {"sweep", 0, "NAME=VALUES",
         "validate each of A,B,C or FROM:TO:STEP; several sweeps multiply", .list = &options.sweeps,
         .verbs = "validate"},
        {CLI_PLUGIN_OPTION(&options.plugin_files),
         .verbs = "validate expand inputs graph preview describe schema pack"},
        {"add", 0, "FILE", "also pack this file, relative to the scenario; may be repeated",
         .list = &options.extras, .verbs = "pack"},
        {"output", 'o', "FILE", "write to FILE, replacing it when the work is done",
         .text = &options.output,
         .verbs = "new import expand inputs graph preview describe schema pack"},
        {"format", 0, "FORMAT", "for inputs and graph: table, csv, tsv, json, md or latex",
         .text = &options.format, .verbs = "inputs graph"},
        {"width", 0, "LENGTH", "of the map, in mm, cm, in or pt (default 160mm)",
         .text = &options.width, .verbs = "preview"},
        {"target-height", 0, "LENGTH", "show coverage this far above the ground (default 30m)",
         .text = &options.target, .verbs = "preview"},
        {"no-flight", .help = "draw the map without flying a replication for its tracks",
         .flag = &options.no_flight, .verbs = "preview"},
    };
    struct cli cli = {
        .name = "uavs-scenario",
        .usage = usage,
        .examples = examples,
        .verbs = verbs,
        .options = table,
        .noptions = UAVS_COUNT(table),
    };
    cli_parse(&cli, argc, argv);
    enum cli_exit status =
        cli_plugins_open(&options.plugins, &cli, options.plugin_files, options.output)
            ? actions[uavs_words_find(verbs, cli.verb)](&cli, &options)
            : CLI_TROUBLE;
    uavs_plugins_close(&options.plugins);
    return cli_finish(&cli, status);
}
