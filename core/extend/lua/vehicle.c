/* The table `uavs`, and those of its functions that reach the script's own <arg> and <metric>. */
#include "base/nearest.h"
#include "extend/lua/machine.h"

const struct uavs_self *uavs_lua_self(lua_State *lua)
{
    const struct uavs_self *self = uavs_machine_of(lua)->self;
    if (!self) {
        uavs_lua_halt(lua, "this needs a vehicle, but the top of a script runs once for them all; "
                           "move it into start or update");
    }
    return self;
}

/* The place, among `count` fields that lie `stride` apart, of the one that argument 1 names. */
static size_t find_named(lua_State *lua, const char *element, const struct uavs_field *first,
                         size_t count, size_t stride)
{
    const char *wanted = luaL_checkstring(lua, 1);
    for (size_t i = 0; i < count; i++) {
        if (strcmp(first[i * stride].name, wanted) == 0) {
            return i;
        }
    }
    struct uavs_nearest nearest = {.wanted = wanted};
    for (size_t i = 0; i < count; i++) {
        uavs_nearest_offer(&nearest, first[i * stride].name);
    }
    return (size_t)luaL_error(lua, "the <script> has no <%s name=\"%s\">; %s", element, wanted,
                              count ? uavs_nearest_hint(&nearest) : "add one");
}

static int param(lua_State *lua)
{
    const struct uavs_self *self = uavs_lua_self(lua);
    const struct uavs_field *fields = self->module->kind->fields;
    int f = SCRIPT_FIELDS + (int)find_named(lua, "arg", &fields[SCRIPT_FIELDS],
                                            uavs_machine_of(lua)->script->nargs, 1);
    size_t width = uavs_field_width(&fields[f]);
    if (fields[f].type == UAVS_TEXT) {
        const char *text = self->module->values[f].text;
        lua_pushlstring(lua, text, strlen(text));
    } else if (fields[f].type == UAVS_FLAG) {
        lua_pushboolean(lua, uavs_is(self, f));
    } else {
        for (size_t i = 0; i < width; i++) {
            lua_pushnumber(lua, *uavs_at(self, f, i));
        }
    }
    return (int)width;
}

static int measure(lua_State *lua)
{
    const struct uavs_self *self = uavs_lua_self(lua);
    const struct uavs_script *script = uavs_machine_of(lua)->script;
    const struct uavs_kind *kind = self->module->kind;
    size_t metric =
        find_named(lua, "metric", &kind->fields[uavs_metric_field(script, 0)], kind->nmetrics, 2);
    double sample = lua_isboolean(lua, 2) ? lua_toboolean(lua, 2) : luaL_checknumber(lua, 2);
    int figure = uavs_metric_field(script, metric), count = figure + 1;
    double value = uavs_take_sample(script->takes[metric], uavs_get(self, figure),
                                    uavs_get(self, count), sample);
    luaL_argcheck(lua, isfinite(sample) && isfinite(value), 2, "a sample must be finite");
    uavs_put(self, figure, value);
    uavs_increase(self, count, 1);
    return 0;
}

static const luaL_Reg declared[] = {
    {"param", param},
    {"measure", measure},
    {NULL, NULL},
};

const luaL_Reg *const uavs_lua_vehicle_functions[] = {uavs_lua_senses, uavs_lua_commands,
                                                      uavs_lua_timers, declared, NULL};

void uavs_lua_open_vehicle(lua_State *lua)
{
    lua_newtable(lua);
    for (const luaL_Reg *const *list = uavs_lua_vehicle_functions; *list; list++) {
        luaL_setfuncs(lua, *list, 0);
    }
    lua_setglobal(lua, "uavs");
}
