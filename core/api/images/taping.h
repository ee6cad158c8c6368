/* Saves a history's videos, as uavs-run --video does. */
#ifndef UAVS_API_IMAGES_TAPING_H
#define UAVS_API_IMAGES_TAPING_H

#include "model/escort.h"

/* `folder` must outlive the escort. */
struct uavs_escort uavs_taping_escort(const char *folder);

#endif
