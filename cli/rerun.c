#include "cli/rerun.h"

#include <inttypes.h>
#include <string.h>

#include "analysis/listing.h"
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

void cli_rerun_prepare(struct uavs_repeat *repeat, struct cli *cli, const struct cli_flight *flight,
                       struct uavs_study *study)
{
    *repeat = (struct uavs_repeat){
        .path = flight->rerun,
        .run = flight->run ? cli_whole(cli, "--run", flight->run, 0, INT64_MAX) : UAVS_EVERY_RUN,
        .snapshot = flight->snapshot,
        .rerun = {.folders = flight->resources.items,
                  .nfolders = flight->resources.count,
                  .output = flight->output,
                  .embeds = flight->embed && flight->output},
    };
    uavs_repeat_open(repeat, study, &cli->err);
}

enum cli_exit cli_rerun_judge(const struct uavs_repeat *repeat, struct cli *cli,
                              const struct uavs_results *fresh)
{
    const struct uavs_stored_run pair[] = {{&repeat->stored, repeat->run},
                                           {fresh, repeat->renumbered}};
    struct uavs_where at = UAVS_IN_FILE(repeat->stored.source);
    struct uavs_check check;
    fflush(stdout); /* so that the verdict comes last; cli_finish checks it */
    if (uavs_check_run(pair, &cli->arena, &check, &cli->err) != UAVS_OK) {
        return CLI_TROUBLE;
    }
    if (repeat->renumbered != repeat->run) {
        cli_remark(cli, "In these results, run %" PRIu64 " is run %" PRIu64 ".", repeat->run,
                   repeat->renumbered);
    }
    if (check.fingerprints[0] && check.mismatch) {
        const char *release = uavs_release_note(&repeat->stored, &cli->arena);
        uavs_error_add(&cli->err, false, at, "mismatch of run %" PRIu64 " with its rerun: %s; %s",
                       repeat->run, check.mismatch, release ? release : "");
        return CLI_NEGATIVE;
    }
    if (!check.fingerprints[1]) {
        uavs_error_add(&cli->err, false, at, "run %" PRIu64 ": %s", repeat->run, check.mismatch);
        return CLI_TROUBLE;
    }
    if (check.fingerprints[0] && strcmp(check.fingerprints[0], check.fingerprints[1]) != 0) {
        cli_remark(cli, "Run %" PRIu64 " has the values that uavs %.20s stored.", repeat->run,
                   repeat->stored.version);
    } else if (check.fingerprints[0]) {
        cli_remark(cli, "Run %" PRIu64 " matches the stored one: fingerprint %s.", repeat->run,
                   check.fingerprints[1]);
    } else {
        cli_remark(cli, "Run %" PRIu64 " %s, so there is no stored fingerprint to compare.",
                   repeat->run, uavs_repeat_absence(repeat));
    }
    return CLI_DONE;
}
