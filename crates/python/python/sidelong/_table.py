"""What people pass as a table, as typed columns. Rust judges them, with the code that judges a file."""

import numbers
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import numpy as np
import numpy.typing as npt

from . import _input

Array = npt.NDArray[Any]
_REALS: Any = numbers.Real | Decimal | np.bool_


@dataclass(frozen=True)
class Table:
    """The fields that Rust reads."""

    # The columns of numbers and of flags, with a row for each round.
    numbers: npt.NDArray[np.float64]
    # Every column: whether it is of flags if it is in `numbers`, or else its times, numbers or text.
    columns: list[bool | Array | list[str]]
    names: list[str] | None
    # How many of the last columns are the index.
    index: int = 0

    def __str__(self) -> str:
        """Its name in an experiment. Run folders keep this, so it must not change."""
        names = self.names and [name for name, at in zip(self.names, self.columns, strict=True) if type(at) is bool]
        checksum = zlib.crc32(ascii(names).encode(), zlib.crc32(self.numbers.data))
        return f"{self.numbers.shape[0]} rounds of {self.numbers.shape[1]} actions, checksum {checksum:08x}"


def table(losses: Any, vertices: tuple[Any, ...] | None) -> Table:
    """Converts a frame or an array. `vertices` are the graph's, if it is known by now."""
    if (found := columns(losses)) is None:
        values = _array(losses)
        if values.dtype.kind in "biuf" and values.size:
            return Table(_floats(values), [False] * values.shape[1], None)
        found = dict(enumerate(values.T)), []
    named, index = found
    if not named or not (height := len(next(iter(named.values())))):
        raise ValueError("the table has no losses: it has no rows or no columns")
    typed = [_typed(f"column {name!r}", column) for name, column in named.items()]
    # Row numbers are kept apart, as they have no part in the table's name.
    is_apart = [not _is_numeric(column) or _counts_rows(column) for column in typed]
    stacked = [column for column, apart in zip(typed, is_apart, strict=True) if not apart]
    values = np.empty((height, len(stacked)))
    # A block at a time stays in the cache.
    for start in range(0, height if stacked else 0, 1024):
        values[start : start + 1024] = np.array([column[start : start + 1024] for column in stacked]).T
    kept = [_apart(column) if apart else column.dtype == bool for column, apart in zip(typed, is_apart, strict=True)]
    kept += [_apart(_typed("the index", level)) for _, level in index]
    names = _input.texts(named)
    # pandas numbers the columns that nobody has named. They are names only to a graph that has them all.
    is_unnamed = list(named) == list(range(len(named))) and not set(names) <= set(_input.texts(vertices or ()))
    return Table(values, kept, None if is_unnamed else names + [name for name, _ in index], len(index))


def columns(frame: Any) -> tuple[dict[Any, Array], list[tuple[str, Array]]] | None:
    """The columns by name, and the levels of any index that says something, or None if it has no named columns.

    It may be a frame of pandas, polars or Arrow, a record array, a dict of columns, or a list of rows with names.
    """
    if isinstance(frame, list | tuple) and frame and all(hasattr(row, "keys") for row in frame):
        names = dict.fromkeys(name for row in frame for name in row.keys())  # noqa: SIM118
        frame = {name: [row.get(name) for row in frame] for name in names}
    if isinstance(frame, Mapping) and any(hasattr(column, "iloc") for column in frame.values()):
        frame = _input.optional("pandas", "a dict of Series").DataFrame(frame)
    elif hasattr(frame, "__arrow_c_stream__") and not hasattr(frame, "__getitem__"):
        frame = _input.optional("pyarrow", "a stream of Arrow data").table(frame)
    header = frame if isinstance(frame, Mapping) else getattr(getattr(frame, "dtype", None), "names", None)
    header = getattr(frame, "column_names", None) or getattr(frame, "columns", header)
    if header is None:
        return None
    named = {name: _column(frame[name]) for name in _input.positions("the header", header)}
    for name, column in named.items():
        if column.shape != next(iter(named.values())).shape[:1] or column.ndim != 1:
            raise ValueError(f"column {name!r} must have one entry for each row, but its shape is {column.shape}")
    levels = map(frame.index.get_level_values, range(frame.index.nlevels)) if hasattr(frame, "iloc") else ()
    index = [("" if level.name is None else str(level.name), _column(level)) for level in levels]
    index = [(name, level / np.timedelta64(1, "s") if level.dtype.kind == "m" else level) for name, level in index]
    return named, [(name, level) for name, level in index if name or level.dtype.kind not in "iu"]


def _column(column: Any) -> Array:
    # pandas would give times with a zone one object at a time, and numpy would spell the numbers in a list of text.
    if getattr(getattr(column, "dtype", None), "tz", None):
        return np.asarray(column.to_numpy("datetime64[us]"))
    values = np.asanyarray(column)
    return np.array(column, object) if isinstance(column, list | tuple) and values.dtype.kind in "US" else values


def _array(losses: Any) -> Array:
    try:
        has_masks = isinstance(losses, list | tuple) and any(map(np.ma.isMaskedArray, losses))
        values = np.ma.array(losses) if has_masks else _column(losses)
    except ValueError:
        lengths = [np.size(row) for row in losses]
        row = next((row for row, length in enumerate(lengths) if length != lengths[0]), 0)
        raise ValueError(f"row {row} of the losses has {lengths[row]} entries, and row 0 has {lengths[0]}") from None
    if values.ndim == 0:
        raise _input.wrong_type("the losses", "a DataFrame, an array or a path", losses)
    if values.ndim != 2:
        wanted = "a row for each round and a column for each action"
        raise ValueError(f"the losses must have {wanted}, but their shape is {values.shape}")
    return values


def _floats(values: Array) -> npt.NDArray[np.float64]:
    """The same numbers, side by side in memory, with NaN for each that is masked."""
    filled = np.ma.filled(values.astype(float), np.nan) if np.ma.is_masked(values) else values
    return np.require(filled, np.float64, ["C", "A", "E"])


def _typed(what: str, column: Array) -> Any:
    """An array of flags, numbers or times, or else a list of text, which is empty where a cell is missing."""
    kind = column.dtype.kind
    if kind in "cmV":
        raise TypeError(f"{what} must hold real numbers, times or text, not {column.dtype}")
    if kind == "M":
        return np.ma.filled(column.astype("datetime64[us]"), np.datetime64("NaT", "us"))
    # A whole number that no float can hold is a name, or a time in nanoseconds.
    if kind in "bf" or (kind in "iu" and not (abs(column) > 2**53).any()):
        return _floats(column) if np.ma.is_masked(column) else np.asarray(column)
    cells = column.tolist()
    if (types := set(map(type, cells))) == {str}:
        return cells
    given = [None if _input.is_missing(cell) else cell for cell in cells]
    if all(cell is None or (isinstance(cell, _REALS) and abs(cell) <= 2**53) for cell in given):
        return np.array(given, bool if types == {bool} else float)
    return ["" if cell is None else cell.decode() if type(cell) is bytes else str(cell) for cell in given]


def _is_numeric(column: Any) -> bool:
    return not isinstance(column, list) and column.dtype.kind != "M"


def _counts_rows(column: Array) -> bool:
    return column.dtype.kind in "iu" and len(column) > 2 and column[0] in (0, 1) and bool((np.diff(column) == 1).all())


def _apart(column: Any) -> Any:
    """A typed column as Rust takes it: times are microseconds since 1970."""
    return column if isinstance(column, list) else _floats(column) if _is_numeric(column) else column.view(np.int64)
