#include "api/images/taping.h"

#include "worlds/video/tape.h"

static enum uavs_status begin(void *folder, const struct uavs_model *model,
                              struct uavs_state *state, struct uavs_error *err)
{
    (void)model;
    return uavs_tape_begin(state, folder, err);
}

/* Once it has begun, the videos' own modules fill the tape. */
static enum uavs_status meet(void *folder, struct uavs_state *state, struct uavs_error *err)
{
    (void)folder, (void)state, (void)err;
    return UAVS_OK;
}

struct uavs_escort uavs_taping_escort(const char *folder)
{
    return (struct uavs_escort){(void *)folder, begin, meet, .end = NULL};
}
