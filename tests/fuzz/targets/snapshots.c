/* Two bytes of options, and then edits of a state in mid-flight, which is then flown on.
 *
 * Most inputs stay in memory, and meet only the check that restoring ends with. The others are
 * written as a snapshot, so with the right checksum; its tables and attributes are then reshaped
 * through HDF5, whose own parser is not under test, and it is restored. */
#include <string.h>

#include "engine/soundness.h"
#include "store/snapshot.h"
#include "store/snapshot_parts.h"
#include "tests/fuzz/reshape.h"
#include "tests/fuzz/scenario.h"

enum { THROUGH_FILE = 0xF1, FORKS = 1 }; /* the second byte; in the first, above the scene */
enum { MOST_EDITS = 6, TICKS_BEFORE = 25, TICKS_AFTER = 12 };

#define SCENE(elements)                                                      \
    {                                                                        \
        .stage.xml = "<scenario><clock step='20ms'/>" elements "</scenario>" \
    }

static struct scene {
    struct fuzz_stage stage;
    struct uavs_state *saved, *edited;
    struct uavs_parts parts;
} scenes[] = {
    SCENE("<radio id='net' delay='50ms' jitter='40ms'/><station id='a' radio='net'/>"
          "<station id='b' at='9 0' radio='net'/>"
          "<flow id='chat' from='a' to='b' every='30ms' size='60B'/>"),
    SCENE("<wind speed='3' turbulence='light'/><radio id='net' rate='50kbps' delay='150ms'/>"
          "<swarm id='s' count='3' model='x500' radio='net'><start at='0 0 5' spacing='3'/>"
          "<plan><goto at='20 0 5'/><land/></plan></swarm>"
          "<flow id='chat' from='s' to='s' every='100ms' size='60B' deadline='1s'/>"),
};

static void prepare(struct scene *scene)
{
    struct uavs_error err = {0};
    scene->saved = fuzz_start(&scene->stage);
    scene->edited = uavs_state_alloc(scene->saved->graph);
    fuzz_require(scene->edited && fuzz_step(scene->saved, TICKS_BEFORE, &err) == UAVS_OK &&
                 uavs_parts_list(&scene->parts, scene->saved));
}

enum { CLOCK, SPAWNED, ROWS, SET, SET_REAL, ADD, WAYS };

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

/* Whether restoring checks such a column, or it holds a vehicle's motion, which may be anything.
 * The rest have only the checksum (uavs-snapshots(5)), and are changed only after it is written. */
static bool is_forgeable(const struct uavs_part *part, const struct uavs_part_column *column)
{
    const char *name = column->about.name;
    if (!part->system) {
        return strcmp(part->path, "/engine/patches") == 0 ||
               (strncmp(part->path, "/engine/", strlen("/engine/")) == 0 &&
                uavs_words_find("time_ns rank sequence target", name) >= 0);
    }
    return part->is_roster || (column->about.type == UAVS_STORED_REAL &&
                               uavs_words_find("m m/s m/s^2 rad/s", column->about.unit) >= 0 &&
                               strstr(part->path, "/dynamics/"));
}

static void edit_value(struct uavs_state *state, const struct uavs_part *part, struct edit edit)
{
    const struct uavs_part_column *column = &part->columns[edit.column % part->ncolumns];
    unsigned char *row = uavs_part_row(part, state, edit.row % uavs_part_rows(part, state), false);
    if (!row || !is_forgeable(part, column)) {
        return;
    }
    uint64_t word = edit.value + (edit.how == ADD ? uavs_part_word(row, column) : 0);
    if (edit.how == SET_REAL) {
        memcpy(&word, &(double){(int16_t)edit.value}, sizeof word);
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
    } else if (edit.how == ROWS && part->pool >= state->graph->npools) {
        struct uavs_pool *pool = &state->pools[part->pool];
        pool->count = edit.row < nrows ? edit.row : nrows;
        uavs_pool_extend(state, pool, edit.row >= nrows);
    } else if (nrows > 0 && part->ncolumns > 0) {
        edit_value(state, part, edit);
    }
}

/* A snapshot does not hold this count, but finds it. */
static void count_vacancies(struct scene *scene)
{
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

static bool run(struct fuzz_input input)
{
    uint64_t options = fuzz_take(&input, 1);
    bool through_file = fuzz_take(&input, 1) == THROUGH_FILE && fuzz_has_time(input, 16);
    struct scene *scene = &scenes[options % UAVS_COUNT(scenes)];
    struct uavs_error err = {0};
    if (!scene->saved) {
        prepare(scene);
    }
    fuzz_require(uavs_state_copy(scene->edited, scene->saved, &err) == UAVS_OK);
    for (size_t i = 0; i < (through_file ? 1 : MOST_EDITS) && input.size > 0; i++) {
        edit_state(scene, take_edit(&input));
    }
    count_vacancies(scene);
    if (through_file ? !pass_through_file(scene, input) : uavs_state_flaw(scene->edited) != NULL) {
        return false;
    }
    if (options / UAVS_COUNT(scenes) & FORKS) {
        uavs_state_fork(scene->edited, UAVS_FUTURE, (struct uavs_luck){1, .future = 1});
    }
    return fuzz_verdict(fuzz_step(scene->edited, TICKS_AFTER, &err), &err);
}

static bool sow(size_t number, struct uavs_text *seed)
{
    fuzz_put(seed, number, 1);
    fuzz_put(seed, number < UAVS_COUNT(scenes) ? THROUGH_FILE : 0, 1);
    fuzz_put(seed, ADD, 4);
    fuzz_put(seed, 0, sizeof(uint64_t));
    return number < 2 * UAVS_COUNT(scenes);
}

const struct fuzz_target fuzz_snapshots = {"snapshots", run, sow};
