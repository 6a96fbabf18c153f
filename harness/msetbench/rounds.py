"""Combines the rounds of a case into one figure with one interval."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import median
from typing import Any, get_type_hints

LEAST_SAMPLES_FOR_INTERVAL = 8
LEAST_ROUNDS_FOR_INTERVAL = 8


@dataclass(frozen=True)
class Round:
    """One process's statistic, for one element or call."""

    ns: float
    ticks: float
    cycles: float
    low_ns: float
    high_ns: float
    samples: int
    units_per_sample: int
    cycles_source: str
    mapped_bytes: int
    huge_bytes: int
    shortfall: str
    issue_rate: float = 0
    """Idle instructions a cycle during the round. It drops while the core is shared."""

    @classmethod
    def from_json(cls, given: Mapping[str, Any]) -> "Round":
        """Google Benchmark's counters are all floats, so counts are made whole again."""
        return cls(**{name: kind(given[name]) for name, kind in get_type_hints(cls).items()})


@dataclass(frozen=True)
class Estimate:
    ns: float
    ticks: float
    cycles: float
    ci_low_ns: float | None
    ci_high_ns: float | None
    samples: int


def interval_rank(count: int) -> int:
    """The largest k whose k-th least and k-th greatest value enclose the median at 99%, or 0."""
    rank, ways = 0, 1
    while 200 * ways <= 2**count:
        rank += 1
        ways += math.comb(count, rank)
    return rank


def combine(rounds: Sequence[Round]) -> Estimate:
    """The median of the rounds' figures.

    Samples within a process share its memory layout and its moment, so rounds are the independent
    observations. The interval is the distribution-free one over rounds, taken on the ends of their
    own intervals so that it also covers the doubt within each. Under eight rounds no such interval
    reaches 99%, and it spans them all.
    """
    samples = sum(each.samples for each in rounds)
    rank = max(interval_rank(len(rounds)), 1)
    enough = samples >= LEAST_SAMPLES_FOR_INTERVAL
    return Estimate(
        ns=median(each.ns for each in rounds),
        ticks=median(each.ticks for each in rounds),
        cycles=median(each.cycles for each in rounds),
        ci_low_ns=max(sorted(each.low_ns for each in rounds)[rank - 1], 0) if enough else None,
        ci_high_ns=sorted(each.high_ns for each in rounds)[-rank] if enough else None,
        samples=samples,
    )
