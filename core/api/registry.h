#ifndef UAVS_API_REGISTRY_H
#define UAVS_API_REGISTRY_H

#include "model/registry.h"

/* Every element, module kind and fusion that comes with uavs. */
extern const struct uavs_registry uavs_stock_registry;

#endif
