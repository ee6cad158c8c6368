#!/usr/bin/env bats
# shellcheck disable=SC2154,SC2016 # `run` sets $stderr, and ${...} is the scenarios' own syntax.

load ../support/common

# write_plan FILE [SPEED]: 110.57 m north and back, as a degree at the equator is 110574 m.
write_plan() {
    cat >"$1" <<EOF
{"mission": {"hoverSpeed": ${2:-4}, "plannedHomePosition": [0, 10, 100], "items": [
  {"command": 16, "frame": 3, "params": [0, 0, 0, null, 0.001, 10, 6]},
  {"command": 206, "frame": 2, "params": [5, 0, 0, 0, 0, 0, 0]},
  {"command": 20, "frame": 2, "params": [0, 0, 0, 0, 0, 0, 0]}]}}
EOF
}

# with_plan FILE PLAN [ELEMENT]: a scenario of one drone.
with_plan() {
    echo "<scenario version='1'><clock duration='400s' until='done'/>${3:-}
          <swarm id='fleet' model='x500'>$2</swarm></scenario>" >"$1"
}

# flown COLUMN FILE [OPTION]...: one value of a run.
flown() {
    uavs-batch -q "${@:2}" -n 1 -o - | uavs-stats runs - --format tsv | values_of "$1"
}

@test "each shared mission imports to its waypoints and length, and flies to its end" {
    need_shared data/missions
    for path in "$SHARED"/data/missions/*; do
        row=$(grep -E "^(file|missions/${path##*/})\b" "$SHARED/data/expected.tsv")
        run -0 --separate-stderr uavs-scenario import "$path" -o m.xml
        contains "$stderr" ": $(values_of waypoints <<<"$row") waypoints, "
        contains "$stderr" " $(values_of path_h_m <<<"$row") m as listed; "
        contains "$stderr" "; $(values_of items <<<"$row") items; "
        uavs-batch -q m.xml -n 2 -o - | uavs-stats runs - --format tsv >runs.tsv
        [ "$(values_of fleet.completed <runs.tsv | sort -u)" = 1 ]
        [ "$(values_of mission <runs.tsv | sort -u)" = 1 ]
    done
}

@test "the jump mission flies 877 m, and stays off the ground until it lands" {
    need_shared data/missions/copter_jump.waypoints
    uavs-scenario import -q "$SHARED/data/missions/copter_jump.waypoints" |
        uavs-run -q - --trace -o run.h5
    between "$(uavs-stats runs run.h5 --format tsv | values_of fleet.distance_m)" 833 921
    # It rises through 1 m once and sinks through it once, and ends on the ground.
    uavs-stats trace run.h5 --format tsv | values_of z_m | awk '
        ($1 > 1) != high { high = !high; crossings++ }
        { last = $1 }
        END { exit crossings != 2 || last > 0.1 }'
}

@test "import warns of what is left out, and --strict refuses it" {
    write_plan 'a --b<.plan'
    run -0 --separate-stderr uavs-scenario import 'a --b<.plan'
    contains "$stderr" "warning: item 2: DO_SET_CAM_TRIGG_DIST (command 206) is not modelled"
    contains "$stderr" "221 m to fly"
    uavs-scenario validate --strict - <<<"$output"
    run -2 uavs-scenario import --strict - -o m.xml <'a --b<.plan'
    [ ! -e m.xml ]
}

@test "import does not replace its mission" {
    write_plan m.plan
    run -2 uavs-scenario import m.plan -o ./m.plan
    grep -q hoverSpeed m.plan
}

@test "a mission saved as UTF-16 imports the same" {
    write_plan m.plan
    iconv -f UTF-8 -t UTF-16 m.plan | uavs-scenario import -q - >wide.xml
    uavs-scenario import -q - <m.plan | cmp - wide.xml
}

@test "an endless mission is flown for a set time" {
    printf '%s\n' 'QGC WPL 110' '0 1 0 16 0 0 0 0 0 10 0 1' '1 0 3 16 0 0 0 0 0.0002 10 5 1' \
        '2 0 3 16 0 0 0 0 0.0004 10 5 1' '3 0 3 177 1 -1 0 0 0 0 0 1' >loop.txt
    run -0 uavs-scenario import loop.txt -o m.xml
    contains "$output" "for ever"
    [ "$(flown fleet.completed m.xml)" = 0 ]
    [ "$(flown mission m.xml)" = 1 ]
}

@test "a mission too long for the battery gets an airframe that lasts, and a warning" {
    write_plan m.plan 0.15
    run -0 uavs-scenario import m.plan -o m.xml
    contains "$output" "takes about 25 min, and an x500 hovers for 18min"
    [ "$(flown fleet.completed m.xml)" = 1 ]
    [ "$(flown fleet.lost m.xml --set fleet.model=x500)" = 1 ]
}

@test "a mission that begins in the air flies at its own heights" {
    write_plan m.plan
    with_plan s.xml '<plan><takeoff height="20"/><mission file="m.plan"/></plan>'
    uavs-run -q s.xml --trace -o - | uavs-stats trace - --format tsv >trace.tsv
    between "$(paste <(values_of y_m <trace.tsv) <(values_of z_m <trace.tsv) |
        sort -g | tail -n 1 | cut -f 2)" 5.5 6.5
}

@test "a plan's mission brings its home, and its expansion flies the same" {
    mkdir study
    write_plan study/m.plan
    with_plan study/s.xml '<plan><mission file="${route}.plan" climb="1"/></plan>' \
        '<param name="route" value="m"/>'
    between "$(flown fleet.distance_m study/s.xml)" 219 224
    uavs-scenario expand -q study/s.xml -o flat.xml
    contains "$(<flat.xml)" '<origin lat="0" lon="10" alt="100m"/>'
    fingerprint=$(flown fingerprint study/s.xml)
    [ "$(flown fingerprint flat.xml)" = "${fingerprint:?}" ]
    run -1 uavs-scenario validate study/s.xml --sweep route=m,n
    contains "$output" "decides which files are read"
}

@test "a swarm starts at its mission's home under another origin" {
    write_plan m.plan
    with_plan s.xml '<plan><mission file="m.plan"/></plan>' '<origin lat="0.01" lon="10"/>'
    between "$(flown fleet.distance_m s.xml)" 219 224
}

@test "the file's speed stands unless the plan's is written, set or swept" {
    write_plan slow.plan 2
    write_plan fast.plan 8
    with_plan slow.xml '<plan><mission file="slow.plan"/></plan>'
    with_plan fast.xml '<plan><mission file="fast.plan"/></plan>'
    with_plan written.xml '<plan speed="8"><mission file="slow.plan"/></plan>'
    between "$(flown fleet.time_s slow.xml)" 110 135
    fast=$(flown fleet.time_s fast.xml)
    between "$fast" 27 55
    [ "$(flown fleet.time_s written.xml)" = "$fast" ]
    [ "$(flown fleet.time_s slow.xml --set plan.speed=8)" = "$fast" ]
    [ "$(flown fleet.time_s slow.xml --sweep plan.speed=8)" = "$fast" ]
}

@test "an error in a mission has that file's line" {
    printf '%s\n' 'QGC WPL 110' '0 1 0 16 0 0 0 0 0 10 0 1' '1 0 3 16 0 0 0 0 0 10 high 1' >m.txt
    with_plan s.xml '<plan><mission file="m.txt"/></plan>'
    run -1 uavs-scenario validate s.xml
    contains "$output" 'm.txt:3: error: the altitude is "high"'
}
