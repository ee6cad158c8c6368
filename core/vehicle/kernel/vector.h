/* The kernel's numbers: vectors of `real`, as wide as the instruction set that this is built for.
 * Every operation works lane by lane and is correctly rounded, so the width changes no bit. */
#ifndef UAVS_VEHICLE_KERNEL_VECTOR_H
#define UAVS_VEHICLE_KERNEL_VECTOR_H

#include "engine/instance.h"

#if defined(__AVX2__) && !defined(UAVS_SINGLE)
#include <immintrin.h>
#define NATIVE(operation) _mm256_##operation##_pd
#elif defined(__SSE2__) && !defined(UAVS_SINGLE)
#include <emmintrin.h>
#define NATIVE(operation) _mm_##operation##_pd
#endif

#ifdef UAVS_SINGLE
typedef float real;
#else
typedef double real;
#endif

#ifdef __AVX2__
#define WIDTH 4
#else
#define WIDTH 2
#endif

typedef real vec __attribute__((vector_size(WIDTH * sizeof(real))));
typedef double stored_vec __attribute__((vector_size(WIDTH * sizeof(double))));
typedef __typeof__((vec){0} < (vec){0}) mask;

#define INLINE static inline __attribute__((always_inline))
#define EACH(i, count) _Pragma("GCC unroll 16") for (size_t i = 0; (i) < (count); (i)++)

/* WIDTH instances of one module. */
struct view {
    double *lanes;
    const uint32_t *offset;
};

#define EACH_VECTOR(lane, batch) for (size_t lane = 0; (lane) < (batch)->count; (lane) += WIDTH)

INLINE struct view view_of(const struct uavs_batch *batch, size_t lane)
{
    return (struct view){uavs_lane_at(batch->blocks, batch->stride, lane), batch->module->offset};
}

INLINE vec get(struct view view, int field, size_t index)
{
    return __builtin_convertvector(
        *(const stored_vec *)(view.lanes + view.offset[field] + index * UAVS_LANES), vec);
}

INLINE void put(struct view view, int field, size_t index, vec value)
{
    *(stored_vec *)(view.lanes + view.offset[field] + index * UAVS_LANES) =
        __builtin_convertvector(value, stored_vec);
}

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
#ifdef NATIVE
    return NATIVE(max)(low, x);
#else
    return pick(low > x, low, x);
#endif
}

INLINE vec at_most(vec x, vec high)
{
#ifdef NATIVE
    return NATIVE(min)(high, x);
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
#ifdef NATIVE
    return NATIVE(sqrt)(x);
#else
    EACH (i, WIDTH) {
        x[i] = (real)sqrt(x[i]);
    }
    return x;
#endif
}

INLINE bool any(mask condition)
{
#ifdef NATIVE
    return NATIVE(movemask)((vec)condition) != 0;
#else
    bool found = false;
    EACH (i, WIDTH) {
        found |= condition[i] != 0;
    }
    return found;
#endif
}

INLINE vec dot(const vec a[3], const vec b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

enum { QW, QX, QY, QZ };

/* The body's up axis in the world, for a unit quaternion. */
INLINE void up_axis(const vec q[4], vec up[3])
{
    vec x2 = q[QX] + q[QX];
    vec y2 = q[QY] + q[QY];
    up[0] = x2 * q[QZ] + y2 * q[QW];
    up[1] = y2 * q[QZ] - x2 * q[QW];
    up[2] = all(1) - (x2 * q[QX] + y2 * q[QY]);
}

#endif
