/* A scenario, checked as the runners check it, and tables of what it compiles to. */
#ifndef UAVS_API_INSPECT_H
#define UAVS_API_INSPECT_H

#include "analysis/print/table.h"
#include "model/patch.h"
#include "model/runner.h"

struct uavs_request {
    const char *path;
    const struct uavs_registry *registry;
    const struct uavs_override *sets;
    size_t nsets;
    const char *design; /* as --design gives it, or NULL */
};

struct uavs_inspection {
    struct uavs_spec spec;
    struct uavs_runner *runner; /* at replication 0 of the scenario's seed */
};

/* Loads and compiles, reporting every error. Free it whether or not this succeeds. */
enum uavs_status uavs_inspection_open(struct uavs_inspection *inspection,
                                      struct uavs_request request, struct uavs_error *err);
void uavs_inspection_free(struct uavs_inspection *inspection);

enum uavs_validity { UAVS_VALID, UAVS_INVALID, UAVS_UNCHECKED /* it could not be read */ };

struct uavs_sweeps;

/* Checks every cell of the sweeps, to which it adds those of <study>, as a batch does before it
 * starts. */
enum uavs_validity uavs_validate(struct uavs_request request, struct uavs_sweeps *sweeps,
                                 struct uavs_error *err);

/* These fill a table that has no columns yet, and finish it. */

/* The parameters, and then the modules' random streams. */
enum uavs_status uavs_inputs_table(struct uavs_runner *runner, struct uavs_table *table,
                                   struct uavs_error *err);

/* The modules in the order of their updates, each with the sources of its inputs. */
enum uavs_status uavs_graph_table(const struct uavs_graph *graph, struct uavs_table *table,
                                  struct uavs_error *err);

#endif
