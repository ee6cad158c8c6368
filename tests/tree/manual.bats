#!/usr/bin/env bats
# The manual against the commands.

load ../support/common

@test "the page that a --help refers to names every option of it" {
    for command in "$BUILD"/bin/* uavs-stats:{plot,report,compare,check,verify,similarity}; do
        IFS=: read -ra words <<<"$command"
        help=$("${words[@]}" --help)
        page=$(<"$ROOT/man/$(sed -nE 's/^The manual is .man ([a-z-]+).\.$/\1/p' <<<"$help").1.md")
        options=$(sed -nE 's/^ +(-., )?(--[a-z-]+).*/\2/p' <<<"$help")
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

@test "the manual's scenarios are valid" {
    awk '/^    <scenario/ { file = "example" ++n ".xml" } file { print > file } /^    <\/scenario/ { file = "" }' \
        "$ROOT"/man/*.md
    grep -l 'kind="smoother"' example*.xml | xargs rm # It needs its page's plug-in.
    uavs-scenario validate --strict example*.xml
}

@test "the overview leads to every page and example, and every reference leads somewhere" {
    overview=$(<"$ROOT/man/uavs.7.md")
    cd "$ROOT/man"
    for page in uavs-*.md; do
        contains "$overview" "]($page)"
    done
    for makefile in ../examples/*/Makefile; do
        contains "$overview" "\`$(basename "${makefile%/*}")\`"
    done
    grep -ohE '\*\*uavs[a-z-]*\*\*\([0-9]\)' ./*.md | sed -E 's/\*//g; s/\((.)\)/.\1.md/' | sort -u | xargs ls
    grep -ohP '\]\(\K[^)#:]+(?=[)#])' ./*.md | xargs ls
    cd "$ROOT"
    grep -ohP '\]\(\K[^)#:]+(?=[)#])' README.md CONTRIBUTING.md | xargs ls
}
