#include "telemetry/shelf.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"

/* Shelves that fill at one rate begin at different places in their files, or they would all wait
 * for a new page, and for a new step, at the same moment. */
enum { STEP_BYTES = 256 * 1024, STAGGER_BYTES = 1009 * 16 };

static char *mapping_of(const struct uavs_shelf *shelf)
{
    return (char *)shelf->bytes - shelf->lead;
}

static bool open_file(struct uavs_shelf *shelf)
{
    shelf->fd = uavs_nameless_file(NULL);
    if (shelf->fd >= 0) {
        shelf->lead = (size_t)shelf->fd * STAGGER_BYTES % STEP_BYTES;
    }
    return shelf->fd >= 0;
}

/* The blocks are taken first, as writing to a page that a full disk cannot hold is fatal. */
static bool extend(struct uavs_shelf *shelf)
{
    size_t old = shelf->bytes ? shelf->lead + shelf->size : 0, size = old + STEP_BYTES;
    if ((errno = posix_fallocate(shelf->fd, (off_t)old, STEP_BYTES)) != 0) {
        return false;
    }
    char *bytes = shelf->bytes ? mremap(mapping_of(shelf), old, size, MREMAP_MAYMOVE)
                               : mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, shelf->fd, 0);
    if (bytes == MAP_FAILED) {
        return false;
    }
    madvise(bytes, size, MADV_RANDOM); /* or each first touch would fill many pages at once */
    if (old > STEP_BYTES) {
        madvise(bytes, old - STEP_BYTES, MADV_DONTNEED);
    }
    shelf->bytes = bytes + shelf->lead;
    shelf->size = size - shelf->lead;
    return true;
}

bool uavs_shelf_reserve(struct uavs_shelf *shelf, size_t size)
{
    if (!shelf->spills) {
        return uavs_reserve(&shelf->bytes, &shelf->size, size, 1);
    }
    if (!shelf->bytes && !open_file(shelf)) {
        return false;
    }
    bool fits = true;
    while (fits && shelf->size < size) {
        fits = extend(shelf);
    }
    if (!shelf->bytes) {
        close(shelf->fd);
    }
    return fits;
}

void uavs_shelf_free(struct uavs_shelf *shelf)
{
    if (!shelf->spills) {
        free(shelf->bytes);
    } else if (shelf->bytes) {
        munmap(mapping_of(shelf), shelf->lead + shelf->size);
        close(shelf->fd);
    }
    *shelf = (struct uavs_shelf){0};
}
