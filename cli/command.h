/* What the commands share: options, --help, messages and exit statuses. */
#ifndef UAVS_CLI_COMMAND_H
#define UAVS_CLI_COMMAND_H

#include <stdint.h>
#include <stdio.h>

#include "base/error.h"
#include "model/patch.h"

enum cli_exit {
    CLI_DONE = 0,
    CLI_NEGATIVE = 1, /* a verdict: invalid, regressed, mismatched */
    CLI_TROUBLE = 2,  /* bad usage, bad input or an I/O error */
    CLI_RUNS_MISSING = 3,
    CLI_INCONCLUSIVE = 4,
};

/* The values of an option that may be repeated, or the operands. They point into argv. */
struct cli_list {
    const char **items;
    size_t count;
    int *places; /* of each item, rising along the command line */
};

/* Exactly one of `flag`, `text` and `list` says where the option's value goes. */
struct cli_option {
    const char *name;     /* without dashes */
    char letter;          /* or 0 */
    const char *argument; /* its name in --help; NULL for a flag */
    const char *help;
    bool *flag;
    const char **text;
    struct cli_list *list;
    const char *verbs; /* the words of cli->verbs that take it; NULL for all */
};

struct cli {
    const char *name;
    const char *usage;                /* the lines of --help above the options */
    const char *examples;             /* the lines below them */
    const char *verbs;                /* the subcommands, as words; NULL if it has none */
    const struct cli_option *options; /* --help, --version, --quiet and --strict are implied */
    size_t noptions;
    const char *manual;                     /* the page, if it is not called `name` */
    const char *sibling, *siblings_options; /* a like command, and words that only it takes */

    /* Set by cli_parse. */
    const char *verb;
    struct cli_list operands;
    bool quiet; /* no warnings, progress or remarks */
    bool strict;
    struct uavs_error err;
    struct uavs_arena arena;
};

/* Reads the arguments. Exits after --help, --version or a usage error. */
void cli_parse(struct cli *cli, int argc, char **argv);

/* The first argument that is neither an option nor the value of one, or NULL. It is for choosing
 * a table of options, so one that `cli` lacks counts as taking a value. */
const char *cli_first_operand(const struct cli *cli, int argc, char **argv);

/* Prints the error with a pointer to --help, and exits with CLI_TROUBLE. */
_Noreturn void cli_usage_error(struct cli *cli, const char *format, ...) UAVS_PRINTF(2);

/* Zeroed room, and a copy of the start of a text, in the command's arena; or a usage error. */
void *cli_alloc(struct cli *cli, size_t count, size_t size);
const char *cli_copy(struct cli *cli, const char *text, size_t length);

enum { CLI_MOST_WORKERS = 4096 };

/* The whole number that an option was given, or a usage error. */
uint64_t cli_whole(struct cli *cli, const char *option, const char *text, uint64_t min,
                   uint64_t max);

/* Likewise for a time above 0, in seconds. */
double cli_duration(struct cli *cli, const char *option, const char *text);

/* Likewise for --speed, a multiple of real time. */
double cli_speed(struct cli *cli, const char *text);

/* A finite quantity as a number in `unit`, or else NaN. */
double cli_quantity(const char *text, const char *unit);

/* Splits each NAME=VALUE that an option was given, or gives a usage error. */
struct uavs_override *cli_overrides(struct cli *cli, const char *option, struct cli_list list);

/* The words, between commas or spaces, of all the values that an option was given. */
struct cli_list cli_words(struct cli *cli, struct cli_list values);

/* `given` by --format or else, if it is NULL, the one of the words `formats` that the extension of
 * `path` names in any case; or NULL. `path` may be NULL. */
const char *cli_format_name(struct cli *cli, const char *given, const char *path,
                            const char *formats);

/* Warns if the extension of `path`, which may be NULL, promises a well-known format that is none of
 * the words `own`. The message goes on "it will hold " with `contents`. */
void cli_check_extension(struct cli *cli, const char *path, const char *own, const char *contents);

/* Where there is no `output`, a usage error if the last of several operands seems meant as one: no
 * such file exists, and its extension is one of these words. */
void cli_check_last_operand(struct cli *cli, const char *output, const char *extensions);

/* Has `print` write a file, which replaces `path` only if that succeeds and cli_report agrees. */
typedef enum uavs_status cli_printer(struct cli *cli, void *context, FILE *out);
enum uavs_status cli_save(struct cli *cli, const char *path, cli_printer *print, void *context);

/* Prints and forgets the messages in cli->err. True if none was an error; under --strict, warnings
 * are errors. */
bool cli_report(struct cli *cli);

/* Prints a line to standard error, unless --quiet. */
void cli_remark(const struct cli *cli, const char *format, ...) UAVS_PRINTF(2);

/* Ends main: reports what is left, checks standard output, and frees. Gives `status`, or
 * CLI_TROUBLE where that was CLI_DONE and something went wrong. */
int cli_finish(struct cli *cli, enum cli_exit status);

#endif
