#!/usr/bin/env bats
# shellcheck disable=SC2154 # bats' `run` sets $stderr and $stderr_lines.

load ../support/common
load flight

@test "it prints a summary, also with -q, and stores nothing" {
    run -0 --separate-stderr env -C out uavs-run ../link.xml -q
    contains "$output" "heard"
    [[ -z $stderr ]]
    only_outputs
}

@test "the summary is that of uavs-stats, in any format" {
    for format in table csv json; do
        uavs-run link.xml --format "$format" -o out/a.h5 >printed
        uavs-stats summary out/a.h5 --format "$format" | cmp - printed
    done
}

@test "a file, standard input, a pipe and /dev/stdout all give the same bytes" {
    uavs-run hop.xml --trace -o out/a.h5
    uavs-run --trace -o - <hop.xml | cmp - out/a.h5
    uavs-run - --trace -o /dev/stdout <hop.xml | cmp - out/a.h5
    only_outputs a.h5
}

@test "--rep K is replication K of the batch" {
    uavs-batch link.xml -n 6 --seed 99 --set gap=15ms -o - | uavs-stats runs - --format tsv >batch.tsv
    uavs-run link.xml --rep 4 --seed 99 --set gap=15ms -o - | uavs-stats runs - --format tsv >alone
    [[ $(sed -n 6p batch.tsv) == "$(sed -n 2p alone)" ]]
    [[ $(values_of fingerprint <batch.tsv | sort -u | wc -l) -eq 6 ]]
}

@test "the seed is the scenario's unless --seed is given" {
    uavs-run link.xml -o out/own.h5
    uavs-run link.xml --seed 7 -o - | cmp - out/own.h5
    uavs-run link.xml --seed 18446744073709551615 -o out/other.h5
    [[ $(uavs-stats runs out/own.h5) != "$(uavs-stats runs out/other.h5)" ]]
}

@test "events are always stored, and a trace changes no result" {
    need_h5py
    uavs-run hop.xml -o out/plain.h5
    uavs-run hop.xml --trace -o out/traced.h5
    [[ $(uavs-stats runs out/plain.h5 --format csv) == "$(uavs-stats runs out/traced.h5 --format csv)" ]]
    [[ $(h5 out/plain.h5 "'trace' in f, len(f['events/kind']) > 0") == "False True" ]]
    [[ $(h5 out/traced.h5 "*f['trace/vehicle'].asstr()[:2], *list(f['trace'])[:6]") == \
        "pair.0 pair.1 run t_s vehicle x_m y_m z_m" ]]
    between "$(h5 out/traced.h5 "f['trace/z_m'][-1]")" 4.5 5.5
}

@test "a warning comes before the run, and --strict stops there" {
    run -0 --separate-stderr uavs-run link.xml --trace
    contains "$stderr" "warning: without -o no trace is kept"
    run -2 --separate-stderr uavs-run link.xml --trace --strict
    [[ -z $output ]]
}

@test "every error in the input shows at once" {
    sed -i 's/range="1km"/range="1kg"/' link.xml
    run -2 --separate-stderr uavs-run link.xml --set gapp=1ms --format cvs -o out/a.h5
    contains "$stderr" 'did you mean "gap"'
    contains "$stderr" "link.xml:5: error:"
    contains "$stderr" "csv"
    only_outputs
}

@test "bad usage exits with 2" {
    run -2 uavs-run link.xml hop.xml
    run -2 uavs-run link.xml --rep -1
    run -2 uavs-run link.xml --seed 18446744073709551616
    run -2 uavs-run absent.xml
    contains "$output" "absent.xml: error: cannot read"
}

@test "an output that is an input is refused" {
    echo '<scenario version="1" name="top"><include file="link.xml"/></scenario>' >top.xml
    cp link.xml kept.xml
    ln -s link.xml alias
    for arguments in "link.xml -o ./link.xml" "link.xml -o alias" "top.xml -o link.xml" "-o link.xml"; do
        # shellcheck disable=SC2086
        run -2 uavs-run $arguments <link.xml
        contains "$output" "would replace this input"
    done
    cmp link.xml kept.xml
}

@test "a terminal gets no HDF5, and is not waited on for a scenario" {
    need_terminal
    run -2 on_terminal "uavs-run link.xml -o -"
    contains "$output" "HDF5 is not for a terminal"
    run -2 on_terminal "uavs-run"
    contains "$output" "give a scenario file"
}

@test "a failed write gives one line and leaves the old output" {
    echo old >out/a.h5
    # The first limit stops the journal, and the others the HDF5 file.
    for case in "4 hop.xml --trace" "4 link.xml" "12 link.xml"; do
        read -r kibibytes arguments <<<"$case"
        run -2 bash -c "ulimit -f $kibibytes; uavs-run $arguments -o out/a.h5"
        [[ $output == "out/a.h5: error: cannot write it: File too large; nothing was replaced" ]]
    done
    [[ $(<out/a.h5) == old ]]
    only_outputs a.h5
}

@test "a folder that is missing, or a device that is full, is an error" {
    run -2 uavs-run link.xml -o absent/a.h5
    [[ $output == "absent/a.h5: error: cannot write it: No such file or directory" ]]
    run -2 env TMPDIR=absent uavs-run link.xml
    contains "$output" "TMPDIR"
    run -2 bash -c "uavs-run link.xml -o - >/dev/full"
    contains "$output" "No space left on device"
    only_outputs
}

@test "a file that is newer, foreign or inconsistent gets one line" {
    need_h5py
    uavs-run link.xml -o good.h5
    /usr/bin/python3 - <<'PYTHON'
import h5py, shutil

def edited(name):
    return h5py.File(shutil.copy("good.h5", name + ".h5"), "r+")

with edited("newer") as f:
    f.attrs["format_version"] = 2
with h5py.File("foreign.h5", "w") as f:
    f["runs/x"] = [1]
with edited("run") as f:
    f["runs/run"][0] = 1
with edited("offset") as f:
    f["latency/data/offset"][1] += 1
with edited("bin") as f:
    f["latency/data/bin"][0] = 65535
with edited("uneven") as f:
    f["runs/extra"] = [1, 2]
with edited("linked") as f:
    del f["runs/gap"]
    f["runs/gap"] = h5py.ExternalLink("good.h5", "/runs/gap")
PYTHON
    for case in "newer upgrade uavs" "foreign not a result file" "run at /runs/run" \
        "offset at /latency/data" "bin at /latency/data" "uneven at /runs/extra" \
        "linked at /runs/gap"; do
        read -r name words <<<"$case"
        run -2 --separate-stderr uavs-stats latency "$name.h5"
        contains "$stderr" "$words"
        [[ ${#stderr_lines[@]} -eq 1 ]]
    done
}
