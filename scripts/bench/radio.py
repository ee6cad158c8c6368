"""The radio beside ns-3's, and how radios and flocks grow."""

from functools import cache, partial

from table import Group, Row, cost, figure, speed
from timing import ROOT, SCENARIOS, Folders, run, settings, total

BEACON_HZ = 10
LAYOUT = "--spacing=25 --exponent=3 --to=all --rate=6 --size=100 --every=100 --arrivals=periodic"
FLOCKING, FLOCK_S = 10_000, 10  # vehicles in each turn, as one run or as many


@cache
def build_ns3():
    return run(ROOT / "scripts/ns3/build", Folders.build, absent="ns-3").output.strip()


def ns3(nodes, messages):
    """Receptions per CPU-second of its event loop, without the set-up."""
    seconds = messages / nodes / BEACON_HZ
    (row,) = run(build_ns3(), *LAYOUT.split(), f"--nodes={nodes}", f"--duration={seconds}").rows
    return float(row["receptions"]) / float(row["cpu_s"])


def beacons(nodes, messages, counted):
    results = Folders.work / "beacons.h5"
    options = settings(nodes=nodes, clock__duration=messages // nodes // BEACON_HZ)
    flown = run("uavs-run", SCENARIOS / "beacons.xml", *options, "-o", results)
    flown.count = total(results, f"air.{counted}")
    return flown


def flock(birds):
    options = settings(drones=birds, clock__duration=FLOCK_S)
    options += ["-n", FLOCKING // birds, "-j1", "-o", Folders.work / "flock.h5"]
    return run("uavs-batch", SCENARIOS / "flock.xml", *options, count=FLOCKING * FLOCK_S)


def race(nodes, target):
    ours = speed(partial(beacons, nodes, 500_000, "receptions"))
    theirs = figure(max, partial(ns3, nodes, 3000), float, "k/s")
    work = f"802.11a among {nodes:,} nodes: receptions"
    return Row(f"ns3-{nodes}", work, ours, ("ns-3", theirs), target)


def growth(name, work, trial):
    large, small = (cost(partial(trial, count), "us") for count in (10_000, 100))
    return Row(name, work, large, ("100", small), "<= 2")


broadcast = partial(beacons, messages=2_000_000, counted="transmissions")

GROUPS = [
    Group("ns3", 3, [race(50, ">= 50"), race(1000, ">= 200")]),
    Group(
        "growth",
        3,
        [
            growth("beacons", "A broadcast among 10,000 nodes", broadcast),
            growth("flock", "A second of one in a flock of 10,000", flock),
        ],
    ),
]
