/* A script's own Lua and the libraries that it requires: compiling them, and finding their lines.
 */
#include <stdlib.h>

#include "base/nearest.h"
#include "extend/lua/machine.h"

int uavs_lua_line(const struct uavs_script *script, const lua_Debug *about, int line)
{
    for (size_t i = 1; i < script->nchunks; i++) {
        if (strcmp(script->chunks[i].label, about->source) == 0) {
            return script->chunks[i].line_zero + line;
        }
    }
    return line;
}

int uavs_lua_skip_place(const struct uavs_script *script, const char **message)
{
    for (size_t i = 0; i < script->nchunks; i++) {
        const struct uavs_lua_chunk *chunk = &script->chunks[i];
        const char *name = chunk->label + 1;
        size_t length = strlen(name);
        if (strncmp(*message, name, length) != 0 || (*message)[length] != ':') {
            continue;
        }
        char *rest;
        long line = strtol(*message + length + 1, &rest, 10);
        if (line > 0 && (size_t)line <= chunk->source->size + 1 && strncmp(rest, ": ", 2) == 0) {
            *message = rest + 2;
            return chunk->line_zero + (int)line;
        }
    }
    return 0;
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
        lua_error(lua);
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
