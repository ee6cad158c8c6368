/* The feeds that carry mail between a node and the radios of its vehicles. */
#include <stdio.h>

#include "engine/entity.h"
#include "extend/mail.h"
#include "extend/nodes/cargo.h"

static void append_letter(struct uavs_text *payload, uint32_t member,
                          const struct uavs_letter *letter)
{
    struct uavs_entity_name sender = uavs_member_name(letter->system, letter->member);
    const struct uavs_telegram telegram = {
        UAVS_T_LETTER,
        {member, letter->sent_ns, letter->arrived_ns},
        {uavs_string_of(letter->flow),
         uavs_string_of(sender.text),
         {(const char *)letter->bytes, letter->size}},
    };
    uavs_telegram_append(&telegram, payload);
}

void uavs_letters_load(const struct uavs_node_feed *feed, const struct uavs_self *entity,
                       struct uavs_text *payload)
{
    const size_t full = UAVS_LARGEST_PAYLOAD - 2 * UAVS_LONGEST_LETTER; /* the rest can wait */
    struct uavs_self mailbox = uavs_sibling(entity, feed->module);
    struct uavs_letter letter;
    while (payload->length < full && uavs_mail_take(&mailbox, &letter)) {
        append_letter(payload, uavs_member(entity), &letter);
    }
}

/* NULL for an empty one. */
static const char *name_in(struct uavs_entity_name *room, struct uavs_string string)
{
    size_t size = string.size < sizeof room->text ? string.size : sizeof room->text - 1;
    snprintf(room->text, sizeof room->text, "%.*s", (int)size, string.bytes);
    return size > 0 ? room->text : NULL;
}

static const char *post(const struct uavs_node_feed *feed, const struct uavs_telegram *letter,
                        struct uavs_state *state)
{
    struct uavs_self mailbox;
    const char *flaw =
        uavs_cargo_addressee(feed, (double)letter->numbers[LETTER_MEMBER], state, &mailbox);
    if (flaw || !mailbox.lane) {
        return flaw;
    }
    struct uavs_entity_name flow, to;
    struct uavs_string contents = letter->strings[LETTER_BYTES];
    return uavs_mail_send(&mailbox, name_in(&flow, letter->strings[LETTER_FLOW]),
                          name_in(&to, letter->strings[LETTER_PEER]), contents.bytes,
                          contents.size);
}

const char *uavs_letters_unload(const struct uavs_node_feed *feed, struct uavs_string payload,
                                struct uavs_state *state)
{
    const char *flaw = NULL;
    while (payload.size > 0 && !flaw) {
        struct uavs_telegram letter;
        flaw = uavs_telegram_read(&payload, &letter) || letter.type != UAVS_T_LETTER
                   ? "it is not whole letters"
                   : post(feed, &letter, state);
    }
    return flaw;
}

/* A letter that nobody took would wait for ever, and one that two did would reach only the first.
 */
enum uavs_status uavs_letters_review(struct uavs_builder *builder,
                                     const struct uavs_node_feed *feed)
{
    const struct uavs_troupe *troupe = builder->model->outsiders.troupe;
    size_t covered = 0;
    bool overlaps = false;
    for (const struct uavs_node_feed *other = troupe->feeds; other < troupe->feeds + troupe->nfeeds;
         other++) {
        if (other->module == feed->module && other->from == UAVS_THE_RUN) {
            covered += other->member == UAVS_ALL_MEMBERS ? feed->system->count : 1;
            overlaps |= other != feed && other->member == feed->member;
        }
    }
    if (covered == feed->system->count && !overlaps) {
        return UAVS_OK;
    }
    return uavs_fail(builder->err, UAVS_EINPUT, feed->where,
                     "feed %s: the mail of each member of %s must leave on exactly one feed; give "
                     "one for them all, or one for each",
                     feed->id, feed->system->name);
}
