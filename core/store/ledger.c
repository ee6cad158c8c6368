#include "store/ledger.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void widen(size_t *width, const char *text)
{
    size_t length = text ? strlen(text) : 0;
    *width = length > *width ? length : *width;
}

static void measure(struct uavs_ledger *ledger, const struct uavs_layout *layout,
                    const struct uavs_entry *entry)
{
    widen(&ledger->vehicle_width, entry->vehicle);
    widen(&ledger->kind_width, entry->kind);
    widen(entry->type == UAVS_ENTRY_FAILURE ? &ledger->message_width : &ledger->detail_width,
          entry->detail);
    if (entry->type != UAVS_ENTRY_OUTCOME) {
        return;
    }
    ledger->noutcomes++;
    for (size_t i = 0; i < layout->ncolumns; i++) {
        if (layout->columns[i].role == UAVS_COLUMN_PARAMETER) {
            ledger->columns[i].is_text |= isnan(entry->outcome.values[i]) != 0;
            widen(&ledger->columns[i].width, entry->outcome.texts[i]);
        }
    }
}

static off_t offset_of(const struct uavs_ledger *ledger, uint64_t run)
{
    return (off_t)((run - ledger->first_run) * sizeof(struct uavs_place));
}

static bool enter(const struct uavs_ledger *ledger, uint64_t run, const struct uavs_place *place)
{
    ssize_t written = pwrite(ledger->fd, place, sizeof *place, offset_of(ledger, run));
    if (written >= 0 && written != sizeof *place) {
        errno = ENOSPC;
    }
    return written == sizeof *place;
}

static bool scan(struct uavs_ledger *ledger, const struct uavs_provenance *study,
                 struct uavs_playback *playback, uint32_t journal,
                 const volatile sig_atomic_t *stop)
{
    struct uavs_place place = {.journal = journal};
    struct uavs_entry entry;
    while (uavs_playback_next(playback, &entry)) {
        if (entry.type == UAVS_ENTRY_END) {
            return true;
        }
        if (*stop || entry.run - ledger->first_run >= uavs_run_count(study)) {
            errno = *stop ? EINTR : EBADMSG;
            return false;
        }
        measure(ledger, study->layout, &entry);
        if (entry.type == UAVS_ENTRY_OUTCOME || entry.type == UAVS_ENTRY_FAILURE) {
            place.ending = entry.type;
            if (!enter(ledger, entry.run, &place)) {
                return false;
            }
            place.offset = playback->offset;
        }
    }
    return false;
}

bool uavs_ledger_open(struct uavs_ledger *ledger, const struct uavs_provenance *study,
                      const struct uavs_journal *journals, size_t njournals, const char *beside,
                      const volatile sig_atomic_t *stop)
{
    *ledger = (struct uavs_ledger){
        .first_run = uavs_first_run(study),
        .columns = calloc(study->layout->ncolumns + 1, sizeof *ledger->columns),
    };
    ledger->fd = uavs_nameless_file(beside);
    struct uavs_playback playback = {0};
    bool done = ledger->fd >= 0 && ledger->columns && uavs_playback_open(&playback, study->layout);
    for (uint32_t i = 0; done && i < njournals; i++) {
        uavs_playback_seek(&playback, &journals[i], 0);
        done = scan(ledger, study, &playback, i, stop);
    }
    uavs_playback_close(&playback);
    return done;
}

bool uavs_ledger_find(const struct uavs_ledger *ledger, uint64_t run, struct uavs_place *place)
{
    /* A hole in the file and a read past its end both leave zeros. */
    *place = (struct uavs_place){.ending = UAVS_ENTRY_END};
    return pread(ledger->fd, place, sizeof *place, offset_of(ledger, run)) >= 0;
}

void uavs_ledger_close(struct uavs_ledger *ledger)
{
    if (ledger->fd >= 0) {
        close(ledger->fd);
    }
    free(ledger->columns);
    *ledger = (struct uavs_ledger){.fd = -1};
}
