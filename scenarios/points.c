#include "scenarios/points.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/utf8.h"
#include "model/expression.h"
#include "model/params.h"
#include "model/value.h"
#include "scenarios/extremes.h"
#include "scenarios/notation.h"
#include "telemetry/csv/cells.h"
#include "telemetry/csv/grid.h"

struct column {
    const struct uavs_param *param;
    size_t place;               /* in a row */
    bool is_numeric;            /* in the scenario, so each cell must be a number */
    struct uavs_unit_name bare; /* what its header says that a bare number is in */
};

struct reader {
    struct uavs_points *points;
    struct uavs_arena *arena;
    struct uavs_error *err;
    struct uavs_params params;
    struct uavs_grid grid;
    struct column *columns;
    size_t width; /* of the header */
    struct uavs_notation notation;
    bool has_gap; /* an empty row was warned of */
};

#define refuse(reader, line, ...)                                                              \
    uavs_fail((reader)->err, UAVS_EINPUT, ((struct uavs_where){(reader)->points->path, line}), \
              __VA_ARGS__)

/* The parameter of a header, which is NAME, "NAME [UNIT]" or "NAME (UNIT)"; or NULL. */
static const struct uavs_param *param_of(const struct reader *reader, const char *header)
{
    header += strspn(header, "# ");
    size_t length = strcspn(header, " [(");
    const char *rest = header + length + strspn(header + length, " ");
    char name[4 * UAVS_LONGEST_ID + 1]; /* a letter has up to four bytes */
    if (!strchr("[(", *rest) || uavs_name_length(header) == 0 || length >= sizeof name) {
        return NULL;
    }
    snprintf(name, sizeof name, "%.*s", (int)length, header);
    const struct uavs_param *found = uavs_param_find(&reader->params, name);
    for (size_t i = 0; i < reader->params.count && !found; i++) {
        const struct uavs_param *param = &reader->params.list[i];
        found = strcasecmp(param->name, name) == 0 ? param : NULL;
    }
    return found;
}

static size_t count_named(const struct reader *reader)
{
    size_t named = 0;
    for (size_t i = 0; i < reader->grid.ncells; i++) {
        named += param_of(reader, reader->grid.cells[i]) != NULL;
    }
    return named;
}

/* The header is the row, and the separator is the one, that name the most parameters. Without any,
 * it is the first row. */
static bool find_header(struct reader *reader)
{
    struct uavs_grid *grid = &reader->grid;
    struct uavs_bookmark found = uavs_grid_tell(grid);
    char separator = ',';
    size_t most = 0;
    bool read = true;
    for (int row = 0; read && row < UAVS_MOST_TITLE_ROWS; row++) {
        struct uavs_bookmark start = uavs_grid_tell(grid);
        for (const char *each = ",;\t| "; *each; each++) {
            uavs_grid_seek(grid, start);
            grid->separator = *each;
            read = uavs_grid_next(grid);
            size_t named = read ? count_named(reader) : 0;
            bool is_prose = *each == ' ' && read && named < grid->ncells;
            if (named > most && !is_prose) {
                most = named;
                found = start;
                separator = *each;
            }
        }
    }
    uavs_grid_seek(grid, found);
    grid->separator = separator;
    return uavs_grid_next(grid);
}

/* Notes are passed over, but not what was plainly meant to be flown. A column without a name is
 * where pandas and R number the rows. */
static enum uavs_status pass_over(struct reader *reader, const char *header)
{
    struct uavs_where here = {reader->points->path, reader->grid.stream->line};
    struct uavs_nearest nearest = {.wanted = header};
    for (size_t i = 0; i < reader->params.count; i++) {
        uavs_nearest_offer(&nearest, reader->params.list[i].name);
    }
    if (!*header) {
        return UAVS_OK;
    }
    bool is_close = uavs_nearest_is_close(&nearest);
    if (is_close || strchr(header, '.')) {
        return refuse(
            reader, here.line, "the column \"%.80s\" is no <param> of the scenario; %s", header,
            is_close ? uavs_nearest_hint(&nearest) : "give the attribute a <param>, and name that");
    }
    uavs_warn(reader->err, here,
              "the column \"%.80s\" is no <param> of the scenario, and is left out; add one, or "
              "remove the column",
              header);
    return UAVS_OK;
}

static enum uavs_status read_header_unit(struct reader *reader, struct column *column,
                                         const char *header)
{
    const char *open = strpbrk(header, "[(");
    if (!open) {
        return UAVS_OK;
    }
    struct uavs_unit unit;
    int length = (int)strlen(open + 1) - 1;
    snprintf(column->bare.text, sizeof column->bare.text, "%.*s", length, open + 1);
    const char *end = uavs_unit_scan(column->bare.text, &unit);
    if (!end || *end) {
        return refuse(reader, reader->grid.stream->line,
                      "the column \"%.80s\" has an unknown unit; write one as in \"speed [km/h]\"",
                      header);
    }
    return UAVS_OK;
}

static enum uavs_status read_column(struct reader *reader, size_t place)
{
    const char *header = reader->grid.cells[place];
    size_t index = reader->points->ncolumns;
    const struct uavs_param *param = param_of(reader, header);
    int line = reader->grid.stream->line;
    if (!param) {
        return pass_over(reader, header);
    }
    for (size_t i = 0; i < index; i++) {
        if (reader->columns[i].param == param) {
            return refuse(reader, line, "%s has two columns; remove one", param->name);
        }
    }
    const struct uavs_attribute *value = uavs_node_attribute(param->node, "value");
    if (value && value->frozen && !value->overridden) {
        return refuse(reader, line,
                      "%s decides which files are read, so it cannot vary; remove its column",
                      param->name);
    }
    reader->columns[index] = (struct column){param, place,
                                             .is_numeric = param->numeric && !param->dist.options &&
                                                           !(value && value->overridden)};
    reader->points->names[reader->points->ncolumns++] = param->name;
    return read_header_unit(reader, &reader->columns[index], header);
}

static enum uavs_status read_header(struct reader *reader)
{
    struct uavs_points *points = reader->points;
    if (!find_header(reader)) {
        return refuse(reader, 0,
                      "it is empty; give a header of parameters, and a row for each point");
    }
    size_t count = reader->width = reader->grid.ncells;
    points->names = uavs_arena_alloc(reader->arena, count, sizeof *points->names);
    points->is_text = uavs_arena_alloc(reader->arena, count, sizeof *points->is_text);
    reader->columns = uavs_arena_alloc(reader->arena, count, sizeof *reader->columns);
    if (!points->names || !points->is_text || !reader->columns) {
        return uavs_no_memory(reader->err);
    }
    if (!isnan(uavs_csv_number(reader->grid.cells[0], 0, UAVS_CSV_PLAIN, NULL)) &&
        count_named(reader) == 0) {
        return refuse(
            reader, reader->grid.stream->line,
            "it begins with numbers; give it a header that names each column after a <param>");
    }
    enum uavs_status status = UAVS_OK;
    for (size_t i = 0; i < count; i++) {
        status = uavs_first_failure(status, read_column(reader, i));
    }
    if (status == UAVS_OK && points->ncolumns == 0) {
        return refuse(reader, 0,
                      "no column is named after a <param>; give it a header that does so");
    }
    return status;
}

/* Under a numeric column it has a unit or nothing, and under any other nothing. */
static bool is_units_row(const struct reader *reader)
{
    bool has_units = false;
    for (size_t i = 0; i < reader->points->ncolumns; i++) {
        const char *cell = uavs_grid_cell(&reader->grid, reader->columns[i].place);
        struct uavs_unit unit;
        const char *end = uavs_unit_scan(cell, &unit);
        if (*cell && !(reader->columns[i].is_numeric && end && !*end)) {
            return false;
        }
        has_units |= *cell != '\0';
    }
    return has_units;
}

/* It gives the units that the header did not. */
static void take_units_row(struct reader *reader)
{
    struct uavs_bookmark before = uavs_grid_tell(&reader->grid);
    if (!uavs_grid_next(&reader->grid) || !is_units_row(reader)) {
        uavs_grid_seek(&reader->grid, before);
        return;
    }
    for (size_t i = 0; i < reader->points->ncolumns; i++) {
        struct column *column = &reader->columns[i];
        if (!*column->bare.text) {
            snprintf(column->bare.text, sizeof column->bare.text, "%s",
                     uavs_grid_cell(&reader->grid, column->place));
        }
    }
}

/* Where the first column may be text, "#1" begins a point and no comment. */
static bool is_comment(const struct reader *reader)
{
    const char *first = reader->grid.cells[0];
    bool is_numeric = reader->columns->place == 0 && reader->columns->is_numeric;
    return uavs_csv_is_comment(first) &&
           (is_numeric || reader->grid.ncells < reader->width || strchr(" ", first[1]));
}

static bool next_row(struct reader *reader)
{
    bool read;
    do {
        read = uavs_grid_next(&reader->grid);
    } while (read && is_comment(reader));
    return read;
}

/* Empty ones do not count, as a spreadsheet pads its rows with them. */
static bool has_surplus_cells(const struct reader *reader)
{
    for (size_t i = reader->width; i < reader->grid.ncells; i++) {
        if (*uavs_grid_cell(&reader->grid, i)) {
            return true;
        }
    }
    return false;
}

static enum uavs_status read_row(struct reader *reader, size_t row)
{
    struct uavs_points *points = reader->points;
    struct uavs_grid *grid = &reader->grid;
    int line = points->lines[row] = grid->stream->line;
    if (has_surplus_cells(reader)) {
        return refuse(reader, line,
                      "the row has more cells than the header; write decimals with a point, and "
                      "quote a text that holds the separator");
    }
    /* In a table of one column, a spreadsheet writes an empty cell as an empty line. */
    if (reader->width == 1 && grid->empty_line && !reader->has_gap) {
        reader->has_gap = true;
        uavs_warn(reader->err, ((struct uavs_where){points->path, grid->empty_line}),
                  "the row has no %s, so such rows are left out; give one, or remove the row",
                  points->names[0]);
    }
    for (size_t i = 0; i < points->ncolumns; i++) {
        const char *cell = uavs_grid_cell(grid, reader->columns[i].place);
        if (!*cell) {
            return refuse(reader, line, "the row has no %s; give one, or remove the row",
                          points->names[i]);
        }
        if (!uavs_utf8_is_valid(cell)) {
            return refuse(reader, line, "its %s is not UTF-8; save the table as CSV, in UTF-8",
                          points->names[i]);
        }
        if (!(points->cells[row * points->ncolumns + i] = uavs_arena_text(reader->arena, cell))) {
            return uavs_no_memory(reader->err);
        }
    }
    return UAVS_OK;
}

static enum uavs_status read_rows(struct reader *reader)
{
    struct uavs_points *points = reader->points;
    struct uavs_grid *grid = &reader->grid;
    struct uavs_bookmark start = uavs_grid_tell(grid);
    while (next_row(reader)) {
        points->nrows++;
    }
    if (points->nrows == 0) {
        return refuse(reader, 0, "it has no rows below its header; add one for each point");
    }
    points->cells =
        uavs_arena_alloc(reader->arena, points->nrows, points->ncolumns * sizeof *points->cells);
    points->lines = uavs_arena_alloc(reader->arena, points->nrows, sizeof *points->lines);
    uavs_grid_seek(grid, start);
    for (size_t row = 0; row < points->nrows; row++) {
        if (!points->cells || !points->lines || !next_row(reader)) {
            return uavs_no_memory(reader->err);
        }
        UAVS_TRY(read_row(reader, row));
    }
    return UAVS_OK;
}

static const char **cell_at(const struct uavs_points *points, size_t row, size_t column)
{
    return &points->cells[row * points->ncolumns + column];
}

static enum uavs_status find_type(struct reader *reader, size_t column, char grouping)
{
    struct uavs_points *points = reader->points;
    for (size_t row = 0; row < points->nrows && !points->is_text[column]; row++) {
        const char *cell = *cell_at(points, row, column);
        struct uavs_quantity quantity;
        points->is_text[column] =
            !uavs_quantity_parse(uavs_csv_plain(cell, grouping).text, &quantity);
        if (points->is_text[column] && reader->columns[column].is_numeric) {
            return refuse(reader, points->lines[row],
                          "%s is \"%.80s\"; give a finite number, with or without a unit",
                          points->names[column], cell);
        }
    }
    return UAVS_OK;
}

/* That of the parameter in the scenario, or else the first that the column has. */
static struct uavs_unit_name find_unit(const struct reader *reader, size_t column, char grouping)
{
    const struct uavs_param *param = reader->columns[column].param;
    struct uavs_quantity quantity = {.bare = true};
    if (param->numeric && !param->quantity.bare) {
        quantity = param->quantity;
    } else if (*reader->columns[column].bare.text) {
        quantity.bare = !uavs_unit_scan(reader->columns[column].bare.text, &quantity.unit);
    }
    for (size_t row = 0; row < reader->points->nrows && quantity.bare; row++) {
        const char *cell = *cell_at(reader->points, row, column);
        uavs_quantity_parse(uavs_csv_plain(cell, grouping).text, &quantity);
    }
    struct uavs_unit_name unit;
    uavs_quantity_shown(quantity, &unit);
    return unit;
}

/* Writes each number as a scenario would, and with a unit of one kind. */
static enum uavs_status settle_numbers(struct reader *reader, size_t column, char grouping)
{
    struct uavs_points *points = reader->points;
    struct uavs_unit_name shared = find_unit(reader, column, grouping);
    const char *bare = reader->columns[column].bare.text;
    for (size_t row = 0; row < points->nrows; row++) {
        const char **cell = cell_at(points, row, column);
        struct uavs_where where = {points->path, points->lines[row]};
        UAVS_TRY(uavs_notation_check(&reader->notation, *cell, where, reader->err));
        struct uavs_csv_plain plain = uavs_csv_plain(*cell, grouping);
        struct uavs_quantity quantity;
        uavs_quantity_parse(plain.text, &quantity);
        const char *added = !quantity.bare ? "" : *bare ? bare : shared.text;
        if ((*added || strcmp(plain.text, *cell) != 0) &&
            !(*cell = uavs_arena_printf(reader->arena, "%s%s", plain.text, added))) {
            return uavs_no_memory(reader->err);
        }
        if (!uavs_quantity_parse(*cell, &quantity) || !uavs_quantity_fits(quantity, shared.text)) {
            return refuse(reader, points->lines[row],
                          "%s is \"%.80s\", which has the wrong kind of unit; give %s%s",
                          points->names[column], *cell,
                          *shared.text ? "one such as " : "a plain number", shared.text);
        }
    }
    return UAVS_OK;
}

static enum uavs_status read_table(struct reader *reader)
{
    struct uavs_points *points = reader->points;
    UAVS_TRY(read_header(reader));
    take_units_row(reader);
    UAVS_TRY(read_rows(reader));
    reader->notation.separator = reader->grid.separator;
    for (size_t i = 0; i < points->nrows * points->ncolumns; i++) {
        uavs_notation_learn(&reader->notation, points->cells[i]);
    }
    char grouping = uavs_notation_grouping(&reader->notation);
    for (size_t column = 0; column < points->ncolumns; column++) {
        UAVS_TRY(find_type(reader, column, grouping));
        if (!points->is_text[column]) {
            UAVS_TRY(settle_numbers(reader, column, grouping));
        }
    }
    return uavs_find_extremes(points, reader->arena) ? UAVS_OK : uavs_no_memory(reader->err);
}

/* The parameters as the scenario gives them. Their errors are for the validator to report. */
static enum uavs_status know_params(struct reader *reader, const struct uavs_spec *spec)
{
    UAVS_TRY(uavs_params_open(&reader->params, spec, reader->err));
    struct uavs_error unsaid = {0};
    uavs_params_draw(&reader->params, (struct uavs_luck){0}, UAVS_DRAW_LUCK, &unsaid);
    uavs_error_free(&unsaid);
    return UAVS_OK;
}

enum uavs_status uavs_points_read(struct uavs_points *points, struct uavs_spec *spec,
                                  const struct uavs_resource *resource, struct uavs_error *err)
{
    struct reader reader = {points, &spec->arena, .err = err};
    const uint8_t *bytes = (const uint8_t *)resource->bytes;
    UAVS_TRY(
        uavs_grid_check(points->path, "a design's points", resource->bytes, resource->size, err));
    struct uavs_stream stream;
    enum uavs_status status = uavs_stream_open_bytes(&stream, bytes, resource->size, err);
    if (status == UAVS_OK) {
        reader.grid = uavs_grid_open(&stream);
        status = know_params(&reader, spec);
        status = status == UAVS_OK ? read_table(&reader) : status;
        uavs_params_free(&reader.params);
        uavs_grid_close(&reader.grid);
    }
    uavs_stream_close(&stream);
    return status;
}
