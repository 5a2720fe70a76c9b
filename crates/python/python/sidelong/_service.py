"""A learner in a service, with its actions' Python names."""

from __future__ import annotations

import threading
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self

from . import _input, _native, _pickling
from ._graph import as_graph
from ._live import actions_graph

_PICKLE_VERSION = 1


class Ticket:
    """One choice of a `Service`. Pickle it, or use `to_json`, to send it with a request or keep it in a queue.

    Attributes:
        number: How many choices came before it.
        action: The action to play, by name.
        wanted: The actions whose losses the learner would use. The ticket should be closed even if there are none.
        probability: That of the learner's round behind this choice, or None if it has none, as `scout` has not.
    """

    def __init__(self, native: _native.Ticket, names: Mapping[str, Any]) -> None:
        self._native = native
        self.number, action, wanted, self.probability = native.parts()
        self.action: Any = names[action]
        self.wanted: list[Any] = [names[text] for text in wanted]

    def to_json(self) -> str:
        """The text that Rust has for it, which `Service.report` and `Service.abandon` take in its place."""
        return self._native.to_json()

    def __repr__(self) -> str:
        return f"<Ticket {self.number}: {self.action!r}>"

    def __getstate__(self) -> tuple[Any, ...]:
        return _PICKLE_VERSION, self.to_json(), self.action, self.wanted

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        text, self.action, self.wanted = _pickling.of_version(_PICKLE_VERSION, state)
        self._native = _native.Ticket(text)
        self.number, _, _, self.probability = self._native.parts()


@dataclass(frozen=True)
class Belief:
    """What a `Service` knows of one action, in your units. `age` counts the choices since its last value arrived."""

    available: bool
    mean: float | None
    standard_error: float | None
    count: float
    age: int | None


@dataclass(frozen=True)
class Counts:
    """What has become of a `Service`'s tickets, and how many values it has clamped or set aside."""

    chosen: int
    reported: int
    abandoned: int
    expired: int
    open: int
    clamped: int
    set_aside: int


class Service:
    """A learner that never waits: `choose` gives a `Ticket`, and `report` takes it back at any later time, or never.

    Threads can share it, and it can be pickled with its open tickets. A call that raises changes nothing. Only `scout`
    supports `observe`, `add`, `retire`, `set_graph` and `set_switching_cost`.

    Args:
        learner: The name of a kind. Other keywords are its parameters.
        actions: Their names, or how many there are. By default they are the graph's vertices.
        graph: Which losses each action shows: a `Graph`, a networkx graph or a path. It may leave out some actions.
        range: The least and the greatest value that can be reported.
        rewards: Whether higher values are better.
        clamp: Whether a value outside the range is taken as the nearer end, and counted, in place of being refused.
        switching_cost: What a change of action costs, in the range's units.
        horizon: The number of rounds, for a kind that is tuned by it.
        expiry: For how many choices a ticket stays open; 100,000 by default.
        seed: The same seed and reports give the same choices, here and in Rust.
    """

    def __init__(
        self,
        learner: str = "scout",
        *,
        actions: int | Iterable[Hashable] | None = None,
        graph: Any = None,
        range: tuple[float, float] = (0, 1),
        rewards: bool = False,
        clamp: bool = False,
        switching_cost: float = 0,
        horizon: float | None = None,
        expiry: float | None = None,
        seed: int = 0,
        **parameters: Any,
    ) -> None:
        if not isinstance(learner, str):
            raise _input.wrong_type("a service's learner", "the name of a built-in kind", learner)
        if actions is None and graph is None:
            raise TypeError("give `actions`, `graph` or both")
        graph = None if graph is None else as_graph(graph)
        names = actions_graph(actions, graph if actions is None else None).vertices
        self._name(dict(zip(_input.texts(names), names, strict=True)))
        ends = tuple(_input.number("an end of `range`", end) for end in _input.listed("`range`", "a pair", range))
        if len(ends) != 2:
            raise ValueError(f"`range` must be (low, high), not {range!r}")
        terms = {
            "actions": list(self._names),
            "graph": None if graph is None else self._matched(graph),
            "range": ends,
            "rewards": _input.flag("`rewards`", rewards),
            "clamp": _input.flag("`clamp`", clamp),
            "switching_cost": _input.number("`switching_cost`", switching_cost),
            "horizon": None if horizon is None else _input.whole("`horizon`", horizon, 1),
            "expiry": None if expiry is None else _input.whole("`expiry`", expiry, 1),
        }
        self._native = _native.Service(learner, parameters, terms, _input.whole("`seed`", seed))

    def _name(self, names: dict[str, Any]) -> None:
        """Takes the name for each of Rust's texts. A retired action keeps its own, for the tickets that are open."""
        self._names, self._texts = names, {name: text for text, name in names.items()}
        self._naming = threading.Lock()

    def _text(self, action: Any) -> str:
        return _input.place_of(action, self._texts, "action")

    def _matched(self, graph: Any) -> _native.Graph:
        found = as_graph(graph)
        return found._native.with_names([self._text(vertex) for vertex in found.vertices])

    def choose(self) -> Ticket:
        """Chooses an available action for one request."""
        return Ticket(self._native.choose(), self._names)

    def report(self, ticket: Ticket | str, losses: Mapping[Any, float]) -> None:
        """Closes a ticket with the values that were measured, by name: any of those that its action shows."""
        if not hasattr(losses, "items"):
            raise _input.wrong_type("`losses`", "a dict such as {ticket.action: 0.3}", losses)
        self._native.report(_native_ticket(ticket), [self._value(*pair) for pair in losses.items()])

    def _value(self, action: Any, value: Any) -> tuple[str, float]:
        if type(value) is not float:
            value = _input.plain(value)
            value = float(value) if isinstance(value, bool) else _input.number(f"the value for {action!r}", value)
        return self._text(action), value

    def abandon(self, ticket: Ticket | str) -> None:
        """Closes a ticket, and learns nothing. A request that timed out should be reported, as the loss it was."""
        self._native.abandon(_native_ticket(ticket))

    def observe(self, action: Hashable, loss: float) -> None:
        """Takes a value that no ticket asked for, such as one from a log."""
        self._native.observe(*self._value(action, loss))

    def set_available(self, action: Hashable, available: bool) -> None:
        """Says whether an action can be chosen. What is known of it is kept through an outage."""
        self._native.set_available(self._text(action), _input.flag("`available`", available))

    def add(self, action: Hashable) -> None:
        """Adds an action, which shows only its own loss until `set_graph` says otherwise."""
        (name,) = _input.positions("the new action", [action])
        with self._naming:
            text = self._texts.get(name, str(name))
            while self._names.setdefault(text, name) != name:
                text += "'"
            self._texts[name] = text
        self._native.add(text)

    def retire(self, action: Hashable) -> None:
        """Removes an action, and what is known of it. Its tickets can still be closed."""
        self._native.retire(self._text(action))

    def set_graph(self, graph: Any) -> None:
        """Replaces the feedback graph. An action that is not among its vertices shows only itself."""
        self._native.set_graph(self._matched(graph))

    def set_switching_cost(self, cost: float) -> None:
        """Replaces the switching cost, in the range's units."""
        self._native.set_switching_cost(_input.number("`cost`", cost))

    def reseed(self, seed: int) -> None:
        """Restarts the generator. Give each copy of one service its own seed, or they explore in step."""
        self._native.reseed(_input.whole("`seed`", seed))

    def beliefs(self) -> dict[Any, Belief]:
        """What is known of each action, by name, in the order in which they were added."""
        return {self._names[text]: Belief(*parts) for text, parts in self._native.beliefs()}

    def leader(self) -> Any:
        """The action that the learner thinks best, or None if it has no view."""
        return None if (text := self._native.leader()) is None else self._names[text]

    def counts(self) -> Counts:
        """What has become of the tickets and the values so far."""
        return Counts(*self._native.counts())

    def save(self, path: _input.FilePath) -> None:
        """Saves everything in the file that Rust's `Service::load` reads, replacing it atomically."""
        self._native.save(_input.path("`path`", path))

    @classmethod
    def load(cls, path: _input.FilePath) -> Self:
        """Continues from a file that `save` or Rust wrote. Names come back as text, unless they are 0, 1, 2, …."""
        service = cls.__new__(cls)
        service._native = _native.Service.load(_input.existing(path))
        texts = [text for text, _ in service._native.beliefs()]
        service._name(dict(zip(texts, _input.from_texts(texts), strict=True)))
        return service

    def __repr__(self) -> str:
        counts = self.counts()
        return f"<Service: {len(self.beliefs())} actions, {counts.chosen} choices, {counts.open} open>"

    def __getstate__(self) -> tuple[Any, ...]:
        return _PICKLE_VERSION, self._native.to_bytes(), dict(self._names)

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        data, names = _pickling.of_version(_PICKLE_VERSION, state)
        self._native = _native.Service.from_bytes(data)
        self._name(names)


def _native_ticket(ticket: Ticket | str) -> _native.Ticket:
    if isinstance(ticket, Ticket):
        return ticket._native
    if isinstance(ticket, str):
        return _native.Ticket(ticket)
    raise _input.wrong_type("`ticket`", "what `choose` gave, or its `to_json`", ticket)
