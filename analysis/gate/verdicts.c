#include "analysis/gate/verdicts.h"

#include "analysis/gate/words.h"
#include "analysis/print/escape.h"
#include "base/nearest.h"

enum uavs_status uavs_gate_format_parse(const char *name, int *format, struct uavs_error *err)
{
    *format = name ? uavs_words_find(UAVS_GATE_FORMATS, name) : UAVS_FORMAT_TABLE;
    if (*format >= 0) {
        return UAVS_OK;
    }
    struct uavs_nearest nearest = {.wanted = name};
    uavs_nearest_offer_words(&nearest, UAVS_GATE_FORMATS);
    return uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE, "a gate has no format \"%s\"; %s", name,
                     uavs_nearest_hint(&nearest));
}

bool uavs_gate_format_sums_up(int format)
{
    return format == UAVS_FORMAT_TABLE || format == UAVS_FORMAT_MD || format == UAVS_GATE_TAP;
}

static void add_tap(struct uavs_text *text, const struct uavs_gate *gate)
{
    struct uavs_text words = {0};
    uavs_text_printf(text, "TAP version 13\n1..%zu\n", gate->nrows);
    for (size_t i = 0; i < gate->nrows; i++) {
        const struct uavs_gate_row *row = &gate->rows[i];
        uavs_text_printf(text, "%s %zu - ", row->verdict == UAVS_GATE_PASS ? "ok" : "not ok",
                         i + 1);
        uavs_gate_say_name(&words, row);
        uavs_gate_flush(text, &words, uavs_escape_tap);
        uavs_text_add(text, "\n# ");
        uavs_gate_say_finding(&words, row);
        uavs_gate_flush(text, &words, uavs_escape_terminal);
        uavs_text_add(text, "\n");
    }
    uavs_gate_say_summary(text, gate, "# ");
}

static void add_test_case(struct uavs_text *text, const char *suite,
                          const struct uavs_gate_row *row)
{
    static const char *const elements[] = {"system-out", "error", "failure"};
    const char *element = elements[row->verdict];
    struct uavs_text words = {0};
    uavs_text_printf(text, "    <testcase classname=\"uavs.%s\" name=\"", suite);
    uavs_gate_say_name(&words, row);
    uavs_gate_flush(text, &words, uavs_escape_xml);
    uavs_text_printf(text, "\">\n      <%s", element);
    if (row->verdict != UAVS_GATE_PASS) {
        uavs_text_printf(text, " type=\"%s\" message=\"", uavs_gate_verdict_name(row->verdict));
        uavs_gate_say_finding(&words, row);
        uavs_gate_flush(text, &words, uavs_escape_xml);
        uavs_text_add(text, "\"");
    }
    uavs_text_add(text, ">");
    uavs_gate_say_finding(&words, row);
    uavs_gate_flush(text, &words, uavs_escape_xml);
    if (row->verdict != UAVS_GATE_PASS && uavs_gate_say_worst(&words, row)) {
        uavs_text_add(text, "\n");
        uavs_gate_flush(text, &words, uavs_escape_xml);
        uavs_text_add(text, "\n");
        uavs_gate_say_reruns(text, row, "  ", uavs_escape_xml);
    }
    uavs_text_printf(text, "</%s>\n    </testcase>\n", element);
}

static void add_junit(struct uavs_text *text, const struct uavs_gate *gate)
{
    const char *suite = gate->compares ? "compare" : "check";
    uavs_text_printf(text,
                     "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
                     "  <testsuite name=\"uavs-stats %s\" tests=\"%zu\" failures=\"%zu\" "
                     "errors=\"%zu\" skipped=\"0\">\n",
                     suite, gate->nrows, gate->counts[UAVS_GATE_REGRESS],
                     gate->counts[UAVS_GATE_INCONCLUSIVE]);
    for (size_t i = 0; i < gate->nrows; i++) {
        add_test_case(text, suite, &gate->rows[i]);
    }
    uavs_text_add(text, "  </testsuite>\n</testsuites>\n");
}

/* The commands are an indented block, which no text within it can close. */
static void add_markdown_summary(struct uavs_text *text, const struct uavs_gate *gate)
{
    struct uavs_text words = {0};
    uavs_text_add(text, "**");
    uavs_gate_say_verdict(text, gate);
    uavs_text_add(text, "**\n");
    if (uavs_gate_say_worst(&words, gate->worst)) {
        uavs_text_add(text, "\n");
        uavs_gate_flush(text, &words, uavs_escape_markdown);
        uavs_text_add(text, "\n\n");
        uavs_gate_say_reruns(text, gate->worst, "    ", uavs_escape_terminal);
    }
}

enum uavs_status uavs_gate_write(const struct uavs_sample *sample, const struct uavs_gate *gate,
                                 int format, FILE *out, struct uavs_error *err)
{
    if (format < UAVS_GATE_TAP) {
        struct uavs_table table = {.out = out, .format = (enum uavs_format)format};
        uavs_gate_tabulate(sample, gate, &table);
        UAVS_TRY(uavs_table_finish(&table, err));
    }
    struct uavs_text text = {0};
    if (format == UAVS_FORMAT_TABLE) {
        uavs_text_add(&text, "\n");
        uavs_gate_say_summary(&text, gate, "");
    } else if (format == UAVS_FORMAT_MD) {
        uavs_text_add(&text, "\n");
        add_markdown_summary(&text, gate);
    } else if (format == UAVS_GATE_TAP) {
        add_tap(&text, gate);
    } else if (format == UAVS_GATE_JUNIT) {
        add_junit(&text, gate);
    }
    fputs(uavs_text_of(&text), out);
    bool failed = text.failed;
    uavs_text_free(&text);
    return failed ? uavs_no_memory(err) : UAVS_OK;
}
