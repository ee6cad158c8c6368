/* Stands in, from the end of the archive, until the real definition is linked before it. */
#include "twin/attach.h"

enum uavs_status uavs_twin_attach(struct uavs_spec *spec, struct uavs_recording *recording,
                                  const struct uavs_log *logs, size_t nlogs, struct uavs_error *err)
{
    (void)spec, (void)recording, (void)logs;
    return nlogs ? uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE, "this build has no twins") : UAVS_OK;
}
