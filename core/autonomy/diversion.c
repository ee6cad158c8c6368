/* Setting a plan aside, and going back to it. */
#include "autonomy/progress.h"
#include "engine/event.h"

_Static_assert(PLAN_SAVED_HOLD_LEFT - PLAN_SAVED_STEP == PLAN_HOLD_LEFT - PLAN_STEP,
               "the saved fields mirror the rest");

/* Copies the place in the plan, from the present fields to the saved ones or back. */
static void copy_place(const struct uavs_self *self, int to, int from)
{
    uavs_put(self, to, uavs_get(self, from));
    uavs_put(self, to + PLAN_BEGUN - PLAN_STEP, uavs_get(self, from + PLAN_BEGUN - PLAN_STEP));
    uavs_put3(self, to + PLAN_GOAL - PLAN_STEP, uavs_get3(self, from + PLAN_GOAL - PLAN_STEP));
    uavs_put(self, to + PLAN_HOLD_LEFT - PLAN_STEP,
             uavs_get(self, from + PLAN_HOLD_LEFT - PLAN_STEP));
}

void uavs_resume(const struct uavs_self *self)
{
    if (!uavs_plan_is_set_aside(self)) {
        uavs_state_fail(self->state, "the plan of %s has no step to resume",
                        uavs_entity_name(self).text);
        return;
    }
    copy_place(self, PLAN_STEP, PLAN_SAVED_STEP);
    uavs_put(self, PLAN_SAVED_STEP, -1);
    uavs_take_up(self);
}

bool uavs_plan_is_set_aside(const struct uavs_self *self)
{
    return uavs_get(self, PLAN_SAVED_STEP) >= 0;
}

static void set_aside(const struct uavs_self *self, int64_t step)
{
    if (uavs_plan_is_led(self)) {
        uavs_stay_put(self);
        if (!uavs_plan_is_parked(self)) {
            uavs_leg_coast(self, uavs_get3(self, PLAN_VELOCITY), uavs_present_step(self)->pace);
        }
    }
    if (!uavs_plan_is_set_aside(self)) {
        copy_place(self, PLAN_SAVED_STEP, PLAN_STEP);
    }
    uavs_note(self, "interrupt", "the plan is set aside");
    uavs_leg_brake(self, uavs_present_step(self)->pace);
    uavs_go_to_step(self, (double)step);
}

void uavs_plan_commit(const struct uavs_self *self, int64_t step)
{
    set_aside(self, step);
    uavs_put(self, PLAN_COMMITTED, true);
}

bool uavs_plan_is_committed(const struct uavs_self *self)
{
    return uavs_is(self, PLAN_COMMITTED);
}

void uavs_plan_interrupt(const struct uavs_self *self, int64_t step)
{
    if (uavs_plan_is_committed(self)) {
        return;
    }
    set_aside(self, step);
    uavs_put(self, PLAN_ENDED, false);
}

void uavs_plan_replace(const struct uavs_self *self, int64_t step)
{
    if (uavs_plan_is_committed(self)) {
        return;
    }
    uavs_plan_interrupt(self, step);
    uavs_put(self, PLAN_SAVED_STEP, -1);
}

void uavs_plan_give_up(const struct uavs_self *self)
{
    struct uavs_plan_step wait = {UAVS_WAIT, .pace = uavs_present_step(self)->pace};
    int64_t step = uavs_plan_add(self->state, self->module, &wait, 1);
    if (step >= 0) {
        set_aside(self, step);
        uavs_put(self, PLAN_ENDED, false);
    }
}

/* The numbers of a bookmark, as fields of the plan and places within them. */
static const int marked[UAVS_BOOKMARK_WIDTH][2] = {
    {PLAN_STEP},    {PLAN_BEGUN},     {PLAN_GOAL, 0},    {PLAN_GOAL, 1},
    {PLAN_GOAL, 2}, {PLAN_HOLD_LEFT}, {PLAN_SAVED_STEP}, {PLAN_ENDED},
};

void uavs_plan_borrow(const struct uavs_self *self, int64_t step, const struct uavs_self *borrower,
                      int bookmark)
{
    if (uavs_plan_is_committed(self)) {
        return;
    }
    for (size_t i = 0; i < UAVS_COUNT(marked); i++) {
        *uavs_at(borrower, bookmark, i) = *uavs_at(self, marked[i][0], (size_t)marked[i][1]);
    }
    set_aside(self, step);
}

void uavs_plan_give_back(const struct uavs_self *self, const struct uavs_self *borrower,
                         int bookmark)
{
    if (uavs_plan_is_committed(self)) {
        return;
    }
    uavs_leg_brake(self, uavs_present_step(self)->pace);
    for (size_t i = 0; i < UAVS_COUNT(marked); i++) {
        *uavs_at(self, marked[i][0], (size_t)marked[i][1]) = *uavs_at(borrower, bookmark, i);
    }
    uavs_take_up(self);
}

/* A timer's `what` is twice the number of the plan that set it, plus 1 if the plan resumes. */
void uavs_set_interrupts(const struct uavs_self *self, const struct uavs_plan *plan,
                         int64_t first_step, int64_t start_ns)
{
    for (size_t i = 0; i < plan->ninterrupts; i++) {
        const struct uavs_interrupt *interrupt = &plan->interrupts[i];
        if (start_ns + interrupt->time_ns >= self->now_ns) {
            uavs_post(self, self, UAVS_TIMER, start_ns + interrupt->time_ns,
                      2 * (int)uavs_get(self, PLAN_REPLACED) + interrupt->resumes,
                      first_step + (int64_t)interrupt->first_step);
        }
    }
}

void uavs_plan_order(struct uavs_state *state, const void *data)
{
    const struct uavs_plan_order *order = data;
    int64_t first = uavs_plan_add(state, order->module, order->plan->steps, order->plan->nsteps);
    struct uavs_batch batch = uavs_batch_of(state, order->module);
    UAVS_EACH (self, &batch) {
        if (first >= 0 && !uavs_is(&self, PLAN_LOST) &&
            (order->member < 0 || order->member == uavs_member(&self))) {
            uavs_increase(&self, PLAN_REPLACED, 1);
            uavs_plan_replace(&self, first);
            uavs_set_interrupts(&self, order->plan, first, self.now_ns);
        }
    }
}

/* Whether the present steps lead to a wait, from which only a message calls the vehicle away. */
static bool is_taken_over(const struct uavs_self *self)
{
    const struct uavs_plan_step *step = uavs_present_step(self);
    while (step->action != UAVS_END && step->action != UAVS_RESUME && step->action != UAVS_WAIT) {
        step++;
    }
    return step->action == UAVS_WAIT;
}

void uavs_on_interrupt(const struct uavs_self *self, const struct uavs_event *event)
{
    bool is_current = event->what >> 1 == (int)uavs_get(self, PLAN_REPLACED);
    if (is_current && !uavs_is(self, PLAN_ENDED) && !uavs_is(self, PLAN_LOST) &&
        !is_taken_over(self)) {
        (event->what & 1 ? uavs_plan_interrupt : uavs_plan_replace)(self, event->data);
    }
}
