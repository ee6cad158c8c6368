/* What we add to the error of a script: a remedy, its callers, and what it last printed. */
#include "base/nearest.h"
#include "base/utf8.h"
#include "extend/lua/machine.h"

static bool lacks(const char *message)
{
    static const char absent[] = "io os debug package load loadfile dofile coroutine "
                                 "collectgarbage warn";
    char name[16];
    const char *global = strstr(message, "(global '");
    return global && sscanf(global, "(global '%15[a-z]'", name) == 1 &&
           uavs_words_find(absent, name) >= 0;
}

/* Lua does not say whose field it was. */
static const char *function_meant(const char *message, struct uavs_nearest *nearest)
{
    char name[32];
    if (sscanf(message, "attempt to call a nil value (%*s '%31[^']", name) != 1) {
        return NULL;
    }
    nearest->wanted = name;
    for (const luaL_Reg *const *list = uavs_lua_vehicle_functions; *list; list++) {
        for (const luaL_Reg *function = *list; function->name; function++) {
            uavs_nearest_offer(nearest, function->name);
        }
    }
    bool is_close = uavs_nearest_is_close(nearest);
    nearest->wanted = NULL;
    return is_close ? nearest->best : NULL;
}

void uavs_lua_advise(const char *message, char *text, size_t size)
{
    struct uavs_nearest nearest = {0};
    const char *meant = function_meant(message, &nearest);
    size_t length = strlen(text);
    text += length;
    size -= length;
    if (lacks(message)) {
        snprintf(text, size,
                 "; scripts lack that, as a run could not be repeated with it: see uavs-lua(7)");
    } else if (meant) {
        snprintf(text, size, "; did you mean uavs.%s?", meant);
    } else if (strcmp(message, "<name> expected near 'goto'") == 0) {
        snprintf(text, size, "; that is a keyword, so the command is uavs.go_to");
    } else if (strncmp(message, "calling '", 9) == 0 && strstr(message, "' on bad self")) {
        snprintf(text, size, "; call it with a dot, not a colon");
    }
}

void uavs_lua_name_callers(const struct uavs_machine *machine, struct uavs_text *out)
{
    for (size_t i = 0; i < UAVS_COUNT(machine->fault_callers) && machine->fault_callers[i]; i++) {
        int line = machine->fault_callers[i];
        const char *file = uavs_lua_locate(machine->script, &line)->name;
        uavs_text_printf(out, "%s from %s:%d", i ? "," : " (called", file, line);
    }
    uavs_text_add(out, machine->fault_callers[0] ? ")" : "");
}

static struct uavs_lua_echo *echo_of(lua_State *lua, const struct uavs_self *self)
{
    struct uavs_machine *machine = uavs_machine_of(lua);
    if (!UAVS_RESERVE(machine->echoes, machine->echoes_capacity, self->slot + 1)) {
        uavs_lua_halt(lua, "out of memory");
    }
    while (machine->nechoes <= self->slot) {
        machine->echoes[machine->nechoes++] = (struct uavs_lua_echo){0};
    }
    struct uavs_lua_echo *echo = &machine->echoes[self->slot];
    if (echo->member != uavs_member(self)) {
        *echo = (struct uavs_lua_echo){.member = uavs_member(self)};
    }
    return echo;
}

/* Each line begins with a line break, and the oldest make way. */
void uavs_lua_echo(lua_State *lua, const char *line)
{
    struct uavs_lua_echo *echo = echo_of(lua, uavs_lua_self(lua));
    size_t length = uavs_utf8_fit(line, sizeof echo->text - 2);
    const char *kept = echo->text;
    while (strlen(kept) + length + 2 > sizeof echo->text) {
        kept += 1 + strcspn(kept + 1, "\n");
    }
    char *end = echo->text + strlen(kept);
    memmove(echo->text, kept, strlen(kept));
    *end++ = '\n';
    memcpy(end, line, length);
    end[length] = '\0';
    uavs_blank_controls(end);
}

void uavs_lua_last_words(const struct uavs_machine *machine, const struct uavs_self *self,
                         struct uavs_text *out)
{
    if (self->slot >= machine->nechoes || machine->echoes[self->slot].member != uavs_member(self)) {
        return;
    }
    const char *before = " (it last printed: ";
    for (const char *at = machine->echoes[self->slot].text; *at++; before = " | ") {
        size_t length = strcspn(at, "\n");
        uavs_text_printf(out, "%s%.*s%s", before, (int)length, at, at[length] ? "" : ")");
        at += length;
    }
}
