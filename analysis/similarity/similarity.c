#include "analysis/similarity/similarity.h"

#include <string.h>

#include "analysis/divergence.h"
#include "base/nearest.h"

struct pair {
    const struct uavs_path *paths[2];
};

struct pairing {
    const struct uavs_compared_flight *flights;
    const struct uavs_similarity *similarity;
    struct uavs_arena arena;
    struct pair *pairs;
    size_t npairs;
    struct uavs_divergence divergence;
};

static const struct uavs_path *find_path(const struct uavs_compared_flight *flight,
                                         const char *name)
{
    for (size_t i = 0; i < flight->tracks.npaths; i++) {
        if (strcmp(flight->tracks.paths[i].vehicle, name) == 0) {
            return &flight->tracks.paths[i];
        }
    }
    return NULL;
}

static enum uavs_status need_path(const struct uavs_compared_flight *flight, const char *name,
                                  const struct uavs_path **path, struct uavs_error *err)
{
    if ((*path = find_path(flight, name))) {
        return UAVS_OK;
    }
    struct uavs_nearest nearest = {.wanted = name};
    for (size_t i = 0; i < flight->tracks.npaths; i++) {
        uavs_nearest_offer(&nearest, flight->tracks.paths[i].vehicle);
    }
    return uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(flight->source), "it has no vehicle \"%s\"; %s",
                     name, uavs_nearest_hint(&nearest));
}

static void warn_of_unmatched(const struct uavs_compared_flight *flight,
                              const struct uavs_compared_flight *other, struct uavs_error *err)
{
    const char *first = NULL;
    size_t count = 0;
    for (size_t i = 0; i < flight->tracks.npaths; i++) {
        const char *name = flight->tracks.paths[i].vehicle;
        if (!find_path(other, name) && count++ == 0) {
            first = name;
        }
    }
    if (count > 0) {
        uavs_warn(err, UAVS_IN_FILE(flight->source),
                  "%s lacks %zu of its vehicles, such as %s, and they are left out; --match "
                  "chooses the pairs",
                  other->source, count, first);
    }
}

static enum uavs_status match_unasked(struct pairing *pairing, struct uavs_text *notes,
                                      struct uavs_error *err)
{
    const struct uavs_compared_flight *a = &pairing->flights[0];
    const struct uavs_compared_flight *b = &pairing->flights[1];
    for (size_t i = 0; i < a->tracks.npaths; i++) {
        struct pair pair = {{&a->tracks.paths[i], find_path(b, a->tracks.paths[i].vehicle)}};
        if (pair.paths[1]) {
            pairing->pairs[pairing->npairs++] = pair;
        }
    }
    if (pairing->npairs > 0) {
        uavs_text_add(notes, "Vehicles are matched by name.\n");
        warn_of_unmatched(a, b, err);
        warn_of_unmatched(b, a, err);
        return UAVS_OK;
    }
    if (a->tracks.npaths != b->tracks.npaths) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE,
                         "the vehicles share no name, and %s has %zu and %s has %zu; pair them, as "
                         "with --match %s=%s",
                         a->source, a->tracks.npaths, b->source, b->tracks.npaths,
                         a->tracks.paths->vehicle, b->tracks.paths->vehicle);
    }
    for (size_t i = 0; i < a->tracks.npaths; i++) {
        pairing->pairs[pairing->npairs++] =
            (struct pair){{&a->tracks.paths[i], &b->tracks.paths[i]}};
    }
    uavs_text_add(notes, pairing->npairs > 1 ? "Vehicles are matched in order of name.\n" : "");
    return UAVS_OK;
}

static enum uavs_status match(struct pairing *pairing, struct uavs_text *notes,
                              struct uavs_error *err)
{
    const struct uavs_similarity *similarity = pairing->similarity;
    size_t most = similarity->nmatches + pairing->flights[0].tracks.npaths;
    if (!(pairing->pairs = uavs_arena_alloc(&pairing->arena, most, sizeof *pairing->pairs))) {
        return uavs_no_memory(err);
    }
    for (; pairing->npairs < similarity->nmatches; pairing->npairs++) {
        struct uavs_override names = similarity->matches[pairing->npairs];
        const struct uavs_path **paths = pairing->pairs[pairing->npairs].paths;
        UAVS_TRY(need_path(&pairing->flights[0], names.name, &paths[0], err));
        UAVS_TRY(need_path(&pairing->flights[1], names.value, &paths[1], err));
    }
    return pairing->npairs > 0 ? UAVS_OK : match_unasked(pairing, notes, err);
}

static void add_columns(struct uavs_table *table)
{
    static const struct uavs_heading for_all[] = {
        {"vehicle", .key = true},
        {"vehicle_b", .key = true},
        {"stlc", UAVS_SHOW_FIXED, .decimals = 4},
        {"spatial", UAVS_SHOW_FIXED, .decimals = 4},
        {"temporal", UAVS_SHOW_FIXED, .decimals = 4},
        {"rms_m", UAVS_SHOW_FIXED, .decimals = 3},
        {"max_m", UAVS_SHOW_FIXED, .decimals = 3},
        {"overlap_s", UAVS_SHOW_FIXED, .decimals = 1},
    };
    static const char *const for_programs[] = {
        "length_scale_m", "time_scale_s", "lambda", "first_t_s", "first_vehicle", "first_field",
    };
    for (size_t i = 0; i < UAVS_COUNT(for_all); i++) {
        uavs_table_column(table, for_all[i]);
    }
    for (size_t i = 0; !uavs_format_is_for_people(table->format) && i < UAVS_COUNT(for_programs);
         i++) {
        uavs_table_column(table, (struct uavs_heading){for_programs[i], .show = UAVS_SHOW_EXACT});
    }
}

/* `pair` is NULL in the row for all, where `sum` is over all pairs. */
static void add_row(struct uavs_table *table, const struct pairing *pairing,
                    const struct pair *pair, const struct uavs_likeness *sum)
{
    double count = pair ? 1 : (double)pairing->npairs;
    uavs_table_text(table, pair ? pair->paths[0]->vehicle : "all");
    uavs_table_text(table, pair ? pair->paths[1]->vehicle : NULL);
    uavs_table_number(table, sum->stlc / count);
    uavs_table_number(table, sum->spatial / count);
    uavs_table_number(table, sum->temporal / count);
    uavs_table_number(table,
                      sum->ndistances ? sqrt(sum->squares_m2 / (double)sum->ndistances) : NAN);
    uavs_table_number(table, sum->max_m);
    uavs_table_number(table, sum->overlap_s / count);
    if (!uavs_format_is_for_people(table->format)) {
        uavs_table_number(table, pairing->similarity->scales.length_m);
        uavs_table_number(table, pairing->similarity->scales.time_s);
        uavs_table_number(table, pairing->similarity->scales.lambda);
        uavs_table_number(table, pair ? NAN : pairing->divergence.t_s);
        uavs_table_text(table, pair ? NULL : pairing->divergence.vehicle);
        uavs_table_text(table, pair ? NULL : pairing->divergence.field);
    }
}

static enum uavs_status add_rows(struct uavs_table *table, const struct pairing *pairing,
                                 struct uavs_error *err)
{
    struct uavs_likeness all = {.max_m = NAN};
    add_columns(table);
    for (const struct pair *pair = pairing->pairs; pair < pairing->pairs + pairing->npairs;
         pair++) {
        struct uavs_likeness own;
        if (!uavs_likeness_measure(pair->paths[0], pair->paths[1], pairing->similarity->scales,
                                   &own)) {
            return uavs_no_memory(err);
        }
        if (own.ndistances == 0) {
            uavs_warn(err, UAVS_NOWHERE,
                      "%s and %s share no time, and so have no distance; --offset moves a clock",
                      pair->paths[0]->vehicle, pair->paths[1]->vehicle);
        }
        add_row(table, pairing, pair, &own);
        all.stlc += own.stlc;
        all.spatial += own.spatial;
        all.temporal += own.temporal;
        all.ndistances += own.ndistances;
        all.squares_m2 += own.squares_m2;
        all.max_m = fmax(all.max_m, own.max_m);
        all.overlap_s += own.overlap_s;
    }
    add_row(table, pairing, NULL, &all);
    return UAVS_OK;
}

static enum uavs_status fill(struct pairing *pairing, struct uavs_table *table,
                             struct uavs_text *notes, struct uavs_error *err)
{
    const struct uavs_compared_flight *flights = pairing->flights;
    struct uavs_stlc_scales scales = pairing->similarity->scales;
    UAVS_TRY(match(pairing, notes, err));
    uavs_text_printf(
        notes, "STLC is 2 for identical tracks; its scales are %s m and %s s, and lambda is %s.",
        uavs_digits(scales.length_m).text, uavs_digits(scales.time_s).text,
        uavs_digits(scales.lambda).text);
    if (flights[0].is_run && flights[1].is_run) {
        const struct uavs_stored_run runs[] = {{&flights[0].results, flights[0].run},
                                               {&flights[1].results, flights[1].run}};
        UAVS_TRY(uavs_traces_diverge(runs, &pairing->divergence, err));
        const char *finding = uavs_trace_finding(runs, &pairing->divergence);
        if (!finding) {
            return uavs_no_memory(err);
        }
        uavs_text_printf(notes, "\n%s", finding);
    }
    return add_rows(table, pairing, err);
}

enum uavs_status uavs_tabulate_similarity(const struct uavs_compared_flight flights[2],
                                          const struct uavs_similarity *similarity,
                                          struct uavs_table *table, struct uavs_text *notes,
                                          struct uavs_error *err)
{
    struct pairing pairing = {flights, similarity, .divergence = {&pairing.arena, .t_s = NAN}};
    enum uavs_status status = fill(&pairing, table, notes, err);
    uavs_arena_free(&pairing.arena);
    return status;
}
