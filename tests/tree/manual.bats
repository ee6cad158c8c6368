#!/usr/bin/env bats
# The manual against the commands, and the installation.

load ../support/common

@test "each command's page names every option of its --help" {
    for command in "$BUILD"/bin/*; do
        page=$(<"$ROOT/man/${command##*/}.1.md")
        options=$("$command" --help | sed -nE 's/^ +(-., )?(--[a-z-]+).*/\2/p')
        contains "$options" --version
        for option in $options; do
            contains "$page" "$option"
        done
    done
}

@test "an option must be spelt out" {
    run -2 uavs-run --tra
    contains "$output" "the nearest is --trace"
}

@test "the format's page names every element" {
    page=$(<"$ROOT/man/uavs-scenarios.5.md")
    elements=$(uavs-scenario schema | sed -nE 's/.*<xs:element name="([a-z]+)".*/\1/p' | sort -u)
    contains "$elements" swarm
    for element in $elements; do
        contains "$page" "<$element"
    done
}

@test "the scenarios on the format's page are valid" {
    awk '/^    <scenario/ { file = "example" ++n ".xml" } file { print > file } /^    <\/scenario/ { file = "" }' \
        "$ROOT/man/uavs-scenarios.5.md"
    uavs-scenario validate --strict example1.xml example[2-9].xml
}

@test "make install and uninstall honour DESTDIR and PREFIX" {
    make -s -C "$ROOT" -o all BUILD="${BUILD#"$ROOT"/}" DESTDIR="$PWD/a stage" PREFIX=/opt/uavs install
    "a stage/opt/uavs/bin/uavs-scenario" new | "a stage/opt/uavs/bin/uavs-run" -
    grep -q '^\.TH' "a stage/opt/uavs/share/man/man1/uavs-batch.1"
    grep -q '^\.TH' "a stage/opt/uavs/share/man/man5/uavs-results.5"
    make -s -C "$ROOT" BUILD="${BUILD#"$ROOT"/}" DESTDIR="$PWD/a stage" PREFIX=/opt/uavs uninstall
    [ "$(find "a stage" -type f)" = "" ]
}
