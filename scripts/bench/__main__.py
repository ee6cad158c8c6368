"""Measures uavs beside its yardsticks, and prints the table of uavs-performance(7).

Exits 1 if a target is missed, and 2 if a program fails. A row whose peer is absent says so, and
fails nothing.
"""

import argparse
import os
import shutil
import sys
from pathlib import Path

import flight
import logs
import loop
import radio
import studies
import table
import timing
import twins

GROUPS = [group for part in (flight, radio, logs, studies, twins, loop) for group in part.GROUPS]


def listing():
    lines = (f"  {group.name}: {' '.join(row.name for row in group.rows)}" for group in GROUPS)
    return "\n".join(("groups and their rows:", *lines))


def main():
    parser = argparse.ArgumentParser(
        prog="python3 -B scripts/bench",
        description=__doc__,
        epilog=listing(),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("build", type=Path, help="the build folder")
    parser.add_argument("names", nargs="*", help="groups or rows; by default, all")
    parser.add_argument("--rounds", type=int, help="in place of each group's own number")
    given = parser.parse_intermixed_args()
    names = {name for word in given.names for name in word.replace(",", " ").split()}
    if unknown := names - {part.name for group in GROUPS for part in (group, *group.rows)}:
        parser.error(f"nothing is called {' or '.join(sorted(unknown))}; pick from the {listing()}")
    if given.rounds is not None and given.rounds < 1:
        parser.error("--rounds must be at least 1")
    if not (given.build / "bin/uavs-run").exists():
        parser.error(f"{given.build} has no commands; run make bench")

    os.environ["PATH"] = f"{given.build.resolve()}/bin:{os.environ['PATH']}"
    os.environ["LC_ALL"] = "C"
    timing.Folders.open(given.build.resolve())
    try:
        lines = [line for group in GROUPS for line in group.measure(names, given.rounds)]
    except KeyboardInterrupt:
        return 130
    finally:
        shutil.rmtree(timing.Folders.work)
    print(table.render(lines))
    return max(line.status for line in lines)


sys.exit(main())
