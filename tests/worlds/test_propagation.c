/* Path loss, fading and bit errors, against published vectors and other programs. */
#include "tests/support/network.h"
#include "worlds/radio/modulation.h"
#include "worlds/radio/propagation.h"

static struct uavs_path_gain path_over(struct uavs_propagation propagation, double ground_m,
                                       double from_height_m, double to_height_m)
{
    return uavs_path_between(&propagation, NULL, (struct uavs_vec3){0, 0, from_height_m},
                             (struct uavs_vec3){0, ground_m, to_height_m});
}

static double loss_db(double gain)
{
    return -10 * log10(gain);
}

/* From ns-3's propagation-loss-model-test-suite.cc. */
TEST(received_powers_are_those_of_ns3)
{
    static const struct {
        int64_t model;
        double distance_m, power_w;
    } vectors[] = {
        {UAVS_FREE_SPACE, 100, 4.98265e-10},
        {UAVS_TWO_RAY, 100, 4.98265e-10},
        {UAVS_TWO_RAY, 500, 4.07891862e-12},
        {UAVS_LOG_DISTANCE, 20, 6.22831e-10},
    };
    for (size_t i = 0; i < UAVS_COUNT(vectors); i++) {
        struct uavs_propagation propagation = {vectors[i].model, .exponent = 3,
                                               .frequency_hz = UAVS_LIGHT_MPS / 0.125};
        struct uavs_path_gain path = path_over(propagation, vectors[i].distance_m, 1.5, 1.5);
        assert_near(0.05035702 * path.gain[0] / vectors[i].power_w, 1, 2e-6);
    }
}

/* At a fixed mean loss the covered radius is greatest at this elevation (Al-Hourani, 2014). */
TEST(al_hourani_covers_most_at_the_published_elevations)
{
    static const double best_deg[] = {20.34, 42.44, 54.62, 75.52};
    for (int64_t environment = UAVS_SUBURBAN; environment <= UAVS_HIGH_RISE; environment++) {
        struct uavs_propagation propagation = {UAVS_AL_HOURANI, environment, 2e9, .clutter_m = 35};
        double least_db = INFINITY, found_deg = 0;
        for (int hundredths = 100; hundredths < 8900; hundredths++) {
            double angle_deg = hundredths / 100.0;
            struct uavs_path_gain path =
                path_over(propagation, 1000, 0, 1000 * tan(angle_deg * UAVS_DEGREE));
            double mean_db =
                path.clear * loss_db(path.gain[0]) + (1 - path.clear) * loss_db(path.gain[1]);
            found_deg = mean_db < least_db ? angle_deg : found_deg;
            least_db = fmin(mean_db, least_db);
        }
        assert_near(found_deg, best_deg[environment], 0.015);
    }
}

/* Tables B-1 to B-3 of TR 36.777, worked out with NumPy for 2 GHz, 30 m up and 1 km away. */
TEST(the_cellular_models_follow_their_tables)
{
    static const double rows[][4] = {{102.18966, 107.98093, 0.90874, 3.65861},
                                     {100.02448, 127.94911, 0.68160, 3.80652},
                                     {101.45871, 134.34787, 0.07196, 3.70409}};
    for (int64_t i = 0; i < 3; i++) {
        struct uavs_propagation propagation = {UAVS_3GPP, UAVS_RMA + i, 2e9, .clutter_m = 35};
        struct uavs_path_gain path = path_over(propagation, 1000, 30, 1.5);
        assert_near(loss_db(path.gain[0]), rows[i][0], 1e-5);
        assert_near(loss_db(path.gain[1]), rows[i][1], 1e-5);
        assert_near(path.clear, rows[i][2], 1e-5);
        assert_near(path.sigma_db[0], rows[i][3], 1e-5);
    }
}

TEST(no_path_beyond_the_reach_has_the_gain)
{
    static const double heights_m[] = {0, 1.5, 30, 120, 2000};
    for (int64_t model = UAVS_FREE_SPACE; model <= UAVS_3GPP; model++) {
        for (int64_t environment = 0; environment < 3; environment++) {
            struct uavs_propagation propagation = {
                model, environment + (model == UAVS_3GPP ? UAVS_RMA : 0), 2.4e9, 1.8, 35};
            for (int db = 50; db < 140; db += 3) {
                double reach_m = uavs_reach_m(&propagation, uavs_from_db(-db));
                for (size_t h = 0; h < UAVS_COUNT(heights_m) && heights_m[h] < reach_m; h++) {
                    double ground_m = sqrt(reach_m * reach_m - heights_m[h] * heights_m[h]);
                    struct uavs_path_gain path = path_over(propagation, ground_m, 0, heights_m[h]);
                    assert_true(loss_db(fmax(path.gain[0], path.gain[1])) > db);
                }
            }
        }
    }
}

/* The chance of a fade below a tenth of the mean power, from SciPy's gamma and ncx2. */
TEST(fades_are_as_deep_as_their_distributions_say)
{
    static const struct {
        int64_t fading;
        double shape, outage;
    } cases[] = {
        {UAVS_RAYLEIGH, 0, 0.0951626}, {UAVS_NAKAGAMI, 0.6, 0.2023426},
        {UAVS_NAKAGAMI, 1, 0.0951626}, {UAVS_NAKAGAMI, 2, 0.0175231},
        {UAVS_RICIAN, 10, 7.38704e-4},
    };
    const int draws = 3000000;
    for (size_t i = 0; i < UAVS_COUNT(cases); i++) {
        struct uavs_rng rng = uavs_rng_seeded(i, NULL, 0);
        double deep = 0, sum = 0;
        for (int draw = 0; draw < draws; draw++) {
            double power = uavs_fade(cases[i].fading, cases[i].shape, &rng);
            deep += power < 0.1;
            sum += power;
        }
        assert_near(deep / draws, cases[i].outage, network_margin(cases[i].outage, draws));
        assert_near(sum / draws, 1, 0.005);
    }
}

static double survival(int64_t modulation, double rate_mbps, double snr_db, double bits)
{
    struct uavs_mode mode = {modulation, rate_mbps * 1e6, .least_sinr = 1};
    require(uavs_mode_prepare(&mode));
    return exp(uavs_log_survival(&mode, uavs_from_db(snr_db), llround(1e3 * bits / rate_mbps)));
}

/* From ns-3.37's NistErrorRateModel, for 8,640 bits. */
TEST(ofdm_frames_survive_as_in_ns3)
{
    static const double rows[][3] = {
        {6, 3.5, 0.682530455},  {9, 6.5, 0.781398703}, {12, 6.5, 0.673185465},
        {18, 9.5, 0.774797034}, {24, 13, 0.683719434}, {36, 16, 0.598575583},
        {48, 21, 0.792015640},  {54, 22, 0.618253074},
    };
    for (size_t i = 0; i < UAVS_COUNT(rows); i++) {
        assert_near(survival(UAVS_OFDM, rows[i][0], rows[i][1], 8640), rows[i][2], 1e-8);
    }
}

/* Textbook points: a bit error rate of 1e-5 takes 9.59 dB coherently, and 13.35 dB with FSK. */
TEST(uncoded_bits_fail_as_the_textbooks_say)
{
    assert_near(1 - survival(UAVS_BPSK, 1, 9.59, 1), 1e-5, 2e-7);
    assert_near(1 - survival(UAVS_FSK, 1, 13.35, 1), 1e-5, 2e-7);
}

TEST(a_coherent_bit_fails_as_the_c_librarys_erfc_says)
{
    struct uavs_mode mode = {UAVS_BPSK, 1e6, .clean_sinr = INFINITY};
    for (int tenths_db = -400; tenths_db <= 280; tenths_db++) {
        double sinr = pow(10, tenths_db / 100.0);
        assert_near(uavs_log_survival(&mode, sinr, 1000) / log1p(-erfc(sqrt(sinr)) / 2), 1, 3e-11);
    }
}

TEST_MAIN(CASE(received_powers_are_those_of_ns3),
          CASE(al_hourani_covers_most_at_the_published_elevations),
          CASE(the_cellular_models_follow_their_tables),
          CASE(no_path_beyond_the_reach_has_the_gain),
          CASE(fades_are_as_deep_as_their_distributions_say), CASE(ofdm_frames_survive_as_in_ns3),
          CASE(uncoded_bits_fail_as_the_textbooks_say),
          CASE(a_coherent_bit_fails_as_the_c_librarys_erfc_says))
