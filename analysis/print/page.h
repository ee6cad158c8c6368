/* The part of analysis/print/table.h that people read. A page holds back some rows, so that a
 * column can be rounded and aligned as a whole. */
#ifndef UAVS_ANALYSIS_PRINT_PAGE_H
#define UAVS_ANALYSIS_PRINT_PAGE_H

#include "analysis/print/table.h"

/* Text if `text` is set, and else a number. */
struct uavs_table_cell {
    const char *text;
    struct uavs_estimate number;
};

/* Both give false when memory runs out. */
bool uavs_page_add(struct uavs_table *table, struct uavs_table_cell cell);
bool uavs_page_finish(struct uavs_table *table);

void uavs_page_free(struct uavs_page *page);

#endif
