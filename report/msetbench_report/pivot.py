"""Picks the figures of an exhibit out of a run's rows."""

from dataclasses import dataclass, replace
from fnmatch import fnmatchcase

from msetbench_report import Json, wording
from msetbench_report.exhibit_spec import PLACEHOLDER, Exhibit, Series, Where
from msetbench_report.reader import Run

COSTS = ("ns", "cycles", "y")


@dataclass(frozen=True)
class Cell:
    value: float | None
    unit: str
    bounds: tuple[float, float] | None = None
    note: str = ""
    """Why there is no value, or `unconverged`."""
    flags: tuple[str, ...] = ()


Column = dict[str, Cell]


def _text(value: object) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value)


def _fields(row: Json, scheme: Json) -> Json:
    """The scheme's facts, overlaid by the row's, with sizes as measured where they were."""
    measured = {
        "digest_bytes": row["digest_bytes"] or scheme["digest_bytes"],
        "witness_bytes": row["extra_bytes"] or scheme["witness_bytes"],
    }
    measured["digest_bits"] = 8 * measured["digest_bytes"]
    return {**scheme["properties"], **scheme, **row, **wording.params(row), **measured}


def _matches(fields: Json, where: Where) -> bool:
    def holds(name: str, pattern: str) -> bool:
        if (name, pattern) == ("impl", "default"):
            return bool(fields["impls"][:1] == [fields["impl"]])
        return fnmatchcase(_text(fields.get(name, "")).casefold(), pattern)

    return all(
        any(holds(name, pattern.casefold()) for pattern in patterns)
        for name, patterns in where.items()
    )


def _fill(template: str, fields: Json) -> str:
    return PLACEHOLDER.sub(lambda match: _text(fields.get(match[1].lower(), "")), template).strip()


def _cell(fields: Json, unit: str, unit_ns: float | None) -> Cell:
    flags = tuple(wording.cautions(fields))
    if fields["status"] == "failed" or (unit in COSTS and fields["ns"] is None):
        return Cell(None, unit, note=fields["status"], flags=flags)
    if unit not in COSTS:
        return Cell(fields[unit], unit, flags=flags)
    if unit == "y" and unit_ns is None:
        return Cell(None, unit, note="no yardstick", flags=flags)
    value = fields["ns"] / unit_ns if unit == "y" else fields[unit]
    bounds = None
    if fields["ci_low_ns"] is not None:
        scale = value / fields["ns"]
        bounds = fields["ci_low_ns"] * scale, fields["ci_high_ns"] * scale
    return Cell(value, unit, bounds, "" if fields["status"] == "ok" else fields["status"], flags)


def _measured(run: Run, exhibit: Exhibit, series: Series) -> dict[str, Column]:
    """A row with a parameter that the series does not mention is a variant, and is left out."""
    mentioned = exhibit.fields_of(series)
    schemes, unit_ns, unit = run.schemes, run.unit_ns, series.value or exhibit.value
    columns: dict[str, Column] = {}
    for row in run.rows:
        if row["scheme"] not in schemes or not wording.params(row).keys() <= mentioned:
            continue
        fields = _fields(row, schemes[row["scheme"]])
        if _matches(fields, exhibit.where | series.where):
            column = columns.setdefault(_fill(series.label, fields), {})
            key, cell = _fill(series.by or exhibit.by, fields), _cell(fields, unit, unit_ns)
            # Choosing one of several silently would show a figure for something else.
            if column.setdefault(key, cell) != cell:
                column[key] = Cell(None, unit, note="several cases")
    return columns


def _ratio(top: Cell, bottom: Cell) -> Cell:
    """Its bounds hold wherever in their intervals the two figures lie."""
    flags = tuple(dict.fromkeys(top.flags + bottom.flags))
    cell = Cell(None, "ratio", note=top.note or bottom.note, flags=flags)
    if not top.value or not bottom.value:
        return cell
    top_low, top_high = top.bounds or (top.value, top.value)
    bottom_low, bottom_high = bottom.bounds or (bottom.value, bottom.value)
    # A cost without an interval is unconverged; a stated figure or a size is exact.
    unknown = any(each.bounds is None and each.note for each in (top, bottom)) or not bottom_low
    exact = top.bounds is None and bottom.bounds is None
    bounds = None if unknown or exact else (top_low / bottom_high, top_high / bottom_low)
    return replace(cell, value=top.value / bottom.value, bounds=bounds)


def pivot(run: Run, exhibit: Exhibit) -> dict[str, Column]:
    """The visible columns by their labels; none if the run has no row for the exhibit."""
    columns: dict[str, Column] = {}
    measured = False
    for series in exhibit.series:
        if series.figures is not None:
            unit = "ratio" if series.factors else series.value or exhibit.value
            columns[series.label] = {key: Cell(value, unit) for key, value in series.figures}
        elif series.ratio is not None:
            top, bottom = (columns.get(label, {}) for label in series.ratio)
            columns[series.label] = {k: _ratio(top[k], bottom[k]) for k in top if k in bottom}
        elif found := _measured(run, exhibit, series):
            measured = True
            for label, column in found.items():
                columns[label] = columns.get(label, {}) | column
    hidden = {series.label for series in exhibit.series if series.hidden}
    return {label: cells for label, cells in columns.items() if measured and label not in hidden}
