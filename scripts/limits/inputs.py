"""Inputs that grow in one dimension.

Each function takes a size, writes its files into the working folder, and gives the commands to
time. Its decorator has the smaller of the two sizes that are compared.
"""

import json
import math
import subprocess
import tarfile
from pathlib import Path

DIMENSIONS = {}
RUN = "uavs-run s.xml -q -o r.h5"
STUDY = [RUN, "uavs-stats summary r.h5", "uavs-stats runs r.h5 --format csv"]
VALIDATE = "uavs-scenario validate -q s.xml"
BATCH = "uavs-batch s.xml -q -j1 -o r.h5"
RADIO = '<radio id="air"/><station id="base" at="0 0 2" radio="air"/>'
PAIR = RADIO + '<station id="far" at="9 0 2" radio="air"/>'
FLOW = '<flow id="f" from="far" to="base" every="50ms" size="40B"/>'


def dimension(size):
    def enter(function):
        DIMENSIONS[function.__name__.replace("_", "-")] = function, size
        return function

    return enter


def each(count, pattern):
    """The pattern for each i, with x and y on a grid."""
    return "".join(
        pattern.format(i=i, x=20 * (i % 100) + 50, y=20 * (i // 100)) + "\n" for i in range(count)
    )


def circle(count):
    turns = (2 * math.pi * i / count for i in range(count))
    return [(math.cos(turn), math.sin(turn)) for turn in turns]


def write(name, text):
    Path(name).write_text(text)


def scenario(body, duration="100ms"):
    write("s.xml", f'<scenario version="1"><clock duration="{duration}"/>\n{body}</scenario>')


def swarm(inside="", count=1):
    return f'<swarm id="s" model="x500" count="{count}"><start at="0 0 50"/>{inside}</swarm>'


@dimension(8000)
def members(n):
    scenario(swarm(count=n))
    return [RUN]


@dimension(40)
def swarms(n):
    scenario(each(n, '<swarm id="s{i}" model="x500"><start at="{x} {y} 9"/></swarm>'))
    return STUDY


@dimension(300)
def params(n):
    scenario(each(n, '<param name="p{i}" dist="uniform" min="0" max="1"/>') + swarm())
    return STUDY


@dimension(1000)
def airframes(n):
    scenario(each(n, '<airframe id="a{i}" base="x500"/>') + swarm())
    return [RUN]


@dimension(5000)
def steps(n):
    scenario(swarm("<plan>" + each(n, '<goto at="{x} {y} 50"/>') + "</plan>"))
    return [RUN, "uavs-scenario expand s.xml"]


@dimension(4000)
def waypoints(n):
    rows = (f"{i} 0 3 16 0 0 0 0 {47 + i % 99 / 1e4} {8 + i / 1e6} 30 1\n" for i in range(n + 1))
    write("m.waypoints", "QGC WPL 110\n" + "".join(rows))
    scenario(swarm('<plan><mission file="m.waypoints"/></plan>'))
    return [RUN, "uavs-scenario import -q m.waypoints"]


@dimension(30)
def flows(n):
    scenario(PAIR + each(n, '<flow id="f{i}" from="far" to="base" every="1s" size="40B"/>'))
    return [*STUDY, "uavs-stats latency r.h5"]


@dimension(30)
def radios(n):
    scenario(each(n, '<radio id="r{i}"/><station id="b{i}" at="{x} {y} 2" radio="r{i}"/>'))
    return STUDY


@dimension(300)
def radios_of_stations(n):
    """Without results, whose columns would hide the cost of joining them."""
    radios(n)
    return [VALIDATE]


@dimension(500)
def stations(n):
    scenario(RADIO + each(n, '<station id="b{i}" at="{x} {y} 2" radio="air"/>'))
    return [RUN]


def reporting(n, attributes):
    """Stations that each send to the base."""
    names = each(n, "b{i}").replace("\n", " ")
    flow = FLOW.replace('"far"', f'"{names}"').replace("50ms", "1s")
    radio = RADIO.replace('id="air"', f'id="air" range="1000km" {attributes}')
    scenario(radio + flow + each(n, '<station id="b{i}" at="{x} {y} 2" radio="air"/>'), "20s")
    return [RUN]


@dimension(500)
def senders(n):
    return reporting(n, "")


@dimension(500)
def senders_in_turn(n):
    return reporting(n, 'mac="tdma" slot="100us" rate="10Mbps"')


@dimension(200)
def scripts(n):
    lua = "function update(self)\n" + "self.a = {i}\n" * 20 + "end"
    scenario(each(n, '<station id="b{i}" at="{x} {y} 2"><script>' + lua + "</script></station>"))
    return [RUN]


@dimension(200)
def radios_with_flows(n):
    ends = PAIR.replace("air", "r{i}").replace("base", "a{i}").replace("far", "b{i}")
    scenario(each(n, ends + '<flow id="f{i}" from="a{i}" to="b{i}" every="1s" size="40B"/>'))
    return [VALIDATE]


@dimension(300)
def swarms_on_a_radio(n):
    member = '<swarm id="s{i}" model="x500" radio="air"><start at="{x} {y} 9"/></swarm>'
    scenario(PAIR + FLOW + each(n, member))
    return [VALIDATE]


@dimension(100)
def seconds_of_messages(n):
    scenario(PAIR + FLOW.replace("50ms", "1ms"), f"{n}s")
    return [RUN]


@dimension(1000)
def obstacles(n):
    scenario(each(n, '<obstacle id="o{i}" at="{x} {y} 9" radius="1m"/>') + swarm())
    return [RUN]


@dimension(1000)
def geofences(n):
    scenario(each(n, '<geofence id="g{i}" at="{x} {y}" radius="1m" keep="out"/>') + swarm())
    return [RUN]


@dimension(2000)
def geofence_corners(n):
    points = ", ".join(f"{x * 900} {y * 900}" for x, y in circle(n + 1))
    scenario(f'<geofence id="g" points="{points}" keep="in"/>' + swarm())
    return [RUN]


@dimension(2000)
def tasks(n):
    tasks = '<tasks id="t">' + each(n, '<task at="{x} {y}" height="50"/>') + "</tasks>"
    scenario(tasks + swarm('<plan><serve tasks="t"/></plan>'), "3s")
    return [RUN]


@dimension(300)
def faults(n):
    scenario(each(n, '<fault for="s" kind="battery" at="{x}s" level="90%"/>') + swarm())
    return [RUN]


@dimension(200)
def criteria(n):
    criterion = '<success id="c{i}"><require metric="s.reserve" min="0"/></success>'
    scenario(each(n, criterion) + swarm())
    return STUDY


@dimension(1000)
def boxes(n):
    scenario(each(n, '<box id="b{i}" at="{x} {y}" size="5 5" height="9"/>') + swarm())
    return [RUN]


@dimension(1000)
def buildings(n):
    def footprint(i):
        x, y = 8 + i % 200 * 2e-4, 47 + i // 200 * 2e-4
        ring = [[x, y], [x + 1e-4, y], [x + 1e-4, y + 1e-4], [x, y + 1e-4], [x, y]]
        shape = {"type": "Polygon", "coordinates": [ring]}
        return {"type": "Feature", "properties": {"height": 9}, "geometry": shape}

    features = [footprint(i) for i in range(n)]
    write("b.geojson", json.dumps({"type": "FeatureCollection", "features": features}))
    scenario('<buildings file="b.geojson"/>' + swarm())
    return [RUN]


@dimension(2000)
def footprint_corners(n):
    ring = [[8 + x / 100, 47 + y / 100] for x, y in circle(n + 1)]
    write("b.geojson", json.dumps({"type": "Polygon", "coordinates": [ring]}))
    scenario('<buildings file="b.geojson" height="9"/>' + swarm())
    return [RUN]


@dimension(20000)
def mesh_faces(n):
    write("m.obj", each(n, "o o{i}\nv {x} {y} 0\nv {x} {y}.5 0\nv {x} {y} 9\nf -1 -2 -3"))
    scenario('<buildings file="m.obj"/>' + swarm())
    return [RUN]


@dimension(200000)
def terrain_cells(n):
    side = math.isqrt(n) + 1
    header = f"ncols {side}\nnrows {side}\nxllcorner 0\nyllcorner 0\ncellsize 10\n"
    write("t.asc", header + ("1.5 " * side + "\n") * side)
    scenario('<terrain file="t.asc"/>' + swarm())
    return [RUN]


@dimension(100)
def branches(n):
    branch = '<branch id="b{i}"><plan for="s"><goto at="{x} {y} 50"/></plan></branch>'
    scenario(each(n, branch) + swarm(), "200ms")
    return [RUN + " --fork-at 100ms --futures 2", "uavs-stats branches r.h5"]


@dimension(100)
def forks(n):
    scenario(swarm(), "20s")
    times = f"0:{19.99 - 10 / n}:{20 / n}"
    return [f"{RUN} --fork-at {times} --futures 1", "uavs-stats branches r.h5"]


@dimension(900)
def package_entries(n):
    scenario(swarm())
    with tarfile.open("p.tar.gz", "w:gz") as package:
        for name in ["scenario.xml", *map(str, range(n))]:
            package.add("s.xml", name)
    return [RUN.replace("s.xml", "p.tar.gz")]


@dimension(99)
def includes(n):
    for i in range(n):
        boxes = each(10, f'<box at="{{x}} {20 * i}" size="5 5" height="9"/>')
        write(f"{i}.xml", f'<scenario version="1">{boxes}</scenario>')
    scenario(each(n, '<include file="{i}.xml"/>') + swarm())
    return [RUN]


@dimension(10000)
def link_trace_rows(n):
    write("t.csv", "t_s,loss,delay_ms\n" + each(n + 1, "{i},0.1,{x}"))
    scenario(PAIR.replace('id="air"', 'id="air" trace="t.csv"') + FLOW)
    return [RUN]


@dimension(20000)
def design_rows(n):
    write("d.csv", "p\n" + each(n, "{i}"))
    scenario('<param name="p" value="1"/>' + swarm())
    return [VALIDATE + " --design d.csv"]


@dimension(200)
def design_columns(n):
    write("d.csv", "\n".join(each(n, cell).replace("\n", ",") for cell in ["p{i}", "1", "2"]))
    scenario(each(n, '<param name="p{i}" value="1"/>') + swarm())
    return [VALIDATE + " --design d.csv"]


@dimension(50000)
def log_rows(n):
    write("l.csv", "t_s,x_m,y_m,z_m\n" + each(n + 1, "{i},{i},0,9"))
    return ["uavs-telemetry convert -q l.csv"]


@dimension(800)
def log_columns(n):
    more = "".join(f",c{i}" for i in range(n))
    write("l.csv", f"t_s,x_m,y_m,z_m{more}\n" + each(300, "{i},{i},0,9" + ",1" * n))
    return ["uavs-telemetry convert -q l.csv"]


@dimension(10000)
def log_events(n):
    write("l.csv", "t_s,x_m,y_m,z_m,mode\n" + each(n + 1, "{i},{i},0,9,m{i}"))
    twin = "uavs-run --twin l.csv -q -o r.h5 --set clock.duration=1s"
    return ["uavs-telemetry info -q l.csv", twin]


@dimension(200)
def logs(n):
    for i in range(n):
        write(f"{i}.csv", "t_s,x_m,y_m,z_m\n" + each(50, f"{{i}},{{i}},{9 * i},9"))
    return ["uavs-telemetry info -q " + each(n, "{i}.csv").replace("\n", " ")]


@dimension(2000)
def log_vehicles(n):
    # Each second has the vehicles in another order, as a network delivers them.
    rows = (f"{t},v{i * 7**t % n},{t},{i * 7**t % n},9\n" for t in range(4) for i in range(n))
    write("l.csv", "t_s,vehicle,x_m,y_m,z_m\n" + "".join(rows))
    return ["uavs-telemetry info -q l.csv", "uavs-telemetry convert -q l.csv"]


@dimension(100)
def twins(n):
    log_vehicles(n)
    return ["uavs-run --twin l.csv -q -o r.h5", "uavs-stats twin r.h5"]


@dimension(6000)
def logged_mission_items(n):
    """A DataFlash log of a whole mission, which gives each item again as it begins."""

    def item(second, i):
        command = 16 if i < n else 21
        return f"CMD, {second}000000, {n + 1}, {i}, {command}, 47, {8 + i / 1e5}, 30, 3\n"

    def flown(i):
        return item(i + 1, i) + f"POS, {i + 1}500000, 47, {8 + i / 1e5}, 40, 30\n"

    write(
        "l.log",
        "FMT, 128, 89, FMT, BBnNZ, Type,Length,Name,Format,Columns\n"
        "FMT, 1, 0, POS, QLLff, TimeUS,Lat,Lng,Alt,RelHomeAlt\n"
        "FMT, 2, 0, CMD, QHHHLLfB, TimeUS,CTot,CNum,CId,Lat,Lng,Alt,Frame\n"
        "FMT, 3, 0, MODE, QMB, TimeUS,Mode,ModeNum\n"
        + "".join(item(1, i) for i in range(n + 1))
        + "POS, 1000000, 47, 8, 10, 0\nMODE, 1100000, Auto, 3\n"
        + "".join(flown(i) for i in range(1, n + 1)),
    )
    return ["uavs-run --twin l.log -q -o r.h5 --set clock.duration=3s --fork-at 2s --futures 2"]


@dimension(200)
def sweep_cells(n):
    scenario('<param name="p" value="1"/><wind speed="${p / 1e4}"/>' + swarm())
    return [f"{BATCH} -n 2 --sweep p=1:{n}:1", *STUDY[1:]]


@dimension(4000)
def runs(n):
    scenario(PAIR + FLOW)
    return [f"{BATCH} -n {n}", *STUDY[1:], "uavs-stats latency r.h5"]


@dimension(2000)
def reported_runs(n):
    scenario(PAIR + FLOW)
    return [f"{BATCH} -n {n}", "uavs-stats report r.h5 -o r.html"]


@dimension(20)
def shards(n):
    scenario(PAIR + FLOW)
    for i in range(n):
        command = f"uavs-batch s.xml -q -j1 -n {n} --shard {i}/{n} -o {i}.h5"
        subprocess.run(command.split(), stdout=subprocess.DEVNULL, check=True)
    return ["uavs-batch merge -o r.h5 " + " ".join(f"{i}.h5" for i in range(n))]
