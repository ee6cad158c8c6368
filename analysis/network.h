/* What a summary and a gate need to know of radios' metrics and of flows' losses. */
#ifndef UAVS_ANALYSIS_NETWORK_H
#define UAVS_ANALYSIS_NETWORK_H

#include "analysis/sample/sample.h"

/* Whether a column of `runs` is one of a radio's metrics, and whether it is one that only explains
 * the others. */
bool uavs_is_radio_metric(const struct uavs_sample *sample, const char *name);
bool uavs_is_radio_detail(const struct uavs_sample *sample, const char *name);

/* Says what a flow's messages were lost to, over all groups. Adds nothing if none were. */
enum uavs_status uavs_explain_losses(struct uavs_sample *sample, const char *flow,
                                     struct uavs_text *text, struct uavs_error *err);

/* Says so if a flow's video missed its bitrate by far, in some group. */
enum uavs_status uavs_explain_bitrate(struct uavs_sample *sample, const char *flow,
                                      struct uavs_text *text, struct uavs_error *err);

#endif
