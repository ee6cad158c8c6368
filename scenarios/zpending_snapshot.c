/* Stands in, from the end of the archive, until the real definition is linked before it. */
#include "store/snapshot.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
#define LACKING uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE, "this build has no snapshots")

enum uavs_status uavs_snapshot_write(const struct uavs_output *output,
                                     const struct uavs_state *state, const struct uavs_spec *spec,
                                     const struct uavs_override *overrides, size_t noverrides,
                                     struct uavs_error *err)
{
    return LACKING;
}
enum uavs_status uavs_snapshot_open(struct uavs_snapshot *snapshot, const char *path,
                                    struct uavs_error *err)
{
    return LACKING;
}
void uavs_snapshot_close(struct uavs_snapshot *snapshot)
{
}
enum uavs_status uavs_snapshot_check_spec(const struct uavs_snapshot *snapshot,
                                          const struct uavs_spec *spec, struct uavs_error *err)
{
    return LACKING;
}
enum uavs_status uavs_snapshot_restore(const struct uavs_snapshot *snapshot,
                                       struct uavs_state *state, struct uavs_error *err)
{
    return LACKING;
}
