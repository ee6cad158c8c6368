/* The spec: a scenario as a tree with source positions, free of XML. Attribute values are text, and
 * their ${...} expressions are worked out when the spec is compiled. */
#ifndef UAVS_MODEL_SPEC_H
#define UAVS_MODEL_SPEC_H

#include "base/error.h"
#include "base/index.h"
#include "model/design.h"

struct uavs_attribute {
    const char *name;
    const char *text;
    bool overridden; /* by --set or a sweep */
    bool frozen;     /* loading has used its value, so no patch may change it */
    struct uavs_attribute *next;
};

struct uavs_node {
    const char *name;
    struct uavs_where where;
    struct uavs_attribute *attributes; /* in the order given */
    const void *asset; /* what loading has made of the node's file, once for every compilation */
    struct uavs_node *parent, *children, *last_child, *next;
};

/* A file that the spec was made from, under the name by which a rerun finds it. No name reveals
 * where the scenario itself is. */
struct uavs_resource {
    const char *name;
    const char *bytes;
    size_t size;
};

/* The resource of a design's points is the last, and has this before its file's base name. */
#define UAVS_POINTS_RESOURCE "(design)/"
bool uavs_holds_points(const struct uavs_resource *resource);

/* A shared object that adds kinds. Results keep its name and digest. */
struct uavs_plugin_note {
    const char *name, *digest;
    const char *path; /* as the user gave it; NULL in a stored note */
};

struct uavs_plugin_notes {
    const struct uavs_plugin_note *items; /* in order of name */
    size_t count;
};

/* NULL where there is none. */
const struct uavs_plugin_note *uavs_plugin_find(struct uavs_plugin_notes plugins, const char *name);

/* Start from {0}. The arena owns everything. */
struct uavs_spec {
    struct uavs_arena arena;
    struct uavs_node *root;          /* <scenario>, with its includes spliced in */
    struct uavs_node *library;       /* its children are the built-in airframes and capabilities */
    struct uavs_resource *resources; /* the scenario file first */
    size_t nresources;
    const struct uavs_recording *recording; /* the logs that <twin> replays, or NULL; not owned */
    struct uavs_design design;
    struct uavs_plugin_notes plugins;       /* those of the registry that it was loaded with */
    const struct uavs_package *package;     /* that its files come from, or NULL */
    const struct uavs_directory *directory; /* see uavs_spec_view */
};

/* These copy their text, and give NULL when memory runs out. `where.file` is not copied: give one
 * from the spec's arena. */
struct uavs_node *uavs_node_add(struct uavs_spec *spec, struct uavs_node *parent, const char *name,
                                struct uavs_where where);
struct uavs_attribute *uavs_node_set(struct uavs_spec *spec, struct uavs_node *node,
                                     const char *name, const char *text);
struct uavs_resource *uavs_spec_add_resource(struct uavs_spec *spec, const char *name,
                                             const char *bytes, size_t size);

/* These give NULL where there is none. */
struct uavs_attribute *uavs_node_attribute(const struct uavs_node *node, const char *name);
const char *uavs_node_text(const struct uavs_node *node, const char *name);
struct uavs_node *uavs_node_child(const struct uavs_node *node, const char *name);

/* The node after `node` in document order, within `top`. */
struct uavs_node *uavs_node_following(const struct uavs_node *node, const struct uavs_node *top);

/* The top-level element with this id and one of the names in `elements` (NULL for any). The
 * scenario's own come before the library's. */
struct uavs_node *uavs_spec_find(const struct uavs_spec *spec, const char *elements,
                                 const char *id);

/* The same spec, in which uavs_spec_find is quick. It holds for as long as no id changes. NULL when
 * memory runs out. */
const struct uavs_spec *uavs_spec_view(const struct uavs_spec *spec, struct uavs_arena *arena);

/* A copy to patch. It shares the original's text, library and resources, so free it first. */
enum uavs_status uavs_spec_branch(struct uavs_spec *copy, const struct uavs_spec *original,
                                  struct uavs_error *err);

void uavs_spec_free(struct uavs_spec *spec);

#define UAVS_EACH_CHILD(child, node) \
    for (const struct uavs_node *(child) = (node)->children; (child); (child) = (child)->next)

#endif
