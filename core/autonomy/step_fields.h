/* The elements that are steps, and the places of their attributes in their tables. */
#ifndef UAVS_AUTONOMY_STEP_FIELDS_H
#define UAVS_AUTONOMY_STEP_FIELDS_H

#define UAVS_STEPS                                                                            \
    "takeoff goto hold follow formation flock land return repeat mission cover patrol serve " \
    "approach"

/* The first rows of the table of any element that holds steps, or is one. */
enum { PACE_SPEED, PACE_CLIMB, PACE_DESCENT, PACE_FIELDS };

/* clang-format off */
#define UAVS_SPEED_ROW(name, help) name, help, .unit = "m/s", .min = 0.01, .max = 200
#define UAVS_PACE_ROWS \
    [PACE_SPEED] = {UAVS_SPEED_ROW("speed", "the horizontal speed, in place of the enclosing one")}, \
    [PACE_CLIMB] = {UAVS_SPEED_ROW("climb", "the speed upwards, likewise")}, \
    [PACE_DESCENT] = {UAVS_SPEED_ROW("descent", "the speed downwards, likewise")}
/* clang-format on */

#define UAVS_LOWEST_GOAL_M 0.1 /* one nearer the ground than this would be a landing */

/* Each table begins with the speeds, and those with a height have it next. */
enum { STEP_HEIGHT = PACE_FIELDS, STEP_AT, STEP_LAT, STEP_LON, STEP_MOST_FIELDS };
enum { STEP_FOR = PACE_FIELDS, STEP_LEADER, STEP_OFFSET };
enum { STEP_TIMES = PACE_FIELDS };
enum { STEP_WHEN = PACE_FIELDS, STEP_RESUMES };

#endif
