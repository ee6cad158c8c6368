/* Opening a machine, calling into it, and placing its errors. */
#include "extend/lua/machine.h"

#include <stdlib.h>

#include "base/utf8.h"

/* 0 for a C function. */
static int line_of(const struct uavs_machine *machine, lua_Debug *frame)
{
    bool has_line = lua_getinfo(machine->lua, "Sl", frame) && frame->currentline > 0;
    return has_line ? uavs_lua_line(machine->script, frame, frame->currentline) : 0;
}

static int running_line(const struct uavs_machine *machine)
{
    lua_Debug frame;
    for (int level = 0; machine->lua && lua_getstack(machine->lua, level, &frame); level++) {
        int line = line_of(machine, &frame);
        if (line) {
            return line;
        }
    }
    return machine->entry_line;
}

/* It finds none once the stack has unwound. */
static void note_callers(struct uavs_machine *machine)
{
    enum { MOST_LEVELS = 32 };
    size_t count = 0;
    int last = machine->fault_line;
    bool is_beyond = false;
    lua_Debug frame;
    for (int level = 0; level < MOST_LEVELS && count < UAVS_COUNT(machine->fault_callers) &&
                        lua_getstack(machine->lua, level, &frame);
         level++) {
        int line = line_of(machine, &frame);
        if (is_beyond && line && line != last) {
            last = machine->fault_callers[count++] = line;
        }
        is_beyond |= line == machine->fault_line;
    }
}

void uavs_machine_fault(struct uavs_machine *machine, int line, const char *text)
{
    if (machine->has_failed) {
        return;
    }
    machine->has_failed = true;
    memset(machine->fault_callers, 0, sizeof machine->fault_callers);
    machine->fault_line = line ? line : running_line(machine);
    snprintf(machine->fault, sizeof machine->fault, "%s", text);
    uavs_utf8_trim(machine->fault);
    uavs_blank_controls(machine->fault);
}

void uavs_lua_halt(lua_State *lua, const char *format, ...)
{
    struct uavs_machine *machine = uavs_machine_of(lua);
    char text[sizeof machine->fault];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    uavs_machine_fault(machine, 0, text);
    (void)lua_checkstack(lua, 1); /* Lua keeps a few slots in reserve besides. */
    lua_pushnil(lua);
    lua_error(lua);
    __builtin_unreachable();
}

/* Makes the error at the top the machine's fault. Lua's own begin with their place. */
static int take_error(lua_State *lua)
{
    struct uavs_machine *machine = uavs_machine_of(lua);
    char text[sizeof machine->fault];
    int line = 0;
    if (lua_type(lua, -1) == LUA_TSTRING) {
        const char *message = lua_tostring(lua, -1);
        line = uavs_lua_skip_place(machine->script, &message);
        snprintf(text, sizeof text, "%s", message);
        uavs_lua_advise(message, text, sizeof text);
    } else {
        snprintf(text, sizeof text, "error was called with a %s; give it a string",
                 luaL_typename(lua, -1));
    }
    uavs_machine_fault(machine, line, text);
    note_callers(machine);
    return 1;
}

bool uavs_machine_run(struct uavs_machine *machine, lua_CFunction task, void *context)
{
    lua_State *lua = machine->lua;
    if (machine->has_failed) {
        return false;
    }
    /* Lua compares strings and writes numbers by the locale, which a host program may have set. */
    locale_t outer = uselocale(machine->locale);
    lua_pushcfunction(lua, take_error);
    lua_pushcfunction(lua, task);
    lua_pushlightuserdata(lua, context);
    if (lua_pcall(lua, 1, 0, 1) != LUA_OK) {
        take_error(lua); /* The handler is not called for want of memory. */
    }
    machine->is_metered = false;
    lua_settop(lua, 0);
    uselocale(outer);
    return !machine->has_failed;
}

void uavs_lua_call(lua_State *lua, int nargs)
{
    struct uavs_machine *machine = uavs_machine_of(lua);
    if (machine->entry != lua_topointer(lua, -nargs - 1)) {
        lua_Debug function;
        machine->entry = lua_topointer(lua, -nargs - 1);
        lua_pushvalue(lua, -nargs - 1);
        lua_getinfo(lua, ">S", &function);
        machine->entry_line = uavs_lua_line(machine->script, &function,
                                            function.linedefined > 0 ? function.linedefined : 1);
    }
    uavs_lua_start_meter(lua);
    lua_call(lua, nargs, 0);
    uavs_lua_spend(lua, 0);
    machine->is_metered = false;
}

bool uavs_lua_push_callback(lua_State *lua, const char *name)
{
    lua_pushglobaltable(lua);
    uavs_lua_push_contents(lua, -1);
    return lua_getfield(lua, -1, name) == LUA_TFUNCTION;
}

static int load(lua_State *lua)
{
    for (int table = UAVS_LUA_SELVES; table <= UAVS_LUA_WATCHES; table++) {
        lua_newtable(lua);
        lua_rawseti(lua, LUA_REGISTRYINDEX, table);
    }
    uavs_lua_open_base(lua);
    uavs_lua_open_tables(lua);
    uavs_lua_open_strings(lua);
    uavs_lua_open_maths(lua);
    uavs_lua_open_vehicle(lua);
    uavs_lua_compile(lua, &uavs_machine_of(lua)->script->chunks[0]);
    uavs_lua_call(lua, 0);
    uavs_lua_freeze(lua);
    uavs_lua_push_callback(lua, "update");
    lua_rawseti(lua, LUA_REGISTRYINDEX, UAVS_LUA_UPDATE);
    lua_gc(lua, LUA_GCCOLLECT);
    return 0;
}

bool uavs_machine_open(struct uavs_machine *machine, const struct uavs_script *script)
{
    *machine = (struct uavs_machine){.script = script,
                                     .locale = newlocale(LC_ALL_MASK, "C", NULL),
                                     .budget = script->instructions,
                                     .entry_line = 1};
    if (!machine->locale || !(machine->lua = lua_newstate(uavs_lua_allocate, machine))) {
        uavs_machine_fault(machine, 0, "out of memory");
        return false;
    }
    *(struct uavs_machine **)lua_getextraspace(machine->lua) = machine;
    if (uavs_machine_run(machine, load, NULL) && !uavs_lua_heap_mark(&machine->heap)) {
        uavs_machine_fault(machine, 0, "out of memory");
    }
    return !machine->has_failed;
}

bool uavs_machine_rewind(struct uavs_machine *machine)
{
    if (!machine->heap.image) {
        return false;
    }
    uavs_lua_heap_rewind(&machine->heap);
    machine->has_failed = false;
    machine->entry = NULL;
    machine->entry_line = 1;
    machine->nechoes = 0;
    return true;
}

void uavs_machine_close(struct uavs_machine *machine)
{
    uavs_lua_heap_free(&machine->heap); /* No script can have a finaliser. */
    if (machine->locale) {
        freelocale(machine->locale);
    }
    free(machine->keys);
    free(machine->echoes);
    *machine = (struct uavs_machine){0};
}
