#include "worlds/radio/propagation.h"

#include "places/site.h"

struct geometry {
    double slant_m, ground_m;
    double low_m, high_m;
};

static double friis(const struct uavs_propagation *propagation, double distance_m)
{
    double amplitude = UAVS_LIGHT_MPS / propagation->frequency_hz / (4 * UAVS_PI * distance_m);
    return amplitude * amplitude;
}

static struct uavs_path_gain certain(double gain)
{
    return (struct uavs_path_gain){.clear = 1, .gain = {gain, gain}};
}

static double log_distance(const struct uavs_propagation *propagation, double distance_m)
{
    return friis(propagation, 1) *
           uavs_exp(-propagation->exponent * uavs_log(uavs_max(distance_m, 1)));
}

/* The two formulas cross at 4 pi h h / wavelength. */
static double two_ray(const struct uavs_propagation *propagation, struct geometry path)
{
    const double lowest_m = 0.1; /* an antenna on the ground would hear nothing at all */
    double amplitude = uavs_max(path.low_m, lowest_m) * uavs_max(path.high_m, lowest_m) /
                       (path.slant_m * path.slant_m);
    return uavs_min(friis(propagation, path.slant_m), amplitude * amplitude);
}

/* Al-Hourani, Kandeepan and Lardner (2014). */
static struct uavs_path_gain al_hourani(const struct uavs_propagation *propagation,
                                        struct geometry path)
{
    static const struct setting {
        double a, b, clear_db, blocked_db;
    } settings[] = {
        [UAVS_SUBURBAN] = {4.88, 0.43, 0.1, 21},
        [UAVS_URBAN] = {9.61, 0.16, 1, 20},
        [UAVS_DENSE_URBAN] = {12.08, 0.11, 1.6, 23},
        [UAVS_HIGH_RISE] = {27.23, 0.08, 2.3, 34},
    };
    const struct setting *s = &settings[propagation->environment];
    double elevation_deg = uavs_atan2(path.high_m - path.low_m, path.ground_m) / UAVS_DEGREE;
    double gain = friis(propagation, path.slant_m);
    return (struct uavs_path_gain){
        .clear = 1 / (1 + s->a * uavs_exp(-s->b * (elevation_deg - s->a))),
        .gain = {gain * uavs_from_db(-s->clear_db), gain * uavs_from_db(-s->blocked_db)},
    };
}

/* 3GPP TR 36.777, tables B-1 to B-3, in its own letters: heights h, and logarithms H, D, F and G.
 */
struct aerial {
    double h, H, D, F, G;
};

struct aerial_row {
    double d1_m, p1_m;
    double clear_db, blocked_db;
    double clear_sigma_db, blocked_sigma_db;
};

static struct aerial_row rural_macro(struct aerial x)
{
    double clear_db = uavs_max(23.9 - 1.8 * x.H, 20) * x.D + x.F;
    return (struct aerial_row){x.h > 40 ? INFINITY : uavs_max(1350.8 * x.H - 1602, 18),
                               uavs_max(15021 * x.H - 16053, 1000),
                               clear_db,
                               uavs_max(clear_db, -12 + (35 - 5.3 * x.H) * x.D + x.F),
                               4.2 * uavs_exp(-0.0046 * x.h),
                               6};
}

static struct aerial_row urban_macro(struct aerial x)
{
    return (struct aerial_row){x.h > 100 ? INFINITY : uavs_max(460 * x.H - 700, 18),
                               4300 * x.H - 3800,
                               28 + 22 * x.D + x.G,
                               -17.5 + (46 - 7 * x.H) * x.D + x.F,
                               4.64 * uavs_exp(-0.0066 * x.h),
                               6};
}

static struct aerial_row urban_micro(struct aerial x)
{
    double clear_db = uavs_max(20 * x.D + x.F, 30.9 + (22.25 - 0.5 * x.H) * x.D + x.G);
    return (struct aerial_row){uavs_max(294.05 * x.H - 432.94, 18),
                               233.98 * x.H - 0.95,
                               clear_db,
                               uavs_max(clear_db, 32.4 + (43.2 - 7.6 * x.H) * x.D + x.G),
                               uavs_max(5 * uavs_exp(-0.01 * x.h), 2),
                               8};
}

static struct uavs_path_gain tr_36_777(const struct uavs_propagation *propagation,
                                       struct geometry path)
{
    int64_t environment = propagation->environment;
    double frequency_ghz = propagation->frequency_hz / 1e9;
    double h = uavs_clamp(path.high_m, environment == UAVS_RMA ? 10 : 22.5, 300);
    struct aerial x = {h, uavs_log10(h), uavs_log10(path.slant_m),
                       20 * uavs_log10(40 * UAVS_PI * frequency_ghz / 3),
                       20 * uavs_log10(frequency_ghz)};
    struct aerial_row row = environment == UAVS_RMA   ? rural_macro(x)
                            : environment == UAVS_UMA ? urban_macro(x)
                                                      : urban_micro(x);
    double near = uavs_min(row.d1_m / path.ground_m, 1);
    return (struct uavs_path_gain){
        .clear = near + (1 - near) * uavs_exp(-path.ground_m / row.p1_m),
        .gain = {uavs_from_db(-row.clear_db), uavs_from_db(-row.blocked_db)},
        .sigma_db = {row.clear_sigma_db, row.blocked_sigma_db},
    };
}

static struct uavs_path_gain path_of(const struct uavs_propagation *propagation,
                                     struct geometry path)
{
    bool cluttered = path.low_m <= propagation->clutter_m;
    switch (propagation->model) {
    case UAVS_LOG_DISTANCE:
        return certain(log_distance(propagation, path.slant_m));
    case UAVS_TWO_RAY:
        return certain(two_ray(propagation, path));
    case UAVS_AL_HOURANI:
        return cluttered ? al_hourani(propagation, path)
                         : certain(friis(propagation, path.slant_m));
    case UAVS_3GPP:
        return cluttered ? tr_36_777(propagation, path) : certain(friis(propagation, path.slant_m));
    default:
        return certain(friis(propagation, path.slant_m));
    }
}

struct uavs_path_gain uavs_path_between(const struct uavs_propagation *propagation,
                                        const struct uavs_site *site, struct uavs_vec3 a_m,
                                        struct uavs_vec3 b_m)
{
    const double nearest_m = 1e-3;
    struct uavs_vec3 gap_m = uavs_sub(a_m, b_m);
    a_m.z = uavs_site_height_m(site, a_m);
    b_m.z = uavs_site_height_m(site, b_m);
    struct uavs_path_gain path =
        path_of(propagation,
                (struct geometry){uavs_max(uavs_length(gap_m), nearest_m), uavs_level_length(gap_m),
                                  uavs_min(a_m.z, b_m.z), uavs_max(a_m.z, b_m.z)});
    path.gain[0] = uavs_min(path.gain[0], 1);
    path.gain[1] = uavs_min(path.gain[1], 1);
    return path;
}

double uavs_reach_m(const struct uavs_propagation *propagation, double gain)
{
    const double rounding = 1.001;
    const double macro_m = 170; /* within this, 3GPP's urban macro cell can beat free space */
    double spare = friis(propagation, 1) / gain;
    if (propagation->model == UAVS_LOG_DISTANCE) {
        return rounding * uavs_pow(spare, 1 / propagation->exponent);
    }
    return rounding * uavs_max(sqrt(spare), propagation->model == UAVS_3GPP ? macro_m : 0);
}

double uavs_fade(int64_t fading, double shape, struct uavs_rng *rng)
{
    if (fading == UAVS_RAYLEIGH) {
        return uavs_rng_exponential(rng);
    }
    if (fading == UAVS_NAKAGAMI) {
        return uavs_rng_gamma(rng, shape) / shape;
    }
    double scatter[2];
    uavs_rng_normals(rng, scatter, 2);
    double in_phase = sqrt(2 * shape) + scatter[0];
    return (in_phase * in_phase + scatter[1] * scatter[1]) / (2 * (shape + 1));
}
