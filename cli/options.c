/* Parses a command's arguments by its table of options, and writes --help from the same table. */
#include <errno.h>
#include <fcntl.h>
#include <getopt.h>
#include <gsl/gsl_errno.h>
#include <inttypes.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/c_locale.h"
#include "base/nearest.h"
#include "base/text.h"
#include "base/units.h"
#include "base/version.h"
#include "cli/command.h"

enum { MOST_OPTIONS = 64, FIRST_CODE = 256, HELP_COLUMN = 26, LINE_WIDTH = 80 };

struct table {
    struct cli_option options[MOST_OPTIONS];
    bool seen[MOST_OPTIONS];
    size_t count;
};

static void print_option(const struct cli_option *option)
{
    int column = option->letter ? printf("  -%c, ", option->letter) : printf("      ");
    column += printf("--%s%s%s", option->name, option->argument ? " " : "",
                     option->argument ? option->argument : "");
    bool fresh_line = column >= HELP_COLUMN - 1;
    for (struct uavs_words words = {.rest = option->help}; uavs_words_next(&words);) {
        if (fresh_line || column + 1 + (int)words.length > LINE_WIDTH) {
            column = printf("\n") - 1;
            fresh_line = false;
        }
        int gap = column < HELP_COLUMN ? HELP_COLUMN - column : 1;
        column += printf("%*s%.*s", gap, "", (int)words.length, words.word);
    }
    printf("\n");
}

static bool verb_takes(const struct cli *cli, const struct cli_option *option)
{
    return !option->verbs || !cli->verb || uavs_words_find(option->verbs, cli->verb) >= 0;
}

static void print_help(const struct cli *cli, const struct table *table)
{
    printf("%s\nOptions:\n", cli->usage);
    for (size_t i = 0; i < table->count; i++) {
        if (verb_takes(cli, &table->options[i])) {
            print_option(&table->options[i]);
        }
    }
    printf("\nExamples:\n%s\nThe manual is `man %s`.\n", cli->examples,
           cli->manual ? cli->manual : cli->name);
}

static void append(struct cli *cli, struct cli_list *list, const char *item)
{
    size_t nplaces = list->count;
    int *place = UAVS_APPEND(&cli->arena, list->places, nplaces);
    const char **slot = UAVS_APPEND(&cli->arena, list->items, list->count);
    if (!place || !slot) {
        cli_usage_error(cli, "out of memory");
    }
    *place = optind;
    *slot = item;
}

static _Noreturn void refuse_option(struct cli *cli, const struct table *table, const char *given)
{
    if (optopt >= FIRST_CODE) {
        cli_usage_error(cli, "--%s takes no value", table->options[optopt - FIRST_CODE].name);
    }
    if (optopt != 0) {
        cli_usage_error(cli, "unknown option -%c", optopt);
    }
    const char *name = uavs_arena_bytes(&cli->arena, given + 2, strcspn(given + 2, "="));
    struct uavs_nearest nearest = {.wanted = name ? name : ""};
    if (cli->sibling && uavs_words_find(cli->siblings_options, nearest.wanted) >= 0) {
        cli_usage_error(cli, "unknown option --%s; it is one of %s", nearest.wanted, cli->sibling);
    }
    for (size_t i = 0; i < table->count; i++) {
        uavs_nearest_offer(&nearest, table->options[i].name);
    }
    cli_usage_error(cli, "unknown option --%s; the nearest is --%s", nearest.wanted, nearest.best);
}

static void take_option(struct cli *cli, struct table *table, int code)
{
    for (size_t i = 0; i < table->count; i++) {
        const struct cli_option *option = &table->options[i];
        if (code != FIRST_CODE + (int)i && code != option->letter) {
            continue;
        }
        table->seen[i] = true;
        if (option->flag) {
            *option->flag = true;
        } else if (option->text) {
            *option->text = optarg;
        } else {
            append(cli, option->list, optarg);
        }
    }
}

static void read_arguments(struct cli *cli, struct table *table, int argc, char **argv)
{
    enum { OPERAND = 1 }; /* getopt's code for one, given the leading '-' */
    struct option longs[MOST_OPTIONS + 1] = {{0}};
    char letters[2 * MOST_OPTIONS + 3] = "-:";
    size_t nletters = strlen(letters);
    for (size_t i = 0; i < table->count; i++) {
        const struct cli_option *option = &table->options[i];
        longs[i] = (struct option){option->name, option->argument ? required_argument : no_argument,
                                   NULL, FIRST_CODE + (int)i};
        if (option->letter) {
            letters[nletters++] = option->letter;
            if (option->argument) {
                letters[nletters++] = ':';
            }
        }
    }

    for (int code, at = optind; (code = getopt_long(argc, argv, letters, longs, NULL)) != -1;
         at = optind) {
        /* An abbreviation could come to mean another option in a later release. */
        const char *name = code >= FIRST_CODE ? longs[code - FIRST_CODE].name : NULL;
        if (name && strcspn(argv[at] + 2, "=") != strlen(name)) {
            optopt = 0;
            refuse_option(cli, table, argv[at]);
        } else if (code == '?') {
            refuse_option(cli, table, argv[optind - 1]);
        } else if (code == ':') {
            cli_usage_error(cli, "%s needs a value", argv[optind - 1]);
        } else if (code == OPERAND) {
            append(cli, &cli->operands, optarg);
        } else {
            take_option(cli, table, code);
        }
    }
    while (optind < argc) {
        append(cli, &cli->operands, argv[optind++]);
    }
}

static void take_verb(struct cli *cli)
{
    cli->verb = *cli->operands.items++;
    cli->operands.places++;
    cli->operands.count--;
    if (uavs_words_find(cli->verbs, cli->verb) < 0) {
        struct uavs_nearest nearest = {.wanted = cli->verb};
        uavs_nearest_offer_words(&nearest, cli->verbs);
        bool is_file = strchr(cli->verb, '.') && access(cli->verb, F_OK) == 0;
        cli_usage_error(cli, "unknown subcommand \"%s\"%s; %s", cli->verb,
                        is_file ? ", as files come after it" : "", uavs_nearest_hint(&nearest));
    }
}

static bool takes_next(const struct cli *cli, const char *given)
{
    bool is_long = given[1] == '-';
    for (size_t i = 0; i < cli->noptions; i++) {
        if (is_long && strcmp(given + 2, cli->options[i].name) == 0) {
            return cli->options[i].argument;
        }
    }
    if (is_long) {
        return !strchr(given, '=') && uavs_words_find("strict quiet help version", given + 2) < 0;
    }
    return strlen(given + 1 + strspn(given + 1, "qh")) == 1;
}

const char *cli_first_operand(const struct cli *cli, int argc, char **argv)
{
    for (int i = 1; i < argc; i += takes_next(cli, argv[i]) ? 2 : 1) {
        if (argv[i][0] != '-' || argv[i][1] == '\0') {
            return argv[i];
        }
    }
    return NULL;
}

/* The first file that we opened would take a closed stream's number, and receive what is printed.
 * Opened the wrong way round, /dev/null fails as the closed stream did. */
static void plug_closed_streams(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
        if (fcntl(fd, F_GETFD) < 0) {
            (void)open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY);
        }
    }
}

void cli_parse(struct cli *cli, int argc, char **argv)
{
    plug_closed_streams();
    (void)uavs_c_locale_enter(); /* for good, whatever a plug-in's libraries set */
    gsl_set_error_handler_off();
    signal(SIGXFSZ, SIG_IGN); /* A file too large is then an error that we can report. */

    bool help = false;
    bool version = false;
    const struct cli_option common[] = {
        {"strict", .help = "treat warnings as errors", .flag = &cli->strict},
        {"quiet", 'q', .help = "print no warnings, remarks or progress", .flag = &cli->quiet},
        {"help", 'h', .help = "print this help", .flag = &help},
        {"version", .help = "print the version", .flag = &version},
    };
    struct table table = {.count = cli->noptions + UAVS_COUNT(common)};
    for (size_t i = 0; i < table.count; i++) {
        table.options[i] = i < cli->noptions ? cli->options[i] : common[i - cli->noptions];
    }

    read_arguments(cli, &table, argc, argv);
    if (cli->verbs && cli->operands.count > 0) {
        take_verb(cli);
    }
    if (help || version) {
        if (help) {
            print_help(cli, &table);
        } else {
            printf("%s %s\n", cli->name, UAVS_VERSION);
        }
        exit(cli_finish(cli, CLI_DONE));
    }
    if (cli->verbs && !cli->verb) {
        cli_usage_error(cli, "give a subcommand: %s", cli->verbs);
    }
    for (size_t i = 0; i < table.count; i++) {
        if (table.seen[i] && !verb_takes(cli, &table.options[i])) {
            cli_usage_error(cli, "--%s does not apply to %s; it is for: %s", table.options[i].name,
                            cli->verb, table.options[i].verbs);
        }
    }
}

void *cli_alloc(struct cli *cli, size_t count, size_t size)
{
    void *room = uavs_arena_alloc(&cli->arena, count, size);
    if (!room) {
        cli_usage_error(cli, "out of memory");
    }
    return room;
}

const char *cli_copy(struct cli *cli, const char *text, size_t length)
{
    return memcpy(cli_alloc(cli, length + 1, 1), text, length);
}

uint64_t cli_whole(struct cli *cli, const char *option, const char *text, uint64_t min,
                   uint64_t max)
{
    char *end;
    errno = 0;
    uint64_t number = strtoull(text, &end, 10);
    if (*text < '0' || *text > '9' || *end || errno || number < min || number > max) {
        cli_usage_error(cli,
                        "%s cannot be \"%s\"; give a whole number from %" PRIu64 " to %" PRIu64,
                        option, text, min, max);
    }
    return number;
}

double cli_quantity(const char *text, const char *unit)
{
    struct uavs_quantity quantity;
    double number;
    bool read = uavs_quantity_parse(text, &quantity) && uavs_quantity_in(quantity, unit, &number);
    return read && isfinite(number) ? number : NAN;
}

double cli_duration(struct cli *cli, const char *option, const char *text)
{
    double time_s = cli_quantity(text, "s");
    if (!(time_s > 0)) {
        cli_usage_error(cli, "%s \"%s\": give a time above 0, as 90s or 10min", option, text);
    }
    return time_s;
}

double cli_speed(struct cli *cli, const char *text)
{
    const double slowest = 1e-6, fastest = 1e9;
    double speed;
    const char *end = uavs_number_scan(text, &speed);
    if (!end || (*end && strcmp(end, "x") != 0) || speed < slowest || speed > fastest) {
        cli_usage_error(
            cli, "--speed \"%s\": give a multiple of real time above 0, as 1, 0.5 or 20", text);
    }
    return speed;
}

struct uavs_override *cli_overrides(struct cli *cli, const char *option, struct cli_list list)
{
    struct uavs_override *overrides = cli_alloc(cli, list.count, sizeof *overrides);
    for (size_t i = 0; i < list.count; i++) {
        const char *item = list.items[i];
        size_t length = strcspn(item, "=");
        if (length == 0 || item[length] == '\0') {
            cli_usage_error(cli, "%s cannot be \"%s\"; write NAME=VALUE", option, item);
        }
        const char *name = cli_copy(cli, item, length);
        overrides[i] = (struct uavs_override){name, item + length + 1};
    }
    return overrides;
}

struct cli_list cli_words(struct cli *cli, struct cli_list values)
{
    static const char separators[] = ", ";
    struct cli_list words = {0};
    for (size_t i = 0; i < values.count; i++) {
        for (const char *rest = values.items[i]; *(rest += strspn(rest, separators));) {
            size_t length = strcspn(rest, separators);
            const char *word = cli_copy(cli, rest, length);
            append(cli, &words, word);
            rest += length;
        }
    }
    return words;
}
