/* The tracks of a run from above, at one scale on both axes, and their heights against time. */
#include <string.h>

#include "analysis/plot_kinds.h"
#include "analysis/tracks.h"

static const double spare = 0.05;     /* of the extent, on each side */
static const double least_extent = 2; /* in metres or seconds, so that a hover shows as one */
static const double flattest_plan = 0.4;
static const double tallest_plan = 0.9;
static const double profile_aspect = 0.27;

enum { SMALL_SWARM = 12 };

/* What the legend has a name for. */
enum grain { BY_VEHICLE, BY_SWARM, BY_SOURCE };

struct colouring {
    struct uavs_names labels;
    size_t *series_of; /* by path */
};

static bool colour_by(struct uavs_sample *sample, const struct uavs_tracks *tracks,
                      enum grain grain, struct colouring *colouring)
{
    struct uavs_arena *arena = &sample->arena;
    bool by_file = sample->nsources > 1 || sample->labelled;
    *colouring = (struct colouring){
        .series_of = uavs_arena_alloc(arena, tracks->npaths, sizeof *colouring->series_of)};
    for (size_t i = 0; colouring->series_of && i < tracks->npaths; i++) {
        const struct uavs_path *path = &tracks->paths[i];
        const char *dot = strrchr(path->vehicle, '.');
        size_t length =
            grain == BY_SWARM && dot ? (size_t)(dot - path->vehicle) : strlen(path->vehicle);
        const char *label =
            grain == BY_SOURCE
                ? path->source->label
                : uavs_arena_printf(arena, "%s%s%.*s", by_file ? path->source->label : "",
                                    by_file ? ", " : "", (int)length, path->vehicle);
        colouring->series_of[i] =
            label ? uavs_names_add(arena, &colouring->labels, label) : SIZE_MAX;
        if (colouring->series_of[i] == SIZE_MAX) {
            return false;
        }
    }
    return colouring->series_of;
}

/* Vehicles are told apart while colours last, or if they are one small swarm. */
static bool colour(struct uavs_sample *sample, const struct uavs_tracks *tracks,
                   struct colouring *colouring)
{
    if (!colour_by(sample, tracks, BY_SWARM, colouring)) {
        return false;
    }
    size_t swarms = colouring->labels.count;
    if (tracks->npaths <= (swarms == 1 ? SMALL_SWARM : UAVS_DISTINCT_COLOURS)) {
        return colour_by(sample, tracks, BY_VEHICLE, colouring);
    }
    return swarms <= UAVS_DISTINCT_COLOURS || sample->nsources == 1 ||
           colour_by(sample, tracks, BY_SOURCE, colouring);
}

static void add_fix(struct uavs_figure *figure, struct uavs_fix fix)
{
    uavs_figure_row(figure, (double[]){fix.t_s, fix.at_m.x, fix.at_m.y, fix.at_m.z}, 4);
}

/* A block for each series, and then one of the starts. */
static void add_blocks(struct uavs_figure *figure, const struct uavs_tracks *tracks,
                       const struct colouring *colouring)
{
    static const char columns[] = "t_s x_m y_m z_m";
    for (size_t series = 0; series < colouring->labels.count; series++) {
        uavs_figure_block(figure, colouring->labels.items[series], columns);
        bool first = true;
        for (size_t i = 0; i < tracks->npaths; i++) {
            if (colouring->series_of[i] != series) {
                continue;
            }
            if (!first) {
                uavs_figure_row(figure, NULL, 0);
            }
            first = false;
            for (size_t fix = 0; fix < tracks->paths[i].nfixes; fix++) {
                add_fix(figure, tracks->paths[i].fixes[fix]);
            }
        }
    }
    uavs_figure_block(figure, "start", columns);
    for (size_t i = 0; i < tracks->npaths; i++) {
        add_fix(figure, tracks->paths[i].fixes[0]);
    }
}

static double extent_of(double least, double most)
{
    return fmax(most - least, least_extent) * (1 + 2 * spare);
}

static void centre(struct uavs_axis *axis, double least, double most, double extent)
{
    axis->min = (least + most - extent) / 2;
    axis->max = (least + most + extent) / 2;
}

/* Gives the panel's height. */
static double fit_plan(const struct uavs_figure *figure, const struct uavs_tracks *tracks,
                       struct uavs_axis *east, struct uavs_axis *north)
{
    struct uavs_vec3 least = tracks->least.at_m;
    struct uavs_vec3 most = tracks->most.at_m;
    double across_m = extent_of(least.x, most.x);
    double up_m = extent_of(least.y, most.y);
    double width_mm = uavs_figure_panel_width_mm(figure);
    double height_mm = width_mm * uavs_clamp(up_m / across_m, flattest_plan, tallest_plan);
    double m_per_mm = fmax(across_m / width_mm, up_m / height_mm);
    centre(east, least.x, most.x, m_per_mm * width_mm);
    centre(north, least.y, most.y, m_per_mm * height_mm);
    return height_mm;
}

static void draw(const struct uavs_plot *plot, struct uavs_figure *figure,
                 const struct uavs_tracks *tracks, const struct uavs_legend_entry *entries,
                 size_t nseries)
{
    struct uavs_axis east = {.label = plot->xlabel ? plot->xlabel : "East (m)"};
    struct uavs_axis north = {.label = plot->ylabel ? plot->ylabel : "North (m)"};
    struct uavs_axis time = {.label = "Time (s)", .min = tracks->least.t_s};
    struct uavs_axis height = {.label = "Height (m)"};
    time.max = tracks->most.t_s > time.min ? tracks->most.t_s : time.min + 1;
    double ground_m = fmin(0, tracks->least.at_m.z);
    centre(&height, ground_m, tracks->most.at_m.z, extent_of(ground_m, tracks->most.at_m.z));

    double profile_mm = profile_aspect * figure->width_mm;
    uavs_figure_make_room(figure, &height, profile_mm);
    uavs_figure_make_room(figure, &north, fit_plan(figure, tracks, &east, &north));
    double plan_mm = fit_plan(figure, tracks, &east, &north);

    uavs_figure_panel(figure, &east, &north, plan_mm);
    for (size_t i = 0; i <= nseries; i++) {
        uavs_figure_curve(figure, i, "2:3", UAVS_MARK_LINE, entries[i].pen);
    }
    uavs_figure_panel(figure, &time, &height, profile_mm);
    for (size_t i = 0; i < nseries; i++) {
        uavs_figure_curve(figure, i, "1:4", UAVS_MARK_LINE, entries[i].pen);
    }
    uavs_figure_legend(figure, entries, nseries + 1, nseries > UAVS_DISTINCT_COLOURS ? 1 : 0);
}

enum uavs_status uavs_plot_tracks(const struct uavs_plot *plot, struct uavs_sample *sample,
                                  struct uavs_figure *figure, struct uavs_error *err)
{
    enum { FEW = UAVS_DISTINCT_COLOURS, CROWD = 100 };
    struct uavs_tracks tracks = {0};
    struct colouring colouring;
    UAVS_TRY(uavs_tracks_read(sample, plot->run, &tracks, err));
    if (!colour(sample, &tracks, &colouring)) {
        return uavs_no_memory(err);
    }
    size_t nseries = colouring.labels.count;
    struct uavs_legend_entry *entries =
        uavs_arena_alloc(&sample->arena, nseries + 1, sizeof *entries);
    if (!entries) {
        return uavs_no_memory(err);
    }
    double thickness = tracks.npaths <= FEW ? 1 : tracks.npaths <= CROWD ? 0.6 : 0.25;
    for (size_t i = 0; i < nseries; i++) {
        struct uavs_pen pen = {uavs_colour(i, nseries), .dash = 1, .thickness = thickness};
        entries[i] = (struct uavs_legend_entry){colouring.labels.items[i], pen};
    }
    entries[nseries] = (struct uavs_legend_entry){"start", {.point = 1, .thickness = thickness}};
    add_blocks(figure, &tracks, &colouring);
    draw(plot, figure, &tracks, entries, nseries);
    return UAVS_OK;
}
