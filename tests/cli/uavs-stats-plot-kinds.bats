#!/usr/bin/env bats
# What each kind of figure draws, against the tables.

load ../support/common
load uavs-stats

setup_file() {
    need_gnuplot
    make_results
    uavs-batch link.xml -n 10 --sweep loss=0.2,0 --sweep air.delay=2ms,4ms,8ms -o grid.h5 >/dev/null
    uavs-batch link.xml -n 40 --set air.delay=3ms -o slower.h5 >/dev/null
    cat >trio.xml <<'XML'
<scenario version="1" name="trio" seed="1">
  <param name="luck" dist="uniform" min="0" max="1"/>
  <clock step="10ms" duration="3s"/>
  <radio id="air" range="1km" rate="1Mbps" delay="2ms" jitter="10ms" loss="10%"/>
  <station id="base" at="0 0 2" radio="air"/>
  <swarm id="trio" count="3" model="x500" radio="air">
    <start at="0 0 0" spacing="10m"/>
    <plan><takeoff height="${1 + 5 * luck}"/></plan>
  </swarm>
  <flow id="up" from="trio" to="base" every="50ms" size="1000B" keep="sender"/>
  <flow id="down" from="base" to="trio" every="50ms" size="100B" keep="receiver"/>
</scenario>
XML
    uavs-batch trio.xml -n 6 -o trio.h5 >/dev/null
}

# draw KIND ARGUMENT...: leaves it.svg, it.gp and it.dat.
draw() {
    uavs-stats plot "$@" --script . -o it.svg
}

# table_of COLUMNS ARGUMENT...: prints these columns of a table, with a figure's digits.
table_of() {
    uavs-stats "${@:2}" --format tsv | awk -F'\t' -v names="$1" '
        NR == 1 { count = split(names, wanted, " "); for (i = 1; i <= NF; i++) place[$i] = i; next }
        { for (i = 1; i <= count; i++) printf "%.9g%s", $place[wanted[i]], i < count ? " " : "\n" }'
}

# same_rows DRAWN TABULATED: fails on a difference, and on no rows.
same_rows() {
    [[ -n $1 ]] && diff <(echo "$1") <(echo "$2")
}

@test "a sweep has the latency table's quantiles, and a band for each" {
    draw sweep "$RESULTS/sweep.h5" --y data --confidence 90%
    block=0
    for q in p50_ms p95_ms p99_ms; do
        same_rows "$(block_of "$block" it.dat)" \
            "$(table_of "loss $q ${q}_lo ${q}_hi" latency "$RESULTS/sweep.h5" --confidence 90%)"
        block=$((block + 1))
    done
    [[ $(grep -c 'using 1:3:4 with filledcurves' it.gp) == 3 ]]
    texts_of it.svg | grep -x 'Latency of data (ms)'
    [[ $(texts_of it.svg | grep '^p[0-9]' | paste -sd' ') == "p50 p95 p99" ]]
    texts_of it.svg | grep -Ex '90% intervals; .*% to (49|50|51)% lost or in flight'
    run -2 draw sweep "$RESULTS/sweep.h5" --y data.p95_ms,good
    contains "$output" "cannot share an axis"
}

@test "--where and --by choose and cut the runs as they do in a table" {
    draw success "$RESULTS/sweep.h5" --where 'loss<0.2' --x luck=0:0.5:1 --by loss
    same_rows "$(block_of 1 it.dat | cut -d' ' -f2-)" \
        "$(table_of 'rate rate_lo rate_hi' success "$RESULTS/sweep.h5" --where loss=0.15 \
            --by luck=0:0.5:1)"
    [[ $(block_of 1 it.dat | cut -d' ' -f1 | paste -sd' ') == "0.25 0.75" ]]
    [[ $(texts_of it.svg | grep -c '^loss = ') == 2 ]]
}

@test "several files are a series each, or one with --pool" {
    files=("a=$RESULTS/link.h5" "b=$RESULTS/other.h5")
    draw sweep "${files[@]}" --y data.mean_ms
    same_rows "$(block_of 0 it.dat | cut -d' ' -f2-)" \
        "$(table_of 'mean_ms mean_ms_lo mean_ms_hi' latency "${files[@]}")"
    draw success "${files[@]}" --pool
    same_rows "$(block_of 0 it.dat | cut -d' ' -f2)" "$(table_of rate success "${files[@]}" --pool)"
}

@test "senders and receivers have the table's figures, and a curve each" {
    draw sweep "$RESULTS/trio.h5" --x sender
    same_rows "$(block_of 0 it.dat | cut -d' ' -f2-)" \
        "$(table_of 'p95_ms p95_ms_lo p95_ms_hi' latency "$RESULTS/trio.h5" --by sender -q)"
    draw cdf "$RESULTS/trio.h5" --by receiver
    same_rows "$(for i in 0 1 2; do block_of $i it.dat | tail -1; done | cut -d' ' -f1)" \
        "$(table_of max_ms latency "$RESULTS/trio.h5" --by receiver -q)"
    texts_of it.svg | grep -x 'Latency of down (ms)'
    run -2 draw cdf "$RESULTS/link.h5" --by sender
    contains "$output" 'keep="sender"'
    run -2 draw sweep "$RESULTS/trio.h5" --by sender --y collisions
    contains "$output" "collisions is not kept by sender"
}

@test "a histogram of uniform latency is level, and holds every delivery" {
    draw histogram "$RESULTS/link.h5"
    texts_of it.svg | grep -x 'Share of deliveries per 0.2 ms'
    shares=$(block_of 0 it.dat | awk 'NR % 2 == 0 && $2 > 0 { print $2 }')
    between "$(awk '{ sum += $1 } END { print sum }' <<<"$shares")" 0.99999 1.00001
    # Chi-squared with 49 degrees of freedom is under 85.4 in 999 samples of 1,000.
    delivered=$(column_of delivered latency "$RESULTS/link.h5")
    between "$(head -50 <<<"$shares" |
        awk -v n="$delivered" '{ sum += n * ($1 - 0.02)^2 / 0.02 } END { print sum }')" 0 85.4
}

@test "a linear axis cuts a long tail short and says so, and a log one does not" {
    uavs-batch "$RESULTS/link.xml" -n 100 --set arrivals=poisson --set gap=20ms -o queue.h5
    slowest=$(printf 'The slowest took %.1f ms' "$(column_of max_ms latency queue.h5)")
    draw histogram queue.h5
    contains "$(texts_of it.svg)" "$slowest"
    between "$(block_of 0 it.dat | awk 'NR % 2 == 0 { sum += $2 } END { print sum }')" 0.995 0.99999
    draw tail queue.h5
    [[ $(texts_of it.svg) != *slowest* ]]
    same_rows "$(block_of 0 it.dat | tail -1 | cut -d' ' -f1)" "$(table_of max_ms latency queue.h5)"
}

@test "a heat map has each cell's value in its place" {
    draw heatmap "$RESULTS/grid.h5" --y data.mean_ms --x air.delay
    same_rows "$(block_of 0 it.dat | cut -d' ' -f3)" \
        "$(table_of 'loss air.delay mean_ms' latency "$RESULTS/grid.h5" | sort -k1,1g -k2,2g |
            cut -d' ' -f3)"
    [[ $(block_of 0 it.dat | cut -d' ' -f1,2 | paste -sd,) == "0 0,1 0,2 0,0 1,1 1,2 1" ]]
    run -2 draw heatmap "$RESULTS/link.h5"
    contains "$output" "needs two parameters"
}

@test "convergence has what a smaller study would have given" {
    uavs-batch "$RESULTS/trio.xml" -n 3 -o fewer.h5
    columns='runs mean_ms mean_ms_lo mean_ms_hi'
    draw convergence "$RESULTS/trio.h5" --y up.mean_ms
    same_rows "$(block_of 0 it.dat | grep '^[36] ')" \
        "$(for file in fewer.h5 "$RESULTS/trio.h5"; do
            table_of "$columns" latency "$file" -q | tail -1
        done)"
    draw convergence "$RESULTS/trio.h5" --y up.mean_ms --by sender
    same_rows "$(block_of 2 it.dat | grep '^3 ')" \
        "$(table_of "$columns" latency fewer.h5 --by sender -q | tail -1)"
}

@test "the forest has compare's changes and verdicts, and is drawn whatever they are" {
    options=("$RESULTS/link.h5" "$RESULTS/slower.h5" --margin data.mean_ms=2%)
    run -1 uavs-stats compare "${options[@]}"
    draw forest "${options[@]}"
    [[ $(block_of 0 it.dat | tail -1) == "2 0 "* ]]
    grep -x '# index 2: "regress"' it.dat
    grep -x '# index 5: "pass"' it.dat
    same_rows "$( (block_of 2 it.dat && block_of 5 it.dat) | cut -d' ' -f2-4)" \
        "$(table_of 'change change_lo change_hi' compare "${options[@]}" -q)"
    run -2 draw forest "$RESULTS/link.h5"
    contains "$output" "two result files"
}

@test "a time series has the trace's columns" {
    draw series "$RESULTS/hop.h5" --y z_m,speed
    trace=$(uavs-stats trace "$RESULTS/hop.h5" --format tsv | awk '$2 == "pair.1"')
    same_rows "$(block_of 1 it.dat)" "$(awk '{ printf "%.9g %.9g\n", $1, $5 }' <<<"$trace")"
    same_rows "$(block_of 3 it.dat)" \
        "$(awk '{ printf "%.9g %.9g\n", $1, sqrt($6 * $6 + $7 * $7 + $8 * $8) }' <<<"$trace")"
    texts_of it.svg | grep -x 'Speed (m/s)'
    run -2 draw series "$RESULTS/hop.h5" --y sped
    contains "$output" 'did you mean "speed'
}

@test "a trace of stations alone has no vehicle to draw" {
    echo '<scenario version="1" name="still"><clock duration="1s"/>
        <station id="mast" at="0 0 2"/></scenario>' | uavs-run - --trace -o still.h5
    run -2 draw tracks still.h5
    contains "$output" "its trace has no vehicle to draw"
}

@test "--where chooses the traced run" {
    uavs-batch "$RESULTS/trio.xml" -n 1 --sweep air.loss=0,0.5 --trace -o traced.h5
    draw tracks traced.h5 --run 1
    mv it.dat wanted.dat
    run -0 draw tracks traced.h5 --where air.loss=0.5
    [[ -z $output ]]
    cmp it.dat wanted.dat
    run -2 draw series traced.h5 --where air.loss=0.5 --run 0
    contains "$output" "--where leaves no traced run"
}

@test "every kind gives the same bytes again, and from its kept script" {
    formats=(pdf png txt)
    count=0
    for figure in cdf:sweep tail:link histogram:link sweep:grid heatmap:grid convergence:link \
        series:hop tracks:hop forest:slower; do
        arguments=(plot "${figure%:*}" "$RESULTS/${figure#*:}.h5")
        [[ $figure != forest:* ]] || arguments+=("$RESULTS/link.h5")
        format=${formats[count++ % 3]}
        uavs-stats "${arguments[@]}" --width single -o "first.$format"
        TZ=EST5 LC_ALL=C uavs-stats "${arguments[@]}" --width single -o "second.$format"
        cmp "first.$format" "second.$format"
        uavs-stats "${arguments[@]}" --width single --script kept -o first.svg
        # In the C locale, gnuplot warns that it has no degree sign.
        run -0 env -C kept LC_ALL=C.UTF-8 gnuplot -d first.gp
        [[ -z $output ]]
        cmp first.svg kept/first.svg
    done
}

@test "without -o the figure is lines of text, no wider than a terminal" {
    uavs-stats plot cdf "$RESULTS/sweep.h5" --title $'`touch ran`\n\e[31m' >text
    [[ $(wc -L <text) -le 80 && -z $(tail -c 1 text) && ! -e ran ]]
    grep '^ *.touch ran.' text
    grep -E '^ +\*\*\* loss = 0 ' text
    grep -F 'Latency of data (ms)' text
    run -1 grep -P '[\x00-\x1f]| $' text
}

@test "--height is the height on paper, if the lettering leaves room" {
    uavs-stats plot cdf "$RESULTS/link.h5" --width double --height 2in -o figure.pdf
    grep -aEq 'MediaBox \[ 0 0 51[89] 14[34] ' figure.pdf
    run -2 uavs-stats plot cdf "$RESULTS/sweep.h5" --height 25mm -o figure.pdf
    contains "$output" "give at least"
}

@test "a file's name stays text on an axis, in a legend and in the kept files" {
    # shellcheck disable=SC2016 # Backquotes that must not run.
    name='`touch ran`%s'$'\nEND\n''system("touch ran")'
    files=("$name=$RESULTS/sweep.h5" "b=$RESULTS/sweep.h5")
    for kind in heatmap sweep histogram; do
        draw "$kind" "${files[@]}" --width 400mm
        gnuplot -d it.gp
        # shellcheck disable=SC2016
        contains "$(texts_of it.svg)" '`touch ran`%s'
    done
    [[ ! -e ran ]]
}
