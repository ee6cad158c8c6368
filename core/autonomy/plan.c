/* The plan module: its fields, its steps and its metrics. */
#include "autonomy/clearance.h"
#include "autonomy/progress.h"
#include "engine/lanes.h"
#include "vehicle/flight.h"
#include "vehicle/vocabulary.h"

#define FACTOR .role = UAVS_PARAMETER, .fallback = "1", .min = 0.01, .max = 100

static const struct uavs_field fields[] = {
    UAVS_LEG_ROWS,
    [PLAN_CONTROL] = {"control", "off on the ground, and else position", .role = UAVS_OUTPUT,
                      .type = UAVS_CHOICE, .choices = UAVS_CONTROL_CHOICES},
    [PLAN_MODE] = {"mode", "what the vehicle is doing", .role = UAVS_OUTPUT, .type = UAVS_CHOICE,
                   .choices = UAVS_MODE_CHOICES, .trace = "mode"},
    [PLAN_STEP] = {"step", "the index of the present step", .role = UAVS_OUTPUT,
                   .type = UAVS_WHOLE},
    [PLAN_BEGUN] = {"begun", "that step has its goal", .role = UAVS_STATE, .type = UAVS_FLAG},
    [PLAN_GOAL] = {"goal", "where the step leads", .role = UAVS_STATE, .unit = "m", .width = 3},
    [PLAN_HOLD_LEFT] = {"hold-left", "how long to stay there; -1 for ever", .role = UAVS_STATE,
                        .unit = "s"},
    [PLAN_SAVED_STEP] = {"saved-step", "the step that was interrupted, or -1", .role = UAVS_STATE,
                         .type = UAVS_WHOLE, .fallback = "-1"},
    [PLAN_SAVED_BEGUN] = {"saved-begun", "as it was then", .role = UAVS_STATE, .type = UAVS_FLAG},
    [PLAN_SAVED_GOAL] = {"saved-goal", "as it was then", .role = UAVS_STATE, .unit = "m",
                         .width = 3},
    [PLAN_SAVED_HOLD_LEFT] = {"saved-hold-left", "as it was then", .role = UAVS_STATE, .unit = "s"},
    [PLAN_ENDED] = {"ended", "the plan is complete", .role = UAVS_OUTPUT, .type = UAVS_FLAG},
    [PLAN_END_TIME] = {"end-time", "since when", .role = UAVS_STATE, .unit = "s"},
    [PLAN_REPLACED] = {"replaced", "how often a branch has given it a new plan",
                       .role = UAVS_OUTPUT, .type = UAVS_WHOLE},
    [PLAN_TOUCHED] = {"touched", "it was on the ground at the update before", .role = UAVS_STATE,
                      .type = UAVS_FLAG},
    [PLAN_POSITION] = {"position", "the vehicle's", .role = UAVS_INPUT, .unit = "m", .width = 3,
                       .required = true},
    [PLAN_GROUNDED] = {"grounded", "it stands on the ground", .role = UAVS_INPUT, .type = UAVS_FLAG,
                       .required = true},
    [PLAN_HOME] = {"home", "where a return leads", .role = UAVS_INPUT, .unit = "m", .width = 3},
    [PLAN_OFFSET] = {"offset", "its place in the formation", .role = UAVS_INPUT, .unit = "m",
                     .width = 3},
    [PLAN_PAUSED] = {"paused", "something else flies the vehicle; the plan goes on afterwards",
                     .role = UAVS_INPUT, .type = UAVS_FLAG},
    [PLAN_LOST] = {"lost", "the vehicle is lost, and the plan will never end", .role = UAVS_INPUT,
                   .type = UAVS_FLAG},
    [PLAN_LED] = {"led", "a log flies the vehicle, until it is given steps", .type = UAVS_FLAG,
                  .fallback = "false"},
    [PLAN_VELOCITY] = {"velocity", "the vehicle's, for taking over from a log", .role = UAVS_INPUT,
                       .unit = "m/s", .width = 3, .seldom = true},
    [PLAN_ARRIVED] = {"arrived", "the flight of that log is complete", .role = UAVS_INPUT,
                      .type = UAVS_FLAG, .seldom = true},
    [PLAN_COMMITTED] = {"committed", "nothing can call it off its present steps",
                        .role = UAVS_OUTPUT, .type = UAVS_FLAG},
    [PLAN_SPEED_FACTOR] = {"speed-factor", "multiplies each step's speed", FACTOR},
    [PLAN_CLIMB_FACTOR] = {"climb-factor", "multiplies each step's climb", FACTOR},
    [PLAN_DESCENT_FACTOR] = {"descent-factor", "multiplies each step's descent", FACTOR},
    [PLAN_CLEARANCE] = {UAVS_CLEARANCE_ROW},
};

static const struct uavs_pool_type pool_types[] = {
    {"plan steps",
     "action sets_place sets_height x y z duration_s jump speed climb descent acceleration radius",
     sizeof(struct uavs_plan_step), (size_t)2 * UAVS_MOST_STEPS, false},
};

enum { COMPLETED, TIME };

static const struct uavs_metric metrics[] = {
    [COMPLETED] = {"completed", .help = "the share whose plan ended", .share = true,
                   .worse = UAVS_IF_LESS},
    [TIME] = {"time_s", .unit = "s", .help = "when the last plan ended; empty if one did not",
              .worse = UAVS_IF_MORE},
};

struct uavs_plan *uavs_plan_setup(struct uavs_module *plan, struct uavs_arena *arena)
{
    if (!plan->setup) {
        plan->setup = uavs_arena_alloc(arena, 1, sizeof(struct uavs_plan));
    }
    return (struct uavs_plan *)plan->setup;
}

int64_t uavs_plan_add(struct uavs_state *state, const struct uavs_module *module,
                      const struct uavs_plan_step *steps, size_t nsteps)
{
    struct uavs_pool *pool = uavs_pool_of(state, module, 0);
    void *room = uavs_pool_extend(state, pool, nsteps);
    if (!room) {
        return -1;
    }
    memcpy(room, steps, nsteps * sizeof *steps);
    return (int64_t)(pool->count - nsteps);
}

static enum uavs_status prepare(struct uavs_module *module, struct uavs_arena *arena,
                                struct uavs_error *err)
{
    UAVS_TRY(uavs_prepare_keepout(module, arena, err));
    struct uavs_plan *plan = (struct uavs_plan *)module->setup;
    plan->advance = uavs_prefers_avx2() ? uavs_advance_avx2 : uavs_advance_baseline;
    return UAVS_OK;
}

static void update(const struct uavs_batch *batch)
{
    const struct uavs_plan *plan = batch->module->setup;
    plan->advance(batch);
}

static void reset(struct uavs_state *state, const struct uavs_module *module)
{
    static const struct uavs_plan_step nothing = {UAVS_END, .pace = UAVS_USUAL_PACE};
    const struct uavs_plan *plan = module->setup;
    bool given = plan->nsteps > 0;
    uavs_plan_add(state, module, given ? plan->steps : &nothing, given ? plan->nsteps : 1);
}

static void start(const struct uavs_self *self)
{
    uavs_set_interrupts(self, self->module->setup, 0, 0);
    uavs_pursuit_start(self);
}

int64_t uavs_plan_step_index(const struct uavs_self *self)
{
    return (int64_t)uavs_get(self, PLAN_STEP);
}

bool uavs_plan_has_ended(const struct uavs_self *self)
{
    return uavs_is(self, PLAN_ENDED);
}

bool uavs_plan_waits(const struct uavs_self *self)
{
    return uavs_present_step(self)->action == UAVS_WAIT && uavs_is(self, PLAN_BEGUN) &&
           uavs_length(uavs_sub(uavs_get3(self, PLAN_GOAL), uavs_get3(self, LEG_POSITION))) == 0;
}

static bool busy(const struct uavs_batch *batch)
{
    UAVS_EACH (self, batch) {
        if (!uavs_is(&self, PLAN_ENDED) && !uavs_is(&self, PLAN_LOST) && !uavs_plan_waits(&self)) {
            return true;
        }
    }
    return false;
}

static void measure(const struct uavs_batch *batch, double *values)
{
    double count = 0;
    UAVS_EACH (self, batch) {
        values[COMPLETED] += uavs_get(&self, PLAN_ENDED);
        values[TIME] = uavs_max(values[TIME], uavs_get(&self, PLAN_END_TIME) -
                                                  uavs_seconds(batch->state->fork.time_ns));
        count++;
    }
    count = uavs_max(count, (double)batch->module->system->count); /* with those yet to join */
    values[TIME] = values[COMPLETED] == count ? values[TIME] : NAN;
    values[COMPLETED] /= count;
}

const struct uavs_kind uavs_plan_kind = {
    .name = "plan",
    .help = "turns the swarm's <plan> into a moving target for one vehicle",
    UAVS_FIELDS(fields),
    UAVS_POOLS(pool_types),
    UAVS_METRICS(metrics),
    .period_s = UAVS_OUTER_PERIOD_S,
    .prepare = prepare,
    .reset = reset,
    .start = start,
    .update = update,
    .event = uavs_on_interrupt,
    .busy = busy,
    .measure = measure,
    .audit = uavs_plan_audit,
};
