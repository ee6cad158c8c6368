#include "extend/mail.h"

#include <stdlib.h>

#include "engine/audit.h"
#include "engine/entity.h"
#include "engine/event.h"
#include "engine/heap.h"
#include "worlds/radio/parcel.h"
#include "worlds/vocabulary.h"

enum { FIRST, LAST, WAITING };

static const struct uavs_field fields[] = {
    [FIRST] = {"first", "of the letters that wait", .role = UAVS_STATE, .type = UAVS_WHOLE},
    [LAST] = {"last", "likewise", .role = UAVS_STATE, .type = UAVS_WHOLE},
    [WAITING] = {"waiting", "letters that have not been taken", .role = UAVS_OUTPUT,
                 .type = UAVS_WHOLE},
};

static const struct uavs_pool_type pools[] = {
    {"words of letters", "word", sizeof(int64_t), .limit = 32000000},
};

/* A mailbox's setup. */
struct office {
    const struct uavs_module **senders; /* the system's, on each flow of mail */
    size_t nsenders;
    const struct uavs_module *reader;
    bool is_used;
};

enum { TO_ALL = -1 };

/* A letter as it lies in the pool or in a parcel. Modules and systems are known by their index. */
struct envelope {
    int64_t next;
    int64_t flow, from_system, from_member, to_inbox, to_member;
    int64_t sent_ns, arrived_ns;
    int64_t size;
    int64_t contents[];
};

static size_t words_for(int64_t size)
{
    return (sizeof(struct envelope) + (size_t)size + sizeof(int64_t) - 1) / sizeof(int64_t);
}

static struct uavs_pool *pool_of(const struct uavs_self *self)
{
    return uavs_pool_of(self->state, self->module, 0);
}

static struct envelope *envelope_at(const struct uavs_self *self, int64_t index)
{
    return uavs_heap_at(pool_of(self), index);
}

/* Gives 0 when it has failed the run. */
static int64_t store(const struct uavs_self *self, const struct envelope *head, const void *bytes)
{
    size_t nwords = words_for(head->size);
    int64_t index = uavs_heap_take_run(self->state, pool_of(self), nwords);
    if (index) {
        struct envelope *envelope = envelope_at(self, index);
        ((int64_t *)envelope)[nwords - 1] = 0;
        *envelope = *head;
        if (head->size > 0) {
            memcpy(envelope->contents, bytes, (size_t)head->size);
        }
    }
    return index;
}

static void discard(const struct uavs_self *self, int64_t index)
{
    uavs_heap_give_run(pool_of(self), index, words_for(envelope_at(self, index)->size));
}

/* The place among the office's senders, or -1. */
static int find_sender(const struct office *office, const char *flow)
{
    for (size_t i = 0; i < office->nsenders; i++) {
        if (flow ? !strcmp(office->senders[i]->world->system->name, flow) : office->nsenders == 1) {
            return (int)i;
        }
    }
    return -1;
}

static bool find_member(const struct uavs_system *system, const char *name, int64_t *member)
{
    const char *dot = strrchr(name, '.');
    unsigned long number = dot ? strtoul(dot + 1, NULL, 10) : 0;
    *member = (int64_t)number;
    return number < system->count && !strcmp(uavs_member_name(system, (uint32_t)number).text, name);
}

static bool address(struct envelope *head, const struct uavs_flow_setup *route, const char *to)
{
    for (size_t i = 0; i < route->ninboxes; i++) {
        const struct uavs_module *inbox = route->inboxes[i]->module;
        if (find_member(inbox->system, to, &head->to_member)) {
            head->to_inbox = inbox->index;
            return true;
        }
    }
    return false;
}

const char *uavs_mail_send(const struct uavs_self *mailbox, const char *flow, const char *to,
                           const void *bytes, size_t size)
{
    const struct office *office = mailbox->module->setup;
    int sender = find_sender(office, flow);
    if (sender < 0) {
        return office->nsenders == 0 ? "no flow of mail comes from here; add a <flow> with <mail/>"
               : flow                ? "no flow of mail with that id comes from here"
                                     : "several flows of mail come from here; name one";
    }
    if (size > UAVS_LONGEST_LETTER) {
        return "it must be no longer than 65536 bytes";
    }
    const struct uavs_module *world = office->senders[sender]->world;
    struct envelope head = {.flow = world->index,
                            .from_system = mailbox->module->system->index,
                            .from_member = uavs_member(mailbox),
                            .to_inbox = TO_ALL,
                            .size = (int64_t)size};
    if (to && !address(&head, world->setup, to)) {
        return "the flow goes to nobody of that name";
    }
    int64_t index = store(mailbox, &head, bytes);
    if (index) {
        /* An update may not touch the radio, nor may a listener while that is delivering. */
        uavs_post(mailbox, mailbox, UAVS_TIMER, mailbox->state->now_ns, sender, index);
    }
    return NULL;
}

/* Its `lane` is NULL if the addressee has gone, or has yet to come. */
static struct uavs_self addressee_of(struct uavs_state *state, const struct envelope *envelope)
{
    return uavs_member_self(state, state->graph->modules[envelope->to_inbox],
                            (uint32_t)envelope->to_member);
}

static bool is_open(const struct uavs_self *sender)
{
    struct uavs_self flow = uavs_world_self(sender->state, sender->module->world);
    return sender->now_ns >= uavs_ns(uavs_get(&flow, FLOW_START)) &&
           (!uavs_is(&flow, FLOW_STOP) || sender->now_ns < uavs_ns(uavs_get(&flow, FLOW_STOP)));
}

/* The event's `what` is the sender's place in the office, and its `data` the letter. */
static void transmit(const struct uavs_self *self, const struct uavs_event *event)
{
    const struct office *office = self->module->setup;
    struct uavs_self sender = uavs_sibling(self, office->senders[event->what]);
    const struct envelope *envelope = envelope_at(self, event->data);
    bool to_all = envelope->to_inbox == TO_ALL;
    struct uavs_self inbox = to_all ? (struct uavs_self){0} : addressee_of(self->state, envelope);
    if (is_open(&sender) && (to_all || inbox.lane)) {
        size_t size = words_for(envelope->size) * sizeof(int64_t);
        struct uavs_parcel parcel = uavs_parcel_open(&sender, size);
        if (parcel.contents) {
            memcpy(parcel.contents, envelope, size);
            parcel.extra_bytes = envelope->size;
            parcel.addressee = to_all ? NULL : &inbox;
            uavs_parcel_send(&sender, parcel);
        }
    }
    discard(self, event->data);
}

/* All hear a broadcast, but only its addressee keeps it. */
static bool is_for(const struct uavs_self *self, const struct envelope *envelope)
{
    return envelope->to_inbox == TO_ALL ||
           (self->state->graph->modules[envelope->to_inbox]->system == self->module->system &&
            envelope->to_member == uavs_member(self));
}

static void receive(const struct uavs_self *self, const struct uavs_delivery *delivery)
{
    const struct office *office = self->module->setup;
    const struct envelope *envelope = delivery->contents;
    if (!office->is_used || !envelope || !is_for(self, envelope)) {
        return;
    }
    struct envelope head = *envelope;
    head.sent_ns = delivery->sent_ns;
    head.arrived_ns = self->now_ns;
    int64_t index = store(self, &head, envelope->contents);
    if (!index) {
        return;
    }
    if (uavs_is(self, WAITING)) {
        envelope_at(self, (int64_t)uavs_get(self, LAST))->next = index;
    } else {
        uavs_put(self, FIRST, (double)index);
    }
    uavs_put(self, LAST, (double)index);
    uavs_increase(self, WAITING, 1);
    if (office->reader) {
        struct uavs_self reader = uavs_sibling(self, office->reader);
        uavs_post(self, &reader, UAVS_MESSAGE, self->now_ns, UAVS_MAIL_EVENT, 0);
    }
}

bool uavs_mail_take(const struct uavs_self *mailbox, struct uavs_letter *letter)
{
    if (!uavs_is(mailbox, WAITING)) {
        return false;
    }
    const struct uavs_graph *graph = mailbox->state->graph;
    int64_t index = (int64_t)uavs_get(mailbox, FIRST);
    const struct envelope *envelope = envelope_at(mailbox, index);
    letter->flow = graph->modules[envelope->flow]->system->name;
    letter->system = graph->systems[envelope->from_system];
    letter->member = (uint32_t)envelope->from_member;
    letter->sent_ns = envelope->sent_ns;
    letter->arrived_ns = envelope->arrived_ns;
    letter->size = (size_t)envelope->size;
    memcpy(letter->bytes, envelope->contents, letter->size);
    uavs_put(mailbox, FIRST, (double)envelope->next);
    uavs_increase(mailbox, WAITING, -1);
    discard(mailbox, index);
    return true;
}

static bool audit_envelope(struct uavs_audit *audit, const struct envelope *envelope)
{
    const struct uavs_graph *graph = audit->state->graph;
    return uavs_audit_index(audit, &envelope->flow, graph->nmodules) &&
           uavs_audit_index(audit, &envelope->from_system, graph->nsystems) &&
           uavs_audit_within(audit, &envelope->size, 0, UAVS_LONGEST_LETTER) &&
           (envelope->to_inbox == TO_ALL ||
            uavs_audit_module(audit, &envelope->to_inbox, &uavs_inbox_kind));
}

static bool audit_parcel(struct uavs_audit *audit, const struct uavs_module *module,
                         const void *contents, const int64_t *size)
{
    (void)module;
    const struct envelope *envelope = contents;
    size_t nwords = (size_t)*size / sizeof(int64_t);
    return uavs_audit_that(audit, size, nwords >= words_for(0)) &&
           audit_envelope(audit, envelope) &&
           uavs_audit_that(audit, size, nwords == words_for(envelope->size));
}

/* Claims the letter that a number refers to. */
static bool audit_letter(struct uavs_audit *audit, const struct uavs_pool *pool, const void *number,
                         int64_t index)
{
    if (!uavs_audit_that(audit, number,
                         index > 0 && index <= (int64_t)pool->count - (int64_t)words_for(0))) {
        return false;
    }
    const struct envelope *envelope = uavs_heap_at(pool, index);
    return audit_envelope(audit, envelope) &&
           uavs_audit_claim(audit, number, pool, index, (int64_t)words_for(envelope->size));
}

static bool audit_waiting(struct uavs_audit *audit, const struct uavs_self *self)
{
    const void *link = uavs_at(self, FIRST, 0);
    int64_t index = (int64_t)uavs_get(self, FIRST), last = 0;
    for (int64_t left = (int64_t)uavs_get(self, WAITING); left != 0; left--) {
        if (!audit_letter(audit, pool_of(self), link, index)) {
            return false;
        }
        last = index;
        link = &envelope_at(self, last)->next;
        index = envelope_at(self, last)->next;
    }
    return !last || uavs_audit_field(audit, self, LAST, (double)last, (double)last);
}

static bool audit_outgoing(struct uavs_audit *audit, const struct uavs_module *module,
                           const struct uavs_event *event)
{
    const struct office *office = module->setup;
    const struct uavs_pool *pool = uavs_pool_of(audit->state, module, 0);
    if (!uavs_audit_that(audit, &event->what, (size_t)event->what < office->nsenders) ||
        !audit_letter(audit, pool, &event->data, event->data)) {
        return false;
    }
    const int64_t *inbox = &((const struct envelope *)uavs_heap_at(pool, event->data))->to_inbox;
    return uavs_audit_that(audit, inbox,
                           *inbox == TO_ALL || audit->state->graph->modules[*inbox]->world ==
                                                   office->senders[event->what]->world);
}

static bool audit(struct uavs_audit *audit, const struct uavs_batch *batch)
{
    bool sound = uavs_audit_heap_of_runs(audit, uavs_pool_of(batch->state, batch->module, 0));
    for (size_t i = 0; sound && i < audit->nevents; i++) {
        sound = audit_outgoing(audit, batch->module, audit->events[i]);
    }
    UAVS_EACH (self, batch) {
        sound = sound && audit_waiting(audit, &self);
    }
    return sound;
}

const struct uavs_kind uavs_mailbox_kind = {
    .name = "mailbox",
    .help = "sends and holds the letters of a script, a plug-in or a node",
    UAVS_FIELDS(fields),
    UAVS_POOLS(pools),
    .internal = true,
    .event = transmit,
    .audit = audit,
};

static enum uavs_status find_mailbox(struct uavs_builder *builder, struct uavs_system *system,
                                     struct uavs_where where, struct uavs_module **mailbox)
{
    const struct uavs_kind *kind = &uavs_mailbox_kind;
    if ((*mailbox = uavs_system_module(system, kind->name)) && (*mailbox)->kind == kind) {
        return UAVS_OK;
    }
    UAVS_TRY(uavs_build_module(builder, system, kind->name, kind, where, mailbox));
    (*mailbox)->setup = uavs_arena_alloc(builder->arena, 1, sizeof(struct office));
    return (*mailbox)->setup ? UAVS_OK : uavs_no_memory(builder->err);
}

enum uavs_status uavs_build_mailbox(struct uavs_builder *builder, struct uavs_system *system,
                                    const struct uavs_module *reader, struct uavs_where where,
                                    const struct uavs_module **mailbox)
{
    struct uavs_module *module;
    UAVS_TRY(find_mailbox(builder, system, where, &module));
    struct office *office = (struct office *)module->setup;
    if (reader && office->reader) {
        return uavs_fail(builder->err, UAVS_EINPUT, where,
                         "the mail of %s is already read by its %s; remove one of them",
                         system->name, office->reader->id);
    }
    office->reader = reader ? reader : office->reader;
    office->is_used = true;
    *mailbox = module;
    return UAVS_OK;
}

static enum uavs_status add_sender(struct uavs_builder *builder, const struct uavs_module *sender,
                                   struct uavs_where where)
{
    struct uavs_module *mailbox;
    UAVS_TRY(find_mailbox(builder, sender->system, where, &mailbox));
    struct office *office = (struct office *)mailbox->setup;
    if (!UAVS_APPEND(builder->arena, office->senders, office->nsenders)) {
        return uavs_no_memory(builder->err);
    }
    office->senders[office->nsenders - 1] = sender;
    return UAVS_OK;
}

static enum uavs_status build(struct uavs_builder *builder, const struct uavs_node *node)
{
    const struct uavs_module *flow = uavs_enclosing_flow(builder);
    const struct uavs_flow_setup *route = flow->setup;
    if (flow->values[FLOW_EVERY].given) {
        return uavs_fail(builder->err, UAVS_EINPUT, flow->where,
                         "flow %s carries mail, which goes when your code sends it; remove its "
                         "every",
                         flow->system->name);
    }
    for (size_t i = 0; i < route->nsenders; i++) {
        UAVS_TRY(add_sender(builder, route->senders[i]->module, node->where));
    }
    for (size_t i = 0; i < route->ninboxes; i++) {
        struct uavs_module *mailbox;
        UAVS_TRY(find_mailbox(builder, route->inboxes[i]->module->system, node->where, &mailbox));
        UAVS_TRY(uavs_port_add_client(
            builder, route->inboxes[i],
            (struct uavs_client){mailbox, .listen = receive, .audit = audit_parcel}));
    }
    return UAVS_OK;
}

const struct uavs_element uavs_mail_element = {
    .name = "mail",
    .help = "makes the flow carry what scripts, plug-ins and nodes send; each letter adds its "
            "length to the flow's size",
    .once = true,
    .build = build,
};
