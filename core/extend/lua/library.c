/* The basic functions, and the means to take from Lua's stock libraries only what is listed. */
#include <lualib.h>

#include "extend/lua/machine.h"

enum { CATCH_COST = 32, PRINT_COST = 1000 };

void uavs_lua_borrow(lua_State *lua, const char *name, lua_CFunction open, const char *members)
{
    lua_newtable(lua);
    lua_pushcfunction(lua, open);
    lua_call(lua, 0, 1);
    for (struct uavs_words words = {.rest = members}; uavs_words_next(&words);) {
        lua_pushlstring(lua, words.word, words.length);
        lua_pushvalue(lua, -1);
        lua_rawget(lua, -3);
        lua_rawset(lua, -4);
    }
    lua_pop(lua, 1);
    if (open == luaopen_base) {
        lua_pushvalue(lua, -1);
        lua_rawseti(lua, LUA_REGISTRYINDEX, LUA_RIDX_GLOBALS);
    }
    lua_pushvalue(lua, -1);
    lua_setglobal(lua, name);
}

void uavs_lua_wrap(lua_State *lua, const luaL_Reg *functions)
{
    for (; functions->name; functions++) {
        lua_getfield(lua, -1, functions->name);
        lua_pushcclosure(lua, functions->func, 1);
        lua_setfield(lua, -2, functions->name);
    }
}

int uavs_lua_stock(lua_State *lua)
{
    int nresults = lua_tocfunction(lua, lua_upvalueindex(1))(lua);
    uavs_lua_spend(lua, nresults);
    return nresults;
}

const char *uavs_lua_push_text(lua_State *lua, int index, size_t *length)
{
    if (lua_type(lua, index) == LUA_TNUMBER && isnan(lua_tonumber(lua, index))) {
        lua_pushliteral(lua, "nan");
    } else if (!lua_istable(lua, index) && !lua_isfunction(lua, index)) {
        luaL_tolstring(lua, index, NULL);
    } else if (!luaL_callmeta(lua, index, "__tostring")) {
        lua_pushstring(lua, luaL_typename(lua, index));
    } else if (!lua_isstring(lua, -1)) {
        luaL_error(lua, "'__tostring' must return a string");
    }
    return lua_tolstring(lua, -1, length);
}

static int to_string(lua_State *lua)
{
    luaL_checkany(lua, 1);
    uavs_lua_push_text(lua, 1, NULL);
    return 1;
}

static int to_number(lua_State *lua)
{
    uavs_lua_spend(lua, lua_type(lua, 1) == LUA_TSTRING ? (int64_t)lua_rawlen(lua, 1) : 0);
    return uavs_lua_stock(lua);
}

/* It does the same work whether or not anything listens, so that tracing changes no result. */
static int print(lua_State *lua)
{
    char line[256] = "";
    size_t length = 0;
    for (int i = 1; i <= lua_gettop(lua); i++) {
        const char *text = uavs_lua_push_text(lua, i, NULL);
        snprintf(line + length, sizeof line - length, "%s%s", i > 1 ? " " : "", text);
        length = strlen(line);
        lua_pop(lua, 1);
    }
    uavs_lua_spend(lua, PRINT_COST);
    const struct uavs_self *self = uavs_machine_of(lua)->self;
    if (self) {
        uavs_lua_echo(lua, line);
        uavs_note(self, "print", "%s", line);
    }
    return 0;
}

/* Gives whether the call succeeded. What has failed the machine is raised again. */
static bool try_call(lua_State *lua, int nargs, int nresults)
{
    int handler = lua_gettop(lua) - nargs;
    lua_pushcfunction(lua, uavs_lua_settle_place);
    lua_insert(lua, handler);
    int status = lua_pcall(lua, nargs, nresults, handler);
    lua_remove(lua, handler);
    if (status == LUA_ERRMEM) {
        uavs_lua_halt(lua, "out of memory");
    }
    uavs_lua_spend(lua, status == LUA_OK ? 0 : CATCH_COST);
    luaL_checkstack(lua, 2, NULL);
    return status == LUA_OK;
}

static int protected_call(lua_State *lua)
{
    luaL_checkany(lua, 1);
    lua_pushboolean(lua, try_call(lua, lua_gettop(lua) - 1, LUA_MULTRET));
    lua_insert(lua, 1);
    return lua_gettop(lua);
}

/* The handler is called once the stack has unwound, as Lua would not count it within a hook. */
static int protected_call_with_handler(lua_State *lua)
{
    luaL_checktype(lua, 2, LUA_TFUNCTION);
    lua_pushvalue(lua, 1);
    lua_copy(lua, 2, 1);
    lua_replace(lua, 2);
    bool succeeded = try_call(lua, lua_gettop(lua) - 2, LUA_MULTRET);
    if (!succeeded) {
        lua_pushvalue(lua, 1);
        lua_insert(lua, 2);
        try_call(lua, 1, 1);
    }
    lua_pushboolean(lua, succeeded);
    lua_replace(lua, 1);
    return lua_gettop(lua);
}

static int get_metatable(lua_State *lua)
{
    luaL_checkany(lua, 1);
    if (!uavs_lua_get_metatable(lua, 1)) {
        lua_pushnil(lua);
    } else {
        luaL_getmetafield(lua, 1, "__metatable");
    }
    return 1;
}

/* Writing to a constant raises the error that says why it cannot be changed. */
static void check_changeable(lua_State *lua, int key)
{
    luaL_checktype(lua, 1, LUA_TTABLE);
    if (uavs_lua_push_contents(lua, 1)) {
        lua_pushvalue(lua, key);
        lua_pushnil(lua);
        lua_settable(lua, 1);
    }
    lua_pop(lua, 1);
}

static int set_metatable(lua_State *lua)
{
    luaL_argexpected(lua, lua_isnil(lua, 2) || lua_istable(lua, 2), 2, "nil or table");
    lua_settop(lua, 2);
    lua_pushliteral(lua, "the metatable");
    check_changeable(lua, 3);
    if (luaL_getmetafield(lua, 1, "__metatable") != LUA_TNIL) {
        return luaL_error(lua, "cannot change a protected metatable");
    }
    if (lua_istable(lua, 2)) {
        uavs_lua_check_metatable(lua, 2);
    }
    lua_settop(lua, 2);
    uavs_lua_set_metatable(lua, 1);
    return 1;
}

static int raw_set(lua_State *lua)
{
    luaL_checkany(lua, 3);
    check_changeable(lua, 2);
    return uavs_lua_stock(lua);
}

static int raw_get(lua_State *lua)
{
    luaL_checktype(lua, 1, LUA_TTABLE);
    uavs_lua_push_contents(lua, 1);
    lua_replace(lua, 1);
    return uavs_lua_stock(lua);
}

static int raw_length(lua_State *lua)
{
    if (!lua_istable(lua, 1)) {
        return uavs_lua_stock(lua);
    }
    lua_pushinteger(lua, uavs_lua_border(lua, 1));
    return 1;
}

void uavs_lua_open_base(lua_State *lua)
{
    static const luaL_Reg own[] = {
        {"tostring", to_string},
        {"print", print},
        {"require", uavs_lua_require},
        {"pcall", protected_call},
        {"xpcall", protected_call_with_handler},
        {"getmetatable", get_metatable},
        {"setmetatable", set_metatable},
        {NULL, NULL},
    };
    static const luaL_Reg wrapped[] = {
        {"tonumber", to_number}, {"rawset", raw_set}, {"rawget", raw_get},
        {"rawlen", raw_length},  {NULL, NULL},
    };
    uavs_lua_borrow(lua, LUA_GNAME, luaopen_base,
                    "_VERSION assert error ipairs rawequal rawget rawlen rawset select tonumber "
                    "type");
    luaL_setfuncs(lua, own, 0);
    uavs_lua_wrap(lua, wrapped);
    lua_pop(lua, 1);
}
