/* The stages of uavs_compile that have files of their own, and this folder's elements. */
#ifndef UAVS_MODEL_STAGES_H
#define UAVS_MODEL_STAGES_H

#include "model/builder.h"

/* Checks every element, attribute, value and id against the registry's tables. */
enum uavs_status uavs_check_spec(struct uavs_builder *builder);

/* Whether there are so many errors that finding more would only take time. */
static inline bool uavs_has_errors_enough(const struct uavs_builder *builder)
{
    enum { MOST_ERRORS = 1000 };
    return builder->err->errors >= MOST_ERRORS;
}

/* Checks one node's attributes. `kind` is the module's kind, or NULL. */
enum uavs_status uavs_check_attributes(struct uavs_builder *builder, const struct uavs_node *node,
                                       const struct uavs_element *element,
                                       const struct uavs_kind *kind);

/* The kind that a <module> names, or NULL if it names none. */
enum uavs_status uavs_named_kind(struct uavs_builder *builder, const struct uavs_node *node,
                                 const struct uavs_kind **kind);

/* Reads each <scatter>, once its system has all of its modules. */
enum uavs_status uavs_read_scatters(struct uavs_builder *builder);

/* Turns the wires into links. */
enum uavs_status uavs_connect_wires(struct uavs_builder *builder);

/* Lists the result's columns and flows, and reads the success criteria. */
enum uavs_status uavs_list_columns(struct uavs_builder *builder);

enum uavs_status uavs_list_record(struct uavs_builder *builder,
                                  const struct uavs_record_type *type);

enum uavs_status uavs_find_metric(struct uavs_builder *builder, const struct uavs_node *node,
                                  const char *name, size_t *column);

enum uavs_status uavs_add_branch(struct uavs_builder *builder, const char *name,
                                 const struct uavs_node *node);

/* Reads <decision>, once the columns are listed. */
enum uavs_status uavs_read_decision(struct uavs_builder *builder);

/* Turns each branch's <set> elements into orders. The rest of the model is complete and sound. */
enum uavs_status uavs_read_sets(struct uavs_builder *builder);

/* Lists the trace's columns, and where each system keeps them. The graph is linked. */
enum uavs_status uavs_list_probes(struct uavs_builder *builder);

#endif
