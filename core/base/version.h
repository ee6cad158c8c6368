#ifndef UAVS_BASE_VERSION_H
#define UAVS_BASE_VERSION_H

#define UAVS_VERSION "0.1.0"

#endif
