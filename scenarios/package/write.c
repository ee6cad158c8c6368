/* Lays a scenario's files out so that each name that it gives them leads to the same file. */
#include <string.h>

#include "scenarios/package/names.h"
#include "scenarios/package/package.h"

enum { MEBIBYTE = 1024 * 1024 };

struct layout {
    struct uavs_members files;
    const char *source;
    struct uavs_error *err;
    struct uavs_arena arena;
    struct uavs_text stem;   /* of the scenario's name, and the name of each folder above it */
    struct uavs_text folder; /* the scenario's, with its last slash */
    struct uavs_text draft;
    struct uavs_members members;
};

static bool is_stem_taken(const struct layout *layout)
{
    const char *stem = uavs_text_of(&layout->stem);
    for (size_t i = 1; i < layout->files.count; i++) {
        const char *name = layout->files.items[i].name;
        for (const char *at = name; (at = strstr(at, stem)); at++) {
            const char *rest = at + layout->stem.length;
            rest += strncmp(rest, ".xml", strlen(".xml")) == 0 ? strlen(".xml") : 0;
            if ((at == name || at[-1] == '/') && (*rest == '/' || *rest == '\0')) {
                return true;
            }
        }
    }
    return false;
}

/* The scenario lies as deep as its highest ".." climbs, in folders that do not reveal its own. */
static enum uavs_status place_scenario(struct layout *layout)
{
    uavs_text_add(&layout->stem, "scenario");
    while (!layout->stem.failed && is_stem_taken(layout)) {
        uavs_text_add(&layout->stem, "_");
    }
    enum uavs_status status = UAVS_OK;
    for (size_t i = 1, depth = 0; i < layout->files.count; i++) {
        const char *name = layout->files.items[i].name;
        if (*name == '/') {
            status = uavs_fail(layout->err, UAVS_EINPUT, UAVS_IN_FILE(layout->source),
                               "a package cannot hold %s under an absolute name; name it relative "
                               "to the scenario",
                               name);
        }
        uavs_text_clear(&layout->draft);
        for (size_t ups = uavs_plain_path(&layout->draft, name); depth < ups; depth++) {
            uavs_text_printf(&layout->folder, "%s/", uavs_text_of(&layout->stem));
        }
    }
    return layout->stem.failed || layout->folder.failed ? uavs_no_memory(layout->err) : status;
}

/* A file that has two names is stored once. */
static enum uavs_status add(struct layout *layout, const char *path, const char *bytes, size_t size)
{
    uavs_text_clear(&layout->draft);
    uavs_plain_path(&layout->draft, path ? path : "");
    const char *name = uavs_arena_text(&layout->arena, uavs_text_of(&layout->draft));
    if (!path || !name || layout->draft.failed) {
        return uavs_no_memory(layout->err);
    }
    struct uavs_members *members = &layout->members;
    for (const struct uavs_resource *known = members->items;
         known && known < members->items + members->count; known++) {
        if (strcmp(known->name, name) == 0) {
            return known->size == size && memcmp(known->bytes, bytes, size) == 0
                       ? UAVS_OK
                       : uavs_fail(layout->err, UAVS_EINPUT, UAVS_IN_FILE(layout->source),
                                   "two different files would both be %s in the package; rename "
                                   "one, or reach it without a link",
                                   name);
        }
    }
    struct uavs_resource *member = UAVS_APPEND(&layout->arena, members->items, members->count);
    if (!member) {
        return uavs_no_memory(layout->err);
    }
    *member = (struct uavs_resource){name, bytes, size};
    return UAVS_OK;
}

static enum uavs_status check_size(const struct layout *layout)
{
    /* The most that a tar adds: to an entry, two headers and the padding of its name and its bytes;
     * and at its end, two blocks and the padding of a record. */
    enum { ENTRY_BYTES = 4 * 512, END_BYTES = 22 * 512 };
    size_t total = END_BYTES;
    for (size_t i = 0; i < layout->members.count; i++) {
        total +=
            ENTRY_BYTES + strlen(layout->members.items[i].name) + layout->members.items[i].size;
    }
    if (total > UAVS_MOST_PACKAGE_BYTES || layout->members.count > UAVS_MOST_PACKAGE_ENTRIES) {
        return uavs_fail(layout->err, UAVS_EINPUT, UAVS_IN_FILE(layout->source),
                         "its %zu files have %zu MiB, and a package may have %d and %d MiB; crop "
                         "its maps, or add less",
                         layout->members.count, total / MEBIBYTE, UAVS_MOST_PACKAGE_ENTRIES,
                         UAVS_MOST_PACKAGE_BYTES / MEBIBYTE);
    }
    return UAVS_OK;
}

static enum uavs_status lay_out(struct layout *layout)
{
    UAVS_TRY(place_scenario(layout));
    struct uavs_arena *arena = &layout->arena;
    const char *folder = uavs_text_of(&layout->folder);
    const char *scenario = uavs_arena_printf(arena, "%s%s.xml", folder, layout->stem.bytes);
    const char *manifest = scenario ? uavs_arena_printf(arena, "format %d\nscenario %s\n",
                                                        UAVS_PACKAGE_FORMAT, scenario)
                                    : NULL;
    UAVS_TRY(manifest ? add(layout, UAVS_MANIFEST, manifest, strlen(manifest))
                      : uavs_no_memory(layout->err));
    for (size_t i = 0; i < layout->files.count; i++) {
        const struct uavs_resource *file = &layout->files.items[i];
        const char *path = i ? uavs_arena_printf(arena, "%s%s", folder, file->name) : scenario;
        UAVS_TRY(add(layout, path, file->bytes, file->size));
    }
    uavs_members_sort(layout->members);
    return check_size(layout);
}

enum uavs_status uavs_package_write(struct uavs_members files, const char *source,
                                    struct uavs_text *out, struct uavs_error *err)
{
    struct layout layout = {files, source, .err = err};
    enum uavs_status status = lay_out(&layout);
    if (status == UAVS_OK) {
        status = uavs_archive_write(layout.members, out, err);
    }
    uavs_text_free(&layout.stem);
    uavs_text_free(&layout.folder);
    uavs_text_free(&layout.draft);
    uavs_arena_free(&layout.arena);
    return status;
}
