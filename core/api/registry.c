#include "api/registry.h"

#include "autonomy/flocks/flock.h"
#include "autonomy/formation.h"
#include "autonomy/plan.h"
#include "autonomy/planner.h"
#include "autonomy/reactions/reaction.h"
#include "autonomy/tasks/tasks.h"
#include "autonomy/tours/handover.h"
#include "autonomy/tours/tour.h"
#include "autonomy/vocabulary.h"
#include "extend/agent/agent.h"
#include "extend/helm.h"
#include "extend/lua/script.h"
#include "extend/mail.h"
#include "extend/nodes/troupe.h"
#include "extend/rangefinder.h"
#include "model/branch.h"
#include "model/elements.h"
#include "scenarios/load.h"
#include "study/elements.h"
#include "twin/conduct.h"
#include "twin/fit/response.h"
#include "twin/vocabulary.h"
#include "vehicle/vocabulary.h"
#include "worlds/camera/camera.h"
#include "worlds/faults/fault.h"
#include "worlds/geofence.h"
#include "worlds/navigation/navigation.h"
#include "worlds/near_miss.h"
#include "worlds/obstacle.h"
#include "worlds/perception/vocabulary.h"
#include "worlds/radio/measured.h"
#include "worlds/scenery/scenery.h"
#include "worlds/sides/vocabulary.h"
#include "worlds/video/vocabulary.h"
#include "worlds/vocabulary.h"

/* clang-format off */

/* In the order in which `describe` lists them. */
static const struct uavs_element *const elements[] = {
    &uavs_scenario_element,
    &uavs_param_element,
    &uavs_include_element,
    &uavs_clock_element,
    &uavs_origin_element,
    &uavs_terrain_element,
    &uavs_buildings_element,
    &uavs_box_element,
    &uavs_cylinder_element,
    &uavs_field_element,
    &uavs_wind_element,
    &uavs_collisions_element,
    &uavs_airframe_element,
    &uavs_source_element,
    &uavs_swarm_element,
    &uavs_start_element,
    &uavs_join_element,
    &uavs_scatter_element,
    &uavs_plan_element,
    &uavs_takeoff_element,
    &uavs_goto_element,
    &uavs_hold_element,
    &uavs_land_element,
    &uavs_return_element,
    &uavs_follow_element,
    &uavs_formation_element,
    &uavs_flock_element,
    &uavs_cover_element,
    &uavs_patrol_element,
    &uavs_serve_element,
    &uavs_approach_element,
    &uavs_repeat_element,
    &uavs_interrupt_element,
    &uavs_mission_element,
    &uavs_planner_element,
    &uavs_rangefinder_element,
    &uavs_camera_element,
    &uavs_script_element,
    &uavs_arg_element,
    &uavs_metric_element,
    &uavs_twin_element,
    &uavs_station_element,
    &uavs_party_element,
    &uavs_radio_element,
    &uavs_reading_element,
    &uavs_flow_element,
    &uavs_order_element,
    &uavs_motion_element,
    &uavs_scene_element,
    &uavs_claims_element,
    &uavs_progress_element,
    &uavs_mail_element,
    &uavs_video_element,
    &uavs_tasks_element,
    &uavs_task_element,
    &uavs_avoid_element,
    &uavs_failsafe_element, /* after the flows, which it needs built */
    &uavs_side_element,
    &uavs_barrier_element,
    &uavs_appearance_element,
    &uavs_sound_element,
    &uavs_sight_element,
    &uavs_hearing_element, /* after the sounds, likewise */
    &uavs_contacts_element,
    &uavs_encounter_element,
    &uavs_reaction_element,
    &uavs_low_battery_element,
    &uavs_agent_element,
    &uavs_observe_element,
    &uavs_act_element,
    &uavs_option_element,
    &uavs_reward_element,
    &uavs_end_element,
    &uavs_success_element,
    &uavs_require_element,
    &uavs_navigation_element,
    &uavs_fault_element,
    &uavs_geofence_element,
    &uavs_obstacle_element,
    &uavs_node_element,
    &uavs_role_element,
    &uavs_file_element,
    &uavs_feed_element,
    &uavs_branch_element,
    &uavs_set_element,
    &uavs_decision_element,
    &uavs_trace_element,
    &uavs_study_element,
    &uavs_sweep_element,
    &uavs_capability_element,
    &uavs_module_element,
    &uavs_connect_element,
};

static const struct uavs_kind *const kinds[] = {
    &uavs_pad_kind,
    &uavs_dynamics_kind,
    &uavs_point_mass_kind,
    &uavs_navigation_kind,
    &uavs_estimator_kind,
    &uavs_sky_kind,
    &uavs_plan_kind,
    &uavs_arbiter_kind,
    &uavs_position_kind,
    &uavs_attitude_kind,
    &uavs_rate_kind,
    &uavs_battery_kind,
    &uavs_tally_kind,
    &uavs_launcher_kind,
    &uavs_response_kind,
    &uavs_air_kind,
    &uavs_airflow_kind,
    &uavs_collision_kind,
    &uavs_near_miss_kind,
    &uavs_body_kind,
    &uavs_obstacle_kind,
    &uavs_geofence_kind,
    &uavs_mishap_kind,
    &uavs_attrition_kind,
    &uavs_disruption_kind,
    &uavs_radio_kind,
    &uavs_antenna_kind,
    &uavs_flow_kind,
    &uavs_sender_kind,
    &uavs_inbox_kind,
    &uavs_video_kind,
    &uavs_video_encoder_kind,
    &uavs_video_decoder_kind,
    &uavs_dispatcher_kind,
    &uavs_orders_kind,
    &uavs_reporter_kind,
    &uavs_gatherer_kind,
    &uavs_neighbours_kind,
    &uavs_formation_kind,
    &uavs_formation_judge_kind,
    &uavs_flock_kind,
    &uavs_orca_kind,
    &uavs_link_watch_kind,
    &uavs_battery_watch_kind,
    &uavs_coverage_kind,
    &uavs_handover_kind,
    &uavs_planner_kind,
    &uavs_tasks_kind,
    &uavs_agent_kind,
    &uavs_presence_kind,
    &uavs_target_kind,
    &uavs_sight_kind,
    &uavs_hearing_kind,
    &uavs_contacts_kind,
    &uavs_informer_kind,
    &uavs_reflex_kind,
    &uavs_reflex_count_kind,
    &uavs_standing_kind,
    &uavs_walker_kind,
    &uavs_hindrance_kind,
    &uavs_effector_kind,
    &uavs_outcomes_kind,
    &uavs_replay_kind,
    &uavs_sync_kind,
    &uavs_course_kind,
    &uavs_conduct_kind,
    &uavs_helm_kind,
    &uavs_mailbox_kind,
    &uavs_script_kind,
    &uavs_rangefinder_kind,
    &uavs_camera_kind,
    &uavs_optics_kind,
    &uavs_umpire_kind,
    &uavs_learner_kind,
    &uavs_observe_kind,
    &uavs_reward_kind,
    &uavs_end_kind,
    &uavs_liaison_kind,
    &uavs_puppet_kind,
};

/* clang-format on */

static const struct uavs_fusion *const fusions[] = {&uavs_flight_fusion};

const struct uavs_registry uavs_stock_registry = {
    elements, UAVS_COUNT(elements),
    kinds,    UAVS_COUNT(kinds),
    fusions,  .nfusions = UAVS_COUNT(fusions),
};
