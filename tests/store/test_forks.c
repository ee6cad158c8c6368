/* The numbering of futures, and the pruning of those that workers flew in vain. */
#include "store/writer.h"
#include "tests/support/test.h"

enum { FUTURES = 10, RISKY = 1, MOST_BYTES = 1 << 20 };

static struct uavs_column columns[] = {{"safe", "", UAVS_COLUMN_SUCCESS, .whole = true}};
static const char *branches[] = {"continue", "risky"};
static const int64_t times_ns[] = {1500000000, 7000000000};
static const struct uavs_layout layout = {
    .name = "sample",
    .columns = columns,
    .ncolumns = UAVS_COUNT(columns),
    .branches = branches,
    .nbranches = UAVS_COUNT(branches),
    .judging = {"safe", .threshold = 0.8},
    .continuation = "track",
};
static const struct uavs_provenance study = {
    .layout = &layout,
    .ncells = 1,
    .forks = {times_ns, UAVS_COUNT(times_ns), branches, UAVS_COUNT(branches), .has_actual = true,
              .futures = FUTURES, .prunes = true},
    .replications = 1,
    .has_events = true,
};

static void runs_are_numbered_in_the_order_of_their_keys(void **state)
{
    (void)state;
    enum { NCELLS = 3 };
    const struct uavs_forks *forks = &study.forks;
    uint64_t run = 0;
    for (size_t history = 0; history < 2 * (size_t)NCELLS; history++) {
        struct uavs_run_key key = {history / NCELLS, .cell = history % NCELLS};
        assert_false(uavs_run_key(forks, NCELLS, run).forked);
        assert_int_equal(uavs_run_number(forks, NCELLS, key), run++);
        key.forked = true;
        for (key.fork = 0; key.fork < forks->count; key.fork++) {
            for (key.branch = 0; key.branch <= forks->nbranches; key.branch++) {
                uint32_t futures = key.branch < forks->nbranches ? FUTURES : 1;
                for (key.future = 0; key.future < futures; key.future++) {
                    struct uavs_run_key found = uavs_run_key(forks, NCELLS, run);
                    assert_true(found.forked && found.replication == key.replication &&
                                found.cell == key.cell && found.fork == key.fork &&
                                found.branch == key.branch && found.future == key.future);
                    assert_int_equal(uavs_run_number(forks, NCELLS, key), run++);
                }
            }
        }
    }
}

/* The odd futures of "risky" miss, so its third miss, in future 5, leaves it under 0.8. Workers
 * reach future `last`, and those in vain have longer texts or fail. */
static void fly(struct uavs_journal *journal, uint64_t run, uint32_t last)
{
    enum { HOPELESS_AT = 5, FAILS_AT = 8 };
    struct uavs_run_key key = uavs_key_of(&study, run);
    bool is_risky = key.branch == RISKY;
    if (is_risky && key.future > last) {
        return;
    }
    struct uavs_observer observer = uavs_journal_begin(journal, run);
    observer.event(observer.context, 0, "a", "note",
                   is_risky && key.future > HOPELESS_AT ? "flown in vain" : "kept");
    if (is_risky && key.future == FAILS_AT) {
        require(uavs_journal_failure(journal, "it failed"));
        return;
    }
    double safe = !(is_risky && key.future % 2 == 1);
    require(uavs_journal_outcome(journal, &(struct uavs_outcome){&safe, .fingerprint = run}));
}

static void write_flown_to(uint32_t last, struct uavs_text *bytes, struct uavs_results *results)
{
    struct uavs_error err = {0};
    struct uavs_output output;
    struct uavs_journal journal;
    assert_ok(uavs_output_open(&output, "-", &err), &err);
    require(uavs_journal_open(&journal, output.temp_path, &layout));
    for (uint64_t run = uavs_run_count(&study); run-- > 0;) {
        fly(&journal, run, last);
    }
    assert_ok(uavs_results_write(&output, &study, &journal, 1, NULL, &err), &err);
    assert_ok(uavs_file_read(output.temp_path, MOST_BYTES, UAVS_NOWHERE, bytes, &err), &err);
    if (results) {
        assert_ok(uavs_results_open(results, output.temp_path, &err), &err);
    }
    uavs_journal_close(&journal);
    uavs_output_discard(&output);
}

static void futures_flown_in_vain_leave_no_mark(void **state)
{
    (void)state;
    struct uavs_text least = {0};
    struct uavs_text all = {0};
    struct uavs_results results;
    write_flown_to(5, &least, NULL);
    write_flown_to(FUTURES, &all, &results);
    assert_int_equal(least.length, all.length);
    assert_memory_equal(least.bytes, all.bytes, all.length);

    assert_true(results.complete);
    assert_int_equal(results.pruned, 2 * 4);
    assert_int_equal(results.runs.nrows, 1 + 2 * (FUTURES + 6 + 1));
    assert_int_equal(results.forks.times_ns[1], times_ns[1]);
    assert_string_equal(results.forks.branches[RISKY], "risky");
    assert_string_equal(results.judging.criterion, "safe");
    assert_null(results.judging.objective);
    assert_string_equal(results.continuation, "track");
    uavs_results_close(&results);
    uavs_text_free(&least);
    uavs_text_free(&all);
}

static void a_future_that_is_missing_before_the_cut_is_a_failure(void **state)
{
    (void)state;
    struct uavs_text bytes = {0};
    struct uavs_results results;
    write_flown_to(4, &bytes, &results);
    assert_false(results.complete);
    assert_int_equal(results.pruned, 0);
    assert_int_equal(results.failures.nrows, 2 * 5);
    uavs_results_close(&results);
    uavs_text_free(&bytes);
}

TEST_MAIN(CASE(runs_are_numbered_in_the_order_of_their_keys),
          CASE(futures_flown_in_vain_leave_no_mark),
          CASE(a_future_that_is_missing_before_the_cut_is_a_failure))
