/* A kind that only this test knows takes the place of the position controller. */
#include "scenarios/describe.h"
#include "tests/support/trial.h"

enum { THRUST, STRETCH, STIFFNESS, MASS, POSITION, VELOCITY, TARGET };

static const struct uavs_field fields[] = {
    [THRUST] = {"thrust", "wanted, over the mass", .role = UAVS_OUTPUT, .unit = "m/s^2",
                .width = 3},
    [STRETCH] = {"stretch", "the distance to the target", .role = UAVS_OUTPUT, .unit = "m"},
    [STIFFNESS] = {"stiffness", "of the spring", .role = UAVS_PARAMETER, .unit = "N/m",
                   .fallback = "1"},
    [MASS] = {"mass", "from the airframe", .role = UAVS_PARAMETER, .unit = "kg", .required = true},
    [POSITION] = {"position", "the vehicle's", .role = UAVS_INPUT, .unit = "m", .width = 3},
    [VELOCITY] = {"velocity", "the vehicle's", .role = UAVS_INPUT, .unit = "m/s", .width = 3},
    [TARGET] = {"anchor", "the spring's other end", .role = UAVS_INPUT, .unit = "m", .width = 3,
                .required = true},
};

static void pull(const struct uavs_self *self)
{
    double rate2 = uavs_get(self, STIFFNESS) / uavs_get(self, MASS);
    struct uavs_vec3 stretch = uavs_sub(uavs_get3(self, TARGET), uavs_get3(self, POSITION));
    struct uavs_vec3 thrust = uavs_sub(uavs_scale(stretch, rate2),
                                       uavs_scale(uavs_get3(self, VELOCITY), 2 * sqrt(rate2)));
    thrust.z += UAVS_GRAVITY_MPS2;
    uavs_put3(self, THRUST, thrust);
    uavs_put(self, STRETCH, uavs_length(stretch));
}

static void update(const struct uavs_batch *batch)
{
    UAVS_EACH (self, batch) {
        pull(&self);
    }
}

static const struct uavs_kind spring = {"spring", "a critically damped spring", UAVS_FIELDS(fields),
                                        .start = pull, .update = update};

static void open_flight(struct trial *trial)
{
    trial_add_kinds(trial, (const struct uavs_kind *[]){&spring}, 1);
    trial_open(trial, "<clock duration='40s'/><wind speed='5' from='270'/>"
                      "<airframe id='plain' base='x500' rotor-drag='0' body-drag='0.02'/>"
                      "<capability id='sprung'><module id='position' kind='spring' stiffness='2'/>"
                      "<connect from='arbiter.position' to='position.anchor'/></capability>"
                      "<swarm id='s' count='2' model='plain' capabilities='sprung'>"
                      "<start at='0 0 10'/><plan><goto at='0 20 10'/></plan></swarm>"
                      "<trace fields='position.stretch'/>");
}

struct last_row {
    size_t stretch_column;
    double y_m, stretch_m;
};

static void keep_row(void *context, int64_t time_ns, const char *vehicle, const double *values)
{
    struct last_row *row = context;
    if (time_ns > 0 && strcmp(vehicle, "s.1") == 0) {
        row->y_m = values[1];
        row->stretch_m = values[row->stretch_column];
    }
}

/* Unlike the stock controller it has no integral, so the wind holds it at drag over stiffness. */
TEST(it_flies_the_vehicle_and_is_traced)
{
    struct trial trial = {0};
    open_flight(&trial);
    const struct uavs_layout *layout = &uavs_runner_model(trial.runner)->layout;
    struct last_row row = {.stretch_column = layout->ntrace - 1};
    assert_string_equal(layout->trace[row.stretch_column].name, "position.stretch_m");
    struct uavs_observer observer = {&row, .sample = keep_row};
    assert_ok(
        uavs_runner_fly(trial.runner, (struct uavs_luck){0}, &observer, &trial.outcome, &trial.err),
        &trial.err);
    assert_near(row.y_m, 20, 1e-3);
    assert_near(row.stretch_m, 0.02 * 5 * 5 / 2, 1e-3);
    assert_near(trial_metric(&trial, "s.completed"), 1, 0);
    trial_close(&trial);
}

TEST(it_is_described_and_validated)
{
    struct trial trial = {0};
    open_flight(&trial);
    struct uavs_text text = {0};
    assert_ok(uavs_describe(trial.registry, "spring", &text, &trial.err), &trial.err);
    assert_non_null(strstr(uavs_text_of(&text), "a critically damped spring"));
    assert_non_null(strstr(uavs_text_of(&text), "the spring's other end"));
    uavs_text_clear(&text);
    assert_ok(uavs_schema_write(trial.registry, &text, &trial.err), &trial.err);
    assert_non_null(strstr(uavs_text_of(&text), "\"stiffness\""));
    uavs_text_free(&text);
    trial_close(&trial);

    trial_add_kinds(&trial, (const struct uavs_kind *[]){&spring}, 1);
    trial_try(
        &trial,
        "<swarm id='s' model='x500'><module id='position' kind='spring' stifness='2'/></swarm>");
    assert_message(&trial.err, "did you mean \"stiffness\"?");
    trial_close(&trial);
}

TEST_MAIN(CASE(it_flies_the_vehicle_and_is_traced), CASE(it_is_described_and_validated))
