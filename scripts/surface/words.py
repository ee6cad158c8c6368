"""Words that programs look for, but that no command lists. They are read from the source."""

import re

from shell import ROOT

QUOTED = r'"([a-z][a-z-]*)"'
NOTED = r'\buavs_(?:note|latest_event|latest_break)\([^,]+,((?:[^,"]|"[^"]*")*),'


def source(path):
    return (ROOT / "core" / path).read_text()


def between(path, first, last):
    return source(path).partition(first)[2].partition(last)[0]


def event_kinds():
    """Most are written in the call that notes them, and the rest are chosen just before it."""
    choices = [
        " ".join(re.findall(r'= \{("\w+"),', between("autonomy/pursuit.c", "words[][2]", "};"))),
        between("vehicle/tally.c", "const char *kind =", ";"),
        between("telemetry/autopilot.c", "bool failsafe =", "}"),
        between("model/decide.c", "observer.event(", ";"),
    ]
    for path in (ROOT / "core").rglob("*.c"):
        choices += re.findall(NOTED, path.read_text())
    return {kind for choice in choices for kind in re.findall(QUOTED, choice)}


def feed_columns():
    header = source("extend/nodes/cargo.h").replace("\\\n", " ")
    for cargo, texts in re.findall(r"#define UAVS_(\w+)_COLUMNS(.*)", header):
        for place, name in enumerate(texts.replace('"', " ").split()):
            yield f"protocol {cargo.lower()} column {name}", place


def survey(_build, _folder):
    yield from ((f"event {kind}", "") for kind in event_kinds())
    yield from feed_columns()
    for name in re.findall(QUOTED, between("extend/lua/audition.c", "callbacks[]", ";")):
        yield f"lua callback {name}", ""
    for key in re.findall(r'\\"(\w+)\\":', source("twin/orders/bulletin.c")):
        yield f"decision key {key}", ""
