/* One simulated vehicle as an autopilot: what it reports, and how it obeys. It adds no module, and
 * changes nothing until it is given a command, so a run that is only watched keeps its bits. */
#ifndef UAVS_EXTEND_AUTOPILOT_AUTOPILOT_H
#define UAVS_EXTEND_AUTOPILOT_AUTOPILOT_H

#include "autonomy/plan.h"
#include "extend/helm.h"
#include "telemetry/recording.h"
#include "telemetry/wire/command.h"

/* Start from the first three. */
struct uavs_autopilot {
    const struct uavs_module *plan;
    uint32_t member;
    struct uavs_geodetic origin;

    int64_t first_step; /* of its own among the plan's; 0 until it needs them */
    struct uavs_command command;
    struct uavs_pace speeds; /* that commands have set; 0 for the step's own */
    bool repaces;            /* the present leg may have other speeds than those */
    bool armed;              /* by a command, on the ground */
    bool commanded;          /* a command has changed the run */
};

/* The vehicle's plan module. Its `lane` is NULL before the vehicle joins, and once it has left. */
struct uavs_self uavs_autopilot_self(const struct uavs_autopilot *pilot, struct uavs_state *state);

/* senses.c */

/* Whether it can send and receive. A wreck can, unless its battery is empty. */
bool uavs_autopilot_is_on_air(const struct uavs_self *plan);

struct uavs_report uavs_autopilot_report(const struct uavs_autopilot *pilot,
                                         const struct uavs_self *plan);

/* The rotors of its airframe, or 0 if that is not known. */
int uavs_autopilot_rotors(const struct uavs_self *plan);

/* obey.c */

enum uavs_mav_result uavs_autopilot_obey(struct uavs_autopilot *pilot, const struct uavs_self *plan,
                                         const struct uavs_mav_command *command);

/* Call it after each tick, as each new leg must take the speeds that commands have set. */
void uavs_autopilot_keep_pace(struct uavs_autopilot *pilot, const struct uavs_self *plan);

/* Whether it is flying a command. */
bool uavs_autopilot_is_guided(const struct uavs_autopilot *pilot, const struct uavs_self *plan);

/* mission.c: the swarm's own plan, as a mission. Each step is two items, of which the first gives
 * its speed. A plan with any step that a mission cannot say has no items. */

size_t uavs_mission_size(const struct uavs_module *plan);
struct uavs_mav_command uavs_mission_item_of(const struct uavs_autopilot *pilot,
                                             const struct uavs_self *plan, size_t number);

/* The item that is being flown, or -1 where something else flies the vehicle. */
int64_t uavs_mission_current(const struct uavs_self *plan, size_t size);

#endif
