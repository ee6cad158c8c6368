#include "store/provenance.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

#include "base/file.h"

enum { BUFFER_BYTES = 64 * 1024 };

/* Copies to `bytes` too, unless that is NULL. A file that grows is noted as far as `size`. */
static bool add_up(struct uavs_file_note *note, FILE *file, uint64_t size, char *bytes)
{
    unsigned char buffer[BUFFER_BYTES];
    while (note->size < size && !feof(file) && !ferror(file)) {
        uint64_t left = size - note->size;
        size_t length = fread(buffer, 1, left < sizeof buffer ? left : sizeof buffer, file);
        note->crc = (uint32_t)crc32_z(note->crc, buffer, length);
        if (bytes) {
            memcpy(bytes + note->size, buffer, length);
        }
        note->size += length;
    }
    return !ferror(file);
}

enum uavs_status uavs_file_note(struct uavs_file_note *note, const char *path,
                                struct uavs_arena *embed_in, struct uavs_error *err)
{
    *note = (struct uavs_file_note){0};
    struct stat about;
    bool standard = uavs_is_standard(path);
    if (standard || stat(path, &about) != 0 || !S_ISREG(about.st_mode)) {
        return embed_in
                   ? uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(standard ? "standard input" : path),
                               "--embed all cannot store a stream; save it as a file first")
                   : UAVS_OK;
    }
    char *bytes = embed_in ? uavs_arena_alloc(embed_in, (size_t)about.st_size + 1, 1) : NULL;
    if (embed_in && !bytes) {
        return uavs_no_memory(err);
    }
    FILE *file = fopen(path, "rbe");
    note->bytes = bytes;
    note->is_known = file && add_up(note, file, (uint64_t)about.st_size, bytes);
    int cause = errno;
    if (file) {
        fclose(file);
    }
    return note->is_known ? UAVS_OK
                          : uavs_fail(err, UAVS_EIO, UAVS_IN_FILE(path), "cannot read it: %s",
                                      strerror(cause));
}

struct uavs_digest uavs_file_digest(const struct uavs_file_note *note)
{
    struct uavs_digest digest = {""};
    if (note->is_known) {
        snprintf(digest.text, sizeof digest.text, "crc32:%08" PRIx32, note->crc);
    }
    return digest;
}

bool uavs_stores_record(const struct uavs_provenance *study, const struct uavs_record_type *type)
{
    if (type->measured) {
        return study->has_timing;
    }
    return study->has_all_records || uavs_words_find("scores decisions", type->name) >= 0;
}

bool uavs_misses_criterion(const struct uavs_layout *layout, const struct uavs_outcome *outcome)
{
    const char *criterion = layout->judging.criterion;
    for (size_t i = 0; criterion && i < layout->ncolumns; i++) {
        if (strcmp(layout->columns[i].name, criterion) == 0) {
            return outcome->values[i] == 0;
        }
    }
    return false;
}

const char *uavs_base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}
