#include "analysis/sample/sorting.h"

#include "analysis/sample/cursor.h"

enum uavs_status uavs_data_visit(const struct uavs_sample *sample, struct uavs_names columns,
                                 uavs_data_visitor *visit, void *context, struct uavs_error *err)
{
    for (size_t s = 0; s < sample->nsources; s++) {
        const struct uavs_source *source = &sample->sources[s];
        const struct uavs_stored_table *runs = &source->results->runs;
        struct uavs_cursor cursor = {.table = runs, .end = runs->nrows};
        for (size_t i = 0; i < columns.count; i++) {
            uavs_cursor_column(&cursor, columns.items[i]);
        }
        size_t number = uavs_cursor_column(&cursor, "run");
        struct uavs_datum *data = uavs_arena_alloc(&cursor.arena, columns.count, sizeof *data);
        bool going = data;
        while (going && uavs_cursor_next(&cursor, err)) {
            for (size_t i = 0; i < columns.count; i++) {
                data[i] = (struct uavs_datum){uavs_cursor_text(&cursor, i),
                                              uavs_cursor_number(&cursor, i)};
            }
            double run = uavs_cursor_number(&cursor, number);
            size_t group = uavs_source_group(source, uavs_stored_key(source->results, run));
            going = group == UAVS_NO_GROUP || visit(context, source, (uint64_t)run, group, data);
        }
        UAVS_TRY(uavs_cursor_close(&cursor));
        UAVS_TRY(going ? UAVS_OK : uavs_no_memory(err));
    }
    return UAVS_OK;
}

struct sorter {
    const struct uavs_sorting *sorting;
    const struct uavs_source *sources;
    uint32_t **sorted;  /* by source */
    size_t *renumbered; /* by new group: at first, whether it has a run */
};

static size_t new_group(const struct uavs_sorting *sorting, size_t group, size_t class)
{
    if (group == UAVS_NO_GROUP || class == UAVS_NO_GROUP) {
        return UAVS_NO_GROUP;
    }
    return sorting->group_of ? sorting->group_of[group * sorting->nclasses + class] : group;
}

static bool sort_run(void *context, const struct uavs_source *source, uint64_t run, size_t group,
                     const struct uavs_datum *data)
{
    const struct sorter *sorter = context;
    const struct uavs_sorting *sorting = sorter->sorting;
    group = new_group(sorting, group, sorting->classify(sorting->context, data));
    uint64_t place = run - uavs_first_stored_run(source->results);
    if (group != UAVS_NO_GROUP) {
        sorter->renumbered[group] = true;
    }
    if (place < uavs_runs_planned(source->results)) {
        sorter->sorted[source - sorter->sources][place] = (uint32_t)group + 1;
    }
    return true;
}

/* The first fork of a history that is left out stands in for it. */
static bool keep_groups(struct uavs_sample *sample, const struct sorter *sorter)
{
    const struct uavs_sorting *sorting = sorter->sorting;
    size_t *stand_ins = uavs_arena_alloc(&sample->arena, sorting->ngroups, sizeof *stand_ins);
    sample->groups = sorting->groups;
    sample->ngroups = sample->nhistories = 0;
    for (size_t i = 0; stand_ins && i < sorting->ngroups; i++) {
        struct uavs_run_group group = sorting->groups[i];
        bool kept = sorter->renumbered[i];
        sorter->renumbered[i] = kept ? sample->ngroups : UAVS_NO_GROUP;
        if (kept) {
            sample->nhistories += !group.forked;
            size_t *stand_in = &stand_ins[group.history];
            *stand_in = *stand_in ? *stand_in : sample->ngroups + 1;
            group.history = *stand_in - 1;
            sample->groups[sample->ngroups++] = group;
        }
    }
    sample->nforked = sample->ngroups - sample->nhistories;
    return stand_ins;
}

static size_t renumber(const struct sorter *sorter, size_t group)
{
    return group == UAVS_NO_GROUP ? group : sorter->renumbered[group];
}

/* A run that failed has no values, so it follows its cell unless that has been split. */
static void renumber_source(const struct sorter *sorter, struct uavs_source *source)
{
    const struct uavs_sorting *sorting = sorter->sorting;
    uint32_t *sorted = sorter->sorted[source - sorter->sources];
    for (uint64_t i = 0; i < uavs_runs_planned(source->results); i++) {
        if (sorted[i] > 0) {
            sorted[i] = (uint32_t)renumber(sorter, sorted[i] - 1) + 1;
        } else if (source->sorted && source->sorted[i] > 0) {
            sorted[i] = (uint32_t)UAVS_NO_GROUP + 1;
        }
    }
    source->sorted = sorted;
    size_t class = sorting->nclasses == 1 ? 0 : UAVS_NO_GROUP;
    for (size_t i = 0; i < source->ngroups; i++) {
        source->groups[i] = renumber(sorter, new_group(sorting, source->groups[i], class));
    }
}

enum uavs_status uavs_sample_sort(struct uavs_sample *sample, const struct uavs_sorting *sorting,
                                  struct uavs_error *err)
{
    struct uavs_arena *arena = &sample->arena;
    struct sorter sorter = {
        sorting,
        sample->sources,
        uavs_arena_alloc(arena, sample->nsources, sizeof *sorter.sorted),
        uavs_arena_alloc(arena, sorting->ngroups, sizeof *sorter.renumbered),
    };
    bool made = sorter.sorted && sorter.renumbered;
    for (size_t s = 0; made && s < sample->nsources; s++) {
        uint64_t count = uavs_runs_planned(sample->sources[s].results);
        made = (sorter.sorted[s] = uavs_arena_alloc(arena, count, sizeof **sorter.sorted));
    }
    if (!made) {
        return uavs_no_memory(err);
    }
    UAVS_TRY(uavs_data_visit(sample, sorting->columns, sort_run, &sorter, err));
    if (!keep_groups(sample, &sorter)) {
        return uavs_no_memory(err);
    }
    for (size_t s = 0; s < sample->nsources; s++) {
        renumber_source(&sorter, &sample->sources[s]);
    }
    return UAVS_OK;
}
