#include "cli/inputs.h"

#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/version.h"
#include "cli/orders.h"
#include "scenarios/load.h"
#include "store/snapshot/snapshot.h"

static void take_scenario(struct cli *cli, struct uavs_inputs *inputs, const char *path)
{
    const char *suffix = strrchr(path, '.');
    if (suffix && uavs_words_find(".ulg .tlog .bin .BIN .log .csv", suffix) >= 0 &&
        !uavs_seems_scenario(path)) {
        cli_usage_error(cli, "%s is no scenario; to replay a flight log, write --twin %s", path,
                        path);
    }
    if (suffix && strcmp(suffix, ".h5") == 0 && !uavs_seems_scenario(path)) {
        cli_usage_error(cli,
                        "%s is no scenario; results are for uavs-stats or `uavs-run --rerun`, "
                        "and snapshots for `uavs-run --from`",
                        path);
    }
    if (inputs->scenario) {
        bool is_count = !path[strspn(path, "0123456789")];
        cli_usage_error(
            cli, "give one scenario, not also \"%s\"; %s", path,
            is_count ? "a number of replications goes after -n"
                     : "write a setting as NAME=VALUE, without spaces, after --set or --sweep");
    }
    inputs->scenario = path;
}

/* A shell's glob leaves all but the first log of `--twin *.tlog` as operands. Gives the logs in the
 * order of the command line. */
static struct cli_list sort_operands(struct cli *cli, struct cli_list twins,
                                     struct uavs_inputs *inputs)
{
    struct cli_list operands = cli->operands;
    size_t most = twins.count + operands.count;
    struct cli_list logs = {.items = cli_alloc(cli, most, sizeof *logs.items),
                            .places = cli_alloc(cli, most, sizeof *logs.places)};
    for (size_t twin = 0, operand = 0; twin < twins.count || operand < operands.count;) {
        bool is_twin = operand == operands.count ||
                       (twin < twins.count && twins.places[twin] < operands.places[operand]);
        const char *item = is_twin ? twins.items[twin] : operands.items[operand];
        int place = is_twin ? twins.places[twin++] : operands.places[operand++];
        if (!is_twin && (twins.count == 0 || uavs_seems_scenario(item))) {
            take_scenario(cli, inputs, item);
        } else {
            logs.items[logs.count] = item;
            logs.places[logs.count++] = place;
        }
    }
    return logs;
}

static void check_streams(struct cli *cli, const struct cli_flight *flight,
                          const struct uavs_inputs *inputs)
{
    size_t readers = (size_t)uavs_is_standard(inputs->scenario) + uavs_is_standard(flight->from);
    for (size_t i = 0; i < inputs->nlogs; i++) {
        readers += uavs_is_standard(inputs->logs[i].path);
    }
    if (readers > 1) {
        cli_usage_error(cli, "only one input can be standard input; give the others as files");
    }
    if (uavs_is_standard(inputs->scenario) && isatty(STDIN_FILENO)) {
        cli_usage_error(cli, "give a scenario file; `uavs-scenario new` prints one to start from");
    }
}

static void protect(struct cli *cli, const char *input, const char *option, const char *output)
{
    if (input && uavs_would_replace(input, output)) {
        cli_usage_error(cli, "%s would replace the input %s; give it another name", option, input);
    }
}

/* --snapshot may replace --from, which moves a checkpoint on. */
static void check_outputs(struct cli *cli, const struct cli_flight *flight,
                          const struct uavs_inputs *inputs)
{
    for (size_t i = 0; i < inputs->nlogs; i++) {
        protect(cli, inputs->logs[i].path, "-o", flight->output);
        protect(cli, inputs->logs[i].path, "--snapshot", flight->snapshot);
    }
    for (size_t i = 0; i < flight->plugins.count; i++) {
        protect(cli, flight->plugins.items[i], "--snapshot", flight->snapshot);
    }
    protect(cli, flight->from, "-o", flight->output);
    if (flight->snapshot && flight->output &&
        uavs_outputs_collide(flight->snapshot, flight->output)) {
        cli_usage_error(cli, "-o and --snapshot name one file; give each its own");
    }
}

struct uavs_inputs cli_inputs_named(struct cli *cli, const struct cli_flight *flight)
{
    struct uavs_inputs inputs = {.embeds = flight->embed && flight->output};
    cli_check_last_operand(cli, flight->output, "h5");
    struct cli_list logs = sort_operands(cli, flight->twins, &inputs);
    inputs.logs = cli_logs(cli, logs, &flight->log_options);
    inputs.nlogs = logs.count;
    if (!inputs.scenario && logs.count == 0 && !flight->from) {
        if (flight->is_batch) {
            cli_usage_error(cli,
                            "give a scenario file; `uavs-scenario new` prints one to start from");
        }
        inputs.scenario = "-";
    }
    check_streams(cli, flight, &inputs);
    check_outputs(cli, flight, &inputs);
    return inputs;
}

static void remark_on_release(const struct cli *cli, const struct uavs_snapshot *snapshot)
{
    if (snapshot && strcmp(snapshot->version, UAVS_VERSION) != 0) {
        cli_remark(
            cli,
            "uavs %.20s took %s. It goes on under the models of %s, and so may end differently.",
            snapshot->version, snapshot->source, UAVS_VERSION);
    }
}

bool cli_inputs_read(struct uavs_inputs *inputs, struct cli *cli, const struct cli_flight *flight,
                     struct cli_live *live, struct uavs_study *study)
{
    struct uavs_error *err = &cli->err;
    enum uavs_status resumed =
        flight->from ? uavs_inputs_resume(inputs, flight->from, flight->reseed, study, err)
                     : UAVS_OK;
    remark_on_release(cli, inputs->snapshot);
    if (resumed != UAVS_OK) {
        return false;
    }
    uavs_inputs_load(inputs, study, err);
    if (inputs->scenario) {
        uavs_scenario_check_output(&inputs->spec, inputs->scenario, flight->output, err);
        uavs_scenario_check_output(&inputs->spec, inputs->scenario, flight->snapshot, err);
    }
    bool is_live = cli_is_live(live);
    if (!inputs->spec.root || cli_orders_check(cli, flight, inputs, is_live) != UAVS_OK) {
        return false;
    }
    return (is_live ? cli_live_attach(live, inputs, study)
                    : uavs_inputs_attach(inputs, study, err)) == UAVS_OK;
}
