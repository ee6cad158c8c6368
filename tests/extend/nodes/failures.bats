#!/usr/bin/env bats
# Nodes that misbehave, and what is refused.

load ../../support/common
load nodes

@test "a node that dies ends the run, and the others are told" {
    scenario '<node id="other"/><feed id="f" from="drone" to="other"/>'
    node pilot "turn.time_s < 0.5 or os.kill(os.getpid(), signal.SIGKILL)"
    start "$MIXER" ipc://s other
    run -2 fly -o run.h5
    contains "$output" "lab.xml:4: error: by 0.5 s, node pilot has died"
    finish || true
    contains "$(<said)" "the run says: by 0.5 s, node pilot has died"
    [ ! -e run.h5 ]
    [ ! -e s ]
}

@test "a node that stalls is named, and not one that waits for it" {
    scenario '<node id="slow"/><feed id="f" from="slow" to="pilot"/>'
    start "$MIXER" ipc://s pilot
    start "$MIXER" ipc://s slow 1000
    run -2 fly --node-timeout 0.2s
    contains "$output" "node slow has stalled for 0.2 s"
}

@test "an exception in a node fails its run of a batch, and the later ones at once" {
    scenario
    node pilot "run.replication == 0 or 1 / 0"
    run -3 uavs-batch lab.xml -n 4 --listen ipc://s
    contains "$output" " --listen ipc://s"
    contains "$output" "node pilot failed: ZeroDivisionError"
    contains "$output" "lost in an earlier run"
}

@test "nonsense ends the run with what was wrong" {
    scenario
    run -0 "$PYTHON" "$HERE/false_node.py"
}

@test "a deadlock is reported with its cycle" {
    scenario '' 'delay="1s" queue="2"'
    sed -i 's/to="pilot"/& queue="1"/' lab.xml
    start "$MIXER" ipc://s pilot
    run -2 fly --set clock.duration=5s
    contains "$output" "deadlock: the run -> pilot -> the run, as the run waits for room in feed eyes, pilot waits for room in feed hands"

    echo '<scenario version="1"><node id="a"/><node id="b"/><node id="c"/>
        <feed id="ab" from="a" to="b"/><feed id="bc" from="b" to="c"/>
        <feed id="ac" from="a" to="c" queue="1"/></scenario>' >lab.xml
    node a "[run['ac'].send() for _ in range(3)]"
    start "$MIXER" ipc://s b
    start "$MIXER" ipc://s c
    run -2 fly
    contains "$output" "deadlock: a -> c -> b -> a, as a waits for room in feed ac, c waits for a message on feed bc"
}

@test "a node that never joins is named, with whoever was turned away" {
    scenario
    start "$MIXER" ipc://s pilto
    run -2 uavs-run lab.xml --listen ipc://s --join-timeout 0.3s
    contains "$output" "pilot did not join within 0.3 s"
    finish || true
    contains "$(<said)" 'did you mean "pilot"'
}

@test "an address off loopback is refused without keys, before any socket" {
    scenario
    # libzmq is never loaded, so no socket can have been opened.
    run -2 env LD_DEBUG=files uavs-run lab.xml --listen tcp://192.0.2.1:5750
    contains "$output" "needs CURVE keys"
    contains "$output" libc.so
    [[ $output != *libzmq* ]]
    run -1 env LD_DEBUG=files "$MIXER" tcp://192.0.2.1:5750 pilot
    contains "$output" "needs CURVE keys"
    [[ $output != *libzmq* ]]
    run -1 "$PYTHON" -c 'import uavs.node, zmq; del zmq.Context; uavs.node.Node("a", "tcp://192.0.2.1:1")'
    contains "$output" "needs CURVE keys"
}

@test "what cannot work with nodes is refused before they are awaited" {
    scenario
    uavs-keygen -q k
    echo precious >s
    while IFS='|' read -r command complaint; do
        read -ra words <<<"$command"
        run -2 "${words[@]}" lab.xml --listen ipc://s </dev/null
        contains "$output" "$complaint"
    done <<'END'
uavs-run|a file of that name exists
uavs-run --fork-at 0.5s|node pilot keeps its state in another process
uavs-run --snapshot-at 0.5s --snapshot x|node pilot keeps its state in another process
uavs-run --listen ipc://t|give --listen once
uavs-run --speed 0|multiple of real time
uavs-run --key k.key|add --allow
uavs-run --key k.pub --allow k.pub|wrong half
uavs-run --key k.key --allow lab.xml|not one key
uavs-run --key k.key --allow pilo=k.pub|did you mean "pilot"
uavs-batch -j 2|nodes of its own
uavs-batch --dry-run|leave out --dry-run
END
    [ "$(<s)" = precious ]
    sed -i '/pilot/d' lab.xml
    run -2 uavs-run lab.xml --free-running
    contains "$output" "this has none"
}
