/* What the writer and the reader of result files agree on. */
#ifndef UAVS_STORE_FORMAT_H
#define UAVS_STORE_FORMAT_H

#include <hdf5.h>

#include "store/results.h"

#define UAVS_FORMAT_NAME "uavs-results"

enum {
    UAVS_FORMAT_VERSION = 1,
    UAVS_WIDEST_TEXT = 1 << 20, /* bytes */
};

/* The `role` attribute of a column. */
const char *uavs_role_name(enum uavs_stored_role role);
enum uavs_stored_role uavs_role_named(const char *name);

/* Readies HDF5, and so comes before any other use of it. Gives the properties with which to open a
 * file, which the caller closes. */
hid_t uavs_hdf_start(void);

/* The type of a UTF-8 text that NULs pad to `width` bytes. The caller closes it. */
hid_t uavs_hdf_text_type(size_t width);

/* Closes an object of any kind but a file, unless its making failed. False on failure. */
bool uavs_hdf_close(hid_t object);

/* The bytes of a column of text that is to hold this one too, which may be NULL. */
size_t uavs_wider(size_t width, const char *text);

#endif
