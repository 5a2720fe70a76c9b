"""A dict as the text of an experiment file, and the errors in that text placed by key."""

import contextlib
import json
import os
import re
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from ._input import wrong_type

_MAX_DEPTH = 32


class Document:
    """One key to a line, or one table of a list. A key whose value is None is left out."""

    def __init__(self, table: Mapping[str, Any]) -> None:
        lines: list[tuple[str, str]] = []
        for key, value in table.items():
            name = _key(key, "the experiment")
            if isinstance(value, list) and value and all(isinstance(item, Mapping) for item in value):
                lines.append((key, f"{name} = ["))
                lines += [(f"{key}[{at}]", f"  {_value(item, f'{key}[{at}]')},") for at, item in enumerate(value)]
                lines.append((key, "]"))
            elif value is not None:
                lines.append((key, f"{name} = {_value(value, key)}"))
        self.text = "".join(f"{line}\n" for _, line in lines)
        self._places = [place for place, _ in lines]

    @contextlib.contextmanager
    def placing(self) -> Iterator[None]:
        """Puts the key in place of the line in an error, since nobody has seen this text."""
        try:
            yield
        except ValueError as error:
            # One from the user's own code has a note, and is left as it is.
            if not hasattr(error, "__notes__"):
                error.args = (self._placed(str(error)),)
            else:
                error.__notes__ = [self._placed(note) for note in error.__notes__]
            raise

    def _placed(self, message: str) -> str:
        return re.sub(r"\Aline (\d+)\b", lambda line: self._places[int(line[1]) - 1], message)


def _key(key: object, place: str) -> str:
    if not isinstance(key, str):
        raise wrong_type(f"a key of {place}", "text", key)
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else _value(key, place)


def _value(value: Any, place: str, depth: int = 0) -> str:
    if depth > _MAX_DEPTH:
        raise ValueError(f"{place[:40]}…: nothing in an experiment is nested so deeply")
    if hasattr(value, "tolist") or isinstance(value, np.generic):
        value = value.tolist()
    match value:
        case bool():
            return str(value).lower()
        case int() if not -(2**63) <= value < 2**63:
            raise ValueError(f"{place}: a whole number must be below 2**63")
        case int() | float():
            return repr(value)
        case str() | os.PathLike():
            # TOML's escapes are JSON's, but for this one character.
            return json.dumps(os.fspath(value), ensure_ascii=False).replace("\x7f", "\\u007f")
        case Mapping():
            given = ((_key(key, place), key, item) for key, item in value.items() if item is not None)
            pairs = (f"{name} = {_value(item, f'{place}.{key}', depth + 1)}" for name, key, item in given)
            return f"{{ {', '.join(pairs)} }}"
        case list() | tuple() | range():
            return f"[{', '.join(_value(item, f'{place}[{at}]', depth + 1) for at, item in enumerate(value))}]"
    raise wrong_type(place, "a number, text, True or False, a list or a dict", value)
