"""A DataFrame or an array as a table of losses."""

import numbers
import zlib
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import numpy.typing as npt

from . import _input


class Table(NamedTuple):
    """The numbers, with a row for each round, and the columns' names if they have any."""

    values: npt.NDArray[np.float64]
    names: list[str] | None

    def __str__(self) -> str:
        checksum = zlib.crc32(ascii(self.names).encode(), zlib.crc32(self.values.data))
        return f"{self.values.shape[0]} rounds of {self.values.shape[1]} actions, checksum {checksum:08x}"


def table(losses: Any, vertices: tuple[Any, ...] | None) -> Table:
    """Converts what people pass. `vertices` are the graph's, if it is known by now."""
    if isinstance(losses, Mapping) or hasattr(losses, "columns"):
        found = _from_columns(losses, vertices)
    else:
        found = Table(_from_array(losses), None)
    if 0 in found.values.shape:
        raise ValueError(f"the table has no losses: its shape is {found.values.shape}")
    return found


def _from_array(losses: Any) -> npt.NDArray[np.float64]:
    try:
        values = np.asanyarray(losses)
    except ValueError:
        lengths = [np.size(row) for row in losses]
        row = next((row for row, length in enumerate(lengths) if length != lengths[0]), 0)
        raise ValueError(f"row {row} of the losses has {lengths[row]} entries, and row 0 has {lengths[0]}") from None
    if values.ndim == 0:
        raise _input.wrong_type("the losses", "a DataFrame, an array or a path", losses)
    if values.ndim != 2:
        wanted = "a row for each round and a column for each action"
        raise ValueError(f"the losses must have {wanted}, but their shape is {values.shape}")
    return _numbers(values, lambda place: f"row {place[0]}, column {place[1]}")


def _from_columns(frame: Any, vertices: tuple[Any, ...] | None) -> Table:
    header = list(_input.positions("the header", frame.columns if hasattr(frame, "columns") else frame))
    columns: dict[Any, npt.NDArray[np.float64]] = {}
    for name in header:
        column = np.asanyarray(frame[name])
        if column.ndim != 1 or len(column) != len(frame[header[0]]):
            raise ValueError(f"column {name!r} must have one entry for each round, but its shape is {column.shape}")
        if name not in (vertices or ()) and (held := _labels(column)):
            _input.note(f"column {name!r} holds {held}, and is not taken as an action")
        else:
            columns[name] = _numbers(column, lambda place, name=name: f"row {place[0]}, column {name!r}")
    names = _input.texts(columns)
    # pandas numbers the columns that nobody has named. They are names only to a graph that has them all.
    is_unnamed = header == list(range(len(header))) and not (vertices and set(names) <= set(_input.texts(vertices)))
    values = np.empty((len(frame[header[0]]) if header else 0, len(columns)))
    stacked = list(columns.values())
    # A block at a time stays in the cache.
    for start in range(0, len(values) if stacked else 0, 1024):
        values[start : start + 1024] = np.array([column[start : start + 1024] for column in stacked]).T
    return Table(values, None if is_unnamed else names)


def _labels(column: npt.NDArray[Any]) -> str | None:
    """What a column holds, if it plainly labels the rows."""
    if column.dtype.kind == "M":
        return "dates"
    if column.dtype.kind in "OUST" and len(column):
        cells = (cell for cell in column if not _input.is_missing(cell))
        return (
            "no numbers"
            if (first := next(cells, None)) is not None and not any(map(_is_number, [first, *cells]))
            else None
        )
    if column.dtype.kind in "iu" and len(column) > 2 and column[0] in (0, 1) and (np.diff(column) == 1).all():
        return "the rows' numbers"
    return None


def _is_number(cell: Any) -> bool:
    try:
        float(cell)
    except (TypeError, ValueError, OverflowError):
        return False
    return isinstance(cell, numbers.Number | str | bytes | np.bool_)


def _numbers(values: npt.NDArray[Any], place_of: Any) -> npt.NDArray[np.float64]:
    """The same as floats. `place_of` words the position of an entry that is not one, counting from 0."""
    if values.dtype.kind in "cmMV":
        raise TypeError(f"{place_of((0, 0))}: a loss must be a real number, not {values.dtype}")
    if np.ma.is_masked(values):
        raise ValueError(f"{place_of(np.argwhere(np.ma.getmaskarray(values))[0])}: the loss is missing")
    if values.dtype.kind not in "biuf":
        for place, cell in np.ndenumerate(values):
            if not _is_number(cell):
                fault = "the loss is missing" if _input.is_missing(cell) else f"{_input.plain(cell)!r} is not a number"
                raise ValueError(f"{place_of(place)}: {fault}")
    floats = np.ascontiguousarray(values, dtype=np.float64)
    if floats.size and np.isnan(floats.min()):
        raise ValueError(f"{place_of(np.argwhere(np.isnan(floats))[0])}: the loss is missing (NaN)")
    return floats
