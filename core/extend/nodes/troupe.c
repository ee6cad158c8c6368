/* <node>, <role> and <file>. */
#include "extend/nodes/troupe.h"

#include <string.h>

#include "extend/nodes/folder.h"
#include "model/elements.h"
#include "model/escort.h"

enum { PATH, AS, FILE_FIELDS };

static const struct uavs_field file_fields[] = {
    [PATH] = {"path", "the file, relative to this one", .type = UAVS_TEXT, .required = true},
    [AS] = {"as",
            "its name at the node; by default its path, or the last part of one that leads out",
            .type = UAVS_TEXT},
};

static const char *name_at_node(const struct uavs_value *values)
{
    const char *path = values[PATH].text, *slash = strrchr(path, '/');
    if (values[AS].given) {
        return values[AS].text;
    }
    return slash && !uavs_is_inward_name(path) ? slash + 1 : path;
}

/* Whether two names are one, or one is a folder in the other. */
static bool clash(const char *a, const char *b)
{
    size_t shorter = strlen(a) < strlen(b) ? strlen(a) : strlen(b);
    return strncmp(a, b, shorter) == 0 && strchr("/", a[shorter]) && strchr("/", b[shorter]);
}

static enum uavs_status add_file(struct uavs_builder *builder, const struct uavs_node *node,
                                 struct uavs_actor *actor)
{
    struct uavs_value values[FILE_FIELDS];
    UAVS_TRY(UAVS_READ(builder, node, file_fields, values));
    if (!*values[PATH].text) {
        return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                         "<file> has an empty path; name a file");
    }
    const char *name = name_at_node(values);
    if (!uavs_is_inward_name(name)) {
        return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                         "\"%s\" is no name for a file inside a node's folder; give <file> an as "
                         "such as \"maps/site.json\"",
                         name);
    }
    for (size_t i = 0; i < actor->nfiles; i++) {
        if (clash(actor->files[i].name, name)) {
            return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                             "the role has %s already, and so no place for %s; give <file> another "
                             "as",
                             actor->files[i].name, name);
        }
    }
    const struct uavs_role_file *loaded = node->asset;
    if (!loaded) {
        return UAVS_EINPUT; /* Loading has said why. */
    }
    struct uavs_resource *file = UAVS_APPEND(builder->arena, actor->files, actor->nfiles);
    if (!file) {
        return uavs_no_memory(builder->err);
    }
    *file = (struct uavs_resource){name, loaded->stored.bytes, loaded->stored.size};
    return UAVS_OK;
}

static enum uavs_status add_files(struct uavs_builder *builder, const struct uavs_node *role,
                                  struct uavs_actor *actor)
{
    enum uavs_status status = UAVS_OK;
    UAVS_EACH_CHILD (child, role) {
        if (strcmp(child->name, uavs_file_element.name) == 0) {
            status = uavs_first_failure(status, add_file(builder, child, actor));
        }
    }
    return status;
}

/* So that a role is checked even if no node has it. */
static enum uavs_status build_role(struct uavs_builder *builder, const struct uavs_node *node)
{
    return add_files(builder, node, &(struct uavs_actor){0});
}

enum { ID, ROLE, ARGUMENTS, DELAY, NODE_FIELDS };

static const struct uavs_field node_fields[] = {
    [ID] = {"id", "the name that it joins by", .type = UAVS_ID, .required = true},
    [ROLE] = {"role", "whose files it is sent as it joins", .type = UAVS_REFERENCE,
              .choices = "role"},
    [ARGUMENTS] = {"arguments", "text that it is sent as it joins, such as \"gain=${gain}\"",
                   .type = UAVS_TEXT},
    [DELAY] = {"delay", "the simulated time that it takes to compute, added to each feed from it",
               .unit = "s", .fallback = "0s", .max = UAVS_LONGEST_TIME_S},
};

static enum uavs_status enlist(struct uavs_builder *builder, struct uavs_actor actor)
{
    struct uavs_outsiders *outsiders = &builder->model->outsiders;
    if (!outsiders->troupe) {
        *outsiders = (struct uavs_outsiders){
            actor.id, actor.where, uavs_arena_alloc(builder->arena, 1, sizeof *outsiders->troupe)};
    }
    struct uavs_troupe *troupe = outsiders->troupe;
    struct uavs_actor *place =
        troupe ? UAVS_APPEND(builder->arena, troupe->actors, troupe->nactors) : NULL;
    if (!place) {
        return uavs_no_memory(builder->err);
    }
    *place = actor;
    return UAVS_OK;
}

static enum uavs_status build_node(struct uavs_builder *builder, const struct uavs_node *node)
{
    struct uavs_value values[NODE_FIELDS];
    UAVS_TRY(UAVS_READ(builder, node, node_fields, values));
    struct uavs_actor actor = {values[ID].text, values[ARGUMENTS].text, node->where,
                               .delay_ns = uavs_ns(values[DELAY].number[0])};
    const struct uavs_node *role =
        values[ROLE].given ? uavs_spec_find(builder->spec, "role", values[ROLE].text) : NULL;
    enum uavs_status status = role ? add_files(builder, role, &actor) : UAVS_OK;
    return uavs_first_failure(status, enlist(builder, actor));
}

static enum uavs_status review_node(struct uavs_builder *builder, const struct uavs_node *node)
{
    (void)node;
    return builder->model->decision.every_ns > 0
               ? uavs_refuse_outsiders(
                     builder->model,
                     "its run cannot be forked for a <decision every>; remove one "
                     "of them",
                     builder->err)
               : UAVS_OK;
}

int uavs_troupe_find(const struct uavs_troupe *troupe, const char *id)
{
    for (size_t i = 0; troupe && i < troupe->nactors; i++) {
        if (strcmp(troupe->actors[i].id, id) == 0) {
            return (int)i;
        }
    }
    return -1;
}

const struct uavs_element uavs_node_element = {
    .name = "node",
    .help = "another process, which joins each run and keeps in lock-step with it",
    UAVS_FIELDS(node_fields),
    .top = true,
    .phase = UAVS_WORLDS,
    .build = build_node,
    .review = review_node,
};

static const struct uavs_field role_fields[] = {
    {"id", "its name", .type = UAVS_ID, .required = true},
};

const struct uavs_element uavs_role_element = {
    .name = "role",
    .help = "the files that a node is sent as it joins",
    UAVS_FIELDS(role_fields),
    .children = "file",
    .top = true,
    .phase = UAVS_WORLDS,
    .build = build_role,
};

const struct uavs_element uavs_file_element = {
    .name = "file",
    .help = "a file of a role, which is stored with the scenario",
    UAVS_FIELDS(file_fields),
};
