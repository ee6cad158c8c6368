#!/usr/bin/env bats
# shellcheck disable=SC2154 # bats' `run` sets $stderr.

load ../support/common
load uavs-stats

setup_file() {
    make_results
}

# A draw of `luck` from 0.3 to 0.7 has no root, which fails its run. The duration is structure, so
# validation tries only the ends of its distribution.
make_incomplete() {
    # shellcheck disable=SC2016 # An expression of the scenario's.
    run -3 uavs-batch "$RESULTS/link.xml" -n 20 -o part.h5 \
        --set 'clock.duration=${1 + sqrt((luck - 0.3) * (luck - 0.7))}'
}

@test "success has a row for each cell, with the swept parameter first" {
    run -0 uavs-stats success - --format csv <"$RESULTS/sweep.h5"
    [[ ${lines[0]} == loss,criterion,runs,successes,rate,rate_lo,rate_hi ]]
    [[ ${lines[1]} == 0,good,40,40,1,0.912378*,1 ]]
    [[ ${lines[3]} == 0.5,good,40,0,0,0,0.087621* ]]
    [[ ${#lines[@]} == 4 ]]
}

@test "latency's intervals hold the known mean and quantiles" {
    for known in on_time=0.9 mean_ms=15 p50_ms=15 p95_ms=19.5 p99_ms=19.9; do
        low=$(column_of "${known%=*}_lo" latency "$RESULTS/link.h5" --confidence 99.9%)
        high=$(column_of "${known%=*}_hi" latency "$RESULTS/link.h5" --confidence 99.9%)
        between "${known#*=}" "$low" "$high"
        between "$(awk "BEGIN { print $high / $low }")" 1 1.05
    done
}

@test "the tables agree with SciPy on the stored runs" {
    need_scipy
    uavs-batch "$RESULTS/link.xml" -n 25 --set arrivals=poisson --sweep gap=11ms,20ms -o queue.h5
    for table in latency success metrics; do
        uavs-stats "$table" queue.h5 --confidence 0.9 -o "$table.json"
    done
    /usr/bin/python3 - <<'PYTHON'
import json, h5py, numpy as np
from numpy.testing import assert_allclose
from scipy import special, stats

file = h5py.File("queue.h5")
runs = {name: column[:] for name, column in file["runs"].items()}
flow = {name: column[:] for name, column in file["latency/data"].items()}
t = stats.t.ppf(0.95, 24)

def rows(table):
    found = json.load(open(table + ".json"))
    assert len(found) >= 2
    return [(row, np.flatnonzero(runs["gap"] == row["gap"])) for row in found]

def interval(row, name):
    return [row[name + end] for end in ("_lo", "", "_hi")]

def ratio(y, x):
    value = y.sum() / x.sum()
    return value, t * stats.sem(y - value * x) / x.mean() * np.array([-1, 0, 1])

def edge_ms(b):
    return (256 + b % 256) * 2.0 ** (b // 256 - 1) / 1e6

for row, cell in rows("success"):
    ci = stats.binomtest(int(runs["good"][cell].sum()), 25).proportion_ci(0.9, "wilson")
    assert_allclose(interval(row, "rate"), [ci.low, runs["good"][cell].mean(), ci.high], atol=1e-12)

for row, cell in rows("metrics"):
    x = runs[row["metric"]][cell].astype(float)
    x = x[np.isfinite(x)]
    assert row["n"] == len(x)
    if row["metric"] == "air.connected":  # a share that never varies gets Wilson's bound
        assert_allclose(row["mean_lo"], stats.binomtest(25, 25).proportion_ci(0.9, "wilson").low)
    elif len(x) == 25:
        assert_allclose(interval(row, "mean"), x.mean() + t * stats.sem(x) * np.array([-1, 0, 1]))
        assert_allclose([row["min"], row["max"]], [x.min(), x.max()])

for row, cell in rows("latency"):
    delivered, due = runs["data.delivered"][cell], runs["data.due"][cell]
    assert row["sent"] == runs["data.sent"][cell].sum()
    assert row["sent"] == row["delivered"] + row["lost"] + row["in_flight"]
    value, sides = ratio(runs["data.mean_ms"][cell] * delivered, delivered)
    assert_allclose(interval(row, "mean_ms"), value + sides)
    value, sides = ratio(runs["data.on_time"][cell] * due, due)
    logits = special.logit(value) + sides / (value * (1 - value))
    assert_allclose(interval(row, "on_time"), special.expit(logits))

    spans = [slice(flow["offset"][r], flow["offset"][r + 1]) for r in cell]
    times = [np.repeat(edge_ms(flow["bin"][s].astype(int)), flow["count"][s].astype(int))
             for s in spans]
    pooled = np.concatenate(times)
    for share in 0.5, 0.95:
        below = np.array([(x <= np.quantile(pooled, share)).sum() for x in times])
        expected = np.quantile(pooled, share + ratio(below, delivered)[1])
        assert_allclose(interval(row, f"p{100 * share:.0f}_ms"), expected, rtol=0.01)
PYTHON
}

@test "one run has no interval, and no late message still has a bound" {
    uavs-run "$RESULTS/link.xml" -o one.h5
    between "$(column_of mean_ms latency one.h5)" 14 16
    [[ -z $(column_of mean_ms_lo latency one.h5)$(column_of p95_ms_hi latency one.h5) ]]
    [[ $(column_of on_time latency "$RESULTS/sweep.h5") == "1 "* ]]
    [[ $(column_of on_time_lo latency "$RESULTS/sweep.h5") == 0.912378* ]]
}

@test "the summary names the study, and is one table for programs" {
    run -0 uavs-stats summary "$RESULTS/sweep.h5"
    [[ ${lines[0]} == "link, seed 1: 120 runs in 3 cells" ]]
    contains "$output" "1.000 [0.912, 1.000]"
    contains "$output" "p95_ms"
    run -0 uavs-stats summary "$RESULTS/hop.h5"
    contains "$output" "pair.distance_m"

    uavs-stats summary "$RESULTS/sweep.h5" -o summary.csv
    [[ $(head -1 summary.csv) == loss,kind,name,runs,value,value_lo,value_hi ]]
    [[ $(awk -F, '{ print NF }' summary.csv | sort -u) == 7 ]]
    grep -q '^0.5,success,good,40,0,' summary.csv
    grep -q '^0,latency,data.lost,40,0,,$' summary.csv
}

@test "runs lists every run, or the one asked for" {
    run -0 uavs-stats runs "$RESULTS/sweep.h5" --format csv
    [[ ${lines[0]} == loss,run,rep,cell,gap,*,data.p95_ms,*good,fingerprint ]]
    [[ ${#lines[@]} == 121 ]]
    run -0 uavs-stats runs "$RESULTS/sweep.h5" --run 7 --format csv
    [[ ${lines[1]} == 0.15,7,2,1,0.05,periodic,* && ${#lines[@]} == 2 ]]
    run -2 uavs-stats runs "$RESULTS/sweep.h5" --run 120
    contains "$output" "no finished run 120; the first is 0 and the last 119"
}

@test "more runs than a block holds are all counted" {
    uavs-batch "$RESULTS/link.xml" -n 5000 --set clock.duration=200ms --set loss=0 -o many.h5
    [[ $(column_of sent latency many.h5) == 20000 ]]
    [[ $(column_of run runs many.h5) == "$(seq -s' ' 0 4999)" ]]
}

@test "people see a swept quantity as it was written, and programs in SI" {
    uavs-batch "$RESULTS/link.xml" -n 2 --sweep gap=20ms,1s --sweep arrivals=poisson -o gap.h5
    run -0 uavs-stats success gap.h5
    [[ ${lines[1]} == "20ms  poisson "* ]]
    [[ $(column_of gap success gap.h5) == "0.02 1" ]]
}

@test "a swept parameter never shares a column's name" {
    sed 's/gap/rate/' "$RESULTS/link.xml" >rate.xml
    uavs-batch rate.xml -n 2 --sweep rate=20ms,1s -o rate.h5
    run -0 uavs-stats success rate.h5 --format csv
    [[ ${lines[0]} == param.rate,criterion,runs,successes,rate,rate_lo,rate_hi ]]
}

@test "the trace has the usual columns, and those that --fields adds" {
    run -0 uavs-stats trace "$RESULTS/hop.h5" --format csv
    [[ ${lines[0]} == t_s,vehicle,x_m,y_m,z_m,vx_mps,vy_mps,vz_mps ]]
    uavs-stats trace "$RESULTS/hop.h5" --fields attitude,mode --fields earth,battery -o trace.tsv
    [[ $(head -1 trace.tsv | cut -f9- | tr '\t' ' ') == \
        "roll_deg pitch_deg yaw_deg mode lat_deg lon_deg alt_m battery" ]]
    [[ $(values_of mode <trace.tsv | tail -1) =~ ^[a-z]+$ ]]
    between "$(values_of alt_m <trace.tsv | tail -1)" 409.5 410.5
    # A degree of longitude is 76,056 m at 47 degrees north.
    east=$(values_of x_m <trace.tsv | tail -1)
    longitude=$(values_of lon_deg <trace.tsv | tail -1)
    between "$(awk "BEGIN { print ($longitude - 8) * 76056 / $east }")" 0.999 1.001

    run -2 uavs-stats trace "$RESULTS/hop.h5" --fields atitude
    contains "$output" 'did you mean "attitude"'
}

@test "the trace shows what the scenario asked for, and needs an origin for earth" {
    sed 's|<origin.*|<trace fields="dynamics.rate"/>|' "$RESULTS/hop.xml" >asked.xml
    uavs-run asked.xml --trace -o asked.h5
    run -0 uavs-stats trace asked.h5 --format csv
    [[ ${lines[0]} == t_s,*,vz_mps,dynamics.rate* ]]
    run -2 uavs-stats trace asked.h5 --fields lat
    contains "$output" "add <origin"
}

@test "several traced runs get a run column, and --run picks one" {
    uavs-batch "$RESULTS/hop.xml" -n 2 --sweep pair.count=1,2 --trace -o both.h5
    run -0 uavs-stats events both.h5 --run 3 --format csv
    [[ ${lines[0]} == pair.count,run,t_s,vehicle,kind,detail && ${lines[1]} == 2,3,* ]]
    [[ $(uavs-stats trace both.h5 --format csv | cut -d, -f1,2 | uniq | paste -sd' ') == \
        "pair.count,run 1,0 2,1 1,2 2,3" ]]
    run -2 uavs-stats trace both.h5 --run 4
    contains "$output" "no traced run 4"
}

@test "several files stay apart, under their labels" {
    cp "$RESULTS/other.h5" seed=2.h5
    [[ $(column_of source success old="$RESULTS/link.h5" seed=2.h5) == "old seed=2.h5" ]]
    [[ $(column_of runs latency "$RESULTS/link.h5" - <seed=2.h5) == "40 30" ]]
    [[ $(column_of loss success "$RESULTS/link.h5" "$RESULTS/sweep.h5") == " 0 0.15 0.5" ]]
    run -2 uavs-stats success a="$RESULTS/link.h5" a=seed=2.h5
    contains "$output" 'two sources are called "a"'
}

@test "pooled runs give what one batch of them gives" {
    uavs-batch "$RESULTS/link.xml" -n 3 -o first.h5
    uavs-run "$RESULTS/link.xml" --rep 3 -o last.h5
    uavs-batch "$RESULTS/link.xml" -n 4 -o whole.h5
    for table in latency success metrics; do
        diff <(uavs-stats "$table" --pool first.h5 last.h5 --format csv) \
            <(uavs-stats "$table" whole.h5 --format csv)
    done
    [[ $(column_of runs success --pool "$RESULTS/link.h5" "$RESULTS/other.h5") == 70 ]]
    run -2 uavs-stats success --pool whole.h5 last.h5
    contains "$output" "last.h5: error: duplicate runs: whole.h5 also has replication 3 of seed 1"
}

@test "pooling unlike studies draws a warning" {
    uavs-batch "$RESULTS/link.xml" -n 3 --seed 3 --set loss=0.5 -o lossy.h5
    run -0 --separate-stderr uavs-stats success --pool "$RESULTS/link.h5" lossy.h5
    contains "$stderr" "other --set values"
    run -2 --separate-stderr uavs-stats success --pool --strict "$RESULTS/link.h5" lossy.h5
    [[ -z $output ]]
}

@test "pooling tells scenarios apart by their contents" {
    cp "$RESULTS/link.xml" copy.xml
    uavs-batch copy.xml -n 3 --seed 3 -o copy.h5
    uavs-stats success --pool --strict "$RESULTS/link.h5" copy.h5
    sed -i s/30ms/15ms/ copy.xml
    uavs-batch copy.xml -n 3 --seed 3 -o edited.h5
    run -0 --separate-stderr uavs-stats success --pool "$RESULTS/link.h5" edited.h5
    contains "$stderr" "other contents in its scenario"
}

@test "an incomplete file prints, counts the missing runs and exits 3" {
    make_incomplete
    run -3 --separate-stderr uavs-stats success part.h5 --format tsv
    finished=$(values_of runs <<<"$output")
    between "$finished" 1 18
    contains "$stderr" "$((20 - finished)) of 20 runs are missing"
    run -0 --separate-stderr uavs-stats summary part.h5 --allow-incomplete
    contains "$output" "$finished runs, and $((20 - finished)) missing"
    contains "$stderr" "warning"
}

@test "a file that lacks what is asked for says how to get it" {
    for lack in "trace link --trace" "events link --trace" "latency hop <flow>" \
        "success hop <success>"; do
        read -r table file remedy <<<"$lack"
        run -2 --separate-stderr uavs-stats "$table" "$RESULTS/$file.h5"
        [[ -z $output ]]
        contains "$stderr" "$file.h5: error: it has no"
        contains "$stderr" "$remedy"
    done
    run -0 --separate-stderr uavs-stats success "$RESULTS/hop.h5" "$RESULTS/link.h5"
    contains "$stderr" "hop.h5: warning: it has no success criterion"
    [[ ${#lines[@]} == 2 ]]
}

@test "-o replaces a file only on success, and never the results" {
    echo old >table.tex
    run -2 uavs-stats trace "$RESULTS/link.h5" -o table.tex
    run -2 bash -c "ulimit -f 1; uavs-stats runs '$RESULTS/link.h5' -o table.tex"
    contains "$output" "table.tex: error: cannot write it: File too large"
    [[ $(ls) == table.tex && $(<table.tex) == old ]]
    uavs-stats success "$RESULTS/link.h5" -o table.tex
    grep -q toprule table.tex

    cp "$RESULTS/link.h5" .
    run -2 uavs-stats runs link.h5 -o ./link.h5
    cmp link.h5 "$RESULTS/link.h5"
    run -2 bash -c "uavs-stats runs link.h5 >/dev/full"
}

@test "bad input gets one line and exit 2" {
    head -c 3000 "$RESULTS/link.h5" >cut.h5
    for file in cut.h5 absent.h5 "$RESULTS/link.xml"; do
        run -2 uavs-stats summary "$file"
        [[ $output == "$file: error: "* && ${#lines[@]} == 1 ]]
    done
    run -2 uavs-stats latncy "$RESULTS/link.h5"
    contains "$output" 'did you mean "latency"'
    run -2 uavs-stats latency "$RESULTS/link.h5" --confidence 95
    contains "$output" "as 0.99 or 99%"
    run -2 uavs-stats latency
    contains "$output" "give a result file"
}

@test "files may outnumber the soft limit on open files, and the hard limit is not taken for damage" {
    for i in {1..40}; do
        cp "$RESULTS/link.h5" "$i.h5"
    done
    run -0 bash -c 'ulimit -Sn 32 && uavs-stats success ./*.h5 --format tsv'
    [ "${#lines[@]}" = 41 ]
    run -2 bash -c 'ulimit -n 32 && uavs-stats success ./*.h5'
    contains "$output" "Too many open files"
}

@test "a summary says what messages were lost to, and spares people a radio's counters" {
    run -0 uavs-batch "$RESULTS/link.xml" -n 2 --set gap=1ms --set air.queue=5 -o full.h5
    total() { column_of "data.lost_$1" runs full.h5 | tr ' ' '\n' | awk '{ n += $1 } END { print n }'; }
    contains "$output" "data lost $(total error) to errors, $(total queue) at a full queue."
    contains "$output" air.channel_use
    [[ $output != *air.receptions* ]]
    uavs-stats summary full.h5 --format csv | grep -q air.receptions
}

@test "an option's value is not taken for the subcommand, nor the subcommand for a flag's value" {
    uavs-stats -o report summary "$RESULTS/link.h5"
    uavs-stats summary "$RESULTS/link.h5" | cmp - report
    for verb in summary trace twin plot report compare check verify similarity; do
        help=$(uavs-stats "$verb" --help)
        [[ $(uavs-stats --help -- "$verb") == "$help" ]]
        while read -r flag; do
            [[ $(uavs-stats "$flag" "$verb" --help) == "$help" ]]
        done < <(sed -nE '/--version/d; s/^ {2}(-.,| {3}) (--[a-z-]+)( {2}.*)?$/\2/p' <<<"$help")
    done
}
