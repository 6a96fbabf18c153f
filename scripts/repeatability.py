"""Shows how often `compare` calls equal runs different, and that it catches a 20% slowdown.

Usage: PYTHONPATH=harness:report .venv/bin/python scripts/repeatability.py FOLDER
"""

import argparse
import json
import subprocess
import sys
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def msetbench(*arguments: object) -> str:
    command = [sys.executable, "-m", "msetbench", *map(str, arguments), "--no-report"]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def measured(out: Path, *options: object) -> Path:
    if not out.exists():
        msetbench("run", *options, "--out", out)
    return out


def verdicts(a: Path, b: Path, scheme: str = "") -> str:
    (found,) = json.loads(msetbench("compare", a, b, "--json"))
    cases = [each for each in found["cases"] if each["case_id"].startswith(scheme)]
    counts = {unit: dict(Counter(e[unit]["verdict"] for e in cases)) for unit in ("time", "cycles")}
    return "; ".join([f"{len(cases)} cases: {counts}", *found["not_comparable"]])


def toy_run(folder: Path, passes: int) -> Path:
    plugin = folder / f"toy-{passes}.so"
    source, headers = ROOT / "tests" / "plugins" / "toy.c", ROOT / "harness" / "include"
    flags = ["-O2", "-shared", "-fPIC", f"-DPASSES={passes}", f"-I{headers}"]
    subprocess.run(["cc", *flags, source, "-o", plugin], check=True)
    case = ["--plugin", plugin, "--scheme", "toy", "--operation", "add-batch"]
    return measured(folder / f"toy-{passes}", *case)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the runs; those already there are used")
    parser.add_argument("--pairs", type=int, default=5)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    for pair in range(1, options.pairs + 1):
        runs = (measured(options.folder / f"{pair}{side}", "quick") for side in "ab")
        print(f"pair {pair}: {verdicts(next(runs), next(runs))}", flush=True)
    slowed = verdicts(toy_run(options.folder, 5), toy_run(options.folder, 6), "toy/")
    print(f"20% more work: {slowed}")


if __name__ == "__main__":
    main()
