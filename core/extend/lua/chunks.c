/* A script's own Lua and the libraries that it requires: compiling them, and finding their lines.
 */
#include <stdlib.h>

#include "base/nearest.h"
#include "extend/lua/machine.h"

enum { RAW_NAME_AT = 1, NAME_AT = sizeof UAVS_LUA_LABEL - 1 }; /* in a label */

int uavs_lua_line(const struct uavs_script *script, const lua_Debug *about, int line)
{
    const struct uavs_lua_chunk *chunk = &script->chunks[script->nchunks - 1];
    while (chunk > script->chunks && strcmp(chunk->label, about->source) != 0) {
        chunk--;
    }
    return chunk->line_zero + chunk->source->lines_above + line;
}

/* Steps over a message's "NAME:LINE: ", and gives the chunk of that name, or NULL. */
static const struct uavs_lua_chunk *take_place(const struct uavs_script *script, size_t name_at,
                                               const char **message, int *line)
{
    for (size_t i = 0; i < script->nchunks; i++) {
        const struct uavs_lua_chunk *chunk = &script->chunks[i];
        const char *name = chunk->label + name_at;
        size_t length = strlen(name);
        if (strncmp(*message, name, length) != 0 || (*message)[length] != ':') {
            continue;
        }
        char *rest;
        long number = strtol(*message + length + 1, &rest, 10);
        size_t above = name_at == NAME_AT ? (size_t)chunk->source->lines_above : 0;
        if (number > 0 && (size_t)number <= above + chunk->source->size + 1 &&
            strncmp(rest, ": ", 2) == 0) {
            *message = rest + 2;
            *line = (int)number;
            return chunk;
        }
    }
    return NULL;
}

int uavs_lua_settle_place(lua_State *lua)
{
    size_t length = 0;
    const char *whole = lua_type(lua, -1) == LUA_TSTRING ? lua_tolstring(lua, -1, &length) : "";
    const char *rest = whole;
    int line;
    const struct uavs_lua_chunk *chunk =
        take_place(uavs_machine_of(lua)->script, RAW_NAME_AT, &rest, &line);
    if (chunk) {
        lua_pushfstring(lua, "%s:%d: ", chunk->label + NAME_AT, chunk->source->lines_above + line);
        lua_pushlstring(lua, rest, length - (size_t)(rest - whole));
        lua_concat(lua, 2);
    }
    return 1;
}

int uavs_lua_skip_place(const struct uavs_script *script, const char **message)
{
    int line;
    const struct uavs_lua_chunk *chunk = take_place(script, RAW_NAME_AT, message, &line);
    if (chunk) {
        return chunk->line_zero + chunk->source->lines_above + line;
    }
    chunk = take_place(script, NAME_AT, message, &line);
    return chunk ? chunk->line_zero + line : 0;
}

const struct uavs_lua_source *uavs_lua_locate(const struct uavs_script *script, int *line)
{
    const struct uavs_lua_chunk *chunk = &script->chunks[script->nchunks - 1];
    while (chunk > script->chunks && *line <= chunk->line_zero) {
        chunk--;
    }
    *line -= chunk->line_zero;
    return chunk->source;
}

/* The words of a syntax error may name further lines, so this text has those of its file. */
static void raise_syntax_error(lua_State *lua, const struct uavs_lua_chunk *chunk)
{
    const struct uavs_lua_source *source = chunk->source;
    char label[LUA_IDSIZE];
    snprintf(label, sizeof label, "=%s", chunk->label + NAME_AT);
    struct uavs_text text = {0};
    for (int i = 0; i < source->lines_above; i++) {
        uavs_text_add(&text, "\n");
    }
    uavs_text_bytes(&text, source->text, source->size);
    if (!text.failed && luaL_loadbufferx(lua, text.bytes, text.length, label, "t") == LUA_OK) {
        lua_pop(lua, 1);
    }
    uavs_text_free(&text);
    lua_error(lua);
}

/* The source is tried first, so that errors quote the user's words. */
void uavs_lua_compile(lua_State *lua, const struct uavs_lua_chunk *chunk)
{
    const struct uavs_lua_source *source = chunk->source;
    if (source->text[0] == LUA_SIGNATURE[0]) {
        uavs_machine_fault(uavs_machine_of(lua), chunk->line_zero + 1,
                           "this is compiled code; give Lua's source");
        uavs_lua_halt(lua, "%s", uavs_machine_of(lua)->fault);
    }
    if (luaL_loadbufferx(lua, source->text, source->size, chunk->label, "t") != LUA_OK) {
        raise_syntax_error(lua, chunk);
    }
    lua_pop(lua, 1);
    struct uavs_text text = {0};
    uavs_lua_rewrite(&text, source->text, source->size);
    bool is_whole = !text.failed;
    int status = luaL_loadbufferx(lua, uavs_text_of(&text), text.length, chunk->label, "t");
    uavs_text_free(&text);
    if (!is_whole) {
        uavs_lua_halt(lua, "out of memory");
    }
    if (status != LUA_OK) {
        lua_error(lua);
    }
}

static const struct uavs_lua_chunk *find_library(lua_State *lua, const char *id)
{
    const struct uavs_script *script = uavs_machine_of(lua)->script;
    struct uavs_nearest nearest = {.wanted = id};
    for (size_t i = 1; i < script->nchunks; i++) {
        if (strcmp(script->chunks[i].id, id) == 0) {
            return &script->chunks[i];
        }
        uavs_nearest_offer(&nearest, script->chunks[i].id);
    }
    uavs_lua_halt(lua, "no library has the id \"%.60s\"; %s", id,
                  nearest.offered ? uavs_nearest_hint(&nearest)
                                  : "put <script id=\"...\" src=\"...\"/> in the <scenario>");
}

/* A library's entry is false while it runs, and stays so if that fails. */
int uavs_lua_require(lua_State *lua)
{
    enum { ID = 1, REQUIRED };
    const char *id = luaL_checkstring(lua, ID);
    lua_settop(lua, ID);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, UAVS_LUA_REQUIRED);
    int type = lua_getfield(lua, REQUIRED, id);
    if (lua_toboolean(lua, -1)) {
        return 1;
    }
    const struct uavs_lua_chunk *library = find_library(lua, id);
    if (type != LUA_TNIL) {
        uavs_lua_halt(lua, "the library %s is required before it has loaded; break the cycle", id);
    }
    if (uavs_machine_of(lua)->self) {
        uavs_lua_halt(lua, "the library %s is first required in a call; require it at the top", id);
    }
    lua_pushboolean(lua, false);
    lua_setfield(lua, REQUIRED, id);
    uavs_lua_compile(lua, library);
    lua_pushvalue(lua, ID);
    lua_call(lua, 1, 1);
    if (!lua_toboolean(lua, -1)) {
        lua_pushboolean(lua, true);
    }
    lua_pushvalue(lua, -1);
    lua_setfield(lua, REQUIRED, id);
    return 1;
}
