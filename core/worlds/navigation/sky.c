/* The errors of navigation. Each process is advanced by its exact transition, so its statistics are
 * the same whatever the period. */
#include "model/builder.h"
#include "model/elements.h"
#include "vehicle/vocabulary.h"
#include "worlds/fault_state.h"
#include "worlds/navigation/navigation.h"

enum {
    ID,
    WHOSE,
    HEIGHT,
    GNSS_DRIFT,
    GNSS_DRIFT_TIME,
    GNSS_NOISE,
    GNSS_VERTICAL,
    BAROMETER_DRIFT,
    BAROMETER_DRIFT_TIME,
    BAROMETER_NOISE,
    VELOCITY_NOISE,
    NOISE_TIME,
    SHARED,
    DEAD_RECKONING,
    RECOVERY,
    DRIFTS,
    CHANCE,
};

#define DEVIATION .role = UAVS_PARAMETER, .unit = "m", .max = 1e4
#define TIME .role = UAVS_PARAMETER, .unit = "s", .min = 1e-3, .max = UAVS_LONGEST_TIME_S

static const struct uavs_field fields[] = {
    [ID] = {"id", "its name, for --set; needed where there are several", .type = UAVS_ID},
    [WHOSE] = {"for", "the swarms that navigate so; by default all", .type = UAVS_REFERENCES,
               .choices = "swarm"},
    [HEIGHT] = {"height", "the source of height, while that works", .role = UAVS_PARAMETER,
                .type = UAVS_CHOICE, .choices = "barometer gnss", .fallback = "barometer"},
    [GNSS_DRIFT] = {"gnss-drift", "the standard deviation of the slow error, east and north each",
                    DEVIATION, .fallback = "2.1"},
    [GNSS_DRIFT_TIME] = {"gnss-drift-time", "its correlation time", TIME, .fallback = "1100s"},
    [GNSS_NOISE] = {"gnss-noise", "the standard deviation of the quick error, likewise", DEVIATION,
                    .fallback = "0.1"},
    [GNSS_VERTICAL] = {"gnss-vertical", "how many times larger both are in height",
                       .role = UAVS_PARAMETER, .fallback = "1.9", .max = 100},
    [BAROMETER_DRIFT] = {"barometer-drift", "the standard deviation of its slow error", DEVIATION,
                         .fallback = "2"},
    [BAROMETER_DRIFT_TIME] = {"barometer-drift-time", "that error's correlation time", TIME,
                              .fallback = "1h"},
    [BAROMETER_NOISE] = {"barometer-noise", "the standard deviation of its quick error", DEVIATION,
                         .fallback = "0.22"},
    [VELOCITY_NOISE] = {"velocity-noise", "that of the velocity's error, on each axis",
                        .role = UAVS_PARAMETER, .unit = "m/s", .fallback = "0.05", .max = 100},
    [NOISE_TIME] = {"noise-time", "the correlation time of the three noises", TIME,
                    .fallback = "1s"},
    [SHARED] = {"shared", "the share of each drift's variance that all these vehicles have alike",
                .role = UAVS_PARAMETER, .fallback = "90%", .max = 1},
    [DEAD_RECKONING] = {"dead-reckoning",
                        "the standard deviation that a minute without a source adds to an axis",
                        DEVIATION, .fallback = "30"},
    [RECOVERY] = {"recovery", "the time constant with which a source corrects that", TIME,
                  .fallback = "2s"},
    [DRIFTS] = {"drifts", "the shared part of each drift", .role = UAVS_STATE,
                .width = DRIFT_CHANNELS},
    [CHANCE] = {"chance", "draws those", .role = UAVS_STATE, .type = UAVS_STREAM},
};

/* Of a first-order Gauss-Markov process with a variance of 1, over some time. */
struct transition {
    double kept, fresh;
};

/* What one update does to every vehicle. */
struct passage {
    struct uavs_self sky;
    double dt_s;
    struct transition drifts[DRIFT_CHANNELS], noises[NOISE_CHANNELS];
    double uncorrected; /* the share of an offset that a source leaves */
};

static struct transition transition_over(double dt_s, double time_s)
{
    return (struct transition){uavs_exp(-dt_s / time_s), sqrt(-uavs_expm1(-2 * dt_s / time_s))};
}

/* An infinite time draws each process afresh. */
static struct passage passage_of(struct uavs_self sky, double dt_s)
{
    struct passage passage = {sky, dt_s, .uncorrected = uavs_exp(-dt_s / uavs_get(&sky, RECOVERY))};
    for (size_t c = 0; c < DRIFT_CHANNELS; c++) {
        int time = c == CHANNEL_BAROMETER ? BAROMETER_DRIFT_TIME : GNSS_DRIFT_TIME;
        passage.drifts[c] = transition_over(dt_s, uavs_get(&sky, time));
    }
    for (size_t c = 0; c < NOISE_CHANNELS; c++) {
        passage.noises[c] = transition_over(dt_s, uavs_get(&sky, NOISE_TIME));
    }
    return passage;
}

static void wander(const struct uavs_self *self, int field, int stream,
                   const struct transition *transitions, size_t count)
{
    double normals[NOISE_CHANNELS];
    struct uavs_rng rng = uavs_get_stream(self, stream);
    uavs_rng_normals(&rng, normals, count);
    uavs_put_stream(self, stream, rng);
    for (size_t c = 0; c < count; c++) {
        double *value = uavs_at(self, field, c);
        *value = transitions[c].kept * *value + transitions[c].fresh * normals[c];
    }
}

static void wander_alone(const struct passage *passage, const struct uavs_self *self)
{
    wander(self, EST_DRIFTS, EST_CHANCE, passage->drifts, DRIFT_CHANNELS);
    wander(self, EST_NOISES, EST_CHANCE, passage->noises, NOISE_CHANNELS);
}

static double drift_of(const struct uavs_self *sky, const struct uavs_self *self, size_t channel)
{
    double shared = uavs_get(sky, SHARED);
    return sqrt(shared) * *uavs_at(sky, DRIFTS, channel) +
           sqrt(1 - shared) * *uavs_at(self, EST_DRIFTS, channel);
}

/* On one axis. */
struct error {
    double position_m, velocity_mps;
};

static struct error error_of(const struct uavs_self *sky, const struct uavs_self *self,
                             enum uavs_height_source source, size_t axis)
{
    if (source == UAVS_NO_SOURCE) {
        return (struct error){0};
    }
    bool gnss = source == UAVS_GNSS;
    size_t channel = gnss ? CHANNEL_GNSS + axis : CHANNEL_BAROMETER;
    double drift =
        drift_of(sky, self, channel) - (axis == 2 ? *uavs_at(self, EST_ZEROS, source) : 0);
    double error_m =
        uavs_get(sky, gnss ? GNSS_DRIFT : BAROMETER_DRIFT) * drift +
        uavs_get(sky, gnss ? GNSS_NOISE : BAROMETER_NOISE) * *uavs_at(self, EST_NOISES, channel);
    return (struct error){gnss && axis == 2 ? uavs_get(sky, GNSS_VERTICAL) * error_m : error_m,
                          uavs_get(sky, VELOCITY_NOISE) *
                              *uavs_at(self, EST_NOISES, CHANNEL_VELOCITY + axis)};
}

static enum uavs_height_source source_in_use(const struct uavs_self *self, size_t axis)
{
    return axis == 2                ? (enum uavs_height_source)uavs_get(self, EST_HEIGHT_SOURCE)
           : uavs_is(self, EST_FIX) ? UAVS_GNSS
                                    : UAVS_NO_SOURCE;
}

static enum uavs_height_source best_source(const struct uavs_self *sky,
                                           const struct uavs_self *self, size_t axis)
{
    enum uavs_height_source first =
        axis == 2 ? (enum uavs_height_source)uavs_get(sky, HEIGHT) : UAVS_GNSS;
    enum uavs_height_source second = axis == 2 && first == UAVS_GNSS ? UAVS_BAROMETER : UAVS_GNSS;
    return *uavs_at(self, EST_DENIED, first) == 0    ? first
           : *uavs_at(self, EST_DENIED, second) == 0 ? second
                                                     : UAVS_NO_SOURCE;
}

/* The velocity's error takes a random walk, and the position's is its integral. */
static void reckon(const struct passage *passage, const struct uavs_self *self, struct error *rest)
{
    const double minute_s = 60;
    double dt_s = passage->dt_s, normals[2];
    double spread_mps =
        uavs_get(&passage->sky, DEAD_RECKONING) * sqrt(3 * dt_s / (minute_s * minute_s * minute_s));
    struct uavs_rng rng = uavs_get_stream(self, EST_LUCK);
    uavs_rng_normals(&rng, normals, 2);
    uavs_put_stream(self, EST_LUCK, rng);
    rest->position_m +=
        dt_s * (rest->velocity_mps + spread_mps * (normals[0] / 2 + normals[1] / sqrt(12)));
    rest->velocity_mps += spread_mps * normals[0];
}

static double fade(double error, double share)
{
    const double negligible = 1e-9; /* below this the decay would crawl into subnormals */
    return fabs(error) < negligible ? 0 : error * share;
}

/* The estimate does not jump when its source changes: the difference becomes an offset. */
static void settle_axis(const struct passage *passage, const struct uavs_self *self, size_t axis)
{
    enum uavs_height_source source = source_in_use(self, axis);
    struct error rest = {*uavs_at(self, EST_OFFSET, axis), *uavs_at(self, EST_SLIP, axis)};
    if (source == UAVS_NO_SOURCE) {
        reckon(passage, self, &rest);
    } else {
        rest = (struct error){fade(rest.position_m, passage->uncorrected),
                              fade(rest.velocity_mps, passage->uncorrected)};
    }
    struct error sensed = error_of(&passage->sky, self, source, axis);
    *uavs_at(self, EST_ERROR, axis) = sensed.position_m + rest.position_m;
    *uavs_at(self, EST_VELOCITY_ERROR, axis) = sensed.velocity_mps + rest.velocity_mps;

    enum uavs_height_source best = best_source(&passage->sky, self, axis);
    struct error next = best == source ? sensed : error_of(&passage->sky, self, best, axis);
    *uavs_at(self, EST_OFFSET, axis) = rest.position_m + (sensed.position_m - next.position_m);
    *uavs_at(self, EST_SLIP, axis) = rest.velocity_mps + (sensed.velocity_mps - next.velocity_mps);
}

static void settle(const struct passage *passage, const struct uavs_self *self)
{
    for (size_t axis = 0; axis < 3; axis++) {
        settle_axis(passage, self, axis);
    }
    double error_m = uavs_length(uavs_get3(self, EST_ERROR));
    bool fix = best_source(&passage->sky, self, 0) == UAVS_GNSS;
    if (fix != uavs_is(self, EST_FIX)) {
        uavs_note(self, fix ? "fix-back" : "fix-lost", "its estimate is %.1f m out",
                  uavs_tenths(error_m));
    }
    uavs_put(self, EST_FIX, fix);
    uavs_put(self, EST_HEIGHT_SOURCE, best_source(&passage->sky, self, 2));
    if (!uavs_is(self, NAV_TRUE_GROUNDED)) {
        uavs_increase(self, EST_SAMPLES, 1);
        uavs_increase(self, EST_SQUARES, error_m * error_m);
        uavs_put(self, EST_WORST, uavs_max(uavs_get(self, EST_WORST), error_m));
    }
}

void uavs_sky_admit(const struct uavs_self *estimator)
{
    struct passage passage =
        passage_of(uavs_world_self(estimator->state, estimator->module->world), INFINITY);
    wander_alone(&passage, estimator);
    *uavs_at(estimator, EST_ZEROS, UAVS_GNSS) = drift_of(&passage.sky, estimator, CHANNEL_GNSS + 2);
    *uavs_at(estimator, EST_ZEROS, UAVS_BAROMETER) =
        drift_of(&passage.sky, estimator, CHANNEL_BAROMETER);
    uavs_put(estimator, EST_FIX, true);
    uavs_put(estimator, EST_HEIGHT_SOURCE, uavs_get(&passage.sky, HEIGHT));
    settle(&passage, estimator);
}

static void deny(const struct uavs_batch *estimators, const struct uavs_self *fault)
{
    enum uavs_height_source source =
        uavs_fault_kind_of(fault->module) == UAVS_GNSS_FAULT ? UAVS_GNSS : UAVS_BAROMETER;
    bool everywhere = source == UAVS_BAROMETER || !fault->module->values[FAULT_PLACE].given;
    UAVS_EACH (self, estimators) {
        struct uavs_vec3 away_m =
            uavs_sub(uavs_get3(&self, NAV_TRUE_POSITION), uavs_get3(fault, FAULT_PLACE));
        if (uavs_is_in_spell(fault, self.module->system, uavs_member(&self)) &&
            (everywhere || uavs_length(away_m) <= uavs_get(fault, FAULT_RANGE))) {
            *uavs_at(&self, EST_DENIED, source) = true;
        }
    }
}

static void heed_faults(const struct uavs_batch *estimators)
{
    UAVS_EACH (self, estimators) {
        *uavs_at(&self, EST_DENIED, UAVS_BAROMETER) = *uavs_at(&self, EST_DENIED, UAVS_GNSS) =
            false;
    }
    const struct uavs_graph *graph = estimators->state->graph;
    for (size_t m = 0; m < graph->nmodules; m++) {
        const struct uavs_module *module = graph->modules[m];
        if (module->kind == &uavs_disruption_kind && uavs_fault_strikes_sensors(module)) {
            struct uavs_self fault = uavs_world_self(estimators->state, module);
            if (uavs_is(&fault, FAULT_IN_FORCE)) {
                deny(estimators, &fault);
            }
        }
    }
}

static void start(const struct uavs_self *sky)
{
    struct passage passage = passage_of(*sky, INFINITY);
    wander(sky, DRIFTS, CHANCE, passage.drifts, DRIFT_CHANNELS);
}

static void update(const struct uavs_batch *batch)
{
    struct passage passage = passage_of(uavs_world_self(batch->state, batch->module), batch->dt_s);
    wander(&passage.sky, DRIFTS, CHANCE, passage.drifts, DRIFT_CHANNELS);
    for (size_t i = 0; i < batch->module->nchildren; i++) {
        struct uavs_batch estimators = uavs_batch_of(batch->state, batch->module->children[i]);
        heed_faults(&estimators);
        UAVS_EACH (self, &estimators) {
            wander_alone(&passage, &self);
            settle(&passage, &self);
        }
    }
}

const struct uavs_kind uavs_sky_kind = {
    .name = "sky",
    .help = "the world that gives each estimator its errors",
    UAVS_FIELDS(fields),
    .is_world = true,
    .internal = true,
    .period_s = 0.1,
    .start = start,
    .update = update,
};

/* A vehicle knows where it believed itself to start, and not where it did. */
static void rewire_home(struct uavs_builder *builder, const struct uavs_system *swarm)
{
    for (struct uavs_connection *wire = builder->wires; wire < builder->wires + builder->nwires;
         wire++) {
        if (wire->system == swarm && wire->stock && strcmp(wire->to, "plan.home") == 0) {
            wire->from = "navigation.home";
        }
    }
}

static enum uavs_status equip(struct uavs_builder *builder, struct uavs_module *sky,
                              struct uavs_system *swarm)
{
    struct uavs_module *module = uavs_system_module(swarm, "navigation");
    if (module->kind != &uavs_navigation_kind) {
        return uavs_fail(builder->err, UAVS_EINPUT, sky->where,
                         "%s already has a <navigation>, or a navigation module of its own; say "
                         "with for whose this is",
                         swarm->name);
    }
    int64_t period_ns = module->period_ns;
    UAVS_TRY(uavs_replace_kind(builder, module, &uavs_estimator_kind));
    module->period_ns = period_ns;
    module->world = sky;
    rewire_home(builder, swarm);
    return UAVS_OK;
}

static enum uavs_status build(struct uavs_builder *builder, const struct uavs_node *node)
{
    const struct uavs_graph *graph = &builder->model->graph;
    if (!uavs_node_text(node, "id") && uavs_graph_system(graph, "(sky)")) {
        return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                         "a second <navigation> without an id; give each an id, and a for");
    }
    struct uavs_module *sky;
    UAVS_TRY(uavs_build_world(builder, &uavs_sky_kind, node, &sky));
    const char *whose = sky->values[WHOSE].given ? sky->values[WHOSE].text : "";
    bool used = false;
    for (size_t i = 0; i < graph->nsystems; i++) {
        struct uavs_system *system = graph->systems[i];
        if (uavs_spec_find(builder->spec, "swarm", system->name) &&
            (!*whose || uavs_words_find(whose, system->name) >= 0)) {
            UAVS_TRY(equip(builder, sky, system));
            used = true;
        }
    }
    if (!used && !*whose && builder->nfailed == 0) {
        uavs_warn(builder->err, node->where,
                  "<navigation> changes nothing, as there is no swarm; a twin flies by its log");
    }
    return UAVS_OK;
}

const struct uavs_element uavs_navigation_element = {
    .name = "navigation",
    .help = "makes swarms fly by GNSS and a barometer, with their noise and drift",
    UAVS_FIELDS(fields),
    .top = true,
    .phase = UAVS_LINKS,
    .build = build,
};
