/* A table that is followed by some sentences. */
#ifndef UAVS_CLI_STATS_NOTES_H
#define UAVS_CLI_STATS_NOTES_H

#include "analysis/print/table.h"
#include "cli/command.h"

/* Finishes the table, or discards it if `status` is a failure. The notes go under a plain table,
 * and are a remark beside any other format. */
enum uavs_status stats_finish_noted(struct cli *cli, struct uavs_table *table,
                                    enum uavs_status status, const char *notes);

#endif
