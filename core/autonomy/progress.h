/* A vehicle's progress through its plan: what the parts of the plan module share. */
#ifndef UAVS_AUTONOMY_PROGRESS_H
#define UAVS_AUTONOMY_PROGRESS_H

#include "autonomy/leg.h"

enum {
    PLAN_CONTROL = LEG_FIELDS,
    PLAN_MODE,
    PLAN_STEP,
    PLAN_BEGUN,
    PLAN_GOAL,
    PLAN_HOLD_LEFT,
    PLAN_SAVED_STEP,
    PLAN_SAVED_BEGUN,
    PLAN_SAVED_GOAL,
    PLAN_SAVED_HOLD_LEFT,
    PLAN_ENDED,
    PLAN_END_TIME,
    PLAN_REPLACED,
    PLAN_TOUCHED,
    PLAN_POSITION,
    PLAN_GROUNDED,
    PLAN_HOME,
    PLAN_OFFSET,
    PLAN_PAUSED,
    PLAN_LOST,
    PLAN_LED,
    PLAN_VELOCITY,
    PLAN_ARRIVED,
    PLAN_COMMITTED,
    PLAN_SPEED_FACTOR,
    PLAN_CLIMB_FACTOR,
    PLAN_DESCENT_FACTOR,
    PLAN_CLEARANCE,
};

/* clang-format off */
#define UAVS_CLEARANCE_ROW \
    "clearance", "that flocking, following, approaching and evading keep from solids and " \
    "geofences; 0 ignores them", .unit = "m", .fallback = "3", .max = 1e3
/* clang-format on */

#define UAVS_MODE_CHOICES "takeoff goto hold return land done paused lost log follow wait"

/* The actions are modes too, up to UAVS_END. */
enum { MODE_PAUSED = UAVS_END + 1, MODE_LOST, MODE_LED, MODE_FOLLOW, MODE_WAIT };

/* The step whose index the field holds. */
static inline const struct uavs_plan_step *uavs_step_at(const struct uavs_self *self, int field)
{
    const struct uavs_plan_step *steps =
        uavs_pool_records(uavs_pool_of(self->state, self->module, 0));
    return &steps[(size_t)uavs_get(self, field)];
}

static inline const struct uavs_plan_step *uavs_present_step(const struct uavs_self *self)
{
    return uavs_step_at(self, PLAN_STEP);
}

/* A step's pace, as this vehicle keeps it. */
static inline struct uavs_pace uavs_own_pace(const struct uavs_self *self,
                                             const struct uavs_plan_step *step)
{
    struct uavs_pace pace = step->pace;
    pace.speed_mps *= uavs_get(self, PLAN_SPEED_FACTOR);
    pace.climb_mps *= uavs_get(self, PLAN_CLIMB_FACTOR);
    pace.descent_mps *= uavs_get(self, PLAN_DESCENT_FACTOR);
    return pace;
}

static inline void uavs_go_to_step(const struct uavs_self *self, double step)
{
    uavs_put(self, PLAN_STEP, step);
    uavs_put(self, PLAN_BEGUN, false);
}

static inline bool uavs_plan_is_led(const struct uavs_self *self)
{
    return uavs_setting(self->module, PLAN_LED) != 0 && uavs_get(self, PLAN_STEP) == 0;
}

/* plan.c */

/* The setup of a plan module, which is made if it has none. NULL when memory runs out. */
struct uavs_plan *uavs_plan_setup(struct uavs_module *plan, struct uavs_arena *arena);

/* plan_audit.c */

bool uavs_plan_audit(struct uavs_audit *audit, const struct uavs_batch *batch);

/* advance.h */

void uavs_advance_baseline(const struct uavs_batch *batch);
void uavs_advance_avx2(const struct uavs_batch *batch);

/* pursuit.c */

void uavs_pursuit_start(const struct uavs_self *self);

/* Does all of an update but move the target along its leg, and tells whether that is to move. */
bool uavs_pursuit_direct(const struct uavs_self *self, double dt_s);

/* Puts the target where the vehicle is, with the motors off if that is on the ground. */
void uavs_stay_put(const struct uavs_self *self);

/* How far up a step leads from `here`, where the ground at its goal is at `ground_m`. */
double uavs_level_of(const struct uavs_self *self, const struct uavs_plan_step *step,
                     struct uavs_vec3 here, double ground_m);

/* The present step is one that had been set aside. */
void uavs_take_up(const struct uavs_self *self);

/* diversion.c */

void uavs_set_interrupts(const struct uavs_self *self, const struct uavs_plan *plan,
                         int64_t first_step, int64_t start_ns);
void uavs_on_interrupt(const struct uavs_self *self, const struct uavs_event *event);

/* Sets the plan aside to wait, as for an order. Pointers to steps do not outlast this. */
void uavs_plan_give_up(const struct uavs_self *self);

/* Goes back to the step that was interrupted. */
void uavs_resume(const struct uavs_self *self);

#endif
