#include "scenarios/link_trace.h"

#include <string.h>

#include "base/maths.h"
#include "scenarios/notation.h"
#include "telemetry/csv/cells.h"
#include "telemetry/csv/grid.h"
#include "telemetry/tlog_records.h"

enum { TIME, LOSS, DELAY, RTT, SENDER, COLUMNS };
enum { MOST_ROWS = 1000000 };

/* A header is one of the keys, and perhaps a unit. */
static const struct {
    const char *keys;
    enum uavs_csv_measure measure;
} meanings[COLUMNS] = {
    [TIME] = {"t time timestamp elapsed datetime", UAVS_CSV_TIME},
    [LOSS] = {"loss lossrate packetloss", UAVS_CSV_SHARE},
    [DELAY] = {"delay latency", UAVS_CSV_TIME},
    [RTT] = {"rtt", UAVS_CSV_TIME},
    [SENDER] = {"sender", UAVS_CSV_TEXT},
};

struct column {
    size_t index;
    size_t count; /* of the headers that mean it */
    const struct uavs_csv_unit *unit;
};

struct reader {
    struct uavs_spec *spec;
    struct uavs_node *radio;
    const char *file;
    struct uavs_error *err;
    struct uavs_grid grid;
    struct column columns[COLUMNS];
    size_t width;
    struct uavs_notation notation;
    char grouping;              /* the mark between thousands, or 0 */
    const char *wanted, *taken; /* senders */
    struct uavs_nearest senders;
    size_t nrows;
    int64_t zero_ns, last_ns;
};

static struct uavs_where here(const struct reader *reader)
{
    return (struct uavs_where){reader->file, reader->grid.stream->line};
}

#define refuse(reader, ...) uavs_fail((reader)->err, UAVS_EINPUT, here(reader), __VA_ARGS__)

static const char *cell_of(const struct reader *reader, int column)
{
    const struct column *found = &reader->columns[column];
    return found->count > 0 ? uavs_grid_cell(&reader->grid, found->index) : "";
}

static struct uavs_csv_key key_of(const char *cell)
{
    return uavs_csv_key(cell, strlen(cell));
}

static bool means(const char *header, int column, const struct uavs_csv_unit **unit)
{
    struct uavs_csv_key key = key_of(header);
    for (struct uavs_words words = {.rest = meanings[column].keys}; uavs_words_next(&words);) {
        if (strncmp(key.text, words.word, words.length) == 0) {
            const char *rest = key.text + words.length;
            *unit = uavs_csv_unit(meanings[column].measure, rest);
            if (*unit || !*rest || (column == TIME && strcmp(rest, "utc") == 0)) {
                return true;
            }
        }
    }
    return false;
}

/* Binds the columns by the present row, and says whether they make a trace. */
static bool bind(struct reader *reader)
{
    struct column *columns = reader->columns;
    memset(reader->columns, 0, sizeof reader->columns);
    for (size_t i = 0; i < reader->grid.ncells; i++) {
        for (int column = 0; column < COLUMNS; column++) {
            const struct uavs_csv_unit *unit;
            if (means(reader->grid.cells[i], column, &unit)) {
                columns[column] = (struct column){i, columns[column].count + 1, unit};
            }
        }
    }
    reader->width = reader->grid.ncells;
    columns[RTT].count = columns[DELAY].count > 0 ? 0 : columns[RTT].count;
    return columns[TIME].count > 0 &&
           columns[LOSS].count + columns[DELAY].count + columns[RTT].count > 0;
}

/* A title can name a time and a loss too, so of the rows that do, the last before any number. */
static bool find_header(struct reader *reader)
{
    struct uavs_grid *grid = &reader->grid;
    struct uavs_bookmark found = {0};
    char separator = 0;
    for (int row = 0; row < UAVS_MOST_TITLE_ROWS; row++) {
        struct uavs_bookmark start = uavs_grid_tell(grid);
        bool read = false, named = false;
        for (const char *each = ",;\t| "; *each && !named; each++) {
            uavs_grid_seek(grid, start);
            grid->separator = *each;
            read = uavs_grid_next(grid);
            named = read && bind(reader);
        }
        if (named) {
            found = start;
            separator = grid->separator;
        }
        if (!read || (separator && !named && strspn(grid->cells[0], "-0123456789") > 0)) {
            break;
        }
    }
    uavs_grid_seek(grid, found);
    grid->separator = separator;
    return separator && uavs_grid_next(grid) && bind(reader);
}

static enum uavs_status check_columns(struct reader *reader)
{
    for (int column = 0; column < COLUMNS; column++) {
        if (reader->columns[column].count > 1) {
            return refuse(reader, "\"%.40s\" means the same as another column; rename one of them",
                          cell_of(reader, column));
        }
    }
    if (reader->wanted && reader->columns[SENDER].count == 0) {
        return refuse(reader, "it has no column of senders; leave out trace-sender");
    }
    return UAVS_OK;
}

/* Other columns are passed over, but not in silence if one may be the only loss or delay. */
static void warn_of_lookalikes(struct reader *reader)
{
    const struct column *columns = reader->columns;
    bool lacks_delay = columns[DELAY].count + columns[RTT].count == 0;
    for (size_t i = 0; i < reader->grid.ncells; i++) {
        const char *header = reader->grid.cells[i];
        struct uavs_csv_key key = key_of(header);
        bool is_loss = columns[LOSS].count == 0 && strstr(key.text, "loss");
        bool is_delay =
            lacks_delay && (strstr(key.text, "delay") || strstr(key.text, "latency") ||
                            strstr(key.text, "rtt") || strstr(key.text, "ping") == key.text);
        if (is_loss || is_delay) {
            uavs_warn(reader->err, here(reader),
                      "the column \"%.40s\" is left out; to use it, head it %s", header,
                      is_loss ? "loss or loss_percent" : "delay_ms or rtt_ms");
        }
    }
}

static enum uavs_status refuse_unit(struct reader *reader, const char *given)
{
    return refuse(reader,
                  "\"%.40s\" is no unit that is known; give s, ms or us for a time, and "
                  "%% for a loss",
                  given);
}

/* Headers are matched by their Latin letters, which pass over a unit in another script. */
static enum uavs_status check_header_units(struct reader *reader)
{
    for (int column = 0; column < SENDER; column++) {
        const char *given = strpbrk(cell_of(reader, column), "([");
        if (given && !*key_of(given).text && uavs_csv_names_unit(given)) {
            return refuse_unit(reader, given);
        }
    }
    return UAVS_OK;
}

static enum uavs_status take_units_row(struct reader *reader)
{
    struct uavs_bookmark before = uavs_grid_tell(&reader->grid);
    bool read = uavs_grid_next(&reader->grid), has_units = false;
    const char *unknown = NULL;
    for (int column = 0; read && column < SENDER; column++) {
        const char *cell = cell_of(reader, column);
        const struct uavs_csv_unit *unit =
            uavs_csv_unit(meanings[column].measure, key_of(cell).text);
        has_units |= unit != NULL;
        reader->columns[column].unit = unit ? unit : reader->columns[column].unit;
        unknown = !reader->columns[column].unit && uavs_csv_names_unit(cell) ? cell : unknown;
    }
    if (!has_units) {
        uavs_grid_seek(&reader->grid, before);
    }
    return has_units && unknown ? refuse_unit(reader, unknown) : UAVS_OK;
}

static bool is_reading(const struct reader *reader)
{
    const struct uavs_csv_unit *unit;
    return !uavs_csv_is_comment(reader->grid.cells[0]) &&
           !means(cell_of(reader, TIME), TIME, &unit);
}

static bool is_wanted(const struct reader *reader)
{
    return !reader->wanted || strcmp(cell_of(reader, SENDER), reader->wanted) == 0;
}

/* Counts the rows, and finds the marks in their numbers. */
static enum uavs_status look_over(struct reader *reader)
{
    struct uavs_bookmark start = uavs_grid_tell(&reader->grid);
    reader->notation.separator = reader->grid.separator;
    for (size_t nrows = 0; uavs_grid_next(&reader->grid);) {
        if (is_wanted(reader) && ++nrows > MOST_ROWS) {
            return refuse(reader, "it has more than %d rows; give each a longer time", MOST_ROWS);
        }
        for (int column = 0; column < SENDER; column++) {
            uavs_notation_learn(&reader->notation, cell_of(reader, column));
        }
    }
    reader->grouping = uavs_notation_grouping(&reader->notation);
    uavs_grid_seek(&reader->grid, start);
    return UAVS_OK;
}

/* A clock's times, Unix times and a spreadsheet's days count from the first row. */
static enum uavs_status read_time(struct reader *reader, int64_t *time_ns)
{
    const int64_t day_ns = INT64_C(86400) * UAVS_NS_PER_S, unix_ns = 1000 * day_ns;
    const char *cell = cell_of(reader, TIME);
    const struct uavs_csv_unit *unit = reader->columns[TIME].unit;
    enum uavs_csv_clock clock = uavs_csv_clock_ns(cell, time_ns);
    if (clock == UAVS_CSV_NO_CLOCK) {
        UAVS_TRY(uavs_notation_check(&reader->notation, cell, here(reader), reader->err));
        if (!uavs_csv_count_ns(cell, reader->grouping,
                               unit ? unit : uavs_csv_unit(UAVS_CSV_TIME, "s"), time_ns)) {
            return refuse(reader,
                          "\"%.40s\" is no time; give seconds, ISO 8601, or a unit in the "
                          "header, as in t_ms",
                          cell);
        }
    }
    if (reader->nrows == 0) {
        bool is_dated = clock != UAVS_CSV_NO_CLOCK || *time_ns > unix_ns ||
                        unit == uavs_csv_unit(UAVS_CSV_TIME, "days");
        reader->zero_ns = is_dated ? *time_ns : 0;
    } else if (clock == UAVS_CSV_TIME_OF_DAY &&
               *time_ns - reader->zero_ns < reader->last_ns - day_ns / 2) {
        reader->zero_ns -= day_ns;
    }
    int64_t before_ns = reader->last_ns;
    *time_ns = reader->last_ns = *time_ns - reader->zero_ns;
    bool may_be_days = !unit && clock == UAVS_CSV_NO_CLOCK && reader->zero_ns == 0;
    if (may_be_days && reader->nrows == 1 && *time_ns > before_ns &&
        *time_ns < before_ns + UAVS_NS_PER_MS) {
        return refuse(reader,
                      "the time \"%.40s\" could be seconds, or days as a spreadsheet counts them; "
                      "head the column t_s or t_days",
                      cell);
    }
    return UAVS_OK;
}

/* Gives a share or seconds, and NaN for a cell without a value. */
static enum uavs_status read_number(struct reader *reader, int column, double *number)
{
    const char *cell = cell_of(reader, column);
    const struct uavs_csv_unit *unit = reader->columns[column].unit;
    *number = NAN;
    if (!*cell || uavs_words_find("- \u2013 \u2014", cell) >= 0 ||
        uavs_words_find("na nan null none", key_of(cell).text) >= 0) {
        return UAVS_OK;
    }
    UAVS_TRY(uavs_notation_check(&reader->notation, cell, here(reader), reader->err));
    *number = uavs_csv_number(cell, reader->grouping, meanings[column].measure, unit);
    if (column == LOSS) {
        return *number >= 0 && *number <= 1
                   ? UAVS_OK
                   : refuse(reader,
                            "a loss cannot be \"%.40s\"; give a share from 0 to 1, or head the "
                            "column loss_percent",
                            cell);
    }
    if (!(*number >= 0)) {
        return refuse(reader,
                      "a delay cannot be \"%.40s\"; give a time from 0 up, or leave the "
                      "cell empty",
                      cell);
    }
    if (!unit && *number > 0 &&
        !isnan(uavs_csv_number(cell, reader->grouping, UAVS_CSV_PLAIN, NULL))) {
        return refuse(reader, "the delay \"%.40s\" has no unit; put one in the header, as in %s_ms",
                      cell, column == RTT ? "rtt" : "delay");
    }
    *number /= UAVS_NS_PER_S;
    return UAVS_OK;
}

static bool set_number(struct reader *reader, struct uavs_node *node, const char *name,
                       double number)
{
    return isnan(number) || uavs_node_set(reader->spec, node, name, uavs_digits(number).text);
}

static enum uavs_status read_row(struct reader *reader)
{
    for (size_t i = reader->width; i < reader->grid.ncells; i++) {
        if (*reader->grid.cells[i]) {
            return refuse(reader, "the row has more cells than the header; write decimals with a "
                                  "point, or put them in quotes");
        }
    }
    int64_t time_ns;
    double loss, delay_s, rtt_s;
    UAVS_TRY(read_time(reader, &time_ns));
    UAVS_TRY(read_number(reader, LOSS, &loss));
    UAVS_TRY(read_number(reader, DELAY, &delay_s));
    UAVS_TRY(read_number(reader, RTT, &rtt_s));
    reader->nrows++;
    struct uavs_node *node = uavs_node_add(reader->spec, reader->radio, "reading", here(reader));
    bool added = node && set_number(reader, node, "at", uavs_seconds(time_ns)) &&
                 set_number(reader, node, "loss", loss) &&
                 set_number(reader, node, "delay", isnan(rtt_s) ? delay_s : rtt_s / 2);
    return added ? UAVS_OK : uavs_no_memory(reader->err);
}

/* Says whether the row is of the sender that is wanted or, if none is, of the only one. */
static enum uavs_status meet_sender(struct reader *reader, bool *takes)
{
    const char *sender = cell_of(reader, SENDER);
    *takes = is_wanted(reader);
    if (reader->taken && strcmp(sender, reader->taken) == 0) {
        return UAVS_OK;
    }
    if (reader->taken && !reader->wanted) {
        return refuse(reader,
                      "it has the senders \"%.40s\" and \"%.40s\"; choose one with the "
                      "radio's trace-sender",
                      reader->taken, sender);
    }
    uavs_nearest_offer(&reader->senders, sender);
    reader->taken = uavs_arena_text(&reader->spec->arena, sender);
    return reader->taken ? UAVS_OK : uavs_no_memory(reader->err);
}

static enum uavs_status read_table(struct reader *reader)
{
    struct uavs_where at = UAVS_IN_FILE(reader->file);
    if (!find_header(reader)) {
        return uavs_fail(reader->err, UAVS_EINPUT, at,
                         "no row names a time and a loss or a delay; head the columns "
                         "t_s,loss,delay_ms");
    }
    UAVS_TRY(check_columns(reader));
    UAVS_TRY(check_header_units(reader));
    warn_of_lookalikes(reader);
    UAVS_TRY(take_units_row(reader));
    UAVS_TRY(look_over(reader));
    while (uavs_grid_next(&reader->grid)) {
        bool takes = is_reading(reader);
        UAVS_TRY(takes ? meet_sender(reader, &takes) : UAVS_OK);
        UAVS_TRY(takes ? read_row(reader) : UAVS_OK);
    }
    if (reader->grid.failed) {
        return uavs_no_memory(reader->err);
    }
    if (reader->nrows == 0 && reader->taken) {
        return uavs_fail(reader->err, UAVS_EINPUT, at,
                         "it has no rows of the trace-sender \"%s\"; %s", reader->wanted,
                         uavs_nearest_hint(&reader->senders));
    }
    return reader->nrows > 0 ? UAVS_OK
                             : uavs_fail(reader->err, UAVS_EINPUT, at,
                                         "it has no rows below its header; add some");
}

enum uavs_status uavs_link_trace_attach(struct uavs_spec *spec, struct uavs_node *radio,
                                        const char *sender, const char *file,
                                        const struct uavs_resource *resource,
                                        struct uavs_error *err)
{
    const uint8_t *bytes = (const uint8_t *)resource->bytes;
    if (!uavs_grid_sniff(bytes, resource->size) && uavs_tlog_sniff(bytes, resource->size)) {
        return uavs_fail(
            err, UAVS_EINPUT, UAVS_IN_FILE(file),
            "a trace must be text; make one from this tlog with `uavs-telemetry link`");
    }
    UAVS_TRY(uavs_grid_check(file, "a trace", resource->bytes, resource->size, err));
    struct uavs_stream stream;
    enum uavs_status status = uavs_stream_open_bytes(&stream, bytes, resource->size, err);
    if (status == UAVS_OK) {
        struct reader reader = {spec,
                                radio,
                                file,
                                err,
                                uavs_grid_open(&stream),
                                .wanted = sender,
                                .senders.wanted = sender ? sender : ""};
        status = read_table(&reader);
        uavs_grid_close(&reader.grid);
    }
    uavs_stream_close(&stream);
    return status;
}
