#include "store/recipe.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "base/file.h"
#include "store/plugins.h"
#include "store/preface.h"
#include "store/reader.h"

enum { MOST_LOGS = 1 << 20, HEXADECIMAL = 16 };

static const uint64_t most_bytes = UINT64_C(1) << 36;
static const double most_offset_s = 1e9;

static const char logs_group[] = "/study/logs";
static const char snapshot_group[] = "/study/snapshot";

static enum uavs_status read_resource(struct uavs_reader *reader, const char *path,
                                      struct uavs_resource *resource, struct uavs_error *err)
{
    struct uavs_stored_column column;
    UAVS_TRY(uavs_reader_column(reader, path, "bytes", &column, err));
    hid_t group = H5Gopen2(reader->file, path, H5P_DEFAULT);
    const char *name = uavs_reader_text(reader, group, "name");
    uavs_hdf_close(group);
    uint64_t size = column.dataset->nrows;
    if (!name || column.type != UAVS_STORED_WHOLE || size > most_bytes) {
        return uavs_damaged(reader, path, err);
    }
    char *bytes = uavs_arena_alloc(&reader->arena, size + 1, 1);
    if (!bytes) {
        return uavs_no_memory(err);
    }
    *resource = (struct uavs_resource){name, bytes, size};
    return uavs_dataset_read(column.dataset, 0, size, H5T_NATIVE_UINT8, bytes, err);
}

enum uavs_status uavs_resources_read(struct uavs_reader *reader, const char *parent,
                                     const struct uavs_resource **resources, size_t *count,
                                     struct uavs_error *err)
{
    const char **names;
    UAVS_TRY(uavs_reader_list(reader, parent, &names, count, err));
    struct uavs_resource *list = uavs_arena_alloc(&reader->arena, *count, sizeof *list);
    *resources = list;
    for (size_t i = 0; i < *count; i++) {
        const char *path = uavs_arena_printf(&reader->arena, "%s/%zu", parent, i);
        if (!list || !path) {
            return uavs_no_memory(err);
        }
        UAVS_TRY(read_resource(reader, path, &list[i], err));
    }
    return UAVS_OK;
}

/* False if they are not what uavs_file_note could have given. */
static bool read_note(struct uavs_file_note *note, const char *name, double size,
                      const char *digest)
{
    *note = (struct uavs_file_note){.is_known = *digest != '\0'};
    const char *colon = strchr(digest, ':');
    if (note->is_known && (!colon || !(size >= 0 && size <= (double)UAVS_MOST_RUNS))) {
        return false;
    }
    if (note->is_known) {
        note->size = (uint64_t)size;
        note->crc = (uint32_t)strtoul(colon + 1, NULL, HEXADECIMAL);
    }
    return uavs_is_plain_name(name) && strcmp(uavs_file_digest(note).text, digest) == 0;
}

static enum uavs_status read_log(struct uavs_reader *reader, const struct uavs_stored_table *table,
                                 uint64_t row, struct uavs_log_note *note, struct uavs_error *err)
{
    enum { FILE_NAME, DIGEST, NAME, MAP, SIZE, OFFSET, COLUMNS };
    static const char *const names[COLUMNS] = {"file", "digest", "name", "map", "size", "offset_s"};
    const char *texts[COLUMNS];
    double numbers[COLUMNS];
    for (size_t i = 0; i < COLUMNS; i++) {
        const struct uavs_stored_column *column = uavs_stored_find(table, names[i]);
        if (!column || (column->type == UAVS_STORED_TEXT) != (i < SIZE)) {
            return uavs_damaged(reader, logs_group, err);
        }
        UAVS_TRY(i < SIZE ? uavs_stored_texts(column, row, 1, &texts[i], err)
                          : uavs_stored_numbers(column, row, 1, &numbers[i], err));
        if (i < SIZE && !(texts[i] = uavs_arena_text(&reader->arena, texts[i]))) {
            return uavs_no_memory(err);
        }
    }
    double offset_s = numbers[OFFSET];
    if (!read_note(&note->file, texts[FILE_NAME], numbers[SIZE], texts[DIGEST]) ||
        fabs(offset_s) > most_offset_s) {
        return uavs_damaged(reader, logs_group, err);
    }
    note->log = (struct uavs_log){
        .path = texts[FILE_NAME],
        .name = *texts[NAME] ? texts[NAME] : NULL,
        .map = *texts[MAP] ? texts[MAP] : NULL,
        .has_offset = !isnan(offset_s),
        .offset_ns = isnan(offset_s) ? 0 : llrint(offset_s * UAVS_NS_PER_S),
    };
    return UAVS_OK;
}

static enum uavs_status read_logs(struct uavs_reader *reader, struct uavs_recipe *recipe,
                                  struct uavs_error *err)
{
    struct uavs_stored_table table;
    UAVS_TRY(uavs_reader_table(reader, logs_group, &table, err));
    if (table.nrows > MOST_LOGS) {
        return uavs_damaged(reader, logs_group, err);
    }
    if (!(recipe->logs = uavs_arena_alloc(&reader->arena, table.nrows, sizeof *recipe->logs))) {
        return uavs_no_memory(err);
    }
    for (; recipe->nlogs < table.nrows; recipe->nlogs++) {
        UAVS_TRY(read_log(reader, &table, recipe->nlogs, &recipe->logs[recipe->nlogs], err));
    }
    return UAVS_OK;
}

/* A snapshot from a stream has no digest. */
static bool read_snapshot_note(struct uavs_reader *reader, hid_t group,
                               struct uavs_resumption *resumption)
{
    const char *digest = uavs_reader_text(reader, group, "digest");
    double size = NAN;
    int64_t reseeded = 0;
    uavs_reader_number(group, "size", H5T_NATIVE_DOUBLE, &size);
    resumption->path = uavs_reader_text(reader, group, "file");
    bool sound =
        resumption->path &&
        read_note(&resumption->file, resumption->path, size, digest ? digest : "") &&
        uavs_reader_number(group, "time_ns", H5T_NATIVE_INT64, &resumption->time_ns) &&
        uavs_reader_number(group, "seed", H5T_NATIVE_UINT64, &resumption->seed) &&
        uavs_reader_number(group, "replication", H5T_NATIVE_UINT64, &resumption->replication) &&
        uavs_reader_number(group, "reseeded", H5T_NATIVE_INT64, &reseeded);
    resumption->reseeds = reseeded != 0;
    return sound;
}

static enum uavs_status read_resumption(struct uavs_reader *reader,
                                        struct uavs_resumption *resumption, struct uavs_error *err)
{
    const char **members;
    size_t count;
    /* Listing it refuses a link that leads out of the file. */
    UAVS_TRY(uavs_reader_list(reader, snapshot_group, &members, &count, err));
    if (H5Lexists(reader->file, snapshot_group, H5P_DEFAULT) <= 0) {
        return UAVS_OK;
    }
    hid_t group = H5Gopen2(reader->file, snapshot_group, H5P_DEFAULT);
    bool sound = group >= 0 && read_snapshot_note(reader, group, resumption);
    uavs_hdf_close(group);
    return sound ? UAVS_OK : uavs_damaged(reader, snapshot_group, err);
}

static enum uavs_status read_embedded(struct uavs_reader *reader, struct uavs_recipe *recipe,
                                      struct uavs_error *err)
{
    const struct uavs_resource *files;
    size_t count;
    UAVS_TRY(uavs_resources_read(reader, UAVS_EMBEDDED_GROUP, &files, &count, err));
    bool sound = count == 0 || count == recipe->nlogs + (recipe->resumption.path != NULL);
    for (size_t i = 0; sound && i < count; i++) {
        struct uavs_file_note *note =
            i < recipe->nlogs ? &recipe->logs[i].file : &recipe->resumption.file;
        note->bytes = files[i].bytes;
        sound = note->is_known && note->size == files[i].size &&
                note->crc == crc32_z(0, (const unsigned char *)note->bytes, note->size);
    }
    return sound ? UAVS_OK : uavs_damaged(reader, UAVS_EMBEDDED_GROUP, err);
}

enum uavs_status uavs_recipe_read(struct uavs_recipe *recipe, const struct uavs_results *results,
                                  struct uavs_error *err)
{
    static const char group[] = "/study/resources";
    struct uavs_reader *reader = results->reader;
    *recipe = (struct uavs_recipe){0};
    UAVS_TRY(uavs_resources_read(reader, group, &recipe->resources, &recipe->nresources, err));
    if (recipe->nresources == 0) {
        return uavs_damaged(reader, group, err);
    }
    if (!uavs_plugins_read(reader, &recipe->plugins)) {
        return uavs_damaged(reader, UAVS_PLUGINS_GROUP, err);
    }
    UAVS_TRY(read_logs(reader, recipe, err));
    UAVS_TRY(read_resumption(reader, &recipe->resumption, err));
    return read_embedded(reader, recipe, err);
}

enum uavs_status uavs_results_replays(const struct uavs_results *results, bool *replays,
                                      struct uavs_error *err)
{
    const char **columns;
    size_t count;
    UAVS_TRY(uavs_reader_list(results->reader, logs_group, &columns, &count, err));
    *replays = count > 0;
    return UAVS_OK;
}

enum uavs_status uavs_results_records(const struct uavs_results *results, const char ***names,
                                      size_t *count, struct uavs_error *err)
{
    return uavs_reader_list(results->reader, "/records", names, count, err);
}
