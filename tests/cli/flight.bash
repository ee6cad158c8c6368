# What the tests of uavs-run and uavs-batch share.
# shellcheck disable=SC2154 # bats sets $BATS_TEST_TMPDIR.

# Starts each test with link.xml, hop.xml, and an empty folder each for outputs and for TMPDIR.
setup() {
    cd "$BATS_TEST_TMPDIR" || return
    mkdir out spool
    export TMPDIR=$PWD/spool
    cat >link.xml <<'XML'
<scenario version="1" name="link" seed="7">
  <param name="gap" value="20ms"/>
  <param name="loss" dist="uniform" min="0" max="0.2"/>
  <clock step="50ms" duration="2s"/>
  <radio id="air" range="1km" rate="1Mbps" loss="${loss}"/>
  <station id="source" at="0 0 2" radio="air"/>
  <station id="sink" at="10 0 2" radio="air"/>
  <flow id="data" from="source" to="sink" every="${gap}" arrivals="poisson" size="1000B"
        deadline="50ms"/>
  <success id="heard"><require metric="data.on_time" min="0.9"/></success>
</scenario>
XML
    cat >hop.xml <<'XML'
<scenario version="1" name="hop" seed="3">
  <param name="frame" value="x500"/>
  <clock step="10ms" duration="8s"/>
  <wind speed="3m/s" from="270" turbulence="light"/>
  <swarm id="pair" count="2" model="${frame}">
    <start at="0 0 0" spacing="5m"/>
    <plan><takeoff height="5m"/></plan>
  </swarm>
</scenario>
XML
}

# Writes holed.xml: valid at both ends of its distribution, but not for draws from 0.4 to 0.6.
write_holed() {
    cat >holed.xml <<'XML'
<scenario version="1" name="holed" seed="1">
  <param name="draw" dist="uniform" min="0" max="1"/>
  <param name="root" value="${sqrt((draw - 0.4) * (draw - 0.6))}"/>
  <clock step="10ms" duration="10ms"/>
</scenario>
XML
}

# h5 FILE EXPRESSION: prints what Python makes of the file `f`, read by h5py.
h5() {
    /usr/bin/python3 -c "import h5py, numpy, sys; f = h5py.File(sys.argv[1], 'r'); print($2)" "$1"
}

need_h5py() {
    /usr/bin/python3 -c 'import h5py' 2>/dev/null || skip "no h5py"
}

# Fails unless out/ holds only the named files, and nothing is left in TMPDIR.
only_outputs() {
    [[ $(ls -A out) == "$*" && -z $(ls -A spool) ]] || {
        ls -A out spool
        return 1
    }
}

# on_terminal COMMAND: runs a line of shell with a terminal for its three streams.
on_terminal() {
    TERM=xterm script -qec "$1" /dev/null </dev/null
}

need_terminal() {
    on_terminal true || skip "no pseudo-terminal"
}
