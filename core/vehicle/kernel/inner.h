/* The kernel's inner loop: the rigid body, and its attitude and rate stages. A file defines
 * INNER_LOOP, and includes this to build it for the instruction set that the file is compiled for;
 * with UAVS_SINGLE, over floats.
 *
 * A call copies a few vectors of vehicles out of the state, takes them through all its sub-steps,
 * and copies them back. The copies lose nothing, so one call gives the same bits as several. */
#include "vehicle/kernel/ahead.h"
#include "vehicle/kernel/attitude.h"
#include "vehicle/kernel/ground.h"
#include "vehicle/kernel/rate.h"

/* Calls a function with the rotor count as a constant, so that its loops unroll. */
#define WITH_ROTORS(function, module, ...)     \
    switch (uavs_flight_of(module)->nrotors) { \
    case 4:                                    \
        function(4, __VA_ARGS__);              \
        break;                                 \
    case 6:                                    \
        function(6, __VA_ARGS__);              \
        break;                                 \
    default:                                   \
        function(8, __VA_ARGS__);              \
    }

/* One vector of vehicles. */
struct craft {
    struct view view;
    struct body body;
    struct wide floor;
    struct rate_loop loop;
    struct rotors rotors;
};

/* What holds throughout a call. */
struct job {
    const struct uavs_batch *body;
    const struct uavs_module *navigation; /* gets a copy of the motion; or NULL */
    const struct uavs_batch *rate;        /* updates between sub-steps; NULL for only one */
    size_t nsubsteps;
    const struct uavs_flight *airframe, *controller;
    const double *common_body, *common_rate;
    const struct uavs_terrain *terrain;
    double summit_m;
};

/* Whether all stand on the ground with their rotors stopped, and nothing will start them. */
INLINE bool is_at_rest(size_t nrotors, const struct job *job, const struct craft *craft)
{
    mask occupied = craft->body.occupied;
    if (any(occupied & ~craft->body.motion.grounded)) {
        return false;
    }
    mask resting = are_stopped(&craft->rotors, nrotors);
    EACH (r, nrotors) {
        resting &= craft->rotors.command[r] == all(0);
    }
    if (job->rate) {
        resting &= ~is_armed(sibling(craft->view, job->rate->module));
    }
    return !any(occupied & ~resting);
}

/* What any number of sub-steps would make of vehicles at rest. */
INLINE void rest(size_t nrotors, const struct job *job, struct craft *craft)
{
    const struct motion last = craft->body.motion;
    stand(job->terrain, craft->body.occupied, &last, &craft->body.motion);
    EACH (i, 3) {
        craft->loop.integral[i] = craft->loop.last_rate[i] = all(0);
    }
    EACH (r, nrotors) {
        craft->rotors.speed[r] = craft->rotors.command[r] = all(0);
    }
}

INLINE void write_craft(size_t nrotors, const struct job *job, const struct craft *craft)
{
    struct view v = craft->view;
    write_motion(&craft->body.motion, v);
    if (job->navigation) {
        write_motion(&craft->body.motion, sibling(v, job->navigation));
    }
    write_speeds(&craft->rotors, v, nrotors);
    if (job->rate) {
        write_rate_loop(&craft->loop, sibling(v, job->rate->module), nrotors,
                        craft->rotors.command);
    }
}

/* False if the vehicles are at rest, and done with. */
INLINE bool read_craft(size_t nrotors, const struct job *job, size_t lane, struct craft *craft)
{
    struct view v = craft->view = sharing(job->common_body, view_of(job->body, lane));
    craft->body.occupied = occupied_lanes(v);
    read_motion(&craft->body.motion, v);
    read_speeds(&craft->rotors, v, nrotors);
    if (is_at_rest(nrotors, job, craft)) {
        rest(nrotors, job, craft);
        write_craft(nrotors, job, craft);
        return false;
    }
    craft->floor = floor_of(&craft->body, job->summit_m);
    prepare_body(&craft->body, v, job->body->dt_s);
    prepare_rotors(&craft->rotors, v, job->airframe, nrotors, job->body->dt_s);
    if (job->rate) {
        read_rate_loop(&craft->loop, sharing(job->common_rate, sibling(v, job->rate->module)),
                       job->rate->dt_s);
    }
    return true;
}

/* Out of line, it leaves the registers to the usual case. */
static __attribute__((noinline)) void finish_low(const struct job *job, struct craft *craft)
{
    struct body *body = &craft->body;
    const struct motion last = body->motion;
    double dt_s = job->body->dt_s;
    conclude(body, next_position(body, 2, dt_s), dt_s);
    meet_ground(craft->view, job->terrain, body->occupied,
                are_stopped(&craft->rotors, job->airframe->nrotors), &last, &body->motion);
    craft->floor = floor_of(body, job->summit_m);
}

INLINE void finish(const struct job *job, struct craft *craft, double dt_s)
{
    struct body *body = &craft->body;
    struct wide up = next_position(body, 2, dt_s);
    if (is_clear(up, &craft->floor)) {
        conclude(body, up, dt_s);
    } else {
        finish_low(job, craft);
    }
}

/* Vectors that fly together. */
struct run {
    struct craft *first, *end;
};

enum { FETCHES = 4 }; /* in each move, about evenly spread in time */

INLINE void move(size_t nrotors, const struct job *job, struct run run, double dt_s,
                 struct ahead *ahead)
{
    fetch_some(ahead);
    for (struct craft *craft = run.first; craft < run.end; craft++) {
        begin_step(&craft->body, dt_s);
        spin_rotors(&craft->rotors, nrotors);
        find_loads(&craft->rotors, job->airframe, nrotors);
    }
    fetch_some(ahead);
    for (struct craft *craft = run.first; craft < run.end; craft++) {
        rotate(&craft->body, craft->rotors.loads, dt_s);
        meet_air(&craft->body, 0);
    }
    EACH (stage, STAGES) {
        if (stage % 2 == 0) {
            fetch_some(ahead);
        }
        for (struct craft *craft = run.first; craft < run.end; craft++) {
            accelerate(&craft->body, craft->rotors.loads, stage);
            if (stage < STAGES - 1) {
                meet_air(&craft->body, stage + 1);
            } else {
                finish(job, craft, dt_s);
            }
        }
    }
}

INLINE void steer(size_t nrotors, const struct job *job, struct run run)
{
    for (struct craft *craft = run.first; craft < run.end; craft++) {
        control_rate(&craft->loop, craft->body.motion.rate, craft->body.motion.grounded);
    }
    for (struct craft *craft = run.first; craft < run.end; craft++) {
        mix(&craft->loop, job->controller, nrotors, craft->rotors.command);
    }
}

INLINE void fly(size_t nrotors, const struct job *job)
{
    struct craft crafts[RUN];
    double dt_s = job->body->dt_s;
    for (size_t lane = 0; lane < job->body->count;) {
        struct run run = {crafts, crafts};
        for (; run.end < crafts + RUN && lane < job->body->count; lane += WIDTH) {
            run.end += read_craft(nrotors, job, lane, run.end);
        }
        struct ahead ahead =
            look_ahead(job->body, lane, (size_t)RUN * WIDTH, job->nsubsteps * FETCHES);
        for (size_t i = 0; i < job->nsubsteps && run.end > crafts; i++) {
            if (i > 0) {
                steer(nrotors, job, run);
            }
            move(nrotors, job, run, dt_s, &ahead);
        }
        for (struct craft *craft = run.first; craft < run.end; craft++) {
            write_craft(nrotors, job, craft);
        }
    }
}

INLINE const double *common_rate_of(const struct uavs_batch *batch)
{
    return uavs_common_block(batch, RATE_SCALES, RATE_MAX_ROTOR_SPEED);
}

static void do_job(struct job *job)
{
    job->airframe = uavs_flight_of(job->body->module);
    job->controller = job->rate ? uavs_flight_of(job->rate->module) : NULL;
    job->common_body = uavs_common_block(job->body, DYN_LIFT_GAIN, DYN_IMPAIRED);
    job->common_rate = job->rate ? common_rate_of(job->rate) : NULL;
    job->terrain = terrain_of(job->body);
    job->summit_m = summit_of(job->terrain);
    WITH_ROTORS(fly, job->body->module, job)
}

static void update_dynamics(const struct uavs_batch *batch)
{
    do_job(&(struct job){batch, .nsubsteps = 1});
}

static void update_fused(const struct uavs_batch parts[LOOP_PARTS], size_t nsubsteps)
{
    const struct uavs_module *navigation = parts[LOOP_NAVIGATION].module;
    bool shares_room = navigation->offset[NAV_POSITION] == navigation->offset[NAV_TRUE_POSITION];
    do_job(&(struct job){&parts[LOOP_BODY], shares_room ? NULL : navigation,
                         nsubsteps > 1 ? &parts[LOOP_RATE] : NULL, .nsubsteps = nsubsteps});
}

INLINE void control_all_rates(size_t nrotors, const struct uavs_batch *batch)
{
    const struct uavs_flight *flight = uavs_flight_of(batch->module);
    const double *common = common_rate_of(batch);
    double dt_s = batch->dt_s;
    for (size_t first = 0; first < batch->count; first += RUN_LANES) {
        struct rate_loop loops[RUN];
        size_t count = run_length(batch, first);
        for (size_t i = 0; i < count; i++) {
            struct view v = sharing(common, view_of(batch, first + i * WIDTH));
            const vec rate[3] = {get(v, RATE_RATE, 0), get(v, RATE_RATE, 1), get(v, RATE_RATE, 2)};
            read_rate_loop(&loops[i], v, dt_s);
            control_rate(&loops[i], rate, get(v, RATE_GROUNDED, 0) != all(0));
        }
        for (size_t i = 0; i < count; i++) {
            vec command[UAVS_MOST_ROTORS];
            mix(&loops[i], flight, nrotors, command);
            write_rate_loop(&loops[i], view_of(batch, first + i * WIDTH), nrotors, command);
        }
    }
}

static void update_rate(const struct uavs_batch *batch)
{
    WITH_ROTORS(control_all_rates, batch->module, batch)
}

static void update_attitude(const struct uavs_batch *batch)
{
    const double *common = uavs_common_block(batch, ATT_GAINS, ATT_MAX_RATE);
    for (size_t first = 0; first < batch->count; first += RUN_LANES) {
        struct aim aims[RUN];
        size_t count = run_length(batch, first);
        for (size_t i = 0; i < count; i++) {
            refresh_facing(view_of(batch, first + i * WIDTH));
            take_aim(view_of(batch, first + i * WIDTH), &aims[i]);
        }
        for (size_t i = 0; i < count; i++) {
            control_attitude(sharing(common, view_of(batch, first + i * WIDTH)), &aims[i]);
        }
    }
}

const struct uavs_inner_loop INNER_LOOP = {
    .dynamics = update_dynamics,
    .attitude = update_attitude,
    .rate = update_rate,
    .fused = update_fused,
};
