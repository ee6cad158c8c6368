"""Reading logs of 100 MB, beside pymavlink and pyulog, in bytes."""

from functools import cache, partial

from long_logs import write_tlog, write_ulog
from table import Figure, Group, Row, speed
from timing import Failed, Folders, run, run_peer, shared

BYTES = 100_000_000
FLIGHTS = {
    "tlog": ("mav2_copter_4.1_pair.tlog", write_tlog),
    "ulog": ("px4_1.14_octo.ulg", write_ulog),
}


@cache
def long_log(kind):
    """Its path, and the number of its positions."""
    name, write = FLIGHTS[kind]
    flight, path = shared(f"data/telemetry/{name}").read_bytes(), Folders.work / name
    with path.open("wb") as out:
        return path, write(flight, out, BYTES)


def checked(kind, reader, reading, positions):
    path, written = long_log(kind)
    if positions != written:
        raise Failed(f"{reader} read {positions} positions of the {kind}'s {written}")
    reading.count = path.stat().st_size
    return reading


def info(kind):
    reading = run("uavs-telemetry", "info", long_log(kind)[0], "--format", "tsv", peak=True)
    return checked(kind, "info", reading, sum(int(row["samples"]) for row in reading.rows))


def convert(kind):
    reading = run("uavs-telemetry", "convert", long_log(kind)[0], "--format", "csv", peak=True)
    return checked(kind, "convert", reading, reading.output.count("\n") - 1)


def peer(kind, name):
    reading = run_peer(name, f"read_{kind}.py", long_log(kind)[0])
    return checked(kind, name, reading, int(reading.output))


def rows(kind, title, name, target):
    theirs = name, speed(partial(peer, kind, name), "MB/s")
    read, write = partial(info, kind), partial(convert, kind)
    peak = Figure((read, write), lambda reads, writes: max(r.peak for r in reads + writes), "MB")
    return [
        Row(kind, f"**info** on a {title} of 100 MB", speed(read, "MB/s"), theirs, target),
        Row(f"{kind}-csv", "**convert** of it to CSV", speed(write, "MB/s"), theirs, target),
        Row(f"{kind}-memory", "The most memory of either", peak, limit="< 50"),
    ]


GROUPS = [
    Group("tlogs", 7, rows("tlog", "tlog", "pymavlink", ">= 20")),
    Group("ulogs", 7, rows("ulog", "ULog", "pyulog", "> 1")),
]
