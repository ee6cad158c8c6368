/* Journals to a result file, and back through the reader. */
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#include "base/hash.h"
#include "store/record.h"
#include "store/writer.h"
#include "tests/support/test.h"

enum { GAP, SHAPE, SENT, MEAN, PASSED, NCOLUMNS, NCELLS = 3, MOST_BYTES = 1 << 26 };

static struct uavs_column columns[NCOLUMNS] = {
    {"gap", "s", .role = UAVS_COLUMN_PARAMETER},
    {"shape", "", .role = UAVS_COLUMN_PARAMETER},
    {"data.sent", "", UAVS_COLUMN_METRIC, .whole = true},
    {"data.mean_ms", "ms", .role = UAVS_COLUMN_METRIC},
    {"passed", "", UAVS_COLUMN_SUCCESS, .whole = true},
};
static struct uavs_column trace[] = {{"x_m", .unit = "m"}, {"mode", "", .choices = "idle flying"}};
static const char *flows[] = {"data"};
static const struct uavs_layout layout = {
    "sample",
    columns,
    NCOLUMNS,
    flows,
    1,
    trace,
    2,
    1,
    .has_origin = true,
    .origin = {47.5, 8.25, 488},
};
static const struct uavs_swept swept = {"link.rate", "bit/s", (const double[]){1e3, 2e3, 1e6},
                                        (const char *const[]){"1kbps", "2kbps", "1 Mbps"}};
static const struct uavs_override override = {"shape", "it's"};
static const struct uavs_resource resource = {"sample.xml", "<scenario/>", 11};

struct bench {
    struct uavs_provenance study;
    struct uavs_journal journals[2];
    struct uavs_output output;
    struct uavs_error err;
    size_t nsamples; /* in each run */
    double nan;
};

static void open_bench(struct bench *bench, uint64_t replications, size_t nsamples)
{
    *bench = (struct bench){
        .study = {&layout, &resource, 1, &override, 1, .swept = &swept, .nswept = 1,
                  .ncells = NCELLS, .seed = UINT64_MAX, .replications = replications,
                  .has_trace = true, .has_events = true},
        .nsamples = nsamples,
        .nan = NAN,
    };
    assert_ok(uavs_output_open(&bench->output, "-", &bench->err), &bench->err);
    for (size_t i = 0; i < UAVS_COUNT(bench->journals); i++) {
        require(uavs_journal_open(&bench->journals[i], bench->output.temp_path, &layout));
    }
}

static void close_bench(struct bench *bench)
{
    for (size_t i = 0; i < UAVS_COUNT(bench->journals); i++) {
        uavs_journal_close(&bench->journals[i]);
    }
    uavs_output_discard(&bench->output);
    uavs_error_free(&bench->err);
}

static void begin_run(struct bench *bench, struct uavs_journal *journal, uint64_t run)
{
    struct uavs_observer observer = uavs_journal_begin(journal, run);
    for (size_t i = 0; i < bench->nsamples; i++) {
        double sample[] = {(double)(run + i), bench->nan};
        observer.sample(observer.context, (int64_t)i * 250000000, i % 2 ? "scout.10" : "a", sample);
    }
    observer.event(observer.context, 1500000000, "a", "landed", "at home");
}

/* Run r has r % 4 bins, and no mean if it has none. */
static void add_run(struct bench *bench, size_t journal, uint64_t run)
{
    struct uavs_bin bins[] = {{0, run + 1}, {700, UINT64_C(1) << 40}, {UAVS_BINS - 1, 1}};
    struct uavs_latencies latencies = {bins, run % 4};
    double values[NCOLUMNS] = {0.016, NAN, (double)run, run % 4 ? 0.1 * (double)run : bench->nan,
                               (double)(run % 2)};
    const char *texts[NCOLUMNS] = {"16ms", run == 1 ? "größer" : "x"};
    struct uavs_outcome outcome = {values, texts, &latencies, .fingerprint = 0xab00 + run};
    begin_run(bench, &bench->journals[journal], run);
    require(uavs_journal_outcome(&bench->journals[journal], &outcome));
}

static void add_all_runs(struct bench *bench)
{
    for (uint64_t run = 0; run < uavs_run_count(&bench->study); run++) {
        add_run(bench, 0, run);
    }
}

static enum uavs_status write_file(struct bench *bench)
{
    return uavs_results_write(&bench->output, &bench->study, bench->journals, 2, NULL, &bench->err);
}

static void write_and_open(struct bench *bench, struct uavs_results *results)
{
    assert_ok(write_file(bench), &bench->err);
    assert_ok(uavs_results_open(results, bench->output.temp_path, &bench->err), &bench->err);
}

static struct uavs_text written_bytes(struct bench *bench)
{
    struct uavs_text bytes = {0};
    assert_ok(write_file(bench), &bench->err);
    assert_ok(
        uavs_file_read(bench->output.temp_path, MOST_BYTES, UAVS_NOWHERE, &bytes, &bench->err),
        &bench->err);
    return bytes;
}

static const struct uavs_stored_column *column_of(const struct uavs_stored_table *table,
                                                  const char *name)
{
    const struct uavs_stored_column *column = uavs_stored_find(table, name);
    require(column);
    return column;
}

static double number_at(const struct uavs_stored_table *table, const char *name, uint64_t row)
{
    struct uavs_error err = {0};
    double number;
    assert_ok(uavs_stored_numbers(column_of(table, name), row, 1, &number, &err), &err);
    return number;
}

static const char *text_at(const struct uavs_stored_table *table, const char *name, uint64_t row)
{
    struct uavs_error err = {0};
    const char *text;
    assert_ok(uavs_stored_texts(column_of(table, name), row, 1, &text, &err), &err);
    return text;
}

TEST(the_study_reads_back)
{
    struct bench bench;
    struct uavs_results results;
    open_bench(&bench, 2, 0);
    add_all_runs(&bench);
    write_and_open(&bench, &results);

    assert_string_equal(results.scenario, "sample");
    assert_true(results.complete && results.seed == UINT64_MAX && results.replications == 2);
    assert_true(results.has_origin && results.origin.lon_deg == 8.25);
    require(results.noverrides == 1 && results.nswept == 1 && results.ncells == NCELLS);
    assert_string_equal(results.overrides[0].value, "it's");
    assert_string_equal(results.swept[0].unit, "bit/s");
    assert_string_equal(results.swept[0].texts[2], "1 Mbps");
    assert_near(results.swept[0].numbers[2], 1e6, 0);
    assert_int_equal(results.failures.ncolumns, 0);

    const char *names[] = {"run",   "rep",       "cell",         "link.rate", "gap",
                           "shape", "data.sent", "data.mean_ms", "passed",    "fingerprint"};
    require(results.runs.ncolumns == UAVS_COUNT(names));
    for (size_t i = 0; i < UAVS_COUNT(names); i++) {
        assert_string_equal(results.runs.columns[i].name, names[i]);
    }
    assert_int_equal(column_of(&results.runs, "passed")->role, UAVS_STORED_SUCCESS);
    assert_int_equal(column_of(&results.runs, "data.sent")->type, UAVS_STORED_WHOLE);
    assert_string_equal(column_of(&results.runs, "data.mean_ms")->unit, "ms");
    assert_string_equal(text_at(&results.runs, "shape", 1), "größer");
    assert_string_equal(text_at(&results.runs, "fingerprint", 5), "000000000000ab05");
    assert_near(number_at(&results.runs, "link.rate", 4), 2e3, 0);
    assert_true(isnan(number_at(&results.runs, "data.mean_ms", 4)));
    uavs_results_close(&results);
    close_bench(&bench);
}

TEST(rows_and_histograms_cross_blocks)
{
    struct bench bench;
    struct uavs_results results;
    open_bench(&bench, UAVS_BLOCK_ROWS + 1, 0);
    add_all_runs(&bench);
    write_and_open(&bench, &results);

    for (uint64_t run = 0; run < uavs_run_count(&bench.study); run++) {
        struct uavs_latencies latencies;
        assert_ok(uavs_results_latencies(&results, 0, run, &latencies, &bench.err), &bench.err);
        require(latencies.nbins == run % 4);
        assert_true(latencies.nbins < 1 || latencies.bins[0].count == run + 1);
        assert_true(latencies.nbins < 2 || latencies.bins[1].count == UINT64_C(1) << 40);
        assert_true(latencies.nbins < 3 || latencies.bins[2].bin == UAVS_BINS - 1);
    }
    uint64_t last = results.runs.nrows - 1;
    assert_near(number_at(&results.runs, "rep", last), UAVS_BLOCK_ROWS, 0);
    assert_near(number_at(&results.runs, "data.mean_ms", last), 0.1 * (double)last, 0);
    double number;
    assert_int_equal(uavs_stored_numbers(results.runs.columns, last + 1, 1, &number, &bench.err),
                     UAVS_EINPUT);
    uavs_results_close(&results);
    close_bench(&bench);
}

TEST(a_long_trace_is_found_by_its_run)
{
    enum { SAMPLES = 10001 };
    struct bench bench;
    struct uavs_results results;
    open_bench(&bench, 1, SAMPLES);
    add_all_runs(&bench);
    write_and_open(&bench, &results);

    uint64_t first;
    uint64_t count;
    assert_ok(uavs_stored_rows_of(&results.trace, 1, &first, &count, &bench.err), &bench.err);
    assert_true(first == SAMPLES && count == SAMPLES);
    assert_near(number_at(&results.trace, "t_s", first + 9999), 2499.75, 0);
    assert_near(number_at(&results.trace, "x_m", first + 9999), 10000, 0);
    assert_string_equal(text_at(&results.trace, "vehicle", first + 9999), "scout.10");
    assert_string_equal(column_of(&results.trace, "mode")->choices, "idle flying");
    assert_int_equal(column_of(&results.trace, "mode")->role, UAVS_STORED_ASKED);
    assert_string_equal(text_at(&results.events, "detail", 2), "at home");
    assert_ok(uavs_stored_rows_of(&results.trace, NCELLS, &first, &count, &bench.err), &bench.err);
    assert_int_equal(count, 0);
    uavs_results_close(&results);
    close_bench(&bench);
}

TEST(the_bytes_depend_on_neither_the_journals_nor_a_nan)
{
    struct bench ordered;
    struct bench shuffled;
    open_bench(&ordered, 100, 20);
    open_bench(&shuffled, 100, 20);
    shuffled.nan = -nan("7");
    add_all_runs(&ordered);
    for (uint64_t i = 0; i < 300; i++) {
        add_run(&shuffled, i % 5 == 0, i * 7 % 300);
    }
    struct uavs_text first = written_bytes(&ordered);
    struct uavs_text second = written_bytes(&shuffled);
    require(first.length == second.length);
    assert_memory_equal(first.bytes, second.bytes, first.length);
    uavs_text_free(&first);
    uavs_text_free(&second);
    close_bench(&ordered);
    close_bench(&shuffled);
}

TEST(failed_and_unrecorded_runs_are_no_statistics)
{
    struct bench bench;
    struct uavs_results results;
    open_bench(&bench, 1, 5000);
    begin_run(&bench, &bench.journals[0], 2);
    require(uavs_journal_failure(&bench.journals[0], "it broke"));
    add_run(&bench, 0, 1);
    uint64_t whole = bench.journals[0].size;
    add_run(&bench, 0, 0);
    require(uavs_journal_cut(&bench.journals[0], whole));
    write_and_open(&bench, &results);

    assert_false(results.complete);
    assert_true(results.runs.nrows == 1 && results.trace.nrows == 5000);
    assert_true(results.events.nrows == 1 && results.failures.nrows == 2);
    assert_near(number_at(&results.runs, "run", 0), 1, 0);
    assert_string_equal(text_at(&results.failures, "message", 0),
                        "its worker ended without recording it");
    assert_string_equal(text_at(&results.failures, "message", 1), "it broke");
    assert_string_equal(text_at(&results.failures, "command", 1),
                        "uavs-run sample.xml --set shape='it'\\''s' --set link.rate='1 Mbps' "
                        "--seed 18446744073709551615 --rep 0");
    uavs_results_close(&results);
    close_bench(&bench);
}

TEST(a_changed_bit_in_a_journal_is_an_error)
{
    struct bench bench;
    open_bench(&bench, 1, 1);
    add_all_runs(&bench);
    int fd = bench.journals[0].fd;
    for (off_t at = 0; at < (off_t)bench.journals[0].size; at++) {
        unsigned char byte;
        require(pread(fd, &byte, 1, at) == 1);
        require(pwrite(fd, &(unsigned char){byte ^ 1U}, 1, at) == 1);
        assert_int_equal(write_file(&bench), UAVS_EIO);
        require(pwrite(fd, &byte, 1, at) == 1);
    }
    assert_message(&bench.err, "did not read back");
    assert_int_equal(write_file(&bench), UAVS_OK);
    close_bench(&bench);
}

static void assert_refused(const char *path, const char *words)
{
    struct uavs_error err = {0};
    struct uavs_results results;
    assert_int_equal(uavs_results_open(&results, path, &err), UAVS_EINPUT);
    assert_int_equal(err.count, 1);
    assert_message(&err, words);
    uavs_error_free(&err);
}

TEST(a_file_cut_short_or_foreign_gets_one_message)
{
    struct bench bench;
    open_bench(&bench, 1, 1);
    add_all_runs(&bench);
    struct uavs_text bytes = written_bytes(&bench);
    for (off_t size = (off_t)bytes.length - 1; size > 0; size -= 1 + size / 8) {
        require(ftruncate(bench.output.fd, size) == 0);
        assert_refused(bench.output.temp_path, "truncated");
    }
    require(ftruncate(bench.output.fd, 0) == 0);
    assert_refused(bench.output.temp_path, "it is empty");
    require(uavs_write_all(bench.output.fd, resource.bytes, resource.size));
    assert_refused(bench.output.temp_path, "not a result file");
    assert_refused(uavs_temp_folder(), "Is a directory");
    uavs_text_free(&bytes);
    close_bench(&bench);
}

/* HDF5 1.10 does not free an object's header that fails its checksum. */
// NOLINTBEGIN(bugprone-reserved-identifier)
__attribute__((visibility("default"))) const char *__lsan_default_suppressions(void);
const char *__lsan_default_suppressions(void)
{
    return "leak:libhdf5";
}
// NOLINTEND(bugprone-reserved-identifier)

/* False if the file is refused. */
static bool hash_contents(const char *path, uint64_t *hash)
{
    static double numbers[UAVS_BLOCK_ROWS];
    struct uavs_error err = {0};
    struct uavs_results results;
    bool read = uavs_results_open(&results, path, &err) == UAVS_OK;
    *hash = results.seed + results.runs.ncolumns;
    for (size_t i = 0; read && i < results.runs.ncolumns; i++) {
        const struct uavs_stored_column *column = &results.runs.columns[i];
        *hash = uavs_hash_text(uavs_hash_text(*hash, column->name), column->unit);
        if (column->type != UAVS_STORED_TEXT) {
            require(results.runs.nrows <= UAVS_COUNT(numbers));
            read = uavs_stored_numbers(column, 0, results.runs.nrows, numbers, &err) == UAVS_OK;
            *hash = crc32_z(*hash, (const Bytef *)numbers, results.runs.nrows * sizeof *numbers);
        }
    }
    uavs_results_close(&results);
    uavs_error_free(&err);
    return read;
}

TEST(a_changed_bit_in_a_file_is_refused_or_harmless)
{
    enum { STRIDE = 211, INDEX_BYTES = 56 };
    struct bench bench;
    open_bench(&bench, 100, 0);
    add_all_runs(&bench);
    struct uavs_text bytes = written_bytes(&bench);
    uint64_t sound;
    require(hash_contents(bench.output.temp_path, &sound));

    /* A spread of bytes, and every one that is in use in the first index of chunks. */
    const char *index = memmem(bytes.bytes, bytes.length, "TREE", strlen("TREE"));
    require(index);
    size_t refused = 0;
    for (size_t at = 0; at < bytes.length; at++) {
        if (at % STRIDE == 0 || at - (size_t)(index - bytes.bytes) < INDEX_BYTES) {
            uint64_t hash;
            require(pwrite(bench.output.fd, &(char){(char)(bytes.bytes[at] ^ 1)}, 1, (off_t)at) ==
                    1);
            bool read = hash_contents(bench.output.temp_path, &hash);
            assert_true(!read || hash == sound);
            refused += !read;
            require(pwrite(bench.output.fd, &bytes.bytes[at], 1, (off_t)at) == 1);
        }
    }
    assert_true(refused > 0);
    uavs_text_free(&bytes);
    close_bench(&bench);
}

TEST(a_damaged_length_in_a_journal_claims_no_memory)
{
    struct bench bench;
    open_bench(&bench, 1, 1);
    add_all_runs(&bench);
    const uint32_t length = UAVS_LONGEST_RECORD;
    require(pwrite(bench.journals[0].fd, &length, sizeof length,
                   offsetof(struct uavs_record_header, length)) == sizeof length);
    struct uavs_playback playback;
    struct uavs_entry entry;
    require(uavs_playback_open(&playback, &layout));
    uavs_playback_seek(&playback, &bench.journals[0], 0);
    assert_false(uavs_playback_next(&playback, &entry));
    assert_int_equal(errno, EBADMSG);
    assert_true(playback.record_capacity < length);
    uavs_playback_close(&playback);
    close_bench(&bench);
}

TEST_MAIN(CASE(a_damaged_length_in_a_journal_claims_no_memory), CASE(the_study_reads_back),
          CASE(rows_and_histograms_cross_blocks), CASE(a_long_trace_is_found_by_its_run),
          CASE(the_bytes_depend_on_neither_the_journals_nor_a_nan),
          CASE(failed_and_unrecorded_runs_are_no_statistics),
          CASE(a_changed_bit_in_a_journal_is_an_error),
          CASE(a_file_cut_short_or_foreign_gets_one_message),
          CASE(a_changed_bit_in_a_file_is_refused_or_harmless))
