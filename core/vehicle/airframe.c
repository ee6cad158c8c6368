#include "vehicle/airframe.h"

#include "vehicle/flight.h"
#include "vehicle/vocabulary.h"

static const struct uavs_field fields[FRAME_FIGURES] = {
    [FRAME_ID] = {"id", "what a swarm's model calls it", .type = UAVS_ID, .required = true},
    [FRAME_BASE] = {"base", "an airframe that supplies the figures not given here",
                    .type = UAVS_REFERENCE, .choices = "airframe"},
    [FRAME_MASS] = {UAVS_MASS_ROW},
    [FRAME_INERTIA] = {UAVS_INERTIA_ROW},
    [FRAME_ROTORS] = {"rotors", "how many stand evenly around the centre", .type = UAVS_CHOICE,
                      .choices = "4 6 8", .fallback = "4"},
    [FRAME_ARM] = {"arm", "their distance from the centre; or give rotor-x, -y and -spin",
                   .unit = "m", .min = 1e-3, .max = 100},
    [FRAME_ROTOR_X] = {UAVS_ROTOR_X_ROW},
    [FRAME_ROTOR_Y] = {UAVS_ROTOR_Y_ROW},
    [FRAME_ROTOR_SPIN] = {UAVS_ROTOR_SPIN_ROW},
    [FRAME_ROTOR_RADIUS] = {"rotor-radius", "half a propeller's diameter", .unit = "m",
                            .fallback = "0", .max = 100},
    [FRAME_RADIUS] = {"radius", "of the sphere that collides; by default it reaches the rotor tips",
                      .unit = "m", .min = 1e-3, .max = 1e3},
    [FRAME_THRUST_COEFFICIENT] = {UAVS_THRUST_COEFFICIENT_ROW},
    [FRAME_TORQUE_RATIO] = {UAVS_TORQUE_RATIO_ROW},
    [FRAME_MAX_ROTOR_SPEED] = {UAVS_MAX_ROTOR_SPEED_ROW},
    [FRAME_MOTOR_LAG] = {UAVS_MOTOR_LAG_ROW},
    [FRAME_ROTOR_DRAG] = {UAVS_ROTOR_DRAG_ROW},
    [FRAME_AXIAL_DRAG] = {UAVS_AXIAL_DRAG_ROW},
    [FRAME_BODY_DRAG] = {UAVS_BODY_DRAG_ROW},
    [FRAME_CRASH_SPEED] = {UAVS_CRASH_SPEED_ROW},
    [FRAME_BATTERY] = {UAVS_BATTERY_ROW},
    [FRAME_ENDURANCE] = {"endurance", "how long this airframe hovers; calibrates power-coefficient",
                         .unit = "s", .min = 1, .max = 1e7},
    [FRAME_HOVER_POWER] = {"hover-power",
                           "what this airframe draws in a hover; calibrates likewise", .unit = "W",
                           .min = 1e-3, .max = 1e7},
    [FRAME_POWER_COEFFICIENT] = {UAVS_POWER_COEFFICIENT_ROW},
    [FRAME_MAX_TILT] = {UAVS_MAX_TILT_ROW},
    [FRAME_MAX_LIFT] = {UAVS_MAX_LIFT_ROW},
    [FRAME_MAX_RATE] = {UAVS_MAX_RATE_ROW},
    [FRAME_DRAG_GAINS] = {UAVS_DRAG_GAINS_ROW},
    [FRAME_POSITION_GAIN] = {UAVS_POSITION_GAIN_ROW},
    [FRAME_VELOCITY_GAINS] = {UAVS_VELOCITY_GAINS_ROW},
    [FRAME_ATTITUDE_GAINS] = {UAVS_ATTITUDE_GAINS_ROW},
    [FRAME_RATE_GAINS] = {UAVS_RATE_GAINS_ROW},
    [FRAME_YAW_RATE_GAINS] = {UAVS_YAW_RATE_GAINS_ROW},
};

static struct uavs_value derived(double number)
{
    return (struct uavs_value){.given = true, .count = 1, .number = {number}};
}

/* An X: the first rotor is just left of the nose, and neighbours spin opposite ways. */
static void place_rotors(struct uavs_airframe *frame, size_t count)
{
    struct uavs_value *lists = &frame->values[FRAME_ROTOR_X];
    for (size_t r = 0; r < count; r++) {
        double angle = UAVS_PI * (double)(2 * r + 1) / (double)count;
        const double place[3] = {uavs_figure(frame, FRAME_ARM) * uavs_cos(angle),
                                 uavs_figure(frame, FRAME_ARM) * uavs_sin(angle), r % 2 ? 1 : -1};
        for (size_t i = 0; i < 3; i++) {
            lists[i].given = true;
            lists[i].count = count;
            lists[i].number[r] = place[i];
        }
    }
}

static enum uavs_status settle_rotors(struct uavs_builder *builder, const struct uavs_node *node,
                                      const struct uavs_value *own, struct uavs_airframe *frame)
{
    bool regular = own[FRAME_ARM].given || own[FRAME_ROTORS].given;
    bool listed =
        own[FRAME_ROTOR_X].given || own[FRAME_ROTOR_Y].given || own[FRAME_ROTOR_SPIN].given;
    if ((regular && listed) ||
        (regular ? !frame->values[FRAME_ARM].given : !frame->values[FRAME_ROTOR_X].given)) {
        return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                         "airframe %s needs either arm (and rotors), or rotor-x, rotor-y and "
                         "rotor-spin",
                         own[FRAME_ID].text);
    }
    if (regular) {
        size_t inherited = frame->values[FRAME_ROTOR_X].count;
        size_t chosen = 4 + 2 * (size_t)own[FRAME_ROTORS].number[0];
        place_rotors(frame, own[FRAME_ROTORS].given || !inherited ? chosen : inherited);
    }
    return UAVS_OK;
}

/* `cubes` is the sum of the cubes of the rotors' speeds in a hover. */
static enum uavs_status settle_power(struct uavs_builder *builder, const struct uavs_node *node,
                                     const struct uavs_value *own, struct uavs_airframe *frame,
                                     double cubes)
{
    if (own[FRAME_ENDURANCE].given + own[FRAME_HOVER_POWER].given +
            own[FRAME_POWER_COEFFICIENT].given >
        1) {
        return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                         "airframe %s gives its power twice; keep one of endurance, hover-power "
                         "and power-coefficient",
                         own[FRAME_ID].text);
    }
    if (own[FRAME_ENDURANCE].given) {
        frame->values[FRAME_HOVER_POWER] =
            derived(uavs_figure(frame, FRAME_BATTERY) / uavs_figure(frame, FRAME_ENDURANCE));
    }
    /* A derived airframe inherits the coefficient, so that a payload costs endurance. */
    if (own[FRAME_ENDURANCE].given || own[FRAME_HOVER_POWER].given) {
        frame->values[FRAME_POWER_COEFFICIENT] =
            derived(uavs_figure(frame, FRAME_HOVER_POWER) / cubes);
    }
    if (!frame->values[FRAME_POWER_COEFFICIENT].given) {
        return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                         "airframe %s needs endurance or hover-power, or a base that has one",
                         own[FRAME_ID].text);
    }
    return UAVS_OK;
}

/* Finds each rotor's share of a hover, and from that the margins and the power. */
static enum uavs_status settle_hover(struct uavs_builder *builder, const struct uavs_node *node,
                                     const struct uavs_value *own, struct uavs_airframe *frame)
{
    struct uavs_flight flight;
    UAVS_TRY(
        uavs_flight_geometry(&flight, &frame->values[FRAME_ROTOR_X], node->where, builder->err));
    double coefficient = uavs_figure(frame, FRAME_THRUST_COEFFICIENT);
    double top_speed = uavs_figure(frame, FRAME_MAX_ROTOR_SPEED);
    double most_n = coefficient * top_speed * top_speed;
    double cubes = 0;
    frame->hover_speeds_rad_s = 0;
    frame->thrust_to_weight = frame->agility_rad_s2 = INFINITY;
    for (size_t r = 0; r < flight.nrotors; r++) {
        double hover_n = flight.mixer[r][0] * uavs_figure(frame, FRAME_MASS) * UAVS_GRAVITY_MPS2;
        double spare_n = uavs_min(hover_n, most_n - hover_n);
        double speed = sqrt(hover_n / coefficient);
        cubes += speed * speed * speed;
        frame->hover_speeds_rad_s += speed;
        frame->thrust_to_weight = uavs_min(frame->thrust_to_weight, most_n / hover_n);
        for (size_t axis = 0; axis < 2; axis++) {
            double cost =
                fabs(flight.mixer[r][axis + 1]) * frame->values[FRAME_INERTIA].number[axis];
            frame->agility_rad_s2 = uavs_min(spare_n / cost, frame->agility_rad_s2);
        }
    }
    return settle_power(builder, node, own, frame, cubes);
}

static enum uavs_status check_complete(struct uavs_builder *builder, const struct uavs_node *node,
                                       const struct uavs_airframe *frame)
{
    static const enum uavs_frame_figure needed[] = {
        FRAME_MASS, FRAME_INERTIA, FRAME_THRUST_COEFFICIENT, FRAME_MAX_ROTOR_SPEED, FRAME_BATTERY};
    enum uavs_status status = UAVS_OK;
    for (size_t i = 0; i < UAVS_COUNT(needed); i++) {
        if (!frame->values[needed[i]].given) {
            status = uavs_fail(builder->err, UAVS_EINPUT, node->where,
                               "airframe %s needs %s (%s), or a base that has it",
                               frame->values[FRAME_ID].text, fields[needed[i]].name,
                               fields[needed[i]].help);
        }
    }
    return status;
}

/* For other propellers. By momentum theory, power goes as thrust^1.5 over the rotor's radius. */
static void rescale_power(struct uavs_airframe *base, const struct uavs_value *own)
{
    double *coefficient = base->values[FRAME_POWER_COEFFICIENT].number;
    if (own[FRAME_THRUST_COEFFICIENT].given) {
        double ratio =
            own[FRAME_THRUST_COEFFICIENT].number[0] / uavs_figure(base, FRAME_THRUST_COEFFICIENT);
        *coefficient *= ratio * sqrt(ratio);
    }
    if (own[FRAME_ROTOR_RADIUS].number[0] > 0 && uavs_figure(base, FRAME_ROTOR_RADIUS) > 0) {
        *coefficient *= uavs_figure(base, FRAME_ROTOR_RADIUS) / own[FRAME_ROTOR_RADIUS].number[0];
    }
}

/* An airframe may take the id of the library's one that it is based on. */
static const struct uavs_node *find_base(const struct uavs_spec *spec, const struct uavs_node *node,
                                         const char *id)
{
    const struct uavs_node *base = uavs_spec_find(spec, "airframe", id);
    const struct uavs_node *built_in =
        uavs_spec_find(&(struct uavs_spec){.library = spec->library}, "airframe", id);
    return base == node && built_in ? built_in : base;
}

static enum uavs_status inherit(struct uavs_builder *builder, const struct uavs_node *node,
                                const struct uavs_node *first, struct uavs_airframe *frame,
                                int depth)
{
    enum { DEEPEST = 32 };
    struct uavs_value own[FRAME_FIGURES];
    UAVS_TRY(UAVS_READ(builder, node, fields, own));
    bool has_base = own[FRAME_BASE].given && *own[FRAME_BASE].text;
    if (has_base) {
        const struct uavs_node *base = find_base(builder->spec, node, own[FRAME_BASE].text);
        if (base == first || depth == DEEPEST) {
            return uavs_fail(
                builder->err, UAVS_EINPUT, first->where,
                "the bases of airframe %s form a cycle; end them at one without a base",
                uavs_node_text(first, "id"));
        }
        UAVS_TRY(base ? inherit(builder, base, first, frame, depth + 1) : UAVS_EINPUT);
    }
    if (has_base) {
        rescale_power(frame, own);
    }
    for (size_t f = 0; f < FRAME_FIGURES; f++) {
        if (own[f].given || !has_base) {
            frame->values[f] = own[f];
        }
    }
    enum uavs_status complete = check_complete(builder, node, frame);
    UAVS_TRY(uavs_first_failure(complete, settle_rotors(builder, node, own, frame)));
    return settle_hover(builder, node, own, frame);
}

enum uavs_status uavs_airframe_read(struct uavs_builder *builder, const struct uavs_node *node,
                                    struct uavs_airframe *frame)
{
    const double least_margin = 1.02, easy_margin = 1.2;
    UAVS_TRY(inherit(builder, node, node, frame, 0));
    const char *id = frame->values[FRAME_ID].text;
    if (frame->thrust_to_weight < least_margin) {
        return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                         "airframe %s cannot fly: its full thrust is %.2f times its weight; lower "
                         "its mass, or raise max-rotor-speed or thrust-coefficient",
                         id, frame->thrust_to_weight);
    }
    if (frame->thrust_to_weight < easy_margin) {
        uavs_warn(builder->err, node->where,
                  "the full thrust of airframe %s is only %.2f times its weight; expect it to "
                  "climb slowly and lose to the wind",
                  id, frame->thrust_to_weight);
    }
    if (!frame->values[FRAME_RADIUS].given) {
        double reach_m = 0;
        for (size_t r = 0; r < frame->values[FRAME_ROTOR_X].count; r++) {
            struct uavs_vec3 hub = {frame->values[FRAME_ROTOR_X].number[r],
                                    frame->values[FRAME_ROTOR_Y].number[r], 0};
            reach_m = uavs_max(reach_m, uavs_length(hub));
        }
        frame->values[FRAME_RADIUS] = derived(reach_m + uavs_figure(frame, FRAME_ROTOR_RADIUS));
    }
    return UAVS_OK;
}

/* An airframe adds nothing by itself, but its errors are reported even if no swarm flies it. */
static enum uavs_status build(struct uavs_builder *builder, const struct uavs_node *node)
{
    struct uavs_airframe frame;
    return uavs_airframe_read(builder, node, &frame);
}

const struct uavs_element uavs_airframe_element = {
    .name = "airframe",
    .help = "a multirotor's figures; limits and gains that are not given follow from them",
    UAVS_FIELDS(fields),
    .children = "source",
    .top = true,
    .build = build,
};

static const struct uavs_field source_fields[] = {
    {"for", "the attributes that it vouches for", .type = UAVS_TEXT, .required = true},
    {"status", "what kind of figure they are", .type = UAVS_CHOICE,
     .choices = "measured maker model derived calibrated estimate assumed", .required = true},
    {"text", "where they come from, or how they were estimated", .type = UAVS_TEXT},
};

const struct uavs_element uavs_source_element = {
    .name = "source",
    .help = "where some of an airframe's figures come from; it changes no result",
    UAVS_FIELDS(source_fields),
};
