"""Result files in pandas, against the tables of uavs-stats."""

import h5py
import pandas as pd
import pytest
import tasks

from uavs import results
from uavs.errors import InputError

TALKERS = """
    <param name="name" value="naïve"/>
    <clock duration="3s"/>
    <radio id="r" rate="250kbps" range="500" jitter="5ms"/>
    <station id="base" radio="r"/>
    <swarm id="a" count="2" model="x500" radio="r"><plan><takeoff height="5"/></plan></swarm>
    <flow id="status" from="a" to="base" size="100B" every="100ms"/>"""


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    tasks.runs(folder, tasks.write(folder, TALKERS), "-n", 2, "--sweep", "a.count=1,2", "--trace")
    return folder / "runs.h5"


def test_the_runs_are_those_of_uavs_stats(study):
    runs, truth = results.read(study), pd.DataFrame(tasks.table("runs", study))
    assert len(runs) == 4
    for column in ("run", "rep", "a.count", "name", "status.p95_ms", "fingerprint"):
        assert runs[column].tolist() == truth[column].tolist()
    assert runs.attrs["seed"] == 5
    assert runs.attrs["units"]["status.p95_ms"] == "ms"


def test_every_table_loads_and_choices_are_words(study):
    frames = {name: results.read(study, name) for name in results.tables(study)}
    assert {"runs", "cells", "trace", "events", "records/stations"} <= set(frames)
    assert "takeoff" in set(frames["trace"]["mode"])
    assert "airborne" in set(frames["events"]["kind"])


def test_histograms_hold_each_runs_messages(study):
    runs, bins = results.read(study), results.latencies(study, "status").groupby("run")
    assert bins["count"].sum().tolist() == runs["status.delivered"].tolist()
    assert (bins["low_ms"].max() <= runs["status.max_ms"]).all()
    assert (bins["high_ms"].max() > runs["status.max_ms"]).all()


def test_bad_files_and_names_are_explained(study, tmp_path):
    with pytest.raises(InputError, match=r"no table 'run'; it has .*runs"):
        results.read(study, "run")
    with pytest.raises(InputError, match="no flow 'x'; it has status"):
        results.latencies(study, "x")
    with pytest.raises(FileNotFoundError):
        results.read(tmp_path / "absent.h5")
    other = tmp_path / "other.h5"
    other.write_bytes(study.read_bytes()[:999])
    with pytest.raises(InputError, match="not a whole result file"):
        results.read(other)
    h5py.File(other, "w").close()
    with pytest.raises(InputError, match="not a result file"):
        results.read(other)
    other.write_bytes(study.read_bytes())
    with h5py.File(other, "r+") as file:
        file.attrs["complete"] = 0
    with pytest.warns(UserWarning, match="lacks some"):
        results.read(other)
    with h5py.File(other, "r+") as file:
        file.attrs["format_version"] = 2
    with pytest.raises(InputError, match="version 2, is newer than the 1"):
        results.read(other)
