/* <avoid>: a module between the plan and the arbiter. It passes the plan's setpoint on untouched,
 * unless ORCA forbids the velocity that this would give. */
#include "autonomy/clearance.h"
#include "autonomy/flocks/orca.h"
#include "autonomy/peers.h"
#include "autonomy/steering.h"
#include "autonomy/vocabulary.h"
#include "places/site.h"
#include "vehicle/flight.h"
#include "vehicle/vocabulary.h"

#define RECOVERY_S 0.5 /* about the time that the cascade takes to reach a velocity */

/* The curve by which an evasion slows before the ground or a wall. */
#define BRAKING_MPS2 1.0
#define GAIN_PER_S 0.5

enum { CLIMBS = 2, MOST_NEIGHBOURS = UAVS_MOST_HALFSPACES - CLIMBS - UAVS_MOST_WALLS };

/* The attributes of the element come first. */
enum { WHOSE, SEPARATION, HORIZON, NEIGHBOURS, SPEED, CLIMB, VEER, EVERY, EXTRAPOLATE, ATTRIBUTES };
enum { CONTROL = ATTRIBUTES, TARGET_POSITION, TARGET_VELOCITY, TARGET_ACCELERATION, EVADING };
enum { EVASION = EVADING + 1, NEXT, EVADED, POSITION, VELOCITY, GROUNDED, LOST };
enum { PLAN_CONTROL = LOST + 1, PLAN_POSITION, PLAN_VELOCITY, PLAN_ACCELERATION };

#define PARAMETER .role = UAVS_PARAMETER
#define OUTPUT3 .role = UAVS_OUTPUT, .width = 3
#define INPUT3 .role = UAVS_INPUT, .width = 3
#define CONTROLS .type = UAVS_CHOICE, .choices = UAVS_CONTROL_CHOICES

static const struct uavs_field fields[] = {
    [WHOSE] = {"for", "the swarms that avoid; by default all that hear of others",
               .type = UAVS_REFERENCES, .choices = "swarm"},
    [SEPARATION] = {"separation", "the distance to keep between centres", PARAMETER, .unit = "m",
                    .fallback = "3", .min = 0.01, .max = 1e4},
    [HORIZON] = {"horizon", "how far ahead to keep it", PARAMETER, .unit = "s", .fallback = "4",
                 .min = RECOVERY_S, .max = 1e3},
    [NEIGHBOURS] = {"neighbours", "how many of the nearest to heed", PARAMETER, .type = UAVS_WHOLE,
                    .fallback = "10", .max = MOST_NEIGHBOURS},
    [SPEED] = {"speed", "the most of an evasion, unless the plan's is more", PARAMETER,
               .unit = "m/s", .fallback = "5", .min = 0.01, .max = 200},
    [CLIMB] = {"climb", "likewise up or down; 0 keeps evasions level", PARAMETER, .unit = "m/s",
               .fallback = "1.5", .max = 200},
    [VEER] = {"veer", "how far to the right to aim when the way is barred, against deadlock",
              PARAMETER, .unit = "deg", .fallback = "10", .min = -90, .max = 90},
    [EVERY] = {"every", "the time between decisions", PARAMETER, .unit = "s", .fallback = "100ms",
               .max = 60},
    [EXTRAPOLATE] = {"extrapolate", "whether to carry a neighbour's position forward by its age",
                     PARAMETER, .type = UAVS_FLAG, .fallback = "true"},
    [CONTROL] = {"control", "the plan's, or velocity in an evasion", UAVS_OUTPUT, CONTROLS},
    [TARGET_POSITION] = {"target-position", "the plan's", OUTPUT3, .unit = "m"},
    [TARGET_VELOCITY] = {"target-velocity", "the plan's or the evasion's", OUTPUT3, .unit = "m/s"},
    [TARGET_ACCELERATION] = {"target-acceleration", "the plan's, or 0", OUTPUT3, .unit = "m/s^2"},
    [EVADING] = {"evading", "it has left the plan's setpoint", UAVS_OUTPUT, .type = UAVS_FLAG},
    [EVASION] = {"evasion", "its velocity for that", UAVS_STATE, .unit = "m/s", .width = 3},
    [NEXT] = {"next", "the time of the next decision", UAVS_STATE, .unit = "ns"},
    [EVADED] = {"evaded", "how long it has been evading in all", UAVS_STATE, .unit = "s"},
    [POSITION] = {"position", "as the vehicle believes it", INPUT3, .unit = "m"},
    [VELOCITY] = {"velocity", "likewise", INPUT3, .unit = "m/s"},
    [GROUNDED] = {"grounded", "it stands on the ground", UAVS_INPUT, .type = UAVS_FLAG},
    [LOST] = {"lost", "the motors have stopped for good", UAVS_INPUT, .type = UAVS_FLAG},
    [PLAN_CONTROL] = {"plan-control", "of the plan's setpoint", UAVS_INPUT, CONTROLS},
    [PLAN_POSITION] = {"plan-position", "likewise", INPUT3, .unit = "m"},
    [PLAN_VELOCITY] = {"plan-velocity", "likewise", INPUT3, .unit = "m/s"},
    [PLAN_ACCELERATION] = {"plan-acceleration", "likewise", INPUT3, .unit = "m/s^2"},
};

static const struct uavs_metric metrics[] = {
    {"evading_s", .unit = "s", .help = "how long a member evaded others, on average"},
};

struct setup {
    const struct uavs_module *table;
    const struct uavs_module *plan; /* NULL if it has been replaced */
    double *shares; /* by system: the vehicle's share of avoiding one of those; 0 for a station */
};

/* About what the position controller makes of the plan's setpoint. */
static struct uavs_vec3 preferred_velocity(const struct uavs_self *self)
{
    const double gain_per_s = 1, most_mps = 3;
    struct uavs_vec3 gap_m = uavs_sub(uavs_get3(self, PLAN_POSITION), uavs_get3(self, POSITION));
    struct uavs_vec3 back_mps =
        uavs_scale(gap_m, uavs_get(self, PLAN_CONTROL) == UAVS_CONTROL_POSITION ? gain_per_s : 0);
    return uavs_add(uavs_get3(self, PLAN_VELOCITY),
                    uavs_shortened(back_mps, uavs_length(back_mps), most_mps));
}

/* Lists the nearest vehicles in the table, the nearest first. */
static size_t find_traffic(const struct uavs_self *self, struct uavs_orca_neighbour *traffic)
{
    const struct setup *setup = self->module->setup;
    struct uavs_self table = uavs_sibling(self, setup->table);
    struct uavs_vec3 here_m = uavs_get3(self, POSITION);
    size_t most = (size_t)uavs_get(self, NEIGHBOURS), count = 0;
    bool extrapolates = uavs_is(self, EXTRAPOLATE);
    UAVS_EACH_PEER (peer, &table) {
        if (setup->shares[peer->system] == 0) {
            continue;
        }
        struct uavs_vec3 offset_m = uavs_sub(
            extrapolates ? uavs_peer_reckon(peer, self->now_ns) : peer->position_m, here_m);
        double square = uavs_dot(offset_m, offset_m);
        size_t place = count;
        for (; place > 0 &&
               uavs_dot(traffic[place - 1].offset_m, traffic[place - 1].offset_m) > square;
             place--) {
            traffic[place] = traffic[place - 1];
        }
        traffic[place] =
            (struct uavs_orca_neighbour){offset_m, peer->velocity_mps, setup->shares[peer->system]};
        count += count < most;
    }
    return count;
}

/* An evasion may always level off, and dives no lower than the floor unless the plan does. */
static void limit_climb(const struct uavs_self *self, double preferred_mps,
                        struct uavs_halfspace halves[CLIMBS])
{
    struct uavs_vec3 here_m = uavs_get3(self, POSITION);
    double room_m = here_m.z - uavs_site_ground_m(self->state->graph->site, here_m) - UAVS_FLOOR_M;
    double up_mps = uavs_get(self, CLIMB);
    double down_mps = uavs_min(up_mps, uavs_braking_mps(room_m, BRAKING_MPS2, GAIN_PER_S));
    halves[0] = (struct uavs_halfspace){{0, 0, 1}, uavs_min(preferred_mps, -down_mps)};
    halves[1] = (struct uavs_halfspace){{0, 0, -1}, -uavs_max(preferred_mps, up_mps)};
}

static bool find_keepout(const struct uavs_self *self, struct uavs_keepout *keepout)
{
    const struct setup *setup = self->module->setup;
    if (!setup->plan) {
        return false;
    }
    struct uavs_self plan = uavs_sibling(self, setup->plan);
    return uavs_keepout_of(&plan, keepout);
}

/* Its way back to the plan's track has been checked by nobody. */
static bool is_astray(const struct uavs_self *self)
{
    return uavs_level_length(uavs_sub(uavs_get3(self, PLAN_POSITION), uavs_get3(self, POSITION))) >
           UAVS_FLOOR_M;
}

/* Each wall allows rest, and as little clearance as the plan's target has. A plan that is itself
 * out of bounds, as in landing, is not held back. Gives their number. */
static size_t limit_by_walls(const struct uavs_self *self, const struct uavs_keepout *keepout,
                             struct uavs_vec3 preferred_mps, double speed_mps,
                             struct uavs_halfspace *halves)
{
    struct uavs_vec3 here_m = uavs_get3(self, POSITION), target_m = uavs_get3(self, PLAN_POSITION);
    double reach_m = uavs_stopping_m(speed_mps, BRAKING_MPS2, GAIN_PER_S) + keepout->clearance_m;
    struct uavs_walls walls = uavs_find_walls(&keepout->airspace, here_m,
                                              (struct uavs_reach){reach_m, reach_m, INFINITY});
    bool trespasses = walls.count > 0 && *uavs_airspace_bars(&keepout->airspace, target_m).text;
    for (size_t i = 0; i < walls.count; i++) {
        const struct uavs_wall *wall = &walls.list[i];
        double target_gap_m = wall->gap_m + uavs_dot(wall->normal, uavs_sub(target_m, here_m));
        double room_m =
            wall->gap_m - uavs_min(uavs_max(target_gap_m, UAVS_FLOOR_M), keepout->clearance_m);
        double least_mps = -uavs_braking_mps(room_m, BRAKING_MPS2, GAIN_PER_S);
        halves[i] = (struct uavs_halfspace){
            wall->normal,
            trespasses ? uavs_min(least_mps, uavs_dot(wall->normal, preferred_mps)) : least_mps};
    }
    return walls.count;
}

static bool bars(const struct uavs_halfspace *halves, size_t count, struct uavs_vec3 velocity_mps)
{
    bool barred = false;
    for (size_t i = 0; i < count; i++) {
        barred |= uavs_shortfall_mps(halves[i], velocity_mps) > 0;
    }
    return barred;
}

static void decide(const struct uavs_self *self)
{
    struct uavs_orca_neighbour
        traffic[MOST_NEIGHBOURS + 1]; /* the last is for one that drops out */
    struct uavs_halfspace others[MOST_NEIGHBOURS], halves[UAVS_MOST_HALFSPACES];
    struct uavs_orca orca = {uavs_get(self, SEPARATION), uavs_get(self, HORIZON), RECOVERY_S};
    struct uavs_vec3 preferred_mps = preferred_velocity(self);
    size_t count = find_traffic(self, traffic);
    for (size_t i = 0; i < count; i++) {
        others[i] = uavs_orca_permitted(&orca, uavs_get3(self, VELOCITY), &traffic[i]);
    }
    struct uavs_keepout keepout;
    bool crowded = bars(others, count, preferred_mps), charted = find_keepout(self, &keepout);
    uavs_put(self, EVADING, false);
    if (!crowded && !(charted && uavs_is(self, NEIGHBOURS) && is_astray(self))) {
        return;
    }
    double speed_mps = uavs_max(uavs_get(self, SPEED), uavs_length(preferred_mps));
    limit_climb(self, preferred_mps.z, halves);
    size_t nfirm =
        CLIMBS +
        (charted ? limit_by_walls(self, &keepout, preferred_mps, speed_mps, halves + CLIMBS) : 0);
    if (crowded || bars(halves, nfirm, preferred_mps)) {
        double veer_rad = crowded ? uavs_get(self, VEER) * UAVS_DEGREE : 0;
        memcpy(halves + nfirm, others, count * sizeof *others);
        uavs_put(self, EVADING, true);
        uavs_put3(self, EVASION,
                  uavs_best_velocity(halves, nfirm + count, nfirm, speed_mps,
                                     uavs_facing(uavs_towards(veer_rad), preferred_mps)));
    }
}

static void pass_on(const struct uavs_self *self)
{
    bool evading = uavs_is(self, EVADING);
    uavs_put(self, CONTROL, evading ? UAVS_CONTROL_VELOCITY : uavs_get(self, PLAN_CONTROL));
    uavs_put3(self, TARGET_POSITION, uavs_get3(self, PLAN_POSITION));
    uavs_put3(self, TARGET_VELOCITY, uavs_get3(self, evading ? EVASION : PLAN_VELOCITY));
    uavs_put3(self, TARGET_ACCELERATION,
              evading ? (struct uavs_vec3){0} : uavs_get3(self, PLAN_ACCELERATION));
}

static void update(const struct uavs_batch *batch)
{
    UAVS_EACH (self, batch) {
        if (!uavs_is(&self, PLAN_CONTROL) || uavs_is(&self, GROUNDED) || uavs_is(&self, LOST)) {
            uavs_put(&self, EVADING, false);
        } else if ((double)self.now_ns >= uavs_get(&self, NEXT)) {
            uavs_put(&self, NEXT, (double)(self.now_ns + uavs_ns(uavs_get(&self, EVERY))));
            decide(&self);
        }
        uavs_increase(&self, EVADED, uavs_get(&self, EVADING) * batch->dt_s);
        pass_on(&self);
    }
}

static void fork_time(const struct uavs_self *self)
{
    uavs_put(self, EVADED, 0);
}

static void measure(const struct uavs_batch *batch, double *values)
{
    double count = 0;
    UAVS_EACH (self, batch) {
        values[0] += uavs_get(&self, EVADED);
        count++;
    }
    values[0] /= count;
}

const struct uavs_kind uavs_orca_kind = {
    .name = "orca",
    .help = "bends the plan's setpoint round the vehicle's neighbours; its id is \"avoid\"",
    UAVS_FIELDS(fields),
    UAVS_METRICS(metrics),
    .internal = true,
    .period_s = UAVS_OUTER_PERIOD_S,
    .start = pass_on,
    .update = update,
    .fork = fork_time,
    .measure = measure,
};

static const struct uavs_module *orca_of(const struct uavs_system *system)
{
    const struct uavs_module *module = uavs_system_module(system, "avoid");
    return module && module->kind == &uavs_orca_kind ? module : NULL;
}

static enum uavs_status wire(struct uavs_builder *builder, struct uavs_system *swarm,
                             struct uavs_where where)
{
    const struct uavs_connection wires[] = {
        {swarm, "navigation.position", "avoid.position", .stock = true},
        {swarm, "navigation.velocity", "avoid.velocity", .stock = true},
        {swarm, "navigation.grounded", "avoid.grounded", .stock = true},
        {swarm, "arbiter.lost", "avoid.lost", .feedback = true, .stock = true},
        {swarm, "plan.control", "avoid.plan-control", .stock = true},
        {swarm, "plan.target-position", "avoid.plan-position", .stock = true},
        {swarm, "plan.target-velocity", "avoid.plan-velocity", .stock = true},
        {swarm, "plan.target-acceleration", "avoid.plan-acceleration", .stock = true},
        {swarm, "avoid.control", "arbiter.plan-control", .where = where},
        {swarm, "avoid.target-position", "arbiter.plan-position", .where = where},
        {swarm, "avoid.target-velocity", "arbiter.plan-velocity", .where = where},
        {swarm, "avoid.target-acceleration", "arbiter.plan-acceleration", .where = where},
    };
    for (size_t i = 0; i < UAVS_COUNT(wires); i++) {
        UAVS_TRY(uavs_build_wire(builder, wires[i]));
    }
    return UAVS_OK;
}

static enum uavs_status equip(struct uavs_builder *builder, const struct uavs_node *node,
                              struct uavs_system *swarm)
{
    const struct uavs_module *first = orca_of(swarm);
    if (first) {
        return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                         "a second <avoid> for %s, after the one at %s:%d; keep one, or say with "
                         "for whose each is",
                         swarm->name, first->where.file, first->where.line);
    }
    if (!uavs_hears_of(builder, swarm->name, NULL)) {
        return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                         "%s would never learn what to avoid; add a <flow to=\"%s\"> that holds "
                         "<motion/>",
                         swarm->name, swarm->name);
    }
    struct uavs_module *module;
    struct setup *setup = uavs_arena_alloc(builder->arena, 1, sizeof *setup);
    UAVS_TRY(setup ? uavs_build_neighbours(builder, swarm, &setup->table)
                   : uavs_no_memory(builder->err));
    UAVS_TRY(uavs_build_module(builder, swarm, "avoid", &uavs_orca_kind, node->where, &module));
    const struct uavs_module *plan = uavs_system_module(swarm, "plan");
    setup->plan = plan && plan->kind == &uavs_plan_kind ? plan : NULL;
    module->setup = setup;
    UAVS_TRY(wire(builder, swarm, node->where));
    return uavs_configure(builder, module, node);
}

static enum uavs_status build(struct uavs_builder *builder, const struct uavs_node *node)
{
    struct uavs_value whose;
    UAVS_TRY(uavs_read(builder, node, &fields[WHOSE], 1, &whose));
    const struct uavs_graph *graph = &builder->model->graph;
    bool named = whose.given && *whose.text, used = named || builder->nfailed > 0;
    for (size_t i = 0; i < graph->nsystems; i++) {
        struct uavs_system *system = graph->systems[i];
        if (uavs_spec_find(builder->spec, "swarm", system->name) &&
            (named ? uavs_words_find(whose.text, system->name) >= 0
                   : uavs_hears_of(builder, system->name, NULL))) {
            UAVS_TRY(equip(builder, node, system));
            used = true;
        }
    }
    return used ? UAVS_OK
                : uavs_fail(builder->err, UAVS_EINPUT, node->where,
                            "no swarm would learn what to avoid; add a <flow> to one that holds "
                            "<motion/>");
}

/* A vehicle counts on another to do half if that avoids too, and has a way to hear of it. */
static enum uavs_status share_out(struct uavs_builder *builder, const struct uavs_node *node)
{
    (void)node;
    const struct uavs_graph *graph = &builder->model->graph;
    for (size_t i = 0; i < graph->nsystems; i++) {
        const struct uavs_module *module = orca_of(graph->systems[i]);
        struct setup *setup = module ? (struct setup *)module->setup : NULL;
        if (!setup || setup->shares) {
            continue;
        }
        if (!(setup->shares = uavs_arena_alloc(builder->arena, graph->nsystems, sizeof(double)))) {
            return uavs_no_memory(builder->err);
        }
        for (size_t k = 0; k < graph->nsystems; k++) {
            const struct uavs_system *other = graph->systems[k];
            bool helps =
                orca_of(other) && uavs_hears_of(builder, other->name, module->system->name);
            setup->shares[k] = helps ? 0.5 : uavs_system_module(other, "body") != NULL;
        }
    }
    return UAVS_OK;
}

const struct uavs_element uavs_avoid_element = {
    .name = "avoid",
    .help = "makes vehicles keep clear of those that they have heard of, on any plan, by ORCA",
    .fields = fields,
    .nfields = ATTRIBUTES,
    .top = true,
    .phase = UAVS_TRAFFIC,
    .build = build,
    .review = share_out,
};
