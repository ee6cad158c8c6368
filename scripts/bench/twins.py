"""A twin's delays: in a replay, and live. These are wall times."""

import os
import re
import subprocess
import sys
import time
from functools import cache, partial
from pathlib import Path
from statistics import median
from types import SimpleNamespace

from table import Group, Row, figure
from timing import ROOT, SCENARIOS, Failed, Folders, run, stats

VEHICLES, HERTZ, SECONDS = 250, 50, int(os.environ.get("BENCH_SECONDS") or 20)


def delays(results):
    return {row["stage"]: row for row in stats("timing", results)}


@cache
def flown_log(experiment):
    results, log = (Folders.work / f"{experiment}.{kind}" for kind in ("h5", "csv"))
    run("uavs-run", ROOT / f"examples/twin-delay/{experiment}.xml", "--trace", "-o", results)
    fields = "--fields=attitude,battery,earth"
    run("uavs-telemetry", "convert", results, "--format=csv", fields, "-o", log)
    return log


def replay(experiment):
    results = Folders.work / "replay.h5"
    run("uavs-run", "--twin", flown_log(experiment), "--timing", "-o", results)
    return delays(results)


@cache
def swarm_log():
    path = Folders.work / "swarm.tlog"
    with path.open("wb") as out:
        command = [ROOT / "scripts/swarm-tlog", str(VEHICLES), str(HERTZ), str(SECONDS)]
        subprocess.run(command, stdout=out, check=True)
    return path


def stolen_s():
    """The time for which a hypervisor has held this machine's cores up."""
    return int(Path("/proc/stat").read_text().split()[8]) / os.sysconf("SC_CLK_TCK")


def play_to(twin, messages, log):
    """Waits for the run to say its address, plays the log to it, and gives the stolen time."""
    while not (address := re.search(r"udp://[0-9.:]+", messages.read_text())):
        if twin.poll() is not None:
            raise Failed(f"the live run did not start:\n{messages.read_text()}")
        time.sleep(0.05)
    before_s = stolen_s()
    run("uavs-telemetry", "play", "-q", log, address[0])
    stolen = stolen_s() - before_s
    time.sleep(0.5)
    return stolen


def live(*options):
    """Each report counts from the kernel's receipt until its twin is in step."""
    log, results, messages = swarm_log(), Folders.work / "live.h5", Folders.work / "live.err"
    command = ["uavs-run", SCENARIOS / "live.xml", *options, "--twin", "udp://127.0.0.1:0"]
    command += ["--timing", "-o", results]
    quiet = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL}
    with messages.open("w") as err, subprocess.Popen(command, stderr=err, **quiet) as twin:
        try:
            stolen = play_to(twin, messages, log)
        finally:
            twin.terminate()
    if twin.returncode != 0:
        raise Failed(f"the live run exited {twin.returncode}:\n{messages.read_text()}")
    sys.stderr.writelines(re.findall(r".*warning.*\n", messages.read_text()))
    stages = delays(results)
    taken = sum(int(row["n"]) for stage, row in stages.items() if stage != "predict")
    return SimpleNamespace(
        sync=stages["sync"],
        lost=abs(VEHICLES * HERTZ * SECONDS - taken),
        decisions=run("uavs-stats", "events", results).output.count("which succeeds"),
        stolen_s=stolen,
    )


def stage(name, work, trial, limit):
    p99 = figure(median, trial, lambda stages: float(stages[name]["p99_ms"]) / 1e3, "us")
    return Row(name, work, p99, limit=limit)


def sync(column, among=median):
    """With a running decision, and against it, without."""
    ours, theirs = (
        figure(among, trial, lambda turn: float(turn.sync[column]) / 1e3, "us")
        for trial in (deciding, alone)
    )
    return ours, ("no decision", theirs)


generation, synchronisation = partial(replay, "generation"), partial(replay, "synchronisation")
alone, deciding = partial(live, "--set", "decision.every=1h"), partial(live)

REPLAY = [
    stage("generate", "Generating a twin: p99", generation, "< 30"),
    stage("sync", "Synchronising it: p99", synchronisation, "< 30"),
    stage("predict", "Predicting it: p99", synchronisation, "< 300"),
]
LIVE = [
    Row("live-p99", "250 live twins, receipt to sync: p99", *sync("p99_ms"), limit="< 300"),
    Row("live-p99-most", "The same in the worst round", *sync("p99_ms", max)),
    Row("live-median", "The median", *sync("p50_ms")),
    Row("live-worst", "The worst", *sync("max_ms", max)),
    Row("live-lost", "Reports lost", figure(max, deciding, "lost"), limit="<= 0"),
    Row("live-decisions", "Decisions made", figure(min, deciding, "decisions"), limit="> 0"),
    Row("live-stolen", "Time that the host stole", figure(max, deciding, "stolen_s", "ms")),
]
GROUPS = [Group("twins", 7, REPLAY), Group("live", 5, LIVE)]
