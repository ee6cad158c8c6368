/* Opens a snapshot, and reads what its model was made from. */
#include <errno.h>
#include <unistd.h>

#include "base/file.h"
#include "base/upgrade.h"
#include "store/codec.h"
#include "store/plugins.h"
#include "store/recipe.h"
#include "store/snapshot/reader.h"

enum { MOST_FACTS = 1 << 24 };

static bool quietly(enum uavs_status status, struct uavs_error *unsaid)
{
    uavs_error_free(unsaid);
    return status == UAVS_OK;
}

bool uavs_snapshot_table(struct uavs_reader *reader, const char *path,
                         struct uavs_stored_table *table)
{
    struct uavs_error unsaid = {0};
    return quietly(uavs_reader_table(reader, path, table, &unsaid), &unsaid);
}

bool uavs_snapshot_column(const struct uavs_stored_column *column, hid_t type, void *values)
{
    struct uavs_error unsaid = {0};
    const struct uavs_dataset *dataset = column->dataset;
    return quietly(uavs_dataset_read(dataset, 0, dataset->nrows, type, values, &unsaid), &unsaid);
}

bool uavs_snapshot_count(struct uavs_reader *reader, const char *path, const char *name,
                         uint64_t most, uint64_t *count)
{
    hid_t object = H5Oopen(reader->file, path, H5P_DEFAULT);
    bool read = object >= 0 && uavs_reader_number(object, name, H5T_NATIVE_UINT64, count);
    uavs_hdf_close(object);
    return read && *count <= most;
}

static const char **read_texts(struct uavs_reader *reader, const struct uavs_stored_table *table,
                               const char *name)
{
    struct uavs_error unsaid = {0};
    const struct uavs_stored_column *column = uavs_stored_find(table, name);
    const char **texts = uavs_arena_alloc(&reader->arena, table->nrows, sizeof *texts);
    bool read = column && texts &&
                quietly(uavs_stored_texts(column, 0, table->nrows, texts, &unsaid), &unsaid);
    return read ? texts : NULL;
}

bool uavs_snapshot_facts(struct uavs_reader *reader, const char *path, struct uavs_facts *facts)
{
    struct uavs_stored_table table;
    if (!uavs_snapshot_table(reader, path, &table) || table.nrows > MOST_FACTS) {
        return false;
    }
    const char **names = read_texts(reader, &table, "name");
    const char **values = read_texts(reader, &table, "value");
    facts->count = table.nrows;
    facts->items = uavs_arena_alloc(&reader->arena, facts->count, sizeof *facts->items);
    if (!names || !values || !facts->items) {
        return false;
    }
    for (size_t i = 0; i < facts->count; i++) {
        facts->items[i] = (struct uavs_fact){names[i], .value = values[i]};
    }
    return true;
}

static const char *value_in(struct uavs_facts facts, const char *name)
{
    for (size_t i = 0; i < facts.count; i++) {
        if (strcmp(facts.items[i].name, name) == 0) {
            return facts.items[i].value;
        }
    }
    return NULL;
}

bool uavs_facts_differ(struct uavs_facts there, struct uavs_facts here,
                       struct uavs_difference *difference)
{
    size_t i = 0;
    while (i < there.count && i < here.count &&
           strcmp(there.items[i].name, here.items[i].name) == 0 &&
           strcmp(there.items[i].value, here.items[i].value) == 0) {
        i++;
    }
    if (i == there.count && i == here.count) {
        return false;
    }
    bool is_new = i == there.count || (i < here.count && !value_in(there, here.items[i].name));
    const char *name = is_new ? here.items[i].name : there.items[i].name;
    *difference = (struct uavs_difference){name, value_in(there, name), value_in(here, name)};
    return true;
}

static bool read_overrides(struct uavs_snapshot *snapshot)
{
    struct uavs_facts facts;
    if (!uavs_snapshot_facts(snapshot->reader, UAVS_SNAPSHOT_OVERRIDES, &facts)) {
        return false;
    }
    struct uavs_override *overrides =
        uavs_arena_alloc(&snapshot->reader->arena, facts.count, sizeof *overrides);
    for (size_t i = 0; overrides && i < facts.count; i++) {
        overrides[i] = (struct uavs_override){facts.items[i].name, facts.items[i].value};
    }
    snapshot->overrides = overrides;
    snapshot->noverrides = facts.count;
    return overrides != NULL;
}

static bool read_resources(struct uavs_snapshot *snapshot)
{
    struct uavs_error unsaid = {0};
    return quietly(uavs_resources_read(snapshot->reader, UAVS_SNAPSHOT_RESOURCES,
                                       &snapshot->resources, &snapshot->nresources, &unsaid),
                   &unsaid) &&
           snapshot->nresources > 0;
}

static bool read_design(struct uavs_snapshot *snapshot)
{
    struct uavs_reader *reader = snapshot->reader;
    const char *name = uavs_reader_text(reader, reader->file, "design");
    uint64_t behind = 0;
    bool sound =
        !name ||
        (uavs_snapshot_count(reader, "/", "design_size", UINT32_MAX, &snapshot->design_size) &&
         uavs_snapshot_count(reader, "/", "behind", snapshot->luck.replication, &behind));
    snapshot->design = name ? name : UAVS_RANDOM_DESIGN.name;
    snapshot->luck.behind = (uint32_t)behind;
    return sound;
}

static bool read_root(struct uavs_snapshot *snapshot)
{
    struct uavs_reader *reader = snapshot->reader;
    uint64_t time_ns, seed, replication, fork, future;
    if (!snapshot->version || !uavs_snapshot_count(reader, "/", "time_ns", INT64_MAX, &time_ns) ||
        !uavs_snapshot_count(reader, "/", "seed", UINT64_MAX, &seed) ||
        !uavs_snapshot_count(reader, "/", "replication", UINT32_MAX, &replication) ||
        !uavs_snapshot_count(reader, "/", "fork", UINT32_MAX, &fork) ||
        !uavs_snapshot_count(reader, "/", "future", UINT32_MAX, &future)) {
        return false;
    }
    snapshot->time_ns = (int64_t)time_ns;
    snapshot->luck =
        (struct uavs_luck){seed, (uint32_t)replication, (uint32_t)fork, .future = (uint32_t)future};
    return read_design(snapshot);
}

static enum uavs_status check_format(struct uavs_snapshot *snapshot, struct uavs_error *err)
{
    struct uavs_reader *reader = snapshot->reader;
    const char *format = uavs_reader_text(reader, reader->file, "format");
    if (!format || strcmp(format, UAVS_SNAPSHOT_FORMAT) != 0) {
        bool is_result = format && strcmp(format, UAVS_FORMAT_NAME) == 0;
        return uavs_snapshot_refuse(snapshot, err,
                                    "it is %snot a snapshot; give what uavs-run writes with "
                                    "--snapshot",
                                    is_result ? "a result file, " : "");
    }
    uint64_t version;
    if (!uavs_snapshot_count(reader, "/", "format_version", UINT64_MAX, &version)) {
        return uavs_snapshot_damaged(snapshot, "its root", err);
    }
    snapshot->version = uavs_reader_text(reader, reader->file, "uavs_version");
    if (version > UAVS_SNAPSHOT_VERSION) {
        return uavs_snapshot_refuse(snapshot, err, UAVS_NEWER_FORMAT " to %.20s or later",
                                    uavs_digits((double)version).text, UAVS_SNAPSHOT_VERSION,
                                    snapshot->version ? snapshot->version : "its release");
    }
    return UAVS_OK;
}

static enum uavs_status read_parts(struct uavs_snapshot *snapshot, const char *path,
                                   struct uavs_error *err)
{
    if (!uavs_is_standard(path) && access(path, R_OK) != 0) {
        return uavs_snapshot_refuse(snapshot, err, "cannot read it: %s", strerror(errno));
    }
    struct uavs_error unsaid = {0};
    enum uavs_status status = uavs_reader_open(snapshot->reader, path, &unsaid);
    if (status != UAVS_OK && status != UAVS_EINPUT && unsaid.count > 0) {
        uavs_error_add(err, false, UAVS_IN_FILE(snapshot->source), "%s", unsaid.messages[0].text);
    } else if (status != UAVS_OK) {
        status = uavs_snapshot_refuse(snapshot, err,
                                      "it is truncated, or is not a snapshot; give the whole of "
                                      "what uavs-run writes with --snapshot");
    }
    uavs_error_free(&unsaid);
    UAVS_TRY(status);
    UAVS_TRY(check_format(snapshot, err));
    if (!read_root(snapshot)) {
        return uavs_snapshot_damaged(snapshot, "its root", err);
    }
    bool read = read_resources(snapshot) && read_overrides(snapshot);
    return read ? UAVS_OK : uavs_snapshot_damaged(snapshot, "/study", err);
}

enum uavs_status uavs_snapshot_open(struct uavs_snapshot *snapshot, const char *path,
                                    struct uavs_error *err)
{
    *snapshot = (struct uavs_snapshot){0};
    struct uavs_arena arena = {0};
    snapshot->source = uavs_arena_text(&arena, uavs_input_name(path));
    snapshot->reader = uavs_arena_alloc(&arena, 1, sizeof *snapshot->reader);
    if (!snapshot->source || !snapshot->reader) {
        uavs_arena_free(&arena);
        *snapshot = (struct uavs_snapshot){0};
        return uavs_no_memory(err);
    }
    *snapshot->reader = (struct uavs_reader){arena, snapshot->source, .file = H5I_INVALID_HID};
    enum uavs_status status = read_parts(snapshot, path, err);
    if (status != UAVS_OK) {
        uavs_snapshot_close(snapshot);
    }
    return status;
}

void uavs_snapshot_close(struct uavs_snapshot *snapshot)
{
    uavs_results_close(&(struct uavs_results){.reader = snapshot->reader});
    *snapshot = (struct uavs_snapshot){0};
}

static enum uavs_status check_resources(const struct uavs_snapshot *snapshot,
                                        const struct uavs_spec *spec, struct uavs_error *err)
{
    /* A design's points are always the snapshot's own. */
    for (size_t i = 0; i < snapshot->nresources && !uavs_holds_points(&snapshot->resources[i]);
         i++) {
        const struct uavs_resource *there = &snapshot->resources[i];
        const struct uavs_resource *here = i < spec->nresources ? &spec->resources[i] : NULL;
        if (!here || here->size != there->size ||
            memcmp(here->bytes, there->bytes, there->size) != 0) {
            return uavs_snapshot_refuse(snapshot, err,
                                        "%s is not as it was when the snapshot was taken; leave "
                                        "out the scenario file, as the snapshot holds its own",
                                        i == 0 ? "the scenario" : there->name);
        }
    }
    return UAVS_OK;
}

static enum uavs_status check_plugins(const struct uavs_snapshot *snapshot,
                                      const struct uavs_spec *spec, struct uavs_error *err)
{
    struct uavs_plugin_notes stored;
    if (!uavs_plugins_read(snapshot->reader, &stored)) {
        return uavs_snapshot_damaged(snapshot, UAVS_PLUGINS_GROUP, err);
    }
    return uavs_plugins_match(stored, spec->plugins, snapshot->source, false, err);
}

enum uavs_status uavs_snapshot_check_spec(const struct uavs_snapshot *snapshot,
                                          const struct uavs_spec *spec, struct uavs_error *err)
{
    UAVS_TRY(check_resources(snapshot, spec, err));
    UAVS_TRY(check_plugins(snapshot, spec, err));
    UAVS_TRY(uavs_codec_match(snapshot->reader, snapshot->source, false, err));
    struct uavs_facts there;
    struct uavs_facts here;
    if (!uavs_snapshot_facts(snapshot->reader, UAVS_SNAPSHOT_TRACKS, &there)) {
        return uavs_snapshot_damaged(snapshot, UAVS_SNAPSHOT_TRACKS, err);
    }
    if (!uavs_snapshot_tracks(&here, spec, &snapshot->reader->arena)) {
        return uavs_no_memory(err);
    }
    struct uavs_difference track;
    if (!uavs_facts_differ(there, here, &track)) {
        return UAVS_OK;
    }
    const char *cause = !track.there  ? "was not in the snapshot's replay"
                        : !track.here ? "was in the snapshot's replay, and no log here has it"
                                      : "has another track than in the snapshot's replay";
    return uavs_snapshot_refuse(snapshot, err,
                                "the vehicle \"%s\" %s; give the same --twin, --map and --offset "
                                "as then",
                                track.name, cause);
}
