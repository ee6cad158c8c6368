#include "tests/support/test.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/print/escape.h"
#include "analysis/print/table.h"

struct capture {
    struct uavs_table table;
    char *text;
    size_t size;
};

static struct uavs_table *begin(struct capture *capture, enum uavs_format format)
{
    FILE *out = open_memstream(&capture->text, &capture->size);
    require(out);
    capture->table = (struct uavs_table){.out = out, .format = format};
    return &capture->table;
}

static char *end(struct capture *capture)
{
    struct uavs_error err = {0};
    assert_ok(uavs_table_finish(&capture->table, &err), &err);
    require(fclose(capture->table.out) == 0);
    return capture->text;
}

static void expect(struct capture *capture, const char *expected)
{
    char *text = end(capture);
    assert_string_equal(text, expected);
    free(text);
}

static void expect_sample(enum uavs_format format, size_t width, const char *expected)
{
    struct capture capture;
    struct uavs_table *table = begin(&capture, format);
    table->width = width;
    uavs_table_column(table, (struct uavs_heading){"flow", .key = true});
    uavs_table_column(table, (struct uavs_heading){"n", .show = UAVS_SHOW_EXACT});
    uavs_table_column(table, (struct uavs_heading){"mean_ms", .show = UAVS_SHOW_INTERVAL});
    uavs_table_text(table, "状態");
    uavs_table_number(table, 1200);
    uavs_table_estimate(table, (struct uavs_estimate){31.0 / 3, 10.1, 10.6});
    uavs_table_text(table, "é");
    uavs_table_number(table, NAN);
    uavs_table_estimate(table, (struct uavs_estimate){8, NAN, NAN});
    expect(&capture, expected);
}

TEST(programs_get_every_digit)
{
    expect_sample(UAVS_FORMAT_CSV, 0,
                  "flow,n,mean_ms,mean_ms_lo,mean_ms_hi\n"
                  "状態,1200,10.333333333333334,10.1,10.6\n"
                  "é,,8,,\n");
    expect_sample(UAVS_FORMAT_TSV, 0,
                  "flow\tn\tmean_ms\tmean_ms_lo\tmean_ms_hi\n"
                  "状態\t1200\t10.333333333333334\t10.1\t10.6\n"
                  "é\t\t8\t\t\n");
    expect_sample(UAVS_FORMAT_JSON, 0,
                  "[\n{\"flow\":\"状態\",\"n\":1200,\"mean_ms\":10.333333333333334,"
                  "\"mean_ms_lo\":10.1,\"mean_ms_hi\":10.6},\n"
                  "{\"flow\":\"é\",\"n\":null,\"mean_ms\":8,"
                  "\"mean_ms_lo\":null,\"mean_ms_hi\":null}\n]\n");
}

TEST(people_get_rounded_and_aligned_columns)
{
    expect_sample(UAVS_FORMAT_TABLE, 0,
                  "flow     n      mean_ms\n"
                  "状態  1200  10.33 ±0.27\n"
                  "é        -   8.00\n");
    expect_sample(UAVS_FORMAT_MD, 0,
                  "| flow |    n |      mean_ms |\n"
                  "| ---- | ---: | -----------: |\n"
                  "| 状態 | 1200 | 10.33 ± 0.27 |\n"
                  "| é    |      |  8.00        |\n");
    expect_sample(UAVS_FORMAT_LATEX, 0,
                  "\\begin{tabular}{lrr}\n\\toprule\n"
                  "flow &      n &         mean\\_ms \\\\\n\\midrule\n"
                  "状態 & $1200$ & $10.33 \\pm 0.27$ \\\\\n"
                  "é    &    --  &  $8.00$          \\\\\n"
                  "\\bottomrule\n\\end{tabular}\n");
}

TEST(a_narrow_terminal_gets_panels_that_repeat_the_keys)
{
    expect_sample(UAVS_FORMAT_TABLE, 20,
                  "flow     n\n状態  1200\né        -\n\n"
                  "flow      mean_ms\n状態  10.33 ±0.27\né      8.00\n");
}

static void expect_interval(struct uavs_estimate estimate, const char *expected)
{
    struct capture capture;
    struct uavs_table *table = begin(&capture, UAVS_FORMAT_TABLE);
    uavs_table_column(table, (struct uavs_heading){"x", .show = UAVS_SHOW_INTERVAL});
    uavs_table_estimate(table, estimate);
    char *text = end(&capture);
    text[strlen(text) - 1] = '\0';
    assert_string_equal(strchr(text, '\n') + 1, expected);
    free(text);
}

TEST(intervals_are_rounded_outwards)
{
    expect_interval((struct uavs_estimate){1, 0.98117, 1}, "1.000 [0.981, 1.000]");
    expect_interval((struct uavs_estimate){0.034, 0.0069, 0.1711}, "0.03 [0.00, 0.18]");
    expect_interval((struct uavs_estimate){12.3456, 11.9, NAN}, "12.35 [11.90, ?]");
    expect_interval((struct uavs_estimate){12345.6, 12000, 12700}, "12346 ±355");
    expect_interval((struct uavs_estimate){-1e-7, -0.2, 0.2}, "0.00 ±0.21");
    expect_interval((struct uavs_estimate){3, 3, 3}, "3");
}

TEST(latex_sets_both_brackets_of_an_interval_as_maths)
{
    struct capture capture;
    struct uavs_table *table = begin(&capture, UAVS_FORMAT_LATEX);
    uavs_table_column(table, (struct uavs_heading){"x", .show = UAVS_SHOW_INTERVAL});
    uavs_table_estimate(table, (struct uavs_estimate){1, 0.98117, 1});
    char *text = end(&capture);
    assert_non_null(strstr(text, "$1.000$ $[0.981, 1.000]$"));
    free(text);
}

TEST(a_table_without_rows_has_its_header)
{
    const char *expected[] = {"kind\n", "kind\n", "kind\n", "[\n]\n", "| kind |\n| ---- |\n"};
    for (size_t format = 0; format < UAVS_COUNT(expected); format++) {
        struct capture capture;
        uavs_table_column(begin(&capture, (enum uavs_format)format),
                          (struct uavs_heading){"kind", .key = true});
        expect(&capture, expected[format]);
    }
}

TEST(a_long_table_is_written_as_it_goes)
{
    enum { ROWS = 100000 };
    const enum uavs_format formats[] = {UAVS_FORMAT_TABLE, UAVS_FORMAT_CSV};
    for (size_t f = 0; f < UAVS_COUNT(formats); f++) {
        struct capture capture;
        struct uavs_table *table = begin(&capture, formats[f]);
        uavs_table_column(table, (struct uavs_heading){"n", .show = UAVS_SHOW_EXACT});
        for (int i = 0; i < ROWS; i++) {
            uavs_table_number(table, i);
        }
        assert_true(ftell(table->out) > ROWS);
        char *text = end(&capture);
        char *rest = strchr(text, '\n');
        for (int i = 0; i < ROWS; i++) {
            assert_int_equal(strtol(rest, &rest, 10), i);
        }
        assert_string_equal(rest, "\n");
        free(text);
    }
}

static void expect_escaped(void (*escape)(struct uavs_text *, const char *), const char *text,
                           const char *expected)
{
    struct uavs_text out = {0};
    escape(&out, text);
    assert_string_equal(uavs_text_of(&out), expected);
    uavs_text_free(&out);
}

TEST(text_stays_text)
{
    expect_escaped(uavs_escape_csv, "a,\"b\"\nc", "\"a,\"\"b\"\"\nc\"");
    expect_escaped(uavs_escape_csv, "=SUM(A1)", "'=SUM(A1)");
    expect_escaped(uavs_escape_csv, "-1+2", "'-1+2");
    expect_escaped(uavs_escape_csv, "-5 0 2.5", "-5 0 2.5");
    expect_escaped(uavs_escape_tsv, "@a\tb\n\\", "'@a\\tb\\n\\\\");
    expect_escaped(uavs_escape_terminal, "a\033[2J\n\xff", "a [2J \ufffd");
    expect_escaped(uavs_escape_markdown, "_a_b|<i>*", "\\_a_b\\|\\<i\\>\\*");
    expect_escaped(uavs_escape_latex, "[5%_\\x{}--", "{[}5\\%\\_\\textbackslash{}x\\{\\}{-}-");
    expect_escaped(uavs_escape_gnuplot, "a1 `b`1\"@\n", "\"a1 \\140b\\140\\061\\042\\100 \"");
}

TEST(jansson_reads_back_any_text)
{
    struct uavs_text out = {0};
    uavs_escape_json(&out, "\"q\" \\ \t\n\x01 é 🚁 \xc0\xaf \xed\xa0\x80 \xe2\x82");
    json_t *string = json_loads(uavs_text_of(&out), JSON_DECODE_ANY, NULL);
    require(string);
    assert_string_equal(json_string_value(string),
                        "\"q\" \\ \t\n\x01 é 🚁 \ufffd\ufffd \ufffd\ufffd\ufffd \ufffd\ufffd");
    json_decref(string);
    uavs_text_free(&out);
}

TEST(an_unknown_format_gets_the_nearest)
{
    struct uavs_error err = {0};
    enum uavs_format format;
    assert_int_equal(uavs_format_parse("jsn", &format, &err), UAVS_EINPUT);
    assert_message(&err, "did you mean \"json\"");
    uavs_error_free(&err);
}

TEST_MAIN(CASE(programs_get_every_digit), CASE(people_get_rounded_and_aligned_columns),
          CASE(a_narrow_terminal_gets_panels_that_repeat_the_keys),
          CASE(intervals_are_rounded_outwards),
          CASE(latex_sets_both_brackets_of_an_interval_as_maths),
          CASE(a_table_without_rows_has_its_header), CASE(a_long_table_is_written_as_it_goes),
          CASE(text_stays_text), CASE(jansson_reads_back_any_text),
          CASE(an_unknown_format_gets_the_nearest))
