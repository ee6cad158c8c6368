/* Decides what the cascade follows: nothing once the vehicle is lost, else an override, else the
 * plan. */
#include "base/text.h"
#include "engine/lanes.h"
#include "engine/state.h"
#include "vehicle/flight.h"
#include "vehicle/loss.h"
#include "vehicle/vocabulary.h"

/* Each setpoint is four fields in this order. */
enum { CONTROL, POSITION, VELOCITY, ACCELERATION, SETPOINT_FIELDS };

enum {
    CHOSEN = 0,
    PLANNED = SETPOINT_FIELDS,
    OVERRIDE = 2 * SETPOINT_FIELDS,
    OVERRIDDEN = 3 * SETPOINT_FIELDS,
    LOST,
    STRUCK,
    CRASHED,
    EMPTY,
    FAILED,
    CAUSE,
    DISABLED,
};

/* clang-format off */
#define SETPOINT(first, prefix, help, ...) \
    [(first) + CONTROL] = {prefix "control", help, __VA_ARGS__, .type = UAVS_CHOICE, \
                           .choices = UAVS_CONTROL_CHOICES}, \
    [(first) + POSITION] = {prefix "position", help, __VA_ARGS__, .unit = "m", .width = 3}, \
    [(first) + VELOCITY] = {prefix "velocity", help, __VA_ARGS__, .unit = "m/s", .width = 3}, \
    [(first) + ACCELERATION] = {prefix "acceleration", help, __VA_ARGS__, .unit = "m/s^2", \
                                .width = 3}
/* clang-format on */

static const struct uavs_field fields[] = {
    SETPOINT(CHOSEN, "", "of the setpoint for the cascade", .role = UAVS_OUTPUT),
    SETPOINT(PLANNED, "plan-", "of the plan's setpoint", .role = UAVS_INPUT),
    SETPOINT(OVERRIDE, "override-", "of a setpoint that wins unless its control is off",
             .role = UAVS_INPUT, .seldom = true),
    [OVERRIDDEN] = {"overridden", "the override is being followed", .role = UAVS_OUTPUT,
                    .type = UAVS_FLAG},
    [LOST] = {"lost", "the motors have stopped for good", .role = UAVS_OUTPUT, .type = UAVS_FLAG},
    [STRUCK] = {"struck", "a collision has wrecked the vehicle", .role = UAVS_INPUT,
                .type = UAVS_FLAG},
    [CRASHED] = {"crashed", "it has met the ground too fast", .role = UAVS_INPUT,
                 .type = UAVS_FLAG},
    [EMPTY] = {"empty", "its battery is empty", .role = UAVS_INPUT, .type = UAVS_FLAG},
    [FAILED] = {"failed", "a fault has stopped the vehicle", .role = UAVS_PARAMETER,
                .type = UAVS_FLAG, .fallback = "false"},
    [CAUSE] = {"cause", "of its loss", .role = UAVS_OUTPUT, .type = UAVS_CHOICE,
               .choices = UAVS_LOSS_CHOICES},
    [DISABLED] = {"disabled", "an encounter has taken the vehicle out of action",
                  .role = UAVS_INPUT, .type = UAVS_FLAG, .seldom = true},
};

static void lose(const struct uavs_self *self)
{
    enum uavs_loss cause = uavs_is(self, STRUCK)    ? UAVS_LOST_TO_COLLISION
                           : uavs_is(self, CRASHED) ? UAVS_LOST_TO_CRASH
                           : uavs_is(self, EMPTY)   ? UAVS_LOST_TO_BATTERY
                           : uavs_is(self, FAILED)  ? UAVS_LOST_TO_FAULT
                                                    : UAVS_LOST_TO_ENCOUNTER;
    struct uavs_words words = {.rest = UAVS_LOSS_CHOICES};
    for (enum uavs_loss each = UAVS_NOT_LOST; each <= cause; each++) {
        uavs_words_next(&words);
    }
    uavs_put(self, LOST, true);
    uavs_put(self, CAUSE, cause);
    uavs_note(self, "lost", "%.*s", (int)words.length, words.word);
}

UAVS_INLINE uavs_vector chosen(struct uavs_lanes lanes, uavs_mask overridden, int field,
                               size_t index)
{
    return uavs_pick(overridden, uavs_load(lanes, OVERRIDE + field, index),
                     uavs_load(lanes, PLANNED + field, index));
}

/* In the lanes of `wanted`; the others keep what they have. */
UAVS_INLINE void choose(const struct uavs_batch *batch, struct uavs_lanes lanes, uavs_mask wanted,
                        bool echoes)
{
    uavs_mask harmed = uavs_are(lanes, STRUCK) | uavs_are(lanes, CRASHED) | uavs_are(lanes, EMPTY) |
                       uavs_are(lanes, FAILED) | uavs_are(lanes, DISABLED);
    UAVS_EACH_LANE (lane, wanted & harmed & ~uavs_are(lanes, LOST) & uavs_occupied(lanes)) {
        struct uavs_self self = uavs_lane_self(batch, lanes, lane);
        lose(&self);
    }
    uavs_mask overridden = uavs_are(lanes, OVERRIDE + CONTROL);
    uavs_store_where(wanted, lanes, OVERRIDDEN, 0,
                     uavs_pick(overridden, uavs_all(true), uavs_all(false)));
    uavs_store_where(wanted, lanes, CHOSEN + CONTROL, 0,
                     uavs_pick(uavs_are(lanes, LOST), uavs_all(UAVS_CONTROL_OFF),
                               chosen(lanes, overridden, CONTROL, 0)));
    for (int field = POSITION; !echoes && field <= ACCELERATION; field++) {
        UAVS_EACH_AXIS (i) {
            uavs_store_where(wanted, lanes, CHOSEN + field, i, chosen(lanes, overridden, field, i));
        }
    }
}

static void start(const struct uavs_self *self)
{
    struct uavs_batch batch = uavs_batch_of(self->state, self->module);
    size_t lane = self->slot % UAVS_VECTOR_LANES;
    choose(&batch, uavs_lanes_at(&batch, self->slot - lane), uavs_mask_of(1U << lane), false);
}

static void update(const struct uavs_batch *batch)
{
    const bool *shares = &batch->module->shares[CHOSEN];
    bool echoes = shares[POSITION] && shares[VELOCITY] && shares[ACCELERATION];
    UAVS_EACH_VECTOR (lanes, batch) {
        choose(batch, lanes, ~(uavs_mask){0}, echoes); /* A vacant lane's zeros choose zeros. */
    }
}

/* Where nothing can override it, the plan's target is the cascade's. */
static int echoed(const struct uavs_module *module, int output)
{
    bool is_target = output >= CHOSEN + POSITION && output <= CHOSEN + ACCELERATION;
    return is_target && !module->links[OVERRIDE + CONTROL].module ? PLANNED + output - CHOSEN : -1;
}

const struct uavs_kind uavs_arbiter_kind = {
    .name = "arbiter",
    .help = "passes on the plan's setpoint or an override, and stops the motors of a lost vehicle",
    UAVS_FIELDS(fields),
    .period_s = UAVS_OUTER_PERIOD_S,
    .echoed = echoed,
    .start = start,
    .update = update,
};
