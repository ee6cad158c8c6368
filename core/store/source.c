/* From a path, a pipe or standard input to an open HDF5 file. */
#include "store/source.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "store/reader.h"

static const char signature[] = "\211HDF\r\n\032\n";
enum { SIGNATURE_BYTES = sizeof signature - 1 };

/* The rest of the signature is there to show damage, which is for the reader to report. */
bool uavs_seems_hdf5(int fd, off_t offset)
{
    char start[sizeof "\211HDF" - 1];
    return pread(fd, start, sizeof start, offset) == sizeof start &&
           memcmp(start, signature, sizeof start) == 0;
}

#define refuse(reader, err, ...) \
    uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE((reader)->source), __VA_ARGS__)

static enum uavs_status check_signature(const struct uavs_reader *reader, int fd,
                                        struct uavs_error *err)
{
    if (isatty(fd)) {
        return refuse(reader, err, "it is a terminal; name a result file, or pipe one in");
    }
    char start[SIGNATURE_BYTES];
    size_t length = 0;
    for (ssize_t got = 1; got != 0 && length < sizeof start;) {
        got = read(fd, start + length, sizeof start - length);
        if (got < 0 && errno != EINTR) {
            return refuse(reader, err, "cannot read it: %s", strerror(errno));
        }
        length += got > 0 ? (size_t)got : 0;
    }
    if (length == 0) {
        return refuse(reader, err, "it is empty; give what uavs-run or uavs-batch writes with -o");
    }
    if (memcmp(start, signature, length) != 0) {
        return refuse(reader, err,
                      "it is not a result file; give what uavs-run or uavs-batch writes with -o");
    }
    return UAVS_OK;
}

static enum uavs_status open_file(struct uavs_reader *reader, const char *path,
                                  struct uavs_error *err)
{
    hid_t access = uavs_hdf_start();
    reader->file = H5Fopen(path, H5F_ACC_RDONLY, access);
    uavs_hdf_close(access);
    if (reader->file < 0) {
        return refuse(reader, err,
                      "the file is truncated or damaged; copy it again, or run the study again");
    }
    return UAVS_OK;
}

/* HDF5 needs a file with a name. It is made only now that the stream has begun, so that little time
 * is left for a signal to leave it behind. */
static enum uavs_status open_spooled(struct uavs_reader *reader, int fd, struct uavs_error *err)
{
    struct uavs_output spool;
    UAVS_TRY(uavs_output_open(&spool, "-", err));
    enum uavs_status status;
    if (uavs_write_all(spool.fd, signature, SIGNATURE_BYTES) && uavs_copy_all(fd, spool.fd)) {
        status = open_file(reader, spool.temp_path, err);
    } else {
        status = uavs_scratch_failure(reader->source, err);
    }
    uavs_output_discard(&spool);
    return status;
}

enum uavs_status uavs_reader_open(struct uavs_reader *reader, const char *path,
                                  struct uavs_error *err)
{
    bool standard = uavs_is_standard(path);
    int fd = standard ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0) {
        return refuse(reader, err, "cannot read it: %s", strerror(errno));
    }
    enum uavs_status status = check_signature(reader, fd, err);
    /* A file that has been removed, such as a large here-document, has no name for HDF5. */
    struct stat about;
    bool named =
        !standard && fstat(fd, &about) == 0 && S_ISREG(about.st_mode) && about.st_nlink > 0;
    if (status == UAVS_OK && !named) {
        status = open_spooled(reader, fd, err);
    }
    /* First, so that HDF5 cannot lack a descriptor, which would look like damage. */
    if (!standard) {
        close(fd);
    }
    return status == UAVS_OK && named ? open_file(reader, path, err) : status;
}
