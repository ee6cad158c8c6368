#include "cli/design.h"

#include <inttypes.h>

#include "scenarios/designs.h"
#include "store/snapshot/snapshot.h"

static struct uavs_design_request read_request(struct cli *cli, const struct cli_flight *flight,
                                               const struct uavs_snapshot *snapshot)
{
    const char *count = flight->is_batch ? flight->replications : flight->batch_size;
    if (!snapshot) {
        return (struct uavs_design_request){
            flight->design, .replications = count ? cli_whole(cli, "-n", count, 1, UINT32_MAX) : 0};
    }
    if (flight->design || count) {
        cli_usage_error(cli, "a snapshot holds its design; give %s to the run that takes it",
                        flight->design ? "--design" : "-n");
    }
    return (struct uavs_design_request){snapshot->design, snapshot->design_size,
                                        snapshot->resources, snapshot->nresources};
}

enum uavs_status cli_design_adopt(struct cli *cli, const struct cli_flight *flight,
                                  struct uavs_spec *spec, struct uavs_study *study)
{
    struct uavs_provenance *provenance = &study->provenance;
    const struct uavs_design *design = &spec->design;
    uint64_t replications;
    UAVS_TRY(uavs_design_adopt(spec, study->registry, study->sweeps,
                               read_request(cli, flight, study->snapshot), &replications,
                               &cli->err));
    provenance->design = *design;
    if (design->points && !study->snapshot &&
        (uavs_would_replace(design->points->path, flight->output) ||
         uavs_would_replace(design->points->path, flight->snapshot))) {
        return uavs_fail(&cli->err, UAVS_EINPUT, UAVS_IN_FILE(design->points->path),
                         "the output would replace this input; give it another name");
    }
    if (flight->is_batch) {
        provenance->replications = replications;
        uavs_design_review(design, replications, &cli->err);
    } else if (!study->snapshot && design->size > 0 &&
               provenance->first_replication >= design->size) {
        return uavs_fail(&cli->err, UAVS_EINPUT, UAVS_NOWHERE,
                         "a Latin hypercube of %" PRIu64 " points has no replication %" PRIu64
                         "; give -n as the batch had it",
                         design->size, provenance->first_replication);
    } else if (flight->batch_size && !flight->replication && design->size == 0) {
        uavs_warn(&cli->err, UAVS_NOWHERE,
                  "-n changes nothing here, as one run is flown; for %s runs, use uavs-batch",
                  flight->batch_size);
    }
    return UAVS_OK;
}
