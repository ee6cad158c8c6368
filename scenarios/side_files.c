/* Reads the files that elements name: missions, radio traces, policies, scripts, roles and maps. */
#include <string.h>

#include "base/encoding.h"
#include "extend/lua/script.h"
#include "extend/nodes/troupe.h"
#include "extend/policy.h"
#include "scenarios/attach.h"
#include "scenarios/link_trace.h"
#include "scenarios/loader.h"
#include "scenarios/qgc_fence.h"
#include "store/bulk.h"

static const struct uavs_document *file_of(const struct uavs_loader *loader,
                                           const struct uavs_node *node)
{
    const struct uavs_document *from = loader->scenarios[0];
    for (size_t i = 1; i < loader->nscenarios; i++) {
        from = loader->scenarios[i]->shown == node->where.file ? loader->scenarios[i] : from;
    }
    return from;
}

/* Fetches the file that an attribute names, and gives its path. */
static enum uavs_status fetch_named(struct uavs_loader *loader, const struct uavs_node *node,
                                    const char *written, const char **path,
                                    struct uavs_resource *resource)
{
    struct uavs_document *file = uavs_document_locate(loader, file_of(loader, node), written);
    if (file && (file->is_map = uavs_names_map(node))) {
        file->name = uavs_arena_printf(&loader->spec->arena, UAVS_MAP_RESOURCE "%s", file->name);
    }
    if (!file || !file->name) {
        return uavs_no_memory(loader->err);
    }
    for (const struct uavs_attribute *given = node->attributes; given; given = given->next) {
        file->is_outside |= given->text == written && given->overridden && *written == '/';
    }
    *path = file->path;
    return uavs_document_fetch(loader, file, node->where, resource);
}

static enum uavs_status read_mission(struct uavs_loader *loader, struct uavs_node *node,
                                     struct uavs_attacher *attacher)
{
    struct uavs_attribute *written = uavs_node_attribute(node, "file");
    if (!written) {
        return UAVS_OK; /* for the validator to report */
    }
    if (node->children) {
        return uavs_fail(loader->err, UAVS_EINPUT, node->children->where,
                         "a <mission>'s steps come from its file; put <%s> after it",
                         node->children->name);
    }
    UAVS_TRY(uavs_spec_freeze(loader->spec, node, written, loader->err));
    const char *path;
    struct uavs_resource resource;
    UAVS_TRY(fetch_named(loader, node, written->text, &path, &resource));
    return uavs_mission_attach(attacher, node, path, &resource, loader->err);
}

/* Gives an attribute's final text, or NULL if it is absent or empty. */
static enum uavs_status settle(struct uavs_loader *loader, struct uavs_node *node, const char *name,
                               const char **text)
{
    struct uavs_attribute *attribute = uavs_node_attribute(node, name);
    UAVS_TRY(attribute ? uavs_spec_freeze(loader->spec, node, attribute, loader->err) : UAVS_OK);
    *text = attribute && *attribute->text ? attribute->text : NULL;
    return UAVS_OK;
}

static enum uavs_status read_link_trace(struct uavs_loader *loader, struct uavs_node *radio)
{
    const char *written, *sender, *path;
    UAVS_TRY(settle(loader, radio, "trace", &written));
    UAVS_TRY(settle(loader, radio, "trace-sender", &sender));
    if (!written) {
        return UAVS_OK;
    }
    if (radio->children) {
        return uavs_fail(loader->err, UAVS_EINPUT, radio->children->where,
                         "this <radio>'s readings come from its trace; remove <%s>, or the trace",
                         radio->children->name);
    }
    struct uavs_resource resource;
    UAVS_TRY(fetch_named(loader, radio, written, &path, &resource));
    enum uavs_status status =
        uavs_link_trace_attach(loader->spec, radio, sender, path, &resource, loader->err);
    if (status != UAVS_OK) {
        radio->children = radio->last_child = NULL;
    }
    return status;
}

static enum uavs_status read_policy(struct uavs_loader *loader, struct uavs_node *agent)
{
    const char *written, *path;
    struct uavs_resource resource;
    const struct uavs_policy *policy;
    UAVS_TRY(settle(loader, agent, "policy", &written));
    if (!written) {
        return UAVS_OK;
    }
    UAVS_TRY(fetch_named(loader, agent, written, &path, &resource));
    UAVS_TRY(uavs_policy_read(&resource, path, &loader->spec->arena, &policy, loader->err));
    agent->asset = policy;
    return UAVS_OK;
}

static enum uavs_status read_lua_file(struct uavs_loader *loader, const struct uavs_node *node,
                                      const char *written, struct uavs_lua_source *source)
{
    struct uavs_resource file;
    UAVS_TRY(fetch_named(loader, node, written, &source->path, &file));
    const char *text = uavs_decoded(&loader->spec->arena, file.bytes, file.size);
    const char *remedy = uavs_format_remedy(file.bytes, file.size, NULL);
    if (!text || remedy) {
        return uavs_fail(loader->err, UAVS_EINPUT, UAVS_IN_FILE(source->path),
                         "this is not Lua's source; %s",
                         remedy ? remedy : "give text, and no compiled code");
    }
    source->name = file.name;
    source->text = text + (*text == '#' ? strcspn(text, "\r\n") : 0);
    source->size = strlen(source->text);
    return UAVS_OK;
}

static enum uavs_status read_script(struct uavs_loader *loader, struct uavs_node *node)
{
    const struct uavs_lua_source *inside = node->asset;
    struct uavs_lua_source *source = uavs_arena_alloc(&loader->spec->arena, 1, sizeof *source);
    const char *written;
    node->asset = NULL;
    UAVS_TRY(source ? settle(loader, node, "src", &written) : uavs_no_memory(loader->err));
    if (!written == !inside) {
        return uavs_fail(loader->err, UAVS_EINPUT, node->where,
                         written ? "<script> has both src and Lua inside it; keep one"
                                 : "<script> has no Lua; add src=\"...\", or write it inside");
    }
    if (inside) {
        *source = *inside;
        source->name = file_of(loader, node)->name;
    } else {
        UAVS_TRY(read_lua_file(loader, node, written, source));
    }
    node->asset = source;
    return UAVS_OK;
}

static enum uavs_status read_map(struct uavs_loader *loader, struct uavs_node *node,
                                 struct uavs_mapper *mapper)
{
    const char *written, *path;
    struct uavs_resource resource;
    UAVS_TRY(settle(loader, node, "file", &written));
    if (!written) {
        return UAVS_OK;
    }
    UAVS_TRY(fetch_named(loader, node, written, &path, &resource));
    return (strcmp(node->name, "terrain") == 0 ? uavs_terrain_attach
            : strcmp(node->name, "buildings") == 0
                ? uavs_buildings_attach
                : uavs_fences_attach)(mapper, node, path, &resource);
}

static enum uavs_status read_role_file(struct uavs_loader *loader, struct uavs_node *node)
{
    const char *written;
    UAVS_TRY(settle(loader, node, "path", &written));
    struct uavs_role_file *file = uavs_arena_alloc(&loader->spec->arena, 1, sizeof *file);
    if (!written || !file) {
        return written ? uavs_no_memory(loader->err) : UAVS_OK;
    }
    UAVS_TRY(fetch_named(loader, node, written, &file->path, &file->stored));
    node->asset = file;
    return UAVS_OK;
}

/* After the missions, whose home may be the origin. */
static enum uavs_status read_maps(struct uavs_loader *loader, struct uavs_node *first)
{
    struct uavs_mapper mapper = {.spec = loader->spec, .err = loader->err};
    static const char *const elements[] = {"terrain", "buildings", "geofence"};
    enum uavs_status status = UAVS_OK;
    for (size_t i = 0; i < UAVS_COUNT(elements); i++) {
        for (struct uavs_node *node = first; node; node = node->next) {
            if (strcmp(node->name, elements[i]) == 0) {
                status = uavs_first_failure(status, read_map(loader, node, &mapper));
            }
        }
    }
    return status;
}

enum uavs_status uavs_side_files_read(struct uavs_loader *loader)
{
    struct uavs_node *root = loader->spec->root;
    struct uavs_node *first = root->children;
    struct uavs_attacher attacher = {.spec = loader->spec};
    enum uavs_status status = UAVS_OK;
    for (struct uavs_node *node = root; node; node = uavs_node_following(node, root)) {
        if (strcmp(node->name, uavs_mission_element.name) == 0) {
            status = uavs_first_failure(status, read_mission(loader, node, &attacher));
        } else if (strcmp(node->name, "file") == 0) {
            status = uavs_first_failure(status, read_role_file(loader, node));
        } else if (strcmp(node->name, "radio") == 0) {
            status = uavs_first_failure(status, read_link_trace(loader, node));
        } else if (strcmp(node->name, "agent") == 0) {
            status = uavs_first_failure(status, read_policy(loader, node));
        } else if (strcmp(node->name, uavs_script_element.name) == 0) {
            status = uavs_first_failure(status, read_script(loader, node));
        }
    }
    return uavs_first_failure(status, read_maps(loader, first));
}
