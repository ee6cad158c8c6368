/* A map of a scenario's set-up. */
#ifndef UAVS_ANALYSIS_CHART_H
#define UAVS_ANALYSIS_CHART_H

#include "analysis/figures/figure.h"
#include "places/airspace.h"

/* Points, or lines with a NaN in x between one and the next. */
struct uavs_trail {
    struct uavs_vec3 *points_m;
    size_t count;
};

/* A swarm, a station or a party. */
struct uavs_chart_group {
    const char *name;
    struct uavs_trail starts, goals, tracks;
};

struct uavs_site_chart {
    const char *title;
    const struct uavs_site *site;
    struct uavs_zone *zones;
    size_t nzones;
    struct uavs_chart_group *groups;
    size_t ngroups;
    struct uavs_trail barriers, tasks, mishaps;
    struct uavs_box sensed; /* holds all that is covered; may be empty */
    bool (*covers)(const void *context, struct uavs_vec3 target_m); /* or NULL */
    const void *context;
    double target_m;  /* above the ground */
    const char *note; /* or NULL */
};

/* Lays out a figure that has only its width and `as_text`. */
void uavs_site_chart_compose(const struct uavs_site_chart *chart, struct uavs_figure *figure);

/* For that: these add curves to the panel. The first shades the ground, the coverage and, if they
 * are too many to outline, the solids, and appends to the note what its colours mean. */
enum { UAVS_SOLID_INK = 0x6b6b6b, UAVS_COVERED_INK = 0x56b4e9 };
void uavs_site_chart_ground(const struct uavs_site_chart *chart, struct uavs_box view,
                            struct uavs_figure *figure, struct uavs_text *note);
void uavs_site_chart_roofs(const struct uavs_site_chart *chart, struct uavs_box view,
                           struct uavs_figure *figure);

#endif
