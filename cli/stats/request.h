/* What the subcommands of uavs-stats share: their common options, and the result files. */
#ifndef UAVS_CLI_STATS_REQUEST_H
#define UAVS_CLI_STATS_REQUEST_H

#include "analysis/sample/sample.h"
#include "cli/command.h"

#define STATS_TABLES \
    "summary latency success metrics runs trace events twin branches timing sensitivity"
#define STATS_VERBS STATS_TABLES " airframe plot report compare check verify similarity"

/* Each is the whole of main for some subcommands. */
int stats_tables(int argc, char **argv);
int stats_plot(int argc, char **argv);
int stats_report(int argc, char **argv);
int stats_gate(int argc, char **argv);
int stats_verify(int argc, char **argv);
int stats_similarity(int argc, char **argv);

/* The beginning of a subcommand's struct cli. */
#define STATS_CLI(usage, examples, options) \
    "uavs-stats", usage, examples, STATS_VERBS, options, .noptions = UAVS_COUNT(options)

/* Start from {0}. */
struct stats_request {
    const char *output;
    const char *format;
    const char *confidence;
    const char *deadline;
    struct cli_list quantiles;
    struct cli_list conditions;
    bool allow_incomplete;
    struct uavs_sample sample;
};

/* The beginnings of rows for a table of options, to which a row may add `.verbs`. */
#define STATS_OUTPUT(request)                                                       \
    "output", 'o', "FILE", "write to FILE, in the format that its extension names", \
        .text = &(request)->output
#define STATS_FORMAT(request)                                                  \
    "format", 0, "FORMAT", "table (the default), csv, tsv, json, md or latex", \
        .text = &(request)->format
#define STATS_CONFIDENCE(request) \
    "confidence", 0, "LEVEL", "of the intervals (default 95%)", .text = &(request)->confidence
#define STATS_QUANTILES(request)                                                               \
    "quantiles", 0, "LIST", "of the latency, as 0.5,0.999 or 50%,99.9% (default 50%,95%,99%)", \
        .list = &(request)->quantiles
#define STATS_DEADLINE(request)                                                         \
    "deadline", 0, "TIME", "judge on_time by this deadline, and not by the scenario's", \
        .text = &(request)->deadline
#define STATS_WHERE(request)                                                                \
    "where", 0, "CONDITION", "keep only the runs that meet it, as loss=0.02 or 'breeze<4'", \
        .list = &(request)->conditions
#define STATS_POOL(request) \
    "pool", .help = "join the files' runs, which must not repeat", .flag = &(request)->sample.pooled
#define STATS_ALLOW_INCOMPLETE(request)                                      \
    "allow-incomplete", .help = "exit with 0, not 3, when runs are missing", \
                        .flag = &(request)->allow_incomplete

/* What --format says or, without it, the output's extension; NULL if neither names a format. */
const char *stats_format_name(struct cli *cli, const struct stats_request *request);

/* Opens the operands as the request's sample, as its options say, and reports what is wrong. */
enum uavs_status stats_open(struct cli *cli, struct stats_request *request);

/* Has `print` write to the request's output, or else to standard output. */
enum uavs_status stats_print(struct cli *cli, const struct stats_request *request,
                             cli_printer *print, void *context);

/* Ends main as cli_finish does, and closes the files. Missing runs turn CLI_DONE and
 * CLI_INCONCLUSIVE into CLI_RUNS_MISSING. */
int stats_finish(struct cli *cli, struct stats_request *request, enum cli_exit status);

#endif
