/* Delivers each message of the logs at its time: it generates a twin or syncs it, and has it
 * predict. It reads the wall clock only for a listener. A feed's messages come from its steward. */
#include "twin/replay.h"

#include <assert.h>

#include "base/clock.h"
#include "engine/entity.h"
#include "engine/event.h"
#include "twin/conduct.h"
#include "twin/fits.h"
#include "twin/records.h"
#include "twin/score.h"
#include "twin/surprise.h"
#include "twin/sync.h"
#include "twin/vocabulary.h"

static const struct uavs_field fields[] = {
    [REPLAY_DELIVERED] = {"delivered", "messages so far", .role = UAVS_STATE, .type = UAVS_WHOLE},
};

static const struct uavs_record_type *const records[] = {
    &uavs_predictions_record, &uavs_scores_record, &uavs_timing_record, &uavs_fits_record};

static double wall_s(const struct uavs_state *state)
{
    return state->listener.measures ? uavs_wall_s() : 0;
}

static void record_delay(const struct uavs_self *twin, enum uavs_stage stage, double began_s)
{
    const double ms_per_s = 1e3;
    if (twin->state->listener.measures) {
        const double row[UAVS_TIMING_COLUMNS] = {stage, (uavs_wall_s() - began_s) * ms_per_s};
        uavs_record(twin, &uavs_timing_record, NULL, row);
    }
}

static struct uavs_self twin_of(const struct uavs_self *replay, uint32_t member)
{
    struct uavs_self twin = uavs_twin_of(replay->state, uavs_fleet_of(replay), member);
    assert(twin.lane);
    return twin;
}

static void look_ahead(const struct uavs_self *twin)
{
    struct uavs_self response = uavs_sibling(twin, uavs_fleet_of(twin)->response);
    struct uavs_prediction predictions[UAVS_HORIZONS];
    double began_s = wall_s(twin->state);
    uavs_response_predict(&response, uavs_latest_report(twin), predictions);
    uavs_surprise_look_ahead(twin, predictions);
    record_delay(twin, UAVS_STAGE_PREDICT, began_s);

    for (const struct uavs_prediction *made = predictions; made < predictions + UAVS_HORIZONS;
         made++) {
        const double row[UAVS_PREDICTED_COLUMNS] = {made->horizon_s, made->position_m.x,
                                                    made->position_m.y, made->position_m.z,
                                                    made->radius_m};
        uavs_record(twin, &uavs_predictions_record, NULL, row);
    }
    uavs_score_await(twin, predictions);
}

static struct uavs_miss deliver_report(const struct uavs_self *replay,
                                       const struct uavs_message_due *message, double began_s)
{
    bool is_first = message->index == 0;
    struct uavs_handle handle;
    if (is_first && !uavs_spawn_member(replay->state, uavs_fleet_of(replay)->sync->system,
                                       message->member, &handle)) {
        return (struct uavs_miss){0};
    }
    struct uavs_self twin = twin_of(replay, message->member);
    if (!is_first) {
        uavs_sync_report(&twin);
    }
    record_delay(&twin, is_first ? UAVS_STAGE_GENERATE : UAVS_STAGE_SYNC, began_s);
    struct uavs_miss miss = uavs_score_outcomes(&twin);
    uavs_surprise_look_back(&twin, miss);
    look_ahead(&twin);
    uavs_fits_record_if_due(&twin);
    return miss;
}

static void deliver_event(const struct uavs_self *replay, const struct uavs_message_due *message)
{
    struct uavs_self twin = twin_of(replay, message->member);
    const struct uavs_logged_event *event = &uavs_track_of(&twin)->events[message->index];
    uavs_note(&twin, event->kind, "%s", event->text);
    uavs_conduct_hear(&twin, event);
}

struct uavs_miss uavs_replay_deliver(const struct uavs_self *replay,
                                     const struct uavs_message_due *message, double received_s)
{
    uavs_increase(replay, REPLAY_DELIVERED, 1);
    if (message->is_event) {
        deliver_event(replay, message);
        return (struct uavs_miss){0};
    }
    return deliver_report(replay, message, received_s > 0 ? received_s : wall_s(replay->state));
}

static void deliver(const struct uavs_self *self)
{
    const struct uavs_fleet *fleet = uavs_fleet_of(self);
    for (size_t i = (size_t)uavs_get(self, REPLAY_DELIVERED);
         i < fleet->nmessages && !self->state->failure[0]; i++) {
        const struct uavs_message_due *message = &fleet->timeline[i];
        if (message->time_ns > self->now_ns) {
            uavs_post(self, self, UAVS_MESSAGE, message->time_ns, 0, 0);
            return;
        }
        uavs_replay_deliver(self, message, 0);
    }
}

static void start(const struct uavs_self *self)
{
    if (!uavs_fleet_of(self)->recording) {
        uavs_state_fail(self->state, "<twin> has no log to replay; name one with --twin LOG");
    }
    deliver(self);
}

static void on_message(const struct uavs_self *self, const struct uavs_event *event)
{
    (void)event;
    if (!uavs_is_future(self->state)) {
        deliver(self);
    }
}

/* After a fork, it is for the vehicles to say when they are done. */
static bool busy(const struct uavs_batch *batch)
{
    bool has_more = false;
    UAVS_EACH (self, batch) {
        has_more |= uavs_is_fed(uavs_fleet_of(&self)) ||
                    uavs_get(&self, REPLAY_DELIVERED) < (double)uavs_fleet_of(&self)->nmessages;
    }
    return has_more && batch->state->fork.how == UAVS_UNFORKED;
}

const struct uavs_kind uavs_replay_kind = {
    .name = "replay",
    .help = "delivers the messages of the flight logs to their twins",
    UAVS_FIELDS(fields),
    UAVS_RECORDS(records),
    .internal = true,
    .start = start,
    .event = on_message,
    .busy = busy,
};
