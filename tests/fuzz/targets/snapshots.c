/* Two bytes of options, and then edits of a state in mid-flight, which is then flown on.
 *
 * Most inputs stay in memory, and meet only the audit that restoring ends with. The others are
 * written as a snapshot, so with the right checksum; its tables and attributes are then reshaped
 * through HDF5, whose own parser is not under test, and it is restored. */
#include <string.h>

#include "engine/soundness.h"
#include "engine/step.h"
#include "model/measure.h"
#include "store/snapshot/parts.h"
#include "store/snapshot/snapshot.h"
#include "tests/fuzz/reshape.h"
#include "tests/fuzz/scenario.h"
#include "tests/fuzz/scenes.h"

enum { THROUGH_FILE = 0xF1, FORKS = 1 }; /* the second byte; in the first, above the scene */
enum { MOST_EDITS = 6, TICKS_AFTER = 12 };

static struct scene {
    struct fuzz_stage stage;
    struct uavs_state *saved, *edited;
    struct uavs_parts parts;
} scenes[FUZZ_SCENES];

static void prepare(struct scene *scene)
{
    struct uavs_error err = {0};
    scene->stage.xml = fuzz_scenes[scene - scenes];
    scene->saved = fuzz_start(&scene->stage);
    scene->edited = uavs_state_alloc(scene->saved->graph);
    fuzz_require(scene->edited && fuzz_step(scene->saved, FUZZ_SCENE_TICKS, &err) == UAVS_OK &&
                 uavs_parts_list(&scene->parts, scene->saved));
}

enum { CLOCK, SPAWNED, ROWS, SET, SET_REAL, ADD, NUDGE, COPY, WAYS };

struct edit {
    uint64_t how, part, column, row, value;
};

static struct edit take_edit(struct fuzz_input *input)
{
    struct edit edit;
    edit.how = fuzz_take(input, 1) % WAYS;
    edit.part = fuzz_take(input, 1);
    edit.column = fuzz_take(input, 1);
    edit.row = fuzz_take(input, 1);
    edit.value = fuzz_take(input, sizeof edit.value);
    return edit;
}

static void edit_value(struct uavs_state *state, const struct uavs_part *part, struct edit edit)
{
    const struct uavs_part_column *column = &part->columns[edit.column % part->ncolumns];
    size_t nrows = uavs_part_rows(part, state);
    unsigned char *row = uavs_part_row(part, state, edit.row % nrows, false);
    if (!row) {
        return;
    }
    uint64_t word = edit.value + (edit.how == ADD ? uavs_part_word(row, column) : 0);
    if (edit.how == SET_REAL) {
        memcpy(&word, &(double){(int16_t)edit.value}, sizeof word);
    } else if (edit.how == NUDGE) {
        word = uavs_part_word(row, column) + (uint64_t)((int64_t)(edit.value % 5) - 2);
    } else if (edit.how == COPY) {
        word = uavs_part_word(uavs_part_row(part, state, edit.value % nrows, true), column);
    }
    memcpy(row + column->offset * sizeof word, &word, sizeof word);
}

static void edit_state(struct scene *scene, struct edit edit)
{
    struct uavs_state *state = scene->edited;
    const struct uavs_part *part = &scene->parts.parts[edit.part % scene->parts.nparts];
    size_t nrows = uavs_part_rows(part, state);
    if (edit.how == CLOCK) {
        int64_t *clocks[] = {&state->ticks, &state->now_ns, &state->fork.time_ns};
        *clocks[edit.column % UAVS_COUNT(clocks)] = (int64_t)(edit.value & INT64_MAX);
        state->fork.how = (enum uavs_forking)(edit.row % (UAVS_BLIND_FUTURE + 1));
    } else if (edit.how == SPAWNED && part->system) {
        state->groups[part->system->index].spawned = (uint32_t)edit.value;
    } else if (edit.how == ROWS && part->system) {
        state->groups[part->system->index].count = edit.row % (nrows + 1);
        for (size_t row = uavs_part_rows(part, state); row < nrows; row++) {
            memset(uavs_part_row(part, state, row, true), 0, sizeof(double)); /* its serial */
        }
    } else if (edit.how == ROWS) {
        struct uavs_pool *pool = &state->pools[part->pool];
        pool->count = edit.row < nrows ? edit.row : nrows;
        uavs_pool_extend(state, pool, edit.row >= nrows && nrows < pool->type->limit);
    } else if (nrows > 0 && part->ncolumns > 0) {
        edit_value(state, part, edit);
    }
}

/* A snapshot holds neither the caches nor the counts of vacant slots. */
static void forget_the_rest(struct scene *scene)
{
    for (size_t i = 0; i < scene->edited->graph->npools; i++) {
        scene->edited->pools[i].count *= !scene->edited->pools[i].type->cache;
    }
    for (const struct uavs_part *part = scene->parts.parts;
         part < scene->parts.parts + scene->parts.nparts; part++) {
        if (part->is_roster) {
            struct uavs_group *group = &scene->edited->groups[part->system->index];
            group->vacant = 0;
            for (size_t row = 0; row < group->count; row++) {
                group->vacant += !uavs_part_row(part, scene->edited, row, false);
            }
        }
    }
}

static enum uavs_status restore(struct scene *scene, const char *path, struct uavs_error *err)
{
    struct uavs_snapshot snapshot;
    UAVS_TRY(uavs_snapshot_open(&snapshot, path, err));
    enum uavs_status status = uavs_snapshot_check_spec(&snapshot, &scene->stage.spec, err);
    status = status == UAVS_OK ? uavs_snapshot_restore(&snapshot, scene->edited, err) : status;
    uavs_snapshot_close(&snapshot);
    return status;
}

static bool pass_through_file(struct scene *scene, struct fuzz_input reshapings)
{
    static const struct uavs_override set = {"clock.step", "20ms"};
    struct uavs_output output; /* in $TMPDIR, as HDF5 cannot open a file without a name */
    struct uavs_error err = {0};
    fuzz_require(uavs_output_open(&output, "-", &err) == UAVS_OK);
    fuzz_require(fuzz_verdict(
        uavs_snapshot_write(&output, scene->edited, &scene->stage.spec, &set, 1, &err), &err));
    fuzz_reshape(output.temp_path, reshapings);
    bool restored = fuzz_verdict(restore(scene, output.temp_path, &err), &err);
    uavs_output_discard(&output);
    return restored;
}

static bool is_sound(struct uavs_state *state)
{
    struct uavs_flaw flaw;
    struct uavs_error err = {0};
    enum uavs_status status = uavs_state_audit(state, &flaw);
    return fuzz_verdict(
        status == UAVS_OK ? status : uavs_fail(&err, status, UAVS_NOWHERE, "%s", flaw.text), &err);
}

static void read_note(void *context, const struct uavs_self *self, const char *kind,
                      const char *detail)
{
    (void)context;
    fuzz_require(strlen(uavs_entity_name(self).text) + strlen(kind) + strlen(detail) > 0);
}

static enum uavs_status fly_on(struct scene *scene, bool forks, struct uavs_error *err)
{
    struct uavs_runner *runner = scene->stage.runner;
    struct uavs_arena arena = {0};
    struct uavs_outcome outcome;
    scene->edited->listener.note = read_note;
    if (forks) {
        uavs_state_fork(scene->edited, UAVS_FUTURE, (struct uavs_luck){1, .future = 1});
    }
    UAVS_TRY(fuzz_step(scene->edited, TICKS_AFTER, err));
    uavs_is_busy(scene->edited);
    enum uavs_status status = uavs_measure(uavs_runner_model(runner), uavs_runner_params(runner),
                                           scene->edited, &arena, &outcome, err);
    uavs_arena_free(&arena);
    return status;
}

static bool run(struct fuzz_input input)
{
    uint64_t options = fuzz_take(&input, 1);
    bool through_file = fuzz_take(&input, 1) == THROUGH_FILE && fuzz_has_time(input, 16);
    struct scene *scene = &scenes[options % FUZZ_SCENES];
    struct uavs_error err = {0};
    if (!scene->saved) {
        prepare(scene);
    }
    fuzz_require(uavs_state_copy(scene->edited, scene->saved, &err) == UAVS_OK);
    for (size_t i = 0; i < (through_file ? 1 : MOST_EDITS) && input.size > 0; i++) {
        edit_state(scene, take_edit(&input));
    }
    forget_the_rest(scene);
    return (through_file ? pass_through_file(scene, input) : is_sound(scene->edited)) &&
           fuzz_verdict(fly_on(scene, options / FUZZ_SCENES & FORKS, &err), &err);
}

static bool sow(size_t number, struct uavs_text *seed)
{
    fuzz_put(seed, number, 1);
    fuzz_put(seed, number < 2 ? THROUGH_FILE : 0, 1);
    fuzz_put(seed, ADD, 4);
    fuzz_put(seed, 0, sizeof(uint64_t));
    return number < (size_t)2 * FUZZ_SCENES;
}

const struct fuzz_target fuzz_snapshots = {"snapshots", run, sow};
