#!/usr/bin/env bats
# --snapshot-at, --snapshot, --from and --reseed.

load ../support/common
load flight

runs_of() {
    uavs-run -q "$@" -o - | uavs-stats runs - --format tsv
}

@test "a run that is split equals the whole run, without its scenario" {
    write_errand
    options=(errand.xml --seed 11 --rep 3 --set air.loss=0.3)
    runs_of "${options[@]}" >whole
    for time in 0s 7.51s 19.98s; do
        runs_of "${options[@]}" --snapshot-at $time --snapshot out/half.h5 | cmp whole -
        (cd out && runs_of --from half.h5) | cmp whole -
    done
    runs_of errand.xml --from out/half.h5 | cmp whole -
    uavs-run "${options[@]}" --snapshot-at 3s --snapshot - |
        uavs-run --from - --snapshot-at 9s --snapshot - | runs_of --from - | cmp whole -
    only_outputs half.h5
}

@test "a run in single precision is split and forked exactly too" {
    write_errand
    options=(errand.xml --fork-at 8s --set clock.substep=2ms)
    runs_of "${options[@]}" --set clock.precision=single --snapshot-at 5s --snapshot half.h5 >whole
    runs_of --from half.h5 --fork-at 8s -j 2 | cmp whole -
    runs_of "${options[@]}" >double
    [[ $(values_of scout.distance_m <whole) != "$(values_of scout.distance_m <double)" ]]
}

@test "a run that decides, with a fault still to come, is split exactly" {
    need_shared scenarios/faults.xml
    options=("$SHARED/scenarios/faults.xml" --set decision.futures=2)
    runs_of "${options[@]}" --snapshot-at 15s --snapshot half.h5 >whole
    runs_of --from half.h5 | cmp whole -
}

@test "a snapshot holds the included files, also one that two paths lead to" {
    mkdir parts
    echo '<scenario version="1"><include file="../parts/hop.xml"/></scenario>' >parts/more.xml
    echo '<scenario version="1"><include file="parts/hop.xml"/><include file="parts/more.xml"/>
          <include file="parts/hop.xml"/></scenario>' >top.xml
    mv hop.xml parts
    runs_of top.xml --snapshot-at 2s --snapshot half.h5 >whole
    rm -r parts top.xml
    runs_of --from half.h5 | cmp whole -
}

@test "--reseed keeps the drawn parameters, and each seed and replication has its own luck" {
    write_errand
    runs_of errand.xml --snapshot-at 5s --snapshot half.h5 >all
    for options in "" "--rep 1" "--seed 6" "--seed 6"; do
        # shellcheck disable=SC2086 # An option and its value.
        runs_of --from half.h5 --reseed $options | sed 1d >>all
    done
    [[ $(values_of scout.distance_m <all | sort -u | wc -l) -eq 4 ]]
    [[ $(values_of breeze <all | sort -u | wc -l) -eq 1 ]]
}

@test "forks after a snapshot are those of the whole run" {
    write_errand
    uavs-run errand.xml --fork-at 8s --snapshot-at 5s --snapshot half.h5 -o whole.h5
    uavs-run --from half.h5 --fork-at 8s -j 2 -o rest.h5
    need_h5py
    diff <(rows whole.h5 branch fingerprint) <(rows rest.h5 branch fingerprint)
    [[ $(h5 rest.h5 'f["study/snapshot"].attrs["time_ns"]') == 5000000000 ]]
}

@test "senseless uses are refused, and nothing is replaced" {
    write_errand
    uavs-run errand.xml --snapshot-at 5s --snapshot half.h5
    cksum half.h5 errand.xml >sums
    while IFS='|' read -r options message; do
        # shellcheck disable=SC2086 # Several options.
        run -2 uavs-run $options </dev/null
        contains "$output" "$message"
    done <<'CASES'
errand.xml --snapshot out/s.h5|add --snapshot-at
errand.xml --snapshot-at 2s|add --snapshot FILE
errand.xml --snapshot-at 2s,3s --snapshot out/s.h5|takes one time
errand.xml --snapshot-at 21s --snapshot out/s.h5|outside the run
errand.xml --snapshot-at 2s --snapshot errand.xml|would replace
errand.xml --snapshot-at 2s --snapshot out/s.h5 -o out/s.h5|name one file
errand.xml --snapshot-at 2s --snapshot out/s.h5 -o out/../out/s.h5|name one file
errand.xml --snapshot-at 2s --snapshot - -o -|standard output
errand.xml --reseed|add --from
--from half.h5 --seed 4|add --reseed
--from half.h5 --set breeze=2m/s|holds its settings
--from half.h5 -o half.h5|would replace
--from half.h5 --fork-at 4s|give a time from 5 s
--from half.h5 --reseed --snapshot-at 6s --snapshot out/s.h5|breeze was drawn
--from half.h5 hop.xml|half.h5: error
--from errand.xml|errand.xml: error
- --from -|only one input
CASES
    cksum half.h5 errand.xml | cmp sums -
    only_outputs
}
