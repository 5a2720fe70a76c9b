"""A class of the user's as a kind in an experiment, and the names that its parameters have there."""

import hashlib
import inspect
import pickle
import types
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from . import _input
from ._own import Adversary, Learner, maker

# Every learner takes these keys, so they never reach its constructor.
_COMMON = {Learner: ("kind", "label", "batch", "cover"), Adversary: ("kind",)}


class OwnKind:
    """A class of the user's, as a kind. `_native.Experiment` reads its attributes."""

    def __init__(self, base: Any, name: str, kind: Any) -> None:
        self.base, self.name, self.kind = base, name, kind
        self.about = (kind.__doc__ or "Written in Python").strip().partition("\n")[0]
        # A base class's version says nothing of the code that this one adds.
        version = vars(kind).get("version")
        self.version = None if version is None else str(version)
        self._signature = list(inspect.signature(kind).parameters.values())[2:]
        self.is_open = any(given.kind is given.VAR_KEYWORD for given in self._signature)
        self.keys = [
            given.name for given in self._signature if given.kind not in (given.VAR_KEYWORD, given.VAR_POSITIONAL)
        ]
        for key in set(self.keys) & set(_COMMON[base]):
            raise TypeError(
                f"{kind.__name__} needs another name for `{key}`, which every {base.__name__.lower()} takes"
            )
        self._originals: dict[tuple[str, object], Any] = {}
        self._opaque: dict[int, int] = {}

    def stand_in(self, key: str, value: Any) -> Any:
        """What the experiment's text has for a parameter: a number or text as it is, or else a name for it."""
        if key in _COMMON[self.base] or not (self.is_open or key in self.keys):
            return value
        if key not in self.keys:
            self.keys.append(key)
        shown = _input.plain(value)
        if not isinstance(shown, int | float | str) or (isinstance(shown, int | float) and not abs(shown) < 2**53):
            name = getattr(value, "__name__", type(value).__name__)
            shown = repr(shown) if _is_short(shown) else f"{name} {self._tag(value)}"
        self._originals[key, shown] = value
        return shown

    def _tag(self, value: object) -> str:
        """What tells a parameter from others. One that is not plain data gets a number, and stops all reuse."""
        try:
            return _fingerprint(value)
        except (pickle.PicklingError, TypeError, AttributeError):
            self.version = None
            return str(self._opaque.setdefault(id(value), len(self._opaque) + 1))

    def maker(self, given: Mapping[str, Any]) -> Callable[..., Any]:
        """What builds an instance with the parameters that these stand for."""
        floats = [
            one.name for one in self._signature if one.annotation in (float, "float") or type(one.default) is float
        ]
        parameters = {}
        for key, value in given.items():
            if not isinstance(value, list | dict) and (key, value) in self._originals:
                parameters[key] = self._originals[key, value]
            else:
                # Rust reads a file's 1.0 as 1.
                parameters[key] = float(value) if key in floats and type(value) is int else value
        return maker(self.kind, parameters)


def _is_short(value: object) -> bool:
    """Whether its `repr` is brief, and says all that there is to say."""
    is_flat = isinstance(value, list | tuple) and all(type(item) in (int, float, str, bool) for item in value)
    return value is None or isinstance(value, int | float) or (is_flat and len(repr(value)) <= 60)


def _fingerprint(value: object) -> str:
    """A checksum of data, which is the same in another process. Run folders store it, so it must never change."""
    return hashlib.sha256(repr(_essence(value)).encode()).hexdigest()[:16]


def _essence(value: Any) -> object:
    match value:
        case None | int() | float() | complex() | str() | bytes():
            return value
        case np.ndarray() if value.dtype != object:
            return value.shape, value.dtype.str, hashlib.sha256(value.tobytes()).hexdigest()
        case set() | frozenset():
            return sorted(repr(_essence(item)) for item in value)
        case tuple() | list():
            return [_essence(item) for item in value]
        case dict():
            return [(_essence(key), _essence(item)) for key, item in value.items()]
        case type() | types.FunctionType():
            raise TypeError("there is no knowing what code reads")
    return hashlib.sha256(pickle.dumps(value, protocol=5)).hexdigest()
