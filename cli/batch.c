#include "cli/batch.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "api/batch/forecast.h"
#include "api/batch/rounds.h"
#include "base/file.h"

static void read_shard(struct cli *cli, const char *text, struct uavs_scope *scope)
{
    size_t length = strcspn(text, "/");
    const char *index = cli_copy(cli, text, length);
    if (!text[length]) {
        cli_usage_error(cli, "--shard \"%s\": write I/N, as 0/8 for the first of eight", text);
    }
    scope->shards = cli_whole(cli, "--shard's count", text + length + 1, 1, UAVS_MOST_SHARDS);
    scope->shard = cli_whole(cli, "--shard's index", index, 0, scope->shards - 1);
}

static const char *join(struct cli *cli, struct cli_list words)
{
    const char *joined = "";
    for (size_t i = 0; joined && i < words.count; i++) {
        joined = uavs_arena_printf(&cli->arena, "%s%s%s", joined, i ? " " : "", words.items[i]);
    }
    if (!joined) {
        cli_usage_error(cli, "out of memory");
    }
    return joined;
}

void cli_batch_read_options(struct cli *cli, const struct cli_flight *flight,
                            struct uavs_study *study)
{
    if (flight->shard && flight->untils.count > 0) {
        cli_usage_error(cli, "--until needs all of a cell's runs, and a shard has only some; find "
                             "a number with a small batch, and give the shards -n");
    }
    if (flight->shard && !flight->output && !flight->dry_run) {
        cli_usage_error(cli, "a shard is for merging; add -o PART");
    }
    if (flight->shard) {
        read_shard(cli, flight->shard, &study->provenance.scope);
    }
    study->provenance.scope.until = flight->untils.count > 0 ? join(cli, flight->untils) : NULL;
    study->timeout_s = flight->timeout ? cli_duration(cli, "--timeout", flight->timeout) : 0;
}

bool cli_batch_check_design(struct cli *cli, const struct uavs_study *study)
{
    const char *design = study->provenance.design.name;
    if (study->provenance.scope.until && uavs_words_find("random sobol", design) < 0) {
        uavs_error_add(&cli->err, false, UAVS_NOWHERE,
                       "--until may stop anywhere, and the design %s holds only as a whole; use "
                       "--design random or sobol",
                       design);
    }
    const double most_runs = 1e12;
    double runs = (double)study->sweeps->ncells * (double)study->provenance.replications;
    if (runs > most_runs && !study->provenance.scope.until) {
        uavs_error_add(&cli->err, false, UAVS_NOWHERE,
                       "%zu cells of %" PRIu64 " replications make %.0f runs; use fewer values or "
                       "a smaller -n, for at most %.0f",
                       study->sweeps->ncells, study->provenance.replications, runs, most_runs);
        return false;
    }
    return true;
}

struct scale {
    double size;
    const char *unit;
};

/* To two digits, in the largest unit that it has one and a half of. */
static void add_amount(struct uavs_text *text, double amount, const struct scale *scales)
{
    while (scales[1].unit && amount >= 1.5 * scales[1].size) {
        scales++;
    }
    double scaled = fmax(amount / scales->size, 0.1);
    double step = pow(10, floor(log10(scaled)) - 1);
    uavs_text_printf(text, "%.10g %s", round(scaled / step) * step, scales->unit);
}

static void describe_cost(struct uavs_text *text, const struct uavs_dry_run *forecast,
                          uint64_t runs, size_t workers)
{
    static const struct scale times[] = {
        {1, "s"}, {60, "min"}, {3600, "h"}, {86400, "days"}, {0, NULL}};
    static const struct scale sizes[] = {
        {1e3, "kB"}, {1e6, "MB"}, {1e9, "GB"}, {1e12, "TB"}, {0, NULL}};
    const char *about = forecast->cut_short ? "more than" : "about";
    workers = runs < workers ? runs + !runs : workers;
    uavs_text_printf(text, "Time: %s ", about);
    add_amount(text, forecast->run_s * ceil((double)runs / (double)workers), times);
    uavs_text_printf(text, " with %zu worker%s.\nDisk: %s ", workers, uavs_plural(workers), about);
    add_amount(text, forecast->run_bytes * (double)runs, sizes);
    uavs_text_printf(text,
                     " of journal, and up to as much again for the results.\n"
                     "Both are from a sample of %" PRIu64 " run%s.",
                     forecast->flown, uavs_plural(forecast->flown));
}

enum cli_exit cli_batch_dry_run(struct cli *cli, const struct cli_flight *flight,
                                struct uavs_study *study, size_t workers, enum uavs_format format)
{
    struct uavs_names targets = {flight->untils.items, flight->untils.count};
    if ((flight->output && uavs_output_check(flight->output, &cli->err) != UAVS_OK) ||
        (targets.count > 0 &&
         uavs_until_check(*study, targets, &cli->arena, &cli->err) != UAVS_OK)) {
        return CLI_TROUBLE;
    }
    const struct uavs_provenance *provenance = &study->provenance;
    struct uavs_table table = {.out = stdout, .format = format};
    struct uavs_dry_run forecast;
    uavs_study_complete(study);
    uint64_t runs = uavs_cells_table(provenance, &table);
    if (uavs_table_finish(&table, &cli->err) != UAVS_OK || fflush(stdout) != 0 ||
        uavs_study_forecast(study, &forecast, &cli->err) != UAVS_OK) {
        return CLI_TROUBLE;
    }
    struct uavs_text text = {0};
    uavs_text_printf(&text, "%s%" PRIu64 " run%s in %zu cell%s.\n",
                     provenance->scope.until || provenance->forks.prunes ? "At most " : "", runs,
                     uavs_plural(runs), provenance->ncells, uavs_plural(provenance->ncells));
    describe_cost(&text, &forecast, runs, workers);
    if (format == UAVS_FORMAT_TABLE) {
        printf("\n%s\n", uavs_text_of(&text));
    } else {
        cli_remark(cli, "%s", uavs_text_of(&text));
    }
    uavs_text_free(&text);
    if (forecast.failed > 0) {
        uavs_warn(&cli->err, UAVS_NOWHERE,
                  "%" PRIu64 " of the sample's runs failed; fly a small batch to see why",
                  forecast.failed);
    }
    return CLI_DONE;
}

void cli_batch_resume_command(struct uavs_text *command, const struct cli *cli,
                              const struct cli_flight *flight, const char *more)
{
    const char *resume = flight->resume || flight->merges ? "" : " --resume";
    char *const *word = flight->arguments + 1;
    uavs_text_add(command, cli->name);
    for (; *word && strcmp(*word, "--") != 0; word++) {
        uavs_text_add(command, " ");
        uavs_shell_word(command, *word);
    }
    uavs_text_printf(command, "%s%s", resume, more);
    for (; *word; word++) {
        uavs_text_add(command, " ");
        uavs_shell_word(command, *word);
    }
}

void cli_batch_offer_resume(const struct cli *cli, const struct cli_flight *flight)
{
    struct uavs_text command = {0};
    cli_batch_resume_command(&command, cli, flight, "");
    fprintf(stderr, "%s: the finished runs are kept in a journal; to go on:\n  %s\n", cli->name,
            uavs_text_of(&command));
    uavs_text_free(&command);
}
