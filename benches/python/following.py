"""Draws docs/scout.svg: what `scout` plays on a table of offers whose best one moves.

usage: following.py LOSSES.csv PICTURE.svg
"""

import sys

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import sidelong as sl

WINDOW = 168


def main(table: str, picture: str) -> None:
    """Play the table once with bandit feedback, and plot each week's usual choice beside its best."""
    frame = pd.read_csv(table)
    live, played = sl.Live("scout", actions=frame.shape[1], switching_cost=0.1, seed=0), []
    for row in frame.to_numpy():
        turn = live.act()
        played.append(turn.action)
        live.report([row[action] for action in turn.needed])
    offers = np.array([float(name.split("_")[-1]) for name in frame.columns])
    weeks = np.arange(len(frame)) // WINDOW
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "scout"})
    figure, axes = plt.subplots(figsize=(8, 3), layout="constrained")
    best = frame.groupby(weeks).mean().to_numpy().argmin(axis=1)
    axes.plot(offers[best], drawstyle="steps-mid", color="#aaaaaa", linewidth=3, label="the week's best offer")
    axes.plot(pd.Series(offers[played]).groupby(weeks).median(), drawstyle="steps-mid", label="scout's median offer")
    axes.axhline(offers[frame.mean().argmin()], color="black", linestyle=":", label="the best fixed offer")
    axes.set(xlabel="week", ylabel="offer")
    axes.legend(frameon=False)
    figure.savefig(picture, metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main(*sys.argv[1:3])
