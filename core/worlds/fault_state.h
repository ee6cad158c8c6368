/* How a fault is laid out, for the worlds that heed one: the radio and the sky. faults/ builds the
 * faults and times them. */
#ifndef UAVS_WORLDS_FAULT_STATE_H
#define UAVS_WORLDS_FAULT_STATE_H

#include "engine/entity.h"

enum {
    FAULT_ID,
    FAULT_FOR,
    FAULT_KIND,
    FAULT_AT,
    FAULT_LEVEL,
    FAULT_ROTOR,
    FAULT_MISHAP_FIELDS, /* a mishap has no more */
    FAULT_DURATION = FAULT_MISHAP_FIELDS,
    FAULT_EVERY,
    FAULT_RANDOM,
    FAULT_STOP,
    FAULT_RADIO,
    FAULT_TO,
    FAULT_ONE_WAY,
    FAULT_ATTENUATION,
    FAULT_LOSS,
    FAULT_DELAY,
    FAULT_JITTER,
    FAULT_PLACE,
    FAULT_POWER,
    FAULT_RANGE,
    FAULT_PERIOD,
    FAULT_DUTY,
    FAULT_CHANCE,
    FAULT_SALT,
    FAULT_ORIGIN,
    FAULT_IN_FORCE,
    FAULT_PULSE,
    FAULT_DISRUPTION_FIELDS, /* only attrition has the rest */
    FAULT_MTBF = FAULT_DISRUPTION_FIELDS,
    FAULT_FIELDS
};

#define UAVS_FAULT_KINDS "battery motor vehicle node outage degradation interference gnss barometer"
enum uavs_fault_kind {
    UAVS_BATTERY_FAULT,
    UAVS_MOTOR_FAULT,
    UAVS_VEHICLE_FAULT,
    UAVS_NODE_LOSS,
    UAVS_OUTAGE,
    UAVS_DEGRADATION,
    UAVS_INTERFERENCE,
    UAVS_GNSS_FAULT,
    UAVS_BAROMETER_FAULT,
};

static inline enum uavs_fault_kind uavs_fault_kind_of(const struct uavs_module *fault)
{
    return (enum uavs_fault_kind)uavs_setting(fault, FAULT_KIND);
}

static inline bool uavs_fault_strikes_sensors(const struct uavs_module *fault)
{
    return uavs_fault_kind_of(fault) >= UAVS_GNSS_FAULT;
}

/* A fault's events. The first two come at its time: by the scenario, or by a branch. */
enum { FAULT_SCHEDULED, FAULT_ORDERED, FAULT_CHANGES, FAULT_PULSES };

/* Each kind's setup begins with this. */
struct uavs_fault_setup {
    bool in_branch;
};

/* Some entities: all of a system, or one member. */
struct uavs_party {
    struct uavs_system *system;
    int64_t member;
};

/* The setup of a fault of radios or sensors: whom it strikes, and in how many spells. */
struct uavs_disruption {
    struct uavs_fault_setup fault;
    struct uavs_party victim; /* its system is NULL where a whole radio is struck */
    struct uavs_party *peers; /* at the other ends of the links that are struck; none for all */
    size_t npeers;
    const struct uavs_module **radios;
    size_t nradios;
    size_t nspells;      /* one for each member of the victim, or one for the whole radio */
    const char *subject; /* for events, as in "its links with base on radio mesh" */
};

enum {
    DISRUPTION_SPELLS,
    DISRUPTION_LEVELS, /* by antenna: what a source has added to its ear, under DCF */
};

/* One member's present spell, or its last. */
struct uavs_spell {
    int64_t in_force;
    int64_t since_ns, until_ns; /* the second only once it has ended */
    int64_t due_ns;             /* of the one timer that counts; -1 for none */
    int64_t draws;
};

/* In place of a source's range. */
#define UAVS_RADIOS_RANGE_M (-1)

/* Empty until the fault's time has come. */
static inline struct uavs_pool *uavs_spells_of(const struct uavs_self *fault)
{
    return uavs_pool_of(fault->state, fault->module, DISRUPTION_SPELLS);
}

static inline struct uavs_spell *uavs_spell_at(const struct uavs_self *fault, size_t index)
{
    return (struct uavs_spell *)uavs_pool_records(uavs_spells_of(fault)) + index;
}

static inline bool uavs_is_in_spell(const struct uavs_self *fault, const struct uavs_system *system,
                                    uint32_t member)
{
    const struct uavs_disruption *setup = fault->module->setup;
    bool all = setup->victim.member == UAVS_ALL_MEMBERS;
    size_t index = all ? member : 0;
    return system == setup->victim.system && (all || member == setup->victim.member) &&
           index < setup->nspells && uavs_spell_at(fault, index)->in_force;
}

extern const struct uavs_kind uavs_disruption_kind;

#endif
