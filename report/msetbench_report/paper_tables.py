"""A paper's tables, each figure with the measured one and their ratio."""

import glob
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from msetbench_report.cells import Cell, Column, ratio
from msetbench_report.paper_spec import Figure, Paper, Quantity
from msetbench_report.pivot import matches
from msetbench_report.quantities import measure, paper_of
from msetbench_report.reader import Run
from msetbench_report.tables import Table, tabulate

NANOSECONDS = {"ns": 1, "us": 1e3, "µs": 1e3, "μs": 1e3, "ms": 1e6, "s": 1e9}
# For a published unit: what to measure, and how to turn that into it.
UNITS: dict[str, tuple[str, Callable[[float], float] | None]] = {
    **dict.fromkeys(NANOSECONDS, ("ns", None)),
    **dict.fromkeys(("cycles", "cycles/element"), ("cycles", None)),
    **dict.fromkeys(("cycles/byte", "cpb"), ("cycles_per_byte", None)),
    "elements/s": ("ns", lambda ns: 1e9 / max(ns, 1e-9)),
    "factor": ("ns", None),
    "percent faster": ("ns", lambda share: 100 * (1 - share)),
}
RATIOS = ("factor", "percent faster")
MOST_COLUMNS = 12
PUBLISHED = "published"


@dataclass(frozen=True)
class Entry:
    figure: Figure
    cells: dict[str, Cell]
    """The published one, then what the run has for it."""


def _counterpart(paper: Paper, figure: Figure) -> Quantity:
    """The figure's own names, overlaid by each row of the suite that matches it, in turn."""
    named = {"scheme": figure.scheme, "operation": figure.operation, "element_bytes": figure.bytes}
    where = {name: [glob.escape(text)] for name, text in named.items() if text not in ("", "long")}
    found = Quantity(where=where)
    for row in paper.row:
        if matches(figure.model_dump(), row.published):
            found = Quantity(
                where=found.where | row.where,
                over=row.over or found.over,
                best=found.best | row.best,
                best_over=found.best_over | row.best_over,
                value=row.value or found.value,
            )
    return found


def _entry(run: Run, paper: Paper, figure: Figure, *, compared: bool) -> Entry:
    stated = Cell(figure.value, f"stated {figure.unit}", stated=True)
    if figure.unit in NANOSECONDS:
        stated = Cell(figure.value * NANOSECONDS[figure.unit], "ns", stated=True)
    cells = {PUBLISHED: stated}
    row = _counterpart(paper, figure)
    unit, convert = UNITS.get(figure.unit, (None, None))
    unit = row.value or unit
    if not compared or unit is None or (figure.unit in RATIOS) != (row.over is not None):
        return Entry(figure, cells)
    own, best = (
        measure(run, paper, row, unit, best=best, slope=figure.bytes == "long")
        for best in (False, True)
    )
    if convert:
        own, best = own.mapped(convert, figure.unit), best.mapped(convert, figure.unit)
    if own.note != "not measured":
        cells["measured"] = own
    if own.value is not None and figure.unit != "percent faster":
        cells["measured / published"] = ratio(own, stated)
    if best.value is not None and best != own:
        cells["today's best"] = best
    return Entry(figure, cells)


def _size(figure: Figure) -> str:
    if not figure.bytes.isdigit():
        return figure.bytes
    mebibytes, rest = divmod(int(figure.bytes), 1 << 20)
    return f"{mebibytes:,} MiB" if mebibytes and not rest else f"{int(figure.bytes):,} B"


def _joined(*parts: str) -> str:
    return " · ".join(filter(None, parts))


def _several_machines(entries: Sequence[Entry]) -> bool:
    return len({each.figure.machine for each in entries} - {""}) > 1


def _listed(title: str, caption: str, entries: Sequence[Entry]) -> Table:
    """A row for each figure."""
    machines = _several_machines(entries)
    columns: dict[str, Column] = {}
    keys: list[str] = []
    for each in entries:
        figure = each.figure
        unit = "" if figure.unit in NANOSECONDS else figure.unit
        name = _joined(figure.scheme, figure.operation, _size(figure), unit)
        key = _joined(name, figure.machine if machines else "")
        keys.append(f"{key} ({figure.value:,.10g})" if key in keys else key)
        for line, cell in each.cells.items():
            columns.setdefault(line.capitalize(), {})[keys[-1]] = cell
    return tabulate(title, caption, "Figure", columns, keys)


def _matrix(title: str, caption: str, entries: Sequence[Entry]) -> Table | None:
    """Schemes down and operations or sizes across, as papers have them; None if that is sparse."""
    figures = [each.figure for each in entries]
    operations, sizes = ({f.operation for f in figures}, {f.bytes for f in figures})
    across = len(operations) > 1 and len({(f.operation, f.bytes) for f in figures}) <= MOST_COLUMNS
    machines = _several_machines(entries)
    columns: dict[str, Column] = {}
    lines: dict[str, dict[str, None]] = {}
    for each in entries:
        figure = each.figure
        size = (_size(figure) or "size unknown") if len(sizes) > 1 else ""
        column = columns.setdefault(_joined(figure.operation if across else "", size), {})
        operation = figure.operation if len(operations) > 1 and not across else ""
        name = _joined(figure.scheme, operation, figure.machine if machines else "")
        for line, cell in each.cells.items():
            key = _joined(name, line)
            if column.setdefault(key, cell) is not cell:
                return None
            lines.setdefault(name, {})[key] = None
    units = {"time" if f.unit in NANOSECONDS else f.unit for f in figures}
    if len(columns) < 2 or len(units) > 1 or 2 * len(entries) <= len(columns) * len(lines):
        return None
    about = [*(units - {"time"}), *(operations if len(operations) == 1 else ())]
    about += [_size(figures[0])] if len(sizes) == 1 else []
    caption = f"{', '.join(filter(None, about))}. {caption}".removeprefix(". ")
    groups = sorted(lines.values(), key=lambda keys: len(keys) == 1)
    return tabulate(title, caption, "Scheme", columns, [key for keys in groups for key in keys])


def entries_of(run: Run, paper: Paper) -> list[Entry]:
    figures = [Figure.model_validate(each) for each in run.context["suite"]["published"]]
    fits = [matches({"machine": each.machine}, {"machine": [paper.machine]}) for each in figures]
    return [
        _entry(run, paper, figure, compared=fit or not figure.machine or not any(fits))
        for figure, fit in zip(figures, fits, strict=True)
    ]


def lay_out(run: Run) -> list[Table]:
    if (paper := paper_of(run)) is None:
        return []
    groups: dict[str, list[Entry]] = {}
    for entry in entries_of(run, paper):
        groups.setdefault(entry.figure.table.casefold(), []).append(entry)
    tables = []
    for entries in groups.values():
        compared = [each for each in entries if len(each.cells) > 1]
        machines = dict.fromkeys(each.figure.machine for each in compared or entries)
        caption = (
            f"Published for: {', '.join(names)}." if (names := [*filter(None, machines)]) else ""
        )
        if any(cell.unit.startswith("cycles") for each in compared for cell in each.cells.values()):
            caption += " Measured cycles are estimated." if run.cycles_label != "cycles" else ""
        title = entries[0].figure.table or "Figures"
        title += ": published and measured" if compared else ": published"
        tables.append(_matrix(title, caption, entries) or _listed(title, caption, entries))
    return tables
