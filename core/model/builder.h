/* What an element's `build` function works with. Each function reports its own errors. One that
 * depends on an element that has already failed fails without another message. */
#ifndef UAVS_MODEL_BUILDER_H
#define UAVS_MODEL_BUILDER_H

#include "model/model.h"

/* A connector, kept by name until every module exists. */
struct uavs_connection {
    struct uavs_system *system;
    const char *from, *to; /* MODULE.FIELD; or two modules, for a declared predecessor */
    bool feedback;
    bool orders_only;
    bool stock; /* gives way to the user's, and lapses if either end has been replaced */
    struct uavs_where where;
};

/* A place that a swarm is sent to. */
struct uavs_goal {
    const struct uavs_system *system;
    struct uavs_vec3 at_m;
    struct uavs_where where;
    bool is_sure; /* each run is sent to that very place, unless a draw moves it */
};

struct uavs_builder {
    const struct uavs_spec *spec;
    const struct uavs_registry *registry;
    struct uavs_params *params;
    struct uavs_model *model;
    struct uavs_arena *arena; /* the model's */
    struct uavs_error *err;
    struct uavs_system *system; /* the one whose children are being built */
    struct uavs_branch *branch; /* likewise, or NULL */
    struct uavs_connection *wires;
    size_t nwires;
    const struct uavs_node **failed; /* top-level elements that could not be built */
    size_t nfailed;
    bool has_work;     /* something can be busy, so a run can last until it is done */
    bool lacks_ground; /* <terrain> could not be built, so nothing is known to be under it */
    struct uavs_goal *goals;
    size_t ngoals;
    struct uavs_index columns;          /* of the layout, by name */
    struct uavs_system_box *footprints; /* of the first systems */
    size_t nfootprints;
    struct uavs_text scratch;
};

/* Reads the node's attributes into `values`, by field. They become part of the model's structure,
 * so one that depends on a draw has the model compiled again for each replication. */
enum uavs_status uavs_read(struct uavs_builder *builder, const struct uavs_node *node,
                           const struct uavs_field *fields, size_t nfields,
                           struct uavs_value *values);
#define UAVS_READ(builder, node, fields, values) \
    uavs_read(builder, node, fields, UAVS_COUNT(fields), values)

/* Adds a system, and makes it builder->system. */
enum uavs_status uavs_build_system(struct uavs_builder *builder, const char *name,
                                   struct uavs_where where);

/* Adds a module with its kind's defaults, as a child of its kind's world. */
enum uavs_status uavs_build_module(struct uavs_builder *builder, struct uavs_system *system,
                                   const char *id, const struct uavs_kind *kind,
                                   struct uavs_where where, struct uavs_module **module);

/* Turns a module into one of another kind, with that kind's defaults. */
enum uavs_status uavs_replace_kind(struct uavs_builder *builder, struct uavs_module *module,
                                   const struct uavs_kind *kind);

/* Gives a module those of the node's attributes that its kind has. A parameter may depend on a draw
 * at no cost. */
enum uavs_status uavs_configure(struct uavs_builder *builder, struct uavs_module *module,
                                const struct uavs_node *node);

/* Gives the value to each module of the system that has an attribute of this name, unit and width
 * and has not been given one. */
void uavs_offer_value(struct uavs_system *system, const struct uavs_field *field,
                      struct uavs_value value);

/* Adds a world, or another system of one module, configured from the node. It is named by the
 * node's id, or else "(KIND)". */
enum uavs_status uavs_build_world(struct uavs_builder *builder, const struct uavs_kind *kind,
                                  const struct uavs_node *node, struct uavs_module **world);

/* The system that was built from the element with this id. */
enum uavs_status uavs_built_system(struct uavs_builder *builder, const char *id,
                                   struct uavs_system **system);

/* Builds the node's children of the given names, in the order of the file, and goes on after an
 * error. */
enum uavs_status uavs_build_children(struct uavs_builder *builder, const struct uavs_node *node,
                                     const char *names);

/* Adds to builder->system the capabilities with these ids. */
enum uavs_status uavs_build_capabilities(struct uavs_builder *builder, const char *ids);

enum uavs_status uavs_build_wire(struct uavs_builder *builder, struct uavs_connection wire);

/* Wires an input to the entity's true position, whichever stock module has that. */
enum uavs_status uavs_wire_truth(struct uavs_builder *builder, struct uavs_system *system,
                                 const char *input);

/* Adds an order to builder->branch. Its data is NULL only where memory ran out. */
enum uavs_status uavs_build_order(struct uavs_builder *builder, struct uavs_order order);

/* Finds the vehicles that `text` names: "ID" gives UAVS_ALL_MEMBERS, and "ID.MEMBER" one. */
enum uavs_status uavs_read_members(struct uavs_builder *builder, const struct uavs_node *node,
                                   const char *text, struct uavs_system **system, int64_t *member);

/* Likewise for any attribute, among the elements that `owners` lists. */
enum uavs_status uavs_read_members_among(struct uavs_builder *builder, const struct uavs_node *node,
                                         const char *attribute, const char *owners,
                                         const char *text, struct uavs_system **system,
                                         int64_t *member);

/* A place given as at="x y z", or as lat, lon and height. Use these rows in an element's table. */
#define UAVS_LAT_FIELD                                                                             \
    {                                                                                              \
        "lat", "latitude, in place of at; needs an <origin>", .unit = "deg", .min = -90, .max = 90 \
    }
#define UAVS_LON_FIELD                                                       \
    {                                                                        \
        "lon", "longitude, with lat", .unit = "deg", .min = -360, .max = 360 \
    }
#define UAVS_FARTHEST_M 1e6

/* Sets east and north from a latitude and a longitude, of which at least one was given. */
enum uavs_status uavs_read_place(struct uavs_builder *builder, const struct uavs_node *node,
                                 const struct uavs_value *lat, const struct uavs_value *lon,
                                 struct uavs_vec3 *place);

#endif
