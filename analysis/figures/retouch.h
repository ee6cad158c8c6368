/* Mends the images that gnuplot makes. */
#ifndef UAVS_ANALYSIS_FIGURES_RETOUCH_H
#define UAVS_ANALYSIS_FIGURES_RETOUCH_H

#include "base/text.h"

/* Where an image, which may hold any bytes, first has this text; or NULL. */
char *uavs_image_find(const struct uavs_text *image, const char *part);

/* Takes out the date, so that one figure is always one file. */
void uavs_retouch_pdf(struct uavs_text *image);

/* States the resolution. */
void uavs_retouch_png(struct uavs_text *image);

/* Trims the lines. */
void uavs_retouch_text(struct uavs_text *image);

#endif
