/* Plans: lists of steps that a vehicle flies in order, and that can be interrupted and resumed. */
#ifndef UAVS_AUTONOMY_PLAN_H
#define UAVS_AUTONOMY_PLAN_H

#include "engine/state.h"
#include "model/registry.h"

enum uavs_action {
    UAVS_TAKEOFF,
    UAVS_GOTO,
    UAVS_HOLD,
    UAVS_GO_HOME, /* at the present height, or at the step's */
    UAVS_LAND,
    UAVS_END,      /* the plan is complete, and the vehicle stays where it is */
    UAVS_JUMP,     /* goes back by `jump` steps */
    UAVS_RESUME,   /* takes up the step that was interrupted */
    UAVS_WAIT,     /* the vehicle stays where it is, and the plan stays set aside */
    UAVS_FOLLOW,   /* keeps `at` from a leader, as far as the vehicle knows where that is */
    UAVS_ACTIVITY, /* chooses its own goals; see activity.h */
};

/* The limits on a step's motion. */
struct uavs_pace {
    double speed_mps; /* horizontal */
    double climb_mps, descent_mps;
    double acceleration_mps2;
    double radius_m; /* how near its goal the vehicle must come */
};

/* The defaults of <plan>. */
#define UAVS_USUAL_PACE   \
    {                     \
        5, 3, 1.5, 2.5, 2 \
    }

#define UAVS_FOREVER (-1.0)

/* A sets_height for which at.z is above the ground, and not in the frame. */
enum { UAVS_ABOVE_GROUND = 2 };

struct uavs_plan_step {
    int32_t action;
    int32_t formation;               /* from 1, or 0 for the starting grid; see formation.h */
    int64_t sets_place, sets_height; /* which parts of `at` count; the others stay as they are */
    struct uavs_vec3 at;             /* the swarm's centre: each member adds its offset */
    double duration_s;               /* of holding or following, or UAVS_FOREVER */
    union {
        int64_t jump;
        uint64_t leader;      /* its key among the neighbours */
        int64_t lands_anyway; /* a return that finds no path goes on to its landing */
        int64_t activity;     /* among those in the setup of the plan's module */
    };
    struct uavs_pace pace;
};

struct uavs_interrupt {
    int64_t time_ns;
    size_t first_step;
    bool resumes;
};

/* A plan module's setup, which it has once prepared. Its own steps, if any, come first and end with
 * UAVS_END. */
struct uavs_plan {
    struct uavs_plan_step *steps;
    size_t nsteps;
    struct uavs_interrupt *interrupts;
    size_t ninterrupts;
    struct uavs_pace pace;
    const struct uavs_module *neighbours; /* the vehicle's table, if any of its steps follows */
    const struct uavs_module *planner;    /* or NULL, to fly straight */
    struct uavs_activity *activities;     /* of all the steps that the module may be given */
    size_t nactivities;
    const struct uavs_module *formation; /* if any of those is in one */
    const struct uavs_module *handover;  /* if a flow tells of its <cover> steps */
    struct uavs_zone *zones;             /* that bind it, once prepared */
    size_t nzones;
    void (*advance)(const struct uavs_batch *batch); /* the update for this CPU, likewise */
};

enum { UAVS_MOST_STEPS = 1000000 };

/* Adds steps to the state of a plan module, and returns the index of the first, or -1 with a
 * failed run. They end with UAVS_END, UAVS_RESUME or UAVS_WAIT. */
int64_t uavs_plan_add(struct uavs_state *state, const struct uavs_module *module,
                      const struct uavs_plan_step *steps, size_t nsteps);

/* Makes the vehicle brake, and go on from another step. If it is already on an interruption's
 * steps, those are abandoned, and UAVS_RESUME still leads back to the first that was interrupted.
 */
void uavs_plan_interrupt(const struct uavs_self *self, int64_t step);

/* The same, for steps that take the place of the plan for good. */
void uavs_plan_replace(const struct uavs_self *self, int64_t step);

/* Interrupts, but leaves a complete plan complete, and keeps the place even within an interruption:
 * in `bookmark`, a field of the borrower. Give it back only if the vehicle is still on these steps.
 */
enum { UAVS_BOOKMARK_WIDTH = 8 };
void uavs_plan_borrow(const struct uavs_self *self, int64_t step, const struct uavs_self *borrower,
                      int bookmark);
void uavs_plan_give_back(const struct uavs_self *self, const struct uavs_self *borrower,
                         int bookmark);

/* Interrupts for good, with steps that end in UAVS_WAIT. Nothing else interrupts after that. */
void uavs_plan_commit(const struct uavs_self *self, int64_t step);
bool uavs_plan_is_committed(const struct uavs_self *self);

int64_t uavs_plan_step_index(const struct uavs_self *self);
bool uavs_plan_is_parked(const struct uavs_self *self); /* on the ground, with the motors off */
bool uavs_plan_is_set_aside(const struct uavs_self *self);
bool uavs_plan_has_ended(const struct uavs_self *self);
bool uavs_plan_waits(const struct uavs_self *self); /* at the goal of a UAVS_WAIT */

/* For others' audits: the index of the first of some steps that they have added, and a bookmark. */
bool uavs_audit_steps(struct uavs_audit *audit, const struct uavs_module *plan,
                      const int64_t *first, size_t nsteps);
bool uavs_audit_bookmark(struct uavs_audit *audit, const struct uavs_module *plan,
                         const struct uavs_self *borrower, int bookmark);

/* A branch's <plan for>, and its struct uavs_order function. */
struct uavs_plan_order {
    const struct uavs_module *module;
    const struct uavs_plan *plan;
    int64_t member; /* or UAVS_ALL_MEMBERS */
};
void uavs_plan_order(struct uavs_state *state, const void *data);

extern const struct uavs_kind uavs_plan_kind;

extern const struct uavs_element uavs_plan_element;
extern const struct uavs_element uavs_takeoff_element;
extern const struct uavs_element uavs_goto_element;
extern const struct uavs_element uavs_hold_element;
extern const struct uavs_element uavs_land_element;
extern const struct uavs_element uavs_return_element;
extern const struct uavs_element uavs_follow_element;
extern const struct uavs_element uavs_repeat_element;
extern const struct uavs_element uavs_interrupt_element;

#endif
