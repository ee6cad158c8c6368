"""Commands, subcommands and flags, as --help gives them; and the exit statuses."""

import re
import shlex

from shell import RELEASED, attempt, output, outputs

# Each is run in turn, in one folder.
ENDINGS = {
    "done": "uavs-batch {link} -n 4 --set loss=0.1 -o whole.h5",
    "invalid scenario": "uavs-scenario validate {link} --set loss=2",
    "bad usage": "uavs-run --no-such-option",
    "bad input": "uavs-run {link} --set loss=2",
    "missing file": "uavs-stats summary missing.h5",
    "shard written": "uavs-batch {link} -n 4 --shard 0/2 -o part.h5",
    "runs missing": "uavs-stats runs part.h5",
    "gate passed": "uavs-stats compare whole.h5 whole.h5",
    "gate failed": "uavs-stats check whole.h5 --require data.mean_ms<=1ms",
    "gate inconclusive": "uavs-stats check whole.h5 --require timely>=0.5",
    "failed mission": "uavs-run {link} --set loss=0.9",
}


def listed(text):
    """The names that begin the rows above the options, as in "  cdf, tail  what they are"."""
    rows = re.findall(r"^  ([a-z][\w-]*(?:, [\w-]+)*)  ", text.partition("\nOptions:")[0], re.M)
    return {name for row in rows for name in row.split(", ")}


def flags(command, text):
    for short, name, value in re.findall(r"^  (?:(-\w), |    )(--[\w-]+)( \S)?", text, re.M):
        yield f"flag {command} {name}", "takes a value" if value else ""
        if short:
            yield f"flag {command} {short}", name


def survey(build, folder):
    for command in sorted(path.name for path in (build / "bin").iterdir()):
        text = output([command, "--help"])
        verbs = sorted(
            listed(text) | set(re.findall(rf"^(?:Usage:|      ) {command} ([a-z]+)", text, re.M))
        )
        yield f"command {command}", ""
        if not verbs or command == "uavs-batch":
            yield from flags(command, text)
        for verb, own in zip(
            verbs, outputs([command, verb, "--help"] for verb in verbs), strict=True
        ):
            yield f"command {command} {verb}", ""
            yield from flags(f"{command} {verb}", own)
            kinds = listed(own.partition("\nKinds:")[2])
            yield from ((f"command {command} {verb} {kind}", "") for kind in kinds)
    for ending, line in ENDINGS.items():
        words = [word.format(link=RELEASED / "link.xml") for word in shlex.split(line)]
        yield f"status {ending}", attempt(words, folder).returncode
