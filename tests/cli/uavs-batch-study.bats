#!/usr/bin/env bats
# <study> and <sweep>.

load ../support/common
load flight

# with_study ELEMENT: writes study.xml, which is link.xml with the element on line 11.
with_study() {
    sed "s|</scenario>|$1\n&|" link.xml >study.xml
}

runs_of() {
    uavs-batch "$@" -o - | uavs-stats runs - --format tsv
}

@test "a study is the batch with those options" {
    with_study '<study replications="3"><sweep name="gap" values=" 20ms  40ms "/><sweep name="air.delay" values="0ms:2ms:1ms"/><sweep name="sink.at" values="10 0 2, 20 0 2"/></study>'
    runs_of link.xml -n 3 --sweep gap=20ms,40ms --sweep air.delay=0ms:2ms:1ms \
        --sweep 'sink.at=10 0 2,20 0 2' >expected
    [[ $(wc -l <expected) -eq 37 ]]
    runs_of study.xml | cmp expected -
    run -0 uavs-scenario validate study.xml
    contains "$output" "valid in all 12 cells"
}

@test "-n, --set and --sweep override it, and other sweeps multiply it" {
    with_study '<study replications="3"><sweep name="gap" values="20ms 40ms"/></study>'
    runs_of study.xml -n 2 --set gap=30ms | cmp - <(runs_of link.xml -n 2 --set gap=30ms)
    runs_of study.xml --sweep gap=1s,2s | cmp - <(runs_of link.xml -n 3 --sweep gap=1s,2s)
    runs_of study.xml --sweep loss=0,1 |
        cmp - <(runs_of link.xml -n 3 --sweep gap=20ms,40ms --sweep loss=0,1)
}

@test "uavs-run ignores it" {
    with_study '<study replications="3"><sweep name="gap" values="30ms 40ms"/></study>'
    uavs-run study.xml | cmp - <(uavs-run link.xml)
}

@test "its errors name their line" {
    while IFS='|' read -r element message; do
        with_study "$element"
        run -1 uavs-scenario validate study.xml
        contains "$output" "study.xml:11: error"
        contains "$output" "$message"
        run -2 uavs-batch study.xml
        contains "$output" "$message"
    done <<'CASES'
<study replications="0"/>|replications
<study replications="${1 + floor(10 * loss)}"/>|cannot depend on a draw
<study><sweep name="gapp" values="1s 2s"/></study>|gap
<study><sweep name="gap"/></study>|values
<study><sweep name="gap" values=""/></study>|empty
<study><sweep name="gap" values="1s 1000ms"/></study>|repeats an earlier value
<study><sweep name="gap" values="1s:2s"/></study>|three numbers
<study><sweep name="gap" values="1s"/><sweep name="gap" values="2s"/></study>|swept twice
CASES
}
