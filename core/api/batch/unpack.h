/* The way back from a result file to a journal, from which the writer makes the same rows again. */
#ifndef UAVS_API_BATCH_UNPACK_H
#define UAVS_API_BATCH_UNPACK_H

#include <signal.h>

#include "store/journal.h"
#include "store/provenance.h"

/* Appends those of the file's runs that the study wants, and with `failures` all that
 * failed too. Where the file is damaged, the runs before that place are whole. A failure to write
 * is in journal->cause. Gives up with UAVS_ERUN and no message once *stop is set. */
enum uavs_status uavs_results_unpack(const struct uavs_results *results,
                                     const struct uavs_provenance *study, bool failures,
                                     struct uavs_journal *journal,
                                     const volatile sig_atomic_t *stop, struct uavs_error *err);

#endif
