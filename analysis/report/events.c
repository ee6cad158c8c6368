/* A scene's events. When there are too many, alarms have the first claim. */
#include "analysis/alarms.h"
#include "analysis/report/scene.h"
#include "analysis/sample/cursor.h"

enum { MOST_EVENTS = 2000 };

enum { TIME, VEHICLE, KIND, DETAIL };
enum sort { ALARM, ROUTINE, UNSEEN, SORTS }; /* the last are routine, of vehicles not shown */

static enum uavs_status open_events(const struct uavs_scene *scene, struct uavs_cursor *cursor,
                                    struct uavs_error *err)
{
    static const char *const columns[] = {"t_s", "vehicle", "kind", "detail"};
    UAVS_TRY(uavs_cursor_on_rows(cursor, &scene->results->events, scene->run, err));
    for (size_t i = 0; i < UAVS_COUNT(columns); i++) {
        uavs_cursor_column(cursor, columns[i]);
    }
    return UAVS_OK;
}

static enum sort sort_of(const struct uavs_scene *scene, const struct uavs_cursor *cursor)
{
    if (uavs_is_alarm(uavs_cursor_text(cursor, KIND))) {
        return ALARM;
    }
    const struct uavs_performer *actor =
        uavs_cast_find(&scene->cast, uavs_cursor_text(cursor, VEHICLE));
    return actor && actor->place == UAVS_OFF_STAGE ? UNSEEN : ROUTINE;
}

static void write_event(const struct uavs_scene *scene, const struct uavs_cursor *cursor,
                        enum sort sort)
{
    FILE *out = scene->html->out;
    fputs("\n[", out);
    uavs_scene_number(scene, uavs_cursor_number(cursor, TIME));
    for (size_t column = VEHICLE; column <= DETAIL; column++) {
        fputs(",", out);
        uavs_html_json(scene->html, uavs_cursor_text(cursor, column));
    }
    fprintf(out, ",%d]", sort == ALARM);
}

enum uavs_status uavs_scene_events(struct uavs_scene *scene, struct uavs_error *err)
{
    uint64_t counts[SORTS] = {0};
    struct uavs_cursor cursor;
    UAVS_TRY(open_events(scene, &cursor, err));
    while (uavs_cursor_next(&cursor, err)) {
        counts[sort_of(scene, &cursor)]++;
    }
    UAVS_TRY(uavs_cursor_close(&cursor));

    uint64_t room = MOST_EVENTS / scene->sharers;
    uint64_t quotas[SORTS] = {[ALARM] = counts[ALARM] < room ? counts[ALARM] : room};
    quotas[ROUTINE] = room - quotas[ALARM];
    uint64_t seen[SORTS] = {0};
    uint64_t written = 0;
    UAVS_TRY(open_events(scene, &cursor, err));
    fputs(",\n\"events\":[", scene->html->out);
    while (uavs_cursor_next(&cursor, err)) {
        enum sort sort = sort_of(scene, &cursor);
        if (uavs_is_spread_pick(seen[sort]++, counts[sort], quotas[sort])) {
            fputs(written++ > 0 ? "," : "", scene->html->out);
            write_event(scene, &cursor, sort);
        }
    }
    fputs("]", scene->html->out);
    uavs_scene_omit(scene, quotas[ALARM], counts[ALARM], "alarms", "");
    uavs_scene_omit(scene, written - quotas[ALARM], counts[ROUTINE] + counts[UNSEEN],
                    "routine events", "");
    return uavs_cursor_close(&cursor);
}
