#include "scenarios/pattern.h"

/* QGroundControl lays its lines across a square that is this much wider than the area, starting at
 * the square's edge. That fixes where they fall. */
#define GRID_MARGIN_M 2000.0
#define SHORTEST_LINE_M 0.01 /* a shorter one only touches a corner */

struct line {
    struct uavs_vec3 from, to;
};

struct lines {
    struct line *list;
    size_t count;
    bool backwards; /* All run as the first does: from the earlier side of the outline. */
};

static double cross(struct uavs_vec3 a, struct uavs_vec3 b)
{
    return a.x * b.y - a.y * b.x;
}

static struct uavs_vec3 unit_of(struct uavs_vec3 a)
{
    double length = uavs_length(a);
    return length > 0 ? uavs_scale(a, 1 / length) : a;
}

/* Adds the stretch between the outermost crossings of a line with the area, if there is one. */
static bool add_crossing(struct uavs_arena *arena, struct uavs_polyline area,
                         struct uavs_vec3 through, struct uavs_vec3 along, struct lines *lines)
{
    double first_m = INFINITY;
    double last_m = -INFINITY;
    bool backwards = false;
    for (size_t i = 0; i < area.count; i++) {
        struct uavs_vec3 a = uavs_sub(area.points[i], through);
        struct uavs_vec3 b = uavs_sub(area.points[(i + 1) % area.count], through);
        double side_a = cross(along, a);
        double side_b = cross(along, b);
        if ((side_a < 0) != (side_b < 0)) {
            double at_m =
                uavs_dot(along, uavs_add_scaled(a, uavs_sub(b, a), side_a / (side_a - side_b)));
            backwards = at_m < first_m || (backwards && at_m <= last_m);
            first_m = uavs_min(first_m, at_m);
            last_m = uavs_max(last_m, at_m);
        }
    }
    if (last_m - first_m < SHORTEST_LINE_M) {
        return true;
    }
    lines->backwards = lines->count == 0 ? backwards : lines->backwards;
    struct line *line = UAVS_APPEND(arena, lines->list, lines->count);
    if (line) {
        *line = (struct line){uavs_add_scaled(through, along, first_m),
                              uavs_add_scaled(through, along, last_m)};
    }
    return line != NULL;
}

static bool lay_lines(struct uavs_arena *arena, struct uavs_polyline area, double angle_deg,
                      double spacing_m, struct lines *lines)
{
    struct uavs_vec3 low = area.points[0];
    struct uavs_vec3 high = low;
    for (size_t i = 1; i < area.count; i++) {
        struct uavs_vec3 corner = area.points[i];
        low = (struct uavs_vec3){uavs_min(low.x, corner.x), uavs_min(low.y, corner.y), 0};
        high = (struct uavs_vec3){uavs_max(high.x, corner.x), uavs_max(high.y, corner.y), 0};
    }
    struct uavs_vec3 centre = uavs_scale(uavs_add(low, high), 0.5);
    double width_m = uavs_max(high.x - low.x, high.y - low.y) + GRID_MARGIN_M;
    double angle = angle_deg * UAVS_DEGREE;
    struct uavs_vec3 along = {uavs_sin(angle), uavs_cos(angle), 0};
    struct uavs_vec3 across = {along.y, -along.x, 0};

    *lines = (struct lines){0};
    for (size_t i = 0; (double)i * spacing_m < width_m; i++) {
        struct uavs_vec3 through =
            uavs_add_scaled(centre, across, (double)i * spacing_m - width_m / 2);
        if (!add_crossing(arena, area, through, along, lines)) {
            return false;
        }
    }
    if (lines->count > 1) {
        return true;
    }
    *lines = (struct lines){0};
    return add_crossing(arena, area, centre, along, lines);
}

/* The line that is flown `nth`, in the direction of flight. */
static struct line flown_line(struct lines lines, struct uavs_survey_grid grid, size_t nth)
{
    struct line line = lines.list[grid.from_last_line ? lines.count - 1 - nth : nth];
    bool first_is_reversed = grid.from_far_end != lines.backwards;
    return first_is_reversed == (nth % 2 == 0) ? (struct line){line.to, line.from} : line;
}

static bool mow(struct uavs_arena *arena, struct lines lines, struct uavs_survey_grid grid,
                struct uavs_polyline *path)
{
    for (size_t i = 0; i < lines.count; i++) {
        struct line line = flown_line(lines, grid, i);
        struct uavs_vec3 along = unit_of(uavs_sub(line.to, line.from));
        struct uavs_vec3 points[] = {uavs_add_scaled(line.from, along, -grid.turnaround_m),
                                     line.from, line.to,
                                     uavs_add_scaled(line.to, along, grid.turnaround_m)};
        size_t skipped = grid.turnaround_m > 0 ? 0 : 1;
        for (size_t j = skipped; j < UAVS_COUNT(points) - skipped; j++) {
            struct uavs_vec3 *point = UAVS_APPEND(arena, path->points, path->count);
            if (!point) {
                return false;
            }
            *point = points[j];
        }
    }
    return true;
}

static struct uavs_survey_grid entered_nearest(struct lines lines, struct uavs_survey_grid grid,
                                               struct uavs_vec3 from)
{
    enum { CORNERS = 4 };
    struct uavs_survey_grid best = grid;
    double best_m = INFINITY;
    for (int corner = 0; corner < CORNERS; corner++) {
        grid.from_last_line = corner / 2;
        grid.from_far_end = corner % 2;
        double distance_m = uavs_length(uavs_sub(flown_line(lines, grid, 0).from, from));
        if (distance_m < best_m) {
            best = grid;
            best_m = distance_m;
        }
    }
    return best;
}

bool uavs_pattern_survey(struct uavs_arena *arena, struct uavs_polyline area,
                         struct uavs_survey_grid grid, struct uavs_polyline *path)
{
    double angle_deg = grid.angle_deg;
    angle_deg += angle_deg > 90 ? -180 : angle_deg < -90 ? 180 : 0;
    *path = (struct uavs_polyline){0};
    struct lines lines;
    if (!lay_lines(arena, area, angle_deg, grid.spacing_m, &lines) ||
        !mow(arena, lines, grid, path)) {
        return false;
    }
    if (!grid.crossed || path->count == 0) {
        return true;
    }
    if (!lay_lines(arena, area, angle_deg + 90, grid.spacing_m, &lines)) {
        return false;
    }
    return lines.count == 0 ||
           mow(arena, lines, entered_nearest(lines, grid, path->points[path->count - 1]), path);
}

bool uavs_pattern_around(struct uavs_arena *arena, struct uavs_polyline area, double distance_m,
                         struct uavs_polyline *path)
{
    static const double sharpest = 1e-3; /* of 1 + cosine; keeps a spike's corner finite */
    *path = (struct uavs_polyline){uavs_arena_alloc(arena, area.count, sizeof *path->points),
                                   area.count};
    if (!path->points) {
        return false;
    }
    double winding = 0;
    for (size_t i = 0; i < area.count; i++) {
        winding += cross(area.points[i], area.points[(i + 1) % area.count]);
    }
    double rightwards_m = winding > 0 ? distance_m : -distance_m;
    for (size_t i = 0; i < area.count; i++) {
        struct uavs_vec3 corner = area.points[i];
        struct uavs_vec3 in =
            unit_of(uavs_sub(corner, area.points[(i + area.count - 1) % area.count]));
        struct uavs_vec3 out = unit_of(uavs_sub(area.points[(i + 1) % area.count], corner));
        struct uavs_vec3 mitre = {in.y + out.y, -in.x - out.x, 0};
        path->points[i] = uavs_add_scaled(corner, mitre,
                                          rightwards_m / uavs_max(1 + uavs_dot(in, out), sharpest));
    }
    return true;
}
