#include "telemetry/csv/axes.h"

#include <string.h>

enum { AS_IT_IS, OTHER_WAY, NEITHER };

/* A stretch that fits a reading adds one to its score, and one that does not takes two. */
enum { MISS = 2, BELIEVED = 3, TRUSTED = 12, MOST_SCORE = 30 };

static const double LEAST_STRETCH_M = 1;
static const double LEAST_STRETCH_S = 1;
static const double MOST_STRETCH_S = 5;
static const double MOST_GAP_S = 2.5;

/* Beside latitude and longitude, x could be east, north or forward. */
static bool names_compass_point(const struct uavs_csv_layout *layout)
{
    return !strpbrk(uavs_csv_header(layout, CSV_VX), "xX");
}

struct uavs_csv_axes uavs_csv_axes_start(const struct uavs_csv_layout *layout)
{
    bool trusted = !uavs_csv_is_geodetic(layout) || layout->dialect->keys[CSV_VX] ||
                   layout->dialect->ours || layout->fields[CSV_VX].mapped ||
                   names_compass_point(layout);
    int score = trusted ? TRUSTED : 0;
    return (struct uavs_csv_axes){.level = {score}, .vertical = {score}, .trusted = trusted};
}

static void vote(int *score, struct uavs_vec3 moved_m, struct uavs_vec3 logged_m)
{
    const double slack = 0.3;
    const double slack_m = 0.3;
    double size_m = uavs_max(uavs_length(moved_m), uavs_length(logged_m));
    double error_m = uavs_length(uavs_sub(moved_m, logged_m));
    if (size_m >= LEAST_STRETCH_M && !isnan(error_m)) {
        *score += error_m <= slack * size_m + slack_m ? 1 : -MISS;
        *score = (int)uavs_clamp(*score, -MOST_SCORE, MOST_SCORE);
    }
}

static void judge(struct uavs_csv_axes *axes, struct uavs_vec3 moved_m, struct uavs_vec3 logged_m)
{
    struct uavs_vec3 level_m = {moved_m.x, moved_m.y, 0};
    struct uavs_vec3 rise_m = {.z = moved_m.z};
    vote(&axes->level[AS_IT_IS], level_m, (struct uavs_vec3){logged_m.x, logged_m.y, 0});
    vote(&axes->level[OTHER_WAY], level_m, (struct uavs_vec3){logged_m.y, logged_m.x, 0});
    /* A barometer drifts, so only a logged climb or descent counts. */
    if (fabs(logged_m.z) >= LEAST_STRETCH_M / 2) {
        vote(&axes->vertical[AS_IT_IS], rise_m, (struct uavs_vec3){.z = logged_m.z});
        vote(&axes->vertical[OTHER_WAY], rise_m, (struct uavs_vec3){.z = -logged_m.z});
    }
}

static void extend(struct uavs_csv_axes *axes, const struct uavs_csv_layout *layout,
                   struct uavs_csv_stretch *stretch, int64_t time_ns, struct uavs_vec3 position,
                   struct uavs_vec3 velocity_mps)
{
    double step_s = uavs_seconds(time_ns - stretch->last_ns);
    bool goes_on = stretch->begun && step_s > 0 && step_s <= MOST_GAP_S;
    if (goes_on) {
        struct uavs_vec3 step_m = uavs_scale(uavs_add(stretch->last_mps, velocity_mps), step_s / 2);
        stretch->logged_m = uavs_add(stretch->logged_m, step_m);
        double length_s = uavs_seconds(time_ns - stretch->start_ns);
        bool far = uavs_level_length(stretch->logged_m) >= 2 * LEAST_STRETCH_M ||
                   fabs(stretch->logged_m.z) >= 2 * LEAST_STRETCH_M;
        goes_on = length_s < (far ? LEAST_STRETCH_S : MOST_STRETCH_S);
        if (!goes_on) {
            judge(axes, uavs_csv_step_m(layout, stretch->start, position), stretch->logged_m);
        }
    }
    if (!goes_on) {
        *stretch = (struct uavs_csv_stretch){true, .start_ns = time_ns, .start = position};
    }
    stretch->last_ns = time_ns;
    stretch->last_mps = velocity_mps;
}

/* Flight along a diagonal fits both readings, and settles nothing. */
static int verdict(const int scores[2])
{
    if (scores[AS_IT_IS] >= BELIEVED && scores[AS_IT_IS] > scores[OTHER_WAY]) {
        return AS_IT_IS;
    }
    if (scores[OTHER_WAY] >= BELIEVED && scores[OTHER_WAY] > scores[AS_IT_IS]) {
        return OTHER_WAY;
    }
    return NEITHER;
}

static int verdict_of(const struct uavs_csv_axes *axes, const int scores[2])
{
    return axes->trusted && scores[AS_IT_IS] >= BELIEVED ? AS_IT_IS : verdict(scores);
}

struct uavs_vec3 uavs_csv_axes_apply(struct uavs_csv_axes *axes,
                                     const struct uavs_csv_layout *layout,
                                     struct uavs_csv_stretch *stretch, int64_t time_ns,
                                     struct uavs_vec3 position, struct uavs_vec3 velocity_mps)
{
    if (layout->dialect->ours || isnan(velocity_mps.x + velocity_mps.y)) {
        return velocity_mps;
    }
    if (uavs_csv_is_fix(layout, position)) {
        extend(axes, layout, stretch, time_ns, position, velocity_mps);
    }
    int level = verdict_of(axes, axes->level);
    int vertical = level == NEITHER ? NEITHER : verdict_of(axes, axes->vertical);
    axes->changed += level != AS_IT_IS || (vertical != AS_IT_IS && !isnan(velocity_mps.z));
    if (layout->fields[CSV_VX].mapped) {
        return velocity_mps;
    }
    const double east[] = {velocity_mps.x, velocity_mps.y, NAN};
    const double north[] = {velocity_mps.y, velocity_mps.x, NAN};
    const double up[] = {velocity_mps.z, 0 - velocity_mps.z, NAN};
    return (struct uavs_vec3){east[level], north[level], up[vertical]};
}

void uavs_csv_axes_finish(const struct uavs_csv_axes *axes, struct uavs_csv_layout *layout)
{
    struct uavs_csv_binding *fields = layout->fields;
    int level = verdict_of(axes, axes->level);
    int vertical = verdict_of(axes, axes->vertical);
    bool mapped = fields[CSV_VX].mapped;
    if (axes->changed == 0 || (mapped && level == AS_IT_IS && vertical == AS_IT_IS)) {
        return;
    }
    const char *east = uavs_csv_header(layout, CSV_VX);
    const char *north = uavs_csv_header(layout, CSV_VY);
    if (level == NEITHER) {
        uavs_csv_doubt(layout,
                       "the positions do not bear out \"%s\" and \"%s\" as velocities east and "
                       "north, so %s",
                       east, north,
                       mapped ? "they are better left out"
                              : "they are left out wherever that shows");
        uavs_csv_leave_out(layout, CSV_VX, 3);
        return;
    }
    static const char *const climbs[] = {"", ", with the third pointing down",
                                         ", with no vertical velocity"};
    uavs_csv_doubt(layout, "the positions show \"%s\" and \"%s\" to be velocities %s%s%s", east,
                   north, level == AS_IT_IS ? "east and north" : "north and east", climbs[vertical],
                   mapped ? ", which is not how they are mapped"
                          : ", and they are read so from where that is clear");
    if (level == OTHER_WAY) {
        struct uavs_csv_binding was_east = fields[CSV_VX];
        fields[CSV_VX] = fields[CSV_VY];
        fields[CSV_VY] = was_east;
    }
    fields[CSV_VZ].negated ^= vertical == OTHER_WAY;
    uavs_csv_leave_out(layout, CSV_VZ, vertical == NEITHER);
    for (enum uavs_csv_field field = CSV_VX; field <= CSV_VZ; field++) {
        uavs_csv_settle(layout, field, NULL);
    }
}
