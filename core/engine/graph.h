/* The constant structure of a simulation: systems of connected modules, and their schedule.
 *
 * A system is a template. Each entity spawned from it has one instance of each of its modules. A
 * world is a system of one module and one entity. Build a graph with the functions below, link it,
 * and from then on only read it. */
#ifndef UAVS_ENGINE_GRAPH_H
#define UAVS_ENGINE_GRAPH_H

#include <stdint.h>

#include "base/index.h"
#include "engine/kind.h"

enum { UAVS_MOST_MODULES = 4096, UAVS_MOST_SUBSTEPS = 100000 }; /* in a system; in a tick */

/* The source of an input. */
struct uavs_link {
    struct uavs_module *module; /* NULL while unconnected */
    int field;
    bool feedback; /* carries the previous sub-step's value, and does not order the two modules */
    struct uavs_where where;
};

struct uavs_module {
    const char *id;
    const struct uavs_kind *kind;
    struct uavs_system *system;
    struct uavs_where where;
    struct uavs_value *values;  /* by field */
    struct uavs_link *links;    /* by field */
    struct uavs_module **after; /* declared predecessors */
    size_t nafter;
    struct uavs_scatter *scatters;
    size_t nscatters;
    struct uavs_module *world; /* whose child it is, or NULL */
    const void *setup;         /* the kind's own constants */
    int64_t period_ns;         /* 0 before linking asks for the kind's default */

    /* Set by linking. */
    uint32_t index; /* in graph->modules */
    double period_s;
    int level;        /* modules of one level do not depend on each other */
    uint32_t *offset; /* by field: doubles from the start of a block. Inputs share their source's */
    bool *shares;     /* by field: its own, but in the room of what it always equals */
    uint64_t *purpose; /* by field: a stream's key */
    size_t first_pool;
    struct uavs_module **children; /* of a world, in order of their systems' names */
    size_t nchildren;
};

/* A value that the engine keeps a copy of: to delay it for a feedback connector whose source
 * updates first, or to see that a watched input has changed. */
struct uavs_shadow {
    const struct uavs_module *module;
    int field;
    uint32_t source, copy; /* offsets in a block */
    size_t width;
};

/* One call in a tick, over all instances of a module or of several fused ones. A step with no
 * module copies the system's delayed values. */
struct uavs_step {
    const struct uavs_fusion *fusion;
    const struct uavs_module *modules[UAVS_MOST_FUSED];
    int64_t after_ns[UAVS_MOST_FUSED]; /* the time that each advances to, from the tick's start */
    size_t nmodules;
    size_t nupdates; /* that a fusion stands in for */
    int64_t every;   /* ticks */
};

struct uavs_system {
    const char *name;
    struct uavs_where where;
    size_t count;             /* entities at the start of a run */
    bool late;                /* or, if this holds, those that a world spawns as the run goes */
    bool numbered;            /* its entities are NAME.0, NAME.1 and so on */
    const char *const *names; /* or, if not NULL, they have these, by member */
    size_t nnames;
    int64_t substep_ns;           /* divides the tick; 0 before linking asks for the tick */
    bool single;                  /* kinds that can compute in single precision do */
    struct uavs_module **modules; /* in update order, once linked */
    size_t nmodules;

    /* Set by linking. */
    uint32_t index;    /* in graph->systems */
    uint64_t key;      /* the name's hash */
    size_t stride;     /* doubles in a block */
    uint32_t *numbers; /* the offset of each of an entity's numbers; some share theirs */
    size_t nnumbers;
    struct uavs_shadow *delays, *watches;
    size_t ndelays, nwatches;
    size_t first_step, nsteps; /* its part of graph->schedule */
    bool rides; /* a convoy takes the first step for its last block, unless that is full */
};

struct uavs_graph {
    struct uavs_arena arena;
    int64_t tick_ns;
    const struct uavs_site *site; /* see places/site.h; NULL for bare, flat ground */
    struct uavs_system **systems; /* once linked: by name, and the worlds last */
    size_t nsystems;              /* may be lowered before linking, to drop the last */
    struct uavs_index places;     /* of the systems, by name */

    /* Set by linking. */
    struct uavs_module **modules;
    size_t nmodules;
    size_t npools;
    struct uavs_step *schedule;
    size_t nsteps;
    struct uavs_convoy *convoys;
    size_t nconvoys;
    size_t convoy_stride; /* the longest of theirs */
};

/* These give NULL when memory runs out. The names must outlive the graph. */
struct uavs_system *uavs_graph_add_system(struct uavs_graph *graph, const char *name,
                                          struct uavs_where where);
struct uavs_module *uavs_graph_add_module(struct uavs_graph *graph, struct uavs_system *system,
                                          const char *id, const struct uavs_kind *kind,
                                          struct uavs_where where);

/* These give NULL where there is none. */
struct uavs_system *uavs_graph_system(const struct uavs_graph *graph, const char *name);
struct uavs_module *uavs_system_module(const struct uavs_system *system, const char *id);

static inline bool uavs_system_is_world(const struct uavs_system *system)
{
    return system->nmodules > 0 && system->modules[0]->kind->is_world;
}

/* The longest period, up to `most_ns`, that fits a system: a whole number of sub-steps that divides
 * the tick, or a whole number of ticks. It is never less than one sub-step. */
int64_t uavs_fit_period(int64_t most_ns, int64_t substep_ns, int64_t tick_ns);

/* Orders the modules, lays out the state and writes the schedule. Of the fusions that fit at one
 * place, the first is taken. */
enum uavs_status uavs_graph_link(struct uavs_graph *graph, const struct uavs_fusion *const *fusions,
                                 size_t nfusions, struct uavs_error *err);

void uavs_graph_free(struct uavs_graph *graph);

#endif
