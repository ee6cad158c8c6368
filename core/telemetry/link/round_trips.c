/* Pairs answers with their requests. The offsets are those of MAVLink's common dialect. */
#include "base/hash.h"
#include "base/maths.h"
#include "base/memory.h"
#include "telemetry/bytes.h"
#include "telemetry/link/link.h"

enum topic { TIMESYNC, PING, COMMAND, MISSION_SIZE, MISSION_ITEM };
enum { ANSWER = -1 };

/* Parameters are left out: a vehicle queues its answers, and sends the same message unasked. */
static const struct phrase {
    uint32_t id;
    enum topic topic;
    size_t token_at, token_bytes;
    int target_at; /* of a request's system and component, or else ANSWER */
} phrases[] = {
    {UAVS_MAV_TIMESYNC, TIMESYNC, 8, 8, 16},
    {UAVS_MAV_PING, PING, 0, 12, 12},
    {UAVS_MAV_COMMAND_LONG, COMMAND, 28, 2, 30},
    {UAVS_MAV_COMMAND_INT, COMMAND, 28, 2, 30},
    {UAVS_MAV_COMMAND_ACK, COMMAND, 0, 2, ANSWER},
    {UAVS_MAV_MISSION_REQUEST_LIST, MISSION_SIZE, 0, 0, 0},
    {UAVS_MAV_MISSION_COUNT, MISSION_SIZE, 0, 0, ANSWER},
    {UAVS_MAV_MISSION_REQUEST, MISSION_ITEM, 0, 2, 2},
    {UAVS_MAV_MISSION_REQUEST_INT, MISSION_ITEM, 0, 2, 2},
    {UAVS_MAV_MISSION_ITEM, MISSION_ITEM, 28, 2, ANSWER},
    {UAVS_MAV_MISSION_ITEM_INT, MISSION_ITEM, 28, 2, ANSWER},
};

/* TIMESYNC asks with a tc1 of 0, and PING with a target of 0. */
static bool is_answer(const struct phrase *phrase, const uint8_t *payload)
{
    return phrase->topic == TIMESYNC ? uavs_u64_at(payload) != 0
           : phrase->topic == PING   ? payload[phrase->target_at] != 0
                                     : phrase->target_at == ANSWER;
}

static struct uavs_dialogue_turn turn_of(const struct phrase *phrase,
                                         const struct uavs_mavlink_frame *frame, int64_t time_ns)
{
    struct uavs_dialogue_turn turn = {time_ns, .topic = (uint8_t)phrase->topic,
                                      .answers = is_answer(phrase, frame->payload),
                                      .from = {frame->system, frame->component}};
    for (size_t i = 0; i < phrase->token_bytes; i++) {
        turn.token = uavs_hash_word(turn.token, frame->payload[phrase->token_at + i]);
    }
    if (!turn.answers) {
        memcpy(turn.to, frame->payload + phrase->target_at, sizeof turn.to);
    }
    return turn;
}

static bool is_addressed(const struct uavs_dialogue_turn *request, const uint8_t to[2])
{
    return (!request->to[0] || request->to[0] == to[0]) &&
           (!request->to[1] || request->to[1] == to[1]);
}

/* Karn's rule (RFC 6298, section 3): an answer to a request that was repeated times nothing. */
static int64_t time_answer(const struct uavs_dialogue *dialogue,
                           const struct uavs_dialogue_turn *answer)
{
    const int64_t patience_ns = INT64_C(10) * UAVS_NS_PER_S;
    int64_t length_ns = -1;
    for (size_t back = 1; back <= dialogue->count && back <= UAVS_REMEMBERED_TURNS; back++) {
        const struct uavs_dialogue_turn *turn =
            &dialogue->turns[(dialogue->count - back) % UAVS_REMEMBERED_TURNS];
        bool alike = turn->topic == answer->topic && turn->token == answer->token;
        bool own = memcmp(turn->from, answer->from, sizeof turn->from) == 0;
        if (answer->time_ns - turn->time_ns > patience_ns || (alike && own && turn->answers)) {
            break;
        }
        if (alike && !own && !turn->answers && is_addressed(turn, answer->from)) {
            if (length_ns >= 0) {
                return -1;
            }
            length_ns = answer->time_ns - turn->time_ns;
        }
    }
    return length_ns;
}

int64_t uavs_dialogue_hear(struct uavs_dialogue *dialogue, const struct uavs_mavlink_frame *frame,
                           int64_t time_ns)
{
    for (const struct phrase *phrase = phrases; phrase < phrases + UAVS_COUNT(phrases); phrase++) {
        if (phrase->id == frame->id) {
            struct uavs_dialogue_turn turn = turn_of(phrase, frame, time_ns);
            int64_t length_ns = turn.answers ? time_answer(dialogue, &turn) : -1;
            dialogue->turns[dialogue->count++ % UAVS_REMEMBERED_TURNS] = turn;
            return length_ns;
        }
    }
    return -1;
}
