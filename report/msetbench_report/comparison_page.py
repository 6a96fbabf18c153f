"""The page and the exports of `compare`."""

import math
from collections.abc import Iterator, Sequence

import pandas as pd

from msetbench_report import comparison_tables, export, page, plots
from msetbench_report.cells import Cell
from msetbench_report.comparison import Comparison, summary_of
from msetbench_report.tables import Table

MOST_PLOTTED = 40
RATIO = plots.Scale("ratio", "time of B over time of A", lambda value: f"{value:.3g}")


def _plot(comparison: Comparison, title: str, ratios: dict[str, Cell]) -> plots.Plot:
    caption = "Left of 1, B is faster. Lines are the intervals. The band is the smallest effect."
    if len(ratios) > MOST_PLOTTED:
        caption += f" Only the {MOST_PLOTTED} largest changes are shown; the table has all."
    largest = sorted(ratios.items(), key=lambda each: -abs(math.log(each[1].value or 1)))
    rows = pd.DataFrame(
        {
            "entrant": name,
            "family": "",
            "ratio": cell.value,
            "low": (cell.bounds or [cell.value])[0],
            "high": (cell.bounds or [cell.value])[-1],
            "settled": cell.bounds is not None,
        }
        for name, cell in largest[:MOST_PLOTTED]
    )
    band = 1 / (1 + comparison.effect), 1 + comparison.effect
    return plots.ranking(rows, title, caption, RATIO, band=band)


def _plots(comparison: Comparison) -> Iterator[plots.Plot]:
    if comparison.pairs:
        families = {name: summary_of(own)[0] for name, own in comparison.families.items()}
        yield _plot(comparison, "Ratios by family", families)
        yield _plot(comparison, "Ratios by case", {e.name: e.time for e in comparison.pairs})


def files_for(comparisons: Sequence[Comparison]) -> dict[str, str | bytes]:
    files: dict[str, str | bytes] = {}
    parts = []
    for number, each in enumerate(comparisons, 1):
        exhibits: list[Table | plots.Plot] = [
            *_plots(each),
            *reversed(comparison_tables.lay_out(each)),
        ]
        texts = [f"Not comparable: {problem}." for problem in each.problems]
        texts += [f"{name} fails in B." for name in each.newly_failed]
        warnings = [{"text": text, "fix": ""} for text in texts]
        summary = comparison_tables.summary(each)
        parts.append(
            {"comparison": each, "summary": summary, "warnings": warnings, "exhibits": exhibits}
        )
        folder = f"run-{number}/" if len(comparisons) > 1 else ""
        files |= {folder + name: content for name, content in export.files_for(exhibits).items()}
    return files | {"report.html": page.fill("comparison.html", parts=parts)}
