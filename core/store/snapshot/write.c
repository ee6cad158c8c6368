#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

#include "base/version.h"
#include "engine/guest.h"
#include "store/codec.h"
#include "store/plugins.h"
#include "store/preface.h"
#include "store/sheet.h"
#include "store/snapshot/parts.h"
#include "store/snapshot/snapshot.h"

static void write_whole(struct uavs_book *book, const char *path, const char *name, int64_t number)
{
    uavs_book_number(book, path, name, H5T_NATIVE_INT64, &number);
}

static void write_hash(struct uavs_book *book, const char *name, uint64_t hash)
{
    char text[sizeof "0123456789abcdef"];
    snprintf(text, sizeof text, "%016" PRIx64, hash);
    uavs_book_text(book, "/", name, text);
}

static void write_root(struct uavs_book *book, const struct uavs_state *state)
{
    uavs_book_text(book, "/", "format", UAVS_SNAPSHOT_FORMAT);
    write_whole(book, "/", "format_version", UAVS_SNAPSHOT_VERSION);
    uavs_book_text(book, "/", "uavs_version", UAVS_VERSION);
    uavs_codec_write(book, uavs_codec_of_graph(state->graph));
    write_whole(book, "/", "time_ns", state->now_ns);
    write_whole(book, "/", "ticks", state->ticks);
    uavs_book_number(book, "/", "seed", H5T_NATIVE_UINT64, &state->luck.seed);
    write_whole(book, "/", "replication", state->luck.replication);
    write_whole(book, "/", "fork", state->luck.fork);
    write_whole(book, "/", "future", state->luck.future);
    write_whole(book, "/", "forking", state->fork.how);
    write_whole(book, "/", "fork_ns", state->fork.time_ns);
    write_hash(book, "fingerprint", uavs_state_fingerprint(state));
}

static uint64_t checksum_of(const struct uavs_state *state, const struct uavs_parts *parts,
                            struct uavs_snapshot_origins origins)
{
    uint64_t sum = uavs_checksum_of_root(state, origins);
    for (const struct uavs_part *part = parts->parts; part < parts->parts + parts->nparts; part++) {
        for (size_t i = 0; i < part->ncolumns; i++) {
            sum += uavs_checksum_of_column(part, &part->columns[i], state);
        }
    }
    return sum;
}

static void write_design(struct uavs_book *book, const struct uavs_design *design,
                         struct uavs_luck luck)
{
    if (design->method != UAVS_RANDOM) {
        uavs_book_text(book, "/", "design", design->name);
        write_whole(book, "/", "design_size", (int64_t)design->size);
        write_whole(book, "/", "behind", luck.behind);
    }
}

/* Opens a sheet, and makes the groups above it. */
static void open_sheet(struct uavs_sheet *sheet, struct uavs_book *book, const char *path)
{
    struct uavs_text above = {0};
    for (const char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        uavs_text_clear(&above);
        uavs_text_bytes(&above, path, (size_t)(slash - path));
        uavs_book_check(book, !above.failed);
        uavs_book_group(book, uavs_text_of(&above));
    }
    uavs_text_free(&above);
    uavs_sheet_open(sheet, book, path);
}

static void write_facts(struct uavs_book *book, const char *path, struct uavs_facts facts)
{
    size_t name_width = 0;
    size_t value_width = 0;
    for (size_t i = 0; i < facts.count; i++) {
        name_width = uavs_wider(name_width, facts.items[i].name);
        value_width = uavs_wider(value_width, facts.items[i].value);
    }
    struct uavs_sheet sheet;
    open_sheet(&sheet, book, path);
    uavs_sheet_add_text(&sheet, "name", name_width);
    uavs_sheet_add_text(&sheet, "value", value_width);
    for (size_t i = 0; i < facts.count; i++) {
        uavs_sheet_text(&sheet, facts.items[i].name);
        uavs_sheet_text(&sheet, facts.items[i].value);
    }
    uavs_sheet_close(&sheet);
}

static void write_resources(struct uavs_book *book, const struct uavs_spec *spec)
{
    for (size_t i = 0; i < spec->nresources; i++) {
        uavs_book_group(book, "/study");
        uavs_book_group(book, UAVS_SNAPSHOT_RESOURCES);
        uavs_resource_write(book, UAVS_SNAPSHOT_RESOURCES, i, &spec->resources[i]);
    }
}

/* Reals too are given as their bits, which keeps those of a NaN. */
static void write_part(struct uavs_book *book, const struct uavs_part *part,
                       const struct uavs_state *state)
{
    struct uavs_sheet sheet;
    open_sheet(&sheet, book, part->path);
    if (part->is_roster) {
        write_whole(book, part->path, "spawned", state->groups[part->system->index].spawned);
    }
    for (size_t i = 0; i < part->ncolumns; i++) {
        uavs_sheet_add(&sheet, part->columns[i].about, 0);
    }
    for (size_t row = 0; row < uavs_part_rows(part, state); row++) {
        const unsigned char *words = uavs_part_row(part, state, row, false);
        for (size_t i = 0; i < part->ncolumns; i++) {
            uavs_sheet_whole(&sheet, uavs_part_word(words, &part->columns[i]));
        }
    }
    uavs_sheet_close(&sheet);
}

static bool list_overrides(struct uavs_facts *facts, const struct uavs_override *overrides,
                           size_t count, struct uavs_arena *arena)
{
    *facts = (struct uavs_facts){uavs_arena_alloc(arena, count, sizeof *facts->items), count};
    for (size_t i = 0; facts->items && i < count; i++) {
        facts->items[i] = (struct uavs_fact){overrides[i].name, .value = overrides[i].value};
    }
    return facts->items != NULL;
}

enum uavs_status uavs_snapshot_write(const struct uavs_output *output,
                                     const struct uavs_state *state, const struct uavs_spec *spec,
                                     const struct uavs_override *overrides, size_t noverrides,
                                     struct uavs_error *err)
{
    struct uavs_parts parts;
    struct uavs_facts sets;
    struct uavs_facts tracks;
    uavs_settle_guests(state);
    if (!uavs_parts_list(&parts, state) || !uavs_snapshot_tracks(&tracks, spec, &parts.arena) ||
        !list_overrides(&sets, overrides, noverrides, &parts.arena)) {
        uavs_arena_free(&parts.arena);
        return uavs_no_memory(err);
    }
    const struct uavs_snapshot_origins origins = {spec->resources, spec->nresources, overrides,
                                                  noverrides, parts.structure};
    struct uavs_book book;
    uavs_book_open(&book, output->temp_path);
    write_root(&book, state);
    write_hash(&book, "checksum", checksum_of(state, &parts, origins));
    write_design(&book, &spec->design, state->luck);
    write_resources(&book, spec);
    write_facts(&book, UAVS_SNAPSHOT_OVERRIDES, sets);
    write_facts(&book, UAVS_SNAPSHOT_TRACKS, tracks);
    uavs_plugins_write(&book, spec->plugins);
    write_facts(&book, UAVS_SNAPSHOT_STRUCTURE, parts.structure);
    for (size_t i = 0; i < parts.nparts; i++) {
        write_part(&book, &parts.parts[i], state);
    }
    uavs_book_close(&book);
    uavs_arena_free(&parts.arena);
    if (book.cause) {
        return uavs_fail(err, UAVS_EIO, UAVS_IN_FILE(output->path),
                         "cannot write the snapshot: %s; give a place with room",
                         strerror(book.cause));
    }
    return UAVS_OK;
}
