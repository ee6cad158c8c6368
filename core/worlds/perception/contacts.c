/* A contact that has expired stays in its table, so that each is counted once. */
#include "worlds/perception/contacts.h"

#include "engine/audit.h"
#include "engine/event.h"
#include "worlds/perception/keys.h"
#include "worlds/perception/vocabulary.h"

enum { REAL, FALSE_ONES, ROSTER, FIRST, REPORTS, SUM, MAX, FIELDS };

static const struct uavs_field fields[FIELDS] = {
    [REAL] = {"real", "how many entities it has ever known of", .role = UAVS_STATE,
              .type = UAVS_WHOLE},
    [FALSE_ONES] = {"false", "likewise, false alarms", .role = UAVS_STATE, .type = UAVS_WHOLE},
    [ROSTER] = {"roster", "where its contacts lie", UAVS_ROSTER_TYPE},
    [FIRST] = {"first", "when it first knew of an entity", .role = UAVS_STATE, .unit = "ns"},
    [REPORTS] = {"reports", "the entities that it first knew of by a report", .role = UAVS_STATE,
                 .type = UAVS_WHOLE},
    [SUM] = {"sum", "of the times from their detection to that", .role = UAVS_STATE, .unit = "ns"},
    [MAX] = {"max", "the greatest", .role = UAVS_STATE, .unit = "ns"},
};

static const struct uavs_pool_type pool_types[] = {
    {"contacts", "key system made_ns expiry_ns sound x y z vx vy vz real handle found_ns",
     sizeof(struct uavs_sighting), 1 << 23, false},
};

enum { MOST_REAL, MOST_FALSE, FIRST_TIME, MEAN_REPORT, MAX_REPORT };

#define SECONDS .unit = "s", .worse = UAVS_IF_MORE

static const struct uavs_metric metrics[] = {
    [MOST_REAL] = {"contacts", .help = "the most entities that any one member has known of",
                   .whole = true, .worse = UAVS_IF_LESS},
    [MOST_FALSE] = {"false_contacts", .help = "likewise, false alarms", .whole = true,
                    .worse = UAVS_IF_MORE},
    [FIRST_TIME] = {"contact_s", .help = "when a member first knew of an entity", SECONDS},
    [MEAN_REPORT] = {"report_s", SECONDS,
                     .help = "the mean time from an entity's first detection to its report here"},
    [MAX_REPORT] = {"report_max_s", .help = "the greatest", SECONDS},
};

/* A table's setup, if it has one: a list in order of id. */
struct subscription {
    const struct uavs_module *module;
    struct subscription *next;
};

static const struct uavs_pool *pool_of(const struct uavs_self *table)
{
    return uavs_pool_of(table->state, table->module, 0);
}

const struct uavs_sighting *uavs_contact_find(const struct uavs_self *table, int64_t key)
{
    struct uavs_roster roster = uavs_get_roster(table, ROSTER);
    const struct uavs_sighting *contact = uavs_roster_find(pool_of(table), &roster, key);
    return contact && table->now_ns < contact->expiry_ns ? contact : NULL;
}

const struct uavs_sighting *uavs_contact_next(const struct uavs_self *table,
                                              const struct uavs_sighting *after)
{
    struct uavs_roster roster = uavs_get_roster(table, ROSTER);
    do {
        after = uavs_roster_next(pool_of(table), &roster, after);
    } while (after && after->expiry_ns <= table->now_ns);
    return after;
}

const struct uavs_sighting *uavs_contact_nearest(const struct uavs_self *table,
                                                 const struct uavs_company *among,
                                                 struct uavs_vec3 place_m)
{
    const struct uavs_sighting *nearest = NULL;
    double least_m = INFINITY;
    UAVS_EACH_CONTACT(contact, table)
    {
        double range_m =
            uavs_length(uavs_sub(uavs_sighting_reckon(contact, table->now_ns), place_m));
        if (range_m < least_m && (!among || uavs_company_find(among, contact->system))) {
            nearest = contact;
            least_m = range_m;
        }
    }
    return nearest;
}

static void count(const struct uavs_self *table, const struct uavs_sighting *sighting,
                  enum uavs_news news)
{
    if (sighting->real && !uavs_is(table, REAL)) {
        uavs_put(table, FIRST, (double)table->now_ns);
    }
    uavs_increase(table, sighting->real ? REAL : FALSE_ONES, 1);
    if (sighting->real && news == UAVS_REPORTED) {
        double lag_ns = (double)(table->now_ns - sighting->found_ns);
        uavs_increase(table, REPORTS, 1);
        uavs_increase(table, SUM, lag_ns);
        uavs_put(table, MAX, uavs_max(lag_ns, uavs_get(table, MAX)));
    }
}

static void note(const struct uavs_self *table, const struct uavs_sighting *sighting,
                 enum uavs_news news, const char *source)
{
    struct uavs_entity_name name = {"a false alarm"};
    if (sighting->real) {
        name = uavs_member_name(table->state->graph->systems[sighting->system],
                                sighting->handle.member);
    }
    struct uavs_vec3 at_m = sighting->position_m;
    uavs_note(table, news == UAVS_DETECTED ? "detection" : "report", "%s by %s, at %.1f %.1f %.1f",
              name.text, source, uavs_tenths(at_m.x), uavs_tenths(at_m.y), uavs_tenths(at_m.z));
}

void uavs_contact_learn(const struct uavs_self *table, const struct uavs_sighting *sighting,
                        enum uavs_news news, const char *source)
{
    bool is_own = sighting->real && sighting->system == table->module->system->index &&
                  sighting->handle.member == uavs_member(table);
    if (is_own || sighting->expiry_ns <= table->now_ns) {
        return;
    }
    struct uavs_sighting *contact = uavs_enter_key(table, ROSTER, sighting->key);
    if (!contact || (contact->expiry_ns > table->now_ns && sighting->made_ns <= contact->made_ns)) {
        return;
    }
    if (contact->expiry_ns == 0) {
        count(table, sighting, news);
    }
    if (contact->expiry_ns <= table->now_ns) {
        note(table, sighting, news, source);
    }
    int64_t expiry_ns = contact->expiry_ns;
    *contact = *sighting;
    contact->expiry_ns = expiry_ns > sighting->expiry_ns ? expiry_ns : sighting->expiry_ns;
    for (const struct subscription *each = table->module->setup; each; each = each->next) {
        struct uavs_self subscriber = uavs_sibling(table, each->module);
        uavs_post(table, &subscriber, UAVS_MESSAGE, table->now_ns, (int)news, sighting->key);
    }
}

static void count_afresh(const struct uavs_self *self)
{
    for (int field = REPORTS; field < FIELDS; field++) {
        uavs_put(self, field, 0);
    }
}

static void measure(const struct uavs_batch *batch, double *values)
{
    double first_ns = INFINITY, reports = 0, sum_ns = 0, max_ns = 0;
    UAVS_EACH (self, batch) {
        values[MOST_REAL] = uavs_max(values[MOST_REAL], uavs_get(&self, REAL));
        values[MOST_FALSE] = uavs_max(values[MOST_FALSE], uavs_get(&self, FALSE_ONES));
        first_ns = uavs_is(&self, REAL) ? uavs_min(first_ns, uavs_get(&self, FIRST)) : first_ns;
        reports += uavs_get(&self, REPORTS);
        sum_ns += uavs_get(&self, SUM);
        max_ns = uavs_max(max_ns, uavs_get(&self, MAX));
    }
    first_ns = uavs_max(first_ns - (double)batch->state->fork.time_ns, 0);
    values[FIRST_TIME] = values[MOST_REAL] > 0 ? first_ns / UAVS_NS_PER_S : NAN;
    values[MEAN_REPORT] = reports > 0 ? sum_ns / reports / UAVS_NS_PER_S : NAN;
    values[MAX_REPORT] = reports > 0 ? max_ns / UAVS_NS_PER_S : NAN;
}

bool uavs_audit_sighting(struct uavs_audit *audit, const struct uavs_sighting *sighting)
{
    return uavs_audit_that(audit, &sighting->key, sighting->key != 0) &&
           uavs_audit_index(audit, &sighting->system, audit->state->graph->nsystems) &&
           uavs_audit_past(audit, &sighting->made_ns) &&
           uavs_audit_past(audit, &sighting->found_ns);
}

static bool audit(struct uavs_audit *audit, const struct uavs_batch *batch)
{
    bool sound = uavs_audit_heap_of_runs(audit, uavs_pool_of(batch->state, batch->module, 0));
    UAVS_EACH (table, batch) {
        if (!sound || !uavs_audit_keys(audit, &table, ROSTER)) {
            return false;
        }
        struct uavs_roster roster = uavs_get_roster(&table, ROSTER);
        UAVS_EACH_ENTRY (struct uavs_sighting, contact, pool_of(&table), &roster) {
            sound &= uavs_audit_sighting(audit, contact);
        }
    }
    return sound;
}

const struct uavs_kind uavs_contacts_kind = {
    .name = "contacts",
    .help = "keeps what an entity has detected, and what has been reported to it",
    UAVS_FIELDS(fields),
    UAVS_POOLS(pool_types),
    UAVS_METRICS(metrics),
    .internal = true,
    .fork = count_afresh,
    .measure = measure,
    .audit = audit,
};

enum uavs_status uavs_build_contacts(struct uavs_builder *builder, struct uavs_system *system,
                                     struct uavs_module **table)
{
    const struct uavs_kind *kind = &uavs_contacts_kind;
    *table = uavs_system_module(system, kind->name);
    return *table && (*table)->kind == kind
               ? UAVS_OK
               : uavs_build_module(builder, system, kind->name, kind, system->where, table);
}

enum uavs_status uavs_contacts_subscribe(struct uavs_builder *builder, struct uavs_module *table,
                                         const struct uavs_module *subscriber)
{
    struct subscription *added = uavs_arena_alloc(builder->arena, 1, sizeof *added);
    if (!added) {
        return uavs_no_memory(builder->err);
    }
    struct subscription head = {.next = (struct subscription *)table->setup}, *before = &head;
    while (before->next && strcmp(before->next->module->id, subscriber->id) < 0) {
        before = before->next;
    }
    *added = (struct subscription){subscriber, before->next};
    before->next = added;
    table->setup = head.next;
    return UAVS_OK;
}

/* Whether the node's attribute names the group, or a side that it is on. */
static bool names(struct uavs_builder *builder, const struct uavs_node *node, const char *attribute,
                  const char *id)
{
    struct uavs_value ids;
    if (uavs_read(builder, node, &(struct uavs_field){attribute, .type = UAVS_TEXT}, 1, &ids) !=
            UAVS_OK ||
        uavs_words_find(ids.text, id) >= 0) {
        return true; /* One error is enough. */
    }
    UAVS_EACH_CHILD (side, builder->spec->root) {
        const char *own = strcmp(side->name, "side") == 0 ? uavs_node_text(side, "id") : NULL;
        if (own && strcmp(node->name, "side") != 0 && uavs_words_find(ids.text, own) >= 0 &&
            names(builder, side, "members", id)) {
            return true;
        }
    }
    return false;
}

enum uavs_status uavs_check_informed(struct uavs_builder *builder, const struct uavs_node *node,
                                     const struct uavs_system *system, int ways)
{
    bool sensed = ways & 1 << UAVS_DETECTED, reported = ways & 1 << UAVS_REPORTED;
    UAVS_EACH_CHILD (other, builder->spec->root) {
        bool senses = sensed && uavs_words_find("sight hearing", other->name) >= 0;
        bool reports = reported && uavs_node_child(other, "contacts");
        if ((senses || reports) && names(builder, other, senses ? "for" : "to", system->name)) {
            return UAVS_OK;
        }
    }
    return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                     "%s would never have a contact for this <%s>; add %s%s%s", system->name,
                     node->name, sensed ? "a <sight> or <hearing> for it" : "",
                     sensed && reported ? ", or " : "",
                     reported ? "a <flow> to it that holds <contacts/>" : "");
}
