#include "study/command.h"

#include <errno.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "store/provenance.h"

enum { STREAMS = 3 };

void uavs_command_add(struct uavs_command_line *command, const char *format, ...)
{
    char *word;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&word, format, arguments);
    va_end(arguments);
    if (length < 0) {
        command->failed = true;
        return;
    }
    char *kept = uavs_arena_text(command->arena, word);
    char **slot = kept ? UAVS_APPEND(command->arena, command->words, command->count) : NULL;
    if (slot) {
        *slot = kept;
    }
    command->failed |= !slot;
    free(word);
}

void uavs_command_show(const struct uavs_command_line *command, struct uavs_text *text)
{
    for (size_t i = 0; i < command->count; i++) {
        uavs_text_add(text, i ? " " : "");
        uavs_shell_word(text, command->words[i]);
    }
}

static bool starts_with_any(const char *text, const char *const *starts)
{
    while (*starts && strncmp(text, *starts, strlen(*starts)) != 0) {
        starts++;
    }
    return *starts != NULL;
}

static char **environment_without(const char *const *withheld, struct uavs_arena *arena)
{
    size_t count = 0;
    while (environ[count]) {
        count++;
    }
    char **kept = uavs_arena_alloc(arena, count + 1, sizeof *kept);
    for (size_t i = 0, nkept = 0; kept && i < count; i++) {
        if (!starts_with_any(environ[i], withheld)) {
            kept[nkept++] = environ[i];
        }
    }
    return kept;
}

static int spawn(const struct uavs_command_line *command, const char *const *withheld,
                 const int streams[STREAMS], pid_t *child)
{
    char **arguments = uavs_arena_alloc(command->arena, command->count + 1, sizeof *arguments);
    char **variables = environment_without(withheld, command->arena);
    posix_spawn_file_actions_t actions;
    if (command->failed || !arguments || !variables || posix_spawn_file_actions_init(&actions)) {
        return ENOMEM;
    }
    memcpy(arguments, command->words, command->count * sizeof *arguments);
    int cause = 0;
    for (int i = 0; !cause && i < STREAMS; i++) {
        cause = posix_spawn_file_actions_adddup2(&actions, streams[i], i);
    }
    cause = cause ? cause : posix_spawnp(child, *arguments, &actions, NULL, arguments, variables);
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

static char *read_back(int fd, struct uavs_arena *arena)
{
    off_t size = lseek(fd, 0, SEEK_END);
    char *text = size < 0 ? NULL : uavs_arena_alloc(arena, (size_t)size + 1, 1);
    if (!text || pread(fd, text, (size_t)size, 0) != size) {
        return NULL;
    }
    while (size > 0 && text[size - 1] == '\n') {
        text[--size] = '\0';
    }
    return text;
}

static int collect(pid_t child, const int streams[STREAMS], struct uavs_arena *arena,
                   struct uavs_reply *reply)
{
    int status;
    while (waitpid(child, &status, 0) < 0) {
        if (errno != EINTR) {
            return errno;
        }
    }
    *reply = (struct uavs_reply){status == 0, read_back(streams[STDOUT_FILENO], arena),
                                 read_back(streams[STDERR_FILENO], arena)};
    return reply->output && reply->complaint ? 0 : ENOMEM;
}

/* Its streams are files in memory, which unlike pipes never fill up. */
int uavs_command_run(const struct uavs_command_line *command, const char *const *withheld,
                     struct uavs_reply *reply)
{
    int streams[STREAMS];
    int cause = 0;
    for (int i = 0; i < STREAMS; i++) {
        streams[i] = memfd_create("uavs", MFD_CLOEXEC);
        cause = streams[i] < 0 ? errno : cause;
    }
    pid_t child = 0;
    *reply = (struct uavs_reply){0};
    cause = cause ? cause : spawn(command, withheld, streams, &child);
    cause = cause ? cause : collect(child, streams, command->arena, reply);
    for (int i = 0; i < STREAMS; i++) {
        if (streams[i] >= 0) {
            close(streams[i]);
        }
    }
    return cause;
}
