#include "store/sheet.h"

#include <errno.h>
#include <math.h>
#include <string.h>

enum {
    /* A column this small goes in its dataset's header, as an index of chunks would be larger. */
    COMPACT_BYTES = 2048,
    FIRST_ROWS = 64, /* that a block has room for at first, as a wide table is often short */
    GZIP_LEVEL = 1,  /* after shuffling, higher levels save about 1% */
};

struct uavs_sheet_column {
    struct uavs_stored_column about;
    size_t size; /* of a value */
    unsigned char *block;
    hid_t type, dataset;
};

void uavs_sheet_open(struct uavs_sheet *sheet, struct uavs_book *book, const char *group)
{
    *sheet = (struct uavs_sheet){.book = book, .block_rows = UAVS_BLOCK_ROWS};
    sheet->group = uavs_arena_text(&sheet->arena, group);
    uavs_book_check(book, sheet->group != NULL);
    uavs_book_group(book, group);
}

static hid_t make_type(enum uavs_stored_type type, size_t size)
{
    if (type == UAVS_STORED_TEXT) {
        return uavs_hdf_text_type(size);
    }
    if (type == UAVS_STORED_REAL) {
        return H5Tcopy(H5T_NATIVE_DOUBLE);
    }
    return H5Tcopy(size == sizeof(uint8_t)    ? H5T_NATIVE_UINT8
                   : size == sizeof(uint16_t) ? H5T_NATIVE_UINT16
                                              : H5T_NATIVE_INT64);
}

void uavs_sheet_add(struct uavs_sheet *sheet, struct uavs_stored_column column, size_t width)
{
    size_t size = width > 0 ? width : column.type == UAVS_STORED_TEXT ? 1 : sizeof(int64_t);
    size = size < UAVS_WIDEST_TEXT ? size : UAVS_WIDEST_TEXT;
    if (sheet->block_rows * size > UAVS_WIDEST_TEXT) {
        sheet->block_rows = UAVS_WIDEST_TEXT / size;
    }
    size_t rows = sheet->block_rows < FIRST_ROWS ? sheet->block_rows : FIRST_ROWS;
    unsigned char *block = uavs_arena_alloc(&sheet->arena, rows, size);
    struct uavs_sheet_column *added =
        block ? UAVS_APPEND(&sheet->arena, sheet->columns, sheet->ncolumns) : NULL;
    if (!added) {
        sheet->book->cause = ENOMEM;
        return;
    }
    *added = (struct uavs_sheet_column){column, size, block, make_type(column.type, size),
                                        H5I_INVALID_HID};
}

/* gzip gives each chunk a checksum, and a compact column has that of its header. */
static hid_t make_properties(struct uavs_book *book, hsize_t rows, bool compact)
{
    hid_t creation = H5Pcreate(H5P_DATASET_CREATE);
    uavs_book_check(book, H5Pset_obj_track_times(creation, false) >= 0);
    if (compact) {
        uavs_book_check(book, H5Pset_layout(creation, H5D_COMPACT) >= 0);
    } else {
        uavs_book_check(book, H5Pset_chunk(creation, 1, &rows) >= 0 &&
                                  H5Pset_shuffle(creation) >= 0 &&
                                  H5Pset_deflate(creation, GZIP_LEVEL) >= 0);
    }
    return creation;
}

/* A dataset is made with its first block, when it is known whether that is the only one. */
static void make_dataset(struct uavs_sheet *sheet, struct uavs_sheet_column *column)
{
    struct uavs_book *book = sheet->book;
    const char *path = uavs_arena_printf(&sheet->arena, "%s/%s", sheet->group, column->about.name);
    if (!uavs_book_check(book, path != NULL)) {
        return;
    }
    hsize_t rows = sheet->filled;
    hsize_t most_rows = sheet->filled == sheet->block_rows ? H5S_UNLIMITED : rows;
    bool compact = most_rows == rows && rows * column->size <= COMPACT_BYTES;
    hid_t space = H5Screate_simple(1, &rows, &most_rows);
    hid_t creation = make_properties(book, rows, compact);
    hid_t access = H5Pcreate(H5P_DATASET_ACCESS);
    H5Pset_chunk_cache(access, 0, 0, H5D_CHUNK_CACHE_W0_DEFAULT); /* each is written once, whole */
    column->dataset =
        H5Dcreate2(book->file, path, column->type, space, H5P_DEFAULT, creation, access);
    uavs_book_check(book, column->dataset >= 0);
    uavs_hdf_close(access);
    uavs_hdf_close(creation);
    uavs_hdf_close(space);

    uavs_book_text(book, path, "units", column->about.unit ? column->about.unit : "");
    uavs_book_text(book, path, "role", uavs_role_name(column->about.role));
    if (column->about.worse != UAVS_EITHER_WAY) {
        uavs_book_text(book, path, "worse", column->about.worse == UAVS_IF_MORE ? "more" : "less");
    }
    if (column->about.share) {
        uavs_book_number(book, path, "share", H5T_NATIVE_UINT8, &(uint8_t){1});
    }
    if (column->about.choices) {
        uavs_book_text(book, path, "choices", column->about.choices);
    }
}

static void append_block(const struct uavs_sheet *sheet, const struct uavs_sheet_column *column)
{
    hsize_t total = sheet->nrows;
    hsize_t count = sheet->filled;
    hsize_t first = total - count;
    if (first > 0 && !uavs_book_check(sheet->book, H5Dset_extent(column->dataset, &total) >= 0)) {
        return;
    }
    hid_t from = H5Screate_simple(1, &count, NULL);
    hid_t to = H5Dget_space(column->dataset);
    uavs_book_check(
        sheet->book,
        H5Sselect_hyperslab(to, H5S_SELECT_SET, &first, NULL, &count, NULL) >= 0 &&
            H5Dwrite(column->dataset, column->type, from, to, H5P_DEFAULT, column->block) >= 0);
    uavs_hdf_close(to);
    uavs_hdf_close(from);
}

static void write_column(struct uavs_sheet *sheet, struct uavs_sheet_column *column)
{
    if (column->dataset < 0 && !sheet->book->cause) {
        make_dataset(sheet, column);
    }
    if (sheet->filled > 0 && !sheet->book->cause) {
        append_block(sheet, column);
    }
}

static void write_block(struct uavs_sheet *sheet)
{
    for (size_t i = 0; i < sheet->ncolumns; i++) {
        write_column(sheet, &sheet->columns[i]);
    }
    sheet->filled = 0;
}

static void enlarge_blocks(struct uavs_sheet *sheet)
{
    for (size_t i = 0; i < sheet->ncolumns; i++) {
        struct uavs_sheet_column *column = &sheet->columns[i];
        unsigned char *block = uavs_arena_alloc(&sheet->arena, sheet->block_rows, column->size);
        if (!block) {
            sheet->book->cause = ENOMEM;
            return;
        }
        column->block = memcpy(block, column->block, sheet->filled * column->size);
    }
}

/* Stores `length` bytes in the next column, and pads them with zeros. */
static void put(struct uavs_sheet *sheet, const void *value, size_t length)
{
    const struct uavs_sheet_column *column = &sheet->columns[sheet->next];
    unsigned char *place = column->block + sheet->filled * column->size;
    memcpy(place, value, length);
    if (length < column->size) {
        memset(place + length, 0, column->size - length);
    }
    if (++sheet->next == sheet->ncolumns) {
        sheet->next = 0;
        sheet->nrows++;
        if (++sheet->filled == sheet->block_rows) {
            write_block(sheet);
        } else if (sheet->filled == FIRST_ROWS && sheet->nrows == FIRST_ROWS) {
            enlarge_blocks(sheet);
        }
    }
}

void uavs_sheet_whole(struct uavs_sheet *sheet, uint64_t number)
{
    if (sheet->book->cause) {
        return;
    }
    size_t size = sheet->columns[sheet->next].size;
    if (size == sizeof(uint8_t)) {
        put(sheet, &(uint8_t){(uint8_t)number}, sizeof(uint8_t));
    } else if (size == sizeof(uint16_t)) {
        put(sheet, &(uint16_t){(uint16_t)number}, sizeof(uint16_t));
    } else {
        put(sheet, &number, sizeof number);
    }
}

void uavs_sheet_number(struct uavs_sheet *sheet, double number)
{
    /* The sign and payload of a NaN depend on the CPU and the compiler. */
    static const uint64_t quiet_nan = 0x7ff8000000000000U;
    if (sheet->book->cause) {
        return;
    }
    if (sheet->columns[sheet->next].about.type == UAVS_STORED_WHOLE) {
        uavs_sheet_whole(sheet, (uint64_t)llrint(number));
    } else {
        put(sheet, isnan(number) ? (const void *)&quiet_nan : &number, sizeof number);
    }
}

void uavs_sheet_text(struct uavs_sheet *sheet, const char *text)
{
    if (!sheet->book->cause) {
        put(sheet, text, strnlen(text, sheet->columns[sheet->next].size));
    }
}

void uavs_sheet_close(struct uavs_sheet *sheet)
{
    if (!sheet->book) {
        return;
    }
    /* One at a time, as an open dataset takes far more memory than a short column. */
    for (size_t i = 0; i < sheet->ncolumns; i++) {
        write_column(sheet, &sheet->columns[i]);
        uavs_book_check(sheet->book, uavs_hdf_close(sheet->columns[i].dataset));
        uavs_hdf_close(sheet->columns[i].type);
    }
    uavs_arena_free(&sheet->arena);
    *sheet = (struct uavs_sheet){0};
}

void uavs_sheet_add_key(struct uavs_sheet *sheet, const char *name)
{
    struct uavs_stored_column key = {name, .type = UAVS_STORED_WHOLE, .role = UAVS_STORED_KEY};
    uavs_sheet_add(sheet, key, 0);
}

void uavs_sheet_add_text(struct uavs_sheet *sheet, const char *name, size_t width)
{
    uavs_sheet_add(sheet, (struct uavs_stored_column){name, .type = UAVS_STORED_TEXT}, width);
}
