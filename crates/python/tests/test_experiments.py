import html
import pickle
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import sidelong as sl

STAR = sl.Graph.from_edges([("hub", "a"), ("hub", "b"), ("hub", "c")])
TABLES = ("summary", "runs", "curves")
SWEEP = """
horizons = [500, 2000]
repeats = 3
seed = 4
graph = { kind = "stars", stars = 2, leaves = 3 }
adversary = { kind = "bernoulli", mean = 0.6, except = { 1 = 0.3 } }
learners = [{ kind = "self-tuning" }, { kind = "exp3", batch = "auto", label = "=batched" }]
sweep = { "graph.leaves" = [2, 5], switching_cost = [0.5, 2] }
"""


def test_compare_is_the_command_line(frame: pd.DataFrame, command: Callable[[str], str]) -> None:
    frame.to_csv("losses.csv", index=False)
    Path("graph.txt").write_text("hub a\nhub b\nhub c\n")
    command("run --losses losses.csv --graph graph.txt --undirected --switching-cost 0.5 --seed 3 --out out")
    results = sl.compare(frame[["c", "hub", "b", "a"]], graph=STAR, switching_cost=0.5, seed=3)
    for name in TABLES:
        assert results.files[f"{name}.csv"] == Path(f"out/{name}.csv").read_text()
        pd.testing.assert_frame_equal(getattr(results, name), pd.read_csv(f"out/{name}.csv"))
    assert sl.compare("losses.csv", graph="graph.txt", directed=False, switching_cost=0.5, seed=3).runs.equals(
        results.runs
    )
    assert not Path("sidelong-out").exists()


def test_units_are_the_command_lines(frame: pd.DataFrame, command: Callable[[str], str]) -> None:
    (frame * 250).to_csv("gains.csv", index=False)
    command("run --losses gains.csv --range 0,250 --rewards --learner exp3 --repeats 5 --out out")
    results = sl.compare(frame * 250, range=(0, 250), rewards=True, learners=["exp3", "stay"], repeats=5)
    assert results.files["runs.csv"] == Path("out/runs.csv").read_text()


def test_a_files_layout_can_be_given() -> None:
    Path("t.csv").write_text("0,1\n1,0.5\n1,0\n")
    with pytest.raises(ValueError, match="t.csv, line 1: .*header"):
        sl.compare("t.csv")
    assert sl.compare("t.csv", reading={"header": True}, learners="stay").summary["best_loss"][0] == 0.5


def test_a_file_and_a_dict_are_the_command_line(command: Callable[[str], str]) -> None:
    Path("sweep.toml").write_text(SWEEP)
    command("run sweep.toml --out out")
    for results in sl.run("sweep.toml"), sl.run(tomllib.loads(SWEEP), threads=1):
        assert all(results.files[f"{name}.csv"] == Path(f"out/{name}.csv").read_text() for name in TABLES)
        assert set(results.summary["learner"]) == {"self-tuning", "=batched"}
    assert not sl.run("sweep.toml", seed=5).runs.equals(results.runs)


def test_every_form_of_a_table_plays_alike(frame: pd.DataFrame) -> None:
    def regrets(losses: Any, graph: Any = STAR) -> list[float]:
        return sl.compare(losses, graph=graph, learners="exp3-set", repeats=3).runs["regret"].tolist()

    expected, array = regrets(frame), frame.to_numpy()
    dated = frame.set_index(pd.date_range("2020", periods=len(frame)))
    forms = [array, np.asfortranarray(array), array.tolist(), array.astype(">f8"), pd.DataFrame(array), dated]
    assert all(regrets(form) == expected for form in [*forms, frame.to_dict("list"), frame.astype("Float64")])
    for names in [(0, 0), (0, 1), (1, 0), (1, 1)], [10, 20, 30, 40]:
        star = nx.star_graph(names)
        assert regrets(frame.set_axis(names, axis=1)[names[::-1]], star) == expected
    assert regrets(pd.DataFrame(array), nx.star_graph([1, 2, 3, 4])) == expected
    for labels in dated.index, [f"day {day}" for day in range(400)], range(400):
        with pytest.warns(sl.InputNote, match="`when`.* was left out"):
            assert regrets(frame.assign(when=labels)) == expected


def test_objects_can_be_swept(frame: pd.DataFrame) -> None:
    graphs = [nx.empty_graph(frame.columns), nx.complete_graph(frame.columns)]
    experiment = {"adversary": frame, "learners": ["ucb-n"], "repeats": 1}
    swept = sl.run({**experiment, "sweep": {"graph": graphs}}).summary["regret"].tolist()
    assert swept == [sl.run({**experiment, "graph": graph}).summary["regret"][0] for graph in graphs]
    assert swept[1] < swept[0]


def test_the_semi_bandit_game_on_a_frame(frame: pd.DataFrame) -> None:
    results = sl.compare(frame, decisions={"kind": "top-m", "d": 4, "m": 2}, learners=["fpl-trix"], repeats=2)
    assert results.summary["best_loss"][0] == pytest.approx(frame[["b", "c"]].sum().sum())


def test_a_folder_resumes_and_grows(frame: pd.DataFrame) -> None:
    def counts(losses: pd.DataFrame, repeats: int, **options: Any) -> tuple[int, int]:
        results = sl.compare(losses, graph=STAR, learners=["exp3", "stay"], repeats=repeats, out="out", **options)
        fresh = sl.compare(losses, graph=STAR, learners=["exp3", "stay"], repeats=repeats)
        assert Path("out/runs.csv").read_text() == results.files["runs.csv"] == fresh.files["runs.csv"]
        return results.loaded, results.played

    assert [counts(frame, 3), counts(frame.copy(), 3), counts(frame, 5)] == [(0, 6), (6, 0), (6, 4)]
    assert [counts(frame, 5, replay=["stay"]), counts(frame, 5, overwrite=True)] == [(5, 5), (0, 10)]
    frame.loc[7, "a"] = 0.125
    with pytest.raises(ValueError, match="`adversary` differs.*overwrite=True"):
        counts(frame, 5)


def test_the_command_line_finishes_and_merges_with_python(command: Callable[[str], str]) -> None:
    Path("sweep.toml").write_text(SWEEP)
    command("run sweep.toml --out first --shard 0/2")
    with pytest.raises(ValueError, match="merge"):
        _ = sl.run("sweep.toml", out="second", shard=(1, 2)).summary
    assert sl.merge(["first", "second"], out="all").runs.equals(sl.run("sweep.toml").runs)
    assert sl.run("sweep.toml", out="all").played == 0


def test_results_plot_show_and_pickle() -> None:
    results = sl.run(tomllib.loads(SWEEP))
    axes = results.plot(where={"graph.leaves": 5, "switching_cost": 2})
    assert [line.get_label() for line in axes.lines] == ["self-tuning", "=batched"]
    assert [line.get_ydata()[-1] for line in axes.lines] == pytest.approx(results.summary["regret"].tolist()[-3::2])
    assert len(results.plot().lines) == 8
    assert "<svg" in results.report
    assert html.escape(results.report) in results._repr_html_()
    copy = pickle.loads(pickle.dumps(results))
    assert (copy.summary.equals(results.summary), copy.report) == (True, results.report)


def test_more_can_be_recorded(frame: pd.DataFrame) -> None:
    results = sl.compare(frame, learners=["exp3"], repeats=2, record={"each_run": True})
    assert set(results.frame("run-curves")["repeat"]) == {0, 1}


def test_kinds_are_those_listed(command: Callable[[str], str]) -> None:
    listed = command("list")
    assert all(kind.about in listed for key in ("learners", "adversary", "graph") for kind in sl.kinds(key).values())
    assert "eta" in sl.kinds()["exp3"].parameters


@pytest.mark.parametrize(
    ("change", "error", "words"),
    [
        ({"losses": [[0.1, 0.2], [0.3, 1.5]]}, ValueError, r"row 1, column 1: .*1\.5"),
        ({"losses": {"a": [0.1, 0.2], "b": [0.3, -1]}}, ValueError, "row 1, column 'b': .*-1"),
        ({"losses": {"a": [0.1, np.nan], "b": [0, 1]}}, ValueError, "row 1, column 'a': .*missing"),
        ({"losses": pd.DataFrame({"a": [0.1, None], "b": [0, 1]}, dtype="Float64")}, ValueError, "row 1, column 'a'"),
        ({"losses": pd.DataFrame({"a": [0.1, "n/a"], "b": [0, 1]})}, ValueError, "row 1, column 'a': .n/a"),
        ({"losses": np.ma.masked_equal([[0, 1], [1, 1]], 0)}, ValueError, "row 0, column 0: .*missing"),
        ({"losses": pd.DataFrame([[0, 1]], columns=["a", "a"])}, ValueError, "'a' twice"),
        ({"losses": [[0.1, 0.2], [0.3]]}, ValueError, "row 1 .* 1 entries"),
        ({"losses": [0.1, 0.2]}, ValueError, r"shape is \(2,\)"),
        ({"losses": np.zeros((0, 3))}, ValueError, "no losses"),
        ({"losses": np.ones((2, 2), complex)}, TypeError, "real number"),
        ({"losses": None}, TypeError, "the losses must be"),
        ({"graph": nx.path_graph(["hub", "a", "b", "d"])}, ValueError, "no vertex `c`"),
        ({"graph": [("hub", "a")]}, TypeError, "Graph.from_edges"),
        ({"learners": ["stay", "exp4"]}, ValueError, r"^learners\[1\]: unknown learner `exp4` \(did you mean"),
        ({"learners": [{"kind": "exp3", "eta": -1}]}, ValueError, r"^learners\[0\]: learner `exp3`"),
        ({"learners": [{"kind": "exp3", "eta": object()}]}, TypeError, r"learners\[0\].eta"),
        ({"learners": [3]}, TypeError, "the learner must be"),
        ({"learners": []}, ValueError, "needs a learner"),
        ({"repeats": 0}, ValueError, "`repeats`"),
        ({"repeats": 10**15}, ValueError, "limit"),
        ({"seed": -1}, ValueError, "`seed`"),
        ({"switching_cost": float("nan")}, ValueError, "switching.cost"),
        ({"range": (1, 0)}, ValueError, "range"),
        ({"threads": 10**6}, ValueError, "`threads`"),
        ({"shard": (2, 2), "out": "out"}, ValueError, "shard"),
    ],
)
def test_bad_input(frame: pd.DataFrame, change: dict[str, Any], error: type[Exception], words: str) -> None:
    with pytest.raises(error, match=words):
        sl.compare(**{"losses": frame, "repeats": 2, **change})


def test_a_files_error_has_its_line() -> None:
    Path("bad.toml").write_text(SWEEP.replace("repeats", "repeets"))
    with pytest.raises(ValueError, match=r"bad.toml, line 3: .*unknown key `repeets`"):
        sl.run("bad.toml")


def test_the_worst_cases_of_a_sweep_are_a_frame() -> None:
    sweep = {"adversary.means": [[0.5, 0.6], [0.1, 0.9]], "worst_over": ["adversary.means"]}
    game = {"horizons": [100], "adversary": {"kind": "bernoulli"}, "learners": [{"kind": "uniform"}], "sweep": sweep}
    results = sl.run(game)
    assert results.worst["regret"].tolist() == [results.summary["regret"].max()]
