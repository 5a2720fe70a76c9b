"""Feedback graphs, with their vertices' Python names."""

from __future__ import annotations

import functools
import numbers
import os
import zlib
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import numpy.typing as npt

from . import _input, _native, _table

if TYPE_CHECKING:
    import networkx

Blind = Literal["all", "unlisted"] | Iterable[Hashable] | None


@dataclass(frozen=True)
class Certificate:
    """Proved bounds on a number of a graph, and a set of vertices that attains one of them."""

    lower: int
    upper: int
    set: list[Any]

    @property
    def proved(self) -> bool:
        """Whether the bounds meet, so that the set is optimal."""
        return self.lower == self.upper


@dataclass(frozen=True)
class Switching:
    """How hard a graph is when switches cost something.

    `kind` is its class. The `witness` is a vertex that nothing shows, or two of which neither shows both, or empty if
    the graph is strongly revealing. The rest is for an observable graph: where a switch costs 1 or more, no learner's
    worst mean regret is under `floor`, because no vertex shows more than `observers` members of `set`.
    """

    kind: Literal["unobservable", "observable", "strongly-revealing"]
    witness: list[Any]
    floor: float | None = None
    set: list[Any] | None = None
    observers: int | None = None


class Graph:
    """Which losses each action shows: an arc from u to v means that playing u shows the loss of v.

    Make one with `from_networkx`, `from_edges`, `from_adjacency`, `read` or `generate`. It cannot be changed.

    Every vertex shows its own loss, so loops say nothing, unless `blind` is given: "all", a list of names, or
    "unlisted" for the vertices that have no loop.
    """

    def __init__(self, native: _native.Graph, vertices: tuple[Any, ...]) -> None:
        if not isinstance(native, _native.Graph):
            raise TypeError("make a Graph with Graph.from_networkx, from_edges, from_adjacency, read or generate")
        self._native, self._vertices = native, vertices

    @classmethod
    def from_edges(
        cls,
        pairs: Iterable[Any],
        *,
        directed: bool = False,
        vertices: Iterable[Hashable] | None = None,
        blind: Blind = None,
    ) -> Graph:
        """The graph of pairs of names, or of an array or a frame.

        A frame's ends are its columns `source` and `target`, or the like, or else its only two.

        `vertices` gives their order, and any that have no edge. Without it they are in rising order if all are
        integers, and otherwise in order of first appearance, as in a file.
        """
        pairs = _pairs(pairs)
        ends: list[Any] = []
        for place, pair in enumerate(_input.listed("`pairs`", "a list of pairs", pairs)):
            both = pair if type(pair) is tuple else _input.listed(f"edge {place}", "a pair of names", pair)
            if len(both) != 2:
                raise ValueError(f"edge {place} must be a pair of names, but it is {pair!r}")
            try:
                hash(tuple(both))
            except TypeError:
                raise _input.wrong_type(f"edge {place}", "a pair of names, such as text or numbers", pair) from None
            if any(_input.is_missing(end) for end in both):
                raise ValueError(f"edge {place} has an end that is missing: {pair!r}")
            ends += both
        places = _input.positions("`vertices`", _in_order(dict.fromkeys(ends)) if vertices is None else vertices)
        numbered = [_input.place_of(end, places, "vertex") for end in ends]
        return cls._build(tuple(places), numbered, _input.flag("`directed`", directed), blind)

    @classmethod
    def from_networkx(cls, graph: networkx.Graph[Any], *, blind: Blind = None) -> Graph:
        """The same vertices, edges and direction. Attributes, such as weights, are not read.

        The vertices are in rising order if all are integers, and otherwise in the graph's own order.
        """
        if not all(hasattr(graph, name) for name in ("nodes", "edges", "is_directed")):
            raise _input.wrong_type("`graph`", "a networkx graph", graph)
        places = _input.positions("the graph", _in_order(graph.nodes))
        ends = [places[end] for edge in graph.edges() for end in edge]
        return cls._build(tuple(places), ends, graph.is_directed(), blind)

    @classmethod
    def from_adjacency(cls, matrix: Any, *, names: Iterable[Hashable] | None = None, blind: Blind = None) -> Graph:
        """The graph in which u shows v wherever entry (u, v) is not zero. It is directed unless that is symmetric.

        `matrix` is a square array, SciPy sparse matrix or frame. A frame's columns name the vertices, and its rows are
        matched to them by name if its index or an extra first column has names.
        """
        if not hasattr(matrix, "tocoo") and (found := _table.columns(matrix)):
            matrix, header = _named_matrix(found[0], matrix.index if hasattr(matrix, "iloc") else None)
            names = header if names is None else names
        size, ends = _arcs(matrix)
        vertices = tuple(range(size) if names is None else _input.positions("`names`", names))
        if len(vertices) != size:
            raise ValueError(f"{len(vertices)} names were given for {size} vertices")
        return cls._build(vertices, ends, None, blind)

    @classmethod
    def read(cls, path: _input.FilePath, **options: Any) -> Graph:
        """Reads a file in any format that the command line does. Its names are text, as the file spells them.

        The options are those of an experiment's graph of the kind "file", such as `directed` and `format`. Whatever
        was assumed or left out brings an `InputNote`.
        """
        native = _described({"kind": "file", "path": _input.existing(path), **options})
        return cls(native, tuple(native.names()))

    @classmethod
    def generate(cls, kind: str, **parameters: Any) -> Graph:
        """A built-in family, as in `Graph.generate("stars", stars=4, leaves=8)`. `kinds("graph")` lists them."""
        return cls._generated({"kind": kind, **parameters})

    @classmethod
    def _generated(cls, table: Mapping[str, Any]) -> Graph:
        native = _described(table)
        return cls(native, _input.from_texts(native.names()))

    @classmethod
    def _build(cls, vertices: tuple[Any, ...], ends: npt.ArrayLike, directed: bool | None, blind: Blind) -> Graph:
        flat = np.ascontiguousarray(ends, dtype=np.uintp).reshape(-1)
        is_numbered = all(type(name) is int and name == place for place, name in enumerate(vertices))
        graph = cls(
            _native.Graph(len(vertices), flat, directed, None if is_numbered else _input.texts(vertices)), vertices
        )
        if blind is None:
            return graph
        if isinstance(blind, str) and blind in ("all", "unlisted"):
            looped = set(flat[::2][flat[::2] == flat[1::2]].tolist() if blind == "unlisted" else [])
            chosen = [place for place in range(len(vertices)) if place not in looped]
        else:
            named = _input.listed("`blind`", '"all", "unlisted" or a list of names', blind)
            chosen = [_input.place_of(name, graph._places, "vertex") for name in named]
        return cls(graph._native.with_blind(chosen), vertices)

    @functools.cached_property
    def _places(self) -> dict[Any, int]:
        return {name: place for place, name in enumerate(self._vertices)}

    def _checksum(self) -> int:
        """The same in any release for the same graph, since run folders keep it."""
        outline = _input.texts(self._vertices), self.directed, self._native.blind()
        return zlib.crc32(self._native.ends().astype("<u8").data, zlib.crc32(ascii(outline).encode()))

    def _named(self, places: Iterable[int]) -> list[Any]:
        return [self._vertices[place] for place in places]

    @property
    def vertices(self) -> tuple[Any, ...]:
        """The names, in the order that the columns of an array of losses must have."""
        return self._vertices

    @property
    def edges(self) -> list[tuple[Any, Any]]:
        """Each arc, or each edge once, without loops."""
        ends = self._named(self._native.ends().tolist())
        return list(zip(ends[::2], ends[1::2], strict=True))

    @property
    def directed(self) -> bool:
        """Whether it is made of arcs."""
        return self._native.is_directed()

    @property
    def blind(self) -> list[Any]:
        """The vertices that do not show their own loss."""
        return self._named(self._native.blind())

    @property
    def observability(self) -> str:
        """Its class: "strongly observable", "weakly observable" or "unobservable"."""
        return self._native.observability()

    def shows(self, vertex: Hashable) -> list[Any]:
        """The vertices whose losses `vertex` shows, itself included unless it is blind."""
        return self._named(self._native.shows(_input.place_of(vertex, self._places, "vertex")))

    def domination(self, time_limit: float = 10) -> Certificate:
        """γ, the fewest vertices that between them show all. The set has `upper` members.

        The search ends when it has a proof, or after `time_limit` seconds.
        """
        return self._solve("domination", time_limit)

    def independence(self, time_limit: float = 10) -> Certificate:
        """α, the most vertices of which none shows another. The set has `lower` members."""
        return self._solve("independence", time_limit)

    def weak_domination(self, time_limit: float = 10) -> Certificate:
        """δ, the fewest vertices that between them show all that are weakly observable."""
        return self._solve("weak domination", time_limit)

    def switching(self, horizon: int = 10**6, time_limit: float = 10) -> Switching:
        """The class under switching costs, and the floor on regret over `horizon` rounds if there is one."""
        rounds, seconds = _input.whole("`horizon`", horizon), _input.seconds("`time_limit`", time_limit)
        kind, witness, found = self._native.switching(rounds, seconds)
        if found is None:
            return Switching(kind, self._named(witness))
        floor, members, observers = found
        return Switching(kind, self._named(witness), floor, self._named(members), observers)

    def _solve(self, number: str, time_limit: float) -> Certificate:
        lower, upper, members = self._native.solve(number, _input.seconds("`time_limit`", time_limit))
        return Certificate(lower, upper, self._named(members))

    def to_networkx(self) -> networkx.Graph[Any]:
        """A networkx Graph or DiGraph. If any vertex is blind, each of the others has a loop."""
        module = _input.optional("networkx", "Graph.to_networkx")
        graph: networkx.Graph[Any] = module.DiGraph() if self.directed else module.Graph()
        graph.add_nodes_from(self._vertices)
        graph.add_edges_from(self.edges)
        if blind := set(self.blind):
            graph.add_edges_from((vertex, vertex) for vertex in self._vertices if vertex not in blind)
        return graph

    def __len__(self) -> int:
        return len(self._vertices)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Graph) and self._vertices == other._vertices and self._native == other._native

    def __hash__(self) -> int:
        return hash((self._vertices, self._native.edge_count()))

    def __repr__(self) -> str:
        return f"<Graph: {self._native}>"

    def __getstate__(self) -> tuple[bytes, tuple[Any, ...]]:
        return self._native.to_bytes(), self._vertices

    def __setstate__(self, state: tuple[bytes, tuple[Any, ...]]) -> None:
        self._native, self._vertices = _native.Graph.from_bytes(state[0]), state[1]


def as_graph(graph: Any) -> Graph:
    """What a `graph=` argument may be. Pairs and matrices can look alike, so they are not among them."""
    if isinstance(graph, Graph):
        return graph
    if isinstance(graph, str | os.PathLike):
        return Graph.read(graph)
    if isinstance(graph, Mapping):
        return Graph._generated(graph)
    if hasattr(graph, "is_directed"):
        return Graph.from_networkx(graph)
    wanted = "a Graph (see Graph.from_edges and Graph.from_adjacency), a networkx graph, a path or a dict"
    raise _input.wrong_type("`graph`", wanted, graph)


def _described(table: Mapping[str, Any]) -> _native.Graph:
    native, notes = _native.Graph.described(_native.Document({"graph": table}))
    _input.pass_on(notes)
    return native


def _in_order(names: Iterable[Any]) -> list[Any]:
    names = list(names)
    return sorted(names) if all(isinstance(name, numbers.Integral) for name in names) else names


def _pairs(edges: Any) -> Any:
    """The pairs in a frame, or whatever else was given."""
    is_keyed = isinstance(edges, Mapping) and not all(isinstance(key, str) for key in edges)
    if is_keyed or (found := _table.columns(edges)) is None:
        return edges
    columns = list(found[0].values())
    ends = _native.end_columns(_input.texts(found[0]))
    if ends is None and (len(columns) != 2 or isinstance(edges, Mapping)):
        raise ValueError(f"the edges need the columns `source` and `target`, but have {list(found[0])}")
    return zip(*(columns[end].tolist() for end in ends or (0, 1)), strict=True)


def _named_matrix(columns: dict[Any, Any], index: Any) -> tuple[Any, list[Any]]:
    """A frame's entries, with its rows in the order of its columns, and their names."""
    header, cells = list(columns), list(columns.values())
    if cells and len(cells) == len(cells[0]) + 1:
        header, index, cells = header[1:], cells[0].tolist(), cells[1:]
    matrix = np.ma.column_stack(cells)
    rows = _input.positions("the rows", range(len(matrix)) if index is None else index)
    spelt = dict(zip(_input.texts(rows), rows.values(), strict=True))
    if spelt.keys() == set(_input.texts(header)) and index is not None:
        return matrix[[spelt[name] for name in _input.texts(header)]], header
    if list(rows) != list(range(len(rows))):
        raise ValueError("the rows and the columns of an adjacency matrix must have the same names")
    return matrix, header


def _arcs(matrix: Any) -> tuple[int, npt.NDArray[np.intp]]:
    """The size of a square matrix, and the row and column of each entry that is not zero."""
    is_sparse = hasattr(matrix, "tocoo")
    try:
        matrix = matrix.tocoo(copy=True) if is_sparse else np.ma.asarray(matrix)
        if matrix.dtype == object or np.ma.is_masked(matrix):
            matrix = matrix.astype(float)
        matrix = matrix if is_sparse else np.asarray(matrix.filled(np.nan if np.ma.is_masked(matrix) else 0))
    except (TypeError, ValueError) as error:
        raise ValueError(f"an adjacency matrix must be a square of numbers: {error}") from None
    if matrix.dtype.kind not in "biuf":
        raise TypeError(f"an adjacency matrix must hold real numbers, not {matrix.dtype}")
    if len(matrix.shape) != 2 or matrix.shape[0] != matrix.shape[1]:
        raise ValueError(f"an adjacency matrix must be square, but its shape is {matrix.shape}")
    if is_sparse:
        matrix.sum_duplicates()
        matrix.eliminate_zeros()
    rows, columns = (matrix.row, matrix.col) if is_sparse else np.nonzero(matrix)
    for at in np.flatnonzero(~np.isfinite(matrix.data if is_sparse else matrix[rows, columns]))[:1]:
        raise ValueError(f"entry ({rows[at]}, {columns[at]}) of the adjacency matrix is missing, or is not finite")
    return matrix.shape[0], np.column_stack([rows, columns])
