/* Checks a fault of radios or sensors, and finds whom it strikes. */
#include "engine/entity.h"
#include "model/builder.h"
#include "model/elements.h"
#include "worlds/faults/fault.h"
#include "worlds/navigation/navigation.h"
#include "worlds/radio/links.h"
#include "worlds/vocabulary.h"

static enum uavs_status add_radio(struct uavs_builder *builder, struct uavs_disruption *setup,
                                  const struct uavs_module *radio)
{
    if (!UAVS_APPEND(builder->arena, setup->radios, setup->nradios)) {
        return uavs_no_memory(builder->err);
    }
    setup->radios[setup->nradios - 1] = radio;
    return UAVS_OK;
}

static enum uavs_status find_radios(struct uavs_builder *builder, const struct uavs_module *fault,
                                    struct uavs_disruption *setup)
{
    const struct uavs_system *system = setup->victim.system;
    const char *wanted = fault->values[FAULT_RADIO].given ? fault->values[FAULT_RADIO].text : "";
    for (size_t m = 0; m < system->nmodules; m++) {
        const struct uavs_module *module = system->modules[m];
        if (module->kind == &uavs_antenna_kind &&
            (!*wanted || strcmp(module->world->system->name, wanted) == 0)) {
            UAVS_TRY(add_radio(builder, setup, module->world));
        }
    }
    if (setup->nradios > 0 || builder->nfailed > 0) {
        return setup->nradios > 0 ? UAVS_OK : UAVS_EINPUT;
    }
    return uavs_fail(builder->err, UAVS_EINPUT, fault->where,
                     "<fault> for: %s is not on %s%s; name the radio in its radio attribute",
                     system->name, *wanted ? "radio " : "any radio", wanted);
}

static enum uavs_status take_whole_radio(struct uavs_builder *builder,
                                         const struct uavs_module *fault,
                                         struct uavs_disruption *setup)
{
    const struct uavs_module *radio = setup->victim.system->modules[0];
    const struct uavs_value *values = fault->values;
    if (uavs_fault_kind_of(fault) == UAVS_NODE_LOSS || setup->victim.member != UAVS_ALL_MEMBERS ||
        values[FAULT_RADIO].given || values[FAULT_TO].given || values[FAULT_ONE_WAY].given) {
        return uavs_fail(builder->err, UAVS_EINPUT, fault->where,
                         "<fault> for: %s is a whole radio; for a node, or with radio, to or "
                         "one-way, name a swarm, a twin, a station or a member",
                         radio->system->name);
    }
    setup->victim.system = NULL;
    setup->nspells = 1;
    return add_radio(builder, setup, radio);
}

static enum uavs_status find_sensors(struct uavs_builder *builder, const struct uavs_module *fault,
                                     const struct uavs_system *system)
{
    const struct uavs_module *module = uavs_system_module(system, "navigation");
    if (!module || module->kind != &uavs_estimator_kind) {
        return builder->nfailed > 0
                   ? UAVS_EINPUT
                   : uavs_fail(builder->err, UAVS_EINPUT, fault->where,
                               "<fault> for: %s has no GNSS or barometer to lose; name a swarm "
                               "that a <navigation> is for",
                               system->name);
    }
    if (uavs_fault_kind_of(fault) == UAVS_GNSS_FAULT &&
        fault->values[FAULT_PLACE].given != fault->values[FAULT_RANGE].given) {
        return uavs_fail(builder->err, UAVS_EINPUT, fault->where,
                         "<fault> has only one of place and range; give both, or neither to deny "
                         "GNSS everywhere");
    }
    return UAVS_OK;
}

static enum uavs_status find_victim(struct uavs_builder *builder, const struct uavs_node *node,
                                    const struct uavs_module *fault, struct uavs_disruption *setup)
{
    struct uavs_party *victim = &setup->victim;
    const char *named = fault->values[FAULT_FOR].text;
    if (strpbrk(named, " \t")) {
        return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                         "<fault> for takes one name; write a <fault> for each or, for the links "
                         "between them, move all but one into to");
    }
    UAVS_TRY(uavs_read_members_among(builder, node, "for", "swarm twin station party radio", named,
                                     &victim->system, &victim->member));
    setup->nspells = victim->member == UAVS_ALL_MEMBERS ? uavs_members_of(victim->system) : 1;
    if (uavs_fault_strikes_sensors(fault)) {
        return find_sensors(builder, fault, victim->system);
    }
    if (uavs_system_is_world(victim->system)) {
        return take_whole_radio(builder, fault, setup);
    }
    if (uavs_fault_kind_of(fault) == UAVS_INTERFERENCE) {
        return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                         "<fault> for: interference reaches all that are near its place; name a "
                         "<radio>, and not %s",
                         named);
    }
    return find_radios(builder, fault, setup);
}

static enum uavs_status find_peers(struct uavs_builder *builder, const struct uavs_node *node,
                                   const char *names, struct uavs_disruption *setup)
{
    for (struct uavs_words words = {.rest = names}; uavs_words_next(&words);) {
        const char *name = uavs_arena_bytes(builder->arena, words.word, words.length);
        struct uavs_party *peer = UAVS_APPEND(builder->arena, setup->peers, setup->npeers);
        if (!name || !peer) {
            return uavs_no_memory(builder->err);
        }
        UAVS_TRY(uavs_read_members_among(builder, node, "to", "swarm twin station party", name,
                                         &peer->system, &peer->member));
        bool linked = false;
        for (size_t i = 0; i < setup->nradios; i++) {
            linked |= uavs_antenna_on(peer->system, setup->radios[i]) != NULL;
        }
        if (!linked) {
            return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                             "<fault> to: %s has no link with %s to strike; put both on radio %s",
                             name, setup->victim.system->name, setup->radios[0]->system->name);
        }
    }
    return UAVS_OK;
}

static enum uavs_status check_spells(struct uavs_builder *builder, const struct uavs_module *fault)
{
    const struct uavs_value *duration = &fault->values[FAULT_DURATION];
    const struct uavs_value *every = &fault->values[FAULT_EVERY];
    bool random = uavs_setting(fault, FAULT_RANDOM) != 0;
    const char *flaw =
        random && !every->given
            ? "is random, but not how often; add every, the mean time from one spell to the next"
        : every->given && !duration->given && !random
            ? "has every, but its first spell never ends; add a duration"
        : every->given && duration->given && duration->number[0] > every->number[0]
            ? "has a duration longer than every, which counts from start to start; shorten it"
        : fault->values[FAULT_STOP].given && !every->given
            ? "has a stop, which is for spells that recur; end a single one with duration"
            : NULL;
    return flaw ? uavs_fail(builder->err, UAVS_EINPUT, fault->where, "<fault> %s", flaw) : UAVS_OK;
}

static enum uavs_status check_degradation(struct uavs_builder *builder,
                                          const struct uavs_module *fault,
                                          const struct uavs_disruption *setup)
{
    bool acts = false;
    for (int field = FAULT_ATTENUATION; field <= FAULT_JITTER; field++) {
        acts |= fault->values[field].given;
    }
    if (!acts) {
        return uavs_fail(builder->err, UAVS_EINPUT, fault->where,
                         "<fault> degrades nothing; add attenuation, loss, delay or jitter");
    }
    for (size_t i = 0; i < setup->nradios; i++) {
        if (uavs_setting(fault, FAULT_ATTENUATION) > 0 &&
            uavs_setting(setup->radios[i], RADIO_PROPAGATION) == UAVS_DISC) {
            return uavs_fail(builder->err, UAVS_EINPUT, fault->where,
                             "<fault> cannot attenuate radio %s, as a disc has no signal strength; "
                             "use loss, or give the radio a propagation model",
                             setup->radios[i]->system->name);
        }
    }
    return UAVS_OK;
}

static enum uavs_status check_source(struct uavs_builder *builder, const struct uavs_module *fault,
                                     const struct uavs_module *radio)
{
    const struct uavs_value *values = fault->values;
    if (!values[FAULT_PLACE].given) {
        return uavs_fail(builder->err, UAVS_EINPUT, fault->where,
                         "<fault> does not say where its interference comes from; add "
                         "place=\"EAST NORTH HEIGHT\"");
    }
    if (values[FAULT_POWER].given && uavs_setting(radio, RADIO_PROPAGATION) == UAVS_DISC) {
        uavs_warn(builder->err, fault->where,
                  "radio %s is a disc, so it ignores the power of interference, which drowns all "
                  "within its range; give a range, or give the radio a propagation model",
                  radio->system->name);
    }
    if (values[FAULT_PERIOD].given && !values[FAULT_DUTY].given) {
        uavs_warn(builder->err, fault->where,
                  "<fault> has a period, but radiates through all of it; add a duty");
    }
    return UAVS_OK;
}

static const char *name_subject(struct uavs_builder *builder, const struct uavs_module *fault,
                                const struct uavs_disruption *setup)
{
    const struct uavs_value *place = &fault->values[FAULT_PLACE];
    if (uavs_fault_strikes_sensors(fault)) {
        return uavs_fault_kind_of(fault) == UAVS_BAROMETER_FAULT ? "its barometer"
               : place->given ? uavs_arena_printf(builder->arena, "its GNSS near %s", place->text)
                              : "its GNSS";
    }
    const char *radio = setup->nradios > 1 ? "all radios" : setup->radios[0]->system->name;
    bool one_way = uavs_setting(fault, FAULT_ONE_WAY) != 0;
    if (uavs_fault_kind_of(fault) == UAVS_NODE_LOSS) {
        return uavs_arena_printf(builder->arena, "its place on %s", radio);
    }
    if (!setup->victim.system) {
        return uavs_arena_printf(builder->arena, "all links on %s", radio);
    }
    return uavs_arena_printf(builder->arena, "its %slinks%s%s on %s", one_way ? "outgoing " : "",
                             setup->npeers ? " with " : "",
                             setup->npeers ? fault->values[FAULT_TO].text : "", radio);
}

/* What is not given becomes a value all the same, so that a branch can set it. */
static void fill(struct uavs_module *fault, int field, double number)
{
    if (!fault->values[field].given) {
        fault->values[field] = (struct uavs_value){.count = 1, .number = {number}};
    }
}

enum uavs_status uavs_disruption_build(struct uavs_builder *builder, const struct uavs_node *node,
                                       struct uavs_module *fault)
{
    struct uavs_disruption *setup = uavs_arena_alloc(builder->arena, 1, sizeof *setup);
    if (!setup) {
        return uavs_no_memory(builder->err);
    }
    enum uavs_fault_kind kind = uavs_fault_kind_of(fault);
    UAVS_TRY(
        uavs_first_failure(check_spells(builder, fault), find_victim(builder, node, fault, setup)));
    if (fault->values[FAULT_TO].given && kind != UAVS_NODE_LOSS && setup->nradios > 0) {
        UAVS_TRY(find_peers(builder, node, fault->values[FAULT_TO].text, setup));
    }
    UAVS_TRY(kind == UAVS_DEGRADATION ? check_degradation(builder, fault, setup) : UAVS_OK);
    UAVS_TRY(kind == UAVS_INTERFERENCE ? check_source(builder, fault, setup->radios[0]) : UAVS_OK);
    fill(fault, FAULT_DURATION, UAVS_LONGEST_TIME_S);
    fill(fault, FAULT_STOP, UAVS_LONGEST_TIME_S);
    fill(fault, FAULT_RANGE, UAVS_RADIOS_RANGE_M);
    setup->fault.in_branch = builder->branch;
    setup->subject = name_subject(builder, fault, setup);
    fault->setup = setup;
    return setup->subject ? UAVS_OK : uavs_no_memory(builder->err);
}
