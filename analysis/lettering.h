/* Text in a figure: how much room it takes, and the command that places it. */
#ifndef UAVS_ANALYSIS_LETTERING_H
#define UAVS_ANALYSIS_LETTERING_H

#include "base/text.h"

#define UAVS_LINE_MM 4.0

/* An estimate that errs on the wide side, as the font is the reader's or the system's. */
double uavs_lettering_mm(const char *text);

/* Appends a `set label` command, with "…" for the middle of a text that is wider than `room_mm`.
 * The place is from the page's top left corner. `manner` is the alignment and rotation. */
void uavs_lettering_label(struct uavs_text *out, const char *text, double room_mm, double x_mm,
                          double y_mm, const char *manner);

#endif
