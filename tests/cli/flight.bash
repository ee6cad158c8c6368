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

# Writes errand.xml. Going on never gets home, and a return does unless the wind blows it off.
write_errand() {
    cat >errand.xml <<'XML'
<scenario version="1" name="errand" seed="5">
  <param name="breeze" dist="uniform" min="1m/s" max="3m/s"/>
  <clock step="20ms" duration="20s"/>
  <wind speed="${breeze}" from="270" turbulence="moderate"/>
  <swarm id="scout" count="1" model="x500">
    <start at="0 0 0"/>
    <plan speed="4m/s"><takeoff height="4m"/><goto at="200 0 4"/></plan>
  </swarm>
  <radio id="air" range="1km" rate="1Mbps" loss="0.1"/>
  <station id="source" at="0 9 2" radio="air"/>
  <station id="sink" at="9 9 2" radio="air"/>
  <flow id="data" from="source" to="sink" every="1s" size="100B" deadline="50ms"/>
  <branch id="back"><plan for="scout" speed="8m/s"><return/></plan></branch>
  <branch id="wait"><plan for="scout"><hold/></plan></branch>
  <success id="home"><require metric="scout.home" min="1"/></success>
  <success id="heard"><require metric="data.lost" max="1"/></success>
  <decision horizon="16s" futures="4" success="home" threshold="0.75" minimize="scout.time_s"/>
</scenario>
XML
}

# write_log FILE NORTH: 30 s of level flight to the east, from 2024-05-01T10:00:00Z.
write_log() {
    awk -v north="$2" 'BEGIN {
        print "time,lat,lon,alt"
        for (i = 0; i <= 150; i++)
            printf "2024-05-01T10:00:%04.1fZ,%.8f,%.8f,%.2f\n", i / 5, 47 + north / 111200,
                8 + i / 75000, 400 + (i < 20 ? i : 20) / 2
    }' >"$1"
}

# rows FILE COLUMN...: prints those columns of /runs, as h5py reads them.
rows() {
    /usr/bin/python3 - "$@" <<'PYTHON'
import h5py, sys
runs = h5py.File(sys.argv[1], "r")["runs"]
for row in zip(*(runs[name][:] for name in sys.argv[2:])):
    print(*((value.decode() or "-") if isinstance(value, bytes) else "%.17g" % value for value in row))
PYTHON
}
