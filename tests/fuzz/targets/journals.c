/* A byte of options, and a journal that an earlier batch has left. It is surveyed as by --resume,
 * and now and then made into a result file, which must open. */
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "store/ledger.h"
#include "store/record.h"
#include "store/writer.h"
#include "tests/fuzz/fuzz.h"

enum { FORKS = 1 }; /* the option */
enum { KEY = 0x4B45594B, LEFT_WRONG = 0xBA };

static struct uavs_column columns[] = {
    {"gap", "s", .role = UAVS_COLUMN_PARAMETER},
    {"data.sent", "", UAVS_COLUMN_METRIC, .whole = true},
    {"passed", "", UAVS_COLUMN_SUCCESS, .whole = true},
};
static struct uavs_column trace[] = {{"x_m", .unit = "m"}, {"mode", "", .choices = "idle flying"}};
static const struct uavs_field fields[] = {{"size", .unit = "B"},
                                           {"fate", .type = UAVS_CHOICE, .choices = "lost heard"}};
static const struct uavs_record_type letters = {"letters", "flow", UAVS_FIELDS(fields)};
static const char *branches[] = {"continue"};
static const struct uavs_layout layout = {
    "sample",
    columns,
    UAVS_COUNT(columns),
    (const char *[]){"data"},
    1,
    trace,
    UAVS_COUNT(trace),
    .records = (const struct uavs_record_type *[]){&letters},
    1,
    branches,
    1,
    {"passed", 0.9, .futures = 3},
};

static struct uavs_provenance study_for(uint64_t options)
{
    static const struct uavs_resource scenario = {"sample.xml", "<scenario/>", 11};
    static const int64_t fork_ns = 0;
    struct uavs_forks forks = {&fork_ns, 1, branches, 1, .futures = 3, .prunes = true};
    return (struct uavs_provenance){&layout,
                                    &scenario,
                                    1,
                                    .ncells = 1,
                                    .forks = options & FORKS ? forks : (struct uavs_forks){0},
                                    .replications = options & FORKS ? 1 : 4,
                                    .has_trace = true,
                                    .has_events = true,
                                    .has_all_records = true};
}

/* Mends the checksum of each whole record with the key, unless it begins with LEFT_WRONG. */
static void mend(struct uavs_text *journal)
{
    struct uavs_record_header header;
    for (size_t at = 0; at + sizeof header <= journal->length; at++) {
        memcpy(&header, journal->bytes + at, sizeof header);
        if (header.key == KEY && header.length <= journal->length - at - sizeof header &&
            (uint8_t)header.checksum != LEFT_WRONG) {
            header.checksum = uavs_record_checksum(&header, journal->bytes + at + sizeof header);
            memcpy(journal->bytes + at, &header, sizeof header);
            at += sizeof header + header.length - 1;
        }
    }
}

static void write_results(const struct uavs_provenance *study, const struct uavs_journal *journal,
                          const struct uavs_output *output)
{
    struct uavs_error err = {0};
    struct uavs_results results;
    fuzz_require(fuzz_verdict(uavs_results_write(output, study, journal, 1, NULL, &err), &err));
    fuzz_require(fuzz_verdict(uavs_results_open(&results, output->temp_path, &err), &err));
    uavs_results_close(&results);
}

/* Whatever the journal holds, a batch must be able to go on from it. */
static bool run(struct fuzz_input input)
{
    uint64_t options = fuzz_take(&input, 1);
    struct uavs_text bytes = {0};
    uavs_text_bytes(&bytes, input.bytes, input.size);
    mend(&bytes);
    struct uavs_provenance study = study_for(options);
    struct uavs_journal journal = {&layout,
                                   .key = KEY,
                                   .lasting = true,
                                   .fd = fuzz_file(bytes.bytes, bytes.length).fd,
                                   .size = bytes.length,
                                   .inherited = bytes.length};
    struct uavs_output output;
    struct uavs_error err = {0};
    struct uavs_ledger ledger;
    fuzz_require(uavs_output_open(&output, "-", &err) == UAVS_OK);
    fuzz_require(uavs_ledger_open(&ledger, &study, &journal, 1, output.temp_path, NULL));
    fuzz_require(ledger.noutcomes + ledger.npruned + ledger.nlacking == uavs_run_count(&study));
    bool is_whole = ledger.nlacking == 0;
    uavs_ledger_close(&ledger);
    if (fuzz_has_time(input, 64)) {
        write_results(&study, &journal, &output);
    }
    uavs_output_discard(&output);
    uavs_journal_close(&journal);
    uavs_text_free(&bytes);
    return is_whole;
}

static void add_run(struct uavs_journal *journal, uint64_t run)
{
    struct uavs_bin bins[] = {{3, run + 1}, {700, 1}};
    struct uavs_latencies latencies = {bins, run % 3};
    struct uavs_end end = {"data", UAVS_RECEIVER, "base", .latencies = latencies};
    const double values[] = {0.016, 9, (double)(run % 2)};
    const char *const texts[UAVS_COUNT(columns)] = {"16ms"};
    struct uavs_observer observer = uavs_journal_begin(journal, run);
    observer.sample(observer.context, 0, "scout.1", values + 1);
    observer.event(observer.context, 1500, "scout.1", "landed", "at home");
    observer.record(observer.context, 0, 2500, "data", values + 1);
    fuzz_require(uavs_journal_outcome(
        journal, &(struct uavs_outcome){values, texts, &latencies, run, {&end, run % 2}}));
}

static bool sow(size_t number, struct uavs_text *seed)
{
    if (number > FORKS) {
        return false;
    }
    struct fuzz_file file = fuzz_file("", 0);
    struct uavs_journal journal = {&layout, .key = KEY, .fd = file.fd};
    struct uavs_error err = {0};
    uavs_journal_begin(&journal, 1);
    fuzz_require(uavs_journal_failure(&journal, "it crashed"));
    for (uint64_t run = 0; run < 4; run++) {
        add_run(&journal, run);
    }
    fuzz_put(seed, number, 1);
    fuzz_require(uavs_file_read(file.path, SIZE_MAX / 2, UAVS_NOWHERE, seed, &err) == UAVS_OK);
    uavs_journal_close(&journal);
    return true;
}

const struct fuzz_target fuzz_journals = {"journals", run, sow};
