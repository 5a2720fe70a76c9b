"""A learner in a service, with its actions' Python names."""

from __future__ import annotations

import os
import threading
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self

from . import _cost, _input, _native, _pickling, _table
from ._graph import as_graph
from ._live import actions_graph

_PICKLE_VERSION = 1


class Ticket:
    """One choice of a `Service`. Pickle it, or use `to_json`, to send it with a request or keep it in a queue.

    Attributes:
        number: How many choices came before it.
        action: The action to play, by name.
        wanted: The actions whose losses the learner would use. The ticket should be closed even if there are none.
        probability: With `explore`, the exact chance that this request would get this action. Without, that of the
            learner's round behind this choice, or None if it has none, as `scout` has not.
    """

    def __init__(
        self, number: int, action: Any, wanted: list[Any], probability: float | None, native: _native.Ticket
    ) -> None:
        self.number, self.action, self.wanted, self.probability = number, action, wanted, probability
        self._native = native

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
    """What has become of a `Service`'s tickets, and of the values that it was given.

    `clamped` counts the values past the range, `set_aside` those that were not learnt from, and `refused` the calls of
    `choose` that found every action full.
    """

    chosen: int
    reported: int
    abandoned: int
    expired: int
    open: int
    clamped: int
    set_aside: int
    refused: int = 0


class Service:
    """A learner that never waits: `choose` gives a `Ticket`, and `report` takes it back at any later time, or never.

    An action that stops answering soon gets few tickets, and a first burst is spread. Threads can share a service, a
    forked process gets a replica of its own, and it can be pickled with its open tickets. A call that raises changes
    nothing, except that `ServiceFullError` ages the open tickets. Only `scout` supports `observe`, `observe_table`,
    `hear`, `add`, `retire`, `set_graph` and `set_switching_cost`.

    Args:
        learner: The name of a kind. Other keywords are its parameters.
        actions: Their names, or how many there are. By default they are the graph's vertices.
        graph: Which losses each action shows: a `Graph`, a networkx graph or a path. It may leave out some actions.
        range: The least and the greatest usual value. A finite one past them is taken, and counted. With no range, a
            value must be from 0 to 1.
        rewards: Whether higher values are better.
        clamp: Whether any value outside the range, infinity included, is taken as the nearer end.
        switching_cost: What a change of action costs, in the range's units: a number, or a cost by the pair as `Live`
            takes it.
        horizon: The number of rounds, for a kind that is tuned by it.
        expiry: For how many choices a ticket stays open; 100,000 by default.
        explore: The share of choices that is uniform over the allowed actions. Tickets then have exact probabilities.
        warm_up: How many requests after a switch are not typical of their action, as with a cold cache.
        max_in_flight: The most open tickets that one action may have.
        seed: The same seed and reports give the same choices, here and in Rust.
    """

    def __init__(
        self,
        learner: str = "scout",
        *,
        actions: int | Iterable[Hashable] | None = None,
        graph: Any = None,
        range: tuple[float, float] | None = None,
        rewards: bool = False,
        clamp: bool = False,
        switching_cost: _cost.Cost = 0,
        horizon: float | None = None,
        expiry: float | None = None,
        explore: float = 0,
        warm_up: int = 0,
        max_in_flight: int | None = None,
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
        terms = {
            "actions": list(self._names),
            "graph": None if graph is None else self._matched(graph),
            "range": None if range is None else _ends(range),
            "rewards": _input.flag("`rewards`", rewards),
            "clamp": _input.flag("`clamp`", clamp),
            "switching_cost": _cost.described(switching_cost),
            "horizon": None if horizon is None else _input.whole("`horizon`", horizon, 1),
            "expiry": None if expiry is None else _input.whole("`expiry`", expiry, 1),
            "explore": _input.number("`explore`", explore),
            "warm_up": _input.whole("`warm_up`", warm_up),
            "max_in_flight": None if max_in_flight is None else _input.whole("`max_in_flight`", max_in_flight, 1),
        }
        self._native = _native.Service(learner, parameters, terms, _input.whole("`seed`", seed))

    def _name(self, names: dict[str, Any]) -> None:
        """Takes the name for each of Rust's texts."""
        self._names, self._texts = names, {name: text for text, name in names.items()}
        self._naming = threading.RLock()

    def _text(self, action: Any) -> str:
        return _input.place_of(action, self._texts, "action")

    def _matched(self, graph: Any) -> _native.Graph:
        found = as_graph(graph)
        return found._native.with_names([self._text(vertex) for vertex in found.vertices])

    def choose(
        self,
        *,
        context: Hashable | None = None,
        among: Iterable[Hashable] | None = None,
        exclude: Iterable[Hashable] | None = None,
    ) -> Ticket:
        """Chooses an available action for one request.

        Args:
            context: Any name, such as the hour or the kind of client. Only `scout` uses it.
            among: The only actions that may take this request.
            exclude: Actions that may not, as for a retry or a hedge.

        Raises:
            ServiceFullError: Every allowed action has `max_in_flight` open tickets.
        """
        if context is None and among is None and exclude is None:
            return Ticket(*self._native.choose(self._names))
        allowed = None if among is None else self._listed("`among`", among)
        excluded = [] if exclude is None else self._listed("`exclude`", exclude)
        return Ticket(*self._native.choose(self._names, context, allowed, excluded))

    def _listed(self, what: str, actions: Iterable[Hashable]) -> list[str]:
        """Rust's texts for a request's actions. Rust knows whether one that is missing has only just been retired."""
        names = _input.positions(what, dict.fromkeys(_input.listed(what, "a list of actions", actions)))
        return [self._text(name) if name in self._texts or str(name) in self._names else str(name) for name in names]

    def report(self, ticket: Ticket | str, losses: Mapping[Any, float]) -> None:
        """Closes a ticket with the values that were measured, by name: any of those that its action shows."""
        if not hasattr(losses, "items"):
            raise _input.wrong_type("`losses`", "a dict such as {ticket.action: 0.3}", losses)
        native, text = _native_ticket(ticket), self._texts.get
        values = [(text(name) or self._retired(name, native), _value(name, loss)) for name, loss in losses.items()]
        self._native.report(native, values)

    def _retired(self, action: Any, ticket: _native.Ticket) -> str:
        """The text of an action that only its open tickets still name."""
        _, played, wanted, _ = ticket.parts()
        name = _input.plain(action)
        gone = (text for text in (played, *wanted) if text not in self._names)
        found = next((text for text in gone if text == repr(name) or text.rstrip("'") == str(name).rstrip("'")), None)
        return self._text(action) if found is None else found

    def abandon(self, ticket: Ticket | str) -> None:
        """Closes a ticket with no value. That counts against its action only if it happens far more than to others."""
        self._native.abandon(_native_ticket(ticket))

    def observe(self, action: Hashable, loss: float, *, context: Hashable | None = None) -> None:
        """Takes a value that no ticket asked for, such as one from a log."""
        self._native.observe(self._text(action), _value(action, loss), context)

    def observe_table(
        self, log: Any, *, context: Hashable | list[Hashable] = None, reading: Mapping[str, Any] | None = None
    ) -> None:
        """Takes a whole log in order of time: a frame, an array or a path, which is read as `compare` reads it.

        Args:
            log: It has a column for each action, or for some of them if its columns have names.
            context: The column, or a list of the columns, that give each row's context.
            reading: The keys that say how the table is read, such as `{"labels": ["day"]}`.
        """
        if not isinstance(reading, Mapping | None):
            raise _input.wrong_type("`reading`", "a dict", reading)
        keys = dict(reading or {})
        if context is not None:
            keys["context"] = list(map(str, context if isinstance(context, list | tuple) else [context]))
        with self._naming:
            names = tuple(self._names.values())
            actions = list(zip(_input.texts(names), self._names, strict=True))
        source = _input.existing(log) if isinstance(log, str | os.PathLike) else _table.table(log, names)
        _input.pass_on(self._native.observe_table(source, keys, actions))

    def news(self) -> bytes:
        """What this replica has itself seen since it was last asked, in at most 60,000 bytes, for others to `hear`."""
        return self._native.news()

    def hear(self, news: bytes | bytearray | memoryview) -> None:
        """Takes another replica's `news`. Its own changes nothing, and pieces may be lost, repeated or out of order."""
        if not isinstance(news, bytes | bytearray | memoryview):
            raise _input.wrong_type("`news`", "the bytes that `news()` gave", news)
        self._native.hear(bytes(news))

    def set_available(self, action: Hashable, available: bool) -> None:
        """Says whether an action can be chosen. What is known of it is kept through an outage."""
        self._native.set_available(self._text(action), _input.flag("`available`", available))

    def add(self, action: Hashable) -> None:
        """Adds an action, which shows only its own loss until `set_graph` says otherwise."""
        (name,) = _input.positions("the new action", [action])
        with self._naming:
            is_new, text = name not in self._texts, self._texts.get(name, str(name))
            while self._names.setdefault(text, name) != name:
                text += "'"
            try:
                self._native.add(text)
            except ValueError:
                if is_new:
                    del self._names[text]
                raise
            self._texts[name] = text

    def retire(self, action: Hashable) -> None:
        """Removes an action, and what is known of it. Its tickets can still be closed."""
        with self._naming:
            self._native.retire(self._text(action))
            del self._names[self._texts.pop(action)]

    def set_graph(self, graph: Any) -> None:
        """Replaces the feedback graph. An action that is not among its vertices shows only itself."""
        self._native.set_graph(self._matched(graph))

    def set_switching_cost(self, cost: _cost.Cost) -> None:
        """Replaces the switching cost, in the range's units. An array lists the actions as `beliefs` does."""
        with self._naming:
            self._native.set_switching_cost(_cost.described(cost), _input.texts(self._names.values()))

    def reseed(self, seed: int) -> None:
        """Restarts the generator. Give each loaded copy of one service its own seed, or they explore in step."""
        self._native.reseed(_input.whole("`seed`", seed))

    def beliefs(self) -> dict[Any, Belief]:
        """What is known of each action, by name, in the order in which they were added."""
        with self._naming:
            return {self._names[text]: Belief(*parts) for text, parts in self._native.beliefs()}

    def leader(self) -> Any:
        """The action that the learner thinks best of those that are available and answer, or None."""
        with self._naming:
            return None if (text := self._native.leader()) is None else self._names[text]

    def counts(self) -> Counts:
        """What has become of the tickets and the values so far."""
        return Counts(*self._native.counts())

    def save(self, path: _input.FilePath) -> None:
        """Saves everything in the file that Rust's `Service::load` reads, replacing it atomically."""
        with self._naming:
            self._native.save(_input.path("`path`", path), _pickling.names_to_bytes(self._names.values()))

    @classmethod
    def load(cls, path: _input.FilePath) -> Self:
        """Continues from a file that `save` or Rust wrote.

        Names come back as they were saved, if they are text, numbers, flags, None or tuples of those. Others come back
        as text. So do Rust's, unless they are 0, 1, 2, ….
        """
        service = cls.__new__(cls)
        service._native, annex = _native.Service.load(_input.existing(path))
        texts = [text for text, _ in service._native.beliefs()]
        service._name(dict(zip(texts, _pickling.names_from_bytes(annex, texts), strict=True)))
        return service

    def __repr__(self) -> str:
        counts = self.counts()
        return f"<Service: {len(self.beliefs())} actions, {counts.chosen} choices, {counts.open} open>"

    def __getstate__(self) -> tuple[Any, ...]:
        attributes = _pickling.attributes(self, ("_native", "_names", "_texts", "_naming"))
        with self._naming:
            return _PICKLE_VERSION, self._native.to_bytes(b""), dict(self._names), attributes

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        data, names, *attributes = _pickling.of_version(_PICKLE_VERSION, state)
        self._native = _native.Service.from_bytes(data)[0]
        self._name({text: names[text] for text, _ in self._native.beliefs()})
        for own, slots in attributes:
            vars(self).update(own)
            for slot, value in slots.items():
                setattr(self, slot, value)


def _ends(given: Any) -> tuple[float, ...]:
    ends = tuple(_input.number("an end of `range`", end) for end in _input.listed("`range`", "a pair", given))
    if len(ends) != 2:
        raise ValueError(f"`range` must be (low, high), not {given!r}")
    return ends


def _value(action: Any, value: Any) -> float:
    if type(value) in (float, bool):
        return float(value)
    value = _input.plain(value)
    return float(value) if isinstance(value, bool) else _input.number(f"the value for {action!r}", value)


def _native_ticket(ticket: Ticket | str) -> _native.Ticket:
    if isinstance(ticket, Ticket):
        return ticket._native
    if isinstance(ticket, str):
        return _native.Ticket(ticket)
    raise _input.wrong_type("`ticket`", "what `choose` gave, or its `to_json`", ticket)
