/* A script's timers. They are kept with its `self`, so that a fork takes them along. */
#include "engine/event.h"
#include "extend/lua/machine.h"

/* The members of a timer. One that falls due once has no period. */
enum { TIMER_FUNCTION = 1, TIMER_VALUE, TIMER_PERIOD };

/* Pushes the member's timers, and gives their place on the stack. */
static int push_timers(lua_State *lua)
{
    lua_Integer key = (lua_Integer)uavs_member(uavs_lua_self(lua)) + 1;
    lua_rawgeti(lua, LUA_REGISTRYINDEX, UAVS_LUA_TIMERS);
    if (lua_rawgeti(lua, -1, key) == LUA_TNIL) {
        lua_newtable(lua);
        lua_copy(lua, -1, -2);
        lua_rawseti(lua, -3, key);
    }
    return lua_gettop(lua);
}

static int set_timer(lua_State *lua, bool repeats)
{
    const struct uavs_self *self = uavs_lua_self(lua);
    double delay_s = luaL_checknumber(lua, 1);
    luaL_argcheck(lua, delay_s >= (repeats ? 1e-6 : 0) && delay_s <= 1e6, 1,
                  repeats ? "give 1e-6 to 1e6 seconds" : "give 0 to 1e6 seconds");
    luaL_checktype(lua, 2, LUA_TFUNCTION);
    lua_settop(lua, 3);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, UAVS_LUA_NAMES);
    lua_pushvalue(lua, 2);
    luaL_argcheck(lua, lua_rawget(lua, -2) != LUA_TNIL, 2,
                  "a function that is made in a call could not survive a fork; define it at the "
                  "top of the script, and give what it needs as the third argument");
    uavs_lua_spend(lua, UAVS_LUA_POST_COST);
    uavs_increase(self, SCRIPT_TIMERS, 1);
    lua_Integer timer = (lua_Integer)uavs_get(self, SCRIPT_TIMERS);
    int timers = push_timers(lua);
    lua_createtable(lua, TIMER_PERIOD, 0);
    lua_pushvalue(lua, 2);
    lua_pushvalue(lua, 3);
    lua_pushinteger(lua, repeats ? uavs_ns(delay_s) : 0);
    for (int part = TIMER_PERIOD; part > 0; part--) {
        lua_rawseti(lua, -1 - part, part);
    }
    lua_rawseti(lua, timers, timer);
    uavs_post(self, self, UAVS_TIMER, self->now_ns + uavs_ns(delay_s), SCRIPT_ON_TIMER, timer);
    lua_pushinteger(lua, timer);
    return 1;
}

static int after(lua_State *lua)
{
    return set_timer(lua, false);
}

static int every(lua_State *lua)
{
    return set_timer(lua, true);
}

static int cancel(lua_State *lua)
{
    lua_Integer timer = luaL_optinteger(lua, 1, 0); /* They are numbered from 1. */
    int timers = push_timers(lua);
    bool was_running = lua_rawgeti(lua, timers, timer) != LUA_TNIL;
    uavs_machine_of(lua)->cancelled += was_running;
    lua_pushboolean(lua, was_running);
    lua_pushnil(lua);
    lua_rawseti(lua, timers, timer);
    return 1;
}

bool uavs_lua_take_timer(lua_State *lua, lua_Integer timer)
{
    const struct uavs_self *self = uavs_lua_self(lua);
    int timers = push_timers(lua), record = timers + 1;
    if (lua_rawgeti(lua, timers, timer) != LUA_TTABLE) {
        return false;
    }
    lua_rawgeti(lua, record, TIMER_PERIOD);
    int64_t period_ns = lua_tointeger(lua, -1);
    if (period_ns > 0) {
        uavs_post(self, self, UAVS_TIMER, self->now_ns + period_ns, SCRIPT_ON_TIMER, timer);
    } else {
        lua_pushnil(lua);
        lua_rawseti(lua, timers, timer);
    }
    lua_rawgeti(lua, record, TIMER_FUNCTION);
    lua_rawgeti(lua, record, TIMER_VALUE);
    return true;
}

const luaL_Reg uavs_lua_timers[] = {
    {"after", after},
    {"every", every},
    {"cancel", cancel},
    {NULL, NULL},
};
