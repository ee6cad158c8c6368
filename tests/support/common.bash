# Loaded by each bats file: puts the built commands on PATH and starts each test in an empty folder.
# shellcheck disable=SC2154 # bats' `run` sets $output and $stderr.

bats_require_minimum_version 1.5.0

ROOT=$(cd "${BASH_SOURCE[0]%/*}/../.." && pwd)
BUILD=${UAVS_BUILD:-$ROOT/build}
SHARED=${UAVS_SHARED:-$ROOT/../shared}
PATH=$BUILD/bin:$PATH

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# need_shared PATH: skips the test unless the shared folder has PATH.
need_shared() {
    [[ -e $SHARED/$1 ]] || skip "no $1 in UAVS_SHARED"
}

# with_uavs OPTIONS COMPILER ARGUMENT...: adds the flags that pkg-config gives for OPTIONS. It puts
# backslashes before the spaces in a path, which xargs understands.
with_uavs() {
    # shellcheck disable=SC2086 # The options are words.
    xargs -a <(pkg-config $1 uavs) "${@:2}"
}

# compile_as_built ARGUMENT...: runs the build's compiler with the build's flags, from the root.
compile_as_built() {
    (cd "$ROOT" && xargs -a <(cat "$BUILD/flags" && printf '"%s"\n' "$@") env)
}

# contains TEXT PART
contains() {
    [[ $1 == *"$2"* ]] || {
        printf 'expected <%s> in:\n%s\n' "$2" "$1"
        return 1
    }
}

# between VALUE LOW HIGH
between() {
    awk -v x="$1" -v low="$2" -v high="$3" \
        'BEGIN { exit !(x ~ /^-?[0-9]/ && x + 0 >= low && x + 0 <= high) }' || {
        echo "<$1> is not from $2 to $3"
        return 1
    }
}

# values_of NAME: prints one column of the TSV table on standard input, without its header.
values_of() {
    awk -F'\t' -v name="$1" '
        NR == 1 { for (i = 1; i <= NF; i++) if ($i == name) at = i; if (!at) exit 1; next }
        { print $at }'
}
