/* Text in a figure: how much room it takes, and the command that places it. */
#ifndef UAVS_ANALYSIS_LETTERING_H
#define UAVS_ANALYSIS_LETTERING_H

#include "analysis/figures/figure.h"
#include "analysis/print/table.h"

/* A line's height and, in a figure for the terminal, what a character's width stands for. */
#define UAVS_LINE_MM 4.0
#define UAVS_CHARACTER_MM 1.5

/* An estimate that errs on the wide side, as the font is the reader's or the system's. */
double uavs_lettering_mm(const struct uavs_figure *figure, const char *text);

/* The widest of these texts. */
double uavs_lettering_widest_mm(const struct uavs_figure *figure, const char *const *texts,
                                size_t count);

/* Adds a `set label` command to the coming panel, with "…" for the middle of a text that is wider
 * than `room_mm`. The place is from the page's top left corner. `manner` is the alignment, and
 * perhaps a rotation or a colour. */
void uavs_lettering_label(struct uavs_figure *figure, const char *text, double room_mm, double x_mm,
                          double y_mm, const char *manner);

/* The row and the column of the terminal that a place falls in. */
int uavs_lettering_row(double y_mm);
int uavs_lettering_column(double x_mm);

/* With the decimals that keep a little from reading as none, and nearly all as all. */
struct uavs_digits uavs_percent_text(double share);

/* Appends the range of the shares of messages that a figure of latency leaves out. */
void uavs_say_undelivered(struct uavs_text *text, double least, double most);

#endif
