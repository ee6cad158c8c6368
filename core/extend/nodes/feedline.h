/* The rules of one feed, as its sender, its receiver and the run between them each keep them. They
 * are DSAAM's (Reymann, LAAS-CNRS, 2017): a message bears its stamp and promises the next one's, so
 * its receiver knows how far it may advance, and no more may be on their way than the queue holds.
 */
#ifndef UAVS_EXTEND_NODES_FEEDLINE_H
#define UAVS_EXTEND_NODES_FEEDLINE_H

#include "extend/nodes/telegram.h"

enum { UAVS_SHORTEST_PERIOD_NS = 1000 };
#define UAVS_LONGEST_LAG_NS INT64_C(8640000000000000) /* 100 days */

/* A message that waits for its receiver. */
struct uavs_feed_message {
    struct uavs_feed_message *later;
    int64_t stamp_ns, next_ns, due_ns;
    size_t size;
    _Alignas(double) char bytes[];
};

struct uavs_feedline {
    int64_t promised_ns; /* the stamp of the next message to be sent */
    int64_t period_ns, delay_ns;
    int64_t queue;
    int64_t last_due_ns; /* of the last message sent, which no later one overtakes */
    bool loose;          /* in a free-running run, so messages may be left out */
    int64_t untaken;     /* sent, and not yet known to be taken */
    struct uavs_feed_message *first, *last; /* at the receiver */
};

static inline bool uavs_feedline_has_room(const struct uavs_feedline *line)
{
    return line->untaken < line->queue;
}

/* The soonest that the next message to be sent can be due. */
static inline int64_t uavs_feedline_soonest_ns(const struct uavs_feedline *line)
{
    int64_t usual_ns = line->promised_ns + line->delay_ns;
    return usual_ns > line->last_due_ns ? usual_ns : line->last_due_ns;
}

/* When the receiver's next message is due or, until that has come, the soonest that it can be. */
static inline int64_t uavs_feedline_due_ns(const struct uavs_feedline *line)
{
    return line->first ? line->first->due_ns : uavs_feedline_soonest_ns(line);
}

/* Counts a DATA or SLOW telegram as sent. Gives NULL, or else the rule that it breaks. */
const char *uavs_feedline_admit(struct uavs_feedline *line, const struct uavs_telegram *data);

/* Keeps a copy of the one that was last admitted. False when memory runs out. */
bool uavs_feedline_keep(struct uavs_feedline *line, const struct uavs_telegram *data);

/* Takes out `first`, which the caller frees. */
struct uavs_feed_message *uavs_feedline_take(struct uavs_feedline *line);

void uavs_feedline_free(struct uavs_feedline *line);

#endif
