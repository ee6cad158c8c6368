"""Runs a program, and says what it cost."""

import csv
import os
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
SCENARIOS = HERE / "scenarios"
LACKS_PEER = 77  # the exit status of a program that finds its peer absent


class Absent(Exception):
    """Something that a measurement needs is not here. The argument names it."""


class Failed(Exception):
    """A program failed, or did other work than it should."""


class Folders:
    build: Path
    work: Path  # lasts for one table

    @classmethod
    def open(cls, build):
        cls.build, cls.work = build, Path(tempfile.mkdtemp(prefix="bench-", dir=build))


def shared(name):
    path = Path(os.environ.get("UAVS_SHARED") or ROOT.parent / "shared") / name
    if not path.exists():
        raise Absent(f"`$UAVS_SHARED/{name}`")
    return path


@dataclass
class Run:
    """Of a whole process, with the children that it waited for."""

    output: str
    cpu_s: float
    wall_s: float
    peak_bytes: int | None = None  # of its largest process
    count: float = 0  # of whatever it was asked to do: steps, calls, positions

    @property
    def rate(self):
        return self.count / self.cpu_s

    @property
    def peak(self):
        if self.peak_bytes is None:
            raise Absent("GNU time")
        return self.peak_bytes

    @property
    def rows(self):
        """Its output as a table with tabs."""
        return list(csv.DictReader(self.output.splitlines(), delimiter="\t"))


def run(*command, count=0, peak=False, absent=None):
    """`absent` names the peer that the status LACKS_PEER stands for."""
    words = [str(word) for word in command]
    peak_file = Folders.work / "peak"
    # A child's peak starts from its parent's, so a smaller parent than Python must take it.
    meter = shutil.which("time") if peak else None
    prefix = [meter, "-f", "%M", "-o", peak_file] if meter else []
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
        start_s = time.perf_counter()
        try:
            child = subprocess.Popen(
                prefix + words, stdin=subprocess.DEVNULL, stdout=out, stderr=err
            )
        except FileNotFoundError:
            raise Absent(words[0]) from None
        _, status, usage = os.wait4(child.pid, 0)
        wall_s = time.perf_counter() - start_s
        child.returncode = os.waitstatus_to_exitcode(status)
        out.seek(0)
        err.seek(0)
        if absent and child.returncode == LACKS_PEER:
            raise Absent(absent)
        if child.returncode != 0:
            raise Failed(f"{' '.join(words)} exited {child.returncode}:\n{err.read().rstrip()}")
        peak_bytes = 1024 * int(peak_file.read_text()) if meter else None
        return Run(out.read(), usage.ru_utime + usage.ru_stime, wall_s, peak_bytes, count)


def run_peer(name, program, *arguments, **options):
    """Runs one of programs/ in this Python."""
    return run(
        sys.executable, "-B", HERE / "programs" / program, *arguments, absent=name, **options
    )


def stats(table, results):
    return run("uavs-stats", table, results, "--format", "tsv").rows


def total(results, metric):
    """A metric's sum over the runs of a result file."""
    return sum(float(row[metric]) for row in stats("runs", results))


def settings(**values):
    """Options that set parameters. In a name, __ stands for a dot."""
    return [f"--set={name.replace('__', '.')}={value}" for name, value in values.items()]
