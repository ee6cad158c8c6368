#include "extend/nodes/hub.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"

bool uavs_same_caller(const struct uavs_caller *a, const struct uavs_caller *b)
{
    return a->size == b->size && memcmp(a->id, b->id, a->size) == 0;
}

struct uavs_quotation uavs_quotation_of(struct uavs_string string)
{
    struct uavs_quotation quotation = {""};
    for (size_t i = 0; i < string.size && i + 1 < sizeof quotation.text; i++) {
        unsigned char byte = (unsigned char)string.bytes[i];
        quotation.text[i] = (char)(byte >= ' ' && byte <= '~' ? byte : '?');
    }
    return quotation;
}

enum uavs_status uavs_hub_blame(const struct uavs_hub *hub, int actor, struct uavs_error *err,
                                const char *format, ...)
{
    char deed[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(deed, sizeof deed, format, arguments);
    va_end(arguments);
    const struct uavs_actor *node = &hub->troupe->actors[actor];
    return uavs_fail(err, UAVS_ERUN, node->where, "by %s s, node %s %s",
                     uavs_digits(uavs_seconds(hub->now_ns)).text, node->id, deed);
}

void uavs_hub_tell(struct uavs_hub *hub, int actor, const struct uavs_telegram *telegram)
{
    struct uavs_seat *seat = &hub->seats[actor];
    if (seat->seating == UAVS_SEAT_RUNNING) {
        seat->gone |= !uavs_socket_send(hub->socket, &seat->caller, telegram);
    }
}

/* These give NULL, or the rule that the telegram breaks. */

static const char *pass_data(struct uavs_hub *hub, size_t feed, const struct uavs_telegram *data)
{
    struct uavs_feedline *line = &hub->lines[feed];
    int receiver = hub->troupe->feeds[feed].to;
    const char *flaw = uavs_feedline_admit(line, data);
    if (flaw) {
        return flaw;
    }
    if (receiver != UAVS_THE_RUN) {
        uavs_hub_tell(hub, receiver, data);
        return NULL;
    }
    return uavs_feedline_keep(line, data) ? NULL : "more than there is memory for";
}

static const char *pass_receipt(struct uavs_hub *hub, size_t feed,
                                const struct uavs_telegram *taken)
{
    if (hub->lines[feed].untaken == 0) {
        return "a receipt for no message";
    }
    hub->lines[feed].untaken--;
    if (hub->troupe->feeds[feed].from != UAVS_THE_RUN) {
        uavs_hub_tell(hub, hub->troupe->feeds[feed].from, taken);
    }
    return NULL;
}

static enum uavs_status blame_nonsense(const struct uavs_hub *hub, int actor, const char *flaw,
                                       const char *feed, struct uavs_error *err)
{
    return uavs_hub_blame(hub, actor, err, "sent %s%s%s; see `man uavs-protocol`", flaw,
                          feed ? ", on feed " : "", feed ? feed : "");
}

static enum uavs_status handle_on_feed(struct uavs_hub *hub, int actor,
                                       const struct uavs_telegram *telegram, struct uavs_error *err)
{
    size_t number = (size_t)telegram->numbers[0];
    const struct uavs_node_feed *feed = number < hub->nlines ? &hub->troupe->feeds[number] : NULL;
    if (!feed || (feed->from != actor && feed->to != actor)) {
        return blame_nonsense(hub, actor, "the number of a feed that is not its own", NULL, err);
    }
    struct uavs_seat *seat = &hub->seats[actor];
    if (telegram->type == UAVS_T_WAITING) {
        seat->awaits = (int)number;
        return UAVS_OK;
    }
    seat->awaits = UAVS_NO_FEED;
    seat->heard_s = uavs_wall_s();
    bool is_data = uavs_telegram_is_data(telegram);
    const char *flaw = is_data != (feed->from == actor) ? "what only the other end may send"
                       : is_data                        ? pass_data(hub, number, telegram)
                                                        : pass_receipt(hub, number, telegram);
    return flaw ? blame_nonsense(hub, actor, flaw, feed->id, err) : UAVS_OK;
}

static enum uavs_status handle(struct uavs_hub *hub, int actor,
                               const struct uavs_incoming *incoming, struct uavs_error *err)
{
    const struct uavs_telegram *telegram = &incoming->telegram;
    if (incoming->flaw) {
        return blame_nonsense(hub, actor, incoming->flaw, NULL, err);
    }
    switch (telegram->type) {
    case UAVS_T_DATA:
    case UAVS_T_SLOW:
    case UAVS_T_TAKEN:
    case UAVS_T_WAITING:
        return handle_on_feed(hub, actor, telegram, err);
    case UAVS_T_BYE:
        hub->seats[actor].seating = UAVS_SEAT_IDLE;
        return UAVS_OK;
    case UAVS_T_FAIL:
        return uavs_hub_blame(hub, actor, err, "failed: %s",
                              uavs_quotation_of(telegram->strings[0]).text);
    default:
        return blame_nonsense(hub, actor, "a telegram that has no place in a run", NULL, err);
    }
}

static enum uavs_status sort(struct uavs_hub *hub, const struct uavs_incoming *incoming,
                             struct uavs_error *err)
{
    for (size_t i = 0; i < hub->nseats; i++) {
        const struct uavs_seat *seat = &hub->seats[i];
        if (seat->seating == UAVS_SEAT_RUNNING &&
            uavs_same_caller(&seat->caller, &incoming->caller)) {
            return handle(hub, (int)i, incoming, err);
        }
    }
    uavs_hub_greet(hub, incoming);
    return UAVS_OK;
}

enum uavs_status uavs_hub_serve(struct uavs_hub *hub, double wait_s, struct uavs_error *err)
{
    const double check_every_s = 0.1, longest_gap_s = 1;
    const size_t most_at_once = 1000; /* so that no caller can keep the run from going on */
    struct uavs_incoming incoming;
    for (size_t count = 0;
         count < most_at_once &&
         uavs_socket_receive(hub->socket, count ? 0 : uavs_min(wait_s, check_every_s), &incoming);
         count++) {
        UAVS_TRY(sort(hub, &incoming, err));
    }
    double now_s = uavs_wall_s();
    if (now_s - hub->checked_s < check_every_s) {
        return UAVS_OK;
    }
    /* A long gap is this process's own, as when it was suspended, and no node's fault. */
    for (size_t i = 0; i < hub->nseats && now_s - hub->checked_s > longest_gap_s; i++) {
        hub->seats[i].heard_s = now_s;
    }
    hub->checked_s = now_s;
    return uavs_hub_watch(hub, now_s, err);
}

/* False if nobody is there. */
static bool tell_all(struct uavs_hub *hub, const struct uavs_telegram *telegram)
{
    bool heard = false;
    for (size_t i = 0; hub->socket && i < hub->nseats; i++) {
        const struct uavs_caller *caller = &hub->seats[i].caller;
        heard |= caller->size > 0 && uavs_socket_send(hub->socket, caller, telegram);
    }
    return heard;
}

/* A node's socket forgets what it has not read once the connection ends, so it should end it. */
static void await_hanging_up(struct uavs_hub *hub)
{
    const double longest_s = 0.5, every_s = 0.01;
    struct uavs_incoming ignored;
    for (double began_s = uavs_wall_s();
         uavs_wall_s() - began_s < longest_s &&
         tell_all(hub, &(struct uavs_telegram){.type = UAVS_T_ALIVE});) {
        uavs_socket_receive(hub->socket, every_s, &ignored);
    }
}

void uavs_hub_close(struct uavs_hub *hub, const struct uavs_telegram *farewell)
{
    if (tell_all(hub, farewell)) {
        await_hanging_up(hub);
    }
    uavs_socket_close(hub->socket);
    for (size_t i = 0; i < hub->nlines; i++) {
        uavs_feedline_free(&hub->lines[i]);
    }
    free(hub->lines);
    free(hub->seats);
    *hub = (struct uavs_hub){.listening = hub->listening};
}
