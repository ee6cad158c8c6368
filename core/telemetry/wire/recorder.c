#include "telemetry/wire/recorder.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"

struct uavs_recorder {
    const char *path; /* of the file that grows */
    struct uavs_output stand_in;
    int fd;
    int failure; /* an errno, or 0 */
    bool made, used;
    size_t held;
    uint8_t bytes[64 * 1024];
};

static bool holds_data(const char *path)
{
    struct stat about;
    return stat(path, &about) == 0 && S_ISREG(about.st_mode) && about.st_size > 0;
}

static enum uavs_status open_stand_in(struct uavs_recorder *recorder, struct uavs_error *err)
{
    UAVS_TRY(uavs_output_open(&recorder->stand_in, recorder->path, err));
    recorder->path = recorder->stand_in.temp_path;
    recorder->fd = recorder->stand_in.fd;
    recorder->stand_in.fd = -1; /* so that discarding it never removes a flight */
    recorder->made = true;
    return UAVS_OK;
}

static enum uavs_status open_file(struct uavs_recorder *recorder, enum uavs_old_recording old,
                                  struct uavs_error *err)
{
    const char *path = recorder->path;
    if (uavs_is_standard(path)) {
        recorder->fd = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    } else if ((recorder->fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666)) >= 0) {
        recorder->made = true;
    } else if (errno == EEXIST) {
        if (old == UAVS_REPLACE_OLD && holds_data(path)) {
            return open_stand_in(recorder, err);
        }
        if (old == UAVS_REFUSE_OLD && holds_data(path)) {
            return uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(path),
                             "it exists, and a flight cannot be recorded twice; remove it, or give "
                             "another name");
        }
        int how = old == UAVS_OVERWRITE_OLD ? O_TRUNC : O_APPEND;
        recorder->fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC | how, 0666);
    }
    return recorder->fd >= 0 ? UAVS_OK
                             : uavs_fail(err, UAVS_EIO, UAVS_IN_FILE(path),
                                         "cannot record to it: %s", strerror(errno));
}

enum uavs_status uavs_recorder_open(struct uavs_recorder **recorder, const char *path,
                                    enum uavs_old_recording old, struct uavs_error *err)
{
    *recorder = calloc(1, sizeof **recorder);
    if (!*recorder) {
        return uavs_no_memory(err);
    }
    (*recorder)->path = path;
    (*recorder)->stand_in.fd = -1;
    enum uavs_status status = open_file(*recorder, old, err);
    if (status != UAVS_OK) {
        free(*recorder);
        *recorder = NULL;
    }
    return status;
}

const char *uavs_recorder_stand_in(const struct uavs_recorder *recorder)
{
    return recorder->stand_in.temp_path;
}

void uavs_recorder_add(struct uavs_recorder *recorder, uint64_t unix_us, const uint8_t *frame,
                       size_t size)
{
    if (recorder->held + UAVS_TLOG_STAMP_BYTES + size > sizeof recorder->bytes) {
        uavs_recorder_flush(recorder);
    }
    uint8_t *record = recorder->bytes + recorder->held;
    uavs_tlog_put_stamp(record, unix_us);
    memcpy(record + UAVS_TLOG_STAMP_BYTES, frame, size);
    recorder->held += UAVS_TLOG_STAMP_BYTES + size;
    recorder->used = true;
}

bool uavs_recorder_flush(struct uavs_recorder *recorder)
{
    if (!recorder->failure && !uavs_write_all(recorder->fd, recorder->bytes, recorder->held)) {
        recorder->failure = errno;
    }
    recorder->held = 0;
    return !recorder->failure;
}

enum uavs_status uavs_recorder_close(struct uavs_recorder *recorder, struct uavs_error *err)
{
    if (!recorder) {
        return UAVS_OK;
    }
    bool replaces = recorder->stand_in.target && recorder->used;
    if (uavs_recorder_flush(recorder) && replaces && fsync(recorder->fd) != 0) {
        recorder->failure = errno;
    }
    if (close(recorder->fd) != 0 && !recorder->failure) {
        recorder->failure = errno;
    }
    if (recorder->made && !recorder->used) {
        unlink(recorder->path);
    }
    enum uavs_status status = UAVS_OK;
    if (recorder->failure) {
        status = uavs_fail(err, UAVS_EIO, UAVS_IN_FILE(recorder->path),
                           "the recording ends early: %s; what was written can be read",
                           strerror(recorder->failure));
    } else if (replaces && rename(recorder->path, recorder->stand_in.target) != 0) {
        status = uavs_fail(err, UAVS_EIO, UAVS_IN_FILE(recorder->path),
                           "the recording is whole, but cannot replace %s: %s; rename it yourself",
                           recorder->stand_in.path, strerror(errno));
    }
    uavs_output_discard(&recorder->stand_in);
    free(recorder);
    return status;
}
