"""What a run folder reuses of a user's class, and how it behaves on shared file systems."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pytest

import sidelong as sl

from conftest import ROOT
from learners import Dice, UcbN

GAME = {"horizons": [50], "repeats": 2, "adversary": {"kind": "bernoulli", "means": [0.75, 0.25]}, "learners": ["stay"]}

OnShare = Callable[[str, str], "subprocess.Popen[str]"]


def holding(action: int, version: str | None) -> type[sl.Learner]:
    return type("Mine", (Dice,), {"act": lambda self: action, "version": version})


def test_a_class_with_no_version_is_always_played_again() -> None:
    data = {}

    class Outside(sl.Adversary):
        def losses(self, round: int) -> list[float]:
            return [data["loss"]] * 2

    sizes = set()
    for data["loss"], stale in [(0, None), (0.5, None), (1, "keep"), (0, "refuse")]:
        results = sl.run({**GAME, "adversary": Outside}, out="out", stale=stale)
        assert (results.played, results.summary["best_loss"][0]) == (2, 50 * data["loss"])
        sizes.add(Path("out/state/runs.log").stat().st_size)
    assert len(sizes) == 1


def test_a_version_decides_what_is_reused() -> None:
    def play(learner: Any, **options: Any) -> tuple[int, float]:
        results = sl.run({**GAME, "learners": [learner, "stay"]}, out="out", **options)
        return results.played, results.summary["loss_regret"][0]

    assert [play(holding(0, None)), play(holding(1, None))] == [(4, 25), (2, 0)]
    assert [play(holding(0, "1")), play(holding(1, "1"))] == [(2, 25), (0, 25)]
    with pytest.raises(ValueError, match='Mine.*stale="replay"'):
        play(holding(1, "2"))
    assert play(holding(1, "2"), stale="replay") == (2, 0)
    assert play(holding(0, None), stale="keep") == (2, 25)
    assert play(type("Mine", (holding(1, "2"),), {"act": lambda self: 0})) == (2, 25)


def test_a_parameter_is_known_by_its_data_and_never_by_its_code() -> None:
    class Takes(Dice):
        version = "1"

        def __init__(self, setting: sl.Setting, rng: np.random.Generator, rule: Any) -> None:
            self.action = rule() if callable(rule) else rule[0]

        def act(self) -> int:
            return self.action

    def play(*rules: Any) -> tuple[int, list[float]]:
        learners = {str(place): {"kind": Takes, "rule": rule} for place, rule in enumerate(rules)}
        results = sl.run({**GAME, "learners": learners}, out="out")
        return results.played, results.summary["loss_regret"].tolist()

    assert [play(np.array([action])) for action in (0, 0, 1)] == [(2, [25]), (0, [25]), (2, [0])]
    assert [play(lambda: 0, lambda: 1), play(lambda: 1, lambda: 0)] == [(4, [25, 0]), (4, [0, 25])]


def test_shards_of_a_class_with_no_version_merge() -> None:
    experiment = {**GAME, "learners": [Dice]}
    for index in 0, 1:
        sl.run(experiment, out=str(index), shard=(index, 2))
    assert sl.merge(["0", "1"], out="all").runs.equals(sl.run(experiment).runs)


@pytest.mark.parametrize("unpickle", [False, True])
def test_a_checkpoint_is_unpickled_only_on_request(unpickle: bool) -> None:
    calls, unpickled = [], []

    class Fragile(UcbN):
        version = "1"

        def __setstate__(self, state: dict[str, Any]) -> None:
            unpickled.append(None)
            vars(self).update(state)

        def act(self) -> int:
            calls.append(None)
            if len(calls) == 2500:
                raise KeyboardInterrupt
            return super().act() if self.rng.random() < 0.9 else 0

    experiment = {**GAME, "horizons": [3000], "repeats": 1, "learners": [Fragile]}
    with pytest.raises(KeyboardInterrupt):
        sl.run(experiment, out="out", checkpoint_every=0, unpickle=True)
    assert list(Path("out/state").glob("checkpoint-*"))
    resumed = sl.run(experiment, out="out", unpickle=unpickle)
    assert (bool(unpickled), len(calls) < 2500 + 3000) == (unpickle, unpickle)
    assert resumed.curves.equals(sl.run(experiment).curves)
    assert not list(Path("out/state").glob("checkpoint-*"))


def test_an_earlier_rule_is_played_again_with_a_warning() -> None:
    shutil.copytree(ROOT / "crates/cli/tests/fixtures/version-2-scout", "out", ignore=shutil.ignore_patterns("*.csv"))
    with pytest.warns(UserWarning, match="`scout` has a new rule"):
        assert sl.run("out/experiment.toml", out="out").played == 4
    assert sl.run("out/experiment.toml", out="out", stale="keep").played == 0


@pytest.fixture(scope="module")
def on_share(tmp_path_factory: pytest.TempPathFactory) -> OnShare:
    """Starts Python code, which has `sl` and `GAME`, on one of the file systems of shares.c."""
    if sys.platform != "linux" or not shutil.which("cc"):
        pytest.skip("needs Linux and cc")
    library = tmp_path_factory.mktemp("shares") / "shares.so"
    subprocess.run(["cc", "-shared", "-fPIC", Path(__file__).with_name("shares.c"), "-o", library], check=True)

    def start(share: str, code: str) -> "subprocess.Popen[str]":
        command = [sys.executable, "-c", f"import sidelong as sl\nGAME = {GAME!r}\n{code}"]
        variables = {**os.environ, "LD_PRELOAD": str(library), "SHARE": share}
        return subprocess.Popen(command, env=variables, stderr=subprocess.PIPE, text=True)

    return start


@pytest.mark.parametrize(
    ("share", "status", "words"),
    [
        ("smb", 0, None),
        *[(f"lock={errno}", 0, "cannot be locked") for errno in (37, 38, 95, 524)],
        *[(f"sync={errno}", 0, "cannot be flushed") for errno in (95, 524)],
        ("lock=5", 1, "could not be locked"),
        ("sync=5", 1, "Input/output error"),
    ],
)
def test_only_a_share_that_fails_stops_a_run(on_share: OnShare, share: str, status: int, words: str | None) -> None:
    process = on_share(share, "sl.run(GAME, out='out')\nassert sl.run(GAME, out='out', replay='stay').played == 2")
    said = process.communicate()[1]
    assert process.returncode == status, said
    assert words in said if words else said == ""


@pytest.mark.parametrize("options", [{}, {"replay": "stay"}, {"overwrite": True}])
def test_the_lock_holds_while_the_log_is_rewritten(on_share: OnShare, options: dict[str, Any]) -> None:
    sl.run(GAME, out="out")
    late = on_share("late", "sl.run(GAME, out='out')")
    while late.poll() is None and not Path("waiting").exists():
        time.sleep(0.01)

    class Waits(Dice):
        def act(self) -> int:
            Path("go").touch()
            late.wait()
            return 0

    sl.run({**GAME, "learners": ["stay", Waits]}, out="out", **options)
    assert "in use by another run" in late.communicate()[1]


@pytest.mark.skipif(not hasattr(os, "geteuid") or os.geteuid() != 0, reason="only root can give a file away")
@pytest.mark.parametrize("name", ["service", "out/summary.csv", "out/state/runs.log"])
def test_saving_keeps_a_files_owner_and_group(name: str) -> None:
    def save() -> None:
        sl.Service(actions=2).save("service")
        sl.run(GAME, out="out", replay="stay")

    save()
    os.chown(name, 1234, 4321)
    os.chmod(name, 0o640)
    save()
    found = os.stat(name)
    assert (found.st_uid, found.st_gid, found.st_mode & 0o777) == (1234, 4321, 0o640)
