/* An album is a folder with the frames of a history's cameras, as uavs-cameras(7) describes it. */
#ifndef UAVS_API_IMAGES_ALBUM_H
#define UAVS_API_IMAGES_ALBUM_H

#include "model/escort.h"

struct uavs_album {
    const char *folder;
    const struct uavs_escort *inner;
    struct uavs_escort escort;
};

/* An escort that fills a new or empty folder, and does all that `inner` does, unless that is NULL.
 * It lives in `album`. */
struct uavs_escort *uavs_album_escort(struct uavs_album *album, const char *folder,
                                      const struct uavs_escort *inner);

#endif
