/* An album is a folder with the frames of a history's cameras, as uavs-cameras(7) describes it. */
#ifndef UAVS_API_IMAGES_ALBUM_H
#define UAVS_API_IMAGES_ALBUM_H

#include "model/escort.h"

/* An escort that fills a new or empty folder, whose name must outlive it. */
struct uavs_escort uavs_album_escort(const char *folder);

#endif
