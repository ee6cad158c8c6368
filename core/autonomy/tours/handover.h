/* <progress>: the members of a swarm tell each other how far each share of a <cover> has been
 * flown, and one that is free takes on a share of which there is no news. */
#ifndef UAVS_AUTONOMY_TOURS_HANDOVER_H
#define UAVS_AUTONOMY_TOURS_HANDOVER_H

#include "autonomy/tours/tour.h"

/* What a member is to do about a <cover>. */
struct uavs_stint {
    double *flown_m; /* of the share that it holds, to be kept up to date; or NULL */
    size_t share;    /* the number of the member whose that first was */
    bool is_new;     /* it has just taken that on */
    bool is_over;    /* it knows all to have been flown; this is told once for each time round */
};

/* For a plan with a module for handovers. */
struct uavs_stint uavs_take_stint(const struct uavs_self *plan, const struct uavs_tour *tour);

extern const struct uavs_element uavs_progress_element;
extern const struct uavs_kind uavs_handover_kind;

#endif
