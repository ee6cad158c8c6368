/* The baseline kernel's multiply-add in single precision, against the C library's fmaf. */
#define UAVS_SINGLE
#include "tests/support/test.h"
#include "vehicle/kernel/vector.h"

static void assert_fused(float a, float b, float c)
{
    float found = mad(all(a), all(b), all(c))[WIDTH - 1], exact = fmaf(a, b, c);
    assert_memory_equal(&found, &exact, sizeof exact);
}

/* (1 + x)(1 - x) falls short of 1 by less than a double can show beside `c`, so the sum is next to
 * a tie between two floats, and rounding twice would often go the wrong way. */
TEST(it_rounds_once_next_to_a_tie)
{
    size_t misrounded = 0;
    for (int exponent = -150; exponent <= 100; exponent++) {
        for (int i = 0; i < 16; i++) {
            float sign = i & 1 ? -1.F : 1.F, x = ldexpf(1, i & 2 ? -23 : -20);
            float a = ldexpf(1 + x, exponent / 2),
                  b = sign * ldexpf(1 - x, exponent - exponent / 2);
            float c = ldexpf(1 + ldexpf((float)(i >> 2), -23), exponent + 24);
            assert_fused(a, b, c);
            assert_fused(a, b, -c);
            misrounded += (float)((double)a * b + c) != fmaf(a, b, c);
        }
    }
    assert_true(misrounded > 100);
}

TEST(it_keeps_zeros_subnormals_and_infinities)
{
    static const float numbers[] = {0, -0.F, 1e-45F, -3e-39F, 1e-20F, -0.1F, 1, 3, -2e19F, 3e38F};
    for (size_t a = 0; a < UAVS_COUNT(numbers); a++) {
        for (size_t b = 0; b < UAVS_COUNT(numbers); b++) {
            assert_fused(numbers[a], numbers[b], -INFINITY);
            for (size_t c = 0; c < UAVS_COUNT(numbers); c++) {
                assert_fused(numbers[a], numbers[b], numbers[c]);
            }
        }
    }
}

TEST_MAIN(CASE(it_rounds_once_next_to_a_tie), CASE(it_keeps_zeros_subnormals_and_infinities))
