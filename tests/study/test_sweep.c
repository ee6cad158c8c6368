/* Sweeps: their values, their cells, and the order in which runs are flown. */
#include <string.h>

#include "api/registry.h"
#include "scenarios/load.h"
#include "study/pilot.h"
#include "tests/support/test.h"

static void assert_values(const char *given, const char *expected)
{
    struct uavs_error err = {0};
    struct uavs_sweeps sweeps;
    assert_ok(uavs_sweeps_parse(&sweeps, &(struct uavs_override){"x", given}, 1, NULL, 0, &err),
              &err);
    struct uavs_text values = {0};
    for (size_t cell = 0; cell < sweeps.ncells; cell++) {
        uavs_text_printf(&values, "%s%s", cell > 0 ? "|" : "", sweeps.swept[0].texts[cell]);
    }
    assert_string_equal(uavs_text_of(&values), expected);
    uavs_text_free(&values);
    uavs_sweeps_free(&sweeps);
}

static void assert_refused(const struct uavs_override *given, size_t count, const char *words)
{
    struct uavs_error err = {0};
    struct uavs_sweeps sweeps;
    struct uavs_override set = {"fixed", "1"};
    assert_int_equal(uavs_sweeps_parse(&sweeps, given, count, &set, 1, &err), UAVS_EINPUT);
    assert_message(&err, words);
    uavs_error_free(&err);
    uavs_sweeps_free(&sweeps);
}

TEST(a_range_is_counted_in_decimal)
{
    assert_values("0.046:0.054:0.002", "0.046|0.048|0.05|0.052|0.054");
    assert_values("0.1:0.3:0.1", "0.1|0.2|0.3");
    assert_values("-0.3:0.1:0.1", "-0.3|-0.2|-0.1|0|0.1");
    assert_values("1:10:4", "1|5|9");
    assert_values("30:10:-10", "30|20|10");
    assert_values("7:7:1", "7");
    assert_values("1e-9:3e-9:1e-9", "1e-09|2e-09|3e-09");
    assert_values("1e6:2e6:5e5", "1000000|1500000|2000000");
}

TEST(a_range_takes_its_finest_unit)
{
    assert_values("500ms:2s:0.5s", "500ms|1000ms|1500ms|2000ms");
    assert_values("0:10%:5%", "0%|5%|10%");
    assert_values("1 m/s : 2 m/s : 1 m/s", "1m/s|2m/s");
    assert_values("0.5min:1.1min:18s", "30s|48s|66s");
}

TEST(a_list_holds_any_text)
{
    assert_values("x500, iris", "x500|iris");
    assert_values("0 0 2,10 0 2", "0 0 2|10 0 2");
    assert_values("${max(a, 1)},2", "${max(a, 1)}|2");
    assert_values("5", "5");
}

TEST(bad_values_are_refused)
{
    const struct uavs_override cases[] = {
        {"1:2", "three numbers"},          {"1:2:3:4", "three numbers"},
        {"nan:2:1", "three numbers"},      {"1:2:0", "step is zero"},
        {"2:1:1", "leads away"},           {"10:20:5ms", "only some"},
        {"1m:2s:1s", "do not agree"},      {"1:2:1e-30", "more than 15 digits"},
        {"0:1:1e-9", "1000000001 values"}, {"", "value 1 is empty"},
        {"1,,2", "value 2 is empty"},      {"1,2,", "value 3 is empty"},
        {"1s,1000ms", "1000ms repeats"},   {"a,b,a", "a repeats"},
        {"1s,2m", "2m is not in s"},
    };
    for (size_t i = 0; i < UAVS_COUNT(cases); i++) {
        assert_refused(&(struct uavs_override){"x", cases[i].name}, 1, cases[i].value);
    }
    assert_refused((struct uavs_override[]){{"x", "1"}, {"x", "2"}}, 2, "swept twice");
    assert_refused(&(struct uavs_override){"fixed", "1,2"}, 1, "--set also gives fixed");
    assert_refused((struct uavs_override[]){{"x", "1:1000:1"}, {"y", "1:101:1"}}, 2,
                   "101000 cells");
}

TEST(sweeps_multiply_and_the_last_changes_fastest)
{
    struct uavs_error err = {0};
    struct uavs_sweeps sweeps;
    const struct uavs_override given[] = {{"model", "x500,iris"}, {"gap", "0,16ms,1min"}};
    assert_ok(uavs_sweeps_parse(&sweeps, given, 2, NULL, 0, &err), &err);
    require(sweeps.ncells == 6 && sweeps.nswept == 2);
    assert_null(sweeps.swept[0].numbers);
    assert_string_equal(sweeps.swept[0].texts[2], "x500");
    assert_string_equal(sweeps.swept[0].texts[3], "iris");
    assert_string_equal(sweeps.swept[1].unit, "s");
    const double seconds[] = {0, 0.016, 60, 0, 0.016, 60};
    assert_memory_equal(sweeps.swept[1].numbers, seconds, sizeof seconds);
    uavs_sweeps_free(&sweeps);
}

static void validate(const char *name, const char *values, struct uavs_error *err)
{
    static const char xml[] = "<scenario version='1' name='link' seed='${seed}'>\n"
                              "<param name='loss' value='0'/><param name='seed' value='1'/>\n"
                              "<clock step='10ms' duration='1s'/>\n"
                              "<radio id='air' range='1km' rate='1Mbps' loss='${loss}'/>\n"
                              "</scenario>";
    struct uavs_spec spec = {0};
    struct uavs_sweeps sweeps;
    assert_ok(uavs_scenario_parse(&spec, "link.xml", xml, &uavs_stock_registry, NULL, 0, err), err);
    assert_ok(uavs_sweeps_parse(&sweeps, &(struct uavs_override){name, values}, 1, NULL, 0, err),
              err);
    enum uavs_status status =
        uavs_sweeps_validate(&sweeps, &spec, &uavs_stock_registry, (struct uavs_luck){0}, err);
    assert_int_equal(status == UAVS_OK, err->errors == 0);
    uavs_sweeps_free(&sweeps);
    uavs_spec_free(&spec);
}

TEST(an_error_names_its_cell_unless_all_have_it)
{
    struct uavs_error err = {0};
    validate("loss", "0,0.5,1", &err);
    assert_int_equal(err.count, 0);

    validate("loss", "0,2,0.5", &err);
    require(err.count == 1);
    assert_int_equal(err.messages[0].line, 4);
    assert_message(&err, "(in the cell loss=2)");
    uavs_error_free(&err);

    validate("los", "0,0.5", &err);
    require(err.count == 1);
    assert_message(&err, "\"loss\"");
    assert_null(strstr(err.messages[0].text, "in the cell"));
    uavs_error_free(&err);

    validate("seed", "1,2,3", &err);
    assert_message(&err, "cannot sweep the seed");
    assert_message(&err, "(in the cell seed=2, and 1 more)");
    uavs_error_free(&err);
}

TEST(each_run_has_one_turn_and_each_band_comes_once)
{
    enum { REPLICATIONS = 5, FIRST = 3, MOST_CELLS = 3 * UAVS_BAND_CELLS + 1 };
    for (size_t ncells = 1; ncells <= MOST_CELLS; ncells++) {
        struct uavs_provenance study = {
            .ncells = ncells, .first_replication = FIRST, .replications = REPLICATIONS};
        bool flown[REPLICATIONS * MOST_CELLS] = {0};
        size_t band = 0;
        for (uint64_t turn = 0; turn < REPLICATIONS * ncells; turn++) {
            uint64_t place = uavs_run_in_turn(&study, turn) - FIRST * ncells;
            require(place < REPLICATIONS * ncells && !flown[place]);
            flown[place] = true;
            assert_true(place % ncells / UAVS_BAND_CELLS >= band);
            band = place % ncells / UAVS_BAND_CELLS;
        }
    }
}

TEST_MAIN(CASE(a_range_is_counted_in_decimal), CASE(a_range_takes_its_finest_unit),
          CASE(a_list_holds_any_text), CASE(bad_values_are_refused),
          CASE(sweeps_multiply_and_the_last_changes_fastest),
          CASE(an_error_names_its_cell_unless_all_have_it),
          CASE(each_run_has_one_turn_and_each_band_comes_once))
