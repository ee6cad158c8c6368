/* Arithmetic on neighbouring instances at once, for the kinds that update every vehicle often. The
 * vectors are as wide as the instruction set that a file is built for, and give each lane the bits
 * that plain code would. */
#ifndef UAVS_ENGINE_LANES_H
#define UAVS_ENGINE_LANES_H

#include "engine/instance.h"

#if defined(__AVX2__)
#include <immintrin.h>
#define UAVS_NATIVE(operation) _mm256_##operation##_pd
#define UAVS_VECTOR_LANES 4
#elif defined(__SSE2__)
#include <emmintrin.h>
#define UAVS_NATIVE(operation) _mm_##operation##_pd
#define UAVS_VECTOR_LANES 2
#else
#define UAVS_VECTOR_LANES 2
#endif

/* Whether to use the files that are built for AVX2: the CPU has it, and $UAVS_KERNEL allows it. */
bool uavs_prefers_avx2(void);

/* The most in the batch of an update. */
enum { UAVS_TILE_LANES = 16 * UAVS_LANES };

/* For a function of `struct uavs_lanes`, which a call would pass through memory. */
#define UAVS_INLINE static inline __attribute__((always_inline))

typedef double uavs_vector __attribute__((vector_size(UAVS_VECTOR_LANES * sizeof(double))));

/* What a comparison of vectors gives, cast to this: compilers then keep it in a vector register. */
typedef int32_t uavs_mask __attribute__((vector_size(sizeof(uavs_vector))));

/* The instances in one vector, of which any may be vacant. */
struct uavs_lanes {
    double *first;
    const uint32_t *offset;
    size_t slot;
};

static inline struct uavs_lanes uavs_lanes_at(const struct uavs_batch *batch, size_t slot)
{
    return (struct uavs_lanes){uavs_lane_at(batch->blocks, batch->stride, slot - batch->first),
                               batch->module->offset, slot};
}

static inline struct uavs_lanes uavs_lanes_after(struct uavs_lanes lanes, size_t stride)
{
    lanes.slot += UAVS_VECTOR_LANES;
    lanes.first +=
        lanes.slot % UAVS_LANES ? UAVS_VECTOR_LANES : stride + UAVS_VECTOR_LANES - UAVS_LANES;
    return lanes;
}

#define UAVS_EACH_VECTOR(lanes, batch)                                    \
    for (struct uavs_lanes(lanes) = uavs_lanes_at(batch, (batch)->first); \
         (lanes).slot < (batch)->first + (batch)->count;                  \
         (lanes) = uavs_lanes_after(lanes, (batch)->stride))

#define UAVS_EACH_AXIS(axis) _Pragma("GCC unroll 3") for (size_t axis = 0; (axis) < 3; (axis)++)

/* One of them by itself, for what is rare. */
static inline struct uavs_self uavs_lane_self(const struct uavs_batch *batch,
                                              struct uavs_lanes lanes, size_t lane)
{
    return (struct uavs_self){batch->state,       batch->module,     lanes.offset,
                              lanes.first + lane, lanes.slot + lane, batch->now_ns};
}

static inline uavs_vector uavs_all(double number)
{
    return number - (uavs_vector){0};
}

static inline uavs_vector uavs_load(struct uavs_lanes lanes, int field, size_t index)
{
    return *(const uavs_vector *)(lanes.first + lanes.offset[field] + index * UAVS_LANES);
}

static inline void uavs_store(struct uavs_lanes lanes, int field, size_t index, uavs_vector value)
{
    *(uavs_vector *)(lanes.first + lanes.offset[field] + index * UAVS_LANES) = value;
}

static inline uavs_mask uavs_below(uavs_vector a, uavs_vector b)
{
    return (uavs_mask)(a < b);
}

static inline uavs_mask uavs_equal(uavs_vector a, uavs_vector b)
{
    return (uavs_mask)(a == b);
}

/* The lanes in which a field is not 0. */
static inline uavs_mask uavs_are(struct uavs_lanes lanes, int field)
{
    return (uavs_mask)(uavs_load(lanes, field, 0) != uavs_all(0));
}

static inline uavs_mask uavs_occupied(struct uavs_lanes lanes)
{
    return (uavs_mask)(*(const uavs_vector *)(lanes.first + UAVS_HEADER_SERIAL) != uavs_all(0));
}

/* For a pass that reads little of each block: asks for some numbers of one that is yet to come. */
UAVS_INLINE void uavs_prefetch_ahead(const struct uavs_batch *batch, struct uavs_lanes lanes,
                                     size_t offset, size_t width)
{
    const size_t ahead = 8; /* blocks */
    if (lanes.slot % UAVS_LANES == 0 &&
        lanes.slot + ahead * UAVS_LANES < batch->first + batch->count) {
        const double *numbers = lanes.first + ahead * batch->stride + offset;
        __builtin_prefetch(numbers);
        __builtin_prefetch(numbers + (width - 1) * UAVS_LANES);
    }
}

/* A mask as a bit for each lane, and back. */
static inline unsigned uavs_bits_of(uavs_mask mask)
{
#ifdef UAVS_NATIVE
    return (unsigned)UAVS_NATIVE(movemask)((uavs_vector)mask);
#else
    return (unsigned)((mask[0] & 1) | (mask[2] & 2));
#endif
}

static inline uavs_mask uavs_mask_of(unsigned bits)
{
    uavs_mask own_bits = {0};
    for (size_t i = 0; i < sizeof own_bits / sizeof own_bits[0]; i++) {
        own_bits[i] = 1 << i / 2;
    }
    return (own_bits & (int32_t)bits) != 0;
}

#define UAVS_EACH_LANE(lane, mask)                      \
    for (size_t left_ = uavs_bits_of(mask), (lane) = 0; \
         left_ && ((lane) = (size_t)__builtin_ctzl(left_), true); left_ &= left_ - 1)

static inline uavs_vector uavs_pick(uavs_mask mask, uavs_vector yes, uavs_vector no)
{
    return (uavs_vector)(((uavs_mask)yes & mask) | ((uavs_mask)no & ~mask));
}

static inline void uavs_store_where(uavs_mask mask, struct uavs_lanes lanes, int field,
                                    size_t index, uavs_vector value)
{
    uavs_store(lanes, field, index, uavs_pick(mask, value, uavs_load(lanes, field, index)));
}

/* These three treat NaN as uavs_min, uavs_max and uavs_clamp do. */
static inline uavs_vector uavs_lesser(uavs_vector a, uavs_vector b)
{
#ifdef UAVS_NATIVE
    return UAVS_NATIVE(min)(a, b);
#else
    return uavs_pick(uavs_below(a, b), a, b);
#endif
}

static inline uavs_vector uavs_greater(uavs_vector a, uavs_vector b)
{
#ifdef UAVS_NATIVE
    return UAVS_NATIVE(max)(a, b);
#else
    return uavs_pick(uavs_below(b, a), a, b);
#endif
}

static inline uavs_vector uavs_between(uavs_vector x, uavs_vector low, uavs_vector high)
{
    return uavs_lesser(high, uavs_greater(low, x));
}

static inline uavs_vector uavs_roots(uavs_vector x)
{
#ifdef UAVS_NATIVE
    return UAVS_NATIVE(sqrt)(x);
#else
    return (uavs_vector){sqrt(x[0]), sqrt(x[1])};
#endif
}

#endif
