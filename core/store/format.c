#include "store/format.h"

#include <string.h>

static const char *const role_names[] = {
    [UAVS_STORED_OTHER] = "other",         [UAVS_STORED_KEY] = "key",
    [UAVS_STORED_PARAMETER] = "parameter", [UAVS_STORED_METRIC] = "metric",
    [UAVS_STORED_SUCCESS] = "success",     [UAVS_STORED_ASKED] = "asked",
};

const char *uavs_role_name(enum uavs_stored_role role)
{
    return role_names[role];
}

enum uavs_stored_role uavs_role_named(const char *name)
{
    for (size_t i = 0; i < UAVS_COUNT(role_names); i++) {
        if (strcmp(role_names[i], name) == 0) {
            return (enum uavs_stored_role)i;
        }
    }
    return UAVS_STORED_OTHER;
}

hid_t uavs_hdf_start(void)
{
    /* After a failed write, HDF5 1.10's exit handler crashes. */
    H5dont_atexit();
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    H5PLset_loading_state(0);

    /* A result file never changes once it has its name, and some cluster file systems refuse
     * locks. The format of HDF5 1.8 is the oldest whose headers have checksums. */
    hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_file_locking(access, false, true);
    H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_V18);
    return access;
}

hid_t uavs_hdf_text_type(size_t width)
{
    hid_t type = H5Tcopy(H5T_C_S1);
    if (H5Tset_size(type, width > 0 ? width : 1) < 0 || H5Tset_strpad(type, H5T_STR_NULLPAD) < 0 ||
        H5Tset_cset(type, H5T_CSET_UTF8) < 0) {
        uavs_hdf_close(type);
        return H5I_INVALID_HID;
    }
    return type;
}

bool uavs_hdf_close(hid_t object)
{
    return object < 0 || H5Idec_ref(object) >= 0;
}

size_t uavs_wider(size_t width, const char *text)
{
    size_t length = text ? strlen(text) : 0;
    return length > width ? length : width;
}
