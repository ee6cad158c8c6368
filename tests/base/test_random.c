/* The expected words were made by NumPy's PCG64DXSM and SeedSequence. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <gsl/gsl_cdf.h>

#include "base/maths.h"
#include "base/memory.h"
#include "base/random.h"
#include "base/ziggurat.h"
#include "tests/support/test.h"

TEST(steps_like_numpy)
{
    struct uavs_rng rng = {0xde2bce05be013be3, 0xd3f6c45a41e54320, 0, 0x6d};
    assert_int_equal(uavs_rng_next(&rng), 0x8bc04bdf82aa0b82);
    assert_int_equal(uavs_rng_next(&rng), 0x3558b9abc6e2724d);
    for (int i = 3; i < 1000; i++) {
        uavs_rng_next(&rng);
    }
    assert_int_equal(uavs_rng_next(&rng), 0xaf8011279919614d);
}

TEST(seeds_like_numpy)
{
    const uint32_t key[] = {999999, 255, 7};
    struct uavs_rng rng = uavs_rng_seeded(UINT64_MAX, key, UAVS_COUNT(key));
    assert_int_equal(uavs_rng_next(&rng), 0x8f6fea94223dd2f3);
    assert_int_equal(uavs_rng_next(&rng), 0x6c184f823590f274);
}

/* The next number of a CSV row, of at most 16 digits in base 16. */
static uint64_t next_number(const char **row, int base)
{
    char digits[24];
    size_t length = strcspn(*row, ",\n");
    length = base == 16 && length > 16 ? 16 : length;
    snprintf(digits, sizeof digits, "%.*s", (int)length, *row);
    *row += length + ((*row)[length] == ',');
    return strtoull(digits, NULL, base);
}

TEST(gives_every_reference_vector)
{
    FILE *file = fopen(test_shared("reference/data/pcg_vectors.csv"), "r");
    require(file);
    int rows = 0;
    for (char line[512]; fgets(line, sizeof line, file);) {
        const char *row = line + strlen("pcg64dxsm,");
        if (strncmp(line, "pcg64dxsm,", (size_t)(row - line)) != 0) {
            continue;
        }
        uint64_t words[4];
        for (size_t i = 0; i < UAVS_COUNT(words); i++) {
            words[i] = next_number(&row, 16);
        }
        struct uavs_rng rng = {words[0], words[1], words[2], words[3]};
        for (int i = 1; i <= 1000; i++) {
            uint64_t output = uavs_rng_next(&rng);
            assert_true((i > 6 && i < 1000) || output == next_number(&row, 16));
        }
        rows++;
    }
    fclose(file);
    assert_int_equal(rows, 4);
}

TEST(gives_every_reference_stream)
{
    enum { WORDS_BEFORE_OUTPUTS = 8 };
    FILE *file = fopen(test_shared("reference/data/pcg_streams.csv"), "r");
    char line[512];
    require(file && fgets(line, sizeof line, file));
    int rows = 0;
    for (; fgets(line, sizeof line, file); rows++) {
        const char *row = line;
        uint64_t seed = next_number(&row, 10);
        uint32_t key[3];
        for (size_t i = 0; i < UAVS_COUNT(key); i++) {
            key[i] = (uint32_t)next_number(&row, 10);
        }
        struct uavs_rng rng = uavs_rng_seeded(seed, key, UAVS_COUNT(key));
        for (int i = 0; i < WORDS_BEFORE_OUTPUTS + 3; i++) {
            uint64_t word = next_number(&row, 16);
            assert_true(i < WORDS_BEFORE_OUTPUTS || word == uavs_rng_next(&rng));
        }
    }
    fclose(file);
    assert_int_equal(rows, 7);
}

TEST(each_part_of_the_key_gives_another_stream)
{
    const uint64_t high = (uint64_t)1 << 32;
    struct uavs_rng streams[] = {
        uavs_rng_keyed((struct uavs_luck){0, 0, 0, .future = 0}, 0, 0, 0),
        uavs_rng_keyed((struct uavs_luck){1, 0, 0, .future = 0}, 0, 0, 0),
        uavs_rng_keyed((struct uavs_luck){0, 1, 0, .future = 0}, 0, 0, 0),
        uavs_rng_keyed((struct uavs_luck){0, 0, 1, .future = 0}, 0, 0, 0),
        uavs_rng_keyed((struct uavs_luck){0, 0, 0, .future = 1}, 0, 0, 0),
        uavs_rng_keyed((struct uavs_luck){0, 0, 0, .future = 0}, 1, 0, 0),
        uavs_rng_keyed((struct uavs_luck){0, 0, 0, .future = 0}, high, 0, 0),
        uavs_rng_keyed((struct uavs_luck){0, 0, 0, .future = 0}, 0, 1, 0),
        uavs_rng_keyed((struct uavs_luck){0, 0, 0, .future = 0}, 0, 0, 1),
        uavs_rng_keyed((struct uavs_luck){0, 0, 0, .future = 0}, 0, 0, high),
    };
    for (size_t i = 0; i < UAVS_COUNT(streams); i++) {
        for (size_t j = 0; j < i; j++) {
            assert_int_not_equal(streams[i].state_low, streams[j].state_low);
        }
    }
}

/* Each sampler goes through its own distribution function, which must make it uniform. */
TEST(samplers_have_their_distributions)
{
    enum { NORMAL, EXPONENTIAL, BELOW, DERIVED, SAMPLERS, BINS = 50, DRAWS = 200000 };
    double counts[SAMPLERS][BINS] = {{0}};
    struct uavs_rng rng = uavs_rng_seeded(7, NULL, 0);
    for (uint64_t i = 0; i < DRAWS; i++) {
        double normals[3];
        uavs_rng_normals(&rng, normals, UAVS_COUNT(normals));
        struct uavs_rng derived = uavs_rng_derived(i / 100, i % 100);
        counts[NORMAL][(int)(BINS * gsl_cdf_ugaussian_P(normals[i % 3]))]++;
        counts[EXPONENTIAL][(int)(BINS * gsl_cdf_exponential_P(uavs_rng_exponential(&rng), 1))]++;
        counts[BELOW][uavs_rng_below(&rng, BINS)]++;
        counts[DERIVED][(int)(BINS * uavs_rng_uniform(&derived))]++;
    }
    const double expected = (double)DRAWS / BINS;
    for (size_t s = 0; s < SAMPLERS; s++) {
        double chi2 = 0;
        for (size_t b = 0; b < BINS; b++) {
            chi2 += (counts[s][b] - expected) * (counts[s][b] - expected) / expected;
        }
        assert_near(gsl_cdf_chisq_P(chi2, BINS - 1), 0.5, 0.499);
    }
}

/* The first edge and the area are Marsaglia and Tsang's. */
TEST(the_ziggurats_layers_have_equal_areas)
{
    const double *edges = uavs_ziggurat_edges;
    double area = edges[0] * exp(-edges[1] * edges[1] / 2);
    assert_near(edges[1], 3.6541528853610088, 1e-15);
    assert_near(area, 0.00492867323399, 1e-13);
    assert_near(area * (1 - edges[1] / edges[0]), sqrt(2 * M_PI) * gsl_cdf_ugaussian_Q(edges[1]),
                1e-16);
    for (size_t i = 1; i < UAVS_ZIGGURAT_LAYERS; i++) {
        double height = exp(-edges[i + 1] * edges[i + 1] / 2) - exp(-edges[i] * edges[i] / 2);
        assert_near(edges[i] * height, area, 1e-15);
    }
}

/* The bins are of equal width, so that the layers' corners and each tail have their own. */
TEST(normals_have_their_density_far_into_the_tails)
{
    enum { PER_UNIT = 8, HALF = 37, BINS = 2 * HALF, DRAWS = 20000000 };
    double counts[BINS] = {0}, chi2 = 0;
    struct uavs_rng rng = uavs_rng_seeded(7, NULL, 0);
    for (size_t i = 0; i < DRAWS; i++) {
        double x;
        uavs_rng_normals(&rng, &x, 1);
        counts[(int)uavs_clamp(x * PER_UNIT + HALF, 0, BINS - 1)]++;
    }
    for (int b = 0; b < BINS; b++) {
        double below = b > 0 ? gsl_cdf_ugaussian_P((double)(b - HALF) / PER_UNIT) : 0;
        double above = b + 1 < BINS ? gsl_cdf_ugaussian_Q((double)(b + 1 - HALF) / PER_UNIT) : 0;
        double expected = DRAWS * (1 - below - above);
        chi2 += (counts[b] - expected) * (counts[b] - expected) / expected;
    }
    assert_near(gsl_cdf_chisq_P(chi2, BINS - 1), 0.5, 0.499);
}

TEST(serves_as_a_gsl_generator)
{
    gsl_rng *generator = gsl_rng_alloc(&uavs_gsl_pcg);
    struct uavs_rng rng = uavs_rng_seeded(42, NULL, 0);
    gsl_rng_set(generator, 42);
    assert_int_equal(gsl_rng_get(generator), uavs_rng_next(&rng));
    assert_near(gsl_rng_uniform(generator), uavs_rng_uniform(&rng), 0);
    gsl_rng_free(generator);
}

TEST_MAIN(CASE(steps_like_numpy), CASE(seeds_like_numpy), CASE(gives_every_reference_vector),
          CASE(gives_every_reference_stream), CASE(each_part_of_the_key_gives_another_stream),
          CASE(samplers_have_their_distributions), CASE(the_ziggurats_layers_have_equal_areas),
          CASE(normals_have_their_density_far_into_the_tails), CASE(serves_as_a_gsl_generator))
