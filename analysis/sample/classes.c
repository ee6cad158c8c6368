#include "analysis/sample/classes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/sample/sorting.h"

enum { FEW_NUMBERS = 12, MOST_TEXTS = 1000, ABOUT_RANGES = 6 };

size_t uavs_class_of(const struct uavs_classes *classes, struct uavs_datum datum)
{
    const double *edges = classes->edges;
    for (size_t i = classes->count; i-- > 0;) {
        const struct uavs_setting *setting = &classes->settings[i];
        if (edges        ? datum.number >= edges[i] && datum.number <= edges[i + 1]
            : datum.text ? strcmp(datum.text, setting->text) == 0
                         : datum.number == setting->number) {
            return i;
        }
    }
    return UAVS_NO_GROUP;
}

struct survey {
    struct uavs_arena *arena;
    struct uavs_classes values; /* until they are too many */
    bool many;
    double least, most;
};

static bool survey_run(void *context, const struct uavs_source *source, uint64_t run, size_t group,
                       const struct uavs_datum *datum)
{
    (void)source, (void)run, (void)group;
    struct survey *survey = context;
    struct uavs_classes *values = &survey->values;
    if (!datum->text && !isfinite(datum->number)) {
        return true;
    }
    survey->least = fmin(survey->least, datum->number);
    survey->most = fmax(survey->most, datum->number);
    if (survey->many || uavs_class_of(values, *datum) != UAVS_NO_GROUP) {
        return true;
    }
    survey->many = values->count >= (datum->text ? MOST_TEXTS : FEW_NUMBERS);
    const char *text =
        datum->text ? uavs_arena_text(survey->arena, datum->text)
                    : uavs_arena_printf(survey->arena, "%s%s", uavs_digits(datum->number).text,
                                        values->column->unit);
    struct uavs_setting *setting = UAVS_APPEND(survey->arena, values->settings, values->count);
    if (setting) {
        *setting = (struct uavs_setting){text, .number = datum->number};
    }
    return text && setting;
}

static int compare_settings(const void *first, const void *second)
{
    const struct uavs_setting *a = first;
    const struct uavs_setting *b = second;
    if (isnan(a->number) != isnan(b->number)) {
        return isnan(a->number) ? 1 : -1;
    }
    return isnan(a->number) ? strcmp(a->text, b->text)
                            : (a->number > b->number) - (a->number < b->number);
}

/* Steps of 1, 2 or 5 times a power of ten. Gives the number of edges. */
static size_t choose_edges(double least, double most, double edges[ABOUT_RANGES + 2])
{
    double rough = (most - least) / ABOUT_RANGES;
    double power = pow(10, floor(log10(rough)));
    double step = rough <= 2 * power ? 2 : rough <= 5 * power ? 5 : 10;
    double first = floor(least / (step * power));
    size_t count = 0;
    do {
        /* Dividing gives 0.3, where multiplying by 0.1 would not. */
        double whole = (first + (double)count) * step;
        edges[count] = power < 1 ? whole / rint(1 / power) : whole * power;
    } while (edges[count++] < most && count < ABOUT_RANGES + 2);
    edges[0] = fmin(edges[0], least);
    edges[count - 1] = fmax(edges[count - 1], most);
    return count;
}

static enum uavs_status name_ranges(struct uavs_arena *arena, struct uavs_classes *classes,
                                    size_t nedges, struct uavs_error *err)
{
    const char *unit = classes->column->unit;
    classes->count = nedges - 1;
    classes->settings = uavs_arena_alloc(arena, classes->count, sizeof *classes->settings);
    bool named = classes->settings;
    for (size_t i = 0; named && i < classes->count; i++) {
        const double *ends = &classes->edges[i];
        const char *text = uavs_arena_printf(arena, "%s to %s%s", uavs_digits(ends[0]).text,
                                             uavs_digits(ends[1]).text, unit);
        classes->settings[i] = (struct uavs_setting){text, (ends[0] + ends[1]) / 2, true};
        named = text;
    }
    return named ? UAVS_OK : uavs_no_memory(err);
}

static enum uavs_status parse_edges(struct uavs_arena *arena, const char *list,
                                    struct uavs_classes *classes, struct uavs_error *err)
{
    size_t count = 0;
    bool rising = classes->column->type != UAVS_STORED_TEXT;
    for (const char *rest = list; rising && rest; rest = *rest ? rest + 1 : NULL) {
        const char *text = uavs_arena_bytes(arena, rest, strcspn(rest, ":"));
        double *edge = text ? UAVS_APPEND(arena, classes->edges, count) : NULL;
        if (!edge) {
            return uavs_no_memory(err);
        }
        UAVS_TRY(uavs_column_number(classes->column, "--by", text, edge, err));
        rising = count == 1 || *edge > edge[-1];
        rest += strlen(text);
    }
    if (!rising || count < 2) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE,
                         "--by cannot cut %s at \"%s\"; give a number's rising edges, as 0:2:4:8",
                         classes->column->name, list);
    }
    return name_ranges(arena, classes, count, err);
}

enum uavs_status uavs_classes_find(struct uavs_sample *sample,
                                   const struct uavs_stored_column *column, const char *edges,
                                   struct uavs_classes *classes, struct uavs_error *err)
{
    *classes = (struct uavs_classes){.column = column};
    if (edges) {
        return parse_edges(&sample->arena, edges, classes, err);
    }
    struct survey survey = {&sample->arena, *classes, .least = INFINITY, .most = -INFINITY};
    struct uavs_names name = {(const char *[]){column->name}, 1};
    UAVS_TRY(uavs_data_visit(sample, name, survey_run, &survey, err));
    if (survey.values.count == 0 || (survey.many && !(survey.least < survey.most))) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE,
                         "%s has %s to sort the runs by; name another parameter", column->name,
                         survey.many ? "too many values" : "no value");
    }
    if (!survey.many) {
        *classes = survey.values;
        qsort(classes->settings, classes->count, sizeof *classes->settings, compare_settings);
        return UAVS_OK;
    }
    if (!(classes->edges = uavs_arena_alloc(&sample->arena, ABOUT_RANGES + 2, sizeof(double)))) {
        return uavs_no_memory(err);
    }
    return name_ranges(&sample->arena, classes,
                       choose_edges(survey.least, survey.most, classes->edges), err);
}
