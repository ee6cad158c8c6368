/* Writing HDF5: groups, attributes, and tables that are given by row and stored by column.
 *
 * The first failure is kept in the book, and what follows it does no harm, so one check at the end
 * is enough. Nothing here stores a time. */
#ifndef UAVS_STORE_SHEET_H
#define UAVS_STORE_SHEET_H

#include "store/format.h"

/* A file being written. */
struct uavs_book {
    hid_t file;
    int cause; /* the errno of the first failure, or 0 */
};

void uavs_book_open(struct uavs_book *book, const char *path);
void uavs_book_close(struct uavs_book *book);

/* Records errno unless `done`, which it gives back. */
bool uavs_book_check(struct uavs_book *book, bool done);

/* Makes a group unless it is there. It lists its members in the order of their making. */
void uavs_book_group(struct uavs_book *book, const char *path);

/* Attributes of the object at `path`. A number is in the machine's form of `type`. */
void uavs_book_text(struct uavs_book *book, const char *path, const char *name, const char *text);
void uavs_book_number(struct uavs_book *book, const char *path, const char *name, hid_t type,
                      const void *number);

/* Columns of one length, each a dataset of one group. */
struct uavs_sheet {
    struct uavs_book *book;
    struct uavs_arena arena;
    const char *group;
    struct uavs_sheet_column *columns;
    size_t ncolumns;
    size_t next;       /* the column that takes the next value */
    size_t block_rows; /* written at a time */
    size_t filled;     /* rows of the block */
    uint64_t nrows;
};

/* The group is made unless it is there. */
void uavs_sheet_open(struct uavs_sheet *sheet, struct uavs_book *book, const char *group);

/* Adds a column, before any row. `width` is the bytes of the longest text, or of a whole number: 1
 * or 2 for one without a sign, or 0 for the usual 8. The column's texts must outlive the sheet. */
void uavs_sheet_add(struct uavs_sheet *sheet, struct uavs_stored_column column, size_t width);

/* Each of these gives the next column its value, row after row. */
void uavs_sheet_whole(struct uavs_sheet *sheet, uint64_t number);
void uavs_sheet_number(struct uavs_sheet *sheet, double number); /* real or whole */
void uavs_sheet_text(struct uavs_sheet *sheet, const char *text);

/* Does nothing to a sheet that is still {0}. */
void uavs_sheet_close(struct uavs_sheet *sheet);

/* Shorthands for uavs_sheet_add. */
void uavs_sheet_add_key(struct uavs_sheet *sheet, const char *name);
void uavs_sheet_add_text(struct uavs_sheet *sheet, const char *name, size_t width);

#endif
