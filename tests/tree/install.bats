#!/usr/bin/env bats
# The installation, the tarball and the built manual. scripts/check-install builds from each source.

load ../support/common

make_in_tree() {
    make -s -C "$ROOT" -o all -o man BUILD="${BUILD#"$ROOT"/}" "$@"
}

@test "an installed example works when copied out alone, and uninstall leaves only others' files" {
    places=(DESTDIR="$PWD/a stage" PREFIX=/été)
    top="$PWD/a stage/été"
    (umask 077 && make_in_tree "${places[@]}" install)
    [ "$(find "$top" ! -perm -o=r -o -xtype l)" = "" ]
    grep -q '^\.TH' "$top/share/man/man1/uavs-batch.1"
    grep -q '^\.TH' "$top/share/man/man5/uavs-results.5"
    grep -q '^complete' "$top/share/bash-completion/completions/uavs-run"
    [ -f "$top/share/uavs/python/uavs/node/__init__.py" ]

    cp -r "$top"/share/uavs/examples/{paper,plugin} .
    env -i PATH="$top/bin:/usr/bin:/bin" make -C paper out/latency.tex REPLICATIONS=1
    grep -q toprule paper/out/latency.tex
    env -i PATH="$top/bin:/usr/bin:/bin" make -C plugin out/spring.so

    touch "$top/share/uavs/examples/relay/mine.xml"
    make_in_tree "${places[@]}" uninstall
    [ "$(cd "$top" && find . ! -type d)" = ./share/uavs/examples/relay/mine.xml ]
}

@test "the tarball holds the tracked files, whatever their dates and the umask" {
    command -v git || skip "no git"
    export GIT_CONFIG_GLOBAL=/dev/null GIT_COMMITTER_DATE='2020-01-02 03:04:05Z'
    git init -q one
    (cd "$ROOT" && cp --parents core/base/version.h scripts/package/{dist,release.bash} "$OLDPWD/one")
    git -C one add .
    git -C one -c user.name=test -c user.email=test@example.org commit -qm First
    (umask 077 && git clone -q one "l'été 2")
    touch -d 2001-01-01 one/core/base/version.h one/untracked
    tarball=$(env -C one scripts/package/dist build)
    env -C "l'été 2" TZ=Asia/Tokyo scripts/package/dist build
    cmp "one/$tarball" "l'été 2/$tarball"
    run -0 tar --utc -tvf "one/$tarball"
    [ "${#lines[@]}" = 3 ]
    [[ ${lines[1]} == "-rwxr-xr-x 0/0 "*" 2020-01-02 03:04 $(uavs-run --version | sed 's/-run /-/')/scripts/package/dist" ]]
}

@test "a table is wrapped to fit man's 80 columns, or else becomes a list" {
    command -v man || skip "no man"
    word=abcdefghijklmnopqrstuvwxyz0123456789
    printf '%s\n' '# NAME' '' '| A | B | C |' '|---|---|---|' "| $word | é | $(seq -s' ' 40) |" '' \
        '| D | E |' '|---|---|' "| $word | $word |" |
        lowdown -s -Tman | LC_ALL=C awk -f "$ROOT/scripts/package/fit-tables.awk" >page.7
    LC_ALL=C.UTF-8 MANWIDTH=80 man --warnings -l page.7 >shown 2>warnings
    diff warnings /dev/null
    between "$(LC_ALL=C.UTF-8 wc -L <shown)" 70 80
    grep "│$word │ é │ 1 2 3 " shown
    grep "^ *E: $word" shown
}
