/* A compiled <twin>: the setup of its replay, response, sync and course modules. */
#ifndef UAVS_TWIN_FLEET_H
#define UAVS_TWIN_FLEET_H

#include "engine/state.h"
#include "twin/match.h"

/* A report or an event of one vehicle's log. */
struct uavs_message_due {
    int64_t time_ns;
    int64_t waited_ns; /* since the vehicle's report before */
    uint32_t member;
    uint32_t rank; /* by priority, from 0 */
    size_t index;  /* among the track's reports, or its events */
    bool is_event;
};

struct uavs_twin {
    const struct uavs_track *track;
    uint32_t rank;
};

struct uavs_fleet_rules {
    int64_t lost_after_ns;
    double separation_m; /* 0 to go by the vehicles' sizes */
    double reserve;
};

/* With a feed there is a twin for each system id, whose track is empty until it is heard, and no
 * timeline. */
struct uavs_fleet {
    const struct uavs_recording *recording; /* NULL where a scenario is only validated */
    struct uavs_twin *twins; /* by member: in the order in which they are generated */
    size_t ntwins;
    struct uavs_message_due *timeline; /* in the order of delivery */
    size_t nmessages;
    struct uavs_hangar hangar;
    struct uavs_fleet_rules rules; /* at the start; see rules.h */
    const struct uavs_module *replay, *live_rules;
    bool radius_given; /* the scenario sizes the bodies itself */
    const struct uavs_module *response, *sync, *body, *plan;
    const struct uavs_module *conduct; /* NULL unless the run takes decisions */
    int body_radius, body_position;    /* fields */
};

static inline const struct uavs_fleet *uavs_fleet_of(const struct uavs_self *self)
{
    return self->module->setup;
}

static inline const struct uavs_track *uavs_track_of(const struct uavs_self *self)
{
    return uavs_fleet_of(self)->twins[uavs_member(self)].track;
}

static inline bool uavs_is_fed(const struct uavs_fleet *fleet)
{
    return fleet->recording && fleet->recording->feed;
}

/* When a report was delivered. */
static inline int64_t uavs_heard_ns(const struct uavs_report *report)
{
    return report->time_ns + report->lag_ns;
}

/* A member's sync module, whose `lane` is NULL until it is generated. No twin is ever removed, so
 * slots are in the order of arrival. */
static inline struct uavs_self uavs_twin_of(struct uavs_state *state,
                                            const struct uavs_fleet *fleet, uint32_t member)
{
    size_t slot = uavs_is_fed(fleet) ? fleet->twins[member].track->number : member;
    return uavs_self_of(state, fleet->sync, (struct uavs_handle){(uint32_t)slot, member});
}

/* Sorts the twins into members, and merges their logs into the timeline. */
enum uavs_status uavs_fleet_schedule(struct uavs_fleet *fleet, struct uavs_arena *arena,
                                     struct uavs_error *err);

/* A `prepare` that refuses a module which no <twin> has set up. */
enum uavs_status uavs_fleet_check(struct uavs_module *module, struct uavs_arena *arena,
                                  struct uavs_error *err);

/* Where a track is at a time from `before`'s to that of the report after it. */
static inline struct uavs_vec3 uavs_between_reports(const struct uavs_report *before,
                                                    int64_t time_ns)
{
    double share =
        (double)(time_ns - before->time_ns) / (double)(before[1].time_ns - before->time_ns);
    return uavs_add(before->position_m,
                    uavs_scale(uavs_sub(before[1].position_m, before->position_m), share));
}

#endif
