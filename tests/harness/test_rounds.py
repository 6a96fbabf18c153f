import random

from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom

from msetbench.rounds import Round, combine, interval_rank


def made_up(ns, spread=0.0, samples=100):
    return Round(ns, 2 * ns, 3 * ns, ns - spread, ns + spread, samples, 1, "estimated", 0, 0, "")


def test_ranks_match_scipy():
    for count in range(1, 300):
        assert interval_rank(count) == binom.ppf(0.005, count, 0.5)


def test_the_interval_covers_the_spread_between_rounds():
    estimate = combine([made_up(ns, 0.1) for ns in (100, 145, 101, 102, 99, 100, 103, 101)])
    assert (estimate.ns, estimate.ticks, estimate.cycles) == (101, 202, 303)
    assert (estimate.ci_low_ns, estimate.ci_high_ns, estimate.samples) == (98.9, 145.1, 800)


def test_with_twelve_rounds_one_outlier_on_each_side_is_left_out():
    estimate = combine([made_up(ns) for ns in (1, *range(100, 110), 900)])
    assert (estimate.ci_low_ns, estimate.ci_high_ns) == (100, 109)


def test_no_interval_below_eight_samples():
    assert combine([made_up(5, samples=1)] * 7).ci_low_ns is None
    assert combine([made_up(5, samples=1)] * 8).ci_low_ns == 5


def test_eight_rounds_cover_the_true_median_99_times_in_100():
    rng = random.Random(1)
    estimates = [
        combine([made_up(rng.lognormvariate(0, 1)) for _ in range(8)]) for _ in range(5000)
    ]
    assert 20 < sum(not each.ci_low_ns < 1 < each.ci_high_ns for each in estimates) < 55


@given(st.lists(st.tuples(st.floats(1, 1e9), st.floats(0, 1)), min_size=1, max_size=40))
def test_the_interval_holds_the_figure(rounds):
    estimate = combine([made_up(*each) for each in rounds])
    assert estimate.ci_low_ns <= estimate.ns <= estimate.ci_high_ns
