# Loaded by the tests of uavs-telemetry.

# table HEADER ROW: 300 rows of CSV. ROW is a list of awk expressions of the row's number, i.
table() {
    echo "$1"
    awk -v OFS=, -v OFMT=%.15g -v CONVFMT=%.15g "BEGIN { for (i = 0; i < 300; i++) print $2 }"
}

# info NAME ARGUMENT...: one column of info.
info() {
    uavs-telemetry info --format tsv "${@:2}" | values_of "$1"
}

# last NAME ARGUMENT...: one column of the last row of convert.
last() {
    uavs-telemetry convert "${@:2}" | tr , '\t' | values_of "$1" | tail -n 1
}

# near VALUE EXPECTED TOLERANCE
near() {
    local bounds
    read -ra bounds < <(awk -v x="$2" -v d="$3" 'BEGIN { printf "%.12f %.12f\n", x - d, x + d }')
    between "$1" "${bounds[@]}"
}

# offered_map MESSAGES: the first --map that they print.
offered_map() {
    grep -oE -- '--map [^ ]+' <<<"$1" | sed -n '1s/^--map //p'
}
