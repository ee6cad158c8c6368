/* Shows ASan the bounds within memory that we share out ourselves. In any other build these do
 * nothing, and UAVS_HAS_ASAN is false. */
#ifndef UAVS_BASE_POISON_H
#define UAVS_BASE_POISON_H

#ifndef __has_feature
#define __has_feature(feature) 0
#endif

#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
#include <sanitizer/asan_interface.h>
#define UAVS_HAS_ASAN 1
#define UAVS_POISON(start, size) ASAN_POISON_MEMORY_REGION(start, size)
#define UAVS_UNPOISON(start, size) ASAN_UNPOISON_MEMORY_REGION(start, size)
#else
#define UAVS_HAS_ASAN 0
#define UAVS_POISON(start, size) ((void)(start), (void)(size))
#define UAVS_UNPOISON(start, size) ((void)(start), (void)(size))
#endif

#endif
