#include "twin/live/steward.h"

#include <inttypes.h>

#include "engine/event.h"
#include "twin/fed.h"
#include "twin/fits.h"
#include "twin/live/listener.h"
#include "twin/replay.h"
#include "twin/sync.h"

/* Each arrival comes after the events before its time, and before those at it. */
static void deliver_until(struct uavs_live_steward *steward, int64_t end_ns, double received_s)
{
    struct uavs_state *state = steward->watch->state;
    const struct uavs_feed *feed = steward->feed;
    struct uavs_self replay = uavs_self_of(state, steward->fleet->replay, (struct uavs_handle){0});
    for (size_t i = (size_t)uavs_get(&replay, REPLAY_DELIVERED) - feed->forgotten;
         i < feed->narrivals && feed->arrivals[i].time_ns < end_ns && !state->failure[0]; i++) {
        const struct uavs_feed_arrival *arrival = &feed->arrivals[i];
        const struct uavs_message_due message = {arrival->time_ns, .member = arrival->system,
                                                 .index = arrival->index,
                                                 .is_event = arrival->is_event};
        uavs_handle_events(state, arrival->time_ns);
        replay.now_ns = state->now_ns = arrival->time_ns;
        struct uavs_miss miss = uavs_replay_deliver(&replay, &message, received_s);
        if (miss.radius_m > 0) {
            steward->errors_m[arrival->system] = uavs_length(miss.error_m);
        }
    }
}

/* Delivers each frame as it comes, until the tick is over. One that belongs to a later tick waits.
 */
static enum uavs_status listen_until(struct uavs_live_steward *steward, struct uavs_live *live,
                                     int64_t end_ns, struct uavs_error *err)
{
    struct uavs_feed *feed = steward->feed;
    struct uavs_live_view view = uavs_steward_view(steward);
    for (bool is_over = false; !is_over && !view.state->failure[0];) {
        if (uavs_live_must_end(live, end_ns)) {
            uavs_steward_collect(steward, true);
            uavs_live_write(&view, UAVS_FEED_LAST_LINE " %" PRId64, end_ns - 1);
            break;
        }
        if (feed->clock.now_ns >= end_ns) {
            break;
        }
        uavs_feed_forget(feed);
        struct uavs_wire_heard heard;
        if (uavs_live_await(live, end_ns, &heard, &is_over)) {
            UAVS_TRY(uavs_feed_push(feed, heard.unix_us, &heard.frame, err));
            deliver_until(steward, end_ns, live->received_s);
            UAVS_CALL_HOOKS(live, frame, &view, &heard.frame);
        }
    }
    return live->failure;
}

/* A pool that doubles while a swarm is heard would hold the reports up for milliseconds. Room that
 * is never touched costs nothing, and if there is none to be had the pool grows as usual. */
static void make_room(struct uavs_state *state, const struct uavs_module *module)
{
    const size_t room_bytes = 32 << 20;
    for (int p = 0; p < (int)module->kind->npools; p++) {
        struct uavs_pool *pool = uavs_pool_of(state, module, p);
        uavs_reserve(&pool->bytes, &pool->capacity, room_bytes / pool->type->size,
                     pool->type->size);
    }
}

/* The first reports of all are there by now. */
static enum uavs_status call_hooks(struct uavs_live_steward *steward, struct uavs_live *live,
                                   struct uavs_error *err)
{
    struct uavs_live_view view = uavs_steward_view(steward);
    if (live->has_begun) {
        UAVS_CALL_HOOKS(live, tick, &view);
        return UAVS_OK;
    }
    live->has_begun = true;
    if (view.live) {
        make_room(view.state, view.fleet->sync);
        make_room(view.state, view.fleet->response);
    }
    deliver_until(steward, view.state->now_ns + 1, 0);
    for (const struct uavs_live_hooks *hooks = live->hooks; hooks < live->hooks + live->nhooks;
         hooks++) {
        UAVS_TRY(hooks->begin ? hooks->begin(hooks->context, &view, err) : UAVS_OK);
    }
    return UAVS_OK;
}

static void record_last_fits(const struct uavs_live_steward *steward)
{
    struct uavs_batch twins = uavs_batch_of(steward->watch->state, steward->fleet->sync);
    UAVS_EACH (twin, &twins) {
        uavs_fits_record_now(&twin);
    }
}

/* A line is carried out at the end of its tick, where a live run can still do so. */
static enum uavs_status attend(void *context, struct uavs_flier *flier, struct uavs_watch *watch,
                               bool decides, bool *is_last, struct uavs_error *err)
{
    struct uavs_live_steward *steward = context;
    const struct uavs_feed *feed = steward->feed;
    struct uavs_live *live = feed->live;
    int64_t now_ns = watch->state->now_ns, tick_ns = steward->model->graph.tick_ns;
    steward->watch = watch;
    steward->deciding &= now_ns > steward->fork_ns; /* or else this is another history */
    for (size_t line = uavs_first_line_from(feed, now_ns - tick_ns);
         line < feed->nlines && feed->lines[line].time_ns < now_ns; line++) {
        uavs_steward_obey(steward, line);
    }
    UAVS_TRY(decides ? uavs_steward_fork(steward, flier, err) : UAVS_OK);
    UAVS_TRY(live ? call_hooks(steward, live, err) : UAVS_OK);

    int64_t end_ns = now_ns + tick_ns;
    bool listens = live && live->wire, runs_out = end_ns + tick_ns > steward->model->duration_ns;
    deliver_until(steward, end_ns, listens ? live->received_s : 0);
    if (listens) {
        uavs_steward_collect(steward, runs_out);
        UAVS_TRY(listen_until(steward, live, end_ns, err));
    }
    *is_last = feed->has_ended && feed->end_ns < end_ns;
    if (*is_last || runs_out) {
        record_last_fits(steward);
    }
    return UAVS_OK;
}

enum uavs_status uavs_build_steward(struct uavs_builder *builder, const struct uavs_fleet *fleet)
{
    struct uavs_live_steward *steward = uavs_arena_alloc(builder->arena, 1, sizeof *steward);
    if (!steward) {
        return uavs_no_memory(builder->err);
    }
    *steward = (struct uavs_live_steward){{steward, attend},
                                          builder->model,
                                          {builder->spec, builder->registry},
                                          fleet,
                                          .feed = fleet->recording->feed};
    for (size_t i = 0; i < UAVS_SYSTEM_IDS; i++) {
        steward->errors_m[i] = NAN;
    }
    builder->model->steward = &steward->steward;
    return UAVS_OK;
}

bool uavs_live_row(const struct uavs_live_view *view, int system, struct uavs_live_row *row)
{
    struct uavs_self twin = uavs_twin_of(view->state, view->fleet, (uint32_t)system);
    if (!twin.lane) {
        return false;
    }
    const struct uavs_report *report = uavs_latest_report(&twin);
    *row = (struct uavs_live_row){
        .name = uavs_track_of(&twin)->name,
        .twin = twin,
        .position_m = report->position_m,
        .age_s = uavs_seconds(view->state->now_ns - uavs_heard_ns(report)),
        .error_m = uavs_steward_of(view->model)->errors_m[system],
        .battery = report->battery,
        .grounded = uavs_is(&twin, SYNC_GROUNDED),
        .lost = uavs_is(&twin, SYNC_SILENT),
    };
    return true;
}
