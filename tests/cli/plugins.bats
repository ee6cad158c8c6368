#!/usr/bin/env bats
# Plug-ins, built against an installed prefix and loaded by its commands.

load ../support/common
load slurm

# build NAME [FLAG]...: makes NAME.so from the source on standard input.
build() {
    with_uavs --cflags cc -shared -fPIC -Wall -Werror -x c - "${@:2}" -o "$1.so"
}

# edited NAME SED: makes NAME.so from an edited probe.
edited() {
    sed "$2" "$ROOT/tests/cli/probe-plugin.c" | build "$1" -lm
}

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    make -s -C "$ROOT" -o all BUILD="${BUILD#"$ROOT"/}" PREFIX="$PWD/prefix" install
    export PKG_CONFIG_PATH=$PWD/prefix/lib/pkgconfig
    edited probe ''
    edited other 's/probe->level += /probe->level += 2 * /'
    cat >probe.xml <<'END'
<scenario version="1">
  <param name="gain" value="0.5"/>
  <clock duration="8s"/>
  <radio id="air" range="1km" rate="1Mbps" delay="5ms"/>
  <swarm id="s" count="3" model="x500" radio="air">
    <module id="p" kind="probe" label="hello" gain="${gain}"/>
    <connect from="navigation.grounded" to="p.grounded"/>
  </swarm>
  <flow id="chat" from="s" to="s" size="8B"><mail/></flow>
  <trace every="1s" fields="p.level p.memory-16"/>
  <branch id="faster"><set name="p.gain" value="2"/></branch>
  <decision horizon="2s" maximize="s.level_m"/>
</scenario>
END
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    cp "$BATS_FILE_TMPDIR"/*.{so,xml} .
    PATH=$BATS_FILE_TMPDIR/prefix/bin:$PATH
}

# column_of FILE NAME: of the table of runs, on one line.
column_of() {
    uavs-stats runs "$1" --format tsv | values_of "$2" | paste -sd' '
}

@test "the manual's plug-in builds, and lags as the formula says" {
    page=$ROOT/man/uavs-plugins.7.md
    sed -n '/^    #include/,/^    UAVS_PLUGIN/p' "$page" | build smoother
    sed -n '/^    <scenario/,/^    <\/scenario/p' "$page" >smooth.xml
    uavs-run smooth.xml --strict --plugin smoother.so --trace -o run.h5
    uavs-stats trace run.h5 --format tsv | grep -E $'t_s|\t2\tscout.0|^2\tscout.0' >row
    between "$(values_of calm.out_z_m <row)" 6.31 6.33 # 10 m (1 - 1/e)
}

@test "in C++ it gives the same bits" {
    command -v c++ || skip "no C++ compiler"
    sed -E 's/^    \{("[^"]*"), ("[^"]*"), (UAVS_PLUG_)/{.name = \1, .help = \2, .role = \3/
        s/^    \{("[^"]*"), ("[^"]*"), ("[^"]*"),/{.name = \1, .help = \2, .field = \3,/
        s/^    \{("spring"), /{.name = \1, .help = /
        s/ = (instances?);/ = static_cast<struct spring *>(\1);/
        s/(uavs, )(instance\);)/\1(struct spring *)\2/' "$ROOT/examples/plugin/spring.c" >spring.cpp
    with_uavs --cflags c++ -std=c++20 -shared -fPIC -Wall -Wpedantic -Werror spring.cpp -o cxx.so
    build c -lm <"$ROOT/examples/plugin/spring.c"
    for language in c cxx; do
        uavs-run "$ROOT/examples/plugin/hover.xml" --strict --plugin $language.so -o $language.h5
    done
    [ "$(column_of c.h5 fingerprint)" = "$(column_of cxx.h5 fingerprint)" ]
    printf '#include <chrono>\nauto now = &std::chrono::steady_clock::now;\n' >>spring.cpp
    with_uavs --cflags c++ -std=c++20 -shared -fPIC spring.cpp -o cxx.so
    run -0 uavs-scenario describe spring --plugin cxx.so
    contains "$output" "warning: it uses std::chrono::steady_clock, which differs"
}

@test "a pointer to numbers, which no snapshot could hold, is no field" {
    sed 's/double thrust\[3\]/double *thrust/' "$ROOT/examples/plugin/spring.c" >pointer.c
    run ! build pointer <pointer.c
    contains "$output" "eneric"
}

@test "what it prints in a batch does not spoil the results" {
    edited chatty 's/probe->level += /printf("%2000d\\n", 7), &/; 1i #include <stdio.h>'
    uavs-batch probe.xml --plugin chatty.so -n 2 -o - >piped.h5 2>said
    uavs-stats runs piped.h5
    grep -q "chatty.so: warning: it calls the C library's printf" said
    grep -q '^ *7$' said
}

@test "its kind is described, validated and in the schema" {
    run -0 uavs-scenario describe probe --plugin probe.so
    contains "$output" "a speed (a number in m/s, from 0 to 9; default 1)"
    contains "$output" "first_s"
    contains "$(uavs-scenario schema --plugin probe.so)" '<xs:enumeration value="overflow"/>'
    contains "$(uavs-scenario graph probe.xml --plugin probe.so)" "grounded=navigation.grounded"
    contains "$(uavs-scenario inputs probe.xml --plugin probe.so)" "s.p.luck"
    run -1 uavs-scenario validate probe.xml --plugin probe.so --set gain=10
    contains "$output" "probe.xml:6: error"
    contains "$output" "use 0 to 9 m/s"
    run -1 uavs-scenario validate probe.xml --plugin probe.so --set p.label=
    contains "$output" "probe.xml:6: error: module p of s: it has nothing to say"
    run -1 uavs-scenario validate probe.xml
    contains "$output" 'kind "probe", unless --plugin loads it'
}

@test "it has timers, changes, mail, commands and metrics" {
    uavs-run probe.xml --plugin probe.so --trace -o run.h5
    between "$(column_of run.h5 s.level_m)" 3.999999 4.000001
    [ "$(column_of run.h5 s.first_s) $(column_of run.h5 s.last_s)" = "2.0000007 2.0020007" ]
    [ "$(column_of run.h5 s.changes) $(column_of run.h5 s.letters)" = "3 6" ]
    contains "$(uavs-stats events run.h5 --format tsv)" $'s.2\tprobe\thello from s.0 by chat'
    between "$(uavs-stats trace run.h5 --format tsv | values_of z_m | tail -1)" 6.8 7.2
}

@test "each of many instances has its own fields and luck, whatever -j" {
    for jobs in 1 2; do
        uavs-batch probe.xml --plugin probe.so --set s.count=37 -n 2 -j $jobs -o $jobs.h5
    done
    cmp 1.h5 2.h5
    read -r first second < <(column_of 1.h5 s.square)
    between "$first" 0.9 1 # 380 of 400 terms are squares of standard normals.
    [ "$first" != "$second" ]
    between "$(column_of 1.h5 s.last_s | cut -d' ' -f1)" 2.036 2.036001
}

@test "an attribute takes the airframe's value only if it asks to" {
    sed -i 's/ gain="[^"]*"//; /<branch/d; /<decision/d; s/model="x500"/model="heavy"/
        s/<clock/<airframe id="heavy" base="x500" mass="2.25kg"\/>&/' probe.xml
    edited own 's/{"gain"/{"mass"/; s/"m\/s"/"kg"/'
    edited heir 's/{"gain"/{"mass"/; s/"m\/s"/"kg", .inherited = true/'
    for name in own heir; do uavs-run probe.xml --plugin $name.so -o $name.h5; done
    between "$(column_of own.h5 s.level_m)" 7.99 8.01
    between "$(column_of heir.h5 s.level_m)" 17.99 18.01
}

@test "it may be linked with all of pkg-config's flags" {
    with_uavs '--cflags --libs' cc -shared -fPIC "$ROOT/tests/cli/probe-plugin.c" -o linked.so \
        -Wl,--no-as-needed
    uavs-scenario validate probe.xml --plugin linked.so
}

@test "it keeps a run going until it is done" {
    sed -i 's/<\/swarm>/<plan><takeoff height="1"\/><\/plan>&/; s/duration="8s"/duration="60s" until="done"/' probe.xml
    edited free 's/UAVS_PLUG_TAKEOFF/UAVS_PLUG_DONE/'
    uavs-run probe.xml --plugin free.so -o run.h5
    between "$(column_of run.h5 s.level_m)" 4.99 5.1
}

@test "a snapshot and a fork carry its state" {
    uavs-run probe.xml --plugin probe.so --snapshot-at 2s --snapshot half.h5 -o whole.h5
    uavs-run --from half.h5 --plugin probe.so -o rest.h5
    [ "$(column_of rest.h5 fingerprint)" = "$(column_of whole.h5 fingerprint)" ]
    uavs-run probe.xml --plugin probe.so --fork-at 4s --futures 1 -o forks.h5
    uavs-stats runs forks.h5 --format tsv | grep -E 'branch|faster' >faster
    between "$(values_of s.level_m <faster)" 5.99999 6.00001
    between "$(values_of s.since_s <faster)" 1.99999 2.00001
}

@test "results know it by name and digest, and not by its path or order" {
    edited second 's/"probes\?"/"second"/'
    mkdir away
    cp probe.so away/renamed.so
    uavs-run probe.xml --plugin probe.so --plugin second.so -o a.h5
    uavs-run probe.xml --plugin second.so --plugin "$PWD/away/renamed.so" --plugin probe.so -o b.h5
    cmp a.h5 b.h5
    crc=$(gzip -c probe.so | tail -c 8 | od -An -N4 -tx4)
    run -2 uavs-run --rerun a.h5 --plugin second.so
    contains "$output" "a.h5: error: it was made with the plug-in \"probes\" (crc32:${crc# }), which is missing"
}

@test "a rerun and verify compare under a plug-in that differs, and say so" {
    uavs-batch probe.xml --plugin probe.so -n 2 -o study.h5
    uavs-run --rerun study.h5 --run 1 --plugin probe.so --strict
    uavs-stats verify study.h5 --plugin probe.so --strict
    run -2 uavs-stats verify study.h5
    contains "$output" "which is missing"
    run -1 uavs-stats verify study.h5 --plugin other.so
    contains "$output" "and other.so differs"
    run -1 uavs-run --rerun study.h5 --run 1 --plugin other.so
    contains "$output" "a plug-in computes differently"
}

@test "nothing goes on under a plug-in that differs or is missing" {
    uavs-run probe.xml --plugin probe.so --snapshot-at 2s --snapshot half.h5
    run -2 uavs-run --from half.h5
    contains "$output" "which is missing"
    run -2 uavs-run --from half.h5 --plugin other.so
    contains "$output" "and other.so differs"

    for shard in 0 1; do uavs-batch probe.xml --plugin probe.so -n 2 --shard $shard/2 -o $shard.h5; done
    run -2 uavs-batch merge 0.h5 1.h5 --plugin other.so -o merged.h5
    contains "$output" "and other.so differs"
    uavs-batch probe.xml --plugin other.so -n 2 --shard 1/2 -o stranger.h5
    run -2 uavs-batch merge 0.h5 stranger.h5 --plugin probe.so -o merged.h5
    contains "$output" "its plug-in probes is crc32:"

    uavs-batch merge 0.h5 1.h5 --plugin probe.so -o merged.h5
    run -0 uavs-batch probe.xml --plugin other.so -n 3 --resume -o merged.h5
    contains "$output" "plug-in probes"
    between "$(column_of merged.h5 s.level_m | cut -d' ' -f1)" 7.99 8.01
}

@test "Slurm's jobs get it" {
    mock_slurm
    uavs-batch probe.xml --plugin probe.so -n 2 -o here.h5
    uavs-batch probe.xml --plugin probe.so -n 2 --slurm --shards 2 -o there.h5
    run_jobs
    cmp here.h5 there.h5
}

@test "its failures name the module, the vehicle and the time, and spare other runs" {
    run -2 uavs-run probe.xml --plugin probe.so --set p.mischief=fail
    contains "$output" "by 1 s, module p of s.1: lost at 3"
    run -2 uavs-run probe.xml --plugin probe.so --set p.mischief=overflow
    contains "$output" "module p of s.1: it set level to inf; that takes finite numbers"
    run -2 uavs-run probe.xml --plugin probe.so --set p.mischief=stray
    contains "$output" "none of this call's"
    run -3 uavs-batch probe.xml --plugin probe.so -n 1 --sweep p.mischief=crash,none
    contains "$output" "1 of 2 runs failed"
    contains "$output" "--plugin probe.so"
    [[ $output != *"most likely"* ]]
    ulimit -c 0
    run ! uavs-run probe.xml --plugin probe.so --set p.mischief=crash
    contains "$output" "uavs-run: error: it crashed, most likely in a plug-in"
}

@test "each mistake in a table is named" {
    edited bad 's/{"label", "what it sends", UAVS_PLUG_SETTING/{"label", "x", UAVS_PLUG_STATE/
        s/{"mischief"/{"period"/; s/.fallback = "1"/.fallback = "1kg"/; s/.flag = true/&, .unit = "m"/
        s/MEMBER(level), .unit = "m"/MEMBER(level), .unit = "ell"/; s/MEMBER(square)/MEMBER(draws)/
        s/{"timed"/{"a b"/; s/"of the input"/NULL/; s/{"since", /{"letters", /
        s/draws", UAVS_PLUG_STATE, MEMBER(memory/draws", UAVS_PLUG_OUTPUT, MEMBER(memory/'
    run -2 uavs-scenario describe --plugin bad.so
    for part in 'bad.so: error: field "label" of kind probe is text' "<module>'s own" "wrong kind of unit" \
        "is a flag or a choice" 'unknown unit "ell"' 'same member as "draws"' 'field 7 of kind probe has the name "a b"' \
        "needs its help" "name of another field" "more than 8 numbers"; do
        contains "$output" "$part"
    done
    edited bad '/{"since", /d'
    run -2 uavs-scenario describe --plugin bad.so
    contains "$output" "a member after letters that is in no field"
    edited bad 's/"at the end", "level"/"at the end", "gain"/'
    run -2 uavs-scenario describe --plugin bad.so
    contains "$output" 'metric "level_m" of kind probe needs its field'
    run ! edited bad 's/double mischief,/int mischief; double/'
}

@test "names may not clash" {
    edited bad 's/{"probe"/{"battery"/'
    run -2 uavs-scenario describe --plugin bad.so
    contains "$output" 'uavs already has a kind "battery"'
    edited bad 's/"probes"/"rival"/'
    run -2 uavs-scenario describe --plugin bad.so --plugin probe.so
    contains "$output" 'bad.so: error: probe.so already has a kind "probe"'
    run -2 uavs-scenario describe --plugin other.so --plugin probe.so
    contains "$output" 'is also the plug-in "probes"'
}

@test "a file that is no plug-in is refused before it runs" {
    build noisy <<<'int puts(const char *); __attribute__((constructor)) void f(void) { puts("ran"); }'
    run -2 uavs-scenario describe --plugin noisy.so
    [ "$output" = 'noisy.so: error: it is no plug-in for uavs; its source needs UAVS_PLUGIN("NAME", kinds)' ]
    head -c 5000 probe.so >short.so
    run -2 uavs-scenario describe --plugin short.so
    contains "$output" "cut short"
    run -2 uavs-run probe.xml --plugin probe.xml
    contains "$output" "no shared object"
    run -2 uavs-run probe.xml --plugin <(cat probe.so)
    contains "$output" "or a pipe"
    run -2 uavs-run probe.xml --plugin absent.so
    contains "$output" "absent.so: error: cannot read it"
    run -2 uavs-run probe.xml --plugin probe.so -o probe.so
    contains "$output" "would replace the plug-in"
    edited later 's/^UAVS_PLUGIN/#undef UAVS_API_VERSION\n#define UAVS_API_VERSION 999\n&/'
    run -2 uavs-scenario describe --plugin later.so
    contains "$output" "built with version 999 of uavs.h"
}

@test "tables whose rows have another size are read by that size" {
    mkdir include
    sed 's/^    bool inherited;.*/& double more[3];/; s/^    bool share; .*/& double more;/' \
        "$BATS_FILE_TMPDIR/prefix/include/uavs.h" >include/uavs.h
    cc -shared -fPIC -Iinclude "$ROOT/tests/cli/probe-plugin.c" -o wide.so
    run ! cmp -s include/uavs.h "$BATS_FILE_TMPDIR/prefix/include/uavs.h"
    diff <(uavs-run probe.xml --plugin wide.so) <(uavs-run probe.xml --plugin probe.so)
}

@test "the C library's maths draws a warning" {
    edited loose 's/uavs->exp(1000)/expf(probe->gain)/; 1i #include <math.h>'
    run -0 uavs-scenario validate probe.xml --plugin loose.so
    contains "$output" "loose.so: warning: it calls the C library's expf"
}

@test "the example finds that a stiffer spring holds better" {
    command -v gnuplot || skip "no gnuplot"
    cp -r "$ROOT/examples" .
    rm -rf examples/plugin/out
    UAVS_BUILD=$BATS_FILE_TMPDIR/prefix make -C examples/plugin REPLICATIONS=2
    column_of examples/plugin/out/study.h5 fleet.stretch_m | awk '{ exit !($1 > 4 * $9) }'
}
