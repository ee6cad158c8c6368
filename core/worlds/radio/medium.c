/* A receiver that is free locks on a frame whose start it can make out, and keeps to it. The
 * frame's chance of survival is the product over the pieces between changes of the interference. */
#include "worlds/radio/medium.h"

#include "base/prefetch.h"
#include "engine/heap.h"
#include "worlds/radio/channel.h"
#include "worlds/radio/earshot.h"
#include "worlds/radio/prefetch.h"

#define RARELY(condition) __builtin_expect(condition, 0)

/* Levels are cut off at 90 dB and rounded to 2^-12, so that they add and subtract exactly. */
static double on_grid(double level)
{
    return ((RARELY(!(level < 0x1p30)) ? 0x1p30 : level) + 0x1p40) - 0x1p40;
}

static const struct uavs_mode *mode_of(const struct uavs_net *net, int64_t sender)
{
    bool ack = uavs_receiver_at(net, sender)->sending == UAVS_ACK_FRAME;
    return ack ? &net->tuning->ack : &net->tuning->data;
}

/* The time from `since_ns` until now in which the sender's bits were on the air. */
static int64_t bits_ns(const struct uavs_net *net, int64_t sender, int64_t since_ns)
{
    int64_t first_ns = uavs_receiver_at(net, sender)->started_ns + net->tuning->data.preamble_ns;
    return net->now_ns - (since_ns > first_ns ? since_ns : first_ns);
}

static void close_piece(const struct uavs_net *net, struct uavs_receiver *receiver)
{
    const struct uavs_mode *mode = mode_of(net, receiver->locked);
    if (receiver->sinr < mode->clean_sinr && receiver->log_survival > -INFINITY) {
        receiver->log_survival += uavs_log_survival(
            mode, receiver->sinr, bits_ns(net, receiver->locked, receiver->piece_ns));
    }
    receiver->piece_ns = net->now_ns;
}

static bool is_detecting(const struct uavs_net *net, const struct uavs_receiver *receiver)
{
    return net->now_ns - uavs_receiver_at(net, receiver->locked)->started_ns <
           uavs_sensing_ns(net->tuning);
}

/* Whether the receiver fails to find the frame's start, or else to read its header. It is then free
 * for another frame, and does not wait for EIFS, as it never learns of this one. */
static bool is_missed(const struct uavs_net *net, const struct uavs_receiver *receiver,
                      bool overlapped)
{
    const struct uavs_mode *mode = &net->tuning->data;
    if (is_detecting(net, receiver)) {
        return overlapped || receiver->sinr < mode->least_sinr;
    }
    return bits_ns(net, receiver->locked, 0) < 0 && !uavs_header_survives(mode, receiver->sinr);
}

static void follow_frame(const struct uavs_net *net, struct uavs_ear *ear,
                         struct uavs_receiver *receiver)
{
    const struct uavs_tuning *tuning = net->tuning;
    double interference = ear->energy - receiver->level;
    bool overlapped = !tuning->capture && interference >= tuning->sensitivity;
    close_piece(net, receiver);
    receiver->sinr = receiver->level / (1 + interference);
    if (is_missed(net, receiver, overlapped)) {
        receiver->locked = 0;
        return;
    }
    receiver->log_survival = overlapped ? -INFINITY : receiver->log_survival;

    double harmless = receiver->level / mode_of(net, receiver->locked)->clean_sinr - 1;
    harmless = tuning->capture ? harmless : uavs_min(harmless, tuning->sensitivity);
    ear->rise = receiver->level + harmless;
    ear->fall = interference < harmless ? 0 : INFINITY;
}

/* Brings a receiver up to date with its ear, and says at which energies to do so again. */
static void attend(const struct uavs_net *net, int64_t antenna)
{
    struct uavs_ear *ear = uavs_ear_at(net, antenna);
    struct uavs_receiver *receiver = uavs_receiver_at(net, antenna);
    double carrier = net->tuning->carrier;
    if (receiver->locked) {
        follow_frame(net, ear, receiver);
    }
    bool busy = receiver->sending || receiver->locked || ear->energy >= carrier;
    if (!receiver->locked) {
        ear->rise = busy ? INFINITY : carrier;
        ear->fall = busy ? carrier : 0;
    }
    if (busy != receiver->busy) {
        receiver->busy = busy;
        (busy ? uavs_dcf_busy : uavs_dcf_idle)(net, antenna);
    }
}

/* Of frames that start together, the strongest is tried. */
static void try_to_lock(const struct uavs_net *net, int64_t sender, struct uavs_signal signal)
{
    struct uavs_receiver *receiver = uavs_receiver_at(net, signal.antenna);
    if (receiver->sending ||
        (receiver->locked && !(signal.level > receiver->level && is_detecting(net, receiver)))) {
        return;
    }
    receiver->locked = sender;
    receiver->level = signal.level;
    receiver->sinr = INFINITY;
    receiver->log_survival = 0;
}

/* Room for `count` records in a pool that is only a buffer. */
static void *room(const struct uavs_net *net, int which, size_t count)
{
    struct uavs_pool *pool = &net->pools[which];
    bool enough =
        pool->count > count || uavs_pool_extend(net->state, pool, count + 1 - pool->count);
    return enough ? uavs_pool_records(pool) : NULL;
}

/* These two run over a whole earshot. Each lists the few signals whose receivers must be attended
 * to, and says how many those are. */
static size_t raise_energies(struct uavs_ear *ears, struct uavs_earshot heard, double sensitivity,
                             struct uavs_signal *signals, struct uavs_signal *stirred)
{
    size_t count = 0;
    for (size_t i = 0; i < heard.count; i++) {
        struct uavs_signal signal =
            uavs_signal_of(heard.signals[i].antenna, on_grid(heard.signals[i].level));
        struct uavs_ear *ear = &ears[signal.antenna];
        ear->energy += signal.level;
        signals[i] = signal;
        if (RARELY(signal.level >= sensitivity) || RARELY(ear->energy >= ear->rise)) {
            stirred[count++] = signal;
        }
    }
    return count;
}

static size_t lower_energies(struct uavs_ear *ears, struct uavs_earshot heard, double sensitivity,
                             struct uavs_signal *stirred)
{
    size_t count = 0;
    for (size_t i = 0; i < heard.count; i++) {
        struct uavs_signal signal = heard.signals[i];
        struct uavs_ear *ear = &ears[signal.antenna];
        ear->energy -= signal.level;
        if (RARELY(signal.level >= sensitivity) || RARELY(ear->energy < ear->fall)) {
            stirred[count++] = signal;
        }
    }
    return count;
}

void uavs_medium_begin(const struct uavs_net *net, int64_t antenna, enum uavs_radio_frame frame,
                       uint64_t luck)
{
    struct uavs_earshot heard = uavs_earshot_of(net, antenna);
    struct uavs_receiver *own = uavs_receiver_at(net, antenna);
    own->locked = 0;
    own->sending = frame;
    own->started_ns = net->now_ns;
    own->luck = luck;
    own->sensitivity = net->tuning->sensitivity;
    own->signals = uavs_heap_take_run(net->state, &net->pools[RADIO_SIGNALS], heard.count);
    struct uavs_signal *stirred = room(net, RADIO_STIRRED, heard.count);
    if (!own->signals || !stirred) {
        return;
    }
    own->nsignals = (int64_t)heard.count;
    attend(net, antenna);

    struct uavs_signal *signals = uavs_signal_at(net, own->signals);
    if (uavs_channel_varies(net)) {
        for (size_t i = 0; i < heard.count; i++) {
            signals[i] = uavs_signal_of(heard.signals[i].antenna,
                                        uavs_channel_level(net, antenna, heard.signals[i], luck));
        }
        heard.signals = signals;
    }
    size_t count = raise_energies(uavs_ear_at(net, 0), heard, own->sensitivity, signals, stirred);
    uavs_prefetch_receivers(net, stirred, count);
    for (size_t i = 0; i < count; i++) {
        if (stirred[i].level >= own->sensitivity) {
            try_to_lock(net, antenna, stirred[i]);
        }
        attend(net, stirred[i].antenna);
    }
}

static enum uavs_cause conclude(const struct uavs_net *net, int64_t sender,
                                struct uavs_signal signal)
{
    struct uavs_receiver *receiver = uavs_receiver_at(net, signal.antenna);
    if (receiver->locked != sender) {
        return signal.level < net->tuning->data.least_sinr ? UAVS_OUT_OF_RANGE : UAVS_COLLISION;
    }
    close_piece(net, receiver);
    receiver->locked = 0;
    enum uavs_cause cause = UAVS_RECEIVED;
    if (receiver->log_survival < 0) {
        cause = uavs_channel_decode(
            net, signal.antenna, uavs_receiver_at(net, sender)->luck, receiver->log_survival,
            uavs_log_survival(mode_of(net, sender), signal.level, bits_ns(net, sender, 0)));
    }
    uavs_dcf_heard(net, signal.antenna, sender, cause == UAVS_RECEIVED);
    return cause;
}

struct uavs_hearings uavs_medium_end(const struct uavs_net *net, int64_t antenna)
{
    struct uavs_receiver *own = uavs_receiver_at(net, antenna);
    struct uavs_earshot heard = {uavs_signal_at(net, own->signals), (size_t)own->nsignals};
    struct uavs_signal *stirred = room(net, RADIO_STIRRED, heard.count);
    struct uavs_hearing *hearings = room(net, RADIO_HEARINGS, heard.count);
    if (!stirred || !hearings) {
        return (struct uavs_hearings){0};
    }
    size_t nstirred = lower_energies(uavs_ear_at(net, 0), heard, own->sensitivity, stirred);
    uavs_prefetch_receivers(net, stirred, nstirred);
    size_t count = 0;
    for (size_t i = 0; i < nstirred; i++) {
        struct uavs_signal signal = stirred[i];
        if (signal.level >= own->sensitivity) {
            uavs_prefetch(uavs_antenna_at(net, signal.antenna), sizeof(struct uavs_antenna));
            hearings[count++] =
                (struct uavs_hearing){signal.antenna, conclude(net, antenna, signal)};
        }
        attend(net, signal.antenna);
    }
    uavs_heap_give_run(&net->pools[RADIO_SIGNALS], own->signals, heard.count);
    own->sending = own->signals = own->nsignals = 0;
    attend(net, antenna);
    return (struct uavs_hearings){hearings, count};
}

void uavs_medium_disturb(const struct uavs_net *net, int64_t antenna, double old_level,
                         double level)
{
    uavs_ear_at(net, antenna)->energy += on_grid(level) - on_grid(old_level);
    attend(net, antenna);
}

void uavs_medium_retune(struct uavs_pool *pools)
{
    struct uavs_ear *ears = uavs_pool_records(&pools[RADIO_EARS]);
    for (size_t i = 0; i < pools[RADIO_EARS].count; i++) {
        ears[i].rise = 0;
        ears[i].fall = INFINITY;
    }
}
