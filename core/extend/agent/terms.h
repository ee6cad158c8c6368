/* The terms of an agent's task: <observe>, <reward> and <end>. */
#ifndef UAVS_EXTEND_AGENT_TERMS_H
#define UAVS_EXTEND_AGENT_TERMS_H

#include "extend/agent/agent.h"

/* The signals that a squad's members share, as they stand now. */
struct uavs_shared_signals {
    double observed[UAVS_MOST_SIGNALS], rewards[UAVS_MOST_SIGNALS], ends[UAVS_MOST_SIGNALS];
};

/* These take any of a member's instances. */

void uavs_terms_share(const struct uavs_squad *squad, const struct uavs_self *vehicle,
                      struct uavs_shared_signals *shared);

/* Each number is one that a float holds. */
void uavs_terms_observe(const struct uavs_squad *squad, const struct uavs_self *vehicle,
                        const struct uavs_shared_signals *shared, double *observation);

/* Notes the numbers that the next changes count from. */
void uavs_terms_count_from_here(const struct uavs_squad *squad, const struct uavs_self *vehicle,
                                const struct uavs_shared_signals *shared);

/* The sum of the rewards since the last call of either. */
double uavs_terms_reward(const struct uavs_squad *squad, const struct uavs_self *vehicle,
                         const struct uavs_shared_signals *shared);

/* The standing by the first <end> that holds, whose reward is added. */
enum uavs_agent_standing uavs_terms_end(const struct uavs_squad *squad,
                                        const struct uavs_self *vehicle,
                                        const struct uavs_shared_signals *shared, double *reward);

/* Resolves the squad's signals, checks them, and sets its observation's width. */
enum uavs_status uavs_terms_resolve(struct uavs_builder *builder, struct uavs_squad *squad);

#endif
