/* The tables whose rows are moments of a run: the trace, the events and the records. */
#ifndef UAVS_STORE_TIMELINES_H
#define UAVS_STORE_TIMELINES_H

#include "store/ledger.h"
#include "store/sheet.h"

/* A sheet that the study does not store stays {0}. */
struct uavs_timelines {
    const struct uavs_layout *layout;
    struct uavs_sheet trace, events;
    struct uavs_sheet *records; /* by layout->records */
};

/* A failure is kept in the book. */
void uavs_timelines_open(struct uavs_timelines *timelines, struct uavs_book *book,
                         const struct uavs_provenance *study, const struct uavs_ledger *ledger);

/* Adds a sample, an event or a record's row, if its table is stored. */
void uavs_timelines_put(struct uavs_timelines *timelines, const struct uavs_entry *entry);

void uavs_timelines_close(struct uavs_timelines *timelines);

#endif
