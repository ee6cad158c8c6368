/* Walks the rows of a stored table, reading a block at a time.
 *
 *     struct uavs_cursor cursor = {.table = &results->trace, .end = results->trace.nrows};
 *     size_t x = uavs_cursor_column(&cursor, "x_m");
 *     while (uavs_cursor_next(&cursor, err)) {
 *         use(uavs_cursor_number(&cursor, x));
 *     }
 *     return uavs_cursor_close(&cursor);
 */
#ifndef UAVS_ANALYSIS_SAMPLE_CURSOR_H
#define UAVS_ANALYSIS_SAMPLE_CURSOR_H

#include "base/memory.h"
#include "store/results.h"

struct uavs_cursor {
    const struct uavs_stored_table *table;
    uint64_t next; /* the row that comes next */
    uint64_t end;

    /* Private. */
    struct uavs_arena arena;
    struct uavs_cursor_block *blocks;
    size_t nblocks;
    size_t place; /* of the current row in the blocks */
    size_t held;
    bool out_of_memory;
    enum uavs_status status;
};

/* A cursor on one run's rows of a table. There may be none. */
enum uavs_status uavs_cursor_on_rows(struct uavs_cursor *cursor,
                                     const struct uavs_stored_table *table, uint64_t run,
                                     struct uavs_error *err);

/* Asks for a column, before the first row, and gives its place: 0, 1, 2... A column that the table
 * lacks is empty. */
size_t uavs_cursor_column(struct uavs_cursor *cursor, const char *name);

/* False at the end, and after a failure. */
bool uavs_cursor_next(struct uavs_cursor *cursor, struct uavs_error *err);

/* NaN for text. */
double uavs_cursor_number(const struct uavs_cursor *cursor, size_t place);

/* A text, or the word that a number stands for; else NULL. Valid until the next row. */
const char *uavs_cursor_text(const struct uavs_cursor *cursor, size_t place);

/* Frees, and gives the failure that ended the walk, if any. */
enum uavs_status uavs_cursor_close(struct uavs_cursor *cursor);

#endif
