"""Plays experiments."""

import os
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from . import _cost, _input, _native, _progress
from ._description import Description
from ._own import Adversary, Learner
from ._results import Results

LearnerSpec = str | type[Learner] | Mapping[str, Any]
Stale = Literal["refuse", "replay", "keep"]


class _Comparison(dict[str, Any]):
    """The keywords of `compare`, which `run` takes in the place of an experiment's keys."""


def compare(
    losses: Any,
    *,
    graph: Any = None,
    learners: Sequence[LearnerSpec] | Mapping[str, LearnerSpec] | None = None,
    current: Hashable | None = None,
    switching_cost: _cost.Cost | None = None,
    context: Hashable | Sequence[Hashable] | None = None,
    histories: Literal["rotated", "fixed"] | None = None,
    directed: bool | None = None,
    repeats: int | None = None,
    seed: int = 0,
    range: tuple[float, float] | None = None,
    rewards: bool = False,
    reading: Mapping[str, Any] | None = None,
    decisions: Mapping[str, Any] | None = None,
    availability: Mapping[str, Any] | None = None,
    record: Mapping[str, Any] | None = None,
    **options: Any,
) -> Results:
    """Says what each learner would have saved on a table of losses, as `sidelong run --losses` does.

    Args:
        losses: A DataFrame, dict of columns, array or path, with a row for each round and a column for each action.
            Named columns are matched to the graph's vertices by name, and unnamed ones by position.
        graph: A `Graph`, a networkx graph, a path or a dict. Without one, an action shows only its own loss.
        learners: Each is the name of a kind, a subclass of `Learner`, or a dict with a "kind", its parameters and
            perhaps a "label". A dict from labels to those will do too. The default is the command line's.
        current: The action that you play today. Savings are against holding it, or else the best in hindsight.
        switching_cost: What a change of action costs, in the table's units. By default it is the width of `range`.
            A cost by the pair is a matrix, or a dict such as `{"kind": "distance", "per_unit": 2}`.
        context: The column, or a list of the columns, that say what is known before each round, such as the hour.
        histories: By default each repeat starts at another row and wraps round. With "fixed" all start at the first.
        directed: For a graph's file of pairs that does not say so itself, whether `u,v` means only that u shows v.
        repeats: How many times each learner plays; 200 by default.
        seed: The same seed gives the same numbers as the command line.
        range: The least and the greatest value that the table can hold; 0 and 1 by default.
        rewards: Whether higher values are better.
        reading: The keys that say how the table is read, such as `{"header": True, "labels": ["day"]}`.
        decisions: In place of `graph`, a decision set, such as `{"kind": "top-m", "d": 9, "m": 2}`.
        availability: With `decisions`, an experiment's `[availability]` table. Its rows turn with the losses.
        record: An experiment's `[record]` table, for more results.
        **options: Those of `run`, such as `out`, `threads` and `progress`.
    """
    is_file = isinstance(losses, str | os.PathLike)
    if not isinstance(reading, Mapping | None):
        raise _input.wrong_type("`reading`", "a dict", reading)
    source = {**(reading or {}), **({"path": _input.existing(losses)} if is_file else {"data": losses})}
    if context is not None:
        columns = [context] if isinstance(context, str) or not isinstance(context, Iterable) else context
        source["context"] = [str(_input.plain(column)) for column in columns]
    keywords = {
        "graph": graph,
        "losses": {"kind": "table", **source},
        "range": None if range is None else _input.listed("`range`", "a pair, (low, high)", range),
        "rewards": _input.flag("`rewards`", rewards),
        "directed": None if directed is None else _input.flag("`directed`", directed),
        "decisions": decisions,
        "availability": availability,
        "current": None if current is None else str(_input.plain(current)),
        "histories": histories,
        "switching_cost": None if switching_cost is None else _cost.value(switching_cost),
        "learners": learners,
        "repeats": None if repeats is None else _input.whole("`repeats`", repeats, 1),
        "record": record,
    }
    return run(_Comparison(keywords), seed=seed, **options)


def run(
    experiment: _input.FilePath | Mapping[str, Any],
    *,
    out: _input.FilePath | None = None,
    seed: int | None = None,
    threads: int | None = None,
    progress: _progress.Progress = None,
    own: Mapping[str, type[Learner] | type[Adversary]] | None = None,
    overwrite: bool = False,
    replay: Iterable[str] = (),
    discard_unused: bool = False,
    stale: Stale | None = None,
    checkpoint_every: float = 10,
    unpickle: bool = False,
    shard: tuple[int, int] | None = None,
) -> Results:
    """Plays an experiment file, or a dict of the same shape, as `sidelong run` does.

    A dict can also hold objects. Its "graph" may be a `Graph` or a networkx graph, its "adversary" a DataFrame or an
    array, and a "kind" a subclass of `Learner` or `Adversary`. A kind with no parameters needs no dict around it.

    Args:
        experiment: The path or the dict.
        out: A folder for the results. Only the runs that it lacks are played, and an interrupted one continues.
        seed: In place of the experiment's.
        threads: One for each core by default. With a class of your own there is only one. No result depends on it.
        progress: Whether to show it, or a function to call with the share that is done. By default it is shown in a
            terminal or a notebook.
        own: Your classes, by the names that a file gives as their "kind".
        overwrite: Discards the runs that `out` holds.
        replay: The labels of learners whose runs in `out` are to be played again.
        discard_unused: Discards the runs in `out` that the experiment does not ask for.
        stale: What to do with runs in `out` of a kind whose version has changed. By default those of a built-in
            learner are played again, and those of your class are refused.
        checkpoint_every: The seconds between saves of an unfinished run.
        unpickle: Lets `out` save and continue an unfinished run of your learner, if that has a `version`. Loading a
            pickle can run any code, so give it only for a folder that you trust. Without it such a run starts again.
        shard: (i, n) plays only share i of n, from 0, for `merge` to join. Its results have no tables.
    """
    description = Description(own)
    if shard is not None and out is None:
        raise ValueError("a shard needs `out`, the folder that keeps its runs")
    if threads is not None and _input.whole("`threads`", threads, 1) > 4096:
        raise ValueError(f"`threads` is limited to 4096, not {threads}")
    folder = None if out is None else _input.path("`out`", out)
    labels = [replay] if isinstance(replay, str) else _input.listed("`replay`", "a list of labels", replay)
    manner = {
        "out": folder,
        "threads": int(threads or 0),
        "overwrite": _input.flag("`overwrite`", overwrite),
        "replay": list(map(str, labels)),
        "discard_unused": _input.flag("`discard_unused`", discard_unused),
        "stale": None if stale is None else str(stale),
        "checkpoint_every": _input.seconds("`checkpoint_every`", checkpoint_every),
        "shard": None if shard is None else "/".join(map(str, _input.listed("`shard`", "a pair, (i, n)", shard))),
    }
    checked = _checked(experiment, None if seed is None else _input.whole("`seed`", seed), description, folder)
    manner["never_saved"] = [] if _input.flag("`unpickle`", unpickle) else [own.name for own in description.learners]
    _input.pass_on(checked.cautions())
    with _progress.shown(progress) as show:
        results, loaded, played, warnings = checked.play(manner, show)
    _input.pass_on(warnings + (results.notes() if results else []))
    return Results(results, checked.notes(), loaded, played)


def _checked(experiment: object, seed: int | None, description: Description, out: str | None) -> _native.Experiment:
    if isinstance(experiment, _Comparison):
        return _native.Experiment.comparing(description.plain(experiment), seed, description, out)
    if isinstance(experiment, Mapping):
        document = _native.Document(description.plain(experiment))
    elif isinstance(experiment, str | os.PathLike):
        document = _native.Document.read(_input.existing(experiment))
    else:
        raise _input.wrong_type("the experiment", "a path or a dict", experiment)
    return _native.Experiment(document, seed, description)


def merge(folders: Iterable[_input.FilePath], *, out: _input.FilePath) -> Results:
    """Joins the folders of shards into what one run would have written in `out`."""
    paths = [_input.existing(folder) for folder in _input.listed("`folders`", "a list of paths", folders)]
    runs, results = _native.merge(paths, _input.path("`out`", out))
    return Results(results, [], runs, 0)


@dataclass(frozen=True)
class Kind:
    """What a built-in kind is, and the meaning of each of its parameters."""

    about: str
    parameters: dict[str, str]


def kinds(key: str = "learners") -> dict[str, Kind]:
    """The kinds that a key of an experiment can name, such as "graph" or "adversary", as `sidelong list` has them."""
    layers = dict(_native.kinds())
    if key not in layers:
        raise ValueError(f"there are no kinds for {key!r}; the keys are {', '.join(layers)}")
    return {name: Kind(about, dict(parameters)) for name, about, parameters in layers[key]}
