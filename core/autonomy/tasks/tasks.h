/* Task allocation. <tasks> is a world that knows what has truly been done. Each swarm or station
 * that takes part has a module of agents, a child of that world, which holds its members' views. */
#ifndef UAVS_AUTONOMY_TASKS_TASKS_H
#define UAVS_AUTONOMY_TASKS_TASKS_H

#include "autonomy/activity.h"
#include "autonomy/tasks/view.h"
#include "worlds/radio/parcel.h"

extern const struct uavs_element uavs_tasks_element, uavs_task_element;
extern const struct uavs_element uavs_serve_element, uavs_claims_element;
extern const struct uavs_kind uavs_tasks_kind, uavs_agent_kind;

/* board.c: the world, whose setup is a struct uavs_agenda. */

enum { TASKS_ID, TASKS_METHOD, TASKS_BY, TASKS_BUNDLE, TASKS_DISCOUNT, TASKS_TIMEOUT };
enum { UAVS_CBBA, UAVS_CENTRAL };

/* Counts a task as done now. */
void uavs_board_credit(const struct uavs_self *agent, int64_t task);

/* agent.c */

/* An agent's setup. */
struct uavs_agency {
    const struct uavs_module *plan; /* NULL unless it has a <serve> */
    int64_t first;                  /* the number of its first member */
    int64_t chief;                  /* that of the agent that assigns, or UAVS_NOBODY for CBBA */
    bool speaks, listens;
};

/* The system's agent for the <tasks> with an id, which is added if it has none. */
enum uavs_status uavs_build_agent(struct uavs_builder *builder, const struct uavs_node *node,
                                  const char *tasks, struct uavs_system *system,
                                  struct uavs_module **agent);

/* A flow's clients. */
void uavs_agent_speak(const struct uavs_self *self, const struct uavs_self *sender);
void uavs_agent_listen(const struct uavs_self *self, const struct uavs_delivery *delivery);
bool uavs_agent_audit_message(struct uavs_audit *audit, const struct uavs_module *module,
                              const void *contents, const int64_t *size);

/* The task that the vehicle is to do next, or UAVS_NO_TASK. */
int64_t uavs_agent_task(const struct uavs_self *self);
void uavs_agent_arrive(const struct uavs_self *self);
void uavs_agent_close(const struct uavs_self *self, enum uavs_task_state standing);
bool uavs_agent_has_open(const struct uavs_self *self);

#endif
