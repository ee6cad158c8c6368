/* The vocabulary of the plain steps. steps.c compiles them. */
#include "autonomy/plan.h"
#include "autonomy/step_fields.h"
#include "model/elements.h"
#include "model/place.h"

/* clang-format off */
#define HEIGHT_ROW(help) \
    "height", help, .unit = "m", .min = UAVS_LOWEST_GOAL_M, .max = UAVS_FARTHEST_M
/* clang-format on */

static const struct uavs_field takeoff_fields[] = {
    UAVS_PACE_ROWS,
    [STEP_HEIGHT] = {HEIGHT_ROW("above the ground, to climb to unless it is higher already"),
                     .fallback = "2.5"},
};

static const struct uavs_field goto_fields[] = {
    UAVS_PACE_ROWS,
    [STEP_HEIGHT] = {HEIGHT_ROW("above the ground, in place of up; by default the present height")},
    [STEP_AT] = {UAVS_AT_ROW("east, north and up; without up, at the height")},
    [STEP_LAT] = UAVS_LAT_FIELD,
    [STEP_LON] = UAVS_LON_FIELD,
};

static const struct uavs_field hold_fields[] = {
    UAVS_PACE_ROWS,
    [STEP_FOR] = {"for", "how long; for ever without this", .unit = "s",
                  .max = UAVS_LONGEST_TIME_S},
};

static const struct uavs_field follow_fields[] = {
    UAVS_PACE_ROWS,
    [STEP_FOR] = {"for", "how long; for ever without this", .unit = "s",
                  .max = UAVS_LONGEST_TIME_S},
    [STEP_LEADER] = {"leader", "a swarm or station of one, or a member as ID.NUMBER",
                     .type = UAVS_TEXT, .required = true},
    [STEP_OFFSET] = {"offset", "of the swarm's centre from the leader: east, north and up",
                     .unit = "m", .width = 3, .required = true, .min = -UAVS_FARTHEST_M,
                     .max = UAVS_FARTHEST_M},
};

static const struct uavs_field pace_fields[] = {UAVS_PACE_ROWS};

static const struct uavs_field return_fields[] = {
    UAVS_PACE_ROWS,
    [STEP_HEIGHT] = {HEIGHT_ROW("to go to first, above the ground; by default the present")},
};

static const struct uavs_field repeat_fields[] = {
    UAVS_PACE_ROWS,
    [STEP_TIMES] = {"times", "how often; for ever without this", .type = UAVS_WHOLE,
                    .max = UAVS_MOST_STEPS},
};

static const struct uavs_field interrupt_fields[] = {
    UAVS_PACE_ROWS,
    [STEP_WHEN] = {"at", "the time at which it interrupts each member whose plan has not ended",
                   .unit = "s", .required = true, .max = UAVS_LONGEST_TIME_S},
    [STEP_RESUMES] = {"resume", "whether the plan goes on afterwards, or ends", .type = UAVS_FLAG,
                      .fallback = "true"},
};

const struct uavs_element uavs_takeoff_element = {
    .name = "takeoff",
    .help = "climbs straight up",
    UAVS_FIELDS(takeoff_fields),
};

const struct uavs_element uavs_goto_element = {
    .name = "goto",
    .help = "flies straight to a place and stops; from the ground it first climbs to that height",
    UAVS_FIELDS(goto_fields),
};

const struct uavs_element uavs_hold_element = {
    .name = "hold",
    .help = "stays where it is, in the air or on the ground",
    UAVS_FIELDS(hold_fields),
};

const struct uavs_element uavs_land_element = {
    .name = "land",
    .help = "comes straight down, and stops the motors",
    UAVS_FIELDS(pace_fields),
};

const struct uavs_element uavs_return_element = {
    .name = "return",
    .help = "flies level to where it started, and lands",
    UAVS_FIELDS(return_fields),
};

const struct uavs_element uavs_follow_element = {
    .name = "follow",
    .help = "keeps an offset from a leader, by what flows have told the vehicle of it",
    UAVS_FIELDS(follow_fields),
};

const struct uavs_element uavs_repeat_element = {
    .name = "repeat",
    .help = "flies its steps several times",
    UAVS_FIELDS(repeat_fields),
    .children = UAVS_STEPS,
};

const struct uavs_element uavs_interrupt_element = {
    .name = "interrupt",
    .help = "at a time, brakes and flies its own steps, and then takes up the plan where it was",
    UAVS_FIELDS(interrupt_fields),
    .children = UAVS_STEPS,
};
