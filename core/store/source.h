/* Tells results from other inputs before they are opened. */
#ifndef UAVS_STORE_SOURCE_H
#define UAVS_STORE_SOURCE_H

#include <stdbool.h>
#include <sys/types.h>

/* Whether a file that can seek begins as HDF5 does at `offset`. It does not move. */
bool uavs_seems_hdf5(int fd, off_t offset);

#endif
