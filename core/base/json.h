/* Users' JSON, through Jansson. That takes up to 250 bytes for a value of three, so values are
 * counted before they are made. */
#ifndef UAVS_BASE_JSON_H
#define UAVS_BASE_JSON_H

#include <jansson.h>

#include "base/error.h"

struct uavs_json_text {
    const char *path;
    const char *start;  /* with a NUL at its end */
    const char *remedy; /* for one that is malformed */
    size_t taken;       /* bytes */
};

/* Takes the next value, for json_decref. All its numbers are reals. Unless Jansson's `flags` say
 * otherwise, it must be an array or an object, and the last. */
enum uavs_status uavs_json_take(struct uavs_json_text *text, size_t flags, json_t **value,
                                struct uavs_error *err);

/* The next character that is not blank, which is a NUL at the end. */
char uavs_json_peek(struct uavs_json_text *text);

/* Takes that character if it is `mark`. */
bool uavs_json_skip(struct uavs_json_text *text, char mark);

/* The error for a flaw at the place that has been reached. */
enum uavs_status uavs_json_refuse(const struct uavs_json_text *text, const char *flaw,
                                  struct uavs_error *err);

#endif
