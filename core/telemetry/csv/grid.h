/* A text file as rows of cells: RFC 4180 with any separator and line end, in UTF-8 or UTF-16. */
#ifndef UAVS_TELEMETRY_CSV_GRID_H
#define UAVS_TELEMETRY_CSV_GRID_H

#include "base/encoding.h"
#include "base/text.h"
#include "telemetry/stream.h"

enum { UAVS_MOST_TITLE_ROWS = 100 }; /* among which a header is looked for */

struct uavs_grid {
    struct uavs_stream *stream;
    char separator; /* a space stands for any run of blanks */

    /* The present row. Its cells are trimmed and unquoted. */
    const char **cells;
    size_t ncells;
    int empty_line; /* the first of the empty rows just above it, or 0 */
    bool torn;      /* the file ended within it */
    bool overlong;  /* its line has UAVS_STREAM_WINDOW characters, and the rest is passed over */
    bool failed;    /* memory ran out, which looks like the end */

    /* Private. */
    enum uavs_encoding encoding;
    struct uavs_text line, split;
    size_t capacity;
};

/* A place between two rows. */
struct uavs_bookmark {
    int64_t offset;
    int line;
    bool in_line; /* within an overlong one */
};

/* Whether a file that begins so is text. */
bool uavs_grid_sniff(const uint8_t *head, size_t size);

/* Refuses a whole file that is no text, or has an overlong line. `what` is as "a trace". */
enum uavs_status uavs_grid_check(const char *file, const char *what, const char *bytes, size_t size,
                                 struct uavs_error *err);

/* The error for an overlong line. */
enum uavs_status uavs_grid_refuse_line(struct uavs_where where, struct uavs_error *err);

struct uavs_grid uavs_grid_open(struct uavs_stream *stream);
void uavs_grid_close(struct uavs_grid *grid);

/* Moves to the next row that is not empty. False at the end. */
bool uavs_grid_next(struct uavs_grid *grid);

/* "" for a cell that the row lacks. */
static inline const char *uavs_grid_cell(const struct uavs_grid *grid, size_t column)
{
    return column < grid->ncells ? grid->cells[column] : "";
}

struct uavs_bookmark uavs_grid_tell(const struct uavs_grid *grid);
void uavs_grid_seek(struct uavs_grid *grid, struct uavs_bookmark bookmark);

#endif
