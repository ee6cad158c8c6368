#include "scenarios/load.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/file.h"
#include "scenarios/loader.h"
#include "scenarios/package/package.h"
#include "scenarios/xml.h"

static enum uavs_status check_set_once(const struct uavs_override *sets, size_t index,
                                       struct uavs_error *err)
{
    for (size_t i = 0; i < index; i++) {
        if (strcmp(sets[i].name, sets[index].name) == 0) {
            return uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE,
                             "%s is set twice, to %s and to %s; leave out one of the two",
                             sets[i].name, sets[i].value, sets[index].value);
        }
    }
    return UAVS_OK;
}

/* Loads from the file, unless the spec has its text as a resource already. */
static enum uavs_status load(struct uavs_spec *spec, struct uavs_document *file,
                             const struct uavs_registry *registry, const struct uavs_override *sets,
                             size_t nsets, struct uavs_error *err)
{
    struct uavs_loader loader = {.spec = spec, .err = err};
    struct uavs_resource resource;
    spec->plugins = registry->plugins;
    UAVS_TRY(uavs_document_fetch(&loader, file, UAVS_NOWHERE, &resource));
    UAVS_TRY(uavs_library_load(spec, err));
    file->shown = uavs_shown_path(file->path);
    enum uavs_status status =
        uavs_xml_read(spec, file->shown, resource.bytes, resource.size, &spec->root, err);
    if (!spec->root) {
        return status;
    }
    if (uavs_check_format(spec->root, err) != UAVS_OK) {
        spec->root = NULL;
        return UAVS_EINPUT;
    }

    struct uavs_node *first = spec->root->children;
    spec->root->children = spec->root->last_child = NULL;
    status = uavs_first_failure(status, uavs_includes_splice(&loader, file, first));
    for (size_t i = 0; i < nsets; i++) {
        status = uavs_first_failure(status, check_set_once(sets, i, err));
        status = uavs_first_failure(status, uavs_spec_patch(spec, registry, sets[i], err));
    }
    return uavs_first_failure(status, uavs_side_files_read(&loader));
}

/* Gives the spec the package in `bytes`, and makes `file` its scenario. */
static enum uavs_status enter_package(struct uavs_spec *spec, struct uavs_document *file,
                                      const struct uavs_text *bytes, struct uavs_error *err)
{
    struct uavs_package *package = uavs_arena_alloc(&spec->arena, 1, sizeof *package);
    if (!package) {
        return uavs_no_memory(err);
    }
    UAVS_TRY(uavs_package_open(package, uavs_shown_path(file->path), bytes, &spec->arena, err));
    spec->package = package;
    file->path = package->scenario;
    return UAVS_OK;
}

enum uavs_status uavs_scenario_open(struct uavs_spec *spec, const char *path,
                                    const struct uavs_text *bytes,
                                    const struct uavs_registry *registry,
                                    const struct uavs_override *sets, size_t nsets,
                                    struct uavs_error *err)
{
    *spec = (struct uavs_spec){0};
    struct uavs_document file = {.path = uavs_arena_text(&spec->arena, path),
                                 .name = UAVS_SCENARIO_RESOURCE};
    if (!file.path) {
        return uavs_no_memory(err);
    }
    if (uavs_seems_archive(uavs_text_of(bytes), bytes->length)) {
        UAVS_TRY(enter_package(spec, &file, bytes, err));
    } else if (!uavs_spec_add_resource(spec, file.name, uavs_text_of(bytes), bytes->length)) {
        return uavs_no_memory(err);
    }
    uavs_document_identify(spec, &file);
    return load(spec, &file, registry, sets, nsets, err);
}

enum uavs_status uavs_scenario_load(struct uavs_spec *spec, const char *path,
                                    const struct uavs_registry *registry,
                                    const struct uavs_override *sets, size_t nsets,
                                    struct uavs_error *err)
{
    *spec = (struct uavs_spec){0};
    struct uavs_text bytes = {0};
    size_t most = uavs_seems_package(path) ? UAVS_MOST_ARCHIVE_BYTES : UAVS_MOST_FILE_BYTES;
    enum uavs_status status = uavs_file_read(path, most, UAVS_NOWHERE, &bytes, err);
    if (status == UAVS_OK) {
        status = uavs_scenario_open(spec, path, &bytes, registry, sets, nsets, err);
    }
    uavs_text_free(&bytes);
    return status;
}

enum uavs_status uavs_scenario_parse(struct uavs_spec *spec, const char *name, const char *xml,
                                     const struct uavs_registry *registry,
                                     const struct uavs_override *sets, size_t nsets,
                                     struct uavs_error *err)
{
    *spec = (struct uavs_spec){0};
    struct uavs_document file = {.path = uavs_arena_text(&spec->arena, name),
                                 .name = UAVS_SCENARIO_RESOURCE};
    if (!file.path || !uavs_spec_add_resource(spec, file.name, xml, strlen(xml))) {
        return uavs_no_memory(err);
    }
    return load(spec, &file, registry, sets, nsets, err);
}

enum uavs_status uavs_scenario_recall(struct uavs_spec *spec, const struct uavs_resource *resources,
                                      size_t nresources, const struct uavs_registry *registry,
                                      const struct uavs_override *sets, size_t nsets,
                                      struct uavs_error *err)
{
    *spec = (struct uavs_spec){0};
    for (size_t i = 0; i < nresources; i++) {
        if (!uavs_spec_add_resource(spec, resources[i].name, resources[i].bytes,
                                    resources[i].size)) {
            return uavs_no_memory(err);
        }
    }
    struct uavs_document file = {
        .path = UAVS_SCENARIO_RESOURCE, .name = UAVS_SCENARIO_RESOURCE, .is_recalled = true};
    return load(spec, &file, registry, sets, nsets, err);
}

bool uavs_seems_scenario(const char *path)
{
    static const char byte_order_mark_or_space[] = "\xef\xbb\xbf \t\r\n";
    const char *suffix = strrchr(path, '.');
    struct stat about;
    if (uavs_is_standard(path) || (suffix && strcasecmp(suffix, ".xml") == 0) ||
        (stat(path, &about) == 0 && S_ISFIFO(about.st_mode)) || uavs_seems_package(path)) {
        return true;
    }
    FILE *file = fopen(path, "rbe");
    if (!file) {
        return false;
    }
    int first;
    do {
        first = getc(file);
    } while (first > 0 && strchr(byte_order_mark_or_space, first));
    fclose(file);
    return first == '<';
}
