#include "telemetry/spool.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "telemetry/intake.h"

enum { HEAD_BYTES = 1 << 20 };

static bool may_be_read(const uint8_t *head, const char *map)
{
    static const char hdf5[] = "\211HDF";
    const struct uavs_log_reader *format = uavs_format_of(head, UAVS_SNIFF_BYTES);
    return memcmp(head, hdf5, strlen(hdf5)) == 0 ||
           (format && !(format->would_refuse && format->would_refuse(head, HEAD_BYTES, map)));
}

static bool copy(int from, int to, uint8_t *head, const char *map)
{
    size_t size = 0;
    for (ssize_t got = 1; got != 0 && size < HEAD_BYTES;) {
        got = read(from, head + size, HEAD_BYTES - size);
        if (got < 0 && errno != EINTR) {
            return false;
        }
        size += got > 0 ? (size_t)got : 0;
    }
    bool goes_on = size == HEAD_BYTES && may_be_read(head, map);
    return uavs_write_all(to, head, size) && (!goes_on || uavs_copy_all(from, to));
}

bool uavs_spool(int from, int to, const char *map)
{
    uint8_t *head = malloc(HEAD_BYTES);
    bool copied = head && copy(from, to, head, map);
    free(head);
    return copied;
}
