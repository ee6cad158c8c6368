/* A growing string, numbers as text, and lists of words. */
#ifndef UAVS_BASE_TEXT_H
#define UAVS_BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/decimal.h"

/* Start from {0}. Running out of memory sets `failed` and makes later additions do nothing, so one
 * check at the end is enough. It may hold any bytes, and a NUL always follows them. */
struct uavs_text {
    char *bytes;
    size_t length;
    size_t capacity;
    bool failed;
};

void uavs_text_bytes(struct uavs_text *text, const void *bytes, size_t length);
void uavs_text_add(struct uavs_text *text, const char *more);
void uavs_text_printf(struct uavs_text *text, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* The contents; never NULL. */
const char *uavs_text_of(const struct uavs_text *text);
void uavs_text_clear(struct uavs_text *text);
void uavs_text_free(struct uavs_text *text);

/* The fewest digits, from 15 up, that read back as the same double, without trailing zeros.
 * Returned by value, so that `uavs_digits(x).text` can be an argument. */
struct uavs_digits uavs_digits(double number);

/* Either may be NULL, which equals only NULL. */
bool uavs_same_text(const char *a, const char *b);

/* Turns control characters into spaces. Users' text that is quoted must neither break the line nor
 * drive the terminal. */
void uavs_blank_controls(char *text);

/* One word of a list that white space separates. Start from {.rest = list}. */
struct uavs_words {
    const char *rest;
    const char *word; /* not NUL-terminated */
    size_t length;
};
bool uavs_words_next(struct uavs_words *words);
bool uavs_words_is(const struct uavs_words *words, const char *name);

/* The place of `name` in the list, or -1; and the number of its words. A NULL list is empty. */
int uavs_words_find(const char *list, const char *name);
size_t uavs_words_count(const char *list);

/* The ending of a noun that is counted: "s", or "" for one. */
static inline const char *uavs_plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

#endif
