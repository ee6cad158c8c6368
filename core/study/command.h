/* Runs another program. No shell comes between, so every argument arrives as it is. */
#ifndef UAVS_STUDY_COMMAND_H
#define UAVS_STUDY_COMMAND_H

#include "base/error.h"
#include "base/memory.h"
#include "base/text.h"

/* A program on PATH, and its arguments. Start from the arena. Running out of memory sets `failed`.
 */
struct uavs_command_line {
    struct uavs_arena *arena;
    char **words;
    size_t count;
    bool failed;
};

void uavs_command_add(struct uavs_command_line *command, const char *format, ...) UAVS_PRINTF(2);

/* Appends it, quoted for a shell. */
void uavs_command_show(const struct uavs_command_line *command, struct uavs_text *text);

/* The texts are in the command's arena, and have no newline at their end. */
struct uavs_reply {
    bool succeeded;
    char *output, *complaint; /* standard output and standard error */
};

/* Waits for it, and gives 0 or an errno. It gets no input, and no variable that starts with one of
 * `withheld`, a list that ends in NULL. */
int uavs_command_run(const struct uavs_command_line *command, const char *const *withheld,
                     struct uavs_reply *reply);

#endif
