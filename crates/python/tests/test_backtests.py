"""`compare` as the answer to "should I switch?", and the way from it to a service."""

import pickle
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pytest

import sidelong as sl

STEADY = pd.DataFrame({"old": [100.0] * 50, "new": [60.0] * 50})
HOLD_NEW = {"kind": "stay", "action": "new"}
TENTHS = [f"tenth_{tenth}" for tenth in range(1, 11)]


def drifting(rows: int = 1200) -> pd.DataFrame:
    """Three actions in milliseconds, of which each is best for a season."""
    season = np.sin(2 * np.pi * (np.arange(rows)[:, None] / rows + [0, 0.3, 0.7]))
    noise = np.random.default_rng(5).uniform(-30, 30, (rows, 3))
    return pd.DataFrame((120 + [40, 25, 10] * season + noise).round(), columns=["a", "b", "c"])


def test_a_switch_is_priced_in_the_tables_units() -> None:
    results = sl.compare(STEADY, range=(0, 200), switching_cost=50, learners=["uniform"], repeats=1)
    row = results.summary.iloc[0]
    assert (row.regret - row.loss_regret) / row.switches == pytest.approx(50 / 200)
    assert results.savings.saving[0] == pytest.approx(-200 * row.regret)
    assert "A switch costs 50 in the table's units" in results.report


def test_other_units_give_the_same_game() -> None:
    for cost, scaled in (None, None), (25, 25 / 1024):
        plain = sl.compare(drifting(300), range=(0, 256), switching_cost=cost, current="a", repeats=3)
        small = sl.compare(drifting(300) / 1024, range=(0, 0.25), switching_cost=scaled, current="a", repeats=3)
        assert plain.runs.equals(small.runs)
        assert plain.savings.saving.tolist() == pytest.approx((1024 * small.savings.saving).tolist())
        assert ("the default is the width of its range" in plain.report) == (cost is None)


@pytest.mark.parametrize("sign", [1, -1])
def test_the_saving_is_against_the_current_action(sign: int) -> None:
    learners = {"new": HOLD_NEW, "stay": "stay"}
    keys = {"range": (-200, 200), "rewards": sign < 0, "switching_cost": 50, "current": "old", "repeats": 4}
    results = sl.compare(sign * STEADY, learners=learners, **keys)
    figures = results.savings[["against", "saving", "low", "high", "lost", "switches", "clear"]].to_numpy().tolist()
    assert figures == [["old", 1950, 1950, 1950, 0, 1, True], ["old", 0, 0, 0, 0, 0, False]]
    assert repr(pickle.loads(pickle.dumps(results))).startswith("Switch to new (at new), which beat holding old.")


def test_a_tenth_is_the_same_rows_in_every_history() -> None:
    table = drifting(1230)
    keys = {"range": (0, 250), "switching_cost": 0, "current": "a", "repeats": 7}
    saving = sl.compare(table, learners={"kind": "stay", "action": "b"}, **keys).savings.iloc[0]
    assert saving[TENTHS].tolist() == pytest.approx((table.a - table.b).to_numpy().reshape(10, -1).sum(axis=1))


def test_a_history_is_the_table_from_another_row() -> None:
    seen: list[list[float]] = []

    class Reader(sl.Learner):
        def act(self) -> int:
            return 0

        def learn(self, feedback: sl.Feedback) -> None:
            if not hasattr(self, "losses"):
                self.losses: list[float] = []
                seen.append(self.losses)
            self.losses.append(round(24 * feedback.losses[0]))

    table = np.column_stack([np.arange(24) + 0.25, np.zeros(24)])
    sl.compare(table, range=(0, 24), learners=[Reader], repeats=24)
    assert all(rows == [(rows[0] + step) % 24 for step in range(23)] for rows in seen)
    assert (seen[0][0], sorted(rows[0] for rows in seen)) == (0, list(range(24)))
    seen.clear()
    sl.compare(table, range=(0, 24), learners=[Reader], repeats=3, histories="fixed")
    assert seen == [list(range(23))] * 3


@pytest.mark.parametrize("learner", ["scout", "try-then-hold"])
def test_the_range_covers_other_starting_rows(learner: str) -> None:
    """The range of 200 histories holds 0.9 ± 0.02 of all, and 150 others add ± 0.025. The margin is 2.5 times both."""
    table, keys = drifting(600), {"range": (0, 250), "switching_cost": 60, "current": "a", "learners": [learner]}
    told = sl.compare(table, **keys).savings.iloc[0]

    def saving(start: int) -> float:
        turned = pd.DataFrame(np.roll(table, -start, axis=0), columns=table.columns)
        return float(sl.compare(turned, repeats=1, seed=start, threads=1, **keys).savings.saving[0])

    covered = np.mean([told.low <= saving(start) <= told.high for start in range(1, 600, 4)])
    assert 0.82 <= covered <= 0.98


def test_noise_is_seldom_recommended() -> None:
    """At the stated 5%, over 7 of 60 has a probability of 0.01. The best mean saving is above zero far more often."""
    learners = ["scout", "try-then-hold", {"kind": "stay", "action": 1}]
    keys = {"current": 0, "switching_cost": 0.01, "learners": learners, "repeats": 20}
    found = [sl.compare(np.random.default_rng(seed).random((300, 3)), **keys).savings for seed in range(60)]
    assert sum(savings["clear"].any() for savings in found) <= 7
    assert sum(savings.saving.max() > 0 for savings in found) > 25


def test_a_saving_from_one_stretch_of_the_table_is_not_recommended() -> None:
    table = pd.DataFrame({"old": [0.9] * 10 + [0.5] * 90, "new": [0.1] * 10 + [0.52] * 90})
    results = sl.compare(table, current="old", switching_cost=0, learners=[HOLD_NEW], repeats=20)
    assert results.savings.low[0] == pytest.approx(6.2)
    assert results.answer.startswith("Nothing clearly beat holding old: the best saving could be chance.")


def test_the_answer_says_first_when_nothing_is_better() -> None:
    assert sl.compare(STEADY, range=(0, 200), current="new", repeats=3).answer.startswith("Nothing beat holding new.")
    results = sl.compare(STEADY, range=(0, 200), repeats=3)
    assert set(results.savings.against) == {"new"}
    assert "stay (at a random action)" in results.answer


def test_the_usual_learners_fit_the_game(frame: pd.DataFrame) -> None:
    def usual(**keys: Any) -> list[str]:
        return sl.compare(frame, repeats=1, **keys).savings.learner.tolist()

    blind = sl.Graph.from_edges([("hub", "a"), ("hub", "b"), ("hub", "c")], blind=["a"])
    assert {"scout", "try-then-hold", "stay"} <= set(usual())
    assert {"self-tuning", "exp3-g", "try-then-hold", "stay"} <= set(usual(graph=blind))
    assert usual(decisions={"kind": "top-m", "d": 4, "m": 2}) == ["comb-scout", "fpl-trix", "stay"]


def test_a_list_of_pairs_must_have_a_direction() -> None:
    Path("g.csv").write_text("source,target\nold,new\n")
    Path("both.csv").write_text("source,target\nold,new\nnew,old\n")
    with pytest.raises(ValueError, match="g.csv: .*directed=True.*directed=False"):
        sl.compare(STEADY / 100, graph="g.csv")
    for keys, direction in [
        ({"graph": "g.csv", "directed": True}, "directed"),
        ({"graph": "g.csv", "directed": False}, "undirected"),
        ({"graph": "both.csv"}, "undirected"),
        ({"graph": sl.Graph.read("g.csv")}, "undirected"),
    ]:
        assert f"The graph is {direction}" in sl.compare(STEADY / 100, repeats=1, **keys).report


def test_the_dates_are_on_the_axis() -> None:
    dated = drifting(400).set_index(pd.date_range("2031-01-01", periods=400))
    files = sl.compare(dated, range=(0, 250), learners=["scout"], repeats=2).files
    assert all("2031-01-01" in files[plot] and "2031-07-20" in files[plot] for plot in ("plot-01.svg", "plot-02.svg"))


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"current": "nw"}, "unknown current action `nw` .did you mean `new`"),
        ({"histories": "shuffled"}, "the valid ones are fixed, rotated"),
        ({"switching_cost": -5}, "-5"),
        ({"directed": True}, "only for a graph that is given as a file"),
        ({"learners": [{"kind": "stay", "action": "newer"}]}, "newer"),
        ({"current": "old", "decisions": {"kind": "top-m", "d": 2, "m": 1}}, "`current` is one action"),
    ],
)
def test_bad_input(change: dict[str, Any], words: str) -> None:
    with pytest.raises(ValueError, match=words):
        sl.compare(STEADY, range=(0, 200), **change)


def by_shift(rows: int = 1500) -> pd.DataFrame:
    """Each of two shifts has its own best action, and a shift lasts 25 rows."""
    shift = np.arange(rows) // 25 % 2
    losses = np.column_stack([40 + 100 * shift, 140 - 100 * shift]) + np.random.default_rng(2).integers(
        0, 40, (rows, 2)
    )
    return pd.DataFrame(losses, columns=["a", "b"]).assign(shift=np.where(shift, "night", "day"))


def test_contexts_turn_with_the_table() -> None:
    met: list[list[tuple[int, float]]] = []

    class Reader(sl.Learner):
        def act(self) -> int:
            if not hasattr(self, "met"):
                self.met: list[tuple[int, float]] = []
                met.append(self.met)
            return 0

        def learn(self, feedback: sl.Feedback) -> None:
            self.met.append((self.setting.context, feedback.losses[0] > 0.5))

    sl.compare(by_shift(100), range=(0, 200), context="shift", learners=[Reader], repeats=9)
    # A context is numbered when it is first met, and then always comes with the same kind of loss.
    assert all(set(pairs) == {(0, pairs[0][1]), (1, not pairs[0][1])} for pairs in met)
    assert {pairs[0][1] for pairs in met} == {False, True}


@pytest.mark.parametrize(
    "cost", [{"kind": "distance", "per_unit": 7, "fixed": 1, "positions": [0, 4]}, [[0, 29], [500, 0]]]
)
def test_a_cost_by_the_pair_is_in_the_tables_units_and_from_the_current_action(cost: Any) -> None:
    results = sl.compare(STEADY, range=(0, 200), switching_cost=cost, current="old", learners=[HOLD_NEW], repeats=2)
    assert results.savings.saving[0] == 40 * 50 - 29


def started(results: sl.Results, **given: Any) -> sl.Service:
    """The service of the results' own lines, before it has seen the table."""
    exec(results.start_service.partition("service.observe_table")[0].partition("ticket =")[0], given)
    service: sl.Service = given["service"]
    return service


@pytest.mark.parametrize(("learner", "margin"), [("scout", 0.05), ("self-tuning", 1e-9), ("try-then-hold", 1e-9)])
@pytest.mark.parametrize("cost", [30, {"kind": "distance", "per_unit": 20}])
def test_a_service_fed_a_history_agrees_with_its_backtest(learner: str, margin: float, cost: Any) -> None:
    """`scout` hears single losses in one and totals in the other, so only its mean over the seeds need agree."""
    table = by_shift().assign(c=lambda table: 100 + table.a % 7)
    graph = sl.Graph.from_edges([("c", "a"), ("c", "b")], directed=True, vertices=["a", "b", "c"])
    keys = {"range": (0, 200), "rewards": True, "switching_cost": cost, "context": "shift", "current": "c"}
    live, backtested = 0.0, 0.0
    for seed in range(6):
        results = sl.compare(table, graph=graph, learners=[learner], repeats=1, seed=seed, **keys)
        service, held, backtested = started(results), "c", backtested + results.savings.saving[0]
        for row in table.to_dict("records"):
            ticket = service.choose(context=row["shift"])
            service.report(ticket, {action: row[action] for action in graph.shows(ticket.action)})
            steps, held = abs(ord(ticket.action) - ord(held)), ticket.action
            live += row[held] - row["c"] - (30 * (steps > 0) if cost == 30 else 20 * steps)
    assert live == pytest.approx(backtested, rel=margin)


@pytest.mark.parametrize("cost", [{"kind": "distance", "per_unit": 10}, [[0, 10, 20], [10, 0, 10], [20, 10, 0]]])
def test_costs_by_position_follow_the_tables_columns_and_not_the_graphs_order(cost: Any) -> None:
    table = STEADY.assign(newest=50.0)
    graph = sl.Graph.from_edges([("newest", "old"), ("newest", "new")], directed=True)
    learners = [{"kind": "stay", "action": "newest"}]
    results = sl.compare(table, graph=graph, range=(0, 200), switching_cost=cost, current="old", learners=learners)
    assert results.savings.saving[0] == 50 * 50 - 20
    assert list(started(results).beliefs()) == ["old", "new", "newest"]


def test_the_lines_run_as_they_stand_whatever_the_names() -> None:
    names = {"a": 'say "a"\\', "b": "b\u00e9\t#"}
    table = by_shift(200).rename(columns=names)
    table.to_csv("it's.csv", sep=";", index=False)
    keys = {"range": (0, 200), "switching_cost": 5, "context": ["shift"], "learners": ["scout"], "repeats": 2}
    for losses, reading in (table, None), ("it's.csv", {"separator": ";"}):
        given: dict[str, Any] = {"losses": table}
        exec(sl.compare(losses, reading=reading, **keys).start_service, given)
        assert list(given["service"].beliefs()) == list(names.values())
        assert given["ticket"].action == names["b"]
