#include "extend/nodes/session.h"

#include <stdlib.h>

#include "base/clock.h"
#include "extend/nodes/cargo.h"

static const double millisecond_s = 1e-3; /* the least that ZeroMQ can wait */

/* Tells every node why the run cannot go on. */
static enum uavs_status unless_failed(struct uavs_session *session, enum uavs_status status,
                                      const struct uavs_error *err)
{
    if (status != UAVS_OK) {
        const char *reason = err->count > 0 ? err->messages[err->count - 1].text : "out of memory";
        session->broken = true;
        uavs_hub_close(&session->hub,
                       &(struct uavs_telegram){UAVS_T_FAIL, .strings = {uavs_string_of(reason)}});
    }
    return status;
}

static enum uavs_status begin(void *context, const struct uavs_model *model,
                              struct uavs_state *state, struct uavs_error *err)
{
    struct uavs_session *session = context;
    if (session->broken) {
        return uavs_fail(err, UAVS_ERUN, model->outsiders.where,
                         "the nodes were lost in an earlier run; start them again, and use "
                         "--resume");
    }
    session->pacer = (struct uavs_pacer){.speed = session->hub.listening->speed};
    return unless_failed(session, uavs_hub_gather(&session->hub, model, state->luck, err), err);
}

/* The nodes' messages to each other go on passing while the run waits for the wall clock. */
static enum uavs_status keep_pace(struct uavs_session *session, struct uavs_error *err)
{
    struct uavs_hub *hub = &session->hub;
    double wait_s;
    while ((wait_s = uavs_pacer_wait_s(&session->pacer, hub->now_ns, uavs_wall_s())) >=
           2 * millisecond_s) {
        UAVS_TRY(uavs_hub_serve(hub, wait_s - millisecond_s, err));
    }
    uavs_pacer_await(&session->pacer, hub->now_ns);
    double now_s = uavs_wall_s();
    if (!hub->listening->free_running && now_s - session->served_s < millisecond_s) {
        return UAVS_OK;
    }
    session->served_s = now_s;
    return uavs_hub_serve(hub, 0, err);
}

/* The feed on which the run is next to send or receive, up to the present; or UAVS_NO_FEED. */
static int next_feed(const struct uavs_hub *hub)
{
    int next = UAVS_NO_FEED;
    int64_t next_ns = hub->now_ns + 1;
    for (size_t i = 0; i < hub->nlines; i++) {
        const struct uavs_node_feed *feed = &hub->troupe->feeds[i];
        const struct uavs_feedline *line = &hub->lines[i];
        bool sends =
            feed->from == UAVS_THE_RUN && line->promised_ns + line->delay_ns <= hub->end_ns;
        bool receives = feed->to == UAVS_THE_RUN && (line->first || !line->loose);
        int64_t time_ns = sends ? line->promised_ns : uavs_feedline_due_ns(line);
        if ((sends || receives) && time_ns < next_ns) {
            next = (int)i;
            next_ns = time_ns;
        }
    }
    return next;
}

static enum uavs_status send_rows(struct uavs_session *session, int number,
                                  struct uavs_state *state, struct uavs_error *err)
{
    struct uavs_hub *hub = &session->hub;
    const struct uavs_node_feed *feed = &hub->troupe->feeds[number];
    struct uavs_feedline *line = &hub->lines[number];
    uavs_cargo_load(feed, state, &session->rows);
    const struct uavs_telegram data = {
        UAVS_T_DATA,
        {number, line->promised_ns, line->promised_ns + line->period_ns},
        {{session->rows.bytes, session->rows.length}},
    };
    if (session->rows.failed || uavs_feedline_admit(line, &data)) {
        return uavs_no_memory(err);
    }
    uavs_hub_tell(hub, feed->to, &data);
    return UAVS_OK;
}

static enum uavs_status take_rows(struct uavs_hub *hub, int number, struct uavs_state *state,
                                  struct uavs_error *err)
{
    const struct uavs_node_feed *feed = &hub->troupe->feeds[number];
    struct uavs_feed_message *datum = uavs_feedline_take(&hub->lines[number]);
    const char *flaw = uavs_cargo_unload(feed, datum, state);
    free(datum);
    if (flaw) {
        return uavs_hub_blame(hub, feed->from, err, "sent a bad message on feed %s: %s", feed->id,
                              flaw);
    }
    uavs_hub_tell(hub, feed->from, &(struct uavs_telegram){UAVS_T_TAKEN, .numbers = {number}});
    return UAVS_OK;
}

static enum uavs_status take_turn(struct uavs_session *session, int number,
                                  struct uavs_state *state, struct uavs_error *err)
{
    struct uavs_hub *hub = &session->hub;
    struct uavs_feedline *line = &hub->lines[number];
    bool sends = hub->troupe->feeds[number].from == UAVS_THE_RUN;
    if (sends ? uavs_feedline_has_room(line) : line->first != NULL) {
        return sends ? send_rows(session, number, state, err) : take_rows(hub, number, state, err);
    }
    if (line->loose) {
        line->promised_ns += line->period_ns;
        return UAVS_OK;
    }
    hub->awaits = number;
    enum uavs_status status = uavs_hub_serve(hub, hub->listening->timeout_s, err);
    hub->awaits = UAVS_NO_FEED;
    return status;
}

static enum uavs_status meet(void *context, struct uavs_state *state, struct uavs_error *err)
{
    struct uavs_session *session = context;
    session->hub.now_ns = state->now_ns;
    enum uavs_status status = keep_pace(session, err);
    for (int feed; status == UAVS_OK && (feed = next_feed(&session->hub)) != UAVS_NO_FEED;) {
        status = take_turn(session, feed, state, err);
    }
    return unless_failed(session, status, err);
}

static enum uavs_status see_nodes_out(struct uavs_hub *hub, struct uavs_error *err)
{
    hub->over = true;
    hub->end_ns = hub->now_ns;
    for (size_t i = 0; i < hub->nseats; i++) {
        uavs_hub_tell(hub, (int)i, &(struct uavs_telegram){UAVS_T_END, .numbers = {hub->end_ns}});
    }
    for (size_t i = 0; i < hub->nseats; i++) {
        while (hub->seats[i].seating == UAVS_SEAT_RUNNING) {
            UAVS_TRY(uavs_hub_serve(hub, hub->listening->timeout_s, err));
        }
    }
    return UAVS_OK;
}

static enum uavs_status end(void *context, struct uavs_error *err)
{
    struct uavs_session *session = context;
    return session->broken ? UAVS_OK
                           : unless_failed(session, see_nodes_out(&session->hub, err), err);
}

static void dismiss(void *context)
{
    struct uavs_session *session = context;
    uavs_hub_close(&session->hub, &(struct uavs_telegram){.type = UAVS_T_CLOSE});
    uavs_text_free(&session->rows);
}

struct uavs_escort uavs_session_escort(struct uavs_session *session)
{
    return (struct uavs_escort){session, begin, meet, end, dismiss};
}
