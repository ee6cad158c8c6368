#include "analysis/sample/regroup.h"

#include <math.h>
#include <string.h>

#include "analysis/sample/classes.h"
#include "analysis/sample/sorting.h"

enum { MOST_GROUPS = 1 << 20 };

struct conditions {
    struct uavs_condition *items;
    size_t count;
};

static size_t class_by_conditions(const void *context, const struct uavs_datum *data)
{
    const struct conditions *conditions = context;
    for (size_t i = 0; i < conditions->count; i++) {
        if (!uavs_condition_holds(&conditions->items[i], data[i])) {
            return UAVS_NO_GROUP;
        }
    }
    return 0;
}

enum uavs_status uavs_sample_narrow(struct uavs_sample *sample, struct uavs_names conditions,
                                    struct uavs_error *err)
{
    size_t count = conditions.count;
    struct conditions parsed = {uavs_arena_alloc(&sample->arena, count, sizeof *parsed.items),
                                count};
    struct uavs_names columns = {uavs_arena_alloc(&sample->arena, count, sizeof(char *)), count};
    if (!parsed.items || !columns.items) {
        return uavs_no_memory(err);
    }
    for (size_t i = 0; i < count; i++) {
        UAVS_TRY(uavs_condition_parse(sample, conditions.items[i], &parsed.items[i], err));
        columns.items[i] = parsed.items[i].column;
        sample->splits_cells |= uavs_always_swept(sample, columns.items[i]) == SIZE_MAX;
    }
    struct uavs_sorting sorting = {columns,
                                   1,
                                   class_by_conditions,
                                   &parsed,
                                   sample->groups,
                                   .ngroups = sample->nhistories + sample->nforked};
    UAVS_TRY(uavs_sample_sort(sample, &sorting, err));
    if (sample->ngroups == 0) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(sample->sources->results->source),
                         "no run meets %s%s; `uavs-stats runs` lists their values",
                         count > 1 ? "every --where" : "--where ",
                         count > 1 ? "" : *conditions.items);
    }
    return UAVS_OK;
}

/* A new key is one of the present ones, or else has classes. */
struct key {
    size_t present;
    struct uavs_classes classes;
};

struct regrouping {
    struct uavs_sample *sample;
    struct key *keys;
    const struct uavs_swept **swept; /* by key */
    size_t nkeys, nparameters;
    struct uavs_sorting sorting;
    size_t *group_of;
};

static size_t class_by_keys(const void *context, const struct uavs_datum *data)
{
    const struct regrouping *regrouping = context;
    size_t class = 0;
    for (size_t i = 0; i < regrouping->nkeys; i++) {
        const struct uavs_classes *classes = &regrouping->keys[i].classes;
        if (classes->column) {
            size_t own = uavs_class_of(classes, *data++);
            if (own == UAVS_NO_GROUP) {
                return own;
            }
            class = class * classes->count + own;
        }
    }
    return class;
}

static enum uavs_status add_classes(struct regrouping *regrouping, const char *name,
                                    const char *edges, struct uavs_error *err)
{
    struct uavs_sample *sample = regrouping->sample;
    struct uavs_sorting *sorting = &regrouping->sorting;
    struct uavs_classes *classes = &regrouping->keys[regrouping->nkeys].classes;
    const struct uavs_stored_column *column;
    UAVS_TRY(uavs_column_named(sample, "--by", name, &column, err));
    UAVS_TRY(uavs_classes_find(sample, column, edges, classes, err));
    sorting->nclasses *= classes->count;
    if (sorting->nclasses * (sample->nhistories + sample->nforked) > MOST_GROUPS) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE,
                         "--by would make over %d groups; name fewer parameters", MOST_GROUPS);
    }
    struct uavs_swept *swept = uavs_arena_alloc(&sample->arena, 1, sizeof *swept);
    if (!swept || uavs_names_add(&sample->arena, &sorting->columns, name) == SIZE_MAX) {
        return uavs_no_memory(err);
    }
    *swept = (struct uavs_swept){column->name, .unit = column->unit};
    swept->numbers = column->type == UAVS_STORED_TEXT ? NULL : &classes->settings->number;
    regrouping->swept[regrouping->nkeys++] = swept;
    return UAVS_OK;
}

static void keep_key(struct regrouping *regrouping, size_t present)
{
    regrouping->keys[regrouping->nkeys].present = present;
    regrouping->swept[regrouping->nkeys++] = regrouping->sample->keys[present];
}

static enum uavs_status add_key(struct regrouping *regrouping, const char *parameter,
                                struct uavs_error *err)
{
    struct uavs_sample *sample = regrouping->sample;
    const char *edges = strchr(parameter, '=');
    const char *name = uavs_arena_bytes(&sample->arena, parameter, strcspn(parameter, "="));
    if (!name) {
        return uavs_no_memory(err);
    }
    for (size_t i = 0; i < regrouping->nkeys; i++) {
        if (strcmp(regrouping->swept[i]->name, name) == 0) {
            return uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE, "%s is named twice; give it once",
                             name);
        }
    }
    size_t present = uavs_always_swept(sample, name);
    if (present < sample->nparameters && !edges) {
        keep_key(regrouping, present);
        return UAVS_OK;
    }
    bool is_apart = uavs_words_find("fork_s branch", name) >= 0 && sample->nforked > 0;
    return is_apart ? UAVS_OK : add_classes(regrouping, name, edges ? edges + 1 : NULL, err);
}

static bool place(struct regrouping *regrouping, size_t present, size_t class)
{
    struct uavs_sample *sample = regrouping->sample;
    struct uavs_sorting *sorting = &regrouping->sorting;
    struct uavs_run_group group = sample->groups[present];
    group.settings = uavs_arena_alloc(&sample->arena, regrouping->nkeys, sizeof *group.settings);
    if (!group.settings) {
        return false;
    }
    for (size_t i = regrouping->nkeys, rest = class; i-- > 0;) {
        const struct key *key = &regrouping->keys[i];
        size_t count = key->classes.column ? key->classes.count : 1;
        group.settings[i] = key->classes.column ? key->classes.settings[rest % count]
                                                : sample->groups[present].settings[key->present];
        rest /= count;
    }
    size_t *index = &regrouping->group_of[present * sorting->nclasses + class];
    for (*index = 0; *index < sorting->ngroups; ++*index) {
        const struct uavs_run_group *other = &sorting->groups[*index];
        if ((sample->pooled || other->source == group.source) &&
            uavs_same_settings(other->settings, group.settings, regrouping->nkeys)) {
            sample->joins_cells = true;
            return true;
        }
    }
    group.history = regrouping->group_of[group.history * sorting->nclasses + class];
    sorting->groups[sorting->ngroups++] = group;
    return true;
}

enum uavs_status uavs_sample_regroup(struct uavs_sample *sample, struct uavs_names parameters,
                                     struct uavs_error *err)
{
    struct uavs_arena *arena = &sample->arena;
    uavs_sample_show_forks(sample, true);
    struct regrouping regrouping = {
        sample,
        uavs_arena_alloc(arena, parameters.count + sample->nkeys, sizeof *regrouping.keys),
        uavs_arena_alloc(arena, parameters.count + sample->nkeys, sizeof *regrouping.swept),
        .sorting = {.nclasses = 1, .classify = class_by_keys, .context = &regrouping},
    };
    if (!regrouping.keys || !regrouping.swept) {
        return uavs_no_memory(err);
    }
    for (size_t i = 0; i < parameters.count; i++) {
        UAVS_TRY(add_key(&regrouping, parameters.items[i], err));
    }
    regrouping.nparameters = regrouping.nkeys;
    for (size_t key = sample->nparameters; key < sample->nkeys; key++) {
        keep_key(&regrouping, key);
    }

    struct uavs_sorting *sorting = &regrouping.sorting;
    size_t count = sample->ngroups * sorting->nclasses;
    sorting->group_of = regrouping.group_of = uavs_arena_alloc(arena, count, sizeof(size_t));
    sorting->groups = uavs_arena_alloc(arena, count, sizeof *sorting->groups);
    bool placed = sorting->group_of && sorting->groups;
    for (size_t i = 0; placed && i < count; i++) {
        placed = place(&regrouping, i / sorting->nclasses, i % sorting->nclasses);
    }
    UAVS_TRY(placed ? uavs_sample_sort(sample, sorting, err) : uavs_no_memory(err));
    sample->keys = regrouping.swept;
    sample->nkeys = regrouping.nkeys;
    sample->nparameters = regrouping.nparameters;
    if (sample->ngroups == 0) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE,
                         "no run lies between the edges that --by gives; widen them");
    }
    return uavs_sample_refuse_duplicates(sample, err);
}
