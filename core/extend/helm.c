#include "extend/helm.h"

#include "autonomy/progress.h"
#include "engine/audit.h"
#include "vehicle/flight.h"
#include "vehicle/vocabulary.h"

enum {
    CONTROL,
    TARGET_POSITION,
    TARGET_VELOCITY,
    YAW,
    STATUS,
    VERB,
    VALUE,
    SPEED,
    LEFT,
    FIRST_STEP,
    POSITION,
    VELOCITY,
    ATTITUDE,
    GROUNDED,
    BATTERY,
    HOME,
    START_YAW,
    LOST,
};

static const struct uavs_field fields[] = {
    [CONTROL] = {"control", "off, unless the cascade is to follow a velocity or a position",
                 .role = UAVS_OUTPUT, .type = UAVS_CHOICE, .choices = UAVS_CONTROL_CHOICES},
    [TARGET_POSITION] = {"target-position", "for the cascade", .role = UAVS_OUTPUT, .unit = "m",
                         .width = 3},
    [TARGET_VELOCITY] = {"target-velocity", "likewise", .role = UAVS_OUTPUT, .unit = "m/s",
                         .width = 3},
    [YAW] = {"yaw", "to face, anticlockwise from east", .role = UAVS_OUTPUT, .unit = "rad"},
    [STATUS] = {"status", "of the last command", .role = UAVS_OUTPUT, .type = UAVS_CHOICE,
                .choices = UAVS_HELM_STATUS_CHOICES},
    [VERB] = {"verb", "of that command", .role = UAVS_STATE, .type = UAVS_CHOICE,
              .choices = UAVS_VERB_CHOICES, .fallback = "resume"},
    [VALUE] = {"value", "likewise", .role = UAVS_STATE, .width = 3},
    [SPEED] = {"speed", "likewise", .role = UAVS_STATE, .unit = "m/s"},
    [LEFT] = {"left", "of its time; -1 for no end", .role = UAVS_STATE, .unit = "ns"},
    [FIRST_STEP] = {"first-step", "of its own among the plan's", .role = UAVS_STATE,
                    .type = UAVS_WHOLE},
    [POSITION] = {"position", "as the vehicle believes", .role = UAVS_INPUT, .unit = "m",
                  .width = 3},
    [VELOCITY] = {"velocity", "likewise", .role = UAVS_INPUT, .unit = "m/s", .width = 3},
    [ATTITUDE] = {"attitude", "likewise", .role = UAVS_INPUT, .width = 4, .fallback = "1 0 0 0"},
    [GROUNDED] = {"grounded", "it stands on the ground", .role = UAVS_INPUT, .type = UAVS_FLAG,
                  .fallback = "true"},
    [BATTERY] = {"battery", "the share that is left", .role = UAVS_INPUT, .fallback = "1"},
    [HOME] = {"home", "where it started", .role = UAVS_INPUT, .unit = "m", .width = 3},
    [START_YAW] = {"start-yaw", "likewise", .role = UAVS_INPUT, .unit = "rad"},
    [LOST] = {"lost", "the motors have stopped for good", .role = UAVS_INPUT, .type = UAVS_FLAG},
};

/* Each vehicle has these steps in its plan's pool, and each command writes them anew. A command
 * takes the last of the first two, or both, and the vehicle then holds. */
enum { FIRST_OF_TWO, LAST_OF_TWO, HOLDING = UAVS_COMMAND_STEPS, ENDING, RESUMING, OWN_STEPS };

/* The setup is the plan's module; a station has none. */
static struct uavs_self plan_of(const struct uavs_self *self)
{
    return uavs_sibling(self, self->module->setup);
}

static struct uavs_pace usual_pace(const struct uavs_module *plan)
{
    return ((const struct uavs_plan *)plan->setup)->pace;
}

static int64_t own_step(const struct uavs_self *self, int which)
{
    return (int64_t)uavs_get(self, FIRST_STEP) + which;
}

static struct uavs_plan_step *own_steps(const struct uavs_self *self)
{
    struct uavs_plan_step *steps =
        uavs_pool_records(uavs_pool_of(self->state, self->module->setup, 0));
    return &steps[own_step(self, 0)];
}

static bool goes_to_cascade(enum uavs_verb verb)
{
    return verb == UAVS_DO_VELOCITY || verb == UAVS_DO_POSITION;
}

static enum uavs_helm_status status_of(const struct uavs_self *self)
{
    struct uavs_self plan = plan_of(self);
    int64_t step = uavs_plan_step_index(&plan) - own_step(self, 0);
    if (step < 0 || step > HOLDING) {
        return UAVS_HELM_PLAN;
    }
    bool busy = goes_to_cascade((enum uavs_verb)uavs_get(self, VERB)) ? uavs_is(self, LEFT)
                                                                      : step < HOLDING;
    return busy ? UAVS_HELM_BUSY : UAVS_HELM_IDLE;
}

/* A module that commands as it starts comes before the helm, and so starts that early. */
static void start(const struct uavs_self *self)
{
    if (uavs_is(self, FIRST_STEP)) {
        return;
    }
    uavs_put(self, YAW, uavs_get(self, START_YAW));
    const struct uavs_module *plan = self->module->setup;
    if (plan) {
        struct uavs_pace pace = usual_pace(plan);
        const struct uavs_plan_step steps[OWN_STEPS] = {
            [HOLDING] = {UAVS_HOLD, .duration_s = UAVS_FOREVER, .pace = pace},
            [ENDING] = {UAVS_END, .pace = pace},
            [RESUMING] = {UAVS_RESUME, .pace = pace},
        };
        uavs_put(self, FIRST_STEP, (double)uavs_plan_add(self->state, plan, steps, OWN_STEPS));
    }
}

/* Brakes, and then stays where that has brought the vehicle. */
static void stop(const struct uavs_self *self)
{
    const double slow_mps = 0.3;
    uavs_put3(self, TARGET_VELOCITY, (struct uavs_vec3){0});
    if (uavs_is(self, GROUNDED)) {
        uavs_put(self, CONTROL, UAVS_CONTROL_OFF);
    } else if (uavs_get(self, CONTROL) == UAVS_CONTROL_VELOCITY &&
               uavs_length(uavs_get3(self, VELOCITY)) < slow_mps) {
        uavs_put(self, CONTROL, UAVS_CONTROL_POSITION);
        uavs_put3(self, TARGET_POSITION, uavs_get3(self, POSITION));
    }
}

/* A velocity that ends between two updates counts for its share of the last, so that the distance
 * asked for is exactly velocity times duration. */
static void drive(const struct uavs_self *self)
{
    double left_ns = uavs_get(self, LEFT), period_ns = (double)self->module->period_ns;
    bool endless = left_ns == UAVS_FOREVER;
    if (uavs_get(self, VERB) == UAVS_DO_POSITION) {
        uavs_put(self, CONTROL, UAVS_CONTROL_POSITION);
        uavs_put3(self, TARGET_POSITION, uavs_get3(self, VALUE));
        uavs_put3(self, TARGET_VELOCITY, (struct uavs_vec3){0});
    } else {
        double share = endless || left_ns >= period_ns ? 1 : left_ns / period_ns;
        uavs_put(self, CONTROL, UAVS_CONTROL_VELOCITY);
        uavs_put3(self, TARGET_VELOCITY, uavs_scale(uavs_get3(self, VALUE), share));
    }
    uavs_put(self, LEFT, endless ? left_ns : uavs_max(0, left_ns - period_ns));
}

static void steer(const struct uavs_self *self)
{
    enum uavs_helm_status status = status_of(self);
    enum uavs_verb verb = (enum uavs_verb)uavs_get(self, VERB);
    if (status == UAVS_HELM_PLAN && goes_to_cascade(verb)) {
        uavs_put(self, VERB, UAVS_DO_RESUME);
    }
    if (status == UAVS_HELM_PLAN || !goes_to_cascade(verb)) {
        uavs_put(self, CONTROL, UAVS_CONTROL_OFF);
        uavs_put(self, STATUS, status);
        return;
    }
    if (status == UAVS_HELM_BUSY) {
        drive(self);
    } else {
        if (verb == UAVS_DO_POSITION && uavs_is(self, CONTROL)) {
            uavs_put(self, CONTROL, UAVS_CONTROL_VELOCITY);
            uavs_put(self, VERB, UAVS_DO_VELOCITY);
        }
        stop(self);
    }
    if (uavs_is(self, CONTROL)) {
        /* When the plan flies again, it holds where the vehicle is by then. */
        struct uavs_self plan = plan_of(self);
        uavs_put(&plan, PLAN_BEGUN, !uavs_is(&plan, PLAN_PAUSED));
    }
    uavs_put(self, STATUS, uavs_is(self, LEFT) ? UAVS_HELM_BUSY : UAVS_HELM_IDLE);
}

static void update(const struct uavs_batch *batch)
{
    if (batch->module->setup) {
        UAVS_EACH (self, batch) {
            steer(&self);
        }
    }
}

static bool audit(struct uavs_audit *audit, const struct uavs_batch *batch)
{
    const struct uavs_module *plan = batch->module->setup;
    return !plan ||
           uavs_audit_fields(audit, batch, FIRST_STEP, 1,
                             (double)uavs_pool_of(batch->state, plan, 0)->count - OWN_STEPS);
}

const struct uavs_kind uavs_helm_kind = {
    .name = "helm",
    .help = "carries out the commands of a script, a node or a learning agent",
    UAVS_FIELDS(fields),
    .internal = true,
    .period_s = UAVS_OUTER_PERIOD_S,
    .start = start,
    .update = update,
    .audit = audit,
};

const char *uavs_command_flaw(const struct uavs_command *command)
{
    const double fastest_mps = 200, longest_s = 1e6;
    struct uavs_vec3 value = command->value;
    if ((unsigned)command->verb >= UAVS_VERBS) {
        return "there is no such command";
    }
    if (!(uavs_length(value) <= UAVS_FARTHEST_M)) {
        return "its numbers must be finite, and no more than a million";
    }
    if (command->verb == UAVS_DO_VELOCITY && uavs_length(value) > fastest_mps) {
        return "its velocity must be no more than 200 m/s";
    }
    if (command->verb == UAVS_DO_TAKEOFF && value.z <= 0) {
        return "its height must be above 0 m";
    }
    if (!(command->speed_mps >= 0 && command->speed_mps <= fastest_mps)) {
        return "its speed must be from 0 to 200 m/s";
    }
    if (!(command->duration_s >= 0 && command->duration_s <= longest_s)) {
        return "its duration must be from 0 to a million seconds";
    }
    return NULL;
}

int uavs_command_steps(const struct uavs_self *plan, const struct uavs_command *command,
                       struct uavs_plan_step *steps)
{
    struct uavs_plan_step step = {UAVS_LAND, .pace = usual_pace(plan->module)};
    step.pace.speed_mps = command->speed_mps > 0 ? command->speed_mps : step.pace.speed_mps;
    steps[FIRST_OF_TWO] = steps[LAST_OF_TWO] = step;
    switch (command->verb) {
    case UAVS_DO_GOTO:
        /* The plan adds the member's place in the grid to each goal. */
        step.at = uavs_sub(command->value, uavs_get3(plan, PLAN_OFFSET));
        step.at.z = command->value.z;
        step.action = UAVS_GOTO;
        step.sets_place = step.sets_height = true;
        steps[LAST_OF_TWO] = step;
        return LAST_OF_TWO;
    case UAVS_DO_TAKEOFF:
        step.at.z = command->value.z;
        step.action = UAVS_TAKEOFF;
        step.sets_height = UAVS_ABOVE_GROUND;
        steps[LAST_OF_TWO] = step;
        return LAST_OF_TWO;
    case UAVS_DO_RETURN:
        steps[FIRST_OF_TWO].action = UAVS_GO_HOME;
        return FIRST_OF_TWO;
    default:
        return command->verb == UAVS_DO_LAND ? LAST_OF_TWO : HOLDING;
    }
}

static bool repeats(const struct uavs_self *self, const struct uavs_command *command)
{
    struct uavs_vec3 value = uavs_get3(self, VALUE);
    return (enum uavs_verb)uavs_get(self, VERB) == command->verb &&
           uavs_get(self, SPEED) == command->speed_mps && value.x == command->value.x &&
           value.y == command->value.y && value.z == command->value.z;
}

static void take_over(const struct uavs_self *self, const struct uavs_command *command)
{
    struct uavs_self plan = plan_of(self);
    bool holds = uavs_plan_step_index(&plan) == own_step(self, HOLDING);
    if (goes_to_cascade(command->verb)) {
        if (!holds) {
            uavs_plan_interrupt(&plan, own_step(self, HOLDING));
        }
    } else if (status_of(self) == UAVS_HELM_PLAN || !repeats(self, command)) {
        uavs_plan_interrupt(&plan,
                            own_step(self, uavs_command_steps(&plan, command, own_steps(self))));
    }
}

bool uavs_helm_command(const struct uavs_self *helm, const struct uavs_command *command)
{
    if (!helm->module->setup) {
        return false;
    }
    start(helm);
    struct uavs_self plan = plan_of(helm);
    if (uavs_is(helm, LOST) || uavs_plan_is_committed(&plan)) {
        return false;
    }
    switch (command->verb) {
    case UAVS_DO_HEADING:
        uavs_put(helm, YAW, (90 - command->value.x) * UAVS_DEGREE);
        return true;
    case UAVS_DO_RESUME:
        if (status_of(helm) != UAVS_HELM_PLAN && uavs_plan_is_set_aside(&plan)) {
            uavs_plan_interrupt(&plan, own_step(helm, RESUMING));
        }
        break;
    case UAVS_DO_DONE:
        if (uavs_plan_step_index(&plan) != own_step(helm, ENDING)) {
            uavs_plan_replace(&plan, own_step(helm, ENDING));
        }
        break;
    default:
        take_over(helm, command);
    }
    uavs_put(helm, VERB, command->verb);
    uavs_put3(helm, VALUE, command->value);
    uavs_put(helm, SPEED, command->speed_mps);
    uavs_put(helm, LEFT,
             command->duration_s > 0 ? (double)uavs_ns(command->duration_s) : UAVS_FOREVER);
    uavs_put(helm, STATUS, status_of(helm));
    return true;
}

struct uavs_senses uavs_helm_senses(const struct uavs_self *helm)
{
    enum uavs_helm_status status = helm->module->setup ? status_of(helm) : UAVS_HELM_PLAN;
    const double *turn = uavs_at(helm, ATTITUDE, 0);
    return (struct uavs_senses){
        uavs_get3(helm, POSITION),
        uavs_get3(helm, VELOCITY),
        uavs_get3(helm, HOME),
        {turn[0], turn[UAVS_LANES], turn[2 * UAVS_LANES], turn[3 * UAVS_LANES]},
        .battery = uavs_get(helm, BATTERY),
        .grounded = uavs_is(helm, GROUNDED),
        .lost = uavs_is(helm, LOST),
        .status = status,
    };
}

bool uavs_helm_is_lost(const struct uavs_self *helm)
{
    return uavs_is(helm, LOST);
}
