/* The flight kernel for any CPU. */
#define KERNEL uavs_baseline_kernel
#define KERNEL_NAME "baseline"
#define INNER_LOOP uavs_baseline_double_loop
#define SINGLE_LOOP uavs_baseline_single_loop
#include "vehicle/kernel/kernel.h"
