/* The vocabulary: XML elements, module kinds and fusions. core/api holds the stock one. */
#ifndef UAVS_MODEL_REGISTRY_H
#define UAVS_MODEL_REGISTRY_H

#include "engine/kind.h"
#include "model/spec.h"

struct uavs_builder;

/* The order in which top-level elements are built, whatever their order in the file. */
enum uavs_phase {
    UAVS_SETTINGS,
    UAVS_WORLDS,
    UAVS_ENTITIES,
    UAVS_LINKS,
    UAVS_TRAFFIC,
    UAVS_CHOICES,
    UAVS_PHASES
};

struct uavs_element {
    const char *name;
    const char *help;
    const struct uavs_field
        *fields; /* its attributes are those for which uavs_field_is_attribute */
    size_t nfields;
    const char *children; /* the names of the elements that it may hold, in any order */
    bool top;             /* may stand in <scenario> */
    bool once;            /* at most one in its parent */
    bool implied;         /* built with its defaults where the scenario lacks it */
    bool takes_kind;      /* also has the attributes of the module kind that it is */
    bool fixed;           /* holds for a whole run, though no module has its values to compare */
    enum uavs_phase phase;
    /* Adds the element to the model. Elements inside another are built when their parent asks. */
    enum uavs_status (*build)(struct uavs_builder *builder, const struct uavs_node *node);
    /* Adds what needs the modules of every phase, before the wires are connected. May be NULL. */
    enum uavs_status (*complete)(struct uavs_builder *builder, const struct uavs_node *node);
    /* Checks a top-level element against the whole model, once that is linked. May be NULL. */
    enum uavs_status (*review)(struct uavs_builder *builder, const struct uavs_node *node);
};

struct uavs_registry {
    const struct uavs_element *const *elements;
    size_t nelements;
    const struct uavs_kind *const *kinds;
    size_t nkinds;
    const struct uavs_fusion *const *fusions;
    size_t nfusions;
    struct uavs_plugin_notes plugins; /* that some of the kinds come from */
    /* Called once every element is built, and before the wires are connected. May be NULL. */
    enum uavs_status (*finish)(struct uavs_builder *builder);
};

/* These give NULL where there is none. */
const struct uavs_element *uavs_registry_element(const struct uavs_registry *registry,
                                                 const char *name);
const struct uavs_kind *uavs_registry_kind(const struct uavs_registry *registry, const char *name);

bool uavs_element_holds(const struct uavs_element *parent, const struct uavs_element *child);

#endif
