/* The kernel's inner loop in single precision, for any CPU. */
#define UAVS_SINGLE
#define INNER_LOOP uavs_baseline_single_loop
#include "vehicle/kernel/inner.h"
