"""The list of known misses excuses a listed figure, and nothing else."""

import runpy
from pathlib import Path

import pytest

SCRIPT = runpy.run_path(str(Path(__file__).parents[1] / "shared.py"))

# Each check's output with one miss, whose figure is left open.
OUTPUTS = {
    "accept": (
        "clicks: scout at T=9: regret",
        "clicks: scout at T=9: regret is {}, expected at-most 50\n3 passed, 1 failed",
    ),
    "real_tables": (
        "taxi",
        "bike  9.0   reference  20.0   stay 1\ntaxi  {}   reference  20.0   stay 1\n"
        "scout: 1.05 of the reference in geometric mean; 1 tables past their limit",
    ),
    "moving_tables": (
        "taxi + context",
        "taxi   12.0   limit  31   plain 1.0\ntaxi + context   {}   limit  -42   plain 1.0   PAST\n"
        "where losses move, 0.80 of the tuned rule's gain (goal 1); 1 rows past their limit",
    ),
    "traffic": (
        "calm",
        "calm   {}   rival   1.70   before   0.13   PAST\n1.20 times the best known; 1 of 16 stories past their limit",
    ),
}


def verdicts(name: str, output: str, known: dict[str, float], status: int = 1) -> list[str]:
    lines = SCRIPT["judge"](SCRIPT["Check"]([], SCRIPT[name]), status, output, known)
    return [line[:4] for line in lines if line.startswith(("FAIL", "MISS"))]


@pytest.mark.parametrize("name", OUTPUTS)
def test_a_miss_fails_unless_it_is_listed_and_no_worse(name: str) -> None:
    row, output = OUTPUTS[name]
    assert verdicts(name, output.format(70), {}) == ["FAIL"]
    listed = [verdicts(name, output.format(figure), {row: 70}) for figure in (60, 70, 70.1, "nan")]
    assert listed == [["MISS"], ["MISS"], ["FAIL"], ["FAIL"]]


@pytest.mark.parametrize("name", OUTPUTS)
def test_a_check_that_stops_early_fails_whatever_is_listed(name: str) -> None:
    row, output = OUTPUTS[name]
    assert verdicts(name, output.format(70).rpartition("\n")[0], {row: 70}) == ["FAIL"]


def test_a_failure_with_no_row_fails_and_a_gain_is_worse_when_it_is_less() -> None:
    assert [verdicts("accept", "3 passed, 0 failed", {}, status) for status in (0, 1)] == [[], ["FAIL"]]
    output = "{} of the tuned rule's gain (goal 1); 0 rows past their limit"
    gains = [verdicts("moving_tables", output.format(gain), {"gain": 0.6}, 0) for gain in (0.7, 0.6, 0.5)]
    assert gains == [[], ["MISS"], ["FAIL"]]
