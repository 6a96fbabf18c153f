import json
import random

import pytest
from scipy import stats

from msetbench_report import ratios
from msetbench_report.comparison import Comparison, verdict
from support.cli import ENVIRONMENT, msetbench, refusal
from support.native import ROOT
from support.runs import loaded_catalog, made_up


@pytest.mark.parametrize(("m", "n"), [(4, 4), (5, 5), (8, 12), (12, 12), (3, 30), (60, 60)])
def test_the_rank_is_where_mann_and_whitneys_test_turns(m, n):
    def p_value(u):
        """Of samples in which just u pairs are out of order."""
        full, rest = divmod(u, n)
        first = [n] * full + [rest - 0.5] + [-1] * (m - full - 1)
        first = [each + i * 1e-6 for i, each in enumerate(first)]
        method = "exact" if m * n <= ratios.MOST_EXACT_PAIRS else "asymptotic"
        return stats.mannwhitneyu(first, range(n), alternative="less", method=method).pvalue

    rank = ratios.interval_rank(m, n)
    assert rank == 0 or p_value(rank - 1) <= 0.005
    assert p_value(rank + (m * n > ratios.MOST_EXACT_PAIRS)) > 0.005


def test_the_interval_covers_the_true_ratio_under_lopsided_noise():
    rng = random.Random(1)

    def rounds(cost):
        return [cost * (1 + rng.expovariate(20)) * rng.choice([1, 1, 1, 1.8]) for _ in range(12)]

    intervals = [ratios.shift(rounds(100), rounds(120)).bounds for _ in range(1000)]
    assert 980 <= sum(low <= 1.2 <= high for low, high in intervals) < 1000


@pytest.mark.parametrize(
    ("factor", "noise", "word"),
    [
        (1, 0.01, "same"),
        (1.03, 0.001, "same"),
        (1.2, 0.05, "slower"),
        (0.8, 0.05, "faster"),
        (1.06, 0.3, "unclear"),
    ],
)
def test_a_change_needs_its_whole_interval_beyond_the_effect(factor, noise, word):
    rng = random.Random(2)
    before, after = (
        [f * rng.uniform(1 - noise, 1 + noise) for _ in range(12)] for f in (1, factor)
    )
    assert verdict(ratios.shift(before, after), 0.05) == word


@pytest.fixture
def runs(tmp_path):
    made_up(tmp_path / "a", "quick", lambda _: 100)
    made_up(tmp_path / "same", "quick", lambda _: 100)
    made_up(tmp_path / "slow", "quick", lambda c: 120 if c.impl.scheme == "muhash-3072" else 100)
    return tmp_path


def test_only_a_sure_regression_fails(runs):
    options = ["--no-report", "--json", "--fail-above"]
    msetbench("compare", runs / "a", runs / "same", *options, 0.5)
    msetbench("compare", runs / "slow", runs / "a", *options, 5)
    msetbench("compare", runs / "a", runs / "slow", *options, 25)
    done = msetbench("compare", runs / "a", runs / "same", runs / "slow", *options, 10, status=1)
    same, slow = json.loads(done.stdout)
    assert {each["time"]["verdict"] for each in same["cases"]} == {"same"}
    for each in slow["cases"]:
        wanted = "slower" if each["case_id"].startswith("muhash-3072/") else "same"
        assert each["time"]["verdict"] == each["cycles"]["verdict"] == wanted
    family = next(each for each in slow["families"] if each["family"] == "muhash")
    assert family["time"]["low"] < 1.2 < family["time"]["high"] < 1.23
    assert "muhash-3072" in done.stderr


def test_no_regression_hides_behind_missing_rounds_or_shards(runs):
    options = ["--no-report", "--fail-above", 10]
    made_up(runs / "crawls", "quick", lambda _: 100_000, rounds=2)
    msetbench("compare", runs / "a", runs / "crawls", *options, status=1)
    made_up(
        runs / "part", "deployed", lambda _: 100, edit=lambda c: c["suite"].update(shard=[1, 2])
    )
    assert "lacks shards" in refusal("compare", runs / "a", runs / "part", *options)
    msetbench("compare", runs / "part", runs / "part", *options)


def test_a_case_that_now_fails_is_a_regression(runs):
    made_up(runs / "b", "quick", lambda case: None if case.impl.scheme == "adhash-4096" else 100)
    done = msetbench("compare", runs / "a", runs / "b", "--no-report", "--fail-above", 5, status=1)
    assert "now fails" in done.stderr


def test_another_cpu_is_compared_at_its_own_best_and_in_cycles(runs):
    def another(context):
        context["machine"]["cpu"] = "<b>Other</b>"
        context["method"]["fence"] = "cpuid"
        context["schemes"]["adhash-4096"]["impls"] = ["portable"]

    made_up(runs / "b", "quick", lambda c: 300 if c.impl.name == "portable" else 100, edit=another)
    done = msetbench("compare", runs / "a", runs / "b", "--out", runs / "out")
    assert "not comparable: the runs differ in their fences" in done.stderr
    assert "<b>Other</b>" in done.stdout.partition("Differences between the machines")[2]
    page = (runs / "out" / "report.html").read_text()
    assert "<b>Other" not in page
    assert page.count("<img") == 2
    assert (runs / "out" / "tables" / "cases.csv").exists()
    if loaded_catalog().schemes["adhash-4096"].default.name != "portable":
        best = next(line for line in done.stdout.splitlines() if "→ portable · add " in line)
        assert "slower" in best


def test_a_run_that_never_had_the_core_alone_is_flagged(tmp_path):
    a, b = (
        made_up(
            tmp_path / str(r),
            "quick",
            lambda _: 1,
            edit=lambda c, r=r: c["timer"].update(issue_rate=r),
        )
        for r in (6, 3)
    )
    assert Comparison(a, a, 0.05).problems == []
    assert Comparison(a, b, 0.05).problems == ["another thread shared the core all through run B"]


def test_tables_print_in_an_ascii_locale(runs):
    plain = ENVIRONMENT | {"PYTHONIOENCODING": "ascii"}
    assert "1.00 ?" in msetbench("compare", runs / "a", runs / "a", "--no-report", env=plain).stdout


def test_the_first_format_compares():
    stored = ROOT / "tests" / "fixtures" / "results-v1"
    (found,) = json.loads(msetbench("compare", stored, stored, "--json", "--no-report").stdout)
    assert {each["time"]["ratio"] for each in found["cases"]} == {1}


def test_what_cannot_be_compared_is_refused(runs):
    made_up(runs / "thin", "quick", lambda _: 150, rounds=1)
    assert "no case has rounds enough" in refusal(
        "compare", runs / "a", runs / "thin", "--fail-above", 5
    )
    assert "at least one other" in refusal("compare", runs / "a")
    assert "takes a number" in refusal("compare", runs / "a", runs / "a", "--effect", "inf")
    assert "leakage" in refusal("compare", runs / "a", ROOT / "tests" / "fixtures" / "leakage-v1")
    path = runs / "same" / "results.json"
    path.write_text(path.read_text().replace('"cycles": 3', '"cycles": -3', 1))
    assert "is damaged" in refusal("compare", runs / "a", runs / "same")
