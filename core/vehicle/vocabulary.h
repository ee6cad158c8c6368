/* The elements and kinds that make a vehicle or a station. */
#ifndef UAVS_VEHICLE_VOCABULARY_H
#define UAVS_VEHICLE_VOCABULARY_H

#include "base/maths.h"
#include "engine/graph.h"
#include "model/registry.h"

extern const struct uavs_element uavs_airframe_element;
extern const struct uavs_element uavs_source_element;
extern const struct uavs_element uavs_swarm_element;
extern const struct uavs_element uavs_start_element;
extern const struct uavs_element uavs_join_element;
extern const struct uavs_element uavs_station_element;

extern const struct uavs_kind uavs_pad_kind;
extern const struct uavs_kind uavs_dynamics_kind;
extern const struct uavs_kind uavs_point_mass_kind;
extern const struct uavs_kind uavs_navigation_kind;
extern const struct uavs_kind uavs_arbiter_kind;
extern const struct uavs_kind uavs_position_kind;
extern const struct uavs_kind uavs_attitude_kind;
extern const struct uavs_kind uavs_rate_kind;
extern const struct uavs_kind uavs_battery_kind;
extern const struct uavs_kind uavs_tally_kind;
extern const struct uavs_kind uavs_launcher_kind;

extern const struct uavs_fusion uavs_flight_fusion;

/* Whether the entity of any instance is in the air and not lost, by its stock tally. */
bool uavs_is_in_flight(const struct uavs_self *any);

/* Whether the tally's vehicle is lost, if only since the last tick. */
bool uavs_tally_is_lost(const struct uavs_self *self);

/* The longest step that a module of the dynamics or point-mass kind can take. */
double uavs_longest_step_s(const struct uavs_module *dynamics);

/* The box around the places where a system's members start. False if it has no stock pad. */
struct uavs_extent {
    struct uavs_vec3 low_m, high_m;
    double spacing_m;
};
bool uavs_pad_extent(const struct uavs_system *system, struct uavs_extent *extent);

/* Fits the stock pad of builder->system to the site, level or draped over the ground, and checks
 * that each member is on the map, not under the ground, and clear of the solids. */
enum uavs_status uavs_pad_settle(struct uavs_builder *builder, struct uavs_where where, bool draped,
                                 double radius_m);

/* Warns if a member of builder->system starts in contact with one of an earlier system. */
enum uavs_status uavs_pad_warn_of_overlap(struct uavs_builder *builder, struct uavs_where where);

/* The default period of the outer loops: plan, arbiter and position control. */
#define UAVS_OUTER_PERIOD_S 0.02

#endif
