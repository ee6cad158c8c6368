"""Users' own code in the loop: Lua, learning from Python, and their cameras."""

from functools import cache, partial

from table import Figure, Group, Row, figure, speed
from timing import HERE, ROOT, SCENARIOS, Absent, Failed, Folders, run, settings, total

FRAMES, PIXELS, RAYS = 300, 320 * 180, 360 * 1000
CAMERA = '<camera pitch="-15" rate="15" threshold="0.2"/>'
RANGEFINDER = """<rangefinder beams="360" fov="90" pitch="-15" range="500"/>
    <script period="20ms">function update() uavs.ranges() end</script>"""
TOWN = """<scenario>
  <clock duration="20s"/>
  <terrain relief="150m" size="2km" seed="4"/>
  <field id="town" at="0 350" size="600" height="10 30"/>
  <swarm id="scout" model="x500">
    <start at="0 0" height="60"/><plan><goto at="0 600" height="60"/></plan>{sensor}
  </swarm>
</scenario>"""


def steer(period):
    results = Folders.work / "lua.h5"
    options = [*settings(period=period), "-n2", "-j1", "-o", results]
    flown = run("uavs-batch", SCENARIOS / "lua.xml", *options)
    flown.count = total(results, "fleet.calls")
    return flown


@cache
def gymnasium_python():
    try:
        return run(ROOT / "scripts/provide", Folders.build, "gymnasium").output.strip()
    except Failed:
        raise Absent("Gymnasium") from None


def learn(task, environments):
    program = [gymnasium_python(), "-B", HERE / "programs/learning.py", task, environments]
    return float(run("env", f"PYTHONPATH={ROOT}/scripts/python", *program).output)


def look(sensor):
    scenario = Folders.work / "town.xml"
    scenario.write_text(TOWN.format(sensor=sensor))
    return run("uavs-run", scenario).cpu_s


def steps(task, environments=256, unit="M/s"):
    return figure(max, partial(learn, task, environments), float, unit)


def added(trial, pieces, unit):
    """The CPU time that a sensor adds to the flight, for each piece of its work."""
    return Figure((blind, trial), lambda bare, seen: (min(seen) - min(bare)) / pieces, unit)


scripted, unscripted = partial(steer, "20ms"), partial(steer, "1000s")
blind, camera, rangefinder = (partial(look, sensor) for sensor in ("", CAMERA, RANGEFINDER))
HOVER, LANE = SCENARIOS / "learning.xml", ROOT / "examples/lane/lane.xml"
PENDULUM = "Pendulum", steps("pendulum", unit="k/s")

LUA = [
    Row("lua-calls", "A Lua script on 100 drones: calls", speed(scripted), limit=">= 1"),
    Row(
        "lua-cost",
        "Its whole batch",
        figure(min, scripted, "cpu_s", "s"),
        ("flight alone", figure(min, unscripted, "cpu_s", "s")),
    ),
]
LEARNING = [
    Row("hover", "256 hovers from Python: steps", steps(HOVER), PENDULUM, limit=">= 1"),
    Row("hover-32", "32 of them", steps(HOVER, 32), PENDULUM),
    Row("hover-1024", "1,024 of them", steps(HOVER, 1024), PENDULUM),
    Row("lane", "256 lanes: steps", steps(LANE, unit="k/s"), PENDULUM),
]
CAMERAS = [
    Row("frame", "An event camera's frame", added(camera, FRAMES, "ms")),
    Row(
        "pixel",
        "A pixel of it",
        added(camera, FRAMES * PIXELS, "ns"),
        ("a single ray", added(rangefinder, RAYS, "ns")),
    ),
]
GROUPS = [Group("lua", 3, LUA), Group("learning", 5, LEARNING), Group("cameras", 3, CAMERAS)]
