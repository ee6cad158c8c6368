#!/usr/bin/env bats
# shellcheck disable=SC2154 # bats' `run` sets $stderr.

load ../support/common
load uavs-stats
load uavs-stats-report

setup_file() {
    make_results
}

headings() {
    page_texts "$1" "" h2 | paste -sd,
}

# Prints a Markdown table's cells as page_texts prints a page's.
cells() {
    sed -nE '2d; /^\|/ { s/\\(.)/\1/g; s/^\| *| *\|$//g; s/ *\| */\t/g; s/\t+$//; p }'
}

@test "the tables are those of the subcommands, under the same options" {
    options=(--confidence 80% --where 'loss>0')
    latency=(--quantiles 0.25 --deadline 15ms)
    uavs-stats report "$RESULTS/sweep.h5" "${options[@]}" "${latency[@]}" -o page.html
    for table in success metrics "latency ${latency[*]}"; do
        read -ra words <<<"$table"
        uavs-stats "${words[@]}" "$RESULTS/sweep.h5" "${options[@]}" --format md | cells >expected
        (($(wc -l <expected) >= 3))
        diff expected <(page_texts page.html "${words[0]}" tr | sed 's/–//g; s/\t*$//')
    done
    contains "$(page_texts page.html "" .note)" "Only runs with loss>0 count."
    contains "$(page_texts page.html "" .note)" "80% confidence"
}

@test "a page has the sections that its files have something for" {
    need_gnuplot
    uavs-stats report "$RESULTS/sweep.h5" -o study.html
    [[ $(headings study.html) == "Success,Latency,Metrics,Figures,Failed runs,Provenance" ]]
    uavs-stats report - -o - <"$RESULTS/hop.h5" >flight.html
    [[ $(headings flight.html) == Replay,Metrics,Figures,Provenance ]]
    [[ $(page_texts flight.html "" a | paste -sd,) == "$(headings flight.html)" ]]
}

@test "the figures are those of plot, and share no id" {
    need_gnuplot
    uavs-stats report "$RESULTS/sweep.h5" -o page.html
    for kind in success cdf tail; do
        uavs-stats plot "$kind" "$RESULTS/sweep.h5" -o -
    done >figures.svg
    contains "$(page_texts page.html figures text)" "Success rate of good"
    diff <(page_texts figures.svg "" text) <(page_texts page.html figures text)
    diff <(grep -o " d='[^']*" figures.svg) <(grep -o " d='[^']*" page.html)
    grep -oE " id=['\"][^'\"]*" page.html | cut -c6- | sort >ids
    [[ $(uniq -d ids) == "" ]]
    grep -oE "(href=['\"]|url\()#[^'\")]*" page.html | cut -d'#' -f2 | sort -u >references
    [[ -s references && $(comm -23 references ids) == "" ]]
}

@test "the provenance has the release, seed, settings, sweep and scenario" {
    uavs-batch "$RESULTS/link.xml" -n 3 --seed 77 --set gap=40ms --sweep loss=0,0.5 -o one.h5
    uavs-stats report before=one.h5 after="$RESULTS/link.h5" -o page.html
    [[ $(page_texts page.html provenance h3 | paste -sd,) == before,after ]]
    paste <(page_texts page.html provenance dt) <(page_texts page.html provenance dd) >facts
    version=$(uavs-stats --version | awk 'NR == 1 { print $NF }')
    for fact in File:one.h5 Seed:77 Seed:1 "Flown by:uavs $version" "Set:gap = 40ms" \
        "Swept:loss = 0, 0.5" "Replications:3, from number 0"; do
        grep -xF "${fact/:/$'\t'}" facts
    done
    diff <(cat "$RESULTS/link.xml" "$RESULTS/link.xml") <(page_texts page.html provenance pre)
}

@test "each run that missed a criterion has a command, which repeats that run" {
    name="it's \$(touch ran) <b>.h5"
    uavs-batch "$RESULTS/link.xml" -n 12 --set loss=0.15 -o "$name"
    uavs-stats report "$name" -o page.html
    uavs-stats runs "$name" --format tsv >runs.tsv
    paste <(values_of run <runs.tsv) <(values_of good <runs.tsv) \
        <(values_of data.mean_ms <runs.tsv) | awk '$2 == 0 { print $1, $3 }' >missed
    between "$(wc -l <missed)" 2 10
    page_texts page.html failures .command | while read -r command; do
        sh -c "$command --trace -o again.h5" >/dev/null
        echo "$(column_of run runs again.h5) $(column_of data.mean_ms runs again.h5)"
    done | diff missed -
    [[ ! -e ran ]]
}

@test "runs that did not finish are listed, exit 3, and fail again by their commands" {
    cat >holed.xml <<'XML'
<scenario version="1" name="holed" seed="1">
  <param name="draw" dist="uniform" min="0" max="1"/>
  <param name="root" value="${sqrt((draw - 0.4) * (draw - 0.6))}"/>
  <clock step="10ms" duration="10ms"/>
</scenario>
XML
    run -3 uavs-batch holed.xml -n 20 -o holed.h5
    run -3 uavs-stats report holed.h5 -o page.html
    contains "$(page_texts page.html "" .alert)" "The study is incomplete"
    page_texts page.html failures tr | tail -n +2 >failed
    between "$(wc -l <failed)" 1 19
    (($(wc -l <failed) + $(column_of draw runs holed.h5 --allow-incomplete -q | wc -w) == 20))
    while IFS=$'\t' read -r _ _ message command; do
        run ! sh -c "$command"
        contains "$output" "${message##*: }"
    done <failed
    uavs-stats report holed.h5 --allow-incomplete -o allowed.html
    cmp page.html allowed.html
}

@test "a failed future can be watched by following the page's advice" {
    cat >fork.xml <<'XML'
<scenario version="1" name="fork" seed="1">
  <clock step="20ms" duration="12s"/>
  <swarm id="one" model="x500"><plan><takeoff height="3m"/><goto at="90 0 3"/></plan></swarm>
  <branch id="stay"><plan for="one"><hold/></plan></branch>
  <success id="far"><require metric="one.distance_m" min="20"/></success>
  <decision horizon="10s" futures="3" success="far" threshold="0.5"/>
</scenario>
XML
    uavs-run fork.xml --fork-at 2s -o fork.h5 >/dev/null
    uavs-stats report fork.h5 -o page.html
    contains "$(page_texts page.html failures .note)" "give the report --run"
    IFS=$'\t' read -r number which _ command < <(page_texts page.html failures tr | tail -1)
    contains "$which" "stay at 2 s, future 2"
    run -0 sh -c "$command --trace -o again.h5"
    [[ $output =~ run\ $number\ is\ run\ ([0-9]+) ]] && number=${BASH_REMATCH[1]}
    uavs-stats report again.h5 --run "$number" -o again.html
    contains "$(page_texts again.html replay .scene)" "($which); criteria missed: far"
}

@test "long lists are cut, and the page says so" {
    uavs-batch "$RESULTS/link.xml" -n 2 --sweep loss=0.4:0.99:0.01 -o wide.h5
    uavs-stats report wide.h5 -o page.html
    (($(page_texts page.html failures .command | wc -l) == 100))
    contains "$(page_texts page.html failures .note)" "the first 100 of 120"
    (($(page_texts page.html metrics tr | wc -l) == 1 + 500))
    contains "$(page_texts page.html metrics .note)" 500

    sed 's/count="2"/count="500"/; s/duration="20s"/duration="1s"/' "$RESULTS/hop.xml" >crowd.xml
    uavs-run crowd.xml --trace -o - | uavs-stats report - -o crowd.html
    page_texts crowd.html replay .scene | /usr/bin/python3 -c 'import json, sys
scene = json.load(sys.stdin)
assert len(scene["actors"]) == 400 and "400 of 500 vehicles" in scene["omissions"]'
}

@test "the page refers to nothing outside itself" {
    uavs-stats report "$RESULTS/hop.h5" -o page.html
    contains "$(<page.html)" "default-src 'none'"
    sed -E 's/xmlns(:xlink)?="[^"]*"//g; s/href="data:,"//' page.html >rest
    run -1 grep -E "[a-z]+://|src=|@import|href=['\"][^#]|url\([^#]" rest
}

@test "the same files give the same bytes, in another folder, zone and locale" {
    mkdir here there
    for folder in here there; do
        cp "$RESULTS"/{hop,sweep}.h5 "$folder"
    done
    for name in hop sweep; do
        (cd here && LC_ALL=C uavs-stats report "$name.h5" -o page.html)
        (cd there && TZ=EST5 LC_ALL=C.UTF-8 uavs-stats report "$name.h5" -o - >page.html)
        cmp here/page.html there/page.html
    done
}

@test "titles and names stay text" {
    write_hostile
    uavs-stats report hostile.h5 -o named.html
    uavs-stats report hostile.h5 --title "A $HOSTILE" -o titled.html
    [[ $(page_texts named.html "" h1) == "$HOSTILE" ]]
    [[ $(page_texts titled.html "" h1) == "A $HOSTILE" ]]
    [[ $(page_texts named.html provenance pre) == "$(<hostile.xml)" ]]
    vehicle=$(uavs-stats twin hostile.h5 --format tsv | values_of vehicle | head -1)
    contains "$vehicle" "</script><img"
    [[ $(page_texts named.html twin td | head -1) == "$vehicle" ]]
    run -1 grep -i '<img' named.html titled.html
    [[ ! -e ran ]]
}

@test "without gnuplot the page lacks only its figures, and the package is named" {
    mkdir tools
    ln -s "$(command -v uavs-stats)" tools
    run -0 env PATH="$PWD/tools" uavs-stats report "$RESULTS/sweep.h5" -o bare.html
    [[ ${#lines[@]} == 1 ]]
    contains "$output" gnuplot-nox
    contains "$(page_texts bare.html figures .alert)" gnuplot-nox
    uavs-stats report "$RESULTS/sweep.h5" -o full.html
    diff <(sed '/<section id="figures">/,/<\/section>/d' bare.html) \
        <(sed '/<section id="figures">/,/<\/section>/d' full.html)
}

@test "a truncated, foreign or newer file gets one line and exit 2, and leaves the old page" {
    need_scipy
    head -c 5000 "$RESULTS/link.h5" >truncated.h5
    cp "$RESULTS/link.h5" newer.h5
    /usr/bin/python3 -c 'import h5py
with h5py.File("newer.h5", "r+") as newer, h5py.File("foreign.h5", "w") as foreign:
    newer.attrs["format_version"] = 99
    foreign["x"] = [1]'
    echo old >page.html
    for case in "truncated:is truncated" "foreign:not a result file" "newer:upgrade uavs" \
        "absent:No such file"; do
        run -2 uavs-stats report "$RESULTS/link.h5" "${case%:*}.h5" -o page.html
        contains "$output" "${case%:*}.h5"
        contains "$output" "${case#*:}"
        [[ ${#lines[@]} == 1 && $(<page.html) == old && $(echo page*) == page.html ]]
    done
}

@test "a missing -o, and a --run without a trace, say what to do" {
    run -2 uavs-stats report "$RESULTS/link.h5"
    contains "$output" "give -o PAGE.html"
    run -2 uavs-stats report "$RESULTS/link.h5" --run 3 -o page.html
    contains "$output" "--rerun RESULTS --run 3 --trace"
    run -2 uavs-stats report "$RESULTS/hop.h5" --run 0,1,2,3,4,5,6,7,8 -o page.html
    contains "$output" "from 1 to 8 runs"
    [[ ! -e page.html ]]
}

@test "a scenario in UTF-16 is shown as its text" {
    text='<scenario name="é"><clock duration="1s"/><swarm id="s" model="x500"/></scenario>'
    iconv -f UTF-8 -t UTF-16 <<<"$text" >wide.xml
    uavs-run wide.xml -o wide.h5
    uavs-stats report wide.h5 -o wide.html
    [[ $(page_texts wide.html provenance pre) == "$text" ]]
}
