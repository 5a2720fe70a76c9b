import copy
import pickle
from collections.abc import Callable
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
import pytest

import sidelong as sl

from learners import Dice, UcbN

PAIRS = {"kind": "top-m", "d": 5, "m": 2}


def play(live: sl.Live, rounds: int) -> list[Any]:
    """The third action is the best, and the second the next."""
    loss = dict(zip(live.actions, [0.9, 0.5, 0.1, 0.8, 0.7], strict=False))
    played = []
    for _ in range(rounds):
        turn = live.turn or live.act()
        played.append((turn.action, turn.probability))
        live.report([loss[action] for action in turn.needed])
    return played


def test_a_round() -> None:
    live = sl.Live("exp3", actions=4, horizon=1e4, seed=0)
    turn = live.act()
    assert (type(turn.action), turn.needed, turn.decision, turn.probability) == (int, *[[turn.action]] * 2, 0.25)
    play(live, 2000)
    assert (live.round, live.leader(), sum(live.weights().values())) == (2000, 2, pytest.approx(1))


def test_names_are_kept_and_losses_come_in_any_form() -> None:
    live = sl.Live("exp3-set", graph=nx.complete_graph([(0, 0), (0, 1)]), horizon=100)
    for losses in {(0, 1): 0, (0, 0): 1}, (1, 0), np.array([1, 0], np.float32), [True, False]:
        assert live.act().needed == [(0, 0), (0, 1)]
        live.report(losses)
    assert live.leader() == (0, 1)


def test_every_kind_pickles_in_mid_round() -> None:
    played = 0
    for kind in sl.kinds():
        for space in {"graph": nx.complete_graph("abcde")}, {"decisions": PAIRS}:
            try:
                live = sl.Live(kind, horizon=500, seed=3, **space)
            except ValueError:
                continue
            play(live, 57)
            live.act()
            copies = pickle.loads(pickle.dumps(live)), copy.deepcopy(live)
            assert play(copies[0], 200) == play(copies[1], 200) == play(live, 200), kind
            played += 1
    assert played >= len(sl.kinds()) - 1


@pytest.mark.parametrize("learner", [UcbN, Dice])
def test_your_own_learner_pickles(learner: type[sl.Learner]) -> None:
    live = sl.Live(learner, actions=["a", "b", "c"], seed=1)
    play(live, 20)
    assert isinstance(live.learner, learner)
    assert play(pickle.loads(pickle.dumps(live)), 50) == play(live, 50)


def test_the_semi_bandit_game_learns_and_saves() -> None:
    live = sl.Live("comb-ucb", decisions=PAIRS)
    play(live, 1000)
    assert live.leader() == [1, 2]
    live.save("pairs.bin")
    assert play(sl.Live.load("pairs.bin", decisions=PAIRS), 50) == play(live, 50)
    Path("pairs.bin").write_bytes(Path("pairs.bin").read_bytes()[:-1])
    with pytest.raises(ValueError, match="cut short|checksum"):
        sl.Live.load("pairs.bin", decisions=PAIRS)


def test_games_that_change() -> None:
    live = sl.Live("exp3-ix", actions=["a", "b", "c"], changes="uninformed")
    action = live.act().action
    live.show_graph(nx.Graph([(action, other) for other in "abc"]))
    assert sorted(live.turn.needed) == ["a", "b", "c"]
    sleeping = sl.Live("comb-scout", decisions=PAIRS, changes="availability")
    assert (sleeping.offer([2]), sleeping.offer([1, 3]), sleeping.act().decision) == (False, True, [1, 3])


@pytest.mark.parametrize(
    ("losses", "error", "words"),
    [
        ([0.1, float("nan")], ValueError, "'b' is NaN"),
        ([1.5, 0], ValueError, "'a' is 1.5"),
        ([0.1], ValueError, "2"),
        ({"a": 0.1}, ValueError, "'b' is needed"),
        ([0.1, "0.2"], TypeError, "loss 1 must be a number"),
        (0.3, TypeError, "give a list"),
        ({0.1, 0.2}, TypeError, "give a list"),
    ],
)
def test_a_bad_report_changes_nothing(losses: Any, error: type[Exception], words: str) -> None:
    live = sl.Live("exp3-set", graph=nx.Graph(["ab"]), horizon=100)
    live.act()
    before = pickle.dumps(live)
    with pytest.raises(error, match=words):
        live.report(losses)
    assert pickle.dumps(live) == before


def test_calls_out_of_turn() -> None:
    live = sl.Live("exp3", actions=2, horizon=1)
    with pytest.raises(ValueError, match="act first"):
        live.report([0.1])
    live.act()
    with pytest.raises(ValueError, match="report"):
        live.act()
    live.report([0.1])
    with pytest.raises(ValueError, match="horizon"):
        live.act()


@pytest.mark.parametrize(
    ("make", "error", "words"),
    [
        (lambda: sl.Live("exp3", actions=3), ValueError, "give `horizon`"),
        (lambda: sl.Live("exp33", actions=3), ValueError, "exp33.*exp3"),
        (lambda: sl.Live("exp3", actions=3, horizon=9, rate=1), ValueError, "`rate`.*eta"),
        (lambda: sl.Live("exp3", actions=3, horizon=9, eta=[1]), TypeError, "`eta`"),
        (lambda: sl.Live("stay"), TypeError, "one of `actions`"),
        (lambda: sl.Live("stay", actions=0), ValueError, "`actions`"),
        (lambda: sl.Live("stay", actions=10**12), ValueError, "limit"),
        (lambda: sl.Live("stay", actions="abc"), TypeError, "`actions`"),
        (lambda: sl.Live("stay", actions=2, switching_cost=-1), ValueError, "switching cost"),
        (lambda: sl.Live("stay", actions=2, seed=2**64), ValueError, "`seed`"),
        (lambda: sl.Live("fpl-trix", decisions={**PAIRS, "m": 9}), ValueError, "^decisions: "),
    ],
)
def test_bad_settings(make: Callable[[], object], error: type[Exception], words: str) -> None:
    with pytest.raises(error, match=words):
        make()
