/* The columns that begin every table: the source, where it matters, and the swept parameters. */
#ifndef UAVS_ANALYSIS_SAMPLE_KEYS_H
#define UAVS_ANALYSIS_SAMPLE_KEYS_H

#include "analysis/sample/sample.h"

/* Adds the keys' columns and then `headings`. A swept parameter that has the name of one of those,
 * or of the source's column, is shown as param.NAME. */
void uavs_keyed_columns(struct uavs_table *table, const struct uavs_sample *sample,
                        const struct uavs_heading *headings, size_t nheadings);

/* Begins a row with the keys of a group. */
void uavs_keyed_row(struct uavs_table *table, const struct uavs_sample *sample,
                    const struct uavs_run_group *group);

/* What a legend calls `name`, which may be NULL, in a group of histories. It lives in the sample's
 * arena, and is NULL when memory runs out. */
const char *uavs_group_label(struct uavs_sample *sample, size_t group, const char *name);

#endif
