/* The flight kernel for AVX2. On x86-64 the Makefile compiles files named *_avx2.c with it. */
#define KERNEL uavs_avx2_kernel
#define KERNEL_NAME "avx2"
#define INNER_LOOP uavs_avx2_double_loop
#define SINGLE_LOOP uavs_avx2_single_loop
#include "vehicle/kernel/kernel.h"
