/* The kernel's numbers: vectors of `real`, as wide as the instruction set that this is built for.
 * Every operation works lane by lane and is correctly rounded, so the width changes no bit.
 *
 * engine/lanes.h has some of the same operations, but cannot serve: its vectors always hold the
 * state's doubles, and here `real` may be float, with twice the lanes and masks to match. */
#ifndef UAVS_VEHICLE_KERNEL_VECTOR_H
#define UAVS_VEHICLE_KERNEL_VECTOR_H

#include "engine/instance.h"

#ifdef __AVX2__
#define VECTOR_BYTES 32
#else
#define VECTOR_BYTES 16
#endif

#ifdef UAVS_SINGLE
typedef float real;
#define BY_PRECISION(for_double, for_single) for_single
#else
typedef double real;
#define BY_PRECISION(for_double, for_single) for_double
#endif

#if defined(__AVX2__)
#include <immintrin.h>
#define X86(operation) BY_PRECISION(_mm256_##operation##_pd, _mm256_##operation##_ps)
#elif defined(__SSE2__)
#include <immintrin.h>
#define X86(operation) BY_PRECISION(_mm_##operation##_pd, _mm_##operation##_ps)
#elif defined(__aarch64__)
#include <arm_neon.h>
#define NEON(operation) BY_PRECISION(v##operation##q_f64, v##operation##q_f32)
#endif

typedef real vec __attribute__((vector_size(VECTOR_BYTES)));
typedef __typeof__((vec){0} < (vec){0}) mask;

enum { WIDTH = VECTOR_BYTES / sizeof(real) };

/* Inlined and unrolled, with a check on each access, the kernel takes five times as long to
 * compile. gcc and clang announce the sanitizer in different ways. */
#ifdef __has_feature
#if __has_feature(address_sanitizer)
#define SANITIZED
#endif
#endif

#if defined(SANITIZED) || defined(__SANITIZE_ADDRESS__)
#define INLINE static inline
#define UNROLLED
#else
#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 16")
#endif

#define EACH(i, count) UNROLLED for (size_t i = 0; (i) < (count); (i)++)

INLINE vec all(double number)
{
    return (real)number - (vec){0};
}

INLINE vec pick(mask condition, vec yes, vec no)
{
    return (vec)(((mask)yes & condition) | ((mask)no & ~condition));
}

INLINE vec zero_unless(mask condition, vec value)
{
    return (vec)((mask)value & condition);
}

/* These two keep a NaN in `x`, so that no limit hides a run that has stopped being finite. */
INLINE vec at_least(vec x, vec low)
{
#ifdef X86
    return X86(max)(low, x);
#else
    return pick(low > x, low, x);
#endif
}

INLINE vec at_most(vec x, vec high)
{
#ifdef X86
    return X86(min)(high, x);
#else
    return pick(high < x, high, x);
#endif
}

INLINE vec within(vec x, vec limit)
{
    return at_most(at_least(x, -limit), limit);
}

INLINE vec root(vec x)
{
#if defined(X86)
    return X86(sqrt)(x);
#elif defined(NEON)
    return NEON(sqrt)(x);
#else
    EACH (i, WIDTH) {
        x[i] = (real)sqrt(x[i]);
    }
    return x;
#endif
}

INLINE bool any(mask condition)
{
#if defined(X86)
    return X86(movemask)((vec)condition) != 0;
#elif defined(NEON)
    return vmaxvq_u32((uint32x4_t)condition) != 0;
#else
    bool found = false;
    EACH (i, WIDTH) {
        found |= condition[i] != 0;
    }
    return found;
#endif
}

#if defined(UAVS_SINGLE) && !defined(__FMA__) && !defined(NEON)
/* The product is exact in double. The sum is rounded to odd: towards zero, with its last bit set if
 * it is inexact. It then cannot land on a tie between two floats that the exact sum is not on. */
static float fused_by_doubles(float a, float b, float c)
{
    double product = (double)a * b, sum = product + c;
    double from_c = sum - product;
    double side = sum * ((product - (sum - from_c)) + (c - from_c)); /* of the exact sum */
    uint64_t bits;
    memcpy(&bits, &sum, sizeof bits);
    bits = (bits - (side < 0)) | (uint64_t)((side < 0) | (side > 0));
    memcpy(&sum, &bits, sizeof sum);
    return (float)sum;
}

static __attribute__((noinline)) vec fused_lanes(vec a, vec b, vec c)
{
    EACH (i, WIDTH) {
        c[i] = fused_by_doubles(a[i], b[i], c[i]);
    }
    return c;
}
#endif

/* a b + c. Every build rounds it once in single precision, and twice in double. */
INLINE vec mad(vec a, vec b, vec c)
{
#if !defined(UAVS_SINGLE)
    return a * b + c;
#elif defined(NEON)
    return vfmaq_f32(c, a, b);
#elif defined(__FMA__)
    return X86(fmadd)(a, b, c);
#else
    return fused_lanes(a, b, c);
#endif
}

INLINE vec dot(const vec a[3], const vec b[3])
{
    return mad(a[2], b[2], mad(a[1], b[1], a[0] * b[0]));
}

enum { QW, QX, QY, QZ };

/* Half of the body's up axis in the world, for a unit quaternion. */
INLINE void half_up_axis(const vec q[4], vec half_up[3])
{
    half_up[0] = mad(q[QY], q[QW], q[QX] * q[QZ]);
    half_up[1] = mad(-q[QX], q[QW], q[QY] * q[QZ]);
    half_up[2] = all(0.5) - mad(q[QY], q[QY], q[QX] * q[QX]);
}

#endif
