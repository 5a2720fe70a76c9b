"""What an experiment found."""

from __future__ import annotations

import functools
import html
import io
import re
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _input, _native, _pickling

if TYPE_CHECKING:
    import matplotlib.axes
    import pandas

_PICKLE_VERSION = 1


class Results:
    """The files that the command line would write, as DataFrames. A notebook shows the report. It can be pickled.

    Attributes:
        notes: What was read from the inputs, and what was assumed of them.
        loaded: How many runs were found in the `out` folder.
        played: How many were played.
    """

    def __init__(self, source: _native.Results | None, notes: list[str], loaded: int, played: int) -> None:
        self._source, self.loaded, self.played = source, loaded, played
        self.notes = notes + (source.notes() if source else [])

    @functools.cached_property
    def files(self) -> dict[str, str]:
        """The text of each file that an `out` folder would hold, by its name. This needs no pandas."""
        return dict(self._source.files()) if self._source else {}

    def _text(self, name: str) -> str | None:
        return self._source.file(name) if self._source else self.files.get(name)

    def _file(self, name: str) -> str:
        if (text := self._text(name)) is not None:
            return text
        if not self.files:
            raise ValueError("one shard has no results of its own: join them all with `merge`")
        raise ValueError(f"there is no {name!r}; the results have {', '.join(self.files)}")

    @functools.cached_property
    def summary(self) -> pandas.DataFrame:
        """A row for each sweep point, learner and horizon."""
        return self.frame("summary.csv")

    @functools.cached_property
    def worst(self) -> pandas.DataFrame:
        """The summary's rows of greatest regret over the keys that the sweep's `worst_over` names."""
        return self.frame("worst.csv")

    @functools.cached_property
    def runs(self) -> pandas.DataFrame:
        """A row for each run."""
        return self.frame("runs.csv")

    @functools.cached_property
    def curves(self) -> pandas.DataFrame:
        """Mean regret at each recorded round."""
        return self.frame("curves.csv")

    @functools.cached_property
    def savings(self) -> pandas.DataFrame:
        """For `compare`, a row for each learner: what it saved in the table's units, its range, and its tenths."""
        return self.frame("savings.csv")

    @property
    def answer(self) -> str:
        """For `compare`, what the command line prints: whether to switch, the table of savings, and their terms."""
        return self._file("answer.txt")

    @property
    def start_service(self) -> str:
        """For `compare`, the lines of Python that start a `Service` with the same graph, range, cost and context."""
        return self._file("start_service.py")

    def frame(self, name: str) -> pandas.DataFrame:
        """Any CSV file in `files`, such as those that an experiment's `record` asks for."""
        module = _input.optional("pandas", "a table of results (`files` has it as text)")
        # Before 3.1 the default could lose a number's last digit.
        is_exact = [int(part) for part in module.__version__.split(".")[:2]] >= [3, 1]
        frame: pandas.DataFrame = module.read_csv(
            io.StringIO(self._file(str(name).removesuffix(".csv") + ".csv")),
            dtype=dict.fromkeys(("learner", "best", "played", "against", "holds"), str),
            keep_default_na=False,
            na_values=[""],
            low_memory=False,
            **({} if is_exact else {"float_precision": "round_trip"}),
        )
        for column in frame.columns:
            if module.api.types.is_string_dtype(frame[column].dtype):
                cells = frame[column].dropna().unique().tolist()
                # A file keeps a spreadsheet from running a name as a formula. A frame has the name itself.
                guarded = [cell for cell in cells if isinstance(cell, str) and cell.startswith("'")]
                frame[column] = frame[column].replace({cell: _native.unguarded(cell) for cell in guarded})
                if column != "learner" and all(re.fullmatch(r"0|-?[1-9][0-9]{0,14}", str(cell)) for cell in cells):
                    frame[column] = module.to_numeric(frame[column])
        return frame

    def plot(
        self, ax: matplotlib.axes.Axes | None = None, *, where: Mapping[str, Any] | None = None
    ) -> matplotlib.axes.Axes:
        """Draws each learner's mean regret by round, with a band of two standard errors each way, and gives the axes.

        It shows the longest horizon at every sweep point. `where` chooses others by their columns, as in
        `{"horizon": 1000, "graph.leaves": 16}`.
        """
        if ax is None:
            ax = _input.optional("matplotlib.pyplot", "Results.plot").subplots()[1]
        curves = self.curves
        for column, value in (where or {}).items():
            if column not in curves:
                raise ValueError(f"`where` has {column!r}, but the columns are {', '.join(curves.columns)}")
            if not (chosen := curves[column] == value).any():
                raise ValueError(f"no curve has {column} = {value!r}; they have {curves[column].unique().tolist()}")
            curves = curves[chosen]
        curves = curves[curves["horizon"] == curves["horizon"].max()]
        swept = [key for key in curves.columns[: list(curves.columns).index("learner")] if curves[key].nunique() > 1]
        lines: list[Any] = []
        for (learner, *values), curve in curves.groupby(["learner", *swept], sort=False):
            label = ", ".join([str(learner), *(f"{key} = {value}" for key, value in zip(swept, values, strict=True))])
            lines += ax.plot(curve["round"], curve["regret"], label=label)
            low, high = curve["regret"] - 2 * curve["regret_se"], curve["regret"] + 2 * curve["regret_se"]
            ax.fill_between(curve["round"], low, high, color=lines[-1].get_color(), alpha=0.2, linewidth=0)
        ax.set(xlabel="round", ylabel="regret, with switching costs")
        for text in ax.legend().get_texts():
            text.set_parse_math(False)
        return ax

    @property
    def report(self) -> str:
        """The report: one page of HTML that needs no network."""
        return self._file("report.html")

    def save_report(self, path: _input.FilePath) -> None:
        """Writes the report to a file."""
        Path(path).write_text(self.report, encoding="utf-8")

    def _repr_html_(self) -> str | None:
        if self._source is None and not self.files:
            return None
        # The frame keeps the report's style and the notebook's apart.
        style = "width: 100%; height: 48em; border: 0; resize: vertical"
        return f'<iframe title="Sidelong report" sandbox style="{style}" srcdoc="{html.escape(self.report)}"></iframe>'

    def __repr__(self) -> str:
        if answer := self._text("answer.txt"):
            return answer
        return f"<Results of {self.loaded + self.played} runs: see summary, runs, curves and plot()>"

    def __getstate__(self) -> tuple[Any, ...]:
        return _PICKLE_VERSION, self.files, self.notes, self.loaded, self.played

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self.files, self.notes, self.loaded, self.played = _pickling.of_version(_PICKLE_VERSION, state)
        self._source = None
