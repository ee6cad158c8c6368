#include "api/preview.h"

#include "analysis/figures/chart.h"
#include "autonomy/plan.h"
#include "autonomy/tasks/tasks.h"
#include "engine/step.h"
#include "model/flight.h"
#include "worlds/geofence.h"
#include "worlds/perception/sensor.h"
#include "worlds/perception/vocabulary.h"
#include "worlds/sides/vocabulary.h"
#include "worlds/sides/walker.h"

enum { MOST_TRACKED = 50, MOST_MARKED = 2000, MOST_FIXES = 2000 }; /* of a group; of a track */

struct sensor {
    struct uavs_coverage coverage;
    bool needs_line_of_sight;
};

struct track {
    size_t group;
    const struct uavs_module *module; /* whose field is the true position */
    int field;
    struct uavs_handle handle;
    struct uavs_trail trail;
};

struct survey {
    struct uavs_arena arena;
    bool failed; /* for lack of memory */
    const struct uavs_model *model;
    struct uavs_state *state;
    struct uavs_site_chart chart;
    struct sensor *sensors;
    size_t nsensors;
    struct track *tracks;
    size_t ntracks;
    bool thinned;
};

static const struct uavs_vec3 pen_up = {NAN, NAN, NAN};

static void extend(struct survey *survey, struct uavs_trail *trail, struct uavs_vec3 point_m)
{
    struct uavs_vec3 *added = UAVS_APPEND(&survey->arena, trail->points_m, trail->count);
    if (added) {
        *added = point_m;
    }
    survey->failed |= !added;
}

static void begin_line(struct survey *survey, struct uavs_trail *trail)
{
    if (trail->count > 0) {
        extend(survey, trail, pen_up);
    }
}

/* The module that has an entity's true position: the one that is traced, or else the pad. */
static const struct uavs_module *find_position(const struct uavs_system *system, int *field)
{
    for (size_t m = 0; m < system->nmodules; m++) {
        const struct uavs_kind *kind = system->modules[m]->kind;
        for (*field = 0; *field < (int)kind->nfields; ++*field) {
            if (uavs_words_find(kind->fields[*field].trace, "x_m") == 0) {
                return system->modules[m];
            }
        }
    }
    const struct uavs_module *pad = uavs_system_module(system, "pad");
    *field = pad ? uavs_field_find(pad->kind->fields, pad->kind->nfields, "position") : -1;
    return *field >= 0 ? pad : NULL;
}

static void list_goals(struct survey *survey, const struct uavs_system *system,
                       struct uavs_trail *goals)
{
    const struct uavs_module *module = uavs_system_module(system, "plan");
    const struct uavs_plan *plan = module && module->kind == &uavs_plan_kind ? module->setup : NULL;
    for (size_t i = 0; plan && i < plan->nsteps && plan->steps[i].action != UAVS_END &&
                       goals->count < MOST_MARKED;
         i++) {
        if (plan->steps[i].action == UAVS_GOTO && plan->steps[i].sets_place) {
            extend(survey, goals, plan->steps[i].at);
        }
    }
}

static void list_group(struct survey *survey, const struct uavs_system *system)
{
    struct track track = {survey->chart.ngroups, .module = NULL};
    if (!(track.module = find_position(system, &track.field))) {
        return;
    }
    struct uavs_chart_group *group =
        UAVS_APPEND(&survey->arena, survey->chart.groups, survey->chart.ngroups);
    if ((survey->failed |= !group)) {
        return;
    }
    group->name = system->name;
    list_goals(survey, system, &group->goals);
    struct uavs_batch batch = uavs_batch_of(survey->state, track.module);
    survey->thinned |= batch.count > MOST_TRACKED;
    UAVS_EACH (self, &batch) {
        if (self.slot % ((batch.count - 1) / MOST_MARKED + 1) == 0) {
            extend(survey, &group->starts, uavs_get3(&self, track.field));
        }
        if (self.slot % ((batch.count - 1) / MOST_TRACKED + 1) == 0) {
            struct track *added = UAVS_APPEND(&survey->arena, survey->tracks, survey->ntracks);
            track.handle = uavs_handle_of(&self);
            if (!(survey->failed |= !added)) {
                *added = track;
            }
        }
    }
}

static void list_zones(struct survey *survey, const struct uavs_system *system)
{
    struct uavs_site_chart *chart = &survey->chart;
    struct uavs_zone *zones = NULL;
    size_t count = 0;
    survey->failed |= !uavs_geofence_zones(system, &survey->arena, &zones, &count);
    for (size_t i = 0; i < count && !survey->failed; i++) {
        bool known = false;
        for (size_t j = 0; j < chart->nzones; j++) {
            known |= chart->zones[j].id == zones[i].id;
        }
        struct uavs_zone *added =
            known ? NULL : UAVS_APPEND(&survey->arena, chart->zones, chart->nzones);
        if (added) {
            *added = zones[i];
        }
        survey->failed |= !known && !added;
    }
}

static void list_barrier(struct survey *survey, const struct uavs_module *module)
{
    struct uavs_vec3 corner_m;
    begin_line(survey, &survey->chart.barriers);
    for (size_t i = 0; uavs_barrier_corner(module, i, &corner_m); i++) {
        extend(survey, &survey->chart.barriers, corner_m);
    }
}

static void list_tasks(struct survey *survey, const struct uavs_agenda *agenda)
{
    for (size_t i = 0; i < agenda->ntasks; i++) {
        extend(survey, &survey->chart.tasks, agenda->tasks[i].at_m);
    }
}

static void list_sensors(struct survey *survey, const struct uavs_module *module)
{
    struct uavs_batch batch = uavs_batch_of(survey->state, module);
    struct sensor sensor = {.needs_line_of_sight = module->kind == &uavs_sight_kind};
    UAVS_EACH (self, &batch) {
        if (!uavs_sensor_coverage(&self, &sensor.coverage)) {
            return;
        }
        struct sensor *added = UAVS_APPEND(&survey->arena, survey->sensors, survey->nsensors);
        if ((survey->failed |= !added)) {
            return;
        }
        *added = sensor;
        struct uavs_vec3 reach_m = {sensor.coverage.reach_m, sensor.coverage.reach_m, 0};
        struct uavs_box *box = &survey->chart.sensed;
        *box = uavs_box_with(*box, uavs_add(sensor.coverage.place_m, reach_m));
        *box = uavs_box_with(*box, uavs_sub(sensor.coverage.place_m, reach_m));
    }
}

static bool covers(const void *context, struct uavs_vec3 target_m)
{
    const struct survey *survey = context;
    for (size_t i = 0; i < survey->nsensors; i++) {
        const struct uavs_coverage *coverage = &survey->sensors[i].coverage;
        struct uavs_vec3 way_m = uavs_sub(target_m, coverage->place_m);
        double range_m = uavs_length(way_m);
        if (range_m <= coverage->reach_m &&
            uavs_is_in_field(coverage, uavs_scale(way_m, 1 / range_m)) &&
            !(survey->sensors[i].needs_line_of_sight &&
              uavs_site_blocks(survey->chart.site, coverage->place_m, target_m))) {
            return true;
        }
    }
    return false;
}

static void list_system(struct survey *survey, const struct uavs_system *system)
{
    list_group(survey, system);
    list_zones(survey, system);
    bool flies = uavs_system_module(system, "plan") != NULL;
    for (size_t m = 0; m < system->nmodules; m++) {
        if (system->modules[m]->kind == &uavs_hindrance_kind) {
            list_barrier(survey, system->modules[m]);
        } else if (system->modules[m]->kind == &uavs_tasks_kind) {
            list_tasks(survey, system->modules[m]->setup);
        } else if (!flies) {
            list_sensors(survey, system->modules[m]);
        }
    }
}

static void take_fixes(struct survey *survey)
{
    const double least_move_m = 0.5;
    for (size_t i = 0; i < survey->ntracks; i++) {
        struct track *track = &survey->tracks[i];
        struct uavs_self self = uavs_self_of(survey->state, track->module, track->handle);
        struct uavs_trail *trail = &track->trail;
        if (self.lane &&
            (trail->count == 0 ||
             uavs_level_length(uavs_sub(uavs_get3(&self, track->field),
                                        trail->points_m[trail->count - 1])) >= least_move_m)) {
            extend(survey, trail, uavs_get3(&self, track->field));
        }
    }
}

static void note_mishap(void *context, const struct uavs_self *self, const char *kind,
                        const char *detail)
{
    (void)detail;
    struct survey *survey = context;
    int field;
    const struct uavs_module *module = uavs_words_find("collision crash", kind) >= 0
                                           ? find_position(self->module->system, &field)
                                           : NULL;
    if (module && survey->chart.mishaps.count < MOST_MARKED) {
        struct uavs_self entity = uavs_sibling(self, module);
        extend(survey, &survey->chart.mishaps, uavs_get3(&entity, field));
    }
}

static enum uavs_status fly(struct survey *survey, struct uavs_error *err)
{
    const int64_t fix_ns = UAVS_NS_PER_S / 4;
    const struct uavs_model *model = survey->model;
    struct uavs_state *state = survey->state;
    int64_t every = fix_ns > model->graph.tick_ns ? fix_ns / model->graph.tick_ns : 1;
    enum uavs_status status = UAVS_OK;
    state->listener = (struct uavs_listener){survey, .note = note_mishap};
    for (bool more = true; more && status == UAVS_OK;) {
        if (state->ticks % every == 0) {
            take_fixes(survey);
        }
        status = uavs_step(state, err);
        more = state->now_ns < model->duration_ns && !uavs_is_done(model, state);
    }
    state->listener = (struct uavs_listener){0};
    take_fixes(survey);
    return status;
}

static void hand_over_tracks(struct survey *survey)
{
    for (size_t t = 0; t < survey->ntracks; t++) {
        struct uavs_trail trail = survey->tracks[t].trail;
        struct uavs_trail *all = &survey->chart.groups[survey->tracks[t].group].tracks;
        if (trail.count < 2) {
            continue;
        }
        begin_line(survey, all);
        for (size_t i = 0; i + 1 < trail.count; i += trail.count / MOST_FIXES + 1) {
            extend(survey, all, trail.points_m[i]);
        }
        extend(survey, all, trail.points_m[trail.count - 1]);
        survey->chart.note =
            survey->thinned
                ? "Lines are the tracks of replication 0, for a sample of each large group."
                : "Lines are the tracks of replication 0.";
    }
}

static enum uavs_status take_survey(struct survey *survey, struct uavs_inspection *inspection,
                                    struct uavs_preview preview, struct uavs_error *err)
{
    struct uavs_luck luck = {0};
    UAVS_TRY(uavs_spec_seed(&inspection->spec, &luck.seed, err));
    UAVS_TRY(uavs_runner_start(inspection->runner, luck, &survey->state, err));
    const struct uavs_model *model = survey->model = uavs_runner_model(inspection->runner);
    survey->chart =
        (struct uavs_site_chart){model->layout.name, model->graph.site, .sensed = UAVS_EMPTY_BOX,
                                 .context = survey, .target_m = preview.target_m};
    for (size_t i = 0; i < model->graph.nsystems; i++) {
        list_system(survey, model->graph.systems[i]);
    }
    survey->chart.covers = survey->nsensors > 0 ? covers : NULL;
    if (preview.flies && !survey->failed) {
        UAVS_TRY(fly(survey, err));
        hand_over_tracks(survey);
    }
    return survey->failed ? uavs_no_memory(err) : UAVS_OK;
}

enum uavs_status uavs_preview_compose(struct uavs_inspection *inspection,
                                      struct uavs_preview preview, struct uavs_figure *figure,
                                      struct uavs_error *err)
{
    struct survey survey = {0};
    enum uavs_status status = take_survey(&survey, inspection, preview, err);
    if (status == UAVS_OK) {
        uavs_site_chart_compose(&survey.chart, figure);
    }
    uavs_arena_free(&survey.arena);
    return status;
}
