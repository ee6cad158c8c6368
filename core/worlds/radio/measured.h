/* A radio's measured trace: its <reading> elements, which the loader makes from a CSV file. */
#ifndef UAVS_WORLDS_RADIO_MEASURED_H
#define UAVS_WORLDS_RADIO_MEASURED_H

#include "worlds/radio/net.h"

/* It holds from its time until the next one's. */
struct uavs_link_reading {
    int64_t time_ns;
    double loss, delay_s;
};

/* Makes the node's readings, if it has any, the radio's setup. */
enum uavs_status uavs_measured_build(struct uavs_builder *builder, const struct uavs_node *node,
                                     struct uavs_module *radio);

static inline bool uavs_is_measured(const struct uavs_net *net)
{
    return net->radio.module->setup;
}

/* The one that holds now, in a radio that is measured. */
struct uavs_link_reading uavs_reading_now(const struct uavs_net *net);

extern const struct uavs_element uavs_reading_element;

#endif
