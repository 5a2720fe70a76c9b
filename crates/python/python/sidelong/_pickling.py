"""Saves a learner of the user's own."""

import importlib
import io
import pickle
import uuid
import weakref
from typing import Any

# pickle finds a class by importing it, which fails for one that is defined in a function or has been defined again.
# So each has a tag, which finds the very class in this process. In another, the latest one of its name will do.
_classes: weakref.WeakValueDictionary[tuple[str, ...], type] = weakref.WeakValueDictionary()
_keys: weakref.WeakKeyDictionary[type, tuple[str, str, str]] = weakref.WeakKeyDictionary()


def remember(kind: type) -> None:
    key = _keys.setdefault(kind, (kind.__module__, kind.__qualname__, uuid.uuid4().hex))
    _classes[key] = _classes[key[:2]] = kind


def find_class(module: str, name: str, tag: str) -> Any:
    if (known := _classes.get((module, name, tag), _classes.get((module, name)))) is not None:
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
