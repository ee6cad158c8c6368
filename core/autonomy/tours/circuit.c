#include "autonomy/tours/circuit.h"

#define HAIR_M 1e-6 /* more than rounding, and less than any way worth flying */

bool uavs_circuit_add(struct uavs_circuit *circuit, struct uavs_arena *arena, struct uavs_vec3 at_m)
{
    struct uavs_bend bend = {{at_m.x, at_m.y, 0}, 0};
    if (circuit->count > 0) {
        const struct uavs_bend *last = &circuit->bends[circuit->count - 1];
        double way_m = uavs_length(uavs_sub(bend.at_m, last->at_m));
        if (way_m <= HAIR_M) {
            return true;
        }
        bend.along_m = last->along_m + way_m;
    }
    if (!UAVS_APPEND(arena, circuit->bends, circuit->count)) {
        return false;
    }
    circuit->bends[circuit->count - 1] = bend;
    return true;
}

struct span {
    double low_m, high_m;
};

#define EMPTY_SPAN ((struct span){INFINITY, -INFINITY})

static struct span span_with(struct span span, double value_m)
{
    return (struct span){uavs_min(span.low_m, value_m), uavs_max(span.high_m, value_m)};
}

static struct uavs_vec3 left_of(struct uavs_vec3 direction)
{
    return (struct uavs_vec3){-direction.y, direction.x, 0};
}

static struct span span_across(struct uavs_ring area, struct uavs_vec3 direction)
{
    struct span span = EMPTY_SPAN;
    for (size_t i = 0; i < area.count; i++) {
        span = span_with(span, uavs_dot(area.corners_m[i], left_of(direction)));
    }
    return span;
}

double uavs_width_across_m(struct uavs_ring area, struct uavs_vec3 direction)
{
    struct span span = span_across(area, direction);
    return span.high_m - span.low_m;
}

struct uavs_vec3 uavs_lengthwise(struct uavs_ring area)
{
    struct uavs_vec3 best = {1, 0, 0};
    double least_m = INFINITY;
    for (size_t i = 0; i < area.count; i++) {
        struct uavs_vec3 edge_m = uavs_sub(area.corners_m[(i + 1) % area.count], area.corners_m[i]);
        if (uavs_length(edge_m) > HAIR_M) {
            struct uavs_vec3 direction = uavs_scale(edge_m, 1 / uavs_length(edge_m));
            double width_m = uavs_width_across_m(area, direction);
            best = width_m < least_m - HAIR_M ? direction : best;
            least_m = uavs_min(least_m, width_m);
        }
    }
    return best;
}

/* How far the parts of the outline that lie in a strip reach along it. */
static struct span span_within(struct uavs_ring area, struct uavs_vec3 direction, struct span strip)
{
    struct span span = EMPTY_SPAN;
    for (size_t i = 0; i < area.count; i++) {
        struct uavs_vec3 a = area.corners_m[i], b = area.corners_m[(i + 1) % area.count];
        double a_m = uavs_dot(a, left_of(direction)), b_m = uavs_dot(b, left_of(direction));
        if (a_m == b_m || uavs_max(a_m, b_m) <= strip.low_m + HAIR_M ||
            uavs_min(a_m, b_m) >= strip.high_m - HAIR_M) {
            continue;
        }
        const double ends_m[] = {a_m, b_m};
        for (size_t e = 0; e < UAVS_COUNT(ends_m); e++) {
            double share = (uavs_clamp(ends_m[e], strip.low_m, strip.high_m) - a_m) / (b_m - a_m);
            span = span_with(span,
                             uavs_dot(uavs_add(a, uavs_scale(uavs_sub(b, a), share)), direction));
        }
    }
    return span;
}

bool uavs_circuit_add_lanes(struct uavs_circuit *circuit, struct uavs_arena *arena,
                            struct uavs_ring area, struct uavs_vec3 direction, double swath_m)
{
    struct span all = span_across(area, direction);
    size_t count = (size_t)ceil((all.high_m - all.low_m - HAIR_M) / swath_m);
    for (size_t i = 0; i < count; i++) {
        double spacing_m = (all.high_m - all.low_m) / (double)count;
        double edge_m = all.low_m + (double)i * spacing_m;
        struct span lane = span_within(area, direction, (struct span){edge_m, edge_m + spacing_m});
        struct uavs_vec3 axis_m = uavs_scale(left_of(direction), edge_m + spacing_m / 2);
        const double ends_m[] = {lane.low_m, lane.high_m};
        for (size_t e = 0; e < UAVS_COUNT(ends_m); e++) {
            if (!uavs_circuit_add(circuit, arena,
                                  uavs_add(axis_m, uavs_scale(direction, ends_m[(i + e) % 2])))) {
                return false;
            }
        }
    }
    return true;
}

/* The first bend after a distance. `lap_m` is where that time round began. */
static const struct uavs_bend *bend_after(const struct uavs_circuit *circuit, double along_m,
                                          double *lap_m)
{
    double length_m = uavs_circuit_length_m(circuit);
    *lap_m = floor(along_m / length_m) * length_m;
    size_t low = 1, high = circuit->count - 1;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (circuit->bends[middle].along_m > along_m - *lap_m) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return &circuit->bends[low];
}

struct uavs_vec3 uavs_circuit_place(const struct uavs_circuit *circuit, double along_m)
{
    double lap_m; /* The very end belongs to the lap before, as a circuit need not be closed. */
    const struct uavs_bend *bend = bend_after(circuit, uavs_max(along_m - HAIR_M, 0), &lap_m);
    double left = (lap_m + bend->along_m - along_m) / (bend->along_m - bend[-1].along_m);
    return uavs_add(bend->at_m, uavs_scale(uavs_sub(bend[-1].at_m, bend->at_m), left));
}

double uavs_circuit_next_bend_m(const struct uavs_circuit *circuit, double along_m)
{
    double lap_m;
    const struct uavs_bend *bend = bend_after(circuit, along_m + HAIR_M, &lap_m);
    return lap_m + bend->along_m;
}

/* Each sample of the ground narrows the slopes that pass within the tolerance of all so far. */
struct uavs_vec3 uavs_contour_step(const struct uavs_site *site, struct uavs_vec3 from_m,
                                   struct uavs_vec3 to_m, double height_m)
{
    const double tolerance_m = height_m / 10, samples_per_cell = 4;
    struct uavs_vec3 best_m = to_m, way_m = uavs_sub(to_m, from_m);
    if (site && site->terrain) {
        double cell_m = uavs_min(site->terrain->east_step_m, site->terrain->north_step_m);
        size_t count = (size_t)ceil(uavs_level_length(way_m) / cell_m * samples_per_cell);
        double base_m = uavs_site_ground_m(site, from_m), least = -INFINITY, most = INFINITY;
        for (size_t i = 1; i <= count && least <= most; i++) {
            double n = (double)i;
            struct uavs_vec3 at_m =
                i < count ? uavs_add(from_m, uavs_scale(way_m, n / (double)count)) : to_m;
            double rise_m = uavs_site_ground_m(site, at_m) - base_m;
            best_m = rise_m / n >= least && rise_m / n <= most ? at_m : best_m;
            least = uavs_max(least, (rise_m - tolerance_m) / n);
            most = uavs_min(most, (rise_m + tolerance_m) / n);
        }
    }
    best_m.z = uavs_site_ground_m(site, best_m) + height_m;
    return best_m;
}
