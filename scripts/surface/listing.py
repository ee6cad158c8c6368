"""The committed list: a line for each thing, with its name, a tab and what is promised of it."""

HEADING = "# What every later release keeps: see uavs-compatibility(7). scripts/freeze writes it.\n"


def read(path):
    lines = path.read_text().splitlines() if path.exists() else []
    return dict(line.partition("\t")[::2] for line in lines if not line.startswith("#"))


def write(path, entries):
    lines = (f"{name}\t{entries[name]}".rstrip() + "\n" for name in sorted(entries))
    path.write_text(HEADING + "".join(lines))


def is_kept(name, old, new):
    """A range may widen, and fewer things may be required."""
    if new is None or new == old:
        return new == old
    if name.endswith(" range"):
        (least, most), (new_least, new_most) = (map(float, ends.split()) for ends in (old, new))
        return new_least <= least and most <= new_most
    return name.endswith(" requires") and set(new.split()) <= set(old.split())


def section(heading, rows):
    return heading + "".join(f"\n  {row}" for row in rows) + "\n" if rows else ""


def hold(path, now, mode):
    """Says how `now` differs from the list, unless `mode` lets the list follow it."""
    listed = now if mode == "--replace" else read(path)
    broken = [name for name in listed if not is_kept(name, listed[name], now.get(name))]
    added = [name for name in sorted(now) if now[name] != listed.get(name) and name not in broken]
    if mode and not broken:
        write(path, now)
        return ""
    return section(
        "These are released, and users rely on them. Put them back as they were:",
        [f"{name}: was <{listed[name]}>, is <{now.get(name, 'gone')}>" for name in broken],
    ) + section(
        "These are new. If they are to be kept for good, list them with `scripts/freeze build`:",
        [f"{name} {now[name]}" for name in added],
    )
