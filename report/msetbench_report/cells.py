"""A figure with its interval, and arithmetic that keeps the interval true."""

from collections.abc import Callable
from dataclasses import dataclass, replace

COSTS = ("ns", "cycles", "cycles_per_byte", "y")


@dataclass(frozen=True)
class Cell:
    value: float | None
    unit: str
    bounds: tuple[float, float] | None = None
    note: str = ""
    """Why there is no value, or `unconverged`."""
    flags: tuple[str, ...] = ()
    stated: bool = False
    """It was given, and belongs to no scheme of the run."""

    @property
    def span(self) -> tuple[float, float] | None:
        """A cost without an interval is unconverged; a stated figure or a size is exact."""
        if self.bounds or self.value is None:
            return self.bounds
        return None if self.note else (self.value, self.value)

    def overlaps(self, other: "Cell") -> bool:
        if not (self.bounds and other.bounds):
            return False
        return self.bounds[0] <= other.bounds[1] and other.bounds[0] <= self.bounds[1]

    def mapped(self, monotonic: Callable[[float], float], unit: str) -> "Cell":
        if self.value is None:
            return replace(self, unit=unit)
        ends = sorted(map(monotonic, self.bounds or ()))
        bounds = (ends[0], ends[1]) if ends else None
        return replace(self, value=monotonic(self.value), unit=unit, bounds=bounds)


Column = dict[str, Cell]


def _combined(a: Cell, b: Cell, unit: str, rule: Callable[[float, float], float]) -> Cell:
    """For a rule that rises with a and falls with b. The bounds hold wherever the two lie."""
    lacking = [each.note for each in (a, b) if each.value is None]
    flags = tuple(dict.fromkeys(a.flags + b.flags))
    cell = Cell(None, unit, note=lacking[0] if lacking else a.note or b.note, flags=flags)
    if not a.value or not b.value:
        return cell
    bounds = None
    if (a.bounds or b.bounds) and a.span and b.span:
        if b.span[0] > 0:
            bounds = rule(a.span[0], b.span[1]), rule(a.span[1], b.span[0])
        else:
            cell = replace(cell, note="unconverged")
    return replace(cell, value=rule(a.value, b.value), bounds=bounds)


def ratio(top: Cell, bottom: Cell) -> Cell:
    return _combined(top, bottom, "ratio", lambda a, b: a / b)


def marginal(short: Cell, long: Cell, further_bytes: int, unit: str) -> Cell:
    cell = _combined(long, short, unit, lambda a, b: max(a - b, 0) / further_bytes)
    return Cell(None, unit, note="lost in noise") if cell.value == 0 else cell
