/* Finds the large files that a result file knows by name and digest. */
#ifndef UAVS_API_RERUN_RETRIEVE_H
#define UAVS_API_RERUN_RETRIEVE_H

#include "api/rerun/rerun.h"

/* Turns a stored base name into a path to read, and the stored note into one for new results. An
 * embedded file is put in `scratch`, which the caller removes whether or not this succeeds. `kind`
 * is for messages. */
enum uavs_status uavs_retrieve(struct uavs_rerun *rerun, const char *kind, const char **path,
                               struct uavs_file_note *note, struct uavs_scratch *scratch,
                               struct uavs_error *err);

#endif
