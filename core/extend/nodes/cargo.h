/* What the feeds at the run carry: letters, or rows of doubles that begin with a member's number.
 */
#ifndef UAVS_EXTEND_NODES_CARGO_H
#define UAVS_EXTEND_NODES_CARGO_H

#include "engine/state.h"
#include "extend/nodes/feedline.h"
#include "extend/nodes/troupe.h"

/* Adds the modules that a feed needs to its system. */
enum uavs_status uavs_cargo_build(struct uavs_builder *builder, struct uavs_node_feed *feed);

/* Adds the holder of its values, once the modules whose inputs it sets exist. */
enum uavs_status uavs_cargo_complete(struct uavs_builder *builder, struct uavs_node_feed *feed);

/* Finds its fields and names its columns, once every module exists. */
enum uavs_status uavs_cargo_review(struct uavs_builder *builder, struct uavs_node_feed *feed);

/* Replaces `rows` by the present message of a feed from the run. */
void uavs_cargo_load(const struct uavs_node_feed *feed, struct uavs_state *state,
                     struct uavs_text *rows);

/* Carries out a message that is due. Gives NULL, or else what is wrong with it. */
const char *uavs_cargo_unload(const struct uavs_node_feed *feed,
                              const struct uavs_feed_message *datum, struct uavs_state *state);

/* Finds the member's instance of the feed's module, whose lane is NULL if it is not in the run.
 * Gives NULL, or why the feed cannot name that member. */
const char *uavs_cargo_addressee(const struct uavs_node_feed *feed, double member,
                                 struct uavs_state *state, struct uavs_self *self);

/* Their parts for mail, in letters.c. */
enum uavs_status uavs_letters_review(struct uavs_builder *builder,
                                     const struct uavs_node_feed *feed);
void uavs_letters_load(const struct uavs_node_feed *feed, const struct uavs_self *entity,
                       struct uavs_text *payload);
const char *uavs_letters_unload(const struct uavs_node_feed *feed, struct uavs_string payload,
                                struct uavs_state *state);

#define UAVS_SENSES_COLUMNS                                                                 \
    " x_m y_m z_m vx_mps vy_mps vz_mps qw qx qy qz heading_deg home_x_m home_y_m home_z_m " \
    "battery grounded lost status obeyed"
#define UAVS_COMMANDS_COLUMNS " verb x y z speed_mps duration_s"
#define UAVS_MOTION_COLUMNS " x_m y_m z_m vx_mps vy_mps vz_mps qw qx qy qz"

enum { UAVS_MOST_TAPS = 64 };

#endif
