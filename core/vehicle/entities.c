/* <swarm> and <station>: each expands into a system of modules. */
#include "model/place.h"
#include "vehicle/airframe.h"
#include "vehicle/point_mass.h"
#include "vehicle/vocabulary.h"

/* clang-format off */
#define RADIO_ROW \
    "radio", "the radios that it uses", .type = UAVS_REFERENCES, .choices = "radio"
#define CAPABILITIES_ROW \
    "capabilities", "capabilities to add, in order", \
    .type = UAVS_REFERENCES, .choices = "capability"
#define AT_ROW \
    UAVS_AT_ROW("east, north and up; without up, on the ground or at the height"), \
    .fallback = "0 0"
#define HEIGHT_ROW \
    "height", "above the ground, in place of up", .unit = "m", .max = UAVS_FARTHEST_M
#define SPACING_ROW \
    "spacing", "between neighbours in the grid", .unit = "m", .fallback = "5", .max = 1e5
/* clang-format on */

/* <start> and <station> both begin with these. */
enum { AT, LAT, LON, HEIGHT, PLACE_FIELDS };
enum { SPACING = PLACE_FIELDS, HEADING, CHARGE, START_FIELDS };
enum {
    STATION_ID = SPACING + 1,
    STATION_COUNT,
    STATION_RADIO,
    STATION_CAPABILITIES,
    STATION_FIELDS
};
enum { ID, COUNT, MODEL, DYNAMICS, RADIO, CAPABILITIES, SWARM_FIELDS };
enum { AS_BODY, AS_POINT };

static const struct uavs_field start_fields[START_FIELDS] = {
    [AT] = {AT_ROW},
    [LAT] = UAVS_LAT_FIELD,
    [LON] = UAVS_LON_FIELD,
    [HEIGHT] = {HEIGHT_ROW},
    [SPACING] = {SPACING_ROW},
    [HEADING] = {"heading", "where the members face, clockwise from north", .unit = "deg",
                 .fallback = "0", .min = -360, .max = 360},
    [CHARGE] = {"charge", "the share of a full battery that each has", .fallback = "100%",
                .max = 1},
};

static const struct uavs_field station_fields[STATION_FIELDS] = {
    [AT] = {AT_ROW},
    [LAT] = UAVS_LAT_FIELD,
    [LON] = UAVS_LON_FIELD,
    [HEIGHT] = {HEIGHT_ROW},
    [SPACING] = {SPACING_ROW},
    [STATION_ID] = {"id", "its name", .type = UAVS_ID, .required = true},
    [STATION_COUNT] = {"count", "makes it a square grid of stations: ID.0, ID.1 and so on",
                       .type = UAVS_WHOLE, .min = 1, .max = 1e6},
    [STATION_RADIO] = {RADIO_ROW},
    [STATION_CAPABILITIES] = {CAPABILITIES_ROW},
};

static const struct uavs_field swarm_fields[SWARM_FIELDS] = {
    [ID] = {"id", "its name; the members are ID.0, ID.1 and so on", .type = UAVS_ID,
            .required = true},
    [COUNT] = {"count", "how many vehicles", .type = UAVS_WHOLE, .fallback = "1", .min = 1,
               .max = 1e6},
    [MODEL] = {"model", "their airframe", .type = UAVS_REFERENCE, .choices = "airframe",
               .required = true},
    [DYNAMICS] = {"dynamics", "a rigid body, or a point mass, which is quicker to fly",
                  .type = UAVS_CHOICE, .choices = "6dof point-mass", .fallback = "6dof"},
    [RADIO] = {RADIO_ROW},
    [CAPABILITIES] = {CAPABILITIES_ROW},
};

/* Turns lat, lon and height into `at`, and tells whether the grid is to follow the ground. */
static enum uavs_status settle_place(struct uavs_builder *builder, const struct uavs_node *node,
                                     struct uavs_value *values, bool *draped)
{
    const double touching_m = 0.5; /* nobody knows a terrain's height any better */
    bool has_up = values[AT].count > 2;
    if (values[HEIGHT].given && has_up) {
        return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                         "<%s> has both at and height; keep one, or give at two numbers",
                         node->name);
    }
    struct uavs_vec3 place;
    UAVS_TRY(uavs_read_at(builder, node, &values[AT], &values[LAT], &values[LON], &place));
    const struct uavs_site *site = builder->model->graph.site;
    bool hilly = site && site->terrain;
    if (place.z < 0 && !hilly && !builder->lacks_ground) {
        return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                         "<%s> is under the ground; the third number of at is a height, up from 0",
                         node->name);
    }
    *draped = !has_up || (hilly && fabs(uavs_site_height_m(site, place)) <= touching_m);
    values[AT].count = 3;
    values[AT].number[0] = place.x;
    values[AT].number[1] = place.y;
    values[AT].number[2] =
        *draped ? uavs_site_ground_m(site, place) + values[HEIGHT].number[0] : place.z;
    return UAVS_OK;
}

static enum uavs_status compose(struct uavs_builder *builder, const struct uavs_node *node,
                                const char *stock)
{
    UAVS_TRY(uavs_build_system(builder, uavs_node_text(node, "id"), node->where));
    return uavs_build_capabilities(builder, stock);
}

/* A point mass stands in for the body and the cascade's inner stages, whose stock wires lapse. */
static enum uavs_status reduce_to_point(struct uavs_builder *builder)
{
    struct uavs_system *system = builder->system;
    size_t kept = 0;
    for (size_t i = 0; i < system->nmodules; i++) {
        const struct uavs_kind *kind = system->modules[i]->kind;
        if (kind != &uavs_attitude_kind && kind != &uavs_rate_kind) {
            system->modules[kept++] = system->modules[i];
        }
    }
    system->nmodules = kept;
    struct uavs_module *dynamics = uavs_system_module(system, "dynamics");
    return dynamics ? uavs_replace_kind(builder, dynamics, &uavs_point_mass_kind) : UAVS_OK;
}

static enum uavs_status customise(struct uavs_builder *builder, const struct uavs_node *node,
                                  const char *capabilities)
{
    enum uavs_status added = uavs_build_capabilities(builder, capabilities);
    return uavs_first_failure(added, uavs_build_children(builder, node, "module connect"));
}

static enum uavs_status build_station(struct uavs_builder *builder, const struct uavs_node *node)
{
    struct uavs_value values[STATION_FIELDS];
    UAVS_TRY(UAVS_READ(builder, node, station_fields, values));
    UAVS_TRY(compose(builder, node, "fixed"));
    UAVS_TRY(customise(builder, node, values[STATION_CAPABILITIES].text));
    bool draped;
    UAVS_TRY(settle_place(builder, node, values, &draped));
    uavs_offer_value(builder->system, &station_fields[AT], values[AT]);
    if (values[STATION_COUNT].given) {
        builder->system->count = (size_t)values[STATION_COUNT].number[0];
        builder->system->numbered = true;
        uavs_offer_value(builder->system, &station_fields[SPACING], values[SPACING]);
    }
    UAVS_TRY(uavs_pad_settle(builder, node->where, draped, 0));
    return uavs_build_children(builder, node, "camera script");
}

/* The longest sub-step that divides the tick and is no longer than the airframe allows. */
static enum uavs_status choose_substep(struct uavs_builder *builder, double allowed_s)
{
    struct uavs_system *system = builder->system;
    int64_t tick_ns = builder->model->graph.tick_ns;
    int64_t limit_ns = uavs_ns(uavs_max(allowed_s, 1e-9));
    system->substep_ns = builder->model->substep_ns;
    system->single = builder->model->single;
    for (int64_t parts = (tick_ns + limit_ns - 1) / limit_ns;
         system->substep_ns == 0 && parts <= UAVS_MOST_SUBSTEPS; parts++) {
        system->substep_ns = tick_ns % parts == 0 ? tick_ns / parts : 0;
    }
    if (system->substep_ns == 0) {
        return uavs_fail(builder->err, UAVS_EINPUT, system->where,
                         "the clock's step cannot be cut into at most %d equal sub-steps of %g ms "
                         "or less, which %s needs; use a shorter, rounder step",
                         UAVS_MOST_SUBSTEPS, uavs_seconds(limit_ns) * 1e3, system->name);
    }
    if (builder->model->substep_ns == 0 && 4 * system->substep_ns < limit_ns &&
        system->substep_ns < tick_ns) {
        uavs_warn(builder->err, system->where,
                  "the clock's step divides only into sub-steps of %g ms, so %s will be slow to "
                  "fly; use a rounder step, or give a substep",
                  uavs_seconds(system->substep_ns) * 1e3, system->name);
    }
    return UAVS_OK;
}

static double period_of(const struct uavs_builder *builder, const char *id)
{
    const struct uavs_system *system = builder->system;
    const struct uavs_module *module = uavs_system_module(system, id);
    int64_t asked_ns = !module             ? 0
                       : module->period_ns ? module->period_ns
                                           : uavs_ns(module->kind->period_s);
    return uavs_seconds(
        uavs_fit_period(asked_ns, system->substep_ns, builder->model->graph.tick_ns));
}

static void offer_figures(struct uavs_system *system, const struct uavs_airframe *frame)
{
    for (size_t f = FRAME_MASS; f < FRAME_FIGURES; f++) {
        if (frame->values[f].count > 0) {
            uavs_offer_value(system, &uavs_airframe_element.fields[f], frame->values[f]);
        }
    }
    uavs_offer_value(system, &uavs_point_mass_kind.fields[POINT_ASSUMED_MASS],
                     frame->values[FRAME_MASS]);
}

static enum uavs_status fit_airframe(struct uavs_builder *builder, const char *id,
                                     struct uavs_airframe *frame)
{
    const double rate_loop_s = 0.01, point_step_s = 0.05; /* the longest default sub-steps */
    const struct uavs_node *node = uavs_spec_find(builder->spec, "airframe", id);
    UAVS_TRY(node ? uavs_airframe_read(builder, node, frame) : UAVS_EINPUT);
    offer_figures(builder->system, frame);
    const struct uavs_module *dynamics = uavs_system_module(builder->system, "dynamics");
    bool point = dynamics && dynamics->kind == &uavs_point_mass_kind;
    bool stock = point || (dynamics && dynamics->kind == &uavs_dynamics_kind);
    double allowed_s = stock ? uavs_longest_step_s(dynamics) : uavs_figure(frame, FRAME_MOTOR_LAG);
    UAVS_TRY(choose_substep(builder, uavs_min(allowed_s, point ? point_step_s : rate_loop_s)));
    /* A point mass responds as the inner stages would at their usual period. */
    uavs_airframe_tune(frame,
                       (struct uavs_periods){period_of(builder, "position"),
                                             point ? rate_loop_s : period_of(builder, "attitude"),
                                             point ? rate_loop_s : period_of(builder, "rate")});
    offer_figures(builder->system, frame);
    return UAVS_OK;
}

static enum uavs_status place_swarm(struct uavs_builder *builder, const struct uavs_node *swarm,
                                    double radius_m)
{
    const struct uavs_node absent = {.name = "start", .where = swarm->where};
    const struct uavs_node *node = uavs_node_child(swarm, "start");
    struct uavs_value values[START_FIELDS];
    node = node ? node : &absent;
    UAVS_TRY(UAVS_READ(builder, node, start_fields, values));
    bool draped;
    UAVS_TRY(settle_place(builder, node, values, &draped));
    const struct uavs_node *join = uavs_node_child(swarm, "join");
    bool in_turn = join && uavs_node_text(join, "every");
    if (builder->system->count > 1 && !in_turn && values[SPACING].number[0] <= 2 * radius_m) {
        return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                         "the members of %s would start in collision, as each is %.2f m across; "
                         "give <start> a larger spacing",
                         builder->system->name, 2 * radius_m);
    }
    static const int offered[] = {AT, SPACING, HEADING, CHARGE};
    for (size_t i = 0; i < UAVS_COUNT(offered); i++) {
        uavs_offer_value(builder->system, &start_fields[offered[i]], values[offered[i]]);
    }
    return uavs_pad_settle(builder, node->where, draped, radius_m);
}

static enum uavs_status warn_of_doubts(struct uavs_builder *builder, const struct uavs_node *node)
{
    const int64_t coarse_ns = UAVS_NS_PER_S; /* a turn then strays by about a vehicle's radius */
    const struct uavs_graph *graph = &builder->model->graph;
    if (graph->tick_ns > coarse_ns && uavs_node_child(node, "plan")) {
        uavs_warn(builder->err, uavs_node_child(builder->spec->root, "clock")->where,
                  "with a step over 1 s, gusts are coarse and a collision in a turn can be missed; "
                  "shorten it");
    }
    return uavs_pad_warn_of_overlap(builder, node->where);
}

static enum uavs_status build_swarm(struct uavs_builder *builder, const struct uavs_node *node)
{
    struct uavs_value values[SWARM_FIELDS];
    struct uavs_airframe frame = {0};
    UAVS_TRY(UAVS_READ(builder, node, swarm_fields, values));
    UAVS_TRY(compose(builder, node, "multirotor"));
    UAVS_TRY(values[DYNAMICS].number[0] == AS_POINT ? reduce_to_point(builder) : UAVS_OK);
    UAVS_TRY(customise(builder, node, values[CAPABILITIES].text));
    builder->system->count = (size_t)values[COUNT].number[0];
    builder->system->numbered = true;
    UAVS_TRY(uavs_build_children(builder, node, "join"));
    enum uavs_status status = fit_airframe(builder, values[MODEL].text, &frame);
    status =
        uavs_first_failure(status, place_swarm(builder, node, uavs_figure(&frame, FRAME_RADIUS)));
    if (status == UAVS_OK) {
        status = warn_of_doubts(builder, node);
    }
    status = uavs_first_failure(status, uavs_build_children(builder, node, "plan"));
    return uavs_first_failure(
        status, uavs_build_children(builder, node, "planner rangefinder camera script"));
}

const struct uavs_element uavs_swarm_element = {
    .name = "swarm",
    .help = "vehicles of one airframe that share a plan",
    UAVS_FIELDS(swarm_fields),
    .children = "start join plan planner rangefinder camera script scatter module connect",
    .top = true,
    .phase = UAVS_ENTITIES,
    .build = build_swarm,
};

const struct uavs_element uavs_start_element = {
    .name = "start",
    .help = "the square grid that a swarm starts on: on the ground, or in a hover above it",
    UAVS_FIELDS(start_fields),
    .once = true,
};

const struct uavs_element uavs_station_element = {
    .name = "station",
    .help = "a fixed place, or a grid of them, that can send and receive",
    UAVS_FIELDS(station_fields),
    .children = "camera script scatter module connect",
    .top = true,
    .phase = UAVS_ENTITIES,
    .build = build_station,
};
