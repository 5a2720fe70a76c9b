#!/usr/bin/env python3
"""Times the loading of a large table beside polars, on one thread, and exits with 1 if it misses a target.

    pip install numpy polars
    cargo build --release --package sidelong
    python3 benches/python/tables.py [BINARY]

Times are processor times, and each side's best turn counts. Ours is that of a whole command, which also takes the
file's checksum, plays `stay` once and writes its results. That of polars is of `read_csv` alone.
The table's memory is the command's peak, less its peak on a table of one row. This needs GNU time.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROUNDS, ACTIONS, TURNS = 200_000, 100, 5

WRITE = f"""
import sys, numpy, polars
losses = numpy.random.default_rng(0).random(({ROUNDS}, {ACTIONS}))
polars.DataFrame(losses.round(int(sys.argv[2]))).write_csv(sys.argv[1])
"""
READ = """
import sys, time, polars
began = time.process_time()
polars.read_csv(sys.argv[1])
print(time.process_time() - began)
"""


def python(script: str, *arguments: str) -> str:
    """What a script prints, with polars on one thread."""
    environment = {**os.environ, "POLARS_MAX_THREADS": "1"}
    return subprocess.check_output([sys.executable, "-c", script, *arguments], env=environment, text=True)


def ours(binary: str, table: str) -> tuple[float, int]:
    """The command's seconds, and its peak resident bytes."""
    flags = ["--learner", "stay", "--repeats", "1", "--threads", "1", "--overwrite", "--out", f"{table}.out"]
    command = ["time", "--format", "%U %S %M", binary, "run", "--losses", table, *flags]
    user, system, kibibytes = subprocess.run(command, check=True, capture_output=True, text=True).stderr.split()[-3:]
    return float(user) + float(system), int(kibibytes) * 1024


def main() -> int:
    """Prints a line for short numbers, and one for long."""
    binary = sys.argv[1] if len(sys.argv) > 1 else str(Path(__file__).parents[2] / "target/release/sidelong")
    missed = False
    for digits in 4, 17:
        with tempfile.TemporaryDirectory() as folder:
            python(WRITE, table := str(Path(folder, "losses.csv")), str(digits))
            turns = [(*ours(binary, table), float(python(READ, table))) for _ in range(TURNS)]
            Path(table).write_text("0.5,0.25\n")
            bare = ours(binary, table)[1]
        our, peak, their = (min(column) for column in zip(*turns, strict=True))
        memory, whole = ((peak - less) / (8 * ROUNDS * ACTIONS) for less in (bare, 0))
        is_met = our <= their and memory <= 1.1
        speed = f"{our:.2f} s against {their:.2f} for polars: {their / our:.2f} times as fast (target 1)"
        size = f"{memory:.2f} times its numbers' memory (target 1.1), or {whole:.2f} with the program"
        print("met   " if is_met else "MISSED", f"{digits} decimals: {speed}, in {size}", flush=True)
        missed |= not is_met
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
