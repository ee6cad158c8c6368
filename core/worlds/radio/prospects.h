/* What can be said of a radio's flows before any run. Each estimate errs on the side of hope. */
#ifndef UAVS_WORLDS_RADIO_PROSPECTS_H
#define UAVS_WORLDS_RADIO_PROSPECTS_H

#include "model/builder.h"
#include "vehicle/vocabulary.h"
#include "worlds/radio/flow.h"

/* Where the members of an antenna's entity start. */
struct uavs_post {
    struct uavs_extent extent;
    bool has_grid; /* else that is unknown */
    bool is_fixed; /* they stay there in every run */
};

struct uavs_prospects {
    struct uavs_builder *builder;
    const struct uavs_module *radio;
    struct uavs_tuning tuning;
    struct uavs_post *posts; /* by the radio's children */
    const struct uavs_module **flows;
    size_t nflows;
};

/* Makes all the checks below. */
enum uavs_status uavs_radio_review(struct uavs_builder *builder, const struct uavs_node *node);

/* That of the port's antenna among its radio's children. */
size_t uavs_place_of(const struct uavs_port *port);

/* Whether its element may differ between replications. */
bool uavs_is_uncertain(const struct uavs_builder *builder, const struct uavs_system *system);

/* Whether nothing outside a swarm could set it moving, or change a radio. */
bool uavs_is_calm(const struct uavs_node *root);

/* The packets of one message, and their time on the air. */
struct uavs_pieces {
    int64_t count;
    int64_t longest_ns;
    double total_s;
};

/* Those of so many bytes, with a header in each; or with the header of a flow's transport. */
struct uavs_pieces uavs_cut(const struct uavs_tuning *tuning, int64_t size_bytes,
                            int64_t header_bytes);
struct uavs_pieces uavs_pieces_of(const struct uavs_tuning *tuning, const struct uavs_module *flow,
                                  int64_t size_bytes);

/* The size of a flow's message, with all the contents that it can be expected to have. */
int64_t uavs_full_bytes(const struct uavs_module *flow);

/* capacity.c: a message that can never fit is an error. */
enum uavs_status uavs_check_capacity(const struct uavs_prospects *prospects);

/* backlog.c: too many packets under way are an error if that is sure, and else a warning. */
enum uavs_status uavs_check_backlog(const struct uavs_prospects *prospects);

/* load.c: too great a load draws a warning. */
enum uavs_status uavs_check_load(const struct uavs_prospects *prospects);

/* paths.c: a flow with no possible path is futile, and a sender with none draws a warning. */
enum uavs_status uavs_check_paths(const struct uavs_prospects *prospects);

#endif
