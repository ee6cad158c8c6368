#!/usr/bin/env bats
# Awkward paths, a comma-decimal locale, cron's environment and closed pipes.

load ../support/common
load flight
load slurm

AWKWARD="l'été \$HOME 100%"

@test "every command writes the same bytes under cron, and in a German locale and an awkward folder" {
    mkdir locales cron "$AWKWARD" "$AWKWARD.tmp"
    localedef -i de_DE -f ISO-8859-1 locales/de_DE || skip "no sources of locales"
    german=(env -u LC_ALL LOCPATH="$PWD/locales" LANG=C.UTF-8 LC_NUMERIC=de_DE TZ=Asia/Tokyo)
    # glibc's newlocale never frees its copy of LOCPATH.
    echo leak:argz_add_sep >glibc.leaks
    german+=(LSAN_OPTIONS="suppressions=$PWD/glibc.leaks:print_suppressions=0")
    [ "$("${german[@]}" printf %.1f 2)" = 2,0 ]
    "${german[@]}" "$BUILD/tests/telemetry/test_cells"

    tour=("$ROOT/tests/support/tour" "$ROOT/examples")
    env -i -C cron PATH="$PATH" setsid --wait "${tour[@]}" </dev/null
    "${german[@]}" TMPDIR="$PWD/$AWKWARD.tmp" env -C "$AWKWARD" "${tour[@]}"
    diff -r cron "$AWKWARD"
    grep -q 'print  *1.25 é 0.5' cron/printed
    rmdir "$AWKWARD.tmp"
}

@test "Slurm's jobs find awkward paths from an empty environment" {
    mock_slurm
    mkdir "$AWKWARD"
    cp link.xml "$AWKWARD/$AWKWARD.xml"
    cp "$BUILD/bin/uavs-batch" "$AWKWARD"
    cd "$AWKWARD"
    uavs-batch "$AWKWARD.xml" -n 4 -o whole.h5
    ./uavs-batch "$AWKWARD.xml" -n 4 --slurm --shards 2 -o "$AWKWARD.h5"
    # shellcheck disable=SC2016 # The inner shell expands it.
    env -i MOCK="$MOCK" bash -c '. "$1" && run_jobs' - "$BATS_TEST_DIRNAME/slurm.bash"
    cmp whole.h5 "$AWKWARD.h5"
}

# into_closed_pipe COMMAND...: its reader has gone before it starts.
into_closed_pipe() {
    [[ -p pipe ]] || mkfifo pipe
    # shellcheck disable=SC2094 # A FIFO opens for writing only while it has a reader.
    env --default-signal=PIPE "$@" 7<>pipe >pipe 7<&-
}

@test "a closed pipe ends a command silently, after its file is stored and with nothing left over" {
    while read -ra words; do
        run -141 into_closed_pipe "${words[@]}" -q
        [ "$output" = "" ]
    done <<'COMMANDS'
uavs-scenario schema
uavs-run hop.xml --trace -o out/a.h5
uavs-batch link.xml -n 4 -j2 -o out/b.h5
uavs-batch link.xml -n 4 -j2 -o -
uavs-stats trace out/a.h5
uavs-stats verify out/b.h5
uavs-telemetry convert out/a.h5
uavs-keygen --help
COMMANDS
    only_outputs $'a.h5\nb.h5'
}

@test "a closed stream's number never goes to a file" {
    printf 't,x,y\n0,0,0\n1,1,0\n' >flat.csv
    uavs-telemetry convert flat.csv -o open.csv
    uavs-telemetry convert - -o closed.csv <flat.csv 2>&-
    [ "$(cut -d, -f1,3- closed.csv)" = "$(cut -d, -f1,3- open.csv)" ]
    run -2 bash -c 'uavs-telemetry convert flat.csv >&-'
    contains "$output" "standard output: error: cannot write it"
}

@test "an output's extension names its format in any case" {
    uavs-run link.xml --trace -o a=b.h5
    uavs-stats latency a=b.h5 -o T.TEX
    grep -q toprule T.TEX
    uavs-stats compare a=b.h5 a=b.h5 -o G.XML
    grep -q '<testsuites>' G.XML
    for verb in inputs graph; do
        uavs-scenario $verb link.xml -o I.Json
        uavs-scenario $verb link.xml --format json | cmp - I.Json
    done
    printf 't,x,y,z\n0,0,0,1\n1,1,0,1\n' >l.csv
    uavs-telemetry convert l.csv -o L.KML
    grep -q '<kml' L.KML
}

@test "a figure's script is refused for a name that it could not find again" {
    uavs-run link.xml -o a.h5
    run -2 uavs-stats plot cdf a.h5 --script kept -o $'\xe9.svg'
    contains "$output" "a script cannot spell this name"
    [ ! -e kept ]
}
