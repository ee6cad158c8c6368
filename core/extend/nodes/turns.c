/* A node's own clock: it takes its turns in order of time, and of feed within a time. */
#include <stdlib.h>

#include "base/clock.h"
#include "extend/nodes/client.h"

static bool is_spent(const struct uavs_lockstep *node, const struct uavs_feedline *line)
{
    return uavs_feedline_due_ns(line) > node->run.end_ns ||
           (line->loose && node->over && !line->first);
}

static struct uavs_own_feed *feed_numbered(struct uavs_lockstep *node, int64_t number, bool sends)
{
    for (size_t i = 0; i < node->nfeeds; i++) {
        if (node->feeds[i].number == number && node->feeds[i].shown.sends == sends) {
            return &node->feeds[i];
        }
    }
    return NULL;
}

/* Gives NULL, or the rule that the telegram breaks. */
static const char *absorb(struct uavs_lockstep *node, const struct uavs_telegram *telegram)
{
    if (telegram->type == UAVS_T_END) {
        node->run.end_ns = telegram->numbers[0];
        node->over = true;
        return NULL;
    }
    bool is_receipt = telegram->type == UAVS_T_TAKEN;
    struct uavs_own_feed *feed = feed_numbered(node, telegram->numbers[0], is_receipt);
    if (!feed || (!is_receipt && !uavs_telegram_is_data(telegram))) {
        return "a telegram out of turn";
    }
    if (is_receipt) {
        return feed->line.untaken-- > 0 ? NULL : "a receipt for no message";
    }
    const char *flaw = uavs_feedline_admit(&feed->line, telegram);
    return flaw || uavs_feedline_keep(&feed->line, telegram) ? flaw
                                                             : "more than there is memory for";
}

static bool await(struct uavs_lockstep *node, const struct uavs_own_feed *feed)
{
    struct uavs_telegram telegram;
    if (!uavs_lockstep_hear(node, feed, &telegram)) {
        return false;
    }
    const char *flaw = absorb(node, &telegram);
    return !flaw || uavs_lockstep_stop(node, "the run sent %s", flaw);
}

/* If the run has gone, the next wait finds that out, and why. */
static void say(struct uavs_lockstep *node, struct uavs_telegram telegram)
{
    uavs_socket_send(node->socket, NULL, &telegram);
    node->said_s = uavs_wall_s();
    node->awaited = NULL;
}

/* NULL, and an error, unless the node can send on it. */
static struct uavs_own_feed *outlet(struct uavs_lockstep *node,
                                    const struct uavs_lockstep_feed *feed)
{
    if (!uavs_lockstep_works(node) || !node->running || !feed || !feed->sends) {
        uavs_lockstep_stop(node, "it may send only on its own feeds, and during a run");
        return NULL;
    }
    return &node->feeds[(const struct uavs_own_feed *)feed - node->feeds];
}

bool uavs_lockstep_lag(struct uavs_lockstep *node, const struct uavs_lockstep_feed *feed,
                       int64_t lag_ns)
{
    struct uavs_own_feed *own = outlet(node, feed);
    if (!own || lag_ns < 0 || lag_ns > UAVS_LONGEST_LAG_NS) {
        return uavs_lockstep_stop(node, "a lag must be from 0 to 100 days");
    }
    own->lag_ns = lag_ns;
    return true;
}

bool uavs_lockstep_send(struct uavs_lockstep *node, const struct uavs_lockstep_feed *feed,
                        const void *bytes, size_t size, int64_t period_ns)
{
    struct uavs_own_feed *own = outlet(node, feed);
    if (!own) {
        return false;
    }
    struct uavs_feedline *line = &own->line;
    period_ns = period_ns ? period_ns : line->period_ns;
    if (period_ns < UAVS_SHORTEST_PERIOD_NS || size > UAVS_LARGEST_PAYLOAD) {
        return uavs_lockstep_stop(
            node, "feed %s takes periods from 1 us, and messages up to 16 MiB", feed->id);
    }
    bool is_left_out = line->loose && size == 0;
    while (!is_left_out && !is_spent(node, line) && !uavs_feedline_has_room(line)) {
        if (!await(node, own)) {
            return false;
        }
    }
    if (is_spent(node, line)) {
        return true;
    }
    int64_t most_ns = UAVS_LARGEST_NUMBER - line->promised_ns;
    const struct uavs_telegram data = {
        own->lag_ns > 0 ? UAVS_T_SLOW : UAVS_T_DATA,
        {own->number, line->promised_ns,
         line->promised_ns + (period_ns < most_ns ? period_ns : most_ns), own->lag_ns},
        {{bytes, size}},
    };
    own->lag_ns = 0;
    if (is_left_out) {
        line->promised_ns = data.numbers[DATA_NEXT];
        line->period_ns = period_ns;
    } else {
        uavs_feedline_admit(line, &data);
        say(node, data);
    }
    return true;
}

static int64_t turn_ns(const struct uavs_own_feed *feed)
{
    return feed->shown.sends ? feed->line.promised_ns : uavs_feedline_due_ns(&feed->line);
}

/* The feeds are in the order that settles ties. */
static struct uavs_own_feed *earliest(struct uavs_lockstep *node)
{
    struct uavs_own_feed *best = NULL;
    for (size_t i = 0; i < node->nfeeds; i++) {
        struct uavs_own_feed *feed = &node->feeds[i];
        if (!is_spent(node, &feed->line) && (!best || turn_ns(feed) < turn_ns(best))) {
            best = feed;
        }
    }
    return best;
}

static const struct uavs_lockstep_turn *begin_turn(struct uavs_lockstep *node,
                                                   struct uavs_own_feed *feed)
{
    struct uavs_feedline *line = &feed->line;
    if (feed->shown.sends) {
        node->turn = (struct uavs_lockstep_turn){&feed->shown,
                                                 line->promised_ns,
                                                 line->promised_ns,
                                                 line->promised_ns + line->period_ns,
                                                 "",
                                                 0};
        return &node->turn;
    }
    const struct uavs_feed_message *datum = node->delivered = uavs_feedline_take(line);
    node->unread = (struct uavs_string){datum->bytes, datum->size};
    say(node, (struct uavs_telegram){UAVS_T_TAKEN, .numbers = {feed->number}});
    node->turn = (struct uavs_lockstep_turn){&feed->shown,   datum->due_ns, datum->stamp_ns,
                                             datum->next_ns, datum->bytes,  datum->size};
    return &node->turn;
}

static bool finish_turn(struct uavs_lockstep *node)
{
    const struct uavs_own_feed *feed = (const struct uavs_own_feed *)node->turn.feed;
    free(node->delivered);
    node->delivered = NULL;
    node->unread.size = 0;
    bool is_owed = feed && feed->shown.sends && feed->line.promised_ns == node->turn.stamp_ns;
    return !is_owed || uavs_lockstep_send(node, &feed->shown, NULL, 0, 0);
}

const struct uavs_lockstep_turn *uavs_lockstep_next(struct uavs_lockstep *node)
{
    if (!uavs_lockstep_works(node) || !node->running || !finish_turn(node)) {
        return NULL;
    }
    for (struct uavs_own_feed *feed; (feed = earliest(node));) {
        if (feed->shown.sends || feed->line.first) {
            return begin_turn(node, feed);
        }
        if (!await(node, feed)) {
            return NULL;
        }
    }
    say(node, (struct uavs_telegram){.type = UAVS_T_BYE});
    node->running = false;
    return NULL;
}
