#include "base/pages.h"

#include <stdlib.h>
#include <sys/mman.h>

#include "base/prefetch.h"

void *uavs_pages_alloc(size_t bytes)
{
    const size_t huge_page = UAVS_HUGE_PAGE_BYTES;
    size_t unit = bytes < UAVS_LARGE_BYTES ? UAVS_CACHE_LINE : huge_page;
    size_t rounded = (bytes + unit - 1) / unit * unit;
    void *block = rounded >= bytes ? aligned_alloc(unit, rounded) : NULL;
    if (block && unit == huge_page) {
        /* A huge page takes all its memory at the first touch, so a mere tail does without. */
        size_t whole = bytes < huge_page ? huge_page : bytes - bytes % huge_page;
        (void)madvise(block, whole, MADV_HUGEPAGE);
    }
    return block;
}
