/* Modules' periods, and the flat list of calls that makes one tick. */
#include <string.h>

#include "base/maths.h"
#include "base/text.h"
#include "engine/link.h"

static struct uavs_digits in_ms(int64_t time_ns)
{
    return uavs_digits((double)time_ns / 1e6);
}

int64_t uavs_fit_period(int64_t most_ns, int64_t substep_ns, int64_t tick_ns)
{
    if (most_ns >= tick_ns) {
        return most_ns - most_ns % tick_ns;
    }
    int64_t period_ns = most_ns - most_ns % substep_ns;
    while (period_ns > substep_ns && tick_ns % period_ns != 0) {
        period_ns -= substep_ns;
    }
    return period_ns > substep_ns ? period_ns : substep_ns;
}

enum uavs_status uavs_link_periods(const struct uavs_graph *graph, struct uavs_system *system,
                                   struct uavs_error *err)
{
    int64_t tick_ns = graph->tick_ns;
    if (system->substep_ns == 0) {
        system->substep_ns = tick_ns;
    }
    if (tick_ns / system->substep_ns > UAVS_MOST_SUBSTEPS) {
        return uavs_fail(err, UAVS_EINPUT, system->where,
                         "%s would take more than %d sub-steps of %s ms in each step; shorten the "
                         "clock's step",
                         system->name, UAVS_MOST_SUBSTEPS, in_ms(system->substep_ns).text);
    }
    enum uavs_status status = UAVS_OK;
    for (size_t i = 0; i < system->nmodules; i++) {
        struct uavs_module *module = system->modules[i];
        int64_t asked_ns = module->period_ns;
        module->period_ns = uavs_fit_period(asked_ns ? asked_ns : uavs_ns(module->kind->period_s),
                                            system->substep_ns, tick_ns);
        module->period_s = uavs_seconds(module->period_ns);
        if (asked_ns && asked_ns != module->period_ns) {
            status = uavs_fail(err, UAVS_EINPUT, module->where,
                               "module %s cannot have a period of %s ms with a step of %s ms and "
                               "sub-steps of %s ms; use whole steps, or whole sub-steps that "
                               "divide the step, such as %s ms",
                               module->id, in_ms(asked_ns).text, in_ms(tick_ns).text,
                               in_ms(system->substep_ns).text, in_ms(module->period_ns).text);
        }
    }
    return status;
}

static bool add_step(struct uavs_graph *graph, const struct uavs_module *module, int64_t after_ns)
{
    struct uavs_step *step = UAVS_APPEND(&graph->arena, graph->schedule, graph->nsteps);
    if (step) {
        bool slow = module && module->period_ns > graph->tick_ns;
        *step = (struct uavs_step){.modules = {module},
                                   .after_ns = {after_ns},
                                   .nmodules = module != NULL,
                                   .every = slow ? module->period_ns / graph->tick_ns : 1};
    }
    return step != NULL;
}

static bool add_substep(struct uavs_graph *graph, const struct uavs_system *system,
                        int64_t after_ns)
{
    if (system->ndelays > 0 && !add_step(graph, NULL, after_ns)) {
        return false;
    }
    for (size_t i = 0; i < system->nmodules; i++) {
        const struct uavs_module *module = system->modules[i];
        bool due = after_ns == graph->tick_ns || after_ns % module->period_ns == 0;
        if (due && module->kind->update && !add_step(graph, module, after_ns)) {
            return false;
        }
    }
    return true;
}

/* How many of the steps, from the first, go round one module of each of the fusion's kinds. */
static size_t count_turns(const struct uavs_fusion *fusion, const struct uavs_step *steps,
                          size_t nsteps)
{
    size_t i = 0;
    while (i < nsteps && steps[i].nmodules > 0 && steps[i].every == 1 &&
           steps[i].modules[0]->kind == fusion->kinds[i % fusion->nkinds] &&
           steps[i].modules[0] == steps[i % fusion->nkinds].modules[0]) {
        i++;
    }
    return i;
}

/* The step that stands in for the first of these; its `nupdates` is 0 if the fusion takes none. */
static struct uavs_step merge(const struct uavs_fusion *fusion, const struct uavs_step *steps,
                              size_t nsteps)
{
    struct uavs_step step = {.fusion = fusion, .every = 1};
    size_t turns = count_turns(fusion, steps, nsteps);
    for (size_t i = 0; i < turns && i < fusion->nkinds; i++) {
        step.modules[i] = steps[i].modules[0];
        step.after_ns[i] = steps[i].after_ns[0];
    }
    step.nupdates = turns > 0 ? fusion->takes(step.modules, turns) : 0;
    step.nmodules = step.nupdates < fusion->nkinds ? step.nupdates : fusion->nkinds;
    return step;
}

/* Merges the steps in place, and returns how many are left. */
static size_t fuse(struct uavs_step *steps, size_t nsteps, const struct uavs_fusion *const *fusions,
                   size_t nfusions)
{
    size_t kept = 0;
    for (size_t next = 0; next < nsteps;) {
        struct uavs_step merged = {0};
        for (size_t i = 0; i < nfusions && merged.nupdates == 0; i++) {
            merged = merge(fusions[i], &steps[next], nsteps - next);
        }
        steps[kept++] = merged.nupdates > 0 ? merged : steps[next];
        next += merged.nupdates > 0 ? merged.nupdates : 1;
    }
    return kept;
}

enum uavs_status uavs_link_schedule(struct uavs_graph *graph, struct uavs_system *system,
                                    const struct uavs_fusion *const *fusions, size_t nfusions,
                                    struct uavs_error *err)
{
    system->first_step = graph->nsteps;
    for (int64_t after_ns = system->substep_ns; after_ns <= graph->tick_ns;
         after_ns += system->substep_ns) {
        if (!add_substep(graph, system, after_ns)) {
            return uavs_no_memory(err);
        }
    }
    if (graph->nsteps > system->first_step) {
        system->nsteps = fuse(&graph->schedule[system->first_step],
                              graph->nsteps - system->first_step, fusions, nfusions);
        graph->nsteps = system->first_step + system->nsteps;
    }
    return UAVS_OK;
}
