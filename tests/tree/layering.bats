#!/usr/bin/env bats
# The design's rules on who may use what, held against the includes and the objects' symbols.

load ../support/common

LAYERS='base places engine model vehicle worlds autonomy telemetry store twin extend study scenarios analysis api cli'

# Reads "FILE:#include ..." lines, and prints those that reach a later or unknown folder.
upward_includes() {
    awk -F'[:"]' -v layers="$LAYERS" '
        BEGIN { for (i = split(layers, name, " "); i > 0; i--) rank[name[i]] = i }
        {
            sub(/^core\//, "")
            split($1, from, "/")
            split($3, to, "/")
            if (!(from[1] in rank) || !(to[1] in rank) || rank[to[1]] > rank[from[1]]) print
        }'
}

# Prints "FILE HEADER" for each include, both as they are named in an include.
include_edges() {
    cd "$ROOT" || return
    grep -rE '^#include "' --include='*.[ch]' core scenarios analysis cli |
        awk -F'[:"]' '{ sub(/^core\//, ""); print $1, $3 }'
}

# Reads those, and prints the two sibling folders, if any, that each include leads from and to.
sibling_edges() {
    awk '{
        nfrom = split($1, from, "/")
        nto = split($2, to, "/")
        above = ""
        for (i = 1; i < nfrom && i < nto && from[i] == to[i]; i++) above = above from[i] "/"
        if (i < nfrom && i < nto) print above from[i], above to[i]
    }'
}

# Likewise the two folders themselves. A command's entry file stands above all of them.
folder_edges() {
    awk '$1 !~ /^cli\/uavs-/ {
        sub(/\/[^\/]*$/, "", $1)
        sub(/\/[^\/]*$/, "", $2)
        if ($1 != $2) print
    }'
}

# The files that may call each other in a circle, a group to a line. Each is one mechanism.
CIRCLES='
core/engine/(entity|pool|state)
core/model/(dist|params|value)
core/model/(check|compose)
core/model/(compile|sets)
core/model/(decide|flight)
core/worlds/perception/(company|presence)
core/worlds/radio/.*
core/worlds/video/(decoder|encoder|quality)
core/autonomy/(activity|advance_.*|clearance|diversion|follow|formation|plan|planner|pursuit|steering)
core/telemetry/(intake|swarm)
core/telemetry/(ardupilot|ardupilot_guidance)
core/extend/lua/.*
core/extend/nodes/(cargo|letters)
core/extend/nodes/(hub|joining|watchdog)'

# Reads the output of nm -A, and prints "CALLER CALLEE" for each use of another file's function,
# except within one of those groups. Naming a kind's table is no call.
call_edges() {
    CIRCLES=$CIRCLES awk '
        function group(file,    i) {
            for (i = 1; i <= ngroups; i++) if (file ~ "^" groups[i] "$") return i
            return file
        }
        BEGIN { ngroups = split(ENVIRON["CIRCLES"], groups) }
        { sub(/\.o:.*/, "", $1) }
        $2 == "T" { home[$3] = $1 }
        $2 == "U" { needs[$1, $3] }
        END {
            for (need in needs) {
                split(need, part, SUBSEP)
                if (part[2] in home && group(part[1]) != group(home[part[2]])) print part[1], home[part[2]]
            }
        }'
}

# symbols FOLDER...: nm -A on the objects of their sources.
symbols() {
    cd "$ROOT" || return
    find "$@" -name '*.c' | sort | sed 's/c$/o/' | (cd "$BUILD/obj" && xargs nm -gA)
}

# users_of PATTERN: the sources whose objects need a symbol that matches.
users_of() {
    symbols core scenarios analysis |
        awk -v pattern="^($1)\$" '$2 == "U" && $3 ~ pattern { sub(/o:$/, "c", $1); print $1, $3 }'
}

# only_in PATTERN PLACE: something in PLACE needs such a symbol, and nothing elsewhere does.
only_in() {
    local users
    users=$(users_of "$1")
    contains "$users" "$2"
    ! grep -v "^$2" <<<"$users"
}

@test "a folder includes only folders before it" {
    cd "$ROOT"
    includes=$(grep -rE '^#include "' --include='*.[ch]' core scenarios analysis cli)
    contains "$includes" 'core/model/spec.h:#include "base/error.h"'
    run upward_includes <<<"$includes"
    [ "$output" = "" ]
}

@test "that check sees an include the wrong way" {
    run upward_includes <<<'core/engine/step.c:#include "vehicle/flight.h"'
    contains "$output" engine/step.c
}

@test "no includes form a cycle, between files or between folders" {
    edges=$(include_edges)
    contains "$edges" 'model/spec.h base/error.h'
    tsort <<<"$edges" >/dev/null
    siblings=$(sibling_edges <<<"$edges")
    contains "$siblings" 'worlds/faults worlds/radio'
    tsort <<<"$siblings" >/dev/null
    folders=$(folder_edges <<<"$edges")
    contains "$folders" 'twin/live twin'
    tsort <<<"$folders" >/dev/null
}

@test "that check sees two subfolders that include each other" {
    siblings=$(printf '%s\n' 'a/b/x.c a/c/d/y.h' 'a/c/z.c a/b/w.h' 'a/v.c a/b/w.h' | sibling_edges)
    [ "$siblings" = $'a/b a/c\na/c a/b' ]
    run ! tsort <<<"$siblings"
}

@test "that check sees a folder and its subfolder that include each other" {
    folders=$(printf '%s\n' 'a/x.c a/b/y.h' 'a/b/y.c a/z.h' 'a/x.c a/z.h' | folder_edges)
    [ "$folders" = $'a a/b\na/b a' ]
    run ! tsort <<<"$folders"
}

@test "no files call each other in a circle, but for the known groups" {
    calls=$(symbols core scenarios analysis cli | call_edges)
    contains "$calls" 'core/study/pilot core/study/luck'
    tsort <<<"$calls" >/dev/null
}

@test "that check sees a circle of calls that no group holds" {
    circle() {
        printf '%s\n' "$1.o:01 T f" "$1.o: U g" "$2.o:01 T g" "$2.o: U f" | call_edges
    }
    [ "$(circle core/model/decide core/model/flight)" = "" ]
    run ! tsort <<<"$(circle core/model/decide core/model/spec)"
    run ! tsort <<<"$(circle a b)"
}

# The kernel's and the plan's vector code is in templates, which a file includes once it has chosen
# their precision and names.
@test "all headers can be included together" {
    cd "$ROOT"
    find core scenarios analysis cli -name '*.h' ! -path 'core/vehicle/kernel/*' \
        ! -path core/autonomy/advance.h -printf '#include "%p"\n' | sort >"$BATS_TEST_TMPDIR/all.c"
    compile_as_built -fsyntax-only -Werror -MF /dev/null "$BATS_TEST_TMPDIR/all.c"
}

@test "no tag is defined twice" {
    cd "$ROOT"
    tags=$(grep -rhoE '(struct|enum|union) uavs_\w+ \{' --include='*.[ch]' core scenarios analysis cli |
        cut -d' ' -f2 | sort)
    contains "$tags" uavs_kind
    [ "$(uniq -d <<<"$tags")" = "" ]
}

@test "the engine and the model know no kind" {
    kinds=$(nm "$BUILD/libuavs.a" | awk '$2 ~ /[DR]/ && $3 ~ /^uavs_.*_kind$/ { print $3 }' | paste -sd'|')
    users=$(users_of "$kinds")
    contains "$users" core/api/registry.c
    run ! grep -E '^core/(engine|model)/' <<<"$users"
}

@test "libxml2, HDF5, SLEEF and GSL each stay in their place" {
    only_in 'xml[A-Z].*' scenarios/
    only_in 'H5.*' core/store/
    only_in 'Sleef_.*' core/base/maths.c
    only_in 'gsl_.*' analysis/
}

@test "what feeds a run uses no function whose bits depend on the CPU" {
    users=$(users_of '(a?(sin|cos|tan)h?|atan2|sincos|exp(2|10|m1)?|log(2|10|1p)?|pow|cbrt|hypot|erfc?|[lt]gamma|fma)[fl]?|Sleef_.*')
    contains "$users" Sleef_cinz_sind1
    run ! grep -vE '^analysis/| Sleef_cinz_' <<<"$users"
}

@test "the library neither prints to the terminal, exits, nor draws unseeded numbers" {
    contains "$(users_of malloc)" core/base/memory.c
    run users_of 'stdout|stderr|(__)?printf(_chk)?|puts|perror|exit|rand|random|drand48|sprintf|strcpy|strcat|system|popen'
    [ "$output" = "" ]
}
