#include "analysis/gate/pairs.h"

#include <math.h>
#include <string.h>

#include "analysis/sample/cursor.h"

/* A range's 0.1 + 0.2 is a list's 0.3. */
static bool is_same_setting(struct uavs_setting a, struct uavs_setting b)
{
    const double rounding = 1e-12;
    if (!a.text || !b.text) {
        return a.text == b.text;
    }
    return strcmp(a.text, b.text) == 0 || fabs(a.number - b.number) <= rounding * fabs(a.number);
}

static bool is_same_cell(const struct uavs_sample *sample, size_t a, size_t b)
{
    for (size_t key = 0; key < sample->nkeys; key++) {
        if (!is_same_setting(sample->groups[a].settings[key], sample->groups[b].settings[key])) {
            return false;
        }
    }
    return true;
}

static bool is_of_base(const struct uavs_sample *sample, size_t group)
{
    return sample->groups[group].source == &sample->sources[0];
}

/* Gives each group its partner, or SIZE_MAX. Cells are mostly in one order, so each search goes on
 * from the last. */
static void find_partners(const struct uavs_sample *sample, size_t *partners)
{
    size_t base = 0;
    memset(partners, -1, sample->ngroups * sizeof *partners);
    for (size_t new = 0; new < sample->ngroups; new ++) {
        for (size_t tried = 0; !is_of_base(sample, new) && tried < sample->ngroups; tried++) {
            if (is_of_base(sample, base) && partners[base] == SIZE_MAX &&
                is_same_cell(sample, base, new)) {
                partners[base] = new;
                partners[new] = base;
                break;
            }
            base = (base + 1) % sample->ngroups;
        }
    }
}

/* Appends the cells that only this source has. */
static void list_unmatched(struct uavs_text *text, const struct uavs_sample *sample,
                           const struct uavs_source *source, const size_t *partners)
{
    enum { MOST_LISTED = 4 };
    size_t count = 0;
    for (size_t group = 0; group < sample->ngroups; group++) {
        if (sample->groups[group].source != source || partners[group] != SIZE_MAX ||
            ++count > MOST_LISTED) {
            continue;
        }
        if (count == 1) {
            uavs_text_printf(text, "%sonly %s has", text->length > 0 ? ", and " : "",
                             source->label);
        }
        uavs_text_add(text, count > 1 ? ", (" : " (");
        size_t length = text->length;
        uavs_gate_name_cell(text, sample, group);
        uavs_text_add(text, text->length == length ? "no sweep)" : ")");
    }
    if (count > MOST_LISTED) {
        uavs_text_printf(text, " and %zu more", count - MOST_LISTED);
    }
}

static enum uavs_status refuse_unmatched(const struct uavs_sample *sample, const size_t *partners,
                                         struct uavs_error *err)
{
    struct uavs_text cells = {0};
    list_unmatched(&cells, sample, &sample->sources[0], partners);
    list_unmatched(&cells, sample, &sample->sources[1], partners);
    enum uavs_status status = UAVS_OK;
    if (cells.length > 0 || cells.failed) {
        status = uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(sample->sources[1].results->source),
                           "the cells differ: %s; run both with the same sweeps and forks",
                           uavs_text_of(&cells));
    }
    uavs_text_free(&cells);
    return status;
}

/* Orders two runs of matching groups; those that share their luck are equal. */
static int order_by_luck(struct uavs_run_key a, struct uavs_run_key b)
{
    if (a.replication != b.replication) {
        return a.replication < b.replication ? -1 : 1;
    }
    return (a.future > b.future) - (a.future < b.future);
}

struct print {
    struct uavs_run_key key;
    const char *text;
};

struct prints {
    struct print *items;
    size_t count;
};

static enum uavs_status read_prints(const struct uavs_sample *sample,
                                    const struct uavs_source *source, struct uavs_arena *arena,
                                    struct prints *by_group, struct uavs_error *err)
{
    const struct uavs_stored_table *runs = &source->results->runs;
    struct uavs_cursor cursor = {.table = runs, .end = runs->nrows};
    size_t run = uavs_cursor_column(&cursor, "run");
    size_t fingerprint = uavs_cursor_column(&cursor, "fingerprint");
    bool kept = true;
    while (kept && uavs_cursor_next(&cursor, err)) {
        struct uavs_run_key key =
            uavs_stored_key(source->results, uavs_cursor_number(&cursor, run));
        size_t group = uavs_source_group(source, key);
        const char *text = uavs_cursor_text(&cursor, fingerprint);
        if (group < sample->ngroups && text) {
            struct print *print = UAVS_APPEND(arena, by_group[group].items, by_group[group].count);
            text = uavs_arena_text(arena, text);
            kept = print && text;
            if (kept) {
                *print = (struct print){key, text};
            }
        }
    }
    enum uavs_status status = uavs_cursor_close(&cursor);
    return kept ? status : uavs_no_memory(err);
}

static bool are_identical(struct prints base, struct prints new)
{
    bool shared = false;
    for (size_t i = 0, j = 0; i < base.count && j < new.count;) {
        int order = order_by_luck(base.items[i].key, new.items[j].key);
        if (order == 0 && strcmp(base.items[i].text, new.items[j].text) != 0) {
            return false;
        }
        shared |= order == 0;
        i += order <= 0;
        j += order >= 0;
    }
    return shared;
}

static enum uavs_status compare_prints(const struct uavs_sample *sample,
                                       struct uavs_matches *matches, struct uavs_error *err)
{
    struct uavs_arena arena = {0};
    struct prints *prints = uavs_arena_alloc(&arena, sample->ngroups, sizeof *prints);
    enum uavs_status status = prints ? UAVS_OK : uavs_no_memory(err);
    for (size_t s = 0; status == UAVS_OK && s < sample->nsources; s++) {
        status = read_prints(sample, &sample->sources[s], &arena, prints, err);
    }
    for (size_t i = 0; status == UAVS_OK && i < matches->count; i++) {
        struct uavs_match *match = &matches->items[i];
        match->identical = are_identical(prints[match->base], prints[match->new]);
    }
    uavs_arena_free(&arena);
    return status;
}

bool uavs_designs_agree(const struct uavs_results *a, const struct uavs_results *b)
{
    return strcmp(a->design, b->design) == 0 && a->design_size == b->design_size &&
           a->runs_per_point == b->runs_per_point && a->npoints == b->npoints;
}

static bool share_luck(const struct uavs_results *a, const struct uavs_results *b)
{
    return a->seed == b->seed && uavs_designs_agree(a, b) &&
           a->first_replication < b->first_replication + b->replications &&
           b->first_replication < a->first_replication + a->replications;
}

enum uavs_status uavs_matches_find(struct uavs_sample *sample, struct uavs_matches *matches,
                                   struct uavs_error *err)
{
    *matches = (struct uavs_matches){
        .items = uavs_arena_alloc(&sample->arena, sample->ngroups, sizeof *matches->items),
        .paired = share_luck(sample->sources[0].results, sample->sources[1].results),
    };
    size_t *partners = uavs_arena_alloc(&sample->arena, sample->ngroups, sizeof *partners);
    if (!partners || !matches->items) {
        return uavs_no_memory(err);
    }
    find_partners(sample, partners);
    UAVS_TRY(refuse_unmatched(sample, partners, err));
    for (size_t group = 0; group < sample->ngroups; group++) {
        if (!is_of_base(sample, group)) {
            matches->items[matches->count++] = (struct uavs_match){partners[group], .new = group};
        }
    }
    return matches->paired ? compare_prints(sample, matches, err) : UAVS_OK;
}

static struct uavs_run_key key_of(const struct uavs_replicate *replicate)
{
    struct uavs_run_key key = uavs_stored_key(replicate->results, (double)replicate->run);
    key.replication /= replicate->results->runs_per_point;
    return key;
}

static double pull_of(const struct uavs_replicate *replicate)
{
    return isfinite(replicate->pull) ? replicate->pull : 0;
}

static double sum_squared_pulls(const struct uavs_evidence *evidence)
{
    double sum = 0;
    for (size_t i = 0; i < evidence->count; i++) {
        sum += pull_of(&evidence->replicates[i]) * pull_of(&evidence->replicates[i]);
    }
    return sum;
}

struct uavs_pairs uavs_pairs_of(const struct uavs_evidence *base, const struct uavs_evidence *new,
                                enum uavs_worse worse)
{
    struct uavs_pairs pairs = {0};
    size_t equal = 0;
    double products = 0;
    for (size_t i = 0, j = 0; i < base->count && j < new->count;) {
        const struct uavs_replicate *a = &base->replicates[i];
        const struct uavs_replicate *b = &new->replicates[j];
        int order = order_by_luck(key_of(a), key_of(b));
        i += order <= 0;
        j += order >= 0;
        if (order != 0) {
            continue;
        }
        if (pairs.count++ == 0 ||
            uavs_worsening(worse, a->value, b->value) >
                uavs_worsening(worse, pairs.worst_base.value, pairs.worst_new.value)) {
            pairs.worst_base = (struct uavs_suspect){a->results, a->run, a->value};
            pairs.worst_new = (struct uavs_suspect){b->results, b->run, b->value};
        }
        products += pull_of(a) * pull_of(b);
        equal += a->value == b->value || (isnan(a->value) && isnan(b->value));
    }
    double scale = sqrt(sum_squared_pulls(base) * sum_squared_pulls(new));
    pairs.correlation = scale > 0 ? fmax(-1, fmin(products / scale, 1)) : 0;
    pairs.same = equal > 0 && (equal == base->count || equal == new->count);
    return pairs;
}
