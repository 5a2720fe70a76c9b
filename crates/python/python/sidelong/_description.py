"""An experiment that holds Python objects, as plain values and a registry in which Rust finds the objects."""

import inspect
import os
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from . import _input, _native, _pickling, _table
from ._graph import Graph, as_graph
from ._own import Adversary, Learner, check_class, maker

# Every learner takes these keys, so they never reach its constructor.
_COMMON = {Learner: ("kind", "label", "batch", "cover"), Adversary: ("kind",)}


class OwnKind:
    """A class of the user's, as a kind. `_native.Registry` reads its attributes."""

    def __init__(self, base: Any, name: str, kind: Any) -> None:
        self.base, self.name, self.kind = base, name, kind
        self.about = (kind.__doc__ or "Written in Python").strip().partition("\n")[0]
        self.version = _pickling.fingerprint(kind) if kind.version is None else str(kind.version)
        self._signature = list(inspect.signature(kind).parameters.values())[2:]
        self._is_open = any(given.kind is given.VAR_KEYWORD for given in self._signature)
        self.keys = [
            given.name for given in self._signature if given.kind not in (given.VAR_KEYWORD, given.VAR_POSITIONAL)
        ]
        for key in set(self.keys) & set(_COMMON[base]):
            raise TypeError(
                f"{kind.__name__} needs another name for `{key}`, which every {base.__name__.lower()} takes"
            )
        self._originals: dict[tuple[str, object], Any] = {}

    def stand_in(self, key: str, value: Any) -> Any:
        """What the experiment's text has for a parameter: a number or text as it is, or else a name for it."""
        if key in _COMMON[self.base] or not (self._is_open or key in self.keys):
            return value
        if key not in self.keys:
            self.keys.append(key)
        shown = _input.plain(value)
        if not isinstance(shown, int | float | str) or (isinstance(shown, int | float) and not abs(shown) < 2**53):
            name = getattr(value, "__name__", type(value).__name__)
            shown = repr(shown) if _is_short(shown) else f"{name} {_pickling.fingerprint(value)}"
        self._originals[key, shown] = value
        return shown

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


class Description:
    """Collects an experiment's objects, and puts a table that names it in the place of each."""

    def __init__(self, own: Any) -> None:
        self._graphs: dict[str, Graph] = {}
        self._tables: dict[str, _table.Table] = {}
        self._kinds: list[OwnKind] = []
        self._vertices: tuple[Any, ...] | None = None
        if not isinstance(own, Mapping | None):
            raise _input.wrong_type("`own`", "a dict from the names of kinds to your classes", own)
        for name, kind in (own or {}).items():
            is_adversary = isinstance(kind, type) and issubclass(kind, Adversary)
            base = Adversary if is_adversary else Learner
            self._kinds.append(OwnKind(base, str(name), check_class(base, kind)))

    @property
    def runs_python(self) -> bool:
        """Whether it has a class of the user's."""
        return bool(self._kinds)

    def registry(self) -> _native.Registry:
        """The standard kinds, and all that has been collected."""
        graphs = {name: graph._native for name, graph in self._graphs.items()}
        learners, adversaries = ([kind for kind in self._kinds if kind.base is base] for base in (Learner, Adversary))
        return _native.Registry(graphs, self._tables, learners, adversaries)

    def plain(self, experiment: Mapping[str, Any]) -> dict[str, Any]:
        """The experiment, or the comparison, with nothing but what a file could hold."""
        plain = {key: value for key, value in experiment.items() if value is not None}
        parts = {"graph": self._graph, "adversary": self._adversary, "losses": self._adversary}
        for key, convert in {**parts, "learners": self._learners}.items():
            if key in plain:
                plain[key] = convert(plain[key])
        if isinstance(plain.get("sweep"), Mapping):
            plain["sweep"] = {key: self._swept(key, values) for key, values in _flat(plain["sweep"]).items()}
        return plain

    def _graph(self, graph: Any) -> Any:
        if isinstance(graph, str | os.PathLike):
            return {"kind": "file", "path": _input.existing(graph)}
        if isinstance(graph, Mapping):
            return {key: self._graph(value) if key == "base" else value for key, value in graph.items()}
        found = as_graph(graph)
        name = f"{len(found)} vertices, checksum {found._checksum():08x}"
        self._graphs[name], self._vertices = found, found.vertices
        return {"kind": "data", "data": name}

    def _adversary(self, adversary: Any) -> Any:
        if isinstance(adversary, str | os.PathLike):
            return {"kind": "table", "path": _input.existing(adversary)}
        if isinstance(adversary, type | Adversary):
            adversary = {"kind": adversary}
        elif not isinstance(adversary, Mapping):
            adversary = {"kind": "table", "data": adversary}
        table = self._with_class(Adversary, adversary)
        if table.get("kind") == "table" and "data" in table:
            table.update(kind="data", data=self._data(table["data"]))
        elif table.get("base") is not None and self._find(Adversary, table.get("kind")) is None:
            table["base"] = self._adversary(table["base"])
        return table

    def _data(self, losses: Any) -> str:
        found = _table.table(losses, self._vertices)
        self._tables[name := str(found)] = found
        return name

    def _learners(self, learners: Any) -> list[Any]:
        if isinstance(learners, Mapping) and "kind" not in learners:
            return [{**self._learner(learner), "label": label} for label, learner in learners.items()]
        if isinstance(learners, str | type | Mapping | Learner):
            return [self._learner(learners)]
        return [self._learner(learner) for learner in _input.listed("`learners`", "a list", learners)]

    def _learner(self, learner: Any) -> dict[str, Any]:
        return self._with_class(Learner, learner if isinstance(learner, Mapping) else {"kind": learner})

    def _find(self, base: type, kind: Any) -> OwnKind | None:
        is_meant = (lambda own: own.name == kind) if isinstance(kind, str) else (lambda own: own.kind is kind)
        return next((own for own in self._kinds if own.base is base and is_meant(own)), None)

    def _with_class(self, base: Any, table: Mapping[str, Any]) -> dict[str, Any]:
        """The table, with names in the place of a class and of its parameters."""
        kind = table.get("kind")
        if (own := self._find(base, kind)) is None:
            if kind is None or isinstance(kind, str):
                return dict(table)
            name = check_class(base, kind).__name__
            if self._find(base, name):
                name = f"{name} ({len(self._kinds) + 1})"
            self._kinds.append(own := OwnKind(base, name, kind))
        return {**{key: own.stand_in(key, value) for key, value in table.items()}, "kind": own.name}

    def _swept(self, key: str, values: Any) -> Any:
        if not isinstance(values, list | tuple | range | np.ndarray):
            return values
        part, last = key.partition(".")[0], key.rpartition(".")[2]
        if part in ("graph", "adversary") and last in (part, "base"):
            return [(self._graph if part == "graph" else self._adversary)(value) for value in values]
        if part == "adversary" and last == "data" and self._tables:
            return [self._data(value) for value in values]
        base = {"learners": Learner, "adversary": Adversary}.get(part)
        takers = [own for own in self._kinds if own.base is base and (last in own.keys or own._is_open)]
        shown = [[own.stand_in(last, value) for value in values] for own in takers]
        return shown[0] if shown else values


def _flat(sweep: Mapping[Any, Any], prefix: str = "") -> dict[str, Any]:
    """A sweep's lists under their dotted keys."""
    lists: dict[str, Any] = {}
    for key, value in sweep.items():
        lists |= _flat(value, f"{prefix}{key}.") if isinstance(value, Mapping) else {f"{prefix}{key}": value}
    return lists
