/* <order>, and the module that sends a flow's orders when they are due. */
#include "autonomy/orders/order.h"
#include "autonomy/steps.h"
#include "autonomy/vocabulary.h"
#include "engine/audit.h"
#include "engine/entity.h"
#include "model/elements.h"

enum { ID = PACE_FIELDS, WHEN, WHOSE, THEN, TIMES, EVERY, ORDER_FIELDS };

static const struct uavs_field order_fields[ORDER_FIELDS] = {
    UAVS_PACE_ROWS,
    [ID] = {"id", "its name in events", .type = UAVS_ID},
    [WHEN] = {"at", "the time at which it is given", .unit = "s", .required = true,
              .max = UAVS_LONGEST_TIME_S},
    [WHOSE] = {"for", "a swarm, or one member as ID.NUMBER; by default all that the flow goes to",
               .type = UAVS_TEXT},
    [THEN] = {"then", "after its steps: await another order, take up the plan, or end the plan",
              .type = UAVS_CHOICE, .choices = "wait resume end", .fallback = "wait"},
    [TIMES] = {"times", "how often it is sent; a vehicle obeys it once", .type = UAVS_WHOLE,
               .fallback = "1", .min = 1, .max = 1e6},
    [EVERY] = {"every", "the time between those", .unit = "s", .fallback = "1s", .min = 1e-6,
               .max = UAVS_LONGEST_TIME_S},
};

/* A dispatcher's setup. */
struct agenda {
    const struct uavs_module *sender;
    const struct uavs_station_order **orders; /* by number */
    size_t norders;
};

enum { PENDING };

static const struct uavs_field fields[] = {
    [PENDING] = {"pending", "orders that it has yet to send, or to send again", .role = UAVS_STATE,
                 .type = UAVS_WHOLE},
};

static void start(const struct uavs_self *self)
{
    const struct agenda *agenda = self->module->setup;
    for (size_t i = 0; i < agenda->norders; i++) {
        if (agenda->orders[i]->stamp.time_ns >= self->now_ns) {
            uavs_post(self, self, UAVS_TIMER, agenda->orders[i]->stamp.time_ns, (int)i, 0);
            uavs_increase(self, PENDING, 1);
        }
    }
}

static void send(const struct uavs_self *sender, const struct uavs_station_order *order,
                 const struct uavs_self *addressee)
{
    struct uavs_parcel parcel = uavs_parcel_open(sender, sizeof order->stamp);
    if (parcel.contents) {
        *(struct uavs_order_stamp *)parcel.contents = order->stamp;
        parcel.addressee = addressee;
        uavs_parcel_send(sender, parcel);
    }
}

static void dispatch(const struct uavs_self *sender, const struct uavs_station_order *order)
{
    if (order->member == UAVS_ALL_MEMBERS) {
        send(sender, order, NULL);
        return;
    }
    struct uavs_self inbox = uavs_member_self(sender->state, order->inbox, (uint32_t)order->member);
    if (inbox.lane) {
        send(sender, order, &inbox);
    }
}

/* The event's `what` is the order's number, and its `data` how often that has been sent. */
static void on_timer(const struct uavs_self *self, const struct uavs_event *event)
{
    const struct agenda *agenda = self->module->setup;
    const struct uavs_station_order *order = agenda->orders[event->what];
    if (event->data == 0) {
        uavs_note(self, "order", "%s", order->name);
    }
    struct uavs_self sender = uavs_sibling(self, agenda->sender);
    dispatch(&sender, order);
    if (event->data + 1 < order->times) {
        uavs_post(self, self, UAVS_TIMER, self->now_ns + order->every_ns, event->what,
                  event->data + 1);
    } else {
        uavs_increase(self, PENDING, -1);
    }
}

static bool busy(const struct uavs_batch *batch)
{
    UAVS_EACH (self, batch) {
        if (uavs_is(&self, PENDING)) {
            return true;
        }
    }
    const struct agenda *agenda = batch->module->setup;
    return uavs_parcels_under_way(batch->state, agenda->sender->world);
}

static bool audit(struct uavs_audit *audit, const struct uavs_batch *batch)
{
    const struct agenda *agenda = batch->module->setup;
    bool sound = true;
    for (size_t i = 0; sound && i < audit->nevents; i++) {
        const struct uavs_event *event = audit->events[i];
        sound = uavs_audit_that(audit, &event->what, (size_t)event->what < agenda->norders) &&
                uavs_audit_count(audit, &event->data);
    }
    return sound;
}

const struct uavs_kind uavs_dispatcher_kind = {
    .name = "dispatcher",
    .help = "sends a flow's orders at their times; its id is FLOW-dispatcher",
    UAVS_FIELDS(fields),
    .internal = true,
    .start = start,
    .event = on_timer,
    .busy = busy,
    .audit = audit,
};

static enum uavs_status find_agenda(struct uavs_builder *builder, const struct uavs_node *node,
                                    const struct uavs_port *sender, struct agenda **agenda)
{
    const struct uavs_system *system = sender->module->system;
    for (size_t m = 0; m < system->nmodules; m++) {
        *agenda = (struct agenda *)system->modules[m]->setup;
        if (system->modules[m]->kind == &uavs_dispatcher_kind &&
            (*agenda)->sender == sender->module) {
            return UAVS_OK;
        }
    }
    struct uavs_module *module;
    if (!(*agenda = uavs_arena_alloc(builder->arena, 1, sizeof **agenda))) {
        return uavs_no_memory(builder->err);
    }
    UAVS_TRY(uavs_build_beside(builder, sender, &uavs_dispatcher_kind, node->where, &module));
    (*agenda)->sender = sender->module;
    module->setup = *agenda;
    return UAVS_OK;
}

static enum uavs_status schedule(struct uavs_builder *builder, const struct uavs_node *node,
                                 struct uavs_station_order *order)
{
    const struct uavs_flow_setup *route = order->flow->setup;
    for (size_t i = 0; i < route->nsenders; i++) {
        struct agenda *agenda;
        UAVS_TRY(find_agenda(builder, node, route->senders[i], &agenda));
        order->stamp.number = (int64_t)agenda->norders;
        if (!UAVS_APPEND(builder->arena, agenda->orders, agenda->norders)) {
            return uavs_no_memory(builder->err);
        }
        agenda->orders[order->stamp.number] = order;
    }
    builder->has_work = true;
    return UAVS_OK;
}

static enum uavs_status address(struct uavs_builder *builder, const struct uavs_node *node,
                                const struct uavs_value *whose, struct uavs_station_order *order)
{
    struct uavs_system *named = NULL;
    UAVS_TRY(whose->given ? uavs_read_members(builder, node, whose->text, &named, &order->member)
                          : UAVS_OK);
    const struct uavs_flow_setup *route = order->flow->setup;
    for (size_t i = 0; i < route->ninboxes; i++) {
        const struct uavs_system *system = route->inboxes[i]->module->system;
        if ((!named || system == named) && uavs_spec_find(builder->spec, "swarm", system->name)) {
            order->inbox = route->inboxes[i]->module;
            UAVS_TRY(uavs_build_obedience(builder, node, order, route->inboxes[i]));
        }
    }
    return order->inbox ? UAVS_OK
                        : uavs_fail(builder->err, UAVS_EINPUT, node->where,
                                    "no vehicle would get this <order>, as flow %s goes to no "
                                    "swarm%s%s; add one to its to",
                                    order->flow->system->name, named ? " called " : "",
                                    named ? named->name : "");
}

static void warn_of_doubts(struct uavs_builder *builder, const struct uavs_node *node,
                           const struct uavs_value *values)
{
    if (uavs_ns(values[WHEN].number[0]) >= builder->model->duration_ns) {
        uavs_warn(builder->err, node->where,
                  "<order> at=\"%s\" comes after the run's end; lengthen the clock's duration",
                  values[WHEN].text);
    }
    if (values[EVERY].given && !values[TIMES].given) {
        uavs_warn(builder->err, node->where,
                  "this <order> is sent once, so its every does nothing; give it times");
    }
}

static enum uavs_status build(struct uavs_builder *builder, const struct uavs_node *node)
{
    static const enum uavs_action lasts[] = {UAVS_WAIT, UAVS_RESUME, UAVS_END};
    struct uavs_value values[ORDER_FIELDS];
    UAVS_TRY(UAVS_READ(builder, node, order_fields, values));
    struct uavs_station_order *order = uavs_arena_alloc(builder->arena, 1, sizeof *order);
    if (!order) {
        return uavs_no_memory(builder->err);
    }
    *order = (struct uavs_station_order){
        .stamp.time_ns = uavs_ns(values[WHEN].number[0]),
        .flow = uavs_enclosing_flow(builder),
        .last = lasts[(size_t)values[THEN].number[0]],
        .times = (int64_t)values[TIMES].number[0],
        .every_ns = uavs_ns(values[EVERY].number[0]),
        .member = UAVS_ALL_MEMBERS,
    };
    UAVS_TRY(schedule(builder, node, order));
    order->name = values[ID].given
                      ? values[ID].text
                      : uavs_arena_printf(builder->arena, "%s.%d", order->flow->system->name,
                                          (int)order->stamp.number);
    warn_of_doubts(builder, node, values);
    return order->name ? address(builder, node, &values[WHOSE], order)
                       : uavs_no_memory(builder->err);
}

const struct uavs_element uavs_order_element = {
    .name = "order",
    .help = "steps that the flow's senders send at a time, and vehicles fly when they arrive",
    UAVS_FIELDS(order_fields),
    .children = UAVS_STEPS,
    .build = build,
};
