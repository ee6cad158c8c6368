#!/usr/bin/env bats
# shellcheck disable=SC2154 # bats' `run` sets $stderr.

load ../support/common
load uavs-stats

setup_file() {
    make_results
}

# holds NAME KNOWN ARGUMENT...: the interval of a table's one row holds a known value.
holds() {
    between "$2" "$(column_of "$1_lo" "${@:3}")" "$(column_of "$1_hi" "${@:3}")"
}

@test "means and deviations are NIST's certified ones" {
    need_scipy
    need_shared reference/data/nist
    /usr/bin/python3 - "$SHARED/reference/data/nist" "$RESULTS/link.xml" <<'PYTHON'
import csv, json, subprocess, sys, h5py, numpy as np

folder, scenario = sys.argv[1:]
sets = list(csv.DictReader(open(folder + "/certified.csv")))
assert len(sets) == 9
for certified in sets:
    values = np.loadtxt(f"{folder}/{certified['dataset']}.txt")
    subprocess.check_output(["uavs-batch", scenario, "-n", str(len(values)), "-o", "set.h5",
                             "--set", "clock.duration=100ms"])
    with h5py.File("set.h5", "r+") as file:
        file["runs/luck"][:] = values
    rows = json.loads(subprocess.check_output(["uavs-stats", "metrics", "set.h5", "--format=json"]))
    row, = (row for row in rows if row["metric"] == "luck")
    np.testing.assert_allclose(row["mean"], float(certified["mean"]), rtol=1e-13)
    # Decimal inputs are inexact in binary, which NumAcc4's deviation magnifies to 6e-9.
    np.testing.assert_allclose(row["sd"], float(certified["sd"]), rtol=1e-8)
PYTHON
}

# 3.84 ms on the air, 5 ms of delay, up to 2 ms of jitter, and about 1 µs of propagation.
@test "the intervals on relay.xml hold the quantiles of its uniform latency" {
    need_shared scenarios/relay.xml
    uavs-batch "$SHARED/scenarios/relay.xml" -n 10 -o relay.h5
    for known in mean_ms=9.8406 p50_ms=9.8406 p95_ms=10.7406 p99_ms=10.8206; do
        holds "${known%=*}" "${known#*=}" latency relay.h5
    done
}

@test "--quantiles names its columns, and a quantile of too few messages says what it needs" {
    holds p25_ms 12.5 latency "$RESULTS/link.h5" --quantiles 0.25,90% --confidence 99.9%
    holds p90_ms 19 latency "$RESULTS/link.h5" --quantiles 0.25,90% --confidence 99.9%
    # 0.9999^n falls below 0.025 at n = 36,887.
    run -0 --separate-stderr uavs-stats latency "$RESULTS/link.h5" --quantiles 99.99% --format json
    contains "$output" '"p99.99_ms":null'
    contains "${stderr//,/}" 36887
    for impossible in 100% 1e-9; do
        run -2 uavs-stats latency "$RESULTS/link.h5" --quantiles "$impossible"
        contains "$output" --quantiles
    done
}

@test "--deadline judges the stored latencies again" {
    holds on_time 0.45 latency "$RESULTS/link.h5" --deadline 15ms --confidence 99.9%
    between "$(column_of on_time latency "$RESULTS/link.h5" --deadline 15ms)" 0.42 0.48
    [[ $(column_of on_time latency "$RESULTS/link.h5" --deadline 9ms) == 0 ]]
    run -2 uavs-stats latency "$RESULTS/link.h5" --deadline 3kg
    contains "$output" --deadline
}

@test "--where keeps the runs that awk keeps" {
    uavs-stats runs "$RESULTS/sweep.h5" --format tsv >all.tsv
    wanted=$(paste <(values_of run <all.tsv) <(values_of loss <all.tsv) <(values_of luck <all.tsv) |
        awk '$2 != 0.15 && $3 < 0.4 { print $1 }' | paste -sd' ')
    [[ $wanted ]]
    [[ $(column_of run runs "$RESULTS/sweep.h5" --where loss=0,50% --where 'luck<0.4') == "$wanted" ]]
    [[ $(column_of loss success "$RESULTS/sweep.h5" --where 'loss>0') == "0.15 0.5" ]]
    run -2 uavs-stats success "$RESULTS/sweep.h5" --where 'los>0'
    contains "$output" '"loss"'
    run -2 uavs-stats success "$RESULTS/sweep.h5" --where 'loss>2'
    contains "$output" "no run"
}

@test "--by cuts a drawn parameter into ranges" {
    low=$(uavs-stats runs "$RESULTS/link.h5" --format tsv | values_of luck | awk '$1 < 0.3' | wc -l)
    [[ $(column_of runs success "$RESULTS/link.h5" --by luck=0:0.3:1) == "$low $((40 - low))" ]]
}

@test "cells that --by joins do not pass for more replications" {
    # The jitter is the same in both cells, so the second adds nothing to what is known of it.
    uavs-batch "$RESULTS/link.xml" -n 40 --sweep loss=0.1 --sweep air.range=1km,2km -o twice.h5
    [[ $(column_of runs latency twice.h5 --by loss) == 80 ]]
    once=$(column_of mean_ms_hi latency "$RESULTS/link.h5")
    between "$(awk "BEGIN { print $(column_of mean_ms_hi latency twice.h5 --by loss) - $once }")" \
        -1e-9 1e-9
}

@test "--by receiver needs keep, and then gives a row for each" {
    run -2 uavs-stats latency "$RESULTS/link.h5" --by receiver
    contains "$output" 'keep="receiver"'
    cat >fan.xml <<'XML'
<scenario version="1">
  <clock step="1s" duration="10s"/>
  <radio id="air"/>
  <station id="base" radio="air"/>
  <station id="far" at="2km 0 0" radio="air"/>
  <station id="near" at="299.792458 0 0" radio="air"/>
  <flow id="data" from="base" to="near far" every="1s" size="125B" broadcast="true" keep="receiver"/>
</scenario>
XML
    uavs-batch fan.xml -n 3 -o fan.h5
    [[ $(column_of receiver latency -q fan.h5 --by receiver) == "far near" ]]
    [[ $(column_of lost latency -q fan.h5 --by receiver) == "30 0" ]]
    [[ $(column_of max_ms latency -q fan.h5 --by receiver) == " 1.001" ]]
}

@test "--columns gives the named columns of the whole table, in their order" {
    sweep=$RESULTS/sweep.h5
    uavs-stats latency "$sweep" --columns p95_ms,flow --columns loss,flow --format tsv >chosen
    [ "$(head -1 chosen | tr '\t' ' ')" = "p95_ms p95_ms_lo p95_ms_hi flow loss" ]
    for name in p95_ms p95_ms_hi flow loss; do
        [ "$(values_of $name <chosen | paste -sd' ')" = "$(column_of $name latency "$sweep")" ]
    done
    run -0 uavs-stats latency "$sweep" --columns flow,on_time --format latex
    [ "${lines[0]}" = '\begin{tabular}{lr}' ]
    [ "$(uavs-stats runs "$sweep" --columns fingerprint --format json | grep -c fingerprint)" = 120 ]
    run -2 uavs-stats latency "$sweep" --columns flow,p95 --format csv
    [ "$output" = 'uavs-stats: error: the table has no column "p95"; did you mean "p95_ms"?' ]
}

@test "metrics --y lists only the named metrics" {
    [ "$(column_of metric metrics "$RESULTS/link.h5" --y data.lost,good)" = "data.lost good" ]
    [ "$(column_of mean metrics "$RESULTS/link.h5" --y good)" = \
        "$(column_of rate success "$RESULTS/link.h5")" ]
    run -2 uavs-stats metrics "$RESULTS/link.h5" --y on_time
    contains "$output" 'did you mean "data.on_time"?'
    run -2 uavs-stats metrics "$RESULTS/link.h5" --y fingerprint
    contains "$output" "is text and has no mean"
}

@test "the events of a dated log can show UTC" {
    printf '%s\n' time,lat,lon,alt,mode 2024-05-01T10:00:00Z,47,8,400,hold \
        2024-05-01T10:00:01Z,47,8,400,hold 2024-05-01T10:00:02Z,47,8,400,auto >log.csv
    uavs-run -q --twin log.csv -o replay.h5
    run -0 uavs-stats events replay.h5 --fields utc --columns detail,utc --format csv
    contains "$output" auto,2024-05-01T10:00:02.000000Z
    run -2 uavs-stats events replay.h5 --fields battery
    run -2 uavs-stats events "$RESULTS/hop.h5" --fields utc
    contains "$output" "it has no UTC"
}

@test "a summary names only the causes to which vehicles were lost" {
    sed 's|</scenario>|<fault for="pair.0" kind="vehicle" at="9s"/>&|' "$RESULTS/hop.xml" >fall.xml
    [ "$(uavs-run fall.xml | grep -o 'pair.lost_[a-z]*')" = pair.lost_fault ]
    [ "$(uavs-run fall.xml --format csv | grep -c pair.lost_)" = 5 ]
}

@test "a newcomer's slips get their remedies" {
    run -0 uavs-run "$RESULTS/link.xml" -n 50
    contains "$output" "for 50 runs, use uavs-batch"
    run -2 uavs-batch "$RESULTS/link.h5"
    contains "$output" "results are for uavs-stats"
    run -2 uavs-stats compare "$RESULTS/link.h5" "$RESULTS/link.h5" --margin good=2pt,data.lost=2%
    contains "$output" "give each its own --margin"
}
