/* Keeps characters that no font has from gnuplot's cairo terminals, which draw the box that stands
 * for one larger than the whole figure. */
#ifndef UAVS_ANALYSIS_FIGURES_FONTS_H
#define UAVS_ANALYSIS_FIGURES_FONTS_H

#include "base/error.h"
#include "base/text.h"

/* Puts "?" for each in the strings that uavs_escape_gnuplot wrote, with a warning about `path`.
 * Without fontconfig's fc-list it changes nothing. */
void uavs_fonts_substitute(struct uavs_text *script, const char *path, struct uavs_error *err);

#endif
