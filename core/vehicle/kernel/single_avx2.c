/* The kernel's inner loop in single precision, for AVX2. */
#define UAVS_SINGLE
#define INNER_LOOP uavs_avx2_single_loop
#include "vehicle/kernel/inner.h"
