/* A survey of a study's journals: where each run is, which are pruned, and how wide the texts are.
 * The places are kept in a file, so that memory does not grow with the runs.
 *
 * A run may be there several times; an outcome stands over a failure. Passed over are the runs that
 * the study does not want, the failures of earlier batches, and damage in a journal that has
 * outlived a process. */
#ifndef UAVS_STORE_LEDGER_H
#define UAVS_STORE_LEDGER_H

#include <signal.h>

#include "store/journal.h"
#include "store/provenance.h"

struct uavs_journal_place {
    uint64_t offset;
    uint32_t journal;
    uint16_t ending; /* an outcome, a failure, or UAVS_ENTRY_END where no journal ends the run */
    bool misses;     /* its outcome misses the branches' criterion */
    bool pruned;     /* it is no part of the results, even if a worker flew it */
};

/* What the runs hold in one column of the layout. */
struct uavs_column_use {
    bool is_text; /* a parameter that is not a number in some run */
    size_t width;
};

struct uavs_widths {
    size_t vehicle, label, kind, detail;
    size_t end; /* of a name of an end or of its flow; 0 if no run has ends */
};

enum { UAVS_PAGE_PLACES = 256 };

struct uavs_ledger {
    int fd;
    uint64_t first_run;
    uint64_t noutcomes, npruned;
    uint64_t nlacking; /* wanted, and neither of those */
    uint64_t nfailed;  /* of the lacking */
    struct uavs_column_use *columns;
    struct uavs_widths widths; /* of the runs that have an outcome */

    /* Private: the part of the file that is in use. */
    uint64_t page;
    bool changed;
    struct uavs_journal_place places[UAVS_PAGE_PLACES];
};

/* These give false and errno on failure, which is EINTR once *stop is set. Close the ledger either
 * way. Its file goes in the folder of `beside`. Processes that are forked once it is open may each
 * find places in it. */
bool uavs_ledger_open(struct uavs_ledger *ledger, const struct uavs_provenance *study,
                      const struct uavs_journal *journals, size_t njournals, const char *beside,
                      const volatile sig_atomic_t *stop);
bool uavs_ledger_find(struct uavs_ledger *ledger, uint64_t run, struct uavs_journal_place *place);

void uavs_ledger_close(struct uavs_ledger *ledger);

/* Counts the outcomes that only a study of more replications would want. It fails as those do. */
bool uavs_journals_surplus(const struct uavs_provenance *study, const struct uavs_journal *journals,
                           size_t njournals, const volatile sig_atomic_t *stop, uint64_t *count);

#endif
