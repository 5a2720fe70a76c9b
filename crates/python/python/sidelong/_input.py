"""Checks of arguments, and the packages that are optional."""

import errno
import importlib
import numbers
import os
import reprlib
import sys
import warnings
from collections.abc import Hashable, Iterable, Mapping
from decimal import Decimal
from typing import Any, TypeVar

import numpy as np

FilePath = str | os.PathLike[str]
Place = TypeVar("Place")


class InputNote(UserWarning):
    """Something that was assumed or left out while data was read."""


class MissingFileError(FileNotFoundError, ValueError):
    """An input that is not there, which is bad input too."""


def note(text: str) -> None:
    """Warns, at the line that called this package."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(text, InputNote, stacklevel=level)


def pass_on(notes: Iterable[str]) -> None:
    """Warns of each of the readers' cautions."""
    for text in notes:
        note(text)


def optional(module: str, user: str) -> Any:
    """Imports a package that Sidelong does not require."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        package = module.partition(".")[0]
        raise ImportError(f"{user} needs {package}: pip install {package}", name=package) from error


def wrong_type(what: str, wanted: str, value: object) -> TypeError:
    return TypeError(f"{what} must be {wanted}, not the {type(value).__name__} {reprlib.repr(value)}")


def number(what: str, value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, numbers.Real | Decimal):
        raise wrong_type(what, "a number", value)
    try:
        return float(value)
    except OverflowError:
        raise ValueError(f"{what} is too large") from None


def whole(what: str, value: Any, least: int = 0) -> int:
    """A count, which may be written as 1e6."""
    if isinstance(value, bool) or not isinstance(value, numbers.Real | Decimal):
        raise wrong_type(what, "a whole number", value)
    given: Any = value
    if given != given or not (least <= given < 2**64 and given == int(given)):
        raise ValueError(f"{what} must be a whole number from {least} to 2**64 - 1, not {value}")
    return int(given)


def seconds(what: str, value: object) -> float:
    if not (given := number(what, value)) >= 0:
        raise ValueError(f"{what} must be 0 seconds or more, not {value}")
    return given


def path(what: str, value: object) -> str:
    if not isinstance(value, str | os.PathLike):
        raise wrong_type(what, "a path", value)
    return os.path.expanduser(os.fsdecode(value))


def existing(value: object) -> str:
    if not os.path.exists(found := path("an input file", value)):
        raise MissingFileError(errno.ENOENT, os.strerror(errno.ENOENT), found)
    return found


def is_missing(value: object) -> bool:
    is_nan = isinstance(value, float | np.floating) and value != value
    return bool(value is None or is_nan or type(value).__name__ in ("NAType", "NaTType"))


def flag(what: str, value: object) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise wrong_type(what, "True or False", value)
    return bool(value)


def plain(name: Any) -> Any:
    """A name with Python's own types in place of numpy's."""
    if type(name) is tuple:
        return tuple(map(plain, name))
    return name.item() if isinstance(name, np.number | np.str_ | np.bool_) else name


def listed(what: str, wanted: str, items: Any) -> list[Any]:
    """The items of a collection. Text is not one."""
    if isinstance(items, str | bytes) or not isinstance(items, Iterable):
        raise wrong_type(what, wanted, items)
    return list(items)


def positions(what: str, names: Iterable[Hashable]) -> dict[Any, int]:
    """Each name's place. They must differ."""
    places: dict[Any, int] = {}
    for place, name in enumerate(listed(what, "a list of names", names)):
        try:
            first = places.setdefault(plain(name), place)
        except TypeError:
            raise wrong_type(f"entry {place} of {what}", "a name, such as text, a number or a tuple", name) from None
        if first != place:
            raise ValueError(f"{what} has {name!r} twice")
    return places


def place_of(name: Any, places: Mapping[Any, Place], what: str) -> Place:
    try:
        return places[name]
    except (KeyError, TypeError):
        example = f"; they are named like {next(iter(places))!r}" if places else ""
        raise ValueError(f"there is no {what} {name!r}{example}") from None


def texts(names: Iterable[Any]) -> list[str]:
    """What Rust, and so each result, calls these names. Where 1 and "1" are both there, text gets its quotes."""
    names = list(names)
    spelt = [str(name) for name in names]
    return spelt if len(set(spelt)) == len(spelt) else [repr(name) for name in names]


def from_texts(spelt: list[str]) -> tuple[Any, ...]:
    """Names from Rust, where actions that are only numbered become numbers."""
    return tuple(range(len(spelt)) if all(text == str(place) for place, text in enumerate(spelt)) else spelt)
