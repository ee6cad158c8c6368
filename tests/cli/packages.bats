#!/usr/bin/env bats
# uavs-scenario pack, and packages in place of XML.

load ../support/common
load slurm

# A scenario in work/here, with files beside it, below it and above it.
setup() {
    cd "$BATS_TEST_TMPDIR" || return
    mkdir -p work/{here/parts,maps}
    cat >work/here/study.xml <<'END'
<scenario version="1">
  <param name="pace" dist="uniform" min="2" max="4"/>
  <clock duration="4s"/>
  <include file="parts/fleet.xml"/>
  <include file="./parts/fleet.xml"/>
  <terrain file="../maps/größe.asc"/>
  <branch id="away"><plan for="s"><mission file="away.waypoints"/></plan></branch>
  <decision horizon="1s" maximize="s.distance_m"/>
</scenario>
END
    cat >work/here/parts/fleet.xml <<'END'
<scenario version="1">
  <origin lat="47" lon="8"/>
  <swarm id="s" count="2" model="x500"><plan speed="${pace}"><goto at="20 0 5"/></plan></swarm>
  <study design="points.csv"/>
</scenario>
END
    printf 'pace\n2.5\n3.5\n' >work/here/parts/points.csv
    printf 'QGC WPL 110\n0 1 0 16 0 0 0 0 47 8 0 1\n1 0 3 16 0 0 0 0 47.0002 8 9 1\n' >work/here/away.waypoints
    grid 3 1 >work/maps/größe.asc
    uavs-scenario pack work/here/study.xml -o study.tar.gz 2>warnings || {
        grep -q libarchive-dev warnings && skip "built without libarchive"
        cat warnings
        return 1
    }
}

# grid CELLS HEIGHT: flat ground, 600 m square.
grid() {
    awk -v n="$1" -v height="$2" 'BEGIN {
        printf "ncols %d\nnrows %d\nxllcorner -300\nyllcorner -300\ncellsize %g\n", n, n, 600 / n
        for (i = 0; i < n * n; i++) printf "%.3f%s", height, i % n == n - 1 ? "\n" : " " }'
}

# own ELEMENT [TAR OPTION]...: makes own.tar by hand, of a scenario with that element.
own() {
    mkdir -p own
    echo "<scenario version='1'><clock duration='1s'/><station id='a'/>$1</scenario>" >own/scenario.xml
    tar -cPf own.tar -C own "${@:2}" .
}

@test "a package holds just the scenario's files, and unpacks to what runs" {
    [ "$(tar --quoting-style=literal -tf study.tar.gz | paste -sd' ')" = "UAVS-PACKAGE maps/größe.asc \
scenario/away.waypoints scenario/parts/fleet.xml scenario/parts/points.csv scenario/scenario.xml" ]
    mkdir out
    tar -xf study.tar.gz -C out
    cmp out/scenario/scenario.xml work/here/study.xml
    uavs-scenario pack out/scenario/scenario.xml | cmp - study.tar.gz
    uavs-scenario pack study.tar.gz | cmp - study.tar.gz
}

@test "times, modes, the folder, the name and the locale do not show" {
    cp -r work "else where"
    mv "else where/here" "else where/there"
    cd "else where/there"
    mv study.xml other.xml
    touch -d 2001-02-03 parts/*
    chmod 600 other.xml
    LC_ALL=C.UTF-8 TZ=Asia/Tokyo uavs-scenario pack other.xml -o ../../a
    LC_ALL=C uavs-scenario pack - <other.xml >../../b
    cmp ../../a ../../study.tar.gz
    cmp ../../b ../../study.tar.gz
    [ "$(TZ=UTC tar -tvf ../../a | awk '{ print $1, $2, $4 }' | sort -u)" = "-rw-r--r-- 0/0 1970-01-01" ]
}

@test "every command gives from it what it gives from the XML" {
    for from in work/here/study.xml study.tar.gz; do
        to=${from##*.}
        mkdir "$to"
        uavs-batch $from --fork-at 2s --futures 2 --sweep s.count=1,2 -o "$to/batch.h5" >"$to/summary"
        uavs-run $from --rep 1 --trace --snapshot-at 1s --snapshot "$to/half.h5" -o "$to/run.h5"
        for verb in expand inputs graph; do uavs-scenario $verb $from >"$to/$verb"; done
        if command -v gnuplot; then uavs-scenario preview $from -o "$to/map.txt"; fi
        rm -rf work
    done
    diff -r xml gz
    uavs-run - --rep 1 --trace -o piped.h5 <study.tar.gz
    cmp piped.h5 xml/run.h5
    uavs-run study.tar.gz --from xml/half.h5
    uavs-stats verify gz/batch.h5
    run -2 uavs-run study.tar.gz -o study.tar.gz
    contains "$output" "would replace"
}

@test "it carries a swarm's script, which must be sound and inside it" {
    mkdir work/scripts
    echo '<scenario version="1"><clock duration="1s"/>
        <station id="a"><script src="../scripts/a.lua"/></station></scenario>' >work/here/lua.xml
    echo 'function (' >work/scripts/a.lua
    run -2 uavs-scenario pack work/here/lua.xml -o lua
    contains "$output" "a.lua:1: error"
    uavs-scenario pack "$ROOT/examples/lua/gossip.xml" -o lua
    [ "$(tar -tf lua | paste -sd' ')" = "UAVS-PACKAGE gossip.lua scenario.xml" ]
    uavs-run lua --set clock.duration=5s -o packed.h5
    uavs-run "$ROOT/examples/lua/gossip.xml" --set clock.duration=5s -o - | cmp - packed.h5
    own '<station id="b"><script src="../work/scripts/a.lua"/></station>'
    run -2 uavs-run own.tar
    contains "$output" "is outside the package"
}

@test "a large map is found in it again, also by Slurm's jobs" {
    grid 500 1 >work/maps/größe.asc
    uavs-scenario pack work/here/study.xml -o large
    rm -r work
    uavs-batch large -o here.h5
    run -2 uavs-run --rerun here.h5 --run 1
    contains "$output" "the package that has it"
    uavs-run --rerun here.h5 --run 1 --resources study.tar.gz --resources large
    mock_slurm
    uavs-batch large --slurm --shards 2 -o there.h5
    run_jobs
    cmp here.h5 there.h5
}

@test "--set chooses among its files, or takes an absolute path" {
    grid 3 2 >work/maps/high.asc
    run -2 uavs-run study.tar.gz --set terrain.file=../maps/high.asc
    contains "$output" "study.tar.gz/scenario/scenario.xml:6: error: the package has no maps/high.asc"
    uavs-run study.tar.gz --set "terrain.file=$PWD/work/maps/high.asc" --format csv >outside
    uavs-scenario pack work/here/study.xml --add ../maps/high.asc -o more
    uavs-run more --set terrain.file=../maps/high.asc --format csv | cmp - outside
}

@test "no sweep can name a file that pack would miss" {
    run -2 uavs-batch work/here/study.xml --sweep terrain.file=a.asc,b.asc
    contains "$output" "it decides which files are read"
    uavs-scenario new radio -o radio.xml
    run -2 uavs-batch radio.xml --sweep link.trace=a.csv,b.csv
    contains "$output" "it decides which files are read"
}

@test "a file called scenario.xml keeps its name" {
    cd work/here
    echo '<scenario version="1"><station id="a"/></scenario>' >scenario.xml
    echo '<scenario version="1"><clock duration="1s"/><include file="scenario.xml"/></scenario>' >top.xml
    uavs-scenario pack top.xml -o top
    [ "$(tar -tf top | paste -sd' ')" = "UAVS-PACKAGE scenario.xml scenario_.xml" ]
    cmp <(uavs-run top -o -) <(uavs-run top.xml -o -)
}

@test "pack refuses what would not run from a package, and keeps the old one" {
    cp study.tar.gz before
    cd work/here
    sed "s|\.\./maps|$BATS_TEST_TMPDIR/work/maps|" study.xml >absolute.xml
    run -2 uavs-scenario pack absolute.xml -o ../../study.tar.gz
    contains "$output" "under an absolute name"
    sed 's|"\./parts|"../here/parts|' study.xml >twice.xml
    run -2 uavs-scenario pack twice.xml -o ../../study.tar.gz
    contains "$output" "include each file by one path"
    sed 's/4s/4kg/' study.xml >invalid.xml
    run -2 uavs-scenario pack invalid.xml -o ../../study.tar.gz
    contains "$output" "invalid.xml:3: error"
    run -2 uavs-scenario pack study.xml -o parts/points.csv
    contains "$output" "would replace this input"
    cmp ../../before ../../study.tar.gz
}

@test "no output replaces a file that pack would take, even one that gives no element" {
    cd work/here
    echo '<scenario version="1"><include file="fleet.xml"/></scenario>' >parts/all.xml
    sed -i 's|"parts/fleet.xml"|"parts/all.xml"|' study.xml
    for input in parts/{all.xml,fleet.xml,points.csv} away.waypoints ../maps/größe.asc; do
        run -2 uavs-scenario expand study.xml -o "$input"
        contains "$output" "would replace this input"
    done
}

@test "a tar or a zip of one's own is a package" {
    mkdir own
    grid 3 1 >own/größe.asc
    own '<terrain file="größe.asc"/>' --format=pax
    LC_ALL=C uavs-scenario validate own.tar
    command -v python3 || skip "no python3 to make a zip"
    (cd own && python3 -m zipfile -c ../own.zip ./*)
    LC_ALL=C uavs-scenario validate own.zip
}

@test "a package may be unpacked, and its whole folder archived" {
    mkdir -p top/{one,two}
    tar -xf study.tar.gz -C top/one
    uavs-run study.tar.gz -o packed.h5
    printf '\xef\xbb\xbfscenario ./scenario/scenario.xml\r\n' >top/one/UAVS-PACKAGE
    tar -czf folder.tar.gz -C top one two
    uavs-run folder.tar.gz -o - | cmp - packed.h5
    tar -czf bare.tar.gz -C top/one maps scenario
    uavs-run bare.tar.gz -o - | cmp - packed.h5
    cp top/one/UAVS-PACKAGE top/two
    tar -czf both.tar.gz -C top one two
    run -2 uavs-run both.tar.gz
    contains "$output" "in just one folder there"
    own '' -C ../top one -C ../own
    run -0 uavs-scenario expand own.tar
    contains "$output" '<station id="a"'
    echo 'scenario ../../work/here/study.xml' >top/two/UAVS-PACKAGE
    tar -cf out.tar -C top two
    run -2 uavs-run out.tar
    contains "$output" "out.tar/two/UAVS-PACKAGE: error: two/../../work/here/study.xml is outside"
}

@test "another compression is named" {
    for program in xz bzip2 zstd; do
        command -v $program || continue
        gzip -d <study.tar.gz | $program >other
        run -2 uavs-run other
        contains "$output" "other: error: it is compressed with $program"
        $program -d <other | uavs-scenario validate -
    done
}

@test "its scenario cannot name a file outside it" {
    echo '<scenario version="1"/>' >outside.xml
    for element in '<include file="../outside.xml"/>' "<include file='$PWD/outside.xml'/>" \
        '<terrain file="a/../../work/maps/größe.asc"/>' "<terrain file='$PWD/work/maps/größe.asc'/>" \
        '<study design="../work/here/parts/points.csv"/>' "<study design='$PWD/work/here/parts/points.csv'/>"; do
        own "$element"
        run -2 uavs-batch own.tar
        contains "$output" "own.tar/scenario.xml:1: error: "
        contains "$output" "is outside the package"
    done
    own '<include file="outside.xml"/>'
    run -1 uavs-scenario validate own.tar
    contains "$output" "the package has no outside.xml"
    own '<include file="./scenario.xml"/>'
    run -1 uavs-scenario validate own.tar
    contains "$output" "form a cycle"
}

@test "an entry that leads outside is refused, and nothing is written" {
    mkdir own
    touch own/note
    for name in ../escaped "$PWD/escaped"; do
        own '' --transform "s|^./note|$name|"
        run -2 uavs-run own.tar
        contains "$output" "own.tar: error: its entry $name leads outside the package"
    done
    [ ! -e escaped ]
    [ ! -e ../escaped ]
    own '' --transform 's|^./note|scenario.xml|'
    run -2 uavs-run own.tar
    contains "$output" "has scenario.xml twice"
    for make in 'ln -s ../outside.xml' 'ln own/note' mkfifo; do
        $make own/odd
        own ''
        run -2 uavs-run own.tar
        contains "$output" "is a link or a special file"
        rm own/odd
    done
}

@test "it does not unpack past its limits" {
    mkdir own
    truncate -s 1025M own/zeros
    own '' --sparse
    run -2 uavs-run own.tar
    contains "$output" "past the limit of 1024 MiB or 10000 entries"
    rm own/zeros
    own ''
    yes scenario.xml | head -10001 | tar -czf many.tar.gz -C own --hard-dereference -T -
    run -2 uavs-run many.tar.gz
    contains "$output" "past the limit"
}

@test "damage, another archive and a later format are each named" {
    head -c -3 study.tar.gz >short
    run -2 uavs-run short
    contains "$output" "short: error: it is damaged, or no package (it is cut short)"
    gzip -d <study.tar.gz | sed 's/count="2"/count="3"/' | gzip | head -c -8 >changed
    tail -c 8 study.tar.gz >>changed
    run -2 uavs-run changed
    contains "$output" "incorrect data check"
    tar -czf other.tar.gz work
    run -2 uavs-scenario validate other.tar.gz
    contains "$output" "has no scenario.xml at its top"
    mkdir own
    echo 'format 2' >own/UAVS-PACKAGE
    own ''
    run -2 uavs-run own.tar
    contains "$output" "version 2, is newer than the 1"
}

@test "libarchive is loaded only for a package" {
    contains "$(LD_DEBUG=files uavs-scenario validate study.tar.gz 2>&1)" libarchive
    LD_DEBUG=files uavs-scenario validate work/here/study.xml 2>loaded
    run ! grep libarchive loaded
}
