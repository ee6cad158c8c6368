#include "extend/plugin/plugins.h"

#include <dlfcn.h>
#include <fenv.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <zlib.h>

#include "base/file.h"
#include "extend/plugin/guest.h"
#include "extend/plugin/object.h"
#include "store/provenance.h"

enum { MOST_BYTES = 1024 * 1024 * 1024, MOST_KINDS = 1024 };

struct loaded {
    struct uavs_plugin_note note;
    const struct uavs_plug_contents *contents;
};

static enum uavs_status inspect(struct uavs_plugins *plugins, struct uavs_plugin_note *note,
                                struct uavs_error *err)
{
    struct uavs_text file = {0};
    enum uavs_status status = uavs_file_read(note->path, MOST_BYTES, UAVS_NOWHERE, &file, err);
    if (status == UAVS_OK) {
        status = uavs_object_check(note->path, &file, err);
    }
    struct uavs_file_note sum = {
        .is_known = true,
        .crc = (uint32_t)crc32_z(0, (const unsigned char *)file.bytes, file.length)};
    uavs_text_free(&file);
    UAVS_TRY(status);
    note->digest = uavs_arena_text(&plugins->arena, uavs_file_digest(&sum).text);
    return note->digest ? UAVS_OK : uavs_no_memory(err);
}

static enum uavs_status link_in(struct uavs_plugins *plugins, struct loaded *loaded,
                                struct uavs_error *err)
{
    /* Without a slash, dlopen would search the system's folders. */
    const char *path = loaded->note.path;
    const char *here = uavs_arena_printf(&plugins->arena, "%s%s", *path == '/' ? "" : "./", path);
    if (!here) {
        return uavs_no_memory(err);
    }
    /* An object that was linked with -ffast-math changes the arithmetic of the whole process. */
    fenv_t arithmetic;
    fegetenv(&arithmetic);
    void *handle = dlopen(here, RTLD_NOW | RTLD_LOCAL);
    fesetenv(&arithmetic);
    if (handle) {
        plugins->handles[plugins->nhandles++] = handle;
        loaded->contents = dlsym(handle, UAVS_PLUGIN_SYMBOL);
    }
    return loaded->contents ? UAVS_OK
                            : uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(path),
                                        "cannot load the plug-in: %s; build it on this machine, "
                                        "with the libraries that it calls",
                                        dlerror());
}

static enum uavs_status check_contents(const struct loaded *loaded, struct uavs_error *err)
{
    const struct uavs_plug_contents *contents = loaded->contents;
    struct uavs_where at = UAVS_IN_FILE(loaded->note.path);
    if (contents->api_version > UAVS_API_VERSION) {
        return uavs_fail(err, UAVS_EINPUT, at,
                         "it was built with version %zu of uavs.h, and this uavs knows up to %d; "
                         "build it again with this one's header, or use a later uavs",
                         contents->api_version, UAVS_API_VERSION);
    }
    if (contents->api_version == 0 || !contents->kinds || contents->nkinds == 0 ||
        contents->nkinds > MOST_KINDS) {
        return uavs_fail(err, UAVS_EINPUT, at,
                         "it lists no kinds; give UAVS_PLUGIN an array of from 1 to %d",
                         MOST_KINDS);
    }
    if (!uavs_guest_is_name(contents->name)) {
        return uavs_fail(err, UAVS_EINPUT, at, "UAVS_PLUGIN has a bad name; " UAVS_GUEST_NAME_RULE);
    }
    return UAVS_OK;
}

static enum uavs_status load(struct uavs_plugins *plugins, const char *path, struct loaded *loaded,
                             struct uavs_error *err)
{
    struct stat about;
    if (uavs_is_standard(path) || (stat(path, &about) == 0 && S_ISFIFO(about.st_mode))) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE,
                         "a plug-in cannot come from standard input or a pipe; give its file");
    }
    if (!(loaded->note.path = uavs_arena_text(&plugins->arena, path))) {
        return uavs_no_memory(err);
    }
    UAVS_TRY(inspect(plugins, &loaded->note, err));
    UAVS_TRY(link_in(plugins, loaded, err));
    UAVS_TRY(check_contents(loaded, err));
    loaded->note.name = loaded->contents->name;
    return UAVS_OK;
}

static int by_name(const void *a, const void *b)
{
    const struct uavs_plugin_note *first = a, *second = b;
    int order = strcmp(first->name, second->name);
    return order ? order : strcmp(first->path, second->path);
}

/* The registry as it grows. */
struct roll {
    struct uavs_plugins *plugins;
    const struct uavs_kind **kinds;
    const char **origins; /* by kind: its file, or NULL for one of ours */
    struct uavs_plugin_note *notes;
};

static enum uavs_status enrol_kind(struct roll *roll, const struct loaded *loaded, size_t index,
                                   struct uavs_error *err)
{
    struct uavs_arena *arena = &roll->plugins->arena;
    struct uavs_registry *registry = &roll->plugins->registry;
    const char *path = loaded->note.path;
    struct uavs_guest_kind *guest = uavs_arena_alloc(arena, 1, sizeof *guest);
    if (!guest) {
        return uavs_no_memory(err);
    }
    UAVS_TRY(uavs_guest_adopt(guest, loaded->contents, index, path, arena, err));
    for (size_t i = 0; i < registry->nkinds; i++) {
        if (strcmp(roll->kinds[i]->name, guest->kind.name) == 0) {
            return uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(path),
                             "%s already has a kind \"%s\"; give this one another name",
                             roll->origins[i] ? roll->origins[i] : "uavs", guest->kind.name);
        }
    }
    roll->origins[registry->nkinds] = path;
    roll->kinds[registry->nkinds++] = &guest->kind;
    return UAVS_OK;
}

/* A file that is given twice counts once. */
static enum uavs_status enrol(struct roll *roll, const struct loaded *loaded,
                              struct uavs_error *err)
{
    struct uavs_registry *registry = &roll->plugins->registry;
    const struct uavs_plugin_note *note = &loaded->note;
    const struct uavs_plugin_note *twin = uavs_plugin_find(registry->plugins, note->name);
    if (twin) {
        return strcmp(twin->digest, note->digest) == 0
                   ? UAVS_OK
                   : uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(note->path),
                               "%s is also the plug-in \"%s\"; leave one out, or rename it in "
                               "UAVS_PLUGIN",
                               twin->path, note->name);
    }
    roll->notes[registry->plugins.count++] = *note;
    enum uavs_status status = UAVS_OK;
    for (size_t i = 0; i < loaded->contents->nkinds; i++) {
        status = uavs_first_failure(status, enrol_kind(roll, loaded, i, err));
    }
    return status;
}

static enum uavs_status enrol_all(struct uavs_plugins *plugins, const struct loaded *loaded,
                                  size_t count, struct uavs_error *err)
{
    struct uavs_registry *registry = &plugins->registry;
    size_t most = registry->nkinds;
    for (size_t i = 0; i < count; i++) {
        most += loaded[i].contents->nkinds;
    }
    struct roll roll = {plugins, uavs_arena_alloc(&plugins->arena, most, sizeof *roll.kinds),
                        uavs_arena_alloc(&plugins->arena, most, sizeof *roll.origins),
                        uavs_arena_alloc(&plugins->arena, count, sizeof *roll.notes)};
    if (!roll.kinds || !roll.origins || !roll.notes) {
        return uavs_no_memory(err);
    }
    memcpy(roll.kinds, registry->kinds, registry->nkinds * sizeof *roll.kinds);
    registry->kinds = roll.kinds;
    registry->plugins = (struct uavs_plugin_notes){roll.notes, 0};
    registry->finish = uavs_guests_settle;
    enum uavs_status status = UAVS_OK;
    for (size_t i = 0; i < count; i++) {
        status = uavs_first_failure(status, enrol(&roll, &loaded[i], err));
    }
    return status;
}

enum uavs_status uavs_plugins_open(struct uavs_plugins *plugins, const struct uavs_registry *stock,
                                   const char *const *paths, size_t npaths, struct uavs_error *err)
{
    *plugins = (struct uavs_plugins){.registry = *stock};
    if (npaths == 0) {
        return UAVS_OK;
    }
    struct loaded *loaded = uavs_arena_alloc(&plugins->arena, npaths, sizeof *loaded);
    plugins->handles = uavs_arena_alloc(&plugins->arena, npaths, sizeof *plugins->handles);
    if (!loaded || !plugins->handles) {
        return uavs_no_memory(err);
    }
    enum uavs_status status = UAVS_OK;
    for (size_t i = 0; i < npaths; i++) {
        status = uavs_first_failure(status, load(plugins, paths[i], &loaded[i], err));
    }
    UAVS_TRY(status);
    qsort(loaded, npaths, sizeof *loaded, by_name);
    return enrol_all(plugins, loaded, npaths, err);
}

void uavs_plugins_close(struct uavs_plugins *plugins)
{
    while (plugins->nhandles > 0) {
        dlclose(plugins->handles[--plugins->nhandles]);
    }
    uavs_arena_free(&plugins->arena);
    *plugins = (struct uavs_plugins){0};
}
