"""What the tests share: a folder to work in, a table of losses, and the command line to compare with."""

import os
import subprocess
from collections.abc import Callable
from pathlib import Path

import matplotlib
import numpy as np
import pandas as pd
import pytest

matplotlib.use("agg")

ROOT = Path(__file__).parents[3]


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def frame() -> pd.DataFrame:
    losses = np.random.default_rng(1).random((400, 4)) * [1, 0.9, 0.3, 0.8]
    return pd.DataFrame(losses, columns=["hub", "a", "b", "c"])


@pytest.fixture(scope="session")
def command() -> Callable[[str], str]:
    binary = os.environ.get("SIDELONG_BINARY", ROOT / "target/debug/sidelong")
    return lambda arguments: subprocess.check_output([binary, *arguments.split()], text=True)
