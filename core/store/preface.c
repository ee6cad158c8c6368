#include "store/preface.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/maths.h"
#include "base/version.h"
#include "store/bulk.h"
#include "store/codec.h"
#include "store/identity.h"
#include "store/plugins.h"

enum { NAME_BYTES = 64 };

void uavs_sheet_add_swept(struct uavs_sheet *sheet, const struct uavs_swept *swept, size_t ncells)
{
    struct uavs_stored_column column = {swept->name, swept->unit, .role = UAVS_STORED_PARAMETER};
    column.type = swept->numbers ? UAVS_STORED_REAL : UAVS_STORED_TEXT;
    size_t width = 0;
    for (size_t cell = 0; cell < ncells && !swept->numbers; cell++) {
        width = uavs_wider(width, swept->texts[cell]);
    }
    uavs_sheet_add(sheet, column, width);
}

void uavs_sheet_swept(struct uavs_sheet *sheet, const struct uavs_swept *swept, size_t cell)
{
    if (swept->numbers) {
        uavs_sheet_number(sheet, swept->numbers[cell]);
    } else {
        uavs_sheet_text(sheet, swept->texts[cell]);
    }
}

static void write_count(struct uavs_book *book, const char *path, const char *name, uint64_t count)
{
    uavs_book_number(book, path, name, H5T_NATIVE_INT64, &count);
}

static void write_identity(struct uavs_book *book, const struct uavs_provenance *study)
{
    struct uavs_text text = {0};
    uavs_text_printf(&text, "%016" PRIx64, uavs_scenario_digest(study));
    uavs_book_text(book, "/", "scenario_digest", uavs_text_of(&text));
    uavs_text_clear(&text);
    uavs_identity_write(&text, study);
    uavs_book_check(book, !text.failed);
    uavs_book_text(book, "/", "identity", uavs_text_of(&text));
    uavs_text_free(&text);
}

static void write_scope(struct uavs_book *book, const struct uavs_provenance *study)
{
    const struct uavs_scope *scope = &study->scope;
    if (scope->shards > 0) {
        write_count(book, "/", "shard", scope->shard);
        write_count(book, "/", "shards", scope->shards);
    }
    if (scope->until && scope->replications) {
        struct uavs_sheet sheet;
        uavs_book_text(book, "/", "until", scope->until);
        uavs_sheet_open(&sheet, book, "/study/until");
        uavs_sheet_add_key(&sheet, "replications");
        for (size_t cell = 0; cell < study->ncells; cell++) {
            uavs_sheet_whole(&sheet, scope->replications[cell]);
        }
        uavs_sheet_close(&sheet);
    }
}

static void write_root(struct uavs_book *book, const struct uavs_provenance *study, bool complete)
{
    const struct uavs_layout *layout = study->layout;
    uavs_book_text(book, "/", "format", UAVS_FORMAT_NAME);
    write_count(book, "/", "format_version", UAVS_FORMAT_VERSION);
    uavs_book_text(book, "/", "uavs_version", UAVS_VERSION);
    uavs_book_text(book, "/", "scenario", layout->name ? layout->name : "");
    write_identity(book, study);

    char seed[NAME_BYTES]; /* R has no 64-bit integers */
    snprintf(seed, sizeof seed, "%" PRIu64, study->seed);
    uavs_book_number(book, "/", "seed", H5T_NATIVE_UINT64, &study->seed);
    uavs_book_text(book, "/", "seed_text", seed);

    uavs_book_text(book, "/", "design", study->design.name ? study->design.name : "random");
    write_count(book, "/", "first_replication", study->first_replication);
    write_count(book, "/", "replications", study->replications);
    write_count(book, "/", "complete", complete);
    if (study->free_running || study->commanded) {
        write_count(book, "/", "repeatable", 0);
    }
    if (study->commanded) {
        write_count(book, "/", "commanded", 1);
    }
    if (layout->has_origin) {
        uavs_book_number(book, "/", "origin_lat_deg", H5T_NATIVE_DOUBLE, &layout->origin.lat_deg);
        uavs_book_number(book, "/", "origin_lon_deg", H5T_NATIVE_DOUBLE, &layout->origin.lon_deg);
        uavs_book_number(book, "/", "origin_alt_m", H5T_NATIVE_DOUBLE, &layout->origin.alt_m);
    }
    if (layout->has_utc) {
        uavs_book_number(book, "/", "start_utc_ns", H5T_NATIVE_INT64, &layout->start_utc_ns);
    }
}

static void write_cells(struct uavs_book *book, const struct uavs_provenance *study)
{
    struct uavs_sheet shown;
    struct uavs_sheet given;
    uavs_sheet_open(&shown, book, "/cells");
    uavs_sheet_open(&given, book, "/study/sweeps");
    uavs_sheet_add_key(&shown, "cell");
    for (size_t i = 0; i < study->nswept; i++) {
        struct uavs_swept as_text = {study->swept[i].name, .texts = study->swept[i].texts};
        uavs_sheet_add_swept(&shown, &study->swept[i], study->ncells);
        uavs_sheet_add_swept(&given, &as_text, study->ncells);
    }
    for (size_t cell = 0; cell < study->ncells; cell++) {
        uavs_sheet_whole(&shown, cell);
        for (size_t i = 0; i < study->nswept; i++) {
            uavs_sheet_swept(&shown, &study->swept[i], cell);
            uavs_sheet_text(&given, study->swept[i].texts[cell]);
        }
    }
    uavs_sheet_close(&shown);
    uavs_sheet_close(&given);
}

static void write_overrides(struct uavs_book *book, const struct uavs_provenance *study)
{
    size_t name_width = 0;
    size_t value_width = 0;
    for (size_t i = 0; i < study->noverrides; i++) {
        name_width = uavs_wider(name_width, study->overrides[i].name);
        value_width = uavs_wider(value_width, study->overrides[i].value);
    }
    struct uavs_sheet sheet;
    uavs_sheet_open(&sheet, book, "/study/overrides");
    if (study->noverrides > 0) {
        uavs_sheet_add_text(&sheet, "name", name_width);
        uavs_sheet_add_text(&sheet, "value", value_width);
    }
    for (size_t i = 0; i < study->noverrides; i++) {
        uavs_sheet_text(&sheet, study->overrides[i].name);
        uavs_sheet_text(&sheet, study->overrides[i].value);
    }
    uavs_sheet_close(&sheet);
}

void uavs_resource_write(struct uavs_book *book, const char *parent, size_t index,
                         const struct uavs_resource *resource)
{
    char group[NAME_BYTES];
    snprintf(group, sizeof group, "%s/%zu", parent, index);
    struct uavs_sheet sheet;
    uavs_sheet_open(&sheet, book, group);
    uavs_book_text(book, group, "name", resource->name);
    uavs_sheet_add(&sheet, (struct uavs_stored_column){"bytes", .type = UAVS_STORED_WHOLE},
                   sizeof(uint8_t));
    for (size_t i = 0; i < resource->size; i++) {
        uavs_sheet_whole(&sheet, (unsigned char)resource->bytes[i]);
    }
    uavs_sheet_close(&sheet);
}

static void write_resources(struct uavs_book *book, const struct uavs_provenance *study)
{
    struct uavs_arena arena = {0};
    uavs_book_group(book, "/study/resources");
    for (size_t i = 0; i < study->nresources; i++) {
        const struct uavs_resource *whole = &study->resources[i];
        struct uavs_resource stub = {0};
        if (!study->embeds && uavs_is_bulky(whole)) {
            stub = uavs_stub_of(whole, &arena);
        }
        uavs_resource_write(book, "/study/resources", i, stub.bytes ? &stub : whole);
    }
    uavs_arena_free(&arena);
}

static void embed(struct uavs_book *book, size_t index, const char *path,
                  const struct uavs_file_note *file)
{
    if (file->bytes) {
        struct uavs_resource resource = {uavs_base_name(path), file->bytes, file->size};
        uavs_book_group(book, UAVS_EMBEDDED_GROUP);
        uavs_resource_write(book, UAVS_EMBEDDED_GROUP, index, &resource);
    }
}

static void add_log_columns(struct uavs_sheet *sheet, const struct uavs_provenance *study)
{
    size_t file_width = 0;
    size_t name_width = 0;
    size_t map_width = 0;
    for (size_t i = 0; i < study->nlogs; i++) {
        const struct uavs_log *log = &study->logs[i].log;
        file_width = uavs_wider(file_width, uavs_base_name(log->path));
        name_width = uavs_wider(name_width, log->name);
        map_width = uavs_wider(map_width, log->map);
    }
    uavs_sheet_add_text(sheet, "file", file_width);
    uavs_sheet_add(sheet, (struct uavs_stored_column){"size", .unit = "B"}, 0);
    uavs_sheet_add_text(sheet, "digest", sizeof(struct uavs_digest) - 1);
    uavs_sheet_add_text(sheet, "name", name_width);
    uavs_sheet_add_text(sheet, "map", map_width);
    uavs_sheet_add(sheet, (struct uavs_stored_column){"offset_s", .unit = "s"}, 0);
}

static void write_logs(struct uavs_book *book, const struct uavs_provenance *study)
{
    struct uavs_sheet sheet;
    uavs_sheet_open(&sheet, book, "/study/logs");
    add_log_columns(&sheet, study);
    for (size_t i = 0; i < study->nlogs; i++) {
        const struct uavs_log_note *note = &study->logs[i];
        uavs_sheet_text(&sheet, uavs_base_name(note->log.path));
        uavs_sheet_number(&sheet, note->file.is_known ? (double)note->file.size : NAN);
        uavs_sheet_text(&sheet, uavs_file_digest(&note->file).text);
        uavs_sheet_text(&sheet, note->log.name ? note->log.name : "");
        uavs_sheet_text(&sheet, note->log.map ? note->log.map : "");
        uavs_sheet_number(&sheet, note->log.has_offset ? uavs_seconds(note->log.offset_ns) : NAN);
    }
    uavs_sheet_close(&sheet);
}

static void write_design(struct uavs_book *book, const struct uavs_design *design)
{
    static const char group[] = "/study/design";
    size_t width = 0;
    for (size_t i = 0; i < design->nfactors; i++) {
        width = uavs_wider(width, design->factors[i]);
    }
    struct uavs_sheet sheet;
    uavs_sheet_open(&sheet, book, group);
    uavs_sheet_add_text(&sheet, "factor", width);
    for (size_t i = 0; i < design->nfactors; i++) {
        uavs_sheet_text(&sheet, design->factors[i]);
    }
    uavs_sheet_close(&sheet);
    write_count(book, group, "size", design->size);
    write_count(book, group, "points", design->points ? design->points->nrows : 0);
}

static void write_branches(struct uavs_book *book, const struct uavs_layout *layout)
{
    static const char group[] = "/study/branches";
    const struct uavs_judging *judging = &layout->judging;
    size_t width = 0;
    for (size_t i = 0; i < layout->nbranches; i++) {
        width = uavs_wider(width, layout->branches[i]);
    }
    struct uavs_sheet sheet;
    uavs_sheet_open(&sheet, book, group);
    uavs_sheet_add_text(&sheet, "branch", width);
    for (size_t i = 0; i < layout->nbranches; i++) {
        uavs_sheet_text(&sheet, layout->branches[i]);
    }
    uavs_sheet_close(&sheet);

    uavs_book_text(book, group, "continuation",
                   layout->continuation ? layout->continuation : "plan");
    if (judging->criterion) {
        uavs_book_text(book, group, "criterion", judging->criterion);
    }
    uavs_book_number(book, group, "threshold", H5T_NATIVE_DOUBLE, &judging->threshold);
    if (judging->objective) {
        uavs_book_text(book, group, "objective", judging->objective);
    }
    write_count(book, group, "maximises", judging->maximises);
}

static void write_forks(struct uavs_book *book, const struct uavs_forks *forks, uint64_t npruned)
{
    static const char group[] = "/study/forks";
    struct uavs_sheet sheet;
    uavs_sheet_open(&sheet, book, group);
    uavs_sheet_add(&sheet, (struct uavs_stored_column){"fork_ns", "ns", .type = UAVS_STORED_WHOLE},
                   0);
    for (size_t i = 0; i < forks->count; i++) {
        uavs_sheet_whole(&sheet, (uint64_t)forks->times_ns[i]);
    }
    uavs_sheet_close(&sheet);
    write_count(book, group, "futures", forks->futures);
    write_count(book, group, "actual", forks->has_actual);
    write_count(book, group, "prune", forks->prunes);
    write_count(book, group, "pruned", npruned);
}

static void write_resumption(struct uavs_book *book, const struct uavs_resumption *resumption)
{
    static const char group[] = "/study/snapshot";
    uavs_book_group(book, group);
    uavs_book_text(book, group, "file", uavs_base_name(resumption->path));
    write_count(book, group, "time_ns", (uint64_t)resumption->time_ns);
    uavs_book_number(book, group, "seed", H5T_NATIVE_UINT64, &resumption->seed);
    write_count(book, group, "replication", resumption->replication);
    write_count(book, group, "reseeded", resumption->reseeds);
    if (resumption->file.is_known) {
        write_count(book, group, "size", resumption->file.size);
        uavs_book_text(book, group, "digest", uavs_file_digest(&resumption->file).text);
    }
}

static bool decides(const struct uavs_layout *layout)
{
    for (size_t i = 0; i < layout->nrecords; i++) {
        if (strcmp(layout->records[i]->name, "decisions") == 0) {
            return true;
        }
    }
    return false;
}

void uavs_preface_write(struct uavs_book *book, const struct uavs_provenance *study, bool complete,
                        uint64_t npruned)
{
    write_root(book, study, complete);
    uavs_codec_write(book, uavs_codec_of_layout(study->layout));
    uavs_book_group(book, "/study");
    write_overrides(book, study);
    write_cells(book, study);
    write_scope(book, study);
    write_resources(book, study);
    uavs_plugins_write(book, study->plugins);
    if (study->design.method != UAVS_RANDOM) {
        write_design(book, &study->design);
    }
    if (study->nlogs > 0) {
        write_logs(book, study);
    }
    if (study->resumption.path) {
        write_resumption(book, &study->resumption);
    }
    for (size_t i = 0; i < study->nlogs; i++) {
        embed(book, i, study->logs[i].log.path, &study->logs[i].file);
    }
    embed(book, study->nlogs, study->resumption.path, &study->resumption.file);
    if (study->forks.count > 0 || decides(study->layout)) {
        write_branches(book, study->layout);
    }
    if (study->forks.count > 0) {
        write_forks(book, &study->forks, npruned);
    }
}
