/* Reads a journal's entries back. */
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "store/journal.h"
#include "store/record.h"

size_t uavs_most_values(const struct uavs_layout *layout)
{
    size_t most = layout->ncolumns > layout->ntrace ? layout->ncolumns : layout->ntrace;
    for (size_t i = 0; i < layout->nrecords; i++) {
        most = layout->records[i]->nfields > most ? layout->records[i]->nfields : most;
    }
    return most;
}

bool uavs_playback_open(struct uavs_playback *playback, const struct uavs_layout *layout)
{
    /* One more of each, so that no size is zero. */
    *playback = (struct uavs_playback){
        .layout = layout,
        .values = calloc(uavs_most_values(layout) + 1, sizeof *playback->values),
        .texts = calloc(layout->ncolumns + 1, sizeof *playback->texts),
        .latencies = calloc(layout->nflows + 1, sizeof *playback->latencies),
        .bins = calloc(layout->nflows * UAVS_BINS + 1, sizeof *playback->bins),
    };
    return playback->values && playback->texts && playback->latencies && playback->bins;
}

void uavs_playback_close(struct uavs_playback *playback)
{
    free(playback->record);
    free(playback->values);
    free(playback->texts);
    free(playback->latencies);
    free(playback->bins);
    uavs_arena_free(&playback->ends);
    *playback = (struct uavs_playback){0};
}

void uavs_playback_seek(struct uavs_playback *playback, const struct uavs_journal *journal,
                        uint64_t offset)
{
    playback->fd = journal->fd;
    playback->key = journal->key;
    playback->offset = offset;
    playback->next_part = 0;
    playback->length = playback->used = 0;
    playback->overrun = false;
}

static bool corrupt(void)
{
    errno = EBADMSG;
    return false;
}

/* Leaves playback->length zero at the end of the journal. */
static bool read_record(struct uavs_playback *playback)
{
    enum { USUAL_BYTES = 1024 }; /* so that most records take one read */
    struct uavs_record_header header;
    playback->length = playback->used = 0;
    playback->record_offset = playback->offset;
    if (!UAVS_RESERVE(playback->record, playback->record_capacity, USUAL_BYTES)) {
        return false;
    }
    ssize_t got = pread(playback->fd, playback->record, USUAL_BYTES, (off_t)playback->offset);
    if (got <= 0) {
        return got == 0;
    }
    memcpy(&header, playback->record, sizeof header);
    if ((size_t)got < sizeof header || header.key != playback->key || header.length == 0 ||
        header.length > UAVS_LONGEST_RECORD) {
        return corrupt();
    }
    size_t length = sizeof header + header.length;
    if ((size_t)got < length) {
        struct stat file; /* A damaged length must not claim memory. */
        if (fstat(playback->fd, &file) == 0 && playback->offset + length > (uint64_t)file.st_size) {
            return corrupt();
        }
        if (!UAVS_RESERVE(playback->record, playback->record_capacity, length) ||
            (got = pread(playback->fd, playback->record, length, (off_t)playback->offset)) < 0) {
            return false;
        }
    }
    bool follows = header.part == playback->next_part && header.run == playback->run;
    if ((size_t)got < length || (header.part > 0 && !follows) ||
        uavs_record_checksum(&header, playback->record + sizeof header) != header.checksum) {
        return corrupt();
    }
    playback->offset += length;
    playback->used = sizeof header;
    playback->length = length;
    playback->run = header.run;
    playback->next_part = header.part + 1;
    return true;
}

/* Moves to the next place, after the last record's start, that has the key where a header would. */
static bool find_key(struct uavs_playback *playback)
{
    unsigned char block[16 * 1024];
    const size_t key_at = offsetof(struct uavs_record_header, key);
    for (playback->offset = playback->record_offset + 1;;) {
        ssize_t got = pread(playback->fd, block, sizeof block, (off_t)(playback->offset + key_at));
        if (got < (ssize_t)sizeof playback->key) {
            playback->offset += sizeof(struct uavs_record_header); /* past the end */
            return got >= 0;
        }
        const unsigned char *found =
            memmem(block, (size_t)got, &playback->key, sizeof playback->key);
        playback->offset +=
            found ? (size_t)(found - block) : (size_t)got - sizeof playback->key + 1;
        if (found) {
            return true;
        }
    }
}

bool uavs_playback_recover(struct uavs_playback *playback)
{
    playback->overrun = false;
    do {
        playback->next_part = 0;
        if (!find_key(playback)) {
            return false;
        }
        if (read_record(playback)) {
            return true;
        }
    } while (errno == EBADMSG);
    return false;
}

static uint64_t take_whole(struct uavs_playback *playback)
{
    uint64_t number = 0;
    for (size_t shift = 0; shift < sizeof number * CHAR_BIT && playback->used < playback->length;
         shift += UAVS_LEB_BITS) {
        unsigned char byte = playback->record[playback->used++];
        number |= (uint64_t)(byte % UAVS_LEB_MORE) << shift;
        if (byte < UAVS_LEB_MORE) {
            return number;
        }
    }
    playback->overrun = true;
    return 0;
}

static const char *take_text(struct uavs_playback *playback)
{
    const char *text = (const char *)playback->record + playback->used;
    const char *end = memchr(text, '\0', playback->length - playback->used);
    if (!end) {
        playback->overrun = true;
        return "";
    }
    playback->used += (size_t)(end - text) + 1;
    return text;
}

static const double *take_reals(struct uavs_playback *playback, double *values, size_t count)
{
    size_t size = count * sizeof *values;
    if (size > playback->length - playback->used) {
        playback->overrun = true;
    } else {
        memcpy(values, playback->record + playback->used, size);
        playback->used += size;
    }
    return values;
}

/* Without `bins`, it makes room among the ends. */
static struct uavs_latencies take_latencies(struct uavs_playback *playback, struct uavs_bin *bins)
{
    uint64_t nbins = take_whole(playback);
    if (nbins <= UAVS_BINS && !bins) {
        bins = uavs_arena_alloc(&playback->ends, nbins, sizeof *bins);
    }
    if (nbins > UAVS_BINS || !bins) {
        playback->overrun = true;
        nbins = 0;
    }
    uint32_t bin = 0;
    for (size_t i = 0; i < nbins; i++) {
        bin += (uint32_t)take_whole(playback);
        bins[i] = (struct uavs_bin){bin, take_whole(playback)};
    }
    return (struct uavs_latencies){bins, nbins};
}

static struct uavs_ends take_ends(struct uavs_playback *playback)
{
    uavs_arena_free(&playback->ends);
    struct uavs_ends ends = {0};
    for (uint64_t count = take_whole(playback); !playback->overrun && ends.count < count;) {
        struct uavs_end *end = UAVS_APPEND(&playback->ends, ends.items, ends.count);
        if (!end) {
            playback->overrun = true;
            break;
        }
        end->flow = take_text(playback);
        end->side = take_whole(playback) ? UAVS_RECEIVER : UAVS_SENDER;
        end->name = take_text(playback);
        take_reals(playback, end->figures, UAVS_FLOW_NFIGURES);
        end->latencies = take_latencies(playback, NULL);
    }
    return ends;
}

static struct uavs_outcome take_outcome(struct uavs_playback *playback)
{
    const struct uavs_layout *layout = playback->layout;
    struct uavs_outcome outcome = {.texts = playback->texts, .latencies = playback->latencies};
    outcome.fingerprint = take_whole(playback);
    outcome.values = take_reals(playback, playback->values, layout->ncolumns);
    for (size_t i = 0; i < layout->ncolumns; i++) {
        if (layout->columns[i].role == UAVS_COLUMN_PARAMETER) {
            playback->texts[i] = take_text(playback);
        }
    }
    struct uavs_bin *bins = playback->bins;
    for (size_t flow = 0; flow < layout->nflows; flow++) {
        playback->latencies[flow] = take_latencies(playback, bins);
        bins += playback->latencies[flow].nbins;
    }
    outcome.ends = take_ends(playback);
    return outcome;
}

bool uavs_playback_next(struct uavs_playback *playback, struct uavs_entry *entry)
{
    *entry = (struct uavs_entry){.type = UAVS_ENTRY_END};
    if (playback->used == playback->length && !read_record(playback)) {
        return false;
    }
    if (playback->length == 0) {
        return true;
    }
    entry->run = playback->run;
    entry->opens = playback->next_part == 1 && playback->used == sizeof(struct uavs_record_header);
    entry->type = (enum uavs_entry_type)take_whole(playback);
    switch (entry->type) {
    case UAVS_ENTRY_SAMPLE:
        entry->time_ns = (int64_t)take_whole(playback);
        entry->vehicle = take_text(playback);
        entry->sample = take_reals(playback, playback->values, playback->layout->ntrace);
        break;
    case UAVS_ENTRY_EVENT:
        entry->time_ns = (int64_t)take_whole(playback);
        entry->vehicle = take_text(playback);
        entry->kind = take_text(playback);
        entry->detail = take_text(playback);
        break;
    case UAVS_ENTRY_ROW:
        entry->record = take_whole(playback);
        if (entry->record >= playback->layout->nrecords) {
            return corrupt();
        }
        entry->time_ns = (int64_t)take_whole(playback);
        entry->label = take_text(playback);
        entry->sample = take_reals(playback, playback->values,
                                   playback->layout->records[entry->record]->nfields);
        break;
    case UAVS_ENTRY_OUTCOME:
        entry->outcome = take_outcome(playback);
        break;
    case UAVS_ENTRY_FAILURE:
        entry->detail = take_text(playback);
        break;
    default:
        return corrupt();
    }
    if (entry->type >= UAVS_ENTRY_OUTCOME) {
        playback->next_part = 0;
    }
    return !playback->overrun || corrupt();
}
