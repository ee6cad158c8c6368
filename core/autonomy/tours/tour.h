/* The steps in which the members of a swarm share one circuit: <cover> and <patrol>. */
#ifndef UAVS_AUTONOMY_TOURS_TOUR_H
#define UAVS_AUTONOMY_TOURS_TOUR_H

#include "autonomy/activity.h"
#include "autonomy/tours/circuit.h"

/* The setup of either. */
struct uavs_tour {
    struct uavs_circuit circuit;
    double height_m, stagger_m;
    double laps;  /* that each member flies: a fraction, or INFINITY */
    size_t patch; /* of a <cover>, among those of its module */
};

static inline double uavs_tour_share_m(const struct uavs_tour *tour)
{
    return uavs_circuit_length_m(&tour->circuit) * tour->laps;
}

extern const struct uavs_element uavs_cover_element, uavs_patrol_element;

/* coverage.c */

/* Has the swarm's module "coverage", which is added if need be, measure one more area. */
enum uavs_status uavs_build_coverage(struct uavs_builder *builder, const struct uavs_node *node,
                                     struct uavs_system *swarm, struct uavs_ring area,
                                     double swath_m, size_t *patch);

size_t uavs_count_patches(const struct uavs_system *swarm);

extern const struct uavs_kind uavs_coverage_kind;

#endif
