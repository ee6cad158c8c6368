"""How a batch grows with its runs and its workers. These are wall times."""

from functools import partial

from table import Group, Row, figure, memory
from timing import Folders, run, settings, shared

MILLION = 1_000_000


def queues(runs):
    options = [
        *settings(clock__duration="1s"),
        "-n",
        runs,
        "-j2",
        "-o",
        Folders.work / f"{runs}.h5",
    ]
    return run("uavs-batch", shared("scenarios/queue.xml"), *options, peak=True)


def latency():
    results = Folders.work / f"{MILLION}.h5"
    if not results.exists():
        queues(MILLION)
    return run("uavs-stats", "latency", results, peak=True)


def relays(workers):
    options = ["-n", 200, "-j", workers, "-o", Folders.work / "relay.h5"]
    return run("uavs-batch", shared("scenarios/relay.xml"), *options)


def wall(trial):
    return figure(min, trial, "wall_s", "s")


million = partial(queues, MILLION)
tenth = "100,000", wall(partial(queues, MILLION // 10))
two_workers = "two", wall(partial(relays, 2))

LARGE = [
    Row("million", "A million runs of *queue.xml*", wall(million), tenth, "<= 11"),
    Row("million-memory", "Its largest process", memory(million), limit="< 200"),
    Row("latency", "**uavs-stats latency** on them", wall(latency), limit="< 10"),
    Row("latency-memory", "Its memory", memory(latency), limit="< 200"),
]
WORKERS = [
    Row("workers", "200 relays on one worker", wall(partial(relays, 1)), two_workers, ">= 1.8"),
]
GROUPS = [Group("large", 1, LARGE), Group("parallel", 3, WORKERS)]
