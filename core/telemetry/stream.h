/* A log's bytes, through a buffer of fixed size. "-" is standard input. A pipe is spooled through
 * $TMPDIR, so every stream can be read again. A read error looks like the end, and the caller of
 * the reader reports it. */
#ifndef UAVS_TELEMETRY_STREAM_H
#define UAVS_TELEMETRY_STREAM_H

#include "base/error.h"
#include "base/poison.h"

#include <stdint.h>

enum { UAVS_STREAM_WINDOW = 1 << 17 }; /* the most that can be looked at in one piece */

struct uavs_stream {
    uint8_t *at, *end; /* what is buffered and not yet taken */
    int line;          /* the number of the last line taken */
    int failure;       /* an errno, or 0 */
    bool once;         /* opening its path again would not give the same bytes */
    /* The rest is private. */
    uint8_t *buffer;
    const uint8_t *fence; /* under ASan: from here to `end` is poisoned; or NULL */
    int fd;
    const uint8_t *bytes; /* in place of a file */
    size_t size;
    int64_t start;  /* where in the file the log begins */
    int64_t filled; /* the offset of `end` in the log */
    bool ended, stopped;
};

/* Close the stream whether or not this succeeds. `map` is that of a table, or NULL. */
enum uavs_status uavs_stream_open(struct uavs_stream *stream, const char *path, const char *map,
                                  struct uavs_error *err);
enum uavs_status uavs_stream_open_bytes(struct uavs_stream *stream, const uint8_t *bytes,
                                        size_t size, struct uavs_error *err);
void uavs_stream_close(struct uavs_stream *stream);

/* Goes to a byte of the log, and counts lines afresh. */
void uavs_stream_seek(struct uavs_stream *stream, int64_t offset);

/* Makes the log end, at the latest where the buffer does, until the next seek. */
void uavs_stream_stop(struct uavs_stream *stream);

size_t uavs_stream_fill(struct uavs_stream *stream, size_t wanted);

/* Promises that nothing is read from `limit` on until the next peek, as a record ends there. ASan
 * holds the reader to it, and no other build does anything. */
static inline void uavs_stream_fence(struct uavs_stream *stream, const uint8_t *limit)
{
    if (UAVS_HAS_ASAN) {
        stream->fence = limit;
        UAVS_POISON(limit, (size_t)(stream->end - limit));
    }
}

/* The number of bytes at `at`: at least `wanted`, up to UAVS_STREAM_WINDOW, unless the log ends
 * first. Take them by advancing `at`. Earlier pointers into the buffer become invalid. */
static inline size_t uavs_stream_peek(struct uavs_stream *stream, size_t wanted)
{
    if (UAVS_HAS_ASAN && stream->fence) {
        UAVS_UNPOISON(stream->fence, (size_t)(stream->end - stream->fence));
        stream->fence = NULL;
    }
    size_t have = (size_t)(stream->end - stream->at);
    return have >= wanted ? have : uavs_stream_fill(stream, wanted);
}

static inline int64_t uavs_stream_offset(const struct uavs_stream *stream)
{
    return stream->filled - (stream->end - stream->at);
}

/* A line without its LF, CR LF or CR, and with a NUL in their place. It may be written to, and is
 * valid until the next call on the stream. */
struct uavs_line {
    char *text;
    size_t length;
    bool torn; /* the log ended within it, or it was cut at UAVS_STREAM_WINDOW */
};

/* False at the end. */
bool uavs_stream_line(struct uavs_stream *stream, struct uavs_line *line);

#endif
