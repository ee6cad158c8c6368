#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BLOCK_BYTES = 64 * 1024, MEBIBYTE = 1024 * 1024 };

bool uavs_is_standard(const char *path)
{
    return path && strcmp(path, "-") == 0;
}

const char *uavs_input_name(const char *path)
{
    return uavs_is_standard(path) ? "standard input" : path;
}

static ssize_t read_some(int fd, void *bytes, size_t size)
{
    ssize_t got;
    do {
        got = read(fd, bytes, size);
    } while (got < 0 && errno == EINTR);
    return got;
}

enum uavs_status uavs_file_read(const char *path, size_t most_bytes, struct uavs_where named_at,
                                struct uavs_text *contents, struct uavs_error *err)
{
    int fd = uavs_is_standard(path) ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    struct stat about;
    bool is_sized = fd >= 0 && fstat(fd, &about) == 0 && S_ISREG(about.st_mode);
    ssize_t got = fd >= 0 ? 0 : -1;
    size_t total = is_sized && (size_t)about.st_size > most_bytes ? (size_t)about.st_size : 0;
    char block[BLOCK_BYTES];
    while (fd >= 0 && total <= most_bytes && (got = read_some(fd, block, sizeof block)) > 0) {
        uavs_text_bytes(contents, block, (size_t)got);
        total += (size_t)got;
    }
    int cause = errno;
    if (fd >= 0 && !uavs_is_standard(path)) {
        close(fd);
    }

    struct uavs_where at = named_at.file ? named_at : UAVS_IN_FILE(path);
    const char *name = named_at.file ? path : "it";
    if (got < 0) {
        return uavs_fail(err, UAVS_EIO, at, "cannot read %s: %s", name, strerror(cause));
    }
    if (total > most_bytes) {
        return uavs_fail(err, UAVS_EINPUT, at, "cannot read %s: larger than the limit of %zu MiB",
                         name, most_bytes / MEBIBYTE);
    }
    return contents->failed ? uavs_no_memory(err) : UAVS_OK;
}

bool uavs_is_folder(const char *path)
{
    struct stat about;
    return stat(path, &about) == 0 && S_ISDIR(about.st_mode);
}

static bool is_same(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

bool uavs_is_standard_output(const char *path)
{
    struct stat named, standard;
    return uavs_is_standard(path) ||
           (strcmp(path, "/dev/null") != 0 && stat(path, &named) == 0 &&
            fstat(STDOUT_FILENO, &standard) == 0 && is_same(&named, &standard));
}

bool uavs_would_replace(const char *input, const char *output)
{
    struct stat in, out;
    return output && !uavs_is_standard(output) && stat(output, &out) == 0 && S_ISREG(out.st_mode) &&
           (uavs_is_standard(input) ? fstat(STDIN_FILENO, &in) : stat(input, &in)) == 0 &&
           is_same(&in, &out);
}

/* With its last slash. */
static int folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash + 1 - path) : 0;
}

static bool stat_folder(const char *path, struct stat *about)
{
    char folder[PATH_MAX];
    return snprintf(folder, sizeof folder, "%.*s.", folder_length(path), path) < PATH_MAX &&
           stat(folder, about) == 0;
}

bool uavs_outputs_collide(const char *first, const char *second)
{
    if (uavs_is_standard(first) || access(first, F_OK) == 0) {
        return uavs_would_replace(first, second);
    }
    struct stat a, b;
    return strcmp(first + folder_length(first), second + folder_length(second)) == 0 &&
           stat_folder(first, &a) && stat_folder(second, &b) && is_same(&a, &b);
}

const char *uavs_temp_folder(void)
{
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}

int uavs_nameless_file(const char *beside)
{
    char *path;
    int length = beside ? asprintf(&path, "%.*s" UAVS_NAMELESS_PREFIX "XXXXXX",
                                   folder_length(beside), beside)
                        : asprintf(&path, "%s/" UAVS_NAMELESS_PREFIX "XXXXXX", uavs_temp_folder());
    if (length < 0) {
        return -1;
    }
    int fd = mkostemp(path, O_CLOEXEC);
    if (fd >= 0) {
        unlink(path);
    }
    free(path);
    return fd;
}

bool uavs_write_all(int fd, const void *bytes, size_t size)
{
    for (const char *next = bytes; size > 0;) {
        ssize_t written = write(fd, next, size);
        if (written < 0 && errno != EINTR) {
            return false;
        }
        if (written > 0) {
            next += written;
            size -= (size_t)written;
        }
    }
    return true;
}

bool uavs_copy_all(int from, int to)
{
    char block[BLOCK_BYTES];
    ssize_t got;
    while ((got = read_some(from, block, sizeof block)) > 0) {
        if (!uavs_write_all(to, block, (size_t)got)) {
            return false;
        }
    }
    return got == 0;
}

bool uavs_is_plain_name(const char *name)
{
    return *name && !strchr(name, '/') && strcmp(name, ".") != 0 && strcmp(name, "..") != 0;
}

bool uavs_scratch_open(struct uavs_scratch *scratch, const char *name)
{
    *scratch = (struct uavs_scratch){.fd = -1};
    char *path;
    errno = EINVAL;
    if (!uavs_is_plain_name(name) ||
        asprintf(&path, "%s/uavs-XXXXXX/%s", uavs_temp_folder(), name) < 0) {
        return false;
    }
    char *slash = strrchr(path, '/');
    *slash = '\0';
    if (!mkdtemp(path)) {
        free(path);
        return false;
    }
    *slash = '/';
    scratch->path = path;
    scratch->fd = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    return scratch->fd >= 0;
}

void uavs_scratch_remove(struct uavs_scratch *scratch)
{
    if (!scratch->path) {
        return;
    }
    if (scratch->fd >= 0) {
        close(scratch->fd);
        unlink(scratch->path);
    }
    *strrchr(scratch->path, '/') = '\0';
    rmdir(scratch->path);
    free(scratch->path);
    *scratch = (struct uavs_scratch){.fd = -1};
}

enum uavs_status uavs_scratch_failure(const char *source, struct uavs_error *err)
{
    return uavs_fail(err, UAVS_EIO, UAVS_IN_FILE(source),
                     "cannot copy it to %s: %s; set TMPDIR to a folder with room",
                     uavs_temp_folder(), strerror(errno));
}
