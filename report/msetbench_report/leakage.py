"""Plots of a leakage test. A leak's t grows with the root of the samples; noise stays level."""

import pandas as pd

from msetbench_report.plots import Plot, Scale, series
from msetbench_report.reader import Leakage

MOST_LINES = 12
LEAST_T_SHOWN = 0.1


def plots(run: Leakage) -> list[Plot]:
    threshold = run.context["threshold"]
    groups: dict[str, list[list[dict[str, object]]]] = {}
    for test in run.tests:
        name = f"{test['scheme']} · {test['impl']}"
        points = [
            {"samples": samples, "t": max(t, LEAST_T_SHOWN), "entrant": name}
            for samples, t in test["growth"]
        ]
        if points:
            groups.setdefault(f"{test['operation']}, {test['case']}", []).append(points)
    return [
        series(
            pd.DataFrame([point for line in lines[at : at + MOST_LINES] for point in line]),
            Scale("samples", "samples"),
            Scale("t", "largest |t|"),
            "entrant",
            f"Evidence of a leak in {title}",
            f"A line that ends above the dashed threshold of {threshold:g} is flagged.",
            joined=True,
            level=threshold,
        )
        for title, lines in groups.items()
        for at in range(0, len(lines), MOST_LINES)
    ]
