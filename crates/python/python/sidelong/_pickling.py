"""Saves what only Python knows: a learner of the user's own, a subclass's attributes, and the types of names."""

import importlib
import io
import json
import pickle
import uuid
import weakref
from collections.abc import Collection, Iterable
from typing import Any

from . import _input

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


def attributes(instance: object, ours: Collection[str]) -> tuple[dict[str, Any], dict[str, Any]]:
    """What a subclass has added to an instance, in its dict and in its slots, as pickle restores them."""
    state: Any = object.__getstate__(instance)
    own, slots = state if isinstance(state, tuple) else (state, {})
    return {name: value for name, value in own.items() if name not in ours}, slots


def names_to_bytes(names: Iterable[Any]) -> bytes:
    """A file's annex, with the actions' names in order. It is JSON, so that loading a file runs no code."""
    return json.dumps({"names": list(names)}, default=str).encode()


def names_from_bytes(annex: bytes, texts: list[str]) -> tuple[Any, ...]:
    """The names for Rust's texts. A program in Rust may have left no annex, or one of its own."""
    names = _hashable(json.loads(annex)["names"]) if annex.startswith(b'{"names": ') else ()
    return names if len(set(names)) == len(texts) else _input.from_texts(texts)


def _hashable(name: Any) -> Any:
    return tuple(map(_hashable, name)) if isinstance(name, list) else name
