/* The engine's calls of a plug-in's kind. Fields are copied to the plug-in's structs and back, so
 * it knows nothing of lanes, and cannot change what it may only read. */
#include "engine/event.h"
#include "extend/helm.h"
#include "extend/mail.h"
#include "extend/plugin/host.h"

enum { MOST_AT_ONCE = 32, WORD = sizeof(double) };

struct room {
    _Alignas(64) unsigned char bytes[UAVS_LARGEST_INSTANCE];
};

static void copy_value(unsigned char *instance, const struct uavs_module *module, size_t f)
{
    const struct uavs_plug_slot *berth = &uavs_guest_of(module)->berths[f];
    const struct uavs_value *value = &module->values[f];
    if (module->kind->fields[f].type == UAVS_TEXT) {
        const char *text = value->text ? value->text : "";
        memcpy(instance + berth->offset, (const void *)&text, sizeof text);
    } else {
        memcpy(instance + berth->offset, value->number, berth->width * WORD);
    }
}

static void copy_in(unsigned char *instances, const struct uavs_self *selves, size_t count)
{
    const struct uavs_guest_kind *guest = uavs_guest_of(selves->module);
    size_t size = guest->table.size;
    for (size_t f = 0; f < guest->kind.nfields; f++) {
        if (guest->kind.fields[f].role == UAVS_SETTING) {
            for (size_t i = 0; i < count; i++) {
                copy_value(instances + i * size, selves->module, f);
            }
            continue;
        }
        for (size_t index = 0; index < guest->berths[f].width; index++) {
            unsigned char *member = instances + guest->berths[f].offset + index * WORD;
            ptrdiff_t at = uavs_at(selves, (int)f, index) - selves->lane;
            for (size_t i = 0; i < count; i++) {
                memcpy(member + i * size, selves[i].lane + at, WORD);
            }
        }
    }
}

static bool can_hold(enum uavs_type type, size_t choices, double number)
{
    if (type == UAVS_REAL || type == UAVS_STREAM) {
        return isfinite(number) || type == UAVS_STREAM;
    }
    return isfinite(number) && number == rint(number) &&
           (choices == 0 || (number >= 0 && number < (double)choices));
}

static void refuse_number(const struct uavs_self *self, size_t f, double number)
{
    const struct uavs_field *field = &self->module->kind->fields[f];
    uavs_guest_fail(self, "it set %s to %s; that takes %s", field->name,
                    isnan(number) ? "nan" : uavs_digits(number).text,
                    field->type == UAVS_REAL    ? "finite numbers"
                    : field->type == UAVS_WHOLE ? "whole numbers"
                    : field->type == UAVS_FLAG  ? "0 or 1"
                                                : "the place of one of its choices, from 0");
}

/* A bad number stops here, where its author is known. */
static void keep_number(const struct uavs_visit *visit, size_t f, size_t index)
{
    const struct uavs_self *selves = visit->selves;
    const struct uavs_guest_kind *guest = uavs_guest_of(selves->module);
    struct uavs_plug_slot berth = guest->berths[f];
    enum uavs_type type = guest->kind.fields[f].type;
    const unsigned char *member = visit->instances + berth.offset + index * WORD;
    ptrdiff_t at = uavs_at(selves, (int)f, index) - selves->lane;
    for (size_t i = 0, count = visit->count, size = guest->table.size; i < count; i++) {
        double number;
        memcpy(&number, member + i * size, WORD);
        if (can_hold(type, berth.choices, number)) {
            memcpy(selves[i].lane + at, member + i * size, WORD);
        } else {
            refuse_number(&selves[i], f, number);
        }
    }
}

static void begin(struct uavs_visit *visit, struct room *room, const struct uavs_self *selves,
                  size_t count)
{
    *visit = (struct uavs_visit){uavs_host_for(selves), selves, room->bytes, count};
    copy_in(room->bytes, selves, count);
}

static void end(const struct uavs_visit *visit)
{
    const struct uavs_guest_kind *guest = uavs_guest_of(visit->selves->module);
    for (size_t f = 0; f < guest->kind.nfields; f++) {
        const struct uavs_plug_slot *berth = &guest->berths[f];
        for (size_t index = 0; berth->is_written && index < berth->width; index++) {
            keep_number(visit, f, index);
        }
    }
}

static void update_some(const struct uavs_self *selves, size_t count)
{
    struct room room;
    struct uavs_visit visit;
    begin(&visit, &room, selves, count);
    uavs_guest_of(selves->module)->table.update(&visit.host, visit.instances, count);
    end(&visit);
}

static void update(const struct uavs_batch *batch)
{
    struct uavs_self selves[MOST_AT_ONCE];
    size_t size = uavs_guest_of(batch->module)->table.size, count = 0;
    UAVS_EACH (self, batch) {
        selves[count++] = self;
        if (count == MOST_AT_ONCE || (count + 1) * size > sizeof(struct room)) {
            update_some(selves, count);
            count = 0;
        }
    }
    if (count > 0) {
        update_some(selves, count);
    }
}

static void call(void (*function)(const struct uavs_plug_host *, void *),
                 const struct uavs_self *self)
{
    struct room room;
    struct uavs_visit visit;
    begin(&visit, &room, self, 1);
    function(&visit.host, visit.instances);
    end(&visit);
}

static void tune(const struct uavs_self *self)
{
    call(uavs_guest_of(self->module)->table.tune, self);
}

static void start(const struct uavs_self *self)
{
    call(uavs_guest_of(self->module)->table.start, self);
}

static void fork_instance(const struct uavs_self *self)
{
    call(uavs_guest_of(self->module)->table.fork, self);
}

static void tell(const struct uavs_self *self, struct uavs_plug_event event)
{
    struct room room;
    struct uavs_visit visit;
    begin(&visit, &room, self, 1);
    uavs_guest_of(self->module)->table.event(&visit.host, visit.instances, &event);
    end(&visit);
}

static void deliver_mail(const struct uavs_self *self)
{
    const struct uavs_lodging *lodging = self->module->setup;
    struct uavs_self mailbox = uavs_sibling(self, lodging->mailbox);
    struct uavs_letter letter;
    while (uavs_mail_take(&mailbox, &letter)) {
        struct uavs_entity_name sender = uavs_member_name(letter.system, letter.member);
        if (uavs_guest_of(self->module)->table.event) {
            tell(self,
                 (struct uavs_plug_event){UAVS_PLUG_MESSAGE, letter.flow, 0, sender.text,
                                          letter.bytes, letter.size, uavs_seconds(letter.sent_ns)});
        }
    }
}

static void handle(const struct uavs_self *self, const struct uavs_event *event)
{
    if (event->what == UAVS_MAIL_EVENT) {
        deliver_mail(self);
    } else if (uavs_event_class(event) == UAVS_CHANGE) {
        const char *input = self->module->kind->fields[event->what].name;
        tell(self, (struct uavs_plug_event){UAVS_PLUG_CHANGE, .name = input});
    } else {
        tell(self, (struct uavs_plug_event){UAVS_PLUG_TIMER, .tag = event->data});
    }
}

static bool busy(const struct uavs_batch *batch)
{
    struct room room;
    UAVS_EACH (self, batch) {
        copy_in(room.bytes, &self, 1);
        if (uavs_guest_of(batch->module)->table.busy(room.bytes)) {
            return true;
        }
    }
    return false;
}

static double read_gauge(const struct uavs_batch *batch, struct uavs_plug_source gauge)
{
    double sum = 0, most = NAN, count = 0;
    UAVS_EACH (self, batch) {
        sum += uavs_get(&self, gauge.field);
        most = uavs_max(most, uavs_get(&self, gauge.field));
        count++;
    }
    return gauge.combine == UAVS_PLUG_SUM     ? sum
           : gauge.combine == UAVS_PLUG_MOST  ? most
           : gauge.combine == UAVS_PLUG_LEAST ? uavs_least(batch, gauge.field)
           : count > 0                        ? sum / count
                                              : NAN;
}

static void measure(const struct uavs_batch *batch, double *metrics)
{
    const struct uavs_guest_kind *guest = uavs_guest_of(batch->module);
    for (size_t i = 0; i < guest->kind.nmetrics; i++) {
        metrics[i] = read_gauge(batch, guest->gauges[i]);
    }
}

static enum uavs_status prepare(struct uavs_module *module, struct uavs_arena *arena,
                                struct uavs_error *err)
{
    (void)arena;
    const struct uavs_guest_kind *guest = uavs_guest_of(module);
    struct room room;
    for (size_t f = 0; f < guest->kind.nfields; f++) {
        copy_value(room.bytes, module, f);
    }
    const char *flaw = guest->table.check ? guest->table.check(room.bytes) : NULL;
    return flaw ? uavs_fail(err, UAVS_EINPUT, module->where, "module %s of %s: %s", module->id,
                            module->system->name, flaw)
                : UAVS_OK;
}

void uavs_guest_hook(struct uavs_guest_kind *guest)
{
    struct uavs_kind *kind = &guest->kind;
    const struct uavs_plug_kind *table = &guest->table;
    kind->prepare = prepare;
    kind->measure = measure;
    kind->tune = table->tune ? tune : NULL;
    kind->start = table->start ? start : NULL;
    kind->update = table->update ? update : NULL;
    kind->event = table->event || table->mails ? handle : NULL;
    kind->fork = table->fork ? fork_instance : NULL;
    kind->busy = table->busy ? busy : NULL;
}

static enum uavs_status order(struct uavs_builder *builder, const struct uavs_module *module,
                              const char *before, const char *after)
{
    return uavs_build_wire(builder,
                           (struct uavs_connection){module->system, before, after,
                                                    .orders_only = true, .where = module->where});
}

static enum uavs_status lodge(struct uavs_builder *builder, struct uavs_module *module)
{
    struct uavs_lodging *lodging = uavs_arena_alloc(builder->arena, 1, sizeof *lodging);
    if (!(module->setup = lodging)) {
        return uavs_no_memory(builder->err);
    }
    const struct uavs_plug_kind *table = &uavs_guest_of(module)->table;
    if (table->mails) {
        UAVS_TRY(
            uavs_build_mailbox(builder, module->system, module, module->where, &lodging->mailbox));
    }
    if (!table->commands) {
        return UAVS_OK;
    }
    UAVS_TRY(uavs_build_helm(builder, module->system, module->where, &lodging->helm));
    if (uavs_system_module(module->system, "plan")) {
        UAVS_TRY(order(builder, module, "plan", module->id));
    }
    return order(builder, module, module->id, lodging->helm->id);
}

enum uavs_status uavs_guests_settle(struct uavs_builder *builder)
{
    const struct uavs_graph *graph = &builder->model->graph;
    enum uavs_status status = UAVS_OK;
    for (size_t i = 0; i < graph->nsystems; i++) {
        for (size_t m = 0; m < graph->systems[i]->nmodules; m++) {
            struct uavs_module *module = graph->systems[i]->modules[m];
            if (module->kind->prepare == prepare) {
                status = uavs_first_failure(status, lodge(builder, module));
            }
        }
    }
    return status;
}
