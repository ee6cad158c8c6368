/* Outputs that replace their target atomically. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"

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
    if (output->fd < 0 && spools) {
        uavs_error_add(err, false, UAVS_IN_FILE(uavs_temp_folder()),
                       "cannot make a temporary file there: %s; set $TMPDIR to a folder that can "
                       "be written",
                       strerror(errno));
        uavs_output_discard(output);
        return UAVS_EIO;
    }
    if (output->fd < 0) {
        return give_up(output, "write it", err);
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
