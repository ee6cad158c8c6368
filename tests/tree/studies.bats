#!/usr/bin/env bats
# Whole studies with known answers, and the examples.

load ../support/common

@test "queue.xml is within 3% of the M/D/1 formula at both loads" {
    need_shared scenarios/queue.xml
    uavs-batch "$SHARED/scenarios/queue.xml" -n 50 --sweep gap=16ms,10ms -o - |
        uavs-stats latency - --format tsv | values_of mean_ms >means
    between "$(sed -n 1p means)" 11.64 12.36
    between "$(sed -n 2p means)" 23.28 24.72
}

@test "cruise.xml keeps its formation in the air and moving" {
    need_shared scenarios/cruise.xml
    uavs-run "$SHARED/scenarios/cruise.xml" --set drones=9 -o - | uavs-stats runs - --format tsv >table
    between "$(values_of min_separation_m <table)" 9.99 10
    between "$(values_of fleet.distance_m <table)" 380 480
    [ "$(values_of fleet.completed <table)" = 0 ]
}

@test "the result file does not depend on the kernel or on glibc's choice of routines" {
    scenario=$ROOT/examples/relay/relay.xml
    uavs-batch "$scenario" -n 2 --trace -o plain.h5
    UAVS_KERNEL=baseline uavs-batch "$scenario" -n 2 --trace -o baseline.h5
    GLIBC_TUNABLES=glibc.cpu.hwcaps=-AVX2,-FMA uavs-batch "$scenario" -n 2 --trace -o masked.h5
    cmp plain.h5 baseline.h5
    cmp plain.h5 masked.h5
    UAVS_KERNEL=avx9 run -2 uavs-run "$scenario"
    contains "$output" "UAVS_KERNEL=avx9 is no kernel"
}

@test "make in each example gives its tables and figures" {
    command -v gnuplot || skip "no gnuplot"
    cp -r "$ROOT/examples" .
    rm -rf examples/*/out
    for folder in examples/*/; do
        run -0 make -C "$folder" REPLICATIONS=3
        contains "$output" p95_ms
        contains "$output" criterion
        grep -q '<svg' "$folder"/out/*.svg
    done
}
