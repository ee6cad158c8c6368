#include "analysis/figures/fan.h"

#include "analysis/figures/plan_view.h"
#include "analysis/listing.h"

enum { MOST_HISTORY_FIXES = 20000, MOST_FUTURE_FIXES = 600 }; /* of one run */

/* The traced futures of a branch are its first, but for any that failed at once. */
static enum uavs_status read_branch(struct uavs_sample *sample, const struct uavs_source *source,
                                    struct uavs_run_key key, struct uavs_fan *fan,
                                    struct uavs_error *err)
{
    const struct uavs_results *results = source->results;
    for (key.future = 0; key.future < results->forks.futures; key.future++) {
        uint64_t run = uavs_run_number(&results->forks, results->ncells, key);
        uint64_t first;
        uint64_t count;
        UAVS_TRY(uavs_stored_rows_of(&results->trace, run, &first, &count, err));
        if (count == 0) {
            break;
        }
        if (uavs_source_keeps(source, run)) {
            UAVS_TRY(uavs_tracks_add(sample, source, run, MOST_FUTURE_FIXES, &fan->tracks, err));
        }
    }
    while (fan->nhistory + fan->nfutures < fan->tracks.npaths) {
        size_t *branch = UAVS_APPEND(&sample->arena, fan->branch_of, fan->nfutures);
        if (!branch) {
            return uavs_no_memory(err);
        }
        *branch = key.branch;
    }
    return UAVS_OK;
}

static enum uavs_status read_forks(struct uavs_sample *sample, const struct uavs_source *source,
                                   struct uavs_run_key key, struct uavs_fan *fan,
                                   struct uavs_error *err)
{
    const struct uavs_forks *forks = &source->results->forks;
    fan->nforks = forks->count < UAVS_MOST_FANS ? forks->count : UAVS_MOST_FANS;
    key.forked = true;
    for (size_t i = 0; i < fan->nforks; i++) {
        key.fork = i > 0 ? i * (forks->count - 1) / (fan->nforks - 1) : 0;
        fan->forks_s[i] = uavs_seconds(forks->times_ns[key.fork]);
        for (key.branch = 0; key.branch < forks->nbranches; key.branch++) {
            UAVS_TRY(read_branch(sample, source, key, fan, err));
        }
    }
    return UAVS_OK;
}

enum uavs_status uavs_fan_read(struct uavs_sample *sample, uint64_t run, struct uavs_fan *fan,
                               struct uavs_error *err)
{
    *fan = (struct uavs_fan){0};
    const struct uavs_source *source = sample->sources;
    const struct uavs_source *end = source + sample->nsources;
    while (source < end &&
           (source->results->forks.count == 0 || source->results->trace.nrows == 0)) {
        source++;
    }
    if (source == end) {
        return run == UAVS_EVERY_RUN
                   ? UAVS_OK
                   : uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(sample->sources->results->source),
                               "it has no traced fork for --run to choose; run it with --fork-at "
                               "and --trace");
    }
    const struct uavs_results *results = source->results;
    if (run == UAVS_EVERY_RUN) {
        UAVS_TRY(uavs_tracks_first_run(source, 0, &run, err));
    } else if (!uavs_source_keeps(source, run)) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(results->source), UAVS_TRACE_LEFT_OUT);
    }
    if (run == UAVS_EVERY_RUN) {
        return UAVS_OK;
    }
    /* The history itself may have been left out, and some of its futures kept. */
    size_t group = uavs_source_group(source, uavs_stored_key(results, (double)run));
    fan->group = sample->groups[group].history;
    run -= run % uavs_runs_per_history(&results->forks);
    UAVS_TRY(uavs_tracks_add(sample, source, run, MOST_HISTORY_FIXES, &fan->tracks, err));
    fan->nhistory = fan->tracks.npaths;
    fan->results = fan->nhistory > 0 ? results : NULL;
    return read_forks(sample, source, uavs_stored_key(results, (double)run), fan, err);
}

void uavs_fan_make_room(const struct uavs_fan *fan, struct uavs_figure *figure)
{
    struct uavs_axis east = {0};
    struct uavs_axis north = {0};
    uavs_figure_make_room(figure, &north, uavs_plan_fit(figure, &fan->tracks, &east, &north));
}

/* Where a path is at a time; NaN before and after it. */
static struct uavs_vec3 place_at(const struct uavs_path *path, double t_s)
{
    for (size_t i = 1; i < path->nfixes; i++) {
        struct uavs_fix from = path->fixes[i - 1];
        struct uavs_fix to = path->fixes[i];
        if (from.t_s <= t_s && t_s <= to.t_s && from.t_s < to.t_s) {
            double share = (t_s - from.t_s) / (to.t_s - from.t_s);
            return uavs_add(from.at_m, uavs_scale(uavs_sub(to.at_m, from.at_m), share));
        }
    }
    return (struct uavs_vec3){NAN, NAN, NAN};
}

/* Marks each vehicle at each fork, and writes the time above the northernmost. */
static size_t add_forks(const struct uavs_fan *fan, struct uavs_figure *figure)
{
    size_t block = uavs_figure_block(figure, "forks", UAVS_PATH_COLUMNS);
    uavs_text_add(&figure->commands, "set style textbox opaque noborder margins 0.3, 0.3\n");
    for (size_t i = 0; i < fan->nforks; i++) {
        struct uavs_vec3 top_m = {.y = -INFINITY};
        for (size_t p = 0; p < fan->nhistory; p++) {
            struct uavs_fix fix = {fan->forks_s[i],
                                   place_at(&fan->tracks.paths[p], fan->forks_s[i])};
            uavs_fix_row(figure, fix);
            top_m = fix.at_m.y > top_m.y ? fix.at_m : top_m;
        }
        if (isfinite(top_m.y)) {
            uavs_text_printf(
                &figure->commands, "set label \"%.10g s\" at %.9g, %.9g center offset 0, %s\n",
                fan->forks_s[i], top_m.x, top_m.y, figure->as_text ? "1 front" : "0.9 front boxed");
        }
    }
    return block;
}

/* Branches often share a line, so each is narrower than the one beneath. */
static double thickness_of(const struct uavs_fan *fan, size_t branch)
{
    const double narrowest = 0.6;
    const double widest = 2.4;
    const double largest_step = 1;
    size_t last = fan->results->forks.nbranches - 1;
    double step = last > 0 ? fmin(largest_step, (widest - narrowest) / (double)last) : 0;
    return narrowest + step * (double)(last - branch);
}

static void draw_branch(const struct uavs_fan *fan, size_t branch, uint32_t rgb,
                        struct uavs_figure *figure)
{
    const struct uavs_path *futures = fan->tracks.paths + fan->nhistory;
    const char *name = fan->results->forks.branches[branch];
    size_t count = 0;
    for (size_t i = 0; i < fan->nfutures; i++) {
        count += fan->branch_of[i] == branch;
    }
    if (count == 0) {
        return;
    }
    size_t lines = uavs_figure_block(figure, name, UAVS_PATH_COLUMNS);
    for (size_t i = 0, added = 0; i < fan->nfutures; i++) {
        if (fan->branch_of[i] == branch) {
            uavs_path_rows(figure, &futures[i], added++ > 0);
        }
    }
    uavs_figure_curve(figure, lines, "2:3", UAVS_MARK_LINE,
                      (struct uavs_pen){rgb, 1, 0, thickness_of(fan, branch)});
}

/* Branches that share a line differ in how far along it they get. */
static void draw_ends(const struct uavs_fan *fan, size_t branch, struct uavs_pen pen,
                      struct uavs_figure *figure)
{
    const struct uavs_path *futures = fan->tracks.paths + fan->nhistory;
    size_t block = SIZE_MAX;
    for (size_t i = 0; i < fan->nfutures; i++) {
        if (fan->branch_of[i] == branch) {
            block =
                block != SIZE_MAX ? block : uavs_figure_block(figure, "ends", UAVS_PATH_COLUMNS);
            uavs_fix_row(figure, futures[i].fixes[futures[i].nfixes - 1]);
        }
    }
    if (block != SIZE_MAX) {
        uavs_figure_curve(figure, block, "2:3", UAVS_MARK_LINE,
                          (struct uavs_pen){pen.rgb, 0, pen.point ? pen.point : 1, 1});
    }
}

void uavs_fan_draw(const struct uavs_fan *fan, const struct uavs_pen *pens, struct uavs_pen history,
                   struct uavs_figure *figure)
{
    struct uavs_axis east = {.label = "East (m)"};
    struct uavs_axis north = {.label = "North (m)"};
    double height_mm = uavs_plan_fit(figure, &fan->tracks, &east, &north);
    uavs_figure_panel(figure, &east, &north, height_mm);
    size_t forks = add_forks(fan, figure);
    for (size_t branch = 0; branch < fan->results->forks.nbranches; branch++) {
        draw_branch(fan, branch, pens[branch].rgb, figure);
    }
    size_t block = uavs_figure_block(figure, "history", UAVS_PATH_COLUMNS);
    for (size_t p = 0; p < fan->nhistory; p++) {
        uavs_path_rows(figure, &fan->tracks.paths[p], p > 0);
    }
    uavs_figure_curve(figure, block, "2:3", UAVS_MARK_LINE, history);
    for (size_t branch = 0; branch < fan->results->forks.nbranches; branch++) {
        draw_ends(fan, branch, pens[branch], figure);
    }
    uavs_figure_curve(figure, forks, "2:3", UAVS_MARK_LINE, UAVS_FORK_PEN);
}
