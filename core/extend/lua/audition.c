/* Tries a script as its scenario is compiled, and looks for the functions that uavs calls. */
#include <strings.h>

#include "base/nearest.h"
#include "extend/lua/machine.h"

static const char *const callbacks[] = {"start", "update", "receive", "idle", "lost"};

struct audition {
    struct uavs_script *script;
    struct uavs_error *err;
};

/* Few misspellings of the short names can be told from the names of other functions. */
static bool resembles(const char *name, const char *callback)
{
    struct uavs_nearest nearest = {.wanted = name};
    uavs_nearest_offer(&nearest, callback);
    name += strncasecmp(name, "on", 2) == 0 ? 2 + (name[2] == '_') : 0;
    return strcasecmp(name, callback) == 0 ||
           (strlen(callback) > strlen("start") && strlen(name) <= strlen(callback) &&
            uavs_nearest_is_close(&nearest));
}

static void warn_of_misspelling(lua_State *lua, const char *callback, struct uavs_error *err)
{
    const struct uavs_machine *machine = uavs_machine_of(lua);
    lua_pushglobaltable(lua);
    uavs_lua_push_contents(lua, -1);
    for (size_t i = 0, count = uavs_lua_list_keys(lua, -1); i < count; i++) {
        const char *name = machine->keys[i].text;
        if (!name || !resembles(name, callback)) {
            continue;
        }
        lua_Debug about;
        if (lua_getfield(lua, -1, name) == LUA_TFUNCTION && !lua_iscfunction(lua, -1)) {
            lua_getinfo(lua, ">S", &about);
            int line = uavs_lua_line(machine->script, &about, about.linedefined);
            const char *path = uavs_lua_locate(machine->script, &line)->path;
            uavs_warn(err, ((struct uavs_where){path, line}),
                      "uavs calls %s, and not %s; rename it, or make it local", callback, name);
        } else {
            lua_pop(lua, 1);
        }
    }
}

static void warn_of_local(const struct uavs_lua_source *source, const char *callback,
                          struct uavs_error *err)
{
    struct uavs_where where = {source->path, uavs_lua_unused_local(source, callback)};
    if (where.line) {
        uavs_warn(err, where, "uavs cannot call %s, as it is local; make it a global", callback);
    }
}

static int find_callbacks(lua_State *lua)
{
    const struct audition *audition = lua_touserdata(lua, 1);
    bool has_any = false;
    for (size_t i = 0; i < UAVS_COUNT(callbacks); i++) {
        bool is_defined = uavs_lua_push_callback(lua, callbacks[i]);
        if (lua_isnil(lua, -1)) {
            warn_of_misspelling(lua, callbacks[i], audition->err);
            warn_of_local(audition->script->chunks[0].source, callbacks[i], audition->err);
        } else if (!is_defined) {
            uavs_lua_halt(lua, "the global %s must be a function, as uavs calls it; rename it",
                          callbacks[i]);
        }
        has_any |= is_defined;
        lua_settop(lua, 1);
    }
    if (!has_any) {
        uavs_lua_halt(lua, "nothing would call this script; define start, update or receive as a "
                           "global, as in: function update(self, dt) ... end");
    }
    audition->script->updates = uavs_lua_push_callback(lua, "update");
    return 0;
}

enum uavs_status uavs_lua_audition(struct uavs_script *script, struct uavs_error *err)
{
    struct uavs_machine machine;
    enum uavs_status status = UAVS_OK;
    uavs_machine_open(&machine, script);
    if (!uavs_machine_run(&machine, find_callbacks, &(struct audition){script, err})) {
        struct uavs_where where = {.line = machine.fault_line};
        where.file = uavs_lua_locate(script, &where.line)->path;
        status = uavs_fail(err, UAVS_EINPUT, where, "%s", machine.fault);
    }
    uavs_machine_close(&machine);
    return status;
}
