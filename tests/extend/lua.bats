#!/usr/bin/env bats
# Scripts through the commands: their files, their errors, and the same bytes every time.

load ../support/common

# scenario SCRIPT_CHILDREN [MORE]: writes s.xml, whose two stations run s.lua.
scenario() {
    echo "<scenario version='1'><clock duration='2s'/><param name='p' value='1'/>
          <station id='a' count='2'><script src='s.lua'>$1</script></station>
          ${2:-}</scenario>" >s.xml
}

@test "the example gives the same bytes across processes, folders, -j and a snapshot" {
    cp -r "$ROOT/examples/lua" copy
    uavs-batch "$ROOT/examples/lua/gossip.xml" -n 4 -j1 --trace -o one.h5
    GLIBC_TUNABLES=glibc.cpu.hwcaps=-AVX2,-FMA \
        uavs-batch copy/gossip.xml -n 4 -j3 --trace -o three.h5
    cmp one.h5 three.h5
    uavs-run copy/gossip.xml --rep 3 --snapshot-at 110s --snapshot half.h5 -o whole.h5
    rm -r copy
    uavs-run --from half.h5 -o resumed.h5
    for file in one whole resumed; do
        uavs-stats runs "$file.h5" --format tsv >table
        for column in fingerprint scouts.told scouts.hops news.delivered; do
            values_of "$column" <table | tail -1
        done >"$file"
    done
    cmp one whole
    cmp one resumed
    between "$(sed -n 3p one)" 1.1 9
    contains "$(uavs-stats events one.h5)" "told by scouts."
    uavs-run --rerun one.h5 --run 2
    uavs-stats verify three.h5
}

@test "make in the example finds that gossip helps" {
    command -v gnuplot || skip "no gnuplot"
    cp -r "$ROOT/examples" .
    rm -rf examples/lua/out
    make -C examples/lua REPLICATIONS=2
    grep -q '<svg' examples/lua/out/told.svg
    uavs-stats runs examples/lua/out/study.h5 --format tsv | values_of scouts.told >told
    between "$(awk '{ sum += (NR - 1) % 10 < 5 ? -$1 : $1 } END { print sum / 10 }' told)" 0.1 1
}

@test "validate names the file and line of a script's error" {
    scenario '<metric name="m"/>' '<success id="ok"><require metric="a.m" min="1"/></success>'
    printf '\xef\xbb\xbf#!/usr/bin/lua\r\nfunction update()\r\n  x = = 1\r\nend\r\n' >s.lua
    run -1 uavs-scenario validate s.xml
    contains "$output" "s.lua:3: error: unexpected symbol near '='"
    [[ $output != *"unknown metric"* ]]
    printf '\033LuaT' >s.lua
    run -1 uavs-scenario validate s.xml
    contains "$output" "s.lua:1: error: this is compiled code"
    scenario 'x = 1'
    run -1 uavs-scenario validate s.xml
    contains "$output" "s.xml:2: error: <script> has both src and Lua"
    printf '%s\n' '<scenario version="1"><station id="a"><script>' '<arg name="x"' ' value="1"/>' \
        'function start() <!-- one' 'two --><![CDATA[ if 1 < 2 then' 'return ) end end' \
        ']]></script></station></scenario>' >inside.xml
    run -1 uavs-scenario validate inside.xml
    contains "$output" "inside.xml:6: error: "
}

@test "Lua inside a scenario survives expand and the schema, and a script is never overwritten" {
    echo '<scenario version="1"><clock duration="1s"/><station id="a"><script><metric name="m"/>
          function start() uavs.measure("m", #"]]&gt;&lt;") end</script></station></scenario>' >s.xml
    uavs-scenario expand s.xml | uavs-run - -o - | uavs-stats runs - --format tsv >table
    [ "$(values_of a.m <table)" = 4 ]
    uavs-scenario schema | grep -q 'name="script.element" mixed="true"'
    scenario ''
    echo 'function start() end' >s.lua
    run -2 uavs-run s.xml -o s.lua
    contains "$output" "would replace this input"
}

@test "a script that loops, grows or spoils a constant fails its run and no other" {
    # shellcheck disable=SC2016
    scenario '<arg name="how" value="${p}"/><metric name="m"/>' \
        '<param name="luck" dist="uniform" min="0" max="1"/>'
    sed -i 's/{p}/{floor(5 * luck)}/' s.xml
    cat >s.lua <<'LUA'
local spoilt = 0
function update(self)
  local how = uavs.time() >= 1 and uavs.member() == 1 and uavs.param("how")
  while how == 0 do end
  while how == 1 do self[#self + 1] = {} end
  if how == 2 then spoilt = 1 end
  uavs.measure("m", spoilt)
end
LUA
    run -3 uavs-batch s.xml -n 16 -j1 -o one.h5
    contains "$output" "by 1 s, s.lua:4: a.1: the script has used its 10000000 instructions"
    contains "$output" "by 1 s, s.lua:5: a.1: the script needs more than its 16000000 B"
    contains "$output" "by 1 s, s.lua:6: a.1: the local spoilt"
    run -3 uavs-batch s.xml -n 16 -j2 -o two.h5
    cmp one.h5 two.h5
    uavs-stats runs one.h5 --allow-incomplete --format tsv >table
    [ "$(values_of a.m <table | sort -u)" = 0 ]
    between "$(values_of luck <table | sort -g | head -1)" 0.6 1
}

@test "--set, sweeps, scatter and branches reach an arg, and self survives a fork" {
    # shellcheck disable=SC2016
    scenario '<arg name="gain" value="${p}"/><metric name="total" take="last"/>
              <metric name="calls" take="sum"/>' \
        '<branch id="more"><set name="p" value="10"/></branch>
         <success id="ok"><require metric="a.total" min="100"/></success>
         <decision success="ok" horizon="1s" futures="2"/>'
    echo 'function update(self) self.total = (self.total or 0) + uavs.param("gain")
          uavs.measure("total", self.total) uavs.measure("calls", 1) end' >s.lua
    totals() { uavs-stats runs - --format tsv | tee table | values_of a.total | paste -sd' '; }
    [ "$(uavs-run s.xml --set p=2 -o - | totals)" = 40 ]
    [ "$(uavs-batch s.xml -n 1 --sweep p=3,4 -o - | totals)" = "60 80" ]
    [ "$(uavs-run s.xml --fork-at 1s -o - | totals)" = "20 20 20 110 110" ]
    [ "$(values_of a.calls <table | paste -sd' ')" = "40 20 20 20 20" ]
    sed -i 's|</station>|<scatter name="script.gain" dist="uniform" min="5" max="6"/>&|' s.xml
    between "$(uavs-run s.xml -o - | totals)" 100.01 119.99
}

@test "the manual's script holds its circle" {
    sed -n '/^    <scenario/,/^    <\/scenario/p' "$ROOT/man/uavs-lua.7.md" >s.xml
    uavs-run s.xml --strict -o - | uavs-stats runs - --format tsv >table
    between "$(values_of scout.error_m <table)" 0 1.5
    [ "$(values_of scout.lost <table)" = 0 ]
}

@test "a run has no memory from those that its worker flew before" {
    # A greedy run makes in one call the strings that a modest one makes in two.
    # shellcheck disable=SC2016
    echo '<scenario version="1"><clock duration="100ms"/>
          <param name="n" dist="uniform" min="0" max="1"/><station id="a">
          <script src="s.lua" memory="1MB"><arg name="n" value="${n}"/></script></station>
          </scenario>' >s.xml
    cat >s.lua <<'LUA'
local function hoard(self, first, count)
  for i = first, first + count - 1 do self[i] = ("%030d"):format(i) end
end
local function go_on(self) hoard(self, 8001, 8000) end
function start(self)
  hoard(self, 1, uavs.param("n") > 0.5 and 16000 or 8000)
  uavs.after(0, go_on)
end
LUA
    run -3 uavs-batch s.xml -n 16 -j1 -o one.h5
    contains "$output" "the script needs more than"
    uavs-stats runs one.h5 --allow-incomplete --format tsv | values_of n | sort -g >passed
    between "$(tail -1 passed)" 0.1 0.5
}

@test "errors name the user's files, and the results do not" {
    mkdir work
    printf '%s\n' '<scenario version="1"><station id="a"><script>' \
        'local function f() print("here") error("no") end' \
        'function start() f() end</script></station></scenario>' >work/mine.xml
    run ! uavs-run work/mine.xml
    contains "$output" "by 0 s, work/mine.xml:2: a: no (called from work/mine.xml:3) (it last printed: here)"
    run -3 uavs-batch work/mine.xml -n 1 -o one.h5
    contains "$output" "by 0 s, work/mine.xml:2: a: no (called from work/mine.xml:3) (it last printed: here)"
    cp work/mine.xml other.xml
    run -3 uavs-batch other.xml -n 1 -o two.h5
    cmp one.h5 two.h5
}

@test "validate warns of a misspelt callback, and refuses a second script" {
    scenario ''
    printf '%s\n' 'function start() end' 'function Update() end' 'function recieve() end' \
        'function on_idle() end' 'function cost() end function updates() end' \
        'local function lost() end' >s.lua
    run -0 uavs-scenario validate s.xml
    contains "$output" "s.lua:2: warning: uavs calls update, and not Update"
    contains "$output" "s.lua:3: warning: uavs calls receive, and not recieve"
    contains "$output" "s.lua:4: warning: uavs calls idle, and not on_idle"
    contains "$output" "s.lua:6: warning: uavs cannot call lost, as it is local"
    [[ $output != *s.lua:5* ]]
    scenario '</script><script src="s.lua">'
    run -1 uavs-scenario validate s.xml
    contains "$output" "a second <script>"
}

# Writes s.xml, whose s.lua counts with the class in lib/count.lua, which requires an inline library.
with_libraries() {
    scenario '<metric name="m" take="last"/>' '<script id="count" src="lib/count.lua"/>
        <script id="steps">return {2^3, #"abc"}</script>'
    mkdir -p lib
    cat >lib/count.lua <<'LUA'
local steps, Count, spoilt = require("steps"), {}, false
Count.__index = Count
function Count.new() return setmetatable({n = 0}, Count) end
function Count:add() self.n = self.n + steps[1] + steps[2] return self.n end
function Count.spoil() spoilt = true end
function Count.bend() math.pi = 3 end
function Count.keep(self) self.f = function() end end
return Count
LUA
    echo 'local Count = require("count")
          function start(self) self.count = Count.new() assert(require("count") == Count) end
          function update(self) uavs.measure("m", self.count:add()) end' >s.lua
}

@test "a library's classes survive a snapshot, and it is stored with the results" {
    with_libraries
    uavs-run s.xml --snapshot-at 1s --snapshot half.h5 -o whole.h5
    uavs-scenario expand s.xml | uavs-run - -o expanded.h5
    rm -r lib s.lua
    uavs-run --from half.h5 -o resumed.h5
    for file in whole resumed expanded; do
        [ "$(uavs-stats runs "$file.h5" --format tsv | values_of a.m)" = 220 ]
    done
    uavs-run --rerun whole.h5 --run 0
}

@test "a library is constant, and its errors name its file" {
    with_libraries
    fails() {
        echo "local Count = require('count') function start(self) $1 end" >s.lua
        run ! uavs-run s.xml
        contains "$output" "$2"
    }
    fails 'Count.add({})' "lib/count.lua:4: a.0: attempt to perform arithmetic"
    fails 'Count.spoil()' "lib/count.lua:5: a.0: the local spoilt"
    fails 'Count.bend()' "lib/count.lua:6: a.0: pi is set in the table math"
    fails 'Count.keep(self)' "lib/count.lua:7: a.0: self keeps a function"
    fails 'require("steps")[1] = 0' "s.lua:1: a.0: an entry is set in the table steps"
    fails 'require("cuont")' 'did you mean "count"?'
    echo 'return {}' >lib/count.lua
    fails 'require("steps")' "require it at the top"
    printf '\nx = = 1' >lib/count.lua
    fails '' "lib/count.lua:2: error: unexpected symbol"
    echo 'return require("count")' >lib/count.lua
    fails '' "lib/count.lua:1: error: the library count is required before it has loaded"
    scenario '' '<script src="s.lua"/>'
    fails '' "is a library; give it only an id"
}

@test "Lua inside a scenario has the lines of its file, also in what it catches" {
    inline() {
        printf '%s\n' "<scenario version='1'>" "<clock duration='1s'/>" "<station id='a'><script>" "$@" \
            "</script></station></scenario>" >s.xml
    }
    inline 'local function f() error("x") end' 'local _, inner = pcall(f)' \
        'local _, outer = pcall(error, inner, 0)' '<!--' '-->' 'error("caught " .. outer)'
    run -2 uavs-run s.xml
    contains "$output" "s.xml:9: error: caught script:4: x"
    inline '' 'error(select(2, pcall(function()' 'error("x") end)), 0)'
    run -2 uavs-run s.xml
    contains "$output" "s.xml:6: error: x"
    inline 'local seen' 'pcall(function()' \
        'local _ &lt;close> = setmetatable({}, {__close = function(_, why) seen = why end})' \
        'error("x") end)' 'error("saw " .. seen)'
    run -2 uavs-run s.xml
    contains "$output" "saw script:7: x"
    inline '' 'if true then'
    run -2 uavs-run s.xml
    contains "$output" "to close 'if' at line 5"
}
