#include "tests/fuzz/reshape.h"

#include <hdf5.h>

#include "base/memory.h"

enum { MOST_EDITS = 4, LONGEST_NAME = 256 };

struct edit {
    struct fuzz_input *input; /* gives whatever else it needs */
    hid_t type, space;
    uint64_t value;
};

static size_t pick(const struct edit *edit, size_t count)
{
    return fuzz_take(edit->input, 1) % count;
}

static struct edit take_edit(struct fuzz_input *input)
{
    const hid_t types[] = {H5T_NATIVE_INT64, H5T_NATIVE_UINT64, H5T_NATIVE_DOUBLE,
                           H5T_NATIVE_UINT8, H5T_NATIVE_FLOAT,  H5T_C_S1};
    struct edit edit = {input, .value = fuzz_take(input, sizeof edit.value)};
    edit.type = H5Tcopy(types[pick(&edit, UAVS_COUNT(types))]);
    if (H5Tget_class(edit.type) == H5T_STRING) {
        H5Tset_size(edit.type, sizeof edit.value);
    }
    int rank = (int)pick(&edit, 3);
    hsize_t length = fuzz_take(input, 1);
    const hsize_t sizes[] = {length << pick(&edit, 48), 2};
    edit.space = rank == 0 ? H5Screate(H5S_SCALAR) : H5Screate_simple(rank, sizes, NULL);
    return edit;
}

static void replace_attribute(hid_t object, const struct edit *edit)
{
    char name[LONGEST_NAME];
    if (H5Aget_name_by_idx(object, ".", H5_INDEX_NAME, H5_ITER_INC, pick(edit, 16), name,
                           sizeof name, H5P_DEFAULT) < 0) {
        return;
    }
    H5Adelete(object, name);
    if (H5Sget_simple_extent_npoints(edit->space) == 1) {
        hid_t attribute =
            H5Acreate2(object, name, edit->type, edit->space, H5P_DEFAULT, H5P_DEFAULT);
        H5Awrite(attribute, edit->type, &edit->value);
        H5Aclose(attribute);
    }
}

/* It has a fill value and no storage, so it may claim any length. */
static void replace_dataset(hid_t group, const char *name, const struct edit *edit)
{
    hid_t creation = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_chunk(creation, H5Sget_simple_extent_ndims(edit->space), (const hsize_t[]){1024, 1});
    H5Pset_fill_value(creation, edit->type, &edit->value);
    int rank = H5Sget_simple_extent_ndims(edit->space);
    hsize_t sizes[2];
    H5Sget_simple_extent_dims(edit->space, sizes, NULL);
    hid_t space = H5Screate_simple(rank, sizes, (const hsize_t[]){H5S_UNLIMITED, H5S_UNLIMITED});
    H5Ldelete(group, name, H5P_DEFAULT);
    H5Dclose(H5Dcreate2(group, name, edit->type, space, H5P_DEFAULT, creation, H5P_DEFAULT));
    H5Sclose(space);
    H5Pclose(creation);
}

static bool name_member(hid_t group, hsize_t number, char name[LONGEST_NAME])
{
    return H5Lget_name_by_idx(group, ".", H5_INDEX_NAME, H5_ITER_INC, number, name, LONGEST_NAME,
                              H5P_DEFAULT) >= 0;
}

/* Edits this group, or one below it. */
static void apply(hid_t group, const struct edit *edit)
{
    enum { ATTRIBUTE, REMOVE, COLUMN, TABLE, WAYS = 12 };
    H5G_info_t about;
    char name[LONGEST_NAME];
    if (H5Gget_info(group, &about) < 0 || about.nlinks == 0 ||
        !name_member(group, pick(edit, about.nlinks), name)) {
        return;
    }
    size_t way = pick(edit, WAYS);
    hid_t below = way > TABLE ? H5Gopen2(group, name, H5P_DEFAULT) : H5I_INVALID_HID;
    if (below >= 0) {
        apply(below, edit);
        H5Gclose(below);
    } else if (way == ATTRIBUTE) {
        replace_attribute(group, edit);
    } else if (way == REMOVE) {
        H5Ldelete(group, name, H5P_DEFAULT);
    } else if (way == COLUMN) {
        replace_dataset(group, name, edit);
    } else {
        for (hsize_t i = 0; i < about.nlinks && name_member(group, i, name); i++) {
            replace_dataset(group, name, edit);
        }
    }
}

void fuzz_reshape(const char *path, struct fuzz_input edits)
{
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL); /* an edit that HDF5 refuses is left out */
    hid_t file = H5Fopen(path, H5F_ACC_RDWR, H5P_DEFAULT);
    fuzz_require(file >= 0);
    for (size_t i = 0; i < MOST_EDITS && edits.size > 0; i++) {
        struct edit edit = take_edit(&edits);
        apply(file, &edit);
        H5Tclose(edit.type);
        H5Sclose(edit.space);
    }
    fuzz_require(H5Fclose(file) >= 0);
}
