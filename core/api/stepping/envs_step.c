/* The calls that fly a set of environments. */
#include <inttypes.h>
#include <stdlib.h>

#include "api/stepping/envs.h"

_Static_assert(UAVS_AGENT_WAITING == (int)UAVS_IS_WAITING && UAVS_AGENT_LIVE == (int)UAVS_IS_LIVE &&
                   UAVS_AGENT_SUCCEEDED == (int)UAVS_HAS_SUCCEEDED &&
                   UAVS_AGENT_FAILED == (int)UAVS_HAS_FAILED &&
                   UAVS_AGENT_STOPPED == (int)UAVS_HAS_STOPPED,
               "standings are passed on as they are");

/* So many small episodes stay in the cache from step to step, where prefetching only costs. */
enum { MOST_CACHED = 64 };

#define REFUSE(envs, ...) uavs_fail(&(envs)->err, UAVS_EINPUT, UAVS_NOWHERE, __VA_ARGS__)

static enum uavs_status begin_call(struct uavs_envs *envs)
{
    uavs_error_free(&envs->err);
    return envs->is_open ? UAVS_OK : REFUSE(envs, "these environments failed to open");
}

static enum uavs_status check_index(struct uavs_envs *envs, const char *what, size_t index,
                                    size_t count)
{
    return index < count
               ? UAVS_OK
               : REFUSE(envs, "there is no %s %zu; give one from 0 to %zu", what, index, count - 1);
}

static enum uavs_status check_array(struct uavs_envs *envs, const char *what, const void *items,
                                    size_t count, size_t wanted)
{
    return items && count == wanted ? UAVS_OK
                                    : REFUSE(envs, "the array of %s must have %zu items, not %zu",
                                             what, wanted, items ? count : 0);
}

static enum uavs_status begin_team_call(struct uavs_envs *envs, size_t team)
{
    UAVS_TRY(begin_call(envs));
    return check_index(envs, "team", team, envs->nbenches);
}

static enum uavs_status check_sound(struct uavs_envs *envs, size_t env)
{
    return envs->episodes[env].is_sound
               ? UAVS_OK
               : REFUSE(envs, "environment %zu has no episode under way; reset it", env);
}

static enum uavs_status begin_env_call(struct uavs_envs *envs, size_t env)
{
    UAVS_TRY(begin_call(envs));
    UAVS_TRY(check_index(envs, "environment", env, envs->count));
    return check_sound(envs, env);
}

static const struct uavs_squad *squad_of(const struct uavs_episode *episode,
                                         const struct uavs_bench *bench)
{
    return uavs_game_of(uavs_stage_model(episode->stage))->squads[bench->squad];
}

/* Brings the benches up to date with an environment's state. */
static void report(struct uavs_envs *envs, size_t env)
{
    const struct uavs_episode *episode = &envs->episodes[env];
    bool is_late = uavs_episode_is_out_of_time(episode), is_over = true;
    for (struct uavs_bench *bench = envs->benches; bench < envs->benches + envs->nbenches;
         bench++) {
        size_t members = bench->team.members, first = env * members;
        uint8_t *standings = &bench->standings[first];
        uavs_squad_report(squad_of(episode, bench), episode->state,
                          &bench->seen[first * bench->state.count], &bench->rewards[first],
                          standings);
        for (size_t i = 0; i < members; i++) {
            bool goes_on = standings[i] <= UAVS_AGENT_LIVE;
            standings[i] = goes_on && is_late ? UAVS_AGENT_TRUNCATED : standings[i];
            is_over &= !goes_on || is_late;
        }
        bench->has_chosen[env] = false;
    }
    envs->is_over[env] = is_over;
}

/* Moves an episode's errors to the set, with what is needed to fly it again. */
static void blame(struct uavs_envs *envs, size_t env, struct uavs_luck luck,
                  struct uavs_error *found)
{
    for (const struct uavs_remark *remark = found->messages;
         remark && remark < found->messages + found->count; remark++) {
        if (!remark->warning) {
            uavs_error_add(&envs->err, false, (struct uavs_where){remark->file, remark->line},
                           "environment %zu, with seed %" PRIu64 " and replication %" PRIu32 ": %s",
                           env, luck.seed, luck.replication, remark->text);
        }
    }
    uavs_error_free(found);
}

static enum uavs_status check_shapes(const struct uavs_envs *envs,
                                     const struct uavs_episode *episode, struct uavs_error *err)
{
    for (size_t i = 0; i < envs->nbenches; i++) {
        const struct uavs_bench *bench = &envs->benches[i];
        const struct uavs_squad *squad = squad_of(episode, bench);
        if (strcmp(squad->module->system->name, bench->team.name) != 0 ||
            squad->module->system->count != bench->team.members ||
            squad->observation_width != bench->state.count ||
            squad->actions.width != bench->action.count) {
            return uavs_fail(err, UAVS_EINPUT, squad->node->where,
                             "a draw has changed how many agents, observations or actions there "
                             "are; give that parameter a value");
        }
    }
    return UAVS_OK;
}

static enum uavs_status reset_one(struct uavs_envs *envs, size_t env, struct uavs_luck luck)
{
    struct uavs_episode *episode = &envs->episodes[env];
    struct uavs_error found = {0};
    enum uavs_status status =
        uavs_episode_start(episode, &envs->theatre, luck.seed, luck.replication, &found);
    status = status == UAVS_OK ? check_shapes(envs, episode, &found) : status;
    blame(envs, env, luck, &found);
    if ((episode->is_sound = status == UAVS_OK)) {
        report(envs, env);
    }
    return status;
}

unsigned uavs_envs_reset(struct uavs_envs *envs, const uint8_t *which, const uint64_t *seeds,
                         const uint32_t *replications, size_t count)
{
    UAVS_TRY(begin_call(envs));
    UAVS_TRY(check_array(envs, "seeds", seeds, count, envs->count));
    UAVS_TRY(check_array(envs, "replications", replications, count, envs->count));
    enum uavs_status status = UAVS_OK;
    locale_t callers = uselocale(envs->plain);
    for (size_t env = 0; env < count; env++) {
        if (!which || which[env]) {
            struct uavs_luck luck = {.seed = seeds[env], .replication = replications[env]};
            status = uavs_first_failure(status, reset_one(envs, env, luck));
        }
    }
    uselocale(callers);
    return status;
}

static enum uavs_status check_actions(struct uavs_envs *envs, const struct uavs_bench *bench,
                                      const float *actions, size_t count)
{
    const struct uavs_team *team = &bench->team;
    for (size_t i = 0; i < count; i++) {
        float number = actions[i];
        if (team->options ? number >= 0 && number < (float)team->options && number == floorf(number)
                          : isfinite(number)) {
            continue;
        }
        size_t agent = i / bench->action.count;
        if (bench->standings[agent] == UAVS_AGENT_LIVE) {
            return REFUSE(envs, "the action of %s.%zu in environment %zu has %g; give %s%.0zu",
                          team->name, agent % team->members, agent / team->members, number,
                          team->options ? "a whole number from 0, and under " : "finite numbers",
                          team->options);
        }
    }
    return UAVS_OK;
}

unsigned uavs_envs_act(struct uavs_envs *envs, size_t team, const float *actions, size_t count)
{
    UAVS_TRY(begin_team_call(envs, team));
    struct uavs_bench *bench = &envs->benches[team];
    UAVS_TRY(check_array(envs, "actions", actions, count,
                         envs->count * bench->team.members * bench->action.count));
    UAVS_TRY(check_actions(envs, bench, actions, count));
    memcpy(bench->chosen, actions, count * sizeof *actions);
    memset(bench->has_chosen, true, envs->count * sizeof *bench->has_chosen);
    return UAVS_OK;
}

static enum uavs_status step_one(struct uavs_envs *envs, size_t env)
{
    struct uavs_episode *episode = &envs->episodes[env];
    UAVS_TRY(check_sound(envs, env));
    for (struct uavs_bench *bench = envs->benches; bench < envs->benches + envs->nbenches;
         bench++) {
        size_t first = env * bench->team.members;
        if (envs->is_over[env]) {
            memset(&bench->rewards[first], 0, bench->team.members * sizeof *bench->rewards);
        } else if (bench->has_chosen[env]) {
            uavs_squad_act(squad_of(episode, bench), episode->state,
                           &bench->chosen[first * bench->action.count]);
        }
    }
    if (envs->is_over[env]) {
        return UAVS_OK;
    }
    struct uavs_error found = {0};
    enum uavs_status status = uavs_episode_step(episode, &found);
    if (status == UAVS_OK) {
        report(envs, env);
    } else {
        blame(envs, env, episode->state->luck, &found);
    }
    return status;
}

unsigned uavs_envs_step(struct uavs_envs *envs)
{
    UAVS_TRY(begin_call(envs));
    enum uavs_status status = UAVS_OK;
    locale_t callers = uselocale(envs->plain);
    for (size_t env = 0; env < envs->count; env++) {
        if (envs->count > MOST_CACHED) {
            uavs_episodes_prefetch(&envs->episodes[env + 1], envs->count - env - 1);
        }
        status = uavs_first_failure(status, step_one(envs, env));
    }
    uselocale(callers);
    return status;
}

unsigned uavs_envs_observe(struct uavs_envs *envs, size_t team, size_t observation, void *items,
                           size_t count)
{
    UAVS_TRY(begin_team_call(envs, team));
    const struct uavs_bench *bench = &envs->benches[team];
    UAVS_TRY(check_index(envs, "observation", observation, bench->team.nobservations));
    const struct uavs_array *array = bench->team.observations[observation];
    size_t agents = envs->count * bench->team.members;
    UAVS_TRY(check_array(envs, "observations", items, count, agents * array->count));
    if (array == &bench->state) {
        memcpy(items, bench->seen, count * sizeof *bench->seen);
        return UAVS_OK;
    }
    for (size_t i = 0; i < agents; i++) {
        memcpy((float *)items + i * array->count,
               bench->seen + i * bench->state.count + array->first,
               array->count * sizeof *bench->seen);
    }
    return UAVS_OK;
}

unsigned uavs_envs_score(struct uavs_envs *envs, size_t team, double *rewards, uint8_t *standings,
                         size_t count)
{
    UAVS_TRY(begin_team_call(envs, team));
    const struct uavs_bench *bench = &envs->benches[team];
    UAVS_TRY(check_array(envs, "rewards", rewards, count, envs->count * bench->team.members));
    UAVS_TRY(check_array(envs, "standings", standings, count, count));
    memcpy(rewards, bench->rewards, count * sizeof *rewards);
    memcpy(standings, bench->standings, count * sizeof *standings);
    return UAVS_OK;
}

unsigned uavs_envs_measure(struct uavs_envs *envs, size_t env, double *columns, size_t count,
                           double *time_s, uint64_t *fingerprint)
{
    UAVS_TRY(begin_env_call(envs, env));
    struct uavs_episode *episode = &envs->episodes[env];
    UAVS_TRY(check_array(envs, "columns", columns, count,
                         uavs_stage_model(episode->stage)->layout.ncolumns));
    struct uavs_outcome outcome;
    locale_t callers = uselocale(envs->plain);
    enum uavs_status status = uavs_episode_measure(episode, &outcome, &envs->err);
    uselocale(callers);
    UAVS_TRY(status);
    memcpy(columns, outcome.values, count * sizeof *columns);
    if (time_s) {
        *time_s = uavs_seconds(episode->state->now_ns);
    }
    if (fingerprint) {
        *fingerprint = outcome.fingerprint;
    }
    return UAVS_OK;
}

struct uavs_envs_snapshot {
    struct uavs_envs *envs;
    struct uavs_episode episode;
};

unsigned uavs_envs_snapshot(struct uavs_envs *envs, size_t env,
                            struct uavs_envs_snapshot **snapshot)
{
    *snapshot = NULL;
    UAVS_TRY(begin_env_call(envs, env));
    struct uavs_envs_snapshot *made = calloc(1, sizeof *made);
    if (!made) {
        return uavs_no_memory(&envs->err);
    }
    enum uavs_status status = uavs_episode_copy(&made->episode, &envs->episodes[env], &envs->err);
    if (status != UAVS_OK) {
        uavs_episode_free(&made->episode);
        free(made);
        return status;
    }
    made->envs = envs;
    envs->holders++;
    *snapshot = made;
    return UAVS_OK;
}

unsigned uavs_envs_restore(struct uavs_envs *envs, size_t env,
                           const struct uavs_envs_snapshot *snapshot)
{
    UAVS_TRY(begin_call(envs));
    UAVS_TRY(check_index(envs, "environment", env, envs->count));
    if (!snapshot || snapshot->envs != envs) {
        return REFUSE(envs, "that snapshot is not of these environments; restore it to its own");
    }
    UAVS_TRY(uavs_episode_copy(&envs->episodes[env], &snapshot->episode, &envs->err));
    report(envs, env);
    return UAVS_OK;
}

void uavs_envs_snapshot_free(struct uavs_envs_snapshot *snapshot)
{
    if (snapshot) {
        uavs_episode_free(&snapshot->episode);
        uavs_envs_close(snapshot->envs);
        free(snapshot);
    }
}

static enum uavs_status check_path(struct uavs_envs *envs, const char *path)
{
    return path ? UAVS_OK : REFUSE(envs, "give the path of the snapshot's file");
}

unsigned uavs_envs_save(struct uavs_envs *envs, size_t env, const char *path)
{
    UAVS_TRY(begin_env_call(envs, env));
    UAVS_TRY(check_path(envs, path));
    locale_t callers = uselocale(envs->plain);
    enum uavs_status status =
        uavs_episode_save(&envs->episodes[env], &envs->theatre, &envs->request, path, &envs->err);
    uselocale(callers);
    return status;
}

unsigned uavs_envs_load(struct uavs_envs *envs, size_t env, const char *path)
{
    UAVS_TRY(begin_call(envs));
    UAVS_TRY(check_index(envs, "environment", env, envs->count));
    UAVS_TRY(check_path(envs, path));
    struct uavs_episode loaded = {0};
    locale_t callers = uselocale(envs->plain);
    enum uavs_status status =
        uavs_episode_load(&loaded, &envs->theatre, &envs->request, path, &envs->err);
    uselocale(callers);
    status = status == UAVS_OK ? check_shapes(envs, &loaded, &envs->err) : status;
    if (status != UAVS_OK) {
        uavs_episode_free(&loaded);
        return status;
    }
    uavs_episode_free(&envs->episodes[env]);
    envs->episodes[env] = loaded;
    report(envs, env);
    return UAVS_OK;
}
