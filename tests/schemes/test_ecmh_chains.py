"""scripts/ecmh_chains.py, on made-up costs."""

import csv
import itertools
import re
import runpy
import subprocess
import sys
import tomllib

import pytest

from msetbench.suite import Contents
from support.native import ROOT

SCRIPT = ROOT / "scripts" / "ecmh_chains.py"
CHAINS = runpy.run_path(str(SCRIPT))
Costs, search = CHAINS["Costs"], CHAINS["search"]


def star_chains(target, steps_left, members=(1,)):
    if members[-1] == target:
        yield [b - a for a, b in itertools.pairwise(members)]
    elif members[-1] < target and steps_left:
        for added in members:
            yield from star_chains(target, steps_left - 1, (*members, members[-1] + added))


def brute_force(target, costs):
    """Every star chain, with every set of tables of any size."""
    return min(
        sum(min(costs.of_step(added, table) for table in (0, *tables)) for added in chain)
        for chain in star_chains(target, target.bit_length() + target.bit_count() - 2)
        for tables in itertools.combinations(range(1, target // 2 + 1), costs.tables)
    )


def assert_reaches(target, steps):
    members = [1]
    for added, table in steps:
        assert added in members
        assert table <= added
        members.append(members[-1] + added)
    assert members[-1] == target


@pytest.mark.parametrize("target", [15, 22, 30])
@pytest.mark.parametrize("costs", [(3, 1, 2.5, 0), (3, 1, 2.5, 1), (1, 1, 3, 2), (9, 1, 1.5, 2)])
def test_the_search_finds_the_cheapest_chain(target, costs):
    costs = Costs(*costs)
    cost, steps = search(target, costs)
    assert_reaches(target, steps)
    assert len({table for _, table in steps} - {0}) <= costs.tables
    assert cost == sum(costs.of_step(*step) for step in steps) == brute_force(target, costs)
    assert search(target, costs, limit=cost) is None


def entries(source):
    for m, line in re.findall(r"// (\d+)\n(.*)", source):
        yield int(m), [(int(a), int(t)) for a, t in re.findall(r"\{(\d+), (\d+)\}", line)]


def test_the_shipped_chains_are_valid():
    found = list(entries((ROOT / "impls" / "ecmh" / "tuning.cpp").read_text()))
    assert [m for m, _ in found] == [*CHAINS["CURVES"], *CHAINS["TOY_FIELDS"]] * 3
    for m, steps in found:
        assert_reaches(m - 1, steps)


def run(*arguments):
    return subprocess.run([sys.executable, SCRIPT, *arguments], capture_output=True, text=True)


def test_its_suite_is_valid():
    assert Contents.model_validate(tomllib.loads(run("--print-suite").stdout)).benchmark


@pytest.mark.slow
def test_it_rewrites_only_what_was_measured(tmp_path):
    results, output = tmp_path / "results.csv", tmp_path / "tuning.cpp"
    with results.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["scheme", "impl", "operation", "params", "ns", "ci_low_ns"])
        steps = {"": 160, "step-squarings=8": 800} | {f"step-tables={n}": 480 for n in (1, 2, 4, 6)}
        for name, (params, ns) in itertools.product(CHAINS["CURVES"].values(), steps.items()):
            writer.writerow([f"ecmh-{name}", "avx512", "inversion-steps", params, ns, ""])
    assert run("--results", results, "--output", output).returncode == 0

    before, after = (ROOT / "impls/ecmh/tuning.cpp").read_text(), output.read_text()
    assert before != after
    assert before.split("avx512_tunings")[0] == after.split("avx512_tunings")[0]
    for m, chain in entries(after):
        assert_reaches(m - 1, chain)


@pytest.mark.parametrize("text", [None, "", "scheme,ns\nx,1\n"])
def test_other_results_are_refused(tmp_path, text):
    if text is not None:
        (tmp_path / "results.csv").write_text(text)
    done = run("--results", tmp_path / "results.csv", "--output", tmp_path / "tuning.cpp")
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert not (tmp_path / "tuning.cpp").exists()
