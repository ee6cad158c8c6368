/* The tracks of a run from above, at one scale on both axes, and their heights against time. */
#include <string.h>

#include "analysis/plan_view.h"
#include "analysis/plot_kinds.h"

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

/* A block for each series, and then one of the starts. */
static void add_blocks(struct uavs_figure *figure, const struct uavs_tracks *tracks,
                       const struct colouring *colouring)
{
    for (size_t series = 0; series < colouring->labels.count; series++) {
        uavs_figure_block(figure, colouring->labels.items[series], UAVS_PATH_COLUMNS);
        bool first = true;
        for (size_t i = 0; i < tracks->npaths; i++) {
            if (colouring->series_of[i] == series) {
                uavs_path_rows(figure, &tracks->paths[i], !first);
                first = false;
            }
        }
    }
    uavs_figure_block(figure, "start", UAVS_PATH_COLUMNS);
    for (size_t i = 0; i < tracks->npaths; i++) {
        uavs_fix_row(figure, tracks->paths[i].fixes[0]);
    }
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
    uavs_heights_fit(&height, ground_m, tracks->most.at_m.z);

    double profile_mm = profile_aspect * figure->width_mm;
    uavs_figure_make_room(figure, &height, profile_mm);
    uavs_figure_make_room(figure, &north, uavs_plan_fit(figure, tracks, &east, &north));
    double plan_mm = uavs_plan_fit(figure, tracks, &east, &north);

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
