/* The flight kernel for any CPU. */
#define KERNEL uavs_baseline_kernel
#define KERNEL_NAME "baseline"
#include "vehicle/kernel/kernel.h"
