/* A machine is an interpreter that has loaded one script, and serves all who run it in one state.
 *
 * They share nothing that can change: once the script has loaded, all that it has made is constant
 * (constants.c), and each has its own `self` (storage.c). Nothing that a script can observe depends
 * on an address or on a table's layout (source.c, tables.c), so a `self` that has been stored and
 * read back behaves as the original does. */
#ifndef UAVS_EXTEND_LUA_MACHINE_H
#define UAVS_EXTEND_LUA_MACHINE_H

#include <lauxlib.h>
#include <locale.h>
#include <lua.h>

#include "base/text.h"
#include "engine/state.h"
#include "extend/lua/heap.h"
#include "extend/lua/script.h"

enum { UAVS_LUA_LONGEST_STRING = 1 << 20 };

/* A script's module has these fields, then one for each <arg>, then two for each <metric>: its
 * figure so far, and the count of its samples. */
enum { SCRIPT_SETTINGS, SCRIPT_LUCK, SCRIPT_TIMERS, SCRIPT_AWAITS, SCRIPT_LOST, SCRIPT_FIELDS };

enum uavs_script_event {
    SCRIPT_ON_START,
    SCRIPT_ON_UPDATE,
    SCRIPT_ON_TIMER,
    SCRIPT_ON_IDLE,
    SCRIPT_ON_LOSS
};

#define UAVS_TAKE_CHOICES "mean sum min max last"
enum uavs_take { UAVS_TAKE_MEAN, UAVS_TAKE_SUM, UAVS_TAKE_MIN, UAVS_TAKE_MAX, UAVS_TAKE_LAST };

/* A script, or a library that it may require. A machine numbers the lines of all its chunks in one
 * sequence, so that a line tells the file too. */
struct uavs_lua_chunk {
    const struct uavs_lua_source *source;
    const char *id;    /* a library's */
    const char *label; /* UAVS_LUA_LABEL, and what messages call it */
    int line_zero;
};

/* Lua counts a chunk's lines from its start. The second character marks a message that has such a
 * number, and not yet that of the line in its file. */
#define UAVS_LUA_LABEL "=~"

/* The module's setup. */
struct uavs_script {
    struct uavs_lua_chunk *chunks; /* its own, and then the libraries */
    size_t nchunks;
    int64_t period_ns, instructions;
    size_t memory_bytes;
    bool updates; /* it defines `update` */
    size_t nargs;
    enum uavs_take *takes; /* by metric */
    const struct uavs_module *helm, *mailbox;
};

static inline int uavs_metric_field(const struct uavs_script *script, size_t metric)
{
    return (int)(SCRIPT_FIELDS + script->nargs + 2 * metric);
}

/* The tables in the registry. */
enum {
    UAVS_LUA_SELVES = LUA_RIDX_LAST + 2, /* by member + 1 */
    UAVS_LUA_TIMERS,                     /* likewise, where there are any; then by timer */
    UAVS_LUA_NAMES,                      /* a constant's number, by the constant */
    UAVS_LUA_NAMED,                      /* the reverse */
    UAVS_LUA_FACES,                      /* what getmetatable gives, by the real metatable */
    UAVS_LUA_REQUIRED,                   /* what a library gave, by its id */
    UAVS_LUA_WATCHES,
    UAVS_LUA_UPDATE, /* not a table, but that callback */
};

/* The end of what one member has printed. */
struct uavs_lua_echo {
    uint32_t member;
    char text[160];
};

struct uavs_machine {
    lua_State *lua;
    struct uavs_lua_heap heap;
    const struct uavs_script *script;
    const struct uavs_self *self; /* whose turn it is; NULL as the script loads */
    locale_t locale;
    bool is_metered;     /* the script's own code is running */
    int64_t budget;      /* instructions that are left */
    uint64_t call;       /* counts the calls */
    size_t fresh_bytes;  /* that this call has taken, and holds */
    int64_t cancelled;   /* timers that this call has stopped */
    int close_calls;     /* collections that have left it near its limit */
    unsigned hooks;      /* that this call has met */
    double began_s;      /* the CPU time early in this call, if it is a long one */
    const void *entry;   /* the function that was called */
    int entry_line;      /* where that begins */
    double exponent;     /* between the two halves of a power */
    lua_Integer watches; /* upvalues that the script might assign to */
    struct uavs_lua_key *keys;
    size_t keys_capacity;
    struct uavs_lua_echo *echoes; /* by slot */
    size_t nechoes, echoes_capacity;
    bool has_failed; /* for good: pcall does not catch it */
    int fault_line;
    int fault_callers[3]; /* the lines that led there, innermost first, and then 0 */
    char fault[400];
};

/* machine.c */

/* Loads the script. False if that has failed. Close the machine in either case. */
bool uavs_machine_open(struct uavs_machine *machine, const struct uavs_script *script);
void uavs_machine_close(struct uavs_machine *machine);

/* Makes it just as it was when it had loaded, to the last byte of its memory. False if it never
 * did. */
bool uavs_machine_rewind(struct uavs_machine *machine);

/* Calls `task`, whose one argument is `context`. False if the machine has failed. */
bool uavs_machine_run(struct uavs_machine *machine, lua_CFunction task, void *context);

static inline struct uavs_machine *uavs_machine_of(lua_State *lua)
{
    return *(struct uavs_machine **)lua_getextraspace(lua);
}

/* Pushes a global, above what else it has pushed, and tells whether that is a function. */
bool uavs_lua_push_callback(lua_State *lua, const char *name);

/* As lua_call without results, but within the script's limits. */
void uavs_lua_call(lua_State *lua, int nargs);

/* Fails the machine, at the line that is running. */
_Noreturn void uavs_lua_halt(lua_State *lua, const char *format, ...) UAVS_PRINTF(2);

/* Keeps the first fault, without raising it. A `line` of 0 stands for the line that is running. */
void uavs_machine_fault(struct uavs_machine *machine, int line, const char *text);

/* chunks.c */

/* Pushes the chunk as a function. */
void uavs_lua_compile(lua_State *lua, const struct uavs_lua_chunk *chunk);

/* The machine's number for a line of the function that `about` describes, with "S". */
int uavs_lua_line(const struct uavs_script *script, const lua_Debug *about, int line);

/* A message handler: an error that Lua has begun with a place gets the line that it has in its
 * file, before any __close sees it. */
int uavs_lua_settle_place(lua_State *lua);

/* Steps over the place with which one of Lua's own messages begins, and gives its line, or 0. */
int uavs_lua_skip_place(const struct uavs_script *script, const char **message);

/* The source that has a machine's line, which becomes the number that it has there. */
const struct uavs_lua_source *uavs_lua_locate(const struct uavs_script *script, int *line);

int uavs_lua_require(lua_State *lua);

/* advice.c */

/* Appends the remedy for one of Lua's own messages, if it tells of a common mistake. */
void uavs_lua_advise(const char *message, char *text, size_t size);

/* Appends the calls that led to the fault, if any. */
void uavs_lua_name_callers(const struct uavs_machine *machine, struct uavs_text *out);

/* Keeps a line that the member has printed. The second appends the latest, if any. */
void uavs_lua_echo(lua_State *lua, const char *line);
void uavs_lua_last_words(const struct uavs_machine *machine, const struct uavs_self *self,
                         struct uavs_text *out);

/* audition.c */

/* Loads the script once, for the errors of its syntax and of its top, and sets its `updates`. */
enum uavs_status uavs_lua_audition(struct uavs_script *script, struct uavs_error *err);

/* limits.c */

void *uavs_lua_allocate(void *context, void *block, size_t old_size, size_t size);
void uavs_lua_start_meter(lua_State *lua);

enum { UAVS_LUA_POST_COST = 256 }; /* of a letter or a timer */

/* Counts the work of a library function as so many instructions. */
void uavs_lua_spend(lua_State *lua, int64_t instructions);

/* source.c */

/* Appends the source, which compiles, with each ^ and # made a call of ours. Lines stay. */
void uavs_lua_rewrite(struct uavs_text *out, const char *text, size_t size);

/* The line of `local function NAME`, if the name stands nowhere else. Otherwise 0. */
int uavs_lua_unused_local(const struct uavs_lua_source *source, const char *name);

#define UAVS_LUA_LIBRARIES "uavs math string table"

/* Pushes an index of where the chunks may assign to a variable, as NAME; where to a field, as
 * .NAME; and where it may pass on _G, _ENV or one of those libraries, as &NAME. With that on the
 * stack, the second gives a line from `first` to `last` that may assign to a variable, or 0 if none
 * can. */
void uavs_lua_push_assignments(lua_State *lua, const struct uavs_script *script);
int uavs_lua_assignment(lua_State *lua, int assignments, const char *name, int first, int last);

/* constants.c */

/* Makes all that the globals and strings' methods reach constant. */
void uavs_lua_freeze(lua_State *lua);

/* Halts if the script has assigned to a local variable of its file. */
void uavs_lua_check_upvalues(lua_State *lua);

/* Pushes the table that really holds the entries of the one at `index`, and tells whether that is
 * another, as it is for a constant. It must never reach the script. */
bool uavs_lua_push_contents(lua_State *lua, int index);

/* As lua_getmetatable and lua_setmetatable, but as the script sees them. */
bool uavs_lua_get_metatable(lua_State *lua, int index);
void uavs_lua_set_metatable(lua_State *lua, int index);

/* Halts if the metatable at `index` asks for what cannot be repeated. */
void uavs_lua_check_metatable(lua_State *lua, int index);

/* order.c */

struct uavs_lua_key {
    int type;
    bool is_whole; /* a boolean or an integer */
    lua_Integer whole;
    lua_Number real;
    const char *text;
    size_t length;
};

/* Halts unless the value is a number, a string or a boolean. */
struct uavs_lua_key uavs_lua_key_at(lua_State *lua, int index);
void uavs_lua_push_key(lua_State *lua, const struct uavs_lua_key *key);
int uavs_lua_compare_keys(const void *left, const void *right);

/* Puts a table's own keys in machine->keys, in order, and gives their count. */
size_t uavs_lua_list_keys(lua_State *lua, int index);

/* The length of a table by its own entries alone; and that of any value, as # gives it. */
lua_Integer uavs_lua_border(lua_State *lua, int index);
void uavs_lua_push_length(lua_State *lua, int index);

/* storage.c */

/* Appends a member's `self` and timers to `out`, unless that is NULL, and gives their size in
 * words. Halts if they cannot be kept. */
size_t uavs_lua_store(lua_State *lua, uint32_t member, struct uavs_pool *out);

/* Reads back all that has been appended to the pool, in place of every `self` and timer. */
void uavs_lua_recall(lua_State *lua, const struct uavs_pool *pool);

/* behaviour.c */

/* A metric's figure, which has had `count` samples, with one more. */
double uavs_take_sample(enum uavs_take take, double figure, double count, double sample);

/* The libraries: library.c, maths.c, tables.c, strings.c and vehicle.c. Each adds its globals. */

void uavs_lua_open_base(lua_State *lua);
void uavs_lua_open_maths(lua_State *lua);
void uavs_lua_open_tables(lua_State *lua);
void uavs_lua_open_strings(lua_State *lua);
void uavs_lua_open_vehicle(lua_State *lua);

/* The functions of the table `uavs`: three files' lists, and then all of its lists and a NULL. */
extern const luaL_Reg uavs_lua_senses[], uavs_lua_commands[], uavs_lua_timers[];
extern const luaL_Reg *const uavs_lua_vehicle_functions[];

/* Pushes a table of the listed members of a stock library, and makes it the global `name`. */
void uavs_lua_borrow(lua_State *lua, const char *name, lua_CFunction open, const char *members);

/* Puts each function in the place of the stock one of its name in the table at the top, which it
 * can go on to with uavs_lua_stock. */
void uavs_lua_wrap(lua_State *lua, const luaL_Reg *functions);
int uavs_lua_stock(lua_State *lua);

/* As luaL_tolstring, but without addresses or the sign of NaN. */
const char *uavs_lua_push_text(lua_State *lua, int index, size_t *length);

/* Whose turn it is. Halts as the script loads. */
const struct uavs_self *uavs_lua_self(lua_State *lua);

/* Pushes the function of a timer that has fallen due, and its value. False if it was cancelled. */
bool uavs_lua_take_timer(lua_State *lua, lua_Integer timer);

#endif
