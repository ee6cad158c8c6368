#!/usr/bin/env bats
# --twin and --timing, in uavs-run and uavs-batch.

load ../support/common
load flight

@test "logs need no scenario, and those after a glob's first are logs too" {
    write_log a.csv 0
    write_log b.csv 50
    uavs-run --twin a.csv --twin b.csv -o each.h5 </dev/null
    uavs-run --twin ./*.csv -o - | cmp - each.h5
    run -2 uavs-run a.csv
    contains "$output" "write --twin a.csv"
    echo '<scenario version="1" name="mine"/>' >unnamed
    uavs-run --twin a.csv unnamed b.csv -o mine.h5
    need_h5py
    [[ $(h5 mine.h5 'f.attrs["scenario"].decode(), len(f["study/logs/file"])') == "mine 2" ]]
}

@test "the file names each log by base name, size and CRC, with its options" {
    need_h5py
    write_log out/a.csv 0
    uavs-run --twin "lead=$PWD/out/a.csv" --map alt=alt:m --offset 0s -o a.h5
    crc=$(/usr/bin/python3 -c 'import zlib; print("%08x" % zlib.crc32(open("out/a.csv", "rb").read()))')
    [[ $(h5 a.h5 '*(v[0].decode() if v.dtype.kind == "S" else int(v[0]) for v in f["study/logs"].values())') == "a.csv $(wc -c <out/a.csv) crc32:$crc lead alt=alt:m 0" ]]
    run -1 grep -c "$PWD" a.h5
}

@test "a batch stores the scores, the rest with --trace, and delays only with --timing" {
    need_h5py
    write_log a.csv 0
    tables='*sorted(f["records"]), *f.get("measured", [])'
    uavs-run --twin a.csv -o a.h5
    [[ $(h5 a.h5 "$tables") == "fits predictions scores" ]]
    uavs-batch --twin a.csv -n 2 -o b.h5
    [[ $(h5 b.h5 "$tables") == "scores" ]]
    [[ $(h5 b.h5 '*f["records/scores/error_m"][f["records/scores/run"][:] == 0]') == "$(h5 a.h5 '*f["records/scores/error_m"]')" ]]
    uavs-batch --twin a.csv -n 1 --trace --timing -o c.h5
    [[ $(h5 c.h5 "$tables") == "fits predictions scores timing" ]]
    [[ $(h5 c.h5 '(f["measured/timing/delay_ms"][:] > 0).sum()') -eq $((2 * 151)) ]]
}

# Cruising tells the drag, and so the wind. A hover tells only their product, along its lean.
@test "a wind that is known on one axis alone is not measured, whichever that is" {
    need_h5py
    for way in 0,0.1,0,0 0.1,0,0,0 0,0.2,1.5,1; do # qx, qy, metres a row, and the verdict
        awk -v way="$way" 'BEGIN {
            split(way, part, ",")
            print "time,x,y,z,home_x,home_y,home_z,qw,qx,qy,qz"
            for (i = 0; i <= 120; i++)
                printf "%g,%g,0,20,0,0,0,0.99,%g,%g,0\n", i / 10, i * part[3], part[1], part[2]
        }' >lean.csv
        uavs-run -q --twin lean.csv -o lean.h5
        [[ $(h5 lean.h5 'int(f["records/fits/wind_measured"][-1])') == "${way##*,}" ]]
    done
}

@test "ISO times name the forks that offsets do, and each fork ends with actual" {
    write_log a.csv 0
    uavs-run --twin a.csv --fork-at 10s,12.5s,15s,20s --futures 2 -o offsets.h5
    uavs-run --twin a.csv --futures 2 -o - \
        --fork-at '2024-05-01T12:00:20+02:00,2024-05-01T10:00:10Z:2024-05-01 10:00:15.0:2.5s' |
        cmp - offsets.h5
    run -2 uavs-run --twin a.csv --fork-at 2024-05-01T09:59:59Z
    contains "$output" "2024-05-01T10:00:00Z"
    need_h5py
    [[ $(rows offsets.h5 branch | head -5 | xargs) == "- continue continue actual continue" ]]
    [[ $(h5 offsets.h5 'f.attrs["start_utc_ns"]') == 1714557600000000000 ]]
}

@test "a replay that is split equals the whole, and needs the same logs" {
    write_log a.csv 0
    write_log b.csv 50
    uavs-run --twin a.csv --snapshot-at 11s --snapshot half.h5 -o - | uavs-stats runs - --format tsv >whole
    uavs-run --from half.h5 --twin a.csv -o - | uavs-stats runs - --format tsv | cmp whole -
    run -2 uavs-run --from half.h5
    contains "$output" "give the same --twin"
    run -2 uavs-run --from half.h5 --twin b.csv
}

@test "the twin of bare logs can be set and swept, but not their frame" {
    write_log a.csv 0
    uavs-run --twin a.csv --set fleet.model=iris --strict
    uavs-batch --twin a.csv -n 1 --sweep fleet.model=iris,x500 --strict
    run -2 uavs-batch --twin a.csv -n 1 --sweep origin.alt=0,100
    contains "$output" "cannot sweep the origin"
}

@test "an output never replaces a log" {
    write_log a.csv 0
    cp a.csv kept
    run -2 uavs-run --twin a.csv -o ./a.csv
    contains "$output" "would replace the input a.csv"
    run -2 uavs-run --twin a.csv --snapshot-at 1s --snapshot a.csv
    cmp a.csv kept
}

@test "the what-if of a real flight has the same bytes for any -j" {
    need_shared data/telemetry/mav2_copter_survey_1hz.tlog
    for jobs in 1 3; do
        uavs-run "$SHARED/scenarios/whatif.xml" --fork-at 200s,280s --futures 40 -j $jobs \
            --twin "$SHARED/data/telemetry/mav2_copter_survey_1hz.tlog" -o $jobs.h5
    done
    cmp 1.h5 3.h5
}
