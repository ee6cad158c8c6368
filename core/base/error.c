#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "base/utf8.h"

static bool is_known(const struct uavs_error *err, struct uavs_where at, const char *text)
{
    for (size_t i = 0; i < err->count; i++) {
        const struct uavs_remark *old = &err->messages[i];
        if (old->line == at.line && uavs_same_text(old->file, at.file) &&
            !strcmp(old->text, text)) {
            return true;
        }
    }
    return false;
}

void uavs_error_add(struct uavs_error *err, bool warning, struct uavs_where at, const char *format,
                    ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    if (vasprintf(&text, format, arguments) < 0) {
        text = NULL;
    }
    va_end(arguments);
    if (text) {
        uavs_blank_controls(text);
        uavs_utf8_mend(text);
        if (is_known(err, at, text)) {
            free(text);
            return;
        }
    }

    *(warning ? &err->warnings : &err->errors) += 1;
    if (!err->messages) {
        err->messages = calloc(UAVS_MAX_MESSAGES, sizeof *err->messages);
    }
    if (!text || !err->messages || err->count == UAVS_MAX_MESSAGES) {
        free(text);
        return;
    }
    err->messages[err->count++] = (struct uavs_remark){
        .warning = warning,
        .file = at.file ? strdup(at.file) : NULL,
        .line = at.line,
        .text = text,
    };
}

void uavs_error_sort(struct uavs_error *err)
{
    struct uavs_remark *list = err->messages;
    for (size_t i = 1; i < err->count; i++) {
        struct uavs_remark moving = list[i];
        size_t place = i;
        for (size_t j = 0; j < i; j++) {
            if (uavs_same_text(list[j].file, moving.file)) {
                place = list[j].line > moving.line ? j : j + 1;
                if (place == j) {
                    break;
                }
            }
        }
        memmove(&list[place + 1], &list[place], (i - place) * sizeof *list);
        list[place] = moving;
    }
}

void uavs_error_rename(struct uavs_error *err, const char *copy, const char *original)
{
    for (size_t i = 0; copy && i < err->count; i++) {
        struct uavs_remark *message = &err->messages[i];
        char *name = uavs_same_text(message->file, copy) ? strdup(original) : NULL;
        if (name) {
            free(message->file);
            message->file = name;
        }
    }
}

void uavs_error_free(struct uavs_error *err)
{
    for (size_t i = 0; i < err->count; i++) {
        free(err->messages[i].file);
        free(err->messages[i].text);
    }
    free(err->messages);
    *err = (struct uavs_error){0};
}
