#!/usr/bin/env bats
# --design and <study design>.

load ../support/common

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    cat >s.xml <<'XML'
<scenario version="1" name="s" seed="7">
  <param name="loss" dist="uniform" min="0" max="1"/>
  <param name="b" dist="uniform" min="0" max="1"/>
  <param name="gap" value="20ms"/>
  <param name="label" value="none"/>
  <clock step="50ms" duration="1s"/>
  <radio id="air" rate="1Mbps" loss="${loss / 2}"/>
  <station id="source" radio="air"/>
  <station id="sink" at="10 0 0" radio="air"/>
  <flow id="data" from="source" to="sink" every="${gap}" arrivals="poisson" size="100B"/>
</scenario>
XML
    printf 'loss,gap [ms],label\n0.1,10,7\n20%%,0.03s,"a, b"\n0.3,40,7\n' >points.csv
}

runs_of() {
    "$@" -o - | uavs-stats runs - --format tsv
}

# strata COLUMN COUNT: how many of so many equal parts of 0 to 1 the table's column reaches.
strata() {
    values_of "$1" | awk -v count="$2" '{ print int($1 * count) }' | sort -u | wc -l
}

with_study() {
    sed "s|</scenario>|$1\n&|" s.xml
}

@test "lhs and sobol put one point in each stratum, which chance does not" {
    for design in lhs:100 sobol:128; do
        count=${design#*:}
        runs_of uavs-batch s.xml --design "${design%:*}" -n "$count" >table
        [[ $(strata loss "$count" <table) -eq $count && $(strata b "$count" <table) -eq $count ]]
        [[ $(values_of loss <table) != "$(values_of b <table)" ]]
    done
    between "$(runs_of uavs-batch s.xml -n 100 | strata loss 100)" 50 75
}

@test "saltelli varies one factor at a time, with the same luck" {
    runs_of uavs-batch s.xml --design saltelli -n 3 >table
    [[ $(wc -l <table) -eq 13 ]]
    mapfile -t -s 4 b < <(values_of b <table)
    mapfile -t -s 4 loss < <(values_of loss <table)
    mapfile -t -s 4 print < <(values_of fingerprint <table)
    [[ ${b[0]} == "${b[2]}" && ${b[1]} == "${b[3]}" && ${b[0]} != "${b[3]}" ]]
    [[ ${loss[0]} == "${loss[1]}" && ${loss[2]} == "${loss[3]}" && ${loss[0]} != "${loss[3]}" ]]
    [[ ${print[0]} == "${print[1]}" && ${print[2]} != "${print[3]}" ]]
}

@test "a larger -n renumbers nothing, and the order of the parameters changes nothing" {
    sed '2{h;d};3G' s.xml >swapped.xml
    for design in sobol saltelli; do
        runs_of uavs-batch s.xml --design $design -n 5 | values_of fingerprint >few
        runs_of uavs-batch swapped.xml --design $design -n 9 | values_of fingerprint |
            head -n "$(wc -l <few)" | cmp few -
    done
}

@test "a file's rows are flown in turn, with units, and a mixed column is text" {
    runs_of uavs-batch s.xml --design points.csv >table
    [[ $(values_of loss <table | paste -sd' ') == "0.1 0.2 0.3" ]]
    [[ $(values_of gap <table | paste -sd' ') == "0.01 0.03 0.04" ]]
    [[ $(values_of label <table | paste -sd'|') == "7|a, b|7" ]]
    uavs-run s.xml --design points.csv -o - | uavs-stats runs - --format json | grep '"label": *"7"'
    runs_of uavs-batch s.xml --design points.csv -n 6 --set gap=1s >table
    [[ $(values_of loss <table | paste -sd' ') == "0.1 0.2 0.3 0.1 0.2 0.3" ]]
    [[ $(values_of gap <table | uniq) == 1 ]]
    run -2 uavs-batch s.xml --design points.csv -n 4 --strict
    contains "$output" "make -n a multiple of 3"
}

@test "a spreadsheet's export of the points gives the same runs" {
    printf '\xef\xbb\xbfMy points;;\r\n\r\n;Loss;gap (ms);label\r\n1;0,1;10;7\r\n2;20%%;30;a, b\r\n3;0,3;40;7' >other.csv
    runs_of uavs-batch s.xml --design points.csv | cmp - <(runs_of uavs-batch s.xml --design other.csv)
}

@test "notes and comments among the points are passed over" {
    printf 'label,remark,b\n#1,first,0.5\n# one more,,0.6\n#2,,0.7\n' >noted.csv
    runs_of uavs-batch s.xml --design noted.csv >table 2>messages
    [[ $(values_of b <table | paste -sd' ') == "0.5 0.7" ]]
    contains "$(<messages)" 'noted.csv:1: warning: the column "remark" is no <param>'
}

@test "bad points are refused, with their line" {
    refused() {
        printf '%b' "$1" >bad.csv
        run -2 uavs-batch s.xml --design bad.csv
        contains "$output" "$2"
    }
    refused '' "it is empty"
    refused 'loss\n' "no rows below its header"
    refused 'los,b\n1,1\n' 'bad.csv:1: error: the column "los" is no <param>'
    refused 'b,air.rate\n1,1\n' "give the attribute a <param>"
    refused '0.1,0.2\n0.3,0.4\n' "it begins with numbers"
    refused 'this,that\n1,1\n' "no column is named after a <param>"
    refused 'b,b\n1,1\n' "b has two columns"
    refused 'loss,b\n1,1\n1,\n' "bad.csv:3: error: the row has no b"
    refused 'loss,b\n0,1,1\n' "bad.csv:2: error: the row has more cells"
    refused 'loss,b\n0,1,,\n0,1,,1\n' "bad.csv:3: error: the row has more cells"
    refused 'loss\n1\nn/a\n' 'bad.csv:3: error: loss is "n/a"'
    refused 'gap\n1s\n2m\n' "bad.csv:3: error: gap is \"2m\", which has the wrong kind of unit"
    refused 'gap [fortnight]\n1\n' "unknown unit"
    refused 'gap;b\n1,000;1\n' "may mark decimals or thousands"
    refused 'loss\n1\n3\n1\n' "with the point on line 3 of the design"
    run -2 uavs-batch s.xml --design points.csv -o points.csv
    contains "$output" "would replace this input"
}

@test "other mistakes are refused" {
    run -2 uavs-batch s.xml --design sobel
    contains "$output" 'did you mean "sobol"?'
    run -2 uavs-run s.xml --design lhs -n 10 --rep 10
    contains "$output" "10 points has no replication 10"
    run -2 uavs-batch s.xml --sweep study.design=lhs,sobol
    contains "$output" "cannot sweep the design"
    run -2 uavs-batch s.xml --design saltelli -n 4000000000
    contains "$output" "16000000000 replications"
    with_study '<study design="gone.csv"/>' >study.xml
    run -1 uavs-scenario validate study.xml
    contains "$output" "study.xml:11: error"
    uavs-scenario validate study.xml --design points.csv
}

@test "<study design> is the option, and its file is beside the scenario" {
    mkdir folder
    mv points.csv folder
    for design in lhs saltelli points.csv; do
        with_study "<study replications='6' design='$design'/>" >folder/study.xml
        runs_of uavs-batch folder/study.xml >table
        (cd folder && runs_of uavs-batch ../s.xml -n 6 --design $design) | cmp table -
        runs_of uavs-run folder/study.xml --rep 4 | tail -n 1 | grep -qFxf - table
    done
    runs_of uavs-batch folder/study.xml --design random | cmp - <(runs_of uavs-batch s.xml -n 6)
}

@test "any run repeats from its number, from the result file alone, and from a snapshot" {
    for design in lhs sobol saltelli points.csv; do
        options=(--design "$design" -n 6)
        uavs-batch s.xml "${options[@]}" --sweep b=0,1 -o "$design.h5"
        wanted=$(uavs-stats runs "$design.h5" --run 9 --format tsv | values_of fingerprint)
        runs_of uavs-run s.xml "${options[@]}" --set b=1 --rep 4 --fork-at 800ms --futures 1 \
            --snapshot-at 500ms --snapshot "$design.snap" | values_of fingerprint >"$design.prints"
        [[ $(head -n 1 "$design.prints") == "$wanted" ]]
    done
    rm points.csv
    for design in lhs sobol saltelli points.csv; do
        uavs-stats verify "$design.h5"
        uavs-run --rerun "$design.h5" --run 9 -o again.h5
        uavs-stats verify again.h5
        for scenario in "" s.xml; do
            runs_of uavs-run $scenario --from "$design.snap" --fork-at 800ms --futures 1 |
                values_of fingerprint | cmp "$design.prints" -
        done
    done
}

@test "the printed command repeats a failed run" {
    # shellcheck disable=SC2016 # The expression is the scenario's.
    hole='<param name="root" value="${sqrt((b - 0.4) * (b - 0.6))}"/>'
    printf 'b\n0\n0.5\n1\n' >'my points.csv'
    for design in random lhs sobol saltelli 'my points.csv'; do
        printf '<scenario version="1" seed="3"><param name="b" dist="uniform" min="0" max="1"/>%s
            <clock duration="10ms"/><study design="sobol"/></scenario>' "$hole" >holed.xml
        run -3 uavs-batch holed.xml --design "$design" -n 12
        command=$(sed -n 's/.*to repeat it: //p' <<<"$output" | tail -n 1)
        run -2 eval "$command"
        contains "$output" sqrt
        contains "$command" "$design"
    done
}

@test "jobs, shards and a resumed extension give the same bytes" {
    for design in lhs saltelli points.csv; do
        batch=(uavs-batch s.xml --design "$design" -q)
        "${batch[@]}" -n 9 -j1 -o whole.h5
        for shard in 0 1; do "${batch[@]}" -n 9 -j2 --shard $shard/2 -o part$shard.h5; done
        uavs-batch merge part1.h5 part0.h5 -o merged.h5
        cmp whole.h5 merged.h5
        "${batch[@]}" -n 3 -o grown.h5
        if [[ $design == lhs ]]; then
            run -2 "${batch[@]}" -n 9 --resume -o grown.h5
            contains "$output" "Latin hypercube"
        else
            "${batch[@]}" -n 9 --resume -o grown.h5
            cmp whole.h5 grown.h5
        fi
    done
}

@test "a base point counts as one in an interval" {
    uavs-batch s.xml --design saltelli -n 30 -o s.h5
    # Student's t for 29 degrees of freedom is 2.04523.
    half=$(uavs-stats runs s.h5 --format tsv | values_of data.delivered | awk '
        { point += $1 / 4 } NR % 4 == 0 { sum += point; squares += point ^ 2; point = 0 }
        END { print 2.04523 * sqrt((squares - sum ^ 2 / 30) / 29 / 30) }')
    uavs-stats metrics s.h5 --format tsv | grep -E '^(metric|data.delivered)\s' >row
    between "$(awk -v half="$half" "BEGIN { print ($(values_of mean_hi <row) - $(values_of mean <row)) / half }")" 0.9999 1.0001
    uavs-batch s.xml --design saltelli -n 1 -o - | uavs-stats metrics - --format tsv >lone
    [[ -z $(values_of mean_lo <lone | tr -d '\n') ]]
}

@test "compare pairs the runs of one design, and of no two" {
    uavs-batch s.xml --design saltelli -n 30 -o base.h5
    uavs-batch s.xml --design saltelli -n 40 --set air.delay=1ms -o new.h5
    uavs-batch s.xml --design sobol -n 120 -o sobol.h5
    run -1 uavs-stats compare base.h5 new.h5 --margin data.mean_ms=5%
    contains "$output" "paired by replication, over the 30 in both"
    run uavs-stats compare base.h5 sobol.h5 --margin data.mean_ms=5%
    contains "$output" "unpaired, as the designs differ"
}
