/* A byte of options, and then telegrams, each after a byte that says who sends it. They go to a run
 * from its nodes, or to the C client from its run. */
#include <string.h>

#include "engine/state.h"
#include "extend/nodes/public.h"
#include "extend/nodes/session.h"
#include "tests/fuzz/scenario.h"
#include "tests/fuzz/socket.h"

enum { TO_CLIENT = 1, FREE_RUNNING = 2 }; /* the options */
enum { CALLERS = 4, ON_TIME = 4 };        /* ON_TIME moves a message to its promised stamp */
enum { MOST_TURNS = 200, MS = 1000000 };

/* Its feeds, in the order of their numbers. */
enum { EYES, INBOX, TRUTH, AB, HANDS, PUSH, GUST, OUTBOX };
static struct fuzz_stage stage = {
    .xml = "<scenario><clock step='20ms' duration='80ms'/><radio id='net'/>"
           "<swarm id='s' model='x500' count='2' radio='net'><start at='0 0 9' spacing='3'/>"
           "</swarm><obstacle id='rock' at='30 0 10' radius='2'/><node id='a'/><node id='b'/>"
           "<flow id='chat' from='s' to='s' size='16B'><mail/></flow>"
           "<feed id='eyes' from='s' to='a' period='40ms'/>"
           "<feed id='inbox' from='s' to='a' carries='mail' period='40ms'/>"
           "<feed id='truth' from='s.1' to='b' fields='dynamics.position' period='40ms'/>"
           "<feed id='ab' from='a' to='b' period='40ms' queue='1'/>"
           "<feed id='hands' from='a' to='s' period='40ms'/>"
           "<feed id='push' from='b' to='rock' period='40ms'/>"
           "<feed id='gust' from='b' to='s' fields='dynamics.wind' period='40ms'/>"
           "<feed id='outbox' from='a' to='s' carries='mail' period='40ms'/></scenario>"};

struct talk {
    struct fuzz_input input;
    struct uavs_hub *hub; /* NULL for the client */
    size_t afterwords;
};

static void put_on_time(const struct uavs_hub *hub, struct uavs_telegram *telegram)
{
    int64_t *numbers = telegram->numbers;
    if (hub && uavs_telegram_is_data(telegram) && (size_t)numbers[DATA_FEED] < hub->nlines) {
        numbers[DATA_STAMP] = hub->lines[numbers[DATA_FEED]].promised_ns;
        int64_t room = UAVS_LARGEST_NUMBER - numbers[DATA_STAMP];
        numbers[DATA_NEXT] =
            numbers[DATA_STAMP] + (numbers[DATA_NEXT] < room ? numbers[DATA_NEXT] : room);
    }
}

static struct uavs_telegram hello(bool second)
{
    return (struct uavs_telegram){
        UAVS_T_HELLO, {UAVS_PROTOCOL_VERSION}, {uavs_string_of(second ? "b" : "a")}};
}

static bool speak(void *context, struct uavs_incoming *incoming)
{
    struct talk *talk = context;
    if (talk->hub) {
        talk->hub->checked_s = 0; /* so that the watchdog looks every time */
    }
    if (talk->input.size == 0) { /* Each caller says each HELLO, which fills or ends any run. */
        incoming->caller.id[0] = talk->afterwords % CALLERS;
        incoming->telegram = hello(talk->afterwords++ / CALLERS % 2);
        return talk->hub != NULL;
    }
    uint64_t sender = fuzz_take(&talk->input, 1);
    struct uavs_string rest = {(const char *)talk->input.bytes, talk->input.size};
    incoming->caller.id[0] = sender % CALLERS;
    incoming->flaw = uavs_telegram_read(&rest, &incoming->telegram);
    fuzz_take_bytes(&talk->input, talk->input.size - rest.size);
    if (!incoming->flaw && (sender & ON_TIME)) {
        put_on_time(talk->hub, &incoming->telegram);
    }
    return true;
}

static bool fly(struct talk *talk, bool free_running)
{
    const double patience_s = 1e6;
    const struct uavs_listening listening = {
        .join_timeout_s = patience_s, .timeout_s = patience_s, .free_running = free_running};
    struct uavs_session session = {.hub.listening = &listening};
    struct uavs_escort escort = uavs_session_escort(&session);
    struct uavs_runner *runner = fuzz_runner(&stage);
    struct uavs_outcome outcome;
    struct uavs_error err = {0};
    talk->hub = &session.hub;
    uavs_runner_escort(runner, &escort);
    enum uavs_status status = uavs_runner_fly(runner, FUZZ_LUCK, NULL, &outcome, &err);
    uavs_runner_escort(runner, NULL);
    escort.dismiss(&session);
    talk->hub = NULL;
    return fuzz_verdict(status, &err);
}

static void take_turn(struct uavs_lockstep *node, const struct uavs_lockstep_turn *turn)
{
    struct uavs_lockstep_letter letter = {.flow = "news"};
    if (turn->feed->sends) {
        uavs_lockstep_lag(node, turn->feed, turn->stamp_ns % 3 * MS);
        uavs_lockstep_send_letters(node, turn->feed, &letter, turn->feed->ncolumns % 2, 0);
    }
    while (turn->feed->ncolumns == 0 && uavs_lockstep_read_letter(node, &letter)) {
        fuzz_require(letter.size < turn->size);
    }
}

static bool take_part(void)
{
    struct uavs_lockstep *node = uavs_lockstep_new(NULL, "a");
    size_t turns = 0;
    while (turns < MOST_TURNS && uavs_lockstep_join(node)) {
        for (const struct uavs_lockstep_turn *turn;
             turns < MOST_TURNS && (turn = uavs_lockstep_next(node)); turns++) {
            take_turn(node, turn);
        }
    }
    bool works = turns > 0 && !uavs_lockstep_error(node);
    uavs_lockstep_free(node);
    return works;
}

static bool run(struct fuzz_input input)
{
    uint64_t options = fuzz_take(&input, 1);
    struct talk talk = {.input = input};
    fuzz_connect((struct fuzz_peer){speak, &talk});
    return options & TO_CLIENT ? take_part() : fly(&talk, options & FREE_RUNNING);
}

static void say(struct uavs_text *seed, int sender, struct uavs_telegram telegram)
{
    fuzz_put(seed, (uint64_t)sender, 1);
    uavs_telegram_append(&telegram, seed);
}

static void say_data(struct uavs_text *seed, int sender, int feed, const void *bytes, size_t size)
{
    say(seed, sender | ON_TIME,
        (struct uavs_telegram){UAVS_T_DATA, {feed, 0, INT64_C(40) * MS}, {{bytes, size}}});
}

static void sow_for_run(struct uavs_text *seed, double verb, struct uavs_string mail)
{
    const double command[] = {1, verb, 5, 0, 9, 2, 0}, wind[] = {0, 3, 0, 0};
    const double motion[] = {0, 9, 0, 9, 1, 0, 0, 1, 0, 0, 0};
    say(seed, 0, hello(false));
    say(seed, 1, hello(true));
    say(seed, 1, (struct uavs_telegram){UAVS_T_WAITING, .numbers = {AB}});
    for (int round = 0; round < 3; round++) {
        say_data(seed, 0, AB, "hi", 2);
        say(seed, 1, (struct uavs_telegram){UAVS_T_TAKEN, .numbers = {AB}});
        say_data(seed, 0, HANDS, command, sizeof command);
        say_data(seed, 1, PUSH, motion, sizeof motion);
        say_data(seed, 1, GUST, wind, sizeof wind);
        say_data(seed, 0, OUTBOX, mail.bytes, mail.size);
    }
    say(seed, 0, (struct uavs_telegram){.type = UAVS_T_BYE});
    say(seed, 1, (struct uavs_telegram){.type = UAVS_T_BYE});
}

static void sow_for_client(struct uavs_text *seed, struct uavs_string mail)
{
    const int64_t period_ns = INT64_C(40) * MS;
    const struct uavs_string name = uavs_string_of("name");
    say(seed, 0, (struct uavs_telegram){UAVS_T_RUN, {1, 0, period_ns, 2, 1}, {name}});
    say(seed, 0, (struct uavs_telegram){UAVS_T_FEED, {0, 0, 0, period_ns, MS, 2}, {name, name}});
    say(seed, 0,
        (struct uavs_telegram){UAVS_T_FEED, {1, 1, 0, period_ns, 0, 1}, {name, name, name}});
    say(seed, 0, (struct uavs_telegram){UAVS_T_PART, .strings = {name, name}});
    say_data(seed, 0, 0, mail.bytes, mail.size);
    say(seed, 0, (struct uavs_telegram){UAVS_T_END, .numbers = {period_ns}});
    say(seed, 0, (struct uavs_telegram){UAVS_T_TAKEN, .numbers = {1}});
    say(seed, 0, (struct uavs_telegram){.type = UAVS_T_CLOSE});
}

static bool sow(size_t number, struct uavs_text *seed)
{
    static const double verbs[] = {UAVS_VERB_GOTO, UAVS_VERB_VELOCITY, UAVS_VERB_LAND};
    if (number > UAVS_COUNT(verbs)) {
        return false;
    }
    struct uavs_text letter = {0};
    uavs_telegram_append(
        &(struct uavs_telegram){UAVS_T_LETTER, {1}, {{0}, uavs_string_of("s.0"), {"hi", 2}}},
        &letter);
    struct uavs_string mail = {letter.bytes, letter.length};
    fuzz_put(seed, number == UAVS_COUNT(verbs) ? TO_CLIENT : 0, 1);
    if (number < UAVS_COUNT(verbs)) {
        sow_for_run(seed, verbs[number], mail);
    } else {
        sow_for_client(seed, mail);
    }
    uavs_text_free(&letter);
    return true;
}

const struct fuzz_target fuzz_nodes = {"nodes", run, sow};
