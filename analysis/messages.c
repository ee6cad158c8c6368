#include "analysis/messages.h"

#include <string.h>

#include "analysis/sample/cursor.h"

/* The runs of the present replication that make one replicate. */
struct gathering {
    struct uavs_sampled_run first;
    size_t part;
    struct uavs_latency_pool pool;
    struct gathering *next;
};

struct walk {
    const struct uavs_sample *sample;
    const struct uavs_traffic *traffic;
    uavs_messages_visitor *visit;
    void *context;
    struct gathering *gatherings; /* by group, and then by part */
    struct gathering *open;
};

static bool end_replication(struct walk *walk)
{
    bool visited = true;
    for (; walk->open; walk->open = walk->open->next) {
        struct gathering *gathering = walk->open;
        struct uavs_arena arena = {0};
        struct uavs_flow_run messages;
        visited = visited && uavs_latency_pool_as_run(&gathering->pool, &arena, &messages) &&
                  walk->visit(walk->context, &gathering->first, gathering->part, &messages);
        uavs_arena_free(&arena);
        uavs_latency_pool_free(&gathering->pool);
    }
    return visited;
}

static bool take(struct walk *walk, const struct uavs_sampled_run *run, size_t part,
                 const double *figures, struct uavs_latencies latencies)
{
    struct uavs_flow_run messages = {
        .runs = 1,
        .sent = figures[UAVS_FLOW_SENT],
        .delivered = figures[UAVS_FLOW_DELIVERED],
        .lost = figures[UAVS_FLOW_LOST],
        .in_flight = figures[UAVS_FLOW_IN_FLIGHT],
        .due = figures[UAVS_FLOW_DUE],
        /* The stored share is a quotient of counts, so rounding gives the count back. */
        .on_time = figures[UAVS_FLOW_DUE] > 0
                       ? rint(figures[UAVS_FLOW_ON_TIME] * figures[UAVS_FLOW_DUE])
                       : 0,
        .min_ms = figures[UAVS_FLOW_MIN],
        .mean_ms = figures[UAVS_FLOW_MEAN],
        .max_ms = figures[UAVS_FLOW_MAX],
        .latencies = latencies,
    };
    if (walk->sample->deadline_ms > 0) {
        uavs_flow_run_judge(&messages, walk->sample->deadline_ms);
    }
    if (!uavs_group_is_clustered(walk->sample, run->group)) {
        return walk->visit(walk->context, run, part, &messages);
    }
    if (walk->open && walk->open->first.history != run->history && !end_replication(walk)) {
        return false;
    }
    struct gathering *gathering =
        &walk->gatherings[run->group * uavs_traffic_parts(walk->traffic) + part];
    if (gathering->pool.total.runs == 0) {
        *gathering = (struct gathering){*run, part, .next = walk->open};
        walk->open = gathering;
    }
    return uavs_latency_pool_add(&gathering->pool, &messages);
}

static enum uavs_status visit_run(void *context, const struct uavs_sampled_run *run,
                                  struct uavs_error *err)
{
    struct walk *walk = context;
    const struct uavs_results *results = run->results;
    for (size_t flow = 0; flow < results->nflows; flow++) {
        if (strcmp(results->flows[flow], walk->traffic->flow) == 0) {
            struct uavs_latencies latencies;
            UAVS_TRY(uavs_results_latencies(results, flow, run->row, &latencies, err));
            return take(walk, run, 0, run->values, latencies) ? UAVS_OK : uavs_no_memory(err);
        }
    }
    return UAVS_OK;
}

/* Names the figures' columns, as `runs` has them for a flow, or else as `ends` does. */
static bool name_figures(struct uavs_arena *arena, const char *flow,
                         const char *names[UAVS_FLOW_NFIGURES])
{
    bool named = true;
    for (struct uavs_words words = {.rest = UAVS_FLOW_FIGURES}; uavs_words_next(&words); names++) {
        *names = uavs_arena_printf(arena, "%s%s%.*s", flow ? flow : "", flow ? "." : "",
                                   (int)words.length, words.word);
        named &= *names != NULL;
    }
    return named;
}

enum { END_FLOW, END_SIDE, END_NAME, END_RUN, END_FIGURES };

static struct uavs_cursor cursor_on_ends(const struct uavs_results *results)
{
    struct uavs_cursor cursor = {.table = &results->ends, .end = results->ends.nrows};
    uavs_cursor_column(&cursor, "flow");
    uavs_cursor_column(&cursor, "side");
    uavs_cursor_column(&cursor, "name");
    return cursor;
}

/* The name of the next end of this flow and side, or NULL. */
static const char *next_end(struct uavs_cursor *cursor, const struct uavs_traffic *traffic,
                            struct uavs_error *err)
{
    while (uavs_cursor_next(cursor, err)) {
        const char *side = uavs_cursor_text(cursor, END_SIDE);
        if (side && strcmp(side, traffic->side) == 0 &&
            strcmp(uavs_cursor_text(cursor, END_FLOW), traffic->flow) == 0) {
            return uavs_cursor_text(cursor, END_NAME);
        }
    }
    return NULL;
}

/* The place of the first end that does not come before `name`. */
static size_t place_of(struct uavs_names ends, const char *name, bool *found)
{
    size_t low = 0;
    for (size_t high = ends.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (strverscmp(ends.items[middle], name) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    *found = low < ends.count && strcmp(ends.items[low], name) == 0;
    return low;
}

static bool add_end(struct uavs_arena *arena, struct uavs_names *ends, const char *name)
{
    bool found;
    size_t place = place_of(*ends, name, &found);
    if (found) {
        return true;
    }
    if (!UAVS_APPEND(arena, ends->items, ends->count)) {
        return false;
    }
    memmove(ends->items + place + 1, ends->items + place,
            (ends->count - 1 - place) * sizeof *ends->items);
    return (ends->items[place] = uavs_arena_text(arena, name));
}

enum uavs_status uavs_traffic_find_ends(struct uavs_sample *sample, struct uavs_traffic *traffic,
                                        struct uavs_error *err)
{
    for (size_t s = 0; s < sample->nsources; s++) {
        struct uavs_cursor cursor = cursor_on_ends(sample->sources[s].results);
        bool added = true;
        for (const char *name; added && (name = next_end(&cursor, traffic, err));) {
            added = add_end(&sample->arena, &traffic->ends, name);
        }
        UAVS_TRY(uavs_cursor_close(&cursor));
        UAVS_TRY(added ? UAVS_OK : uavs_no_memory(err));
    }
    return UAVS_OK;
}

static enum uavs_status visit_end(struct walk *walk, size_t source,
                                  const struct uavs_cursor *cursor, struct uavs_error *err)
{
    struct uavs_sampled_run run =
        uavs_sampled_run(walk->sample, source, uavs_cursor_number(cursor, END_RUN));
    bool found;
    size_t part = place_of(walk->traffic->ends, uavs_cursor_text(cursor, END_NAME), &found);
    if (!found || run.group >= walk->sample->ngroups ||
        uavs_sample_ends_before(walk->sample, &run)) {
        return UAVS_OK;
    }
    double figures[UAVS_FLOW_NFIGURES];
    for (size_t i = 0; i < UAVS_FLOW_NFIGURES; i++) {
        figures[i] = uavs_cursor_number(cursor, END_FIGURES + i);
    }
    struct uavs_latencies latencies;
    UAVS_TRY(uavs_end_latencies(run.results, cursor->next - 1, &latencies, err));
    return take(walk, &run, part, figures, latencies) ? UAVS_OK : uavs_no_memory(err);
}

static enum uavs_status visit_ends(struct walk *walk, struct uavs_names figures,
                                   struct uavs_error *err)
{
    enum uavs_status status = UAVS_OK;
    for (size_t s = 0; status == UAVS_OK && s < walk->sample->nsources; s++) {
        struct uavs_cursor cursor = cursor_on_ends(walk->sample->sources[s].results);
        uavs_cursor_column(&cursor, "run");
        for (size_t i = 0; i < figures.count; i++) {
            uavs_cursor_column(&cursor, figures.items[i]);
        }
        while (status == UAVS_OK && next_end(&cursor, walk->traffic, err)) {
            status = visit_end(walk, s, &cursor, err);
        }
        status = uavs_first_failure(status, uavs_cursor_close(&cursor));
    }
    return status;
}

enum uavs_status uavs_messages_visit(const struct uavs_sample *sample,
                                     const struct uavs_traffic *traffic,
                                     uavs_messages_visitor *visit, void *context,
                                     struct uavs_error *err)
{
    struct uavs_arena arena = {0};
    struct walk walk = {sample, traffic, visit, .context = context};
    bool clustered = sample->ngroups > 0 && uavs_group_is_clustered(sample, sample->ngroups - 1);
    size_t count = clustered ? sample->ngroups * uavs_traffic_parts(traffic) : 0;
    walk.gatherings = uavs_arena_alloc(&arena, count, sizeof *walk.gatherings);
    const char *names[UAVS_FLOW_NFIGURES] = {0};
    struct uavs_names figures = {names, UAVS_FLOW_NFIGURES};
    enum uavs_status status;
    if (!walk.gatherings || !name_figures(&arena, traffic->side ? NULL : traffic->flow, names)) {
        status = uavs_no_memory(err);
    } else if (traffic->side) {
        status = visit_ends(&walk, figures, err);
    } else {
        status = uavs_sample_visit(sample, figures, visit_run, &walk, err);
    }
    if (!end_replication(&walk)) {
        status = uavs_no_memory(err);
    }
    uavs_arena_free(&arena);
    return status;
}
