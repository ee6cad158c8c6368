"""Elements and module kinds, with all their parts, as `uavs-scenario describe` gives them."""

import re

from shell import output, outputs

ROLES = {"Attributes": "attribute", "Inputs": "input", "Outputs": "output", "State": "state"}
TITLE = r"^(Element|Module kind|World kind|Built-in \w+) (\S+)\n"


def rows_by_heading(text):
    for heading, body in re.findall(r"^(\w+):\n((?:  .*\n)*)", text, re.M):
        for row in re.sub(r"\n {4,}", " ", body).splitlines():
            yield heading, row.strip()


def closing_bracket(row):
    """What stands in the brackets that end a row. Units may have brackets of their own."""
    depth = 0
    for at in reversed(range(len(row))):
        depth += (row[at] == ")") - (row[at] == "(")
        if depth == 0:
            return row[at + 1 : -1]
    return ""


def field(name, promise):
    """A snapshot holds a choice by its place."""
    kind, *clauses = promise.split("; ")
    kind, _, ends = kind.partition(", from ")
    if kind.startswith("one of "):
        words = kind.removeprefix("one of ").split(", ")
        yield from ((f"{name} choice {word}", place) for place, word in enumerate(words))
        kind = "a choice"
    yield from ((f"{name} names {element}", "") for element in re.findall(r"<(.*?)>", kind))
    yield name, re.sub(r" <.*", "", kind)
    yield f"{name} range", ends.replace(" to ", " ") or "-inf inf"
    for clause in clauses:
        if clause.startswith("default "):
            yield f"{name} default", clause.removeprefix("default ")


def entries(owner, text):
    required = []
    for heading, row in rows_by_heading(text):
        name, promise = row.split()[0], closing_bracket(row)
        if heading in ROLES and promise:
            for key, value in field(f"{owner} {ROLES[heading]} {name}", promise):
                if value != "-inf inf" or (heading == "Attributes" and "number" in promise):
                    yield key, value
            required += [name] * ("required" in promise.split("; "))
        elif heading == "Metrics":
            yield f"{owner} metric {name}", ""
        elif heading == "Nesting" and name == "holds":
            yield from ((f"{owner} holds {child}", "") for child in re.findall(r"<(.*?)>", row))
    yield f"{owner} requires", " ".join(required)


def survey(_build, _folder):
    listing, _, built_in = output(["uavs-scenario", "describe"]).partition("\nBuilt in:\n")
    names = set(re.findall(r"^  (\S+)", listing, re.M))
    for sort, row in re.findall(r"^  (\w+) +(.*)", re.sub(r"\n {4,}", " ", built_in), re.M):
        yield from ((f"{sort} {name}", "") for name in row.split(", "))
        names |= set(row.split(", ")) if sort == "capability" else set()
    for text in outputs(["uavs-scenario", "describe", name] for name in sorted(names)):
        parts = re.split(TITLE, text, flags=re.M)
        for title, name, body in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
            if title.startswith("Built-in"):
                for module, kind in re.findall(r'<module id="(.*?)" kind="(.*?)"', body):
                    yield f"capability {name} module {module}", kind
            else:
                yield from entries(f"{'element' if title == 'Element' else 'kind'} {name}", body)
