/* Lines. "NAME=VALUE" is a --set and "~NAME=VALUES" a --sweep of one scenario. Any other line is
 * read as a quantity, and as the inside of ${...}. */
#include <stdlib.h>
#include <string.h>

#include "api/registry.h"
#include "model/expression.h"
#include "scenarios/load.h"
#include "study/sweep.h"
#include "tests/fuzz/scenario.h"

enum { MOST_LINES = 8, MOST_CELLS = 4 };

static const char xml[] =
    "<scenario><param name='n' value='2'/><param name='gap' value='${n * 2m}'/>"
    "<param name='pace' dist='uniform' min='2m/s' max='${gap / 1s}'/>"
    "<param name='model' dist='choice' values='x500 x500' weights='1 ${n}'/>"
    "<clock duration='9s'/><wind speed='3' turbulence='light'/><radio id='net' loss='5%'/>"
    "<station id='base' radio='net'/><swarm id='s' model='${model}' count='${n}' radio='net'>"
    "<start at='0 ${gap} 9' spacing='${gap}'/><plan speed='${pace}'>"
    "<goto at='50 0 9'/></plan></swarm>"
    "<flow id='f' from='s' to='base' every='20ms' size='60B'/></scenario>";

/* A name's value has the unit of that name, if there is one. */
static enum uavs_status look_up(void *context __attribute__((unused)), const char *name,
                                struct uavs_where where, struct uavs_quantity *value,
                                struct uavs_error *err)
{
    char text[32];
    snprintf(text, sizeof text, "3%s", strcmp(name, "x") == 0 ? "" : name);
    return uavs_quantity_parse(text, value) ? UAVS_OK : uavs_fail(err, UAVS_EINPUT, where, "none");
}

static void show(struct uavs_quantity quantity)
{
    struct uavs_unit_name unit;
    double number;
    uavs_quantity_shown(quantity, &unit);
    uavs_quantity_in(quantity, "dBm", &number);
    uavs_quantity_in(quantity, "m/s", &number);
    uavs_dimension_name(quantity.unit.dimension);
}

static bool evaluate(const char *line)
{
    struct uavs_quantity quantity;
    struct uavs_error err = {0};
    if (uavs_quantity_parse(line, &quantity)) {
        show(quantity);
    }
    struct uavs_bindings scope = {.look_up = look_up};
    if (!fuzz_verdict(uavs_evaluate(line, scope, UAVS_NOWHERE, &quantity, &err), &err)) {
        return false;
    }
    fuzz_require(isfinite(quantity.number));
    show(quantity);
    return true;
}

struct options {
    struct uavs_override sets[MOST_LINES], sweeps[MOST_LINES];
    size_t nsets, nsweeps;
};

static enum uavs_status apply(const struct options *given, struct uavs_spec *spec,
                              struct uavs_sweeps *sweeps, struct uavs_error *err)
{
    const struct uavs_registry *stock = &uavs_stock_registry;
    UAVS_TRY(
        uavs_sweeps_parse(sweeps, given->sweeps, given->nsweeps, given->sets, given->nsets, err));
    UAVS_TRY(uavs_scenario_parse(spec, "study.xml", xml, stock, given->sets, given->nsets, err));
    if (given->nsweeps > 0 && sweeps->ncells <= MOST_CELLS) {
        return uavs_sweeps_validate(sweeps, spec, stock, FUZZ_LUCK, err);
    }
    return fuzz_try_spec(spec, FUZZ_FEW_TICKS, err);
}

static bool run(struct fuzz_input input)
{
    char *lines[MOST_LINES] = {0};
    struct options given = {0};
    bool has_time = fuzz_has_time(input, 8), accepted = true;
    for (size_t i = 0; i < MOST_LINES && input.size > 0; i++) {
        char *line = lines[i] = fuzz_string(fuzz_take_line(&input));
        char *equals = line + strcspn(line, "=<>!( ");
        if (*equals != '=') {
            accepted &= evaluate(line);
            continue;
        }
        *equals = '\0';
        *(*line == '~' ? &given.sweeps[given.nsweeps++] : &given.sets[given.nsets++]) =
            (struct uavs_override){line + (*line == '~'), equals + 1};
    }
    if (given.nsets + given.nsweeps > 0 && has_time) {
        struct uavs_spec spec = {0};
        struct uavs_sweeps sweeps;
        struct uavs_error err = {0};
        accepted &= fuzz_verdict(apply(&given, &spec, &sweeps, &err), &err);
        uavs_sweeps_free(&sweeps);
        uavs_spec_free(&spec);
    }
    for (size_t i = 0; i < MOST_LINES; i++) {
        free(lines[i]);
    }
    return accepted;
}

const struct fuzz_target fuzz_expressions = {"expressions", .run = run};
