#include "autonomy/tasks/central.h"

#include "autonomy/tasks/matching.h"
#include "base/hash.h"
#include "base/memory.h"

static bool is_ready(const struct uavs_agent_report *report, int64_t after_ns)
{
    return report->speed_mps > 0 && report->made_ns > after_ns;
}

static uint64_t digest_of(const struct uavs_task_view *view, int64_t after_ns)
{
    const int spare_bits = 11; /* so that a field can hold it */
    uint64_t hash = 0;
    for (size_t task = 0; task < view->agenda->ntasks; task++) {
        hash = uavs_hash_word(hash, (uint64_t)view->claims[task].standing);
    }
    for (size_t agent = 0; agent < view->agenda->nagents; agent++) {
        hash = uavs_hash_word(hash, is_ready(&view->reports[agent], after_ns));
    }
    return hash >> spare_bits;
}

static bool is_free(const struct uavs_claim *claim)
{
    return claim->standing == UAVS_TASK_OPEN && claim->winner == UAVS_NOBODY;
}

static double worth_to(const struct uavs_task_view *view, size_t agent, size_t index)
{
    const struct uavs_agent_report *report = &view->reports[agent];
    const struct uavs_task *task = &view->agenda->tasks[index];
    double time_s = uavs_task_time_s(task, report->at_m, report->speed_mps);
    return uavs_is_barred(view->agenda, agent, index) ? 0
                                                      : uavs_task_worth(view->agenda, task, time_s);
}

static bool assign(const struct uavs_task_view *view, int64_t after_ns, struct uavs_arena *arena)
{
    const struct uavs_agenda *agenda = view->agenda;
    size_t *agents = uavs_arena_alloc(arena, agenda->nagents, sizeof *agents);
    size_t *tasks = uavs_arena_alloc(arena, agenda->ntasks, sizeof *tasks);
    int64_t *column_of = uavs_arena_alloc(arena, agenda->nagents, sizeof *column_of);
    double *values = uavs_arena_alloc(arena, agenda->nagents * agenda->ntasks, sizeof *values);
    if (!agents || !tasks || !column_of || !values) {
        return false;
    }
    struct uavs_gains gains = {.values = values};
    for (size_t agent = 0; agent < agenda->nagents; agent++) {
        const struct uavs_agent_report *report = &view->reports[agent];
        if (!is_ready(report, after_ns)) {
            continue;
        }
        if (report->working_on != UAVS_NO_TASK && is_free(&view->claims[report->working_on])) {
            view->claims[report->working_on].winner = (int64_t)agent;
        } else {
            agents[gains.nrows++] = agent;
        }
    }
    for (size_t task = 0; task < agenda->ntasks; task++) {
        if (is_free(&view->claims[task])) {
            tasks[gains.ncolumns++] = task;
        }
    }
    for (size_t i = 0; i < gains.nrows * gains.ncolumns; i++) {
        values[i] = worth_to(view, agents[i / gains.ncolumns], tasks[i % gains.ncolumns]);
    }
    if (!uavs_match(gains, column_of)) {
        return false;
    }
    for (size_t row = 0; row < gains.nrows; row++) {
        if (column_of[row] >= 0 && !uavs_is_barred(agenda, agents[row], tasks[column_of[row]])) {
            view->claims[tasks[column_of[row]]].winner = (int64_t)agents[row];
        }
    }
    return true;
}

bool uavs_central_assign(const struct uavs_task_view *view, int64_t after_ns, uint64_t *digest)
{
    uint64_t before = *digest;
    if ((*digest = digest_of(view, after_ns)) == before) {
        return true;
    }
    for (size_t task = 0; task < view->agenda->ntasks; task++) {
        uavs_claim_drop(&view->claims[task]);
    }
    struct uavs_arena arena = {0};
    bool fits = assign(view, after_ns, &arena);
    uavs_arena_free(&arena);
    return fits;
}
