#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/encoding.h"
#include "base/nearest.h"
#include "base/upgrade.h"
#include "scenarios/package/names.h"
#include "scenarios/package/package.h"

enum { DECIMAL = 10 };

static const char default_scenario[] = "scenario.xml";

bool uavs_seems_package(const char *path)
{
    struct stat about;
    FILE *file = stat(path, &about) == 0 && S_ISREG(about.st_mode) ? fopen(path, "rbe") : NULL;
    if (!file) {
        return false;
    }
    char head[UAVS_ARCHIVE_HEAD_BYTES];
    size_t size = fread(head, 1, sizeof head, file);
    fclose(file);
    return uavs_seems_archive(head, size);
}

/* No ".." is taken, even one that would stay inside, as other tools may unpack the same file. */
static bool stays_inside(const char *name)
{
    for (const char *dots = strstr(name, ".."); dots; dots = strstr(dots + 1, "..")) {
        if ((dots == name || dots[-1] == '/') && (dots[2] == '/' || dots[2] == '\0')) {
            return false;
        }
    }
    return *name != '/';
}

static enum uavs_status make_names_plain(struct uavs_package *package, struct uavs_arena *arena,
                                         struct uavs_error *err)
{
    struct uavs_members members = package->members;
    struct uavs_where at = UAVS_IN_FILE(package->path);
    for (size_t i = 0; i < members.count; i++) {
        struct uavs_resource *member = &members.items[i];
        if (!stays_inside(member->name)) {
            return uavs_fail(err, UAVS_EINPUT, at,
                             "its entry %s leads outside the package; use names that are relative "
                             "and have no \"..\", as uavs-scenario pack does",
                             member->name);
        }
        struct uavs_text plain = {0};
        uavs_plain_path(&plain, member->name);
        member->name = plain.failed ? NULL : uavs_arena_text(arena, uavs_text_of(&plain));
        uavs_text_free(&plain);
        if (!member->name) {
            return uavs_no_memory(err);
        }
    }
    uavs_members_sort(members);
    for (size_t i = 1; i < members.count; i++) {
        if (strcmp(members.items[i - 1].name, members.items[i].name) == 0) {
            return uavs_fail(err, UAVS_EINPUT, at,
                             "the package has %s twice; make it afresh, and do not append to it",
                             members.items[i].name);
        }
    }
    return UAVS_OK;
}

/* What follows `key` on its line of the manifest; `otherwise` if there is none. */
static const char *manifest_value(const struct uavs_resource *manifest, const char *key,
                                  const char *otherwise, struct uavs_arena *arena)
{
    for (const char *line = uavs_past_mark(manifest->bytes); *line;) {
        size_t length = strcspn(line, "\r\n");
        if (strncmp(line, key, strlen(key)) == 0) {
            while (length > strlen(key) && strchr(" \t", line[length - 1])) {
                length--;
            }
            return uavs_arena_bytes(arena, line + strlen(key), length - strlen(key));
        }
        line += length + strspn(line + length, "\r\n");
    }
    return otherwise;
}

/* The member `name` at the top or, as when a whole folder is archived, in just one folder there. */
static const struct uavs_resource *find_near_top(struct uavs_members members, const char *name)
{
    const struct uavs_resource *found = uavs_members_find(members, name);
    if (found) {
        return found;
    }
    for (size_t i = 0; i < members.count; i++) {
        const char *slash = strchr(members.items[i].name, '/');
        if (slash && strcmp(slash + 1, name) == 0) {
            if (found) {
                return NULL;
            }
            found = &members.items[i];
        }
    }
    return found;
}

static enum uavs_status choose_scenario(struct uavs_package *package,
                                        const struct uavs_resource *member,
                                        struct uavs_arena *arena, struct uavs_error *err)
{
    package->scenario = uavs_arena_printf(arena, "%s/%s", package->path, member->name);
    return package->scenario ? UAVS_OK : uavs_no_memory(err);
}

static enum uavs_status read_manifest(struct uavs_package *package,
                                      const struct uavs_resource *manifest,
                                      struct uavs_arena *arena, struct uavs_error *err)
{
    const char *format = manifest_value(manifest, "format ", "1", arena);
    const char *name = manifest_value(manifest, "scenario ", default_scenario, arena);
    int folder_length = (int)(strlen(manifest->name) - strlen(UAVS_MANIFEST));
    const char *own = uavs_arena_printf(arena, "%s/%s", package->path, manifest->name);
    const char *path = name ? uavs_arena_printf(arena, "%s/%.*s%s", package->path, folder_length,
                                                manifest->name, name)
                            : NULL;
    if (!format || !own || !path) {
        return uavs_no_memory(err);
    }
    if (strtoul(format, NULL, DECIMAL) > UAVS_PACKAGE_FORMAT) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(package->path), UAVS_NEWER_FORMAT, format,
                         UAVS_PACKAGE_FORMAT);
    }
    const struct uavs_resource *scenario;
    UAVS_TRY(uavs_package_find(package, path, UAVS_IN_FILE(own), &scenario, err));
    return choose_scenario(package, scenario, arena, err);
}

static enum uavs_status find_scenario(struct uavs_package *package, struct uavs_arena *arena,
                                      struct uavs_error *err)
{
    const struct uavs_resource *manifest = find_near_top(package->members, UAVS_MANIFEST);
    const struct uavs_resource *scenario = find_near_top(package->members, default_scenario);
    bool is_overruled =
        manifest && scenario && strchr(manifest->name, '/') && !strchr(scenario->name, '/');
    if (manifest && !is_overruled) {
        return read_manifest(package, manifest, arena, err);
    }
    return scenario ? choose_scenario(package, scenario, arena, err)
                    : uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(package->path),
                                "the archive has no %s at its top, or in just one folder there; "
                                "add a file " UAVS_MANIFEST
                                " with the line \"scenario PATH\", or use uavs-scenario pack",
                                default_scenario);
}

enum uavs_status uavs_package_open(struct uavs_package *package, const char *path,
                                   const struct uavs_text *file, struct uavs_arena *arena,
                                   struct uavs_error *err)
{
    *package = (struct uavs_package){.path = path};
    const char *compressor = uavs_other_compressor(uavs_text_of(file), file->length);
    if (compressor) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(path),
                         "it is compressed with %s, and a package is a tar, a gzipped tar or a "
                         "zip; undo that with %s -d",
                         compressor, compressor);
    }
    UAVS_TRY(
        uavs_archive_read(&package->members, path, uavs_text_of(file), file->length, arena, err));
    UAVS_TRY(make_names_plain(package, arena, err));
    return find_scenario(package, arena, err);
}

bool uavs_package_leads(const struct uavs_package *package, const char *path)
{
    size_t length = strlen(package->path);
    return strncmp(path, package->path, length) == 0 && path[length] == '/';
}

static enum uavs_status refuse_absent(const struct uavs_package *package, const char *name,
                                      struct uavs_where named_at, struct uavs_error *err)
{
    struct uavs_nearest nearest = {.wanted = name};
    for (size_t i = 0; i < package->members.count; i++) {
        if (strcmp(package->members.items[i].name, UAVS_MANIFEST) != 0) {
            uavs_nearest_offer(&nearest, package->members.items[i].name);
        }
    }
    return uavs_fail(err, UAVS_EINPUT, named_at, "the package has no %s; %s", name,
                     uavs_nearest_is_close(&nearest) ? uavs_nearest_hint(&nearest)
                                                     : "pack it again, with that file");
}

enum uavs_status uavs_package_find(const struct uavs_package *package, const char *path,
                                   struct uavs_where named_at, const struct uavs_resource **member,
                                   struct uavs_error *err)
{
    bool leads = uavs_package_leads(package, path);
    const char *name = leads ? path + strlen(package->path) + 1 : path;
    struct uavs_text plain = {0};
    enum uavs_status status = UAVS_OK;
    if (!leads || uavs_plain_path(&plain, name) > 0) {
        status = uavs_fail(err, UAVS_EINPUT, named_at,
                           "%s is outside the package, which can read only its own files; pack "
                           "the file with it, or unpack the package",
                           name);
    } else if (plain.failed) {
        status = uavs_no_memory(err);
    } else if (!(*member = uavs_members_find(package->members, uavs_text_of(&plain)))) {
        status = refuse_absent(package, uavs_text_of(&plain), named_at, err);
    }
    uavs_text_free(&plain);
    return status;
}
