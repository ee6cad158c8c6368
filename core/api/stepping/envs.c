/* Opening a set of environments, and what it says of itself. */
#include "api/stepping/envs.h"

#include <stdlib.h>

#include "api/registry.h"
#include "model/escort.h"
#include "worlds/camera/camera.h"

_Static_assert(UAVS_ENVS_EINPUT == (int)UAVS_EINPUT && UAVS_ENVS_EIO == (int)UAVS_EIO &&
                   UAVS_ENVS_ENOMEM == (int)UAVS_ENOMEM && UAVS_ENVS_ERUN == (int)UAVS_ERUN,
               "statuses are passed on as they are");

static size_t count_texts(const char *const *texts)
{
    size_t count = 0;
    while (texts && texts[count]) {
        count++;
    }
    return count;
}

static enum uavs_status read_sets(struct uavs_envs *envs, const char *const *texts,
                                  struct uavs_request *request)
{
    request->nsets = count_texts(texts);
    struct uavs_override *sets = uavs_arena_alloc(&envs->arena, request->nsets + 1, sizeof *sets);
    if (!(request->sets = sets)) {
        return uavs_no_memory(&envs->err);
    }
    for (size_t i = 0; i < request->nsets; i++) {
        char *name = uavs_arena_text(&envs->arena, texts[i]);
        if (!name) {
            return uavs_no_memory(&envs->err);
        }
        char *equals = strchr(name, '=');
        if (!equals || equals == name) {
            return uavs_fail(&envs->err, UAVS_EINPUT, UAVS_NOWHERE,
                             "cannot set \"%s\"; write it as NAME=VALUE", name);
        }
        *equals = '\0';
        sets[i] = (struct uavs_override){name, equals + 1};
    }
    return UAVS_OK;
}

static enum uavs_status load(struct uavs_envs *envs, const struct uavs_envs_options *options)
{
    struct uavs_inspection *inspection = &envs->inspection;
    struct uavs_request request = {uavs_arena_text(&envs->arena, options->scenario),
                                   .registry = &envs->plugins.registry};
    UAVS_TRY(uavs_plugins_open(&envs->plugins, &uavs_stock_registry, options->plugins,
                               count_texts(options->plugins), &envs->err));
    UAVS_TRY(request.path ? read_sets(envs, options->sets, &request) : uavs_no_memory(&envs->err));
    envs->request = request;
    UAVS_TRY(uavs_inspection_open(inspection, request, &envs->err));
    UAVS_TRY(uavs_refuse_outsiders(uavs_runner_model(inspection->runner),
                                   "it cannot join a stepped run; remove it", &envs->err));
    UAVS_TRY(uavs_spec_seed(&inspection->spec, &envs->seed, &envs->err));
    struct uavs_runner *runner = inspection->runner;
    inspection->runner = NULL;
    return uavs_theatre_open(&envs->theatre, &inspection->spec, request.registry, runner,
                             &envs->err);
}

/* Describes a vector of floats, with room for its low bounds and then its high ones. */
static float *describe(struct uavs_arena *arena, struct uavs_array *array, const char *name,
                       size_t count)
{
    float *bounds = uavs_arena_alloc(arena, 2 * count, sizeof *bounds);
    if (bounds) {
        *array = (struct uavs_array){name,   UAVS_ARRAY_FLOAT32, count, 1, &array->count,
                                     bounds, bounds + count,     0};
    }
    return bounds;
}

/* It goes by its <observe>'s id, or else by what it is of, unless that name is taken. */
static const char *name_image(const struct uavs_agent_signal *signal, const struct uavs_team *team)
{
    const char *name = uavs_node_text(signal->node, "id");
    name = name ? name : signal->module->values[SIGNAL_OF].text;
    for (size_t i = 0; i < team->nobservations; i++) {
        if (strcmp(team->observations[i]->name, name) == 0) {
            return NULL;
        }
    }
    return name;
}

static struct uavs_array *describe_image(struct uavs_arena *arena,
                                         const struct uavs_agent_signal *signal,
                                         const struct uavs_bench *bench, size_t first)
{
    struct uavs_array *image = uavs_arena_alloc(arena, 1, sizeof *image);
    size_t *shape = uavs_arena_alloc(arena, 2, sizeof *shape);
    const char *name = name_image(signal, &bench->team);
    name = name ? uavs_arena_text(arena, name)
                : uavs_arena_printf(arena, "%s.%zu", signal->module->values[SIGNAL_OF].text,
                                    bench->team.nobservations);
    if (!image || !shape || !name) {
        return NULL;
    }
    shape[0] = uavs_camera_height(signal->owner);
    shape[1] = uavs_camera_width(signal->owner);
    *image = (struct uavs_array){name,
                                 UAVS_ARRAY_FLOAT32,
                                 signal->width,
                                 2,
                                 shape,
                                 bench->state.low + first,
                                 bench->state.high + first,
                                 first};
    return image;
}

static bool list_observations(struct uavs_arena *arena, const struct uavs_squad *squad,
                              struct uavs_bench *bench)
{
    const struct uavs_array **arrays =
        uavs_arena_alloc(arena, 1 + squad->observed.count, sizeof(const struct uavs_array *));
    if (!(bench->team.observations = arrays)) {
        return false;
    }
    arrays[bench->team.nobservations++] = &bench->state;
    for (size_t i = 0, first = 0; i < squad->observed.count;
         first += squad->observed.list[i++].width) {
        const struct uavs_agent_signal *signal = &squad->observed.list[i];
        if (uavs_signal_is_image(signal) && signal->width == signal->raw_width) {
            const struct uavs_array *image = describe_image(arena, signal, bench, first);
            if (!image) {
                return false;
            }
            arrays[bench->team.nobservations++] = image;
        }
    }
    return true;
}

static bool describe_team(struct uavs_arena *arena, const struct uavs_squad *squad,
                          struct uavs_bench *bench)
{
    const struct uavs_actions *actions = &squad->actions;
    float *seen = describe(arena, &bench->state, "state", squad->observation_width);
    float *chosen = describe(arena, &bench->action, "action", actions->width);
    if (!seen || !chosen) {
        return false;
    }
    uavs_squad_bounds(squad, seen, seen + squad->observation_width);
    for (size_t i = 0; i < actions->width; i++) {
        chosen[i] = actions->discrete ? 0 : -1;
        chosen[actions->width + i] = actions->discrete ? (float)(actions->ndeeds - 1) : 1;
    }
    bench->team = (struct uavs_team){.name = squad->module->system->name,
                                     .members = squad->module->system->count,
                                     .action = &bench->action,
                                     .options = actions->discrete ? actions->ndeeds : 0};
    return list_observations(arena, squad, bench);
}

static bool make_room(struct uavs_arena *arena, size_t count, struct uavs_bench *bench)
{
    size_t agents = count * bench->team.members;
    bench->seen = uavs_arena_alloc(arena, agents, bench->state.count * sizeof(float));
    bench->chosen = uavs_arena_alloc(arena, agents, bench->action.count * sizeof(float));
    bench->rewards = uavs_arena_alloc(arena, agents, sizeof *bench->rewards);
    bench->standings = uavs_arena_alloc(arena, agents, sizeof *bench->standings);
    bench->has_chosen = uavs_arena_alloc(arena, count, sizeof *bench->has_chosen);
    return bench->seen && bench->chosen && bench->rewards && bench->standings && bench->has_chosen;
}

static enum uavs_status seat_teams(struct uavs_envs *envs)
{
    const struct uavs_game *game = uavs_game_of(uavs_stage_model(envs->theatre.first));
    if (!game) {
        return uavs_fail(&envs->err, UAVS_EINPUT, envs->inspection.spec.root->where,
                         "there is nothing to step, as the scenario has no <agent>; see "
                         "uavs-learning(7)");
    }
    if (!(envs->benches = uavs_arena_alloc(&envs->arena, game->nsquads, sizeof *envs->benches))) {
        return uavs_no_memory(&envs->err);
    }
    for (size_t i = 0; i < game->nsquads; i++) {
        if (!game->squads[i]->policy) {
            struct uavs_bench *bench = &envs->benches[envs->nbenches++];
            bench->squad = i;
            if (!describe_team(&envs->arena, game->squads[i], bench) ||
                !make_room(&envs->arena, envs->count, bench)) {
                return uavs_no_memory(&envs->err);
            }
        }
    }
    if (envs->nbenches == 0) {
        return uavs_fail(&envs->err, UAVS_EINPUT, game->squads[0]->node->where,
                         "there is nothing to choose, as every <agent> has a policy; remove one, "
                         "or set it to nothing");
    }
    return UAVS_OK;
}

static enum uavs_status check_options(const struct uavs_envs_options *options,
                                      struct uavs_error *err)
{
    const size_t most = 1000000;
    if (!options || options->size != sizeof *options) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE,
                         "the options' size is not one that this libuavs knows; set it to their "
                         "sizeof, and use a library as new as your uavs.h");
    }
    if (!options->scenario) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE, "the options name no scenario");
    }
    if (options->count == 0 || options->count > most) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE,
                         "cannot make %zu environments; ask for 1 to %zu", options->count, most);
    }
    return UAVS_OK;
}

static enum uavs_status prepare(struct uavs_envs *envs, const struct uavs_envs_options *options)
{
    UAVS_TRY(check_options(options, &envs->err));
    envs->episodes = uavs_arena_alloc(&envs->arena, options->count, sizeof *envs->episodes);
    envs->is_over = uavs_arena_alloc(&envs->arena, options->count, sizeof *envs->is_over);
    if (!envs->episodes || !envs->is_over || !(envs->plain = newlocale(LC_ALL_MASK, "C", NULL))) {
        return uavs_no_memory(&envs->err);
    }
    envs->count = options->count;
    locale_t callers = uselocale(envs->plain);
    enum uavs_status status = load(envs, options);
    uselocale(callers);
    return status == UAVS_OK ? seat_teams(envs) : status;
}

unsigned uavs_envs_open(struct uavs_envs **envs, const struct uavs_envs_options *options)
{
    if (!(*envs = calloc(1, sizeof **envs))) {
        return UAVS_ENOMEM;
    }
    (*envs)->holders = 1;
    enum uavs_status status = prepare(*envs, options);
    (*envs)->is_open = status == UAVS_OK;
    uavs_error_sort(&(*envs)->err);
    return status;
}

void uavs_envs_close(struct uavs_envs *envs)
{
    if (!envs || --envs->holders > 0) {
        return;
    }
    for (size_t i = 0; i < envs->count; i++) {
        uavs_episode_free(&envs->episodes[i]);
    }
    uavs_theatre_close(&envs->theatre);
    uavs_inspection_free(&envs->inspection);
    uavs_plugins_close(&envs->plugins);
    uavs_arena_free(&envs->arena);
    uavs_error_free(&envs->err);
    uavs_text_free(&envs->message);
    if (envs->plain) {
        freelocale(envs->plain);
    }
    free(envs);
}

static void add_line(struct uavs_text *text, const struct uavs_remark *remark)
{
    uavs_text_add(text, text->length > 0 ? "\n" : "");
    if (remark->file && remark->line > 0) {
        uavs_text_printf(text, "%s:%d: ", remark->file, remark->line);
    } else if (remark->file) {
        uavs_text_printf(text, "%s: ", remark->file);
    }
    uavs_text_printf(text, "%s: %s", remark->warning ? "warning" : "error", remark->text);
}

const char *uavs_envs_message(struct uavs_envs *envs)
{
    static const char no_memory[] = "error: out of memory";
    if (!envs) {
        return no_memory;
    }
    uavs_text_clear(&envs->message);
    for (size_t i = 0; i < envs->err.count; i++) {
        add_line(&envs->message, &envs->err.messages[i]);
    }
    return envs->message.failed ? no_memory : uavs_text_of(&envs->message);
}

uint64_t uavs_envs_seed(const struct uavs_envs *envs)
{
    return envs->seed;
}

const struct uavs_team *uavs_envs_team(const struct uavs_envs *envs, size_t team)
{
    return envs->is_open && team < envs->nbenches ? &envs->benches[team].team : NULL;
}

const char *uavs_envs_column(const struct uavs_envs *envs, size_t column)
{
    if (!envs->is_open) {
        return NULL;
    }
    const struct uavs_layout *layout = &uavs_stage_model(envs->theatre.first)->layout;
    return column < layout->ncolumns ? layout->columns[column].name : NULL;
}
