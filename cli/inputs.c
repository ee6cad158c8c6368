#include "cli/inputs.h"

#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/version.h"
#include "cli/live.h"
#include "cli/orders.h"
#include "scenarios/load.h"
#include "store/snapshot.h"
#include "study/splitting.h"
#include "twin/attach.h"

static const char bare_scenario[] =
    "<scenario version=\"1\" name=\"replay\"><twin id=\"fleet\"/></scenario>\n";

static void take_scenario(struct cli *cli, struct cli_inputs *inputs, const char *path)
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
        cli_usage_error(cli, "give one scenario, not also \"%s\"", path);
    }
    inputs->scenario = path;
}

/* A shell's glob leaves all but the first log of `--twin *.tlog` as operands. Gives the logs in the
 * order of the command line. */
static struct cli_list sort_operands(struct cli *cli, struct cli_list twins,
                                     struct cli_inputs *inputs)
{
    struct cli_list operands = cli->operands;
    size_t most = twins.count + operands.count + 1;
    struct cli_list logs = {.items = uavs_arena_alloc(&cli->arena, most, sizeof *logs.items),
                            .places = uavs_arena_alloc(&cli->arena, most, sizeof *logs.places)};
    if (!logs.items || !logs.places) {
        cli_usage_error(cli, "out of memory");
    }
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
                          const struct cli_inputs *inputs)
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
                          const struct cli_inputs *inputs)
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

struct cli_inputs cli_inputs_named(struct cli *cli, const struct cli_flight *flight)
{
    struct cli_inputs inputs = {.embed_in = flight->embed && flight->output ? &cli->arena : NULL};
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

static enum uavs_status load_scenario(struct cli_inputs *inputs, const struct uavs_study *study,
                                      struct uavs_error *err)
{
    const struct uavs_override *sets = study->provenance.overrides;
    size_t nsets = study->provenance.noverrides;
    const struct uavs_snapshot *snapshot = study->snapshot;
    if (inputs->scenario) {
        return uavs_scenario_load(&inputs->spec, inputs->scenario, study->registry, sets, nsets,
                                  err);
    }
    if (snapshot) {
        return uavs_scenario_recall(&inputs->spec, snapshot->resources, snapshot->nresources,
                                    study->registry, sets, nsets, err);
    }
    return uavs_scenario_parse(&inputs->spec, "(no scenario)", bare_scenario, study->registry, sets,
                               nsets, err);
}

static enum uavs_status note_logs(const struct cli_inputs *inputs, struct cli *cli,
                                  struct uavs_provenance *provenance)
{
    struct uavs_log_note *notes = uavs_arena_alloc(&cli->arena, inputs->nlogs, sizeof *notes);
    if (!notes) {
        return uavs_no_memory(&cli->err);
    }
    for (size_t i = 0; i < inputs->nlogs; i++) {
        notes[i].log = inputs->logs[i];
        UAVS_TRY(uavs_file_note(&notes[i].file, notes[i].log.path, inputs->embed_in, &cli->err));
    }
    provenance->logs = notes;
    provenance->nlogs = inputs->nlogs;
    return UAVS_OK;
}

static enum uavs_status read_logs(struct cli_inputs *inputs, struct cli *cli,
                                  struct uavs_study *study)
{
    const struct uavs_snapshot *snapshot = study->snapshot;
    if (inputs->live) {
        return cli_live_attach(inputs->live, inputs, study);
    }
    if (snapshot && inputs->nlogs == 0) {
        /* Of the two errors for missing logs, this one names them. */
        UAVS_TRY(uavs_snapshot_check_spec(snapshot, &inputs->spec, &cli->err));
    }
    UAVS_TRY(uavs_twin_attach(&inputs->spec, &inputs->recording, inputs->logs, inputs->nlogs,
                              &cli->err));
    if (snapshot && inputs->nlogs > 0) {
        UAVS_TRY(uavs_snapshot_check_spec(snapshot, &inputs->spec, &cli->err));
    }
    return note_logs(inputs, cli, &study->provenance);
}

static enum uavs_status open_snapshot(struct cli_inputs *inputs, struct cli *cli,
                                      const struct cli_flight *flight, struct uavs_study *study)
{
    struct uavs_snapshot *snapshot = uavs_arena_alloc(&cli->arena, 1, sizeof *snapshot);
    if (!snapshot) {
        return uavs_no_memory(&cli->err);
    }
    UAVS_TRY(uavs_snapshot_open(snapshot, flight->from, &cli->err));
    inputs->snapshot = snapshot;
    if (strcmp(snapshot->version, UAVS_VERSION) != 0) {
        cli_remark(
            cli,
            "uavs %.20s took %s. It goes on under the models of %s, and so may end differently.",
            snapshot->version, snapshot->source, UAVS_VERSION);
    }
    uavs_study_resume(study, snapshot, flight->from, flight->reseed);
    return uavs_file_note(&study->provenance.resumption.file, flight->from, inputs->embed_in,
                          &cli->err);
}

bool cli_inputs_read(struct cli_inputs *inputs, struct cli *cli, const struct cli_flight *flight,
                     struct uavs_study *study)
{
    struct uavs_error *err = &cli->err;
    if (flight->from && open_snapshot(inputs, cli, flight, study) != UAVS_OK) {
        return false;
    }
    load_scenario(inputs, study, err);
    study->provenance.embeds = inputs->embed_in != NULL;
    if (inputs->scenario) {
        uavs_scenario_check_output(&inputs->spec, inputs->scenario, flight->output, err);
        uavs_scenario_check_output(&inputs->spec, inputs->scenario, flight->snapshot, err);
    }
    return inputs->spec.root && cli_orders_check(cli, flight, inputs) == UAVS_OK &&
           read_logs(inputs, cli, study) == UAVS_OK;
}

void cli_inputs_free(struct cli_inputs *inputs)
{
    uavs_spec_free(&inputs->spec);
    uavs_recording_free(&inputs->recording);
    if (inputs->snapshot) {
        uavs_snapshot_close(inputs->snapshot);
    }
}
