"""The ratio of two cases' costs, from their rounds."""

import functools
import math
from collections.abc import Sequence
from statistics import geometric_mean, median

from msetbench_report.cells import Cell

TAIL = 0.005
NORMAL_QUANTILE = 2.5758293
MOST_EXACT_PAIRS = 2500


@functools.cache
def interval_rank(m: int, n: int) -> int:
    """The largest k whose k-th least and greatest of all m n pairwise differences enclose the true
    shift at 99%, or 0. It is a quantile of Mann and Whitney's U."""
    if m * n > MOST_EXACT_PAIRS:
        return math.floor(m * n / 2 - NORMAL_QUANTILE * math.sqrt(m * n * (m + n + 1) / 12))
    # The orderings with each U are the coefficients of a Gaussian binomial coefficient.
    ways = [1] + [0] * (m * n)
    for i in range(1, m + 1):
        for u in range(m * n, n + i - 1, -1):
            ways[u] -= ways[u - n - i]
        for u in range(i, m * n + 1):
            ways[u] += ways[u - i]
    allowed, rank = TAIL * math.comb(m + n, m), 0
    while (allowed := allowed - ways[rank]) >= 0:
        rank += 1
    return rank


def shift(before: Sequence[float], after: Sequence[float]) -> Cell:
    """Hodges and Lehmann's estimate: the median ratio over all pairs of rounds.

    Rounds are the independent observations, and no distribution is assumed for them. Under five
    on each side there is no 99% interval.
    """
    ratios = sorted(b / a for a in before for b in after)
    if (rank := interval_rank(len(before), len(after))) == 0:
        return Cell(median(ratios), "ratio", note="too few rounds")
    return Cell(median(ratios), "ratio", (ratios[rank - 1], ratios[-rank]))


def typical(ratios: Sequence[Cell]) -> Cell:
    """The geometric mean. Its bounds hold even if the cases' errors all point one way."""
    value = geometric_mean(each.value or 1 for each in ratios)
    bounds = [each.bounds for each in ratios if each.bounds]
    if len(bounds) < len(ratios):
        return Cell(value, "ratio", note="too few rounds")
    low, high = (geometric_mean(ends) for ends in zip(*bounds, strict=True))
    return Cell(value, "ratio", (low, high))
