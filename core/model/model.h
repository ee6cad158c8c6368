/* The model: a spec compiled to a graph, with the columns and criteria of its results. */
#ifndef UAVS_MODEL_MODEL_H
#define UAVS_MODEL_MODEL_H

#include "engine/graph.h"
#include "model/branch.h"
#include "model/outcome.h"
#include "model/params.h"

/* A module's parameter whose attribute depends on a draw, and is set anew in each replication. */
struct uavs_binding {
    const struct uavs_module *module;
    int field;
    const struct uavs_node *node;
};

struct uavs_requirement {
    size_t criterion, metric; /* columns */
    double min, max;
};

/* Where a system keeps one column of the trace. */
struct uavs_probe {
    const struct uavs_system *system;
    size_t column;
    uint32_t offset;
};

/* The other processes that take part in each run. Only an escort can fly such a model. */
struct uavs_outsiders {
    const char *first; /* its name; NULL if there is none */
    struct uavs_where where;
    struct uavs_troupe *troupe; /* see extend/nodes/troupe.h */
};

struct uavs_model {
    struct uavs_graph graph; /* its arena owns all that is below */
    int64_t duration_ns;
    bool duration_given; /* by <clock> */
    bool until_done;
    const struct uavs_module *umpire; /* if not NULL, no other module keeps the run going */
    int64_t substep_ns;               /* as <clock> gives it, or 0 */
    bool single;                      /* <clock> asks for single precision */
    int64_t trace_ticks;
    struct uavs_layout layout;
    struct uavs_requirement *requirements;
    size_t nrequirements;
    struct uavs_branch *branches; /* by layout.branches */
    struct uavs_decision decision;
    struct uavs_outsiders outsiders;
    const struct uavs_steward *steward; /* or NULL; see flight.h */
    struct uavs_probe *probes;
    size_t nprobes;
    struct uavs_binding *bindings;
    size_t nbindings;
    bool draws_structure; /* it holds only for the draw that it was compiled with */
    /* Warnings of what can be flown but never succeed, which a sweep may well have in some cell. */
    struct uavs_error futility;
};

/* Checks and compiles a spec with the values in `params`, reporting every error that it can find.
 * The spec must outlive the model. Free the model whether or not this succeeds. */
enum uavs_status uavs_compile(struct uavs_model *model, const struct uavs_spec *spec,
                              const struct uavs_registry *registry, struct uavs_params *params,
                              struct uavs_error *err);

void uavs_model_free(struct uavs_model *model);

#endif
