#include "cli/flight_checks.h"

#include <string.h>
#include <unistd.h>

#include "base/file.h"

void cli_flight_check_combinations(struct cli *cli, const struct cli_flight *flight)
{
    const struct {
        bool senseless;
        const char *message;
    } rules[] = {
        {flight->futures && !flight->fork_at,
         "--futures counts the futures of a fork; add --fork-at TIMES, or use --set "
         "decision.futures=N for a running decision"},
        {flight->prune && !flight->fork_at,
         "--prune stops the branches of a fork; add --fork-at TIMES"},
        {flight->timing && flight->twins.count == 0 && !flight->rerun,
         "--timing measures twins; add --twin LOG"},
        {flight->mavlink && flight->twins.count > 0,
         "--mavlink stands in for real vehicles, and --twin follows them; give each a run of its "
         "own"},
        {flight->decisions && flight->rerun,
         "--decisions needs a replay; give the scenario, and --twin the recording"},
        {flight->mavlink_every && !flight->mavlink,
         "--mavlink-every spaces the reports of simulated vehicles; add --mavlink ADDRESS"},
        {flight->snapshot && !flight->snapshot_at, "--snapshot needs a time; add --snapshot-at T"},
        {flight->snapshot_at && !flight->snapshot,
         "--snapshot-at needs a file; add --snapshot FILE"},
        {flight->reseed && !flight->from,
         "--reseed applies to a snapshot; add --from FILE, or choose the luck with --seed"},
        {flight->from && !flight->reseed && (flight->seed || flight->replication),
         "--from continues with the snapshot's own luck; add --reseed, or leave out --seed and "
         "--rep"},
        {flight->from && flight->sets.count > 0,
         "a snapshot holds its settings; give --set to the run that takes it"},
        {flight->run && !flight->rerun,
         "--run chooses a stored run; add --rerun RESULTS, or choose a replication with --rep"},
        {flight->resources.count > 0 && !flight->rerun && !flight->merges,
         "--resources finds the logs of a stored run; add --rerun RESULTS"},
        {flight->embed && strcmp(flight->embed, "all") != 0,
         "--embed takes only \"all\"; without it, logs and snapshots are stored by name"},
    };
    for (size_t i = 0; i < UAVS_COUNT(rules); i++) {
        if (rules[i].senseless) {
            cli_usage_error(cli, "%s", rules[i].message);
        }
    }
}

void cli_flight_check_nodes(struct cli *cli, const struct cli_flight *flight,
                            const struct uavs_node *node, size_t workers, size_t addresses)
{
    const char *refused = flight->slurm          ? "--slurm"
                          : flight->untils.count ? "--until"
                          : flight->dry_run      ? "--dry-run"
                                                 : NULL;
    if (refused) {
        uavs_error_add(&cli->err, false, node->where,
                       "node %s must join one sitting of runs that are known beforehand; leave out "
                       "%s",
                       uavs_node_text(node, "id"), refused);
    }
    if (workers == 0 && addresses > 1) {
        uavs_error_add(&cli->err, false, UAVS_NOWHERE,
                       "all of a run's nodes join at one address; give --listen once");
    } else if (workers > 0 && flight->jobs && workers != addresses) {
        uavs_error_add(&cli->err, false, UAVS_NOWHERE,
                       "each worker needs nodes of its own; in place of -j, give --listen once for "
                       "each");
    }
}

static void protect_key(struct cli *cli, const struct cli_flight *flight, const char *key)
{
    const char *outputs[] = {flight->output, flight->snapshot, flight->decisions};
    for (size_t i = 0; key && i < UAVS_COUNT(outputs); i++) {
        if (uavs_would_replace(key, outputs[i])) {
            cli_usage_error(cli, "the output would replace the key %s; give it another name", key);
        }
    }
}

bool cli_flight_check_outputs(struct cli *cli, const struct cli_flight *flight)
{
    protect_key(cli, flight, flight->nodes.key);
    protect_key(cli, flight, flight->live.key);
    bool results_stream = flight->output && uavs_is_standard_output(flight->output);
    bool snapshot_streams = flight->snapshot && uavs_is_standard_output(flight->snapshot);
    if (results_stream && snapshot_streams) {
        cli_usage_error(cli, "only one of -o and --snapshot can be standard output");
    }
    bool streams = results_stream || snapshot_streams;
    if (flight->slurm && (!flight->output || results_stream)) {
        cli_usage_error(cli, "--slurm needs a file that all nodes can see; give it -o OUT");
    }
    if (streams && isatty(STDOUT_FILENO)) {
        cli_usage_error(cli, "HDF5 is not for a terminal; give %s a file, or pipe it to %s",
                        results_stream ? "-o" : "--snapshot",
                        results_stream ? "uavs-stats" : "uavs-run --from -");
    }
    cli_check_extension(
        cli, flight->output, "h5 hdf5",
        "HDF5; end it with .h5, and have uavs-stats make tables and figures of that");
    if (flight->trace && !flight->output) {
        uavs_warn(&cli->err, UAVS_NOWHERE, "without -o no trace is kept; add -o FILE");
    }
    if (flight->embed && !flight->output) {
        uavs_warn(&cli->err, UAVS_NOWHERE, "without -o nothing is embedded; add -o FILE");
    }
    if (flight->timing && !flight->output) {
        uavs_warn(&cli->err, UAVS_NOWHERE, "without -o no timing is kept; add -o FILE");
    }
    return streams;
}
