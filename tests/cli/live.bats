#!/usr/bin/env bats
# A live run against the replay of its recording. Every socket is on loopback, on a port that the
# system picks.
# shellcheck disable=SC2030,SC2031 # Each test has its own $twin.

load ../support/common

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    cat >live.xml <<'XML'
<scenario version="1" name="live">
  <wind speed="1m/s"/>
  <twin id="fleet" lost-after="2s"/>
  <swarm id="sim" count="2" model="x500">
    <plan><takeoff height="5m"/><hold for="1h"/></plan>
  </swarm>
  <branch id="home">
    <plan for="fleet.2"><return/></plan>
  </branch>
  <success id="safe"><require metric="collisions" max="0"/></success>
  <decision every="2s" horizon="3s" futures="2" success="safe" minimize="fleet.distance_m"/>
</scenario>
XML
}

teardown() {
    [[ -z ${twin:-} ]] || { kill -KILL "$twin" && wait "$twin"; } 2>/dev/null || true
}

# await COMMAND...: until it succeeds, for about 10 s.
await() {
    for _ in {1..500}; do
        "$@" && return
        sleep 0.02
    done
    return 1
}

# listen [OPTION]...: starts a live run that reads descriptor 8, and sets $twin and $address.
listen() {
    mkfifo typed
    exec 8<>typed
    uavs-run --twin udp://127.0.0.1:0 --record heard.tlog -o live.h5 "$@" <&8 >summary 2>said 3>&- &
    twin=$!
    await grep -qs Listening said
    address=$(grep -o 'udp://[0-9.:]*' said)
}

# play SPEED ARGUMENT...: sends what swarm-tlog makes of the arguments.
play() {
    "$ROOT/scripts/swarm-tlog" "${@:2}" >swarm.tlog
    uavs-telemetry play -q swarm.tlog "$address" --speed "$1"
}

# type_in LINE ANSWER
type_in() {
    echo "$1" >&8
    await grep -qF "$2" said
}

stop() {
    kill "-$1" "$twin"
    wait "$twin"
    twin=
}

@test "a live run, its replay and its rerun agree, with a loss, changes and decisions" {
    listen live.xml --send
    play 10 3 10 12 --gap 1 3 7
    type_in wind.speed=7m/s "Set wind.speed=7m/s"
    type_in fleet.lost-after=3s "Set fleet.lost-after=3s"
    type_in " wind.from = 90 " "wind.from = 90  at"
    type_in $'wind.speed=1\t2' 'speed="1 2"'
    type_in sim.count=3 "not changed: sim.count cannot change in flight"
    type_in nonsense 'not changed: "nonsense" is no change'
    sleep 0.05
    stop INT

    events=$(uavs-stats events live.h5 --format csv)
    for event in ,1,probe ,1,lost ,1,rejoin ,set,wind.speed=7m/s 'futures from 2 s'; do
        contains "$events" "$event"
    done
    [[ $events != *sim.count* ]]
    contains "$(grep -m1 ,lost, <<<"$events")" ,1,lost,
    [ "$(uavs-stats twin live.h5 --detail --format tsv | values_of vehicle | grep -cx 2)" = 360 ]

    uavs-run live.xml --twin heard.tlog -o replay.h5 >replayed
    cmp live.h5 replay.h5
    uavs-run --rerun live.h5 --run 0
    uavs-stats verify live.h5

    # The recording also serves another scenario, and forks.
    uavs-run live.xml --twin heard.tlog --set wind.speed=7m/s -o windy.h5
    contains "$(uavs-stats events windy.h5)" "which this scenario cannot take"
    uavs-run live.xml --twin heard.tlog --fork-at 4s --futures 2 -j1
}

@test "lateness is the live run's, and the replay repeats it" {
    listen live.xml --set decision.deadline=1ms
    play 10 2 10 9
    stop TERM
    contains "$(uavs-stats events live.h5)" "dropped as too late"
    uavs-run live.xml --set decision.deadline=1ms --twin heard.tlog -o replay.h5
    diff <(uavs-stats events live.h5) <(uavs-stats events replay.h5)
    [[ $(uavs-stats events live.h5) != *probe* ]]
}

@test "played fast, a twin predicts as it does from the log itself" {
    listen
    play 20 1 10 12
    stop TERM
    uavs-run --twin swarm.tlog -o log.h5
    for file in live log; do
        uavs-stats twin "$file.h5" --format tsv | values_of rms_m >"$file.rms"
    done
    [ -s log.rms ]
    diff live.rms log.rms
}

@test "a stop keeps the reports that were waiting to be read" {
    listen
    kill -STOP "$twin"
    play 20 1 10 5
    kill -TERM "$twin"
    stop CONT
    uavs-run --twin swarm.tlog -o log.h5
    diff <(uavs-stats twin live.h5 --format tsv | values_of n) \
        <(uavs-stats twin log.h5 --format tsv | values_of n)
}

@test "a closed pipe ends the run, which keeps its results and says what it could not write" {
    mkfifo summary
    true <summary &
    listen live.xml
    play 10 2 10 9
    code=0
    wait "$twin" || code=$?
    twin=
    [ "$code" = 2 ]
    contains "$(<said)" "Broken pipe"
    uavs-stats verify live.h5
}

@test "a change takes effect, but not from a recording that is played to a live run" {
    listen
    echo fleet.reserve=95% >&8
    play 20 1 10 8
    stop TERM
    mv heard.tlog first.tlog
    contains "$(uavs-stats events live.h5)" "under the reserve of 95%"
    rm typed said
    listen
    uavs-telemetry play -q first.tlog "$address" --speed 20
    sleep 0.05
    stop TERM
    [[ $(uavs-stats events live.h5) != *reserve* ]]
    uavs-stats verify live.h5
}

@test "noise is counted, and a kill leaves a recording that replays" {
    listen
    printf 'no MAVLink at all' >"/dev/udp/127.0.0.1/${address##*:}"
    play 20 2 10 3
    stop TERM
    contains "$(<said)" "17 bytes of noise"

    rm typed said heard.tlog
    listen
    play 20 2 10 3
    await eval "find heard.tlog -size +2000c | grep -q ."
    kill -KILL "$twin"
    run -0 uavs-run --twin heard.tlog
    contains "$output" "it is cut short"
}

@test "tcp:// connects, and a <clock> ends the run" {
    "$ROOT/scripts/swarm-tlog" 2 10 8 >swarm.tlog
    uavs-telemetry play swarm.tlog tcp://127.0.0.1:0 --speed 20 2>said 3>&- &
    twin=$!
    await grep -qs tcp:// said
    uavs-run live.xml --set clock.duration=5s -o live.h5 </dev/null \
        --twin "$(grep -om1 'tcp://[0-9.:]*[0-9]' said)"
    ls live-*Z.tlog
    uavs-stats verify live.h5
}

@test "mistakes show before any vehicle is awaited" {
    local at=(--twin udp://127.0.0.1:0)
    run -2 uavs-run live.xml "${at[@]}" --set fleet.model=nothing
    contains "$output" "is no airframe"
    sed 's/ horizon="3s"//' live.xml >endless.xml
    run -2 uavs-run endless.xml "${at[@]}"
    contains "$output" "give <decision> a horizon"
    run -2 uavs-run live.xml "${at[@]}" --fork-at 3s
    contains "$output" "--fork-at needs a whole log"
    run -2 uavs-run "${at[@]}" --record live.xml
    contains "$output" "--record needs a new file"
    run -2 uavs-run live.xml --send
    contains "$output" "--send is for a live run"
    [ "$(find . -name '*.tlog')" = "" ]

    listen
    kill -TERM "$twin"
    wait "$twin" || true
    contains "$(<said)" "no vehicle gave a valid position"
    contains "$(<said)" "no good MAVLink frame came"
    [ ! -e live.h5 ]
    [ ! -e heard.tlog ]
}

@test "a link that stalls and then breaks is told as it was" {
    "$ROOT/scripts/swarm-tlog" 1 20 1 >swarm.tlog
    uavs-telemetry play swarm.tlog tcp://127.0.0.1:0 2>played 3>&- &
    local player=$!
    await grep -qs tcp:// played
    address=$(grep -om1 'tcp://[0-9.:]*[0-9]' played)
    uavs-run live.xml --set fleet.lost-after=0.2s --twin "$address" --record heard.tlog \
        -o live.h5 </dev/null >summary 2>said 3>&- &
    twin=$!
    await eval "find heard.tlog -size +200c 2>/dev/null | grep -q ."
    kill -STOP "$player"
    sleep 0.5
    kill -CONT "$player"
    wait "$player"
    await grep -q "Lost the connection" said
    uavs-telemetry play -q swarm.tlog "$address" --speed 20
    await grep -q "Connected again" said
    stop TERM
    uavs-stats events live.h5 | grep -m1 rejoin | grep -E 'after (0\.[4-9]|[1-9])'

    uavs-run --twin "$address" --record none.tlog 2>refused 3>&- &
    twin=$!
    await grep -qs Connecting refused
    stop TERM || true
    contains "$(<refused)" "no connection was ever made"
}
