"""Which rounds count when another thread shares the core, on a made-up runner."""

import itertools
from dataclasses import asdict, replace

import pytest

from msetbench import measuring, plan, results, suite
from msetbench.outcome import Core, Outcome
from msetbench.rounds import Round
from support.runs import loaded_catalog

ALONE = Round(100, 100, 300, 100, 100, 8, 1, "counter", 0, 0, "", issue_rate=6)
SHARED = replace(ALONE, ns=180, low_ns=180, high_ns=180, issue_rate=3)


@pytest.fixture
def measure(monkeypatch):
    loaded = suite.load("quick")
    case = plan.plan(loaded, loaded_catalog(), plan.Filters(), ad_hoc=False)[0]

    def run(rounds, make_up_seconds, **changes):
        supply = iter(rounds)
        monkeypatch.setattr(measuring.time, "sleep", run.pauses.append)
        monkeypatch.setattr(
            measuring.native, "events", lambda *_: [{"event": "measured"} | asdict(next(supply))]
        )
        outcome = Outcome(replace(case, **changes), core=Core())
        schedule = measuring.Schedule([outcome], loaded.contents.measure, [0])
        schedule.run_rounds(lambda _: None)
        schedule.make_up(make_up_seconds, lambda _: None)
        return results.row(outcome), len(outcome.rounds)

    run.pauses = []
    return run


def test_a_few_shared_rounds_are_left_out(measure):
    row, taken = measure([SHARED] * 4 + [ALONE] * 8, 60)
    assert (row["ci_high_ns"], row["rounds"], row["status"], taken) == (100, 8, "ok", 12)


def test_the_rounds_of_a_short_run_are_spread_out(measure, monkeypatch):
    monkeypatch.setattr(measuring.time, "monotonic", lambda: sum(measure.pauses))
    measure([ALONE] * 12, 60)
    assert measure.pauses == [0] + [1] * 11


def test_many_are_made_up_for(measure):
    row, taken = measure([ALONE] * 2 + [SHARED] * 13 + [ALONE] * 99, 60)
    assert (row["ci_high_ns"], row["rounds"], row["status"], taken) == (100, 8, "ok", 21)


def test_without_time_for_that_the_row_says_so(measure):
    row, _ = measure(itertools.chain([ALONE] * 5, itertools.repeat(SHARED)), 0.01)
    assert (row["ns"], row["ci_high_ns"], row["status"]) == (100, 180, "unconverged")
    assert row["reason"] == "another thread shared the core in 3 of 8 rounds"


def test_a_slow_round_on_a_free_core_stays_in(measure):
    row, _ = measure([replace(SHARED, issue_rate=6)] * 4 + [ALONE] * 8, 60)
    assert (row["ci_high_ns"], row["rounds"]) == (180, 12)


def test_a_cases_own_threads_are_no_disturbance(measure):
    row, taken = measure([ALONE] + [SHARED] * 11, 60, threads=2)
    assert (row["ns"], row["status"], taken) == (180, "ok", 12)
