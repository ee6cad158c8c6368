#!/usr/bin/env bats
# --shard and merge.

load ../support/common
load flight

# fly_shards COUNT ARGUMENT...: writes 0.h5, 1.h5...
fly_shards() {
    for ((i = 0; i < $1; i++)); do
        uavs-batch "${@:2}" --shard "$i/$1" -o "$i.h5" >/dev/null
    done
}

@test "7 shards merge in any order into the bytes of one batch, whatever it stores" {
    write_errand
    write_log a.csv 0
    sed 's/<flow /<flow keep="both" /; s|<clock|<param name="tag" value="1"/>&|' link.xml >ends.xml
    while read -ra study; do
        uavs-batch "${study[@]}" -j1 -o ref.h5 >summary
        fly_shards 7 "${study[@]}"
        for order in "0 1 2 3 4 5 6" "6 5 4 3 2 1 0" "3 0 6 2 5 1 4"; do
            read -ra parts <<<"${order// /.h5 }.h5"
            uavs-batch merge "${parts[@]}" -o out/a.h5 | cmp - summary
            cmp out/a.h5 ref.h5
            only_outputs a.h5
        done
    done <<'STUDIES'
link.xml -n 3000 --sweep gap=20ms,50ms
ends.xml -n 1 --sweep tag=5ms,word,1.50
hop.xml -n 4 --trace --set pair.count=30 --sweep frame=x500,iris
errand.xml -n 9 --trace --fork-at 2s,8s --futures 6 --prune
--twin a.csv -n 8 --trace --fork-at 10s --futures 2
STUDIES
}

@test "shards are even, and each meets every cell" {
    fly_shards 4 link.xml -n 20 --sweep gap=10ms:40ms:10ms
    for part in 0 1 2 3; do
        [[ $(uavs-stats success $part.h5 -q --allow-incomplete --format tsv | values_of runs | xargs) == "5 5 5 5" ]]
    done
    run -3 uavs-stats success 1.h5
    contains "$output" "60 of 80 runs are missing, which may bias the rest; it is one shard"
}

@test "a merge that is killed starts again" {
    uavs-batch link.xml -n 9000 -j1 -o ref.h5
    fly_shards 2 link.xml -n 9000
    uavs-batch merge 0.h5 1.h5 -o out/a.h5 3>&- &
    while [[ ! -s out/a.h5.journal/results && -e /proc/$!/fd/1 ]]; do :; done
    kill -KILL $! || true
    wait || true
    uavs-batch merge 0.h5 1.h5 --resume -o out/a.h5
    cmp out/a.h5 ref.h5
    only_outputs a.h5
}

@test "shards can be extended, and so can their merger" {
    uavs-batch link.xml -n 50 -j1 -o ref.h5
    fly_shards 3 link.xml -n 10
    uavs-batch link.xml -n 20 --shard 0/3 --resume -o 0.h5
    run -2 uavs-batch merge [0-2].h5 -o out/a.h5
    contains "$output" "1.h5: error: it has 10 replications, and 0.h5 has 20; extend the smaller"
    fly_shards 3 link.xml -n 20 --resume
    uavs-batch merge [0-2].h5 -o out/a.h5
    uavs-batch link.xml -n 50 --resume -o out/a.h5
    cmp out/a.h5 ref.h5
}

@test "failed runs stay failed in the merger" {
    write_holed
    run -3 uavs-batch holed.xml -n 40 -j1 -o ref.h5
    for i in 0 1; do
        run -3 uavs-batch holed.xml -n 40 --shard $i/2 -o $i.h5
    done
    run -3 uavs-batch merge 1.h5 0.h5 -o a.h5
    contains "$output" "to repeat it: uavs-run --rerun a.h5 --run"
    cmp a.h5 ref.h5
}

@test "missing, overlapping and foreign shards are named, and nothing is written" {
    fly_shards 7 link.xml -n 7
    uavs-batch link.xml -n 7 --seed 8 --shard 1/7 -o seed.h5
    uavs-batch link.xml -n 7 --shard 1/2 -o half.h5
    uavs-batch link.xml -n 7 -o whole.h5
    cp 2.h5 twin.h5
    head -c 5000 3.h5 >torn.h5
    while IFS='|' read -r words parts; do
        read -ra parts <<<"$parts"
        run -2 uavs-batch merge "${parts[@]}" -o out/a.h5
        contains "$output" "$words"
        only_outputs
    done <<'CASES'
shards 1 to 4, 6 of 7 are missing|0.h5 5.h5
shard 0 of 7 is missing|1.h5 2.h5 3.h5 4.h5 5.h5 6.h5
twin.h5: error: it overlaps 2.h5: both are shard 2/7|2.h5 twin.h5
half.h5: error: it is one of 2 shards, and 0.h5 is one of 7|0.h5 half.h5
seed.h5: error: it is a shard of another study: its seed is 8, and that of 0.h5 is 7|0.h5 seed.h5
whole.h5: error: it is a whole study|whole.h5
truncated|0.h5 1.h5 2.h5 torn.h5 4.h5 5.h5 6.h5
absent.h5: error|0.h5 absent.h5
CASES
    run -2 uavs-batch merge [0-6].h5 -o 3.h5
    contains "$output" "a file other than the output"
}

@test "a shard of another version is refused" {
    need_h5py
    fly_shards 2 link.xml -n 2
    /usr/bin/python3 -c 'import h5py, numpy
with h5py.File("1.h5", "r+") as f:
    f.attrs["identity"] = numpy.bytes_(b"version: 9.9\n" + f.attrs["identity"].split(b"\n", 1)[1])'
    run -2 uavs-batch merge 0.h5 1.h5 -o out/a.h5
    contains "$output" "its version is 9.9"
}

@test "a bad shard is a usage error" {
    for shard in 2 2/2 -1/2 0/0 a/b /; do
        run -2 uavs-batch link.xml --shard "$shard" -o out/a.h5
        contains "$output" "--shard"
    done
    run -2 uavs-batch link.xml --shard 0/2
    contains "$output" "add -o PART"
    run -2 uavs-batch link.xml --shard 0/2 --until heard=1pt -o out/a.h5
    contains "$output" "a shard has only some"
}

@test "options may stand before merge, and a value that is called merge is no subcommand" {
    uavs-scenario new radio -o radio.xml
    uavs-batch -o merge radio.xml -n 2 --set clock.duration=1s --shard 0/1
    uavs-batch -q --format csv -o whole.h5 --resume merge merge >summary
    uavs-stats summary whole.h5 --format csv | cmp - summary
}
