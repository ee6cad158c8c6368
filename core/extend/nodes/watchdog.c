/* Finds why a run with nodes cannot go on. Each party waits on at most one feed, and so for one
 * other party: following those waits leads to one that works, one that has left, or a cycle. */
#include "base/maths.h"
#include "extend/nodes/hub.h"

enum { NOBODY = UAVS_THE_RUN - 1 };

static bool takes_part(const struct uavs_hub *hub, int party)
{
    return party == UAVS_THE_RUN ? !hub->over : hub->seats[party].seating == UAVS_SEAT_RUNNING;
}

/* A node's word that it waits may be out of date, but all that could free it has passed the hub. */
static const struct uavs_node_feed *awaited_feed(const struct uavs_hub *hub, int party)
{
    int number = party == UAVS_THE_RUN ? hub->awaits : hub->seats[party].awaits;
    if (number == UAVS_NO_FEED || !takes_part(hub, party)) {
        return NULL;
    }
    const struct uavs_node_feed *feed = &hub->troupe->feeds[number];
    const struct uavs_feedline *line = &hub->lines[number];
    bool is_spent = uavs_feedline_soonest_ns(line) > hub->end_ns || (line->loose && hub->over);
    bool blocked = feed->from == party ? !uavs_feedline_has_room(line) : line->untaken == 0;
    return blocked && !is_spent ? feed : NULL;
}

static int awaited_party(const struct uavs_hub *hub, int party)
{
    const struct uavs_node_feed *feed = awaited_feed(hub, party);
    return !feed ? NOBODY : feed->from == party ? feed->to : feed->from;
}

static const char *name_of(const struct uavs_hub *hub, int party)
{
    return party == UAVS_THE_RUN ? "the run" : hub->troupe->actors[party].id;
}

static bool is_in_cycle(const struct uavs_hub *hub, int start)
{
    int party = awaited_party(hub, start);
    for (size_t steps = 0; steps < hub->nseats && party != NOBODY && party != start; steps++) {
        party = awaited_party(hub, party);
    }
    return party == start;
}

static enum uavs_status report_deadlock(const struct uavs_hub *hub, int start,
                                        struct uavs_error *err)
{
    struct uavs_text cycle = {0}, waits = {0};
    const struct uavs_node_feed *full = NULL;
    int party = start;
    do {
        const struct uavs_node_feed *feed = awaited_feed(hub, party);
        full = feed->from == party ? feed : full;
        uavs_text_printf(&cycle, "%s -> ", name_of(hub, party));
        uavs_text_printf(&waits, "%s%s waits for %s feed %s", party == start ? "" : ", ",
                         name_of(hub, party), feed->from == party ? "room in" : "a message on",
                         feed->id);
        party = awaited_party(hub, party);
    } while (party != start);
    uavs_error_add(err, false, (full ? full : awaited_feed(hub, start))->where,
                   "by %s s, a deadlock: %s%s, as %s; %s",
                   uavs_digits(uavs_seconds(hub->now_ns)).text, uavs_text_of(&cycle),
                   name_of(hub, start), uavs_text_of(&waits),
                   full ? "lengthen a full feed's queue, or have its node send less far ahead"
                        : "have each node send what is due before it waits");
    uavs_text_free(&cycle);
    uavs_text_free(&waits);
    return UAVS_ERUN;
}

static enum uavs_status check_wait(const struct uavs_hub *hub, int party, struct uavs_error *err)
{
    int other = awaited_party(hub, party);
    if (other != NOBODY && other != UAVS_THE_RUN && !takes_part(hub, other)) {
        return uavs_hub_blame(hub, other, err,
                              "left before the end, and %s waits for it on feed %s; keep it "
                              "going until it has no more turns",
                              name_of(hub, party), awaited_feed(hub, party)->id);
    }
    return is_in_cycle(hub, party) ? report_deadlock(hub, party, err) : UAVS_OK;
}

static enum uavs_status check_seat(struct uavs_hub *hub, int actor, double now_s,
                                   struct uavs_error *err)
{
    struct uavs_seat *seat = &hub->seats[actor];
    if (seat->seating == UAVS_SEAT_READY && seat->gone) {
        *seat = (struct uavs_seat){.seating = UAVS_SEAT_IDLE};
    }
    if (seat->seating == UAVS_SEAT_IDLE) {
        return UAVS_OK;
    }
    if (seat->gone) {
        return uavs_hub_blame(hub, actor, err,
                              "has died or lost its connection; see what it printed");
    }
    /* Its last words may still be unread, so it is blamed only at the next check. */
    seat->gone = !uavs_socket_send(hub->socket, &seat->caller,
                                   &(struct uavs_telegram){.type = UAVS_T_ALIVE});
    if (seat->seating == UAVS_SEAT_READY || awaited_party(hub, actor) != NOBODY) {
        seat->heard_s = now_s;
    }
    if (now_s - seat->heard_s > hub->listening->timeout_s) {
        return uavs_hub_blame(hub, actor, err,
                              "has stalled for %s s; raise --node-timeout if it needs longer",
                              uavs_digits(hub->listening->timeout_s).text);
    }
    return UAVS_OK;
}

enum uavs_status uavs_hub_watch(struct uavs_hub *hub, double now_s, struct uavs_error *err)
{
    for (int actor = 0; actor < (int)hub->nseats; actor++) {
        UAVS_TRY(check_seat(hub, actor, now_s, err));
    }
    for (int party = UAVS_THE_RUN; party < (int)hub->nseats; party++) {
        UAVS_TRY(check_wait(hub, party, err));
    }
    return UAVS_OK;
}
