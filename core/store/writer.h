/* Writes the result file (uavs-results(5)) of a study from its journals. */
#ifndef UAVS_STORE_WRITER_H
#define UAVS_STORE_WRITER_H

#include <signal.h>

#include "base/file.h"
#include "store/journal.h"
#include "store/provenance.h"

/* Fills an open output, which the caller then commits or discards. The bytes depend on the runs
 * alone, not on which journal holds each or in what order. A run that no journal ends is recorded
 * as failed. Memory does not grow with the number or the length of the runs.
 *
 * Gives up with UAVS_ERUN and no message once *stop is set. `stop` may be NULL. */
enum uavs_status uavs_results_write(const struct uavs_output *output,
                                    const struct uavs_provenance *study,
                                    const struct uavs_journal *journals, size_t njournals,
                                    const volatile sig_atomic_t *stop, struct uavs_error *err);

/* The error for results that could not be written on their way to `path`. `spooled` says that they
 * were in $TMPDIR. */
enum uavs_status uavs_results_unwritten(const char *path, bool spooled, int cause,
                                        struct uavs_error *err);

#endif
