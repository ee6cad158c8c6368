#!/usr/bin/env bats
# Tables as flight logs.
# shellcheck disable=SC2154 # bats' `run` sets $stderr.

load ../support/common
load uavs-telemetry

clean() {
    table 'time (s),x (m),y (m),z (m)' 'i / 4, 1000.5 + i * 0.75, i, 2.5'
}

@test "CSV as people save it reads like the clean file" {
    clean >clean.csv
    sed 's/,/;/g; s/\./,/g' clean.csv >decimal-comma.csv
    sed -E 's/;1([0-9]{3})/;1.\1/' decimal-comma.csv >thousands.csv
    tr , '\t' <clean.csv | sed 's/$/\r/' | iconv -t UTF-16 >utf16.csv
    iconv -t UTF-16BE clean.csv >utf16be.csv
    tr '\n' '\r' <clean.csv >mac.csv
    { printf '\xef\xbb\xbf' && tr '[:lower:]' '[:upper:]' <clean.csv; } >bom.csv
    sed -E 's/([^,]+)/"\1"/g; s/,/, /g' clean.csv >quoted.csv
    { printf 'Flight 7,,,\n\n# time, x and y follow\n' && sed '5s/$/\n,,,\n/' clean.csv; } >titled.csv
    { printf 'time,x,y,z\ns,m,m,m\n' && sed 1d clean.csv; } >units-row.csv
    sed '1s/$/,note/; 9s/$/,"two\nlines, ""quoted"""/; 20s/$/,"never closed/' clean.csv >notes.csv
    head -c -1 clean.csv >unended.csv
    uavs-telemetry convert --strict a=clean.csv >expected
    [ "$(tail -n 1 expected)" = 74.75,a,224.25,299,0,,, ]
    for file in *.csv; do
        uavs-telemetry convert --strict a="$file" | cmp - expected
    done
}

@test "units come from headers, from a row of their own, or from --map" {
    table 'TimeMS,East [ft],north_km,Down (ft MSL)' 'i * 100, i, i / 1000, -i' >units.csv
    [ "$(last t_s --strict units.csv)" = 29.9 ]
    near "$(last x_m units.csv)" 91.1352 1e-9
    near "$(last y_m units.csv)" 299 1e-9
    near "$(last z_m units.csv)" 91.1352 1e-9
    table $'t,x,y,z\nms,cm,cm,cm' 'i * 100, i, 0, 0' >row.csv
    [ "$(last x_m --strict row.csv)" = 2.99 ]
    table '' 'i, i * 2, i * 3, i * 20' >bare.csv
    [ "$(last z_m --strict bare.csv --map t=4:ms,x=3,y=2,z=-1:mm)" = -0.299 ]
}

@test "ISO and Unix times give the date, and a time of day passes midnight" {
    printf '%s\n' time,x,y,z 2024-03-01T05:29:59.5+05:30,0,0,0 '2024-03-01 00:00:01Z,1,0,0' >iso.csv
    [ "$(info start_utc --strict iso.csv)" = 2024-02-29T23:59:59.500000Z ]
    [ "$(info duration_s iso.csv)" = 1.5 ]
    table stamp,x,y,z '1700000000000 + i * 100, i, 0, 0' >unix.csv
    [ "$(last utc --strict unix.csv --fields utc)" = "$(date -ud @1700000029 +%FT%T).900000Z" ]
    printf '%s\n' time,x,y,z '01/02/2024 11:59:59 PM,0,0,0' '02/02/2024 12:00:01 AM,1,0,0' >day.csv
    [ "$(info duration_s --strict day.csv)" = 2 ]
    [ "$(info start_utc day.csv)" = "" ]
}

@test "vehicles that start on the two sides of midnight fly together" {
    local early=('23:59:58,a,0,0,0' '00:00:02,a,4,0,0') late=('00:00:01,b,0,9,0' '00:00:03,b,2,9,0')
    printf '%s\n' time,vehicle,x,y,z "${early[@]}" "${late[@]}" >early-first.csv
    printf '%s\n' time,vehicle,x,y,z "${late[@]}" "${early[@]}" >late-first.csv
    for file in early-first.csv late-first.csv; do
        uavs-telemetry convert --strict "$file" >out
        [ "$(sed 1d out | cut -d, -f1,2 | sort | xargs)" = "0,a 3,b 4,a 5,b" ]
    done
    printf '%s\n' time,vehicle,x,y,z 06:00:00,a,0,0,0 06:00:01,a,1,0,0 19:00:00,b,0,9,0 >day.csv
    [ "$(last t_s day.csv)" = 46800 ]
}

@test "a vehicle column makes a swarm, but an id that numbers the rows does not" {
    table id,t,x,y,z '"d" i % 3, int(i / 3) / 10, i, 0, 0' >swarm.csv
    [ "$(info vehicle --strict swarm.csv | xargs)" = "d0 d1 d2" ]
    [ "$(info samples swarm.csv | xargs)" = "100 100 100" ]
    table id,t,x,y,z 'i, i / 10, i, 0, 0' >numbered.csv
    [ "$(info samples --strict numbered.csv)" = 300 ]
}

@test "TUM and EuRoC need no header, and keep every digit of their times" {
    printf '%s\n' '# a comment' '1403715273.26214 1 2 3 0 0 0.6 0.8' \
        '1403715273.31214 2 2 3 0 0 0.6 0.8' >poses.txt
    [ "$(info format --strict poses.txt)" = TUM ]
    [ "$(last t_s poses.txt)" = 0.05 ]
    [ "$(last qw poses.txt --fields quaternion)" = 0.8 ]
    printf '%s,1,2,3,0.8,0,0,0.6,0.25,0,0,0,0,0,0,0,0\n' 1403715274302142976 1403715274307142913 >e.csv
    [ "$(info format --strict e.csv)" = EuRoC ]
    [ "$(last t_s e.csv)" = 0.004999937 ]
    [ "$(last vx_mps e.csv)" = 0.25 ]
}

@test "Airdata's velocities are north, east and down, in its own units" {
    table 'time(millisecond),latitude,longitude,height_above_takeoff(feet), xSpeed(mph), ySpeed(mph), zSpeed(mph), compass_heading(degrees), pitch(degrees), roll(degrees),battery_percent,message' \
        'i * 100, 45 + i * 0.44704 / 111132, 8, i * 0.293333, 10, 0, -2, 30, -5, 2, 80, "a, b"' >dji.csv
    [ "$(info format --strict dji.csv)" = Airdata ]
    for check in vx_mps=0 vy_mps=4.4704 vz_mps=0.89408 yaw_deg=30 pitch_deg=-5 roll_deg=2 battery=0.8; do
        near "$(last "${check%=*}" dji.csv --fields all)" "${check#*=}" 1e-9
    done
}

@test "degrees in x and y are never read as metres" {
    table t,x,y,z 'i / 10, -122.4, 45 + i * 1e-5, 10' >plain.csv
    run --separate-stderr -2 uavs-telemetry info --strict plain.csv
    contains "$stderr" '"x" and "y" move like degrees'
    near "$(info path_m -q plain.csv)" 332.28 0.01 # a degree at 45 N is 111132 m
    near "$(info path_m --strict plain.csv --map "$(offered_map "$stderr")")" 332.28 0.01

    table t,x,y,z 'i / 10, 45 + i * 1e-5, 8.5, 10' >either.csv
    run -2 uavs-telemetry info either.csv
    contains "$output" "--map lon=y,lat=x,alt=z"
    near "$(info path_m --strict either.csv --map x=x:m,y=y:m)" 0.00299 1e-9

    table t,x,y,z 'i / 10, -122.4, 45 + (i > 250) * (i - 250) * 1e-5, 10' >late.csv
    run -2 uavs-telemetry info late.csv
    contains "$output" "move like degrees"
}

@test "a time in another unit than its header's is corrected only on evidence" {
    table 'time[ms],x,y,z,vx,vy,vz' 'i * 10000, i / 100, 0, 1, 1, 0, 0' >micro.csv
    run --separate-stderr -0 uavs-telemetry info micro.csv
    contains "$stderr" '"time[ms]" is read in us'
    [ "$(info duration_s --strict micro.csv --map "$(offered_map "$stderr")")" = 2.99 ]
    cut -d, -f1-4 micro.csv >unsure.csv
    run -2 uavs-telemetry info unsure.csv
    contains "$output" "--map t=time:ms or --map t=time:us"
    table 'time[ms],x,y,z' 'i * 10000, i * 50, 0, 1' >slow.csv
    [ "$(info duration_s --strict slow.csv)" = 2990 ]
}

@test "velocities beside latitude and longitude get their axes from the flight" {
    table t,lat,lon,alt,vx,vy,vz 'i / 10, 45 + i * 0.5 / 111132, 8, i / 10, 5, 0, -1' >ned.csv
    run --separate-stderr -0 uavs-telemetry convert ned.csv
    [[ ${lines[1]} == *,,, && ${lines[300]} == *,0,5,1 ]]
    run -0 uavs-telemetry convert --strict ned.csv --map "$(offered_map "$stderr")"
    [[ ${lines[1]} == *,0,5,1 ]]
}

@test "velocities in the body's frame are left out, and a cut changes no earlier row" {
    table t,x,y,z,vx,vy,vz 'i / 10, 20 * sin(i / 40), -20 * cos(i / 40), 5, 5, 0, 0' >body.csv
    run --separate-stderr -0 uavs-telemetry convert a=body.csv
    contains "$stderr" 'do not bear out "vx" and "vy"'
    [[ ${lines[300]} == *,,, ]]
    for rows in 30 120 250; do
        head -n "$rows" body.csv | uavs-telemetry convert -q a=- | cmp - <(head -n "$rows" <<<"$output")
    done
}

@test "other doubtful columns are named" {
    doubts() {
        table "$1" "$2" >doubt.csv
        run -2 uavs-telemetry info --strict doubt.csv
        contains "$output" "$3"
        uavs-telemetry info --strict doubt.csv --map "$(offered_map "$output")"
    }
    doubts t,x,y 'i / 10, i, 0' "z is 0 throughout"
    doubts t,x,y,z 'i / 10, i, 0, -i' '"z" is read as up'
    doubts t,x,y,z 'i / 10, 0, 0, 0' "always 0"
    doubts t,x,y,z 'i * 4, i / 100, 0, 0' "could be ms"
    doubts t,lat,lon,alt 'i / 10, 470000000 + i, 80000000, 9000' "MAVLink's units"
    doubts t,x,y,z,battery 'i / 10, i, 0, 0, 12.6' "a charge or a voltage"
    doubts t,x,y,z,qx,qy,qz,qw 'i / 10, i, 0, 0, 1, 0, 0, 0' "far from level"
    doubts t,lat,lon,alt,roll,pitch,yaw 'i / 10, 45, 8, 0, 0, 0, 1.5' "or radians"
}

@test "bad rows are dropped and counted, and --strict writes nothing" {
    clean | sed '5s/^[^,]*/soon/; 7s/,2.5$/,high/; 9s/$/,9/; 11p' | head -c -8 >bad.csv
    run --separate-stderr -0 uavs-telemetry convert bad.csv
    [ "${#lines[@]}" = 297 ]
    contains "$stderr" "bad.csv:5: warning: dropped 1 row without a time"
    contains "$stderr" 'bad.csv:7: warning: cannot read "high" in column "z (m)"'
    contains "$stderr" "bad.csv:9: warning: dropped 1 row with more cells"
    contains "$stderr" "cut short"
    run --separate-stderr -2 uavs-telemetry convert --strict bad.csv
    [ "$output" = "" ]
}

@test "errors name the column and the remedy" {
    table when,east1,north1,x,x 'i, i, i, i, i' >odd.csv
    refuses() {
        run -2 uavs-telemetry info odd.csv "${@:2}"
        contains "$output" "$1"
    }
    refuses "its columns are when, east1, north1"
    refuses 'did you mean "north1"' --map t=when,y=nort1
    refuses 'did you mean "lat"' --map lta=when
    refuses '"ms" is not a unit of x' --map t=when,x=east1:ms
    refuses "gives t twice" --map t=when,t=x
    refuses "--map x=4 or --map x=5" --map t=when,y=north1
}

@test "a clock that restarts is a reboot, and a stray time is not" {
    table t,x,y,z 'i % 150 / 10, i / 2, 0, 5' >reset.csv
    run -0 --separate-stderr uavs-telemetry info reset.csv
    contains "$stderr" 'reset.csv:152: warning: column "t" starts again'
    [ "$(info samples reset.csv) $(last t_s reset.csv)" = "300 30.8" ]
    uavs-run -q --twin reset.csv -o reset.h5
    uavs-stats events reset.h5 --format csv | grep '^15.9,reset,reboot,'
    for stray in 0 9999; do
        table t,x,y,z "(i == 150 ? $stray : i / 10), i / 2, 0, 5" >stray.csv
        [ "$(info samples stray.csv) $(last t_s stray.csv)" = "299 29.9" ]
    done
}

@test "rows that are mostly out of order are refused" {
    table t,x,y,z '300 - i, i, 0, 5' >reversed.csv
    table t,x,y,z 'i * 127 % 300, i * 127 % 300, 0, 5' >shuffled.csv
    for file in reversed.csv shuffled.csv; do
        run -2 --separate-stderr uavs-telemetry info $file
        contains "$stderr" 'column "t" goes back in time'
    done
    table t,x,y,z 'int(i / 5), i, 0, 5' >coarse.csv
    [ "$(info samples coarse.csv)" = 60 ]
}

@test "swapped latitude and longitude are refused with the --map that settles them" {
    table t,lat,lon,alt 'i, -122 + i / 1e5, 37, 5' >swapped.csv
    run -2 --separate-stderr uavs-telemetry info swapped.csv
    [ "$(info samples --strict --map "$(offered_map "$stderr")" swapped.csv)" = 300 ]
}

@test "times like HHMMSS are not taken for seconds in silence" {
    table time,x,y,z '120000 + int((i + 300) / 600) * 100 + (i + 300) % 600 / 10, i, 0, 5' >plain.csv
    uavs-telemetry info --strict plain.csv
    table time,x,y,z '120000 + int((i + 350) / 600) * 100 + (i + 350) % 600 / 10, i, 0, 5' >hms.csv
    run -2 --separate-stderr uavs-telemetry info --strict hms.csv
    contains "$stderr" 'column "time" is read in s, but skips from 59 to 100 like HHMMSS'
    uavs-telemetry info --strict --map "$(offered_map "$stderr")" hms.csv
}

@test "joined tables are read whole if their columns agree, and else refused" {
    table t,x,y,z_m 'i, i, 0, 5' >first.csv
    { cat first.csv && table $'\xef\xbb\xbfT,X,Y,Z (m)' '300 + i, 300 + i, 0, 5'; } >same.csv
    [ "$(info samples same.csv)" = 600 ]
    for header in t,y,x,z_m t,x,y,z_ft x,y,z_m,t; do
        { cat first.csv && table $header '300 + i, 0, 300 + i, 5'; } >other.csv
        run -2 --separate-stderr uavs-telemetry info other.csv
        contains "$stderr" "other.csv:302: error: another table begins here"
    done
}

@test "columns without Latin names do not make a row another table's header" {
    printf '%s\n' ,x,y,z 0,0,0,1 ,x,y,z 1,1,0,1 >unnamed.csv
    printf '%s\n' 时间,东,北,高,mode 0,0,0,1,a 暂停,无,无,无,b 1,1,0,1,a >chinese.csv
    for log in unnamed.csv chinese.csv; do
        [ "$(uavs-telemetry info $log -q --map t=1:s,x=2,y=3,z=4 --format tsv | values_of samples)" = 2 ]
    done
}

@test "a hemisphere's letter stands for a sign" {
    places() { # LAT LON: formats of printf
        awk -v lat="$1" -v lon="$2" 'BEGIN { print "time (s),lat,lon,alt"; for (i = 0; i < 20; i++)
            printf "%d," lat "," lon ",10\n", i, 47.4 + i / 1e5, 122.1 + i / 1e5 }' >places.csv
        uavs-telemetry convert --strict places.csv --fields earth
    }
    places -%.5f -%.5f >south-west
    places '%.5f S' %.5fW | cmp - south-west
    places s%.5f 'W %.5f' | cmp - south-west
    places '%.5f° S' %.5f°w | cmp - south-west
    places %.5f %.5f >north-east
    places %.5fN %.5fE | cmp - north-east
    sed -E '1s/lat,lon/lat,NS,lon,EW/; 2,$s/([NE]),/,\1,/g' places.csv >apart.csv
    uavs-telemetry convert --strict places=apart.csv --fields earth | cmp - north-east
    sed 's/,N,/,S,/; s/,E,/,W,/' apart.csv >places.csv
    uavs-telemetry convert --strict places.csv --fields earth | cmp - south-west
    sed 's/,N,/,S,/; s/,E,/,x,/' apart.csv >places.csv
    uavs-telemetry convert --strict places.csv --fields earth | cmp - north-east
    for lat in '-%.5f S' %.5fW "47°%.0f'N" 47%.3fN; do
        run -2 places "$lat" %.5fE
    done
}
