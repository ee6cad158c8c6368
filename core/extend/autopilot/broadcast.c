#include "extend/autopilot/broadcast.h"

#include <stdlib.h>

#include "autonomy/progress.h"
#include "base/clock.h"
#include "extend/autopilot/speaker.h"
#include "model/model.h"

/* NULL for anything but a swarm with the stock plan module. */
static const struct uavs_module *plan_of(const struct uavs_system *system)
{
    const struct uavs_module *plan = uavs_system_module(system, "plan");
    return plan && plan->kind == &uavs_plan_kind && uavs_setting(plan, PLAN_LED) == 0 ? plan : NULL;
}

static void say(void *wire, const struct uavs_mavlink_frame *frame)
{
    uavs_wire_send(wire, UAVS_WIRE_EVERYONE, frame);
}

static enum uavs_status check_size(const struct uavs_graph *graph, struct uavs_error *err)
{
    size_t count = 0;
    for (size_t i = 0; i < graph->nsystems; i++) {
        count += plan_of(graph->systems[i]) ? graph->systems[i]->count : 0;
        if (count > UAVS_MOST_SYSTEMS) {
            return uavs_fail(err, UAVS_EINPUT, graph->systems[i]->where,
                             "--mavlink: with %s there are %zu vehicles, and MAVLink can tell only "
                             "%d apart; lower the count",
                             graph->systems[i]->name, count, UAVS_MOST_SYSTEMS);
        }
    }
    return count > 0
               ? UAVS_OK
               : uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE,
                           "--mavlink: the scenario has no vehicle to speak for; add a <swarm>");
}

static void enlist(struct uavs_broadcast *broadcast, const struct uavs_model *model)
{
    struct uavs_geodetic origin =
        model->layout.has_origin ? model->layout.origin : UAVS_STAND_IN_ORIGIN;
    for (size_t i = 0; i < model->graph.nsystems; i++) {
        const struct uavs_module *plan = plan_of(model->graph.systems[i]);
        for (uint32_t member = 0; plan && member < plan->system->count; member++) {
            struct uavs_speaker *speaker = &broadcast->speakers[broadcast->nspeakers++];
            speaker->pilot = (struct uavs_autopilot){plan, member, .origin = origin};
            speaker->teller =
                (struct uavs_teller){say, broadcast->wire, origin,
                                     .frame = {2, .system = (uint8_t)broadcast->nspeakers,
                                               .component = UAVS_AUTOPILOT_COMPONENT}};
        }
    }
}

static void remark(const struct uavs_broadcast *broadcast, struct uavs_text *text)
{
    broadcast->remark(broadcast->context, uavs_text_of(text));
    uavs_text_free(text);
}

static enum uavs_status begin(void *context, const struct uavs_model *model,
                              struct uavs_state *state, struct uavs_error *err)
{
    struct uavs_broadcast *broadcast = context;
    UAVS_TRY(check_size(&model->graph, err));
    UAVS_TRY(uavs_wire_open(&broadcast->wire, &broadcast->link, err));
    if (!(broadcast->speakers = calloc(UAVS_MOST_SYSTEMS, sizeof *broadcast->speakers))) {
        uavs_wire_close(broadcast->wire);
        return uavs_no_memory(err);
    }
    broadcast->state = state;
    enlist(broadcast, model);
    struct uavs_text text = {0};
    uavs_text_printf(&text, "Speaking MAVLink %s %s for %zu vehicle%s.",
                     uavs_wire_listens(broadcast->wire) ? "at" : "to",
                     uavs_wire_name(broadcast->wire), broadcast->nspeakers,
                     uavs_plural(broadcast->nspeakers));
    remark(broadcast, &text);
    return UAVS_OK;
}

/* Vehicles introduce themselves to whoever comes first after a time with nobody. */
static void report(struct uavs_broadcast *broadcast)
{
    bool has_peer = uavs_wire_has_peer(broadcast->wire);
    for (size_t i = 0; i < broadcast->nspeakers; i++) {
        uavs_speaker_report(&broadcast->speakers[i], broadcast->state);
        broadcast->speakers[i].known &= has_peer;
    }
}

static void listen_to_station(struct uavs_broadcast *broadcast)
{
    for (struct uavs_wire_heard heard; uavs_wire_receive(broadcast->wire, &heard);) {
        for (size_t i = 0; i < broadcast->nspeakers; i++) {
            uavs_speaker_hear(&broadcast->speakers[i], broadcast->state, &heard.frame);
            *broadcast->commanded |= broadcast->speakers[i].pilot.commanded;
        }
    }
}

static enum uavs_status meet(void *context, struct uavs_state *state, struct uavs_error *err)
{
    struct uavs_broadcast *broadcast = context;
    (void)err;
    for (;;) {
        listen_to_station(broadcast);
        double wait_s = uavs_pacer_wait_s(&broadcast->pacer, state->now_ns, uavs_wall_s());
        if (wait_s <= 0) {
            break;
        }
        uavs_wire_wait(broadcast->wire, wait_s);
    }
    for (size_t i = 0; i < broadcast->nspeakers; i++) {
        struct uavs_self plan = uavs_autopilot_self(&broadcast->speakers[i].pilot, state);
        if (plan.lane) {
            uavs_autopilot_keep_pace(&broadcast->speakers[i].pilot, &plan);
        }
    }
    if (state->now_ns >= broadcast->due_ns) {
        report(broadcast);
        broadcast->due_ns = (state->now_ns / broadcast->period_ns + 1) * broadcast->period_ns;
    }
    return UAVS_OK;
}

/* The last word shows the landing that may have ended the run. */
static enum uavs_status end(void *context, struct uavs_error *err)
{
    const double lingering_s = 1, glance_s = 0.01;
    struct uavs_broadcast *broadcast = context;
    (void)err;
    if (broadcast->state->now_ns % broadcast->period_ns != 0) {
        report(broadcast);
    }
    broadcast->nspeakers = 0;
    for (double until_s = uavs_wall_s() + lingering_s;
         !uavs_wire_is_flushed(broadcast->wire) && uavs_wall_s() < until_s;) {
        uavs_wire_wait(broadcast->wire, glance_s);
        listen_to_station(broadcast);
    }
    struct uavs_wire_counts counts = uavs_wire_counts(broadcast->wire);
    struct uavs_text drops = {0}, text = {0};
    uavs_wire_describe_drops(&counts, &drops);
    if (drops.length > 0) {
        uavs_text_printf(&text, "The link dropped %s.", uavs_text_of(&drops));
        remark(broadcast, &text);
    }
    uavs_text_free(&drops);
    uavs_wire_close(broadcast->wire);
    free(broadcast->speakers);
    return UAVS_OK;
}

struct uavs_escort uavs_broadcast_escort(struct uavs_broadcast *broadcast)
{
    return (struct uavs_escort){broadcast, begin, meet, .end = end};
}
