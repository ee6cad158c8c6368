/* Filling a table, and the formats for programs, which are written a row at a time. */
#include "analysis/print/table.h"

#include <assert.h>
#include <math.h>

#include "analysis/print/escape.h"
#include "analysis/print/page.h"
#include "analysis/print/picker.h"
#include "base/nearest.h"

/* Of the fields that programs get for an interval. */
static const char *const suffixes[] = {"", "_lo", "_hi"};

enum uavs_status uavs_format_parse(const char *name, enum uavs_format *format,
                                   struct uavs_error *err)
{
    int place = name ? uavs_words_find(UAVS_FORMATS, name) : UAVS_FORMAT_TABLE;
    if (place < 0) {
        struct uavs_nearest nearest = {.wanted = name};
        uavs_nearest_offer_words(&nearest, UAVS_FORMATS);
        return uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE, "unknown format \"%s\"; %s", name,
                         uavs_nearest_hint(&nearest));
    }
    *format = (enum uavs_format)place;
    return UAVS_OK;
}

bool uavs_format_is_for_people(enum uavs_format format)
{
    return format != UAVS_FORMAT_CSV && format != UAVS_FORMAT_TSV && format != UAVS_FORMAT_JSON;
}

static void add_heading(struct uavs_table *table, struct uavs_heading **headings, size_t *count,
                        struct uavs_heading heading)
{
    heading.name = uavs_arena_text(&table->arena, heading.name);
    struct uavs_heading *place = UAVS_APPEND(&table->arena, *headings, *count);
    if (place && heading.name) {
        *place = heading;
    } else {
        table->failed = true;
    }
}

void uavs_table_column(struct uavs_table *table, struct uavs_heading heading)
{
    assert(table->nrows == 0 && table->column == 0);
    if (table->nchosen == 0) {
        add_heading(table, &table->headings, &table->ncolumns, heading);
        return;
    }
    if (!table->picker) {
        table->picker = uavs_arena_alloc(&table->arena, 1, sizeof *table->picker);
    }
    if (table->picker) {
        add_heading(table, &table->picker->offered, &table->picker->noffered, heading);
    } else {
        table->failed = true;
    }
}

/* The chosen columns become the table's, once all have been offered. */
static void settle_columns(struct uavs_table *table)
{
    struct uavs_picker *picker = table->picker;
    if (!picker || picker->picks || table->failed) {
        return;
    }
    table->failed = !uavs_picker_choose(picker, table->chosen, table->nchosen, &table->arena);
    for (size_t i = 0; i < picker->npicks; i++) {
        add_heading(table, &table->headings, &table->ncolumns,
                    picker->offered[picker->picks[i].place]);
    }
}

static size_t count_fields(const struct uavs_heading *heading)
{
    return heading->show == UAVS_SHOW_INTERVAL ? UAVS_COUNT(suffixes) : 1;
}

static void add_text(struct uavs_table *table, const char *text)
{
    if (table->format == UAVS_FORMAT_JSON) {
        uavs_escape_json(&table->line, text);
    } else if (table->format == UAVS_FORMAT_CSV) {
        uavs_escape_csv(&table->line, text);
    } else {
        uavs_escape_tsv(&table->line, text);
    }
}

static void add_name(struct uavs_table *table, size_t column, size_t field)
{
    if (field == 0) {
        add_text(table, table->headings[column].name);
        return;
    }
    struct uavs_text name = {0};
    uavs_text_printf(&name, "%s%s", table->headings[column].name, suffixes[field]);
    add_text(table, uavs_text_of(&name));
    table->failed |= name.failed;
    uavs_text_free(&name);
}

static void add_separator(struct uavs_table *table, size_t column, size_t field)
{
    if (column > 0 || field > 0) {
        uavs_text_add(&table->line, table->format == UAVS_FORMAT_TSV ? "\t" : ",");
    }
}

static void write_line(struct uavs_table *table, const char *end)
{
    uavs_text_add(&table->line, end);
    fwrite(uavs_text_of(&table->line), 1, table->line.length, table->out);
    uavs_text_clear(&table->line);
}

static void write_header(struct uavs_table *table)
{
    if (table->format == UAVS_FORMAT_JSON) {
        write_line(table, "[");
        return;
    }
    for (size_t column = 0; column < table->ncolumns; column++) {
        for (size_t field = 0; field < count_fields(&table->headings[column]); field++) {
            add_separator(table, column, field);
            add_name(table, column, field);
        }
    }
    write_line(table, "\n");
}

static void add_fields(struct uavs_table *table, struct uavs_table_cell cell)
{
    bool json = table->format == UAVS_FORMAT_JSON;
    const double numbers[] = {cell.number.value, cell.number.lo, cell.number.hi};
    for (size_t field = 0; field < count_fields(&table->headings[table->column]); field++) {
        add_separator(table, table->column, field);
        if (json) {
            add_name(table, table->column, field);
            uavs_text_add(&table->line, ":");
        }
        if (cell.text && field == 0) {
            add_text(table, cell.text);
        } else if (json && !isfinite(numbers[field])) {
            uavs_text_add(&table->line, "null");
        } else if (!isnan(numbers[field])) {
            uavs_text_add(&table->line, uavs_digits(numbers[field]).text);
        }
    }
}

static void stream_cell(struct uavs_table *table, struct uavs_table_cell cell)
{
    bool json = table->format == UAVS_FORMAT_JSON;
    if (table->column == 0 && table->nrows == 0) {
        write_header(table);
    }
    if (table->column == 0 && json) {
        uavs_text_add(&table->line, table->nrows > 0 ? ",\n{" : "\n{");
    }
    add_fields(table, cell);
    if (table->column + 1 == table->ncolumns) {
        write_line(table, json ? "}" : "\n");
    }
}

static void show_cell(struct uavs_table *table, struct uavs_table_cell cell)
{
    if (table->failed) {
        return;
    }
    assert(table->ncolumns > 0);
    if (uavs_format_is_for_people(table->format)) {
        table->failed = !uavs_page_add(table, cell);
    } else {
        stream_cell(table, cell);
    }
    if (++table->column == table->ncolumns) {
        table->column = 0;
        table->nrows++;
    }
}

static void add_cell(struct uavs_table *table, struct uavs_table_cell cell)
{
    struct uavs_picker *picker = table->picker;
    if (!picker) {
        show_cell(table, cell);
        return;
    }
    settle_columns(table);
    table->failed |= !uavs_picker_take(picker, cell);
    for (size_t i = 0; picker->next == 0 && i < picker->npicks; i++) {
        show_cell(table, picker->picks[i].cell);
    }
}

void uavs_table_text(struct uavs_table *table, const char *text)
{
    add_cell(table, (struct uavs_table_cell){text, {NAN, NAN, NAN}});
}

void uavs_table_number(struct uavs_table *table, double number)
{
    add_cell(table, (struct uavs_table_cell){NULL, {number, NAN, NAN}});
}

void uavs_table_estimate(struct uavs_table *table, struct uavs_estimate estimate)
{
    add_cell(table, (struct uavs_table_cell){NULL, estimate});
}

static void finish_stream(struct uavs_table *table)
{
    if (table->nrows == 0) {
        write_header(table);
    }
    if (table->format == UAVS_FORMAT_JSON) {
        write_line(table, "\n]\n");
    }
}

enum uavs_status uavs_table_finish(struct uavs_table *table, struct uavs_error *err)
{
    settle_columns(table);
    if (!table->failed) {
        assert(table->ncolumns > 0 && table->column == 0);
        if (uavs_format_is_for_people(table->format)) {
            table->failed = !uavs_page_finish(table);
        } else {
            finish_stream(table);
        }
    }
    enum uavs_status status = UAVS_OK;
    if (table->picker && table->picker->unknown) {
        status = uavs_picker_refuse(table->picker, err);
    } else if (table->failed || table->line.failed) {
        status = uavs_no_memory(err);
    }
    uavs_table_discard(table);
    return status;
}

void uavs_table_discard(struct uavs_table *table)
{
    uavs_page_free(table->page);
    uavs_picker_free(table->picker);
    uavs_text_free(&table->line);
    uavs_arena_free(&table->arena);
    *table = (struct uavs_table){.out = table->out,
                                 .format = table->format,
                                 .width = table->width,
                                 .most_rows = table->most_rows};
}
