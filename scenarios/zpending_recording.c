/* Stands in, from the end of the archive, until the real definition is linked before it. */
#include "telemetry/recording.h"

void uavs_recording_free(struct uavs_recording *recording)
{
    uavs_arena_free(&recording->arena);
}

enum uavs_status uavs_recording_read(struct uavs_recording *recording, const struct uavs_log *logs,
                                     size_t nlogs, const struct uavs_geodetic *origin,
                                     struct uavs_error *err)
{
    (void)recording, (void)logs, (void)nlogs, (void)origin;
    return uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE, "this build reads no logs");
}
