#include "telemetry/csv/grid.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

enum {
    MOST_LINES_IN_ROW = 16,
    UTF16_BYTES = 2,
    HIGH_SURROGATE = 0xd800,
    LOW_SURROGATE = 0xdc00,
    SURROGATE_BITS = 10,
    SECOND_PLANE = 0x10000,
    KIBIBYTE = 1024,
};

static uint32_t unit_at(enum uavs_encoding encoding, const uint8_t *at)
{
    if (encoding == UAVS_BYTES) {
        return at[0];
    }
    return (uint32_t)(encoding == UAVS_UTF16_LITTLE ? at[0] | at[1] << 8 : at[1] | at[0] << 8);
}

bool uavs_grid_sniff(const uint8_t *head, size_t size)
{
    const size_t looked_at = 128; /* few, as a crash can leave zeros further on */
    size_t mark_bytes;
    enum uavs_encoding encoding = uavs_encoding_of(head, size, &mark_bytes);
    size_t step = encoding == UAVS_BYTES ? 1 : UTF16_BYTES;
    for (size_t i = 0; i + step <= size && i < looked_at; i += step) {
        uint32_t code = unit_at(encoding, head + i);
        if (code < ' ' && code != '\t' && code != '\n' && code != '\r') {
            return false;
        }
    }
    return size > 0 && !uavs_format_remedy(head, size, NULL);
}

enum uavs_status uavs_grid_refuse_line(struct uavs_where where, struct uavs_error *err)
{
    return uavs_fail(err, UAVS_EINPUT, where,
                     "the line is longer than the limit of %d KiB; give each row a line, and leave "
                     "out the columns that are not needed",
                     UAVS_STREAM_WINDOW / KIBIBYTE);
}

enum uavs_status uavs_grid_check(const char *file, const char *what, const char *bytes, size_t size,
                                 struct uavs_error *err)
{
    if (size > 0 && !uavs_grid_sniff((const uint8_t *)bytes, size)) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(file), "%s must be text; %s", what,
                         uavs_format_remedy(bytes, size, "save the table as CSV, in UTF-8"));
    }
    struct uavs_where where = {file, 1};
    for (size_t i = 0, length = 0; i < size; i++) {
        length = bytes[i] == '\n' || bytes[i] == '\r' ? 0 : length + 1;
        where.line += bytes[i] == '\n';
        if (length == UAVS_STREAM_WINDOW) {
            return uavs_grid_refuse_line(where, err);
        }
    }
    return UAVS_OK;
}

struct uavs_grid uavs_grid_open(struct uavs_stream *stream)
{
    size_t mark_bytes, size = uavs_stream_peek(stream, 2 * (size_t)UTF16_BYTES);
    enum uavs_encoding encoding = uavs_encoding_of(stream->at, size, &mark_bytes);
    stream->at += mark_bytes;
    return (struct uavs_grid){stream, ',', .encoding = encoding};
}

void uavs_grid_close(struct uavs_grid *grid)
{
    uavs_text_free(&grid->line);
    uavs_text_free(&grid->split);
    free(grid->cells);
}

struct uavs_bookmark uavs_grid_tell(const struct uavs_grid *grid)
{
    return (struct uavs_bookmark){uavs_stream_offset(grid->stream), grid->stream->line,
                                  grid->overlong};
}

void uavs_grid_seek(struct uavs_grid *grid, struct uavs_bookmark bookmark)
{
    uavs_stream_seek(grid->stream, bookmark.offset);
    grid->stream->line = bookmark.line;
    grid->overlong = bookmark.in_line;
}

/* RFC 3629, section 3. */
static void add_utf8(struct uavs_text *text, uint32_t code)
{
    static const uint8_t leads[] = {0x00, 0xc0, 0xe0, 0xf0};
    size_t tail = code < 0x80 ? 0 : code < 0x800 ? 1 : code < SECOND_PLANE ? 2 : 3;
    uint8_t bytes[sizeof leads];
    for (size_t i = tail; i > 0; i--) {
        bytes[i] = (uint8_t)(0x80 | (code & 0x3f));
        code >>= 6;
    }
    bytes[0] = (uint8_t)(leads[tail] | code);
    uavs_text_bytes(text, bytes, tail + 1);
}

/* Takes the next UTF-16 unit if it is from `first` to `last`. */
static bool take_unit(struct uavs_grid *grid, uint32_t first, uint32_t last, uint32_t *unit)
{
    if (uavs_stream_peek(grid->stream, UTF16_BYTES) < UTF16_BYTES) {
        return false;
    }
    *unit = unit_at(grid->encoding, grid->stream->at);
    bool wanted = *unit >= first && *unit <= last;
    grid->stream->at += wanted ? UTF16_BYTES : 0;
    return wanted;
}

static bool add_utf16_line(struct uavs_grid *grid)
{
    uint32_t code;
    uint32_t next;
    size_t count = 0;
    grid->torn = true;
    for (; grid->torn && count < UAVS_STREAM_WINDOW && take_unit(grid, 0, UINT16_MAX, &code);
         count++) {
        if (code == '\r') {
            take_unit(grid, '\n', '\n', &next);
        } else if (code >= HIGH_SURROGATE && code < LOW_SURROGATE &&
                   take_unit(grid, LOW_SURROGATE, LOW_SURROGATE + (1 << SURROGATE_BITS) - 1,
                             &next)) {
            code =
                SECOND_PLANE + ((code - HIGH_SURROGATE) << SURROGATE_BITS) + next - LOW_SURROGATE;
        }
        grid->torn = code != '\r' && code != '\n';
        if (grid->torn) {
            add_utf8(&grid->line, code);
        }
    }
    grid->stream->line += count > 0;
    return count > 0;
}

static bool add_line(struct uavs_grid *grid)
{
    if (grid->encoding != UAVS_BYTES) {
        return add_utf16_line(grid);
    }
    struct uavs_line line;
    if (!uavs_stream_line(grid->stream, &line)) {
        return false;
    }
    /* Fixed-width exports pad their texts with NULs. */
    for (size_t i = strlen(line.text); i < line.length; i++) {
        line.text[i] = (char)(line.text[i] ? line.text[i] : ' ');
    }
    uavs_text_bytes(&grid->line, line.text, line.length);
    grid->torn = line.torn;
    return true;
}

static bool is_blank(const struct uavs_grid *grid, char letter)
{
    return letter == ' ' || (letter == '\t' && grid->separator != '\t');
}

static bool ends_cell(const struct uavs_grid *grid, char letter)
{
    return !letter || letter == grid->separator || (grid->separator == ' ' && letter == '\t');
}

static char *skip_blanks(const struct uavs_grid *grid, char *at)
{
    while (is_blank(grid, *at)) {
        at++;
    }
    return at;
}

/* The quote that closes the one at `at`, or NULL. */
static char *closing_quote(char *at)
{
    at = strchr(at + 1, '"');
    while (at && at[1] == '"') {
        at = strchr(at + 2, '"');
    }
    return at;
}

/* Moves what the quotes hold to `opening`, and gives its end. */
static char *unquote(char *opening, const char *closing)
{
    char *end = opening;
    for (const char *from = opening + 1; from < closing; from += *from == '"' ? 2 : 1) {
        *end++ = *from;
    }
    return end;
}

enum quoting { BALANCED, STRAY, OPEN };

/* Ends the cell that starts at `cell`, and gives the start of the next or NULL. A quote that does
 * not enclose a whole cell is text. */
static char *cut_cell(const struct uavs_grid *grid, char *cell, enum quoting *quoting)
{
    char *closing = *cell == '"' ? closing_quote(cell) : NULL;
    bool quoted = closing &&
                  (ends_cell(grid, closing[1]) || ends_cell(grid, *skip_blanks(grid, closing + 1)));
    if (*cell == '"' && !quoted) {
        *quoting = closing ? STRAY : OPEN;
    }
    char *stop = quoted ? closing : cell;
    while (!ends_cell(grid, *stop)) {
        stop++;
    }
    char *next = *stop ? stop + 1 : NULL;
    char *end = quoted ? unquote(cell, closing) : stop;
    while (end > cell && is_blank(grid, end[-1])) {
        end--;
    }
    *end = '\0';
    return next;
}

/* Empty cells at the end of the row are left out, so an empty row has none. */
static enum quoting split(struct uavs_grid *grid)
{
    enum quoting quoting = BALANCED;
    uavs_text_clear(&grid->split);
    uavs_text_bytes(&grid->split, uavs_text_of(&grid->line), grid->line.length + 1);
    grid->failed |= grid->line.failed || grid->split.failed;
    grid->ncells = 0;
    size_t count = 0;
    for (char *at = grid->failed ? NULL : grid->split.bytes; at;) {
        if (count == grid->capacity && !UAVS_RESERVE(grid->cells, grid->capacity, count + 1)) {
            grid->failed = true;
            break;
        }
        char *cell = skip_blanks(grid, at);
        at = cut_cell(grid, cell, &quoting);
        grid->cells[count++] = skip_blanks(grid, cell);
        /* A torn row keeps them: they show how far it got. */
        grid->ncells = *cell || (grid->torn && grid->ncells > 0) ? count : grid->ncells;
    }
    return quoting;
}

/* A quoted cell may run over lines. A quote that is not soon closed must not swallow rows. */
static void join_lines(struct uavs_grid *grid)
{
    struct uavs_bookmark after_first = uavs_grid_tell(grid);
    size_t first_length = grid->line.length;
    bool first_torn = grid->torn;
    enum quoting quoting = OPEN;
    for (int lines = 1; quoting == OPEN && lines < MOST_LINES_IN_ROW; lines++) {
        uavs_text_add(&grid->line, "\n");
        if (!add_line(grid)) {
            break;
        }
        quoting = split(grid);
    }
    if (quoting != BALANCED && !grid->line.failed) {
        uavs_grid_seek(grid, after_first);
        grid->line.length = first_length;
        grid->line.bytes[first_length] = '\0';
        grid->torn = first_torn;
        split(grid);
    }
}

static bool is_cut(const struct uavs_grid *grid)
{
    return grid->torn && grid->line.length >= UAVS_STREAM_WINDOW;
}

/* What is left of an overlong line must not pass for a row. */
static void pass_rest(struct uavs_grid *grid)
{
    int line = grid->stream->line;
    do {
        uavs_text_clear(&grid->line);
    } while (add_line(grid) && is_cut(grid));
    grid->stream->line = line;
}

bool uavs_grid_next(struct uavs_grid *grid)
{
    grid->empty_line = 0;
    do {
        if (grid->overlong) {
            pass_rest(grid);
        }
        uavs_text_clear(&grid->line);
        if (!add_line(grid)) {
            return false;
        }
        bool cut = is_cut(grid);
        if (split(grid) == OPEN && !cut) {
            join_lines(grid);
        }
        grid->overlong = cut && grid->ncells > 0;
        if (grid->ncells == 0 && !grid->empty_line) {
            grid->empty_line = grid->stream->line;
        }
    } while (grid->ncells == 0 && !grid->failed);
    return !grid->failed;
}
