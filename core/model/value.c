#include "model/value.h"

#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "model/expression.h"

#define SPACE " \t\r\n"

#define complain(complaint, ...) \
    (snprintf((complaint)->text, sizeof(complaint)->text, __VA_ARGS__), false)

static bool refuse_unit(const struct uavs_field *field, const char *written, const char *fault,
                        struct uavs_complaint *complaint)
{
    char name[32];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(written, SPACE), written);
    struct uavs_nearest nearest = {.wanted = name};
    uavs_unit_offer(&nearest, uavs_field_unit(field));
    if (!field->unit) {
        return complain(complaint, "has %s \"%s\"; give a plain number", fault, name);
    }
    return complain(complaint, "has %s \"%s\"; use %s%s", fault, name,
                    nearest.offered > 1 ? "one of " : "", nearest.list);
}

static bool check_range(const struct uavs_field *field, double number,
                        struct uavs_complaint *complaint)
{
    const char *unit = uavs_field_unit(field);
    if (!isfinite(number)) {
        return complain(complaint, "is too large to compute with");
    }
    if (uavs_field_is_bounded(field) && (number < field->min || number > field->max)) {
        return complain(complaint, "is out of range; use %s to %s%s%s",
                        uavs_digits(field->min).text, uavs_digits(field->max).text,
                        *unit ? " " : "", unit);
    }
    return true;
}

/* Reads one quantity and moves *text past it. */
static bool parse_number(const struct uavs_field *field, const char **text, double *number,
                         struct uavs_complaint *complaint)
{
    const double rounding = 1e-9; /* what converting a unit or an expression may be off by */
    struct uavs_quantity quantity;
    const char *end = uavs_quantity_scan(*text, &quantity);
    if ((!end || !strchr(SPACE, *end)) && (strstr(*text, "\u00a0") || strstr(*text, "\u2212"))) {
        return complain(complaint, "has a no-break space or a typeset minus; type a plain one");
    }
    if (!end) {
        return complain(complaint, "is not a finite number; write one such as 12.5%s",
                        uavs_field_unit(field));
    }
    if (*end == ',' || *end == ';') {
        return complain(complaint,
                        "has a \"%c\"; write decimals with a point, and put spaces "
                        "between numbers",
                        *end);
    }
    const char *unit = uavs_number_scan(*text, number);
    unit += strspn(unit, " ");
    if (!strchr(SPACE, *end) || (quantity.bare && uavs_name_length(unit) > 0)) {
        return refuse_unit(field, unit, "the unknown unit", complaint);
    }
    if (!uavs_quantity_in(quantity, uavs_field_unit(field), number)) {
        return refuse_unit(field, unit, "the wrong kind of unit,", complaint);
    }
    if (field->type == UAVS_WHOLE) {
        if (fabs(*number - rint(*number)) > rounding) {
            return complain(complaint, "is not a whole number; round it, as ${round(...)} does");
        }
        *number = rint(*number);
    }
    *number += 0.0; /* -0 becomes 0 */
    *text = end + strspn(end, SPACE);
    return check_range(field, *number, complaint);
}

static bool parse_numbers(const struct uavs_field *field, struct uavs_value *value,
                          struct uavs_complaint *complaint)
{
    size_t width = uavs_field_width(field);
    const char *text = value->text;
    do {
        if (!parse_number(field, &text, &value->number[value->count++], complaint)) {
            return false;
        }
    } while (*text && value->count < width);

    if (*text || (value->count < width && field->type != UAVS_LIST)) {
        return complain(complaint, "has too %s numbers; give %s%zu", *text ? "many" : "few",
                        field->type == UAVS_LIST ? "at most " : "", width);
    }
    return true;
}

static bool parse_choice(const char *choices, struct uavs_value *value,
                         struct uavs_complaint *complaint)
{
    int place = uavs_words_find(choices, value->text);
    if (place < 0) {
        struct uavs_nearest nearest = {.wanted = value->text};
        uavs_nearest_offer_words(&nearest, choices);
        return complain(complaint, "is not one of the choices; %s", uavs_nearest_hint(&nearest));
    }
    value->number[value->count++] = place;
    return true;
}

/* An element's id may hold hyphens. A parameter's name may not, as it stands in arithmetic. */
static bool check_id(const char *id, bool hyphens, struct uavs_complaint *complaint)
{
    size_t length = uavs_name_length(id);
    while (hyphens && length > 0 && id[length] == '-') {
        length += strspn(id + length, "-0123456789");
        length += uavs_name_length(id + length);
    }
    if (length == 0 || id[length] != '\0' || length > UAVS_LONGEST_ID) {
        return complain(complaint,
                        "is not a name; use up to %d letters, digits%s and underscores, starting "
                        "with a letter",
                        UAVS_LONGEST_ID, hyphens ? ", hyphens" : "");
    }
    return true;
}

static bool parse(const struct uavs_field *field, struct uavs_value *value,
                  struct uavs_complaint *complaint)
{
    switch (field->type) {
    case UAVS_FLAG:
        return parse_choice("false true", value, complaint);
    case UAVS_CHOICE:
        return parse_choice(field->choices, value, complaint);
    case UAVS_ID:
        return check_id(value->text, strcmp(field->name, "id") == 0, complaint);
    case UAVS_TEXT:
    case UAVS_REFERENCE:
    case UAVS_REFERENCES:
        return true;
    default:
        return parse_numbers(field, value, complaint);
    }
}

bool uavs_value_check_default(const struct uavs_field *field, struct uavs_complaint *complaint)
{
    struct uavs_value value = {.text = field->fallback};
    return !field->fallback || parse(field, &value, complaint);
}

struct uavs_value uavs_value_default(const struct uavs_field *field)
{
    struct uavs_value value = {.text = field->fallback};
    struct uavs_complaint complaint;
    bool valid = !field->fallback || parse(field, &value, &complaint);
    assert(valid); /* A test reads every table's fallbacks. */
    (void)valid;
    return value;
}

static const char *trimmed(struct uavs_text *text)
{
    while (text->length > 0 && strchr(SPACE, text->bytes[text->length - 1])) {
        text->bytes[--text->length] = '\0';
    }
    return uavs_text_of(text) + strspn(uavs_text_of(text), SPACE);
}

enum uavs_status uavs_value_read(struct uavs_params *params, const struct uavs_node *node,
                                 const struct uavs_field *field, struct uavs_value *value,
                                 struct uavs_text *text, bool *drawn, struct uavs_error *err)
{
    const struct uavs_attribute *attribute = uavs_node_attribute(node, field->name);
    if (!attribute) {
        *value = uavs_value_default(field);
        return field->required
                   ? uavs_fail(err, UAVS_EINPUT, node->where, "<%s> needs the attribute %s: %s",
                               node->name, field->name, field->help)
                   : UAVS_OK;
    }
    *value = (struct uavs_value){.given = true, .text = attribute->text};
    if (field->type != UAVS_ID && !attribute->frozen) {
        uavs_text_clear(text);
        UAVS_TRY(uavs_substitute(params, attribute->text, node->where, text, drawn, err));
        value->text = trimmed(text);
    }

    struct uavs_complaint complaint;
    if (parse(field, value, &complaint)) {
        return UAVS_OK;
    }
    const char *origin = attribute->overridden ? ", as you set it," : "";
    if (field->type != UAVS_ID && strstr(attribute->text, "${")) {
        return uavs_fail(err, UAVS_EINPUT, node->where,
                         "<%s> %s=\"%.80s\"%s gives \"%.80s\", which %s", node->name, field->name,
                         attribute->text, origin, value->text, complaint.text);
    }
    return uavs_fail(err, UAVS_EINPUT, node->where, "<%s> %s=\"%.80s\"%s %s", node->name,
                     field->name, attribute->text, origin, complaint.text);
}
