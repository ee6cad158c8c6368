/* A prism's faces. Lines to the east through the outline's corners cut its area into trapezoids, so
 * holes and hollow corners need no care. */
#include <stdlib.h>

#include "places/solids.h"

/* An edge of the outline. */
struct side {
    struct uavs_vec3 from_m, to_m;
    size_t number;
    double south_x, north_x; /* within the present strip */
};

struct prism {
    struct uavs_solids *solids;
    double floor_m, roof_m;
    size_t solid;
};

static int by_value(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static int by_middle(const void *left, const void *right)
{
    const struct side *a = left, *b = right;
    int order = by_value(&(double){a->south_x + a->north_x}, &(double){b->south_x + b->north_x});
    order = order ? order : by_value(&a->south_x, &b->south_x);
    return order ? order : (a->number > b->number) - (a->number < b->number);
}

static double southmost_m(const struct side *side)
{
    return uavs_min(side->from_m.y, side->to_m.y);
}

static int by_southmost(const void *left, const void *right)
{
    return by_value(&(double){southmost_m(left)}, &(double){southmost_m(right)});
}

static bool add_quad(const struct prism *prism, struct uavs_vec3 a, struct uavs_vec3 b,
                     struct uavs_vec3 c, struct uavs_vec3 d)
{
    const struct uavs_triangle halves[] = {{{a, b, c}}, {{a, c, d}}};
    bool added = true;
    for (size_t i = 0; added && i < UAVS_COUNT(halves); i++) {
        added = uavs_length(uavs_triangle_normal(&halves[i])) == 0 ||
                uavs_solids_add(prism->solids, (struct uavs_face){halves[i], prism->solid});
    }
    return added;
}

static struct uavs_vec3 at(struct uavs_vec3 place_m, double height_m)
{
    return (struct uavs_vec3){place_m.x, place_m.y, height_m};
}

static bool add_walls(const struct prism *prism, struct uavs_ring ring)
{
    bool added = true;
    for (size_t i = 0; added && i < ring.count; i++) {
        struct uavs_vec3 a = ring.corners_m[i], b = ring.corners_m[(i + 1) % ring.count];
        added = add_quad(prism, at(a, prism->floor_m), at(b, prism->floor_m), at(b, prism->roof_m),
                         at(a, prism->roof_m));
    }
    return added;
}

/* Gathers at the front those of the sides that reach across a strip, and gives their number. None
 * begins north of it. */
static size_t keep_crossing(struct side *sides, size_t count, double south_m, double north_m)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        struct uavs_vec3 a = sides[i].from_m, b = sides[i].to_m;
        if (uavs_max(a.y, b.y) >= north_m) {
            double slope = (b.x - a.x) / (b.y - a.y);
            sides[kept++] = (struct side){a, b, sides[i].number, a.x + slope * (south_m - a.y),
                                          a.x + slope * (north_m - a.y)};
        }
    }
    return kept;
}

static bool add_strip(const struct prism *prism, struct side *sides, size_t count, double south_m,
                      double north_m)
{
    qsort(sides, count, sizeof *sides, by_middle);
    bool added = true;
    for (size_t i = 0; added && i + 1 < count; i += 2) {
        struct uavs_vec3 a = {sides[i].south_x, south_m, prism->roof_m};
        struct uavs_vec3 b = {sides[i + 1].south_x, south_m, prism->roof_m};
        struct uavs_vec3 c = {sides[i + 1].north_x, north_m, prism->roof_m};
        struct uavs_vec3 d = {sides[i].north_x, north_m, prism->roof_m};
        added = add_quad(prism, a, b, c, d) &&
                add_quad(prism, at(a, prism->floor_m), at(d, prism->floor_m), at(c, prism->floor_m),
                         at(b, prism->floor_m));
    }
    return added;
}

/* From south to north. There is a cut for each side. */
static bool add_strips(const struct prism *prism, struct side *sides, double *cuts_m, size_t count)
{
    qsort(cuts_m, count, sizeof *cuts_m, by_value);
    qsort(sides, count, sizeof *sides, by_southmost);
    bool added = true;
    for (size_t i = 1, crossing = 0, met = 0; added && i < count; i++) {
        while (met < count && southmost_m(&sides[met]) <= cuts_m[i - 1]) {
            sides[crossing++] = sides[met++];
        }
        if (cuts_m[i] > cuts_m[i - 1]) {
            crossing = keep_crossing(sides, crossing, cuts_m[i - 1], cuts_m[i]);
            added = add_strip(prism, sides, crossing, cuts_m[i - 1], cuts_m[i]);
        }
    }
    return added;
}

bool uavs_solids_add_prism(struct uavs_solids *solids, const struct uavs_ring *rings, size_t nrings,
                           double floor_m, double roof_m, size_t solid)
{
    const struct prism prism = {solids, floor_m, roof_m, solid};
    size_t ncorners = 0, ncuts = 0;
    for (size_t r = 0; r < nrings; r++) {
        ncorners += rings[r].count;
    }
    double *cuts_m = calloc(ncorners + 1, sizeof *cuts_m);
    struct side *sides = calloc(ncorners + 1, sizeof *sides);
    bool added = cuts_m && sides;
    for (size_t r = 0; added && r < nrings; r++) {
        added = add_walls(&prism, rings[r]);
        for (size_t i = 0; i < rings[r].count; i++) {
            sides[ncuts] =
                (struct side){rings[r].corners_m[i], rings[r].corners_m[(i + 1) % rings[r].count],
                              .number = ncuts};
            cuts_m[ncuts++] = rings[r].corners_m[i].y;
        }
    }
    added = added && add_strips(&prism, sides, cuts_m, ncuts);
    free(sides);
    free(cuts_m);
    return added;
}
