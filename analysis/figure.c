/* A figure's title, curves and legend. Its panels are in panel.c. */
#include "analysis/figure.h"

#include <math.h>
#include <stdio.h>

#include "analysis/escape.h"
#include "analysis/lettering.h"
#include "base/memory.h"

static const double edge_mm = 1.5;
static const double swatch_mm = 6; /* the piece of line beside a name in the legend */
static const double swatch_gap_mm = 1.2;
static const double column_gap_mm = 2.5;

/* Okabe and Ito's palette without its yellow, which is too pale for a line on white. */
static const uint32_t distinct[UAVS_DISTINCT_COLOURS] = {0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7,
                                                         0xe69f00, 0x56b4e9, 0x000000};

/* Viridis (van der Walt and Smith) at 0, 1/8 ... 7/8, likewise. */
static const uint32_t ordered[] = {0x440154, 0x472d7b, 0x3b528b, 0x2c728e,
                                   0x21918c, 0x28ae80, 0x5ec962, 0xaddc30};

uint32_t uavs_colour(size_t index, size_t count)
{
    if (count <= UAVS_DISTINCT_COLOURS) {
        return distinct[index];
    }
    const size_t last = UAVS_COUNT(ordered) - 1;
    double place = (double)(index * last) / (double)(count - 1);
    size_t below = (size_t)fmin(place, (double)last - 1);
    uint32_t rgb = 0;
    for (int shift = 0; shift <= 16; shift += 8) {
        double from = ordered[below] >> shift & 0xff;
        double to = ordered[below + 1] >> shift & 0xff;
        rgb |= (uint32_t)lround(from + (to - from) * (place - (double)below)) << shift;
    }
    return rgb;
}

static void add_title_line(struct uavs_figure *figure, struct uavs_text *line)
{
    figure->height_mm += UAVS_LINE_MM;
    uavs_lettering_label(&figure->notes, uavs_text_of(line), figure->width_mm - 2 * edge_mm,
                         figure->width_mm / 2, figure->height_mm - 1, "center");
    uavs_text_clear(line);
}

void uavs_figure_title(struct uavs_figure *figure, const char *title)
{
    struct uavs_text line = {0};
    for (struct uavs_words words = {.rest = title}; uavs_words_next(&words);) {
        size_t before = line.length;
        uavs_text_printf(&line, "%s%.*s", before > 0 ? " " : "", (int)words.length, words.word);
        if (before > 0 && uavs_lettering_mm(line.bytes) > figure->width_mm - 2 * edge_mm) {
            line.bytes[before] = '\0';
            add_title_line(figure, &line);
            uavs_text_bytes(&line, words.word, words.length);
        }
    }
    if (line.length > 0) {
        add_title_line(figure, &line);
    }
    figure->notes.failed |= line.failed;
    uavs_text_free(&line);
}

size_t uavs_figure_block(struct uavs_figure *figure, const char *label, const char *columns)
{
    uavs_text_printf(&figure->data, "%s# index %zu: ", figure->nblocks > 0 ? "\n\n" : "",
                     figure->nblocks);
    uavs_escape_gnuplot(&figure->data, label);
    uavs_text_printf(&figure->data, "\n# %s\n", columns);
    return figure->nblocks++;
}

void uavs_figure_row(struct uavs_figure *figure, const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uavs_text_add(&figure->data, i > 0 ? " " : "");
        if (isfinite(values[i])) {
            uavs_text_printf(&figure->data, "%.9g", values[i]);
        } else {
            uavs_text_add(&figure->data, "NaN");
        }
    }
    uavs_text_add(&figure->data, "\n");
}

static void add_line_style(struct uavs_text *out, struct uavs_pen pen)
{
    static const char *const dashes[] = {"solid", "(6,5)",         "(1,4)", "(8,4,1,4)",
                                         "(3,7)", "(8,4,1,4,1,4)", "(13,5)"};
    uavs_text_printf(out, " lc rgb \"#%06x\" lw %.2g*stroke dt %s", pen.rgb, pen.thickness,
                     dashes[(pen.dash - 1) % UAVS_COUNT(dashes)]);
}

static void add_point_style(struct uavs_text *out, struct uavs_pen pen)
{
    /* gnuplot's filled circle, square, triangles and diamond; a cross; and a star. */
    static const int points[] = {7, 5, 9, 11, 13, 2, 3};
    uavs_text_printf(out, " pt %d ps %.2g*marker", points[(pen.point - 1) % UAVS_COUNT(points)],
                     pen.thickness);
}

void uavs_figure_curve(struct uavs_figure *figure, size_t block, const char *columns,
                       enum uavs_mark mark, struct uavs_pen pen)
{
    struct uavs_text *out = &figure->panels;
    uavs_text_printf(out, "%s data index %zu using %s with ",
                     figure->ncurves++ > 0 ? ", \\\n    " : "plot", block, columns);
    if (mark == UAVS_MARK_BAND) {
        uavs_text_printf(out, "filledcurves fc rgb \"#%06x\" fs transparent solid 0.2 noborder",
                         pen.rgb);
    } else if (mark == UAVS_MARK_BARS) {
        uavs_text_printf(
            out, "vectors heads size screen 0.8/width, 90 fixed lc rgb \"#%06x\" lw 0.7*stroke",
            pen.rgb);
    } else if (pen.dash == 0) {
        uavs_text_printf(out, "points lc rgb \"#%06x\" lw 0.6*stroke", pen.rgb);
        add_point_style(out, pen);
    } else {
        uavs_text_add(out, pen.point > 0 ? "linespoints" : "lines");
        add_line_style(out, pen);
        if (pen.point > 0) {
            add_point_style(out, pen);
        }
    }
}

/* A swatch is drawn as a curve, as gnuplot's arrows lose their dashes in SVG. */
static void add_entry(struct uavs_figure *figure, const struct uavs_legend_entry *entry,
                      double room_mm, double x_mm, double y_mm)
{
    size_t block = uavs_figure_block(figure, entry->label, "legend: end_mm middle_mm y_mm");
    uavs_figure_row(figure, (double[]){x_mm, x_mm + swatch_mm / 2, y_mm}, 3);
    uavs_figure_row(figure, (double[]){x_mm + swatch_mm, NAN, y_mm}, 3);
    struct uavs_pen line = entry->pen;
    struct uavs_pen marker = entry->pen;
    line.point = marker.dash = 0;
    if (line.dash > 0) {
        uavs_figure_curve(figure, block, "1:3", UAVS_MARK_LINE, line);
    }
    if (marker.point > 0) {
        uavs_figure_curve(figure, block, "2:3", UAVS_MARK_LINE, marker);
    }
    uavs_lettering_label(&figure->notes, entry->label, room_mm, x_mm + swatch_mm + swatch_gap_mm,
                         y_mm, "left");
}

/* Adds a centred grid of entries at the foot of the figure. */
static void add_entries(struct uavs_figure *figure, const struct uavs_legend_entry *entries,
                        size_t count)
{
    size_t shown = count > UAVS_LEGEND_ROOM ? UAVS_LEGEND_ROOM / 2 : count;
    double around_mm = swatch_mm + swatch_gap_mm + column_gap_mm;
    double page_mm = figure->width_mm - 2 * edge_mm + column_gap_mm;
    double room_mm = 0;
    for (size_t i = 0; i < count; i++) {
        room_mm = fmax(room_mm, fmin(uavs_lettering_mm(entries[i].label), page_mm - around_mm));
    }
    double column_mm = room_mm + around_mm;
    double rows = ceil((double)shown / fmax(1, floor(page_mm / column_mm)));
    double columns = ceil((double)shown / rows);
    double left_mm = (figure->width_mm - columns * column_mm + column_gap_mm) / 2;

    for (size_t i = 0; i < shown; i++) {
        size_t entry = shown < count ? i * (count - 1) / (shown - 1) : i;
        add_entry(figure, &entries[entry], room_mm, left_mm + floor((double)i / rows) * column_mm,
                  figure->height_mm + (fmod((double)i, rows) + 0.5) * UAVS_LINE_MM);
    }
    figure->height_mm += rows * UAVS_LINE_MM;
    if (shown < count) {
        char note[64];
        snprintf(note, sizeof note, "(%zu of %zu are named)", shown, count);
        uavs_lettering_label(&figure->notes, note, page_mm, figure->width_mm / 2,
                             figure->height_mm + UAVS_LINE_MM / 2, "center");
        figure->height_mm += UAVS_LINE_MM;
    }
    figure->height_mm += edge_mm / 2;
}

void uavs_figure_legend(struct uavs_figure *figure, const struct uavs_legend_entry *entries,
                        size_t count, size_t napart)
{
    uavs_text_add(&figure->panels,
                  "\n\n# The legend's swatches, on a panel that is the whole page.\n"
                  "unset label\nunset border\nunset tics\nunset grid\nunset logscale\n"
                  "set margins at screen 0, at screen 1, at screen 0, at screen 1\n"
                  "set xrange [0:width]\nset yrange [height:0]\n");
    figure->ncurves = 0;
    add_entries(figure, entries, count - napart);
    if (napart > 0) {
        add_entries(figure, entries + count - napart, napart);
    }
}

void uavs_figure_free(struct uavs_figure *figure)
{
    uavs_text_free(&figure->notes);
    uavs_text_free(&figure->panels);
    uavs_text_free(&figure->data);
}
