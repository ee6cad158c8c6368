#include "twin/orders/dispatcher.h"

#include "base/clock.h"
#include "twin/conduct.h"
#include "twin/live/station.h"

const struct uavs_plan *uavs_decided_plan(const struct uavs_live_view *view,
                                          const struct uavs_live_decision *decision, int system)
{
    struct uavs_live_row row;
    if (decision->late || decision->branch == UAVS_NO_BRANCH || system == 0 ||
        !uavs_live_row(view, system, &row) || row.lost ||
        uavs_conduct_errand(&row.twin).branch == decision->branch) {
        return NULL;
    }
    const struct uavs_plan *plan =
        uavs_branch_plan(&view->model->branches[decision->branch], view->fleet, (uint32_t)system);
    return plan && uavs_may_order(&row.twin, plan->steps) ? plan : NULL;
}

static struct uavs_errand errand_of(const struct uavs_live_view *view, int system)
{
    struct uavs_self twin = uavs_twin_of(view->state, view->fleet, (uint32_t)system);
    return uavs_conduct_errand(&twin);
}

/* A vehicle that takes no part of a new order is still under the one before. */
static void give_up(struct uavs_dispatcher *dispatcher, const struct uavs_live_view *view,
                    int system, struct uavs_receipt receipt)
{
    struct uavs_consignment *order = &dispatcher->vehicles[system];
    if (receipt.result == UAVS_UNANSWERED || receipt.result == UAVS_MAV_IN_PROGRESS) {
        dispatcher->overdue[system] = *order;
        dispatcher->overdue[system].courier.next = 0;
        dispatcher->overdue[system].courier.tries = receipt.tries;
    }
    if (order->step > 0) {
        uavs_live_write(view, "order %d 0 %s", system, view->model->layout.branches[order->branch]);
        *order = (struct uavs_consignment){0};
        return;
    }
    struct uavs_errand errand = errand_of(view, system);
    *order = (struct uavs_consignment){errand.branch, errand.step, .is_known = true};
}

/* The twin learns of it from the recording, as its replay will. */
static void file_receipt(struct uavs_dispatcher *dispatcher, const struct uavs_live_view *view,
                         int system, struct uavs_receipt receipt)
{
    const struct uavs_consignment *order = &dispatcher->vehicles[system];
    const char *branch = view->model->layout.branches[order->branch];
    if (!receipt.command) {
        return;
    }
    if (receipt.result == UAVS_MAV_ACCEPTED) {
        if (receipt.leads) {
            uavs_live_write(view, "order %d %zu %s", system, order->step + 1, branch);
        }
        return;
    }
    bool unanswered = receipt.result == UAVS_UNANSWERED;
    uavs_live_write(view, "event %d refusal %s of %s: %s, after %d %s", system,
                    uavs_command_name(receipt.command), branch,
                    unanswered ? "unanswered" : uavs_mav_result_name(receipt.result), receipt.tries,
                    receipt.tries == 1 ? "try" : "tries");
    if (receipt.leads) {
        give_up(dispatcher, view, system, receipt);
    }
}

static void send_due(struct uavs_dispatcher *dispatcher, const struct uavs_live_view *view,
                     int system)
{
    struct uavs_receipt receipt;
    const struct uavs_mav_command *command =
        uavs_courier_poll(&dispatcher->vehicles[system].courier, uavs_wall_s(), &receipt);
    if (command) {
        uavs_station_send(
            view, system,
            uavs_mav_pack_command(UAVS_STATION_SYSTEM, UAVS_STATION_COMPONENT, command));
    }
    file_receipt(dispatcher, view, system, receipt);
}

static void begin_step(struct uavs_dispatcher *dispatcher, const struct uavs_live_view *view,
                       int system, size_t step)
{
    struct uavs_consignment *order = &dispatcher->vehicles[system];
    const struct uavs_plan *plan =
        uavs_branch_plan(&view->model->branches[order->branch], view->fleet, (uint32_t)system);
    dispatcher->overdue[system].branch = 0;
    order->step = step;
    order->courier = (struct uavs_courier){
        .commands = uavs_step_commands(plan, step, view->model->layout.origin, (uint8_t)system)};
    order->is_last = !uavs_courier_is_busy(&order->courier);
    send_due(dispatcher, view, system);
}

/* A branch is given once in a flight, so that it never undoes what a pilot or a failsafe has done
 * since. */
static void decide(void *context, const struct uavs_live_view *view,
                   const struct uavs_live_decision *decision)
{
    struct uavs_dispatcher *dispatcher = context;
    for (int system = 1; view->live && !view->live->feed->has_ended && system < UAVS_SYSTEM_IDS;
         system++) {
        struct uavs_consignment *order = &dispatcher->vehicles[system];
        if (order->branch != decision->branch && uavs_decided_plan(view, decision, system)) {
            *order = (struct uavs_consignment){.branch = decision->branch};
            begin_step(dispatcher, view, system, 0);
        }
    }
}

/* A vehicle that accepts a command flies it, however late it says so. Much later, the answer is
 * more likely meant for another station. */
static bool revives(const struct uavs_consignment *overdue, struct uavs_mav_command_ack ack)
{
    const double latest_s = 10;
    return overdue->branch > 0 && ack.result == UAVS_MAV_ACCEPTED &&
           ack.command == overdue->courier.commands.list[0].id &&
           uavs_wall_s() < overdue->courier.due_s + latest_s;
}

static void hear(void *context, const struct uavs_live_view *view,
                 const struct uavs_mavlink_frame *frame)
{
    struct uavs_dispatcher *dispatcher = context;
    int system = frame->system;
    if (frame->id != UAVS_MAV_COMMAND_ACK) {
        return;
    }
    struct uavs_mav_command_ack ack = uavs_mav_unpack_command_ack(frame);
    if ((ack.target_system != 0 && ack.target_system != UAVS_STATION_SYSTEM) ||
        (ack.target_component != 0 && ack.target_component != UAVS_STATION_COMPONENT)) {
        return;
    }
    struct uavs_consignment *order = &dispatcher->vehicles[system];
    if (revives(&dispatcher->overdue[system], ack)) {
        *order = dispatcher->overdue[system];
        order->is_known = false;
        dispatcher->overdue[system].branch = 0;
    }
    file_receipt(dispatcher, view, system, uavs_courier_hear(&order->courier, ack, uavs_wall_s()));
    send_due(dispatcher, view, system);
}

static void follow(struct uavs_dispatcher *dispatcher, const struct uavs_live_view *view,
                   int system)
{
    struct uavs_consignment *order = &dispatcher->vehicles[system];
    struct uavs_errand errand = errand_of(view, system);
    if (errand.branch != order->branch) {
        order->branch = order->is_known ? 0 : order->branch;
        return;
    }
    order->is_known = true;
    if (!order->is_last && errand.done && errand.step >= order->step) {
        begin_step(dispatcher, view, system, errand.step + 1);
    }
}

static void tick(void *context, const struct uavs_live_view *view)
{
    struct uavs_dispatcher *dispatcher = context;
    for (int system = 1; system < UAVS_SYSTEM_IDS; system++) {
        const struct uavs_consignment *order = &dispatcher->vehicles[system];
        if (uavs_courier_is_busy(&order->courier)) {
            send_due(dispatcher, view, system);
        } else if (order->branch > 0) {
            follow(dispatcher, view, system);
        }
    }
}

struct uavs_live_hooks uavs_dispatching_hooks(struct uavs_dispatcher *dispatcher)
{
    return (struct uavs_live_hooks){dispatcher, .decision = decide, .frame = hear, .tick = tick};
}
