#!/usr/bin/env bats
# shellcheck disable=SC2154 # bats' `run` sets $stderr.

load ../support/common
load uavs-stats

# Two vehicles climb in straight lines for 20 s, at 3 and 4 m/s.
setup_file() {
    cd "$RESULTS" || return
    awk 'BEGIN {
        print "time,vehicle,x,y,z"
        for (i = 0; i <= 200; i++) for (v = 3; v <= 4; v++)
            printf "2024-02-29T23:59:%04.1fZ,v.%d,%g,%d,%g\n", 30 + i / 10, v,
                0.06 * v * i, 20 * v, 0.08 * v * i
    }' >lines.csv
    uavs-run -q --twin lines.csv --timing --trace -o lines.h5 >summary.txt
    echo '<scenario version="1"><clock duration="1s"/><swarm id="s" model="x500"/></scenario>' >plain.xml
    uavs-run plain.xml --trace -o plain.h5 >/dev/null
}

@test "twin gives the naive predictors the errors that geometry does" {
    [ "$(column_of vehicle twin "$RESULTS/lines.h5")" = "v.3 v.3 v.3 v.4 v.4 v.4" ]
    uavs-stats twin "$RESULTS/lines.h5" -o twin.json
    /usr/bin/python3 - "$RESULTS/lines.h5" <<'PYTHON'
import h5py, json, sys
file = h5py.File(sys.argv[1])
paths = []
file.visit(paths.append)
scores = file[next(path for path in paths if path.endswith("scores"))]
for row in json.load(open("twin.json")):
    assert abs(row["hold_rms_m"] - int(row["vehicle"][2]) * row["horizon_s"]) < 1e-6, row
    assert row["cv_rms_m"] < 1e-6, row
    own = (scores["vehicle"][:] == row["vehicle"].encode()) & (scores["horizon_s"][:] == row["horizon_s"])
    assert row["n"] == own.sum() > 100
    assert abs(row["rms_m"] - (scores["error_m"][own] ** 2).mean() ** 0.5) < 1e-12
    assert abs(row["coverage"] - scores["covered"][own].mean()) < 1e-12
PYTHON
    contains "$(cat "$RESULTS/summary.txt")" cv_rms_m
}

@test "twin --detail lists each prediction" {
    uavs-stats twin "$RESULTS/lines.h5" --detail --format csv >detail.csv
    [ "$(head -1 detail.csv)" = t_s,vehicle,horizon_s,x_m,y_m,z_m,radius_m ]
    [ "$(wc -l <detail.csv)" = $((1 + 2 * 201 * 3)) ]
    between "$(grep '^15,v.4,2,' detail.csv | cut -d, -f4)" 40 42
}

@test "a batch has the twin's scores, and with --trace its predictions and fits" {
    echo '<scenario version="1"><twin id="fleet"/></scenario>' >twin.xml
    uavs-batch twin.xml --twin "$RESULTS/lines.csv" -n 2 -o bare.h5
    uavs-batch twin.xml --twin "$RESULTS/lines.csv" -n 2 --trace -o traced.h5
    [ "$(column_of vehicle twin bare.h5)" = "v.3 v.3 v.3 v.4 v.4 v.4" ]
    cmp <(uavs-stats twin bare.h5) <(uavs-stats twin traced.h5)
    run -2 --separate-stderr uavs-stats twin --detail bare.h5
    contains "$stderr" "a batch needs --trace"
    run -2 --separate-stderr uavs-stats airframe bare.h5
    contains "$stderr" "a batch needs --trace"
    uavs-stats twin --detail traced.h5 | grep -c v.4
    uavs-stats airframe traced.h5 | grep -c fitted-v-4
}

@test "the summary for programs has the twin's errors" {
    uavs-stats summary "$RESULTS/lines.h5" --format csv >summary.csv
    [ "$(grep -c '^twin,' summary.csv)" = $((2 * 3 * 5)) ]
    between "$(grep '^twin,v.4.2s.hold_rms_m,1,' summary.csv | cut -d, -f4)" 7.9999 8.0001
    [ "$(grep '^twin,.*s\.rms_m,' summary.csv | cut -d, -f4 | paste -sd' ')" = \
        "$(column_of rms_m twin "$RESULTS/lines.h5")" ]
}

@test "a replay's summary shows its first alarms, and counts the rest" {
    run ! grep -i alarm "$RESULTS/summary.txt"
    # Vehicle N falls silent in the air after N seconds, and is lost 5 s later.
    awk 'BEGIN {
        print "time,vehicle,x,y,z"
        for (i = 0; i <= 100; i++) for (v = 1; v <= 13; v++)
            if (i <= 5 * v || v == 13) printf "%g,v%d,%d,0,%g\n", i / 5, v, 200 * v, i / 2
    }' >silent.csv
    uavs-run -q --twin silent.csv >summary.txt
    grep -q 'The first 10 of 12 alarms' summary.txt
    [ "$(awk '$3 == "lost" { print $1 + 0 }' summary.txt | paste -sd' ')" = "$(seq -s' ' 6 15)" ]
    uavs-run -q --twin silent.csv -o - | uavs-stats summary - | cmp - summary.txt
    run -0 uavs-batch -q --twin silent.csv -n 2 --trace -o twice.h5
    [[ $output != *alarms* ]]
}

@test "timing has NumPy's quantiles, for all vehicles or for each" {
    [ "$(column_of stage timing "$RESULTS/lines.h5")" = "generate sync predict" ]
    [ "$(column_of n timing "$RESULTS/lines.h5" --by vehicle)" = "1 200 201 1 200 201" ]
    uavs-stats timing "$RESULTS/lines.h5" -o timing.json
    /usr/bin/python3 - "$RESULTS/lines.h5" <<'PYTHON'
import h5py, json, numpy, sys
file = h5py.File(sys.argv[1])
paths = []
file.visit(paths.append)
timing = file[next(path for path in paths if path.endswith("delay_ms"))].parent
for stage, row in enumerate(json.load(open("timing.json"))):
    delays = timing["delay_ms"][timing["stage"][:] == stage]
    ours = [row[name + "_ms"] for name in ("min", "p50", "p99", "max", "mean")]
    assert numpy.allclose(ours, [*numpy.percentile(delays, [0, 50, 99, 100]), delays.mean()], 1e-9, 0)
PYTHON
}

@test "a replay's forks end with what happened, unranked" {
    uavs-run -q --twin "$RESULTS/lines.csv" --fork-at 10s --futures 2 -o forked.h5
    [ "$(column_of branch branches forked.h5)" = "continue actual" ]
    [ "$(column_of verdict branches forked.h5)" = "best " ]
    [ "$(column_of flies branches forked.h5)" = "track log" ]
    cmp <(uavs-stats twin forked.h5) <(uavs-stats twin "$RESULTS/lines.h5")
}

@test "a fitted airframe can be included and flown" {
    uavs-stats airframe "$RESULTS/lines.h5" -o fitted.xml
    [ "$(grep -c '<airframe ' fitted.xml)" = 2 ]
    echo '<scenario version="1"><include file="fitted.xml"/><clock duration="20s"/>
        <swarm id="s" model="fitted-v-4"><plan><takeoff height="5m"/></plan></swarm></scenario>' >fly.xml
    uavs-run fly.xml -o fly.h5
    [ "$(column_of s.completed runs fly.h5)" = 1 ]
}

@test "trace gives UTC where the log has it" {
    uavs-stats trace "$RESULTS/lines.h5" --fields utc --format csv >trace.csv
    contains "$(grep '^1.5,v.3,' trace.csv)" ,2024-02-29T23:59:31.5
    run -2 --separate-stderr uavs-stats trace "$RESULTS/plain.h5" --fields utc
    contains "$stderr" "it has no UTC"
}

@test "what a file lacks, and wrong options, are explained" {
    for request in twin airframe "plot twin -o a.svg" timing "plot timing -o a.svg"; do
        # shellcheck disable=SC2086 # It is several words.
        run -2 --separate-stderr uavs-stats $request "$RESULTS/plain.h5"
        contains "$stderr" "uavs-run --twin LOG"
    done
    run -2 --separate-stderr uavs-stats timing "$RESULTS/lines.h5" --by drone
    contains "$stderr" "give --by vehicle"
    run -2 --separate-stderr uavs-stats twin "$RESULTS/lines.h5" --run 0
    contains "$stderr" "only with --detail"
}

@test "plot twin joins the vehicles, or tells them apart" {
    need_gnuplot
    uavs-stats plot twin "$RESULTS/lines.h5" -o twin.svg --script .
    # Holding is off by 3 and 4 m after a second, whose root mean square is 3.5355.
    between "$(block_of 0 twin.dat | awk '$1 == 1 { print $4 }')" 3.5355 3.5356
    uavs-stats plot twin "$RESULTS/lines.h5" --by vehicle --logy -o each.svg
    [ "$(texts_of each.svg | grep -cx -e v.3 -e v.4 -e 'constant velocity')" = 3 ]
}

@test "plot timing draws every delay" {
    need_gnuplot
    uavs-stats plot timing "$RESULTS/lines.h5" -o births.svg
    texts_of births.svg | grep -qx "Share of 2 generations"
    uavs-stats plot timing "$RESULTS/lines.h5" --by stage -o stages.svg --script .
    # Each bar has two corners.
    between "$(block_of 1 stages.dat | awk '{ sum += $2 } END { print sum / 2 }')" 0.9999 1.0001
    uavs-stats plot timing "$RESULTS/lines.h5" --by vehicle -o syncs.svg --script .
    [ "$(block_of 1 syncs.dat | cut -d' ' -f1 | paste -sd' ')" = "$(seq -s' ' 200)" ]
}
