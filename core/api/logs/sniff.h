/* Tells result files from flight logs. */
#ifndef UAVS_API_LOGS_SNIFF_H
#define UAVS_API_LOGS_SNIFF_H

#include "base/error.h"

/* For "-", a pipe on standard input is replaced by a file, so that it can still be read whole.
 * `map` is that of a table, or NULL. */
enum uavs_status uavs_holds_results(const char *path, const char *map, bool *holds,
                                    struct uavs_error *err);

#endif
