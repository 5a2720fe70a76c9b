"""Backtests on real tables, against what their owner would do: hold the action that was best in the first half.

usage: python backtests.py FOLDER

FOLDER has `moving.tsv`, which lists each table with its switching cost, and for each a `NAME-losses.csv`, and perhaps a
`NAME-graph.csv` of arcs and a `NAME-context.csv`. It prints the table of docs/backtests.md.
"""

import sys
import warnings
from pathlib import Path

import pandas as pd

import sidelong as sl


def row(folder: Path, name: str, cost: float) -> str:
    """One table's line of the results."""
    losses = pd.read_csv(folder / f"{name}-losses.csv").select_dtypes("number")
    half, graph, known = len(losses) // 2, folder / f"{name}-graph.csv", folder / f"{name}-context.csv"
    contexts = pd.read_csv(known) if known.exists() else pd.DataFrame()
    savings = sl.compare(
        losses.join(contexts)[half:].reset_index(drop=True),
        graph=sl.Graph.read(graph, directed=True) if graph.exists() else None,
        context=list(contexts.columns) or None,
        current=losses[:half].sum().idxmin(),
        switching_cost=cost,
        learners=["scout", "try-then-hold"],
    ).savings
    scout, trial = savings.itertuples()
    figures = f"{scout.saving:.0f} | {scout.low:.0f} to {scout.high:.0f} | {'yes' if scout.clear else ''}"
    return f"| {name} | {', '.join(contexts.columns)} | {figures} | {trial.saving:.0f} |"


if __name__ == "__main__":
    warnings.simplefilter("ignore", sl.InputNote)
    print("| table | context | `scout` | its range | clear | `try-then-hold` |\n|---|---|---:|---:|---|---:|")
    for table in pd.read_csv(Path(sys.argv[1], "moving.tsv"), sep="\t").drop_duplicates("table").itertuples():
        print(row(Path(sys.argv[1]), table.table, table.cost), flush=True)
