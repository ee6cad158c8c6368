#!/usr/bin/env bats
# info and convert, on real logs and on simulated runs.
# shellcheck disable=SC2154 # bats' `run` sets $stderr.

load ../support/common
load uavs-telemetry

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    cat >hop.xml <<'XML'
<scenario version="1" name="hop" seed="1">
  <clock step="10ms" duration="12s"/>
  <origin lat="47.4" lon="8.5" alt="420"/>
  <trace every="0.2s" fields="arbiter.position arbiter.velocity"/>
  <swarm id="pair" count="2" model="x500">
    <start at="0 0 0" spacing="5"/>
    <plan speed="5m/s"><takeoff height="10"/><goto at="60 40 20"/></plan>
  </swarm>
</scenario>
XML
    uavs-run -q hop.xml --trace -o hop.h5
    export HOP=$PWD/hop.h5
}

# expected NAME...: these columns of each log's rows in expected.tsv, with "|" between them.
expected() {
    awk -F'\t' -v names="$*" '
        NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; count = split(names, name, " "); next }
        $2 == "telemetry" { for (i = 1; i <= count; i++) printf "%s%s", $at[name[i]], i < count ? "|" : "\n" }
    ' "$SHARED/data/expected.tsv"
}

within_percent() {
    near "$1" "$2" "$(awk -v x="$2" 'BEGIN { print x / 100 }')"
}

@test "every real log agrees with its main source in expected.tsv within 1%" {
    need_shared data/expected.tsv
    checked=0
    while IFS='|' read -r file source samples duration_s path_m; do
        echo "$file"
        run --separate-stderr uavs-telemetry info "$SHARED/data/$file" --format tsv
        if [ "$samples" = 0 ]; then
            [ "$status" = 2 ]
            contains "$stderr" "no valid position"
            continue
        fi
        [ "$(values_of source <<<"$output")" = "${source// /,}" ]
        within_percent "$(values_of samples <<<"$output")" "$samples"
        within_percent "$(values_of duration_s <<<"$output")" "$duration_s"
        within_percent "$(values_of path_m <<<"$output")" "$path_m"
        checked=$((checked + 1))
    done < <(expected file source samples duration_s path_h_m | awk -F'|' '!seen[$1]++')
    [ "$checked" -ge 19 ]
}

@test "every source on Earth in expected.tsv ends within 3 m of our track's end" {
    need_shared data/expected.tsv
    checked=0
    while IFS='|,' read -r file _ lat lon _; do
        echo "$file"
        uavs-telemetry convert -q "$SHARED/data/$file" --fields lat,lon | tail -n 1 >end.csv
        near "$(cut -d, -f9 end.csv)" "$lat" 2e-5
        near "$(cut -d, -f10 end.csv)" "$lon" 2e-5
        checked=$((checked + 1))
    done < <(expected file frame last_pos | grep '|lla|')
    [ "$checked" -ge 17 ]
}

@test "the --map that a real log's warning prints settles it, and changes no position" {
    need_shared data/telemetry
    for file in "$SHARED"/data/telemetry/{cmu,swarm3}_*.csv; do
        run --separate-stderr -0 uavs-telemetry convert "$file"
        uavs-telemetry convert --strict "$file" --map "$(offered_map "$stderr")" |
            cmp - <(echo "$output")
    done
}

@test "a run's CSV is its trace, and reads back" {
    uavs-telemetry convert - --fields attitude,battery < <(cat "$HOP") >hop.csv
    uavs-stats trace "$HOP" --fields attitude,battery --format csv | cmp - hop.csv
    [ "$(info vehicle --strict hop.csv | xargs)" = "pair.0 pair.1" ]
    for name in t_s x_m z_m vy_mps roll_deg pitch_deg battery; do
        near "$(last $name hop.csv --fields all --origin 47.4,8.5,420)" \
            "$(last $name "$HOP" --fields all)" 1e-9
    done
}

@test "a run's tlog reads back to MAVLink's precision" {
    uavs-telemetry convert --strict "$HOP" -o hop.tlog
    [ "$(info vehicle --strict hop.tlog | xargs)" = "1 2" ]
    [ "$(info start_utc hop.tlog | xargs)" = "" ]
    back() {
        last "$1" hop.tlog --fields all --origin 47.4,8.5,420
    }
    for name in t_s x_m y_m z_m vx_mps vy_mps vz_mps roll_deg pitch_deg battery; do
        near "$(back $name)" "$(last $name "$HOP" --fields all)" 0.011
    done
    near "$(back target_y_m)" "$(last arbiter.position_y_m "$HOP")" 0.011
    near "$(back target_vz_mps)" "$(last arbiter.velocity_z_mps "$HOP")" 1e-6
    near "$(back home_x_m)" 2.5 0.011
}

@test "a tlog holds what MAVLink's definitions say" {
    table time,lat,lon,alt,ve,vn,vu,roll_deg,pitch_deg,yaw_deg,voltage \
        '1700000000 + i / 10, 45 + i * 0.5 / 111132, -8, 100 + i / 10, 0, 5, 1, 10, -20, 250, 12.6' |
        uavs-telemetry convert --strict 7=- -o known.tlog
    /usr/bin/python3 - <<'PY'
import math, struct
data, at, last = open("known.tlog", "rb").read(), 0, {}
extras = {0: 50, 1: 124, 30: 39, 33: 104, 242: 104, 253: 83}
while at < len(data):
    stamp, start, size, _, _, _, system = struct.unpack_from(">Q6B", data, at)
    frame = data[at + 8:at + 20 + size]
    kind, crc = int.from_bytes(frame[7:10], "little"), 0xFFFF
    for byte in frame[1:-2] + bytes([extras[kind]]):
        crc ^= byte
        for _ in range(8):
            crc = crc >> 1 ^ (0x8408 if crc & 1 else 0)
    assert (start, system, crc) == (0xFD, 7, int.from_bytes(frame[-2:], "little"))
    last[kind], at = frame[10:-2].ljust(64, b"\0"), at + 20 + size
assert stamp == 1700000029900000
assert struct.unpack_from("<I4i3hH", last[33]) == (29900, 450013452, -80000000, 129900, 29900, 500, 0, -100, 25000)
assert [round(math.degrees(a), 3) for a in struct.unpack_from("<3f", last[30], 4)] == [10, -20, -110]
assert struct.unpack_from("<Hh", last[1], 14) == (12600, -1)
assert struct.unpack_from("<3i", last[242]) == (450000000, -80000000, 100000)
PY
}

@test "a TUM file holds one vehicle, and reads back" {
    run -2 uavs-telemetry convert "$HOP" -o hop.tum
    contains "$output" --vehicle
    [ ! -e hop.tum ]
    run -2 uavs-telemetry convert "$HOP" -o hop.tum --vehicle pair1
    contains "$output" 'did you mean "pair.1"'
    uavs-telemetry convert --strict "$HOP" -o hop.tum --vehicle pair.1
    for name in t_s y_m z_m qx qw; do
        near "$(last $name --strict hop.tum --fields quaternion)" "$(last $name "$HOP" --fields all)" 1e-9
    done
}

@test "users' names stay text in KML and CSV" {
    printf '%s\n' t,vehicle,lat,lon,alt {0,1}',"=A1&""<b>,]]>",47.5,8.25,400' >names.csv
    uavs-telemetry convert --strict names.csv -o names.kml
    /usr/bin/python3 - <<'PY'
import xml.etree.ElementTree as tree
mark = tree.parse("names.kml").find(".//{http://www.opengis.net/kml/2.2}Placemark")
assert mark.findtext("{*}name") == '=A1&"<b>,]]>'
assert mark.findtext(".//{*}coordinates").split() == ["8.25000000,47.50000000,400.000"] * 2
PY
    uavs-telemetry convert names.csv -o once.csv
    grep -q ",\"'=A1" once.csv
    uavs-telemetry convert once.csv | cmp - once.csv
}

@test "what has no place on Earth needs --origin to get one" {
    table t,x,y,z 'i / 10, i, 0, 2' >local.csv
    run -2 uavs-telemetry convert local.csv --fields earth
    contains "$output" --origin
    run -0 uavs-telemetry convert local.csv -o local.tlog
    contains "$output" --origin
    near "$(info path_m local.tlog)" 299 0.02
    near "$(last alt_m --strict local.csv --fields earth --origin -33.5,151,40)" 42 1e-6
}

@test "--map and --offset belong to the log before them, or to all from the front" {
    table a,b,c,d 'i / 10, i, 0, 0' | tee one.csv >two.csv
    map=t=a,x=b,y=c,z=d
    [ "$(info path_m --map $map one.csv two.csv --map t=a,x=b:cm,y=c,z=d | cut -c-4 | xargs)" = "299 2.99" ]
    run --separate-stderr -0 uavs-telemetry convert --map $map lead=one.csv wing=two.csv --offset 50ms
    [ "$(cut -d, -f1,2 <<<"$output" | sed -n 2,4p | xargs)" = "0,lead 0.05,wing 0.1,lead" ]
    run --separate-stderr -2 uavs-telemetry info one.csv two.csv --map $map --format tsv
    contains "$stderr" one.csv
    [ "$(values_of file <<<"$output")" = two.csv ]
}

@test "--run chooses among traces" {
    uavs-batch -q "$BATS_FILE_TMPDIR/hop.xml" -n 1 --sweep clock.duration=1s,2s --trace -o two.h5
    run -0 uavs-telemetry convert two.h5 -o first.kml
    contains "$output" "choose with --run"
    [ "$(last t_s --strict two.h5 --run 1)" = 2 ]
}

@test "bad usage is refused" {
    refuses() {
        run -2 uavs-telemetry "${@:2}"
        contains "$output" "$1"
    }
    table t,x,y,z 'i, i, 0, 0' >log.csv
    uavs-run -q "$BATS_FILE_TMPDIR/hop.xml" -o untraced.h5
    refuses "uavs-run --trace" convert untraced.h5
    refuses "uavs-stats summary" info "$HOP"
    refuses "would replace" convert log.csv -o log.csv
    refuses 'did you mean "kml"' convert log.csv --format kmz
    refuses 'did you mean "attitude"' convert log.csv --fields atitude
    refuses "only to --format csv" convert log.csv --fields attitude --format tum
    refuses "LAT,LON,ALT" convert log.csv --origin 95,8
    refuses "applies to a result file" convert log.csv --run 0
    refuses "give a time" convert log.csv --offset 3m
    refuses "no table of times and positions" info "$BATS_FILE_TMPDIR/hop.xml"
}

@test "each vehicle's rows have its own latest mode" {
    table t,x,y,z,mode 'i, i, 0, 9, "m" int(i / 7)' >a.csv
    table t,x,y,z,mode 'i, i, 5, 9, "m" int(i / 11)' >b.csv
    uavs-telemetry convert a.csv b.csv --fields mode >both.csv
    awk -F, 'NR > 1 { right += $NF == "m" int($1 / ($2 == "a" ? 7 : 11)) } END { exit right != 600 }' both.csv
}
