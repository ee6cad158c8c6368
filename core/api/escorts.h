/* Joins escorts, so that a history can have several. */
#ifndef UAVS_API_ESCORTS_H
#define UAVS_API_ESCORTS_H

#include "model/escort.h"

struct uavs_escort_pair {
    struct uavs_escort first, second, both;
};

/* An escort that does all that `first` does, and then all that `second` does, unless that is NULL.
 * It lives in `pair`. Where `second` cannot begin, `first` is not ended. */
const struct uavs_escort *uavs_escorts_join(struct uavs_escort_pair *pair, struct uavs_escort first,
                                            const struct uavs_escort *second);

#endif
