#include "tests/fuzz/scenario.h"

#include <string.h>

#include "api/registry.h"
#include "engine/step.h"
#include "scenarios/loader.h"
#include "store/bulk.h"

enum uavs_status fuzz_step(struct uavs_state *state, int ticks, struct uavs_error *err)
{
    for (int i = 0; i < ticks; i++) {
        UAVS_TRY(uavs_step(state, err));
    }
    return uavs_state_check(state, err);
}

static bool is_small(const struct uavs_graph *graph)
{
    const size_t most_entities = 100;
    size_t entities = 0;
    for (size_t i = 0; i < graph->nsystems; i++) {
        entities += graph->systems[i]->count;
    }
    return entities <= most_entities && graph->tick_ns <= UAVS_NS_PER_S;
}

enum uavs_status fuzz_try_spec(const struct uavs_spec *spec, int ticks, struct uavs_error *err)
{
    struct uavs_runner *runner = NULL;
    struct uavs_state *state = NULL;
    enum uavs_status status = uavs_runner_open(&runner, spec, &uavs_stock_registry, FUZZ_LUCK, err);
    if (status == UAVS_OK && is_small(&uavs_runner_model(runner)->graph)) {
        status = uavs_runner_start(runner, FUZZ_LUCK, &state, err);
        status = status == UAVS_OK ? fuzz_step(state, ticks, err) : status;
    }
    uavs_runner_free(runner);
    return status;
}

bool fuzz_try_named(const char *xml, const char *name, struct fuzz_input contents)
{
    char map[FUZZ_NAME_BYTES + sizeof UAVS_MAP_RESOURCE];
    snprintf(map, sizeof map, UAVS_MAP_RESOURCE "%s", name);
    const struct uavs_resource files[] = {
        {UAVS_SCENARIO_RESOURCE, xml, strlen(xml)},
        {name, (const char *)contents.bytes, contents.size},
        {map, (const char *)contents.bytes, contents.size},
    };
    struct uavs_spec spec;
    struct uavs_error err = {0};
    enum uavs_status status =
        uavs_scenario_recall(&spec, files, UAVS_COUNT(files), &uavs_stock_registry, NULL, 0, &err);
    status = status == UAVS_OK ? fuzz_try_spec(&spec, FUZZ_FEW_TICKS, &err) : status;
    uavs_spec_free(&spec);
    return fuzz_verdict(status, &err);
}

bool fuzz_try_scenario(const char *xml, struct fuzz_input contents)
{
    return fuzz_try_named(xml, "input", contents);
}

struct uavs_runner *fuzz_runner(struct fuzz_stage *stage)
{
    const struct uavs_registry *stock = &uavs_stock_registry;
    struct uavs_error err = {0};
    if (!stage->runner) {
        fuzz_require(fuzz_verdict(
            uavs_scenario_parse(&stage->spec, "stage.xml", stage->xml, stock, NULL, 0, &err),
            &err));
        fuzz_require(fuzz_verdict(
            uavs_runner_open(&stage->runner, &stage->spec, stock, FUZZ_LUCK, &err), &err));
    }
    return stage->runner;
}

struct uavs_state *fuzz_start(struct fuzz_stage *stage)
{
    struct uavs_state *state = NULL;
    struct uavs_error err = {0};
    fuzz_require(
        fuzz_verdict(uavs_runner_start(fuzz_runner(stage), FUZZ_LUCK, &state, &err), &err));
    return state;
}
