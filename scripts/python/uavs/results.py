"""Result files as pandas tables. uavs-results(5) describes them. This needs no libuavs."""

import os
import warnings
from typing import Any

import h5py
import numpy as np
import pandas as pd

from uavs.errors import InputError

_FORMAT_VERSION = 1
_NO_TABLES = ("latency", "ends/latency", "study/resources", "study/embedded")


def _plain(value: Any) -> Any:
    value = value.item() if isinstance(value, np.generic) else value
    return value.decode(errors="replace") if isinstance(value, bytes) else value


def _attributes(thing: Any) -> dict[str, Any]:
    return {name: _plain(value) for name, value in thing.attrs.items()}


def _open(path: str | os.PathLike[str]) -> Any:
    os.stat(path)  # for Python's own error, where there is no such file
    try:
        file = h5py.File(path, "r")
    except OSError as cause:
        raise InputError(f"{path} is not a whole result file: {cause}") from None
    about = _attributes(file)
    if about.get("format") == "uavs-results" and about["format_version"] <= _FORMAT_VERSION:
        return file
    file.close()
    if about.get("format") == "uavs-results":
        raise InputError(
            f"{path}: its format, version {about['format_version']}, is newer than the "
            f"{_FORMAT_VERSION} that this package reads; update it to uavs {about['uavs_version']}"
        )
    raise InputError(f"{path} is not a result file of uavs-run or uavs-batch")


def _table_names(file: Any) -> list[str]:
    names = []

    def visit(name: str, thing: Any) -> None:
        is_group = isinstance(thing, h5py.Group) and not name.startswith(_NO_TABLES)
        if is_group and any("role" in member.attrs for member in thing.values()):
            names.append(name)

    file.visititems(visit)
    return names


def _column(dataset: Any) -> Any:
    values = dataset[:]
    if values.dtype.kind == "S":
        return pd.Series([_plain(text) for text in values.tolist()], dtype=str)
    if choices := _plain(dataset.attrs.get("choices")):
        codes = np.nan_to_num(values, nan=-1).astype(int)
        return pd.Categorical.from_codes(codes, choices.split())
    return values


def tables(path: str | os.PathLike[str]) -> list[str]:
    """The names that `read` takes for this file."""
    with _open(path) as file:
        return _table_names(file)


def read(path: str | os.PathLike[str], table: str = "runs") -> pd.DataFrame:
    """One table, such as "runs", "trace", "events" or "records/decisions".

    Its `attrs` are the file's attributes, with each column's unit in "units". A file that lacks
    some of its runs draws a warning.
    """
    with _open(path) as file:
        if table not in (names := _table_names(file)):
            raise InputError(f"{path} has no table {table!r}; it has {', '.join(names)}")
        columns = {name: part for name, part in file[table].items() if "role" in part.attrs}
        frame = pd.DataFrame({name: _column(part) for name, part in columns.items()})
        units = {name: _plain(part.attrs["units"]) for name, part in columns.items()}
        frame.attrs.update(_attributes(file), units=units)
    if not frame.attrs["complete"]:
        warnings.warn(f"{path} lacks some of its study's runs", stacklevel=2)
    return frame


def latencies(path: str | os.PathLike[str], flow: str) -> pd.DataFrame:
    """A flow's histogram for each run: `count` messages took from `low_ms` to under `high_ms`."""
    with _open(path) as file:
        flows = list(file.get("latency", ()))
        if flow not in flows:
            raise InputError(f"{path} has no flow {flow!r}; it has {', '.join(flows) or 'none'}")
        group = file["latency"][flow]
        runs = np.repeat(file["runs/run"][:], np.diff(group["offset"][:]).astype(int))
        bins, counts = group["bin"][:].astype(int), group["count"][:]
    low, high = (
        np.where(edge < 256, edge, (256 + edge % 256) * 2.0 ** (edge // 256 - 1)) / 1e6
        for edge in (bins, bins + 1)
    )
    return pd.DataFrame({"run": runs, "low_ms": low, "high_ms": high, "count": counts})
