/* Edits that leave an HDF5 file valid, and its reader with something that it does not expect. */
#ifndef UAVS_TESTS_FUZZ_RESHAPE_H
#define UAVS_TESTS_FUZZ_RESHAPE_H

#include "tests/fuzz/fuzz.h"

/* Each edit picks an object. It removes it, changes one of its attributes, or replaces its datasets
 * by ones of another type, rank or length. */
void fuzz_reshape(const char *path, struct fuzz_input edits);

#endif
