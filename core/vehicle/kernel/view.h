/* The kernel's way to the state, which holds doubles whatever `real` is. */
#ifndef UAVS_VEHICLE_KERNEL_VIEW_H
#define UAVS_VEHICLE_KERNEL_VIEW_H

#include "vehicle/common.h"
#include "vehicle/kernel/vector.h"

enum { PIECES = BY_PRECISION(1, 2), PIECE_WIDTH = WIDTH / PIECES };

typedef double piece __attribute__((vector_size(VECTOR_BYTES)));

/* As many doubles as a `vec` has lanes. */
struct wide {
    piece pieces[PIECES];
};

INLINE vec narrow(struct wide x)
{
#if !defined(UAVS_SINGLE)
    return x.pieces[0];
#elif defined(__AVX2__)
    return _mm256_set_m128(_mm256_cvtpd_ps(x.pieces[1]), _mm256_cvtpd_ps(x.pieces[0]));
#elif defined(X86)
    return _mm_movelh_ps(_mm_cvtpd_ps(x.pieces[0]), _mm_cvtpd_ps(x.pieces[1]));
#elif defined(NEON)
    return vcvt_high_f32_f64(vcvt_f32_f64(x.pieces[0]), x.pieces[1]);
#else
    vec narrowed;
    EACH (i, WIDTH) {
        /* GCC 12's vectoriser would drop the rounding where this is widened again. */
        volatile real rounded = (real)x.pieces[i / PIECE_WIDTH][i % PIECE_WIDTH];
        narrowed[i] = rounded;
    }
    return narrowed;
#endif
}

INLINE struct wide widen(vec x)
{
#if !defined(UAVS_SINGLE)
    return (struct wide){{x}};
#elif defined(__AVX2__)
    return (struct wide){
        {_mm256_cvtps_pd(_mm256_castps256_ps128(x)), _mm256_cvtps_pd(_mm256_extractf128_ps(x, 1))}};
#elif defined(X86)
    return (struct wide){{_mm_cvtps_pd(x), _mm_cvtps_pd(_mm_movehl_ps(x, x))}};
#elif defined(NEON)
    return (struct wide){{vcvt_f64_f32(vget_low_f32(x)), vcvt_high_f64_f32(x)}};
#else
    return (struct wide){{{x[0], x[1]}, {x[2], x[3]}}};
#endif
}

INLINE struct wide pick_wide(mask condition, struct wide yes, struct wide no)
{
    typedef __typeof__((piece){0} < (piece){0}) bits;
    struct wide flags = widen(zero_unless(condition, all(1))), picked;
    EACH (p, PIECES) {
        bits chosen = flags.pieces[p] != 0;
        picked.pieces[p] = (piece)(((bits)yes.pieces[p] & chosen) | ((bits)no.pieces[p] & ~chosen));
    }
    return picked;
}

INLINE bool are_equal(struct wide a, struct wide b)
{
    mask differ = (mask)all(0);
    EACH (p, PIECES) {
        differ |= (mask)(a.pieces[p] != b.pieces[p]);
    }
    return !any(differ);
}

/* WIDTH instances of one module. */
struct view {
    double *lanes[PIECES];
    const uint32_t *offset;
    const double *common; /* see vehicle/common.h; or NULL */
};

#define EACH_VECTOR(lane, batch) for (size_t lane = 0; (lane) < (batch)->count; (lane) += WIDTH)

/* A CPU looks only so far ahead, and an update is a long chain of dependent operations. So it is
 * taken in short parts, each over a run of vectors, which puts independent chains within reach. */
enum { RUN = 4, RUN_LANES = RUN * WIDTH };

/* The vectors in the run that begins at a lane. */
INLINE size_t run_length(const struct uavs_batch *batch, size_t first)
{
    size_t left = (batch->count - first + WIDTH - 1) / WIDTH;
    return left < RUN ? left : RUN;
}

/* A piece past the batch's end may have no block. It repeats the first, and so changes nothing. */
INLINE struct view view_of(const struct uavs_batch *batch, size_t lane)
{
    struct view view = {.offset = batch->module->offset};
    EACH (p, PIECES) {
        size_t first = lane + p * PIECE_WIDTH;
        view.lanes[p] = uavs_lane_at(batch->blocks, batch->stride,
                                     p > 0 && first < batch->count ? first : lane);
    }
    return view;
}

/* The same entities' instances of another module. */
INLINE struct view sibling(struct view view, const struct uavs_module *module)
{
    view.offset = module->offset;
    view.common = NULL;
    return view;
}

INLINE struct view sharing(const double *common, struct view view)
{
    view.common = common;
    return view;
}

INLINE struct wide wide_at(struct view view, size_t place)
{
    struct wide value;
    EACH (p, PIECES) {
        value.pieces[p] = *(const piece *)(view.lanes[p] + place);
    }
    return value;
}

INLINE struct wide get_wide(struct view view, int field, size_t index)
{
    return wide_at(view, view.offset[field] + index * UAVS_LANES);
}

INLINE void put_wide(struct view view, int field, size_t index, struct wide value)
{
    EACH (p, PIECES) {
        *(piece *)(view.lanes[p] + view.offset[field] + index * UAVS_LANES) = value.pieces[p];
    }
}

INLINE vec get(struct view view, int field, size_t index)
{
    return narrow(get_wide(view, field, index));
}

/* As `get`, for a field that the instances may have in common. */
INLINE vec figure(struct view view, int field, size_t index)
{
    struct wide value;
    EACH (p, PIECES) {
        const double *lanes = view.common ? view.common : view.lanes[p];
        value.pieces[p] = *(const piece *)(lanes + view.offset[field] + index * UAVS_LANES);
    }
    return narrow(value);
}

INLINE void put(struct view view, int field, size_t index, vec value)
{
    put_wide(view, field, index, widen(value));
}

INLINE mask occupied_lanes(struct view view)
{
    return narrow(wide_at(view, UAVS_HEADER_SERIAL)) != all(0);
}

#endif
