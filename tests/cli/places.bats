#!/usr/bin/env bats
# Map files from the command line: their results, reruns and previews.

load ../support/common

# scenario INSIDE: a climb of 20 m and more, in s.xml.
scenario() {
    cat >s.xml <<END
<scenario>$1
  <param name="up" value="20"/>
  <clock duration="12s"/>
  <swarm id="s" model="x500"><plan><takeoff height="\${up}"/></plan></swarm>
</scenario>
END
}

# tile NAME OCTAL: a level SRTM tile, each of whose bytes is that one.
tile() {
    head -c $((2 * 1201 * 1201)) /dev/zero | tr '\0' "\\$2" >"$1"
}

fingerprint() {
    uavs-stats runs "$1" --format tsv | values_of fingerprint
}

@test "a small map is stored, and a rerun needs no file" {
    printf 'ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 90\n1 2\n3 5\n' >hill.asc
    scenario '<terrain file="hill.asc" anchor="90 90"/>'
    uavs-run s.xml -o a.h5
    run -2 uavs-run s.xml -o hill.asc
    contains "$output" "would replace this input"
    rm hill.asc s.xml
    uavs-run --rerun a.h5 --run 0 -o b.h5
    [ "$(fingerprint a.h5)" = "$(fingerprint b.h5)" ]
}

@test "a large map is stored by name and digest, unless all is embedded" {
    mkdir maps other
    tile maps/S34W071.hgt 1
    tile other/S34W071.hgt 2
    scenario '<terrain file="maps/S34W071.hgt" size="2km"/>'
    contains "$(uavs-scenario expand s.xml)" '<origin lat="-33.5" lon="-70.5" alt="257"/>'
    uavs-run s.xml -o named.h5
    uavs-run s.xml -o whole.h5 --embed all
    run -2 uavs-run --rerun named.h5 --run 0
    contains "$output" "it needs the map S34W071.hgt"
    run -2 uavs-run --rerun named.h5 --run 0 --resources other
    contains "$output" "is not the map that it was made from"
    uavs-run --rerun named.h5 --run 0 --resources maps -o a.h5
    rm -r maps
    uavs-run --rerun whole.h5 --run 0 -o b.h5
    [ "$(fingerprint a.h5)" = "$(fingerprint named.h5)" ]
    [ "$(fingerprint b.h5)" = "$(fingerprint named.h5)" ]
}

@test "shards over a large map merge to the file of one batch" {
    tile N10E010.hgt 1
    scenario '<terrain file="N10E010.hgt" size="1km"/>'
    uavs-batch s.xml -n 2 -o all.h5
    uavs-batch s.xml -n 2 --shard 0/2 -o 0.h5
    uavs-batch s.xml -n 2 --shard 1/2 -o 1.h5
    uavs-batch merge 0.h5 1.h5 -o merged.h5
    cmp all.h5 merged.h5
}

@test "a batch reads its map once" {
    mkfifo once.asc
    printf 'ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 90\n1 2\n3 5\n' >once.asc &
    scenario '<terrain file="once.asc" anchor="90 90"/>'
    timeout 20 uavs-batch s.xml -n 2 -j 2 --sweep up=10,20 -o a.h5
    [ "$(fingerprint a.h5 | wc -l)" = 4 ]
}

@test "a file takes the place of generated hills, and its missing cells are named" {
    need_shared data/terrain/hillslope_10m.asc
    scenario '<terrain relief="50"/>'
    local file=terrain.file=$SHARED/data/terrain/hillslope_10m.asc
    run -1 uavs-scenario validate --strict s.xml --set "$file"
    contains "$output" "122 of the 9760 cells in use are missing"
    uavs-scenario validate --strict s.xml --set "$file" --set terrain.missing=fill
}

# geotiff FILE MODEL KEY CODE RASTER [FORM]: 3 by 3 big-endian shorts of 0.01 units, tied at 8 47.
geotiff() {
    python3 - "$@" <<'END'
import struct, sys
model, key, code, raster = map(int, sys.argv[2:6])
sort = sys.argv[-1]
size = [(256, "H", [3]), (257, "H", [3])]
images = [size + [
    (258, "H", [16]), (262, "H", [1]), (273, "I", [8, 14, 0 if sort == "sparse" else 20]),
    (278, "H", [1]), (279, "I", [6, 6, 0 if sort == "sparse" else 6]), (339, "H", [2]),
    (33550, "d", [0.01, 0.01, 0]), (33922, "d", [0, 0, 0, 8, 47, 0]),
    (34735, "H", [1, 1, 0, 4, 1024, 0, 1, model, 1025, 0, 1, raster, key, 0, 1, code,
                  4096, 0, 1, 8228 if sort == "feet" else 5703])]]
if sort == "unit":
    images[0].append((42112, "B", b'<Item name="UNITTYPE" sample="0" role="unittype">ft</Item>\0'))
if sort == "mask":
    images.append([(254, "I", [4])] + size
                  + [(258, "H", [1]), (262, "H", [4]), (273, "I", [26]), (279, "I", [3])])
data = struct.pack(">9h4B", 1, 2, 3, 4, -25, 6, 7, 8, 9, 0xE0, 0xC0, 0x60, 0)
later = 0
for tags in reversed(images):
    entries = struct.pack(">H", len(tags))
    for tag, form, values in tags:
        value = struct.pack(f">{len(values)}{form}", *values)
        if len(value) > 4:
            value, data = struct.pack(">I", 8 + len(data)), data + value
        kind = {"B": 2, "H": 3, "I": 4, "d": 12}[form]
        entries += struct.pack(">HHI", tag, kind, len(values)) + value.ljust(4, b"\0")
    later, data = 8 + len(data), data + entries + struct.pack(">I", later)
with open(sys.argv[1], "wb") as file:
    file.write(b"MM\0*" + struct.pack(">I", later) + data)
END
}

@test "a geographic GeoTIFF is placed by its keys, and another projection is refused by name" {
    scenario '<terrain file="t.tif"/>'
    geotiff t.tif 2 2048 4326 2
    run uavs-scenario expand s.xml
    [[ $output != *"built without GeoTIFF"* ]] || skip "built without GeoTIFF"
    contains "$output" '<origin lat="46.99" lon="8.01" alt="-25"/>'
    geotiff t.tif 2 2048 4326 1
    contains "$(uavs-scenario expand s.xml | sed 's/0000*[0-9]"/"/g')" 'lat="46.985" lon="8.015"'
    geotiff t.tif 1 3072 27700 1
    run -1 uavs-scenario validate s.xml
    contains "$output" "EPSG:27700, is not supported"
    head -c 30 t.tif >cut.tif
    run -1 uavs-scenario validate s.xml --set terrain.file=cut.tif
    contains "$output" "cannot read this TIFF"
}

@test "a GeoTIFF's feet become metres, and what it masks or leaves out is missing" {
    scenario '<terrain file="t.tif"/>'
    for form in feet unit; do
        geotiff t.tif 2 2048 4326 2 $form
        run uavs-scenario expand s.xml
        [[ $output != *"built without GeoTIFF"* ]] || skip "built without GeoTIFF"
        contains "$output" 'alt="-7.62"'
    done
    geotiff t.tif 2 2048 4326 2 sparse
    run -0 uavs-scenario validate s.xml
    contains "$output" "3 of the 9 cells in use are missing, the first in column 0 of row 2"
    geotiff t.tif 2 2048 4326 2 mask
    run -0 uavs-scenario validate s.xml
    contains "$output" "2 of the 9 cells in use are missing, the first in column 2 of row 1"
}

@test "footprints may come one a line, with their heights in floors" {
    square() {
        echo "{\"type\": \"Feature\", \"properties\": {$2}, \"geometry\": {\"type\": \"Polygon\",
            \"coordinates\": [[[$1, -5], [$1, 5], [$(($1 + 9)), 5], [$(($1 + 9)), -5]]]}}" | tr -d '\n'
        echo
    }
    { square 50 '"height": 4'; square -5 '"name": "é", "height": -1, "num_floors": 5, "building:min_level": "2"'; } >b.geojsonl
    echo '<scenario><buildings file="b.geojsonl" crs="local"/><station id="p" at="0 0 1"/></scenario>' >s.xml
    for case in 0:5.5 1:6.5 1:14.5 0:15.5; do
        run "-${case%:*}" uavs-scenario validate s.xml --set "p.at=0 0 ${case#*:}"
        [ "$status" = 0 ] || contains "$output" "building é"
    done
    run -1 uavs-scenario validate s.xml --set buildings.property=hieght --set buildings.height=5
    contains "$output" 'no feature has a height in the property "hieght"'
    run -0 uavs-scenario validate s.xml --set buildings.scale=2
    contains "$output" "<buildings> scale changes nothing"
    echo '{"type": }' >>b.geojsonl
    run -1 uavs-scenario validate s.xml
    contains "$output" "b.geojsonl:3: error: malformed JSON"
}

@test "joined GeoJSON collections must agree on their crs" {
    for code in 32632 25832 32633; do
        echo '{"features": [{"type": "Polygon", "coordinates": [[[5e5, 5e6], [500009, 5e6], [5e5, 5000009]]]}],
            "crs": {"properties": {"name": "EPSG:'$code'"}}}' >$code.json
    done
    echo '<scenario><buildings file="b.geojson" height="9m"/></scenario>' >s.xml
    cat 32632.json 25832.json >b.geojson
    uavs-scenario validate s.xml
    cat 32632.json 32633.json >b.geojson
    run -1 uavs-scenario validate s.xml
    contains "$output" "b.geojson: error: it joins texts whose crs differ"
}

@test "a command starts without libgeotiff" {
    ldd "$(command -v uavs-run)" >libraries
    grep -q libxml2 libraries
    run ! grep -E 'geotiff|libproj' libraries
}

# The places are as PROJ gives them.
@test "Web Mercator and the continents' UTM are placed, and a map within one cell is refused" {
    while read -r code east north place; do
        echo "ncols 2 nrows 2 xllcenter $((east - 90)) yllcenter $north cellsize 90 1 2 3 4" >g.asc
        scenario "<terrain file='g.asc' crs='EPSG:$code'/>"
        uavs-scenario expand s.xml | grep -E "<origin $place"
    done <<'END'
3857 -11169056 2800000 lat="24.38178.*lon="-100.33333
6339 627125 5171625 lat="46.68610.*lon="-121.33756
7855 627125 5171625 lat="-43.59750.*lon="148.57499
END
    run -1 uavs-scenario validate s.xml --set terrain.size=20
    contains "$output" "is only 10 by 10 m, which holds no whole cell of 45"
}

@test "a party's route through a solid is named, on hills too, and one round it is not" {
    for ground in '' '<terrain relief="150" size="1km" wavelength="400"/>'; do
        while IFS='|' read -r attributes leg; do
            echo "<scenario>$ground<box id='shed' at='0 0' size='20 20' height='12'/>
                <party id='p' at='-300 0' $attributes/></scenario>" >s.xml
            run -0 uavs-scenario validate s.xml
            [[ -n $leg ]] || [[ $output != *warning* ]]
            [[ -z $leg ]] || contains "$output" "p would walk through shed on the way from $leg"
        done <<'END'
route='300 0'|-300 0 to 300 0
route='-20 20, 20 20, 300 0'|
route='-20 0, 0 40, 20 0' loop='true'|20 0 to -20 0
END
    done
}

# A flight of 111 m to the north, through a circle to keep out of and inside a polygon to keep in.
fenced_plan() {
    cat >f.plan <<END
{"geoFence": {"version": 2,
  "polygons": [{"inclusion": true, "polygon": [[46.999, 7.999], [46.999, 8.001], [$1, 8]]}],
  "circles": [{"inclusion": false, "circle": {"center": [47.0005, 8.0001], "radius": $2}}]},
 "mission": {"plannedHomePosition": [47, 8, 400], "items": [
  {"command": 16, "frame": 3, "params": [0, 0, 0, 0, 47.001, 8, 10]}]}}
END
    cat >s.xml <<END
<scenario><clock until="done"/><geofence id="g" file="f.plan"/>
  <swarm id="fleet" model="x500"><plan><mission file="f.plan"/></plan></swarm></scenario>
END
}

breaches() {
    uavs-run "$1" -o a.h5 >&2
    uavs-stats runs a.h5 --format tsv | values_of fleet.breaches
}

# The circle's centre is 7.6 m from the route.
@test "a plan's fences are kept in and out, also once it is imported" {
    for case in "47.002 7 0" "47.002 8 1" "47.0009 8 2"; do
        read -r north radius count <<<"$case"
        fenced_plan "$north" "$radius"
        uavs-scenario import f.plan -o imported.xml
        [ "$(breaches s.xml)" = "$count" ]
        [ "$(breaches imported.xml)" = "$count" ]
    done
}

@test "a goal in a no-fly zone, a broken fence and one that is left out are named" {
    fenced_plan 47.002 60
    run -1 uavs-scenario validate s.xml
    contains "$output" "error: this goal is in the no-fly zone g.2"
    run -0 uavs-run s.xml --trace -o flown.h5
    contains "$output" "warning: this goal is in the no-fly zone g.2"
    run -0 uavs-stats events flown.h5
    contains "$output" "the goal is inside geofence g.2"
    fenced_plan 47.002 null
    run -1 uavs-scenario validate s.xml
    contains "$output" 'fence 2 has no "radius"'
    sed -i 's/<geofence[^>]*>//' s.xml
    run -0 uavs-scenario validate s.xml
    contains "$output" 'add <geofence id="fence" file="f.plan"/>'
}

@test "a preview has the ground, the solids, the zones, the tracks and the coverage" {
    cat >s.xml <<END
<scenario name="a &lt;b&gt; \`c\`"><clock duration="20s"/>
  <terrain relief="20" size="400"/><box at="60 0" size="10 40" height="90"/>
  <tasks id="jobs"><task at="-90 -90"/></tasks>
  <geofence id="z" keep="out" at="0 90" radius="20"/>
  <station id="post" at="-50 0" height="5"/><sight id="eye" for="post" of="s" chance="150m 1"/>
  <swarm id="s" model="x500"><start height="30"/><plan><goto at="120 0"/></plan></swarm>
</scenario>
END
    uavs-scenario preview s.xml -o map.svg
    xmllint --noout map.svg
    for words in 'a &lt;b' "\`c\`" "in bands of" solid "no-fly zone" covered post goals ">task<" "collision or crash" tracks; do
        contains "$(<map.svg)" "$words"
    done
    uavs-scenario preview s.xml --no-flight -o map.txt
    grep -q "no-fly zone" map.txt
    run ! grep -q "collision" map.txt
    uavs-scenario preview - -o empty.png <<<'<scenario/>'
    run -2 uavs-scenario preview s.xml -o map.jpg
    run -2 uavs-scenario preview s.xml -o bad.svg --set start.at="60 0"
    [ ! -e bad.svg ]
}
