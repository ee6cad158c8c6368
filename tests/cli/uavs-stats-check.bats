#!/usr/bin/env bats
# The verdicts of check, and the reports that it shares with compare.

load ../support/common
load uavs-stats
load uavs-stats-gate

setup_file() {
    make_gate_results
}

setup() {
    enter_results
}

@test "a limit passes, fails or is left open as the interval lies" {
    gate 0 check link.h5 --require 'data.p95_ms<=20ms' --require 'data.on_time >= 85%'
    [ "$(found limit)" = "20 0.85" ]
    gate 1 check link.h5 --require 'data.p95_ms<=0.019s' --require 'data.mean_ms<=15'
    [ "$(found verdict)" = "regress inconclusive" ]
    gate 4 check link.h5 --require 'data.p99.99_ms<30'
    [ "$(found note)" = "too few for an interval" ]
    gate 0 check link.h5 --require 'collisions<=0' --require 'data.min_ms>1ns'
    [ "$(found limit)" = "0 1e-06" ]
    gate 1 check link.h5 --require 'collisions<0'
}

@test "each cell is checked, at a confidence that covers them all" {
    gate 1 check sweep.h5 --require 'good>=80%' --confidence 70%
    [ "$(found verdict)" = "pass regress regress" ]
    [ "$(found value_lo)" = "$(column_of rate_lo success sweep.h5 --confidence 90%)" ]
}

@test "no failures show 95% after the 73 runs that Wilson's bound takes" {
    fly clean.h5 -n 20 --set loss=0
    gate 4 check clean.h5 --require 'good>=95%'
    [ "$(found needed)" = 73 ] # n / (n + 1.96^2) >= 0.95
    fly clean.h5 -n 73 --set loss=0
    gate 0 check clean.h5 --require 'good>=95%'
}

@test "a bad limit is an error that says what to write" {
    run -2 uavs-stats check link.h5
    contains "$output" "give a limit"
    run -2 uavs-stats check link.h5 --require data.p95_ms=5
    contains "$output" "that is no limit"
    run -2 uavs-stats check link.h5 --require 'good>=95'
    contains "$output" "as 0.95 or 95%"
    run -2 uavs-stats check link.h5 --require 'good>=0.9' --format juint
    contains "$output" '"junit"'
}

@test "the printed commands fly the pair that got worst, whatever the files are called" {
    fly "it's new.h5" -n 40 --set loss=0.2
    run -1 uavs-stats compare link.h5 "it's new.h5" --margin data.lost=1
    grep '^  uavs-run --rerun' <<<"$output" | bash -e
    worst=$(paste <(uavs-stats runs link.h5 --format tsv | values_of data.lost) \
        <(uavs-stats runs "it's new.h5" --format tsv | values_of data.lost) |
        awk '$2 - $1 > most { most = $2 - $1; pair = $1 " " $2 } END { print pair }')
    [ "$(column_of data.lost runs base-*-trace.h5) $(column_of data.lost runs new-*-trace.h5)" = "$worst" ]
    contains "$output" "went from ${worst/ / to }."
}

@test "no pair is offered where none got worse" {
    run -0 uavs-stats compare slow.h5 link.h5 --margin data.max_ms --margin data.on_time=50pt
    [[ $output != *--rerun* ]]
}

# A label and a file's name that mean something to TAP, XML, Markdown and the shell.
# shellcheck disable=SC2016
LABEL='a # TODO <b>&"|`c`*d*'
FILE=$'x]]> # SKIP\nok 9 \x01.h5'

check_hostile() {
    cp slow.h5 "$FILE"
    run -1 uavs-stats check -q link.h5 "$LABEL=$FILE" --require 'data.mean_ms<=16' -o "$1"
}

@test "prove reads the TAP, and no name excuses a failure" {
    uavs-stats compare link.h5 link.h5 --format tap >same.tap
    prove --exec cat same.tap
    check_hostile gate.tap
    run -1 prove --exec cat gate.tap
    contains "$output" "Tests: 2 Failed: 1"
    [[ $output != *"Parse errors"* ]]
}

@test "the JUnit is XML whose names are the user's text" {
    check_hostile gate.xml
    [ "$(xmllint --xpath 'string(//testcase[failure]/@name)' gate.xml)" = "data.mean_ms (in $LABEL) <= 16 ms" ]
    run -1 uavs-stats compare link.h5 slow.h5 -o gate.xml
    [ "$(xmllint --xpath 'concat(//@tests, //@failures, //@errors)' gate.xml)" = 412 ]
    [ "$(xmllint --xpath 'concat(count(//testcase), count(//failure), count(//error))' gate.xml)" = 412 ]
}

@test "the Markdown shows names as text" {
    check_hostile gate.md
    { echo '<div>' && lowdown --html-no-skiphtml --html-no-escapehtml --out-no-smarty gate.md &&
        echo '</div>'; } >gate.html
    [ "$(xmllint --xpath 'normalize-space(//tbody/tr[2]/td[1])' gate.html)" = "$LABEL" ]
    [ "$(xmllint --xpath 'count(//b | //em | //p/code)' gate.html)" = 0 ]
    contains "$(xmllint --xpath 'string(//pre)' gate.html)" "uavs-run --rerun"
}

# Wilson's lower bound on n of n is n / (n + 1.96^2), which first reaches 0.9 at 35.
@test "the rate of a single run says how many replications it needs" {
    fly one.h5 -n 1 --set loss=0
    gate 4 check one.h5 --require 'good>=90%'
    [ "$(found needed)" = 35 ]
}
