#include "extend/nodes/cargo.h"

#include <endian.h>

#include "engine/entity.h"
#include "extend/helm.h"
#include "extend/nodes/puppet.h"
#include "extend/rangefinder.h"

enum { OBEYED }; /* the liaison's field */
enum { WIDEST_ROW = 1 + UAVS_MOST_TAPS * UAVS_WIDEST };

static void put(struct uavs_text *rows, const double *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint64_t bits;
        memcpy(&bits, &numbers[i], sizeof bits);
        bits = htole64(bits);
        uavs_text_bytes(rows, &bits, sizeof bits);
    }
}

static void put3(struct uavs_text *rows, struct uavs_vec3 vector)
{
    put(rows, (double[]){vector.x, vector.y, vector.z}, 3);
}

static void put_senses(struct uavs_text *rows, const struct uavs_node_feed *feed,
                       const struct uavs_self *entity)
{
    struct uavs_self helm = uavs_sibling(entity, feed->module);
    struct uavs_self liaison = uavs_sibling(entity, feed->liaison);
    struct uavs_senses senses = uavs_helm_senses(&helm);
    put3(rows, senses.position_m);
    put3(rows, senses.velocity_mps);
    put(rows, senses.attitude, UAVS_COUNT(senses.attitude));
    put(rows, &(double){uavs_heading_of(senses.attitude) / UAVS_DEGREE}, 1);
    put3(rows, senses.home_m);
    const double rest[] = {senses.battery, senses.grounded, senses.lost, senses.status,
                           uavs_get(&liaison, OBEYED)};
    put(rows, rest, UAVS_COUNT(rest));
    if (feed->rangefinder) {
        double ranges_m[UAVS_MOST_BEAMS];
        struct uavs_self rangefinder = uavs_sibling(entity, feed->rangefinder);
        uavs_rangefinder_read(&rangefinder, ranges_m);
        put(rows, ranges_m, uavs_rangefinder_beams(feed->rangefinder));
    }
}

static void put_values(struct uavs_text *rows, const struct uavs_node_feed *feed,
                       const struct uavs_self *entity)
{
    for (const struct uavs_tap *tap = feed->taps; tap < feed->taps + feed->ntaps; tap++) {
        struct uavs_self self = uavs_sibling(entity, tap->module);
        for (size_t i = 0; i < uavs_field_width(&tap->module->kind->fields[tap->field]); i++) {
            put(rows, uavs_at(&self, tap->field, i), 1);
        }
    }
}

void uavs_cargo_load(const struct uavs_node_feed *feed, struct uavs_state *state,
                     struct uavs_text *rows)
{
    uavs_text_clear(rows);
    struct uavs_batch batch = uavs_batch_of(state, feed->system->modules[0]);
    UAVS_EACH (entity, &batch) {
        if (feed->member != UAVS_ALL_MEMBERS && feed->member != uavs_member(&entity)) {
            continue;
        }
        if (feed->cargo == UAVS_CARRIES_MAIL) {
            uavs_letters_load(feed, &entity, rows);
        } else {
            put(rows, &(double){uavs_member(&entity)}, 1);
            (feed->cargo == UAVS_CARRIES_SENSES ? put_senses : put_values)(rows, feed, &entity);
        }
    }
}

static bool is_whole(double number, double below)
{
    return number >= 0 && number < below && number == rint(number);
}

static struct uavs_vec3 vector_at(const double *numbers)
{
    return (struct uavs_vec3){numbers[0], numbers[1], numbers[2]};
}

/* Each of these checks a row, and carries it out unless the entity is not in the run. */

static const char *command(const struct uavs_node_feed *feed, const struct uavs_self *helm,
                           const double *numbers)
{
    enum { VERB, VALUE, SPEED = VALUE + 3, DURATION };
    struct uavs_command order = {is_whole(numbers[VERB], UAVS_VERBS) ? (enum uavs_verb)numbers[VERB]
                                                                     : UAVS_VERBS,
                                 vector_at(&numbers[VALUE]), numbers[SPEED], numbers[DURATION]};
    const char *flaw = uavs_command_flaw(&order);
    if (!flaw && helm->lane && uavs_helm_command(helm, &order)) {
        struct uavs_self liaison = uavs_sibling(helm, feed->liaison);
        uavs_increase(&liaison, OBEYED, 1);
    }
    return flaw;
}

static const char *move(const struct uavs_self *self, const double *numbers, double late_s)
{
    enum { POSITION, VELOCITY = POSITION + 3, ATTITUDE = VELOCITY + 3 };
    const double fastest_mps = 1e4;
    struct uavs_placing placing = {vector_at(&numbers[POSITION]), vector_at(&numbers[VELOCITY]),
                                   .attitude = {0}};
    if (uavs_length(placing.position_m) > UAVS_FARTHEST_M ||
        uavs_length(placing.velocity_mps) > fastest_mps) {
        return "it must be within 1,000 km, and no faster than 10 km/s";
    }
    memcpy(placing.attitude, &numbers[ATTITUDE], sizeof placing.attitude);
    placing.position_m = uavs_add(placing.position_m, uavs_scale(placing.velocity_mps, late_s));
    if (self->lane) {
        uavs_puppet_place(self, &placing);
    }
    return NULL;
}

static bool fits(const struct uavs_field *field, double number)
{
    size_t choices = uavs_words_count(field->choices);
    if (field->type == UAVS_FLAG || field->type == UAVS_CHOICE) {
        return is_whole(number, field->type == UAVS_FLAG ? 2 : (double)choices);
    }
    return (field->type != UAVS_WHOLE || number == rint(number)) &&
           (!uavs_field_is_bounded(field) || (number >= field->min && number <= field->max));
}

static const char *set(const struct uavs_self *supplier, const double *numbers)
{
    const struct uavs_kind *kind = supplier->module->kind;
    for (size_t f = 0; f < kind->nfields; f++) {
        for (size_t i = 0; i < uavs_field_width(&kind->fields[f]); i++, numbers++) {
            if (!fits(&kind->fields[f], *numbers)) {
                return "a value is not one that its input takes";
            }
            if (supplier->lane) {
                *uavs_at(supplier, (int)f, i) = *numbers;
            }
        }
    }
    return NULL;
}

const char *uavs_cargo_addressee(const struct uavs_node_feed *feed, double member,
                                 struct uavs_state *state, struct uavs_self *self)
{
    if (!is_whole(member, (double)feed->system->count) ||
        (feed->member != UAVS_ALL_MEMBERS && member != (double)feed->member)) {
        return "it names a member that the feed does not go to";
    }
    *self = uavs_member_self(state, feed->module, (uint32_t)member);
    return NULL;
}

static bool get_row(const char *bytes, size_t count, double *row)
{
    const double largest = 1e12;
    for (size_t i = 0; i < count; i++) {
        uint64_t bits;
        memcpy(&bits, bytes + i * sizeof bits, sizeof bits);
        bits = le64toh(bits);
        memcpy(&row[i], &bits, sizeof bits);
        if (!(fabs(row[i]) <= largest)) {
            return false;
        }
    }
    return true;
}

static const char *unload_row(const struct uavs_node_feed *feed, const double *row, double late_s,
                              struct uavs_state *state)
{
    struct uavs_self self;
    const char *flaw = uavs_cargo_addressee(feed, row[0], state, &self);
    if (flaw) {
        return flaw;
    }
    switch (feed->cargo) {
    case UAVS_CARRIES_COMMANDS:
        return command(feed, &self, row + 1);
    case UAVS_CARRIES_MOTION:
        return move(&self, row + 1, late_s);
    default:
        return set(&self, row + 1);
    }
}

const char *uavs_cargo_unload(const struct uavs_node_feed *feed,
                              const struct uavs_feed_message *datum, struct uavs_state *state)
{
    if (feed->cargo == UAVS_CARRIES_MAIL) {
        return uavs_letters_unload(feed, (struct uavs_string){datum->bytes, datum->size}, state);
    }
    size_t row_bytes = feed->ncolumns * sizeof(double);
    if (datum->size % row_bytes != 0) {
        return "it is not whole rows of the feed's columns";
    }
    double late_s = uavs_seconds(state->now_ns - datum->due_ns);
    double row[WIDEST_ROW] = {0};
    const char *flaw = NULL;
    for (size_t at = 0; at < datum->size && !flaw; at += row_bytes) {
        flaw = get_row(datum->bytes + at, feed->ncolumns, row)
                   ? unload_row(feed, row, late_s, state)
                   : "its numbers must be finite, and no more than 10^12";
    }
    return flaw;
}
