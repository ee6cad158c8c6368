#include "analysis/alarms.h"

#include "analysis/listing.h"
#include "analysis/sample/cursor.h"

enum { TIME, VEHICLE, KIND, DETAIL };

static const struct uavs_heading headings[] = {
    [TIME] = {"t_s", UAVS_SHOW_FIXED, .decimals = 2, .key = true},
    [VEHICLE] = {"vehicle", .key = true},
    [KIND] = {"kind", .show = UAVS_SHOW_TEXT},
    [DETAIL] = {"detail", .show = UAVS_SHOW_TEXT},
};

bool uavs_is_alarm(const char *kind)
{
    return kind &&
           uavs_words_find("collision crash fault breach lost surprise failsafe", kind) >= 0;
}

static enum uavs_status open_events(const struct uavs_results *results, struct uavs_cursor *cursor,
                                    struct uavs_error *err)
{
    uint64_t first, last;
    UAVS_TRY(uavs_stored_runs(&results->events, &first, &last, err));
    UAVS_TRY(uavs_cursor_on_rows(cursor, &results->events, first, err));
    for (size_t i = 0; i < UAVS_COUNT(headings); i++) {
        uavs_cursor_column(cursor, headings[i].name);
    }
    return UAVS_OK;
}

static bool next_alarm(struct uavs_cursor *cursor, struct uavs_error *err)
{
    while (uavs_cursor_next(cursor, err)) {
        if (uavs_is_alarm(uavs_cursor_text(cursor, KIND))) {
            return true;
        }
    }
    return false;
}

enum uavs_status uavs_count_alarms(const struct uavs_results *results, size_t *count,
                                   struct uavs_error *err)
{
    struct uavs_cursor cursor;
    *count = 0;
    UAVS_TRY(open_events(results, &cursor, err));
    while (next_alarm(&cursor, err)) {
        ++*count;
    }
    return uavs_cursor_close(&cursor);
}

enum uavs_status uavs_tabulate_alarms(const struct uavs_results *results, size_t most,
                                      struct uavs_table *table, struct uavs_error *err)
{
    struct uavs_cursor cursor;
    UAVS_TRY(open_events(results, &cursor, err));
    for (size_t i = 0; i < UAVS_COUNT(headings); i++) {
        uavs_table_column(table, headings[i]);
    }
    for (size_t row = 0; row < most && next_alarm(&cursor, err); row++) {
        uavs_table_number(table, uavs_cursor_number(&cursor, TIME));
        for (size_t i = VEHICLE; i <= DETAIL; i++) {
            uavs_table_text(table, uavs_cursor_text(&cursor, i));
        }
    }
    return uavs_cursor_close(&cursor);
}
