#!/usr/bin/env bats
# uavs-run --mavlink, --send and --decisions, on loopback. `make check-live` flies examples/live.

load ../support/common

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    cat >swarm.xml <<'XML'
<scenario version="1">
  <clock duration="40s" until="done"/>
  <origin lat="47" lon="8" alt="400m"/>
  <swarm id="s" model="x500">
    <start heading="90"/>
    <plan><takeoff height="4m"/><hold/></plan>
  </swarm>
</scenario>
XML
    twin_with '<plan for="fleet"><goto at="12 0 4"/><hold for="1s"/><land/></plan>'
}

teardown() {
    for pid in ${twin:-} ${relay:-}; do kill "$pid" 2>/dev/null || true; done
}

# twin_with BRANCH [MORE]: a twin for which only that branch ends the flight.
twin_with() {
    cat >twin.xml <<XML
<scenario version="1">
  <clock step="50ms"/><origin lat="47" lon="8" alt="400m"/><twin id="fleet" model="x500"/>
  <branch id="down">$1</branch>
  <success id="landed"><require metric="fleet.completed" min="1"/></success>
  <decision every="4s" deadline="30s" futures="1" horizon="30s" threshold="1"/>${2:-}
</scenario>
XML
}

# await PATTERN FILE: prints what matches, once it is there.
await() {
    for _ in {1..400}; do
        grep -so -m1 "$1" "$2" && return
        sleep 0.025
    done
    cat "$2" >&2
    return 1
}

start_twin() {
    uavs-run twin.xml --twin udp://127.0.0.1:0 --record flight.tlog -o live.h5 "$@" \
        </dev/null >printed 2>said 3>&- &
    twin=$!
    address=$(await 'udp://[0-9.:]*' said)
}

# fly OPTION...: flies the swarm against the twin, and ends that.
fly() {
    uavs-run swarm.xml --mavlink "$address" --speed "${speed:-25}" -o swarm.h5 "$@" >summary
    sleep 0.1
    kill -INT "$twin"
    wait "$twin"
    uavs-stats events live.h5 >happened
}

@test "orders get through a lossy link step by step, with the obstacles, and replay the same" {
    command -v python3 || skip "no python3"
    twin_with '<plan for="fleet"><goto at="12 0 4"/><hold for="1s"/><land/></plan>' \
        '<obstacle id="ball" at="12 -20 4" radius="5m"/>'
    start_twin --send --decisions live.jsonl
    python3 "$ROOT/tests/support/lossy_relay.py" "${address##*:}" >relayed 3>&- &
    relay=$!
    address=$(await 'udp://[0-9.:]*' relayed)
    speed=15 fly
    [ "$(grep -c 'command 192' relayed)" = 2 ]
    [ "$(awk '$1 == "command" { print $2 }' relayed | uniq | paste -sd' ')" = "192 17 21" ]
    [ "$(grep -c 'outcome .* of down' happened)" -ge 2 ]
    contains "$(uavs-stats events swarm.h5 | grep -w touchdown)" "at 12.0 0.0"
    # It faces east at 12 0, so the ball's nearest point is 15 m to its right: sector 18.
    read -r _ sector range_cm < <(grep '^nearest' relayed | tail -1)
    [ "$sector" = 18 ]
    between "$range_cm" 1490 1560

    contains "$(uavs-stats branches live.h5)" "order, mission or prediction"

    uavs-run twin.xml --twin flight.tlog --decisions replay.jsonl -o replay.h5
    cmp live.jsonl replay.jsonl
    diff happened <(uavs-stats events replay.h5)

    contains "$(cat summary)" "commanded from outside and so not repeatable"
    run -4 uavs-stats verify swarm.h5
    run -2 uavs-run --rerun swarm.h5
    contains "$output" "commanded from outside"
}

@test "without --send the decisions are printed, and a watched run keeps its bits" {
    uavs-keygen --mavlink key
    start_twin --signing-key key.mavkey
    fly --signing-key key.mavkey --set clock.duration=15s
    contains "$(head -1 printed)" '"branch":"down","late":false,"futures":1,"successes":1'
    contains "$(head -1 printed)" '"step":2,"name":"NAV_LOITER_UNLIM","command":17,"params":[0,0,0,null],"for_s":1}'
    uavs-run swarm.xml --set clock.duration=15s -o alone.h5
    cmp swarm.h5 alone.h5
}

@test "a late decision is dropped" {
    sed -i 's/deadline="30s"/deadline="1ms"/' twin.xml
    start_twin --send --decisions live.jsonl
    fly --set clock.duration=15s
    contains "$(head -1 live.jsonl)" '"branch":"down","late":true'
    contains "$(head -1 live.jsonl)" '"commands":[]'
    uavs-stats verify swarm.h5
}

@test "a vehicle on the ground is not sent up by a goto" {
    sed -i 's|<takeoff height="4m"/>||' swarm.xml
    start_twin --send --decisions live.jsonl
    fly --set clock.duration=15s
    contains "$(head -1 live.jsonl)" '"branch":null'
    uavs-stats verify swarm.h5
}

@test "a branch that commands cannot say is refused before the link is opened" {
    twin_with '<plan for="fleet"><repeat><land/></repeat><return height="9m"/></plan>
        <set name="wind.speed" value="3"/>'
    run -2 uavs-run twin.xml --twin udp://127.0.0.1:0 --send --record flight.tlog
    contains "$output" "twin.xml:3: error: a decision goes out as MAVLink commands, and none can say this <repeat>"
    contains "$output" "<return>; put its height in a <goto> before it"
    contains "$output" "twin.xml:4: error: a decision goes out as MAVLink commands, and none can say this <set>"
    [ ! -e flight.tlog ]
}

@test "neither end sends to another host unsigned, and says so before it opens a socket" {
    for address in udp://192.0.2.1:9 tcp://192.0.2.1:9; do
        run -2 uavs-run twin.xml --twin "$address" --send --record flight.tlog
        contains "$output" "$address is not on loopback, so sending there needs MAVLink signing"
        [ ! -e flight.tlog ]
        run -2 uavs-run swarm.xml --mavlink "$address"
        contains "$output" "give --signing-key FILE, or waive it with --allow-unsigned"
    done
}

@test "options that make no sense together are refused" {
    run -2 uavs-run swarm.xml --mavlink udp://127.0.0.1:9 --fork-at 5s
    contains "$output" "leave out --fork-at"
    run -2 uavs-run swarm.xml --mavlink udp://127.0.0.1:9 --set s.count=255
    contains "$output" "only 254 apart"
    run -2 uavs-run swarm.xml --mavlink-every 1s
    contains "$output" "add --mavlink ADDRESS"
    run -2 uavs-run swarm.xml --decisions -
    contains "$output" "<decision every"
    run -2 uavs-run twin.xml --twin udp://127.0.0.1:0 --decisions twin.xml
    contains "$output" "would overwrite"
}

@test "no output replaces an included file or a secret key" {
    cp "$ROOT"/tests/compat/release-1/{live.xml,live.tlog,review.xml} .
    run -2 uavs-run live.xml --twin live.tlog --decisions review.xml
    contains "$output" "would replace this input"
    cmp review.xml "$ROOT/tests/compat/release-1/review.xml"
    uavs-keygen --mavlink fleet
    run -2 uavs-run live.xml --twin udp://127.0.0.1:0 --signing-key fleet.mavkey -o fleet.mavkey
    contains "$output" "would replace the key"
}
