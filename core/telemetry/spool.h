/* Copies a pipe to a file, so that it can be read more than once. */
#ifndef UAVS_TELEMETRY_SPOOL_H
#define UAVS_TELEMETRY_SPOOL_H

#include <stdbool.h>

/* Of what begins as neither a log nor a result file, only the start is copied: that is enough for a
 * reader to refuse it, and it may have no end. `map` is the one that it will be read with, or NULL.
 * False with errno set on failure. */
bool uavs_spool(int from, int to, const char *map);

#endif
