/* <scenario>, <clock> and <origin>: what holds for a whole run. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "model/builder.h"
#include "model/elements.h"
#include "model/runner.h"
#include "model/value.h"

enum { VERSION, NAME, SEED, SCENARIO_FIELDS };

static const struct uavs_field scenario_fields[] = {
    [VERSION] = {"version", "of the scenario format", .type = UAVS_CHOICE, .choices = "1",
                 .fallback = "1"},
    [NAME] = {"name", "a title for summaries", .type = UAVS_TEXT, .fallback = "scenario"},
    [SEED] = {"seed", "a whole number that all randomness follows from; --seed overrides it",
              .type = UAVS_TEXT, .fallback = "1"},
};

static enum uavs_status read_seed(struct uavs_params *params, const struct uavs_node *node,
                                  struct uavs_text *text, uint64_t *seed, struct uavs_error *err)
{
    struct uavs_value value;
    bool drawn = false;
    UAVS_TRY(uavs_value_read(params, node, &scenario_fields[SEED], &value, text, &drawn, err));
    char *end;
    errno = 0;
    *seed = strtoull(value.text, &end, 10);
    if (drawn || *value.text < '0' || *value.text > '9' || *end || errno) {
        return uavs_fail(
            err, UAVS_EINPUT, node->where,
            "<scenario> seed=\"%s\" is not a seed; give a fixed whole number from 0 to "
            "2^64 - 1",
            uavs_node_text(node, "seed"));
    }
    return UAVS_OK;
}

enum uavs_status uavs_spec_seed(const struct uavs_spec *spec, uint64_t *seed,
                                struct uavs_error *err)
{
    struct uavs_params params;
    struct uavs_text text = {0};
    enum uavs_status status = uavs_params_open(&params, spec, err);
    if (status == UAVS_OK) {
        status = read_seed(&params, spec->root, &text, seed, err);
    }
    uavs_text_free(&text);
    uavs_params_free(&params);
    return status;
}

static enum uavs_status build_scenario(struct uavs_builder *builder, const struct uavs_node *node)
{
    struct uavs_value values[SCENARIO_FIELDS];
    uint64_t seed;
    UAVS_TRY(UAVS_READ(builder, node, scenario_fields, values));
    builder->model->layout.name = values[NAME].text;
    return read_seed(builder->params, node, &builder->scratch, &seed, builder->err);
}

const struct uavs_element uavs_scenario_element = {
    .name = "scenario",
    .help = "the root of a scenario file",
    UAVS_FIELDS(scenario_fields),
    .build = build_scenario,
};

enum { STEP, SUBSTEP, DURATION, UNTIL, PRECISION, CLOCK_FIELDS };

static const struct uavs_field clock_fields[] = {
    [STEP] = {"step", "the tick, at which worlds update and events see the vehicles", .unit = "s",
              .fallback = "10ms", .min = 1e-6, .max = 3600},
    [SUBSTEP] = {"substep",
                 "the flight integrator's step, which divides the step; by default what "
                 "each airframe needs",
                 .unit = "s", .min = 1e-6, .max = 3600},
    [DURATION] = {"duration", "how long a run lasts at most; by default 60s, or 1h until done",
                  .unit = "s", .min = 1e-6, .max = UAVS_LONGEST_TIME_S},
    [UNTIL] = {"until", "with \"done\", a run ends as soon as every plan has", .type = UAVS_CHOICE,
               .choices = "duration done", .fallback = "duration"},
    [PRECISION] = {"precision", "of a rigid body's sub-steps; single is quicker to fly",
                   .type = UAVS_CHOICE, .choices = "double single", .fallback = "double"},
};

static enum uavs_status build_clock(struct uavs_builder *builder, const struct uavs_node *node)
{
    const double minute_s = 60, hour_s = 3600;
    struct uavs_value values[CLOCK_FIELDS];
    UAVS_TRY(UAVS_READ(builder, node, clock_fields, values));
    struct uavs_model *model = builder->model;
    int64_t tick_ns = uavs_ns(values[STEP].number[0]);
    int64_t substep_ns = uavs_ns(values[SUBSTEP].number[0]);
    /* 1/60 s is four times 1/240 s, though not once each is rounded to nanoseconds. */
    double parts = substep_ns > 0 ? values[STEP].number[0] / values[SUBSTEP].number[0] : 0;
    if (parts > 0 && fabs(parts - rint(parts)) < 1e-9 * parts) {
        tick_ns = substep_ns * (int64_t)rint(parts);
    }
    model->graph.tick_ns = tick_ns;
    model->duration_given = values[DURATION].given;
    model->until_done = values[UNTIL].number[0] != 0;
    model->single = values[PRECISION].number[0] != 0;
    model->duration_ns = uavs_ns(values[DURATION].given ? values[DURATION].number[0]
                                 : model->until_done    ? hour_s
                                                        : minute_s);
    if (substep_ns > 0 && tick_ns % substep_ns != 0) {
        return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                         "<clock> substep=\"%s\" does not divide the step of %s; make the step a "
                         "whole number of sub-steps",
                         values[SUBSTEP].text, values[STEP].text);
    }
    model->substep_ns = substep_ns;
    return UAVS_OK;
}

const struct uavs_element uavs_clock_element = {
    .name = "clock",
    .help = "how time is sliced, and when a run ends",
    UAVS_FIELDS(clock_fields),
    .top = true,
    .once = true,
    .implied = true,
    .fixed = true,
    .build = build_clock,
};

enum { LAT, LON, ALT, ORIGIN_FIELDS };

static const struct uavs_field origin_fields[] = {
    [LAT] = {"lat", "latitude, WGS-84", .unit = "deg", .required = true, .min = -90, .max = 90},
    [LON] = {"lon", "longitude", .unit = "deg", .required = true, .min = -360, .max = 360},
    [ALT] = {"alt", "altitude of the ground", .unit = "m", .fallback = "0", .min = -1e4,
             .max = 1e5},
};

static enum uavs_status build_origin(struct uavs_builder *builder, const struct uavs_node *node)
{
    struct uavs_value values[ORIGIN_FIELDS];
    UAVS_TRY(UAVS_READ(builder, node, origin_fields, values));
    struct uavs_layout *layout = &builder->model->layout;
    layout->has_origin = true;
    layout->origin =
        (struct uavs_geodetic){values[LAT].number[0], values[LON].number[0], values[ALT].number[0]};
    return UAVS_OK;
}

const struct uavs_element uavs_origin_element = {
    .name = "origin",
    .help = "where on Earth the point 0 0 0 is",
    UAVS_FIELDS(origin_fields),
    .top = true,
    .once = true,
    .fixed = true,
    .build = build_origin,
};
