#!/usr/bin/env bats
# uavs-stats similarity.

load ../support/common
load flight

# overall COLUMN ARGUMENT...: that column of the row for all.
overall() {
    uavs-stats similarity -q --format tsv "${@:2}" | values_of "$1" | tail -1
}

@test "the worked example of STLC" {
    printf 't,x,y,z\n0,0,0,0\n1,1,0,0\n2,2,0,0\n' >a.csv
    printf 'when,p,q,r\n0,0,1,0\n3000,2,1,0\n' >b.csv
    flights=(a.csv b.csv --map "t=when:ms,x=p,y=q,z=r")
    between "$(overall spatial "${flights[@]}")" 0.69417131335 0.69417131345
    between "$(overall temporal "${flights[@]}")" 1.26252601465 1.26252601475
    between "$(overall stlc "${flights[@]}")" 0.97834866405 0.97834866415
    # The squares are 1, 10/9 and 13/9 at A's times, and 1 at B's first.
    between "$(overall rms_m "${flights[@]}")" 1.06718737 1.06718738
}

@test "a vehicle parked at the centre of an orbit is one radius from it" {
    awk 'BEGIN { print "t,x,y,z"; for (t = 0; t < 500; t++) printf "%d,%.17g,%.17g,0\n", t, 3 * cos(t / 9), 3 * sin(t / 9) }' >orbit.csv
    awk 'BEGIN { print "t,x,y,z"; for (t = 0; t < 500; t++) print t ",0,0,0" }' >parked.csv
    between "$(overall rms_m orbit.csv parked.csv)" 2.999999999 3.000000001
    # 2 / e
    between "$(overall spatial orbit.csv parked.csv --length-scale 3m)" 0.735758882 0.735758883
}

@test "two runs agree with SciPy, for each vehicle and for all" {
    /usr/bin/python3 -c 'import h5py, scipy' || skip "no h5py or SciPy"
    uavs-run hop.xml --set clock.duration=40s --trace -o a.h5
    sed 's|<clock step="10ms" duration="8s"/>|<clock step="10ms" duration="30s"/><trace every="70ms"/>|' hop.xml |
        uavs-run - --rep 1 --trace -o b.h5
    uavs-stats similarity a.h5 b.h5 --offset 1.23s --length-scale 20cm --time-scale 50ms --lambda 0.7 -o s.json
    /usr/bin/python3 - <<'PYTHON'
import h5py, json, numpy as np
from scipy.spatial.distance import cdist
def track(file, vehicle, shift):
    trace = h5py.File(file)["trace"]
    own = trace["vehicle"][:] == vehicle.encode()
    return trace["t_s"][own] + shift, np.column_stack([trace[k][own] for k in ("x_m", "y_m", "z_m")])
def closeness(d):
    return np.exp(-d.min(0)).mean() + np.exp(-d.min(1)).mean()
def squares(t, p, u, q):
    inside = (t > u[0] - 1e-9) & (t < u[-1] + 1e-9)
    return sum((p[inside, k] - np.interp(t[inside], u, q[:, k])) ** 2 for k in range(3))
rows, stlcs, pooled = json.load(open("s.json")), [], []
for row in rows[:2]:
    (t, p), (u, q) = track("a.h5", row["vehicle"], 0), track("b.h5", row["vehicle_b"], 1.23)
    stlcs.append(0.7 * closeness(cdist(p, q) / 0.2) + 0.3 * closeness(abs(t[:, None] - u) / 0.05))
    pooled.append(np.r_[squares(t, p, u, q), squares(u, q, t, p)])
stlcs.append(np.mean(stlcs))
pooled.append(np.concatenate(pooled))
np.testing.assert_allclose([(r["stlc"], r["rms_m"], r["max_m"]) for r in rows],
                           [(s, d.mean() ** 0.5, d.max() ** 0.5) for s, d in zip(stlcs, pooled)], 1e-9)
PYTHON
}

@test "a run is identical to itself and to its CSV, and another names its first difference" {
    uavs-batch hop.xml --set 'start.at=40 0 0' -n 2 --trace -o b.h5
    uavs-stats trace b.h5 --run 1 --format csv >one.csv
    [[ $(overall stlc b.h5 b.h5 --run 1) == 2 && $(overall rms_m b.h5 - --run 1 < <(cat b.h5)) == 0 ]]
    between "$(overall max_m <(cat one.csv) b.h5 --run 1)" 0 1e-9
    between "$(overall stlc b.h5 b.h5 --run 0,1)" 1 1.9999
    run -0 uavs-stats similarity b.h5 b.h5 --run 0,1
    contains "$output" "Run 0 of b.h5 and run 1 of b.h5 first differ in the tick at 0.1 s, x_m of pair.0"
    contains "$output" "scales are 1 m and 1 s, and lambda is 0.5"
    run -2 uavs-stats similarity b.h5 one.csv --strict
    contains "$output" "several traced runs"
    only_outputs
}

@test "logs are aligned on Earth and by UTC, or else from their starts" {
    write_log a.csv 0
    write_log north.csv 50
    between "$(overall rms_m a.csv north.csv)" 49.9 50.1
    sed 2,26d a.csv >late.csv
    between "$(overall max_m a.csv late.csv)" 0 1e-6
    between "$(overall max_m late.csv a.csv)" 0 1e-6
    [[ $(overall overlap_s a.csv late.csv) == 25 ]]
    between "$(overall rms_m a.csv late.csv --offset 0s)" 25 26
    sed s/05-01/06-01/ a.csv >june.csv
    run -0 uavs-stats similarity a.csv june.csv
    contains "$output" "at 0 s of a.csv, as they share no time in UTC"
    [[ $(overall stlc a.csv june.csv) == 2 ]]
}

@test "a replay lies on its log, in whichever frame it was flown" {
    write_log a.csv 0
    echo '<scenario version="1" name="far"><origin lat="47.001" lon="8" alt="380"/></scenario>' >far.xml
    uavs-run --twin a.csv --trace -o own.h5
    uavs-run far.xml --twin a.csv --trace -o far.h5
    between "$(overall rms_m own.h5 a.csv)" 0 1
    between "$(overall rms_m a.csv far.h5)" 0 1
    between "$(overall rms_m own.h5 far.h5)" 0 0.05
    printf 't,x,y,z\n0,70,0,5\n1,70,0,5\n2,70,0,5\n' >local.csv
    uavs-run --twin local.csv --trace -o local.h5
    between "$(overall rms_m local.h5 local.csv)" 0 1
}

@test "vehicles are matched by name, in order, or as --match says" {
    uavs-run hop.xml --trace -o a.h5
    uavs-run hop.xml --set pair.count=3 --trace -o three.h5
    uavs-stats trace a.h5 --format csv | sed 's/pair.0/9/; s/pair.1/10/' >ids.csv
    [[ $(uavs-stats similarity a.h5 ids.csv --format tsv | values_of vehicle_b | xargs) == "9 10" ]]
    between "$(overall rms_m a.h5 ids.csv --match pair.0=10)" 4.5 5.5
    run -0 uavs-stats similarity a.h5 three.h5
    contains "$output" "three.h5: warning: a.h5 lacks 1 of its vehicles, such as pair.2"
    run -2 uavs-stats similarity three.h5 ids.csv
    contains "$output" "--match pair.0=9"
}

@test "bad input to similarity says what to do" {
    uavs-run hop.xml --trace -o a.h5
    uavs-run hop.xml -o bare.h5
    head -c 3000 a.h5 >cut.h5
    while IFS='|' read -r options message; do
        read -ra words <<<"$options"
        run -2 uavs-stats similarity "${words[@]}"
        contains "$output" "$message"
    done <<'CASES'
a.h5|give two flights
a.h5 bare.h5|--trace
a.h5 cut.h5|truncated
a.h5 none.h5|cannot read it
a.h5 hop.xml|hop.xml
a.h5 a.h5 --run 0,4|no traced run 4
a.h5 a.h5 --match pair.0=pear.1|did you mean "pair.1"?
a.h5 a.h5 --lambda 2|from 0 to 1
a.h5 a.h5 --length-scale 3s|a length above 0
a.h5 a.h5 --time-scale 0|a time above 0
a.h5 a.h5 --map t=x|leave out --map
a.h5 a.h5 -o a.h5|would replace
one=a.h5 two=a.h5 -o a.h5|would replace
one=- two=-|only one flight
CASES
    run -2 uavs-stats similarity a.h5 - <cut.h5
    [[ $output == "standard input: error: the file is truncated"* ]]
    only_outputs
}
