/* What stands still on a map: the ground in bands of height, and the solids from above. */
#include "analysis/figures/chart.h"

enum { TILES_ACROSS = 260, MOST_BANDS = 12, MOST_ROOFS = 50000, WHITE = 0xffffff };

static uint32_t blend(uint32_t from, uint32_t to, double share)
{
    uint32_t rgb = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        double mixed = (from >> shift & 0xff) * (1 - share) + (to >> shift & 0xff) * share;
        rgb |= (uint32_t)lround(mixed) << shift;
    }
    return rgb;
}

struct bands {
    double lowest_m, step_m, count;
};

/* All are pale, so that what is drawn over them shows. */
static uint32_t band_colour(struct bands bands, double height_m)
{
    const uint32_t low = 0xf1f7e4, middle = 0xe6d9a8, high = 0xb89572;
    double band = uavs_clamp(floor((height_m - bands.lowest_m) / bands.step_m), 0, bands.count - 1);
    double share = bands.count > 1 ? 2 * band / (bands.count - 1) : 0;
    return share < 1 ? blend(low, middle, share) : blend(middle, high, share - 1);
}

static bool is_roof_in(const struct uavs_face *face, struct uavs_box view)
{
    const struct uavs_vec3 *corners_m = face->triangle.corners_m;
    struct uavs_box box = UAVS_EMPTY_BOX;
    for (int i = 0; i < 3; i++) {
        box = uavs_box_with(box, corners_m[i]);
    }
    return uavs_triangle_normal(&face->triangle).z > 0 && box.high_m.x >= view.low_m.x &&
           box.low_m.x <= view.high_m.x && box.high_m.y >= view.low_m.y &&
           box.low_m.y <= view.high_m.y;
}

static size_t count_roofs(const struct uavs_site *site, struct uavs_box view)
{
    size_t count = 0;
    for (size_t i = 0; site && i < site->solids.nfaces; i++) {
        count += is_roof_in(&site->solids.faces[i], view);
    }
    return count;
}

struct painter {
    const struct uavs_site_chart *chart;
    struct uavs_box view;
    double tile_m;
    int rows;
    struct bands bands;
    bool shades_solids;
};

static struct uavs_vec3 tile_at(const struct painter *painter, double column, double row)
{
    struct uavs_vec3 at_m = {painter->view.low_m.x + column * painter->tile_m,
                             painter->view.low_m.y + row * painter->tile_m, 0};
    at_m.z = uavs_site_ground_m(painter->chart->site, at_m);
    return at_m;
}

static bool is_mapped(const struct uavs_site *site, struct uavs_vec3 at_m)
{
    return site && site->terrain && uavs_terrain_covers(site->terrain, at_m.x, at_m.y);
}

static void choose_bands(struct painter *painter, struct uavs_text *note)
{
    const double least_step_m = 0.1;
    double low_m = INFINITY, high_m = -INFINITY;
    for (int row = 0; row < painter->rows; row++) {
        for (int column = 0; column < TILES_ACROSS; column++) {
            struct uavs_vec3 at_m = tile_at(painter, column + 0.5, row + 0.5);
            low_m = is_mapped(painter->chart->site, at_m) ? fmin(low_m, at_m.z) : low_m;
            high_m = is_mapped(painter->chart->site, at_m) ? fmax(high_m, at_m.z) : high_m;
        }
    }
    if (low_m <= high_m) {
        double step_m = uavs_round_step(fmax((high_m - low_m) / MOST_BANDS, least_step_m));
        double first = floor(low_m / step_m);
        painter->bands = (struct bands){first * step_m, step_m, floor(high_m / step_m) - first + 1};
        uavs_text_printf(
            note, "The ground rises from z = %.0f m (pale) to %.0f m (brown), in bands of %g m. ",
            rint(low_m) + 0.0, rint(high_m) + 0.0, step_m);
    }
}

static uint32_t colour_at(const struct painter *painter, struct uavs_vec3 at_m)
{
    const double tint = 0.4;
    const struct uavs_site_chart *chart = painter->chart;
    if (painter->shades_solids && uavs_site_top_m(chart->site, at_m) > at_m.z) {
        return UAVS_SOLID_INK;
    }
    uint32_t rgb = is_mapped(chart->site, at_m) ? band_colour(painter->bands, at_m.z) : WHITE;
    at_m.z += chart->target_m;
    return chart->covers && chart->covers(chart->context, at_m) ? blend(rgb, UAVS_COVERED_INK, tint)
                                                                : rgb;
}

/* Tiles of one colour in a row are joined. Gives how many it has drawn. */
static size_t paint_row(const struct painter *painter, int row, struct uavs_figure *figure)
{
    size_t count = 0;
    uint32_t rgb = WHITE;
    for (int column = 0, first = 0; column <= TILES_ACROSS; column++) {
        uint32_t next = column < TILES_ACROSS
                            ? colour_at(painter, tile_at(painter, column + 0.5, row + 0.5))
                            : WHITE;
        if (next != rgb && rgb != WHITE) {
            struct uavs_vec3 low_m = tile_at(painter, first, row),
                             high_m = tile_at(painter, column, row + 1);
            uavs_figure_row(figure, (double[]){low_m.x, high_m.x, low_m.y, high_m.y, rgb}, 5);
            count++;
        }
        first = next != rgb ? column : first;
        rgb = next;
    }
    return count;
}

void uavs_site_chart_ground(const struct uavs_site_chart *chart, struct uavs_box view,
                            struct uavs_figure *figure, struct uavs_text *note)
{
    struct painter painter = {chart, view, (view.high_m.x - view.low_m.x) / TILES_ACROSS,
                              .shades_solids = count_roofs(chart->site, view) > MOST_ROOFS};
    painter.rows = (int)ceil((view.high_m.y - view.low_m.y) / painter.tile_m);
    choose_bands(&painter, note);
    size_t block = uavs_figure_block(figure, "ground", "west_m east_m south_m north_m rgb"),
           count = 0;
    for (int row = 0; row < painter.rows; row++) {
        count += paint_row(&painter, row, figure);
    }
    if (count > 0) {
        uavs_figure_curve(figure, block, "(($1+$2)/2):(($3+$4)/2):1:2:3:4:5", UAVS_MARK_TILES,
                          (struct uavs_pen){0});
    } else {
        uavs_figure_row(figure, (double[]){NAN}, 1); /* or gnuplot would not count the block */
    }
}

void uavs_site_chart_roofs(const struct uavs_site_chart *chart, struct uavs_box view,
                           struct uavs_figure *figure)
{
    size_t count = count_roofs(chart->site, view);
    if (count == 0 || count > MOST_ROOFS) {
        return;
    }
    size_t block = uavs_figure_block(figure, "solids", "x_m y_m");
    for (size_t i = 0; i < chart->site->solids.nfaces; i++) {
        const struct uavs_face *face = &chart->site->solids.faces[i];
        if (!is_roof_in(face, view)) {
            continue;
        }
        for (int corner = 0; corner <= 3; corner++) {
            struct uavs_vec3 at_m = face->triangle.corners_m[corner % 3];
            uavs_figure_row(figure, (double[]){at_m.x, at_m.y}, 2);
        }
        if (--count > 0) {
            uavs_figure_row(figure, NULL, 0);
        }
    }
    uavs_figure_curve(figure, block, "1:2", UAVS_MARK_SHAPES,
                      (struct uavs_pen){UAVS_SOLID_INK, .dash = 1, .thickness = 0.3});
}
