/* What one agent of an allocation believes of the tasks and of all the agents, which are known by
 * their numbers. A message is a copy of its sender's view. */
#ifndef UAVS_AUTONOMY_TASKS_VIEW_H
#define UAVS_AUTONOMY_TASKS_VIEW_H

#include <stdbool.h>
#include <stddef.h>

#include "base/maths.h"

struct uavs_task {
    const char *id;
    struct uavs_vec3 at_m;
    double work_s, value;
};

/* All know this from the start. */
struct uavs_agenda {
    struct uavs_task *tasks;
    size_t ntasks, nagents;
    double discount_s; /* in which a task's value falls by a factor of e */
    bool *barred;      /* by agent, then task: its geofences keep it from that; or NULL for none */
};

static inline bool uavs_is_barred(const struct uavs_agenda *agenda, size_t agent, size_t task)
{
    return agenda->barred && agenda->barred[agent * agenda->ntasks + task];
}

enum { UAVS_NOBODY = -1, UAVS_NO_TASK = -1, UAVS_NEVER = -1 };

/* A task only ever moves down this list. */
enum uavs_task_state { UAVS_TASK_OPEN, UAVS_TASK_UNREACHABLE, UAVS_TASK_DONE };

struct uavs_claim {
    int64_t standing;
    int64_t winner;
    double bid;
};

/* An agent's account of itself. */
struct uavs_agent_report {
    int64_t made_ns;
    int64_t working_on; /* the task that it has arrived at */
    double speed_mps;   /* 0 unless it serves */
    struct uavs_vec3 at_m;
};

struct uavs_task_view {
    const struct uavs_agenda *agenda;
    int64_t agent;
    struct uavs_claim *claims;         /* by task */
    struct uavs_agent_report *reports; /* by agent */
};

static inline void uavs_claim_drop(struct uavs_claim *claim)
{
    claim->winner = UAVS_NOBODY;
    claim->bid = 0;
}

/* From a place until a task is done, by a straight line. */
static inline double uavs_task_time_s(const struct uavs_task *task, struct uavs_vec3 from_m,
                                      double speed_mps)
{
    return uavs_length(uavs_sub(task->at_m, from_m)) / speed_mps + task->work_s;
}

static inline double uavs_task_worth(const struct uavs_agenda *agenda, const struct uavs_task *task,
                                     double done_s)
{
    return task->value * uavs_exp(-done_s / agenda->discount_s);
}

#endif
