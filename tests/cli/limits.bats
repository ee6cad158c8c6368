#!/usr/bin/env bats
# Each limit of uavs-limits(7), against the refusal of what is past it. With UAVS_REFUSAL_S, as
# check-limits sets it, a refusal may also take only that many CPU-seconds.
# shellcheck disable=SC2016 # ${...} is the scenario's.

load ../support/common

SWARM='<swarm id="s" model="x500"/>'
PAIR='<radio id="r"/><station id="a" radio="r"/><station id="b" at="9 0 1" radio="r"/>'

# limit ROW: the page's figure, without commas or its unit.
limit() {
    sed -nE "s/^\| $1 \| ([0-9,]+).*/\1/p" "$ROOT/man/uavs-limits.7.md" | tr -d , | grep .
}

capped() {
    # ASan reserves terabytes of addresses.
    [[ $(ldd "$BUILD/bin/uavs-run") == *libasan* ]] || ulimit -v 1000000
    ulimit -f 100000 # An endless pipe must not fill the disk.
    ulimit -t "${UAVS_REFUSAL_S:-unlimited}"
    "$@"
}

# refused PART COMMAND...
refused() {
    run -2 capped "${@:2}"
    contains "$output" "$1"
}

# past ROW COMMAND...: the command is refused with the row's figure.
past() {
    local figure
    figure=$(limit "$1")
    run -2 capped "${@:2}"
    [[ ${output#*error:} =~ [^0-9]$figure([^0-9]|$) ]] || contains "$output" "the limit $figure"
}

# held ROW FILE NAME: the row's figure is that constant, for a limit that is costly to reach.
held() {
    local value
    value=$(sed -nE "s/.*\b$3 = ([0-9 *<]+).*/\1/p" "$ROOT/$2")
    [ "$(limit "$1")" = $((value)) ]
}

# repeated COUNT TEXT
repeated() {
    yes "$2" | head -n "$1"
}

# scenario [BODY]: writes s.xml, by default with the body on standard input.
scenario() {
    { echo '<scenario version="1">' && if (($#)); then echo "$1"; else cat; fi && echo '</scenario>'; } >s.xml
}

@test "each row of the page is tested here" {
    rows=$(sed -nE 's/^\| ([^|]+) \| [0-9].*/\1/p' "$ROOT/man/uavs-limits.7.md")
    contains "$rows" Shards
    tests=$(<"$BATS_TEST_FILENAME")
    while read -r row; do
        contains "$tests" "\"$row\""
    done <<<"$rows"
}

@test "large and endless files" {
    past "A file" uavs-run /dev/zero
    truncate -s 3G big.asc
    scenario '<terrain file="big.asc"/>'
    past "A map's file" uavs-run s.xml
    refused "not a flight log" uavs-telemetry info - </dev/zero
    refused "not a flight log" uavs-telemetry info - < <(cat /dev/zero)
    refused "not a flight log" uavs-run --twin <(cat /dev/zero)
    refused "no table of times" uavs-telemetry info - < <(yes)
    refused "no table of times" uavs-run --twin <(seq inf)
    refused "its columns are 1, 2, 3" uavs-telemetry convert - < <(yes 1,2,3)
    refused "not a result file" uavs-stats summary - < <(cat /dev/zero)
    printf '%s\n' 'ncols 1e6' 'nrows 1e6' 'xllcorner 0' 'yllcorner 0' 'cellsize 1' 1 >big.asc
    past "Cells of a raster" uavs-run s.xml
}

@test "packages" {
    held "Entries in a package" scenarios/package/archive.h UAVS_MOST_PACKAGE_ENTRIES
    scenario "$SWARM"
    uavs-scenario pack s.xml -o s.tar.gz || skip "no libarchive"
    truncate -s 2G scenario.xml
    head -c 65536 < <(tar -c scenario.xml) | gzip >bomb.tar.gz
    past "A package, unpacked" uavs-run bomb.tar.gz
}

@test "packages whose entries are too large only together" {
    scenario "$SWARM"
    uavs-scenario pack s.xml -o s.tar.gz || skip "no libarchive"
    # Only the sizes are stated, as packing a gigabyte takes seconds.
    python3 - <<'END'
import gzip, struct, tarfile, zipfile
size = 600 << 20
with zipfile.ZipFile("two.zip", "w", zipfile.ZIP_DEFLATED) as both:
    for name in "ab":
        both.writestr(name, "x")
stated = open("two.zip", "rb").read().replace(struct.pack("<IH", 1, 1), struct.pack("<IH", size, 1))
open("two.zip", "wb").write(stated)
entry = tarfile.TarInfo("a")
entry.size = size
start = gzip.compress(entry.tobuf() + bytes(40 << 20), 1)
open("two.tar.gz", "wb").write(start[:-4] + struct.pack("<I", 2 * size))
open("cut.tar.gz", "wb").write(start[:1000] + b"\xff" * 4)
END
    past "A package, unpacked" uavs-run two.zip
    past "A package, unpacked" uavs-run two.tar.gz
    refused "it is damaged" uavs-run cut.tar.gz
}

@test "a long pipe is read whole if only its --map makes it a log" {
    { echo when,east,north && repeated 200 0,, && seq -f '%.0f,1,1' 150000; } >l.csv
    run -0 uavs-telemetry convert - -q --map t=when:s,x=east,y=north -o piped.csv < <(cat l.csv)
    [ "$(wc -l <piped.csv)" = 150001 ]
}

@test "JSON" {
    { printf '{"a":[' && repeated 1000000 '{},'; } >o.plan
    past "Arrays and objects among them" uavs-scenario import o.plan
    { printf '{"a":[' && repeated 8000000 0,; } >n.plan
    past "Values in JSON" uavs-scenario import n.plan
    for user in '<buildings file="o.plan"/>' '<geofence id="g" file="o.plan"/>' \
        '<agent for="s" every="1s" policy="o.plan"/>'; do
        scenario "$SWARM$user"
        past "Arrays and objects among them" uavs-run s.xml
    done
    { printf '{"a":"\\"' && repeated 1000001 '[' | tr -d '\n' && echo '"}'; } >text.plan
    refused "mission" uavs-scenario import text.plan
}

@test "tables" {
    { printf t,x,y,z, && repeated 70000 c | tr '\n' , && printf '\n0,0,0,0\n'; } >wide.csv
    past "A line of a table" uavs-telemetry info wide.csv
    scenario '<param name="x" value="1"/>'
    past "A line of a table" uavs-batch s.xml --design wide.csv
    held "Rows down to a table's header" core/telemetry/csv/grid.h UAVS_MOST_TITLE_ROWS
    { echo t,loss && repeated 1000001 1,0; } >t.csv
    scenario '<radio id="r" trace="t.csv"/>'
    past "Rows of a link trace" uavs-run s.xml
    { echo t,vehicle,x,y && seq -f '0,v%.0f,1,1' 0 100000; } >many.csv
    past "Vehicles in a log" uavs-telemetry info many.csv
}

@test "the rest of an overlong row is no row" {
    { printf 't_s,x_m,y_m\n0,0,0\n1,1,0,' && head -c 131067 /dev/zero | tr '\0' a && printf '1.5,7,7\n2,2,0\n'; } >l.csv
    run -0 uavs-telemetry convert l.csv
    contains "$output" "dropped 1 row longer than the limit of $(limit "A line of a table") KiB"
    [[ $output == *$'\n2,l,2,0'* && $output != *,7,7* ]]
}

@test "missions" {
    { echo QGC WPL 110 && repeated 65536 '1 0 3 16 0 0 0 0 47 8 30 1'; } >m.txt
    past "Items of a mission" uavs-scenario import m.txt
    printf '%s\n' 'QGC WPL 110' '1 0 3 18 1e9 0 50 0 47 8 30 1' >m.txt
    past "Steps of a mission" uavs-scenario import m.txt
    { printf '{"a":' && repeated 100000 '['; } >m.plan
    refused "maximum parsing depth" uavs-scenario import m.plan
}

@test "XML" {
    repeated 1000000 '<a/>' | scenario
    past "Elements in a file" uavs-run s.xml
    repeated 100000 '<a>' | scenario
    past "Nesting of elements" uavs-run s.xml
    { echo '<a' && seq -f 'a%.0f="1"' 100000 && echo '/>'; } | scenario
    past "Attributes of an element" uavs-run s.xml
    { echo '<!--' && repeated 900000 0123456789 && echo '-->'; } | scenario
    past "A tag or comment" uavs-run s.xml
    echo '<!DOCTYPE s [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;">]><scenario name="&b;"/>' >s.xml
    refused "DOCTYPE is not allowed" uavs-run s.xml
    repeated 100000 '<a/>' | scenario
    refused "unknown element <a>" uavs-run s.xml
}

@test "includes" {
    for i in {1..20}; do
        echo "<scenario><include file='$((i + 1)).xml'/><include file='$((i + 1)).xml'/></scenario>" >"$i.xml"
    done
    past "Nesting of includes" uavs-run 1.xml
    repeated 1000 '<scenario/>' | split -l 1 -a 3 -d - part
    seq -f '<include file="part%03.0f"/>' 0 999 | scenario
    past "Files of a scenario" uavs-run s.xml
    repeated 100000 '<include file="part000"/>' | scenario
    past "Includes in all" uavs-run s.xml
}

@test "expressions" {
    scenario "<clock duration=\"\${$(repeated 100000 1+)1}\"/>"
    past "An expression" uavs-run s.xml
    awk 'BEGIN { print "<param name=\"p0\" value=\"ab\"/>"
        for (i = 0; i < 50; i++) printf "<param name=\"p%d\" value=\"${p%d}${p%d}\"/>", i + 1, i, i }' | scenario
    past "An expression" uavs-run s.xml
    scenario "<clock duration=\"\${$(repeated 10000 '(')}\"/>"
    past "Nesting of an expression" uavs-run s.xml
    awk 'BEGIN { for (i = 0; i < 99; i++) printf "<param name=\"p%d\" value=\"${p%d}\"/>", i, i + 1 }' | scenario
    past "Parameters that each use a later one" uavs-run s.xml
}

@test "counts and sizes" {
    scenario "$SWARM$PAIR"'<flow id="f" from="a" to="b" every="1s" size="1B"/>'
    past "Members of a swarm" uavs-run s.xml --set s.count=1e15
    past "A run's duration" uavs-run s.xml --set clock.duration=1e15
    past "Sub-steps in a tick" uavs-run s.xml --set clock.step=1s --set clock.substep=1us
    past "A message" uavs-run s.xml --set f.size=1e15
    refused "use 1e-06 to" uavs-run s.xml --set f.every=1ns
    seq -f '<station id="s%.0f" count="1000000"/>' 11 | scenario
    past "Members in all" uavs-run s.xml
    scenario '<swarm id="s" model="x500"><plan><repeat times="9999"><repeat times="9999"><land/></repeat></repeat></plan></swarm>'
    past "Steps of a plan" uavs-run s.xml
    scenario '<terrain relief="9m" size="100km" cell="1m"/>'
    past "Posts of the terrain" uavs-run s.xml
    scenario '<field size="60.2km"/>'
    past "Lots of a field" uavs-run s.xml
    { echo '<swarm id="s" model="x500">' && seq -f '<module id="m%.0f" kind="battery"/>' 4097 && echo '</swarm>'; } | scenario
    past "Modules of an entity" uavs-run s.xml
}

@test "triangles" {
    scenario '<field size="34.8km" density="1"/>'
    past "Triangles of solids" uavs-run s.xml
    repeated 66667 '<cylinder radius="1" height="1"/>' | scenario
    past "Triangles of solids" uavs-run s.xml
    { printf 'v 0 0 0\nv 1 0 0\nv 0 1 0\n' && repeated 1000000 'f 1 2 3 1 2 3'; } >m.obj
    scenario '<buildings file="m.obj"/>'
    past "Triangles of solids" uavs-run s.xml
}

@test "messages under way" {
    # Each of 1,000 members sends 10 a second to 999 others, so 0.8397 s of them are the limit.
    scenario '<clock duration="9s"/><radio id="r" delay="0.84s" rate="1Gbps"/>
        <swarm id="s" model="x500" count="1000" radio="r"/>
        <flow id="f" from="s" to="s" every="100ms" size="9B" broadcast="true"/>'
    past "Messages under way" uavs-run s.xml
    for relief in r.delay=0.839s r.loss=1% r.range=9m f.stop=0.8s clock.duration=0.8s; do
        run -0 uavs-scenario validate s.xml --set "$relief"
        [[ $output != *"under way"* ]]
    done
    # A slow radio keeps each queue full.
    run -0 uavs-scenario validate s.xml --set f.broadcast=false --set r.rate=1kbps --set r.queue=8300
    past "Messages under way" uavs-run s.xml --set f.broadcast=false --set r.rate=1kbps --set r.queue=8400
    sed -i 's|</scenario>|<fault for="s" kind="battery" at="1s" level="9%"/>&|' s.xml
    run -0 uavs-scenario validate s.xml
    contains "$output" "warning: flow f may have 8.39e+06 packets under way"
}

@test "studies" {
    scenario "$SWARM"'<param name="p" value="1"/><wind speed="${p / 1e6}"/>'
    past "Cells of a sweep" uavs-batch s.xml --sweep p=1:1e14:1
    past "Cells of a sweep" uavs-batch s.xml --sweep p=1:1000:1 --sweep clock.duration=1:1000:1
    past "Replications" uavs-batch s.xml -n 99999999999
    past "Cells times replications" uavs-batch s.xml -n 4000000000 --sweep p=1:1000:1
    past "Forks of a run" uavs-run s.xml --fork-at 0:1:1e-9
    past "Futures of a branch" uavs-run s.xml --fork-at 1 --futures 1000000000
    past "Workers" uavs-batch s.xml -j 100000
    past "Shards" uavs-batch s.xml --shard 0/99999999 -o part.h5
}

@test "a result file with more columns than stay open gives each its own values" {
    awk 'BEGIN { for (i = 0; i < 600; i++) printf "<param name=\"p%d\" value=\"${%d + n}\"/>", i, i
        print "<param name=\"n\" value=\"0\"/><clock duration=\"10ms\"/>" }' | scenario
    { echo n && seq 70; } >n.csv
    uavs-batch s.xml -q --design n.csv -o - | uavs-stats runs - --format tsv >runs.tsv
    [ "$(values_of p0 <runs.tsv)" = "$(seq 70)" ]
    [ "$(values_of p599 <runs.tsv)" = "$(seq 600 669)" ]
}
