/* gzip (RFC 1952) in memory, through zlib, of less than 4 GiB. */
#ifndef UAVS_SCENARIOS_PACKAGE_GZIP_H
#define UAVS_SCENARIOS_PACKAGE_GZIP_H

#define ZLIB_CONST
#include <zlib.h>

#include "base/text.h"

bool uavs_seems_gzip(const char *head, size_t size);

/* What the last bytes give as the unpacked size: that of the last stream, modulo 4 GiB. They may
 * say anything if the file is cut short. */
size_t uavs_gzip_stated_size(const char *bytes, size_t size);

/* Appends the bytes, compressed, under a header with no name or time. False without memory. */
bool uavs_gzip(const char *bytes, size_t size, struct uavs_text *out);

struct uavs_gunzip {
    z_stream stream;
    const char *flaw; /* why it cannot go on, or NULL */
    bool has_ended;
    size_t total; /* bytes given so far */
    unsigned char block[64 * 1024];
};

void uavs_gunzip_open(struct uavs_gunzip *gunzip, const char *bytes, size_t size);

/* Fills some of the block, and gives how much: 0 after a flaw, or at the end of a sound stream. */
size_t uavs_gunzip_next(struct uavs_gunzip *gunzip);

/* Also takes one that is all zeros. */
void uavs_gunzip_close(struct uavs_gunzip *gunzip);

#endif
