/* The audit of a plan module (engine/audit.h), and of others' places among its steps. */
#include "autonomy/formation.h"
#include "autonomy/progress.h"
#include "engine/audit.h"

static double last_step(const struct uavs_audit *audit, const struct uavs_module *plan)
{
    return (double)uavs_pool_of(audit->state, plan, 0)->count - 1;
}

bool uavs_audit_steps(struct uavs_audit *audit, const struct uavs_module *plan,
                      const int64_t *first, size_t nsteps)
{
    return uavs_audit_within(audit, first, 0,
                             (int64_t)last_step(audit, plan) + 1 - (int64_t)nsteps);
}

/* A step that is begun is left by going on to the next, unless it lasts for ever. */
static bool audit_place(struct uavs_audit *audit, const struct uavs_module *plan,
                        const double *step, const double *begun, const double *hold_left_s)
{
    if (!uavs_audit_real(audit, step, 0, last_step(audit, plan))) {
        return false;
    }
    const struct uavs_plan_step *steps = uavs_pool_records(uavs_pool_of(audit->state, plan, 0));
    int32_t action = steps[(size_t)*step].action;
    return *begun == 0 ||
           (uavs_audit_that(audit, begun, action != UAVS_JUMP && action != UAVS_RESUME) &&
            uavs_audit_that(audit, hold_left_s,
                            (action != UAVS_END && action != UAVS_WAIT) ||
                                *hold_left_s == UAVS_FOREVER));
}

bool uavs_audit_bookmark(struct uavs_audit *audit, const struct uavs_module *plan,
                         const struct uavs_self *borrower, int bookmark)
{
    enum { STEP, BEGUN, HOLD_LEFT = 5, SAVED_STEP }; /* as diversion.c marks them */
    const double *step = uavs_at(borrower, bookmark, STEP);
    const double *saved = uavs_at(borrower, bookmark, SAVED_STEP);
    return uavs_audit_that(audit, step, *step == rint(*step) && *saved == rint(*saved)) &&
           uavs_audit_real(audit, saved, -1, last_step(audit, plan)) &&
           audit_place(audit, plan, step, uavs_at(borrower, bookmark, BEGUN),
                       uavs_at(borrower, bookmark, HOLD_LEFT));
}

static bool audit_progress(struct uavs_audit *audit, const struct uavs_self *self)
{
    return audit_place(audit, self->module, uavs_at(self, PLAN_STEP, 0),
                       uavs_at(self, PLAN_BEGUN, 0), uavs_at(self, PLAN_HOLD_LEFT, 0)) &&
           (uavs_get(self, PLAN_SAVED_STEP) == -1 ||
            audit_place(audit, self->module, uavs_at(self, PLAN_SAVED_STEP, 0),
                        uavs_at(self, PLAN_SAVED_BEGUN, 0),
                        uavs_at(self, PLAN_SAVED_HOLD_LEFT, 0))) &&
           uavs_audit_field(audit, self, PLAN_REPLACED, 0, INT32_MAX / 2);
}

static bool audit_step(struct uavs_audit *audit, const struct uavs_plan *plan,
                       const struct uavs_plan_step *step, size_t index)
{
    const struct uavs_formations *formations = plan->formation ? plan->formation->setup : NULL;
    int32_t action = step->action;
    return uavs_audit_that(audit, step, action >= UAVS_TAKEOFF && action <= UAVS_ACTIVITY) &&
           uavs_audit_that(audit, step,
                           (size_t)step->formation <= (formations ? formations->count : 0)) &&
           uavs_audit_that(audit, step, action != UAVS_FOLLOW || plan->neighbours) &&
           (action != UAVS_JUMP || uavs_audit_within(audit, &step->jump, 1, (int64_t)index)) &&
           (action != UAVS_ACTIVITY || uavs_audit_index(audit, &step->activity, plan->nactivities));
}

bool uavs_plan_audit(struct uavs_audit *audit, const struct uavs_batch *batch)
{
    const struct uavs_pool *pool = uavs_pool_of(batch->state, batch->module, 0);
    const struct uavs_plan_step *steps = uavs_pool_records(pool);
    if (!uavs_audit_that(audit, pool, pool->count > 0)) {
        return false;
    }
    const struct uavs_plan_step *last = &steps[pool->count - 1];
    bool sound = uavs_audit_that(audit, last,
                                 last->action == UAVS_END || last->action == UAVS_RESUME ||
                                     last->action == UAVS_WAIT);
    for (size_t i = 0; sound && i < pool->count; i++) {
        sound = audit_step(audit, batch->module->setup, &steps[i], i);
    }
    for (size_t i = 0; sound && i < audit->nevents; i++) {
        sound = uavs_audit_index(audit, &audit->events[i]->data, pool->count);
    }
    UAVS_EACH (self, batch) {
        sound = sound && audit_progress(audit, &self);
    }
    return sound;
}
