/* Tables, for programs (csv, tsv, json) and for people (table, md, latex, html).
 *
 *     struct uavs_table table = {.out = stdout, .format = format};
 *     uavs_table_column(&table, (struct uavs_heading){"flow", .key = true});
 *     uavs_table_column(&table, (struct uavs_heading){"mean_ms", .show = UAVS_SHOW_INTERVAL});
 *     uavs_table_text(&table, "status");
 *     uavs_table_estimate(&table, mean_ms);
 *     return uavs_table_finish(&table, err);
 *
 * Cells fill rows from left to right. Memory does not grow with the number of rows. Any text is
 * safe in any format. A failure makes later calls do nothing, and the finish reports it. */
#ifndef UAVS_ANALYSIS_PRINT_TABLE_H
#define UAVS_ANALYSIS_PRINT_TABLE_H

#include <stdio.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/text.h"

/* In the order of UAVS_FORMATS. */
enum uavs_format {
    UAVS_FORMAT_TABLE,
    UAVS_FORMAT_CSV,
    UAVS_FORMAT_TSV,
    UAVS_FORMAT_JSON,
    UAVS_FORMAT_MD,
    UAVS_FORMAT_LATEX,
    UAVS_FORMAT_HTML, /* for the report alone, so --format has no name for it */
};
#define UAVS_FORMATS "table csv tsv json md latex"

/* The format that --format names; NULL names the default. An error lists the choices. */
enum uavs_status uavs_format_parse(const char *name, enum uavs_format *format,
                                   struct uavs_error *err);
bool uavs_format_is_for_people(enum uavs_format format);

/* How people see a column. Programs always get every digit. */
enum uavs_show {
    UAVS_SHOW_TEXT,
    UAVS_SHOW_EXACT,    /* counts and settings: every digit */
    UAVS_SHOW_ROUNDED,  /* four significant digits */
    UAVS_SHOW_FIXED,    /* `decimals` digits after the point */
    UAVS_SHOW_INTERVAL, /* as far as the interval supports; programs get NAME, NAME_lo, NAME_hi */
};

struct uavs_heading {
    const char *name; /* copied */
    enum uavs_show show;
    int decimals; /* unless 0, an interval has so many too */
    bool key;   /* names its row, so it is repeated where a terminal is too narrow for the table */
    bool mixed; /* its rows hold different quantities, so each is rounded by itself */
};

/* A value and its confidence interval. NaN stands for no value, and for no bound. */
struct uavs_estimate {
    double value;
    double lo;
    double hi;
};

struct uavs_table {
    FILE *out;
    enum uavs_format format;
    size_t width;     /* of the terminal; 0 asks `out`, and sets no limit if it is not one */
    size_t most_rows; /* unless 0, HTML shows only so many, and says how many there are */
    const char *const *chosen; /* the only columns to show, in this order */
    size_t nchosen;            /* 0 shows all */

    /* Private. */
    struct uavs_arena arena;
    struct uavs_heading *headings;
    size_t ncolumns;
    size_t column; /* that the next cell goes in */
    size_t nrows;  /* complete so far */
    struct uavs_text line;
    struct uavs_page *page;
    struct uavs_picker *picker;
    bool failed;
};

/* Every column comes before the first cell. */
void uavs_table_column(struct uavs_table *table, struct uavs_heading heading);

/* Any kind of cell fits any column. NULL and NaN give an empty cell. */
void uavs_table_text(struct uavs_table *table, const char *text);
void uavs_table_number(struct uavs_table *table, double number);
void uavs_table_estimate(struct uavs_table *table, struct uavs_estimate estimate);

/* Writes what is left and frees, leaving an empty table. The owner of `out` checks it for write
 * errors. */
enum uavs_status uavs_table_finish(struct uavs_table *table, struct uavs_error *err);

/* Frees a table that will not be finished. */
void uavs_table_discard(struct uavs_table *table);

#endif
