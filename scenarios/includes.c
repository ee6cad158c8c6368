/* Gathers the elements of a scenario's files, and of the built-in library, each into one tree. */
#include <stdlib.h>
#include <string.h>

#include "base/embedded.h"
#include "base/nearest.h"
#include "base/upgrade.h"
#include "scenarios/loader.h"
#include "scenarios/xml.h"

enum { DEEPEST_INCLUDE = 16, MOST_INCLUDES = 10000 };
enum { SCENARIO_VERSION = 1, DECIMAL = 10 };

static const struct uavs_field include_fields[] = {
    {"file", "a scenario file, relative to this one", .type = UAVS_TEXT, .required = true},
};

const struct uavs_element uavs_include_element = {
    .name = "include",
    .help = "stands for the elements of another scenario file",
    UAVS_FIELDS(include_fields),
    .top = true,
};

static void adopt(struct uavs_node *parent, struct uavs_node *child)
{
    child->parent = parent;
    child->next = NULL;
    *(parent->last_child ? &parent->last_child->next : &parent->children) = child;
    parent->last_child = child;
}

/* An <include> is gone from the tree before the rest is checked. */
static enum uavs_status check_include(const struct uavs_node *node, struct uavs_error *err)
{
    for (const struct uavs_attribute *given = node->attributes; given; given = given->next) {
        if (strcmp(given->name, "file") != 0) {
            struct uavs_nearest nearest = {.wanted = given->name};
            uavs_nearest_offer(&nearest, "file");
            return uavs_fail(err, UAVS_EINPUT, node->where, "<include> has no attribute \"%s\"; %s",
                             given->name, uavs_nearest_hint(&nearest));
        }
    }
    const char *written = uavs_node_text(node, "file");
    if (!written || !*written) {
        return uavs_fail(err, UAVS_EINPUT, node->where,
                         "<include> names no file; add file=\"...\"");
    }
    if (strstr(written, "${")) {
        return uavs_fail(err, UAVS_EINPUT, node->where,
                         "an <include> is read before any parameter is known; write the file's "
                         "name without ${...}");
    }
    if (node->children) {
        return uavs_fail(err, UAVS_EINPUT, node->children->where,
                         "<include> cannot hold <%s>; close it with />", node->children->name);
    }
    return UAVS_OK;
}

static enum uavs_status check_chain(const struct uavs_loader *loader,
                                    const struct uavs_document *file, struct uavs_where where)
{
    int depth = 0;
    for (const struct uavs_document *outer = file->includer; outer; outer = outer->includer) {
        if (uavs_document_is(outer, file)) {
            return uavs_fail(loader->err, UAVS_EINPUT, where,
                             "the includes form a cycle: %s leads back to %s; remove one of them",
                             file->includer->path, outer->path);
        }
        depth++;
    }
    if (depth > DEEPEST_INCLUDE || loader->nscenarios == UAVS_MOST_SCENARIO_FILES) {
        return uavs_fail(loader->err, UAVS_EINPUT, where,
                         "too many includes; the limits are %d files, nested %d deep",
                         UAVS_MOST_SCENARIO_FILES, DEEPEST_INCLUDE);
    }
    return UAVS_OK;
}

enum uavs_status uavs_check_format(const struct uavs_node *root, struct uavs_error *err)
{
    const char *version = uavs_node_text(root, "version");
    if (version && strtoul(version, NULL, DECIMAL) > SCENARIO_VERSION) {
        return uavs_fail(err, UAVS_EINPUT, root->where, UAVS_NEWER_FORMAT, version,
                         SCENARIO_VERSION);
    }
    return UAVS_OK;
}

/* The other attributes of an included <scenario>, such as its seed, are for running it alone. */
static enum uavs_status check_version(const struct uavs_loader *loader,
                                      const struct uavs_node *root)
{
    const char *ours = uavs_node_text(loader->spec->root, "version");
    const char *its = uavs_node_text(root, "version");
    if (ours && its && strcmp(ours, its) != 0) {
        return uavs_fail(loader->err, UAVS_EINPUT, root->where,
                         "version %s is included in a scenario of version %s; use one version", its,
                         ours);
    }
    return UAVS_OK;
}

static enum uavs_status include(struct uavs_loader *loader, const struct uavs_document *from,
                                const struct uavs_node *node)
{
    if (loader->nincludes++ >= MOST_INCLUDES) {
        return loader->nincludes > MOST_INCLUDES + 1
                   ? UAVS_EINPUT
                   : uavs_fail(loader->err, UAVS_EINPUT, node->where,
                               "the scenario has more than the limit of %d <include> elements; "
                               "name each file once",
                               MOST_INCLUDES);
    }
    UAVS_TRY(check_include(node, loader->err));
    const struct uavs_document *file =
        uavs_document_locate(loader, from, uavs_node_text(node, "file"));
    if (!file) {
        return uavs_no_memory(loader->err);
    }
    UAVS_TRY(check_chain(loader, file, node->where));
    for (size_t i = 0; i < loader->nscenarios; i++) {
        if (uavs_document_is(loader->scenarios[i], file)) {
            return UAVS_OK;
        }
    }
    if (file->is_recalled && !uavs_resource_find(loader->spec, file->name)) {
        return UAVS_OK; /* It was a second path to a file that is already included. */
    }
    struct uavs_resource resource;
    UAVS_TRY(uavs_document_fetch(loader, file, node->where, &resource));
    struct uavs_node *root;
    enum uavs_status status =
        uavs_xml_read(loader->spec, file->path, resource.bytes, resource.size, &root, loader->err);
    if (root) {
        UAVS_TRY(uavs_check_format(root, loader->err));
        status = uavs_first_failure(status, check_version(loader, root));
    }
    return uavs_first_failure(status,
                              uavs_includes_splice(loader, file, root ? root->children : NULL));
}

enum uavs_status uavs_includes_splice(struct uavs_loader *loader, const struct uavs_document *file,
                                      struct uavs_node *first)
{
    loader->scenarios[loader->nscenarios++] = file;
    enum uavs_status status = UAVS_OK;
    for (struct uavs_node *node = first, *next; node; node = next) {
        next = node->next;
        if (strcmp(node->name, uavs_include_element.name) == 0) {
            status = uavs_first_failure(status, include(loader, file, node));
        } else {
            adopt(loader->spec->root, node);
        }
    }
    return status;
}

enum uavs_status uavs_library_load(struct uavs_spec *spec, struct uavs_error *err)
{
    if (!(spec->library = uavs_node_add(spec, NULL, "scenario", UAVS_NOWHERE))) {
        return uavs_no_memory(err);
    }
    for (const struct uavs_embedded *file = uavs_embedded_files; file->name; file++) {
        if (strchr(file->name, '/')) {
            continue;
        }
        const char *shown = uavs_arena_printf(&spec->arena, "(library)/%s", file->name);
        if (!shown) {
            return uavs_no_memory(err);
        }
        struct uavs_node *root;
        UAVS_TRY(uavs_xml_read(spec, shown, file->bytes, file->size, &root, err));
        for (struct uavs_node *node = root->children, *next; node; node = next) {
            next = node->next;
            adopt(spec->library, node);
        }
    }
    return UAVS_OK;
}
