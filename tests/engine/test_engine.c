/* The graph, the schedule, events and entities, with two small kinds made for the purpose. */
#include <stdlib.h>

#include "engine/entity.h"
#include "engine/event.h"
#include "engine/step.h"
#include "tests/support/trial.h"

enum { OUT, IN, ADD, TIME, TUNES };

static const struct uavs_field adder_fields[] = {
    [OUT] = {"out", "in + add", .role = UAVS_OUTPUT},
    [IN] = {"in", "a number", .role = UAVS_INPUT},
    [ADD] = {"add", "a number", .role = UAVS_PARAMETER, .fallback = "1"},
    [TIME] = {"time", "of the last update", .role = UAVS_OUTPUT, .unit = "s"},
    [TUNES] = {"tunes", "calls of tune", .role = UAVS_STATE},
};

static void add(const struct uavs_batch *batch)
{
    UAVS_EACH (self, batch) {
        uavs_put(&self, OUT, uavs_get(&self, IN) + uavs_get(&self, ADD));
        uavs_put(&self, TIME, uavs_seconds(self.now_ns));
    }
}

static void count_tune(const struct uavs_self *self)
{
    uavs_increase(self, TUNES, 1);
}

static const struct uavs_kind adder = {"adder", "adds", UAVS_FIELDS(adder_fields),
                                       .tune = count_tune, .update = add};

enum { SEEN, ALARM };

static const struct uavs_field witness_fields[] = {
    [SEEN] = {"seen", "a number", .role = UAVS_INPUT, .watched = true},
    [ALARM] = {"alarm", "when its timer rings", .role = UAVS_PARAMETER, .unit = "s"},
};

static void set_alarm(const struct uavs_self *self)
{
    if (uavs_is(self, ALARM)) {
        int64_t time_ns = self->now_ns + uavs_ns(uavs_get(self, ALARM));
        uavs_post(self, self, UAVS_TIMER, time_ns, 1, 0);
        uavs_post(self, self, UAVS_TIMER, time_ns, 2, 0);
        uavs_post(self, self, UAVS_MESSAGE, time_ns, 3, 0);
    }
}

static void testify(const struct uavs_self *self, const struct uavs_event *event)
{
    uavs_note(self, uavs_event_class(event) == UAVS_CHANGE ? "change" : "event", "%d sees %g",
              event->what, uavs_get(self, SEEN));
}

static const struct uavs_kind witness = {"witness", "notes events", UAVS_FIELDS(witness_fields),
                                         .start = set_alarm, .event = testify};

/* Each of its events posts another: after a period, after a delay that is nearly steady, or at any
 * time. `data` is the time for which it was posted. */
enum { PERIODIC, STEADY, ERRATIC, SORTS, HEAPED = SORTS, SCATTERED };
static struct churn {
    struct uavs_rng rng;
    struct uavs_event last;
    int64_t each_sort, posted, handled;
    int64_t scattered; /* messages more, which come in heaps at a few times, or at any */
    size_t most_lined;
} churn;

static void post_another(const struct uavs_self *self, int sort)
{
    static const uint64_t least_ns[] = {9000, 4000, 1, 5000, 1};
    static const uint64_t spread_ns[] = {1, 300, 20000, 20000, 50000};
    int64_t time_ns =
        self->now_ns + (int64_t)(least_ns[sort] + uavs_rng_below(&churn.rng, spread_ns[sort]));
    time_ns -= sort == HEAPED ? time_ns % 1000 : 0;
    bool timer = sort == PERIODIC || sort == ERRATIC;
    uavs_post(self, self, timer ? UAVS_TIMER : UAVS_MESSAGE, time_ns, sort, time_ns);
    churn.posted++;
}

static void start_churning(const struct uavs_self *self)
{
    for (int i = 0; i < SORTS * churn.each_sort; i++) {
        post_another(self, i % SORTS);
    }
    for (int i = 0; i < churn.scattered; i++) {
        post_another(self, i % 2 ? HEAPED : SCATTERED);
    }
}

static void check_order(const struct uavs_self *self, const struct uavs_event *event)
{
    const struct uavs_event *last = &churn.last;
    assert_int_equal(self->now_ns, event->data);
    assert_true(last->time_ns != event->time_ns ? last->time_ns < event->time_ns
                : last->rank != event->rank     ? last->rank < event->rank
                                                : last->sequence < event->sequence);
    churn.last = *event;
    size_t lined = uavs_engine_pool(self->state, UAVS_MESSAGE_LINE)->count;
    churn.most_lined = lined > churn.most_lined ? lined : churn.most_lined;
    if (++churn.handled < 50000) {
        post_another(self, event->what);
    }
}

static const struct uavs_kind churner = {"churner", "posts events", .start = start_churning,
                                         .event = check_order};

static void log_note(void *log, const struct uavs_self *self, const char *kind, const char *detail)
{
    uavs_text_printf(log, "%.9g %s %s %s;", uavs_seconds(self->now_ns), uavs_entity_name(self).text,
                     kind, detail);
}

static void start(struct trial *trial, const char *inside)
{
    static const struct uavs_kind *const kinds[] = {&adder, &witness, &churner};
    trial_add_kinds(trial, kinds, UAVS_COUNT(kinds));
    trial_open(trial, "%s", inside);
    trial_start(trial, 0);
    trial->state->listener = (struct uavs_listener){&trial->events, .note = log_note};
}

static double field_of(const struct trial *trial, const char *module, int field)
{
    struct uavs_self self = trial_self(trial, "s", 0, module);
    return uavs_get(&self, field);
}

TEST(connectors_and_predecessors_give_the_order)
{
    struct trial trial = {0};
    start(&trial, "<station id='s'>"
                  "<module id='a' kind='adder'/><module id='b' kind='adder'/>"
                  "<module id='c' kind='adder' after='d'/><module id='d' kind='adder'/>"
                  "<connect from='c.out' to='b.in'/><connect from='b.out' to='a.in'/></station>");
    trial_run_to(&trial, 0.01);
    assert_near(field_of(&trial, "a", OUT), 3, 0);
    assert_int_equal(trial_self(&trial, "s", 0, "d").module->level, 0);
    assert_int_equal(trial_self(&trial, "s", 0, "a").module->level, 3);
    trial_close(&trial);
}

TEST(feedback_carries_the_previous_value_whichever_end_updates_first)
{
    struct trial trial = {0};
    start(&trial, "<station id='s'><module id='a' kind='adder' add='0'/>"
                  "<module id='m' kind='adder'/><module id='z' kind='adder' add='0'/>"
                  "<connect from='m.out' to='m.in' feedback='true'/>"
                  "<connect from='m.out' to='a.in' feedback='true'/>"
                  "<connect from='m.out' to='z.in' feedback='true'/></station>");
    trial_run_to(&trial, 0.07);
    assert_near(field_of(&trial, "m", OUT), 7, 0);
    assert_near(field_of(&trial, "a", OUT), 6, 0);
    assert_near(field_of(&trial, "z", OUT), 6, 0);
    trial_close(&trial);
}

#define COUNTER(id, more)                                                           \
    "<module id='" id "' kind='adder' " more "/><connect from='" id ".out' to='" id \
    ".in' feedback='true'/>"

TEST(each_module_keeps_its_own_rate)
{
    struct trial trial = {0};
    start(&trial,
          "<clock step='12ms' substep='2ms'/><swarm id='s' model='x500'>" COUNTER("fast", "")
              COUNTER("half", "period='6ms'") COUNTER("slow", "period='36ms'") "</swarm>");
    trial_run_to(&trial, 0.12);
    assert_near(field_of(&trial, "fast", OUT), 60, 0);
    assert_near(field_of(&trial, "half", OUT), 20, 0);
    assert_near(field_of(&trial, "slow", OUT), 3, 0);
    assert_near(field_of(&trial, "slow", TIME), 0.108, 0);
    trial_close(&trial);
}

TEST(events_sort_by_time_class_name_and_sequence)
{
    struct trial trial = {0};
    start(&trial, "<station id='b'><module id='w' kind='witness' alarm='3ms'/></station>"
                  "<station id='a'><module id='w' kind='witness' alarm='3ms'/></station>");
    trial_run_to(&trial, 0.01);
    assert_string_equal(uavs_text_of(&trial.events),
                        "0.003 a event 3 sees 0;0.003 b event 3 sees 0;0.003 a event 1 sees 0;"
                        "0.003 a event 2 sees 0;0.003 b event 1 sees 0;0.003 b event 2 sees 0;");
    trial_close(&trial);
}

TEST(events_keep_their_order_across_the_lines_and_the_heap)
{
    struct trial trial = {0};
    churn = (struct churn){uavs_rng_derived(1, 2), .each_sort = 200};
    start(&trial, "<station id='s'><module id='c' kind='churner'/></station>");
    for (int pool = 0; pool < UAVS_EVENT_POOLS; pool++) {
        assert_true(uavs_engine_pool(trial.state, pool)->count > 0);
    }
    trial_run_to(&trial, 0.01);
    assert_true(churn.handled > 50000);
    assert_int_equal(churn.handled, churn.posted);
    trial_close(&trial);
}

TEST(so_do_those_that_join_a_short_line_from_either_end)
{
    struct trial trial = {0};
    churn = (struct churn){uavs_rng_derived(1, 2), .each_sort = 10};
    start(&trial, "<station id='s'><module id='c' kind='churner'/></station>");
    trial_run_to(&trial, 0.1);
    assert_true(churn.handled > 50000);
    assert_int_equal(churn.handled, churn.posted);
    trial_close(&trial);
}

TEST(so_do_those_of_a_large_heap_that_is_sorted_into_line)
{
    struct trial trial = {0};
    churn = (struct churn){uavs_rng_derived(1, 2), .each_sort = 100, .scattered = 3000};
    start(&trial, "<station id='s'><module id='c' kind='churner'/></station>");
    trial_run_to(&trial, 0.01);
    assert_true(churn.handled > 50000 && churn.most_lined > 3000);
    assert_int_equal(churn.handled, churn.posted);
    trial_close(&trial);
}

TEST(events_keep_their_time_and_see_the_last_tick)
{
    struct trial trial = {0};
    start(&trial, "<station id='s'><module id='w' kind='witness' alarm='39.999999ms'/>"
                  "<connect from='n.out' to='w.seen'/>" COUNTER("n", "period='20ms'") "</station>");
    trial_run_to(&trial, 0.04);
    assert_string_equal(uavs_text_of(&trial.events),
                        "0.02 s change 0 sees 1;0.039999999 s event 3 sees 1;"
                        "0.039999999 s event 1 sees 1;0.039999999 s event 2 sees 1;"
                        "0.04 s change 0 sees 2;");
    trial_close(&trial);
}

TEST(a_handle_dies_with_its_entity)
{
    struct trial trial = {0};
    start(&trial, "<station id='s'><module id='w' kind='witness' alarm='15ms'/></station>");
    struct uavs_self first = trial_self(&trial, "s", 0, "w");
    struct uavs_handle old = uavs_handle_of(&first), new;
    trial_run_to(&trial, 0.01);
    uavs_despawn(&first);
    require(uavs_spawn(trial.state, first.module->system, &new));
    assert_int_equal(new.slot, old.slot);
    assert_null(uavs_self_of(trial.state, first.module, old).lane);
    assert_non_null(uavs_self_of(trial.state, first.module, new).lane);
    trial_run_to(&trial, 0.03);
    assert_string_equal(uavs_text_of(&trial.events),
                        "0.025 s event 3 sees 0;0.025 s event 1 sees 0;0.025 s event 2 sees 0;");
    trial_close(&trial);
}

TEST(a_patch_tunes_its_members_and_reaches_later_ones)
{
    struct trial trial = {0};
    start(&trial, "<station id='s'><module id='a' kind='adder'/></station>");
    const struct uavs_module *module = trial_self(&trial, "s", 0, "a").module;
    uavs_patch(trial.state, module, ADD, UAVS_ALL_MEMBERS, (const double[]){5});
    struct uavs_handle handle;
    for (int i = 0; i < 40; i++) {
        require(uavs_spawn(trial.state, module->system, &handle));
    }
    uavs_patch(trial.state, module, ADD, 39, (const double[]){7});
    trial_run_to(&trial, 0.01);
    struct uavs_batch batch = uavs_batch_of(trial.state, module);
    assert_int_equal(batch.count, 41);
    UAVS_EACH (self, &batch) {
        uint32_t member = uavs_member(&self);
        assert_near(uavs_get(&self, OUT), member == 39 ? 7 : 5, 0);
        assert_near(uavs_get(&self, TUNES), member == 0 || member == 39 ? 2 : 1, 0);
    }
    trial_close(&trial);
}

TEST(a_number_that_is_not_finite_fails_the_run)
{
    struct trial trial = {0};
    start(&trial, "<station id='s'>" COUNTER("n", "add='1e308'") "</station>");
    assert_int_equal(
        uavs_runner_fly(trial.runner, trial.state->luck, NULL, &trial.outcome, &trial.err),
        UAVS_ERUN);
    assert_message(&trial.err, "n.out of s is no longer finite");
    trial_close(&trial);
}

TEST(a_pool_keeps_its_order_and_its_limit)
{
    static const struct uavs_pool_type type = {"things", "n", sizeof(int64_t), 5, false};
    struct uavs_state state = {0};
    struct uavs_pool pool = {&type, .owner = "the test"};
    for (int64_t n = 0; n < 100; n++) {
        uavs_pool_drop_front(&pool, n >= 5);
        int64_t *record = uavs_pool_extend(&state, &pool, 1);
        require(record);
        *record = n;
        assert_int_equal(*(int64_t *)uavs_pool_records(&pool), n < 5 ? 0 : n - 4);
    }
    assert_in_range(pool.capacity, 5, 16);
    assert_null(uavs_pool_extend(&state, &pool, 1));
    assert_string_equal(state.failure, "the test needs more than its limit of 5 things");
    free(pool.bytes);
}

TEST_MAIN(CASE(connectors_and_predecessors_give_the_order),
          CASE(feedback_carries_the_previous_value_whichever_end_updates_first),
          CASE(each_module_keeps_its_own_rate), CASE(events_sort_by_time_class_name_and_sequence),
          CASE(events_keep_their_order_across_the_lines_and_the_heap),
          CASE(so_do_those_that_join_a_short_line_from_either_end),
          CASE(so_do_those_of_a_large_heap_that_is_sorted_into_line),
          CASE(events_keep_their_time_and_see_the_last_tick), CASE(a_handle_dies_with_its_entity),
          CASE(a_patch_tunes_its_members_and_reaches_later_ones),
          CASE(a_number_that_is_not_finite_fails_the_run),
          CASE(a_pool_keeps_its_order_and_its_limit))
