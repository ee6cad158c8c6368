#!/usr/bin/env bats
# Sensors, reactions and encounters through the commands, and their two examples.

load ../support/common

SITE=examples/site/site.xml
RESCUE=examples/rescue/rescue.xml

# successes_of CRITERION SCENARIO OPTION...: the count of each cell, on one line.
successes_of() {
    uavs-batch "$ROOT/$2" "${@:3}" -o - | uavs-stats success - --format tsv |
        grep -Ew "criterion|$1" | values_of successes | paste -sd' '
}

@test "the manual's scenarios are valid" {
    awk '/^    <scenario/ { file = "example" ++n ".xml" } file { print > file } /^    <\/scenario/ { file = "" }' \
        "$ROOT/man/uavs-perception.7.md"
    uavs-scenario validate --strict example1.xml example2.xml
}

@test "a snapshot in the middle of a chase goes on as the run does" {
    uavs-run "$ROOT/$SITE" --trace --snapshot-at 55s --snapshot chase.h5 -o whole.h5
    uavs-run --from chase.h5 -o rest.h5
    contains "$(uavs-stats events whole.h5)" approach
    [ "$(uavs-stats runs whole.h5 --format tsv | values_of fingerprint)" = \
        "$(uavs-stats runs rest.h5 --format tsv | values_of fingerprint)" ]
}

@test "site: posts that stand too close, or a radio that fails, stop fewer intruders" {
    read -r close apart < <(successes_of stopped $SITE -n 15 --set posts=4 --sweep spacing=100m,500m)
    read -r deaf < <(successes_of stopped $SITE -n 5 --set loss=100%)
    [ "$apart" -ge $((close + 4)) ]
    [ "$deaf" = 0 ]
}

@test "rescue: finds do not reach the base once the near relay is silent" {
    read -r silent sound < <(successes_of rescued $RESCUE -n 4 --sweep failure=1min,14min)
    [ "$silent" = 0 ]
    [ "$sound" -ge 3 ]
}

@test "both examples make their figures, on a map from a file" {
    command -v gnuplot || skip "no gnuplot"
    printf '%s\n' 'ncols 3' 'nrows 3' 'xllcenter -2500' 'yllcenter -2500' 'cellsize 2500' \
        '0 40 90' '10 0 60' '30 20 0' >slope.asc
    cp -r "$ROOT/examples" .
    for example in site rescue; do
        make -C "examples/$example" clean
        make -C "examples/$example" REPLICATIONS=1 TERRAIN="$PWD/slope.asc"
        grep -q '<svg' "examples/$example/out/radio.svg"
        contains "$(uavs-stats summary "examples/$example/out/radio.h5")" slope.asc
    done
}

@test "a member that has yet to join is neither sought nor counted on its side" {
    cat >late.xml <<'XML'
<scenario version="1" name="late">
  <clock step="100ms" duration="5s"/>
  <party id="r" at="-50 0"/>
  <swarm id="b" count="2" model="x500"><join every="1min"/></swarm>
  <side id="blue" members="b"/>
  <sight id="eyes" for="r" of="b" chance="1km 1"/>
</scenario>
XML
    uavs-run late.xml -o - | uavs-stats runs - --format tsv >table
    [ "$(values_of b.found <table)" = 1 ]
    between "$(values_of b.find_all_s <table)" 0 5
    [ "$(values_of blue.active <table)" = 1 ]
}
