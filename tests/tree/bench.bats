#!/usr/bin/env bats
# The benchmark's verdicts and errors, with stand-ins for what it times.

load ../support/common

# stand_in RATE [STATUS]: a yardstick that claims the rate, and a uavs-run that only exits.
stand_in() {
    [[ $(uname -m) == x86_64 ]] || skip "the yardstick needs AVX2"
    mkdir -p fake/bin shared/yardstick shared/scenarios
    touch shared/scenarios/cruise.xml
    printf '#include <stdio.h>\nint main(void) { puts("%s"); }\n' "$1" >shared/yardstick/yardstick.c
    printf '#!/bin/sh\necho it broke >&2; exit %s\n' "${2:-0}" >fake/bin/uavs-run
    chmod +x fake/bin/uavs-run
}

# MuJoCo cannot be imported, even where it is installed.
bench() {
    mkdir -p peers
    echo "raise ImportError" >peers/mujoco.py
    UAVS_SHARED=$PWD/shared PYTHONPATH=$PWD/peers python3 -B "$ROOT/scripts/bench" fake --rounds 1 "$@"
}

@test "a target that is met exits 0, and only the chosen rows are measured" {
    stand_in 1e6
    run -0 bench cruise
    contains "$output" "yardstick: 1 M/s"
    contains "$output" "| yes"
    [ "$(grep -c '^| `' <<<"$output")" = 1 ]
    [ "$(ls fake)" = bin ]
}

@test "a target that is missed exits 1" {
    stand_in 1e18
    run -1 bench cruise
    contains "$output" "**no**"
}

@test "a program that fails exits 2, with its message" {
    stand_in 1e6 3
    run -2 bench cruise
    contains "$output" "it broke"
    contains "$output" "**failed**"
}

@test "an absent peer or reference is named in its row" {
    stand_in 1e6
    run -0 bench mujoco,ulog
    contains "$output" "MuJoCo is absent"
    contains "$output" "px4_1.14_octo.ulg\` is absent"
}

@test "an unknown row is an error that lists the rows" {
    stand_in 1e6
    run -2 bench cruse
    contains "$output" "nothing is called cruse"
    contains "$output" "flight: cruise"
}
