#include "cli/rerun.h"

#include <inttypes.h>
#include <string.h>

#include "api/rerun/verify.h"

void cli_rerun_check_options(struct cli *cli, const struct cli_flight *flight)
{
    const struct {
        bool given;
        const char *name;
    } fixed[] = {
        {cli->operands.count > 0, "the scenario"},
        {flight->sets.count > 0, "--set"},
        {flight->seed, "--seed"},
        {flight->replication, "--rep"},
        {flight->design, "--design"},
        {flight->batch_size, "-n"},
        {flight->twins.count > 0, "--twin"},
        {flight->log_options.maps.count > 0, "--map"},
        {flight->log_options.offsets.count > 0, "--offset"},
        {flight->fork_at, "--fork-at"},
        {flight->futures, "--futures"},
        {flight->prune, "--prune"},
        {flight->from, "--from"},
        {flight->reseed, "--reseed"},
        {flight->nodes.free_running, "--free-running"},
    };
    for (size_t i = 0; i < UAVS_COUNT(fixed); i++) {
        if (fixed[i].given) {
            cli_usage_error(cli, "--rerun takes all that makes the run from its file; leave out %s",
                            fixed[i].name);
        }
    }
    if (uavs_would_replace(flight->rerun, flight->output) ||
        uavs_would_replace(flight->rerun, flight->snapshot)) {
        cli_usage_error(cli, "the output would replace %s; give it another name", flight->rerun);
    }
}

static enum uavs_status open_run(struct cli_rerun *again, struct cli *cli,
                                 const struct cli_flight *flight)
{
    const struct uavs_results *stored = &again->stored;
    again->run = flight->run ? cli_whole(cli, "--run", flight->run, 0, INT64_MAX) : 0;
    UAVS_TRY(uavs_results_open(&again->stored, flight->rerun, &cli->err));
    if (stored->unrepeatable) {
        return uavs_fail(&cli->err, UAVS_EINPUT, UAVS_IN_FILE(stored->source),
                         "its run was %s, and so is not repeatable; fly its scenario "
                         "again without --free-running or --mavlink",
                         stored->unrepeatable);
    }
    struct uavs_run_span span = uavs_stored_span(stored);
    if (!flight->run && span.end - span.first > 1) {
        return uavs_fail(&cli->err, UAVS_EINPUT, UAVS_IN_FILE(stored->source),
                         "it has several runs; give --run from %" PRIu64 " to %" PRIu64, span.first,
                         span.end - 1);
    }
    again->run = flight->run ? again->run : span.first;
    return uavs_run_text(&stored->failures, again->run, "message", &cli->arena, &again->failure,
                         &cli->err);
}

void cli_rerun_prepare(struct cli_rerun *again, struct cli *cli, const struct cli_flight *flight,
                       struct uavs_study *study)
{
    if (open_run(again, cli, flight) != UAVS_OK) {
        return;
    }
    if (again->failure) {
        uavs_warn(&cli->err, UAVS_IN_FILE(again->stored.source),
                  "run %" PRIu64 " is stored as failed: %s", again->run, again->failure);
    }
    again->rerun =
        (struct uavs_rerun){&again->stored, flight->resources.items, flight->resources.count,
                            flight->output, .embeds = flight->embed && flight->output};
    if (uavs_rerun_one(&again->rerun, study, again->run, &again->renumbered, &cli->err) !=
        UAVS_OK) {
        return;
    }
    const struct uavs_provenance *provenance = &study->provenance;
    bool replaces = provenance->resumption.path &&
                    uavs_would_replace(provenance->resumption.path, flight->snapshot);
    for (size_t i = 0; i < provenance->nlogs; i++) {
        replaces |= uavs_would_replace(provenance->logs[i].log.path, flight->snapshot);
    }
    if (replaces) {
        uavs_error_add(&cli->err, false, UAVS_IN_FILE(flight->snapshot),
                       "the stored run needs this file; give --snapshot another name");
    }
}

/* Why the file has no row for the run. */
static const char *absence_of(const struct cli_rerun *again)
{
    const struct uavs_results *stored = &again->stored;
    struct uavs_run_key key = uavs_run_key(&stored->forks, stored->ncells, again->run);
    if (again->failure) {
        return "had failed";
    }
    if (stored->scope.shards > 0 && !uavs_scope_holds(&stored->scope, stored->ncells, key)) {
        return "is of another shard";
    }
    return stored->pruned > 0 && key.forked ? "was pruned" : "was not flown";
}

enum cli_exit cli_rerun_judge(struct cli_rerun *again, struct cli *cli,
                              const struct uavs_results *fresh)
{
    const struct uavs_stored_run pair[] = {{&again->stored, again->run},
                                           {fresh, again->renumbered}};
    struct uavs_where at = UAVS_IN_FILE(again->stored.source);
    struct uavs_check check;
    fflush(stdout); /* so that the verdict comes last; cli_finish checks it */
    if (uavs_check_run(pair, &cli->arena, &check, &cli->err) != UAVS_OK) {
        return CLI_TROUBLE;
    }
    if (again->renumbered != again->run) {
        cli_remark(cli, "In these results, run %" PRIu64 " is run %" PRIu64 ".", again->run,
                   again->renumbered);
    }
    if (check.fingerprints[0] && check.mismatch) {
        const char *release = uavs_release_note(&again->stored, &cli->arena);
        uavs_error_add(&cli->err, false, at, "mismatch of run %" PRIu64 " with its rerun: %s; %s",
                       again->run, check.mismatch, release ? release : "");
        return CLI_NEGATIVE;
    }
    if (!check.fingerprints[1]) {
        uavs_error_add(&cli->err, false, at, "run %" PRIu64 ": %s", again->run, check.mismatch);
        return CLI_TROUBLE;
    }
    if (check.fingerprints[0] && strcmp(check.fingerprints[0], check.fingerprints[1]) != 0) {
        cli_remark(cli, "Run %" PRIu64 " has the values that uavs %.20s stored.", again->run,
                   again->stored.version);
    } else if (check.fingerprints[0]) {
        cli_remark(cli, "Run %" PRIu64 " matches the stored one: fingerprint %s.", again->run,
                   check.fingerprints[1]);
    } else {
        cli_remark(cli, "Run %" PRIu64 " %s, so there is no stored fingerprint to compare.",
                   again->run, absence_of(again));
    }
    return CLI_DONE;
}

void cli_rerun_free(struct cli_rerun *again)
{
    uavs_rerun_free(&again->rerun);
    uavs_results_close(&again->stored);
}
