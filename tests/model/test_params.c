/* Parameters, expressions and overrides. */
#include "api/registry.h"
#include "model/patch.h"
#include "tests/support/trial.h"

TEST(expressions_give_their_values)
{
    static const char *const cases[][2] = {
        {"${1 + 2 * 3 - 4 / 8}", "6.5"},
        {"${-2^2 + 2^3^2}", "508"},
        {"${(1 + 2) * n}", "60"},
        {"${gap}", "16ms"},
        {"${ frame }", "x500"},
        {"${2 * gap + 1ms}", "0.033s"},
        {"${gap + 1}", "1.016s"},
        {"${1 / gap}", "62.5/s"},
        {"${1000B / 1Mbps}", "0.008s"},
        {"${sqrt(9m^2 + 16m^2)}", "5m"},
        {"${round(1e9 * sin(30deg))}", "500000000"},
        {"${round(atan2(1m, 1m) * 180 / pi)}", "45"},
        {"${cos(pi)} ${max(n, 3)}m ${mod(-1, 360)}", "-1 20m 359"},
        {"${5% * n}", "1"},
        {"$${n} costs $5", "${n} costs $5"},
        {"${later}", "21"},
    };
    for (size_t i = 0; i < UAVS_COUNT(cases); i++) {
        struct trial trial = {0};
        trial_open(&trial,
                   "<param name='x' value='%s'/><param name='later' value='${n + 1}'/>"
                   "<param name='n' value='20'/><param name='gap' value='16ms'/>"
                   "<param name='frame' value='x500'/>",
                   cases[i][0]);
        trial_fly(&trial, 0);
        assert_string_equal(trial.outcome.texts[0], cases[i][1]);
        trial_close(&trial);
    }
}

TEST(a_draw_is_uniform_and_ignores_other_parameters)
{
    enum { DRAWS = 2000 };
    const char *drawn =
        "<clock duration='1ms'/><param name='t' dist='uniform' min='20s' max='1min'/>";
    struct trial alone = {0}, among = {0};
    trial_open(&alone, "%s", drawn);
    trial_open(&among, "<param name='u' dist='uniform' min='20' max='60'/>%s", drawn);
    double sum = 0, squares = 0;
    for (uint32_t rep = 0; rep < DRAWS; rep++) {
        trial_fly(&alone, rep);
        trial_fly(&among, rep);
        double t = trial_metric(&alone, "t");
        assert_near(t, 40, 20);
        assert_near(trial_metric(&among, "t"), t, 0);
        assert_true(trial_metric(&among, "u") != t);
        sum += t - 40;
        squares += (t - 40) * (t - 40);
    }
    assert_near(sum / DRAWS, 0, 0.8);
    assert_near(squares / DRAWS, 40.0 * 40 / 12, 8);
    trial_close(&alone);
    trial_close(&among);
}

#define DRAWN_FLIGHT                                                              \
    "<clock duration='3s'/><swarm id='s' model='x500' count='%s'><start at='0 0 " \
    "9'/></swarm><wind speed='%s'/>"

/* The wind is state and the count is structure, and each must act as if it had been written. */
TEST(a_drawn_value_flies_like_a_written_one)
{
    static const char *const uses[][2] = {{"2", "${u}"}, {"${ceil(u)}", "1"}};
    for (size_t i = 0; i < UAVS_COUNT(uses); i++) {
        struct trial drawn = {0};
        trial_open(&drawn, "<param name='u' dist='uniform' min='1' max='9'/>" DRAWN_FLIGHT,
                   uses[i][0], uses[i][1]);
        assert_int_equal(uavs_runner_model(drawn.runner)->draws_structure, i == 1);
        for (uint32_t rep = 0; rep < 4; rep++) {
            struct trial written = {0};
            trial_fly(&drawn, rep);
            trial_open(&written, "<param name='u' value='%s'/>" DRAWN_FLIGHT,
                       drawn.outcome.texts[0], uses[i][0], uses[i][1]);
            trial_fly(&written, rep);
            assert_int_equal(drawn.outcome.fingerprint, written.outcome.fingerprint);
            trial_close(&written);
        }
        trial_close(&drawn);
    }
}

static enum uavs_status set(struct trial *trial, struct uavs_spec *spec, const char *name)
{
    return uavs_spec_patch(spec, &uavs_stock_registry, (struct uavs_override){name, "7"},
                           &trial->err);
}

TEST(overrides_find_their_place_or_say_why_not)
{
    struct trial trial = {0};
    struct uavs_spec spec;
    trial_open(&trial, "<param name='breeze' dist='uniform' min='0' max='8'/><radio id='mesh'/>"
                       "<station id='a'/><station id='b'/>");
    assert_ok(uavs_spec_branch(&spec, &trial.spec, &trial.err), &trial.err);
    assert_ok(set(&trial, &spec, "breeze"), &trial.err);
    assert_ok(set(&trial, &spec, "mesh.range"), &trial.err);
    assert_ok(set(&trial, &spec, "radio.delay"), &trial.err);
    assert_ok(set(&trial, &spec, "clock.duration"), &trial.err);
    assert_string_equal(uavs_node_text(uavs_node_child(spec.root, "param"), "value"), "7");
    assert_null(uavs_node_text(uavs_node_child(spec.root, "param"), "dist"));
    assert_string_equal(uavs_node_text(uavs_node_child(spec.root, "radio"), "range"), "7");
    assert_string_equal(uavs_node_text(uavs_node_child(spec.root, "radio"), "delay"), "7");
    assert_string_equal(uavs_node_text(uavs_node_child(spec.root, "clock"), "duration"), "7");
    assert_null(uavs_node_text(uavs_node_child(trial.spec.root, "radio"), "range"));

    static const char *const refusals[][2] = {
        {"breze", "did you mean \"breeze\"?"},    {"mesh.rnge", "did you mean \"range\"?"},
        {"msh.range", "the nearest is \"mesh\""}, {"station.at", "2 elements are called"},
        {"start.spacing", "has no <start>"},      {"rate.period", "add <module id=\"rate\"/>"},
        {"x500.mass", "x500 is built in"},        {"mesh.id", "has no attribute \"id\" to set"},
    };
    for (size_t i = 0; i < UAVS_COUNT(refusals); i++) {
        assert_int_equal(set(&trial, &spec, refusals[i][0]), UAVS_EINPUT);
        assert_message(&trial.err, refusals[i][1]);
    }
    uavs_spec_free(&spec);
    trial_close(&trial);
}

TEST_MAIN(CASE(expressions_give_their_values), CASE(a_draw_is_uniform_and_ignores_other_parameters),
          CASE(a_drawn_value_flies_like_a_written_one),
          CASE(overrides_find_their_place_or_say_why_not))
