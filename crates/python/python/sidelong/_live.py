"""One learner, played a round at a time."""

from __future__ import annotations

import os
from collections.abc import Hashable, Iterable, Mapping
from typing import Any, Literal, Self

from . import _cost, _input, _native, _pickling
from ._graph import Graph, as_graph
from ._own import Learner, check_class, maker

_PICKLE_VERSION = 1


class Live(_native.Live):
    """A learner in use: `act`, then `report` the losses that it needs, once a round. It can be pickled at any time.

    Args:
        learner: The name of a kind, or a subclass of `Learner`. Other keywords are its parameters.
        actions: How many actions there are, or their names, for plain bandit feedback.
        graph: In place of `actions`: a `Graph`, a networkx graph or the path of a file.
        decisions: In place of either, for the semi-bandit game: a dict such as `{"kind": "top-m", "d": 9, "m": 2}`.
        horizon: The number of rounds, which some kinds are tuned for.
        switching_cost: What a change of action costs, where a loss is at most 1. If that depends on the move, give a
            matrix, or a dict such as `{"kind": "distance", "per_unit": 0.5}`.
        memory: How many actions a loss depends on, this round's included.
        changes: "uninformed" or "informed" if each round has a graph of its own, which `show_graph` takes after or
            before `act`. "availability" if `offer` says which actions each round has.
        seed: The same seed and losses give the same game, here and in Rust.
    """

    _decisions: str | None
    _places: dict[Any, int]

    def __new__(
        cls,
        learner: str | type[Learner],
        *,
        actions: int | Iterable[Hashable] | None = None,
        graph: Any = None,
        decisions: Mapping[str, Any] | None = None,
        horizon: float | None = None,
        switching_cost: _cost.Cost = 1,
        memory: int = 1,
        changes: Literal["uninformed", "informed", "availability"] | None = None,
        seed: int = 0,
        **parameters: Any,
    ) -> Self:
        """Builds the learner."""
        if sum(given is not None for given in (actions, graph, decisions)) != 1:
            raise TypeError("give one of `actions`, `graph` and `decisions`")
        if changes not in (None, "uninformed", "informed", "availability"):
            raise ValueError(f'`changes` must be "uninformed", "informed" or "availability", not {changes!r}')
        rules = (
            None if horizon is None else _input.whole("`horizon`", horizon, 1),
            _cost.described(switching_cost),
            _input.whole("`memory`", memory, 1),
        )
        kind = learner if isinstance(learner, str) else maker(check_class(Learner, learner), parameters)
        seed = _input.whole("`seed`", seed)
        if decisions is None:
            on = actions_graph(actions, graph)
            return cls._of(_native.Started(kind, parameters, on._native, changes, rules, seed), on.vertices, None)
        text, built = _decision_set(decisions)
        return cls._of(_native.Started(kind, parameters, built, changes, rules, seed), None, text)

    @classmethod
    def _of(cls, started: _native.Started, names: tuple[Any, ...] | None, decisions: str | None) -> Self:
        live = super().__new__(cls, started, names or _pickling.names_from_bytes(started.annex(), started.names()))
        live._decisions, live._places = decisions, {name: place for place, name in enumerate(live.actions)}
        return live

    def save(self, path: _input.FilePath) -> None:
        """Saves a built-in learner in the file that Rust's `Live::load` reads, replacing it atomically."""
        self._save(_input.path("`path`", path), _pickling.names_to_bytes(self.actions))

    @classmethod
    def load(cls, path: _input.FilePath, *, decisions: Mapping[str, Any] | None = None) -> Self:
        """Continues from a file that `save` or Rust wrote, with its `decisions` in the semi-bandit game.

        Names come back as they do from `Service.load`.
        """
        text, built = (None, None) if decisions is None else _decision_set(decisions)
        return cls._of(_native.Started.load(_input.existing(path), built), None, text)

    def weights(self) -> dict[Any, float] | None:
        """How much the learner favours each action, before it adds any exploration. None if it does not say."""
        weights = self._weights()
        return None if weights is None else dict(zip(self.actions, weights, strict=True))

    def leader(self) -> Any:
        """The action that the learner thinks best, or in the semi-bandit game a list. None if it does not say."""
        if (leader := self._leader()) is None:
            return None
        names = [self.actions[action] for action in leader]
        return names[0] if self._decisions is None else names

    def show_graph(self, graph: Any) -> None:
        """Gives this round's graph, which may leave out actions that have no edge. `turn` then has what is needed."""
        shown = as_graph(graph)
        if shown.vertices != self.actions:
            shown = Graph.from_edges(shown.edges, directed=shown.directed, vertices=self.actions, blind=shown.blind)
        self._show_graph(shown._native)

    def offer(self, available: Iterable[Hashable]) -> bool:
        """Gives this round's actions, before `act`. If they make no decision it is over, and this is False."""
        names = _input.listed("`available`", "a list of actions", available)
        return self._offer([_input.place_of(name, self._places, "action") for name in names])

    def __repr__(self) -> str:
        return f"<Live: {self._kind()}, {len(self.actions)} actions, round {self.round}>"

    def __reduce__(self) -> tuple[Any, ...]:
        if self.learner is not None:
            _pickling.remember(type(self.learner))
        state = self._to_bytes(), self.learner is not None, self.actions, self._decisions
        return type(self)._unpickle, (_PICKLE_VERSION, *state), self.__getstate__()

    def __getstate__(self) -> Any:
        return _pickling.attributes(self, ("_decisions", "_places"))

    @classmethod
    def _unpickle(cls, *state: Any) -> Self:
        data, is_own, names, decisions = _pickling.of_version(_PICKLE_VERSION, state)
        built = None if decisions is None else _native.Decisions.described(_native.Document.parse(decisions))[0]
        return cls._of(_native.Started.from_bytes(data, is_own, built), names, decisions)


def actions_graph(actions: Any, graph: Any) -> Graph:
    """The graph, or else one with no edges on a number of actions or a list of their names."""
    if graph is not None:
        return as_graph(graph)
    if isinstance(actions, Iterable):
        return Graph.from_edges([], vertices=_input.positions("`actions`", actions))
    return Graph.generate("empty", vertices=_input.whole("`actions`", actions, 1))


def _decision_set(table: Mapping[str, Any]) -> tuple[str, _native.Decisions]:
    """Its text, from which a pickle builds it again, and the set."""
    if not isinstance(table, Mapping):
        raise _input.wrong_type("`decisions`", 'a dict such as {"kind": "top-m", "d": 9, "m": 2}', table)
    if isinstance(table.get("path"), str | os.PathLike):
        table = {**table, "path": os.path.abspath(table["path"])}
    document = _native.Document({"decisions": table})
    built, notes = _native.Decisions.described(document)
    _input.pass_on(notes)
    return document.text, built
