#include "engine/lanes.h"

#include <stdlib.h>

bool uavs_prefers_avx2(void)
{
#ifdef __x86_64__
    const char *asked = getenv("UAVS_KERNEL");
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
           !(asked && strcmp(asked, "baseline") == 0);
#else
    return false;
#endif
}
