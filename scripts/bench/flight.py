"""Whole runs beside a bare flight kernel and MuJoCo, in vehicle-steps."""

import os
import platform
import shlex
from functools import cache, partial

from table import Group, Row, cost, figure, speed
from timing import Absent, Folders, run, run_peer, settings, shared

CRUISE_HZ, CRUISE_S, CRUISE_DRONES = 500, 60, 1024
RELAY_STEPS = 20 * 15_000
MANY = 100_000


@cache
def build_yardstick(*flags):
    if platform.machine() != "x86_64":
        raise Absent("AVX2")
    program = Folders.work / f"yardstick{''.join(flags)}"
    compiler = shlex.split(os.environ.get("CC") or "cc")
    exact = ("-O2", "-mavx2", "-ffp-contract=off", "-fno-math-errno")
    run(*compiler, *exact, *flags, shared("yardstick/yardstick.c"), "-o", program, "-lm")
    return program


def yardstick(*flags):
    return float(run(build_yardstick(*flags)).output)


def mujoco(drones, steps):
    return float(run_peer("MuJoCo", "quadrotors.py", drones, steps).output)


def cruise(drones=CRUISE_DRONES, seconds=CRUISE_S, peak=False, **more):
    options = settings(drones=drones, clock__duration=seconds, **more)
    steps = drones * seconds * CRUISE_HZ
    return run("uavs-run", shared("scenarios/cruise.xml"), *options, count=steps, peak=peak)


def batch(scenario, runs, steps, **values):
    path = shared(f"scenarios/{scenario}")
    return run("uavs-batch", path, "-n", runs, "-j1", *settings(**values), count=runs * steps)


def validate():
    return run("uavs-scenario", "validate", shared("scenarios/relay.xml"))


def peer(label, trial, *arguments):
    """One that times its own loop, and prints its rate."""
    return label, figure(max, partial(trial, *arguments), float, "M/s")


DOUBLE, FLOAT = peer("yardstick", yardstick), peer("float yardstick", yardstick, "-DSINGLE")
single = partial(cruise, clock__precision="single")
five = partial(batch, "cruise.xml", 100, 5 * CRUISE_S * CRUISE_HZ, drones=5)
many = partial(cruise, MANY, 2, peak=True)
relay = partial(batch, "relay.xml", 40, RELAY_STEPS)

FLIGHT = [
    Row("cruise", "*cruise.xml*, double: steps", speed(cruise), DOUBLE, ">= 0.9"),
    Row("single", "*cruise.xml*, single: steps", speed(single), FLOAT, ">= 0.9"),
    Row("five", "A batch of it with 5 drones: steps", speed(five), DOUBLE, ">= 0.5"),
    Row("relay", "A batch of *relay.xml*: steps", speed(relay), DOUBLE, ">= 0.25"),
    Row(
        "many",
        "100,000 drones for 2 s: a step",
        cost(many, "ns"),
        ("1,024", cost(cruise, "ns")),
        "<= 2",
    ),
    Row(
        "many-memory",
        "Its memory for each drone",
        figure(max, many, lambda run: run.peak / MANY, "kB"),
        limit="< 2",
    ),
    Row("mujoco", "1,024 drones: steps", speed(cruise), peer("MuJoCo", mujoco, 1024, 500)),
    Row("mujoco-five", "5 drones: steps", speed(five), peer("MuJoCo", mujoco, 5, 50_000)),
]
START = [
    Row("validate", "Validating *relay.xml*", figure(min, validate, "wall_s", "ms"), limit="< 30"),
]
GROUPS = [Group("flight", 7, FLIGHT), Group("start", 7, START)]
