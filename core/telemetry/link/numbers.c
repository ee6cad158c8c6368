/* A sender numbers its frames modulo 256. Of the steps that two numbers allow, this takes the one
 * nearest to what the sender's rate would have it send in the time between them. */
#include "base/maths.h"
#include "telemetry/link/link.h"

enum {
    NUMBERS = 256,
    FIRST_FEW = 8, /* the numbers that are first heard after a restart */
};

/* The most by which a frame or a copy is late, and the silence after which a sender starts anew. */
static const int64_t lateness_ns = INT64_C(5) * UAVS_NS_PER_S;
static const int64_t absence_ns = INT64_C(600) * UAVS_NS_PER_S;

static int64_t silence_before_ns(const struct uavs_heard *frame)
{
    return frame->time_ns - frame[-1].time_ns;
}

/* Between two frames that tell the time. After a long silence the clock may be higher, and yet have
 * started within it; but a sender whose numbers go on has only paused. */
static bool has_rebooted(const struct uavs_heard *before, const struct uavs_heard *quietest,
                         const struct uavs_heard *after)
{
    int64_t was_ns = (int64_t)before->boot_ms * UAVS_NS_PER_MS;
    int64_t is_ns = (int64_t)after->boot_ms * UAVS_NS_PER_MS;
    int64_t passed_ns = after->time_ns - before->time_ns;
    bool goes_on = quietest->number == (uint8_t)(quietest[-1].number + 1);
    return is_ns + lateness_ns < was_ns ||
           (!goes_on && is_ns < passed_ns && is_ns + lateness_ns < was_ns + passed_ns);
}

/* A sender speaks before it tells its time, so the restart is put at the longest silence between
 * the last time that it told and the first that is lower. False if it never tells one. */
static bool find_reboots(struct uavs_talker *talker)
{
    struct uavs_heard *told = NULL, *quietest = NULL;
    for (struct uavs_heard *frame = talker->frames; frame < talker->frames + talker->nframes;
         frame++) {
        if (told && (!quietest || silence_before_ns(frame) >= silence_before_ns(quietest))) {
            quietest = frame;
        }
        if (frame->boot_ms == 0) {
            continue;
        }
        if (told && has_rebooted(told, quietest, frame)) {
            quietest->fate = UAVS_RESTARTED;
        }
        told = frame;
        quietest = NULL;
    }
    return told;
}

/* The numbers that the sender uses in a second, just before a frame (-1) or just after it (1). */
static double rate_beside(const struct uavs_talker *talker, size_t index, int side)
{
    const double window_s = 5, shortest_s = 0.5;
    const struct uavs_heard *from = &talker->frames[index];
    const struct uavs_heard *last =
        side < 0 ? talker->frames : &talker->frames[talker->nframes - 1];
    double steps = 0, span_s = 0;
    for (const struct uavs_heard *at = from; at != last; at += side) {
        const struct uavs_heard *later = side < 0 ? at : at + 1;
        double away_s = fabs(uavs_seconds(at[side].time_ns - from->time_ns));
        if (away_s > window_s || later->fate == UAVS_RESTARTED) {
            break;
        }
        steps += (int8_t)(later->number - later[-1].number);
        span_s = away_s;
    }
    return uavs_max(steps, 0) / uavs_max(span_s, shortest_s);
}

/* In the silence before a frame, at the lower of the rates on its two sides. */
static double expected_step(const struct uavs_talker *talker, size_t index)
{
    const double negligible_s = 0.1;
    double silence_s = uavs_seconds(silence_before_ns(&talker->frames[index]));
    return silence_s < negligible_s ? 0
                                    : silence_s * uavs_min(rate_beside(talker, index - 1, -1),
                                                           rate_beside(talker, index, 1));
}

struct follower {
    struct uavs_talker *talker;
    bool tells_time;
    uint8_t highest;
    /* By number: the frame that last had it or, where that is missing, the one that skipped it. */
    struct uavs_heard *frames[NUMBERS];
    bool missing[NUMBERS];
};

static void advance(struct follower *follower, struct uavs_heard *frame, double step)
{
    frame->missing = (uint32_t)uavs_clamp(step - 1, 0, UINT32_MAX);
    for (uint32_t back = 0; back <= frame->missing && back < NUMBERS; back++) {
        follower->frames[(uint8_t)(frame->number - back)] = frame;
        follower->missing[(uint8_t)(frame->number - back)] = back > 0;
    }
    follower->highest = frame->number;
}

static void start_afresh(struct follower *follower, struct uavs_heard *frame)
{
    *follower = (struct follower){follower->talker, .tells_time = follower->tells_time};
    advance(follower, frame, 1);
}

/* Whether a frame with a number that has gone by is a late one or a copy. A SiK radio gives one
 * number to two messages, so a number that only stands still loses nothing. */
static bool settle_behind(struct follower *follower, struct uavs_heard *frame)
{
    struct uavs_heard *earlier = follower->frames[frame->number];
    if (!earlier) {
        frame->fate = UAVS_REORDERED; /* from before the first that was heard */
        return frame->time_ns - follower->frames[follower->highest]->time_ns <= lateness_ns &&
               (uint8_t)(follower->highest - frame->number) < FIRST_FEW;
    }
    if (frame->time_ns - earlier->time_ns > lateness_ns) {
        return frame->number == follower->highest;
    }
    if (follower->missing[frame->number]) {
        earlier->missing--;
        follower->frames[frame->number] = frame;
        follower->missing[frame->number] = false;
        frame->fate = UAVS_REORDERED;
        return true;
    }
    if (earlier->id == frame->id && earlier->checksum == frame->checksum) {
        frame->fate = UAVS_DUPLICATE;
        return true;
    }
    return frame->number == follower->highest;
}

static void follow(struct follower *follower, size_t index)
{
    const double burst = 16; /* frames that a sender may send at once, whatever its rate */
    struct uavs_heard *frame = &follower->talker->frames[index];
    double step = (uint8_t)(frame->number - follower->highest);
    if (step == 1) { /* A pause is far likelier than the loss of just so many rounds. */
        advance(follower, frame, step);
        return;
    }
    double expected = expected_step(follower->talker, index);
    double rounds = floor((expected - step) / NUMBERS + 0.5);
    if (step + NUMBERS * rounds <= 0 && settle_behind(follower, frame)) {
        return;
    }
    step += NUMBERS * uavs_max(rounds, 0);
    bool restarts =
        !follower->tells_time && frame->number < FIRST_FEW && step > 2 * expected + burst;
    frame->fate = restarts ? UAVS_RESTARTED : UAVS_IN_ORDER;
    if (restarts) {
        start_afresh(follower, frame);
    } else {
        follower->talker->guessed += rounds > 0;
        advance(follower, frame, step);
    }
}

void uavs_follow_numbers(struct uavs_talker *talker)
{
    struct follower follower = {talker, .tells_time = find_reboots(talker)};
    for (size_t i = 0; i < talker->nframes; i++) {
        struct uavs_heard *frame = &talker->frames[i];
        if (i > 0 && silence_before_ns(frame) > absence_ns) {
            frame->fate = UAVS_RESTARTED;
        }
        if (i == 0 || frame->fate == UAVS_RESTARTED) {
            start_afresh(&follower, frame);
        } else {
            follow(&follower, i);
        }
    }
}
