#!/usr/bin/env bats
# Files as people save them, where several readers share the way. Each reader's own forms are with
# its other tests.

load ../support/common

radio() {
    echo '<scenario version="1"><radio id="r" trace="t.csv" trace-end="hold"/></scenario>' >s.xml
}

readings() {
    uavs-scenario expand s.xml | sed -n 's/ *<reading \(.*\)\/>/\1/p' | tr -d '"' | xargs
}

@test "a script, a policy, a mission and a grid read alike in each encoding" {
    echo 'function start() uavs.measure("m", #"é") end' >clean.lua
    printf '%s\n' 'QGC WPL 110' '0 0 0 16 0 0 0 0 47 8 0 1' '1 0 3 16 0 0 0 0 47.001 8 30 1' >clean.txt
    printf '%s\n' 'ncols 2' 'nrows 2' 'xllcorner 0' 'yllcorner 0' 'cellsize 900' '1 2' '3 5' >clean.asc
    echo '{"format": "uavs-policy", "version": 1, "action": "continuous", "layers": [
        {"weights": [[0], [0]], "bias": [1, 0], "activation": "linear"}]}' >clean.json
    cat >s.xml <<'XML'
<scenario version="1"><clock duration="1s"/><terrain file="f.asc" anchor="900 900"/>
  <station id="b"><script src="f.lua"><metric name="m"/></script></station>
  <swarm id="s" model="x500"><plan><mission file="f.txt"/></plan></swarm>
  <swarm id="a" model="x500"><start at="-50 50 9"/></swarm>
  <agent for="a" every="100ms" policy="f.json"><observe of="position" parts="x"/><act do="velocity" min="-3 -3 0" max="3 3 0"/></agent>
</scenario>
XML
    for encoding in UTF-8 marked UTF-16 UTF-16BE; do
        for file in clean.*; do
            if [ $encoding = marked ]; then
                printf '\xef\xbb\xbf' | cat - "$file"
            else
                iconv -f UTF-8 -t $encoding "$file"
            fi >"f.${file#*.}"
        done
        uavs-run s.xml -q -o - | uavs-stats runs - --format tsv >$encoding.tsv
        cmp UTF-8.tsv $encoding.tsv
    done
    [ "$(values_of b.m <UTF-8.tsv)" = 2 ]
}

@test "each reader names a format that was given by mistake" {
    echo '<scenario version="1"><param name="p" value="1"/></scenario>' >p.xml
    printf 'version https://git-lfs.github.com/spec/v1\nsize 9\n' >pointer
    printf '{\\rtf1\\ansi t,x,y\n' >rich
    printf '\xd0\xcf\x11\xe0\0\0' >sheet
    for pair in 'pointer:git lfs pull' 'rich:rich text' 'sheet:spreadsheet'; do
        file=${pair%%:*}
        echo "<scenario version='1'><include file='$file'/><terrain file='$file'/>
            <radio id='r' trace='$file'/><script src='$file'/></scenario>" >s.xml
        run -1 uavs-scenario validate s.xml
        [ "$(grep -c "${pair#*:}" <<<"$output")" = 4 ]
        for command in 'uavs-scenario import' 'uavs-telemetry info' 'uavs-batch p.xml --design'; do
            read -ra words <<<"$command"
            run -2 "${words[@]}" "./$file"
            contains "$output" "${pair#*:}"
        done
    done
}

@test "a micro sign from a Windows code page is not lost" {
    radio
    printf 'time (s),delay (\xb5s)\n0,250\n1,500\n' >t.csv
    [ "$(readings)" = "at=0 delay=0.00025 at=1 delay=0.0005" ]
}

@test "dates with the month's name give the time of ISO 8601" {
    for date in '29 Feb 2024' 29-Feb-2024 'February 29, 2024,' 'Thu, 29 Feb 2024' 2024:02:29; do
        printf 'time;x;y\n%s 23:59:58;0;0\n%s 23:59:59;1;0\n' "$date" "$date" >l.csv
        contains "$(uavs-telemetry info l.csv -q --format tsv | values_of start_utc)" 2024-02-29T23:59:58
    done
    radio
    printf 'time;loss\n2/29/2024, 11:59:58 PM;0\n3/1/2024, 12:00:01 AM;1\n' >t.csv
    [ "$(readings)" = "at=0 loss=0 at=3 loss=1" ]
    printf 'time;loss\n30 Feb 2024 23:59:58;0\n' >t.csv
    run -1 uavs-scenario validate s.xml
    contains "$output" '"30 Feb 2024 23:59:58" is no time'
}

@test "a comma between thousands in a grid is not read as a decimal mark" {
    printf '%s\n' 'ncols 2' 'nrows 2' 'xllcorner 0' 'yllcorner 0' 'cellsize 9' '999.5 999' '1,002 998' >g.asc
    echo '<scenario version="1"><terrain file="g.asc"/></scenario>' >s.xml
    run -1 uavs-scenario validate s.xml
    contains "$output" 'g.asc:7: error: by "1,002" the heights have both points and commas'
}

@test "a design's row of units stands for units in its header" {
    echo '<scenario version="1"><clock duration="10ms"/><param name="h" value="1m"/>
        <param name="tag" value="a"/></scenario>' >s.xml
    printf 'h;tag\nft;\n100;m\n12,5;b\n' >d.csv
    uavs-batch s.xml -q --design d.csv -o - | uavs-stats runs - --format tsv >runs.tsv
    [ "$(values_of h <runs.tsv | xargs)" = "30.48 3.81" ]
    [ "$(values_of tag <runs.tsv | xargs)" = "m b" ]
}

@test "a design's text from a Windows code page is refused, but not in a column of notes" {
    echo '<scenario version="1"><param name="tag" value="a"/></scenario>' >s.xml
    printf 'tag,note\na,Z\xfcrich\nZ\xfcrich,b\n' >d.csv
    run -2 uavs-batch s.xml --design d.csv
    contains "$output" "d.csv:3: error: its tag is not UTF-8"
}

@test "an empty cell in a design of one column draws a warning" {
    echo '<scenario version="1"><clock duration="10ms"/><param name="h" value="1"/></scenario>' >s.xml
    for cell in '' '""'; do
        printf 'h\r\n1\r\n%s\r\n3\r\n' "$cell" >d.csv
        run -2 uavs-batch s.xml --design d.csv --strict
        contains "$output" "d.csv:3: error: the row has no h"
    done
    printf '\nh\n1\n3\n\n\n' >d.csv
    uavs-batch s.xml --design d.csv --strict
}

@test "serial dates give the times of ISO 8601" {
    printf 'time,x,y,z\n2024-02-29T12:00:00Z,0,0,1\n2024-02-29T12:00:00.2Z,1,0,1\n' >iso.csv
    uavs-telemetry convert iso.csv --fields utc | cut -d, -f1,3- >expected
    for day in 45351 739311; do
        printf 'time,x,y,z\n%s.5,0,0,1\n%s.5000023148,1,0,1\n' $day $day >l.csv
        uavs-telemetry convert l.csv --fields utc 2>said | cut -d, -f1,3- | cmp - expected
        grep -q 'read in days.*--map t=time:days' said
    done
    sed -i s/739311/0/ l.csv
    [ "$(uavs-telemetry info l.csv -q --format tsv | values_of duration_s)" = 0.2 ]
    printf 'time,x,y,z\n0,0,0,1\n0.00002,0.0001,0,1\n' >l.csv
    [ "$(uavs-telemetry info l.csv -q --format tsv | values_of duration_s)" = 2e-05 ]

    radio
    printf 'time,loss\n45351.5,0\n45351.5001157407,1\n' >t.csv
    run -1 uavs-scenario validate s.xml
    contains "$output" 't.csv:3: error: the time "45351.5001157407" could be seconds, or days'
    sed -i 1s/time/t_days/ t.csv
    [ "$(readings)" = "at=0 loss=0 at=10 loss=1" ]
}

@test "a log's names and headers may be in Windows-1252" {
    printf '%s\n' t,drone,x,y,Höhe 0,Möwe,0,0,1 0,Mäwe€,9,0,2 1,Möwe,1,0,3 1,Mäwe€,8,0,4 >l.csv
    iconv -f UTF-8 -t CP1252 l.csv >windows.csv
    uavs-telemetry convert --map z=Höhe windows.csv 2>said | cmp - <(uavs-telemetry convert --map z=Höhe l.csv)
    grep -q 'windows.csv:2: warning: the name "Möwe" is not UTF-8' said
}

@test "a long text is cut between characters" {
    echo '<scenario version="1"><clock duration="10ms"/><station id="b"><script src="f.lua"/></station></scenario>' >s.xml
    echo 'function start() print(("é"):rep(200)) end' >f.lua
    uavs-run s.xml --trace -o - | uavs-stats events - --format tsv | values_of detail >printed
    grep -qxE '(é){127}' printed

    printf 't,drone,x,y,z\n0,%s,0,0,1\n' "$(printf 'é%.0s' {1..30})" >l.csv
    uavs-telemetry convert l.csv -q -o l.tlog
    LC_ALL=C grep -qaP 'vehicle (\xc3\xa9){20}[^\xc3]' l.tlog

    echo "<scenario version='1'><clock duration='x$(printf 'é%.0s' {1..200})'/></scenario>" >s.xml
    run -1 uavs-scenario validate s.xml
    iconv -f UTF-8 -t UTF-16 <<<"$output" >/dev/null
}

@test "logs that have only times of day keep their distance, also over midnight" {
    printf 'time,x,y,z\n02/03/2024 23:59:50,0,0,1\n' >a.csv
    printf 'time,x,y,z\n03/03/2024 00:00:20,9,0,1\n' >b.csv
    [ "$(uavs-telemetry convert b.csv a.csv -q | cut -d, -f1,2 | xargs)" = "t_s,vehicle 0,a 30,b" ]
    sed -i 's|03/03/2024|2024-03-03|' b.csv
    run -2 uavs-telemetry convert a.csv b.csv --strict
    contains "$output" "a.csv: error: it has times of day but no date"
    uavs-telemetry convert a.csv --offset 5s b.csv --strict
}

@test "further spellings of a time" {
    for time in 20240229T235958Z '2024-03-01 00:59:58 UTC+01:00' $'2024-02-29 11:59:58\xe2\x80\xafPM UTC'; do
        printf 'time,x,y\n%s,0,0\n' "$time" >l.csv
        contains "$(uavs-telemetry info l.csv -q --format tsv | values_of start_utc)" 2024-02-29T23:59:58
    done
}

@test "whole numbers with marks between thousands are read, or draw a warning" {
    for mark in ',' .; do
        printf 't_ms;x;y;z\n500;999;0;1\n1%s000;1%s002;0;1\n' $mark $mark >l.csv
        [ "$(uavs-telemetry convert l.csv --strict | tail -n 1)" = 0.5,l,3,0,0,,, ]
    done
    printf 't;x (m);y;z\n0;1,000;0;1\n1;1,002;0;1\n' >l.csv
    run -2 uavs-telemetry convert l.csv --strict
    contains "$output" 'the commas in column "x (m)" are read as decimal marks'
}

@test "three decimals beside a whole number stay decimals" {
    while read -r rise_m table; do
        printf '%b\n' "$table" >l.csv
        [ "$(uavs-telemetry convert l.csv -q | tail -n 1 | cut -d, -f5)" = "$rise_m" ]
    done <<'CASES'
0.125 t,x,y,z\n0,0,0,100\n1,1,0,100.125
0.125 t;x;y;z\n0;0;0;100\n1;1;0;100,125
94.875 t,x,y,z\n0,0,0,5.125\n4,1,0,100
CASES
}

@test "a unit that is not known never passes for metres unsaid" {
    for header in $'t,x,y,z\ns,m,m,yd' 't,x,y,z (фут)' "t,x,y,z (')"; do
        printf '%s\n' "$header" 0,0,0,1 1,1,0,2 >l.csv
        run -2 uavs-telemetry convert l.csv --strict
        contains "$output" "is no unit that is known"
        uavs-telemetry convert l.csv --strict --map z=4:ft
    done
    printf '%s\n' t,x,y,z 'ISO 8601,m,m,-' 2024-01-31T12:00:00,0,0,1 >l.csv
    uavs-telemetry convert l.csv --strict
}

@test "the samples can still settle a unit that is not known" {
    printf '%s\n' t,x,y,z unix,m,m,m 1700000000000,0,0,1 1700000000100,1,0,1 >l.csv
    [ "$(uavs-telemetry info l.csv --strict --format tsv | values_of duration_s)" = 0.1 ]
    printf '%s\n' 't (мс),x,y,z' 0,0,0,1 100,0.1,0,1 >l.csv
    [ "$(uavs-telemetry info l.csv -q --format tsv | values_of duration_s)" = 0.1 ]
    printf '%s\n' t,x,y,z s,deg,deg,m 0,8.5,47.1,1 1,8.50001,47.1,1 2,8.50002,47.1,2 >l.csv
    run -2 uavs-telemetry info l.csv
    contains "$output" "move like degrees"
}

@test "a trace may have Unix times under a millisecond apart, and a range for a unit" {
    radio
    printf '%s\n' t,loss,delay '-,0..1,ms' 1700000000,0,1 1700000000.0005,1,1 >t.csv
    [ "$(readings)" = "at=0 loss=0 delay=0.001 at=0.0005 loss=1 delay=0.001" ]
}

@test "a table whose rows were saved as single cells is explained" {
    printf '"%s"\n' t,x,y 0,0,0 1,1,0 >l.csv
    run -2 uavs-telemetry info l.csv
    contains "$output" "l.csv:1: error: the whole row is one quoted cell"
}

@test "what a trace or a design could have meant otherwise is said" {
    radio
    while IFS='|' read -r table said; do
        printf '%b\n' "$table" >t.csv
        run -1 uavs-scenario validate s.xml --strict
        contains "$output" "$said"
    done <<'CASES'
t,loss,one-way delay (ms)\n0,0,3|t.csv:1: error: the column "one-way delay (ms)" is left out
t,uplink loss,delay_ms\n0,0,3|the column "uplink loss" is left out
t (мс),loss\n0,0|t.csv:1: error: "(мс)" is no unit
t,loss\ncs,%\n0,0|t.csv:2: error: "cs" is no unit
t;delay_ms\n0;900\n1;1.200|t.csv:3: error: the point in "1.200" is read as a decimal mark
CASES
    echo '<scenario version="1"><param name="a" value="1"/><param name="b" value="1"/></scenario>' >s.xml
    printf 'a;b\n900;1\n1.200;2\n' >d.csv
    run -2 uavs-batch s.xml --design d.csv --strict
    contains "$output" 'd.csv:3: error: the point in "1.200"'
}

@test "what a word processor leaves in a scenario is named" {
    printf '<scenario><station id="b" at="1\xc2\xa02 3"/></scenario>' >s.xml
    run -1 uavs-scenario validate s.xml
    contains "$output" "has a no-break space"
    echo '<scenario name="a & b"/>' >s.xml
    run -1 uavs-scenario validate s.xml
    contains "$output" "write & as &amp;"
}
