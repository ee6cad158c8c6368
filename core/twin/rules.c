#include "twin/rules.h"

#include "model/builder.h"

enum { LOST_AFTER, SEPARATION, RESERVE };

/* The element has checked their ranges. */
static const struct uavs_field fields[] = {
    [LOST_AFTER] = {"lost-after", "as in <twin>", .role = UAVS_PARAMETER, .unit = "s"},
    [SEPARATION] = {"separation", "likewise", .role = UAVS_PARAMETER, .unit = "m"},
    [RESERVE] = {"reserve", "likewise", .role = UAVS_PARAMETER},
};

static const struct uavs_kind rules_kind = {
    .name = "rules",
    .help = "when a live run's twins are lost, in conflict or short of charge",
    UAVS_FIELDS(fields),
    .internal = true,
};

struct uavs_fleet_rules uavs_rules_of(const struct uavs_self *self)
{
    const struct uavs_fleet *fleet = uavs_fleet_of(self);
    if (!fleet->live_rules) {
        return fleet->rules;
    }
    struct uavs_self rules = uavs_self_of(self->state, fleet->live_rules, (struct uavs_handle){0});
    return (struct uavs_fleet_rules){uavs_ns(uavs_get(&rules, LOST_AFTER)),
                                     uavs_get(&rules, SEPARATION), uavs_get(&rules, RESERVE)};
}

enum uavs_status uavs_build_rules(struct uavs_builder *builder, struct uavs_fleet *fleet)
{
    const double figures[] = {[LOST_AFTER] = uavs_seconds(fleet->rules.lost_after_ns),
                              [SEPARATION] = fleet->rules.separation_m,
                              [RESERVE] = fleet->rules.reserve};
    struct uavs_module *module;
    UAVS_TRY(uavs_build_module(builder, builder->system, "rules", &rules_kind,
                               builder->system->where, &module));
    for (size_t f = 0; f < UAVS_COUNT(figures); f++) {
        module->values[f] = (struct uavs_value){true, 1, .number = {figures[f]}};
    }
    fleet->live_rules = module;
    return UAVS_OK;
}
