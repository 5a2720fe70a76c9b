"""Ctrl-C, the interpreter's lock, progress and missing packages."""

import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

import sidelong as sl

from learners import Dice

LOSSES = {"kind": "bernoulli", "means": [0.4, 0.5]}
ENDLESS = {"horizons": [10**13], "adversary": LOSSES, "learners": ["exp3"]}
PRELUDE = f"""
import sidelong as sl
from learners import Dice
endless = {ENDLESS}
walk = dict(kind="multi-scale", active="pair")
graph = sl.Graph.generate("erdos-renyi", vertices=600, probability=0.05)
"""


@pytest.mark.parametrize(
    "call",
    [
        "sl.run(endless)",
        "sl.run(endless, out='out')",
        "sl.run({**endless, 'learners': [Dice]})",
        "sl.run({**endless, 'learners': ['exp3', Dice]})",
        "sl.run({**endless, 'learners': [type('Slow', (Dice,), {'__init__': lambda *_: time.sleep(99)})]})",
        "sl.run({**endless, 'adversary': walk, 'graph': graph, 'learners': 'stay'})",
        "graph.domination(time_limit=1e6)",
    ],
)
def test_ctrl_c_ends_the_call_and_its_threads(call: str) -> None:
    script = f"""{PRELUDE}
import os, signal, threading, time
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Timer(0.7, os.kill, [os.getpid(), signal.SIGINT]).start()
try:
    {call}
except KeyboardInterrupt:
    time.sleep(0.5)
    used = time.process_time()
    time.sleep(0.3)
    print("idle" if time.process_time() - used < 0.02 else "busy")
"""
    assert python(script) == "idle\n"


def python(script: str) -> str:
    path = f"import sys; sys.path.insert(0, {str(Path(__file__).parent)!r})\n"
    return subprocess.check_output([sys.executable, "-c", path + script], text=True, timeout=60)


@pytest.mark.parametrize("learners", [["exp3"], ["exp3", Dice]])
def test_other_threads_run_meanwhile(learners: list[object]) -> None:
    started, answered = threading.Event(), threading.Event()
    threading.Thread(target=lambda: started.wait() and (time.sleep(0.1), answered.set()), daemon=True).start()

    def progress(share: float) -> None:
        started.set()
        if answered.is_set():
            signal.raise_signal(signal.SIGINT)

    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        sl.run({**ENDLESS, "learners": learners}, progress=progress)
    signal.signal(signal.SIGINT, handler)


def test_an_interrupted_folder_gives_the_same_results() -> None:
    def stop_midway(share: float) -> None:
        if share > 0:
            raise InterruptedError

    experiment, shares = {**ENDLESS, "horizons": [500_000], "repeats": 4}, []
    with pytest.raises(InterruptedError):
        sl.run(experiment, out="out", threads=1, progress=stop_midway)
    resumed = sl.run(experiment, out="out", progress=shares.append)
    assert resumed.played > 0
    assert resumed.curves.equals(sl.run(experiment).curves)
    assert (shares == sorted(shares), shares[-1]) == (True, 1)


def test_progress_is_drawn_when_asked(capfd: pytest.CaptureFixture[str]) -> None:
    experiment = {**ENDLESS, "horizons": [1000], "learners": [Dice]}
    sl.run(experiment)
    assert capfd.readouterr() == ("", "")
    sl.run(experiment, progress=True)
    assert "%" in capfd.readouterr().err


def test_a_missing_package_is_named() -> None:
    script = """
sys.modules.update(pandas=None, networkx=None, matplotlib=None, scipy=None)
import sidelong as sl
graph = sl.Graph.from_edges([(0, 1)])
results = sl.compare([[0.1, 0.9]] * 50, graph=graph, repeats=2)
assert results.files["summary.csv"].startswith("learner,")
for use in lambda: results.summary, graph.to_networkx, results.plot:
    try:
        use()
    except ImportError as error:
        print(str(error).rpartition(": ")[2])
"""
    assert python(script) == "pip install pandas\npip install networkx\npip install matplotlib\n"
