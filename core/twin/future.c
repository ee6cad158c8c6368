/* A twin's flight once the log has ended: setpoints, through the fitted response. */
#include "places/site.h"
#include "twin/fit/fit.h"
#include "twin/sync.h"
#include "vehicle/flight.h"

/* Under a vehicle that flies lower than home, where the ground is unknown. */
#define CLEARANCE_M 2

/* The most thrust without a torque about any axis is a linear programme. By duality it is the
 * least, over all prices p of the three torques, of the sum of health max(0, 1 - p . lever), and
 * that is reached where three terms are just 0. */
static double balanced_thrust(const struct uavs_build *build, const double *health)
{
    const double singular = 1e-12;
    const struct uavs_vec3 *levers = build->levers;
    size_t n = (size_t)build->nrotors;
    double least = 0;
    for (size_t r = 0; r < n; r++) {
        least += health[r];
    }
    for (size_t triple = 0; triple < n * n * n; triple++) {
        size_t a = triple / (n * n), b = triple / n % n, c = triple % n;
        if (a >= b || b >= c) {
            continue;
        }
        struct uavs_vec3 normal =
            uavs_cross(uavs_sub(levers[b], levers[a]), uavs_sub(levers[c], levers[a]));
        double volume = uavs_dot(normal, levers[a]);
        if (fabs(volume) < singular) {
            continue;
        }
        double bound = 0;
        for (size_t r = 0; r < n; r++) {
            bound += health[r] * uavs_max(0, 1 - uavs_dot(normal, levers[r]) / volume);
        }
        least = uavs_min(least, bound);
    }
    return least;
}

void uavs_future_limit_lift(const struct uavs_self *self, const struct uavs_build *build)
{
    double health[UAVS_MOST_ROTORS] = {0};
    bool sound = true;
    for (size_t r = 0; r < (size_t)build->nrotors; r++) {
        health[r] = *uavs_at(self, FIT_ROTOR_HEALTH, r);
        sound = sound && health[r] == 1;
    }
    double share = sound ? 1 : balanced_thrust(build, health) / build->nrotors;
    uavs_put(self, FIT_LIFT, share * build->thrust_to_weight * UAVS_GRAVITY_MPS2);
}

static struct uavs_vec3 draw_vector(struct uavs_rng *rng, double deviation)
{
    double normals[3];
    uavs_rng_normals(rng, normals, UAVS_COUNT(normals));
    return uavs_scale((struct uavs_vec3){normals[0], normals[1], normals[2]}, deviation);
}

/* A log's heights and a map's seldom agree, so a future takes only the terrain's shape. Its ground
 * is footing.ground_m above the terrain, and it meets that at `floor` above the terrain. */
static double terrain_m(const struct uavs_self *self, struct uavs_vec3 place_m)
{
    return uavs_site_ground_m(self->state->graph->site, place_m);
}

double uavs_response_rise_m(const struct uavs_self *self, struct uavs_vec3 place_m)
{
    return uavs_fit_of(self)->footing.ground_m + terrain_m(self, place_m) -
           uavs_get(self, FIT_GROUND);
}

void uavs_response_clear_way(const struct uavs_self *self, double height_m)
{
    double floor_m = uavs_fit_of(self)->footing.ground_m + height_m - CLEARANCE_M;
    uavs_put(self, FIT_FLOOR, uavs_min(floor_m, uavs_get(self, FIT_FLOOR)));
}

void uavs_response_disable(const struct uavs_self *self)
{
    uavs_put(self, FIT_DISABLED, true);
}

/* A flight's heights count from home, so that a return from a valley climbs back to it. */
static void settle_ground(const struct uavs_self *self, struct uavs_footing *footing)
{
    const struct uavs_site *site = self->state->graph->site;
    bool has_terrain = site && site->terrain, flies = footing->flying != 0;
    bool is_low = uavs_get(self, FIT_GROUND) < footing->home_m;
    struct uavs_vec3 position_m = uavs_get3(self, FIT_POSITION), known_m = position_m;
    if (flies) {
        uavs_put(self, FIT_GROUND, footing->home_m);
    }
    if (flies && has_terrain) {
        struct uavs_self twin = uavs_sibling(self, uavs_fleet_of(self)->sync);
        known_m = uavs_get3(&twin, SYNC_HOME);
    }
    footing->ground_m = uavs_get(self, FIT_GROUND) - terrain_m(self, known_m);
    uavs_put(self, FIT_FLOOR, footing->ground_m);
    double height_m = position_m.z - terrain_m(self, position_m) - footing->ground_m;
    if (flies && (has_terrain ? height_m < UAVS_TOUCHING_M : is_low)) {
        uavs_response_clear_way(self, height_m);
    }
}

static void draw_state(const struct uavs_self *self, const struct uavs_fit *fit,
                       struct uavs_rng *rng)
{
    const double least_height_m = 0.1; /* a vehicle in flight stays in flight */
    double unheard_s = uavs_max(0, uavs_seconds(self->now_ns) - fit->motion.time_s);
    double radius_m = uavs_outlook_radius_m(&fit->outlook, &fit->motion, unheard_s);
    double growth_mps = uavs_outlook_radius_m(&fit->outlook, &fit->motion, 1);
    struct uavs_vec3 shift_m = draw_vector(rng, radius_m / UAVS_DEVIATIONS_IN_RADIUS);
    struct uavs_vec3 push_mps = draw_vector(rng, growth_mps / UAVS_DEVIATIONS_IN_RADIUS);
    if (uavs_is(self, FIT_GROUNDED)) {
        return;
    }
    /* Multirotors hold their height far better than their course. */
    const double vertical_share = 0.3;
    shift_m.z *= vertical_share;
    push_mps.z *= vertical_share;
    struct uavs_vec3 position_m = uavs_add(uavs_get3(self, FIT_POSITION), shift_m);
    position_m.z = uavs_max(position_m.z, uavs_get(self, FIT_FLOOR) + terrain_m(self, position_m) +
                                              least_height_m);
    uavs_fit_place(self, position_m, uavs_add(uavs_get3(self, FIT_VELOCITY), push_mps));
}

static void draw_level(const struct uavs_self *self, struct uavs_power *power, struct uavs_rng *rng)
{
    double before = uavs_power_level(power);
    uavs_belief_draw(&power->charge, rng);
    double level = uavs_get(self, FIT_LEVEL) + uavs_power_level(power) - before;
    uavs_put(self, FIT_LEVEL, uavs_clamp(level, 0, uavs_get(self, FIT_CHARGE_CAP)));
}

/* Every future takes the same number of draws, so that its luck is the same in every branch. */
void uavs_future_draw(const struct uavs_self *self, struct uavs_fit *fit)
{
    struct uavs_rng rng = uavs_get_stream(self, FIT_LUCK);
    settle_ground(self, &fit->footing);
    draw_state(self, fit, &rng);
    uavs_belief_draw(&fit->loop.belief, &rng);
    uavs_belief_draw(&fit->drag.belief, &rng);
    uavs_belief_draw(&fit->power.draw, &rng);
    draw_level(self, &fit->power, &rng);
    double spare = uavs_exp(draw_vector(&rng, UAVS_PRIOR_SPARE_LIFT_SPREAD).x);
    fit->build.thrust_to_weight = 1 + (fit->build.thrust_to_weight - 1) * spare;
    uavs_put_stream(self, FIT_LUCK, rng);
    uavs_future_limit_lift(self, &fit->build);

    double yaw_w = *uavs_at(self, FIT_ATTITUDE, 0), yaw_z = *uavs_at(self, FIT_ATTITUDE, 3);
    double size = sqrt(yaw_w * yaw_w + yaw_z * yaw_z);
    *uavs_at(self, FIT_FACING, 0) = size > 0 ? yaw_w / size : 1;
    *uavs_at(self, FIT_FACING, 1) = size > 0 ? yaw_z / size : 0;
}

/* Faces as it did at the fork, and leans by the shortest arc to the thrust. */
static void lean(const struct uavs_self *self, struct uavs_vec3 thrust, double size)
{
    double halfway = size > 0 ? size + thrust.z : 1;
    double scale = 1 / sqrt(thrust.x * thrust.x + thrust.y * thrust.y + halfway * halfway);
    double cosine = scale * *uavs_at(self, FIT_FACING, 0);
    double sine = scale * *uavs_at(self, FIT_FACING, 1);
    *uavs_at(self, FIT_ATTITUDE, 0) = halfway * cosine;
    *uavs_at(self, FIT_ATTITUDE, 1) = thrust.x * sine - thrust.y * cosine;
    *uavs_at(self, FIT_ATTITUDE, 2) = thrust.x * cosine + thrust.y * sine;
    *uavs_at(self, FIT_ATTITUDE, 3) = halfway * sine;
}

/* Keeps the thrust within the rotors' reach and the tilt limit, giving up level thrust first. */
static struct uavs_vec3 limit_thrust(struct uavs_vec3 wanted, double most_mps2, double tilt_tangent)
{
    const double least_lift = 0.2; /* of the weight, so that the rotors can still steer */
    double lift = uavs_min(uavs_max(wanted.z, least_lift * UAVS_GRAVITY_MPS2), most_mps2);
    double room = uavs_min(lift * tilt_tangent, sqrt(most_mps2 * most_mps2 - lift * lift));
    struct uavs_vec3 thrust = uavs_within(uavs_level(wanted), room);
    thrust.z = lift;
    return thrust;
}

static struct uavs_vec3 command(const struct uavs_self *self, struct uavs_loop loop)
{
    const double position_slowness = 3, most_correction_mps = 3; /* as in the stock cascade */
    struct uavs_vec3 velocity = uavs_get3(self, FIT_TARGET_VELOCITY);
    if (uavs_get(self, FIT_CONTROL) != UAVS_CONTROL_POSITION) {
        return velocity;
    }
    struct uavs_vec3 offset_m =
        uavs_sub(uavs_get3(self, FIT_TARGET_POSITION), uavs_get3(self, FIT_LOCAL_POSITION));
    return uavs_add(velocity, uavs_within(uavs_scale(offset_m, loop.gain_per_s / position_slowness),
                                          most_correction_mps));
}

/* The response gives the acceleration that the autopilot brings about. To that the thrust adds the
 * weight, the drag in the fitted wind, and as much of a gust's as the integral has taken up. */
static struct uavs_vec3 steer(const struct uavs_self *self, const struct uavs_fit *fit,
                              struct uavs_vec3 steady_drag, struct uavs_vec3 drag, double dt_s)
{
    const double integral_slowness = 5;
    struct uavs_loop loop = uavs_loop_of(&fit->loop);
    struct uavs_kinematics state = {.velocity_mps = uavs_get3(self, FIT_VELOCITY),
                                    .acceleration_mps2 = uavs_get3(self, FIT_RESPONSE)};
    uavs_loop_step(loop, &state, command(self, loop), uavs_get3(self, FIT_TARGET_ACCELERATION),
                   dt_s);
    struct uavs_vec3 rejected = uavs_get3(self, FIT_REJECTED);
    rejected = uavs_add_scaled(rejected, uavs_sub(uavs_sub(drag, steady_drag), rejected),
                               uavs_min(1, dt_s * loop.gain_per_s / integral_slowness));
    struct uavs_vec3 trim = uavs_add(steady_drag, rejected);
    trim.z += UAVS_GRAVITY_MPS2;
    struct uavs_vec3 thrust = limit_thrust(uavs_add(state.acceleration_mps2, trim),
                                           uavs_get(self, FIT_LIFT), fit->build.tilt_tangent);
    uavs_put3(self, FIT_REJECTED, rejected);
    uavs_put3(self, FIT_RESPONSE, uavs_sub(thrust, trim));
    return thrust;
}

static void move(const struct uavs_self *self, const struct uavs_fit *fit,
                 struct uavs_vec3 acceleration, double dt_s)
{
    struct uavs_vec3 from_m = uavs_get3(self, FIT_POSITION);
    struct uavs_vec3 before = uavs_get3(self, FIT_VELOCITY);
    struct uavs_vec3 velocity = uavs_add_scaled(before, acceleration, dt_s);
    struct uavs_vec3 to_m = uavs_add_scaled(from_m, uavs_add(before, velocity), dt_s / 2);
    double under_m = terrain_m(self, from_m);
    double floor_m = uavs_max(uavs_get(self, FIT_FLOOR),
                              uavs_min(fit->footing.ground_m, from_m.z - under_m - CLEARANCE_M));
    uavs_put(self, FIT_FLOOR, floor_m);
    bool contact = to_m.z <= floor_m + terrain_m(self, to_m);
    if (contact) {
        if (!uavs_is(self, FIT_GROUNDED) &&
            (uavs_is(self, FIT_DISABLED) || uavs_length(velocity) > fit->build.crash_mps)) {
            uavs_put(self, FIT_CRASHED, true);
        }
        to_m = (struct uavs_vec3){from_m.x, from_m.y, floor_m + under_m};
        velocity = (struct uavs_vec3){0};
        lean(self, velocity, 0);
    }
    uavs_put(self, FIT_GROUNDED, contact);
    uavs_fit_place(self, to_m, velocity);
}

static void drain(const struct uavs_self *self, const struct uavs_power *power,
                  struct uavs_effort effort, double dt_s)
{
    double power_w = uavs_power_w(power, effort);
    double level = uavs_get(self, FIT_LEVEL) - power_w * dt_s / uavs_power_energy_j(power);
    uavs_put(self, FIT_POWER, power_w);
    uavs_put(self, FIT_LEVEL, uavs_max(0, level));
    if (level < 0) {
        uavs_put(self, FIT_EMPTY, true);
    }
}

void uavs_future_fly(const struct uavs_self *self, const struct uavs_fit *fit, double dt_s)
{
    bool running = uavs_is(self, FIT_CONTROL) && !uavs_is(self, FIT_DISABLED);
    if (!running && uavs_is(self, FIT_GROUNDED)) {
        uavs_put3(self, FIT_RESPONSE, (struct uavs_vec3){0});
        uavs_put(self, FIT_POWER, 0);
        /* The next flight's heights count from here. */
        struct uavs_vec3 position_m = uavs_get3(self, FIT_POSITION);
        uavs_put(self, FIT_GROUND, fit->footing.ground_m + terrain_m(self, position_m));
        uavs_fit_place(self, position_m, uavs_get3(self, FIT_VELOCITY));
        return;
    }
    struct uavs_vec3 steady_air =
        uavs_sub(uavs_get3(self, FIT_VELOCITY), uavs_drag_wind_mps(&fit->drag));
    struct uavs_vec3 air = uavs_sub(steady_air, uavs_get3(self, FIT_WIND));
    struct uavs_vec3 drag = uavs_drag_mps2(&fit->drag, air);
    struct uavs_vec3 thrust = {0};
    if (running) {
        thrust = steer(self, fit, uavs_drag_mps2(&fit->drag, steady_air), drag, dt_s);
    }
    double size = uavs_length(thrust);
    lean(self, thrust, size);
    drain(self, &fit->power, (struct uavs_effort){size / UAVS_GRAVITY_MPS2, air}, dt_s);

    struct uavs_vec3 acceleration = uavs_sub(thrust, drag);
    acceleration.z -= UAVS_GRAVITY_MPS2;
    move(self, fit, acceleration, dt_s);
}
