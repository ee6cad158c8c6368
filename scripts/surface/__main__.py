"""Usage: python3 scripts/surface BUILD LIST [--add | --replace]

Compares the public surface of a build with LIST, and exits with 1 if they differ. --add adds what
is new to LIST, unless something is gone or changed. --replace writes LIST afresh."""

import os
import sys
import tempfile
from pathlib import Path

import c_api
import commands
import languages
import tables
import vocabulary
import words
from listing import hold


def survey(build):
    """Each public thing's name, with what is promised of it."""
    os.environ["PATH"] = f"{build / 'bin'}:{os.environ['PATH']}"
    found = {}
    with tempfile.TemporaryDirectory() as folder:
        for part in (c_api, commands, vocabulary, tables, languages, words):
            found.update((name, str(value)) for name, value in part.survey(build, Path(folder)))
    return found


def main(build, path, mode=None):
    return hold(Path(path), survey(Path(build).resolve()), mode) or 0


if __name__ == "__main__":
    if len(sys.argv) < 3 or sys.argv[3:] not in ([], ["--add"], ["--replace"]):
        sys.exit(__doc__)
    sys.exit(main(*sys.argv[1:]))
