#include "api/logs/trace_reports.h"

#include <string.h>

#include "analysis/listing.h"

enum {
    T,
    VEHICLE,
    X,
    VX = X + 3,
    QW = VX + 3,
    BATTERY = QW + 4,
    MODE,
    TARGET,
    TARGET_V = TARGET + 3
};

static const char columns[] =
    "t_s vehicle x_m y_m z_m vx_mps vy_mps vz_mps qw qx qy qz battery mode "
    "arbiter.position_x_m arbiter.position_y_m arbiter.position_z_m "
    "arbiter.velocity_x_mps arbiter.velocity_y_mps arbiter.velocity_z_mps";

struct vehicle {
    struct uavs_track track;
    struct uavs_vec3 home_m;
};

struct fleet {
    struct uavs_arena arena;
    struct vehicle *vehicles;
    size_t count;
    size_t next; /* vehicles take turns, so this one is tried first */
};

static struct uavs_vec3 vector_at(const struct uavs_cursor *cursor, size_t place)
{
    return (struct uavs_vec3){uavs_cursor_number(cursor, place),
                              uavs_cursor_number(cursor, place + 1),
                              uavs_cursor_number(cursor, place + 2)};
}

/* NULL if memory runs out. */
static struct vehicle *find_vehicle(struct fleet *fleet, const char *name, struct uavs_vec3 at_m)
{
    for (size_t tried = 0; tried < fleet->count; tried++) {
        struct vehicle *vehicle = &fleet->vehicles[fleet->next++ % fleet->count];
        if (strcmp(vehicle->track.name, name) == 0) {
            return vehicle;
        }
    }
    const char *kept = uavs_arena_text(&fleet->arena, name);
    struct vehicle *added = kept ? UAVS_APPEND(&fleet->arena, fleet->vehicles, fleet->count) : NULL;
    if (added) {
        *added = (struct vehicle){{.name = kept, .number = fleet->count - 1}, {at_m.x, at_m.y, 0}};
    }
    return added;
}

static enum uavs_status give_row(const struct uavs_cursor *cursor, struct fleet *fleet,
                                 struct uavs_report_sink sink, struct uavs_error *err)
{
    const double latest_s = 1e9;
    const char *name = uavs_cursor_text(cursor, VEHICLE);
    const char *mode = uavs_cursor_text(cursor, MODE);
    double time_s = uavs_cursor_number(cursor, T);
    struct uavs_vec3 at_m = vector_at(cursor, X);
    if (!name || !mode || !(time_s >= 0 && time_s < latest_s) || !isfinite(uavs_length(at_m))) {
        return UAVS_OK;
    }
    const struct vehicle *vehicle = find_vehicle(fleet, name, at_m);
    if (!vehicle) {
        return uavs_no_memory(err);
    }
    const double landed_m = 0.1;
    bool stopped = strcmp(mode, "lost") == 0 || (strcmp(mode, "done") == 0 && at_m.z < landed_m);
    struct uavs_report report = {
        .time_ns = uavs_ns(time_s),
        .position_m = at_m,
        .velocity_mps = vector_at(cursor, VX),
        .target_position_m = vector_at(cursor, TARGET),
        .target_velocity_mps = vector_at(cursor, TARGET_V),
        .waypoint_m = {NAN, NAN, NAN},
        .home_m = vehicle->home_m,
        .battery = uavs_cursor_number(cursor, BATTERY),
        .voltage_v = NAN,
        .current_a = NAN,
        .armed = !stopped,
        .mission_item = NAN,
    };
    for (size_t i = 0; i < UAVS_COUNT(report.attitude); i++) {
        report.attitude[i] = uavs_cursor_number(cursor, QW + i);
    }
    return sink.take(sink.context, &vehicle->track, &report, err);
}

enum uavs_status uavs_trace_reports(const struct uavs_results *results, uint64_t run,
                                    struct uavs_report_sink sink, struct uavs_error *err)
{
    struct uavs_cursor cursor;
    UAVS_TRY(uavs_cursor_on_run(&cursor, results, &results->trace, run, err));
    struct fleet fleet = {0};
    enum uavs_status status = UAVS_OK;
    for (struct uavs_words words = {.rest = columns};
         status == UAVS_OK && uavs_words_next(&words);) {
        const char *name = uavs_arena_bytes(&fleet.arena, words.word, words.length);
        status = name ? UAVS_OK : uavs_no_memory(err);
        uavs_cursor_column(&cursor, name ? name : "");
    }
    while (status == UAVS_OK && uavs_cursor_next(&cursor, err)) {
        status = give_row(&cursor, &fleet, sink, err);
    }
    status = uavs_first_failure(status, uavs_cursor_close(&cursor));
    uavs_arena_free(&fleet.arena);
    return status;
}
