#!/usr/bin/env bats
# shellcheck disable=SC2154,SC2016 # `run` sets $stderr, and ${...} is the scenarios' own syntax.

load ../support/common

# scenario FILE ELEMENT...: writes a scenario with one element on each line, from line 2.
scenario() {
    mkdir -p "$(dirname "$1")"
    printf '%s\n' '<scenario version="1">' "${@:2}" '</scenario>' >"$1"
}

# runs_of FILE [OPTION]...: the table of two replications.
runs_of() {
    uavs-batch -q "$@" -n 2 -o - | uavs-stats runs - --format tsv
}

@test "every starter is valid, is named in the help, and flies to success" {
    for path in "$ROOT"/scenarios/library/starters/*.xml; do
        name=$(basename "$path" .xml)
        contains "$(uavs-scenario --help)" "$name"
        uavs-scenario new "$name" -o "$name.xml"
        uavs-scenario validate --strict "$name.xml"
        logs=()
        if [[ $name == whatif ]]; then
            uavs-scenario new | uavs-run -q --set drones=1 --trace -o flown.h5
            uavs-telemetry convert -q flown.h5 --format tlog -o flown.tlog
            logs=(--twin flown.tlog)
        fi
        uavs-run -q "$name.xml" "${logs[@]}" -o run.h5
        [ "$(uavs-stats success run.h5 --format tsv | values_of rate)" = 1 ]
    done
    uavs-scenario new | cmp - swarm.xml
    run -2 uavs-scenario new nothing
    contains "$output" "use one of airframe, patrol, radio, swarm, whatif"
}

@test "validate reports the loader's errors and the model's together, each at its line" {
    scenario bad.xml '<param name="loss" value="0"/>' '<clock duration="5m"/>' 'oops' \
        '<swarm id="a" model="x50"><plan><mission file="absent.plan"/></plan></swarm>' '<wnid/>'
    run -1 --separate-stderr uavs-scenario validate bad.xml --set los=1
    [ -z "$output" ]
    contains "$stderr" 'did you mean "loss"?'
    contains "$stderr" 'bad.xml:3: error: <clock> duration'
    contains "$stderr" 'bad.xml:4: error: stray text "oops"'
    contains "$stderr" 'bad.xml:5: error: cannot read absent.plan'
    contains "$stderr" 'did you mean "x500"?'
    contains "$stderr" 'bad.xml:6: error: unknown element <wnid>'
}

@test "validate checks every file, and exits with the worst status" {
    uavs-scenario new -o good.xml
    echo '<scenario>' >cut.xml
    run -0 --separate-stderr uavs-scenario validate -q - <good.xml
    [ -z "$output$stderr" ]
    run -1 uavs-scenario validate cut.xml good.xml
    contains "$output" "good.xml: valid"
    run -2 uavs-scenario validate absent.xml cut.xml
    contains "$output" "absent.xml: error: cannot read"
    contains "$output" "malformed XML"
    run -2 uavs-scenario validate
}

@test "validate checks every cell of a sweep" {
    uavs-scenario new -o s.xml
    run -0 uavs-scenario validate s.xml --sweep loss=0:1:0.5 --sweep drones=1,2
    contains "$output" "valid in all 6 cells"
    run -1 uavs-scenario validate s.xml --sweep loss=0:1.5:0.5
    contains "$output" "loss=1.5"
    run -2 uavs-scenario validate s.xml --sweep loss=0:1:0
}

@test "an include is relative to the file that names it, and is read once" {
    scenario study/main.xml '<include file="parts/a.xml"/>' '<include file="common.xml"/>' \
        '<clock duration="1s"/>'
    scenario study/parts/a.xml '<include file="../common.xml"/>' '<param name="a" value="${c}"/>'
    scenario study/common.xml '<param name="c" value="7"/>'
    run -0 uavs-scenario inputs study/main.xml --format csv
    [ "${lines[1]}" = 'c,fixed,7,,0' ]
    [ "${lines[2]}" = 'a,derived,7,${c},0' ]

    scenario study/common.xml '' '<param name="c" valeu="7"/>'
    run -1 uavs-scenario validate study/main.xml
    contains "$output" 'study/parts/../common.xml:3: error'
}

@test "a bad include is named" {
    scenario a.xml '<include file="b.xml"/>' '<include fiel="b.xml"/>' '<include file="${x}.xml"/>'
    scenario b.xml '<include file="./a.xml"/>'
    run -1 uavs-scenario validate a.xml
    contains "$output" 'b.xml:2: error: the includes form a cycle'
    contains "$output" 'a.xml:3: error: <include> has no attribute "fiel"'
    contains "$output" 'a.xml:4: error: an <include> is read before any parameter'

    echo '<scenario version="0"/>' >b.xml
    run -1 uavs-scenario validate a.xml
    contains "$output" 'b.xml:1: error: version 0 is included'

    for link in {0..20}; do
        scenario "$link.xml" "<include file='$((link + 1)).xml'/>"
    done
    run -1 uavs-scenario validate 0.xml
    contains "$output" 'too many includes'
}

@test "a result does not depend on where the scenario is, or what it is called" {
    scenario one/a.xml '<include file="parts/clock.xml"/>' '<param name="p" value="1"/>'
    scenario one/parts/clock.xml '<clock duration="1s"/>'
    cp -r one two
    mv two/a.xml two/b.xml
    uavs-run -q "$PWD/one/a.xml" -o one.h5
    (cd two && uavs-run -q b.xml -o ../two.h5)
    cmp one.h5 two.h5
}

@test "expand works out all but the draws, and flies the same" {
    uavs-scenario new patrol -o patrol.xml
    scenario main.xml '<include file="patrol.xml"/>' '<param name="note" value="&lt;$${x}&amp;"/>'
    uavs-scenario expand main.xml --set laps=1 -o flat.xml
    contains "$(<flat.xml)" '<repeat times="1">'
    contains "$(<flat.xml)" 'speed="${breeze}"'
    contains "$(<flat.xml)" 'value="&lt;$${x}&amp;"'
    runs_of main.xml --set laps=1 >main.tsv
    rm patrol.xml
    runs_of flat.xml | cmp - main.tsv
    uavs-scenario expand flat.xml | cmp - flat.xml
}

@test "the manual names every option and subcommand of the help" {
    for word in $(uavs-scenario --help | grep -oE -- '--[a-z-]+|uavs-scenario [a-z]+' |
        sed 's/.* //' | sort -u); do
        grep -qF -- "$word**" "$ROOT/man/uavs-scenario.1.md"
    done
}

@test "a failure leaves the old output as it was" {
    echo old >out.xml
    scenario bad.xml '<clock step="1kg"/>'
    run -2 uavs-scenario expand bad.xml -o out.xml
    [ "$(<out.xml)" = old ]
}

@test "inputs lists the parameters and a stream for each member" {
    uavs-scenario new patrol -o s.xml
    run -0 uavs-scenario inputs s.xml --set drones=7 --format csv
    contains "$output" 'drones,fixed,7,,0'
    contains "$output" 'breeze,drawn,,uniform min=0m/s max=8m/s,1'
    grep -q '^guard\..*,stream,.*,7$' <<<"$output"
    run -2 uavs-scenario inputs s.xml --format xls
}

@test "graph lists each module after its sources, but for feedback" {
    uavs-scenario new | uavs-scenario graph - --format tsv >graph.tsv
    grep -qF '(feedback)' graph.tsv
    awk -F'\t' 'NR > 1 {
        for (i = split($6, inputs, " "); i > 0; i--) {
            split(inputs[i], part, /[=.]/)
            earlier = ($1, part[2]) in level && level[$1, part[2]] < $2 + 0
            if (!earlier && inputs[i] !~ /feedback/) exit 1
        }
        level[$1, $3] = $2 + 0
    }' graph.tsv
}

@test "describe explains all that it lists, and gives an airframe's sources" {
    for name in $(uavs-scenario describe | awk '/^Built/ { exit } /^  [a-z]/ { print $1 }'); do
        contains "$(uavs-scenario describe "$name")" " $name"
    done
    run -0 uavs-scenario describe goto
    contains "$output" "<plan>"
    run -0 uavs-scenario describe x500
    grep -Eq '^  endurance +18min \(calibrated \[[0-9]\]\)$' <<<"$output"
    grep -Eq '^  \[[0-9]\] calibrated +hover power' <<<"$output"
    run -2 uavs-scenario describe raido
    contains "$output" 'did you mean "radio"?'
}

@test "the schema accepts our scenarios and rejects mistakes" {
    command -v xmllint >/dev/null || skip "no xmllint"
    uavs-scenario schema -o uavs.xsd
    xmllint --noout --schema uavs.xsd "$ROOT"/scenarios/library/{,starters/}*.xml
    for mistake in '<clock stepp="1s"/>' '<wind turbulence="lihgt"/>' '<wind speed="fast"/>' \
        '<land/>' '<include/>'; do
        scenario bad.xml "$mistake"
        run -3 xmllint --noout --schema uavs.xsd bad.xml
    done
}

@test "the shared scenarios are valid, by the validator and by the schema" {
    need_shared scenarios/relay.xml
    uavs-scenario validate --strict "$SHARED"/scenarios/{relay,queue,cruise}.xml
    command -v xmllint >/dev/null || skip "no xmllint"
    uavs-scenario schema -o uavs.xsd
    xmllint --noout --schema uavs.xsd "$SHARED"/scenarios/{relay,queue,cruise}.xml
}

@test "expand replaces neither an included file nor a mission" {
    printf 'QGC WPL 110\n0 1 0 16 0 0 0 0 47 8 400 1\n1 0 3 22 0 0 0 0 47 8 10 1\n' | tr ' ' '\t' |
        sed '1s/\t/ /g' >hop.waypoints
    echo '<scenario version="1"><clock duration="9s"/></scenario>' >part.xml
    echo '<scenario version="1"><include file="part.xml"/><swarm id="a" model="x500">
        <plan><mission file="hop.waypoints"/></plan></swarm></scenario>' >whole.xml
    for input in part.xml hop.waypoints; do
        cp "$input" before
        run -2 uavs-scenario expand whole.xml -o "$input"
        contains "$output" "$input: error: the output would replace this input"
        cmp before "$input"
    done
}

@test "the patrol's bearing is an angle" {
    uavs-scenario new patrol | grep -q 'name="bearing".* min="0deg" max="360deg"'
}
