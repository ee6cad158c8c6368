/* A scene's trace, thinned to evenly spread frames and written as small whole numbers. */
#include <math.h>

#include "analysis/report/scene.h"
#include "analysis/sample/cursor.h"
#include "base/maths.h"
#include "twin/records.h"

enum { MOST_SAMPLES = 120000, MOST_FRAMES = 6000 };

static const double drawn_horizon_s = 5;

enum channel {
    X,
    Y,
    Z,
    BATTERY,
    MODE,
    LOG_X,
    LOG_Y,
    LOG_Z, /* columns of the trace */
    SPEED,
    HEADING, /* worked out from it */
    AHEAD_X,
    AHEAD_Y,
    AHEAD_Z,
    AHEAD_RADIUS, /* a twin's prediction */
    CHANNELS
};

/* web/scene.js has the same steps. */
static const struct {
    const char *name;
    double step;
} channels[CHANNELS] = {
    [X] = {"x_m", 1e-3},
    [Y] = {"y_m", 1e-3},
    [Z] = {"z_m", 1e-3},
    [BATTERY] = {"battery", 1e-3},
    [MODE] = {"mode", 1},
    [LOG_X] = {"log_x_m", 1e-3},
    [LOG_Y] = {"log_y_m", 1e-3},
    [LOG_Z] = {"log_z_m", 1e-3},
    [SPEED] = {"speed_mps", 0.1},
    [HEADING] = {"heading_deg", 1},
    [AHEAD_X] = {"ahead_x_m", 1e-3},
    [AHEAD_Y] = {"ahead_y_m", 1e-3},
    [AHEAD_Z] = {"ahead_z_m", 1e-3},
    [AHEAD_RADIUS] = {"ahead_radius_m", 1e-3},
};

struct film {
    double *times_s;
    size_t nframes, most_frames;
    double *values; /* by actor, channel and frame */
};

static double *series_of(const struct film *film, size_t place, enum channel channel)
{
    return &film->values[(place * CHANNELS + channel) * film->most_frames];
}

/* Gives the place of the first. */
static size_t ask_for(struct uavs_cursor *cursor, const char *const *names, size_t count)
{
    size_t first = uavs_cursor_column(cursor, names[0]);
    for (size_t i = 1; i < count; i++) {
        uavs_cursor_column(cursor, names[i]);
    }
    return first;
}

/* The cursor has the trace's channels, and then these. */
enum { VX = SPEED, VY, VZ, QW, QX, QY, QZ, TIME, VEHICLE };
static const char *const other_columns[] = {"vx_mps", "vy_mps", "vz_mps", "qw",     "qx",
                                            "qy",     "qz",     "t_s",    "vehicle"};

static void add_sample(const struct uavs_scene *scene, const struct film *film,
                       const struct uavs_cursor *cursor)
{
    size_t place = uavs_cast_place(&scene->cast, uavs_cursor_text(cursor, VEHICLE));
    if (place == UAVS_OFF_STAGE) {
        return;
    }
    double row[TIME];
    for (size_t i = 0; i < TIME; i++) {
        row[i] = uavs_cursor_number(cursor, i);
    }
    size_t frame = film->nframes - 1;
    for (enum channel c = X; c < (scene->is_future ? LOG_X : SPEED); c++) {
        series_of(film, place, c)[frame] = row[c];
    }
    double nose_east = 1 - 2 * (row[QY] * row[QY] + row[QZ] * row[QZ]);
    double nose_north = 2 * (row[QX] * row[QY] + row[QW] * row[QZ]);
    series_of(film, place, HEADING)[frame] = uavs_atan2(nose_east, nose_north) / UAVS_DEGREE;
    series_of(film, place, SPEED)[frame] =
        uavs_length((struct uavs_vec3){row[VX], row[VY], row[VZ]});
}

static enum uavs_status read_trace(const struct uavs_scene *scene, struct film *film,
                                   struct uavs_error *err)
{
    struct uavs_cursor cursor;
    UAVS_TRY(uavs_cursor_on_rows(&cursor, &scene->results->trace, scene->run, err));
    for (enum channel c = X; c < SPEED; c++) {
        uavs_cursor_column(&cursor, channels[c].name);
    }
    ask_for(&cursor, other_columns, UAVS_COUNT(other_columns));
    uint64_t nsteps = scene->cast.ntimes - 1;
    uint64_t step = 0;
    double last_s = -INFINITY;
    bool kept = false;
    while (uavs_cursor_next(&cursor, err)) {
        if (uavs_cursor_number(&cursor, TIME) > last_s) {
            last_s = uavs_cursor_number(&cursor, TIME);
            kept = film->nframes < film->most_frames &&
                   (step == nsteps || uavs_is_spread_pick(step, nsteps, film->most_frames - 1));
            step++;
            if (kept) {
                film->times_s[film->nframes++] = last_s;
            }
        }
        if (kept) {
            add_sample(scene, film, &cursor);
        }
    }
    return uavs_cursor_close(&cursor);
}

/* Channels that come from other rows than the run's own trace. */
struct overlay {
    const struct uavs_stored_table *table;
    uint64_t run;
    const char *columns[4];
    enum channel first, last;
};

/* A frame gets the last row since the frame before it. Of predictions, one horizon counts. */
static enum uavs_status read_overlay(const struct uavs_scene *scene, const struct film *film,
                                     const struct overlay *overlay, struct uavs_error *err)
{
    struct uavs_cursor cursor;
    UAVS_TRY(uavs_cursor_on_rows(&cursor, overlay->table, overlay->run, err));
    size_t time = uavs_cursor_column(&cursor, "t_s");
    size_t vehicle = uavs_cursor_column(&cursor, "vehicle");
    size_t horizon = uavs_cursor_column(&cursor, "horizon_s");
    size_t column = ask_for(&cursor, overlay->columns, overlay->last - overlay->first + 1);
    size_t frame = 0;
    while (uavs_cursor_next(&cursor, err)) {
        while (frame < film->nframes && film->times_s[frame] < uavs_cursor_number(&cursor, time)) {
            frame++;
        }
        size_t place = uavs_cast_place(&scene->cast, uavs_cursor_text(&cursor, vehicle));
        double horizon_s = uavs_cursor_number(&cursor, horizon);
        bool drawn = frame < film->nframes && place != UAVS_OFF_STAGE &&
                     (isnan(horizon_s) || horizon_s == drawn_horizon_s);
        for (enum channel c = overlay->first; drawn && c <= overlay->last; c++) {
            series_of(film, place, c)[frame] =
                uavs_cursor_number(&cursor, column + c - overlay->first);
        }
    }
    return uavs_cursor_close(&cursor);
}

/* A future knows nothing of the log, so what really happened comes from its history. */
static enum uavs_status read_twins(const struct uavs_scene *scene, const struct film *film,
                                   struct uavs_error *err)
{
    const struct overlay log = {
        &scene->results->trace, scene->history, {"log_x_m", "log_y_m", "log_z_m"}, LOG_X, LOG_Z};
    const struct overlay predictions = {
        uavs_results_record(scene->results, uavs_predictions_record.name),
        scene->run,
        {"x_m", "y_m", "z_m", "radius_m"},
        AHEAD_X,
        AHEAD_RADIUS};
    return read_overlay(scene, film, scene->is_future ? &log : &predictions, err);
}

/* Writes nothing of a channel that has no values. Steps are counted exactly, so sums do not drift.
 */
static void write_channel(FILE *out, const struct film *film, size_t place, enum channel channel)
{
    const double most_steps = 1e15;
    const double *series = series_of(film, place, channel);
    bool any = false;
    for (size_t frame = 0; frame < film->nframes; frame++) {
        any |= !isnan(series[frame]);
    }
    if (!any) {
        return;
    }
    fprintf(out, ",\n\"%s\":[", channels[channel].name);
    double last = 0;
    for (size_t frame = 0; frame < film->nframes; frame++) {
        double steps = rint(series[frame] / channels[channel].step);
        fputs(frame > 0 ? "," : "", out);
        if (fabs(steps) < most_steps) {
            fprintf(out, "%lld", (long long)(steps - last));
            last = steps;
        } else {
            fputs("null", out);
        }
    }
    fputs("]", out);
}

static void write_film(const struct uavs_scene *scene, const struct film *film)
{
    FILE *out = scene->html->out;
    fputs(",\n\"times\":[", out);
    for (size_t frame = 0; frame < film->nframes; frame++) {
        fputs(frame > 0 ? "," : "", out);
        uavs_scene_number(scene, film->times_s[frame]);
    }
    const struct uavs_stored_column *mode = uavs_stored_find(&scene->results->trace, "mode");
    fputs("],\n\"modes\":", out);
    uavs_html_json(scene->html, mode ? mode->choices : NULL);
    fputs(",\n\"actors\":[", out);
    for (size_t i = 0; i < scene->cast.nactors; i++) {
        const struct uavs_performer *actor = scene->cast.actors[i];
        if (actor->place != UAVS_OFF_STAGE) {
            fputs(actor->place > 0 ? ",\n{\"name\":" : "\n{\"name\":", out);
            uavs_html_json(scene->html, actor->name);
            for (enum channel c = X; c < CHANNELS; c++) {
                write_channel(out, film, actor->place, c);
            }
            fputs("}", out);
        }
    }
    fputs("]", out);
}

static bool has_twins(const struct uavs_scene *scene)
{
    return uavs_stored_find(&scene->results->trace, channels[LOG_X].name);
}

/* A twin has twice the channels of another vehicle. */
static size_t frames_for(const struct uavs_scene *scene)
{
    size_t weight = has_twins(scene) ? 2 : 1;
    size_t actors = scene->cast.nshown > 0 ? scene->cast.nshown : 1;
    size_t frames = MOST_SAMPLES / (scene->sharers * weight * actors);
    return frames < MOST_FRAMES ? frames : MOST_FRAMES;
}

enum uavs_status uavs_scene_motion(struct uavs_scene *scene, struct uavs_error *err)
{
    struct uavs_arena *arena = &scene->cast.arena;
    struct film film = {.most_frames = frames_for(scene)};
    size_t nvalues = scene->cast.nshown * CHANNELS * film.most_frames;
    film.times_s = uavs_arena_alloc(arena, film.most_frames, sizeof *film.times_s);
    film.values = uavs_arena_alloc(arena, nvalues, sizeof *film.values);
    if (!film.times_s || !film.values) {
        return uavs_no_memory(err);
    }
    for (size_t i = 0; i < nvalues; i++) {
        film.values[i] = NAN;
    }
    UAVS_TRY(read_trace(scene, &film, err));
    UAVS_TRY(has_twins(scene) ? read_twins(scene, &film, err) : UAVS_OK);
    write_film(scene, &film);
    uavs_scene_omit(scene, film.nframes, scene->cast.ntimes, "traced times",
                    ", with straight lines between them");
    return UAVS_OK;
}
