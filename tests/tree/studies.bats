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

# make_example FOLDER VARIABLE...: makes a copy of it, and checks that figures came out.
make_example() {
    command -v gnuplot || skip "no gnuplot"
    cp -r "$ROOT/examples" .
    rm -rf "examples/$1/out"
    run -0 make -C "examples/$1" "${@:2}"
    grep -q '<svg' "examples/$1"/out/*.svg
}

@test "make in each swept study gives its tables and figures" {
    for folder in mission relay; do
        make_example "$folder" REPLICATIONS=3
        contains "$output" p95_ms
        contains "$output" criterion
    done
}

@test "deadline finds that routing lets the swarm outgrow the base's range" {
    make_example deadline REPLICATIONS=2 DRONES=9,49
    grep -E 'direct +9 drones' examples/deadline/out/answer.txt
    grep -E 'geographic +49 drones' examples/deadline/out/answer.txt
}

@test "transport shows that only datagrams are lost" {
    make_example transport REPLICATIONS=2
    uavs-stats latency examples/transport/out/study.h5 --where loss=30% --format tsv |
        values_of lost >counts
    between "$(sed -n 1p counts)" 2700 3060
    [ "$(sed -n 2p counts)" = 0 ]
}

@test "video loses frames only as datagrams" {
    run uavs-scenario validate "$ROOT/examples/video/video.xml"
    [[ $output != *"built without it"* ]] || skip "no OpenH264"
    make_example video REPLICATIONS=1 LOSSES=0%,30% DURATION=4s
    uavs-stats runs examples/video/out/study.h5 --where loss=30% --format tsv |
        values_of feed.decoded_fps >rates
    between "$(sed -n 1p rates)" 0 8
    between "$(sed -n 2p rates)" 12 15.001
}

@test "flock finds that delay brings collisions, and that ORCA prevents most" {
    make_example flock REPLICATIONS=1
    uavs-stats runs examples/flock/out/study.h5 --format tsv | values_of collisions >counts
    between "$(sed -n 1p counts)" 0 3
    between "$(sed -n 7p counts)" 10 90
    between "$(sed -n 8,10p counts | sort -n | tail -1)" 0 0
}

@test "sensitivity finds that the radio has no say in the battery" {
    make_example sensitivity REPLICATIONS=4
    grep -E 'reserve +loss +4 +0.000 ' <<<"$output"
    run ! grep -E 'reserve +payload +4 +0.000 ' <<<"$output"
}

@test "the paper's figures are a column wide, and come with their scripts" {
    make_example paper REPLICATIONS=2
    cd examples/paper/out
    grep -aq 'MediaBox \[ 0 0 252 ' quantiles.pdf
    grep -q toprule latency.tex
    (cd scripts && gnuplot -d tail.gp && [ -s tail.pdf ])
}

@test "twin-delay times 1,000 generations, and 100 syncs of each of 5 vehicles" {
    make_example twin-delay
    cd examples/twin-delay/out
    uavs-stats timing generation.h5 --format tsv | grep -E 'stage|generate' >generated
    uavs-stats timing synchronisation.h5 --by vehicle --format tsv | grep -E 'stage|sync' >synced
    [ "$(values_of n <generated)" = 1000 ]
    [ "$(values_of n <synced | paste -sd' ')" = "100 100 100 100 100" ]
}

@test "the incident's review flags the fault, and finds when it was too late to return" {
    make_example incident FUTURES=10
    contains "$output" "fault: the battery fell"
    uavs-stats branches examples/incident/out/review.h5 --format tsv | grep -Ew 'verdict|best' >best
    [ "$(values_of branch <best | uniq | paste -sd' ')" = "return land" ]
}

@test "delivery finds that a central plan needs its link" {
    make_example delivery REPLICATIONS=2 LOSSES=0,95%
    grep -E 'central +0 +delivered +2 +2 ' <<<"$output"
    grep -E 'central +95% +delivered +2 +0 ' <<<"$output"
}
