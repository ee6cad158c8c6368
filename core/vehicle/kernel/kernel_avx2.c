/* The flight kernel for AVX2. On x86-64 the Makefile compiles files named *_avx2.c with it. */
#define KERNEL uavs_avx2_kernel
#define KERNEL_NAME "avx2"
#include "vehicle/kernel/kernel.h"
