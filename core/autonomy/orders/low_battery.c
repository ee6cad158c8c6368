/* <low-battery>: a vehicle that is running down gives up its plan, for good. */
#include "autonomy/formation.h"
#include "autonomy/progress.h"
#include "autonomy/steps.h"
#include "autonomy/vocabulary.h"
#include "engine/audit.h"
#include "vehicle/figures.h"

/* clang-format off */
#define SHARE .role = UAVS_PARAMETER, .fallback = "0", .max = 1
#define THRESHOLD_ROWS(first) \
    [first] = {"level", "a vehicle returns once it has less than this share of a charge", SHARE}, \
    [(first) + 1] = {"reserve", "or once it would land with less than this; 0 for never", SHARE}, \
    [(first) + 2] = {"critical", "with less than this it lands where it is", SHARE}
/* clang-format on */

enum { ID = PACE_FIELDS, WHOSE, THRESHOLDS };

static const struct uavs_field element_fields[] = {
    UAVS_PACE_ROWS,
    [ID] = {"id", "its name, for --set", .type = UAVS_ID},
    [WHOSE] = {"for", "the swarms that have it; by default all", .type = UAVS_REFERENCES,
               .choices = "swarm"},
    THRESHOLD_ROWS(THRESHOLDS),
};

enum { LOW, RESERVE, CRITICAL, STAGE, MEAN_POWER, LEFT, POWER, CAPACITY };
enum stage { UNTROUBLED, RETURNING, LANDING };

static const struct uavs_field fields[] = {
    THRESHOLD_ROWS(LOW),
    [STAGE] = {"stage", "what it has made the vehicle do", .role = UAVS_OUTPUT, .type = UAVS_CHOICE,
               .choices = "nothing return land"},
    [MEAN_POWER] = {"mean-power", "lately drawn in the air", .role = UAVS_STATE, .unit = "W"},
    [LEFT] = {"left", "the share of a charge", .role = UAVS_INPUT, .required = true},
    [POWER] = {"power", "being drawn", .role = UAVS_INPUT, .unit = "W"},
    [CAPACITY] = {UAVS_BATTERY_ROW, UAVS_NEEDED_PARAMETER},
};

/* A module's setup. */
struct recall {
    const struct uavs_module *plan;
    struct uavs_plan ways[2]; /* by stage, from RETURNING */
};

static const struct uavs_pool_type pool_types[] = {
    {"ways down", "first_step", sizeof(int64_t), 2, false},
};

static const struct uavs_metric metrics[] = {
    {"low_battery", .help = "how many gave up their plans for want of charge", .whole = true,
     .worse = UAVS_IF_MORE},
};

static void reset(struct uavs_state *state, const struct uavs_module *module)
{
    const struct recall *recall = module->setup;
    int64_t *firsts = uavs_pool_extend(state, uavs_pool_of(state, module, 0), 2);
    for (size_t i = 0; firsts && i < 2; i++) {
        firsts[i] =
            uavs_plan_add(state, recall->plan, recall->ways[i].steps, recall->ways[i].nsteps);
    }
}

static struct uavs_self plan_of(const struct uavs_self *self)
{
    return uavs_sibling(self, ((const struct recall *)self->module->setup)->plan);
}

/* How long some steps would take from where the vehicle believes that it is. */
static double time_of(const struct uavs_self *plan, const struct uavs_plan *way)
{
    struct uavs_vec3 here = uavs_get3(plan, PLAN_POSITION);
    const struct uavs_pace usual = uavs_own_pace(plan, way->steps);
    double time_s = 2 * uavs_length(uavs_get3(plan, LEG_VELOCITY)) / usual.acceleration_mps2;
    for (const struct uavs_plan_step *step = way->steps; step->action != UAVS_WAIT; step++) {
        struct uavs_pace pace = uavs_own_pace(plan, step);
        struct uavs_vec3 goal = step->action == UAVS_GO_HOME ? uavs_get3(plan, PLAN_HOME)
                                : step->sets_place
                                    ? uavs_add(step->at, uavs_member_offset_m(plan, step))
                                    : here;
        double ground_m = uavs_ground_m(plan, goal);
        goal.z = step->action == UAVS_LAND ? ground_m : uavs_level_of(plan, step, here, ground_m);
        struct uavs_vec3 way_m = uavs_sub(goal, here);
        double level_m = uavs_level_length(way_m);
        double speed_mps = level_m > 0 ? pace.speed_mps : pace.descent_mps;
        time_s += level_m / pace.speed_mps + speed_mps / pace.acceleration_mps2 +
                  uavs_max(way_m.z / pace.climb_mps, -way_m.z / pace.descent_mps) +
                  uavs_max(step->duration_s, 0);
        here = goal;
    }
    return time_s;
}

/* Whether all that is left of its steps is to land, or perhaps to go home first. */
static bool is_ending(const struct uavs_self *plan, enum stage stage)
{
    const struct uavs_plan_step *step = uavs_present_step(plan);
    step += stage == RETURNING && step->action == UAVS_GO_HOME;
    return step->action == UAVS_LAND && (step[1].action == UAVS_END || step[1].action == UAVS_WAIT);
}

static bool is_down_or_home(const struct uavs_self *plan)
{
    struct uavs_vec3 away_m = uavs_sub(uavs_get3(plan, PLAN_POSITION), uavs_get3(plan, PLAN_HOME));
    return uavs_is(plan, PLAN_GROUNDED) ||
           uavs_length(away_m) <= uavs_present_step(plan)->pace.radius_m;
}

static enum stage stage_due(const struct uavs_self *self, const struct uavs_self *plan)
{
    const struct recall *recall = self->module->setup;
    double left = uavs_get(self, LEFT);
    if (left < uavs_get(self, CRITICAL)) {
        return LANDING;
    }
    if (uavs_is(self, STAGE)) {
        /* It waits in the air only where it has found no way home. */
        return uavs_plan_waits(plan) ? LANDING : RETURNING;
    }
    double drain_per_s = uavs_get(self, MEAN_POWER) / uavs_get(self, CAPACITY);
    bool low = left < uavs_get(self, LOW) ||
               (uavs_is(self, RESERVE) &&
                left - drain_per_s * time_of(plan, recall->ways) < uavs_get(self, RESERVE));
    return !low ? UNTROUBLED : is_down_or_home(plan) ? LANDING : RETURNING;
}

static void watch(const struct uavs_self *self, double smoothing)
{
    struct uavs_self plan = plan_of(self);
    bool idle =
        uavs_plan_is_parked(&plan) && (uavs_plan_has_ended(&plan) || uavs_plan_waits(&plan));
    if (idle || uavs_is(&plan, PLAN_LOST)) {
        return;
    }
    if (!uavs_is(&plan, PLAN_GROUNDED)) {
        double gap_w = uavs_get(self, POWER) - uavs_get(self, MEAN_POWER);
        uavs_increase(self, MEAN_POWER, uavs_is(self, MEAN_POWER) ? smoothing * gap_w : gap_w);
    }
    enum stage stage = stage_due(self, &plan);
    if (stage <= (enum stage)uavs_get(self, STAGE) || is_ending(&plan, stage)) {
        return;
    }
    const int64_t *firsts = uavs_pool_records(uavs_pool_of(self->state, self->module, 0));
    uavs_put(self, STAGE, stage);
    uavs_note(self, "low-battery", "%s, with %.1f%% left", stage == LANDING ? "land" : "return",
              uavs_tenths(100 * uavs_get(self, LEFT)));
    uavs_plan_commit(&plan, firsts[stage - RETURNING]);
}

static void update(const struct uavs_batch *batch)
{
    const double memory_s = 10; /* long enough to forget a gust or a turn */
    double smoothing = -uavs_expm1(-batch->dt_s / memory_s);
    UAVS_EACH (self, batch) {
        watch(&self, smoothing);
    }
}

static bool busy(const struct uavs_batch *batch)
{
    UAVS_EACH (self, batch) {
        struct uavs_self plan = plan_of(&self);
        bool is_down = uavs_plan_waits(&plan) && uavs_plan_is_parked(&plan);
        if (uavs_is(&self, STAGE) && !uavs_is(&plan, PLAN_LOST) && !is_down) {
            return true;
        }
    }
    return false;
}

static void measure(const struct uavs_batch *batch, double *values)
{
    UAVS_EACH (self, batch) {
        values[0] += uavs_is(&self, STAGE);
    }
}

static bool audit(struct uavs_audit *audit, const struct uavs_batch *batch)
{
    const struct recall *recall = batch->module->setup;
    const struct uavs_pool *pool = uavs_pool_of(batch->state, batch->module, 0);
    const int64_t *firsts = uavs_pool_records(pool);
    bool sound = uavs_audit_size(audit, pool, UAVS_COUNT(recall->ways));
    for (size_t i = 0; sound && i < pool->count; i++) {
        sound = uavs_audit_steps(audit, recall->plan, &firsts[i], recall->ways[i].nsteps);
    }
    return sound;
}

const struct uavs_kind uavs_battery_watch_kind = {
    .name = "battery-watch",
    .help = "brings a vehicle down before its battery is empty; its id is \"low-battery\"",
    UAVS_FIELDS(fields),
    UAVS_POOLS(pool_types),
    UAVS_METRICS(metrics),
    .internal = true,
    .period_s = 0.1,
    .reset = reset,
    .update = update,
    .busy = busy,
    .measure = measure,
    .audit = audit,
};

static enum uavs_status read_ways(struct uavs_builder *builder, const struct uavs_node *node,
                                  const struct uavs_system *swarm, struct recall *recall)
{
    struct uavs_node home = {"return", .where = node->where}, down = {"land", .where = node->where};
    struct uavs_node whole = *node;
    whole.children = whole.children ? whole.children : &home;
    UAVS_TRY(uavs_read_steps(builder, &whole, swarm, UAVS_WAIT, &recall->ways[0]));
    size_t count = recall->ways[0].nsteps;
    if (count < 2 || recall->ways[0].steps[count - 2].action != UAVS_LAND) {
        return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                         "<low-battery> would leave its vehicles in the air; end its steps with "
                         "<return> or <land>");
    }
    whole.children = &down;
    recall->plan = uavs_system_module(swarm, "plan");
    return uavs_read_steps(builder, &whole, swarm, UAVS_WAIT, &recall->ways[1]);
}

static enum uavs_status wire_battery(struct uavs_builder *builder, struct uavs_system *swarm)
{
    const struct uavs_module *battery = uavs_system_module(swarm, "battery");
    int capacity = uavs_field_find(battery->kind->fields, battery->kind->nfields, "battery");
    if (capacity >= 0) {
        uavs_offer_value(swarm, &fields[CAPACITY], battery->values[capacity]);
    }
    UAVS_TRY(uavs_build_wire(builder, (struct uavs_connection){swarm, "battery.level",
                                                               "low-battery.left", .stock = true}));
    return uavs_build_wire(builder, (struct uavs_connection){swarm, "battery.power",
                                                             "low-battery.power", .stock = true});
}

static enum uavs_status equip(struct uavs_builder *builder, const struct uavs_node *node,
                              struct uavs_system *swarm)
{
    struct uavs_module *module = uavs_system_module(swarm, "low-battery");
    if (module && module->kind == &uavs_battery_watch_kind) {
        return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                         "a second <low-battery> for %s, after the one at %s:%d; keep one, or say "
                         "with for whose each is",
                         swarm->name, module->where.file, module->where.line);
    }
    struct recall *recall = uavs_arena_alloc(builder->arena, 1, sizeof *recall);
    UAVS_TRY(recall ? read_ways(builder, node, swarm, recall) : uavs_no_memory(builder->err));
    UAVS_TRY(uavs_build_after_plan(builder, swarm, "low-battery", &uavs_battery_watch_kind,
                                   node->where, &module));
    module->setup = recall;
    UAVS_TRY(wire_battery(builder, swarm));
    return uavs_configure(builder, module, node);
}

static enum uavs_status build(struct uavs_builder *builder, const struct uavs_node *node)
{
    struct uavs_value values[THRESHOLDS];
    UAVS_TRY(uavs_read(builder, node, element_fields, THRESHOLDS, values));
    if (!uavs_node_text(node, "level") && !uavs_node_text(node, "reserve") &&
        !uavs_node_text(node, "critical")) {
        return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                         "<low-battery> would never act; give it a level, a reserve or a critical");
    }
    const struct uavs_graph *graph = &builder->model->graph;
    const char *whose = values[WHOSE].given ? values[WHOSE].text : "";
    bool used = *whose || builder->nfailed > 0;
    for (size_t i = 0; i < graph->nsystems; i++) {
        struct uavs_system *system = graph->systems[i];
        if (uavs_spec_find(builder->spec, "swarm", system->name) &&
            (!*whose || uavs_words_find(whose, system->name) >= 0)) {
            UAVS_TRY(equip(builder, node, system));
            used = true;
        }
    }
    if (!used) {
        uavs_warn(builder->err, node->where,
                  "<low-battery> changes nothing, as there is no swarm; a twin flies by its log");
    }
    return UAVS_OK;
}

const struct uavs_element uavs_low_battery_element = {
    .name = "low-battery",
    .help = "when vehicles give up their plans for want of charge, and how they then come down",
    UAVS_FIELDS(element_fields),
    .children = "goto land return",
    .top = true,
    .phase = UAVS_TRAFFIC,
    .build = build,
};
