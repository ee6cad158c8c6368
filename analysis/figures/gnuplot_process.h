/* Runs gnuplot as a child process, and fontconfig's fc-list for the fonts that it will find. */
#ifndef UAVS_ANALYSIS_FIGURES_GNUPLOT_PROCESS_H
#define UAVS_ANALYSIS_FIGURES_GNUPLOT_PROCESS_H

#include "base/text.h"

/* Gives it a script, and collects its standard output and error. Returns 0 or an errno. */
int uavs_gnuplot_exchange(const struct uavs_text *script, struct uavs_text *image,
                          struct uavs_text *complaints, int *exit_status);

/* The families that match a pattern of fontconfig's, a line each. False if it cannot be asked. */
bool uavs_fonts_list(char *pattern, struct uavs_text *fonts);

#endif
