/* The file, its groups and its attributes. */
#include <errno.h>
#include <string.h>

#include "store/sheet.h"

bool uavs_book_check(struct uavs_book *book, bool done)
{
    if (!done && !book->cause) {
        book->cause = errno ? errno : EIO;
    }
    return done;
}

static hid_t group_properties(struct uavs_book *book, hid_t kind)
{
    hid_t properties = H5Pcreate(kind);
    unsigned order = H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED;
    uavs_book_check(book, H5Pset_obj_track_times(properties, false) >= 0 &&
                              H5Pset_link_creation_order(properties, order) >= 0);
    return properties;
}

void uavs_book_open(struct uavs_book *book, const char *path)
{
    *book = (struct uavs_book){0};
    hid_t access = uavs_hdf_start();
    hid_t creation = group_properties(book, H5P_FILE_CREATE);
    book->file = H5Fcreate(path, H5F_ACC_TRUNC, creation, access);
    uavs_book_check(book, book->file >= 0);
    uavs_hdf_close(creation);
    uavs_hdf_close(access);
    errno = 0;
}

void uavs_book_close(struct uavs_book *book)
{
    /* A full disk may first show here. */
    uavs_book_check(book, book->file >= 0 && H5Fclose(book->file) >= 0);
    book->file = H5I_INVALID_HID;
}

void uavs_book_group(struct uavs_book *book, const char *path)
{
    if (book->cause || H5Lexists(book->file, path, H5P_DEFAULT) > 0) {
        return;
    }
    hid_t creation = group_properties(book, H5P_GROUP_CREATE);
    hid_t group = H5Gcreate2(book->file, path, H5P_DEFAULT, creation, H5P_DEFAULT);
    uavs_book_check(book, group >= 0 && uavs_hdf_close(group));
    uavs_hdf_close(creation);
}

void uavs_book_number(struct uavs_book *book, const char *path, const char *name, hid_t type,
                      const void *number)
{
    if (book->cause) {
        return;
    }
    hid_t space = H5Screate(H5S_SCALAR);
    hid_t attribute = H5Acreate_by_name(book->file, path, name, type, space, H5P_DEFAULT,
                                        H5P_DEFAULT, H5P_DEFAULT);
    uavs_book_check(book, attribute >= 0 && H5Awrite(attribute, type, number) >= 0);
    uavs_book_check(book, uavs_hdf_close(attribute));
    uavs_hdf_close(space);
}

void uavs_book_text(struct uavs_book *book, const char *path, const char *name, const char *text)
{
    hid_t type = uavs_hdf_text_type(strnlen(text, UAVS_WIDEST_TEXT));
    uavs_book_number(book, path, name, type, text);
    uavs_hdf_close(type);
}
