"""Frames are read as their files are."""

import pickle
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import sidelong as sl

WIDE = pd.DataFrame(np.random.default_rng(0).integers(40, 200, (48, 3)), columns=["eu", "us", "asia"])
HOURS = pd.date_range("2025-10-25 12:00", periods=48, freq="h", tz="Europe/Berlin")
LONG = WIDE.assign(time=HOURS).melt("time", var_name="server", value_name="ms")
PLAYED = {
    "long": LONG.sort_values("time", ascending=False, kind="stable"),
    "long, in nanoseconds": LONG.assign(time=1_761_386_400_000_000_000 + LONG.index % 48),
    "newest first": WIDE.assign(date=HOURS)[::-1],
    "leading hour": pd.concat([pd.Series(np.arange(48) % 24, name="hour"), WIDE], axis=1),
    "remarks": WIDE.assign(sky=["sun", None] * 24),
    "numerals": WIDE.astype(str),
    "empty rows": WIDE.reindex([*range(9), -1, *range(9, 48)]).reset_index(drop=True),
}
REFUSED = {
    "log of plays": pd.DataFrame({"action": list("abc") * 16, "loss": WIDE.eu, "probability": 1 / 3}),
    "mean of the others": WIDE.assign(mean=WIDE.mean(axis=1)),
    "part of the date": WIDE.assign(hour=np.arange(48) % 24),
    "a flag": WIDE.assign(wet=np.arange(48) % 7 > 4),
}


def played(losses: Any, **keys: Any) -> str:
    """A trace that changes with any loss, and with the order of the rounds or of the actions."""
    with warnings.catch_warnings(action="ignore", category=sl.InputNote):
        results = sl.compare(losses, range=(0, 250), learners=["exp3", "ucb-n"], repeats=2, **keys)
    return results.files["runs.csv"] + results.files["curves.csv"]


def forms(frame: pd.DataFrame) -> list[Any]:
    frame.to_csv("t.csv", index=False)
    frame.to_csv("t.txt", index=False, sep="\t", encoding="utf-16")
    arrow = pa.Table.from_pandas(frame, preserve_index=False)
    return [frame, "t.csv", "t.txt", arrow, arrow.to_reader(), pl.from_arrow(arrow), frame.to_dict("records")]


@pytest.mark.parametrize("name", PLAYED)
def test_every_form_gives_the_clean_tables_game(name: str) -> None:
    assert {played(form) for form in forms(PLAYED[name])} == {played(WIDE)}


@pytest.mark.parametrize("cause", REFUSED)
def test_every_form_is_refused_alike(cause: str) -> None:
    for form in forms(REFUSED[cause]):
        with pytest.raises(sl.InputError, match=cause):
            played(form)


def test_an_index_labels_the_rows() -> None:
    expected = played(WIDE)
    assert played(WIDE.set_index(HOURS)[::-1]) == played(LONG.set_index(["time", "server"])) == expected
    assert played(WIDE[::-1]) == played(WIDE[::-1].reset_index(drop=True)) != expected
    with pytest.raises(sl.InputError, match="sum up other rows"):
        played(LONG.pivot_table("ms", "time", "server", margins=True).drop(columns="All"))


def test_labels_decide_and_memory_does_not() -> None:
    packed = WIDE.astype({"eu": "i4", "us": "f8", "asia": "i2"}).to_records(index=False)
    shuffled = {name: WIDE[name].sample(frac=1, random_state=len(name) // 4) for name in WIDE} | {"eu": WIDE.eu}
    rows = [row[::-1] if place % 2 else row for place, row in WIDE.iterrows()]
    assert {played(form) for form in [packed, {name: packed[name] for name in WIDE}, shuffled, rows]} == {played(WIDE)}
    assert played(REFUSED["a flag"], reading={"labels": ["wet"]}) == played(WIDE)


@pytest.mark.parametrize(
    "give",
    [
        lambda: np.array([(1, 0.5), (2, 0.25), (3, 0.75)], [("id", "i4"), ("loss", "f8")])["loss"],
        lambda: np.array([0.75, 9, 0.25, 9, 0.5])[::-2],
        lambda: pd.Series({"c": 0.75, "a": 0.5, "b": 0.25}),
    ],
)
def test_an_adversarys_row_is_read_rightly(give: Callable[[], Any]) -> None:
    class Given(sl.Adversary):
        def losses(self, round: int) -> Any:
            return give()

    experiment = {"horizons": [8], "repeats": 1, "graph": nx.empty_graph("abc"), "adversary": Given, "learners": "stay"}
    assert sl.run(experiment).summary.loc[0, ["best", "best_loss"]].tolist() == ["b", 2]


def test_a_refusal_says_where() -> None:
    Path("t.csv").write_text("a,b\n0,1\n0,7\n")
    for losses, place in [("t.csv", ("t.csv", 3, None, 1)), (pd.read_csv("t.csv"), (None, None, 1, 1))]:
        with pytest.raises(sl.InputError) as refusal:
            sl.compare(losses)
        error = pickle.loads(pickle.dumps(refusal.value))
        assert (error.path, error.line, error.row, error.column) == place


def test_a_folder_knows_a_frame_by_all_that_is_played() -> None:
    played(LONG, out="out")
    with pytest.raises(ValueError, match="stale"):
        played(LONG.assign(time=LONG.time[::-1].array), out="out")
    # Folders of version 2 hold this name.
    with pytest.warns(sl.InputNote):
        results = sl.compare(WIDE.assign(day=HOURS, row=range(48)), range=(0, 250), learners="stay", repeats=1)
    assert "48 rounds of 3 actions, checksum 324c58f4" in results.report


def test_swept_tables_may_differ_only_in_their_text() -> None:
    tables = [pd.DataFrame({"a": [loss], "b": ["1"]}) for loss in ("0.25", "0.5")]
    results = sl.run({"adversary": tables[0], "learners": "stay", "repeats": 1, "sweep": {"adversary.data": tables}})
    assert results.summary["best_loss"].tolist() == [0.25, 0.5]


def test_edges_and_matrices_in_frames_keep_their_names() -> None:
    edges = {"weight": [2, 3], "target": ["b", "d"], "source": ["a", "c"]}
    for form in edges, pd.DataFrame(edges), pa.table(edges), pl.DataFrame({"u": ["a", "c"], "v": ["b", "d"]}):
        assert sl.Graph.from_edges(form, directed=True).edges == [("a", "b"), ("c", "d")]
    matrix = {"u": [0, 0], "v": [1, 0]}
    for form in pl.DataFrame(matrix), pa.table(matrix), pd.DataFrame({"name": ["v", "u"], "u": [0, 0], "v": [0, 1]}):
        assert sl.Graph.from_adjacency(form).edges == [("u", "v")]
    with pytest.raises(ValueError, match=r"entry \(0, 1\).*missing"):
        sl.Graph.from_adjacency(np.ma.masked_greater([[0, 9], [1, 0]], 5))


def test_numbered_nodes_get_their_own_columns() -> None:
    for write, path in (nx.write_graphml, "g.graphml"), (nx.write_gml, "g.gml"):
        write(nx.Graph([(2, 0), (2, 1), (1, 3)]), path)
        results = sl.compare(np.tile([0.0, 0.5, 0.6, 0.7], (8, 1)), graph=path, learners=["stay"], repeats=1)
        assert str(results.summary["best"][0]) == "0"
