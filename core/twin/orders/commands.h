/* A branch's plan as MAVLink commands. */
#ifndef UAVS_TWIN_ORDERS_COMMANDS_H
#define UAVS_TWIN_ORDERS_COMMANDS_H

#include "autonomy/plan.h"
#include "model/model.h"
#include "telemetry/wire/command.h"

/* Refuses each part of the scenario's branches that no command can say. */
enum uavs_status uavs_orders_check(const struct uavs_spec *spec, struct uavs_error *err);

/* Refuses a branch that names a place where the model has no origin to tell it by. */
enum uavs_status uavs_orders_check_places(const struct uavs_model *model, struct uavs_error *err);

/* The first sets the step going. Any others ask for its speeds. */
struct uavs_step_commands {
    struct uavs_mav_command list[4];
    size_t count;
};

/* For a step of a plan that has passed the check. There are none for the landing that ends a
 * return, or for the end of a plan that has other steps. */
struct uavs_step_commands uavs_step_commands(const struct uavs_plan *plan, size_t step,
                                             struct uavs_geodetic origin, uint8_t system);

/* As in "DO_REPOSITION", for one of those. */
const char *uavs_command_name(const struct uavs_mav_command *command);

#endif
