#include "store/provenance.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

enum { BUFFER_BYTES = 64 * 1024 };

static bool add_up(struct uavs_log_note *note, FILE *file)
{
    unsigned char buffer[BUFFER_BYTES];
    while (!feof(file) && !ferror(file)) {
        size_t length = fread(buffer, 1, sizeof buffer, file);
        note->crc = (uint32_t)crc32_z(note->crc, buffer, length);
        note->size += length;
    }
    return !ferror(file);
}

enum uavs_status uavs_log_note(struct uavs_log_note *note, struct uavs_log log,
                               struct uavs_error *err)
{
    *note = (struct uavs_log_note){.log = log};
    struct stat about;
    if (strcmp(log.path, "-") == 0 || stat(log.path, &about) != 0 || !S_ISREG(about.st_mode)) {
        return UAVS_OK;
    }
    FILE *file = fopen(log.path, "rbe");
    note->is_known = file && add_up(note, file);
    int cause = errno;
    if (file) {
        fclose(file);
    }
    return note->is_known ? UAVS_OK
                          : uavs_fail(err, UAVS_EIO, UAVS_IN_FILE(log.path), "cannot read it: %s",
                                      strerror(cause));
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
