"""What Lua scripts, Python programs and nodes are written against."""

import ast
import re

from shell import ROOT, output

LUA_LISTING = """<scenario><clock duration="1s"/><station id="lister"><script>
function start(self)
  for name, value in pairs(_ENV) do
    print(name)
    if type(value) == "table" and value ~= _ENV then
      for member in pairs(value) do print(name .. "." .. member) end
    end
  end
end
</script></station></scenario>"""


def lua(folder):
    (folder / "lua.xml").write_text(LUA_LISTING)
    output(["uavs-run", "lua.xml", "-o", "lua.h5"], folder)
    for row in output(["uavs-stats", "events", "lua.h5", "--format", "tsv"], folder).splitlines():
        if "\tprint\t" in row and not row.endswith("\tstart"):
            yield f"lua {row.split()[-1]}", ""


def function(owner, node):
    """Callers depend on the names of the arguments, and on the places of some."""
    arguments = node.args
    placed = [argument.arg for argument in arguments.posonlyargs + arguments.args]
    named = [argument.arg for argument in arguments.kwonlyargs]
    required = placed[: len(placed) - len(arguments.defaults)]
    required += [
        name for name, given in zip(named, arguments.kw_defaults, strict=True) if not given
    ]
    yield f"{owner} requires", " ".join(required)
    yield from ((f"{owner} argument {name}", place) for place, name in enumerate(placed))
    yield from ((f"{owner} argument {name}", "") for name in named)


def definitions(owner, body):
    for node in body:
        target = node.targets[0] if isinstance(node, ast.Assign) else getattr(node, "target", None)
        name = getattr(node, "name", None) or getattr(target, "id", "_")
        if name.startswith("_") and name != "__init__":
            continue
        if isinstance(node, ast.FunctionDef):
            yield from function(f"{owner}.{name}", node)
        else:
            yield f"{owner}.{name}", ""
        if isinstance(node, ast.ClassDef):
            yield from definitions(f"{owner}.{name}", node.body)


def python():
    package = ROOT / "scripts/python/uavs"
    for path in sorted(package.glob("[a-z]*.py")):
        yield from definitions(f"python uavs.{path.stem}", ast.parse(path.read_text()).body)
    for node in ast.parse((package / "node/__init__.py").read_text()).body:
        if isinstance(node, ast.ImportFrom):
            body = ast.parse((package / f"node/{node.module}.py").read_text()).body
            exported = {alias.name for alias in node.names}
            for name, value in definitions("python uavs.node", body):
                if re.split("[. ]", name)[3] in exported:
                    yield name, value


def protocol():
    header = (ROOT / "core/extend/nodes/telegram.h").read_text()
    yield "protocol version", re.search(r"UAVS_PROTOCOL_VERSION = (\d+)", header)[1]
    for name, letter in re.findall(r"UAVS_T_(\w+) = '(.)'", header):
        yield f"protocol telegram {name}", letter


def survey(_build, folder):
    yield from lua(folder)
    yield from python()
    yield from protocol()
