/* How nodes come to their seats, and what they are told there. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/hash.h"
#include "base/nearest.h"
#include "base/random.h"
#include "extend/nodes/hub.h"

static bool key_allows(const struct uavs_listening *listening, const char *key, const char *id)
{
    for (size_t i = 0; key && i < listening->nguests; i++) {
        const struct uavs_invitee *guest = &listening->guests[i];
        if (strcmp(guest->key.z85, key) == 0 && (!guest->node || strcmp(guest->node, id) == 0)) {
            return true;
        }
    }
    return !listening->secret.z85[0];
}

static const char *hint_for(const struct uavs_troupe *troupe, struct uavs_nearest *nearest)
{
    for (size_t i = 0; i < troupe->nactors; i++) {
        uavs_nearest_offer(nearest, troupe->actors[i].id);
    }
    return uavs_nearest_hint(nearest);
}

/* A node that died as it waited may be started again. */
static bool is_taken(struct uavs_hub *hub, const struct uavs_seat *seat)
{
    const struct uavs_telegram alive = {.type = UAVS_T_ALIVE};
    return seat->seating == UAVS_SEAT_RUNNING ||
           (seat->seating == UAVS_SEAT_READY &&
            uavs_socket_send(hub->socket, &seat->caller, &alive));
}

static bool holds_seat(const struct uavs_hub *hub, const struct uavs_caller *caller)
{
    for (size_t i = 0; i < hub->nseats; i++) {
        if (hub->seats[i].seating != UAVS_SEAT_IDLE &&
            uavs_same_caller(&hub->seats[i].caller, caller)) {
            return true;
        }
    }
    return false;
}

#define turn_away(hub, ...) (snprintf((hub)->refusal, sizeof(hub)->refusal, __VA_ARGS__), false)

static bool seat_caller(struct uavs_hub *hub, const struct uavs_incoming *incoming)
{
    const struct uavs_telegram *hello = &incoming->telegram;
    if (incoming->flaw || hello->type != UAVS_T_HELLO) {
        return turn_away(hub, "it sent %s in place of HELLO",
                         incoming->flaw ? incoming->flaw : "another telegram");
    }
    if (hello->numbers[0] != UAVS_PROTOCOL_VERSION) {
        return turn_away(hub,
                         "it speaks version %" PRId64 " of the protocol, and the run speaks %d",
                         hello->numbers[0], UAVS_PROTOCOL_VERSION);
    }
    struct uavs_quotation id = uavs_quotation_of(hello->strings[0]);
    if (!key_allows(hub->listening, incoming->key, id.text)) {
        return turn_away(hub, "its key may not join as %s", id.text);
    }
    int actor = uavs_troupe_find(hub->troupe, id.text);
    if (actor < 0) {
        return turn_away(hub, "the scenario has no node \"%s\"; %s", id.text,
                         hint_for(hub->troupe, &(struct uavs_nearest){.wanted = id.text}));
    }
    if (holds_seat(hub, &incoming->caller)) {
        return turn_away(hub, "it said HELLO twice");
    }
    if (is_taken(hub, &hub->seats[actor])) {
        return turn_away(hub, "another process has joined as %s", id.text);
    }
    hub->seats[actor] = (struct uavs_seat){UAVS_SEAT_READY, .caller = incoming->caller};
    return true;
}

void uavs_hub_greet(struct uavs_hub *hub, const struct uavs_incoming *incoming)
{
    bool leaves = !incoming->flaw && incoming->telegram.type == UAVS_T_FAIL;
    if (leaves || seat_caller(hub, incoming)) {
        return;
    }
    char reason[sizeof hub->refusal + 32];
    snprintf(reason, sizeof reason, "this node was turned away: %s", hub->refusal);
    uavs_socket_send(hub->socket, &incoming->caller,
                     &(struct uavs_telegram){UAVS_T_FAIL, .strings = {uavs_string_of(reason)}});
}

/* Gives the first, or -1. */
static int list_absent(const struct uavs_hub *hub, struct uavs_text *names)
{
    int first = -1;
    uavs_text_clear(names);
    for (size_t i = 0; i < hub->nseats; i++) {
        if (hub->seats[i].seating != UAVS_SEAT_READY) {
            uavs_text_printf(names, "%s%s", first < 0 ? "" : ", ", hub->troupe->actors[i].id);
            first = first < 0 ? (int)i : first;
        }
    }
    return first;
}

/* The address stays out of the message, which a batch stores. */
static enum uavs_status report_absent(const struct uavs_hub *hub, int first, const char *names,
                                      struct uavs_error *err)
{
    const char *refusal = hub->refusal[0]                        ? hub->refusal
                          : uavs_socket_has_refused(hub->socket) ? "no --allow names its key"
                                                                 : NULL;
    return uavs_fail(err, UAVS_ERUN, hub->troupe->actors[first].where,
                     "%s did not join within %s s; %s%s", names,
                     uavs_digits(hub->listening->join_timeout_s).text,
                     refusal ? "a caller was turned away: "
                             : "start each node with the run's address and keys, or raise "
                               "--join-timeout",
                     refusal ? refusal : "");
}

static enum uavs_status await_all(struct uavs_hub *hub, bool announces, struct uavs_error *err)
{
    const struct uavs_listening *listening = hub->listening;
    double deadline_s = uavs_wall_s() + listening->join_timeout_s;
    struct uavs_text names = {0};
    int absent = list_absent(hub, &names);
    if (announces && listening->announce) {
        listening->announce(listening->context, uavs_socket_address(hub->socket),
                            uavs_text_of(&names));
    }
    enum uavs_status status = UAVS_OK;
    for (; absent >= 0 && status == UAVS_OK; absent = list_absent(hub, &names)) {
        double left_s = deadline_s - uavs_wall_s();
        status = left_s > 0 ? uavs_hub_serve(hub, left_s, err)
                            : report_absent(hub, absent, uavs_text_of(&names), err);
    }
    uavs_text_free(&names);
    return status;
}

static void tell_feed(struct uavs_hub *hub, int actor, size_t number)
{
    const struct uavs_node_feed *feed = &hub->troupe->feeds[number];
    bool sends = feed->from == actor;
    const struct uavs_telegram telegram = {
        UAVS_T_FEED,
        {(int64_t)number, sends, feed->start_ns, feed->period_ns, feed->delay_ns, feed->queue,
         hub->lines[number].loose},
        {uavs_string_of(feed->id), uavs_string_of(sends ? feed->to_name : feed->from_name),
         uavs_string_of(feed->columns)},
    };
    uavs_hub_tell(hub, actor, &telegram);
}

static bool is_end_of(const struct uavs_node_feed *feed, int actor)
{
    return feed->from == actor || feed->to == actor;
}

/* It is whole in a double, which is all that some languages have. */
static int64_t seed_for(const struct uavs_actor *node, struct uavs_luck luck)
{
    struct uavs_rng rng =
        uavs_rng_keyed(luck, uavs_hash_text(0, node->id), 0, uavs_hash_text(0, "seed"));
    return (int64_t)(uavs_rng_next(&rng) >> 11);
}

static void welcome(struct uavs_hub *hub, int actor, struct uavs_luck luck)
{
    const struct uavs_actor *node = &hub->troupe->actors[actor];
    struct uavs_seat *seat = &hub->seats[actor];
    *seat = (struct uavs_seat){UAVS_SEAT_RUNNING, seat->caller, false, UAVS_NO_FEED, uavs_wall_s()};
    struct uavs_telegram run = {
        UAVS_T_RUN,
        {seed_for(node, luck), luck.replication, hub->end_ns, [RUN_PARTS] = (int64_t)node->nfiles},
        {uavs_string_of(node->arguments)},
    };
    for (size_t i = 0; i < hub->nlines; i++) {
        run.numbers[RUN_FEEDS] += is_end_of(&hub->troupe->feeds[i], actor);
    }
    uavs_hub_tell(hub, actor, &run);
    for (size_t i = 0; i < hub->nlines; i++) {
        if (is_end_of(&hub->troupe->feeds[i], actor)) {
            tell_feed(hub, actor, i);
        }
    }
    for (size_t i = 0; i < node->nfiles; i++) {
        const struct uavs_resource *file = &node->files[i];
        const struct uavs_telegram part = {
            UAVS_T_PART, .strings = {uavs_string_of(file->name), {file->bytes, file->size}}};
        uavs_hub_tell(hub, actor, &part);
    }
}

/* Every cell and replication of a scenario has the same nodes and feeds, if on other terms. */
static enum uavs_status open_hub(struct uavs_hub *hub, struct uavs_error *err)
{
    const struct uavs_listening *listening = hub->listening;
    hub->seats = calloc(hub->troupe->nactors, sizeof *hub->seats);
    hub->lines = calloc(hub->troupe->nfeeds + 1, sizeof *hub->lines);
    if (!hub->seats || !hub->lines) {
        return uavs_no_memory(err);
    }
    hub->nseats = hub->troupe->nactors;
    hub->nlines = hub->troupe->nfeeds;
    return uavs_socket_listen(&hub->socket, listening->address, &listening->secret,
                              listening->guests, listening->nguests, err);
}

static void reset_lines(struct uavs_hub *hub)
{
    for (size_t i = 0; i < hub->nlines; i++) {
        const struct uavs_node_feed *feed = &hub->troupe->feeds[i];
        uavs_feedline_free(&hub->lines[i]);
        hub->lines[i] =
            (struct uavs_feedline){feed->start_ns, feed->period_ns, feed->delay_ns, feed->queue,
                                   .loose = hub->listening->free_running && feed->system};
    }
}

enum uavs_status uavs_hub_gather(struct uavs_hub *hub, const struct uavs_model *model,
                                 struct uavs_luck luck, struct uavs_error *err)
{
    bool is_first = !hub->socket;
    hub->troupe = model->outsiders.troupe;
    hub->now_ns = 0;
    hub->end_ns = model->duration_ns - model->duration_ns % model->graph.tick_ns;
    hub->over = false;
    hub->awaits = UAVS_NO_FEED;
    UAVS_TRY(is_first ? open_hub(hub, err) : UAVS_OK);
    reset_lines(hub);
    UAVS_TRY(await_all(hub, is_first, err));
    for (size_t i = 0; i < hub->nseats; i++) {
        welcome(hub, (int)i, luck);
    }
    return UAVS_OK;
}
