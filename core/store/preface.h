/* The parts of a result file that describe the study: the root's attributes, /cells and /study. */
#ifndef UAVS_STORE_PREFACE_H
#define UAVS_STORE_PREFACE_H

#include "store/provenance.h"
#include "store/sheet.h"

/* Holds the logs, in order, and then the snapshot. */
#define UAVS_EMBEDDED_GROUP "/study/embedded"

void uavs_preface_write(struct uavs_book *book, const struct uavs_provenance *study, bool complete,
                        uint64_t npruned);

/* Makes the group `index` of `parent`, which store/recipe.h reads. */
void uavs_resource_write(struct uavs_book *book, const char *parent, size_t index,
                         const struct uavs_resource *resource);

/* The column of a swept parameter, and its value in one cell: a number where it can be. */
void uavs_sheet_add_swept(struct uavs_sheet *sheet, const struct uavs_swept *swept, size_t ncells);
void uavs_sheet_swept(struct uavs_sheet *sheet, const struct uavs_swept *swept, size_t cell);

#endif
