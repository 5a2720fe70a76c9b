"""An experiment that holds Python objects, as plain values and a registry in which Rust finds the objects."""

import os
import pickle
from collections.abc import Mapping
from typing import Any

import numpy as np

from . import _cost, _input, _native, _table
from ._graph import as_graph
from ._own import Adversary, Learner, check_class
from ._own_kind import OwnKind


class Description:
    """Collects an experiment's objects, and puts a table that names it in the place of each.

    `_native.Experiment` reads its attributes.
    """

    def __init__(self, own: Any) -> None:
        self.graphs: dict[str, _native.Graph] = {}
        self.tables: dict[str, _table.Table] = {}
        self.learners: list[OwnKind] = []
        self.adversaries: list[OwnKind] = []
        self._kinds: dict[type, list[OwnKind]] = {Learner: self.learners, Adversary: self.adversaries}
        self._vertices: tuple[Any, ...] | None = None
        if not isinstance(own, Mapping | None):
            raise _input.wrong_type("`own`", "a dict from the names of kinds to your classes", own)
        for name, kind in (own or {}).items():
            is_adversary = isinstance(kind, type) and issubclass(kind, Adversary)
            base = Adversary if is_adversary else Learner
            self._kinds[base].append(OwnKind(base, str(name), check_class(base, kind)))

    def plain(self, experiment: Mapping[str, Any]) -> dict[str, Any]:
        """The experiment, or the comparison, with nothing but what a file could hold."""
        plain = {key: value for key, value in experiment.items() if value is not None}
        parts = {
            "graph": self._graph,
            "adversary": self._adversary,
            "losses": self._adversary,
            "switching_cost": _cost.value,
        }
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
        self.graphs[name], self._vertices = found._native, found.vertices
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
        name = str(found)
        # The name covers only the numbers, and two tables of a sweep may differ elsewhere.
        if name in self.tables and pickle.dumps(self.tables[name].columns) != pickle.dumps(found.columns):
            name += f" ({len(self.tables) + 1})"
        self.tables[name] = found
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
        return next((own for own in self._kinds[base] if is_meant(own)), None)

    def _with_class(self, base: Any, table: Mapping[str, Any]) -> dict[str, Any]:
        """The table, with names in the place of a class and of its parameters."""
        kind = table.get("kind")
        if (own := self._find(base, kind)) is None:
            if kind is None or isinstance(kind, str):
                return dict(table)
            name = check_class(base, kind).__name__
            if self._find(base, name):
                name = f"{name} ({len(self.learners + self.adversaries) + 1})"
            self._kinds[base].append(own := OwnKind(base, name, kind))
        return {**{key: own.stand_in(key, value) for key, value in table.items()}, "kind": own.name}

    def _swept(self, key: str, values: Any) -> Any:
        if not isinstance(values, list | tuple | range | np.ndarray):
            return values
        part, last = key.partition(".")[0], key.rpartition(".")[2]
        if part in ("graph", "adversary") and last in (part, "base"):
            return [(self._graph if part == "graph" else self._adversary)(value) for value in values]
        if part == "adversary" and last == "data" and self.tables:
            return [self._data(value) for value in values]
        kinds = {"learners": self.learners, "adversary": self.adversaries}.get(part, [])
        takers = [own for own in kinds if last in own.keys or own.is_open]
        shown = [[own.stand_in(last, value) for value in values] for own in takers]
        return shown[0] if shown else values


def _flat(sweep: Mapping[Any, Any], prefix: str = "") -> dict[str, Any]:
    """A sweep's lists under their dotted keys."""
    lists: dict[str, Any] = {}
    for key, value in sweep.items():
        lists |= _flat(value, f"{prefix}{key}.") if isinstance(value, Mapping) else {f"{prefix}{key}": value}
    return lists
