/* A line that says what the table is, and then the table. The line is "design", "trace", "trace 1"
 * for that sender, or else the --map of a flight log, which may be empty. */
#include <stdlib.h>
#include <string.h>

#include "api/registry.h"
#include "scenarios/designs.h"
#include "scenarios/load.h"
#include "tests/fuzz/recordings.h"
#include "tests/fuzz/scenario.h"

static const char study[] =
    "<scenario><param name='speed' dist='uniform' min='2m/s' max='9m/s'/>"
    "<param name='height' value='10m'/><param name='count' value='2'/>"
    "<param name='loss' value='5%'/><param name='model' value='x500'/>"
    "<radio id='net' loss='${loss}'/><swarm id='s' model='${model}' count='${count}' radio='net'>"
    "<plan speed='${speed}'><takeoff height='${height}'/></plan></swarm></scenario>";

static enum uavs_status adopt(struct uavs_spec *spec, const struct uavs_resource *points,
                              struct uavs_error *err)
{
    const struct uavs_registry *stock = &uavs_stock_registry;
    struct uavs_design_request request = {"csv", .stored = points, .nstored = 1};
    uint64_t replications;
    UAVS_TRY(uavs_scenario_parse(spec, "study.xml", study, stock, NULL, 0, err));
    UAVS_TRY(uavs_design_adopt(spec, stock, NULL, request, &replications, err));
    uavs_design_review(&spec->design, replications, err);
    return fuzz_try_spec(spec, FUZZ_FEW_TICKS, err);
}

static bool read_design(struct fuzz_input table)
{
    const struct uavs_resource points = {UAVS_POINTS_RESOURCE "points.csv",
                                         (const char *)table.bytes, table.size};
    struct uavs_spec spec;
    struct uavs_error err = {0};
    enum uavs_status status = adopt(&spec, &points, &err);
    uavs_spec_free(&spec);
    return fuzz_verdict(status, &err);
}

#define TRACED(attributes)                                                       \
    "<scenario><clock step='1s'/><radio id='net' trace='input' " attributes "/>" \
    "<station id='a' radio='net'/><station id='b' at='9 0 0' radio='net'/>"      \
    "<flow id='chat' from='a' to='b' every='300ms' size='9B'/></scenario>"

static bool run(struct fuzz_input input)
{
    char *line = fuzz_string(fuzz_take_line(&input));
    bool read =
        strcmp(line, "design") == 0    ? read_design(input)
        : strcmp(line, "trace") == 0   ? fuzz_try_scenario(TRACED("trace-end='repeat'"), input)
        : strcmp(line, "trace 1") == 0 ? fuzz_try_scenario(TRACED("trace-sender='1'"), input)
                                       : fuzz_read_log(input, *line ? line : NULL);
    free(line);
    return read;
}

const struct fuzz_target fuzz_csv = {"csv", .run = run};
