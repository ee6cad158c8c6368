"""uavs.h and libuavs.so. A struct's members, by place and type, fix its layout on any machine."""

import re

from shell import output


def without_parameter_names(declaration):
    declaration = re.sub(r"(?<=[\w*]) ?\b[a-z]\w*(?=(\[\d*\])?[,)])", drop_name, declaration)
    return declaration.strip()


def drop_name(match):
    """Leaves the word in "(void)", and a function pointer's own name."""
    before = match.string[: match.start()]
    return match[0] if before.endswith("(*") else ""


def members(body):
    """Splits "double a, b;" as well, so that each member has its own place."""
    for declaration in filter(str.strip, body.split(";")):
        first, *others = re.split(r",(?![^(]*\))", declaration.strip())
        base = re.match(r"(const )?((struct|enum) )?\w+", first)[0]
        yield from (first, *(base + other for other in others))


def constants(body):
    number = -1
    for constant in filter(str.strip, body.split(",")):
        name, _, given = constant.partition("=")
        number = int(given, 0) if given else number + 1
        yield name.strip(), number


def declarations(header):
    text = re.sub(r"^#.*", "", header, flags=re.M)
    text = re.sub(r"__attribute__\(\(format\(.*?\)\)\)", "", " ".join(text.split()))
    for name, body in re.findall(r"struct (\w+) \{(.*?)\};", text):
        for place, member in enumerate(members(body)):
            yield f"c struct {name} {place:02}", without_parameter_names(member)
    for name, body in re.findall(r"enum (\w+) \{(.*?)\};", text):
        yield from ((f"c enum {name} {word}", number) for word, number in constants(body))
    for prototype, name in re.findall(r"UAVS_API ([^;]*?(\w+)\(.*?\));", text):
        yield f"c function {name}", without_parameter_names(prototype)


def survey(build, _folder):
    header = (build / "include/uavs.h").read_text().replace("\\\n", " ")
    header = re.sub(r"/\*.*?\*/", "", header, flags=re.S)
    yield from declarations(header)
    for name, parameters in re.findall(r"^#define (\w+)(?<!_H)\b(\(.*?\))?", header, re.M):
        yield f"c macro {name}", parameters
    library = build / "lib/libuavs.so"
    for line in output(["nm", "-D", "--defined-only", library]).splitlines():
        if line.split()[-1].startswith("uavs_"):
            yield f"c export {line.split()[-1]}", ""
    yield "c soname", re.search(r"SONAME\s+(\S+)", output(["objdump", "-p", library]))[1]
