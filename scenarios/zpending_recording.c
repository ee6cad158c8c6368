/* Stands in, from the end of the archive, until the real definition is linked before it. */
#include "telemetry/recording.h"

void uavs_recording_free(struct uavs_recording *recording)
{
    uavs_arena_free(&recording->arena);
}
