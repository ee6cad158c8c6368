/* Chooses the lattice for a trip, and pulls the path that it gives taut. */
#include "places/path.h"

#include <stdio.h>
#include <stdlib.h>

#include "places/lattice.h"

static double distance_m(struct uavs_vec3 a, struct uavs_vec3 b)
{
    return uavs_length(uavs_sub(a, b));
}

double uavs_airway_length_m(const struct uavs_airway *path)
{
    double length_m = 0;
    for (size_t i = 1; i < path->count; i++) {
        length_m += distance_m(path->corners_m[i - 1], path->corners_m[i]);
    }
    return length_m;
}

static double height_m(const struct uavs_trip *trip, struct uavs_vec3 at_m)
{
    return at_m.z - uavs_site_ground_m(trip->airspace->site, at_m);
}

static void drop_needless(const struct uavs_passage *passage, struct uavs_airway *path)
{
    struct uavs_vec3 *corners_m = path->corners_m;
    size_t kept = 1;
    for (size_t i = 1; i < path->count; i++) {
        if (i + 1 == path->count ||
            !uavs_passage_clears(passage, corners_m[kept - 1], corners_m[i + 1])) {
            corners_m[kept++] = corners_m[i];
        }
    }
    path->count = kept;
}

/* Moves a corner by a step, along an axis or either of its legs, wherever that is a gain. */
static bool nudge(const struct uavs_passage *passage, struct uavs_vec3 *corner_m, double step_m)
{
    const double least_gain = 1e-3; /* of a step */
    struct uavs_vec3 before_m = corner_m[-1], after_m = corner_m[1];
    const struct uavs_vec3 ways[] = {uavs_sub(before_m, *corner_m),
                                     uavs_sub(after_m, *corner_m),
                                     {1, 0, 0},
                                     {-1, 0, 0},
                                     {0, 1, 0},
                                     {0, -1, 0},
                                     {0, 0, 1},
                                     {0, 0, -1}};
    bool moved = false;
    for (size_t i = 0; i < UAVS_COUNT(ways); i++) {
        struct uavs_vec3 at_m =
            uavs_add(*corner_m, uavs_scale(ways[i], step_m / uavs_length(ways[i])));
        double gain_m = distance_m(before_m, *corner_m) + distance_m(*corner_m, after_m) -
                        distance_m(before_m, at_m) - distance_m(at_m, after_m);
        if (gain_m > least_gain * step_m &&
            height_m(&passage->trip, at_m) <= passage->trip.ceiling_m &&
            uavs_passage_clears(passage, before_m, at_m) &&
            uavs_passage_clears(passage, at_m, after_m)) {
            *corner_m = at_m;
            moved = true;
        }
    }
    return moved;
}

static void pull_taut(const struct uavs_passage *passage, struct uavs_airway *path, double cell_m)
{
    const int halvings = 6, most_passes = 16;
    for (int i = 0; i <= halvings; i++) {
        bool moved = true;
        for (int pass = 0; moved && pass < most_passes; pass++) {
            drop_needless(passage, path);
            moved = false;
            for (size_t c = 1; c + 1 < path->count; c++) {
                moved |= nudge(passage, &path->corners_m[c], cell_m / (1 << i));
            }
        }
    }
}

/* Without a given cell: finer ones while the lattice shows no way, or coarser ones while it is too
 * large to search. */
static enum uavs_finding search(const struct uavs_passage *passage, struct uavs_airway *path,
                                double *cell_m)
{
    const double cells_per_trip = 40, finest_m = 4;
    const int most_retries = 3;
    const struct uavs_trip *trip = &passage->trip;
    *cell_m = trip->cell_m > 0
                  ? trip->cell_m
                  : uavs_max(distance_m(trip->from_m, trip->to_m) / cells_per_trip, finest_m);
    enum uavs_finding first = uavs_search_lattice(passage, *cell_m, path), finding = first;
    bool retries = trip->cell_m == 0 && (first == UAVS_SHUT_IN || first == UAVS_TOO_FAR);
    for (int i = 0; retries && finding == first && i < most_retries; i++) {
        *cell_m *= first == UAVS_SHUT_IN ? 0.5 : 2;
        finding = uavs_search_lattice(passage, *cell_m, path);
    }
    return finding;
}

static bool is_barred(const struct uavs_trip *trip, const char *end, struct uavs_vec3 at_m,
                      struct uavs_airway *path)
{
    struct uavs_reason bar = uavs_airspace_bars(trip->airspace, at_m);
    if (*bar.text) {
        snprintf(path->reason.text, sizeof path->reason.text, "the %s is %.100s", end, bar.text);
    }
    return *bar.text;
}

bool uavs_find_path(struct uavs_trip trip, struct uavs_airway *path)
{
    *path = (struct uavs_airway){0};
    if (is_barred(&trip, "goal", trip.to_m, path) || is_barred(&trip, "start", trip.from_m, path)) {
        return true;
    }
    trip.ceiling_m = uavs_max(trip.ceiling_m,
                              uavs_max(height_m(&trip, trip.from_m), height_m(&trip, trip.to_m)));
    struct uavs_passage passage = uavs_passage_of(trip);
    if (uavs_passage_clears(&passage, trip.from_m, trip.to_m)) {
        if (!(path->corners_m = calloc(2, sizeof *path->corners_m))) {
            return false;
        }
        path->corners_m[path->count++] = trip.from_m;
        path->corners_m[path->count++] = trip.to_m;
        return true;
    }
    double cell_m;
    enum uavs_finding finding = search(&passage, path, &cell_m);
    if (finding == UAVS_FOUND) {
        pull_taut(&passage, path, cell_m);
    } else {
        snprintf(path->reason.text, sizeof path->reason.text,
                 finding == UAVS_SHUT_IN ? "there is no way, in cells of %.3g m"
                                         : "the search reached its limit, in cells of %.3g m",
                 cell_m);
    }
    return finding != UAVS_NO_ROOM;
}
