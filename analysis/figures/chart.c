#include "analysis/figures/chart.h"

#include <stdlib.h>

#include "analysis/figures/plan_view.h"

enum { NO_FLY_INK = 0xcc0033, FENCE_INK = 0x7b3294, OTHER_ENTRIES = 10 };
enum { DISC = 1, SQUARE, TRIANGLE, DIAMOND = 5 }; /* a pen's points */

static struct uavs_box with_trail(struct uavs_box box, struct uavs_trail trail)
{
    for (size_t i = 0; i < trail.count; i++) {
        box = isnan(trail.points_m[i].x) ? box : uavs_box_with(box, trail.points_m[i]);
    }
    return box;
}

static struct uavs_box with_box(struct uavs_box box, struct uavs_box other)
{
    return other.low_m.x <= other.high_m.x
               ? uavs_box_with(uavs_box_with(box, other.low_m), other.high_m)
               : box;
}

/* Point `i` of a zone's outline, which ends where it begins. False after that. */
static bool trace_zone(const struct uavs_zone *zone, size_t i, struct uavs_vec3 *point_m)
{
    enum { SIDES = 90 };
    if (zone->outline.count > 0) {
        *point_m = zone->outline.corners_m[i % zone->outline.count];
        return i <= zone->outline.count;
    }
    double angle = 2 * UAVS_PI * (double)i / SIDES;
    *point_m = uavs_add(zone->centre_m,
                        uavs_scale((struct uavs_vec3){cos(angle), sin(angle), 0}, zone->radius_m));
    return isfinite(zone->radius_m) && i <= SIDES;
}

static double breadth_m(struct uavs_box box)
{
    return fmax(box.high_m.x - box.low_m.x, box.high_m.y - box.low_m.y);
}

/* The whole terrain is shown unless that would make a speck of the rest, or nothing else has a
 * size. */
static struct uavs_box choose_view(const struct uavs_site_chart *chart)
{
    const double speck = 0.2, sizeless_m = 50;
    struct uavs_box box = with_trail(with_trail(chart->sensed, chart->barriers), chart->tasks);
    for (size_t i = 0; i < chart->ngroups; i++) {
        const struct uavs_chart_group *group = &chart->groups[i];
        box = with_trail(with_trail(with_trail(box, group->starts), group->goals), group->tracks);
    }
    struct uavs_vec3 point_m;
    for (size_t z = 0; z < chart->nzones; z++) {
        for (size_t i = 0; trace_zone(&chart->zones[z], i, &point_m); i++) {
            box = uavs_box_with(box, point_m);
        }
    }
    const struct uavs_site *site = chart->site;
    box = site && site->solids.nfaces > 0 ? with_box(box, *site->solids.boxes) : box;
    if (site && site->terrain) {
        struct uavs_box map = uavs_terrain_bounds(site->terrain);
        bool whole = breadth_m(box) < sizeless_m || breadth_m(box) > speck * breadth_m(map);
        box = whole ? with_box(box, map) : box;
    }
    return box.low_m.x <= box.high_m.x ? box : (struct uavs_box){0};
}

struct sheet {
    struct uavs_figure *figure;
    struct uavs_legend_entry *entries;
    size_t nentries;
};

static void name(struct sheet *sheet, const char *label, struct uavs_pen pen)
{
    sheet->entries[sheet->nentries++] = (struct uavs_legend_entry){label, pen, NULL};
}

/* Tells whether there was anything to draw. */
static bool draw_trail(struct uavs_figure *figure, const char *label, struct uavs_trail trail,
                       struct uavs_pen pen)
{
    if (trail.count == 0) {
        return false;
    }
    size_t block = uavs_figure_block(figure, label, "x_m y_m");
    for (size_t i = 0; i < trail.count; i++) {
        struct uavs_vec3 at_m = trail.points_m[i];
        uavs_figure_row(figure, (double[]){at_m.x, at_m.y}, isnan(at_m.x) ? 0 : 2);
    }
    uavs_figure_curve(figure, block, "1:2", UAVS_MARK_LINE, pen);
    return true;
}

static void draw_zones(struct sheet *sheet, const struct uavs_site_chart *chart, bool keeps_out)
{
    const struct uavs_pen pen = {keeps_out ? NO_FLY_INK : FENCE_INK, .dash = keeps_out ? 1 : 2,
                                 .thickness = 1.2};
    bool drawn = false;
    struct uavs_vec3 at_m;
    for (size_t z = 0; z < chart->nzones; z++) {
        const struct uavs_zone *zone = &chart->zones[z];
        if (zone->keeps_out != keeps_out || !trace_zone(zone, 0, &at_m)) {
            continue;
        }
        size_t block = uavs_figure_block(sheet->figure, zone->id, "x_m y_m");
        for (size_t i = 0; trace_zone(zone, i, &at_m); i++) {
            uavs_figure_row(sheet->figure, (double[]){at_m.x, at_m.y}, 2);
        }
        uavs_figure_curve(sheet->figure, block, "1:2", UAVS_MARK_LINE, pen);
        drawn = true;
    }
    if (drawn) {
        name(sheet, keeps_out ? "no-fly zone" : "fence", pen);
    }
}

static void draw_groups(struct sheet *sheet, const struct uavs_site_chart *chart)
{
    enum { DOTS = 3 };
    bool has_goals = false;
    for (size_t i = 0; i < chart->ngroups; i++) {
        const struct uavs_chart_group *group = &chart->groups[i];
        uint32_t rgb = uavs_colour(i, chart->ngroups);
        bool moves = draw_trail(sheet->figure, group->name, group->tracks,
                                (struct uavs_pen){rgb, 1, 0, 0.8});
        has_goals |= draw_trail(sheet->figure, group->name, group->goals,
                                (struct uavs_pen){rgb, DOTS, DIAMOND, 0.9});
        sheet->entries[i] =
            (struct uavs_legend_entry){group->name, {rgb, moves, moves ? DISC : SQUARE, 1}, NULL};
    }
    for (size_t i = 0; i < chart->ngroups; i++) {
        struct uavs_pen pen = sheet->entries[i].pen;
        pen.dash = 0;
        draw_trail(sheet->figure, chart->groups[i].name, chart->groups[i].starts, pen);
    }
    if (has_goals) {
        name(sheet, "goals", (struct uavs_pen){UAVS_GREY, DOTS, DIAMOND, 0.9});
    }
}

static void draw_panel(struct sheet *sheet, const struct uavs_site_chart *chart,
                       struct uavs_box view, struct uavs_text *note)
{
    const struct uavs_pen barrier = {0, .dash = 4, .thickness = 1.2};
    const struct uavs_pen mishap = {NO_FLY_INK, .point = UAVS_CROSS, .thickness = 1.8};
    const struct uavs_pen task = {0, .point = TRIANGLE, .thickness = 1};
    struct uavs_figure *figure = sheet->figure;
    if (!figure->as_text) {
        uavs_site_chart_ground(chart, view, figure, note);
    }
    uavs_site_chart_roofs(chart, view, figure);
    if (chart->site && chart->site->solids.nfaces > 0) {
        name(sheet, "solid", uavs_swatch(UAVS_SOLID_INK));
    }
    if (chart->covers && !figure->as_text) {
        name(sheet, "covered", uavs_swatch(UAVS_COVERED_INK));
        uavs_text_printf(
            note,
            "Covered: within reach of a station's or a party's sensor at the start, for a "
            "target %g m above the ground. ",
            chart->target_m);
    }
    draw_zones(sheet, chart, false);
    draw_zones(sheet, chart, true);
    if (draw_trail(figure, "barrier", chart->barriers, barrier)) {
        name(sheet, "barrier", barrier);
    }
    draw_groups(sheet, chart);
    if (draw_trail(figure, "task", chart->tasks, task)) {
        name(sheet, "task", task);
    }
    if (draw_trail(figure, "mishap", chart->mishaps, mishap)) {
        name(sheet, "collision or crash", mishap);
    }
    if (figure->ncurves == 0) {
        const struct uavs_pen origin = {UAVS_GREY, .point = 1, .thickness = 1};
        draw_trail(figure, "origin", (struct uavs_trail){&(struct uavs_vec3){0}, 1}, origin);
        name(sheet, "origin", origin);
    }
}

void uavs_site_chart_compose(const struct uavs_site_chart *chart, struct uavs_figure *figure)
{
    struct sheet sheet = {figure, calloc(chart->ngroups + OTHER_ENTRIES, sizeof *sheet.entries),
                          chart->ngroups};
    if (!sheet.entries) {
        figure->commands.failed = true;
        return;
    }
    struct uavs_box view = choose_view(chart);
    const struct uavs_tracks extent = {.least.at_m = view.low_m, .most.at_m = view.high_m};
    struct uavs_axis east = {.label = "East (m)"}, north = {.label = "North (m)"};
    uavs_figure_title(figure, chart->title);
    uavs_figure_make_room(figure, &north, uavs_plan_fit(figure, &extent, &east, &north));
    uavs_figure_panel(figure, &east, &north, uavs_plan_fit(figure, &extent, &east, &north));

    struct uavs_text note = {0};
    draw_panel(&sheet, chart, (struct uavs_box){{east.min, north.min, 0}, {east.max, north.max, 0}},
               &note);
    uavs_text_add(&note, chart->note ? chart->note : "");
    if (sheet.nentries > 0) {
        uavs_figure_legend(figure, sheet.entries, sheet.nentries,
                           chart->ngroups > 0 ? sheet.nentries - chart->ngroups : 0);
    }
    uavs_figure_take_note(figure, &note);
    uavs_figure_finish(figure);
    free(sheet.entries);
}
