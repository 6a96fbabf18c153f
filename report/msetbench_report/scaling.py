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


def _distance(a: int, b: int) -> float:
    return abs(math.log((a + 1) / (b + 1)))


def _pairs(rows: Sequence[Json], varied: str, fixed: str) -> list[tuple[Json, Json]]:
    ordered = sorted(rows, key=lambda row: row[varied])
    return [
        (a, b)
        for a, b in combinations(ordered, 2)
        if a[fixed] == b[fixed] and a[varied] < b[varied]
    ]


def _cost_of_length(rows: Sequence[Json], start: int, wanted: int) -> float | None:
    """What the other length adds, along the line through the two nearest, as hashing is linear."""
    if not (pairs := _pairs(rows, "element_bytes", "set_size")):
        return None
    a, b = min(pairs, key=lambda pair: sum(_distance(e["element_bytes"], wanted) for e in pair))
    slope = max(b["ns"] - a["ns"], 0) / (b["element_bytes"] - a["element_bytes"])
    # Hashes work in blocks, so nothing below the shorter length is assumed to be cheaper.
    return float(slope * (max(wanted, a["element_bytes"]) - max(start, a["element_bytes"])))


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


def scale(
    rows: Sequence[Json],
    column: str,
    element_bytes: int | None,
    set_size: int | None,
    like: Sequence[Json] = (),
) -> Scaled | None:
    """None if a size differs from the rows', and they do not show what that does.

    `rows` are of one operation of one implementation, and `like` of another that hashes as much. A
    size of None plays no part.
    """
    row = min(
        rows,
        key=lambda each: (
            _distance(each["set_size"], set_size or 0),
            _distance(each["element_bytes"], element_bytes or 0),
        ),
    )
    factor, parts = 1.0, []
    if element_bytes is not None and row["element_bytes"] not in (0, element_bytes):
        own = _pairs(rows, "element_bytes", "set_size")
        further = _cost_of_length(rows if own else like, row["element_bytes"], element_bytes)
        if further is None:
            return None
        # A whole set's hashing was measured at one set size, and is a share of the cost there.
        base = row if not own or own[0][0]["set_size"] == row["set_size"] else own[0][0]
        factor = 1 + further / base["ns"]
        parts.append(f"scaled from {row['element_bytes']:,} B")
    if set_size and row["set_size"] not in (0, set_size):
        if (law := _law(rows, column)) is None:
            return None
        factor *= LAWS[law](set_size) / LAWS[law](row["set_size"])
        parts.append(f"scaled from n = {row['set_size']:,} as {law}")
    return Scaled(row, factor, ", ".join(parts))
