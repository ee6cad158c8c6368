#include "base/json.h"

#include <string.h>

enum { MOST_VALUES = 8000000, MOST_CONTAINERS = 1000000 };

static struct uavs_where here(const struct uavs_json_text *text)
{
    struct uavs_where where = {text->path, 1};
    for (size_t i = 0; i < text->taken; i++) {
        where.line += text->start[i] == '\n';
    }
    return where;
}

static enum uavs_status refuse_at(const struct uavs_json_text *text, struct uavs_where where,
                                  const char *flaw, struct uavs_error *err)
{
    return uavs_fail(err, UAVS_EINPUT, where, "malformed JSON: %s; %s", flaw, text->remedy);
}

enum uavs_status uavs_json_refuse(const struct uavs_json_text *text, const char *flaw,
                                  struct uavs_error *err)
{
    return refuse_at(text, here(text), flaw, err);
}

char uavs_json_peek(struct uavs_json_text *text)
{
    text->taken += strspn(text->start + text->taken, " \t\r\n");
    return text->start[text->taken];
}

bool uavs_json_skip(struct uavs_json_text *text, char mark)
{
    bool is_there = uavs_json_peek(text) == mark;
    text->taken += is_there;
    return is_there;
}

/* From a string's opening quote to its closing one, or to the last character of all. */
static const char *end_of_string(const char *at)
{
    while (at[1] && *++at != '"') {
        at += *at == '\\' && at[1];
    }
    return at;
}

/* Of the value that begins here. Each but the first in its container comes after a comma. */
static bool is_too_large(const char *at)
{
    size_t depth = 0, containers = 0, commas = 0;
    for (; *at && containers <= MOST_CONTAINERS && containers + commas <= MOST_VALUES; at++) {
        if (*at == '[' || *at == '{') {
            depth++;
            containers++;
        } else if (depth == 0 || ((*at == ']' || *at == '}') && --depth == 0)) {
            break;
        } else if (*at == '"') {
            at = end_of_string(at);
        } else {
            commas += *at == ',';
        }
    }
    return containers > MOST_CONTAINERS || containers + commas > MOST_VALUES;
}

enum uavs_status uavs_json_take(struct uavs_json_text *text, size_t flags, json_t **value,
                                struct uavs_error *err)
{
    *value = NULL;
    uavs_json_peek(text);
    if (is_too_large(text->start + text->taken)) {
        return uavs_fail(err, UAVS_EINPUT, here(text),
                         "the JSON that begins here is past the limit of %d values, or of %d "
                         "arrays and objects; split it, or simplify it",
                         MOST_VALUES, MOST_CONTAINERS);
    }
    json_error_t fault;
    *value = json_loads(text->start + text->taken, flags | JSON_DECODE_INT_AS_REAL, &fault);
    if (*value) {
        text->taken += (size_t)fault.position;
        return UAVS_OK;
    }
    if (!*fault.text) { /* Jansson says nothing when memory runs out. */
        return uavs_no_memory(err);
    }
    struct uavs_where where = here(text);
    where.line += fault.line > 1 ? fault.line - 1 : 0;
    return refuse_at(text, where, fault.text, err);
}
