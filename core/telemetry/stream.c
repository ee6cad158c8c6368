#include "telemetry/stream.h"

#include "base/file.h"
#include "telemetry/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BUFFER_BYTES = 2 * UAVS_STREAM_WINDOW };

/* Replaces the stream's descriptor by that of a nameless copy. */
static enum uavs_status spool(struct uavs_stream *stream, const char *path, const char *map,
                              struct uavs_error *err)
{
    int copy = uavs_nameless_file(NULL);
    bool copied = copy >= 0 && uavs_spool(stream->fd, copy, map);
    int cause = errno;
    close(stream->fd);
    stream->fd = copy;
    stream->start = 0;
    stream->once = true;
    if (!copied) {
        return uavs_fail(err, UAVS_EIO, UAVS_IN_FILE(path),
                         "cannot copy it to %s: %s; set TMPDIR, or give the log as a file",
                         uavs_temp_folder(), strerror(cause));
    }
    return UAVS_OK;
}

static enum uavs_status begin(struct uavs_stream *stream, struct uavs_error *err)
{
    stream->buffer = malloc(BUFFER_BYTES + 1); /* with room for a last line's NUL */
    if (!stream->buffer) {
        return uavs_no_memory(err);
    }
    uavs_stream_seek(stream, 0);
    return UAVS_OK;
}

enum uavs_status uavs_stream_open(struct uavs_stream *stream, const char *path, const char *map,
                                  struct uavs_error *err)
{
    bool standard = uavs_is_standard(path);
    *stream = (struct uavs_stream){
        .fd = standard ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC),
        .once = standard,
    };
    struct stat file;
    bool opened = stream->fd >= 0 && fstat(stream->fd, &file) == 0;
    if (!opened || S_ISDIR(file.st_mode)) {
        return uavs_fail(err, UAVS_EIO, UAVS_IN_FILE(path), "cannot read it: %s",
                         strerror(opened ? EISDIR : errno));
    }
    stream->start = lseek(stream->fd, 0, SEEK_CUR);
    if (stream->start < 0) {
        UAVS_TRY(spool(stream, path, map, err));
    }
    return begin(stream, err);
}

enum uavs_status uavs_stream_open_bytes(struct uavs_stream *stream, const uint8_t *bytes,
                                        size_t size, struct uavs_error *err)
{
    *stream = (struct uavs_stream){.fd = -1, .bytes = bytes, .size = size};
    return begin(stream, err);
}

void uavs_stream_close(struct uavs_stream *stream)
{
    if (stream->fd >= 0) {
        close(stream->fd);
    }
    free(stream->buffer);
    *stream = (struct uavs_stream){.fd = -1};
}

void uavs_stream_seek(struct uavs_stream *stream, int64_t offset)
{
    stream->at = stream->end = stream->buffer;
    stream->fence = NULL;
    stream->filled = offset;
    stream->line = 0;
    stream->ended = stream->stopped = false;
}

void uavs_stream_stop(struct uavs_stream *stream)
{
    stream->ended = stream->stopped = true;
}

static ssize_t read_on(const struct uavs_stream *stream, uint8_t *to, size_t room)
{
    if (!stream->bytes) {
        return pread(stream->fd, to, room, stream->start + stream->filled);
    }
    size_t left = stream->size - (size_t)stream->filled, taken = left < room ? left : room;
    memcpy(to, stream->bytes + stream->filled, taken);
    return (ssize_t)taken;
}

size_t uavs_stream_fill(struct uavs_stream *stream, size_t wanted)
{
    size_t have = (size_t)(stream->end - stream->at);
    if (stream->ended) {
        return have;
    }
    UAVS_UNPOISON(stream->buffer, BUFFER_BYTES);
    stream->at = memmove(stream->buffer, stream->at, have);
    while (have < wanted && have < BUFFER_BYTES && !stream->ended) {
        ssize_t got = read_on(stream, stream->buffer + have, BUFFER_BYTES - have);
        if (got > 0) {
            have += (size_t)got;
            stream->filled += got;
        } else if (got == 0 || errno != EINTR) {
            stream->failure = got == 0 ? stream->failure : errno;
            stream->ended = true;
        }
    }
    stream->end = stream->buffer + have;
    UAVS_POISON(stream->end, BUFFER_BYTES + 1 - have);
    return have;
}

/* The length of the line at `at`, which is `size` if it does not end there. */
static size_t line_length(const uint8_t *at, size_t size)
{
    enum { STRIDE = 512 }; /* keeps the search for an LF short in a file that has only CRs */
    for (size_t done = 0; done < size; done += STRIDE) {
        size_t part = size - done < STRIDE ? size - done : STRIDE;
        const uint8_t *lf = memchr(at + done, '\n', part);
        const uint8_t *cr = memchr(at + done, '\r', lf ? (size_t)(lf - at) - done : part);
        if (cr || lf) {
            return (size_t)((cr ? cr : lf) - at);
        }
    }
    return size;
}

bool uavs_stream_line(struct uavs_stream *stream, struct uavs_line *line)
{
    size_t have = uavs_stream_peek(stream, UAVS_STREAM_WINDOW + 2);
    if (have == 0 || stream->stopped) {
        return false;
    }
    size_t most = have < UAVS_STREAM_WINDOW ? have : UAVS_STREAM_WINDOW;
    size_t length = line_length(stream->at, most);
    *line = (struct uavs_line){(char *)stream->at, length, .torn = length == most};
    bool pair = length + 1 < have && stream->at[length] == '\r' && stream->at[length + 1] == '\n';
    stream->at += length + (length < have) + pair;
    UAVS_UNPOISON(line->text + length, 1);
    line->text[length] = '\0';
    uavs_stream_fence(stream, stream->at);
    stream->line += stream->line < INT32_MAX;
    return true;
}
