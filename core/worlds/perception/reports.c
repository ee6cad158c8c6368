/* <contacts>: a flow whose messages carry their senders' contacts into the receivers' tables. */
#include "worlds/perception/contacts.h"
#include "worlds/perception/vocabulary.h"
#include "worlds/radio/parcel.h"

enum { ENTRY_SIZE };

static const struct uavs_field fields[] = {
    [ENTRY_SIZE] = {"entry-size", "what each contact adds to the flow's size",
                    .role = UAVS_PARAMETER, .type = UAVS_WHOLE, .unit = "B", .fallback = "32B",
                    .max = 1e6},
};

static void inform(const struct uavs_self *self, const struct uavs_self *sender)
{
    struct uavs_self table = uavs_sibling(self, self->module->setup);
    size_t count = 0;
    UAVS_EACH_CONTACT(contact, &table)
    {
        count++;
    }
    if (count == 0) {
        return;
    }
    struct uavs_parcel parcel = uavs_parcel_open(sender, count * sizeof(struct uavs_sighting));
    struct uavs_sighting *entry = parcel.contents;
    if (!entry) {
        return;
    }
    UAVS_EACH_CONTACT(contact, &table)
    {
        *entry++ = *contact;
    }
    parcel.extra_bytes = (int64_t)count * (int64_t)uavs_get(self, ENTRY_SIZE);
    uavs_parcel_send(sender, parcel);
}

static void learn(const struct uavs_self *table, const struct uavs_delivery *delivery)
{
    const struct uavs_sighting *entries = delivery->contents;
    for (size_t i = 0; i < delivery->size / sizeof *entries; i++) {
        uavs_contact_learn(table, &entries[i], UAVS_REPORTED, delivery->flow->system->name);
    }
}

static bool audit_report(struct uavs_audit *audit, const struct uavs_module *table,
                         const void *contents, const int64_t *size)
{
    (void)table;
    const struct uavs_sighting *entries = contents;
    bool sound = true;
    for (size_t i = 0; sound && i < (size_t)*size / sizeof *entries; i++) {
        sound = uavs_audit_sighting(audit, &entries[i]);
    }
    return sound;
}

const struct uavs_kind uavs_informer_kind = {
    .name = "informer",
    .help = "puts an entity's contacts in a flow's messages; its id is FLOW-informer",
    UAVS_FIELDS(fields),
    .internal = true,
};

static enum uavs_status add_informer(struct uavs_builder *builder, const struct uavs_node *node,
                                     struct uavs_port *sender)
{
    struct uavs_module *table, *module;
    if (sender->clients) {
        return UAVS_EINPUT; /* The check has reported the second such element. */
    }
    UAVS_TRY(uavs_check_informed(builder, node, sender->module->system, UAVS_ANY_NEWS));
    UAVS_TRY(uavs_build_contacts(builder, sender->module->system, &table));
    UAVS_TRY(uavs_build_beside(builder, sender, &uavs_informer_kind, node->where, &module));
    module->setup = table;
    UAVS_TRY(uavs_configure(builder, module, node));
    return uavs_port_add_client(builder, sender, (struct uavs_client){module, .speak = inform});
}

static enum uavs_status build(struct uavs_builder *builder, const struct uavs_node *node)
{
    const struct uavs_flow_setup *route = uavs_enclosing_flow(builder)->setup;
    for (size_t i = 0; i < route->nsenders; i++) {
        UAVS_TRY(add_informer(builder, node, route->senders[i]));
    }
    for (size_t i = 0; i < route->ninboxes; i++) {
        struct uavs_module *table;
        UAVS_TRY(uavs_build_contacts(builder, route->inboxes[i]->module->system, &table));
        UAVS_TRY(uavs_port_add_client(
            builder, route->inboxes[i],
            (struct uavs_client){table, .listen = learn, .audit = audit_report}));
    }
    return UAVS_OK;
}

const struct uavs_element uavs_contacts_element = {
    .name = "contacts",
    .help = "makes the flow report its senders' contacts; one that has none sends nothing",
    UAVS_FIELDS(fields),
    .once = true,
    .build = build,
};
