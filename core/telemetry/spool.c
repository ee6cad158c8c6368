#include "telemetry/spool.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "telemetry/intake.h"

bool uavs_spool(int from, int to)
{
    static const char hdf5[] = "\211HDF";
    uint8_t head[UAVS_SNIFF_BYTES] = {0};
    size_t size = 0;
    for (ssize_t got = 1; got != 0 && size < sizeof head;) {
        got = read(from, head + size, sizeof head - size);
        if (got < 0 && errno != EINTR) {
            return false;
        }
        size += got > 0 ? (size_t)got : 0;
    }
    bool goes_on = size == sizeof head &&
                   (memcmp(head, hdf5, strlen(hdf5)) == 0 || uavs_format_of(head, size));
    return uavs_write_all(to, head, size) && (!goes_on || uavs_copy_all(from, to));
}
