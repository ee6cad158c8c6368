/* <tasks> and <task>: what there is to do, and the record of what has truly been done. */
#include "autonomy/tasks/cbba.h"
#include "autonomy/tasks/tasks.h"
#include "engine/audit.h"
#include "model/elements.h"
#include "places/airspace.h"
#include "worlds/geofence.h"

enum { REPEATS = TASKS_TIMEOUT + 1 };

static const struct uavs_field fields[] = {
    [TASKS_ID] = {"id", "their name in metrics", .type = UAVS_ID, .required = true},
    [TASKS_METHOD] = {"method", "the vehicles bid for them, or a station assigns them",
                      .type = UAVS_CHOICE, .choices = "cbba central", .fallback = "cbba"},
    [TASKS_BY] = {"by", "the station that assigns, if the method is central",
                  .type = UAVS_REFERENCE, .choices = "station"},
    [TASKS_BUNDLE] = {"bundle", "the most tasks that a bidder holds at once", .type = UAVS_WHOLE,
                      .fallback = "3", .min = 1, .max = UAVS_LARGEST_BUNDLE},
    [TASKS_DISCOUNT] = {"discount", "the time in which a task's value falls by a factor of e",
                        .unit = "s", .fallback = "10min", .min = 1, .max = UAVS_LONGEST_TIME_S},
    [TASKS_TIMEOUT] = {"timeout", "the silence after which a vehicle's tasks go to others",
                       .role = UAVS_PARAMETER, .unit = "s", .fallback = "10s", .min = 1e-3,
                       .max = UAVS_LONGEST_TIME_S},
    [REPEATS] = {"repeats", "how often one was done again", .role = UAVS_STATE, .type = UAVS_WHOLE},
};

enum { NAME, AT, LAT, LON, HEIGHT, FOR, VALUE, TASK_FIELDS };

static const struct uavs_field task_fields[TASK_FIELDS] = {
    [NAME] = {"name", "in events; by default TASKS.N, counting from 0", .type = UAVS_TEXT},
    [AT] = {"at", "east and north", .unit = "m", .width = 2, .min = -UAVS_FARTHEST_M,
            .max = UAVS_FARTHEST_M},
    [LAT] = UAVS_LAT_FIELD,
    [LON] = UAVS_LON_FIELD,
    [HEIGHT] = {"height", "above the ground or the roof there", .unit = "m", .fallback = "10",
                .min = 1, .max = UAVS_FARTHEST_M},
    [FOR] = {"for", "how long a vehicle must stay", .unit = "s", .fallback = "0",
             .max = UAVS_LONGEST_TIME_S},
    [VALUE] = {"value", "its weight in the allocation", .fallback = "1", .min = 1e-6, .max = 1e9},
};

/* By task: when it was first done, or UAVS_NEVER. */
static const struct uavs_pool_type pool_types[] = {
    {"tasks done", "time_ns", sizeof(int64_t), 1 << 24, false},
};

enum { DONE, TIME, MEAN_TIME, ALL_REPEATS };

static const struct uavs_metric metrics[] = {
    [DONE] = {"done", .help = "the share of the tasks that were done", .share = true,
              .worse = UAVS_IF_LESS},
    [TIME] = {"time_s", .unit = "s", .help = "when the last was done; empty if one was not",
              .worse = UAVS_IF_MORE},
    [MEAN_TIME] = {"mean_s", .unit = "s", .help = "the mean time at which one was done",
                   .worse = UAVS_IF_MORE},
    [ALL_REPEATS] = {"repeats", .help = "how often a task was done again, for want of news",
                     .whole = true, .worse = UAVS_IF_MORE},
};

static void reset(struct uavs_state *state, const struct uavs_module *module)
{
    const struct uavs_agenda *agenda = module->setup;
    int64_t *done_ns = uavs_pool_extend(state, uavs_pool_of(state, module, 0), agenda->ntasks);
    for (size_t i = 0; done_ns && i < agenda->ntasks; i++) {
        done_ns[i] = UAVS_NEVER;
    }
}

/* The record does not depend on the order in which vehicles update within a tick. */
void uavs_board_credit(const struct uavs_self *agent, int64_t task)
{
    struct uavs_self self = uavs_world_self(agent->state, agent->module->world);
    const struct uavs_agenda *agenda = self.module->setup;
    int64_t *done_ns = uavs_pool_records(uavs_pool_of(self.state, self.module, 0));
    uavs_increase(&self, REPEATS, done_ns[task] != UAVS_NEVER);
    if (done_ns[task] == UAVS_NEVER || agent->now_ns < done_ns[task]) {
        done_ns[task] = agent->now_ns;
    }
    uavs_note(agent, "served", "%s", agenda->tasks[task].id);
}

static void fork_count(const struct uavs_self *self)
{
    uavs_put(self, REPEATS, 0);
}

static void measure(const struct uavs_batch *batch, double *values)
{
    const struct uavs_agenda *agenda = batch->module->setup;
    const int64_t *done_ns = uavs_pool_records(uavs_pool_of(batch->state, batch->module, 0));
    int64_t fork_ns = batch->state->fork.time_ns;
    double ndone = 0, nsince = 0;
    for (size_t i = 0; i < agenda->ntasks; i++) {
        ndone += done_ns[i] != UAVS_NEVER;
        if (done_ns[i] >= fork_ns) {
            nsince++;
            values[MEAN_TIME] += uavs_seconds(done_ns[i] - fork_ns);
            values[TIME] = uavs_max(values[TIME], uavs_seconds(done_ns[i] - fork_ns));
        }
    }
    struct uavs_self self = uavs_world_self(batch->state, batch->module);
    values[DONE] = ndone / (double)agenda->ntasks;
    values[TIME] = values[DONE] == 1 ? values[TIME] : NAN;
    values[MEAN_TIME] = nsince > 0 ? values[MEAN_TIME] / nsince : NAN;
    values[ALL_REPEATS] = uavs_get(&self, REPEATS);
}

static bool audit(struct uavs_audit *audit, const struct uavs_batch *batch)
{
    const struct uavs_agenda *agenda = batch->module->setup;
    return uavs_audit_size(audit, uavs_pool_of(batch->state, batch->module, 0), agenda->ntasks);
}

const struct uavs_kind uavs_tasks_kind = {
    .name = "tasks",
    .help = "records which tasks have been done",
    UAVS_FIELDS(fields),
    UAVS_POOLS(pool_types),
    UAVS_METRICS(metrics),
    .is_world = true,
    .internal = true,
    .reset = reset,
    .fork = fork_count,
    .measure = measure,
    .audit = audit,
};

/* Its z is its height until the review, when the site is known. */
static enum uavs_status add_task(struct uavs_builder *builder, const struct uavs_node *node,
                                 const char *tasks, struct uavs_agenda *agenda)
{
    struct uavs_value values[TASK_FIELDS];
    UAVS_TRY(UAVS_READ(builder, node, task_fields, values));
    struct uavs_vec3 at_m = {values[AT].number[0], values[AT].number[1], 0};
    if (!values[AT].given || values[LAT].given || values[LON].given) {
        UAVS_TRY(uavs_read_place(builder, node, &values[LAT], &values[LON], &at_m));
    }
    at_m.z = values[HEIGHT].number[0];
    const char *id = values[NAME].given
                         ? values[NAME].text
                         : uavs_arena_printf(builder->arena, "%s.%zu", tasks, agenda->ntasks);
    struct uavs_task *task = UAVS_APPEND(builder->arena, agenda->tasks, agenda->ntasks);
    if (!id || !task) {
        return uavs_no_memory(builder->err);
    }
    *task = (struct uavs_task){id, at_m, values[FOR].number[0], values[VALUE].number[0]};
    return UAVS_OK;
}

static enum uavs_status build(struct uavs_builder *builder, const struct uavs_node *node)
{
    struct uavs_module *board;
    struct uavs_agenda *agenda = uavs_arena_alloc(builder->arena, 1, sizeof *agenda);
    if (!agenda) {
        return uavs_no_memory(builder->err);
    }
    UAVS_TRY(uavs_build_world(builder, &uavs_tasks_kind, node, &board));
    board->setup = agenda;
    agenda->discount_s = uavs_setting(board, TASKS_DISCOUNT);
    enum uavs_status status = UAVS_OK;
    UAVS_EACH_CHILD (child, node) {
        if (strcmp(child->name, "task") == 0) {
            status =
                uavs_first_failure(status, add_task(builder, child, board->system->name, agenda));
        }
    }
    if (!node->children) {
        return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                         "<tasks> is empty; put a <task> in it");
    }
    return status;
}

/* Notes who is fenced off from a task. If that is every swarm that serves it, it can never be done.
 */
static enum uavs_status place_task(struct uavs_builder *builder, const struct uavs_node *node,
                                   const struct uavs_module *board, size_t index)
{
    const struct uavs_site *site = builder->model->graph.site;
    const struct uavs_agenda *agenda = board->setup;
    struct uavs_task *task = &agenda->tasks[index];
    task->at_m.z += uavs_site_top_m(site, task->at_m);
    struct uavs_reason reason = {""};
    bool can_be_done = false;
    for (size_t i = 0; i < board->nchildren; i++) {
        const struct uavs_system *swarm = board->children[i]->system;
        const struct uavs_agency *agency = board->children[i]->setup;
        struct uavs_zone *zones = NULL;
        size_t nzones = 0;
        if (!agency->plan) {
            continue;
        }
        if (!uavs_geofence_zones(swarm, builder->arena, &zones, &nzones)) {
            return uavs_no_memory(builder->err);
        }
        reason =
            uavs_airspace_bars(&(struct uavs_airspace){site, zones, .nzones = nzones}, task->at_m);
        can_be_done |= !*reason.text;
        for (size_t m = 0; agenda->barred && *reason.text && m < swarm->count; m++) {
            agenda->barred[((size_t)agency->first + m) * agenda->ntasks + index] = true;
        }
    }
    return *reason.text && !can_be_done ? uavs_fail(builder->err, UAVS_EINPUT, node->where,
                                                    "task %s is %s; move it", task->id, reason.text)
                                        : UAVS_OK;
}

/* Numbers the agents in order of name, and tells each who assigns. */
static enum uavs_status enrol(struct uavs_builder *builder, const struct uavs_module *board)
{
    const size_t most_entries = 1 << 24;
    struct uavs_agenda *agenda = (struct uavs_agenda *)board->setup;
    bool central = uavs_setting(board, TASKS_METHOD) == UAVS_CENTRAL;
    const char *by = central && board->values[TASKS_BY].given ? board->values[TASKS_BY].text : "";
    int64_t chief = UAVS_NOBODY;
    for (size_t i = 0; i < board->nchildren; i++) {
        const struct uavs_system *system = board->children[i]->system;
        struct uavs_agency *agency = (struct uavs_agency *)board->children[i]->setup;
        agency->first = (int64_t)agenda->nagents;
        agenda->nagents += system->count;
        if (!strcmp(system->name, by) && system->count == 1 && agency->speaks && agency->listens) {
            chief = agency->first;
        }
    }
    for (size_t i = 0; i < board->nchildren; i++) {
        ((struct uavs_agency *)board->children[i]->setup)->chief = chief;
    }
    if (agenda->nagents * (agenda->nagents + agenda->ntasks) > most_entries) {
        return uavs_fail(builder->err, UAVS_EINPUT, board->where,
                         "%zu agents are too many to keep track of each other and of %zu tasks; "
                         "split them among several <tasks>",
                         agenda->nagents, agenda->ntasks);
    }
    agenda->barred =
        uavs_arena_alloc(builder->arena, agenda->nagents * agenda->ntasks + 1, sizeof(bool));
    if (!agenda->barred) {
        return uavs_no_memory(builder->err);
    }
    return central && chief == UAVS_NOBODY
               ? uavs_fail(builder->err, UAVS_EINPUT, board->where,
                           "nobody would assign the tasks %s; name a single station with by, and "
                           "add flows to and from it that hold <claims tasks=\"%s\"/>",
                           board->system->name, board->system->name)
               : UAVS_OK;
}

static void warn_of_doubts(struct uavs_builder *builder, const struct uavs_module *board)
{
    const char *id = board->system->name;
    const struct uavs_agenda *agenda = board->setup;
    bool served = false;
    for (size_t i = 0; i < board->nchildren; i++) {
        const struct uavs_module *agent = board->children[i];
        const struct uavs_agency *agency = agent->setup;
        served |= agency->plan != NULL;
        if (agency->plan && agenda->nagents > 1 && !(agency->speaks && agency->listens)) {
            uavs_warn(builder->err, agent->where,
                      "%s cannot agree with others on the tasks %s; add flows to and from it that "
                      "hold <claims tasks=\"%s\"/>",
                      agent->system->name, id, id);
        }
    }
    if (!served) {
        uavs_warn(builder->err, board->where,
                  "nobody does the tasks %s; put <serve tasks=\"%s\"/> in a plan", id, id);
    }
}

static enum uavs_status review(struct uavs_builder *builder, const struct uavs_node *node)
{
    struct uavs_system *system;
    UAVS_TRY(uavs_built_system(builder, uavs_node_text(node, "id"), &system));
    const struct uavs_module *board = system->modules[0];
    size_t index = 0;
    enum uavs_status status = enrol(builder, board);
    UAVS_EACH_CHILD (child, node) {
        if (strcmp(child->name, "task") == 0) {
            status = uavs_first_failure(status, place_task(builder, child, board, index++));
        }
    }
    warn_of_doubts(builder, board);
    return status;
}

const struct uavs_element uavs_tasks_element = {
    .name = "tasks",
    .help = "places to visit, which the swarms that <serve> them share out over the radio",
    UAVS_FIELDS(fields),
    .children = "task",
    .top = true,
    .phase = UAVS_WORLDS,
    .build = build,
    .review = review,
};

const struct uavs_element uavs_task_element = {
    .name = "task",
    .help = "a place that one vehicle must visit",
    UAVS_FIELDS(task_fields),
};
