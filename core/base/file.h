/* Whole files in, and outputs that replace their target atomically. "-" is the standard stream. */
#ifndef UAVS_BASE_FILE_H
#define UAVS_BASE_FILE_H

#include "base/error.h"
#include "base/text.h"

/* Whether a path, which may be NULL, stands for the standard stream. */
bool uavs_is_standard(const char *path);

/* What messages call an input: its path, or "standard input". */
const char *uavs_input_name(const char *path);

/* Appends the file to `contents`. `named_at` is where the user named it, for the error. */
enum uavs_status uavs_file_read(const char *path, size_t most_bytes, struct uavs_where named_at,
                                struct uavs_text *contents, struct uavs_error *err);

/* Whether writing `output`, which may be NULL, would replace the regular file `input`. */
bool uavs_would_replace(const char *input, const char *output);

/* Whether two outputs, which need not exist yet, would replace one another. */
bool uavs_outputs_collide(const char *first, const char *second);

/* Whether writing there writes to standard output, as /dev/stdout does. */
bool uavs_is_standard_output(const char *path);

bool uavs_is_folder(const char *path);

/* $TMPDIR, or /tmp. */
const char *uavs_temp_folder(void);

#define UAVS_NAMELESS_PREFIX ".uavs-" /* for an instant */

/* Makes a file with no name in the folder of the path `beside`, or in $TMPDIR if that is NULL.
 * Gives -1 and errno on failure. */
int uavs_nameless_file(const char *beside);

/* A file being written under a temporary name. The caller writes through `fd` or by `temp_path`,
 * and then calls exactly one of commit and discard. Until the commit the target is untouched.
 *
 * A regular file, also behind a symbolic link, is replaced by renaming and keeps its permissions.
 * One that is read-only is refused.
 * Standard output, a pipe or a device is spooled through $TMPDIR and copied at the commit. */
struct uavs_output {
    const char *path; /* as the user gave it; not copied */
    char *target;     /* what the rename replaces; NULL when spooling */
    char *temp_path;
    unsigned mode;
    int fd;
};

/* Finds the target, and makes no file. Discard the output. */
enum uavs_status uavs_output_aim(struct uavs_output *output, const char *path,
                                 struct uavs_error *err);

/* Gives the error that opening it would, as far as that shows without making a file. */
enum uavs_status uavs_output_check(const char *path, struct uavs_error *err);

/* Opens it under a temporary name of the caller's, unless that is NULL. */
enum uavs_status uavs_output_open_as(struct uavs_output *output, const char *path,
                                     const char *temp_path, struct uavs_error *err);

enum uavs_status uavs_output_open(struct uavs_output *output, const char *path,
                                  struct uavs_error *err);
enum uavs_status uavs_output_commit(struct uavs_output *output, struct uavs_error *err);
void uavs_output_discard(struct uavs_output *output);

/* Replaces `path` by `size` bytes. */
enum uavs_status uavs_file_write(const char *path, const void *bytes, size_t size,
                                 struct uavs_error *err);

/* A file in a new folder of its own under $TMPDIR, for a reader that goes by a file's name. */
struct uavs_scratch {
    char *path; /* NULL while there is none */
    int fd;
};

/* Whether a name stays within its folder: it has no slash, and is not "", "." or "..". */
bool uavs_is_plain_name(const char *name);

/* Makes the file, empty. False with errno set on failure, as for a name that is not plain. Remove
 * it either way. */
bool uavs_scratch_open(struct uavs_scratch *scratch, const char *name);
void uavs_scratch_remove(struct uavs_scratch *scratch);

/* The error, from errno, for a copy of `source` that did not get there. */
enum uavs_status uavs_scratch_failure(const char *source, struct uavs_error *err);

/* write() and a copy to the end of `from`, both complete or false with errno set. */
bool uavs_write_all(int fd, const void *bytes, size_t size);
bool uavs_copy_all(int from, int to);

#endif
