/* Generation, synchronisation, scores and surprises, on tracks whose answers are known. */
#include "tests/support/replay.h"
#include "twin/records.h"

#define FLEET "<twin id='fleet' model='x500'/>"

static struct uavs_vec3 eastward(double t)
{
    return (struct uavs_vec3){5 * t, 0, 20};
}

static struct uavs_vec3 abreast(double t)
{
    return (struct uavs_vec3){5 * t, 30, 20};
}

/* It meets `eastward` at 20 s. */
static struct uavs_vec3 northward(double t)
{
    return (struct uavs_vec3){100, 5 * (t - 20), 20};
}

static struct uavs_vec3 speeding_up(double t)
{
    return (struct uavs_vec3){0.1 * t * t, 0, 20};
}

static struct uavs_vec3 falling(double t)
{
    double fallen_s = uavs_max(t - 20, 0);
    return (struct uavs_vec3){5 * t, 0, 100 - UAVS_GRAVITY_MPS2 * fallen_s * fallen_s / 2};
}

static struct uavs_vec3 parked(double t)
{
    (void)t;
    return (struct uavs_vec3){0};
}

/* The rows of one record. */
struct rows {
    const struct uavs_record_type *type;
    const struct uavs_layout *layout;
    struct uavs_arena *arena;
    struct row {
        double time_s;
        char label; /* its first letter */
        double values[32];
    } * list;
    size_t count;
};

static void keep_row(void *context, size_t record, int64_t time_ns, const char *label,
                     const double *values)
{
    struct rows *rows = context;
    if (rows->layout->records[record] == rows->type) {
        struct row *row = UAVS_APPEND(rows->arena, rows->list, rows->count);
        require(row && rows->type->nfields <= UAVS_COUNT(row->values));
        *row = (struct row){.time_s = uavs_seconds(time_ns), .label = *label};
        memcpy(row->values, values, rows->type->nfields * sizeof *values);
    }
}

static struct rows rows_of(struct replay *replay, const struct uavs_record_type *type)
{
    struct trial *trial = &replay->trial;
    struct rows rows = {type, &uavs_runner_model(trial->runner)->layout, .arena = &trial->arena};
    struct uavs_observer observer = {&rows, .record = keep_row, .measures = type->measured};
    assert_ok(uavs_runner_fly(trial->runner, (struct uavs_luck){.seed = 1}, &observer,
                              &trial->outcome, &trial->err),
              &trial->err);
    require(rows.count > 0);
    return rows;
}

static void fly(struct replay *replay, const char *inside)
{
    replay_open(replay, inside);
    trial_fly(&replay->trial, 0);
}

TEST(a_first_report_generates_a_twin_at_its_exact_time)
{
    struct replay replay = {0};
    replay_add(&replay, "a", eastward, 0, 10, 1);
    replay_add(&replay, "b", abreast, 3.004, 9.5, 1);
    fly(&replay, FLEET);
    assert_int_equal(replay_count(&replay, "0.000 a generate x500"), 1);
    assert_int_equal(replay_count(&replay, "3.004 b generate x500"), 1);
    assert_near(trial_metric(&replay.trial, "fleet.distance_m"), (50 + 30) / 2.0, 1e-6);
    assert_near(trial_metric(&replay.trial, "min_separation_m"), 30, 0.1);
    assert_int_equal(replay_count(&replay, "surprise"), 0);
    trial_close(&replay.trial);
}

TEST(airframes_match_by_id_type_or_size_or_else_with_a_warning)
{
    struct replay replay = {0};
    replay_add(&replay, "Iris-2", eastward, 0, 1, 1);
    replay_add(&replay, "b", abreast, 0, 1, 1)->product = "our x500-heavy";
    replay_add(&replay, "c", northward, 0, 1, 1)->rotors = 8;
    replay_add(&replay, "d", falling, 0, 1, 1)->mass_kg = 0.45;
    replay_add(&replay, "Osiris", parked, 0, 1, 1)->mass_kg = 80;
    fly(&replay, "<twin id='fleet'/><airframe id='x500-heavy' base='x500' mass='2.5'/>");
    assert_int_equal(replay_count(&replay, "Iris-2 generate iris, matched by id"), 1);
    assert_int_equal(replay_count(&replay, "b generate x500-heavy, matched by type"), 1);
    assert_int_equal(replay_count(&replay, "c generate octocopter, matched by type"), 1);
    assert_int_equal(replay_count(&replay, "d generate hummingbird, matched by size"), 1);
    assert_message(&replay.trial.err,
                   "matches vehicle Osiris by id, type or size, so x500 is used");
    assert_int_equal(replay.trial.err.warnings, 1);
    trial_close(&replay.trial);
}

TEST(mistakes_are_named)
{
    static const char *const cases[][2] = {
        {"<twin id='f' model='irs'/>", "\"irs\" is no airframe; did you mean"},
        {"<twin id='f' priority='b'/>", "the logs have no vehicle \"b\""},
        {"<twin id='f'><module id='sync' kind='pad'/></twin>", "needs its stock sync module"},
        {"<station id='s'><module id='c' kind='course'/></station>", "has no log to follow"},
    };
    for (size_t i = 0; i < UAVS_COUNT(cases); i++) {
        struct replay replay = {0};
        replay_add(&replay, "a", eastward, 0, 1, 1);
        assert_int_equal(replay_try(&replay, cases[i][0]), UAVS_EINPUT);
        assert_message(&replay.trial.err, cases[i][1]);
        trial_close(&replay.trial);
    }
}

TEST(simultaneous_reports_go_by_priority_and_then_by_the_time_waited)
{
    struct replay replay = {0};
    replay_add(&replay, "a", eastward, 0, 2, 1);
    replay_add(&replay, "b", abreast, 0, 2, 2);
    replay_add(&replay, "c", northward, 0, 2, 1);
    replay_open(&replay, "<twin id='fleet' model='x500' priority='c'/>");
    struct rows rows = rows_of(&replay, &uavs_timing_record);
    char order[16] = "";
    for (size_t i = 0; i < rows.count; i++) {
        if (rows.list[i].values[UAVS_TIMING_STAGE] != UAVS_STAGE_PREDICT) {
            order[strlen(order)] = rows.list[i].label;
        }
    }
    assert_string_equal(order, "cab"
                               "ca"
                               "cba");
    uint64_t timed = replay.trial.outcome.fingerprint;
    trial_fly(&replay.trial, 0);
    assert_int_equal(replay.trial.outcome.fingerprint, timed);
    trial_close(&replay.trial);
}

static double radius_at(struct replay *replay, double time_s)
{
    trial_run_to(&replay->trial, time_s);
    struct uavs_self body = trial_self(&replay->trial, "fleet", 0, "body");
    return trial_get(&body, "radius");
}

TEST(a_silent_twin_is_lost_grows_and_rejoins)
{
    struct replay replay = {0};
    replay_cut(replay_add(&replay, "a", eastward, 0, 30, 0.5), 10, 20);
    fly(&replay, "<twin id='fleet' model='x500' lost-after='3s'/>");
    assert_int_equal(replay_count(&replay, "13.000 a lost silent for 3 s"), 1);
    assert_int_equal(replay_count(&replay, "20.000 a rejoin after 10.0 s"), 1);
    assert_near(trial_metric(&replay.trial, "fleet.lost"), 0, 0);

    trial_start(&replay.trial, 0);
    double own_m = radius_at(&replay, 12.9);
    double early_m = radius_at(&replay, 14);
    assert_near(own_m, 0.246 + 0.127, 1e-9);
    assert_true(early_m > own_m && radius_at(&replay, 19) > early_m);
    trial_measure(&replay.trial);
    assert_near(trial_metric(&replay.trial, "fleet.lost"), 1, 0);
    assert_near(radius_at(&replay, 21), own_m, 0);
    trial_close(&replay.trial);
}

TEST(a_lost_twin_is_in_the_way_of_others)
{
    struct replay replay = {0};
    replay_add(&replay, "a", eastward, 0, 12, 0.5);
    replay_add(&replay, "b", northward, 0, 30, 0.5);
    fly(&replay, FLEET);
    assert_int_equal(replay_count(&replay, "b surprise conflict"), 1);
    assert_true(trial_metric(&replay.trial, "collisions") >= 1);
    assert_near(trial_metric(&replay.trial, "fleet.lost"), 1, 0);
    trial_close(&replay.trial);
}

/* With x = a t^2 / 2, the velocity over the last s seconds errs by a h (h + s) / 2 after h. */
TEST(the_naive_errors_are_those_of_the_formula)
{
    struct replay replay = {0};
    replay_add(&replay, "a", speeding_up, 0, 20, 0.25);
    replay_open(&replay, FLEET);
    struct rows scores = rows_of(&replay, &uavs_scores_record);
    struct rows predictions = rows_of(&replay, &uavs_predictions_record);
    assert_int_equal(scores.count, (79 - 4) + (79 - 8) + (79 - 20));
    for (const struct row *score = scores.list; score < scores.list + scores.count; score++) {
        double h = score->values[UAVS_SCORE_HORIZON], from_s = score->time_s - h;
        const struct row *made = &predictions.list[(size_t)(from_s / 0.25) * 3 + (h > 1) + (h > 2)];
        const double *at = &made->values[UAVS_PREDICTED_X];
        double error_m = uavs_length(
            uavs_sub(speeding_up(score->time_s), (struct uavs_vec3){at[0], at[1], at[2]}));
        assert_near(score->values[UAVS_SCORE_CV_ERROR], 0.2 * h * (h + 0.5) / 2, 1e-9);
        assert_near(score->values[UAVS_SCORE_HOLD_ERROR], 0.1 * h * (h + 2 * from_s), 1e-9);
        assert_near(score->values[UAVS_SCORE_ERROR], error_m, 1e-9);
        assert_near(score->values[UAVS_SCORE_COVERED],
                    error_m <= made->values[UAVS_PREDICTED_RADIUS], 0);
    }
    trial_close(&replay.trial);
}

TEST(nothing_is_scored_on_the_ground_or_over_a_gap_or_a_break)
{
    struct replay replay = {0};
    struct uavs_track *track = replay_add(&replay, "a", eastward, 0, 40, 1);
    replay_add(&replay, "b", parked, 0, 40, 1);
    track->reports[30].broken = true;
    replay_cut(track, 10, 13);
    replay_open(&replay, FLEET);
    struct rows scores = rows_of(&replay, &uavs_scores_record);
    size_t count = 0;
    for (size_t i = 0; i < scores.count; i++) {
        assert_int_equal(scores.list[i].label, 'a');
        count += scores.list[i].values[UAVS_SCORE_HORIZON] == 5;
    }
    assert_int_equal(count, 5 + 11 + 5); /* from 1 to 5 s, 14 to 24 s and 31 to 35 s */
    trial_close(&replay.trial);
}

TEST(a_conflict_is_flagged_once_and_before_it_comes)
{
    struct replay replay = {0};
    replay_add(&replay, "a", eastward, 0, 30, 0.2);
    replay_add(&replay, "b", northward, 0, 30, 0.2);
    fly(&replay, FLEET "<obstacle id='mast' at='60 0 20' radius='2'/>");
    const char *events = uavs_text_of(&replay.trial.events);
    assert_int_equal(replay_count(&replay, "b surprise conflict"), 1);
    assert_int_equal(replay_count(&replay, "from mast"), 1);
    assert_true(strstr(events, "b surprise conflict") < strstr(events, "b collision with a"));
    assert_near(trial_metric(&replay.trial, "collisions"), 2, 0);
    assert_near(trial_metric(&replay.trial, "fleet.lost"), 0, 0); /* The logs go on. */
    trial_close(&replay.trial);
}

TEST(so_are_a_geofence_a_low_battery_and_a_fall)
{
    struct replay replay = {0};
    struct uavs_track *track = replay_add(&replay, "a", falling, 0, 24, 0.1);
    struct uavs_logged_event said = {uavs_ns(2.5), "status", "100% sure"};
    track->events = &said;
    track->nevents = 1;
    for (size_t i = 0; i < track->nreports; i++) {
        track->reports[i].battery = 0.5005 - 0.001 * (double)i;
    }
    fly(&replay, "<twin id='fleet' model='x500' reserve='40%'/><geofence id='yard' radius='60'/>");
    const char *events = uavs_text_of(&replay.trial.events);
    assert_int_equal(replay_count(&replay, "surprise"), 3);
    assert_true(strstr(events, "surprise geofence: it will break yard") < strstr(events, "10.100"));
    assert_int_equal(replay_count(&replay, "10.100 a surprise battery"), 1);
    assert_true(strstr(events, "surprise fault") > strstr(events, "breach"));
    assert_int_equal(replay_count(&replay, "2.500 a status 100% sure"), 1);
    trial_close(&replay.trial);
}

TEST(twins_carry_a_radio)
{
    struct replay replay = {0};
    replay_add(&replay, "a", eastward, 0, 40, 1);
    fly(&replay, "<twin id='fleet' model='x500' radio='r'/><radio id='r' range='100'/>"
                 "<station id='base' at='0 0 20' radio='r'/>"
                 "<flow id='up' from='fleet' to='base' every='1s' size='50B'/>");
    assert_near(trial_metric(&replay.trial, "up.sent"), 40, 1);
    assert_near(trial_metric(&replay.trial, "up.delivered"), 20, 1);
    trial_close(&replay.trial);
}

TEST(a_saved_fit_is_an_airframe_that_hovers_as_long_as_its_match)
{
    struct replay replay = {0};
    replay_add(&replay, "a", parked, 0, 25, 1);
    replay_open(&replay, "<twin id='fleet' model='iris'/>");
    struct rows fits = rows_of(&replay, &uavs_fits_record);
    assert_int_equal(fits.count, 4);
    struct uavs_text xml = {0};
    uavs_fit_write_airframe(&xml, "fitted", fits.list[3].values);
    assert_null(strstr(uavs_text_of(&xml), "measured"));

    struct trial trial = {0};
    trial_open(&trial,
               "%s<clock duration='96s'/><swarm id='s' model='fitted'><start at='0 0 9'/></swarm>",
               uavs_text_of(&xml));
    trial_fly(&trial, 0);
    assert_int_equal(trial.err.count, 0);
    assert_near(trial_metric(&trial, "s.reserve"), 1 - 96.0 / (16 * 60), 0.002);
    trial_close(&trial);
    uavs_text_free(&xml);
    trial_close(&replay.trial);
}

TEST_MAIN(CASE(a_first_report_generates_a_twin_at_its_exact_time),
          CASE(airframes_match_by_id_type_or_size_or_else_with_a_warning), CASE(mistakes_are_named),
          CASE(simultaneous_reports_go_by_priority_and_then_by_the_time_waited),
          CASE(a_silent_twin_is_lost_grows_and_rejoins), CASE(a_lost_twin_is_in_the_way_of_others),
          CASE(the_naive_errors_are_those_of_the_formula),
          CASE(nothing_is_scored_on_the_ground_or_over_a_gap_or_a_break),
          CASE(a_conflict_is_flagged_once_and_before_it_comes),
          CASE(so_are_a_geofence_a_low_battery_and_a_fall), CASE(twins_carry_a_radio),
          CASE(a_saved_fit_is_an_airframe_that_hovers_as_long_as_its_match))
