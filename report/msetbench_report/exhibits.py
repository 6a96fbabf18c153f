"""Lays a suite's own exhibits out as tables and plots."""

import math
from dataclasses import replace

import pandas as pd

from msetbench_report import plots, wording
from msetbench_report.cells import Cell, Column
from msetbench_report.exhibit_spec import Exhibit
from msetbench_report.pivot import pivot
from msetbench_report.reader import Run
from msetbench_report.tables import Table, tabulate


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
        if any(cell.unit.startswith("cycles") for cell in cells) and run.cycles_label != "cycles":
            caption += " Cycles are estimated."
        if columns and exhibit.show == "table":
            shown.append(tabulate(exhibit.title, caption, exhibit.heading, columns))
        elif columns:
            if missing := sorted({cell.note for cell in cells if cell.value is None}):
                caption += f" Some points are missing: {', '.join(missing)}."
            shown.append(_plot(run, exhibit, columns, caption))
    return [each for each in shown if each is not None]
