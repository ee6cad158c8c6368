#!/usr/bin/env bats
# The commands that the README, the tutorial and the review of an incident show, taken from their text.

load ../support/common

setup() {
    command -v gnuplot >/dev/null || skip "no gnuplot"
    cd "$BATS_TEST_TMPDIR" || return
}

teardown() {
    [[ -z ${twin:-} ]] || { kill -KILL "$twin" && wait "$twin"; } 2>/dev/null || true
}

# The indented lines of standard input, with 2 replications and 2 futures in place of more.
scaled_down() {
    sed -nE 's/ +# .*//; s/ -n [0-9]+/ -n 2/; s/--fork-at/--futures 2 &/; s/^    //p'
}

write_flight_log() {
    uavs-run "$ROOT/examples/incident/flight.xml" --trace -o - | uavs-telemetry convert - -o flight.tlog
}

# follow_live COMMAND: it listens on a free port, hears the log, and is then ended.
follow_live() {
    local address=
    bash -c "exec ${1/:14550/:0}" </dev/null 2>said 3>&- &
    twin=$!
    for _ in {1..500}; do
        address=$(grep -so 'udp://[0-9.:]*' said) && break
        sleep 0.02
    done
    uavs-telemetry play -q flight.tlog "$address" --speed 500
    kill -TERM "$twin"
    wait "$twin"
    twin=
}

@test "the tutorial's commands print what it shows" {
    # After a change that is meant, the page is renewed by this output; check its prose too.
    "$ROOT/tests/support/transcript" "$ROOT/man/uavs-tutorial.7.md" >real.md
    diff -u "$ROOT/man/uavs-tutorial.7.md" real.md
    grep -q toprule latency.tex
    grep -aq 'MediaBox \[ 0 0 252 ' success.pdf

    # Another gnuplot lays the same figure out a little differently.
    shown=$ROOT/man/figures/tutorial.svg
    uavs-stats plot success study.h5 --width single --xlabel 'Distance (m)' \
        --ylabel 'Success rate' -o tutorial.svg
    [[ $(grep '<desc>' tutorial.svg) != "$(grep '<desc>' "$shown")" ]] || cmp tutorial.svg "$shown"
}

@test "the README's commands work, in their order" {
    cp "$ROOT/examples/mission/field.waypoints" survey.plan
    write_flight_log
    mapfile -t commands < <(scaled_down <"$ROOT/README.md" | grep '^uavs-')
    for command in "${commands[@]}"; do
        echo "\$ $command"
        case $command in
        *udp://*) follow_live "$command" ;;
        *--slurm*) bash -c "$command --dry-run" | grep sbatch ;;
        *3/8*) for shard in {0..7}; do bash -c "${command//3/$shard}"; done ;;
        *merge*) bash -c "mv big.h5 whole.h5 && $command && cmp big.h5 whole.h5" ;;
        *) bash -o pipefail -c "$command" ;;
        esac
    done
    ls latency.tex success.pdf flight.html odds.svg live.tlog live.h5 whole.h5 run1.h5
}

@test "the review of an incident finds the fault, and gives its report" {
    write_flight_log
    sed -n '/^# AN INCIDENT/,/^# GENERATION/p' "$ROOT/man/uavs-twins.7.md" | scaled_down >review.sh
    run -0 bash -e review.sh
    contains "$output" "fault: the battery fell"
    grep -q 'The crash of 6 January' review.html
}
