#!/usr/bin/env bats
# shellcheck disable=SC2154 # bats' `run` sets $stderr.

load ../support/common
load uavs-stats

# At 6 s both returns get home within the horizon; at 14 s only the fast one does.
setup_file() {
    cd "$RESULTS" || return
    cat >errand.xml <<'XML'
<scenario version="1" name="errand" seed="1">
  <param name="pace" dist="uniform" min="6m/s" max="8m/s"/>
  <param name="loss" value="0.1"/>
  <clock step="20ms" duration="16s"/>
  <wind turbulence="moderate"/>
  <radio id="air" range="1km" rate="1Mbps" jitter="10ms" loss="${loss}"/>
  <station id="base" at="0 0 2" radio="air"/>
  <swarm id="s" model="x500" radio="air">
    <plan speed="${pace}"><takeoff height="3m"/><goto at="300 0 3"/></plan>
  </swarm>
  <flow id="up" from="s" to="base" every="500ms" size="50B" deadline="8ms"/>
  <branch id="slow"><plan for="s" speed="2m/s"><return/></plan></branch>
  <branch id="fast"><plan for="s" speed="9m/s"><return/></plan></branch>
  <success id="safe"><require metric="s.home" min="1"/></success>
  <decision horizon="30s" success="safe" threshold="0.9" minimize="s.time_s"/>
</scenario>
XML
    sed 's/<decision /<decision every="6s" futures="4" /' errand.xml >deciding.xml
    uavs-run errand.xml --fork-at 6s,14s --futures 5 --trace -o one.h5 >summary.txt
    uavs-batch errand.xml -n 4 --sweep loss=0,0.5 --fork-at 6s --futures 5 -o many.h5 >/dev/null
    uavs-batch deciding.xml -n 3 -o deciding.h5 >/dev/null
    uavs-run errand.xml --trace -o plain.h5 >/dev/null
}

@test "branches are discarded by their rate, and the rest are ranked" {
    [ "$(column_of fork_s branches "$RESULTS/one.h5")" = "6 6 6 14 14 14" ]
    [ "$(column_of branch branches "$RESULTS/one.h5")" = "continue slow fast continue slow fast" ]
    [ "$(column_of rate branches "$RESULTS/one.h5")" = "0 1 1 0 0 1" ]
    [ "$(column_of verdict branches "$RESULTS/one.h5")" = \
        "discarded kept best discarded discarded best" ]
    [ "$(column_of flies branches "$RESULTS/one.h5")" = "plan   plan  " ]
    # Wilson's bound for 5 of 5 is 5 / (5 + 1.96^2).
    between "$(column_of rate_lo branches "$RESULTS/one.h5" | cut -d' ' -f2)" 0.56551 0.56552
}

@test "with several replications, the history is the unit of every interval" {
    uavs-stats branches "$RESULTS/many.h5" -o branches.json
    uavs-stats latency "$RESULTS/many.h5" -o latency.json
    /usr/bin/python3 - "$RESULTS/many.h5" <<'PYTHON'
import h5py, json, sys
runs = {name: column[:] for name, column in h5py.File(sys.argv[1])["runs"].items()}
fast = (runs["branch"] == b"fast") & (runs["cell"] == 0)
t3 = 3.182446305  # Student's, for 95% and 3 degrees of freedom
row = lambda name: next(r for r in json.load(open(name)) if r["branch"] == "fast")
by_history = lambda name: runs[name][fast].reshape(4, 5)

times = by_history("s.time_s").mean(axis=1)
odds = row("branches.json")
assert odds["futures"] == 20 and abs(odds["objective"] - times.mean()) < 1e-9
assert abs(odds["objective_hi"] - times.mean() - t3 * times.std(ddof=1) / 2) < 1e-6, odds
assert abs(odds["rate_lo"] - 4 / (4 + 1.959964**2)) < 1e-6, odds

counts = by_history("up.delivered").sum(axis=1)
sums = (by_history("up.delivered") * by_history("up.mean_ms")).sum(axis=1)
mean = sums.sum() / counts.sum()
error = (((sums - mean * counts) ** 2).sum() * 4 / 3) ** 0.5 / counts.sum()
flow = row("latency.json")
assert flow["runs"] == 20 and flow["delivered"] == counts.sum()
assert abs(flow["mean_ms_hi"] - mean - t3 * error) < 1e-6, flow
PYTHON
}

@test "tables keep histories and futures apart" {
    [ "$(column_of runs success "$RESULTS/many.h5")" = "4 4 20 20 20 20 20 20" ]
    [ "$(column_of branch success "$RESULTS/many.h5")" = "  continue slow fast continue slow fast" ]
    [ "$(column_of loss success "$RESULTS/many.h5")" = "0 0.5 0 0 0 0.5 0.5 0.5" ]
    [ "$(column_of future runs "$RESULTS/one.h5" | cut -d' ' -f1-7)" = " 0 1 2 3 4 0" ]
    [ "$(column_of runs success "$RESULTS/plain.h5" "$RESULTS/one.h5")" = "1 1 5 5 5 5 5 5" ]
}

@test "pooled files join fork by fork" {
    uavs-run "$RESULTS/errand.xml" --seed 2 --fork-at 3s,6s --futures 2 -o other.h5
    [ "$(column_of futures branches --pool "$RESULTS/one.h5" other.h5)" = "2 2 2 7 7 7 5 5 5" ]
}

@test "trace and events show the history, and futures when asked" {
    for table in trace events; do
        cmp <(uavs-stats $table "$RESULTS/one.h5") <(uavs-stats $table "$RESULTS/plain.h5")
        uavs-stats $table "$RESULTS/one.h5" --run 8 --format csv >future.csv
        contains "$(head -1 future.csv)" run,fork_s,branch,future,t_s,vehicle
        [ "$(tail -n +2 future.csv | cut -d, -f1-4 | sort -u)" = 8,6,slow,2 ]
    done
    [ "$(uavs-stats trace "$RESULTS/one.h5" --forks --format tsv | values_of run | uniq | wc -l)" = 31 ]
    run -2 --separate-stderr uavs-stats trace "$RESULTS/plain.h5" --forks
    contains "$stderr" "it has no forks"
}

@test "a running decision's rows are joined over the replications, or listed" {
    [ "$(column_of verdict branches "$RESULTS/deciding.h5" | cut -d' ' -f1-3)" = "discarded kept best" ]
    [ "$(column_of chosen branches "$RESULTS/deciding.h5" | cut -d' ' -f1-3)" = "0 0 3" ]
    mean=$(uavs-stats branches "$RESULTS/deciding.h5" --detail --format tsv |
        awk -F'\t' '$2 == 6 && $3 == "fast" { sum += $6 } END { printf "%.6f", sum / 3 }')
    [ "$(printf %.6f "$(column_of objective branches "$RESULTS/deciding.h5" | cut -d' ' -f3)")" = "$mean" ]
}

@test "pruned futures are not missing" {
    uavs-run "$RESULTS/errand.xml" --fork-at 14s --futures 5 --prune -o pruned.h5
    [ "$(column_of futures branches pruned.h5)" = "1 1 5" ]
    [ "$(uavs-stats summary pruned.h5 --format csv | grep -c ',missing,[0-9]*,0,')" = 4 ]
}

@test "the summary shows the branches, and only the best of many" {
    contains "$(cat "$RESULTS/summary.txt")" "rank by the least s.time_s"
    [ "$(grep -c discarded "$RESULTS/summary.txt")" = 3 ]
    run -0 uavs-run "$RESULTS/errand.xml" --fork-at 3s:14s:1s --futures 1
    contains "$output" "12 of 36 rows"
    [ "$(grep -c ' best' <<<"$output")" = 12 ]
}

@test "a file without forks says how to make them" {
    run -2 --separate-stderr uavs-stats branches "$RESULTS/plain.h5"
    contains "$stderr" "--fork-at"
    run -2 --separate-stderr uavs-stats branches "$RESULTS/one.h5" --detail
    contains "$stderr" "<decision every>"
}

@test "plot branches draws the table's numbers, and the fan where there is a trace" {
    need_gnuplot
    uavs-stats plot branches "$RESULTS/one.h5" -o odds.svg --script .
    [ "$(block_of 2 odds.dat | cut -d' ' -f1-2 | paste -sd,)" = "6 1,14 0" ]
    for text in threshold slow history "North (m)" "14 s" "95% intervals"; do
        texts_of odds.svg | grep -qxF "$text"
    done
    for file in many deciding; do
        uavs-stats plot branches "$RESULTS/$file.h5" -o $file.svg
        [ "$(texts_of $file.svg | grep -c -e North -e threshold)" = 1 ]
    done
}

@test "a sweep of futures goes by the time of the fork, with a series for each branch" {
    need_gnuplot
    uavs-stats plot sweep "$RESULTS/one.h5" -o odds.svg
    texts_of odds.svg | grep -xF "Time of the fork (s)"
    texts_of odds.svg | grep -x slow
}

@test "plot branches draws the fan of a history that --where keeps" {
    need_gnuplot
    uavs-batch "$RESULTS/errand.xml" -n 1 --sweep loss=0,0.5 --fork-at 6s --futures 2 --trace -o two.h5
    uavs-stats plot branches two.h5 --where loss=0.5 -o kept.svg
    texts_of kept.svg | grep -x "6 s"
    run -2 uavs-stats plot branches two.h5 --where loss=0.5 --run 0 -o kept.svg
    contains "$output" "--where leaves no traced run"
}

@test "plot branches gives each cell its own marker in every branch" {
    need_gnuplot
    uavs-stats plot branches "$RESULTS/many.h5" -o cells.svg --script .
    [ "$(grep linespoints cells.gp | grep -oE 'pt [0-9]+' | paste -sd,)" = \
        "pt 7,pt 5,pt 7,pt 5,pt 7,pt 5" ]
}

@test "a figure, a summary and a report show the branches that --where keeps" {
    uavs-stats plot branches "$RESULTS/one.h5" --where branch=slow --script kept -o odds.txt
    [ "$(awk '/^# index/ { name = $4 } name == "\"slow\"" && NF == 4 && /^[0-9]/ { print $1, $2 }' \
        kept/odds.dat | head -2 | xargs)" = "6 1 14 0" ]
    run ! grep -E 'fast|continue' odds.txt
    run -0 uavs-stats summary "$RESULTS/one.h5" --where branch=slow
    [[ $output == *slow* && $output != *criterion* ]]
    uavs-stats report "$RESULTS/one.h5" --where branch=slow -o page.html
    grep -q 'plot tracks' page.html
    run -2 uavs-stats plot branches "$RESULTS/one.h5" --where run=0
    contains "$output" "leaves no branch"
}
