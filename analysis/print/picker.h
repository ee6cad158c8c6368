/* The part of analysis/print/table.h that leaves out columns, and reorders the rest. */
#ifndef UAVS_ANALYSIS_PRINT_PICKER_H
#define UAVS_ANALYSIS_PRINT_PICKER_H

#include "analysis/print/page.h"

struct uavs_pick {
    size_t place;                /* among the columns that were offered */
    struct uavs_table_cell cell; /* of the row that is being filled */
    struct uavs_text text;       /* holds the cell's */
};

struct uavs_picker {
    struct uavs_heading *offered;
    size_t noffered;
    struct uavs_pick *picks; /* by chosen name, once they have been looked for */
    size_t npicks;
    const char *unknown; /* a chosen name that was not offered */
    size_t next;         /* the offered column that the next cell belongs to */
};

/* Finds the names among the offered columns. False if one is unknown, or memory runs out. */
bool uavs_picker_choose(struct uavs_picker *picker, const char *const *names, size_t count,
                        struct uavs_arena *arena);

/* Takes the next of a row's cells. The row is whole when `next` is 0 again. False when memory runs
 * out. */
bool uavs_picker_take(struct uavs_picker *picker, struct uavs_table_cell cell);

/* The error for an unknown name. */
enum uavs_status uavs_picker_refuse(const struct uavs_picker *picker, struct uavs_error *err);

void uavs_picker_free(struct uavs_picker *picker);

#endif
