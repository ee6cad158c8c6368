/* The tables that list what is stored, row by row. They are filled as those of tables.h are. */
#ifndef UAVS_ANALYSIS_LISTING_H
#define UAVS_ANALYSIS_LISTING_H

#include "analysis/sample/cursor.h"
#include "analysis/sample/sample.h"

#define UAVS_EVERY_RUN UINT64_MAX

enum uavs_status uavs_tabulate_runs(struct uavs_sample *sample, uint64_t run,
                                    struct uavs_table *table, struct uavs_error *err);

/* Which runs to list: one, or else every history and perhaps the futures too. */
struct uavs_choice {
    uint64_t run;
    bool forks;
};

enum uavs_status uavs_tabulate_events(struct uavs_sample *sample, struct uavs_choice choice,
                                      struct uavs_names fields, struct uavs_table *table,
                                      struct uavs_error *err);

/* `fields` are the words that --fields gives: groups of columns, or columns. */
enum uavs_status uavs_tabulate_trace(struct uavs_sample *sample, struct uavs_choice choice,
                                     struct uavs_names fields, struct uavs_table *table,
                                     struct uavs_error *err);

/* Every column of a recorded table. */
enum uavs_status uavs_tabulate_record(struct uavs_sample *sample,
                                      const struct uavs_record_type *record, uint64_t run,
                                      struct uavs_table *table, struct uavs_error *err);

/* The first and the last run that a stored table has rows for; UAVS_EVERY_RUN if it has none. */
enum uavs_status uavs_stored_runs(const struct uavs_stored_table *table, uint64_t *first,
                                  uint64_t *last, struct uavs_error *err);

/* A cursor on the rows of one of a file's tables that belong to `run`, which must be there. */
enum uavs_status uavs_cursor_on_run(struct uavs_cursor *cursor, const struct uavs_results *results,
                                    const struct uavs_stored_table *table, uint64_t run,
                                    struct uavs_error *err);

#endif
