"""Saves a learner of the user's own, and tells one version of its class from another."""

import contextlib
import dis
import hashlib
import importlib
import io
import pickle
import types
import weakref
from typing import Any

import numpy as np

# pickle finds a class by importing it, which fails for one that is defined in a function or has been defined again.
_classes: weakref.WeakValueDictionary[tuple[str, str, str], type] = weakref.WeakValueDictionary()
_keys: weakref.WeakKeyDictionary[type, tuple[str, str, str]] = weakref.WeakKeyDictionary()


def remember(kind: type) -> None:
    key = _keys[kind] = kind.__module__, kind.__qualname__, fingerprint(kind)
    _classes[key] = kind


def find_class(module: str, name: str, version: str) -> Any:
    if (known := _classes.get((module, name, version))) is not None:
        return known
    found: Any = importlib.import_module(module)
    for part in name.split("."):
        found = getattr(found, part)
    return found


class _Pickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        return (find_class, _keys[value]) if isinstance(value, type) and value in _keys else NotImplemented


def dumps(state: object) -> bytes:
    file = io.BytesIO()
    _Pickler(file, protocol=5).dump(state)
    return file.getvalue()


def loads(data: bytes) -> Any:
    return pickle.loads(data)


def of_version(version: int, state: tuple[Any, ...]) -> tuple[Any, ...]:
    """The rest of a pickled state that starts with its version."""
    if state[0] != version:
        raise ValueError(f"the pickle has version {state[0]}, and this release reads version {version}")
    return state[1:]


def fingerprint(value: object) -> str:
    """A checksum that is the same in another process, and changes with the code of a class or function."""
    return hashlib.sha256(repr(_essence(value, set())).encode()).hexdigest()[:16]


def _essence(value: Any, seen: set[int]) -> object:
    if value is None or isinstance(value, int | float | complex | str | bytes):
        return value
    if isinstance(value, np.ndarray) and value.dtype != object:
        return value.shape, value.dtype.str, hashlib.sha256(value.tobytes()).hexdigest()
    if isinstance(value, set | frozenset):
        return sorted(repr(_essence(item, seen)) for item in value)
    if id(value) in seen:
        return "…"
    if isinstance(value, type | types.FunctionType):
        seen.add(id(value))
    match value:
        case tuple() | list():
            return [_essence(item, seen) for item in value]
        case dict():
            return [(_essence(key, seen), _essence(item, seen)) for key, item in value.items()]
        case type():
            own = (vars(base) for base in value.__mro__ if base.__module__ not in ("builtins", "sidelong"))
            return [
                (name, _essence(item, seen)) for members in own for name, item in members.items() if _counts(name, item)
            ]
        case types.FunctionType():
            cells = [cell.cell_contents for cell in value.__closure__ or () if cell != types.CellType()]
            used = [value.__globals__.get(name) for name in _globals(value.__code__)]
            nearby = [item for item in used if getattr(item, "__module__", value.__module__) == value.__module__]
            constants = [item for item in cells + nearby if isinstance(item, _CONSTANTS)]
            return _essence([value.__code__, value.__defaults__, value.__kwdefaults__, constants], seen)
        case types.CodeType():
            return value.co_code, value.co_names, _essence(value.co_consts, seen)
        case staticmethod() | classmethod():
            return _essence(value.__func__, seen)
        case property():
            return _essence(value.fget, seen)
    with contextlib.suppress(pickle.PicklingError, TypeError, AttributeError):
        return hashlib.sha256(pickle.dumps(value, protocol=5)).hexdigest()
    return repr(value)


def _globals(code: types.CodeType) -> list[str]:
    """The global names that code reads."""
    names = [step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL"]
    return names + [name for inner in code.co_consts if isinstance(inner, types.CodeType) for name in _globals(inner)]


_CONSTANTS = (int, float, str, tuple, types.FunctionType, staticmethod, classmethod, property, np.ndarray)


def _counts(name: str, member: object) -> bool:
    """Whether a member of a class is code or a constant. What can be changed in place, such as a log, is neither."""
    return isinstance(member, _CONSTANTS) and (not name.startswith("__") or isinstance(member, types.FunctionType))
