/* The inside of the C client. client.c connects and joins, and turns.c keeps time. */
#ifndef UAVS_EXTEND_NODES_CLIENT_H
#define UAVS_EXTEND_NODES_CLIENT_H

#include "base/memory.h"
#include "extend/nodes/feedline.h"
#include "extend/nodes/public.h"
#include "extend/nodes/zeromq.h"

enum { UAVS_NAME_ROOM = 128 };

struct uavs_own_feed {
    struct uavs_lockstep_feed shown; /* first, so that the user's pointer leads here */
    int64_t number;
    struct uavs_feedline line;
    int64_t lag_ns; /* of the next message that it sends */
};

struct uavs_lockstep {
    struct uavs_arena settings;
    const char *address, *id, *folder;
    struct uavs_curve_key secret, listeners;
    double timeout_s;
    struct uavs_socket *socket;
    struct uavs_error err;
    char error[1024];
    bool closed; /* there are no more runs */

    /* Of the present run. */
    struct uavs_arena arena;
    bool running, over; /* from RUN until BYE; END has come */
    struct uavs_lockstep_run run;
    struct uavs_own_feed *feeds;
    size_t nfeeds;
    struct uavs_lockstep_file *files;
    size_t nfiles;
    struct uavs_lockstep_turn turn;
    double said_s;                       /* when it last sent DATA or TAKEN */
    const struct uavs_own_feed *awaited; /* that it has said it waits on since, or NULL */
    struct uavs_feed_message *delivered; /* in that turn, or NULL */
    struct uavs_string unread;           /* of its letters */
    char letter_flow[UAVS_NAME_ROOM], letter_peer[UAVS_NAME_ROOM];
};

static inline bool uavs_lockstep_works(const struct uavs_lockstep *node)
{
    return node && !node->error[0];
}

/* Keeps the first error, tells a run that is under way, and gives false. */
bool uavs_lockstep_stop(struct uavs_lockstep *node, const char *format, ...) UAVS_PRINTF(2);

/* Waits for a telegram other than ALIVE or FAIL. If that takes a while, it tells the run that it
 * waits on `awaited`, unless that is NULL. False after an error, or once `closed`. */
bool uavs_lockstep_hear(struct uavs_lockstep *node, const struct uavs_own_feed *awaited,
                        struct uavs_telegram *telegram);

#endif
