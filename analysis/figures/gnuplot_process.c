#include "analysis/figures/gnuplot_process.h"

#include <errno.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"

/* The environment, with the time zone fixed: it sets the length of the date in a PDF. */
static char **child_environment(void)
{
    size_t count = 0;
    while (environ[count]) {
        count++;
    }
    char **variables = calloc(count + 2, sizeof *variables);
    if (variables) {
        size_t kept = 0;
        variables[kept++] = "TZ=UTC0";
        for (size_t i = 0; i < count; i++) {
            if (strncmp(environ[i], "TZ=", strlen("TZ=")) != 0) {
                variables[kept++] = environ[i];
            }
        }
    }
    return variables;
}

enum { STREAMS = 3 }; /* standard input, output and error */

/* Gives 0 or an errno. */
static int run(char *const *arguments, const int streams[STREAMS], int *exit_status)
{
    posix_spawn_file_actions_t actions;
    int cause = posix_spawn_file_actions_init(&actions);
    if (cause != 0) {
        return cause;
    }
    for (int i = 0; cause == 0 && i < STREAMS; i++) {
        cause = posix_spawn_file_actions_adddup2(&actions, streams[i], i);
    }
    char **variables = child_environment();
    pid_t child = 0;
    if (cause == 0) {
        cause = variables ? posix_spawnp(&child, arguments[0], &actions, NULL, arguments, variables)
                          : ENOMEM;
    }
    free(variables);
    posix_spawn_file_actions_destroy(&actions);
    while (cause == 0 && waitpid(child, exit_status, 0) < 0) {
        cause = errno == EINTR ? 0 : errno;
    }
    return cause;
}

static int read_back(int fd, struct uavs_text *contents)
{
    char block[BUFSIZ];
    ssize_t got;
    while ((got = pread(fd, block, sizeof block, (off_t)contents->length)) > 0 &&
           !contents->failed) {
        uavs_text_bytes(contents, block, (size_t)got);
    }
    return got < 0 ? errno : contents->failed ? ENOMEM : 0;
}

/* The streams are files in memory, so that nothing blocks and nothing is left behind. */
static int exchange(char *const *arguments, const struct uavs_text *input, struct uavs_text *output,
                    struct uavs_text *complaints, int *exit_status)
{
    int streams[STREAMS];
    int cause = 0;
    for (int i = 0; i < STREAMS; i++) {
        streams[i] = memfd_create("gnuplot", MFD_CLOEXEC);
        cause = streams[i] < 0 ? errno : cause;
    }
    if (cause == 0 && (!uavs_write_all(streams[STDIN_FILENO], input->bytes, input->length) ||
                       lseek(streams[STDIN_FILENO], 0, SEEK_SET) != 0)) {
        cause = errno;
    }
    cause = cause ? cause : run(arguments, streams, exit_status);
    cause = cause ? cause : read_back(streams[STDOUT_FILENO], output);
    cause = cause ? cause : read_back(streams[STDERR_FILENO], complaints);
    for (int i = 0; i < STREAMS; i++) {
        if (streams[i] >= 0) {
            close(streams[i]);
        }
    }
    return cause;
}

int uavs_gnuplot_exchange(const struct uavs_text *script, struct uavs_text *image,
                          struct uavs_text *complaints, int *exit_status)
{
    /* Given a file's name, gnuplot stops at the first error. */
    char *arguments[] = {"gnuplot", "--default-settings", "/dev/stdin", NULL};
    return exchange(arguments, script, image, complaints, exit_status);
}

bool uavs_fonts_list(char *pattern, struct uavs_text *fonts)
{
    char *arguments[] = {"fc-list", pattern, "family", NULL};
    const struct uavs_text nothing = {0};
    struct uavs_text complaints = {0};
    int exit_status = 0;
    int cause = exchange(arguments, &nothing, fonts, &complaints, &exit_status);
    uavs_text_free(&complaints);
    return cause == 0 && exit_status == 0;
}
