/* The events that tell of trouble. */
#ifndef UAVS_ANALYSIS_ALARMS_H
#define UAVS_ANALYSIS_ALARMS_H

#include "analysis/print/table.h"
#include "store/results.h"

/* Whether events of this kind are such. */
bool uavs_is_alarm(const char *kind);

/* These two are about the first run that has events. The table has its earliest alarms. */
enum uavs_status uavs_count_alarms(const struct uavs_results *results, size_t *count,
                                   struct uavs_error *err);
enum uavs_status uavs_tabulate_alarms(const struct uavs_results *results, size_t most,
                                      struct uavs_table *table, struct uavs_error *err);

#endif
