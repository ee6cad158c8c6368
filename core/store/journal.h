/* A journal: the file to which one process appends its runs, as checksummed records. HDF5 does not
 * survive a kill while it is appended to, and a journal does.
 *
 * A run is its samples, events and rows, and then one outcome or one failure. Runs may come in any
 * order. */
#ifndef UAVS_STORE_JOURNAL_H
#define UAVS_STORE_JOURNAL_H

#include "base/error.h"
#include "base/text.h"
#include "model/outcome.h"

struct uavs_journal {
    const struct uavs_layout *layout;
    const bool *skips; /* by layout->records: its rows are not wanted; or NULL */
    uint32_t key;      /* marks its records, so that those of another study count as damage */
    bool lasting;      /* it outlives its process, and so may be torn or damaged anywhere */
    int fd;
    uint64_t size;      /* of the file, */
    uint64_t inherited; /* and of the part that earlier batches wrote */
    uint64_t run;       /* the one being written, */
    uint32_t part;      /* and its records so far */
    struct uavs_text record;
    int cause; /* the errno of the first write that failed, or 0 */
};

/* Makes a journal with no name, which leaves nothing behind however the process ends, in the folder
 * of the path `beside`. False, with errno set, on failure. Close it either way. */
bool uavs_journal_open(struct uavs_journal *journal, const char *beside,
                       const struct uavs_layout *layout);
void uavs_journal_close(struct uavs_journal *journal);

/* Starts a run, and gives the observer that records its samples, events and rows. */
struct uavs_observer uavs_journal_begin(struct uavs_journal *journal, uint64_t run);

/* These end the run. False if any write to the journal has failed. */
bool uavs_journal_outcome(struct uavs_journal *journal, const struct uavs_outcome *outcome);
bool uavs_journal_failure(struct uavs_journal *journal, const char *message);

/* Drops all that follows the first `size` bytes, such as what a killed process left. */
bool uavs_journal_cut(struct uavs_journal *journal, uint64_t size);

enum uavs_entry_type {
    UAVS_ENTRY_END, /* of the journal */
    UAVS_ENTRY_SAMPLE,
    UAVS_ENTRY_EVENT,
    UAVS_ENTRY_ROW, /* of one of layout->records */
    UAVS_ENTRY_OUTCOME,
    UAVS_ENTRY_FAILURE,
};

/* Valid until the next is read. */
struct uavs_entry {
    enum uavs_entry_type type;
    uint64_t run;
    bool opens;                  /* it is its run's first */
    int64_t time_ns;             /* of a sample, an event or a row */
    const char *vehicle;         /* of a sample or an event */
    size_t record;               /* of a row */
    const char *label;           /* likewise */
    const double *sample;        /* by layout->trace, or by the fields of the row's record */
    const char *kind;            /* of an event */
    const char *detail;          /* an event's detail, or a failure's message */
    struct uavs_outcome outcome; /* every parameter has a text */
};

/* Reads the entries of journals that share a layout. */
struct uavs_playback {
    const struct uavs_layout *layout;
    int fd;
    uint32_t key;
    uint64_t record_offset, offset; /* of this record, and of the next */
    uint64_t run;
    uint32_t next_part; /* of that run; 0 between runs */
    unsigned char *record;
    size_t record_capacity, length, used;
    bool overrun;
    double *values;
    const char **texts;
    struct uavs_latencies *latencies;
    struct uavs_bin *bins;
    struct uavs_arena ends; /* those of the last outcome */
};

/* Of any entry. */
size_t uavs_most_values(const struct uavs_layout *layout);

/* False when memory runs out. Close it either way. */
bool uavs_playback_open(struct uavs_playback *playback, const struct uavs_layout *layout);
void uavs_playback_close(struct uavs_playback *playback);

/* `offset` is 0, or the record_offset of an entry that opens a run. */
void uavs_playback_seek(struct uavs_playback *playback, const struct uavs_journal *journal,
                        uint64_t offset);

/* False, with errno set, on failure; EBADMSG for a record that is torn or corrupt. */
bool uavs_playback_next(struct uavs_playback *playback, struct uavs_entry *entry);

/* After that failure, goes on to the next run whose first record is whole. */
bool uavs_playback_recover(struct uavs_playback *playback);

#endif
