"""Times `digest` against sorting, and the Python API against the harness's own figure.

Usage: PYTHONPATH=harness:report .venv/bin/python scripts/library_speed.py [digest|python]

Each figure is the median of several turns, in which the entrants alternate.
"""

import argparse
import csv
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from msetbench import MultisetHash

SCHEME = "ecmh-gls254"
MSETBENCH = [sys.executable, "-m", "msetbench"]


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def compare(entrants: dict[str, Callable[[], float]], turns: int, unit: str) -> None:
    """Prints each entrant's cost, and its ratio to the first's in the same turn."""
    costs = [[measure() for measure in entrants.values()] for _ in range(turns)]
    for i, name in enumerate(entrants):
        ratios = [turn[i] / turn[0] for turn in costs]
        print(
            f"{name:<32}{statistics.median(turn[i] for turn in costs):9.2f} {unit}"
            f"  ratio {statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"
        )


def digest_against_sort(folder: Path, lines: int, turns: int) -> None:
    rows = folder / "rows.txt"
    with rows.open("w") as file:
        for _ in range(lines // 1000):
            file.write(os.urandom(20_000).hex("\n", 20) + "\n")
    peak = folder / "peak"
    digest = shlex.join([*MSETBENCH, "digest", "--scheme", SCHEME, str(rows)])

    def shell(command: str) -> Callable[[], float]:
        return lambda: seconds(lambda: subprocess.check_output(command, shell=True))

    entrants = {
        "digest": shell(digest),
        "digest --threads 1": shell(f"{digest} --threads 1"),
        "LC_ALL=C sort | sha256sum": shell(f"LC_ALL=C sort {shlex.quote(str(rows))} | sha256sum"),
    }
    compare(entrants, turns, "s")
    # GNU time, because a child of this process would inherit its high-water mark.
    shell(f"/usr/bin/time -f %M -o {shlex.quote(str(peak))} {digest}")()
    print(f"digest's peak memory: {int(peak.read_text()) * 1024 / 1e6:.0f} MB")


def python_against_native(folder: Path, turns: int) -> None:
    cpu = max(os.sched_getaffinity(0))
    os.sched_setaffinity(0, {cpu})
    table = np.random.default_rng(1).integers(0, 256, (100_000, 32), np.uint8)
    items = [row.tobytes() for row in table]
    state = MultisetHash(SCHEME)

    def native() -> float:
        out = Path(tempfile.mkdtemp(dir=folder))
        case = ["--scheme", SCHEME, "--operation", "add-batch", "--impl", "default"]
        method = ["--rounds", "1", "--budget", "0.2", "--no-report", "--out", str(out)]
        subprocess.run([*MSETBENCH, "run", *case, *method], capture_output=True, check=True)
        with (out / "results.csv").open() as file:
            return next(float(row["ns"]) for row in csv.DictReader(file) if row["scheme"] == SCHEME)

    def singly() -> None:
        for item in items:
            state.add(item)

    def per_element(work: Callable[[], object]) -> Callable[[], float]:
        return lambda: statistics.median(seconds(work) for _ in range(5)) * 1e9 / len(items)

    entrants = {
        "add-batch in the harness": native,
        "add_many(buffer)": per_element(lambda: state.add_many(table)),
        "add_many(list)": per_element(lambda: state.add_many(items)),
        "add(element) in a loop": per_element(singly),
    }
    compare(entrants, turns, "ns")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=["digest", "python"])
    parser.add_argument("--lines", type=int, default=10**7)
    parser.add_argument("--turns", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if options.part != "python":
            digest_against_sort(Path(folder), options.lines, options.turns)
        if options.part != "digest":
            python_against_native(Path(folder), options.turns)


if __name__ == "__main__":
    main()
