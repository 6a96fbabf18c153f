#!/usr/bin/env python3
"""Tunes ECMH's inversions and tables to this CPU, and rewrites impls/ecmh/tuning.cpp.

It times the plugin's probes, then finds the cheapest Itoh-Tsujii addition chain and set of
multi-squaring tables for each field by an A* search. Implementations that this CPU cannot run keep
their entries.
"""

import argparse
import csv
import heapq
import itertools
import math
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
OUTPUT = ROOT / "impls" / "ecmh" / "tuning.cpp"

# A curve on each base field, in the order of FieldId.
CURVES = {127: "gls254", 163: "sect163k1", 193: "sect193r1", 233: "sect233k1", 239: "sect239k1"}
CURVES |= {283: "sect283k1", 409: "sect409k1", 571: "sect571k1"}
TOY_FIELDS = (7, 3)
# Each implementation's choice of block sizes. GFNI has no blocks to choose.
BLOCK_BITS = {"portable": [4, 6, 8], "clmul": [4, 6, 8], "avx512": []}
# Enough for every field. One more would make the search for 570 take many minutes.
MOST_STEPS = 12
PROBE_STEPS = 16
PROBE_SQUARINGS = 8
TABLE_COUNTS = (1, 2, 4, 6)

# Of a step: the member that it adds, and the size of the table that it uses, or 0.
Step = tuple[int, int]


@dataclass(frozen=True)
class Costs:
    multiply: float
    square: float
    look_up: float
    """One multi-squaring, while `tables` tables compete for the cache."""
    tables: int

    def of_step(self, added: int, table: int) -> float:
        uses, squarings = divmod(added, table) if table else (0, added)
        return self.multiply + uses * self.look_up + squarings * self.square


def lower_bounds(target: int, costs: Costs) -> list[float]:
    """The cost from each k on, if a step could add any number up to k and tables were unlimited."""
    bounds = [0.0] * (target + 1)
    for k in range(target - 1, 0, -1):
        bounds[k] = min(
            costs.multiply + min(added * costs.square, costs.look_up) + bounds[k + added]
            for added in range(1, min(k, target - k) + 1)
        )
    return bounds


def table_choices(added: int, tables: frozenset[int], costs: Costs) -> set[int]:
    """The best of what is there already, and new tables that do the step in up to three uses."""
    choices = {min([0, *sorted(tables)], key=lambda table: costs.of_step(added, table))}
    if len(tables) < costs.tables:
        sizes = (added // uses for uses in (1, 2, 3))
        choices.update(size for size in sizes if size * costs.square > costs.look_up)
    return choices


def search(target: int, costs: Costs, limit: float = math.inf) -> tuple[float, list[Step]] | None:
    """The cheapest star chain to `target` that costs under `limit`, and its cost.

    Chains are no longer than the binary method's, or MOST_STEPS. Estimates never exceed the true
    cost, so the first complete chain to leave the queue is the best.
    """
    bounds = lower_bounds(target, costs)
    longest = min(target.bit_length() + target.bit_count() - 2, MOST_STEPS)

    def estimate(last: int, tables: frozenset[int]) -> float:
        if len(tables) < costs.tables:
            return bounds[last]
        per_squaring = min([costs.square, *(costs.look_up / size for size in tables)])
        products = math.ceil(math.log2(target / last))
        return max(bounds[last], products * costs.multiply + (target - last) * per_squaring)

    Node = tuple[float, float, tuple[int, ...], tuple[Step, ...]]
    queue: list[Node] = [(bounds[1], 0.0, (1,), ())]
    seen = set()
    while queue:
        _, cost, members, steps = heapq.heappop(queue)
        last = members[-1]
        if last == target:
            return cost, list(steps)
        tables = frozenset(table for _, table in steps if table)
        usable = tuple(member for member in members if last + member <= target)
        if (state := (last, usable, tables, len(steps))) in seen:
            continue
        seen.add(state)
        for added in usable:
            if (last + added) << (longest - len(steps) - 1) < target:
                continue
            for table in table_choices(added, tables, costs):
                spent = cost + costs.of_step(added, table)
                total = spent + estimate(last + added, (tables | {table}) - {0})
                if total < limit:
                    node = (total, spent, (*members, last + added), (*steps, (added, table)))
                    heapq.heappush(queue, node)
    return None


class Timings:
    """Nanoseconds from the results.csv of the suite below."""

    def __init__(self, path: Path) -> None:
        self._ns = {}
        with path.open(newline="") as file:
            for row in csv.DictReader(file):
                # Interference only ever adds time, so the low end of the interval is the steadiest.
                if best := row["ci_low_ns"] or row["ns"]:
                    params = frozenset(re.findall(r"([a-z-]+)=(\d+)", row["params"]))
                    self._ns[row["scheme"], row["impl"], row["operation"], params] = float(best)

    def covers(self, impl: str) -> bool:
        return any(key[1] == impl for key in self._ns)

    def get(self, m: int, impl: str, operation: str, **params: int) -> float:
        given = frozenset((k.replace("_", "-"), str(v)) for k, v in params.items() if v)
        return self._ns[f"ecmh-{CURVES[m]}", impl, operation, given]


def suite() -> str:
    def benchmark(impl: str, operation: str, params: dict[str, list[int]]) -> str:
        sweeps = ", ".join(f"{name} = {values}" for name, values in params.items() if values)
        return (
            f"[[benchmark]]\nschemes = {[f'ecmh-{curve}' for curve in CURVES.values()]}\n"
            f"impls = '{impl}'\noperations = '{operation}'\nparams = {{{sweeps}}}\n"
        )

    parts = ["[measure]\nrounds = 3\nprecision = 0.02\nmin_samples = 90\nbudget_seconds = 0.3\n"]
    for impl, bits in BLOCK_BITS.items():
        tables = {"step-tables": list(TABLE_COUNTS), "table-bits": bits}
        parts.append(benchmark(impl, "inversion-steps", {}))
        parts.append(benchmark(impl, "inversion-steps", {"step-squarings": [PROBE_SQUARINGS]}))
        parts.append(benchmark(impl, "inversion-steps", tables))
        if bits:
            parts.append(benchmark(impl, "field-qs", {"table-bits": bits}))
    return "\n".join(parts)


def cost_models(timings: Timings, m: int, impl: str) -> Iterator[tuple[int, Costs]]:
    """For each block size and number of tables. The half-trace's table shares the cache too."""

    def step(**params: int) -> float:
        return timings.get(m, impl, "inversion-steps", **params) / PROBE_STEPS

    multiply = step()
    # Noise must not make an operation look free, nor more tables look faster than fewer.
    least = multiply / 20
    square = max((step(step_squarings=PROBE_SQUARINGS) - multiply) / PROBE_SQUARINGS, least)
    for bits in BLOCK_BITS[impl] or [0]:
        raw = [max(step(step_tables=n, table_bits=bits) - multiply, least) for n in TABLE_COUNTS]
        measured = [(count, min(raw[i:])) for i, count in enumerate(TABLE_COUNTS)]
        for (low, low_cost), (high, high_cost) in itertools.pairwise(measured):
            for count in range(low + 1, high + 1):
                look_up = low_cost + (high_cost - low_cost) * (count - low) / (high - low)
                yield bits or 8, Costs(multiply, square, look_up, count - 1)


def entry(m: int, half_trace_bits: int, multi_square_bits: int, steps: list[Step]) -> str:
    chain = ", ".join(f"{{{added}, {table}}}" for added, table in steps)
    return f"    // {m}\n    {{{half_trace_bits}, {multi_square_bits}, {{{chain}}}}},\n"


def tune(timings: Timings, impl: str) -> str:
    text = f"const Tunings {impl}_tunings = {{\n"
    for m in CURVES:
        best, best_bits = math.inf, 0
        best_steps: list[Step] = []
        # For each number of tables, only the block size that is quickest then can win.
        slowest_first = sorted(cost_models(timings, m, impl), key=lambda model: -model[1].look_up)
        models = {costs.tables: (bits, costs) for bits, costs in slowest_first}
        # Many tables are quickest to search, and give the other searches a tight limit.
        for _, (bits, costs) in sorted(models.items(), reverse=True):
            if found := search(m - 1, costs, best):
                (best, best_steps), best_bits = found, bits
        solves = {b: timings.get(m, impl, "field-qs", table_bits=b) for b in BLOCK_BITS[impl]}
        text += entry(m, min(solves, key=solves.__getitem__, default=8), best_bits, best_steps)
        print(f"{impl}, m = {m}: {best:.0f} ns by the model", file=sys.stderr)
    for m in TOY_FIELDS:
        # Tables look cheap here, so that the tests on toy curves use them.
        toy = search(m - 1, Costs(multiply=1, square=1, look_up=1, tables=1))
        assert toy
        text += entry(m, 8, 8, toy[1])
    return text + "};\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--results", type=Path, help="a results.csv to use instead of measuring")
    parser.add_argument("--print-suite", action="store_true", help="print what it would measure")
    parser.add_argument(
        "--msetbench", default=shlex.quote(str(ROOT / "scripts" / "msetbench")), help="the command"
    )
    parser.add_argument("--output", type=Path, default=OUTPUT, help="where to write the source")
    options = parser.parse_args()
    if options.print_suite:
        print(suite(), end="")
        return

    with tempfile.TemporaryDirectory() as folder:
        results = options.results or Path(folder, "run", "results.csv")
        if not options.results:
            plan = Path(folder, "costs.toml")
            plan.write_text(suite())
            run = ["run", str(plan), "--no-report", "--out", str(results.parent)]
            command = [*shlex.split(options.msetbench), *run]
            if subprocess.run(command, stdout=subprocess.DEVNULL).returncode != 0:
                sys.exit("ecmh_chains.py: the measurements failed")
        try:
            timings = Timings(results)
            tuned = {impl: tune(timings, impl) for impl in BLOCK_BITS if timings.covers(impl)}
        except (OSError, KeyError) as error:
            sys.exit(f"ecmh_chains.py: {results} is not a whole run of its suite: {error}")
    if not tuned:
        sys.exit(f"ecmh_chains.py: {results} has no timings of ECMH's probes")

    source = OUTPUT.read_text()
    for impl, text in tuned.items():
        source = re.sub(rf"const Tunings {impl}_tunings = .*?\n}};\n", text, source, flags=re.S)
    options.output.write_text(source)


if __name__ == "__main__":
    main()
