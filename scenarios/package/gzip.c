#include "scenarios/package/gzip.h"

#include <limits.h>
#include <stdint.h>

enum { GZIP_WINDOW = MAX_WBITS + 16, MEMORY_LEVEL = 8, BLOCK_BYTES = 64 * 1024 };

bool uavs_seems_gzip(const char *head, size_t size)
{
    return size >= 2 && head[0] == '\x1f' && head[1] == '\x8b';
}

size_t uavs_gzip_stated_size(const char *bytes, size_t size)
{
    size_t stated = 0;
    for (size_t i = 1; i <= sizeof(uint32_t) && i <= size; i++) {
        stated = stated << CHAR_BIT | (unsigned char)bytes[size - i];
    }
    return stated;
}

bool uavs_gzip(const char *bytes, size_t size, struct uavs_text *out)
{
    z_stream stream = {.next_in = (const Bytef *)bytes, .avail_in = (uInt)size};
    int outcome = deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW,
                               MEMORY_LEVEL, Z_DEFAULT_STRATEGY);
    while (outcome == Z_OK) {
        unsigned char block[BLOCK_BYTES];
        stream.next_out = block;
        stream.avail_out = sizeof block;
        outcome = deflate(&stream, Z_FINISH);
        uavs_text_bytes(out, block, sizeof block - stream.avail_out);
    }
    deflateEnd(&stream);
    return outcome == Z_STREAM_END && !out->failed;
}

void uavs_gunzip_open(struct uavs_gunzip *gunzip, const char *bytes, size_t size)
{
    *gunzip =
        (struct uavs_gunzip){.stream = {.next_in = (const Bytef *)bytes, .avail_in = (uInt)size}};
    gunzip->flaw = inflateInit2(&gunzip->stream, GZIP_WINDOW) == Z_OK ? NULL : "out of memory";
}

size_t uavs_gunzip_next(struct uavs_gunzip *gunzip)
{
    z_stream *stream = &gunzip->stream;
    stream->next_out = gunzip->block;
    stream->avail_out = sizeof gunzip->block;
    while (!gunzip->flaw && !gunzip->has_ended && stream->avail_out > 0) {
        int outcome = inflate(stream, Z_NO_FLUSH);
        if (outcome == Z_STREAM_END) { /* Another stream may follow, as part of the same file. */
            gunzip->has_ended = !uavs_seems_gzip((const char *)stream->next_in, stream->avail_in);
            inflateReset(stream);
        } else if (outcome != Z_OK) {
            gunzip->flaw = stream->msg ? stream->msg : "it is cut short";
        }
    }
    size_t size = gunzip->flaw ? 0 : sizeof gunzip->block - stream->avail_out;
    gunzip->total += size;
    return size;
}

void uavs_gunzip_close(struct uavs_gunzip *gunzip)
{
    inflateEnd(&gunzip->stream);
}
