/* The air: a steady wind with shear, and turbulence of each vehicle's own. */
#include "engine/lanes.h"
#include "engine/state.h"
#include "model/builder.h"
#include "places/site.h"
#include "worlds/dryden.h"
#include "worlds/vocabulary.h"

enum { SPEED, FROM, TURBULENCE, SHEAR, HEIGHT, ROUGHNESS, EXPONENT, DOWNWIND };
enum { NO_SHEAR, LOG_SHEAR, POWER_SHEAR };

static const struct uavs_field air_fields[] = {
    [SPEED] = {"speed", "of the steady wind; with shear, at the reference height",
               .role = UAVS_PARAMETER, .unit = "m/s", .fallback = "0", .max = 150},
    [FROM] = {"from", "where it blows from, clockwise from north", .role = UAVS_PARAMETER,
              .unit = "deg", .fallback = "0", .min = -720, .max = 720},
    [TURBULENCE] = {"turbulence", "Dryden gusts, as for 15, 30 or 45 kt at 20 ft",
                    .role = UAVS_PARAMETER, .type = UAVS_CHOICE,
                    .choices = "none light moderate severe", .fallback = "none"},
    [SHEAR] = {"shear", "how the steady wind grows with height", .role = UAVS_PARAMETER,
               .type = UAVS_CHOICE, .choices = "none log power", .fallback = "none"},
    [HEIGHT] = {"height", "the reference height for shear", .role = UAVS_PARAMETER, .unit = "m",
                .fallback = "20ft", .min = 2, .max = 1e4},
    [ROUGHNESS] = {"roughness", "the ground's roughness length, for log shear",
                   .role = UAVS_PARAMETER, .unit = "m", .fallback = "0.15ft", .min = 1e-5,
                   .max = 1.5},
    [EXPONENT] = {"exponent", "for power shear", .role = UAVS_PARAMETER, .fallback = "0.143",
                  .max = 1},
    [DOWNWIND] = {"downwind", "the direction that the wind blows to", .role = UAVS_STATE,
                  .width = 3},
};

enum { WIND, FILTERS, GUSTS, POSITION, VELOCITY };

static const struct uavs_field airflow_fields[] = {
    [WIND] = {"wind", "the air's velocity at the vehicle", .role = UAVS_OUTPUT, .unit = "m/s",
              .width = 3},
    [FILTERS] = {"filters", "the turbulence's", .role = UAVS_STATE, .width = UAVS_DRYDEN_STATES},
    [GUSTS] = {"gusts", "drives the turbulence", .role = UAVS_STATE, .type = UAVS_STREAM},
    [POSITION] = {"position", "the true one", .role = UAVS_INPUT, .unit = "m", .width = 3,
                  .required = true},
    [VELOCITY] = {"velocity", "the true one", .role = UAVS_INPUT, .unit = "m/s", .width = 3},
};

/* The air over one step, and the vehicles whose gusts are still to be worked out. */
struct weather {
    const struct uavs_self *air;
    double dt_s;
    double log_reference; /* of the reference height over the roughness, for log shear */
    size_t count;
    struct uavs_self probes[UAVS_DRYDEN_LANES];
    struct uavs_gusts gusts;
};

static void begin(struct weather *weather, const struct uavs_self *air, double dt_s)
{
    weather->air = air;
    weather->dt_s = dt_s;
    weather->log_reference = uavs_get(air, SHEAR) == LOG_SHEAR
                                 ? uavs_log(uavs_get(air, HEIGHT) / uavs_get(air, ROUGHNESS))
                                 : NAN;
    weather->count = 0;
}

static double steady_speed_mps(const struct weather *weather, double height_m)
{
    const double lowest_m = 0.9144, highest_m = 304.8; /* 3 to 1000 ft, where the laws hold */
    const struct uavs_self *air = weather->air;
    double speed_mps = uavs_get(air, SPEED);
    if (uavs_get(air, SHEAR) == NO_SHEAR) {
        return speed_mps;
    }
    double reference_m = uavs_get(air, HEIGHT);
    height_m = uavs_clamp(height_m, lowest_m, uavs_max(highest_m, reference_m));
    return uavs_get(air, SHEAR) == LOG_SHEAR
               ? speed_mps * uavs_max(uavs_log(height_m / uavs_get(air, ROUGHNESS)), 0) /
                     weather->log_reference
               : speed_mps * uavs_pow(height_m / reference_m, uavs_get(air, EXPONENT));
}

static void add_gusts(struct weather *weather)
{
    const double grade_mps = 15 * 1852.0 / 3600;
    struct uavs_gusts *gusts = &weather->gusts;
    struct uavs_vec3 along = uavs_get3(weather->air, DOWNWIND);
    uavs_dryden_advance(gusts, weather->count, grade_mps * uavs_get(weather->air, TURBULENCE));
    for (size_t i = 0; i < weather->count; i++) {
        const struct uavs_self *self = &weather->probes[i];
#pragma GCC unroll 8
        for (size_t state = 0; state < UAVS_DRYDEN_STATES; state++) {
            *uavs_at(self, FILTERS, state) = gusts->states[state][i];
        }
        double x = gusts->gust_mps[0][i], y = gusts->gust_mps[1][i];
        struct uavs_vec3 gust_mps = {x * along.x - y * along.y, x * along.y + y * along.x,
                                     gusts->gust_mps[2][i]};
        uavs_put3(self, WIND, uavs_add(uavs_get3(self, WIND), gust_mps));
    }
    weather->count = 0;
}

static void await_gust(struct weather *weather, struct uavs_self self, double height_m)
{
    const double least_airspeed_mps = 1; /* else a hover in calm air would freeze the gusts */
    struct uavs_gusts *gusts = &weather->gusts;
    size_t i = weather->count++;
    weather->probes[i] = self;
    double airspeed_mps = uavs_length(uavs_sub(uavs_get3(&self, VELOCITY), uavs_get3(&self, WIND)));
    gusts->height_m[i] = height_m;
    gusts->distance_m[i] = uavs_max(airspeed_mps, least_airspeed_mps) * weather->dt_s;
    double noise[UAVS_DRYDEN_STATES];
    struct uavs_rng rng = uavs_get_stream(&self, GUSTS);
    uavs_rng_normals(&rng, noise, UAVS_DRYDEN_STATES);
    uavs_put_stream(&self, GUSTS, rng);
#pragma GCC unroll 8
    for (size_t state = 0; state < UAVS_DRYDEN_STATES; state++) {
        gusts->noise[state][i] = noise[state];
        gusts->states[state][i] = *uavs_at(&self, FILTERS, state);
    }
}

/* Gives the vehicles their steady wind. The last few are left waiting for add_gusts. */
static void blow(struct weather *weather, const struct uavs_batch *probes)
{
    const struct uavs_site *site = probes->state->graph->site;
    struct uavs_vec3 downwind = uavs_get3(weather->air, DOWNWIND);
    bool turbulent = uavs_is(weather->air, TURBULENCE);
    UAVS_EACH (self, probes) {
        double height_m = uavs_site_height_m(site, uavs_get3(&self, POSITION));
        uavs_put3(&self, WIND, uavs_scale(downwind, steady_speed_mps(weather, height_m)));
        if (turbulent) {
            await_gust(weather, self, height_m);
        }
        if (weather->count == UAVS_DRYDEN_LANES) {
            add_gusts(weather);
        }
    }
}

/* Without shear or gusts, the wind is the same for all. */
static void blow_evenly(const struct uavs_self *air, const struct uavs_batch *probes)
{
    UAVS_EACH_VECTOR (lanes, probes) {
        uavs_prefetch_ahead(probes, lanes, UAVS_HEADER_SERIAL, 1);
        uavs_prefetch_ahead(probes, lanes, lanes.offset[WIND], 3);
        uavs_mask occupied = uavs_occupied(lanes);
        UAVS_EACH_AXIS (i) {
            uavs_vector wind_mps = uavs_all(*uavs_at(air, DOWNWIND, i) * uavs_get(air, SPEED));
            uavs_store(lanes, WIND, i, uavs_pick(occupied, wind_mps, uavs_all(0)));
        }
    }
}

static void tune_air(const struct uavs_self *air)
{
    double from = uavs_get(air, FROM) * UAVS_DEGREE;
    uavs_put3(air, DOWNWIND, (struct uavs_vec3){-uavs_sin(from), -uavs_cos(from), 0});
}

static void update_air(const struct uavs_batch *batch)
{
    struct uavs_self air = uavs_world_self(batch->state, batch->module);
    struct weather weather;
    begin(&weather, &air, batch->dt_s);
    for (size_t i = 0; i < batch->module->nchildren; i++) {
        struct uavs_batch probes = uavs_batch_of(batch->state, batch->module->children[i]);
        if (uavs_is(&air, TURBULENCE) || uavs_get(&air, SHEAR) != NO_SHEAR) {
            blow(&weather, &probes);
        } else {
            blow_evenly(&air, &probes);
        }
    }
    add_gusts(&weather);
}

static void start_airflow(const struct uavs_self *self)
{
    struct uavs_self air = uavs_world_self(self->state, self->module->world);
    struct weather weather;
    begin(&weather, &air, INFINITY);
    blow(&weather, &(struct uavs_batch){self->state, self->module, self->lane, .first = self->slot,
                                        .count = 1});
    add_gusts(&weather);
}

const struct uavs_kind uavs_air_kind = {
    .name = "air",
    .help = "the world that gives each airflow its wind",
    UAVS_FIELDS(air_fields),
    .is_world = true,
    .internal = true,
    .period_s = 0.05,
    .tune = tune_air,
    .update = update_air,
};

const struct uavs_kind uavs_airflow_kind = {
    .name = "airflow",
    .help = "the wind and turbulence at one vehicle",
    UAVS_FIELDS(airflow_fields),
    .world = "air",
    .start = start_airflow,
};

static enum uavs_status build(struct uavs_builder *builder, const struct uavs_node *node)
{
    struct uavs_module *world;
    return uavs_build_world(builder, &uavs_air_kind, node, &world);
}

const struct uavs_element uavs_wind_element = {
    .name = "wind",
    .help = "the steady wind, its shear and its turbulence",
    UAVS_FIELDS(air_fields),
    .top = true,
    .once = true,
    .implied = true,
    .phase = UAVS_WORLDS,
    .build = build,
};
