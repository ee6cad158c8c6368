/* Finds and reads a scenario's files, wherever they are kept. */
#include <string.h>

#include "base/file.h"
#include "scenarios/loader.h"
#include "scenarios/package/package.h"
#include "store/bulk.h"

enum { MEBIBYTE = 1024 * 1024 };

const char *uavs_shown_path(const char *path)
{
    return uavs_is_standard(path) ? "(standard input)" : path;
}

/* The path `written`, as seen from the file `from`. It never comes out as `reserved`. */
static const char *beside(struct uavs_arena *arena, const char *from, const char *written,
                          const char *reserved)
{
    const char *slash = written[0] == '/' ? NULL : strrchr(from, '/');
    if (slash) {
        return uavs_arena_printf(arena, "%.*s/%s", (int)(slash - from), from, written);
    }
    return uavs_arena_printf(arena, "%s%s", strcmp(written, reserved) == 0 ? "./" : "", written);
}

void uavs_document_identify(const struct uavs_spec *spec, struct uavs_document *file)
{
    if (spec->package) {
        struct uavs_error unsaid = {0};
        uavs_package_find(spec->package, file->path, UAVS_NOWHERE, &file->member, &unsaid);
        uavs_error_free(&unsaid);
    } else if (!file->is_recalled && !uavs_is_standard(file->path)) {
        (void)stat(file->path, &file->identity);
    }
}

struct uavs_document *uavs_document_locate(struct uavs_loader *loader,
                                           const struct uavs_document *from, const char *written)
{
    struct uavs_arena *arena = &loader->spec->arena;
    struct uavs_document *file = uavs_arena_alloc(arena, 1, sizeof *file);
    if (!file || !(file->path = beside(arena, from->path, written, "-")) ||
        !(file->name = beside(arena, from->name, written, UAVS_SCENARIO_RESOURCE))) {
        return NULL;
    }
    file->shown = file->path;
    file->includer = from;
    file->is_recalled = from->is_recalled;
    uavs_document_identify(loader->spec, file);
    return file;
}

bool uavs_document_is(const struct uavs_document *a, const struct uavs_document *b)
{
    if (a->is_recalled) {
        return strcmp(a->name, b->name) == 0;
    }
    if (a->member) {
        return a->member == b->member;
    }
    return a->identity.st_ino != 0 && a->identity.st_ino == b->identity.st_ino &&
           a->identity.st_dev == b->identity.st_dev;
}

const struct uavs_resource *uavs_resource_find(const struct uavs_spec *spec, const char *name)
{
    for (size_t i = 0; i < spec->nresources; i++) {
        if (strcmp(spec->resources[i].name, name) == 0) {
            return &spec->resources[i];
        }
    }
    return NULL;
}

enum uavs_status uavs_scenario_file(const struct uavs_spec *spec, const char *path,
                                    size_t most_bytes, struct uavs_where named_at,
                                    struct uavs_text *contents, struct uavs_error *err)
{
    if (!spec->package) {
        return uavs_file_read(path, most_bytes, named_at, contents, err);
    }
    const struct uavs_resource *member;
    UAVS_TRY(uavs_package_find(spec->package, path, named_at, &member, err));
    if (member->size > most_bytes) {
        return uavs_fail(err, UAVS_EINPUT, named_at,
                         "cannot read %s: larger than the limit of %zu MiB", path,
                         most_bytes / MEBIBYTE);
    }
    uavs_text_bytes(contents, member->bytes, member->size);
    return contents->failed ? uavs_no_memory(err) : UAVS_OK;
}

enum uavs_status uavs_document_fetch(struct uavs_loader *loader, const struct uavs_document *file,
                                     struct uavs_where named_at, struct uavs_resource *resource)
{
    struct uavs_spec *spec = loader->spec;
    const struct uavs_resource *known = uavs_resource_find(spec, file->name);
    if (known) {
        *resource = *known;
        return UAVS_OK;
    }
    if (file->is_recalled) {
        return uavs_fail(loader->err, UAVS_EINPUT, named_at,
                         "the stored scenario lacks %s; give the scenario's file", file->name);
    }
    struct uavs_text text = {0};
    size_t most = file->is_map ? UAVS_MOST_MAP_BYTES : UAVS_MOST_FILE_BYTES;
    enum uavs_status status =
        file->is_outside ? uavs_file_read(file->path, most, named_at, &text, loader->err)
                         : uavs_scenario_file(spec, file->path, most, named_at, &text, loader->err);
    if (status == UAVS_OK) {
        const struct uavs_resource *added =
            uavs_spec_add_resource(spec, file->name, text.bytes, text.length);
        if (added) {
            *resource = *added;
        } else {
            status = uavs_no_memory(loader->err);
        }
    }
    uavs_text_free(&text);
    return status;
}

bool uavs_names_map(const struct uavs_node *node)
{
    return uavs_words_find("terrain buildings geofence", node->name) >= 0;
}

const char *uavs_map_path(const struct uavs_spec *spec, const struct uavs_node *node,
                          struct uavs_arena *arena)
{
    const char *from = node->where.file ? node->where.file : spec->root->where.file;
    const char *written = uavs_names_map(node) && node->asset ? uavs_node_text(node, "file") : NULL;
    return from && written ? beside(arena, from, written, "-") : NULL;
}

const char *uavs_resource_file(const struct uavs_resource *resource)
{
    size_t length = strlen(UAVS_MAP_RESOURCE);
    return resource->name + (strncmp(resource->name, UAVS_MAP_RESOURCE, length) == 0 ? length : 0);
}

enum uavs_status uavs_scenario_check_output(const struct uavs_spec *spec, const char *path,
                                            const char *output, struct uavs_error *err)
{
    bool same = uavs_would_replace(path, output);
    struct uavs_arena arena = {0};
    for (size_t i = 1; i < spec->nresources && !same; i++) { /* The first is the scenario. */
        const struct uavs_resource *resource = &spec->resources[i];
        const char *file = uavs_holds_points(resource) && spec->design.points
                               ? spec->design.points->path
                               : beside(&arena, path, uavs_resource_file(resource), "-");
        same = file && uavs_would_replace(file, output);
    }
    uavs_arena_free(&arena);
    if (same) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(output),
                         "the output would replace this input; give it another name");
    }
    return UAVS_OK;
}
