"""Contexts, and moves that cost by the pair."""

import pickle
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pytest

import sidelong as sl


class Diarist(sl.Learner):
    """Asks for four rounds at a time, and writes down what it is told."""

    supports = ("contexts",)

    def __init__(self, setting: sl.Setting, rng: np.random.Generator) -> None:
        super().__init__(setting, rng)
        self.told: list[tuple[int | None, int]] = []
        self.lessons: list[tuple[int | None, int]] = []

    def act(self) -> sl.Stretch:
        self.told.append((self.setting.context, self.setting.unplayed))
        return sl.Stretch(0, 4, "own")

    def learn(self, feedback: sl.Feedback) -> None:
        self.lessons.append((self.setting.context, feedback.rounds))


def play(live: sl.Live, contexts: list[Any]) -> None:
    for context in contexts:
        live.report([0.5 for _ in live.act(context=context).needed])


def diary(live: sl.Live) -> Diarist:
    assert isinstance(live.learner, Diarist)
    return live.learner


def test_your_own_learner_follows_the_context_across_a_pickle() -> None:
    live = sl.Live(Diarist, actions=2)
    play(live, ["night", "night", "day"])
    live = pickle.loads(pickle.dumps(live))
    play(live, [None, "night"])
    assert diary(live).told == [(0, 0), (1, 2), (None, 3), (0, 3)]
    assert diary(live).lessons == [(0, 2), (1, 1), (None, 1)]
    assert live.contexts == ["night", "day"]


def test_equal_names_are_one_context(tmp_path: Path) -> None:
    live = sl.Live("exp3-ix", actions=2)
    play(live, [3, np.int64(3), 3.0, "3", (17, True), (np.int8(17), np.True_), "17, 1", 0.5, -0.0, 0])
    with pytest.raises(TypeError, match="a context must be a name"):
        live.act(context=[1])  # type: ignore[arg-type]
    live.save(tmp_path / "live.bin")
    assert sl.Live.load(tmp_path / "live.bin").contexts == ["3", "17, 1", "0.5", "0"]


NAMES = ["eu", "us", "asia"]
COSTS = np.array([[0, 1, 4], [0.5, 0, 2], [3, 0.25, 0]])
FRAME = pd.DataFrame(COSTS, index=NAMES, columns=NAMES)


def costs_of(cost: Any) -> list[list[float]]:
    live = pickle.loads(pickle.dumps(sl.Live(Diarist, actions=NAMES, switching_cost=cost)))
    costs = [[diary(live).setting.cost(held, next) for next in range(3)] for held in range(3)]
    assert diary(live).setting.switching_cost == np.max(costs)
    return costs


def test_a_cost_may_be_a_matrix_in_any_form_or_a_distance(tmp_path: Path) -> None:
    shuffled = FRAME.iloc[[2, 0, 1], [1, 2, 0]]
    shuffled.to_csv(tmp_path / "costs.csv")
    in_file = {"kind": "matrix", "path": tmp_path / "costs.csv"}
    for cost in [COSTS, COSTS.tolist(), shuffled, shuffled.to_dict("index"), in_file]:
        assert costs_of(cost) == COSTS.tolist()
    line = {"kind": "distance", "per_unit": 2, "positions": {"us": 0, "eu": 1, "asia": 3}}
    assert costs_of(line) == [[0, 2, 4], [2, 0, 6], [4, 6, 0]]


def test_a_cost_that_cannot_be_is_refused_with_its_place() -> None:
    for cost, words in [
        (FRAME.replace(2, -2), "from `us` to `asia` is -2"),
        (FRAME.replace(2, np.nan), "from `us` to `asia` is NaN"),
        (FRAME.drop(columns="us"), "from `eu` to `us` is missing"),
        (FRAME.rename(index={"us": "eu"}), "'eu' twice"),
        (COSTS[:2], "2 rows for 3 actions"),
        ({"kind": "distance"}, "`per_unit` is missing"),
    ]:
        with pytest.raises(ValueError, match=words):
            sl.Live("exp3-ix", actions=NAMES, switching_cost=cost)


def test_an_experiment_and_a_backtest_charge_the_same_moves() -> None:
    losses = pd.DataFrame(np.random.default_rng(0).random((50, 3)), columns=NAMES)
    run = sl.run({"adversary": losses, "repeats": 1, "learners": ["uniform"], "switching_cost": FRAME}).runs
    in_cents = sl.compare(
        losses * 100, range=(0, 100), repeats=1, learners=["uniform"], switching_cost=FRAME * 100
    ).runs
    paid = (run.regret - run.loss_regret).item()
    assert paid == pytest.approx((in_cents.regret - in_cents.loss_regret).item())
    assert 0.25 * run.switches.item() < paid < 4 * run.switches.item()
