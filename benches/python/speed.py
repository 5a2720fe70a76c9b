#!/usr/bin/env python3
"""Times the Python package beside river, Vowpal Wabbit and the command line, and exits with 1 if it misses a target.

    pip install ./crates/python pandas river vowpalwabbit
    cargo build --release --package sidelong
    python3 benches/python/speed.py [BINARY]

Times are processor times. The two sides of a row take turns, and each side's best turn counts.
"""

import bisect
import itertools
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import river.bandit
import vowpalwabbit

import sidelong as sl

TURNS = 7


def seconds(work: Callable[[], object]) -> float:
    """The processor time of this process and of any that it waits for."""

    def now() -> float:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.process_time() + children.ru_utime + children.ru_stime

    began = now()
    work()
    return now() - began


def side_by_side(one: Callable[[], object], other: Callable[[], object]) -> tuple[float, float]:
    """Each one's least time."""
    turns = [(seconds(one), seconds(other)) for _ in range(TURNS)]
    return min(turn[0] for turn in turns), min(turn[1] for turn in turns)


def live_round() -> tuple[str, bool]:
    """A round of Exp3 on 100 actions, with the loop and the look-up of a loss counted on both sides."""
    actions = list(range(100))
    losses = np.random.default_rng(0).random(100).tolist()
    rounds, river_rounds = 500_000, 10_000

    def ours() -> None:
        live = sl.Live("exp3", actions=100, horizon=rounds)
        for _ in range(rounds):
            live.report([losses[live.act().action]])

    def theirs() -> None:
        policy = river.bandit.Exp3(gamma=0.05, seed=0)
        for _ in range(river_rounds):
            action = policy.pull(actions)
            policy.update(action, 1 - losses[action])

    our, their = side_by_side(ours, theirs)
    our, their = our / rounds * 1e6, their / river_rounds * 1e6
    text = f"{our:.2f} µs a round against {their:.1f} for river {river.__version__}: {their / our:.0f} times as fast"
    return f"Live: {text} (target 40)", their / our >= 40


def service_request() -> tuple[str, bool]:
    """A choice among 12 actions and its report. Vowpal Wabbit has ε-greedy with no features, and its caller draws."""
    random = np.random.default_rng(0)
    requests = 20_000
    noise, luck = (0.5 + random.random(requests)).tolist(), random.random(requests).tolist()

    def ours() -> None:
        service = sl.Service(actions=12, range=(0, 250), switching_cost=100)
        for factor in noise:
            ticket = service.choose()
            service.report(ticket, {ticket.action: (40 + 5 * ticket.action) * factor})

    def theirs() -> None:
        model = vowpalwabbit.Workspace("--cb_explore 12 --epsilon 0.01 --quiet")
        for factor, point in zip(noise, luck, strict=True):
            chances = model.predict("|")
            action = min(bisect.bisect(list(itertools.accumulate(chances)), point), 11)
            model.learn(f"{action + 1}:{(40 + 5 * action) * factor / 250}:{chances[action]} |")
        model.finish()

    our, their = (taken / requests * 1e6 for taken in side_by_side(ours, theirs))
    peer = f"Vowpal Wabbit {vowpalwabbit.__version__}"
    text = f"{our:.2f} µs a request against {their:.1f} for {peer}: {their / our:.1f} times as fast"
    return f"Service: {text} (target 5)", their / our >= 5


def service_log() -> tuple[str, bool]:
    """A log of a million cells, from a frame."""
    frame = pd.DataFrame(np.random.default_rng(0).random((50_000, 20))).add_prefix("action")
    taken = min(seconds(lambda: sl.Service(actions=frame.columns).observe_table(frame)) for _ in range(TURNS))
    return f"observe_table, 50,000 × 20: {taken:.2f} s (target 1)", taken < 1


def compare(binary: str, rounds: int, actions: int, repeats: int) -> tuple[str, bool]:
    """The default learners on one table. The command line also reads the table and writes its files."""
    losses = np.random.default_rng(0).random((rounds, actions)) * np.linspace(0.6, 1, actions)
    frame = pd.DataFrame(losses.round(3)).add_prefix("action")
    with tempfile.TemporaryDirectory() as folder:
        frame.to_csv(table := Path(folder, "losses.csv"), index=False)
        command = [binary, "run", "--losses", table, "--repeats", str(repeats), "--out", Path(folder, "out")]
        our, their = side_by_side(
            lambda: sl.compare(frame, repeats=repeats, progress=False).summary,
            lambda: subprocess.run([*command, "--overwrite"], check=True, capture_output=True),
        )
    text = f"{our:.2f} s against {their:.2f} for the command line: {our / their:.2f} of its time"
    return f"compare, {rounds} × {actions}, {repeats} repeats: {text} (target 1.1)", our / their <= 1.1


class Idle(sl.Learner):
    """Does as little as a learner can, but looks at its feedback."""

    last: Any = None

    def act(self) -> int:
        """Plays the first action."""
        return 0

    def learn(self, feedback: sl.Feedback) -> None:
        """Takes both arrays."""
        self.last = feedback.watched, feedback.losses


def own_learner(graph: str) -> tuple[str, bool]:
    """All that a stretch of a learner in Python costs, its own two calls and the drawing of losses included."""
    rounds = 500_000
    experiment = {
        "horizons": [rounds],
        "repeats": 1,
        "graph": {"kind": graph, "vertices": 100},
        "adversary": {"kind": "bernoulli", "mean": 0.5},
        "learners": [Idle],
    }
    each = min(seconds(lambda: sl.run(experiment, progress=False)) for _ in range(TURNS)) / rounds * 1e6
    return f"a learner in Python, on the {graph} graph of 100: {each:.2f} µs a stretch (target 3)", each < 3


def main() -> int:
    """Prints a line for each row."""
    binary = sys.argv[1] if len(sys.argv) > 1 else str(Path(__file__).parents[2] / "target/release/sidelong")
    rows = [
        live_round,
        service_request,
        service_log,
        lambda: compare(binary, 10_000, 20, 200),
        lambda: compare(binary, 200_000, 50, 4),
        lambda: own_learner("empty"),
        lambda: own_learner("complete"),
    ]
    missed = 0
    for row in rows:
        text, is_met = row()
        print("met   " if is_met else "MISSED", text, flush=True)
        missed += not is_met
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
