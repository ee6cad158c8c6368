#!/usr/bin/env bats
# What the first release stored, in this one. Each test must stay true when a model is corrected:
# stored values are compared exactly, and what is flown again only with answers that any sound
# model gives. The bits must be the same for as long as the release is the one that wrote the files.

load ../support/common

setup_file() {
    cp -R "$BATS_TEST_DIRNAME/release-1/." "$BATS_FILE_TMPDIR"
    xz -d "$BATS_FILE_TMPDIR"/*.xz
}

setup() {
    cd "$BATS_TEST_TMPDIR" && cp -R "$BATS_FILE_TMPDIR/." .
}

is_first_release() {
    [[ $(uavs-run --version) == "uavs-run 0.1.0" ]]
}

# python ARGUMENT... <PROGRAM
python() {
    /usr/bin/python3 -c 'import h5py' 2>/dev/null || skip "no h5py"
    PYTHONPATH=$ROOT/scripts/python /usr/bin/python3 -B - "$@"
}

# set_attribute FILE NAME VALUE
set_attribute() {
    python "$@" <<'PYTHON'
import h5py, numpy, sys
with h5py.File(sys.argv[1], "r+") as file:
    name, value = sys.argv[2:]
    file.attrs[name] = int(value) if value.isdigit() else numpy.bytes_(value)
PYTHON
}

# has_columns_of OLD.csv NEW.csv [PATTERN]: NEW has the same rows in each of OLD's columns, but for
# those that match. It may have more columns, anywhere.
has_columns_of() {
    /usr/bin/python3 - "$@" <<'PYTHON'
import csv, re, sys
old, new = (list(csv.DictReader(open(path))) for path in sys.argv[1:3])
assert 0 < len(old) == len(new)
for was, now in zip(old, new):
    for name in was:
        assert re.search((sys.argv[3:] or ["^$"])[0], name) or now[name] == was[name], (name, was, now)
PYTHON
}

# The sortie's known answers, from the arguments of uavs-run.
flies_the_sortie() {
    uavs-run "$@" -o sortie.h5
    uavs-stats runs sortie.h5 --format tsv >rows
    [[ $(values_of delivered <rows) -eq 1 ]]
    between "$(values_of courier.distance_m <rows)" 38 43 # 20 m out, and back
    [[ $(values_of tick.sent <rows) -eq 48 ]]             # twice a second for 24 s
    between "$(values_of tick.mean_ms <rows)" 30 30.001   # 20 ms, and 1000 bits at 100 kbit/s
    [[ $(values_of clerk.count <rows) -eq 48 ]]           # the script adds 2 each second
    between "$(values_of pupil.return <rows)" 9 11        # the policy flies 10 m east
    [[ $(values_of team.orders <rows) -eq 2 && $(values_of walker.delay_s <rows) == 2 ]]
    if is_first_release; then
        uavs-stats runs sortie.h5 -o runs.csv
        has_columns_of sortie.csv runs.csv '^loss$'
    fi
}

# refused_by_name FILE COMMAND...
refused_by_name() {
    run -2 "${@:2}"
    [[ ${#lines[@]} -eq 1 && $output == *"$1"*": error: its format, version 9, is newer than the "[1-8]* ]]
    contains "$output" "that uavs $(uavs-run --version | cut -d' ' -f2) reads; upgrade uavs"
}

@test "results give the tables that they gave, but for intervals and quantiles, which are estimates" {
    for table in tables/*.csv; do
        IFS=/-. read -r _ results name _ <<<"$table"
        uavs-stats "$name" "$results.h5" -o new.csv
        has_columns_of "$table" new.csv '_(lo|hi)$|^p[0-9]+_ms$'
    done
    uavs-stats latency sweep.h5 --by sender --where loss=0 --format tsv >senders
    [[ $(values_of sent <senders | paste -sd' ') == "500 500" ]]
    between "$(values_of p95_ms <senders | head -1)" 29.9 30.2
}

@test "results are reported, converted and gated" {
    uavs-stats report sweep.h5 forks.h5 twin.h5 -o page.html
    contains "$(<page.html)" timely
    uavs-telemetry convert forks.h5 -o track.csv
    has_columns_of tables/forks-trace.csv track.csv
    uavs-batch link.xml -n 5 --sweep loss=0,0.2 -o new.h5
    uavs-stats compare sweep.h5 new.h5 --margin data.mean_ms=1ms
}

@test "the Python package reads them" {
    /usr/bin/python3 -c 'import pandas' 2>/dev/null || skip "no pandas"
    python <<'PYTHON'
import pandas
from uavs import results
old = pandas.read_csv("tables/sweep-runs.csv", float_precision="round_trip")
for name in "gap", "data.lost", "data.mean_ms", "fingerprint":
    assert list(results.read("sweep.h5")[name]) == list(old[name])
PYTHON
}

@test "results fly again: they match, or the release is named as the cause" {
    for results in sweep.h5 forks.h5 twin.h5; do
        for command in "uavs-stats verify -n 3" "uavs-run --run 0 --rerun"; do
            # shellcheck disable=SC2086 # A command and its options.
            run $command $results
            echo "$output"
            if [[ $status -ne 0 ]]; then
                echo "A change of any bit needs a new UAVS_VERSION."
                [[ $status -eq 1 && $output != *"rerun failed"* ]]
                contains "$output" "the release differs: uavs 0.1.0 wrote it"
            fi
        done
    done
}

@test "between releases, the values are compared and the fingerprint is not" {
    uavs-run link.xml -o other.h5
    python <<<'import h5py; h5py.File("other.h5", "r+")["runs/fingerprint"][0] = b"0" * 16'
    run -1 uavs-stats verify other.h5
    set_attribute other.h5 uavs_version 0.0.1
    uavs-stats verify other.h5
    run -0 uavs-run --rerun other.h5
    contains "$output" "has the values that uavs 0.0.1 stored"
}

@test "--resume says that it keeps no run of another release" {
    uavs-batch link.xml -n 2 -o other.h5
    python <<'PYTHON'
import h5py, numpy
with h5py.File("other.h5", "r+") as file:
    file.attrs["identity"] = numpy.bytes_(b"version: 0.0.1\n" + file.attrs["identity"].split(b"\n", 1)[1])
PYTHON
    run -0 uavs-batch link.xml -n 3 --resume -o other.h5
    contains "$output" "its version is 0.0.1, and this batch's is"
}

@test "the scenario flies" {
    flies_the_sortie sortie.xml --set loss=2%
}

@test "the package flies, without its files" {
    rm ./*.xml ./*.obj ./*.json ./*.waypoints
    run uavs-scenario validate sortie.tar.gz
    [[ $output != *libarchive* ]] || skip "no libarchive"
    flies_the_sortie sortie.tar.gz --set loss=2%
}

@test "the snapshot goes on, and says so if it is from another release" {
    rm ./*.xml
    flies_the_sortie --from snapshot.h5
    set_attribute snapshot.h5 uavs_version 0.0.1
    run -0 uavs-run --from snapshot.h5
    contains "$output" "uavs 0.0.1 took snapshot.h5"
}

@test "the scenario of every element is valid" {
    if is_first_release; then
        for element in $(uavs-scenario schema | sed -nE 's/.*<xs:element name="([a-z-]+)".*/\1/p'); do
            grep -qE "<${element}[ />]" every.xml sortie.xml loaded.xml
        done
    fi
    run uavs-scenario validate every.xml
    [[ $output != *libopenh264* && $output != *libzmq* ]] || skip "no OpenH264 or ZeroMQ"
    [[ $status -eq 0 ]]
}

@test "a saved airframe flies" {
    sed 's/model="x500"/model="fitted-1"/; s|<clock|<include file="airframe.xml"/>&|' hop.xml >fitted.xml
    uavs-run fitted.xml -o - | uavs-stats runs - --format tsv >rows
    [[ $(values_of scout.completed <rows) == 1 ]]
    between "$(values_of scout.distance_m <rows)" 29 32
}

@test "a converted log and a live recording replay" {
    for log in hop.tlog live.tlog; do
        uavs-run review.xml --twin $log --strict -o - | uavs-stats runs - --format tsv >rows
        between "$(values_of fleet.distance_m <rows)" 29 32
    done
    uavs-run live.xml --twin live.tlog --decisions again.jsonl
    [[ $(grep -c fork_s again.jsonl) -eq 2 ]] # at 5 s and 10 s
    ! is_first_release || cmp live.jsonl again.jsonl
}

@test "a newer format of each is refused in one line, with the file, its version and ours" {
    echo '<scenario version="9"><hyperdrive/><include file="later.xml" as="x"/></scenario>' >newer.xml
    refused_by_name newer.xml uavs-run newer.xml
    sed -i 's/version="1">/version="9"><hyperdrive\/>/' airframe.xml
    echo '<scenario><include file="airframe.xml"/></scenario>' >top.xml
    refused_by_name airframe.xml uavs-run top.xml
    sed -i 's/"version": 1/"version": 9, "memory": []/' policy.json
    refused_by_name policy.json uavs-run sortie.xml

    set_attribute sweep.h5 format_version 9
    refused_by_name sweep.h5 uavs-stats summary sweep.h5
    set_attribute snapshot.h5 format_version 9
    refused_by_name snapshot.h5 uavs-run --from snapshot.h5

    python <<'PYTHON'
def crc(data):
    """MAVLink's CRC-16/MCRF4XX."""
    total = 0xFFFF
    for byte in data:
        total ^= byte
        for _ in range(8):
            total = total >> 1 ^ 0x8408 * (total & 1)
    return total.to_bytes(2, "little")

log = bytearray(open("live.tlog", "rb").read().replace(b"uavs live 1", b"uavs live 9", 1))
end = 8 + 10 + log[9]  # a stamp, a header and the payload
log[end : end + 2] = crc(log[9:end] + bytes([8]))  # with V2_EXTENSION's extra byte
open("live.tlog", "wb").write(log)
PYTHON
    refused_by_name live.tlog uavs-run review.xml --twin live.tlog

    echo 'format 9' >UAVS-PACKAGE
    tar -czf newer.tar.gz UAVS-PACKAGE
    run uavs-run sortie.tar.gz --set clock.duration=1s
    [[ $output == *libarchive* ]] || refused_by_name newer.tar.gz uavs-run newer.tar.gz
}
