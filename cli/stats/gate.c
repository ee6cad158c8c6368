/* uavs-stats compare and check. */
#include <string.h>
#include <unistd.h>

#include "analysis/gate/compare.h"
#include "analysis/gate/verdicts.h"
#include "analysis/gate/words.h"
#include "base/file.h"
#include "cli/stats/request.h"

static const char usage[] =
    "Usage: uavs-stats compare BASE NEW [--margin METRIC=AMOUNT]... [OPTION]...\n"
    "       uavs-stats check RESULTS... --require 'METRIC<=LIMIT'... [OPTION]...\n"
    "\n"
    "compare says whether NEW is worse than BASE by more than a margin, and check\n"
    "whether RESULTS meet absolute limits. The verdict is the exit status:\n"
    "  0  pass          every interval is within its margin or limit\n"
    "  1  regress       some interval is wholly beyond it\n"
    "  4  inconclusive  neither; it says how many replications are needed\n"
    "\n"
    "Without --margin, compare gates each flow's mean_ms (5%), p95_ms (10%) and\n"
    "on_time (2pt), and each criterion (10pt). Runs with one seed are paired, which\n"
    "takes far fewer of them.\n";

static const char examples[] =
    "  uavs-batch relay.xml -n 100 -o - | uavs-stats compare base.h5 -\n"
    "  uavs-stats compare base.h5 new.h5 --margin status.p95_ms=5% --margin mission=1pt\n"
    "  uavs-stats compare base.h5 new.h5 --format junit -o gate.xml\n"
    "  uavs-stats check new.h5 --require 'status.p99_ms<=50ms' --require 'mission>=95%'\n";

struct request {
    struct stats_request common;
    struct cli_list margins, limits;
    int format;
    struct uavs_gate gate;
};

static const char *format_name(struct cli *cli, const struct stats_request *request)
{
    const char *name =
        cli_format_name(cli, request->format, request->output, UAVS_FORMATS " tap xml");
    if (!name) {
        cli_check_extension(cli, request->output, "",
                            "plain text; end it with .xml for JUnit, .tap, .md or .csv");
    }
    return !request->format && uavs_same_text(name, "xml") ? "junit" : name;
}

static enum uavs_status check_operands(struct cli *cli)
{
    const char **files = cli->operands.items;
    if (cli->operands.count != 2) {
        cli_usage_error(cli, "compare takes two result files: the baseline, and then the new");
    }
    /* A file may be compared with itself, though two sources may not share a name. */
    bool is_labelled = strchr(files[0], '=') && access(files[0], F_OK) != 0;
    if (strcmp(files[0], files[1]) == 0 && !is_labelled) {
        files[0] = uavs_arena_printf(&cli->arena, "base=%s", files[1]);
    }
    return files[0] ? UAVS_OK : uavs_no_memory(&cli->err);
}

static enum uavs_status print_gate(struct cli *cli, void *context, FILE *out)
{
    const struct request *request = context;
    return uavs_gate_write(&request->common.sample, &request->gate, request->format, out,
                           &cli->err);
}

/* For a log's reader, where the output does not tell them. */
static void remark_summary(struct cli *cli, const struct request *request)
{
    const char *output = request->common.output;
    if (uavs_gate_format_sums_up(request->format) && (!output || uavs_is_standard(output))) {
        return;
    }
    struct uavs_text summary = {0};
    uavs_gate_say_summary(&summary, &request->gate, "");
    fflush(stdout);
    cli_remark(cli, "%.*s", (int)summary.length - 1, uavs_text_of(&summary));
    uavs_text_free(&summary);
}

static enum uavs_status serve(struct cli *cli, struct request *request)
{
    bool compares = strcmp(cli->verb, "compare") == 0;
    struct cli_list rules = compares ? request->margins : request->limits;
    if (compares) {
        UAVS_TRY(check_operands(cli));
    } else if (rules.count == 0) {
        cli_usage_error(cli, "give a limit to check, as --require 'status.p95_ms<=50ms'");
    }
    UAVS_TRY(
        uavs_gate_format_parse(format_name(cli, &request->common), &request->format, &cli->err));
    UAVS_TRY(stats_open(cli, &request->common));
    UAVS_TRY((compares ? uavs_compare : uavs_check_limits)(
        &request->common.sample, (struct uavs_names){rules.items, rules.count}, &request->gate,
        &cli->err));
    if (!cli_report(cli)) {
        return UAVS_EINPUT;
    }
    UAVS_TRY(stats_print(cli, &request->common, print_gate, request));
    remark_summary(cli, request);
    return UAVS_OK;
}

int stats_gate(int argc, char **argv)
{
    static const enum cli_exit exits[] = {
        [UAVS_GATE_PASS] = CLI_DONE,
        [UAVS_GATE_INCONCLUSIVE] = CLI_INCONCLUSIVE,
        [UAVS_GATE_REGRESS] = CLI_NEGATIVE,
    };
    struct request request = {0};
    struct stats_request *common = &request.common;
    const struct cli_option options[] = {
        {"margin", 0, "METRIC=AMOUNT",
         "gate METRIC, which may get worse by AMOUNT: 5% of the base, 2ms, or 1pt of a share",
         .list = &request.margins, .verbs = "compare"},
        {"require", 0, "LIMIT", "as 'status.p95_ms<=50ms' or 'mission>=95%'",
         .list = &request.limits, .verbs = "check"},
        {STATS_OUTPUT(common)},
        {"format", 0, "FORMAT", "table (the default), tap, junit, md, csv, tsv, json or latex",
         .text = &common->format},
        {STATS_CONFIDENCE(common)},
        {STATS_WHERE(common)},
        {STATS_DEADLINE(common)},
        {STATS_POOL(common), .verbs = "check"},
        {STATS_ALLOW_INCOMPLETE(common)},
    };
    struct cli cli = {STATS_CLI(usage, examples, options), .manual = "uavs-stats-compare"};
    cli_parse(&cli, argc, argv);
    bool served = serve(&cli, &request) == UAVS_OK;
    return stats_finish(&cli, common, served ? exits[request.gate.verdict] : CLI_TROUBLE);
}
