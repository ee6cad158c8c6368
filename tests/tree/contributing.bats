#!/usr/bin/env bats
# CONTRIBUTING.md: its map, and its walk-through, followed to the letter.

load ../support/common

# block LANGUAGE: the walk-through's code in that language.
block() {
    sed -n '/^## Adding a module kind/,$p' "$ROOT/CONTRIBUTING.md" |
        sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/{/^\`/!p}"
}

@test "the map has each folder of the library" {
    cd "$ROOT"
    for folder in core/*/; do
        grep -F "| \`${folder%/}\` |" CONTRIBUTING.md
    done
}

@test "the walk-through's kind compiles, is described, and flies as its formula says" {
    mkdir vehicle
    block c >smoother.c
    block xml >smooth.xml
    sed '$i extern const struct uavs_kind uavs_smoother_kind;' "$ROOT/core/vehicle/vocabulary.h" \
        >vehicle/vocabulary.h
    sed '/ kinds\[\] = {/a \&uavs_smoother_kind,' "$ROOT/core/api/registry.c" >registry.c
    for file in smoother registry; do
        compile_as_built -Werror -c "$PWD/$file.c" -o "$PWD/$file.o"
    done
    read -ra packages < <(sed -n 's/^PACKAGES := //p' "$ROOT/Makefile")
    read -ra libraries < <(pkg-config --libs "${packages[@]}")
    for command in uavs-run uavs-scenario; do
        compile_as_built -s "$PWD/smoother.o" "$PWD/registry.o" "$BUILD/obj/cli/$command.o" \
            "$BUILD/libcli.a" "$BUILD/libuavs.a" "${libraries[@]}" -lm -ldl -o "$PWD/$command"
    done

    contains "$(./uavs-scenario describe smoother)" "the time constant"
    ./uavs-run smooth.xml -q --trace -o smooth.h5
    last=$(uavs-stats trace smooth.h5 --format tsv | sed -n '1p;$p')
    between "$(values_of t_s <<<"$last")" 4 4
    between "$(values_of calm.out_x_m <<<"$last")" 8.64664 8.64665
}
