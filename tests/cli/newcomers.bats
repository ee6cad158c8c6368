#!/usr/bin/env bats
# What a newcomer tries first, and the slips that would otherwise pass in silence.
# shellcheck disable=SC2154 # bats' `run` sets $stderr.

load ../support/common

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    cat >farm.xml <<'XML'
<scenario version="1" name="farm">
  <param name="loss" value="2%"/>
  <clock duration="20s" step="50ms"/>
  <radio id="link" loss="${loss}"/>
  <station id="base" at="0 0 2" radio="link"/>
  <swarm id="crop" count="2" model="x500" dynamics="point-mass" radio="link"/>
  <flow id="tank" from="crop" to="base" every="100ms" size="400B"/>
  <flow id="cmd" from="base" to="crop" every="100ms" size="60B"/>
  <success id="heard"><require metric="tank.delivered" min="1"/></success>
  <success id="whole"><require metric="crop.lost" max="0"/></success>
</scenario>
XML
    cat >waves.xml <<'XML'
<scenario version="1">
  <clock duration="20s" step="50ms"/>
  <swarm id="s" count="3" model="x500" dynamics="point-mass">
    <join at="1s" every="2s"/>
    <plan><takeoff height="3m"/><hold/></plan>
  </swarm>
  <branch id="down"><plan for="s"><land/></plan></branch>
</scenario>
XML
    uavs-batch farm.xml -n 2 --sweep loss=5%,100% -o sweep.h5 >/dev/null
    uavs-run waves.xml --fork-at 10s --futures 1 --trace -o forks.h5 >/dev/null
}

setup() {
    cd "$BATS_TEST_TMPDIR" && cp "$BATS_FILE_TMPDIR"/*.{xml,h5} .
}

# says STATUS PART COMMAND...: the command exits so, with PART on standard error.
says() {
    run "-$1" --separate-stderr "${@:3}"
    contains "$stderr" "$2"
}

@test "people see a swept percentage as it was typed, and programs its number" {
    [ "$(uavs-stats success sweep.h5 --y heard --columns loss | xargs)" = "loss 5% 100%" ]
    contains "$(uavs-stats success sweep.h5 --format latex)" '5\% &'
    [ "$(uavs-stats success sweep.h5 --y heard --format tsv | values_of loss | xargs)" = "0.05 1" ]
}

@test "--y chooses the flows and the criteria of a table" {
    uavs-stats latency sweep.h5 --format csv | grep -v ,tank, >expected
    uavs-stats latency sweep.h5 --y cmd --format csv | cmp expected -
    uavs-stats success sweep.h5 --format csv | grep -v ,heard, >expected
    uavs-stats success sweep.h5 --y whole --format csv | cmp expected -
    says 2 'a flow in latency, and "tnak" is none; did you mean "tank"?' \
        uavs-stats latency sweep.h5 --y tnak
    says 2 'not rows by their flow; use --y' uavs-stats latency sweep.h5 --where flow=cmd
    says 2 'not rows by their kind; use grep' uavs-stats events forks.h5 --where kind=crash
}

@test "a legend names the one cell that is left when the others have no curve" {
    command -v gnuplot >/dev/null || skip "no gnuplot"
    contains "$(uavs-stats plot cdf -q sweep.h5)" 'loss = 5%, tank'
    [[ $(uavs-stats plot cdf sweep.h5 --where loss=5%) != *'loss ='* ]]
}

@test "a character that no font has is drawn as a question mark, and others as they are" {
    type gnuplot fc-list >/dev/null || skip "no gnuplot or fontconfig"
    unassigned=$'\xf1\x90\x80\x80'
    says 0 "no installed font has \"$unassigned\"," \
        uavs-stats plot success sweep.h5 --title "é${unassigned}7 $unassigned\\101" -o odd.pdf
    uavs-stats plot success --strict sweep.h5 --title 'é?7 ?\101' -o plain.pdf
    cmp odd.pdf plain.pdf
    uavs-stats plot success --strict sweep.h5 --title λ -o greek.png
    uavs-stats plot success --strict sweep.h5 --title "$unassigned" -o - | grep -qF "$unassigned"
}

@test "a range in MATLAB's order draws a warning, and a time of day is no range" {
    says 0 'loss=0:1%:10% has one value' uavs-batch farm.xml -n 1 --sweep loss=0:1%:10%
    says 0 'the range has one time' uavs-run farm.xml --futures 1 --fork-at 2s:4s:12s
    uavs-batch farm.xml --strict -n 1 --sweep loss=1%:1%:5%
    uavs-run farm.xml --strict --futures 1 --fork-at 0:10:10,12:18:3
    for time in 1:20 06:21:10 14:09:30 10:15:00; do
        says 2 'neither a range FROM:TO:STEP nor a whole time' uavs-run farm.xml --fork-at $time
    done
}

@test "an output that is named like another format draws a warning" {
    says 0 't.xlsx: warning: despite its name, it will hold plain text' \
        uavs-stats success sweep.h5 -o t.xlsx
    says 0 'it will hold HDF5' uavs-run farm.xml -o out.CSV
    says 0 'it will hold plain text' uavs-stats compare sweep.h5 sweep.h5 -o gate.html
    says 0 'it will hold CSV' uavs-telemetry convert forks.h5 -o track.gpx
    says 2 'it will hold HTML' uavs-stats report --strict sweep.h5 -o page.pdf
    [ ! -e page.pdf ]
    uavs-stats success --strict sweep.h5 -o t.txt
    uavs-stats success --strict sweep.h5 --format csv -o t.xls
    uavs-run --strict farm.xml -o results
}

@test "arguments that are out of place get their place" {
    says 2 'to write it, give -o odds.pdf' uavs-stats plot success sweep.h5 odds.pdf
    says 2 'to write it, give -o page.html' uavs-stats report sweep.h5 page.html
    says 2 'to write it, give -o out.h5' uavs-batch farm.xml out.h5
    says 2 'to write it, give -o map.kml' uavs-telemetry convert forks.h5 map.kml
    says 2 'as files come after it' uavs-stats sweep.h5 success
    says 2 'as files come after it' uavs-stats plot sweep.h5 success
    says 2 'goes after -n' uavs-batch farm.xml 100
    says 2 'write a setting as NAME=VALUE' uavs-batch farm.xml --sweep loss 0,1%
    says 2 '--sweep; it is one of uavs-batch' uavs-run farm.xml --sweep loss=0,1%
    says 2 '--rep; it is one of uavs-run' uavs-batch farm.xml --rep 3
}

@test "a name that is only half given, or a synonym, leads to the right one" {
    says 2 'farm.xml:6: error: cannot set "count": there is no such parameter; did you mean "crop.count"?' \
        uavs-run farm.xml --set count=3
    says 2 'it names no metric; write METRIC=5%' uavs-stats compare sweep.h5 sweep.h5 --margin 5%
    says 2 'z_m is above the origin' uavs-stats trace forks.h5 --fields altitude
    sed 's/<radio /&bandwidth="1Mbps" latency="5ms" colour="red" /; s/<station/<drone\/>&/' farm.xml >bad.xml
    says 1 '"bandwidth"; did you mean "rate"?' uavs-scenario validate bad.xml
    contains "$stderr" '"latency"; did you mean "delay"?'
    contains "$stderr" '<drone> in <scenario>; did you mean "swarm"?'
    contains "$stderr" 'uavs-scenario describe radio'
}

@test "odds that nothing judges say so" {
    says 0 'every rate is 1' uavs-stats branches forks.h5
    contains "$(uavs-stats summary forks.h5)" 'without a <success>, every rate is 1'
    uavs-run farm.xml --fork-at 1s --futures 1 -o - | uavs-stats branches --strict -
}

@test "a branch's plan warns of a late member exactly when that stays in the air" {
    for case in 4.95s:1 5s:1 5.02s:1 5.05s:0; do
        uavs-run waves.xml --fork-at "${case%:*}" --futures 1 --trace -o f.h5 2>said >/dev/null
        landed=$(uavs-stats events f.h5 --forks --format csv | grep -c ',down,.*,s\.2,land,' || :)
        [ "$landed" = $((1 - ${case#*:})) ]
        [ "$(grep -c 'waves.xml:7: warning: s.2 is to join at 5 s' said)" = "${case#*:}" ]
    done
    sed -i 's/for="s"/for="s.0"/' waves.xml
    uavs-run --strict waves.xml --fork-at 2s --futures 1
}

@test "a report of unlike files says on its page alone which lacks a table" {
    uavs-run farm.xml -o one.h5
    uavs-run waves.xml -o other.h5
    run -0 --separate-stderr uavs-stats report one.h5 other.h5 -o both.html
    [[ $stderr != *'it has no'* ]]
    grep -q 'it has no flow' both.html
}
