import json
import pickle
from collections.abc import Callable
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse

import sidelong as sl


@pytest.mark.parametrize(
    "original",
    [
        nx.karate_club_graph(),
        nx.grid_2d_graph(3, 4),
        nx.florentine_families_graph(),
        nx.DiGraph([(30, 10), (10, 20), (20, 10)]),
        nx.Graph([(1, "1"), ("1", (1,))]),
        nx.empty_graph(["alone", "too"]),
    ],
)
def test_networkx_comes_back_with_its_names(original: nx.Graph) -> None:
    graph = sl.Graph.from_networkx(original)
    back = graph.to_networkx()
    assert (type(back), set(back)) == (type(original), set(original))
    assert all(set(back[vertex]) == set(original[vertex]) for vertex in original)
    assert pickle.loads(pickle.dumps(graph)) == graph


def test_certificates_hold_in_networkx() -> None:
    original = nx.grid_2d_graph(6, 6)
    graph = sl.Graph.from_networkx(original)
    gamma, alpha = graph.domination(), graph.independence()
    assert (gamma.lower, gamma.upper, len(gamma.set), gamma.proved) == (10, 10, 10, True)
    assert (alpha.lower, alpha.upper, len(alpha.set)) == (18, 18, 18)
    assert nx.is_dominating_set(original, gamma.set)
    assert original.subgraph(alpha.set).number_of_edges() == 0


def test_a_file_reads_as_on_the_command_line(command: Callable[[str], str]) -> None:
    nx.write_edgelist(nx.karate_club_graph(), "karate.txt", data=False)
    expected, graph = json.loads(command("graph karate.txt --json")), sl.Graph.read(Path("karate.txt"))
    assert (len(graph), len(graph.edges)) == (expected["vertices"], expected["edges"])
    assert graph.domination().set == expected["domination"]["set"]
    assert sl.Graph.read("karate.txt", directed=True).directed


def test_every_form_gives_one_graph() -> None:
    pairs = [(0, 1), (1, 2), (3, 1)]
    matrix = nx.to_numpy_array(nx.Graph(pairs))
    forms = [
        *map(sl.Graph.from_edges, [pairs, iter(pairs), np.array(pairs), pd.DataFrame(pairs), nx.Graph(pairs).edges]),
        *map(sl.Graph.from_adjacency, [matrix, matrix.tolist(), matrix > 0, pd.DataFrame(matrix)]),
        *(sl.Graph.from_adjacency(kind(matrix)) for kind in (scipy.sparse.csr_array, scipy.sparse.lil_matrix)),
        sl.Graph.from_networkx(nx.MultiGraph(pairs[::-1] + pairs)),
    ]
    assert all(form == forms[0] and list(map(type, form.vertices)) == [int] * 4 for form in forms)
    assert (forms[0].directed, forms[0].shows(1)) == (False, [0, 1, 2, 3])


def test_a_row_shows_its_columns() -> None:
    graph = sl.Graph.from_adjacency(pd.DataFrame([[0, 0], [0, 1]], index=["v", "u"], columns=["u", "v"]))
    assert (graph.directed, graph.edges) == (True, [("u", "v")])


def test_blind_vertices() -> None:
    tasting = sl.Graph.from_adjacency([[1, 1], [0, 0]], names=["taste", "ship"], blind="unlisted")
    assert (tasting.blind, tasting.shows("ship"), tasting.observability) == (["ship"], [], "strongly observable")
    assert sl.Graph.from_networkx(tasting.to_networkx(), blind="unlisted") == tasting
    assert sl.Graph.generate("cycle", vertices=8, blind="all").weak_domination().upper == 4


@pytest.mark.parametrize(
    ("make", "error", "words"),
    [
        (lambda: sl.Graph.from_edges([]), ValueError, "vert"),
        (lambda: sl.Graph.from_edges([(0, 1), (1, 2, 0.5)]), ValueError, "edge 1 must be a pair"),
        (lambda: sl.Graph.from_edges([(0, 1), (1, float("nan"))]), ValueError, "edge 1 .* missing"),
        (lambda: sl.Graph.from_edges(["ab"]), TypeError, "edge 0"),
        (lambda: sl.Graph.from_edges([([0], 1)]), TypeError, "edge 0"),
        (lambda: sl.Graph.from_edges([(0, 5)], vertices=range(3)), ValueError, "no vertex 5"),
        (lambda: sl.Graph.from_adjacency(np.ones((2, 3))), ValueError, r"square.*\(2, 3\)"),
        (lambda: sl.Graph.from_adjacency([[0, np.nan], [1, 0]]), ValueError, r"entry \(0, 1\)"),
        (lambda: sl.Graph.from_adjacency(np.eye(2), names="ab"), TypeError, "`names`"),
        (lambda: sl.Graph.from_adjacency(np.eye(2), names=[1, 1]), ValueError, "1 twice"),
        (lambda: sl.Graph.from_networkx([(0, 1)]), TypeError, "networkx graph"),
        (lambda: sl.Graph.read("absent.csv"), FileNotFoundError, "absent.csv"),
        (lambda: sl.Graph.generate("stars", stars=2, leafs=3), ValueError, "^graph: unknown key `leafs`"),
        (lambda: sl.Graph.generate("empty", vertices=10**12), ValueError, "limit"),
        (lambda: sl.Graph.generate("path", vertices=3).domination(-1), ValueError, "`time_limit`"),
    ],
)
def test_bad_input(make: Callable[[], object], error: type[Exception], words: str) -> None:
    with pytest.raises(error, match=words):
        make()


def test_a_bad_file_is_refused_at_its_line() -> None:
    Path("bad.col").write_text("p edge 3 2\ne 1 2\ne 1 9\n")
    with pytest.raises(ValueError, match=r"bad.col.* line 3"):
        sl.Graph.read("bad.col")


def test_every_graph_has_a_class_under_switching_costs() -> None:
    path = sl.Graph.from_edges([("a", "b"), ("b", "c"), ("c", "d")]).switching()
    assert (path.kind, path.witness, path.set, path.observers) == ("observable", ["a", "c"], ["a", "d"], 1)
    assert path.floor == pytest.approx(2.351, abs=1e-3)
    assert sl.Graph.generate("total-order", vertices=4).switching() == sl.Switching("strongly-revealing", [])
    assert sl.Graph.from_edges([(1, 2)], directed=True, blind="all").switching() == sl.Switching("unobservable", [1])
