/* What the lines of a recording mean. One that is not understood is passed over. */
#include <stdlib.h>

#include "twin/conduct.h"
#include "twin/live/steward.h"

static void add_event(struct uavs_live_steward *steward, const char *rest)
{
    char *kind;
    long system = strtol(rest, &kind, 10);
    if (kind == rest || *kind++ != ' ' || system < 0 || system >= UAVS_SYSTEM_IDS) {
        return;
    }
    char word[UAVS_LONGEST_FEED_LINE] = "";
    size_t length = strcspn(kind, " ");
    memcpy(word, kind, length);
    struct uavs_entity_name vehicle =
        uavs_member_name(steward->fleet->sync->system, (uint32_t)system);
    uavs_steward_tell(steward, system ? vehicle.text : "", word,
                      kind + length + (kind[length] != '\0'));
}

static void take_order(struct uavs_live_steward *steward, const char *rest)
{
    char *end;
    unsigned long system = strtoul(rest, &end, 10), step = strtoul(end, &end, 10);
    if (system >= UAVS_SYSTEM_IDS || *end != ' ') {
        return;
    }
    struct uavs_self twin = uavs_twin_of(steward->watch->state, steward->fleet, (uint32_t)system);
    if (twin.lane && step == 0) {
        uavs_conduct_abandon(&twin);
    } else if (twin.lane) {
        uavs_conduct_accept(&twin, end + 1, step - 1);
    }
}

static const struct {
    const char *verb;
    void (*obey)(struct uavs_live_steward *steward, const char *rest);
} verbs[] = {
    {"set", uavs_steward_set},
    {"event", add_event},
    {"order", take_order},
    {"decided", uavs_steward_decided},
    {"undecided", uavs_steward_undecided},
};

void uavs_steward_obey(struct uavs_live_steward *steward, size_t line)
{
    steward->line = line;
    for (size_t i = 0; i < UAVS_COUNT(verbs); i++) {
        const char *rest = uavs_after_verb(steward->feed->lines[line].text, verbs[i].verb);
        if (rest) {
            verbs[i].obey(steward, rest);
            return;
        }
    }
}
