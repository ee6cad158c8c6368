/* Appends runs to a journal. */
#include "store/journal.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "store/record.h"

/* A record is written once it is this long, so that a trace of any length needs little memory. */
enum { RECORD_BYTES = 64 * 1024 };

bool uavs_journal_open(struct uavs_journal *journal, const char *beside,
                       const struct uavs_layout *layout)
{
    *journal = (struct uavs_journal){.layout = layout, .fd = uavs_nameless_file(beside)};
    return journal->fd >= 0;
}

void uavs_journal_close(struct uavs_journal *journal)
{
    if (journal->fd >= 0) {
        close(journal->fd);
    }
    uavs_text_free(&journal->record);
    journal->fd = -1;
}

static void put_whole(struct uavs_journal *journal, uint64_t number)
{
    unsigned char bytes[2 * sizeof number];
    size_t length = 0;
    for (; number >= UAVS_LEB_MORE; number >>= UAVS_LEB_BITS) {
        bytes[length++] = (unsigned char)(number | UAVS_LEB_MORE);
    }
    bytes[length++] = (unsigned char)number;
    uavs_text_bytes(&journal->record, bytes, length);
}

static void put_text(struct uavs_journal *journal, const char *text)
{
    text = text ? text : "";
    uavs_text_bytes(&journal->record, text, strlen(text) + 1);
}

static void put_reals(struct uavs_journal *journal, const double *values, size_t count)
{
    if (count > 0) {
        uavs_text_bytes(&journal->record, values, count * sizeof *values);
    }
}

static bool write_record(struct uavs_journal *journal)
{
    struct uavs_text *record = &journal->record;
    if (!journal->cause && (record->failed || record->length > UAVS_LONGEST_RECORD)) {
        journal->cause = ENOMEM;
    }
    if (!journal->cause) {
        struct uavs_record_header header = {
            .key = journal->key, .part = journal->part++, .run = journal->run};
        header.length = (uint32_t)(record->length - sizeof header);
        header.checksum = uavs_record_checksum(&header, record->bytes + sizeof header);
        memcpy(record->bytes, &header, sizeof header);
        journal->cause = uavs_write_all(journal->fd, record->bytes, record->length) ? 0 : errno;
        journal->size += record->length;
    }
    uavs_text_clear(record);
    return journal->cause == 0;
}

static void start_entry(struct uavs_journal *journal, enum uavs_entry_type type)
{
    if (journal->record.length >= RECORD_BYTES) {
        write_record(journal);
    }
    if (journal->record.length == 0) {
        struct uavs_record_header room = {0};
        uavs_text_bytes(&journal->record, &room, sizeof room);
    }
    put_whole(journal, type);
}

static void put_sample(void *context, int64_t time_ns, const char *vehicle, const double *values)
{
    struct uavs_journal *journal = context;
    start_entry(journal, UAVS_ENTRY_SAMPLE);
    put_whole(journal, (uint64_t)time_ns);
    put_text(journal, vehicle);
    put_reals(journal, values, journal->layout->ntrace);
}

static void put_event(void *context, int64_t time_ns, const char *vehicle, const char *kind,
                      const char *detail)
{
    struct uavs_journal *journal = context;
    start_entry(journal, UAVS_ENTRY_EVENT);
    put_whole(journal, (uint64_t)time_ns);
    put_text(journal, vehicle);
    put_text(journal, kind);
    put_text(journal, detail);
}

static void put_row(void *context, size_t record, int64_t time_ns, const char *label,
                    const double *values)
{
    struct uavs_journal *journal = context;
    if (journal->skips && journal->skips[record]) {
        return;
    }
    start_entry(journal, UAVS_ENTRY_ROW);
    put_whole(journal, record);
    put_whole(journal, (uint64_t)time_ns);
    put_text(journal, label);
    put_reals(journal, values, journal->layout->records[record]->nfields);
}

struct uavs_observer uavs_journal_begin(struct uavs_journal *journal, uint64_t run)
{
    journal->run = run;
    journal->part = 0;
    uavs_text_clear(&journal->record);
    return (struct uavs_observer){journal, .sample = put_sample, .event = put_event,
                                  .record = put_row};
}

static void put_latencies(struct uavs_journal *journal, struct uavs_latencies latencies)
{
    put_whole(journal, latencies.nbins);
    for (size_t i = 0; i < latencies.nbins; i++) {
        put_whole(journal, latencies.bins[i].bin - (i > 0 ? latencies.bins[i - 1].bin : 0));
        put_whole(journal, latencies.bins[i].count);
    }
}

bool uavs_journal_outcome(struct uavs_journal *journal, const struct uavs_outcome *outcome)
{
    const struct uavs_layout *layout = journal->layout;
    start_entry(journal, UAVS_ENTRY_OUTCOME);
    put_whole(journal, outcome->fingerprint);
    put_reals(journal, outcome->values, layout->ncolumns);
    for (size_t i = 0; i < layout->ncolumns; i++) {
        if (layout->columns[i].role == UAVS_COLUMN_PARAMETER) {
            put_text(journal, outcome->texts[i]);
        }
    }
    for (size_t flow = 0; flow < layout->nflows; flow++) {
        put_latencies(journal, outcome->latencies[flow]);
    }
    put_whole(journal, outcome->ends.count);
    for (size_t i = 0; i < outcome->ends.count; i++) {
        const struct uavs_end *end = &outcome->ends.items[i];
        put_text(journal, end->flow);
        put_whole(journal, end->side);
        put_text(journal, end->name);
        put_reals(journal, end->figures, UAVS_FLOW_NFIGURES);
        put_latencies(journal, end->latencies);
    }
    return write_record(journal);
}

bool uavs_journal_failure(struct uavs_journal *journal, const char *message)
{
    start_entry(journal, UAVS_ENTRY_FAILURE);
    put_text(journal, message);
    return write_record(journal);
}

bool uavs_journal_cut(struct uavs_journal *journal, uint64_t size)
{
    journal->size = size;
    if (ftruncate(journal->fd, (off_t)size) != 0 || lseek(journal->fd, 0, SEEK_END) < 0) {
        journal->cause = errno;
    }
    return journal->cause == 0;
}
