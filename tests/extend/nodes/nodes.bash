# What the tests of nodes share. Every socket is in the test's own folder, or on loopback.

HERE=$ROOT/tests/extend/nodes
export PYTHONPATH=$ROOT/scripts/python PYTHONDONTWRITEBYTECODE=1

setup_file() {
    uavs-keygen -q "$BATS_FILE_TMPDIR/probe" || skip "no ZeroMQ"
    for PYTHON in /usr/bin/python3 python3 ''; do
        "$PYTHON" -c 'import zmq' 2>/dev/null && break
    done
    [[ $PYTHON ]] || skip "no pyzmq"
    if nm -D "$BUILD/lib/libuavs.so" | grep -q __asan_init; then
        export CFLAGS=-fsanitize=address,undefined
    fi
    export PYTHON MIXER=$BATS_FILE_TMPDIR/mixer
    (cd "$BATS_FILE_TMPDIR" && client mixer)
}

# client NAME: builds NAME.c, a node, into the working folder.
client() {
    local flags
    read -ra flags <<<"${CFLAGS:-}"
    cc "${flags[@]}" "$HERE/$1.c" -I"$BUILD/include" -L"$BUILD/lib" \
        -Wl,-rpath,"$BUILD/lib" -luavs -o "$1"
}

# scenario [MORE] [ATTRIBUTES OF hands]: writes lab.xml, a drone with a pilot.
scenario() {
    cat >lab.xml <<END
<scenario version="1">
  <clock duration="1s"/>
  <swarm id="drone" model="x500"><start at="0 0 10"/></swarm>
  <node id="pilot"/>
  <feed id="eyes" from="drone" to="pilot"/>
  <feed id="hands" from="pilot" to="drone" ${2:-}/>
  ${1:-}
</scenario>
END
}

# start COMMAND...: in the background, with its output added to the file `said`.
start() {
    "$@" >>said 2>&1 3>&- &
    STARTED+=($!)
}

# finish: waits for all that were started, and fails if one did.
finish() {
    local pid failed=0
    for pid in "${STARTED[@]}"; do
        wait "$pid" || failed=1
    done
    STARTED=()
    return "$failed"
}

teardown() {
    local running
    mapfile -t running < <(jobs -rp)
    if ((${#running[@]} > 0)); then
        disown "${running[@]}"
        kill -9 "${running[@]}"
    fi 2>/dev/null || true
}

# node ID STATEMENT: starts a Python node that does this in each turn.
node() {
    start "$PYTHON" -c "
import os, signal, sys, time
from uavs.node import *
with Node('$1', 'ipc://s', folder='$1', timeout_s=20) as node:
    for run in node.runs():
        for turn in run:
            $2"
}

# fly OPTION...: uavs-run on lab.xml.
fly() {
    uavs-run lab.xml -q --listen ipc://s --join-timeout 20s "$@"
}
