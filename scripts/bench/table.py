"""Rows, the turns in which they are measured, and the table that they make.

A trial is a function that measures once. The trials of a group's chosen rows take turns, and rows
that name the same trial share its rounds.
"""

import math
import operator
import os
import platform
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from timing import Absent, Failed

MET, MISSED, FAILED = range(3)  # also the exit statuses
RELATIONS = {"<": operator.lt, "<=": operator.le, ">=": operator.ge, ">": operator.gt}
UNITS = {"ms": 1e-3, "us": 1e-6, "ns": 1e-9, "kB": 1e3, "MB": 1e6}
UNITS |= {"k/s": 1e3, "M/s": 1e6, "MB/s": 1e6}


def spell(number):
    """Three significant digits, or all of a whole number's."""
    if number == round(number) or abs(number) >= 100:
        return f"{number:,.0f}"
    return f"{number:.{2 - math.floor(math.log10(abs(number)))}f}"


@dataclass(frozen=True)
class Figure:
    trials: tuple[Callable, ...]
    reduce: Callable[..., float]  # from the rounds of each trial to seconds, bytes or a count
    unit: str = ""

    def value(self, rounds):
        for trial in self.trials:
            if isinstance(rounds[trial], Exception):
                raise rounds[trial]
        return self.reduce(*(rounds[trial] for trial in self.trials))

    def scaled(self, value):
        return value / UNITS.get(self.unit, 1)

    def text(self, value):
        return f"{spell(self.scaled(value))} {self.unit}".strip()


def figure(pick, trial, take, unit=""):
    """`pick` of what `take` gives for each round. That is a function, or names an attribute."""
    take = operator.attrgetter(take) if isinstance(take, str) else take
    return Figure((trial,), lambda rounds: pick(map(take, rounds)), unit)


def speed(trial, unit="M/s"):
    """The most work in a CPU-second."""
    return figure(max, trial, "rate", unit)


def cost(trial, unit):
    """The least CPU time for one piece of work."""
    return figure(min, trial, lambda run: 1 / run.rate, unit)


def memory(trial):
    return figure(max, trial, "peak", "MB")


@dataclass
class Line:
    name: str
    work: str
    ours: str = ""
    theirs: str = ""
    ratio: str = ""
    target: str = ""
    verdict: str = ""
    status: int = MET


@dataclass(frozen=True)
class Row:
    name: str
    work: str
    ours: Figure
    against: tuple[str, Figure] | None = None
    target: str = ""  # for the ratio of ours to theirs, such as ">= 0.9"
    limit: str = ""  # or for ours, in its unit

    @property
    def trials(self):
        return (self.against[1].trials if self.against else ()) + self.ours.trials

    def fill(self, line, rounds):
        ours = self.ours.value(rounds)
        line.ours, judged = self.ours.text(ours), self.ours.scaled(ours)
        if self.against:
            label, peer = self.against
            theirs = peer.value(rounds)
            line.theirs, line.ratio = f"{label}: {peer.text(theirs)}", spell(ours / theirs)
            judged = ours / theirs if self.target else judged
        if line.target:
            relation, bound = (self.target or self.limit).split()
            met = RELATIONS[relation](judged, float(bound))
            line.verdict, line.status = ("yes", MET) if met else ("**no**", MISSED)

    def judge(self, rounds):
        target = f"{self.limit} {self.ours.unit}".strip() if self.limit else self.target
        line = Line(f"`{self.name}`", self.work, target=target)
        try:
            self.fill(line, rounds)
        except Absent as what:
            line.theirs, line.verdict = f"{what} is absent", "unknown" if target else ""
        except Failed:
            line.verdict, line.status = "**failed**", FAILED
        return line


@dataclass(frozen=True)
class Group:
    name: str
    rounds: int
    rows: list[Row]

    def measure(self, names, rounds=None):
        rows = [row for row in self.rows if not names or names & {self.name, row.name}]
        taken = {trial: [] for row in rows for trial in row.trials}
        rounds = rounds or self.rounds
        for turn in range(rounds if rows else 0):
            if sys.stderr.isatty():
                print(f"\033[K{self.name}, round {turn + 1} of {rounds}", end="\r", file=sys.stderr)
            for trial, sofar in taken.items():
                taken[trial] = sofar if isinstance(sofar, Exception) else take_turn(trial, sofar)
        if sys.stderr.isatty():
            print("\033[K", end="", file=sys.stderr, flush=True)
        return [row.judge(taken) for row in rows]


def take_turn(trial, sofar):
    try:
        return [*sofar, trial()]
    except Absent as absent:
        return absent
    except Failed as failure:
        print(f"bench: {failure}", file=sys.stderr)
        return failure


def machine():
    info = Path("/proc/cpuinfo")
    model = re.search(r"^model name\s*: (.*)", info.read_text() if info.exists() else "", re.M)
    return f"{len(os.sched_getaffinity(0))} CPUs, {model[1] if model else platform.machine()}"


def render(lines):
    """Markdown that is also aligned for a terminal."""
    head = Line("Row", "Work", "uavs", "Against", "Ratio", "Target", "Met")
    cells = [
        (line.name, line.work, line.ours, line.theirs, line.ratio, line.target, line.verdict)
        for line in (head, *lines)
    ]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    rows = (f"| {' | '.join(map(str.ljust, row, widths))} |" for row in cells)
    return "\n".join((*rows, "", f"Measured on {machine()}."))
