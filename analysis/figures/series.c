#include "analysis/figures/series.h"

#include <math.h>
#include <string.h>

#include "base/nearest.h"

enum uavs_status uavs_chart_traffic(struct uavs_chart *chart, const char *flow,
                                    struct uavs_traffic *traffic, struct uavs_error *err)
{
    *traffic = (struct uavs_traffic){flow, .side = chart->sample->side};
    if (!traffic->side) {
        return UAVS_OK;
    }
    UAVS_TRY(uavs_traffic_find_ends(chart->sample, traffic, err));
    if (traffic->ends.count == 0) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(chart->sample->sources->results->source),
                         "flow %s has nothing stored by %s; run it with keep=\"%s\" on its <flow>, "
                         "or choose another with --y",
                         flow, traffic->side, traffic->side);
    }
    return UAVS_OK;
}

struct uavs_subject uavs_subject_of(size_t group, size_t member, const struct uavs_traffic *traffic,
                                    size_t part)
{
    return (struct uavs_subject){group, member, group * uavs_traffic_parts(traffic) + part,
                                 .end = traffic->side ? traffic->ends.items[part] : NULL};
}

enum uavs_status uavs_chart_add(struct uavs_chart *chart, struct uavs_subject subject,
                                struct uavs_error *err)
{
    if (!UAVS_APPEND(&chart->sample->arena, chart->subjects, chart->nsubjects)) {
        return uavs_no_memory(err);
    }
    chart->subjects[chart->nsubjects - 1] = subject;
    return UAVS_OK;
}

static const char *value_text(const struct uavs_chart *chart, size_t facet,
                              const struct uavs_subject *subject)
{
    const struct uavs_run_group *group = &chart->sample->groups[subject->group];
    size_t key = chart->facets[facet].key;
    if (key != SIZE_MAX) {
        const char *lacking = key < chart->sample->nparameters ? "not swept" : "none";
        return group->settings[key].text ? group->settings[key].text : lacking;
    }
    if (facet + 1 == chart->nfacets) {
        return chart->members.items[subject->member];
    }
    return subject->end && facet + 2 == chart->nfacets ? subject->end : group->source->label;
}

static bool add_facet(struct uavs_chart *chart, const char *name, size_t key)
{
    struct uavs_facet *facet = UAVS_APPEND(&chart->sample->arena, chart->facets, chart->nfacets);
    if (!facet) {
        return false;
    }
    *facet = (struct uavs_facet){.name = name, .key = key};
    facet->value_of =
        uavs_arena_alloc(&chart->sample->arena, chart->nsubjects, sizeof *facet->value_of);
    return facet->value_of;
}

enum uavs_status uavs_chart_find_facets(struct uavs_chart *chart, struct uavs_error *err)
{
    struct uavs_sample *sample = chart->sample;
    bool added = !uavs_sample_shows_source(sample) || add_facet(chart, "source", SIZE_MAX);
    for (size_t key = 0; added && key < sample->nkeys; key++) {
        added = add_facet(chart, sample->keys[key]->name, key);
    }
    added = added && (!sample->side || add_facet(chart, sample->side, SIZE_MAX));
    added = added && add_facet(chart, chart->member_name, SIZE_MAX);
    for (size_t f = 0; added && f < chart->nfacets; f++) {
        struct uavs_facet *facet = &chart->facets[f];
        for (size_t i = 0; added && i < chart->nsubjects; i++) {
            const char *text = value_text(chart, f, &chart->subjects[i]);
            facet->value_of[i] = uavs_names_add(&sample->arena, &facet->values, text);
            added = facet->value_of[i] != SIZE_MAX;
        }
    }
    return added ? UAVS_OK : uavs_no_memory(err);
}

enum uavs_status uavs_chart_facet(const struct uavs_chart *chart, const char *option,
                                  const char *name, const struct uavs_facet **facet,
                                  struct uavs_error *err)
{
    *facet = NULL;
    if (!name) {
        return UAVS_OK;
    }
    struct uavs_nearest nearest = {.wanted = name};
    for (size_t i = 0; i < chart->nfacets; i++) {
        uavs_nearest_offer(&nearest, chart->facets[i].name);
        if (strcmp(chart->facets[i].name, name) == 0) {
            *facet = &chart->facets[i];
            return UAVS_OK;
        }
    }
    return uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE, "%s cannot be \"%s\", which was not swept; %s",
                     option, name, uavs_nearest_hint(&nearest));
}

static const struct uavs_facet *usual_x(const struct uavs_chart *chart, const struct uavs_facet *by)
{
    const struct uavs_facet *member = &chart->facets[chart->nfacets - 1];
    const struct uavs_facet *other = NULL;
    for (const struct uavs_facet *facet = chart->facets; facet <= member; facet++) {
        if (facet != by && facet->values.count > 1) {
            if (facet->key != SIZE_MAX) {
                return facet;
            }
            other = facet;
        }
    }
    return other ? other : member != by ? member : chart->facets;
}

enum uavs_status uavs_chart_two_facets(const struct uavs_chart *chart, const char *x_name,
                                       const char *by_name, const struct uavs_facet **x,
                                       const struct uavs_facet **by, struct uavs_error *err)
{
    UAVS_TRY(uavs_chart_facet(chart, "--x", x_name, x, err));
    UAVS_TRY(uavs_chart_facet(chart, "--by", by_name, by, err));
    *x = *x ? *x : usual_x(chart, *by);
    if (*x == *by) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE,
                         "\"%s\" is on the x axis, so --by cannot take it; leave --by out",
                         by_name);
    }
    return UAVS_OK;
}

const struct uavs_setting *uavs_chart_setting(const struct uavs_chart *chart,
                                              const struct uavs_facet *facet, size_t subject)
{
    const struct uavs_run_group *group = &chart->sample->groups[chart->subjects[subject].group];
    return facet->key == SIZE_MAX ? NULL : &group->settings[facet->key];
}

const char *uavs_label_with_unit(struct uavs_arena *arena, const char *name, const char *unit)
{
    return *unit ? uavs_arena_printf(arena, "%s (%s)", name, unit) : name;
}

/* The time of the fork, or the branch: the keys that follow the parameters, in that order. */
static bool is_of_forks(const struct uavs_chart *chart, const struct uavs_facet *facet)
{
    return facet->key != SIZE_MAX && facet->key >= chart->sample->nparameters;
}

void uavs_chart_label_axis(const struct uavs_chart *chart, const struct uavs_facet *facet,
                           double most, struct uavs_axis *axis)
{
    static const char *const prefixes[] = {"k", "M", "G"};
    const double longest_plain = 1e4;
    struct uavs_arena *arena = &chart->sample->arena;
    const char *unit = chart->sample->keys[facet->key]->unit;
    axis->label = is_of_forks(chart, facet) ? "Time of the fork (s)"
                                            : uavs_label_with_unit(arena, facet->name, unit);
    bool takes_prefix = !axis->log && uavs_words_find("B bit/s bps", unit) >= 0;
    for (size_t i = 0; takes_prefix && i < UAVS_COUNT(prefixes); i++) {
        if (most >= longest_plain * fmax(1, axis->tick_unit)) {
            axis->tick_unit = 1000 * fmax(1, axis->tick_unit);
            axis->label = uavs_arena_printf(arena, "%s (%s%s)", facet->name, prefixes[i], unit);
        }
    }
}

const char *uavs_chart_only_member(const struct uavs_chart *chart)
{
    for (size_t i = 1; i < chart->nsubjects; i++) {
        if (chart->subjects[i].member != chart->subjects[0].member) {
            return NULL;
        }
    }
    return chart->members.items[chart->subjects[0].member];
}

/* A branch's name speaks for itself, as a file's or a flow's does. */
static void say_value(struct uavs_text *text, const struct uavs_chart *chart,
                      const struct uavs_facet *facet, const char *value)
{
    if (facet->key < chart->sample->nparameters) {
        uavs_text_printf(text, "%s = %s", facet->name, value);
    } else {
        uavs_text_printf(text, "%s%s", value, facet->key == chart->sample->nparameters ? " s" : "");
    }
}

static bool has_several_series(const struct uavs_chart *chart, const struct uavs_facet *x)
{
    bool several = false;
    for (size_t i = 0; i < chart->nfacets; i++) {
        several |= &chart->facets[i] != x && chart->facets[i].values.count > 1;
    }
    return several;
}

/* A cell that has nothing to draw counts too, so that the legend says which are left. */
static bool is_shared(const struct uavs_chart *chart, const struct uavs_facet *facet)
{
    const struct uavs_sample *sample = chart->sample;
    bool shared = facet->values.count == 1;
    for (size_t i = 1; shared && facet->key < sample->nparameters && i < sample->ngroups; i++) {
        shared = uavs_same_settings(&sample->groups[i].settings[facet->key],
                                    &sample->groups[0].settings[facet->key], 1);
    }
    return shared;
}

/* Adds to `names` a subject's values of all but two facets, less those that several series all
 * share. Gives the place, or SIZE_MAX. */
static size_t name_subject(struct uavs_chart *chart, size_t subject, const struct uavs_facet *x,
                           const struct uavs_facet *by, struct uavs_names *names)
{
    size_t nfacets = chart->nfacets - (uavs_chart_only_member(chart) ? 1 : 0);
    struct uavs_text name = {0};
    for (const struct uavs_facet *facet = chart->facets; facet < chart->facets + nfacets; facet++) {
        if (facet == x || facet == by ||
            (has_several_series(chart, x) && is_shared(chart, facet))) {
            continue;
        }
        const char *value = facet->values.items[facet->value_of[subject]];
        bool forked = chart->sample->groups[chart->subjects[subject].group].forked;
        if (forked || !is_of_forks(chart, facet)) {
            uavs_text_add(&name, name.length > 0 ? ", " : "");
            say_value(&name, chart, facet, value);
        } else if (facet->key == chart->sample->nparameters) {
            uavs_text_add(&name, name.length > 0 ? ", history" : "history");
        }
    }
    struct uavs_arena *arena = &chart->sample->arena;
    const char *copy = name.failed ? NULL : uavs_arena_text(arena, uavs_text_of(&name));
    uavs_text_free(&name);
    return copy ? uavs_names_add(arena, names, copy) : SIZE_MAX;
}

/* There are more colours to tell apart than dashes. */
static const struct uavs_facet *richest_facet(const struct uavs_chart *chart,
                                              const struct uavs_facet *x)
{
    const struct uavs_facet *richest = NULL;
    for (size_t i = 0; i < chart->nfacets; i++) {
        const struct uavs_facet *facet = &chart->facets[i];
        if (facet != x && (!richest || facet->values.count > richest->values.count)) {
            richest = facet;
        }
    }
    return richest;
}

static struct uavs_pen pen_of(const struct uavs_chart *chart, uint32_t rgb, size_t pattern)
{
    return (struct uavs_pen){rgb, chart->lines ? pattern + 1 : 0, chart->markers ? pattern + 1 : 0,
                             .thickness = 1};
}

static bool make_key(struct uavs_chart *chart, const struct uavs_facet *by,
                     struct uavs_names variants)
{
    struct uavs_arena *arena = &chart->sample->arena;
    size_t ncolours = by->values.count;
    chart->ncolours = ncolours;
    chart->nkey = ncolours + variants.count;
    chart->key = uavs_arena_alloc(arena, chart->nkey, sizeof *chart->key);
    for (size_t i = 0; chart->key && i < ncolours; i++) {
        const char *value = by->values.items[i];
        chart->key[i].label =
            by->key == SIZE_MAX ? value : uavs_arena_printf(arena, "%s = %s", by->name, value);
        chart->key[i].pen = uavs_swatch(uavs_colour(i, ncolours));
        if (!chart->key[i].label) {
            return false;
        }
    }
    for (size_t i = 0; chart->key && i < variants.count; i++) {
        chart->key[ncolours + i] =
            (struct uavs_legend_entry){variants.items[i], .pen = pen_of(chart, UAVS_GREY, i)};
    }
    return chart->key;
}

/* Cells share their luck, so curves of one dash may coincide. Each is drawn narrower than the one
 * beneath. */
static void grade_widths(struct uavs_chart *chart)
{
    const double narrowest = 0.7;
    const double widest = 2;
    const double largest_step = 0.4;
    size_t last = chart->nseries - 1;
    double step = fmin(largest_step, (widest - narrowest) / (double)last);
    for (size_t i = 0; i <= last; i++) {
        chart->series[i].pen.thickness = narrowest + step * (double)(last - i);
    }
}

/* Makes the series easier to tell apart. False if colours then go by series, and not by a facet. */
static bool restyle(struct uavs_chart *chart, size_t nvariants, bool colours_chosen)
{
    if (chart->as_text) {
        /* A character cannot say two things, as a colour and a dash can. */
        for (size_t i = 0; i < chart->nseries; i++) {
            chart->series[i].pen = pen_of(chart, uavs_colour(i, chart->nseries), i);
        }
        return false;
    }
    /* Patterns that are not needed for a facet repeat what colour says, for print in grey. */
    if (nvariants == 1 && chart->nseries <= UAVS_DISTINCT_COLOURS) {
        for (size_t i = 0; i < chart->nseries; i++) {
            chart->series[i].pen = pen_of(chart, chart->series[i].pen.rgb, i);
        }
    } else if (!chart->markers && chart->nseries <= UAVS_DISTINCT_COLOURS) {
        grade_widths(chart);
        if (!colours_chosen) {
            /* A curve would not show on another of its colour. */
            for (size_t i = 0; i < chart->nseries; i++) {
                chart->series[i].pen.rgb = uavs_colour(i, chart->nseries);
            }
            return false;
        }
    }
    return true;
}

enum uavs_status uavs_chart_find_series(struct uavs_chart *chart, const struct uavs_facet *x,
                                        const struct uavs_facet *by, struct uavs_error *err)
{
    bool colours_chosen = by != NULL;
    by = by ? by : richest_facet(chart, x);
    size_t ncolours = by ? by->values.count : 1;
    struct uavs_names labels = {0};
    struct uavs_names variants = {0};
    chart->series =
        uavs_arena_alloc(&chart->sample->arena, chart->nsubjects, sizeof *chart->series);
    for (size_t i = 0; i < chart->nsubjects; i++) {
        size_t series = name_subject(chart, i, x, NULL, &labels);
        size_t variant = name_subject(chart, i, x, by, &variants);
        if (!chart->series || series == SIZE_MAX || variant == SIZE_MAX) {
            return uavs_no_memory(err);
        }
        chart->subjects[i].series = series;
        uint32_t rgb = uavs_colour(by ? by->value_of[i] : 0, ncolours);
        chart->series[series] =
            (struct uavs_legend_entry){labels.items[series], .pen = pen_of(chart, rgb, variant)};
    }
    chart->nseries = labels.count;

    bool may_key = restyle(chart, variants.count, colours_chosen);
    if (may_key && by && ncolours + variants.count < chart->nseries &&
        !make_key(chart, by, variants)) {
        return uavs_no_memory(err);
    }
    return UAVS_OK;
}

void uavs_chart_legend(const struct uavs_chart *chart, struct uavs_figure *figure)
{
    if (chart->key) {
        uavs_figure_legend(figure, chart->key, chart->nkey, chart->nkey - chart->ncolours);
    } else if (*chart->series[0].label) {
        uavs_figure_legend(figure, chart->series, chart->nseries, 0);
    }
}
