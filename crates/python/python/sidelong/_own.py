"""Learners and adversaries of your own."""

import copy
import functools
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, ClassVar, Literal, SupportsIndex, TypeVar

import numpy as np
import numpy.typing as npt

from . import _input, _pickling
from ._native import Feedback, Setting, Stretch


class Learner:
    """Subclass it, write `act` and `learn`, and give the class wherever the name of a kind would go.

    Each run builds an instance with `(setting, rng, **parameters)`. Draw only from `rng`, which is seeded for the run.
    Actions are positions, from 0. A constructor refuses a setting that it cannot play by raising ValueError.
    """

    supports: ClassVar[Collection[Literal["changing-graphs", "blind", "availability", "contexts"]]] = ()
    """The games that it can play beyond a fixed graph or decision set. It is refused in the others.

    Any learner can read `setting.context`. With "contexts" here, its stretch also ends whenever the context changes.
    """

    looks_ahead: ClassVar[bool] = False
    """Whether `act` reads this round's graph from the setting, where it is informed of graphs that change."""

    version: ClassVar[str | None] = None
    """Set it, and an `out` folder reuses the class's runs until it changes. A subclass must set its own."""

    def __init__(self, setting: Setting, rng: np.random.Generator) -> None:
        self.setting, self.rng = setting, rng

    def act(self) -> SupportsIndex | Sequence[int] | npt.NDArray[np.integer[Any]] | Stretch:
        """An action, or a list of them in the semi-bandit game, to play for one round; or a `Stretch`."""
        raise NotImplementedError

    def learn(self, feedback: Feedback) -> None:
        """Takes what the last move showed. It is not called after a stretch that watches nothing, or ends the run."""
        raise NotImplementedError

    def weights(self) -> npt.ArrayLike | None:
        """Optional: how much it favours each action, adding up to 1, for `Live.weights` and `Live.leader`."""
        return None

    def probability(self, action: int) -> float | None:
        """Optional: the chance that the last `act` had of playing `action`, for `Turn.probability`."""
        return None


class Adversary:
    """Subclass it, write `losses` and, if they are random, `means`, and give the class as an experiment's adversary.

    Each run builds an instance with `(setting, rng, **parameters)`, and asks it for each round once, in order, so it
    may draw from `rng` and keep state. Every learner of a repeat meets the same losses.
    """

    version: ClassVar[str | None] = None
    """Set it, and an `out` folder reuses the class's runs until it changes. A subclass must set its own."""

    def __init__(self, setting: Setting, rng: np.random.Generator) -> None:
        self.setting, self.rng = setting, rng

    def losses(self, round: int) -> npt.ArrayLike:
        """Each action's loss in this round, in [0, 1]. Rounds count from 0."""
        raise NotImplementedError

    def means(self, round: int) -> npt.ArrayLike | None:
        """The means of the losses just given, on which regret is counted. By default it is counted on the losses."""
        return None


Part = TypeVar("Part", Learner, Adversary)


def check_class(base: type[Part], kind: Any) -> type[Part]:
    """Refuses anything but a finished subclass of `base`."""
    if isinstance(kind, base):
        raise TypeError(f"give the class {type(kind).__name__}, not an instance: each run builds its own")
    if not (isinstance(kind, type) and issubclass(kind, base)):
        wanted = f"the name of a kind or a subclass of sidelong.{base.__name__}"
        raise _input.wrong_type(f"the {base.__name__.lower()}", wanted, kind)
    for method in ("act", "learn") if base is Learner else ("losses",):
        if getattr(kind, method) is getattr(base, method):
            raise TypeError(f"{kind.__name__} needs a method `{method}`")
    _pickling.remember(kind)
    return kind


def maker(kind: type[Part], parameters: Mapping[str, Any]) -> Callable[[Setting, int], Part]:
    """What builds an instance of the class `kind` from a setting and a seed."""
    return functools.partial(build, kind, parameters)


def build(kind: type[Part], parameters: Mapping[str, Any], setting: Setting, seed: int) -> Part:
    """Each instance has its own copy of the parameters, so that no run can change another."""
    return kind(setting, np.random.default_rng(seed), **copy.deepcopy(parameters))
