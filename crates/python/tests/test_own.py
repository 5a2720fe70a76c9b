import contextlib
import contextvars
import itertools
import sqlite3
import threading
import traceback
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pytest

import sidelong as sl

from learners import Coins, Dice, Fixed, UcbN

BANDIT = {"horizons": [300], "repeats": 3, "adversary": {"kind": "bernoulli", "means": [0.7, 0.2, 0.5]}}


def test_a_learner_meets_the_same_losses(frame: pd.DataFrame) -> None:
    seen = []

    class Witness(Fixed):
        def learn(self, feedback: sl.Feedback) -> None:
            seen.append(feedback.losses[np.argsort(feedback.watched)])

    everything = {"kind": "complete", "vertices": 4}
    results = sl.compare(frame.to_numpy(), graph=everything, learners=[Witness, "exp3"], repeats=1, switching_cost=0)
    assert np.array_equal(seen, frame[:-1])
    assert results.summary["regret"][0] == pytest.approx(frame["hub"].sum() - frame["b"].sum())
    alone = sl.compare(frame.to_numpy(), graph=everything, learners=["exp3"], repeats=1, switching_cost=0)
    assert results.summary["regret"][1] == alone.summary["regret"][0]


def test_it_learns_bare_and_in_batches() -> None:
    learners = {"bare": UcbN, "batched": {"kind": UcbN, "batch": 10}, "uniform": "uniform"}
    summary = sl.run({**BANDIT, "horizons": [3000], "learners": learners}).summary.set_index("learner")
    assert summary["loss_regret"]["bare"] < summary["loss_regret"]["uniform"] / 5
    assert summary["switches"]["batched"] <= 300


def test_its_generator_is_seeded_for_the_run() -> None:
    class DrawsOnce(Fixed):
        def __init__(self, setting: sl.Setting, rng: np.random.Generator) -> None:
            super().__init__(setting, rng, rng.integers(3))

    def regrets(learner: type, seed: int) -> list[float]:
        return sl.run({**BANDIT, "repeats": 12, "learners": [learner]}, seed=seed).runs["regret"].tolist()

    for learner in Dice, DrawsOnce:
        assert regrets(learner, 1) == regrets(learner, 1) != regrets(learner, 2)
        assert len(set(regrets(learner, 1))) >= 3


def test_an_unwatched_stretch_costs_nothing() -> None:
    class Holds(Dice):
        def act(self) -> sl.Stretch:
            return sl.Stretch(2, 10**15, "nothing")

    summary = sl.run({**BANDIT, "horizons": [10**12], "learners": [Holds]}).summary
    assert summary["loss_regret"][0] == pytest.approx(0.3e12)


def test_parameters_arrive_as_given_and_can_be_swept() -> None:
    given = []

    class Takes(Dice):
        def __init__(self, setting: sl.Setting, rng: np.random.Generator, **parameters: Any) -> None:
            super().__init__(setting, rng)
            given.append(parameters)

    parameters = {"whole": 1.0, "pair": (1, 2), "nothing": None, "function": abs, "table": {3: 4}, "large": 2**70}
    sl.run({**BANDIT, "learners": [{"kind": Takes, **parameters}]})
    assert given[-1] == parameters
    assert type(given[-1]["whole"]) is float
    results = sl.run({**BANDIT, "learners": [Fixed, "stay"], "sweep": {"learners.move": np.arange(3)}})
    assert results.summary["loss_regret"][::2].tolist() == pytest.approx([150, 0, 90])


def test_a_file_can_name_a_class() -> None:
    Path("e.toml").write_text('horizons = [200]\nadversary.kind = "coins"\nlearners = [{ kind = "mine", width = 1.0 }]')
    from_file = sl.run("e.toml", own={"mine": UcbN, "coins": Coins})
    from_dict = sl.run({"horizons": [200], "adversary": Coins, "learners": {"mine": {"kind": UcbN, "width": 1.0}}})
    assert from_file.runs.equals(from_dict.runs)


def test_a_class_is_built_and_called_on_the_callers_thread_and_in_its_context() -> None:
    unit, places = contextvars.ContextVar("unit"), set()
    unit.set("ms")
    with contextlib.closing(sqlite3.connect(":memory:")) as database:

        def look() -> float:
            places.add((threading.get_ident(), unit.get(None)))
            return database.execute("select 0.5").fetchone()[0]

        class Asks(Dice):
            def __init__(self, setting: sl.Setting, rng: np.random.Generator) -> None:
                self.database, _ = database, look()

            def act(self) -> int:
                return int(look())

        class Queries(sl.Adversary):
            version = "1"

            def __init__(self, setting: sl.Setting, rng: np.random.Generator) -> None:
                look()

            def losses(self, round: int) -> list[float]:
                return [look()] * 2

        experiment = {**BANDIT, "adversary": Queries, "learners": [Asks, "exp3"]}
        sl.run(experiment, out="out", threads=2, checkpoint_every=0)
        sl.Live(Asks, actions=2).act()
    assert places == {(threading.get_ident(), "ms")}


@pytest.mark.parametrize("method", ["act", "learn"])
def test_an_exception_arrives_with_its_traceback_and_run(method: str) -> None:
    calls = itertools.count()

    def fails_in_the_third_run(self: sl.Learner, *feedback: sl.Feedback) -> int:
        return 0 * (1 // (next(calls) - 700))

    faulty = type("Faulty", (Dice,), {method: fails_in_the_third_run})
    with pytest.raises(ZeroDivisionError) as caught:
        sl.run({**BANDIT, "learners": ["stay", faulty], "sweep": {"switching_cost": [0.25]}})
    text = "".join(traceback.format_exception(caught.value))
    assert all(part in text for part in ("fails_in_the_third_run", "`Faulty`", "repeat 2", "switching_cost = 0.25"))


def test_an_exception_in_a_constructor_or_an_adversary(capfd: pytest.CaptureFixture[str]) -> None:
    class Unbuilt(Dice):
        def __init__(self, setting: sl.Setting, rng: np.random.Generator) -> None:
            raise LookupError("no such thing")

    class Ends(Coins):
        def losses(self, round: int) -> list[float]:
            return ([[0.1, 0.2, 0.3]] * 100)[round]

    with pytest.raises(LookupError, match="(?s)no such thing.*`Unbuilt`"):
        sl.run({**BANDIT, "learners": [Unbuilt]})
    with pytest.raises(IndexError, match="(?s)`exp3`.*repeat 0"):
        sl.run({**BANDIT, "adversary": Ends, "learners": ["exp3"]})
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize(
    ("move", "error"), [(3, ValueError), (-1, ValueError), ([0, 1], ValueError), (0.5, TypeError), (None, TypeError)]
)
def test_an_illegal_move_names_its_run(move: object, error: type[Exception]) -> None:
    with pytest.raises(error, match="`Fixed`.*repeat 0"):
        sl.run({**BANDIT, "learners": [{"kind": Fixed, "move": move}]})


def test_what_is_not_a_finished_class_is_refused() -> None:
    with pytest.raises(TypeError, match="needs a method `act`"):
        sl.run({**BANDIT, "learners": [sl.Learner]})
    with pytest.raises(TypeError, match="not an instance"):
        sl.run({**BANDIT, "learners": [Dice(None, None)]})
    with pytest.raises(ValueError, match="did you mean `width`"):
        sl.run({**BANDIT, "learners": [{"kind": UcbN, "widht": 1}]})


def test_an_adversary_gives_every_learner_the_same_losses() -> None:
    class Realised(Coins):
        def means(self, round: int) -> None:
            return None

    runs = sl.run({**BANDIT, "adversary": Realised, "learners": ["exp3", "stay", Dice]}).runs
    assert runs.groupby("repeat")["best_loss"].nunique().tolist() == [1, 1, 1]
    assert runs["best_loss"].nunique() > 1
    warmed = {"kind": "warm-up", "memory": 3, "base": {"kind": Coins, "chances": (0.5, 0.1)}}
    summary = sl.run({**BANDIT, "adversary": warmed, "learners": ["stay"]}).summary
    assert summary["best_loss"][0] == pytest.approx(30)


@pytest.mark.parametrize(("row", "words"), [([0, 2, 0], "2 for action 1"), ([0, np.nan, 0], "NaN"), ([0], "1 numbers")])
def test_an_adversarys_bad_row_is_placed(row: list[float], words: str) -> None:
    class Spoilt(sl.Adversary):
        def losses(self, round: int) -> list[float]:
            return row if round == 17 else [0.5] * 3

    with pytest.raises(ValueError, match=rf"losses\(17\) gave {words}"):
        sl.run({**BANDIT, "adversary": Spoilt, "learners": ["exp3"]})


def test_the_semi_bandit_game(frame: pd.DataFrame) -> None:
    class Greedy(UcbN):
        def act(self) -> np.ndarray:
            return self.setting.minimise((self.totals - 3) / (self.counts + 1))

    results = sl.compare(frame, decisions={"kind": "top-m", "d": 4, "m": 2}, learners=[Greedy, "uniform"], repeats=2)
    assert results.summary["loss_regret"][0] < results.summary["loss_regret"][1] / 2
    assert sl.check_learner(Greedy, semi_bandit=True).played > 20


def test_a_game_that_changes_must_be_supported() -> None:
    class Ready(UcbN):
        supports = ("changing-graphs",)

    fading = {**BANDIT, "graph": {"kind": "fading", "keep": 0.5, "base": sl.Graph.generate("complete", vertices=3)}}
    with pytest.raises(ValueError, match="`UcbN` cannot play"):
        sl.run({**fading, "learners": [UcbN]})
    assert sl.run({**fading, "learners": [Ready]}).summary["loss_regret"][0] < 40


def test_the_checks_pass_sound_parts() -> None:
    coverage = sl.check_learner(UcbN, width=1.0)
    assert coverage.played > 100
    assert any("top 2 of 5" in reason for reason in coverage.refusals)
    sl.check_adversary(Coins)


def test_the_checks_catch_faults() -> None:
    shared = np.random.default_rng(0)

    class Unseeded(Dice):
        def act(self) -> int:
            return int(shared.integers(self.setting.actions))

    class Boastful(Dice):
        def probability(self, action: int) -> float:
            return 1.0

    class Restless(sl.Adversary):
        def losses(self, round: int) -> np.ndarray:
            return shared.random(3)

    with pytest.raises(sl.Violation, match="one seed gave two games"):
        sl.check_learner(Unseeded)
    with pytest.raises(sl.Violation, match="probability"):
        sl.check_learner(Boastful)
    with pytest.raises(sl.Violation, match="one action"):
        sl.check_learner(Fixed, move=1)
    with pytest.raises(sl.Violation, match="between two builds"):
        sl.check_adversary(Restless)


class OnTriangles(UcbN):
    def __init__(self, setting: sl.Setting, rng: np.random.Generator, width: float = 2.0) -> None:
        if setting.actions != 3:
            raise ValueError("it needs a triangle")
        super().__init__(setting, rng, width)


def test_a_learner_for_one_class_of_graph_is_checked_in_its_own_settings() -> None:
    triangle = sl.Graph.from_edges([(0, 1), (1, 2), (2, 0)], directed=True)
    with pytest.raises(sl.Violation, match="it needs a triangle"):
        sl.check_learner(OnTriangles)
    by_distance = {"actions": 3, "horizon": 50, "switching_cost": {"kind": "distance", "per_unit": 0.5}}
    assert sl.check_learner(OnTriangles, settings=[{"graph": triangle}, by_distance], width=1.0).played == 4
    with pytest.raises(sl.Violation, match=r"setting 1 \(3 vertices, 3 arcs"):
        sl.check_learner(Fixed, settings=[{"graph": triangle}], move=3)
    with pytest.raises(ValueError, match="it needs a triangle"):
        sl.check_learner(OnTriangles, settings=[{"actions": 4}])
    with pytest.raises(TypeError, match="must be a dict"):
        sl.check_learner(OnTriangles, settings=[triangle])  # type: ignore[list-item]
