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

bool uavs_would_replace(const char *input, const char *output)
{
    struct stat in, out;
    return output && !uavs_is_standard(output) && stat(output, &out) == 0 && S_ISREG(out.st_mode) &&
           (uavs_is_standard(input) ? fstat(STDIN_FILENO, &in) : stat(input, &in)) == 0 &&
           in.st_dev == out.st_dev && in.st_ino == out.st_ino;
}

const char *uavs_temp_folder(void)
{
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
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

static enum uavs_status give_up(struct uavs_output *output, const char *doing,
                                struct uavs_error *err)
{
    const char *name = uavs_is_standard(output->path) ? "standard output" : output->path;
    uavs_error_add(err, false, UAVS_IN_FILE(name), "cannot %s: %s", doing, strerror(errno));
    uavs_output_discard(output);
    return UAVS_EIO;
}

static mode_t new_file_mode(void)
{
    mode_t mask = umask(0);
    umask(mask);
    return DEFFILEMODE & ~mask;
}

/* With its last slash. */
static int folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash + 1 - path) : 0;
}

/* Where a new file goes: a symbolic link may lead to one that is not there yet. */
static char *follow_links(const char *path)
{
    char *at = strdup(path);
    char link[PATH_MAX];
    for (ssize_t length; at && (length = readlink(at, link, sizeof link)) > 0;) {
        char *next;
        bool made = asprintf(&next, "%.*s%.*s", *link == '/' ? 0 : folder_length(at), at,
                             (int)length, link) >= 0;
        free(at);
        at = made ? next : NULL;
    }
    return at;
}

struct folder_name {
    char text[PATH_MAX];
};

static struct folder_name folder_of(const char *path)
{
    struct folder_name folder;
    snprintf(folder.text, sizeof folder.text, "%.*s.", folder_length(path), path);
    return folder;
}

enum uavs_status uavs_output_aim(struct uavs_output *output, const char *path,
                                 struct uavs_error *err)
{
    *output = (struct uavs_output){.path = path, .fd = -1};
    struct stat old;
    bool exists = !uavs_is_standard(path) && stat(path, &old) == 0;
    if (*path == '\0' || (exists && S_ISDIR(old.st_mode))) {
        errno = exists ? EISDIR : ENOENT;
        return give_up(output, "write it", err);
    }
    if (!exists && !uavs_is_standard(path) && errno != ENOENT) {
        return give_up(output, "write it", err);
    }

    bool spools = uavs_is_standard(path) || (exists && !S_ISREG(old.st_mode));
    if (!spools && !(output->target = exists ? realpath(path, NULL) : follow_links(path))) {
        return give_up(output, "write it", err);
    }
    output->mode = exists ? old.st_mode & ACCESSPERMS : new_file_mode();
    return UAVS_OK;
}

/* A rename would replace a read-only file, which its owner meant to keep. */
static enum uavs_status aim_to_write(struct uavs_output *output, const char *path,
                                     struct uavs_error *err)
{
    UAVS_TRY(uavs_output_aim(output, path, err));
    bool allowed = !output->target || ((access(output->target, W_OK) == 0 || errno == ENOENT) &&
                                       access(folder_of(output->target).text, W_OK) == 0);
    return allowed ? UAVS_OK : give_up(output, "write it", err);
}

enum uavs_status uavs_output_check(const char *path, struct uavs_error *err)
{
    struct uavs_output output;
    UAVS_TRY(aim_to_write(&output, path, err));
    uavs_output_discard(&output);
    return UAVS_OK;
}

enum uavs_status uavs_output_open_as(struct uavs_output *output, const char *path,
                                     const char *temp_path, struct uavs_error *err)
{
    UAVS_TRY(aim_to_write(output, path, err));
    bool spools = !output->target;
    char *name;
    if (asprintf(&name, "%s%s",
                 temp_path ? temp_path
                 : spools  ? uavs_temp_folder()
                           : output->target,
                 temp_path ? ""
                 : spools  ? "/uavs-XXXXXX"
                           : ".part-XXXXXX") < 0) {
        return give_up(output, "write it", err);
    }
    output->temp_path = name;
    output->fd = temp_path ? open(name, O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRUSR | S_IWUSR)
                           : mkostemp(name, O_CLOEXEC);
    if (output->fd < 0) {
        return give_up(output, spools ? "make a temporary file in $TMPDIR" : "write it", err);
    }
    if (!spools) {
        /* Some file systems have no permissions to set, which is no reason to lose the work. */
        (void)fchmod(output->fd, output->mode);
    }
    return UAVS_OK;
}

enum uavs_status uavs_output_open(struct uavs_output *output, const char *path,
                                  struct uavs_error *err)
{
    return uavs_output_open_as(output, path, NULL, err);
}

static bool unspool(const struct uavs_output *output)
{
    bool standard = uavs_is_standard(output->path);
    unlink(output->temp_path); /* now, as a pipe may block, or end the process */
    int fd = standard ? STDOUT_FILENO : open(output->path, O_WRONLY | O_CLOEXEC);
    bool copied = fd >= 0 && lseek(output->fd, 0, SEEK_SET) == 0 && uavs_copy_all(output->fd, fd);
    if (fd >= 0 && !standard) {
        int cause = errno;
        close(fd);
        errno = cause;
    }
    return copied;
}

/* The new name reaches the disk before the caller removes what the file was made from. Not every
 * file system can promise that. */
static bool replace_target(const struct uavs_output *output)
{
    if (fsync(output->fd) != 0 || rename(output->temp_path, output->target) != 0) {
        return false;
    }
    int folder = open(folder_of(output->target).text, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
    return true;
}

enum uavs_status uavs_output_commit(struct uavs_output *output, struct uavs_error *err)
{
    bool done = output->target ? replace_target(output) : unspool(output);
    if (!done) {
        return give_up(output, "write it", err);
    }
    close(output->fd);
    output->fd = -1;
    uavs_output_discard(output);
    return UAVS_OK;
}

void uavs_output_discard(struct uavs_output *output)
{
    if (output->fd >= 0 && output->temp_path) {
        close(output->fd);
        unlink(output->temp_path);
    }
    free(output->temp_path);
    free(output->target);
    *output = (struct uavs_output){.fd = -1};
}

enum uavs_status uavs_file_write(const char *path, const void *bytes, size_t size,
                                 struct uavs_error *err)
{
    if (uavs_is_standard(path)) {
        struct uavs_output standard = {.path = path, .fd = -1};
        bool written = uavs_write_all(STDOUT_FILENO, bytes, size);
        return written ? UAVS_OK : give_up(&standard, "write it", err);
    }
    struct uavs_output output;
    UAVS_TRY(uavs_output_open(&output, path, err));
    if (!uavs_write_all(output.fd, bytes, size)) {
        return give_up(&output, "write it", err);
    }
    return uavs_output_commit(&output, err);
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
