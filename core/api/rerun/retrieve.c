#include "api/rerun/retrieve.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

#include "base/file.h"
#include "scenarios/package/package.h"

static enum uavs_status unpack(struct uavs_rerun *rerun, const char **path,
                               struct uavs_file_note *note, struct uavs_scratch *scratch,
                               struct uavs_error *err)
{
    if (!uavs_scratch_open(scratch, *path) ||
        !uavs_write_all(scratch->fd, note->bytes, note->size)) {
        return uavs_scratch_failure(*path, err);
    }
    note->bytes = rerun->embeds ? note->bytes : NULL;
    *path = uavs_arena_text(&rerun->arena, scratch->path);
    return *path ? UAVS_OK : uavs_no_memory(err);
}

/* Gives the note the bytes of the package's file that has its size and digest, if there is one. */
static enum uavs_status search_package(struct uavs_rerun *rerun, const char *path,
                                       struct uavs_file_note *note, struct uavs_error *err)
{
    if (uavs_would_replace(path, rerun->output)) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(path),
                         "the output would replace this package; give -o another name");
    }
    struct uavs_text file = {0};
    struct uavs_package package = {0};
    enum uavs_status status =
        uavs_file_read(path, UAVS_MOST_ARCHIVE_BYTES, UAVS_NOWHERE, &file, err);
    if (status == UAVS_OK) {
        status = uavs_package_open(&package, path, &file, &rerun->arena, err);
    }
    uavs_text_free(&file);
    for (size_t i = 0; status == UAVS_OK && i < package.members.count; i++) {
        const struct uavs_resource *member = &package.members.items[i];
        if (member->size == note->size &&
            crc32_z(0, (const unsigned char *)member->bytes, member->size) == note->crc) {
            note->bytes = member->bytes;
        }
    }
    return status;
}

/* The name in one of the user's folders or, after those, beside the results. */
static const char *candidate(struct uavs_rerun *rerun, size_t index, const char *name)
{
    if (index < rerun->nfolders) {
        return uavs_arena_printf(&rerun->arena, "%s/%s", rerun->folders[index], name);
    }
    const char *source = rerun->results->source;
    int length = (int)(uavs_base_name(source) - source);
    return uavs_arena_printf(&rerun->arena, "%.*s%s", length ? length : 2, length ? source : "./",
                             name);
}

static enum uavs_status refuse(const struct uavs_rerun *rerun, const char *kind, const char *name,
                               const struct uavs_file_note *note, const char *impostor,
                               struct uavs_error *err)
{
    struct uavs_where at = UAVS_IN_FILE(rerun->results->source);
    if (!note->is_known) {
        return uavs_fail(err, UAVS_EINPUT, at,
                         "it has no digest of its %s, as when that came from a pipe; save it as "
                         "DIR/%s, and give --resources DIR",
                         kind, name);
    }
    if (impostor) {
        return uavs_fail(err, UAVS_EINPUT, at,
                         "%s is not the %s that it was made from, which has %" PRIu64 " bytes and "
                         "the digest %s; give --resources the folder of the original",
                         impostor, kind, note->size, uavs_file_digest(note).text);
    }
    return uavs_fail(err, UAVS_EINPUT, at,
                     "it needs the %s %s, which is not beside it%s; give --resources the folder "
                     "or the package that has it",
                     kind, name, rerun->nfolders ? " or in --resources" : "");
}

enum uavs_status uavs_retrieve(struct uavs_rerun *rerun, const char *kind, const char **path,
                               struct uavs_file_note *note, struct uavs_scratch *scratch,
                               struct uavs_error *err)
{
    for (size_t i = 0; i < rerun->nfolders && note->is_known && !note->bytes; i++) {
        const char *folder = rerun->folders[i];
        UAVS_TRY(uavs_seems_package(folder) ? search_package(rerun, folder, note, err) : UAVS_OK);
    }
    if (note->bytes) {
        return scratch ? unpack(rerun, path, note, scratch, err) : UAVS_OK;
    }
    /* Vehicles are named after their log, and the readers call standard input this. */
    const char *name = uavs_is_standard(*path) ? "stdin" : *path;
    const char *impostor = NULL;
    /* What no digest vouches for is taken only from a folder that the user names. */
    for (size_t i = 0; i < rerun->nfolders + note->is_known; i++) {
        struct stat about;
        struct uavs_file_note found;
        if (!(*path = candidate(rerun, i, name))) {
            return uavs_no_memory(err);
        }
        if (stat(*path, &about) != 0 || !S_ISREG(about.st_mode)) {
            continue;
        }
        UAVS_TRY(uavs_file_note(&found, *path, rerun->embeds ? &rerun->arena : NULL, err));
        if (note->is_known && (found.size != note->size || found.crc != note->crc)) {
            impostor = impostor ? impostor : *path;
            continue;
        }
        *note = found;
        return uavs_would_replace(*path, rerun->output)
                   ? uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(*path),
                               "the output would replace this %s; give -o another name", kind)
                   : UAVS_OK;
    }
    return refuse(rerun, kind, name, note, impostor, err);
}
