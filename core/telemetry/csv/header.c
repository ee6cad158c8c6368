/* Finds a table's header among the titles, comments and rows of units that may surround it. */
#include <string.h>

#include "telemetry/csv/layout.h"
#include "telemetry/intake.h"

enum { FEWEST_COLUMNS = 3, TUM_COLUMNS = 8, EUROC_COLUMNS = 17 };

static const char separators[] = ",;\t| ";

/* A row that may be the header or the first of the data. */
struct candidate {
    struct uavs_bookmark at;
    char separator; /* 0 if there is no such row */
    size_t score;
};

static bool read_row(struct uavs_grid *grid, struct candidate row)
{
    grid->separator = row.separator;
    uavs_grid_seek(grid, row.at);
    return uavs_grid_next(grid);
}

static bool is_comment(const struct uavs_grid *grid)
{
    return grid->cells[0][0] == '#' || grid->cells[0][0] == '%';
}

static size_t count_numbers(const struct uavs_grid *grid)
{
    size_t count = 0;
    for (size_t i = 0; i < grid->ncells; i++) {
        int64_t time_ns;
        count += !isnan(uavs_csv_number(grid->cells[i], 0, UAVS_CSV_LENGTH, NULL)) ||
                 uavs_csv_clock_ns(grid->cells[i], &time_ns) != UAVS_CSV_NO_CLOCK;
    }
    return count;
}

/* Starts the layout afresh with these headers, or with numbers for them if `names` is NULL. */
static enum uavs_status lay_out(struct uavs_csv_layout *layout, const char *const *names,
                                size_t count, const char *map, struct uavs_error *err)
{
    uavs_arena_free(&layout->arena);
    *layout = (struct uavs_csv_layout){layout->path, .header_line = layout->header_line};
    layout->headers = uavs_arena_alloc(&layout->arena, count, sizeof *layout->headers);
    if (!layout->headers) {
        return uavs_no_memory(err);
    }
    for (; layout->ncolumns < count; layout->ncolumns++) {
        size_t i = layout->ncolumns;
        const char *name = names ? names[i] + (i == 0 ? strspn(names[i], "#% ") : 0) : NULL;
        name = name ? uavs_as_utf8(&layout->arena, name) : NULL;
        layout->headers[i] = name ? uavs_clean_text(&layout->arena, name, strlen(name))
                                  : uavs_arena_printf(&layout->arena, "%zu", i + 1);
        if (!layout->headers[i]) {
            return uavs_no_memory(err);
        }
    }
    if (map) {
        UAVS_TRY(uavs_csv_read_map(layout, map, err));
    }
    return uavs_csv_bind(layout) ? UAVS_OK : uavs_no_memory(err);
}

static enum uavs_status take_as_header(struct uavs_csv_layout *layout, const struct uavs_grid *grid,
                                       const char *map, struct uavs_error *err)
{
    /* A "#" that stands alone before names between blanks heads no column. */
    size_t skipped = grid->separator == ' ' && !grid->cells[0][strspn(grid->cells[0], "#%")];
    size_t count = grid->ncells - skipped;
    while (count > 0 && !grid->cells[skipped + count - 1][0]) {
        count--;
    }
    layout->header_line = grid->stream->line;
    return lay_out(layout, grid->cells + skipped, count, map, err);
}

static bool has_position(const struct uavs_csv_layout *layout)
{
    enum uavs_csv_field east = uavs_csv_east(layout);
    return layout->fields[east].present && layout->fields[east + 1].present;
}

/* Whether the present row names a time and a position, and the rows below it fit. */
static bool is_header(struct uavs_csv_layout *layout, struct uavs_grid *grid, const char *map)
{
    struct uavs_error ignored = {0};
    bool named = grid->ncells >= FEWEST_COLUMNS && count_numbers(grid) < FEWEST_COLUMNS &&
                 take_as_header(layout, grid, map, &ignored) == UAVS_OK &&
                 layout->fields[CSV_T].present && has_position(layout);
    uavs_error_free(&ignored);
    for (int row = 0; named && row < UAVS_MOST_TITLE_ROWS && uavs_grid_next(grid); row++) {
        if (grid->separator == ' ' ? grid->ncells == layout->ncolumns && count_numbers(grid) > 0
                                   : grid->ncells >= FEWEST_COLUMNS) {
            return true;
        }
        if (grid->separator == ' ' && !is_comment(grid) && count_numbers(grid) > 0) {
            return false;
        }
    }
    return false;
}

struct search {
    struct candidate header;
    struct candidate data;  /* the first row of numbers */
    struct candidate above; /* the last row of words before that, or the first of all */
    int overlong_line;      /* which ended the search, or 0 */
};

static void weigh(struct candidate *best, struct candidate row, size_t score)
{
    if (score >= FEWEST_COLUMNS && score > best->score) {
        *best = row;
        best->score = score;
    }
}

static struct search search_rows(struct uavs_csv_layout *layout, struct uavs_grid *grid,
                                 const char *map)
{
    struct search found = {0};
    for (int row = 0; row < UAVS_MOST_TITLE_ROWS; row++) {
        struct candidate here = {.at = uavs_grid_tell(grid)};
        struct candidate numbers = {0};
        struct candidate words = {0};
        for (const char *separator = separators; *separator; separator++) {
            here.separator = *separator;
            if (!read_row(grid, here)) {
                continue;
            }
            if (grid->overlong) {
                found.overlong_line = grid->stream->line;
                return found;
            }
            weigh(&numbers, here, is_comment(grid) ? 0 : count_numbers(grid));
            weigh(&words, here, *separator == ' ' && words.separator ? 0 : grid->ncells);
            if (is_header(layout, grid, map)) {
                found.header = here;
                return found;
            }
        }
        if (!found.data.separator) {
            found.data = numbers;
            found.above = numbers.separator || !words.separator ? found.above : words;
        }
        if (!read_row(grid, here)) {
            break;
        }
    }
    return found;
}

static void note_unknown_unit(struct uavs_csv_layout *layout, enum uavs_csv_field field,
                              const char *given)
{
    struct uavs_csv_binding *binding = &layout->fields[field];
    if (!binding->unit && !binding->unknown_unit && uavs_csv_names_unit(given)) {
        const char *kept = uavs_arena_text(&layout->arena, given);
        binding->unknown_unit = kept ? kept : "its own";
    }
}

/* Headers are matched by their Latin letters, so a unit in another script has been passed over. */
static void note_header_units(struct uavs_csv_layout *layout)
{
    for (enum uavs_csv_field field = CSV_T; field < CSV_FIELDS; field++) {
        const char *given = strpbrk(uavs_csv_header(layout, field), "([");
        if (given && !*uavs_csv_key(given, strlen(given)).text) {
            note_unknown_unit(layout, field, given);
        }
    }
}

/* A row below the header that holds no numbers gives the units that the header did not. */
static void take_units_row(struct uavs_csv_layout *layout, struct uavs_grid *grid)
{
    struct uavs_bookmark before = uavs_grid_tell(grid);
    bool has_units = false;
    bool wordy = uavs_grid_next(grid) && count_numbers(grid) == 0;
    for (int field = 0; wordy && field < CSV_FIELDS; field++) {
        const char *cell = uavs_csv_text(layout, grid, (enum uavs_csv_field)field);
        const struct uavs_csv_unit *unit =
            uavs_csv_unit(uavs_csv_meanings[field].measure, uavs_csv_key(cell, strlen(cell)).text);
        has_units |= unit != NULL;
        layout->fields[field].unit = layout->fields[field].unit ? layout->fields[field].unit : unit;
    }
    for (enum uavs_csv_field field = CSV_T; has_units && field < CSV_FIELDS; field++) {
        note_unknown_unit(layout, field, uavs_csv_text(layout, grid, field));
    }
    if (!has_units) {
        uavs_grid_seek(grid, before);
    }
}

/* TUM and EuRoC files are known by their shape. Any other needs a --map by numbers. */
static enum uavs_status do_without_header(struct uavs_csv_layout *layout, struct uavs_grid *grid,
                                          struct candidate data, const char *map,
                                          struct uavs_error *err)
{
    static const char *const tum[TUM_COLUMNS] = {"timestamp", "tx", "ty", "tz",
                                                 "qx",        "qy", "qz", "qw"};
    static const char *const euroc[EUROC_COLUMNS] = {
        "timestamp [ns]", "p_RS_R_x [m]", "p_RS_R_y [m]", "p_RS_R_z [m]", "q_RS_w",   "q_RS_x",
        "q_RS_y",         "q_RS_z",       "v_RS_R_x",     "v_RS_R_y",     "v_RS_R_z", "b_w_x",
        "b_w_y",          "b_w_z",        "b_a_x",        "b_a_y",        "b_a_z"};
    const size_t quaternion_column = 4;
    const double unit_within = 0.05;
    read_row(grid, data);
    double norm = 0;
    for (size_t i = quaternion_column; i < TUM_COLUMNS; i++) {
        double part = uavs_csv_number(uavs_grid_cell(grid, i), 0, UAVS_CSV_PLAIN, NULL);
        norm += part * part;
    }
    bool posed = fabs(norm - 1) < unit_within || norm == 0;
    const char *const *names = posed && grid->ncells == TUM_COLUMNS     ? tum
                               : posed && grid->ncells == EUROC_COLUMNS ? euroc
                                                                        : NULL;
    layout->header_line = grid->stream->line;
    uavs_grid_seek(grid, data.at);
    return lay_out(layout, names, grid->ncells, map, err);
}

static enum uavs_status check_complete(struct uavs_csv_layout *layout, struct uavs_error *err)
{
    enum { MOST_LISTED = 30 };
    const struct uavs_csv_binding *fields = layout->fields;
    if (fields[CSV_T].present && has_position(layout)) {
        return UAVS_OK;
    }
    struct uavs_text list = {0};
    for (size_t i = 0; i < layout->ncolumns && i < MOST_LISTED; i++) {
        uavs_text_printf(&list, "%s%s", i > 0 ? ", " : "", layout->headers[i]);
    }
    uavs_text_add(&list, layout->ncolumns > MOST_LISTED ? "..." : "");
    const char *time = fields[CSV_T].present ? "" : has_position(layout) ? "t=COLUMN" : "t=COLUMN,";
    uavs_error_add(err, false, (struct uavs_where){layout->path, layout->header_line},
                   "it has no %s under a name that is known; its columns are %s; choose with "
                   "--map %s%s",
                   has_position(layout) ? "time" : "position", uavs_text_of(&list), time,
                   has_position(layout) ? ""
                                        : "x=COLUMN,y=COLUMN,z=COLUMN or, for degrees, "
                                          "lat=COLUMN,lon=COLUMN,alt=COLUMN");
    uavs_text_free(&list);
    return UAVS_EINPUT;
}

/* Two columns of one name leave no way to tell which is meant. */
static enum uavs_status check_unique(struct uavs_csv_layout *layout, enum uavs_csv_field field,
                                     struct uavs_error *err)
{
    const struct uavs_csv_binding *binding = &layout->fields[field];
    for (size_t i = 0; binding->present && !binding->mapped && i < layout->ncolumns; i++) {
        if (i != binding->column &&
            !strcasecmp(layout->headers[i], uavs_csv_header(layout, field))) {
            const char *name = uavs_csv_meanings[field].name;
            return uavs_fail(err, UAVS_EINPUT,
                             ((struct uavs_where){layout->path, layout->header_line}),
                             "two columns are headed \"%s\"; choose with --map %s=%zu or --map "
                             "%s=%zu",
                             layout->headers[i], name, binding->column + 1, name, i + 1);
        }
    }
    return UAVS_OK;
}

/* A spreadsheet that expected another separator has saved each whole row as one quoted cell. */
static enum uavs_status refuse_one_column(const struct uavs_csv_layout *layout,
                                          struct uavs_grid *grid, struct uavs_bookmark start,
                                          struct uavs_error *err)
{
    if (read_row(grid, (struct candidate){start, .separator = ','}) && grid->ncells == 1 &&
        strchr(grid->cells[0], ',')) {
        return uavs_fail(err, UAVS_EINPUT, ((struct uavs_where){layout->path, grid->stream->line}),
                         "the whole row is one quoted cell; split it into columns, or remove the "
                         "quotes");
    }
    return UAVS_OK;
}

/* Where no row is plainly the header, takes the likeliest, so that errors can name its columns. */
static enum uavs_status take_likeliest(struct uavs_csv_layout *layout, struct uavs_grid *grid,
                                       struct search found, const char *map, struct uavs_error *err)
{
    if (found.data.separator) {
        read_row(grid, found.data);
        size_t width = grid->ncells;
        bool same = found.above.separator == found.data.separator && read_row(grid, found.above);
        bool heads =
            same && (grid->separator != ' ' || (grid->ncells == width && !is_comment(grid)));
        if (!heads) {
            return do_without_header(layout, grid, found.data, map, err);
        }
    } else if (!found.above.separator || found.above.separator == ' ' ||
               !read_row(grid, found.above)) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(layout->path),
                         "it is text, but no table of times and positions; give a ULog, tlog, "
                         "DataFlash, CSV or TUM log");
    }
    return take_as_header(layout, grid, map, err);
}

enum uavs_status uavs_csv_find_header(struct uavs_csv_layout *layout, struct uavs_grid *grid,
                                      const char *map, struct uavs_error *err)
{
    struct uavs_bookmark start = uavs_grid_tell(grid);
    struct search found = search_rows(layout, grid, map);
    if (found.overlong_line && !found.data.separator) {
        return uavs_grid_refuse_line((struct uavs_where){layout->path, found.overlong_line}, err);
    }
    if (found.header.separator && read_row(grid, found.header)) {
        UAVS_TRY(take_as_header(layout, grid, map, err));
    } else {
        UAVS_TRY(found.data.separator ? UAVS_OK : refuse_one_column(layout, grid, start, err));
        UAVS_TRY(take_likeliest(layout, grid, found, map, err));
    }
    UAVS_TRY(check_complete(layout, err));
    for (enum uavs_csv_field field = CSV_T; field <= CSV_Z; field++) {
        UAVS_TRY(check_unique(layout, field, err));
    }
    take_units_row(layout, grid);
    note_header_units(layout);
    return UAVS_OK;
}

bool uavs_csv_lacks_header(const uint8_t *text, size_t size, const char *map)
{
    struct uavs_stream stream;
    struct uavs_error unsaid = {0};
    bool lacks = false;
    if (uavs_stream_open_bytes(&stream, text, size, &unsaid) == UAVS_OK) {
        struct uavs_grid grid = uavs_grid_open(&stream);
        struct uavs_csv_layout layout = {0};
        lacks = uavs_csv_find_header(&layout, &grid, map, &unsaid) == UAVS_EINPUT && !grid.failed;
        uavs_arena_free(&layout.arena);
        uavs_grid_close(&grid);
    }
    uavs_stream_close(&stream);
    uavs_error_free(&unsaid);
    return lacks;
}
