#include "store/provenance.h"

#include <inttypes.h>
#include <string.h>

#define PLAIN "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789%+,-./:=@_"

static void add_quoted(struct uavs_text *command, const char *text)
{
    if (*text && text[strspn(text, PLAIN)] == '\0') {
        uavs_text_add(command, text);
        return;
    }
    uavs_text_add(command, "'");
    for (; *text; text++) {
        if (*text == '\'') {
            uavs_text_add(command, "'\\''");
        } else {
            uavs_text_bytes(command, text, 1);
        }
    }
    uavs_text_add(command, "'");
}

static void add_set(struct uavs_text *command, const char *name, const char *value)
{
    uavs_text_add(command, " --set ");
    add_quoted(command, name);
    uavs_text_add(command, "=");
    add_quoted(command, value);
}

void uavs_rerun_command(struct uavs_text *command, const struct uavs_provenance *study,
                        const char *path, uint64_t run)
{
    bool looks_like_option = path[0] == '-' && path[1] != '\0';
    uavs_text_add(command, looks_like_option ? "uavs-run ./" : "uavs-run ");
    add_quoted(command, path);
    for (size_t i = 0; i < study->noverrides; i++) {
        add_set(command, study->overrides[i].name, study->overrides[i].value);
    }
    for (size_t i = 0; i < study->nswept; i++) {
        add_set(command, study->swept[i].name, study->swept[i].texts[run % study->ncells]);
    }
    uavs_text_printf(command, " --seed %" PRIu64 " --rep %" PRIu64, study->seed,
                     run / study->ncells);
}
