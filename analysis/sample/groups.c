/* Sorts the runs of a sample into its groups. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "analysis/sample/sample.h"

static bool is_key(const struct uavs_sample *sample, const char *name)
{
    for (size_t key = 0; key < sample->nkeys; key++) {
        if (strcmp(sample->keys[key]->name, name) == 0) {
            return true;
        }
    }
    return false;
}

static bool add_keys_and_flows(struct uavs_sample *sample, const struct uavs_results *results)
{
    for (size_t i = 0; i < results->nswept; i++) {
        if (!is_key(sample, results->swept[i].name)) {
            const struct uavs_swept **key =
                UAVS_APPEND(&sample->arena, sample->keys, sample->nkeys);
            if (!key) {
                return false;
            }
            *key = &results->swept[i];
        }
    }
    for (size_t i = 0; i < results->nflows; i++) {
        if (uavs_names_add(&sample->arena, &sample->flows, results->flows[i]) == SIZE_MAX) {
            return false;
        }
    }
    return true;
}

static struct uavs_setting setting_of(const struct uavs_results *results, size_t cell,
                                      const char *name)
{
    for (size_t i = 0; i < results->nswept; i++) {
        const struct uavs_swept *swept = &results->swept[i];
        if (strcmp(swept->name, name) == 0) {
            return (struct uavs_setting){swept->texts[cell],
                                         .number = swept->numbers ? swept->numbers[cell] : NAN};
        }
    }
    return (struct uavs_setting){.number = NAN};
}

bool uavs_same_settings(const struct uavs_setting *a, const struct uavs_setting *b, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        bool same_text =
            a[i].text && b[i].text ? strcmp(a[i].text, b[i].text) == 0 : a[i].text == b[i].text;
        if (!same_text && a[i].number != b[i].number) {
            return false;
        }
    }
    return true;
}

/* A file's arms are its histories, and then each branch of each fork. Each has a group per cell. */
static size_t arms_per_fork(const struct uavs_forks *forks)
{
    return forks->nbranches + forks->has_actual;
}

static size_t place_of(const struct uavs_results *results, struct uavs_run_key key)
{
    size_t arm = key.forked ? 1 + key.fork * arms_per_fork(&results->forks) + key.branch : 0;
    return arm * results->ncells + key.cell;
}

size_t uavs_source_group(const struct uavs_source *source, struct uavs_run_key key)
{
    const struct uavs_results *results = source->results;
    if (source->sorted) {
        uint64_t run = uavs_run_number(&results->forks, results->ncells, key);
        run -= uavs_first_stored_run(results);
        if (run < uavs_runs_planned(results) && source->sorted[run] > 0) {
            return source->sorted[run] - 1;
        }
    }
    return source->groups[place_of(results, key)];
}

struct uavs_run_key uavs_stored_key(const struct uavs_results *results, double run)
{
    bool is_run = run > 0 && run <= (double)UAVS_MOST_RUNS;
    return uavs_run_key(&results->forks, results->ncells, is_run ? (uint64_t)run : 0);
}

static struct uavs_setting *settings_of(struct uavs_sample *sample,
                                        const struct uavs_results *results, struct uavs_run_key key)
{
    struct uavs_setting *settings =
        uavs_arena_alloc(&sample->arena, sample->nkeys, sizeof *settings);
    for (size_t i = 0; settings && i < sample->nkeys; i++) {
        settings[i] = i < sample->nparameters ? setting_of(results, key.cell, sample->keys[i]->name)
                                              : (struct uavs_setting){.number = NAN};
    }
    if (!settings || !key.forked) {
        return settings;
    }
    double fork_s = uavs_seconds(results->forks.times_ns[key.fork]);
    struct uavs_setting *of_fork = &settings[sample->nparameters];
    of_fork[0] = (struct uavs_setting){uavs_arena_text(&sample->arena, uavs_digits(fork_s).text),
                                       .number = fork_s};
    of_fork[1] =
        (struct uavs_setting){uavs_branch_name(&results->forks, key.branch), .number = NAN};
    return of_fork[0].text ? settings : NULL;
}

static bool place(struct uavs_sample *sample, struct uavs_source *source, struct uavs_run_key key)
{
    struct uavs_setting *settings = settings_of(sample, source->results, key);
    if (!settings) {
        return false;
    }
    size_t *index = &source->groups[place_of(source->results, key)];
    for (*index = key.forked ? sample->nhistories : 0;
         sample->pooled && *index < sample->ngroups && sample->groups[*index].source != source;
         ++*index) {
        if (uavs_same_settings(sample->groups[*index].settings, settings, sample->nkeys)) {
            return true;
        }
    }
    *index = sample->ngroups;
    struct uavs_run_group *group = UAVS_APPEND(&sample->arena, sample->groups, sample->ngroups);
    if (group) {
        *group = (struct uavs_run_group){source,   settings,  key.forked, source->groups[key.cell],
                                         key.fork, key.branch};
    }
    return group;
}

static bool place_histories(struct uavs_sample *sample, struct uavs_source *source)
{
    const struct uavs_results *results = source->results;
    size_t arms = 1 + results->forks.count * arms_per_fork(&results->forks);
    source->groups =
        uavs_arena_alloc(&sample->arena, results->ncells, arms * sizeof *source->groups);
    source->ngroups = results->ncells * arms;
    bool placed = source->groups;
    for (size_t cell = 0; placed && cell < results->ncells; cell++) {
        placed = place(sample, source, (struct uavs_run_key){.cell = cell});
    }
    return placed;
}

static bool place_forks(struct uavs_sample *sample, struct uavs_source *source)
{
    const struct uavs_forks *forks = &source->results->forks;
    struct uavs_run_key key = {.forked = true};
    bool placed = true;
    for (key.cell = 0; key.cell < source->results->ncells; key.cell++) {
        for (key.fork = 0; key.fork < forks->count; key.fork++) {
            for (key.branch = 0; placed && key.branch < arms_per_fork(forks); key.branch++) {
                placed = place(sample, source, key);
            }
        }
    }
    return placed;
}

static bool add_fork_keys(struct uavs_sample *sample)
{
    static const double numeric = 0;
    static const struct uavs_swept keys[] = {{"fork_s", "", .numbers = &numeric},
                                             {"branch", .unit = ""}};
    for (size_t i = 0; i < UAVS_COUNT(keys); i++) {
        const struct uavs_swept **key = UAVS_APPEND(&sample->arena, sample->keys, sample->nkeys);
        if (!key) {
            return false;
        }
        *key = &keys[i];
    }
    return true;
}

static bool make_groups(struct uavs_sample *sample)
{
    bool made = true;
    bool forked = false;
    for (size_t s = 0; made && s < sample->nsources; s++) {
        made = add_keys_and_flows(sample, sample->sources[s].results);
        forked |= sample->sources[s].results->forks.count > 0;
    }
    sample->nparameters = sample->nkeys;
    made = made && (!forked || add_fork_keys(sample));
    for (size_t s = 0; made && s < sample->nsources; s++) {
        made = place_histories(sample, &sample->sources[s]);
    }
    sample->nhistories = sample->ngroups;
    for (size_t s = 0; made && s < sample->nsources; s++) {
        made = place_forks(sample, &sample->sources[s]);
    }
    sample->nforked = sample->ngroups - sample->nhistories;
    return made;
}

void uavs_sample_show_forks(struct uavs_sample *sample, bool shown)
{
    enum { FORK_KEYS = 2 };
    shown &= sample->nforked > 0;
    sample->nkeys = sample->nparameters + (shown ? FORK_KEYS : 0);
    sample->ngroups = sample->nhistories + (shown ? sample->nforked : 0);
}

static bool share_a_group(const struct uavs_source *a, const struct uavs_source *b)
{
    for (size_t i = 0; i < a->results->ncells; i++) {
        for (size_t j = 0; j < b->results->ncells; j++) {
            if (a->groups[i] == b->groups[j] && a->groups[i] != UAVS_NO_GROUP) {
                return true;
            }
        }
    }
    return false;
}

/* A seed and a replication fix a run's luck, so two such runs of a cell are never independent. */
static enum uavs_status refuse_duplicates(const struct uavs_source *earlier,
                                          const struct uavs_source *later, struct uavs_error *err)
{
    const struct uavs_results *a = earlier->results;
    const struct uavs_results *b = later->results;
    uint64_t first =
        a->first_replication > b->first_replication ? a->first_replication : b->first_replication;
    if (a->seed != b->seed || first - a->first_replication >= a->replications ||
        first - b->first_replication >= b->replications || !share_a_group(earlier, later)) {
        return UAVS_OK;
    }
    return uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(b->source),
                     "duplicate runs: %s also has replication %" PRIu64 " of seed %" PRIu64
                     "; pool batches that have different seeds, or leave out --pool",
                     a->source, first, a->seed);
}

static bool has_overrides_of(const struct uavs_results *a, const struct uavs_results *b)
{
    for (size_t i = 0; i < b->noverrides; i++) {
        bool found = false;
        for (size_t j = 0; j < a->noverrides; j++) {
            found |= strcmp(a->overrides[j].name, b->overrides[i].name) == 0 &&
                     strcmp(a->overrides[j].value, b->overrides[i].value) == 0;
        }
        if (!found) {
            return false;
        }
    }
    return true;
}

static void warn_if_unlike(const struct uavs_results *a, const struct uavs_results *b,
                           struct uavs_error *err)
{
    const char *difference = NULL;
    if (strcmp(a->scenario, b->scenario) != 0) {
        difference = "another scenario";
    } else if (!has_overrides_of(a, b) || !has_overrides_of(b, a)) {
        difference = "other --set values";
    } else if (strcmp(a->digest, b->digest) != 0) {
        difference = "other contents in its scenario, includes or missions";
    } else if (strcmp(a->version, b->version) != 0) {
        difference = "another release of uavs";
    }
    if (difference) {
        uavs_warn(err, UAVS_IN_FILE(b->source),
                  "pooled with %s, which was run with %s; leave out --pool to keep them apart",
                  a->source, difference);
    }
}

enum uavs_status uavs_sample_refuse_duplicates(const struct uavs_sample *sample,
                                               struct uavs_error *err)
{
    for (size_t s = 1; sample->pooled && s < sample->nsources; s++) {
        for (size_t earlier = 0; earlier < s; earlier++) {
            UAVS_TRY(refuse_duplicates(&sample->sources[earlier], &sample->sources[s], err));
        }
    }
    return UAVS_OK;
}

enum uavs_status uavs_sample_group(struct uavs_sample *sample, struct uavs_error *err)
{
    if (!make_groups(sample)) {
        return uavs_no_memory(err);
    }
    UAVS_TRY(uavs_sample_refuse_duplicates(sample, err));
    for (size_t s = 1; sample->pooled && s < sample->nsources; s++) {
        warn_if_unlike(sample->sources->results, sample->sources[s].results, err);
    }
    return uavs_sample_names(sample, UAVS_STORED_SUCCESS, &sample->criteria, err);
}
