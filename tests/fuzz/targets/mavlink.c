/* What a link receives: a byte of options, and then frames and noise, each after a byte of delay.
 * What passes the sieve goes to a live run's feed, a simulated autopilot and a courier.
 * An input that begins as the file of a signing key does is read as one. */
#include <unistd.h>

#include "autonomy/commands.h"
#include "extend/autopilot/speaker.h"
#include "telemetry/feed.h"
#include "telemetry/wire/sieve.h"
#include "tests/fuzz/frames.h"
#include "tests/fuzz/recordings.h"
#include "tests/fuzz/scenario.h"
#include "twin/orders/courier.h"

enum { SIGNED = 1, STREAM = 2 }; /* the options */
enum { SYSTEM = 7, STATION = 255, MOST_TICKS = 40 };

#define START_US UINT64_C(1700000000000000)

static const struct uavs_signing_key key = {{1, 2, 3}};
static const struct uavs_geodetic origin = {47, 8, 400};

static struct fuzz_stage stage = {
    .xml = "<scenario><clock step='50ms'/><swarm id='s' model='x500'><plan speed='5'>"
           "<takeoff height='1'/><goto at='50 0 10'/><return/></plan></swarm></scenario>"};

struct bench {
    uint64_t options, now_us;
    struct uavs_sieve *sieve;
    struct uavs_text received;
    struct uavs_wire_arrival arrival;
    struct uavs_recording recording;
    struct uavs_state *state;
    struct uavs_speaker speaker;
    struct uavs_courier courier;
    struct uavs_error err;
};

static void check_reply(void *context __attribute__((unused)),
                        const struct uavs_mavlink_frame *frame)
{
    uint8_t bytes[UAVS_MAVLINK_MAX_FRAME];
    fuzz_require(uavs_mavlink_encode(frame, bytes) > 0);
}

static struct uavs_speaker speaker_in(const struct uavs_state *state,
                                      void (*say)(void *, const struct uavs_mavlink_frame *),
                                      void *context)
{
    return (struct uavs_speaker){
        .pilot = {uavs_system_module(uavs_graph_system(state->graph, "s"), "plan"),
                  .origin = origin},
        .teller = {say, context, origin, .frame = {2, .system = SYSTEM, .component = 1}}};
}

static void open_bench(struct bench *bench, uint64_t options)
{
    *bench = (struct bench){options, START_US, uavs_sieve_alloc(options & SIGNED ? &key : NULL),
                            .arrival = {.stream = options & STREAM}, .state = fuzz_start(&stage)};
    fuzz_require(bench->sieve &&
                 uavs_feed_open(&bench->recording, "link", NULL, false, &bench->err) == UAVS_OK);
    bench->speaker = speaker_in(bench->state, check_reply, NULL);
    uavs_speaker_report(&bench->speaker, bench->state);
}

/* No command may fail the run. */
static void tick(struct bench *bench)
{
    fuzz_require(fuzz_verdict(fuzz_step(bench->state, 1, &bench->err), &bench->err));
    struct uavs_self plan = uavs_autopilot_self(&bench->speaker.pilot, bench->state);
    uavs_autopilot_keep_pace(&bench->speaker.pilot, &plan);
    uavs_speaker_report(&bench->speaker, bench->state);
}

static void acknowledge(struct bench *bench, const struct uavs_mavlink_frame *frame)
{
    struct uavs_receipt receipt;
    double now_s = (double)(bench->now_us - START_US) / 1e6;
    if (!uavs_courier_is_busy(&bench->courier)) {
        bench->courier = (struct uavs_courier){.commands = {{{.id = UAVS_NAV_LAND}}, .count = 1}};
    }
    uavs_courier_poll(&bench->courier, now_s, &receipt);
    receipt = uavs_courier_hear(&bench->courier, uavs_mav_unpack_command_ack(frame), now_s);
    fuzz_require(!receipt.command || *uavs_mav_result_name(receipt.result));
}

static void hear(struct bench *bench, const struct uavs_mavlink_frame *frame)
{
    struct uavs_mav_command command;
    fuzz_verdict(uavs_feed_push(bench->recording.feed, bench->now_us, frame, &bench->err),
                 &bench->err);
    uavs_speaker_hear(&bench->speaker, bench->state, frame);
    if (uavs_mav_command_read(frame, &command) && bench->state->ticks < MOST_TICKS) {
        tick(bench);
        tick(bench);
    } else if (frame->id == UAVS_MAV_COMMAND_ACK) {
        acknowledge(bench, frame);
    }
}

/* The arrival's `size` is what the sieve left of the last bytes. */
static void sift(struct bench *bench, size_t nnew, bool continues)
{
    struct uavs_wire_arrival *arrival = &bench->arrival;
    arrival->size += nnew;
    arrival->bytes = fuzz_input_of(&bench->received).bytes + bench->received.length - arrival->size;
    arrival->unix_us = bench->now_us;
    arrival->continues = continues;
    for (struct uavs_sifted sifted; uavs_sieve_next(bench->sieve, arrival, &sifted);) {
        struct uavs_signature signature;
        fuzz_require(!(bench->options & SIGNED) ||
                     uavs_signature_holds(sifted.bytes, sifted.size, &key, &signature));
        if (sifted.fate == UAVS_WIRE_ACCEPTED) {
            hear(bench, &sifted.frame);
        }
    }
    fuzz_require(arrival->size < (continues ? UAVS_MAVLINK_MAX_FRAME : 1));
}

static bool read_key(struct fuzz_input input)
{
    struct fuzz_file file = fuzz_file(input.bytes, input.size);
    struct uavs_signing_key read;
    struct uavs_error err = {0};
    enum uavs_status status = uavs_signing_key_read(&read, file.path, &err);
    close(file.fd);
    return fuzz_verdict(status, &err);
}

static bool listen_to(struct fuzz_input input)
{
    struct bench bench;
    open_bench(&bench, fuzz_take(&input, 1));
    while (input.size > 0) {
        uint64_t delay = fuzz_take(&input, 1);
        bench.now_us += delay * delay * delay;
        /* An odd delay backdates the signature, by up to 65 s. */
        uint64_t signed_us = bench.now_us - delay % 2 * delay * delay * 1000;
        size_t before = bench.received.length;
        fuzz_take_frame(&input, bench.options & SIGNED ? &key : NULL,
                        (struct uavs_signature){delay % 3 == 0, uavs_signing_ticks(signed_us)},
                        &bench.received);
        sift(&bench, bench.received.length - before, (bench.options & STREAM) && input.size > 0);
    }
    if (fuzz_verdict(uavs_feed_finish(bench.recording.feed, &bench.err), &bench.err)) {
        fuzz_check_recording(&bench.recording);
    }
    bool accepted = bench.recording.ntracks > 0 && bench.speaker.pilot.commanded;
    uavs_recording_free(&bench.recording);
    uavs_text_free(&bench.received);
    uavs_sieve_free(bench.sieve);
    return accepted;
}

static bool run(struct fuzz_input input)
{
    return input.size > 0 && input.bytes[0] == 'u' ? read_key(input) : listen_to(input);
}

static void put_frame(void *seed, const struct uavs_mavlink_frame *frame)
{
    enum { DELAY = 40 };
    uint8_t bytes[UAVS_MAVLINK_MAX_FRAME];
    struct uavs_mavlink_frame numbered = *frame;
    numbered.sequence = (uint8_t)(((struct uavs_text *)seed)->length / 16);
    fuzz_put(seed, DELAY, 1);
    uavs_text_bytes(seed, bytes, uavs_mavlink_encode(&numbered, bytes));
}

/* What the simulated autopilot says, and a command that it answers. */
static bool sow(size_t number, struct uavs_text *seed)
{
    static const int ids[] = {UAVS_DO_REPOSITION,        UAVS_NAV_TAKEOFF,
                              UAVS_DO_CHANGE_SPEED,      UAVS_NAV_LAND,
                              UAVS_NAV_RETURN_TO_LAUNCH, UAVS_DO_PAUSE_CONTINUE};
    if (number >= UAVS_COUNT(ids)) {
        return false;
    }
    const struct uavs_mav_command command = {
        ids[number], .params = {1, 3}, number % 2 == 0, UAVS_MAV_ABOVE_HOME, {47.001, 8, 20}};
    struct uavs_state *state = fuzz_start(&stage);
    struct bench bench = {.state = state, .speaker = speaker_in(state, put_frame, seed)};
    struct uavs_mavlink_frame order = uavs_mav_pack_command(STATION, 1, &command);
    fuzz_put(seed, number, 1);
    tick(&bench);
    put_frame(seed, &order);
    uavs_speaker_hear(&bench.speaker, state, &order);
    tick(&bench);
    return true;
}

const struct fuzz_target fuzz_mavlink = {"mavlink", run, sow};
