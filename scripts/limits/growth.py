"""Usage: growth.py BUILD [DIMENSION]...

Prints what ten times the input costs in CPU time and in memory, and fails where that is too much.
Both are counted above the cost of the smallest input, which is mostly that of starting.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from inputs import DIMENSIONS

# Linear cost gives 10, and quadratic 100. Sorting, and data that outgrows a cache, lie between.
MOST_GROWTH = 25
# Smaller differences are noise.
LEAST_S, LEAST_MB = 0.01, 4
TRIES = 3


def spend(command):
    """The CPU-seconds and the most megabytes of a command and its workers."""
    timed = ["/usr/bin/time", "-o", "kilobytes", "-f", "%M", *command.split()]
    with open("errors", "w") as errors:
        process = subprocess.Popen(timed, stdout=subprocess.DEVNULL, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"failed: {command}\n{Path('errors').read_text()}")
    return usage.ru_utime + usage.ru_stime, int(Path("kilobytes").read_text()) / 1e3


def measure(prepare, size):
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        return {command.split(" -")[0]: spend(command) for command in prepare(size)}


def growth(start, small, large, least):
    return (large - start) / max(small - start, least)


def judge(name):
    """The table's rows for a dimension, and whether all of them pass."""
    prepare, size = DIMENSIONS[name]
    starts, smalls, larges = (measure(prepare, n) for n in (2, size, 10 * size))
    rows, passed = [], True
    for command in starts:
        seconds, megabytes = zip(starts[command], smalls[command], larges[command], strict=True)
        time, memory = growth(*seconds, LEAST_S), growth(*megabytes, LEAST_MB)
        good = max(time, memory) <= MOST_GROWTH
        passed &= good
        rows.append(
            f"{name:21}{10 * size:8} {command:27}{seconds[2]:6.2f} s {time:5.1f} x"
            f"{megabytes[2]:6.0f} MB {memory:5.1f} x{'' if good else '  too steep'}"
        )
    return rows, passed


def main(build, *names):
    os.environ["PATH"] = f"{Path(build).resolve()}/bin:{os.environ['PATH']}"
    all_passed = True
    for name in names or DIMENSIONS:
        for _ in range(TRIES):  # Other work on the machine can spoil one.
            rows, passed = judge(name)
            if passed:
                break
        print(*rows, sep="\n", flush=True)
        all_passed &= passed
    return 0 if all_passed else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
