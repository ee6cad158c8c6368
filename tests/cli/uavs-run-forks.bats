#!/usr/bin/env bats
# --fork-at, --futures and --prune, in uavs-run and uavs-batch.
# shellcheck disable=SC2154 # bats' `run` sets $stderr.

load ../support/common
load flight

@test "futures follow their history, in order of fork, branch and number" {
    need_h5py
    write_errand
    uavs-batch errand.xml -n 2 --fork-at 8s,4s --futures 2 -o a.h5
    run=0
    for rep in 0 1; do
        echo "$((run++)) $rep nan - nan"
        for key in {4,8}\ {continue,back,wait}\ {0,1}; do
            echo "$((run++)) $rep $key"
        done
    done | diff - <(rows a.h5 run rep fork_s branch future)
    [[ $(rows a.h5 branch home | sort -u | xargs) == "- 0 back 1 continue 0 wait 0" ]]
    [[ $(h5 a.h5 '*(f["study/branches"].attrs[k].decode() for k in ("criterion", "objective", "continuation")), f["study/branches"].attrs["threshold"], f.attrs["format_version"]') == "home scout.time_s plan 0.75 1" ]]
}

@test "forking changes neither the history nor any other future" {
    need_h5py
    write_errand
    uavs-run errand.xml -o plain.h5
    uavs-run errand.xml --fork-at 6s --futures 2 -o few.h5
    uavs-run errand.xml --fork-at 2s:6s:2s -o many.h5
    [[ $(rows many.h5 fingerprint | sort -u | wc -l) -eq $((1 + 3 * 3 * 4)) ]]
    [[ $(rows plain.h5 fingerprint) == "$(rows many.h5 fingerprint | head -1)" ]]
    rows many.h5 fork_s branch future fingerprint | grep -E '^(nan|6 [a-z]+ [01])' |
        diff - <(rows few.h5 fork_s branch future fingerprint)
    [[ $(h5 plain.h5 '"branch" in f["runs"], "forks" in f["study"], f.attrs["format_version"]') == "False False 1" ]]
}

@test "a future has the same luck in every branch" {
    need_h5py
    write_errand
    sed -i 's|<return/>|<hold for="30s"/>|' errand.xml
    uavs-run errand.xml --fork-at 4s --futures 12 -o a.h5
    rows a.h5 future data.lost | sed 1d | sort -u >losses
    [[ $(wc -l <losses) -eq 12 && $(cut -d' ' -f2 losses | sort -u | wc -l) -gt 1 ]]
}

@test "any -j gives the same bytes, also with --prune, --trace and a sweep" {
    write_errand
    for jobs in 1 2 7; do
        uavs-run errand.xml --fork-at 4s,6s --futures 8 --prune --trace -j $jobs -o run$jobs.h5
        uavs-batch errand.xml -n 2 --sweep breeze=1m/s,2m/s --set decision.success=heard \
            --fork-at 4s --futures 8 --prune -j $jobs -o batch$jobs.h5
        cmp run1.h5 run$jobs.h5
        cmp batch1.h5 batch$jobs.h5
    done
}

@test "--prune ends a branch with the future that makes it hopeless" {
    need_h5py
    write_errand
    for criterion in home heard; do
        options=(--set "decision.success=$criterion" --fork-at 4s:8s:2s --futures 12)
        uavs-run errand.xml "${options[@]}" -o all.h5
        uavs-run errand.xml "${options[@]}" --prune -j 3 -o pruned.h5
        # Three misses in twelve still give 0.75, and the fourth does not.
        rows all.h5 fork_s branch "$criterion" run fingerprint |
            awk 'misses[$1, $2] < 4 { print; misses[$1, $2] += !$3 }' >expected
        rows pruned.h5 fork_s branch "$criterion" run fingerprint | diff expected -
        left_out=$((1 + 3 * 3 * 12 - $(wc -l <expected)))
        ((left_out > 0))
        [[ $(h5 pruned.h5 'f.attrs["complete"], f["study/forks"].attrs["pruned"]') == "1 $left_out" ]]
    done
}

@test "--trace keeps the history and the first 20 futures of each branch, from the fork on" {
    need_h5py
    write_errand
    uavs-run errand.xml --set decision.horizon=1s --fork-at 5s --futures 22 --trace -o a.h5
    [[ $(h5 a.h5 '*numpy.unique(f["trace/run"])') == "$(echo {0..20} {23..42} {45..64})" ]]
    between "$(h5 a.h5 'f["trace/t_s"][f["trace/run"][:] > 0].min()')" 5 5.1
    uavs-run errand.xml --fork-at 5s -o b.h5
    [[ $(h5 b.h5 '"trace" in f, *numpy.unique(f["events/run"])') == "False 0" ]]
}

@test "a failed future exits 3, with a command that fails again" {
    need_h5py
    write_holed
    run -3 --separate-stderr uavs-batch holed.xml -n 12 --fork-at 0s --futures 2 -o a.h5
    contains "$stderr" "--fork-at 0s --futures 1"
    [[ $(h5 a.h5 '*(b.decode() or "-" for b in f["failures/branch"][:3])') == "- continue continue" ]]
    cp holed.xml scenario.xml
    run -2 bash -c "$(h5 a.h5 'f["failures/command"][2].decode()')"
    contains "$output" sqrt
}

@test "a fork or a snapshot after the last plan has ended draws a warning" {
    run -0 uavs-run hop.xml --set clock.until=done --fork-at 1s --futures 1 --strict
    run -2 uavs-run hop.xml --set clock.until=done --fork-at 1s,7.9s --futures 1 --strict
    contains "$output" "--fork-at 7.9s comes after every plan has ended"
    run -2 uavs-run hop.xml --set clock.until=done --snapshot-at 7.9s --snapshot out/s.h5 --strict
    contains "$output" "--snapshot-at 7.9s comes after every plan has ended"
    only_outputs
}

@test "senseless forks are refused, and nothing is written" {
    write_errand
    while IFS='|' read -r options message; do
        for command in uavs-run uavs-batch; do
            # shellcheck disable=SC2086 # Several options.
            run -2 "$command" errand.xml $options -o out/a.h5
            contains "$output" "$message"
        done
    done <<'CASES'
--futures 5|add --fork-at
--prune|add --fork-at
--timing|add --twin
--map x=east|none is named
--fork-at 2s --futures 0|--futures
--fork-at 20s|before its end at 20 s
--fork-at=-1s|outside any run
--fork-at 5m|that is no time
--fork-at 2s,|that is no time
--fork-at 2s:4s|three parts
--fork-at 4s:2s:1s|must go forward
--fork-at 2s:4s:0|must go forward
--fork-at 0:1000:1ms|more than 100000 times
--fork-at 2s,2010ms|two forks fall in the clock's step at 2 s
--fork-at 2024-05-01T10:00:05Z|only a replay has a time in UTC
--fork-at 2024-02-30T10:00:05Z|that is no time
--fork-at 2s --prune --set decision.threshold=0|nothing to judge
CASES
    run -2 uavs-batch errand.xml --fork-at 9s --sweep clock.duration=20s,8s
    contains "$output" "before its end at 8 s"
    run -2 uavs-batch errand.xml --fork-at 2s --sweep decision.threshold=0.5,0.9
    contains "$output" "share one threshold"
    sed -i 's/"heard"/"future"/' errand.xml
    run -2 uavs-run errand.xml --fork-at 2s
    contains "$output" 'two columns called "future"'
    only_outputs
}
