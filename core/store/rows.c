/* Reads blocks of rows from a stored column. */
#include <stdlib.h>
#include <string.h>

#include "store/reader.h"

/* The index of a column's chunks has no checksum. Where it is damaged, HDF5 gives zeros for a chunk
 * that it cannot find, and skips the filters that a chunk's mask names. */
static bool is_sound(hid_t dataset, hsize_t row)
{
    hsize_t size = 0;
    if (H5Dget_chunk_storage_size(dataset, &row, &size) < 0 || size == 0 ||
        size > UAVS_LARGEST_CHUNK) {
        return false;
    }
    uint32_t mask = 0;
    void *bytes = malloc(size);
    bool sound = bytes && H5Dread_chunk(dataset, H5P_DEFAULT, &row, &mask, bytes) >= 0 && mask == 0;
    free(bytes);
    return sound;
}

static bool has_chunks(const struct uavs_dataset *dataset, hid_t id, uint64_t first, uint64_t end)
{
    uint64_t step = dataset->chunk_rows;
    bool sound = true;
    for (hsize_t row = step ? first / step * step : end; row < end && sound; row += step) {
        sound = is_sound(id, row);
    }
    return sound;
}

enum uavs_status uavs_dataset_read(const struct uavs_dataset *dataset, uint64_t first, size_t count,
                                   hid_t type, void *values, struct uavs_error *err)
{
    if (first > dataset->nrows || count > dataset->nrows - first) {
        return uavs_damaged(dataset->reader, dataset->path, err);
    }
    if (count == 0) {
        return UAVS_OK;
    }
    hsize_t start = first;
    hsize_t length = count;
    bool is_kept = dataset->id >= 0;
    hid_t id = is_kept ? dataset->id : H5Dopen2(dataset->reader->file, dataset->path, H5P_DEFAULT);
    hid_t from = H5Dget_space(id);
    hid_t to = H5Screate_simple(1, &length, NULL);
    bool read = has_chunks(dataset, id, first, first + count) &&
                H5Sselect_hyperslab(from, H5S_SELECT_SET, &start, NULL, &length, NULL) >= 0 &&
                H5Dread(id, type, to, from, H5P_DEFAULT, values) >= 0;
    uavs_hdf_close(to);
    uavs_hdf_close(from);
    if (!is_kept) {
        uavs_hdf_close(id);
    }
    return read ? UAVS_OK : uavs_damaged(dataset->reader, dataset->path, err);
}

enum uavs_status uavs_stored_numbers(const struct uavs_stored_column *column, uint64_t first,
                                     size_t count, double *numbers, struct uavs_error *err)
{
    const struct uavs_dataset *dataset = column->dataset;
    UAVS_TRY(uavs_dataset_read(dataset, first, count, H5T_NATIVE_DOUBLE, numbers, err));
    for (size_t i = 0; i < count && dataset->bound > 0; i++) {
        if (!(numbers[i] >= 0 && numbers[i] < (double)dataset->bound)) {
            return uavs_damaged(dataset->reader, dataset->path, err);
        }
    }
    return UAVS_OK;
}

enum uavs_status uavs_stored_texts(const struct uavs_stored_column *column, uint64_t first,
                                   size_t count, const char **texts, struct uavs_error *err)
{
    struct uavs_dataset *dataset = column->dataset;
    size_t width = dataset->width;
    if (width == 0) {
        return uavs_damaged(dataset->reader, dataset->path, err);
    }
    if (count > SIZE_MAX / (width + 1) ||
        !UAVS_RESERVE(dataset->texts, dataset->capacity, count * (width + 1))) {
        return uavs_no_memory(err);
    }
    hid_t type = H5Dget_type(dataset->id);
    enum uavs_status status = uavs_dataset_read(dataset, first, count, type, dataset->texts, err);
    uavs_hdf_close(type);
    /* Spreads the texts out, from the last, to make room for a NUL after each. */
    for (size_t i = count; status == UAVS_OK && i-- > 0;) {
        char *text = memmove(dataset->texts + i * (width + 1), dataset->texts + i * width, width);
        text[width] = '\0';
        texts[i] = text;
    }
    return status;
}

enum uavs_status uavs_stored_all_texts(const struct uavs_stored_column *column,
                                       const char ***loaded, struct uavs_error *err)
{
    struct uavs_arena *arena = &column->dataset->reader->arena;
    size_t count = column->dataset->nrows;
    const char **texts = uavs_arena_alloc(arena, count, sizeof *texts);
    if (!texts) {
        return uavs_no_memory(err);
    }
    *loaded = texts;
    return uavs_stored_texts(column, 0, count, texts, err);
}

const struct uavs_stored_column *uavs_stored_find(const struct uavs_stored_table *table,
                                                  const char *name)
{
    size_t place = uavs_index_find(&table->places, name);
    return place < table->ncolumns ? &table->columns[place] : NULL;
}

/* Moves *row on to the first whose run is above `run`, or is also equal to it if `from_run`. */
static enum uavs_status bisect(const struct uavs_dataset *runs, uint64_t run, bool from_run,
                               uint64_t *row, struct uavs_error *err)
{
    for (uint64_t end = runs->nrows; *row < end;) {
        uint64_t middle = *row + (end - *row) / 2;
        uint64_t found = 0;
        UAVS_TRY(uavs_dataset_read(runs, middle, 1, H5T_NATIVE_UINT64, &found, err));
        if (found > run || (from_run && found == run)) {
            end = middle;
        } else {
            *row = middle + 1;
        }
    }
    return UAVS_OK;
}

enum uavs_status uavs_stored_rows_of(const struct uavs_stored_table *table, uint64_t run,
                                     uint64_t *first, uint64_t *count, struct uavs_error *err)
{
    *first = *count = 0;
    const struct uavs_stored_column *runs = uavs_stored_find(table, "run");
    if (!runs) {
        return UAVS_OK;
    }
    UAVS_TRY(bisect(runs->dataset, run, true, first, err));
    uint64_t end = *first;
    UAVS_TRY(bisect(runs->dataset, run, false, &end, err));
    *count = end - *first;
    return UAVS_OK;
}
