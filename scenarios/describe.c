#include "scenarios/describe.h"

#include <stdio.h>
#include <string.h>

#include "base/nearest.h"
#include "scenarios/load.h"
#include "scenarios/write.h"

enum { INDENT = 2, TEXT_COLUMN = 20, LINE_WIDTH = 80 };

struct page {
    const struct uavs_registry *registry;
    struct uavs_text *out;
    struct uavs_text draft; /* the text of the next entry */
    const char *section;    /* the heading above the next entry, until it is written */
};

/* Ends the line that has reached `column` with the draft, wrapped to a margin, and clears it. */
static void pour(struct page *page, size_t column, size_t margin)
{
    bool first = true;
    for (struct uavs_words words = {.rest = uavs_text_of(&page->draft)}; uavs_words_next(&words);) {
        if (first ? column >= margin : column + 1 + words.length > LINE_WIDTH) {
            uavs_text_add(page->out, "\n");
            column = 0;
        }
        size_t gap = column < margin ? margin - column : 1;
        uavs_text_printf(page->out, "%*s%.*s", (int)gap, "", (int)words.length, words.word);
        column += gap + words.length;
        first = false;
    }
    uavs_text_add(page->out, "\n");
    page->out->failed |= page->draft.failed;
    uavs_text_clear(&page->draft);
}

/* Writes the draft beside a label. */
static void entry(struct page *page, const char *label)
{
    if (page->section) {
        uavs_text_printf(page->out, "%s%s:\n", page->out->length ? "\n" : "", page->section);
        page->section = NULL;
    }
    uavs_text_printf(page->out, "%*s%s", INDENT, "", label);
    pour(page, INDENT + strlen(label), TEXT_COLUMN);
}

static void plain_entry(struct page *page, const char *label, const char *text)
{
    uavs_text_add(&page->draft, text ? text : "");
    entry(page, label);
}

static void draft_words(struct page *page, const char *list, const char *between)
{
    const char *before = "";
    for (struct uavs_words words = {.rest = list}; uavs_words_next(&words); before = between) {
        uavs_text_printf(&page->draft, "%s%.*s", before, (int)words.length, words.word);
    }
}

static void draft_numbers(struct page *page, const struct uavs_field *field)
{
    struct uavs_text *draft = &page->draft;
    const char *noun = field->type == UAVS_WHOLE ? "whole number" : "number";
    if (field->width > 1) {
        uavs_text_printf(draft, "%s%zu %ss", field->type == UAVS_LIST ? "up to " : "", field->width,
                         noun);
    } else {
        uavs_text_printf(draft, "a %s", noun);
    }
    if (*uavs_field_unit(field)) {
        uavs_text_printf(draft, " in %s", field->unit);
    }
    if (uavs_field_is_bounded(field)) {
        uavs_text_printf(draft, ", from %g to %g", field->min, field->max);
    }
}

static void draft_type(struct page *page, const struct uavs_field *field)
{
    switch (field->type) {
    case UAVS_REAL:
    case UAVS_WHOLE:
    case UAVS_LIST:
        draft_numbers(page, field);
        break;
    case UAVS_FLAG:
        uavs_text_add(&page->draft, "true or false");
        break;
    case UAVS_CHOICE:
        uavs_text_add(&page->draft, "one of ");
        draft_words(page, field->choices, ", ");
        break;
    case UAVS_STREAM:
        uavs_text_add(&page->draft, "a random stream");
        break;
    case UAVS_TEXT:
        uavs_text_add(&page->draft, "text");
        break;
    case UAVS_ID:
        uavs_text_add(&page->draft, "a name");
        break;
    case UAVS_REFERENCE:
    case UAVS_REFERENCES:
        uavs_text_add(&page->draft, field->type == UAVS_REFERENCE ? "the id of one <" : "ids of <");
        draft_words(page, field->choices, "> or <");
        uavs_text_add(&page->draft, ">");
        break;
    }
}

/* Settings and parameters are both attributes. */
static void list_fields(struct page *page, const char *heading, const struct uavs_field *fields,
                        size_t nfields, enum uavs_role role)
{
    page->section = heading;
    for (size_t i = 0; i < nfields; i++) {
        const struct uavs_field *field = &fields[i];
        if (role != (uavs_field_is_attribute(field) ? UAVS_SETTING : field->role)) {
            continue;
        }
        uavs_text_printf(&page->draft, "%s (", field->help ? field->help : "");
        draft_type(page, field);
        if (field->required) {
            uavs_text_add(&page->draft, "; required");
        } else if (field->fallback && *field->fallback) {
            uavs_text_printf(&page->draft, "; default %s", field->fallback);
        }
        uavs_text_add(&page->draft, ")");
        entry(page, field->name);
    }
}

static void title(struct page *page, const char *what, const char *name, const char *help)
{
    uavs_text_printf(page->out, "%s%s %s\n", page->out->length ? "\n" : "", what, name);
    if (help) {
        uavs_text_add(&page->draft, help);
        pour(page, 0, INDENT);
    }
}

static void list_relatives(struct page *page, const struct uavs_element *element, bool parents)
{
    for (size_t i = 0; i < page->registry->nelements; i++) {
        const struct uavs_element *other = page->registry->elements[i];
        if (parents ? uavs_element_holds(other, element) : uavs_element_holds(element, other)) {
            uavs_text_printf(&page->draft, "<%s> ", other->name);
        }
    }
    if (page->draft.length > 0) {
        uavs_text_add(&page->draft, parents && element->once ? "(at most once)" : "");
        entry(page, parents ? "stands in" : "holds");
    }
}

static void describe_element(struct page *page, const struct uavs_element *element)
{
    title(page, "Element", element->name, element->help);
    list_fields(page, "Attributes", element->fields, element->nfields, UAVS_SETTING);
    if (element->takes_kind) {
        plain_entry(page, "...", "and those of its module kind");
    }
    page->section = "Nesting";
    list_relatives(page, element, true);
    list_relatives(page, element, false);
}

static void describe_kind(struct page *page, const struct uavs_kind *kind)
{
    title(page, kind->is_world ? "World kind" : "Module kind", kind->name, kind->help);
    if (kind->internal) {
        uavs_text_add(page->out, "  made by other elements, and not by <module>\n");
    }
    if (kind->period_s > 0) {
        uavs_text_printf(page->out, "  by default, updated at least every %g s\n", kind->period_s);
    }
    const struct uavs_element *twin = uavs_registry_element(page->registry, kind->name);
    if (!twin || twin->fields != kind->fields) {
        list_fields(page, "Attributes", kind->fields, kind->nfields, UAVS_SETTING);
    }
    list_fields(page, "Inputs", kind->fields, kind->nfields, UAVS_INPUT);
    list_fields(page, "Outputs", kind->fields, kind->nfields, UAVS_OUTPUT);
    list_fields(page, "State", kind->fields, kind->nfields, UAVS_STATE);
    page->section = "Metrics";
    for (size_t i = 0; i < kind->nmetrics; i++) {
        const struct uavs_metric *metric = &kind->metrics[i];
        uavs_text_printf(&page->draft, "%s%s", metric->help ? metric->help : "",
                         metric->global ? " (for the whole run)" : "");
        entry(page, metric->name);
    }
}

static bool is_source(const struct uavs_node *node)
{
    return strcmp(node->name, "source") == 0;
}

static const char *text_or_none(const struct uavs_node *node, const char *name)
{
    const char *text = uavs_node_text(node, name);
    return text ? text : "";
}

/* A figure's value, with the status and the number of each of its sources. */
static void list_figure(struct page *page, const struct uavs_node *part,
                        const struct uavs_attribute *figure)
{
    uavs_text_add(&page->draft, figure->text);
    int number = 0;
    UAVS_EACH_CHILD (source, part) {
        number += is_source(source);
        if (is_source(source) &&
            uavs_words_find(uavs_node_text(source, "for"), figure->name) >= 0) {
            uavs_text_printf(&page->draft, " (%s [%d])", text_or_none(source, "status"), number);
        }
    }
    entry(page, figure->name);
}

static void list_sources(struct page *page, const struct uavs_node *part)
{
    page->section = "Sources";
    int number = 0;
    UAVS_EACH_CHILD (source, part) {
        if (is_source(source)) {
            char label[TEXT_COLUMN];
            snprintf(label, sizeof label, "[%d] %s", ++number, text_or_none(source, "status"));
            plain_entry(page, label, uavs_node_text(source, "text"));
        }
    }
}

static void describe_part(struct page *page, const struct uavs_node *part)
{
    uavs_text_printf(page->out, "%sBuilt-in %s %s\n", page->out->length ? "\n" : "", part->name,
                     uavs_node_text(part, "id"));
    page->section = "Attributes";
    for (const struct uavs_attribute *given = part->attributes; given; given = given->next) {
        if (strcmp(given->name, "id") != 0) {
            list_figure(page, part, given);
        }
    }
    list_sources(page, part);
    const char *heading = "\nContents:\n";
    UAVS_EACH_CHILD (child, part) {
        if (!is_source(child)) {
            uavs_text_add(page->out, heading);
            uavs_xml_write(page->out, child, 1);
            heading = "";
        }
    }
}

static void list_all(struct page *page, const struct uavs_node *library)
{
    const struct uavs_registry *registry = page->registry;
    page->section = "Elements";
    for (size_t i = 0; i < registry->nelements; i++) {
        plain_entry(page, registry->elements[i]->name, registry->elements[i]->help);
    }
    page->section = "Module kinds";
    for (size_t i = 0; i < registry->nkinds; i++) {
        plain_entry(page, registry->kinds[i]->name, registry->kinds[i]->help);
    }
    page->section = "Built in";
    for (size_t i = 0; i < registry->nelements; i++) {
        const char *name = registry->elements[i]->name;
        UAVS_EACH_CHILD (part, library) {
            const char *id = uavs_node_text(part, "id");
            if (id && strcmp(part->name, name) == 0) {
                uavs_text_printf(&page->draft, "%s%s", page->draft.length ? ", " : "", id);
            }
        }
        if (page->draft.length > 0) {
            entry(page, name);
        }
    }
}

static bool is_wanted(struct uavs_nearest *nearest, const char *name)
{
    if (name) {
        uavs_nearest_offer(nearest, name);
    }
    return name && strcmp(name, nearest->wanted) == 0;
}

static enum uavs_status describe_named(struct page *page, const struct uavs_node *library,
                                       const char *name, struct uavs_error *err)
{
    const struct uavs_registry *registry = page->registry;
    struct uavs_nearest nearest = {.wanted = name};
    size_t before = page->out->length;
    for (size_t i = 0; i < registry->nelements; i++) {
        if (is_wanted(&nearest, registry->elements[i]->name)) {
            describe_element(page, registry->elements[i]);
        }
    }
    for (size_t i = 0; i < registry->nkinds; i++) {
        if (is_wanted(&nearest, registry->kinds[i]->name)) {
            describe_kind(page, registry->kinds[i]);
        }
    }
    UAVS_EACH_CHILD (part, library) {
        if (is_wanted(&nearest, uavs_node_text(part, "id"))) {
            describe_part(page, part);
        }
    }
    if (page->out->length == before && !page->out->failed) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE,
                         "no element, module kind, airframe or capability is called \"%s\"; %s",
                         name, uavs_nearest_hint(&nearest));
    }
    return UAVS_OK;
}

enum uavs_status uavs_describe(const struct uavs_registry *registry, const char *name,
                               struct uavs_text *out, struct uavs_error *err)
{
    struct uavs_spec spec = {0};
    struct page page = {.registry = registry, .out = out};
    enum uavs_status status = uavs_library_load(&spec, err);
    if (status == UAVS_OK && name) {
        status = describe_named(&page, spec.library, name, err);
    } else if (status == UAVS_OK) {
        list_all(&page, spec.library);
    }
    uavs_text_free(&page.draft);
    uavs_spec_free(&spec);
    UAVS_TRY(status);
    return out->failed ? uavs_no_memory(err) : UAVS_OK;
}
