/* What a simulated vehicle knows of itself, as an autopilot reports it. */
#include "extend/autopilot/autopilot.h"

#include "autonomy/progress.h"
#include "worlds/radio/troubles.h"

/* A field of one of the vehicle's modules, or NaN if either has been replaced. */
static double sensed(const struct uavs_self *plan, const char *id, const char *name, size_t index)
{
    const struct uavs_module *module = uavs_system_module(plan->module->system, id);
    int field = module ? uavs_field_find(module->kind->fields, module->kind->nfields, name) : -1;
    if (field < 0) {
        return NAN;
    }
    struct uavs_self self = uavs_sibling(plan, module);
    return *uavs_at(&self, field, index);
}

static bool is_cut_off(const struct uavs_self *plan, const struct uavs_module *antenna)
{
    struct uavs_net net = uavs_net_of(plan->state, antenna->world);
    if (!uavs_is_troubled(&net)) {
        return false;
    }
    struct uavs_self self = uavs_sibling(plan, antenna);
    for (struct uavs_troubles each = {0}; uavs_troubles_next(&net, &each, UAVS_OUTAGE);) {
        const struct uavs_disruption *outage = each.fault.module->setup;
        if (outage->npeers == 0 &&
            (!outage->victim.system ||
             uavs_is_in_spell(&each.fault, plan->module->system, uavs_member(plan)))) {
            return true;
        }
    }
    return uavs_node_is_lost(&net, (int64_t)uavs_get(&self, ANTENNA_INDEX));
}

bool uavs_autopilot_is_on_air(const struct uavs_self *plan)
{
    const struct uavs_module *antenna = uavs_antenna_on(plan->module->system, NULL);
    return sensed(plan, "battery", "empty", 0) != 1 && !(antenna && is_cut_off(plan, antenna));
}

int uavs_autopilot_rotors(const struct uavs_self *plan)
{
    const struct uavs_module *dynamics = uavs_system_module(plan->module->system, "dynamics");
    int field =
        dynamics ? uavs_field_find(dynamics->kind->fields, dynamics->kind->nfields, "rotor-x") : -1;
    return field < 0 ? 0 : (int)dynamics->values[field].count;
}

struct uavs_report uavs_autopilot_report(const struct uavs_autopilot *pilot,
                                         const struct uavs_self *plan)
{
    /* The battery has no voltage, so that of four lithium cells stands in. The power is true. */
    const double empty_v = 13.2, full_v = 16.8;
    const struct uavs_vec3 unknown = {NAN, NAN, NAN};
    double level = sensed(plan, "battery", "level", 0);
    double voltage_v = empty_v + (full_v - empty_v) * level;
    bool flies = !uavs_plan_is_parked(plan) || uavs_is(plan, PLAN_PAUSED);
    bool aims = flies && !uavs_is(plan, PLAN_PAUSED) && !uavs_is(plan, PLAN_LOST);
    struct uavs_report report = {
        .time_ns = plan->state->now_ns,
        .position_m = uavs_get3(plan, PLAN_POSITION),
        .velocity_mps = {sensed(plan, "navigation", "velocity", 0),
                         sensed(plan, "navigation", "velocity", 1),
                         sensed(plan, "navigation", "velocity", 2)},
        .target_position_m = aims ? uavs_get3(plan, LEG_POSITION) : unknown,
        .target_velocity_mps = aims ? uavs_get3(plan, LEG_VELOCITY) : unknown,
        .waypoint_m = unknown,
        .home_m = uavs_get3(plan, PLAN_HOME),
        .battery = level,
        .voltage_v = voltage_v,
        .current_a = sensed(plan, "battery", "power", 0) / voltage_v,
        .armed = !uavs_is(plan, PLAN_LOST) && (flies || pilot->armed),
        .mission_item = NAN,
    };
    report.home_m.z = uavs_ground_m(plan, report.home_m);
    for (size_t i = 0; i < UAVS_COUNT(report.attitude); i++) {
        report.attitude[i] = sensed(plan, "navigation", "attitude", i);
    }
    return report;
}
