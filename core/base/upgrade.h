/* How a file of a later release is refused. */
#ifndef UAVS_BASE_UPGRADE_H
#define UAVS_BASE_UPGRADE_H

#include "base/version.h"

/* It takes the version of the file's format as text, and then the latest that we read. */
#define UAVS_NEWER_FORMAT                                                                        \
    "its format, version %.20s, is newer than the %d that uavs " UAVS_VERSION " reads; upgrade " \
    "uavs"

#endif
