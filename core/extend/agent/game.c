/* An episode as it goes: each agent's score, and the umpire, who begins and judges each step. */
#include "engine/audit.h"
#include "engine/event.h"
#include "extend/agent/terms.h"
#include "vehicle/vocabulary.h"

enum { STANDING, REWARD, RETURN, STEPS, CHOSEN };

static const struct uavs_field learner_fields[] = {
    [STANDING] = {"standing", "how its episode stands", .role = UAVS_OUTPUT, .type = UAVS_CHOICE,
                  .choices = UAVS_STANDING_CHOICES},
    [REWARD] = {"reward", "of the last step", .role = UAVS_OUTPUT},
    [RETURN] = {"return", "the sum of its rewards", .role = UAVS_OUTPUT},
    [STEPS] = {"steps", "that it has taken", .role = UAVS_OUTPUT, .type = UAVS_WHOLE},
    [CHOSEN] = {"chosen", "it has an action to carry out", .role = UAVS_STATE, .type = UAVS_FLAG},
};

enum { OBSERVATIONS, ACTIONS };

/* Each has a row of numbers for each member. */
static const struct uavs_pool_type learner_pools[] = {
    [OBSERVATIONS] = {"observations", "number", sizeof(double), 1 << 28, false},
    [ACTIONS] = {"actions", "number", sizeof(double), 1 << 28, false},
};

enum { MEAN_RETURN, MEAN_STEPS, SUCCEEDED, FAILED };

static const struct uavs_metric learner_metrics[] = {
    [MEAN_RETURN] = {"return", .help = "the agents' mean sum of rewards", .worse = UAVS_IF_LESS},
    [MEAN_STEPS] = {"steps", .help = "the mean number of steps that they took"},
    [SUCCEEDED] = {"succeeded", .help = "the share whose episode ended in success", .share = true,
                   .worse = UAVS_IF_LESS},
    [FAILED] = {"failed", .help = "the share whose episode ended in failure", .share = true,
                .worse = UAVS_IF_MORE},
};

static double *rows_of(const struct uavs_squad *squad, struct uavs_state *state, int pool)
{
    return uavs_pool_records(uavs_pool_of(state, squad->module, pool));
}

static double *observation_of(const struct uavs_squad *squad, const struct uavs_self *self)
{
    return rows_of(squad, self->state, OBSERVATIONS) + uavs_member(self) * squad->observation_width;
}

static double *action_of(const struct uavs_squad *squad, const struct uavs_self *self)
{
    return rows_of(squad, self->state, ACTIONS) + uavs_member(self) * squad->actions.width;
}

static void make_rows(struct uavs_state *state, const struct uavs_module *module)
{
    const struct uavs_squad *squad = module->setup;
    size_t members = module->system->count;
    uavs_pool_extend(state, uavs_pool_of(state, module, OBSERVATIONS),
                     members * squad->observation_width);
    uavs_pool_extend(state, uavs_pool_of(state, module, ACTIONS), members * squad->actions.width);
}

static void count_afresh(const struct uavs_self *self)
{
    uavs_put(self, RETURN, 0);
    uavs_put(self, STEPS, 0);
}

static void measure(const struct uavs_batch *batch, double *values)
{
    UAVS_EACH (self, batch) {
        values[MEAN_RETURN] += uavs_get(&self, RETURN);
        values[MEAN_STEPS] += uavs_get(&self, STEPS);
        values[SUCCEEDED] += uavs_get(&self, STANDING) == UAVS_HAS_SUCCEEDED;
        values[FAILED] += uavs_get(&self, STANDING) == UAVS_HAS_FAILED;
    }
    for (size_t i = 0; i < UAVS_COUNT(learner_metrics); i++) {
        values[i] /= (double)batch->module->system->count;
    }
}

static bool audit_rows(struct uavs_audit *audit, const struct uavs_batch *batch)
{
    const struct uavs_squad *squad = batch->module->setup;
    const struct uavs_pool *pools = uavs_pool_of(batch->state, batch->module, 0);
    size_t members = batch->module->system->count;
    bool sound = uavs_audit_members(audit, batch) &&
                 uavs_audit_size(audit, &pools[OBSERVATIONS], members * squad->observation_width) &&
                 uavs_audit_size(audit, &pools[ACTIONS], members * squad->actions.width);
    UAVS_EACH (self, batch) {
        if (sound && squad->actions.discrete && uavs_is(&self, CHOSEN)) {
            const double *option = action_of(squad, &self);
            sound = uavs_audit_that(audit, option,
                                    *option > -1 && *option < (double)squad->actions.ndeeds);
        }
    }
    return sound;
}

const struct uavs_kind uavs_learner_kind = {
    .name = "learner",
    .help = "keeps a learning agent's observation, action and score",
    UAVS_FIELDS(learner_fields),
    UAVS_POOLS(learner_pools),
    UAVS_METRICS(learner_metrics),
    .internal = true,
    .reset = make_rows,
    .fork = count_afresh,
    .measure = measure,
    .audit = audit_rows,
};

static void finish(const struct uavs_squad *squad, const struct uavs_self *self,
                   enum uavs_agent_standing standing)
{
    static const char *const words[] = {"success", "failure", "neither success nor failure"};
    struct uavs_self helm = uavs_sibling(self, squad->helm);
    struct uavs_command last = {.verb =
                                    standing == UAVS_HAS_SUCCEEDED ? UAVS_DO_DONE : UAVS_DO_HOLD};
    (void)uavs_helm_command(&helm, &last); /* A lost vehicle needs no stopping. */
    uavs_put(self, STANDING, standing);
    uavs_note(self, "episode", "ends in %s, with a return of %.6g",
              words[standing - UAVS_HAS_SUCCEEDED], uavs_get(self, RETURN));
}

static void judge_member(const struct uavs_squad *squad, const struct uavs_self *self,
                         const struct uavs_shared_signals *shared)
{
    uavs_terms_observe(squad, self, shared, observation_of(squad, self));
    if (uavs_get(self, STANDING) == UAVS_IS_WAITING) {
        uavs_terms_count_from_here(squad, self, shared);
        uavs_put(self, STANDING, UAVS_IS_LIVE);
        return;
    }
    double reward = uavs_terms_reward(squad, self, shared);
    enum uavs_agent_standing standing = uavs_terms_end(squad, self, shared, &reward);
    struct uavs_self tally = uavs_sibling(self, squad->tally);
    if (standing == UAVS_IS_LIVE && uavs_tally_is_lost(&tally)) {
        standing = UAVS_HAS_FAILED;
    }
    uavs_put(self, REWARD, reward);
    uavs_increase(self, RETURN, reward);
    uavs_increase(self, STEPS, 1);
    if (standing != UAVS_IS_LIVE) {
        finish(squad, self, standing);
    }
}

/* With `only_rewards`, it just notes the numbers that the next changes count from. Gives how many
 * episodes are over. */
static size_t judge_squad(const struct uavs_squad *squad, struct uavs_state *state,
                          bool only_rewards)
{
    struct uavs_batch batch = uavs_batch_of(state, squad->module);
    struct uavs_self first = uavs_self_from(&batch, 0);
    struct uavs_shared_signals shared;
    if (first.lane) {
        uavs_terms_share(squad, &first, &shared);
    }
    size_t over = 0;
    UAVS_EACH (self, &batch) {
        if (only_rewards) {
            uavs_terms_count_from_here(squad, &self, &shared);
        } else if (uavs_get(&self, STANDING) > UAVS_IS_LIVE) {
            uavs_put(&self, REWARD, 0);
        } else {
            judge_member(squad, &self, &shared);
        }
        over += uavs_get(&self, STANDING) > UAVS_IS_LIVE;
    }
    return over;
}

/* A continuous action is rounded to floats, as a caller's is. */
static void consult_policy(const struct uavs_squad *squad, const struct uavs_self *self)
{
    double outputs[UAVS_WIDEST_LAYER], *action = action_of(squad, self);
    uavs_policy_evaluate(squad->policy, observation_of(squad, self), outputs);
    size_t best = 0;
    for (size_t i = 0; i < squad->policy->outputs; i++) {
        if (!isfinite(outputs[i])) {
            uavs_state_fail(self->state,
                            "the policy of %s gave a number that is not finite; check its weights",
                            uavs_entity_name(self).text);
            return;
        }
        best = outputs[i] > outputs[best] ? i : best;
    }
    for (size_t i = 0; i < squad->actions.width; i++) {
        /* Volatile, as GCC 12 can drop the rounding when it vectorises. */
        volatile float rounded = (float)uavs_clamp(outputs[i], -1, 1);
        action[i] = squad->actions.discrete ? (double)best : rounded;
    }
    uavs_put(self, CHOSEN, true);
}

static void begin_step(const struct uavs_squad *squad, struct uavs_state *state)
{
    struct uavs_batch batch = uavs_batch_of(state, squad->module);
    UAVS_EACH (self, &batch) {
        if (squad->policy && uavs_get(&self, STANDING) == UAVS_IS_LIVE) {
            consult_policy(squad, &self);
        }
        if (uavs_is(&self, CHOSEN)) {
            struct uavs_self helm = uavs_sibling(&self, squad->helm);
            uavs_actions_carry_out(&squad->actions, action_of(squad, &self), &helm);
            uavs_put(&self, CHOSEN, false);
        }
    }
}

void uavs_squad_act(const struct uavs_squad *squad, struct uavs_state *state, const float *actions)
{
    size_t width = squad->actions.width;
    struct uavs_batch batch = uavs_batch_of(state, squad->module);
    UAVS_EACH (self, &batch) {
        if (uavs_get(&self, STANDING) == UAVS_IS_LIVE) {
            const float *given = &actions[uavs_member(&self) * width];
            double *action = action_of(squad, &self);
            for (size_t i = 0; i < width; i++) {
                action[i] = squad->actions.discrete ? given[i] : uavs_clamp(given[i], -1, 1);
            }
            uavs_put(&self, CHOSEN, true);
        }
    }
}

void uavs_squad_report(const struct uavs_squad *squad, struct uavs_state *state,
                       float *observations, double *rewards, uint8_t *standings)
{
    size_t members = squad->module->system->count;
    const double *rows = rows_of(squad, state, OBSERVATIONS);
    for (size_t i = 0; i < members * squad->observation_width; i++) {
        observations[i] = (float)rows[i];
    }
    struct uavs_batch batch = uavs_batch_of(state, squad->module);
    for (size_t i = batch.count; i < members; i++) {
        rewards[i] = 0;
        standings[i] = UAVS_IS_WAITING;
    }
    UAVS_EACH (self, &batch) {
        rewards[uavs_member(&self)] = uavs_get(&self, REWARD);
        standings[uavs_member(&self)] = (uint8_t)uavs_get(&self, STANDING);
    }
}

enum { OVER };
enum { BEGIN_STEP, JUDGE_STEP, COUNT_FROM_HERE };

static const struct uavs_field umpire_fields[] = {
    [OVER] = {"over", "every agent's episode is", .role = UAVS_STATE, .type = UAVS_FLAG},
};

const struct uavs_game *uavs_game_of(const struct uavs_model *model)
{
    return model->umpire ? model->umpire->setup : NULL;
}

int64_t uavs_game_step_end_ns(const struct uavs_game *game, int64_t now_ns)
{
    int64_t end_ns = now_ns - now_ns % game->every_ns + game->every_ns;
    return now_ns < game->last_ns && end_ns > game->last_ns ? game->last_ns : end_ns;
}

/* A change is handled as its tick ends, and a timer of the same time only as the next begins. A
 * caller chooses actions between the two. */
static void judge_step(const struct uavs_self *self, const struct uavs_game *game)
{
    bool over = true;
    for (size_t i = 0; i < game->nsquads; i++) {
        const struct uavs_squad *squad = game->squads[i];
        over &= judge_squad(squad, self->state, false) == squad->module->system->count;
    }
    uavs_put(self, OVER, over);
    if (!over && self->now_ns != game->last_ns) {
        uavs_post(self, self, UAVS_TIMER, self->now_ns, BEGIN_STEP, 0);
    }
}

static void take_turn(const struct uavs_self *self, const struct uavs_event *event)
{
    const struct uavs_game *game = self->module->setup;
    if (event->what == JUDGE_STEP) {
        judge_step(self, game);
        return;
    }
    for (size_t i = 0; i < game->nsquads; i++) {
        if (event->what == BEGIN_STEP) {
            begin_step(game->squads[i], self->state);
        } else {
            (void)judge_squad(game->squads[i], self->state, true);
        }
    }
}

/* The judging is an event, so that it comes after every other world's update. */
static void call_judge(const struct uavs_self *self)
{
    uavs_post(self, self, UAVS_CHANGE, self->now_ns, JUDGE_STEP, 0);
}

static void watch_clock(const struct uavs_batch *batch)
{
    const struct uavs_game *game = batch->module->setup;
    if (batch->now_ns % game->every_ns == 0 || batch->now_ns == game->last_ns) {
        struct uavs_self self = uavs_self_from(batch, 0);
        call_judge(&self);
    }
}

/* Metrics start again at a fork, and that is no change to reward. */
static void fork_game(const struct uavs_self *self)
{
    uavs_post(self, self, UAVS_CHANGE, self->now_ns, COUNT_FROM_HERE, 0);
}

static bool goes_on(const struct uavs_batch *batch)
{
    struct uavs_self self = uavs_world_self(batch->state, batch->module);
    return !uavs_is(&self, OVER);
}

const struct uavs_kind uavs_umpire_kind = {
    .name = "umpire",
    .help = "begins and judges each step of the learning agents",
    UAVS_FIELDS(umpire_fields),
    .is_world = true,
    .internal = true,
    .start = call_judge,
    .update = watch_clock,
    .event = take_turn,
    .fork = fork_game,
    .busy = goes_on,
};
