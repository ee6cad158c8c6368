/* What a script can have its vehicle do: fly, and send letters. */
#include "extend/helm.h"
#include "extend/lua/machine.h"
#include "extend/mail.h"

static int give_command(lua_State *lua, struct uavs_command command)
{
    const struct uavs_self *self = uavs_lua_self(lua);
    const char *flaw = uavs_command_flaw(&command);
    if (flaw) {
        return luaL_error(lua, "no vehicle could obey this command: %s", flaw);
    }
    struct uavs_self helm = uavs_sibling(self, uavs_machine_of(lua)->script->helm);
    bool is_obeyed = uavs_helm_command(&helm, &command);
    if (is_obeyed && command.verb != UAVS_DO_HEADING) {
        uavs_put(self, SCRIPT_AWAITS, command.verb < UAVS_DO_HOLD);
    }
    lua_pushboolean(lua, is_obeyed);
    return 1;
}

/* Three numbers, and then a speed or a duration. */
static int command_vector(lua_State *lua, enum uavs_verb verb)
{
    struct uavs_command command = {.verb = verb};
    command.value.x = luaL_checknumber(lua, 1);
    command.value.y = luaL_checknumber(lua, 2);
    command.value.z = luaL_checknumber(lua, 3);
    *(verb == UAVS_DO_GOTO ? &command.speed_mps : &command.duration_s) = luaL_optnumber(lua, 4, 0);
    return give_command(lua, command);
}

static int set_velocity(lua_State *lua)
{
    return command_vector(lua, UAVS_DO_VELOCITY);
}

static int set_position(lua_State *lua)
{
    return command_vector(lua, UAVS_DO_POSITION);
}

static int go_to(lua_State *lua)
{
    return command_vector(lua, UAVS_DO_GOTO);
}

static int set_heading(lua_State *lua)
{
    return give_command(
        lua, (struct uavs_command){UAVS_DO_HEADING, .value.x = luaL_checknumber(lua, 1)});
}

static int takeoff(lua_State *lua)
{
    return give_command(
        lua, (struct uavs_command){UAVS_DO_TAKEOFF, .value.z = luaL_checknumber(lua, 1)});
}

static int go_home(lua_State *lua)
{
    return give_command(
        lua, (struct uavs_command){UAVS_DO_RETURN, .speed_mps = luaL_optnumber(lua, 1, 0)});
}

static int land(lua_State *lua)
{
    return give_command(lua, (struct uavs_command){.verb = UAVS_DO_LAND});
}

static int hold(lua_State *lua)
{
    return give_command(lua, (struct uavs_command){.verb = UAVS_DO_HOLD});
}

static int resume(lua_State *lua)
{
    return give_command(lua, (struct uavs_command){.verb = UAVS_DO_RESUME});
}

static int done(lua_State *lua)
{
    return give_command(lua, (struct uavs_command){.verb = UAVS_DO_DONE});
}

static int send(lua_State *lua)
{
    struct uavs_self mailbox =
        uavs_sibling(uavs_lua_self(lua), uavs_machine_of(lua)->script->mailbox);
    luaL_argcheck(lua, lua_type(lua, 1) == LUA_TSTRING, 1,
                  "a letter is a string; make one with string.pack or string.format");
    size_t size;
    const char *bytes = lua_tolstring(lua, 1, &size), *to = luaL_optstring(lua, 2, NULL);
    uavs_lua_spend(lua, UAVS_LUA_POST_COST + (int64_t)size);
    const char *flaw = uavs_mail_send(&mailbox, luaL_optstring(lua, 3, NULL), to, bytes, size);
    return flaw ? luaL_error(lua, "cannot send to %s: %s", to ? to : "all", flaw) : 0;
}

const luaL_Reg uavs_lua_commands[] = {
    {"set_velocity", set_velocity},
    {"set_position", set_position},
    {"set_heading", set_heading},
    {"go_to", go_to},
    {"takeoff", takeoff},
    {"go_home", go_home},
    {"land", land},
    {"hold", hold},
    {"resume", resume},
    {"done", done},
    {"send", send},
    {NULL, NULL},
};
