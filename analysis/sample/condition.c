#include "analysis/sample/condition.h"

#include <math.h>
#include <string.h>

#include "base/units.h"

enum uavs_status uavs_column_named(const struct uavs_sample *sample, const char *option,
                                   const char *name, const struct uavs_stored_column **column,
                                   struct uavs_error *err)
{
    if ((*column = uavs_sample_find(sample, name))) {
        return UAVS_OK;
    }
    struct uavs_nearest nearest = {.wanted = name};
    for (size_t s = 0; s < sample->nsources; s++) {
        const struct uavs_stored_table *runs = &sample->sources[s].results->runs;
        for (size_t i = 0; i < runs->ncolumns; i++) {
            uavs_nearest_offer(&nearest, runs->columns[i].name);
        }
    }
    return uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(sample->sources->results->source),
                     "%s names \"%s\", which is no parameter or metric of its runs; %s", option,
                     name, uavs_nearest_hint(&nearest));
}

enum uavs_status uavs_names_check(struct uavs_names named, struct uavs_names offered,
                                  const char *sort, const char *verb, struct uavs_error *err)
{
    for (size_t i = 0; i < named.count; i++) {
        struct uavs_nearest nearest = {.wanted = named.items[i]};
        bool known = false;
        for (size_t j = 0; j < offered.count; j++) {
            uavs_nearest_offer(&nearest, offered.items[j]);
            known |= strcmp(offered.items[j], nearest.wanted) == 0;
        }
        if (!known) {
            return uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE,
                             "--y takes a %s in %s, and \"%s\" is none; %s", sort, verb,
                             nearest.wanted, uavs_nearest_hint(&nearest));
        }
    }
    return UAVS_OK;
}

enum uavs_status uavs_column_number(const struct uavs_stored_column *column, const char *option,
                                    const char *text, double *number, struct uavs_error *err)
{
    struct uavs_quantity quantity;
    bool parsed = uavs_quantity_parse(text, &quantity);
    if (parsed && uavs_quantity_in(quantity, column->unit, number)) {
        return UAVS_OK;
    }
    /* A parameter that was written without a unit is in SI all the same. */
    if (parsed && !*column->unit && column->role == UAVS_STORED_PARAMETER) {
        struct uavs_unit_name unit;
        *number = uavs_quantity_shown(quantity, &unit);
        return UAVS_OK;
    }
    return uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE, "%s cannot give %s \"%s\"; give a number%s%s",
                     option, column->name, text, *column->unit ? " in a unit like " : "",
                     column->unit);
}

static const char *trimmed(struct uavs_arena *arena, const char *text, size_t length)
{
    for (; length > 0 && *text == ' '; length--) {
        text++;
    }
    while (length > 0 && text[length - 1] == ' ') {
        length--;
    }
    return uavs_arena_bytes(arena, text, length);
}

static enum uavs_status add_values(struct uavs_sample *sample, const char *list,
                                   const struct uavs_stored_column *column,
                                   struct uavs_condition *condition, struct uavs_error *err)
{
    bool is_order = condition->less != condition->more;
    if (is_order && column->type == UAVS_STORED_TEXT) {
        return uavs_fail(
            err, UAVS_EINPUT, UAVS_NOWHERE,
            "--where cannot put %s in order, as it is text; use = or !=", column->name);
    }
    do {
        size_t length = is_order ? strlen(list) : strcspn(list, ",");
        const char *text = trimmed(&sample->arena, list, length);
        struct uavs_datum *value =
            text ? UAVS_APPEND(&sample->arena, condition->values, condition->nvalues) : NULL;
        if (!value) {
            return uavs_no_memory(err);
        }
        *value = (struct uavs_datum){text, NAN};
        if (column->type != UAVS_STORED_TEXT) {
            UAVS_TRY(uavs_column_number(column, "--where", text, &value->number, err));
        }
        list += length;
    } while (*list++);
    return UAVS_OK;
}

/* A column that tells a table's rows apart is easily taken for one of the runs. */
static enum uavs_status check_is_of_runs(const struct uavs_sample *sample, const char *name,
                                         struct uavs_error *err)
{
    bool has_option = uavs_words_find("flow criterion metric", name) >= 0;
    if (uavs_sample_find(sample, name) ||
        (!has_option && uavs_words_find("kind vehicle t_s", name) < 0)) {
        return UAVS_OK;
    }
    return uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE,
                     "--where chooses whole runs, and not rows by their %s; use %s", name,
                     has_option ? "--y" : "grep or awk on the table");
}

enum uavs_status uavs_condition_parse(struct uavs_sample *sample, const char *text,
                                      struct uavs_condition *condition, struct uavs_error *err)
{
    static const char signs[] = "=!<>";
    size_t name_length = strcspn(text, signs);
    size_t sign_length = strspn(text + name_length, signs);
    const char *name = trimmed(&sample->arena, text, name_length);
    const char *sign = trimmed(&sample->arena, text + name_length, sign_length);
    if (!name || !sign) {
        return uavs_no_memory(err);
    }
    if (!*name || uavs_words_find("= == != < <= > >=", sign) < 0) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE,
                         "--where cannot be \"%s\"; write a name, one of = != < <= > >=, and a "
                         "value, and quote it for the shell",
                         text);
    }
    *condition = (struct uavs_condition){
        .column = name,
        .less = *sign == '<' || *sign == '!',
        .equal = *sign != '!' && strchr(sign, '='),
        .more = *sign == '>' || *sign == '!',
    };
    const struct uavs_stored_column *column;
    UAVS_TRY(check_is_of_runs(sample, name, err));
    UAVS_TRY(uavs_column_named(sample, "--where", name, &column, err));
    return add_values(sample, text + name_length + sign_length, column, condition, err);
}

bool uavs_condition_holds(const struct uavs_condition *condition, struct uavs_datum datum)
{
    const double rounding = 1e-12; /* so that 70% is 0.7, however each was worked out */
    if (datum.text ? !*datum.text : isnan(datum.number)) {
        return false;
    }
    for (size_t i = 0; i < condition->nvalues; i++) {
        struct uavs_datum value = condition->values[i];
        if (datum.text ? strcmp(datum.text, value.text) == 0
                       : fabs(datum.number - value.number) <= rounding * fabs(value.number)) {
            return condition->equal;
        }
    }
    return datum.number < condition->values->number ? condition->less : condition->more;
}
