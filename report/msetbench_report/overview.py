"""Chooses the plots that any run gets, from what its rows vary."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from msetbench_report import wording
from msetbench_report.plots import TIME, Plot, Scale, ranking, series

MAIN_OPERATIONS = {
    "multiset-hash": ("add-batch", "add"),
    "accumulator": ("verify", "build"),
    "encoding": ("represent",),
}
SWEEPS = {
    "element_bytes": "element size in bytes",
    "batch_size": "batch size",
    "set_size": "set size",
    "threads": "threads",
}
MOST_RANKED = 32
MOST_LINES = 12
MOST_SWEEP_PLOTS = 8
INTERVALS = "Lines through the points are the intervals."


def cost_scale(operation: str, kind: str) -> Scale:
    per_element = kind == "multiset-hash" and operation.startswith(("add", "remove"))
    return replace(TIME, label="time per element" if per_element else "time per call")


def _fastest(rows: pd.DataFrame, by: str) -> pd.DataFrame:
    return rows.sort_values("ns").drop_duplicates(by)


def _commonest_case(rows: pd.DataFrame) -> tuple[str, pd.DataFrame]:
    case = str(rows["case"].value_counts(sort=False).idxmax())
    return case, rows[rows["case"] == case]


def _rankings(rows: pd.DataFrame, kind: str) -> Iterator[Plot]:
    present = list(rows["operation"].unique())
    main = [name for name in MAIN_OPERATIONS.get(kind, ()) if name in present] or present[:2]
    for operation in main:
        case, chosen = _commonest_case(rows[rows["operation"] == operation])
        caption = f"{case}. Further left is faster. {INTERVALS}"
        if len(chosen) > MOST_RANKED:
            chosen = _fastest(chosen, "scheme")
            caption += " Only the fastest implementation of each scheme is shown."
        scale = cost_scale(operation, kind)
        yield ranking(chosen, f"Cost of {chosen['title'].iloc[0]}", caption, scale)

        best = _fastest(chosen[chosen["digest_bytes"] > 0], "scheme")
        if operation == main[0] and kind in ("multiset-hash", "accumulator") and len(best):
            what = "digest" if kind == "multiset-hash" else "accumulator"
            yield series(
                best,
                Scale("digest_bytes", f"{what} size in bytes"),
                scale,
                "entrant" if len(best) <= MOST_LINES else "family",
                f"Cost of {operation} against {what} size",
                f"{case}. The fastest implementation of each scheme. Lower left is better, but "
                "security levels differ: see the table of schemes.",
                joined=False,
            )


def _sweeps(rows: pd.DataFrame, kind: str) -> Iterator[Plot]:
    for operation, own in rows.groupby("operation", sort=False):
        for column, label in SWEEPS.items():
            rest = [wording.sizes(row | {column: 0}) for row in own.to_dict("records")]  # type: ignore[arg-type]
            swept = own.assign(case=rest)[own[column] > 0]
            swept = swept[swept.groupby(["entrant", "case"])[column].transform("nunique") > 1]
            if swept.empty:
                continue
            case, chosen = _commonest_case(swept)
            caption = f"{case}. {INTERVALS}".removeprefix(". ")
            if (own[column] == 0).any():
                caption += " The log scale has no place for 0; see the table."
            if chosen["entrant"].nunique() > MOST_LINES:
                kept = _fastest(chosen, "scheme").head(MOST_LINES)["entrant"]
                chosen = chosen[chosen["entrant"].isin(kept)]
                caption += " Only the fastest entrants are shown; the table has all."
            title = f"Cost of {chosen['title'].iloc[0]} against {label.removesuffix(' in bytes')}"
            cost = cost_scale(str(operation), kind)
            yield series(chosen, Scale(column, label), cost, "entrant", title, caption, joined=True)


def plots_for(rows: pd.DataFrame, kind: str) -> list[Plot]:
    """`rows` are the measured rows of one kind."""
    sweeps = (plot for _, plot in zip(range(MOST_SWEEP_PLOTS), _sweeps(rows, kind), strict=False))
    return [*_rankings(rows, kind), *sweeps]
