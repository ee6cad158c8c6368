/* How much of the areas of its <cover> steps a swarm has truly flown over. Each area is sampled at
 * the centres of square cells, with a bit for each. Members only ever set bits, so their order does
 * not matter. */
#include "autonomy/progress.h"
#include "autonomy/steps.h"
#include "autonomy/tours/tour.h"
#include "engine/audit.h"
#include "places/level.h"

enum { WORD_BITS = 64, MOST_CELLS = 1 << 18 };

struct patch {
    struct uavs_ring area;
    struct uavs_vec3 corner_m; /* the south-western */
    double cell_m, reach_m;
    size_t columns, rows;
    size_t first_cell; /* among those of all patches */
    bool in_branch;    /* so it counts only once that has been carried out */
};

struct survey {
    const struct uavs_module *plan;
    struct patch *patches;
    size_t npatches, ncells;
};

enum { LAST_POSITION, PATCH, POSITION };

static const struct uavs_field fields[] = {
    [LAST_POSITION] = {"last-position", "at the update before", .role = UAVS_STATE, .unit = "m",
                       .width = 3},
    [PATCH] = {"patch", "the area that it is covering, from 1; or 0", .role = UAVS_STATE,
               .type = UAVS_WHOLE},
    [POSITION] = {"position", "the true one", .role = UAVS_INPUT, .unit = "m", .width = 3,
                  .required = true},
};

/* After the cells' words comes one for each patch that a branch has ordered, with its number. */
static const struct uavs_pool_type pool_types[] = {
    {"covered cells", "bits", sizeof(uint64_t), 1 << 24, false},
};

static const struct uavs_metric metrics[] = {
    {"coverage", .help = "the share of the areas to cover that a member's swath has passed over",
     .share = true, .worse = UAVS_IF_LESS},
};

static struct uavs_vec3 centre_of(const struct patch *patch, size_t column, size_t row)
{
    struct uavs_vec3 cells = {(double)column + 0.5, (double)row + 0.5, 0};
    return uavs_add(patch->corner_m, uavs_scale(cells, patch->cell_m));
}

static size_t cells_before(const struct patch *patch, double way_m, size_t count)
{
    double cells = rint(way_m / patch->cell_m); /* NaN, for a flight that is about to fail */
    return cells > 0 ? (size_t)uavs_min(cells, (double)count) : 0;
}

static void mark(const struct patch *patch, uint64_t *bits, struct uavs_vec3 from_m,
                 struct uavs_vec3 to_m)
{
    struct uavs_box box = uavs_box_with(uavs_box_with(UAVS_EMPTY_BOX, from_m), to_m);
    struct uavs_vec3 low_m = uavs_sub(box.low_m, patch->corner_m);
    struct uavs_vec3 high_m = uavs_sub(box.high_m, patch->corner_m);
    size_t west = cells_before(patch, low_m.x - patch->reach_m, patch->columns);
    size_t east = cells_before(patch, high_m.x + patch->reach_m, patch->columns);
    size_t north = cells_before(patch, high_m.y + patch->reach_m, patch->rows);
    for (size_t row = cells_before(patch, low_m.y - patch->reach_m, patch->rows); row < north;
         row++) {
        for (size_t column = west; column < east; column++) {
            size_t cell = patch->first_cell + row * patch->columns + column;
            uint64_t bit = (uint64_t)1 << cell % WORD_BITS;
            if (!(bits[cell / WORD_BITS] & bit) &&
                uavs_level_gap_m(centre_of(patch, column, row), from_m, to_m) <= patch->reach_m) {
                bits[cell / WORD_BITS] |= bit;
            }
        }
    }
}

static size_t count_cell_words(const struct survey *survey)
{
    return survey->ncells / WORD_BITS + 1;
}

static void reset(struct uavs_state *state, const struct uavs_module *module)
{
    uavs_pool_extend(state, uavs_pool_of(state, module, 0), count_cell_words(module->setup));
}

static void start(const struct uavs_self *self)
{
    uavs_put3(self, LAST_POSITION, uavs_get3(self, POSITION));
}

static void update(const struct uavs_batch *batch)
{
    const struct survey *survey = batch->module->setup;
    uint64_t *bits = uavs_pool_records(uavs_pool_of(batch->state, batch->module, 0));
    UAVS_EACH (self, batch) {
        struct uavs_self plan = uavs_sibling(&self, survey->plan);
        const struct uavs_activity *activity = uavs_present_activity(&plan);
        if (activity && activity->type == &uavs_cover_activity) {
            uavs_put(&self, PATCH, (double)((const struct uavs_tour *)activity->setup)->patch + 1);
        } else if (!uavs_is(&plan, LEG_BRAKING)) { /* What it brakes over is not flown again. */
            uavs_put(&self, PATCH, 0);
        }
        if (bits && uavs_is(&self, PATCH) && !uavs_is(&plan, PLAN_LOST)) {
            mark(&survey->patches[(size_t)uavs_get(&self, PATCH) - 1], bits,
                 uavs_get3(&self, LAST_POSITION), uavs_get3(&self, POSITION));
        }
        start(&self);
    }
}

/* The cells in the area, of those whose bits are set or, without any, of all. */
static double area_m2(const struct patch *patch, const uint64_t *bits)
{
    double count = 0;
    for (size_t i = 0; i < patch->rows * patch->columns; i++) {
        size_t cell = patch->first_cell + i;
        count +=
            (!bits || bits[cell / WORD_BITS] >> cell % WORD_BITS & 1) &&
            uavs_ring_holds(patch->area, centre_of(patch, i % patch->columns, i / patch->columns));
    }
    return count * patch->cell_m * patch->cell_m;
}

static bool is_ordered(struct uavs_state *state, const struct uavs_module *module, size_t patch)
{
    const struct uavs_pool *pool = uavs_pool_of(state, module, 0);
    const uint64_t *words = uavs_pool_records(pool);
    for (size_t i = count_cell_words(module->setup); i < pool->count; i++) {
        if (words[i] == patch) {
            return true;
        }
    }
    return false;
}

struct area_order {
    const struct uavs_module *module;
    size_t patch;
};

static void order_area(struct uavs_state *state, const void *data)
{
    const struct area_order *order = data;
    if (is_ordered(state, order->module, order->patch)) {
        return;
    }
    uint64_t *added = uavs_pool_extend(state, uavs_pool_of(state, order->module, 0), 1);
    if (added) {
        *added = order->patch;
    }
}

static void measure(const struct uavs_batch *batch, double *values)
{
    const struct survey *survey = batch->module->setup;
    const uint64_t *bits = uavs_pool_records(uavs_pool_of(batch->state, batch->module, 0));
    double covered_m2 = 0, all_m2 = 0;
    for (size_t i = 0; i < survey->npatches; i++) {
        double flown_m2 = area_m2(&survey->patches[i], bits);
        if (!survey->patches[i].in_branch || flown_m2 > 0 ||
            is_ordered(batch->state, batch->module, i)) {
            covered_m2 += flown_m2;
            all_m2 += area_m2(&survey->patches[i], NULL);
        }
    }
    values[0] = all_m2 > 0 ? covered_m2 / all_m2 : NAN;
}

static bool audit(struct uavs_audit *audit, const struct uavs_batch *batch)
{
    const struct survey *survey = batch->module->setup;
    const struct uavs_pool *pool = uavs_pool_of(batch->state, batch->module, 0);
    return uavs_audit_that(audit, pool, pool->count >= count_cell_words(survey)) &&
           uavs_audit_fields(audit, batch, PATCH, 0, (double)survey->npatches);
}

const struct uavs_kind uavs_coverage_kind = {
    .name = "coverage",
    .help = "measures how much of its <cover> steps' areas a swarm has flown over",
    UAVS_FIELDS(fields),
    UAVS_POOLS(pool_types),
    UAVS_METRICS(metrics),
    .internal = true,
    .period_s = 0.2,
    .reset = reset,
    .start = start,
    .update = update,
    .measure = measure,
    .audit = audit,
};

static struct patch patch_of(struct uavs_ring area, double swath_m)
{
    const double cells_per_swath = 8, cells_per_side = 16; /* at least, if there is room */
    struct uavs_box box = UAVS_EMPTY_BOX;
    for (size_t i = 0; i < area.count; i++) {
        box = uavs_box_with(box, area.corners_m[i]);
    }
    struct uavs_vec3 size_m = uavs_sub(box.high_m, box.low_m);
    double fine_m =
        uavs_min(swath_m / cells_per_swath, uavs_min(size_m.x, size_m.y) / cells_per_side);
    double finest_m =
        uavs_max(sqrt(size_m.x * size_m.y / MOST_CELLS), (size_m.x + size_m.y + 1) / MOST_CELLS);
    double cell_m = uavs_max(fine_m, finest_m);
    return (struct patch){area,
                          box.low_m,
                          cell_m,
                          swath_m / 2,
                          .columns = (size_t)ceil(size_m.x / cell_m),
                          .rows = (size_t)ceil(size_m.y / cell_m)};
}

static enum uavs_status find_survey(struct uavs_builder *builder, const struct uavs_node *node,
                                    struct uavs_system *swarm, struct survey **survey)
{
    struct uavs_module *module = uavs_system_module(swarm, "coverage");
    if (!module || module->kind != &uavs_coverage_kind) {
        if (!(*survey = uavs_arena_alloc(builder->arena, 1, sizeof **survey))) {
            return uavs_no_memory(builder->err);
        }
        UAVS_TRY(uavs_build_after_plan(builder, swarm, "coverage", &uavs_coverage_kind, node->where,
                                       &module));
        (*survey)->plan = uavs_system_module(swarm, "plan");
        module->setup = *survey;
        UAVS_TRY(uavs_wire_truth(builder, swarm, "coverage.position"));
    }
    *survey = (struct survey *)module->setup;
    return UAVS_OK;
}

static enum uavs_status build_order(struct uavs_builder *builder, const struct uavs_system *swarm,
                                    size_t patch)
{
    struct area_order *order = uavs_arena_alloc(builder->arena, 1, sizeof *order);
    if (order) {
        *order = (struct area_order){uavs_system_module(swarm, "coverage"), patch};
    }
    return uavs_build_order(builder, (struct uavs_order){order_area, order});
}

enum uavs_status uavs_build_coverage(struct uavs_builder *builder, const struct uavs_node *node,
                                     struct uavs_system *swarm, struct uavs_ring area,
                                     double swath_m, size_t *patch)
{
    struct patch added = patch_of(area, swath_m);
    if (uavs_width_across_m(area, uavs_lengthwise(area)) < 1 || area_m2(&added, NULL) == 0) {
        return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                         "<cover> has no area to speak of; move its points apart, or use <patrol> "
                         "for a line");
    }
    struct survey *survey;
    UAVS_TRY(find_survey(builder, node, swarm, &survey));
    if (!UAVS_APPEND(builder->arena, survey->patches, survey->npatches)) {
        return uavs_no_memory(builder->err);
    }
    added.first_cell = survey->ncells;
    added.in_branch = builder->branch;
    survey->ncells += added.rows * added.columns;
    *patch = survey->npatches - 1;
    survey->patches[*patch] = added;
    return builder->branch ? build_order(builder, swarm, *patch) : UAVS_OK;
}

size_t uavs_count_patches(const struct uavs_system *swarm)
{
    const struct uavs_module *module = uavs_system_module(swarm, "coverage");
    return module && module->kind == &uavs_coverage_kind
               ? ((const struct survey *)module->setup)->npatches
               : 0;
}
