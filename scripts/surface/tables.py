"""The columns of each table and of result files, from flying the released scenarios afresh."""

import csv
import shlex

import h5py

from shell import RELEASED, output

FLIGHTS = [
    "uavs-batch {released}/link.xml -n 4 --sweep loss=0,0.2 -o sweep.h5",
    "uavs-batch {released}/link.xml -n 8 --design saltelli --set loss=0.2 -o sobol.h5",
    "uavs-run {released}/hop.xml --trace --fork-at 2s -o forks.h5",
    "uavs-run {released}/hop.xml --trace -o hop.h5",
    "uavs-run {released}/review.xml --twin {released}/hop.tlog --trace --timing -o twin.h5",
]

TABLES = [
    *(
        f"uavs-stats {table} sweep.h5"
        for table in ("summary", "latency", "success", "metrics", "runs")
    ),
    "uavs-stats latency sweep.h5 --by sender",
    "uavs-stats compare sweep.h5 sweep.h5",
    "uavs-stats check sweep.h5 --require data.mean_ms<=1s",
    "uavs-stats verify sweep.h5 -n 1",
    "uavs-stats sensitivity sobol.h5 --y data.mean_ms",
    *(f"uavs-stats {table} forks.h5" for table in ("branches", "runs", "events")),
    "uavs-stats trace hop.h5 --fields all",
    "uavs-stats similarity hop.h5 hop.h5",
    *(f"uavs-stats {table} twin.h5" for table in ("twin", "timing", "runs")),
    "uavs-stats twin twin.h5 --detail",
    "uavs-telemetry info {released}/hop.tlog",
    "uavs-telemetry link {released}/hop.tlog",
    "uavs-telemetry convert {released}/hop.tlog --fields all",
    "uavs-scenario inputs {released}/link.xml",
    "uavs-scenario graph {released}/link.xml",
    "uavs-run {released}/link.xml",
]


def words_of(line):
    return [word.format(released=RELEASED) for word in shlex.split(line)]


def stored(path):
    """Each dataset with its unit, and each attribute of a group."""
    found = []

    def note(name, item):
        if isinstance(item, h5py.Dataset):
            found.append((f"/{name}", item.attrs.get("units", b"").decode()))
        else:
            found.extend((f"/{name}@{attribute}", "") for attribute in item.attrs)

    with h5py.File(path) as file:
        note("", file)
        file.visititems(note)
    return found


def survey(_build, folder):
    for line in FLIGHTS:
        output(words_of(line), folder)
    for line in TABLES:
        text = output([*words_of(line), "--format", "csv"], folder)
        title = line.replace("{released}/", "").removeprefix("uavs-")
        yield from ((f"column {title}: {name}", "") for name in next(csv.reader(text.splitlines())))
    for name in ("sweep.h5", "forks.h5", "twin.h5"):
        yield from ((f"result {path}", unit) for path, unit in stored(folder / name))
