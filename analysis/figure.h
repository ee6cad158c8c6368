/* A figure as gnuplot commands and data: a title, panels one above the other, and a legend below.
 * The layout is worked out here, in millimetres, so that it is the same in every format. */
#ifndef UAVS_ANALYSIS_FIGURE_H
#define UAVS_ANALYSIS_FIGURE_H

#include <stdint.h>

#include "base/error.h"
#include "base/text.h"

#define UAVS_FONT_PT 8.0

/* Start from {.width_mm = ...}. The commands use the variables `width` and `height`, in
 * millimetres, and `data`, the name of the data. */
struct uavs_figure {
    double width_mm;
    double height_mm;
    double left_mm;         /* the margin that every panel has; set it before the first */
    struct uavs_text notes; /* the title and the legend */
    struct uavs_text panels;
    struct uavs_text data;
    size_t nblocks;
    size_t ncurves; /* in the last panel */
};

struct uavs_axis {
    const char *label;
    double min, max;
    double step; /* the least between ticks, or 0 */
    bool log;
    bool fine;                     /* a log scale of few decades has ticks between them */
    const char *const *categories; /* their names, at 0, 1, 2... */
    size_t ncategories;
};

/* `dash` and `point` are 0 for no line and no marker, and else count the patterns from 1. */
struct uavs_pen {
    uint32_t rgb;
    size_t dash;
    size_t point;
    double thickness; /* of lines and markers alike; 1 is usual */
};

struct uavs_legend_entry {
    const char *label;
    struct uavs_pen pen;
};

enum { UAVS_DISTINCT_COLOURS = 7, UAVS_LEGEND_ROOM = 24, UAVS_GREY = 0x555555 };

/* How a legend shows a colour by itself. */
static inline struct uavs_pen uavs_swatch(uint32_t rgb)
{
    return (struct uavs_pen){rgb, .dash = 1, .thickness = 3};
}

/* Makes an axis hold these positive values: from 0 or, on a log scale, over at least a decade. */
void uavs_axis_span(struct uavs_axis *axis, double least, double most);

/* Colour `index` of `count`, all of which readers with a colour-vision deficiency can tell apart
 * or, past UAVS_DISTINCT_COLOURS, put in order. */
uint32_t uavs_colour(size_t index, size_t count);

/* Comes first. NULL gives no title. */
void uavs_figure_title(struct uavs_figure *figure, const char *title);

/* Widens the left margin to hold this y axis. */
void uavs_figure_make_room(struct uavs_figure *figure, const struct uavs_axis *y, double height_mm);
double uavs_figure_panel_width_mm(const struct uavs_figure *figure);

/* Begins a panel, to which at least one curve must be added. */
void uavs_figure_panel(struct uavs_figure *figure, const struct uavs_axis *x,
                       const struct uavs_axis *y, double height_mm);

/* Begins a figure's only panel, with a height and a margin that suit it. */
void uavs_figure_only_panel(struct uavs_figure *figure, const struct uavs_axis *x,
                            const struct uavs_axis *y);

/* Begins a block of data, and gives its number. */
size_t uavs_figure_block(struct uavs_figure *figure, const char *label, const char *columns);
void uavs_figure_row(struct uavs_figure *figure, const double *values, size_t count);

enum uavs_mark {
    UAVS_MARK_LINE, /* columns x:y */
    UAVS_MARK_BARS, /* x:low:0:length */
    UAVS_MARK_BAND, /* x:low:high */
};

/* Draws the columns of a block, as gnuplot's `using` lists them. */
void uavs_figure_curve(struct uavs_figure *figure, size_t block, const char *columns,
                       enum uavs_mark mark, struct uavs_pen pen);

/* Comes last. The last `napart` entries are of another sort, and start a new line. Of more than
 * UAVS_LEGEND_ROOM entries of a sort it shows some, and says so. */
void uavs_figure_legend(struct uavs_figure *figure, const struct uavs_legend_entry *entries,
                        size_t count, size_t napart);

void uavs_figure_free(struct uavs_figure *figure);

#endif
