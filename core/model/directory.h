/* Finds a scenario's elements without a search through it, which for each of thousands would make
 * compiling quadratic. */
#ifndef UAVS_MODEL_DIRECTORY_H
#define UAVS_MODEL_DIRECTORY_H

#include "model/spec.h"

/* In the order of the file. */
struct uavs_nodes {
    struct uavs_node **items;
    size_t count;
};

/* The top-level elements with this id, and those of this name. */
struct uavs_nodes uavs_directory_by_id(const struct uavs_directory *directory, const char *id);
struct uavs_nodes uavs_directory_by_name(const struct uavs_directory *directory, const char *name);

/* The elements, at any depth, that have this word in an attribute. One with an expression there is
 * listed under UAVS_ANY_WORD alone. False when memory runs out. */
bool uavs_directory_by_word(const struct uavs_directory *directory, const char *attribute,
                            const char *word, struct uavs_nodes *nodes);
#define UAVS_ANY_WORD "${"

#endif
