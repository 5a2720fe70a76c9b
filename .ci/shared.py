"""Runs every check in ../shared, two at a time, and holds their misses against known-misses.tsv.

usage: python .ci/shared.py PATH_TO_SIDELONG [CHECK ...], with a Python that has the package and its `checks` group.

A row that misses its target fails, unless it is listed. A listed row prints as a miss, and fails if it gets worse.
"""

import csv
import re
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
SHARED = HERE.parents[1] / "shared"


@dataclass(frozen=True)
class Miss:
    """A row whose figure is on the wrong side of its target."""

    row: str
    figure: float
    target: float


@dataclass(frozen=True)
class Check:
    """A command, what reads the misses from its output, and the share by which its figures can wander."""

    command: list[str | Path]
    read: Callable[[str], list[Miss]] = lambda output: []
    wander: float = 0


def counted(rows: list[tuple[str, ...]], pattern: str, output: str) -> list[Miss]:
    """The rows that missed, which must be as many as the check's last line says."""
    if re.findall(pattern, output) != [str(len(rows))]:
        raise ValueError("the check did not finish, or its output was not understood")
    return [Miss(row.strip(), float(figure), float(target)) for row, figure, target in rows]


def accept(output: str) -> list[Miss]:
    """It prints only the rows that miss."""
    return counted(re.findall(r"(.+) is (\S+), expected \S+ (\S+)", output), r"passed, (\d+) failed", output)


def real_tables(output: str) -> list[Miss]:
    """A table may have 1.5 times its reference plus 10, and their geometric mean 1.1 times."""
    rows = re.findall(r"(?m)^(\S+) +(\S+) +reference +(\S+)", output)
    limits = [(table, figure, 1.5 * float(reference) + 10) for table, figure, reference in rows]
    misses = counted([row for row in limits if float(row[1]) > row[2]], r"(\d+) tables past", output)
    mean = float(re.findall(r"(\S+) of the reference", output)[0])
    return misses + [Miss("geometric mean", mean, 1.1)] * (not mean <= 1.1)


def moving_tables(output: str) -> list[Miss]:
    """Beside each row's limit, the tables that move should give 0.7 of the tuned rule's gain."""
    misses = counted(re.findall(r"(.+?) +(\S+) +limit +(\S+).*PAST", output), r"(\d+) rows past", output)
    gain = float(re.findall(r"(\S+) of the tuned rule's gain", output)[0])
    return misses + [Miss("gain", gain, 0.7)] * (not gain >= 0.7)


def traffic(output: str) -> list[Miss]:
    """A story may have 1.25 times the best known score, plus 0.5."""
    rows = re.findall(r"(\S+) +(\S+) +rival +(\S+) +before +(\S+) +PAST", output)
    limits = [(story, figure, 1.25 * min(map(float, known)) + 0.5) for story, figure, *known in rows]
    return counted(limits, r"(\d+) of \d+ stories past", output)


def checks(binary: str) -> dict[str, Check]:
    """Every check, the longest first."""
    python = [sys.executable, "-B"]
    expected = (row for table in sorted(SHARED.glob("experiments/expected*.tsv")) for row in rows_of(table))
    experiments = dict.fromkeys(row["experiment"] for row in expected)
    pytest = [*python, "-m", "pytest", "--quiet", "-p", "no:cacheprovider"]
    return {
        # numpy draws its worlds, with bits that depend on the processor. The other figures are exact.
        "traffic": Check([*python, SHARED / "traffic"], traffic, wander=0.1),
        "accept": Check([*python, SHARED / "accept", binary, *experiments], accept),
        "moving-tables": Check([*python, SHARED / "moving-tables", binary], moving_tables),
        "real-tables": Check([*python, SHARED / "real-tables", binary], real_tables),
        **{path.stem: Check([*pytest, path]) for path in sorted(SHARED.glob("cases/test_*.py"))},
        "inputs": Check([*python, SHARED / "inputs/check", binary]),
    }


def rows_of(table: Path) -> list[dict[str, str]]:
    """The rows of a file with tabs between its columns."""
    return list(csv.DictReader(table.read_text().splitlines(), delimiter="\t"))


def judge(check: Check, status: int, output: str, known: dict[str, float]) -> list[str]:
    """A line for each miss and each fault. One that fails the check starts with FAIL."""
    try:
        misses = check.read(output)
    except ValueError as error:
        return [f"FAIL: {error}"]
    lines = [f"FAIL: its exit status is {status}"] if status and not misses else []
    for miss in misses:
        said = f"{miss.row} is {miss.figure:g}, and its target is {miss.target:g}"
        if (listed := known.get(miss.row)) is None:
            lines.append(f"FAIL: {said}")
        elif abs(miss.figure - miss.target) <= abs(listed - miss.target) + check.wander * abs(listed):
            lines.append(f"MISS (known): {said}")
        else:
            lines.append(f"FAIL: {said}. That is worse than the listed {listed:g}")
    met = known.keys() - {miss.row for miss in misses}
    return lines + [f"{row} does not miss: take it off the list" for row in sorted(met)]


def main(binary: str, *names: str) -> int:
    """Runs the checks that are named, or all of them, and gives the exit status."""
    every, listed = checks(binary), rows_of(HERE / "known-misses.tsv")
    if unknown := {*names, *(row["check"] for row in listed)} - every.keys():
        sys.exit(f"there is no check {', '.join(unknown)}; the checks are {', '.join(every)}")

    def run(name: str) -> list[str]:
        began = time.monotonic()
        done = subprocess.run(every[name].command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        print(f"== {name}, in {time.monotonic() - began:.0f} s\n{done.stdout}", flush=True)
        known = {row["row"]: float(row["figure"]) for row in listed if row["check"] == name}
        return judge(every[name], done.returncode, done.stdout, known)

    with ThreadPoolExecutor(2) as pool:
        verdicts = dict(zip(names or every, pool.map(run, names or every), strict=True))
    for name, lines in verdicts.items():
        print(*(f"{name}: {line}" for line in lines or ["pass"]), sep="\n")
    return int(any(line.startswith("FAIL") for lines in verdicts.values() for line in lines))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if sys.argv[1:] else __doc__)
