"""Lays a suite's own exhibits out as tables and plots."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

import pandas as pd

from msetbench_report import Json, plots, wording
from msetbench_report.exhibit_spec import Exhibit
from msetbench_report.pivot import COSTS, Cell, Column, pivot
from msetbench_report.reader import Run


@dataclass(frozen=True)
class Table:
    """Heads and cells have a `text` and `flags`; cells also a `detail`."""

    title: str
    caption: str
    heading: str
    columns: list[Json]
    rows: list[tuple[Json, list[Json]]]


def _shared_flags(cells: Iterable[Cell]) -> list[str]:
    """Those of every cell that belongs to a scheme."""
    marked = [set(cell.flags) for cell in cells if cell.flags or cell.bounds or cell.note]
    return sorted(set.intersection(*marked)) if marked else []


def _figure(cell: Cell) -> str:
    if cell.value is None:
        return cell.note
    if cell.unit == "ns":
        return wording.duration(cell.value)
    if cell.unit in (*COSTS, "ratio"):
        return wording.number(cell.value) + (" ×" if cell.unit == "ratio" else "")
    return f"{cell.value:,.10g}"


def _shown(cell: Cell | None, flagged: list[str]) -> Json:
    if cell is None:
        return {"text": "", "detail": "", "flags": []}
    detail = ""
    if cell.value and cell.bounds:
        detail = wording.relative(cell.value, *cell.bounds)
    if cell.value and cell.note:
        detail = f"{detail or 'no interval'} *"
    return {"text": _figure(cell), "detail": detail, "flags": set(cell.flags) - set(flagged)}


def _table(exhibit: Exhibit, columns: dict[str, Column], caption: str) -> Table:
    keys = list(dict.fromkeys(key for column in columns.values() for key in column))
    across = {key: [column.get(key) for column in columns.values()] for key in keys}
    row_flags = {key: _shared_flags(filter(None, cells)) for key, cells in across.items()}
    column_flags = [
        [flag for flag in _shared_flags(own.values()) if any(flag not in row_flags[k] for k in own)]
        for own in columns.values()
    ]
    if any(cell and cell.value and cell.note for cells in across.values() for cell in cells):
        caption += " A * marks a case that did not reach the precision asked for."
    return Table(
        exhibit.title,
        caption,
        exhibit.heading,
        [{"text": text, "flags": flags} for text, flags in zip(columns, column_flags, strict=True)],
        [
            (
                {"text": key, "flags": row_flags[key]},
                [
                    _shown(cell, row_flags[key] + flags)
                    for cell, flags in zip(across[key], column_flags, strict=True)
                ],
            )
            for key in keys
        ],
    )


def _marked(label: str, cells: list[Cell]) -> str:
    """With the gravest caution of its points."""
    for flag in wording.FLAGS:
        if count := sum(flag in cell.flags for cell in cells):
            return f"{label} [{flag}]" if count == len(cells) else f"{label} [partly {flag}]"
    return label


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan


def _plot(
    run: Run, exhibit: Exhibit, columns: dict[str, Column], caption: str
) -> plots.Plot | None:
    rows = pd.DataFrame(
        {
            "x": _number(key),
            "y": cell.value,
            "low": (cell.bounds or (cell.value, cell.value))[0],
            "high": (cell.bounds or (cell.value, cell.value))[1],
            "settled": not cell.note,
            "family": label,
            "series": _marked(label, list(column.values())),
            "entrant": _marked(key if len(columns) == 1 else f"{key} · {label}", [cell]),
        }
        for label, column in columns.items()
        for key, cell in column.items()
        if cell.value and (exhibit.show == "ranking" or 0 < _number(key) < math.inf)
    )
    if rows.empty:
        return None
    label = {"cycles": run.cycles_label, "y": "Y"}.get(exhibit.value, exhibit.value)
    y = plots.TIME if exhibit.value == "ns" else plots.Scale("y", label.replace("_", " "))
    y = replace(y, column="y", log="y" not in exhibit.linear)
    if exhibit.show == "ranking":
        return plots.ranking(rows, exhibit.title, caption, y)
    x = plots.Scale("x", exhibit.heading or exhibit.by, log="x" not in exhibit.linear)
    joined = exhibit.show == "lines"
    return plots.series(rows, x, y, "series", exhibit.title, caption, joined=joined)


def lay_out(run: Run) -> list[Table | plots.Plot]:
    """Exhibits for which the run has no rows, as after a filter, are left out."""
    shown: list[Table | plots.Plot | None] = []
    for exhibit in map(Exhibit.model_validate, run.context["suite"]["exhibits"]):
        columns = pivot(run, exhibit)
        cells = [cell for column in columns.values() for cell in column.values()]
        caption = exhibit.caption
        if any(cell.unit == "cycles" for cell in cells) and run.cycles_label != "cycles":
            caption += " Cycles are estimated."
        if columns and exhibit.show == "table":
            shown.append(_table(exhibit, columns, caption))
        elif columns:
            if missing := sorted({cell.note for cell in cells if cell.value is None}):
                caption += f" Some points are missing: {', '.join(missing)}."
            shown.append(_plot(run, exhibit, columns, caption))
    return [each for each in shown if each is not None]
