/* Reads the tokens of a source that is known to compile.
 *
 * Two operators are not repeatable: ^ calls the C library's pow, and # of a table with holes
 * depends on the table's layout. Neither can be overloaded for numbers or plain tables, but ^ can
 * be for booleans. So `a ^ b` becomes `a ^false^ b`, and `#t` becomes `true^t`. As ^ groups from
 * the right and binds as tightly as anything, these need no parentheses. maths.c has the
 * metamethod. */
#include <stdlib.h>

#include "extend/lua/machine.h"

#define DIGITS "0123456789"
#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_" DIGITS

/* An empty one ends the source. Start from {.at = text, .end = its end}. */
struct token {
    const char *at, *end;
    size_t length;
};

/* The end of the long bracket that opens here, such as [==[ ... ]==], or NULL if none does. */
static const char *skip_long(const char *at, const char *end)
{
    size_t level = *at == '[' ? strspn(at + 1, "=") : 0;
    if (*at != '[' || at[level + 1] != '[') {
        return NULL;
    }
    for (at += level + 2; at < end; at++) {
        if (*at == ']' && strspn(at + 1, "=") == level && at[level + 1] == ']') {
            return at + level + 2;
        }
    }
    return end;
}

static const char *skip_blank(const char *at, const char *end)
{
    while (at += strspn(at, " \t\r\n\f\v"), at[0] == '-' && at[1] == '-') {
        const char *after = skip_long(at + 2, end);
        while (!after && at < end && *at != '\n' && *at != '\r') {
            at++;
        }
        at = after ? after : at;
    }
    return at;
}

static const char *skip_token(const char *at, const char *end)
{
    const char *after = skip_long(at, end);
    if (after || at == end) {
        return after ? after : end;
    }
    if (*at == '"' || *at == '\'') {
        for (after = at + 1; after < end && *after != *at;) {
            after += *after == '\\' ? 2 : 1;
        }
        return after < end ? after + 1 : end;
    }
    size_t length = strspn(at, *at == '.'           ? "."
                               : strspn(at, DIGITS) ? NAME_CHARACTERS "."
                                                    : NAME_CHARACTERS);
    bool is_double = at[0] == at[1] && (*at == '=' || *at == ':');
    return at + (length ? length : is_double ? 2 : 1);
}

static struct token following(struct token token)
{
    token.at = skip_blank(token.at + token.length, token.end);
    token.length = (size_t)(skip_token(token.at, token.end) - token.at);
    return token;
}

static bool is(struct token token, const char *text)
{
    return token.length == strlen(text) && memcmp(token.at, text, token.length) == 0;
}

/* Lua squares by multiplying. */
static bool is_square(struct token caret)
{
    struct token exponent = following(caret);
    return is(exponent, "2") && !is(following(exponent), "^");
}

void uavs_lua_rewrite(struct uavs_text *out, const char *text, size_t size)
{
    struct token token = {text, text + size, 0};
    while ((token = following(token)).length > 0) {
        if (is(token, "#") || (is(token, "^") && !is_square(token))) {
            uavs_text_bytes(out, text, (size_t)(token.at - text));
            uavs_text_add(out, is(token, "#") ? " true^" : "^false^");
            text = token.at + 1;
        }
    }
    uavs_text_bytes(out, text, (size_t)(token.end - text));
}

/* To Lua, a CR and an LF in either order are one break. */
static int count_lines(const char *from, const char *to)
{
    int count = 0;
    for (; from < to; from++) {
        if (*from == '\n' || *from == '\r') {
            count++;
            from += from[1] == (*from == '\n' ? '\r' : '\n');
        }
    }
    return count;
}

static void note(lua_State *lua, const char *prefix, struct token name, lua_Integer line)
{
    lua_pushstring(lua, prefix);
    lua_pushlstring(lua, name.at, name.length);
    lua_concat(lua, 2);
    luaL_getsubtable(lua, -2, lua_tostring(lua, -1));
    lua_pushinteger(lua, line);
    lua_rawseti(lua, -2, (lua_Integer)lua_rawlen(lua, -2) + 1);
    lua_pop(lua, 2);
}

/* Whether a library's table, or that of the globals, may be passed on here. */
static bool lets_out(struct token before, struct token token, struct token after)
{
    struct uavs_words libraries = {.rest = UAVS_LUA_LIBRARIES};
    bool is_library = false;
    while (!is_library && uavs_words_next(&libraries)) {
        is_library =
            libraries.length == token.length && !memcmp(libraries.word, token.at, token.length);
    }
    return is_library ? !is(after, ".") || is(before, "function")
                      : is(token, "_G") || is(token, "_ENV");
}

/* Each name has a list of lines. Where it is only a function's or stands before a comma, as it may
 * in a list that is assigned to, the line is negative. */
static void note_assignments(lua_State *lua, const struct uavs_lua_chunk *chunk)
{
    const char *text = chunk->source->text;
    struct token before = {text, text + chunk->source->size, 0}, token = following(before);
    for (lua_Integer line = chunk->line_zero + chunk->source->lines_above + 1; token.length > 0;) {
        struct token after = following(token);
        line += count_lines(before.at, token.at);
        bool may_be_set = is(after, "=") || is(after, ",") || is(before, "function");
        if (may_be_set && !strchr(DIGITS "\"'[", *token.at) && !is(before, "local")) {
            note(lua, is(before, ".") ? "." : "", token, is(after, "=") ? line : -line);
        }
        if (lets_out(before, token, after)) {
            note(lua, "&", token, line);
        }
        before = token;
        token = after;
    }
}

void uavs_lua_push_assignments(lua_State *lua, const struct uavs_script *script)
{
    lua_rawgeti(lua, LUA_REGISTRYINDEX, UAVS_LUA_REQUIRED);
    lua_newtable(lua);
    note_assignments(lua, &script->chunks[0]);
    for (size_t i = 1; i < script->nchunks; i++) {
        bool has_run = lua_getfield(lua, -2, script->chunks[i].id) != LUA_TNIL;
        lua_pop(lua, 1);
        if (has_run) {
            note_assignments(lua, &script->chunks[i]);
        }
    }
    lua_remove(lua, -2);
}

int uavs_lua_assignment(lua_State *lua, int assignments, const char *name, int first, int last)
{
    int top = lua_gettop(lua), likeliest = 0;
    bool has_any = lua_getfield(lua, assignments, name) == LUA_TTABLE;
    for (lua_Integer i = 1; has_any && likeliest <= 0 && lua_rawgeti(lua, -1, i); i++) {
        int line = (int)lua_tointeger(lua, -1);
        likeliest = abs(line) >= first && abs(line) <= last ? line : likeliest;
        lua_pop(lua, 1);
    }
    lua_settop(lua, top);
    return abs(likeliest);
}

int uavs_lua_unused_local(const struct uavs_lua_source *source, const char *name)
{
    struct token token = {source->text, source->text + source->size, 0};
    struct token first = token, second = token;
    int line = 0;
    while ((token = following(token)).length > 0) {
        if (is(token, name)) {
            if (line || !is(first, "local") || !is(second, "function")) {
                return 0;
            }
            line = source->lines_above + 1 + count_lines(source->text, token.at);
        }
        first = second;
        second = token;
    }
    return line;
}
