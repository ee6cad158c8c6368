/* Snapshots (uavs-snapshots(5)): a whole state by system, module and field name, with what its
 * model was made from. Every failure gives one message that names the file. */
#ifndef UAVS_STORE_SNAPSHOT_SNAPSHOT_H
#define UAVS_STORE_SNAPSHOT_SNAPSHOT_H

#include "base/file.h"
#include "engine/state.h"
#include "model/patch.h"

/* Fills an open output, which the caller then commits or discards. `spec` is the one that the
 * state's model was compiled from, after `overrides`. The same state gives the same bytes. */
enum uavs_status uavs_snapshot_write(const struct uavs_output *output,
                                     const struct uavs_state *state, const struct uavs_spec *spec,
                                     const struct uavs_override *overrides, size_t noverrides,
                                     struct uavs_error *err);

/* Its texts are valid until it is closed. */
struct uavs_snapshot {
    const char *source;  /* for messages: the path, or "standard input" */
    const char *version; /* of the uavs that wrote it */
    int64_t time_ns;
    struct uavs_luck luck;
    const char *design; /* its name and size, as in struct uavs_design */
    uint64_t design_size;
    const struct uavs_resource *resources; /* as the spec had them */
    size_t nresources;
    const struct uavs_override *overrides;
    size_t noverrides;
    struct uavs_reader *reader; /* the reader's own */
};

/* "-" is standard input. On failure there is nothing to close. */
enum uavs_status uavs_snapshot_open(struct uavs_snapshot *snapshot, const char *path,
                                    struct uavs_error *err);
void uavs_snapshot_close(struct uavs_snapshot *snapshot);

/* An error, naming the first difference, unless the spec has the snapshot's files and plug-ins, and
 * replays the same logs. Call it before compiling: it also says which logs to give. */
enum uavs_status uavs_snapshot_check_spec(const struct uavs_snapshot *snapshot,
                                          const struct uavs_spec *spec, struct uavs_error *err);

/* Makes `state` the one that was stored. Its model must be that of such a spec, with the snapshot's
 * overrides and for its luck; else the error names what differs. Fields and pools that a later
 * release has added start at their defaults. After a failure the state can only be reset or freed.
 */
enum uavs_status uavs_snapshot_restore(const struct uavs_snapshot *snapshot,
                                       struct uavs_state *state, struct uavs_error *err);

#endif
