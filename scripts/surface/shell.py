"""Running the build's commands."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
RELEASED = ROOT / "tests/compat/release-1"


def attempt(words, folder=None):
    return subprocess.run(
        words, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False
    )


def output(words, folder=None, statuses=(0,)):
    done = attempt(words, folder)
    if done.returncode not in statuses:
        sys.exit(f"{' '.join(map(str, words))} exits with {done.returncode}:\n{done.stderr}")
    return done.stdout


def outputs(commands):
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(output, commands))
