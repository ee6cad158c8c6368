/* Opens the attributes, groups and columns of a result file. */
#include "store/reader.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"

/* Opens an attribute if it is a single value. */
static hid_t open_attribute(hid_t object, const char *name)
{
    if (H5Aexists(object, name) <= 0) {
        return H5I_INVALID_HID;
    }
    hid_t attribute = H5Aopen(object, name, H5P_DEFAULT);
    hid_t space = H5Aget_space(attribute);
    bool single = H5Sget_simple_extent_npoints(space) == 1;
    uavs_hdf_close(space);
    if (!single) {
        uavs_hdf_close(attribute);
        return H5I_INVALID_HID;
    }
    return attribute;
}

/* The width of a type of text that we can read, or 0. */
static size_t text_width(hid_t type)
{
    bool fixed = H5Tget_class(type) == H5T_STRING && H5Tis_variable_str(type) == 0;
    return fixed && H5Tget_size(type) <= UAVS_WIDEST_TEXT ? H5Tget_size(type) : 0;
}

const char *uavs_reader_text(struct uavs_reader *reader, hid_t object, const char *name)
{
    hid_t attribute = open_attribute(object, name);
    if (attribute < 0) {
        return NULL;
    }
    hid_t type = H5Aget_type(attribute);
    size_t width = text_width(type);
    char *text = width > 0 ? uavs_arena_alloc(&reader->arena, width + 1, 1) : NULL;
    bool read = text && H5Aread(attribute, type, text) >= 0;
    uavs_hdf_close(type);
    uavs_hdf_close(attribute);
    return read ? text : NULL;
}

bool uavs_reader_number(hid_t object, const char *name, hid_t type, void *number)
{
    hid_t attribute = open_attribute(object, name);
    bool read = attribute >= 0 && H5Aread(attribute, type, number) >= 0;
    uavs_hdf_close(attribute);
    return read;
}

/* Whether each step of the path is a plain link, and so stays within the file: 1 if so, 0 if the
 * path is not there, and negative otherwise. */
static int find_path(struct uavs_reader *reader, const char *path)
{
    int found = 1;
    for (size_t length = 0; found > 0 && path[length];) {
        length += 1 + strcspn(path + length + 1, "/");
        const char *step = uavs_arena_bytes(&reader->arena, path, length);
        found = step ? H5Lexists(reader->file, step, H5P_DEFAULT) : -1;
        H5L_info_t link;
        if (found > 0 && (H5Lget_info(reader->file, step, &link, H5P_DEFAULT) < 0 ||
                          link.type != H5L_TYPE_HARD)) {
            found = -1;
        }
    }
    return found;
}

struct member {
    const char *name;
    int64_t order; /* of making; 0 for all where a tool that copied the file has dropped it */
};

struct listing {
    struct uavs_arena *arena;
    struct member *members;
    size_t count;
};

static herr_t list_member(hid_t group, const char *name, const H5L_info_t *link, void *context)
{
    (void)group;
    struct listing *listing = context;
    struct member member = {uavs_arena_text(listing->arena, name),
                            link->corder_valid ? link->corder : 0};
    struct member *place = UAVS_APPEND(listing->arena, listing->members, listing->count);
    if (!member.name || !place) {
        return -1;
    }
    *place = member;
    return 0;
}

static int compare_members(const void *first, const void *second)
{
    const struct member *a = first;
    const struct member *b = second;
    return a->order != b->order ? (a->order < b->order ? -1 : 1) : strcmp(a->name, b->name);
}

enum uavs_status uavs_reader_list(struct uavs_reader *reader, const char *group,
                                  const char ***names, size_t *count, struct uavs_error *err)
{
    /* We sort them ourselves, as HDF5 1.10 crashes while it sorts a damaged group. */
    struct listing listing = {.arena = &reader->arena};
    int found = find_path(reader, group);
    if (found < 0 ||
        (found > 0 && H5Literate_by_name(reader->file, group, H5_INDEX_NAME, H5_ITER_NATIVE, NULL,
                                         list_member, &listing, H5P_DEFAULT) < 0)) {
        return uavs_damaged(reader, group, err);
    }
    if (listing.count > 0) {
        qsort(listing.members, listing.count, sizeof *listing.members, compare_members);
    }
    *names = uavs_arena_alloc(&reader->arena, listing.count, sizeof **names);
    if (!*names) {
        return uavs_no_memory(err);
    }
    for (size_t i = 0; i < listing.count; i++) {
        (*names)[i] = listing.members[i].name;
    }
    *count = listing.count;
    return UAVS_OK;
}

static bool read_shape(struct uavs_dataset *dataset)
{
    hsize_t nrows = 0;
    hid_t space = H5Dget_space(dataset->id);
    bool fits = H5Sget_simple_extent_ndims(space) == 1 &&
                H5Sget_simple_extent_dims(space, &nrows, NULL) == 1;
    uavs_hdf_close(space);
    dataset->nrows = nrows;
    return fits;
}

static bool read_type(struct uavs_dataset *dataset, enum uavs_stored_type *stored)
{
    hid_t type = H5Dget_type(dataset->id);
    H5T_class_t kind = H5Tget_class(type);
    dataset->width = text_width(type);
    uavs_hdf_close(type);
    *stored = kind == H5T_INTEGER ? UAVS_STORED_WHOLE
              : kind == H5T_FLOAT ? UAVS_STORED_REAL
                                  : UAVS_STORED_TEXT;
    return *stored != UAVS_STORED_TEXT || dataset->width > 0;
}

/* The values must be in this file. */
static bool read_storage(struct uavs_dataset *dataset)
{
    hid_t creation = H5Dget_create_plist(dataset->id);
    H5D_layout_t layout = H5Pget_layout(creation);
    hsize_t chunk_rows = 0;
    bool fits = layout == H5D_COMPACT;
    if (layout == H5D_CHUNKED) {
        size_t size = dataset->width > 0 ? dataset->width : sizeof(double);
        fits = H5Pget_chunk(creation, 1, &chunk_rows) == 1 && chunk_rows > 0 &&
               chunk_rows <= UAVS_LARGEST_CHUNK / size;
    } else if (layout == H5D_CONTIGUOUS) {
        fits = H5Pget_external_count(creation) == 0 &&
               H5Dget_storage_size(dataset->id) >= dataset->nrows;
    }
    uavs_hdf_close(creation);
    dataset->chunk_rows = chunk_rows;
    return fits;
}

/* An open dataset takes kilobytes, and its cache up to a megabyte, so in a wide file most are
 * closed between reads. A column of texts stays open, for its type. */
static void ration(struct uavs_dataset *dataset)
{
    enum { MOST_OPEN = 512 };
    if (dataset->reader->nopen < MOST_OPEN || dataset->width > 0) {
        dataset->reader->nopen++;
    } else {
        uavs_hdf_close(dataset->id);
        dataset->id = H5I_INVALID_HID;
    }
}

enum uavs_status uavs_reader_column(struct uavs_reader *reader, const char *group, const char *name,
                                    struct uavs_stored_column *column, struct uavs_error *err)
{
    const char *path = uavs_arena_printf(&reader->arena, "%s/%s", group, name);
    struct uavs_dataset *dataset = uavs_arena_alloc(&reader->arena, 1, sizeof *dataset);
    if (!path || !dataset) {
        return uavs_no_memory(err);
    }
    hid_t id = find_path(reader, path) > 0 ? H5Dopen2(reader->file, path, H5P_DEFAULT) : -1;
    *dataset = (struct uavs_dataset){reader, path, id, .next = reader->datasets};
    reader->datasets = dataset;
    *column = (struct uavs_stored_column){.name = name, .dataset = dataset};
    if (id < 0 || !read_shape(dataset) || !read_type(dataset, &column->type) ||
        !read_storage(dataset)) {
        return uavs_damaged(reader, path, err);
    }
    const char *unit = uavs_reader_text(reader, id, "units");
    const char *role = uavs_reader_text(reader, id, "role");
    column->unit = unit ? unit : "";
    column->role = uavs_role_named(role ? role : "");
    column->choices = uavs_reader_text(reader, id, "choices");
    const char *worse = uavs_reader_text(reader, id, "worse");
    column->worse =
        (enum uavs_worse)(UAVS_IF_MORE + uavs_words_find("more less", worse ? worse : ""));
    column->share = H5Aexists(id, "share") > 0;
    bool is_measured = column->role == UAVS_STORED_METRIC || column->role == UAVS_STORED_SUCCESS;
    if (is_measured && column->type == UAVS_STORED_TEXT) {
        return uavs_damaged(reader, path, err);
    }
    if (column->role == UAVS_STORED_SUCCESS) {
        dataset->bound = 2;
    }
    ration(dataset);
    return UAVS_OK;
}

enum uavs_status uavs_reader_table(struct uavs_reader *reader, const char *group,
                                   struct uavs_stored_table *table, struct uavs_error *err)
{
    const char **names;
    *table = (struct uavs_stored_table){0};
    UAVS_TRY(uavs_reader_list(reader, group, &names, &table->ncolumns, err));
    table->columns = uavs_arena_alloc(&reader->arena, table->ncolumns, sizeof *table->columns);
    if (!table->columns) {
        return uavs_no_memory(err);
    }
    for (size_t i = 0; i < table->ncolumns; i++) {
        UAVS_TRY(uavs_reader_column(reader, group, names[i], &table->columns[i], err));
        const struct uavs_dataset *dataset = table->columns[i].dataset;
        if (i > 0 && dataset->nrows != table->nrows) {
            return uavs_damaged(reader, dataset->path, err);
        }
        table->nrows = dataset->nrows;
        if (!uavs_index_put(&reader->arena, &table->places, names[i], i)) {
            return uavs_no_memory(err);
        }
    }
    return UAVS_OK;
}
