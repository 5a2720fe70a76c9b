"""The checks that a learner or an adversary of your own keeps the rules."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from . import _input, _native
from ._graph import Graph, as_graph
from ._live import Live
from ._own import Adversary, Learner, check_class, maker


class Violation(AssertionError):
    """A rule of the game that was broken, and the case that showed it."""


@dataclass(frozen=True)
class Coverage:
    """How many of the checks' cases a learner played, and why each of the rest was refused."""

    played: int
    refusals: list[str]


def check_learner(
    learner: type[Learner],
    *,
    semi_bandit: bool = False,
    settings: Iterable[Mapping[str, Any]] | None = None,
    **parameters: Any,
) -> Coverage:
    """Runs the checks that every built-in learner passes, and raises `Violation` at the first that fails.

    They play small graphs, or decision sets if `semi_bandit` is true, bare and in batches, with and without memory.
    Every move must be legal, one seed must give one game, and a pickled learner must go on as it would have. They do
    not test that it learns. Other keywords are its parameters.

    `settings` takes the place of those games, and the learner may refuse none of them. Each is a dict of `Live`'s
    keywords, such as `{"graph": g, "switching_cost": 2}`, with a `horizon` of 400 unless it gives one.
    """
    make, games = maker(check_class(Learner, learner), parameters), None
    if settings is not None:
        given = [settings] if isinstance(settings, Mapping) else _input.listed("`settings`", "a list", settings)
        for wrong in (setting for setting in given if not isinstance(setting, Mapping)):
            raise _input.wrong_type("each of `settings`", 'a dict such as {"graph": g}', wrong)
        games = [Live(learner, **{"horizon": 400, **setting}, **parameters) for setting in given]
    return Coverage(*_native.check_learner(make, semi_bandit, games))


def check_adversary(adversary: type[Adversary], *, graph: Any = None, actions: int = 4, **parameters: Any) -> None:
    """Checks 300 rounds on `graph`, or on so many `actions`: all is in [0, 1], and one seed gives one set of losses."""
    on = Graph.generate("empty", vertices=actions) if graph is None else as_graph(graph)
    _native.check_adversary(maker(check_class(Adversary, adversary), parameters), on._native, 300)
