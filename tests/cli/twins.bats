#!/usr/bin/env bats
# Replays through the commands: made tracks, and real logs against figures computed elsewhere.

load ../support/common

# Two vehicles that circle 40 m apart for a minute.
circles() {
    awk 'BEGIN {
        print "t,vehicle,x,y,z"
        for (t = 0; t <= 60; t += 0.25)
            for (i = 0; i < 2; i++) print t ",v" i "," 40 * i + 15 * sin(t / 5) "," 15 * cos(t / 5) ",20"
    }'
}

surprises_in() {
    uavs-run -q --twin "$SHARED/data/telemetry/$1" --trace -o replay.h5 >/dev/null
    uavs-stats events replay.h5 --format tsv | awk -F'\t' '/\tsurprise\t/ { print $NF }'
}

@test "a scenario with a twin validates without logs, but does not fly" {
    awk '/^    <scenario/, /^    <\/scenario/' "$ROOT/man/uavs-twins.7.md" >whatif.xml
    uavs-scenario validate --strict whatif.xml
    run -2 uavs-run whatif.xml
    contains "$output" "whatif.xml:3: error: <twin> has no log to replay"
}

@test "the warning of an unmatched vehicle gives the option that settles it" {
    circles >log.csv
    run -0 uavs-run --twin log.csv
    contains "$output" "so x500 is used; choose one with --set fleet.model=AIRFRAME"
    run -0 uavs-run --twin log.csv --set fleet.model=iris
    [[ $output != *"no airframe"* ]]
}

@test "a swarm called fleet does not lose its name to the logs" {
    circles >log.csv
    echo '<scenario><swarm id="fleet" model="x500"/></scenario>' >own.xml
    run -2 uavs-run own.xml --twin log.csv
    contains "$output" "add a <twin> with another id"
}

@test "an origin moves the frame" {
    awk 'BEGIN { print "t,lat,lon,alt"; for (t = 0; t < 9; t++) print t ",0.001,10," 120 + t }' >log.csv
    echo '<scenario><origin lat="0" lon="10" alt="100"/></scenario>' >placed.xml
    uavs-run -q placed.xml --twin log.csv --trace -o - | uavs-stats trace - --format tsv | head -2 >first
    between "$(values_of y_m <first)" 110.5 110.65 # a degree of latitude is 110.574 km there
    between "$(values_of z_m <first)" 19.99 20.01
}

@test "a log that begins in level flight is scored" {
    awk 'BEGIN { print "t,lat,lon,alt"; for (t = 0; t <= 60; t++) print t "," 47 + t / 2e4 ",8,500" }' >log.csv
    uavs-run -q --twin log.csv -o - | uavs-stats twin - --format tsv >scores
    [ "$(values_of n <scores | paste -sd' ')" = "59 58 55" ]
}

@test "cutting a log short changes no earlier prediction" {
    circles >whole.csv
    head -n 301 whole.csv >part.csv
    for log in whole part; do
        uavs-run -q --twin $log.csv -o - | uavs-stats twin - --detail --format tsv >$log.tsv
    done
    [ "$(wc -l <part.tsv)" = 901 ]
    head -n 901 whole.tsv | cmp - part.tsv
}

@test "a replay that is split by a snapshot equals the whole one" {
    circles | awk -F, '$2 != "v1" || $1 < 20 || $1 > 40' >log.csv
    uavs-run -q --twin log.csv --snapshot-at 30.1s --snapshot half.h5 -o whole.h5
    uavs-run -q --twin log.csv --from half.h5 -o rest.h5
    diff <(uavs-stats runs whole.h5) <(uavs-stats runs rest.h5)
}

@test "the naive predictors' errors are those of baselines.tsv, within 2%" {
    need_shared data/baselines.tsv
    for log in px4_1.14_octo.ulg mav2_copter_survey_1hz.tlog ardu_4.1_pair.bin litchi_mavic.csv \
        swarm3_cf51.csv; do
        uavs-run -q --twin "$SHARED/data/telemetry/$log" -o - | uavs-stats twin - --format tsv >ours
        grep -E "^file|/$log" "$SHARED/data/baselines.tsv" >theirs
        for naive in cv hold; do
            ratio=$(paste <(values_of ${naive}_rms_m <ours | sed -n 2p) <(values_of ${naive}_2s <theirs) |
                awk '{ print $1 / $2 }')
            between "$ratio" 0.98 1.02
        done
    done
}

@test "a mechanical failure and a tip-over are faults, and healthy logs have no surprise" {
    need_shared data/telemetry
    contains "$(surprises_in ardu_4.1_pair.bin)" fault:
    contains "$(surprises_in ardu_3.1_text_fault.log)" fault:
    for log in px4_1.14_octo.ulg mav2_copter_survey_1hz.tlog ardu_3.2_quad.bin litchi_mavic.csv; do
        [ "$(surprises_in $log)" = "" ]
    done
}

@test "on the survey, both returns are safe at 200 s and only the fast one at 280 s" {
    need_shared data/telemetry/mav2_copter_survey_1hz.tlog
    for jobs in 1 2; do
        uavs-run -q "$SHARED/scenarios/whatif.xml" --fork-at 200s,280s --futures 20 -j $jobs \
            --twin "$SHARED/data/telemetry/mav2_copter_survey_1hz.tlog" -o $jobs.h5
    done
    cmp 1.h5 2.h5
    uavs-stats branches 1.h5 --format tsv | grep -Ew 'verdict|hold|home-slow|home-fast' >verdicts
    [ "$(values_of verdict <verdicts | paste -sd' ')" = "discarded kept best discarded discarded best" ]
}

@test "the end of a climb is no fault" {
    awk 'BEGIN { print "t,x,y,z"
        for (t = 0; t <= 30; t += 0.1) print t "," 5 * t ",0," (t < 10 ? 3 * t : 30) }' >log.csv
    uavs-run -q --twin log.csv --trace -o - | uavs-stats events - >listed
    grep -qw airborne listed
    run -1 grep -w surprise listed
}

@test "a rigid formation that brakes has no conflict" {
    need_shared scenarios/faults.xml
    uavs-run -q "$SHARED/scenarios/faults.xml" --trace -o flown.h5
    uavs-telemetry convert -q flown.h5 -o flown.tlog
    uavs-run -q --twin flown.tlog --trace -o - | uavs-stats events - >listed
    grep -qw touchdown listed
    run -1 grep -w conflict listed
}
