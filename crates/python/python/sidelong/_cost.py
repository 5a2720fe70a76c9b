"""What a move costs."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
import numpy.typing as npt

from . import _input, _native

Cost: TypeAlias = float | Mapping[str, Any] | npt.ArrayLike
"""One number; a dict such as `{"kind": "distance", "per_unit": 0.5}`; or a matrix, which is an array, a pandas frame
or a dict of dicts."""


def value(cost: Any) -> float | dict[str, Any]:
    """The cost as an experiment gives it. Actions are named by their text."""
    if isinstance(cost, Mapping) and not all(isinstance(row, Mapping) for row in cost.values()):
        return {key: _by_name(item) for key, item in cost.items()}
    if isinstance(cost, Mapping | list | tuple) or np.ndim(cost) > 0:
        return {"kind": "matrix", "costs": _by_name(cost)}
    return _input.number("`switching_cost`", cost)


def described(cost: Any) -> float | _native.Document:
    """The cost as `Live` and `Service` pass it on."""
    given = value(cost)
    return _native.Document({"switching_cost": given}) if isinstance(given, dict) else given


def _by_name(given: Any) -> Any:
    """A mapping, a series or a frame as dicts whose keys are text. A frame's rows come first."""
    if hasattr(given, "iterrows"):
        pairs = list(given.iterrows())
    elif hasattr(given, "items"):
        pairs = list(given.items())
    else:
        return given
    named = {str(name): _by_name(item) for name, item in pairs}
    if len(named) < len(pairs):
        names = [str(name) for name, _ in pairs]
        raise ValueError(f"`switching_cost` has the name {max(names, key=names.count)!r} twice")
    return named
