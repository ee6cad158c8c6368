#include "worlds/faults/fault.h"

#include "engine/audit.h"
#include "engine/event.h"
#include "model/builder.h"
#include "model/elements.h"
#include "vehicle/figures.h"

#define PARAMETER .role = UAVS_PARAMETER
#define TIME .role = UAVS_PARAMETER, .unit = "s", .max = UAVS_LONGEST_TIME_S
#define LAG .role = UAVS_PARAMETER, .unit = "s", .fallback = "0", .max = 86400
#define COUNTER .role = UAVS_STATE, .type = UAVS_WHOLE

const struct uavs_field uavs_fault_fields[FAULT_FIELDS] = {
    [FAULT_ID] = {"id", "a name for --set and --sweep", .type = UAVS_ID},
    [FAULT_FOR] = {"for", "a swarm, twin, station or radio, or one member as ID.NUMBER or ID.NAME",
                   .type = UAVS_TEXT, .required = true},
    [FAULT_KIND] = {"kind",
                    "the first three strike vehicles, the last two sensors, and the rest radios",
                    .type = UAVS_CHOICE, .choices = UAVS_FAULT_KINDS, .required = true},
    [FAULT_AT] = {"at", "when; in a branch, from the fork", TIME, .initial = true, .fallback = "0"},
    [FAULT_LEVEL] = {"level",
                     "the share of a full charge, or of the motor's thrust, that is left at most",
                     PARAMETER, .fallback = "0", .max = 1},
    [FAULT_ROTOR] = {"rotor", "which motor, from 0", PARAMETER, .type = UAVS_WHOLE, .fallback = "0",
                     .max = UAVS_MOST_ROTORS - 1},

    [FAULT_DURATION] = {"duration", "of each spell; by default it never ends", TIME},
    [FAULT_EVERY] = {"every", "from the start of one spell to that of the next", TIME, .min = 1e-6},
    [FAULT_RANDOM] = {"random", "each member draws its spells and gaps, with those means",
                      .type = UAVS_FLAG, .fallback = "false"},
    [FAULT_STOP] = {"stop", "no spell starts from then on; in a branch, from the fork", TIME},
    [FAULT_RADIO] = {"radio", "the one that is struck; by default all of the entity's",
                     .type = UAVS_REFERENCE, .choices = "radio"},
    [FAULT_TO] = {"to", "strike only the links with these entities", .type = UAVS_TEXT},
    [FAULT_ONE_WAY] = {"one-way", "strike only what is sent by those in for", .type = UAVS_FLAG,
                       .fallback = "false"},
    [FAULT_ATTENUATION] = {"attenuation", "of a degraded link's signal", PARAMETER, .unit = "dB",
                           .fallback = "0dB", .max = 300},
    [FAULT_LOSS] = {"loss", "the further chance that a degraded link loses a packet", PARAMETER,
                    .fallback = "0", .max = 1},
    [FAULT_DELAY] = {"delay", "added to every packet on a degraded link", LAG},
    [FAULT_JITTER] = {"jitter", "the most of a further, uniform delay", LAG},
    [FAULT_PLACE] = {"place", "east, north and height of a source of interference", PARAMETER,
                     .unit = "m", .width = 3, .min = -UAVS_FARTHEST_M, .max = UAVS_FARTHEST_M},
    [FAULT_POWER] = {"power", "that it radiates in the radio's channel, in dBm or watts", PARAMETER,
                     .unit = "dBm", .fallback = "20dBm", .min = -200, .max = 100},
    [FAULT_RANGE] = {"range", "beyond which it is not heard; by default the radio's", PARAMETER,
                     .unit = "m", .max = 1e9},
    [FAULT_PERIOD] = {"period", "of its pulses", TIME, .fallback = "10ms", .min = 1e-5},
    [FAULT_DUTY] = {"duty", "the share of each period in which it radiates", PARAMETER,
                    .fallback = "100%", .max = 1},

    [FAULT_CHANCE] = {"chance", "draws the salt", .role = UAVS_STATE, .type = UAVS_STREAM},
    [FAULT_SALT] = {"salt", "which each member's spells follow from", COUNTER},
    [FAULT_ORIGIN] = {"origin", "from when at and stop count", .role = UAVS_STATE, .unit = "ns"},
    [FAULT_IN_FORCE] = {"in-force", "the members that are in a spell", COUNTER},
    [FAULT_PULSE] = {"pulse", "when a source is next looked at", .role = UAVS_STATE, .unit = "ns"},

    [FAULT_MTBF] = {"mtbf",
                    "strikes each member at random from at on, after this mean time in flight",
                    PARAMETER, .unit = "s", .min = 1, .max = 1e15},
};

static void set_timer(const struct uavs_self *fault, int cause)
{
    uavs_post(fault, fault, UAVS_TIMER, fault->now_ns + uavs_ns(uavs_get(fault, FAULT_AT)), cause,
              0);
}

void uavs_fault_schedule(const struct uavs_self *fault)
{
    if (!((const struct uavs_fault_setup *)fault->module->setup)->in_branch) {
        set_timer(fault, FAULT_SCHEDULED);
    }
}

void uavs_fault_draw_salt(const struct uavs_self *fault)
{
    struct uavs_rng rng = uavs_get_stream(fault, FAULT_CHANCE);
    uavs_put(fault, FAULT_SALT, (double)(uavs_rng_next(&rng) >> 11));
    uavs_put_stream(fault, FAULT_CHANCE, rng);
}

bool uavs_fault_audit(struct uavs_audit *audit, const struct uavs_self *fault,
                      const struct uavs_pool *members)
{
    bool sound = uavs_audit_field(audit, fault, FAULT_SALT, 0, UAVS_MOST_COUNT);
    for (size_t i = 0; sound && i < audit->nevents; i++) {
        const struct uavs_event *event = audit->events[i];
        sound =
            event->what != FAULT_CHANGES || uavs_audit_index(audit, &event->data, members->count);
    }
    return sound;
}

void uavs_fault_order(struct uavs_state *state, const void *module)
{
    struct uavs_self fault = uavs_world_self(state, module);
    set_timer(&fault, FAULT_ORDERED);
}
