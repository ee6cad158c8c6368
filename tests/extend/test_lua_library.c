/* Our library and operators against stock Lua's: the same program must give the same text in both.
 */
#include <lualib.h>

#include "extend/lua/machine.h"
#include "tests/support/test.h"

/* try notes a call's results, or that it failed. pick draws alike in both. */
static const char preamble[] =
    "local lines, seed = {}, 1\n"
    "local function pick(n) seed = (seed * 48271) % 2147483647 return seed % n + 1 end\n"
    "local function show(ok, ...)\n"
    "  local all = table.pack(...)\n"
    "  for i = 1, all.n do all[i] = string.format('%q', all[i]) end\n"
    "  lines[#lines + 1] = ok and table.concat(all, ' ') or 'error'\n"
    "end\n"
    "local function try(...) show(pcall(...)) end\n"
    "local function join(parts, most)\n"
    "  local text = ''\n"
    "  for _ = 2, pick(most + 1) do text = text .. parts[pick(#parts)] end\n"
    "  return text\n"
    "end\n";

static int compare(lua_State *lua)
{
    const char *stock = lua_touserdata(lua, 1);
    uavs_lua_push_callback(lua, "result");
    const char *ours = lua_tostring(lua, -1);
    require(ours && strlen(stock) > 10);
    for (int line = 1; *stock || *ours; line++) {
        int length = (int)strcspn(stock, "\n"), our_length = (int)strcspn(ours, "\n");
        if (length != our_length || memcmp(stock, ours, (size_t)length) != 0) {
            luaL_error(lua, "result %d is %s, not %s", line,
                       lua_pushlstring(lua, ours, (size_t)our_length),
                       lua_pushlstring(lua, stock, (size_t)length));
        }
        stock += length + (stock[length] != '\0');
        ours += length + (ours[length] != '\0');
    }
    return 0;
}

static void assert_as_stock(const char *program)
{
    struct uavs_text text = {0};
    uavs_text_printf(&text, "%s%s\nresult = table.concat(lines, '\\n')", preamble, program);
    lua_State *stock = luaL_newstate();
    luaL_openlibs(stock);
    if (luaL_dostring(stock, uavs_text_of(&text))) {
        fail_msg("%s", lua_tostring(stock, -1));
    }
    lua_getglobal(stock, "result");
    struct uavs_lua_source source = {.text = uavs_text_of(&text), .size = text.length};
    struct uavs_lua_chunk chunk = {&source, .label = UAVS_LUA_LABEL "script"};
    struct uavs_script script = {&chunk, 1, .instructions = 1000000000, .memory_bytes = 100000000};
    struct uavs_machine machine;
    uavs_machine_open(&machine, &script);
    uavs_machine_run(&machine, compare, (void *)lua_tostring(stock, -1));
    assert_string_equal(machine.fault, "");
    uavs_machine_close(&machine);
    lua_close(stock);
    uavs_text_free(&text);
}

TEST(random_patterns_match_alike)
{
    assert_as_stock(
        "local items = {'a', 'b', '.', '%a', '%D', '%s', '%(', '[ab]', '[^a ]', '[]a-c%d-]', '%W',"
        "  'a*', '.-', 'b+', '%d?', '[%a(]*', '.*', '(a*)', '(.-)', '()', '((.)b?)', '%b()', "
        "'%baa',"
        "  '%f[%w]', '%f[^%w]', '(.)%1', '$', '^', '\\0', ' -'}\n"
        "local letters = {'a', 'a', 'b', 'c', '1', ' ', '(', ')', '-', ']', '\\0', '\\200'}\n"
        "local swaps = {'<%0>', '%1%%', '', {a = 'A', b = false, [2] = 7}, function(x) return x "
        "end}\n"
        "local function all(...) local t = {} for x, y in string.gmatch(...) do\n"
        "  t[#t + 1] = x .. ',' .. tostring(y) end return table.concat(t, ';') end\n"
        "for _ = 1, 8000 do\n"
        "  local s, from = join(letters, 10), pick(15) - 7\n"
        "  local p = (pick(5) == 1 and '^' or '') .. join(items, 3)\n"
        "  try(string.find, s, p, from, pick(9) == 1)\n"
        "  try(string.match, s, p, from)\n"
        "  try(all, s, p, from)\n"
        "  try(string.gsub, s, p, swaps[pick(#swaps)], pick(9) - 2)\n"
        "end");
}

TEST(malformed_patterns_and_other_string_functions_behave_alike)
{
    assert_as_stock(
        "for _, p in ipairs{'%', '[a', '[', '[]', '[^', '[a%', '(a', 'a)', '%b', '%ba', '%f', "
        "'%fa',"
        "  '%1', '(a%1)', '%0', ('()'):rep(33), '*', '(*)', '[a-]', '[%]]', '%z'} do\n"
        "  try(string.match, 'a]*-', p) end\n"
        "try(string.gsub, 'abc', 'b', '%2') try(string.gsub, 'abc', 'b', '%') try(string.gsub, "
        "'a', 'a')\n"
        "try(string.gsub, 'abc', 'b', {b = {}}) try(string.gsub, 123, 2, 5) try(string.find, 123, "
        "2)\n"
        "try(string.rep, 'ab', 3, ',') try(string.rep, 'ab', -1) try(string.byte, 'abc', 1, -1)\n"
        "try(string.format, '%5.1f%% %-4s|%d %s %s', 2.25, 'x', 3, nil, 1.5) try(string.format, "
        "'%')\n"
        "try(string.format, '%s', setmetatable({}, {__tostring = function() return 'mine' end}))\n"
        "try(string.unpack, '<i2zd', string.pack('<i2zd', -2, 'hi', 0.1)) try(utf8.len, "
        "'h\\u{e9}')\n"
        "try(tonumber, '0x10') try(tonumber, 'z', 36) try(tostring, 1e15) try(tonumber)\n"
        "try(xpcall, error, function(e) return e .. '!' end, 'x', 0) try(xpcall, math.max, print, "
        "1, 2)\n"
        "try(pcall, select, 2, 'a', 'b')");
}

TEST(the_table_library_behaves_alike)
{
    assert_as_stock(
        "local t = {}\n"
        "for i = 1, 3000 do\n"
        "  local place, what = pick(#t + 3) - 1, pick(7)\n"
        "  if what < 3 then try(table.insert, t, pick(50))\n"
        "  elseif what == 3 then try(table.insert, t, place, i)\n"
        "  elseif what == 4 then try(table.remove, t, place)\n"
        "  elseif what == 5 then try(table.remove, t) try(table.remove, t)\n"
        "  elseif what == 6 then try(table.sort, t, pick(2) == 1 and function(a, b) return a > b "
        "end or nil)\n"
        "  else try(table.unpack, t, place, place + 1) end\n"
        "  if i % 10 == 0 then try(table.concat, t, ',') try(rawlen, t) end\n"
        "end\n"
        "try(table.insert, t) try(table.insert, t, 1, 2, 3) try(table.sort, {1, 'a'})\n"
        "try(table.unpack, table.move({1, 2, 3}, 1, 3, 2)) try(table.unpack, {}, 1, 1e6)");
}

TEST(powers_and_lengths_keep_their_precedence)
{
    assert_as_stock(
        "local t, x = {1, 2, {4}}, 3\n"
        "show(true, 2^3^2, -2^2, -x^3, 2^-1, 2^#t, -#t, #t + 1, #t[3] * 2, x^2^1, x ^ --[[^]] 2, "
        "'2'^3,\n"
        "  '3'^2, 2^'3', 2^x * 2, 4^0.5, 4^2.0, 2^20, 'a' .. #t, #'a#b^', #[==[#]]^]==], "
        "#\"\\\"#\",\n"
        "  not #t, 0x1p2^3, 1e1^3, #setmetatable({}, {__len = function() return 2^x end}), 0^0)\n"
        "-- a # comment's ^\n"
        "try(function() return#t end) try(function() return #x end) try(function() return t^x "
        "end)\n"
        "try(function() return x^nil end) try(function() return #t^3 end) try(function() return "
        "#nil end)\n"
        "for base = -12, 12 do for power = 0, 14 do show(true, base^power) end end\n"
        "for power = -1074, 1023 do show(true, 2^power) end\n"
        "for power = 0, 22 do show(true, 10^power, math.log(10^power, 10), math.log(2^power, 2)) "
        "end\n"
        "for _, f in ipairs{'sin', 'cos', 'tan', 'asin', 'acos', 'atan', 'exp', 'log'} do\n"
        "  show(true, ('%.12g'):format(math[f](0.3))) end\n"
        "show(true, ('%.12g %.12g %.12g'):format(math.atan(1, -2), math.log(5, 3), 1.7^0.3))");
}

TEST_MAIN(CASE(random_patterns_match_alike),
          CASE(malformed_patterns_and_other_string_functions_behave_alike),
          CASE(the_table_library_behaves_alike), CASE(powers_and_lengths_keep_their_precedence))
