#!/usr/bin/env bats
# uavs-run --rerun, and --embed.
# shellcheck disable=SC2154 # bats' `run` sets $stderr.

load ../support/common
load flight
load rerun

@test "a rerun of a swept batch has the bytes of uavs-run --rep, with the scenario gone" {
    mkdir parts
    mv link.xml parts
    printf 'QGC WPL 110\n0\t1\t0\t16\t0\t0\t0\t0\t47\t8\t400\t1\n1\t0\t3\t22\t0\t0\t0\t0\t47\t8\t5\t1\n' >parts/up.waypoints
    cat >all.xml <<'XML'
<scenario version="1" name="all" seed="4">
  <include file="parts/link.xml"/>
  <swarm id="one" count="1" model="x500"><plan><mission file="parts/up.waypoints"/></plan></swarm>
</scenario>
XML
    uavs-batch all.xml -n 3 --seed 9 --set air.delay=1ms --sweep gap=10ms,30ms --sweep air.rate=1Mbps,2Mbps -o b.h5
    uavs-run all.xml --seed 9 --rep 2 --set air.delay=1ms --set gap=30ms --set air.rate=1Mbps --trace -o direct.h5 >direct.txt
    rm -r parts all.xml
    run -0 --separate-stderr uavs-run --rerun b.h5 --run 10 --trace -o out/a.h5
    contains "$stderr" "Run 10 matches the stored one: fingerprint $(fingerprint_of b.h5 10)."
    contains "$stderr" "run 10 is run 2"
    [[ $output == "$(<direct.txt)" ]]
    cmp out/a.h5 direct.h5
    uavs-run --rerun - --run 10 --trace -o - < <(cat b.h5) | cmp - direct.h5
    uavs-run --rerun direct.h5 --trace -o - | cmp - direct.h5
    only_outputs a.h5
}

@test "a changed fingerprint or metric exits 1, and says whether the release differs" {
    need_h5py
    uavs-batch link.xml -n 3 -o b.h5
    edit b.h5 'f["runs/fingerprint"][1] = b"0" * 16; f["runs/data.sent"][2] += 1'
    run -1 uavs-run --rerun b.h5 --run 1 -o out/a.h5
    contains "$output" "fingerprint is 0000000000000000 against $(fingerprint_of out/a.h5 1); the release is the same"
    edit b.h5 'f.attrs["uavs_version"] = numpy.bytes_("0.0.1")'
    run -1 uavs-run --rerun b.h5 --run 2
    contains "$output" "data.sent is"
    contains "$output" "the release differs: uavs 0.0.1 wrote it"
    uavs-run --rerun b.h5 --run 0
}

@test "a failed run fails again" {
    write_holed
    run -3 uavs-batch holed.xml -n 20 -o b.h5
    [[ $output =~ run\ ([0-9]+)\ failed ]]
    run -2 uavs-run --rerun b.h5 --run "${BASH_REMATCH[1]}"
    contains "$output" "is stored as failed"
    contains "$output" "scenario.xml:3: error:"
}

@test "a history, a late future and a pruned future are flown again" {
    write_errand
    options=(--set decision.horizon=2s --fork-at "2s,4s" --futures 22)
    uavs-batch errand.xml -n 2 "${options[@]}" -o whole.h5
    uavs-batch errand.xml -n 2 "${options[@]}" --prune -o pruned.h5
    uavs-run --rerun pruned.h5 --run 133 -o history.h5
    [[ $(fingerprint_of history.h5 1) == "$(fingerprint_of whole.h5 133)" ]]

    # Replication 1, the second fork, the second branch, future 21.
    uavs-run --rerun whole.h5 --run $((133 + 1 + 66 + 22 + 21)) --trace -o late.h5
    [[ $(fingerprint_of late.h5 111) == "$(fingerprint_of whole.h5 243)" ]]
    between "$(uavs-stats trace late.h5 --run 111 --format tsv | values_of t_s | head -1)" 4 4.2
    run -0 uavs-run --rerun pruned.h5 --run 243 --trace -o again.h5
    contains "$output" "Run 243 was pruned"
    cmp again.h5 late.h5
}

@test "logs are found beside the results or in --resources, and are checked" {
    mkdir logs other
    write_log logs/a.csv 0
    write_log other/a.csv 50
    uavs-batch --twin logs/a.csv --map alt=alt:m --twin b=other/a.csv --offset 1.5s -n 2 -o b.h5
    run -2 uavs-run --rerun b.h5 --run 1
    contains "$output" "b.h5: error: it needs the log a.csv, which is not beside it"
    run -2 uavs-run --rerun b.h5 --run 1 --resources logs
    contains "$output" "logs/a.csv is not the log that it was made from"
    cp b.h5 other
    uavs-run --rerun other/b.h5 --run 1 --resources logs -o again.h5
    uavs-run --twin logs/a.csv --map alt=alt:m --twin b=other/a.csv --offset 1.5s --rep 1 -o - | cmp - again.h5
    run -2 uavs-run --rerun other/b.h5 --run 1 --resources logs -o logs/a.csv
    contains "$output" "would replace this log"
}

@test "a piped log is taken only from --resources, and cannot be embedded" {
    write_log stdin 0
    uavs-run --twin - -o a.h5 <stdin
    run -2 uavs-run --rerun a.h5
    contains "$output" "save it as DIR/stdin"
    uavs-run --rerun a.h5 --resources .
    run -2 uavs-run --twin - --embed all -o b.h5 <stdin
    contains "$output" "cannot store a stream"
}

@test "a run from a snapshot needs that snapshot, with or without new luck" {
    uavs-run hop.xml --rep 2 --snapshot-at 3s --snapshot s.h5
    uavs-run --from s.h5 -o same.h5
    uavs-run --from s.h5 --reseed --seed 8 --rep 5 -o new.h5
    uavs-run --rerun same.h5 -o - | cmp - same.h5
    uavs-run --rerun new.h5 --run 5 -o - | cmp - new.h5
    uavs-run hop.xml --rep 2 --snapshot-at 4s --snapshot s.h5
    run -2 uavs-run --rerun same.h5
    contains "$output" "is not the snapshot that it was made from"
}

@test "--embed all makes a file that needs nothing else" {
    need_h5py
    write_log a.csv 0
    uavs-batch --twin a.csv -n 2 --fork-at 10s --futures 1 --embed all -o b.h5
    uavs-run --twin a.csv --snapshot-at 5s --snapshot s.h5
    uavs-run --twin a.csv --from s.h5 --embed all -o a.h5
    [[ $(h5 b.h5 'f["study/embedded/0/bytes"][:].tobytes() == open("a.csv", "rb").read()') == True ]]
    rm a.csv s.h5
    run -0 uavs-run --rerun b.h5 --run 5
    contains "$output" "Run 5 matches"
    uavs-run --rerun a.h5 --embed all -o - | cmp - a.h5
    only_outputs
    edit b.h5 'f["study/embedded/0/bytes"][40] ^= 1'
    run -2 uavs-run --rerun b.h5 --run 0
    contains "$output" "damaged at /study/embedded"
}

@test "a warning about an embedded log names the log" {
    write_log a.csv 0
    echo "2024-05-01T10:00:01.0Z,47,8,400" >>a.csv
    uavs-run --twin a.csv --embed all -o a.h5 2>first.txt
    rm a.csv
    run -0 --separate-stderr uavs-run --rerun a.h5
    contains "$(<first.txt)" dropped
    [[ $(grep warning <<<"$stderr") == "$(<first.txt)" ]]
}

@test "truncated, foreign and newer files get one line from --rerun and from verify" {
    need_h5py
    uavs-run link.xml -o newer.h5
    head -c 5000 newer.h5 >truncated.h5
    cp newer.h5 foreign.h5
    edit foreign.h5 'f.clear(); f.attrs.clear()'
    edit newer.h5 'f.attrs["format_version"] = 99'
    for case in "truncated:is truncated" "foreign:not a result file" "newer:upgrade uavs"; do
        run -2 uavs-run --rerun "${case%:*}.h5"
        contains "$output" "${case#*:}"
        [[ ${#lines[@]} == 1 && $(uavs-stats verify "${case%:*}.h5" 2>&1) == "$output" ]]
    done
}

@test "a stored name cannot lead out of its folder" {
    need_h5py
    write_log abcdef.csv 0
    uavs-run --twin abcdef.csv --embed all -o out/a.h5
    edit out/a.h5 'f["study/logs/file"][0] = b"../abc.csv"'
    run -2 uavs-run --rerun out/a.h5
    contains "$output" "damaged at /study/logs"
    only_outputs a.h5
}

@test "bad usage of --rerun says what to do" {
    uavs-batch link.xml -n 3 -o b.h5
    while IFS='|' read -r options message; do
        read -ra words <<<"$options"
        run -2 uavs-run "${words[@]}"
        contains "$output" "$message"
    done <<'CASES'
--rerun b.h5|give --run from 0 to 2
--rerun b.h5 --run 3|it has no run 3
--rerun b.h5 --run 0 --seed 1|leave out --seed
--rerun b.h5 --run 0 link.xml|leave out the scenario
--rerun b.h5 --run 0 -o b.h5|would replace b.h5
--rerun link.xml --run 0|not a result file
link.xml --run 0|add --rerun
link.xml --resources .|add --rerun
link.xml --embed logs|only "all"
CASES
}

@test "a rerun says when its run is of another shard" {
    uavs-batch link.xml -n 2 --shard 0/2 -o part.h5
    run -0 uavs-run --rerun part.h5 --run 1
    contains "$output" "Run 1 is of another shard"
}
