"""Carries a measured figure over to another element size or set size."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations

from msetbench_report import Json

LAWS: dict[str, Callable[[int], float]] = {
    "constant": lambda _: 1,
    "log n": lambda n: math.log2(n + 1),
    "n": float,
    "n log n": lambda n: n * math.log2(n + 1),
}


@dataclass(frozen=True)
class Scaled:
    row: Json
    factor: float
    basis: str
    """Empty if the row has the sizes that were asked for."""
    known: bool
    """False if a size differs, and the rows do not show what that does."""


def _distance(a: int, b: int) -> float:
    return abs(math.log((a + 1) / (b + 1)))


def _pairs(rows: Sequence[Json], varied: str, fixed: str) -> list[tuple[Json, Json]]:
    ordered = sorted(rows, key=lambda row: row[varied])
    return [
        (a, b)
        for a, b in combinations(ordered, 2)
        if a[fixed] == b[fixed] and a[varied] < b[varied]
    ]


def _by_length(rows: Sequence[Json], column: str, start: int, wanted: int) -> float | None:
    """Along the line through the two nearest lengths, since hashing is linear in them."""
    if not (pairs := _pairs(rows, "element_bytes", "set_size")):
        return None
    a, b = min(pairs, key=lambda pair: sum(_distance(e["element_bytes"], wanted) for e in pair))
    slope = max(b[column] - a[column], 0) / (b["element_bytes"] - a["element_bytes"])
    # Hashes work in blocks, so nothing below the shorter length is assumed to be cheaper.
    then, now = (a[column] + slope * max(size - a["element_bytes"], 0) for size in (start, wanted))
    return float(now / then) if then else 1.0


def _law(rows: Sequence[Json], column: str) -> str | None:
    """The one nearest to the growth between the set sizes that lie furthest apart."""
    if not (pairs := _pairs(rows, "set_size", "element_bytes")):
        return None
    a, b = max(pairs, key=lambda pair: _distance(pair[0]["set_size"], pair[1]["set_size"]))
    if not (a[column] and b[column]):
        return "constant"
    seen = b[column] / a[column]
    return min(
        LAWS,
        key=lambda law: abs(math.log(LAWS[law](b["set_size"]) / LAWS[law](a["set_size"]) / seen)),
    )


def scale(rows: Sequence[Json], column: str, element_bytes: int, set_size: int | None) -> Scaled:
    """`rows` are of one operation of one implementation. None means that the set plays no part."""
    row = min(
        rows,
        key=lambda each: (
            _distance(each["set_size"], set_size or 0),
            _distance(each["element_bytes"], element_bytes),
        ),
    )
    factor, parts, known = 1.0, [], True
    if column == "ns" and row["element_bytes"] not in (0, element_bytes):
        by_length = _by_length(rows, column, row["element_bytes"], element_bytes)
        factor, known = by_length or 1.0, by_length is not None
        parts.append(f"{'scaled from' if known else 'only measured at'} {row['element_bytes']:,} B")
    if set_size and row["set_size"] not in (0, set_size):
        if law := _law(rows, column):
            factor *= LAWS[law](set_size) / LAWS[law](row["set_size"])
            parts.append(f"scaled from n = {row['set_size']:,} as {law}")
        else:
            known = False
            parts.append(f"only measured at n = {row['set_size']:,}")
    return Scaled(row, factor, ", ".join(parts), known)
