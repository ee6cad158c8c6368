/* Result files as a command line names them: FILE, LABEL=FILE, or "-" for standard input. */
#ifndef UAVS_ANALYSIS_SAMPLE_SOURCES_H
#define UAVS_ANALYSIS_SAMPLE_SOURCES_H

#include "analysis/sample/sample.h"

/* Opens the files as the sample's sources, and groups it. An existing file's name is never split at
 * an "=". `output`, unless NULL, is refused if it is one of the files. Close the sample whether or
 * not this succeeds. */
enum uavs_status uavs_sources_open(struct uavs_sample *sample, struct uavs_names operands,
                                   const char *output, struct uavs_error *err);

/* Says of each incomplete file how many runs it lacks, in a warning if that is `allowed` and else
 * in an error. True if all are complete. */
bool uavs_sources_complete(const struct uavs_sample *sample, bool allowed, struct uavs_error *err);

/* Closes the files, and frees the sample. */
void uavs_sources_close(struct uavs_sample *sample);

#endif
