#include "cli/stats/request.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>
#include <string.h>
#include <sys/resource.h>

#include "analysis/estimators/estimate.h"
#include "analysis/sample/regroup.h"
#include "analysis/sample/sources.h"
#include "base/file.h"

static double parse_confidence(struct cli *cli, const char *text)
{
    const double least = 0.5;
    const double most = 0.999999;
    double confidence = text ? cli_quantity(text, "") : UAVS_DEFAULT_CONFIDENCE;
    if (!(confidence >= least && confidence <= most)) {
        cli_usage_error(cli, "--confidence cannot be \"%s\"; give from %g to %g, as 0.99 or 99%%",
                        text, least, most);
    }
    return confidence;
}

static double parse_deadline_ms(struct cli *cli, const char *text)
{
    double deadline_ns = text ? rint(cli_quantity(text, "s") * 1e9) : 0;
    if (text && !(deadline_ns >= 1)) {
        cli_usage_error(cli, "--deadline cannot be \"%s\"; give a time above 0, as 50ms", text);
    }
    return deadline_ns / 1e6;
}

/* 0.95, 95%, p95 or p95_ms; and 95, which as a share would be no quantile. */
static double parse_quantile(struct cli *cli, const char *text)
{
    double share = uavs_quantile_named(text);
    if (isnan(share)) {
        share = cli_quantity(text + (*text == 'p'), "");
        share /= !strchr(text, '%') && (*text == 'p' || share > 1) ? 100 : 1;
    }
    /* Its column's name decides, so that the two cannot disagree. */
    share = uavs_quantile_named(uavs_quantile_name(share).text);
    if (isnan(share)) {
        cli_usage_error(cli,
                        "--quantiles cannot have \"%s\"; give shares between 0 and 1, as "
                        "0.5,0.999 or 50%%,99.9%%",
                        text);
    }
    return share;
}

static struct uavs_quantiles parse_quantiles(struct cli *cli, struct cli_list lists)
{
    struct cli_list words = cli_words(cli, lists);
    double *shares = cli_alloc(cli, words.count, sizeof *shares);
    if (lists.count > 0 && words.count == 0) {
        cli_usage_error(cli, "--quantiles needs a value");
    }
    for (size_t i = 0; i < words.count; i++) {
        shares[i] = parse_quantile(cli, words.items[i]);
    }
    gsl_sort(shares, 1, words.count);
    size_t count = 0;
    for (size_t i = 0; i < words.count; i++) {
        if (count == 0 || shares[i] != shares[count - 1]) {
            shares[count++] = shares[i];
        }
    }
    return (struct uavs_quantiles){shares, count};
}

const char *stats_format_name(struct cli *cli, const struct stats_request *request)
{
    const char *name = cli_format_name(cli, request->format, request->output, UAVS_FORMATS);
    if (!name) {
        cli_check_extension(cli, request->output, "",
                            "plain text; end it with .csv, .tsv, .json, .md or .tex, or use "
                            "`uavs-stats plot` or `report`");
    }
    return name;
}

/* All the files are open at once. If the limit stays too low, opening one says so. */
static void make_room_for_files(size_t count)
{
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0) {
        files.rlim_cur =
            files.rlim_max - files.rlim_cur > count ? files.rlim_cur + count : files.rlim_max;
        setrlimit(RLIMIT_NOFILE, &files);
    }
}

enum uavs_status stats_open(struct cli *cli, struct stats_request *request)
{
    request->sample.confidence = parse_confidence(cli, request->confidence);
    request->sample.deadline_ms = parse_deadline_ms(cli, request->deadline);
    request->sample.quantiles = parse_quantiles(cli, request->quantiles);
    if (cli->operands.count == 0) {
        cli_usage_error(cli, "give a result file, or - for standard input");
    }
    cli_check_last_operand(cli, request->output, "csv tsv json md tex txt svg pdf png html");
    make_room_for_files(cli->operands.count);
    struct uavs_names operands = {cli->operands.items, cli->operands.count};
    UAVS_TRY(uavs_sources_open(&request->sample, operands, request->output, &cli->err));
    if (request->conditions.count > 0) {
        struct uavs_names conditions = {request->conditions.items, request->conditions.count};
        UAVS_TRY(uavs_sample_narrow(&request->sample, conditions, &cli->err));
    }
    return cli_report(cli) ? UAVS_OK : UAVS_EINPUT;
}

enum uavs_status stats_print(struct cli *cli, const struct stats_request *request,
                             cli_printer *print, void *context)
{
    bool to_file = request->output && !uavs_is_standard(request->output);
    return to_file ? cli_save(cli, request->output, print, context) : print(cli, context, stdout);
}

int stats_finish(struct cli *cli, struct stats_request *request, enum cli_exit status)
{
    /* After the output, so that it is the last thing that the user reads. */
    if (status != CLI_TROUBLE && fflush(stdout) == 0 && !ferror(stdout) &&
        !uavs_sources_complete(&request->sample, request->allow_incomplete, &cli->err) &&
        !request->allow_incomplete && status != CLI_NEGATIVE) {
        status = CLI_RUNS_MISSING;
    }
    uavs_sources_close(&request->sample);
    return cli_finish(cli, status);
}
