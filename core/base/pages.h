/* Memory for arrays that may be large, and are read at random. */
#ifndef UAVS_BASE_PAGES_H
#define UAVS_BASE_PAGES_H

#include <stddef.h>

enum { UAVS_LARGE_BYTES = 256 << 10, UAVS_HUGE_PAGE_BYTES = 2 << 20 };

/* A block for free() that starts on a cache line, or NULL. One of UAVS_LARGE_BYTES or more is on
 * huge pages if the kernel will, which spares most reads a walk of the page tables. */
void *uavs_pages_alloc(size_t bytes);

#endif
