"""Picks the figures of an exhibit out of a run's rows."""

from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from msetbench_report import Json, wording
from msetbench_report.cells import COSTS, Cell, Column, marginal, ratio
from msetbench_report.exhibit_spec import PLACEHOLDER, Exhibit, Series, Where
from msetbench_report.reader import Run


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


def matches(fields: Json, where: Where) -> bool:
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
    if unit == "cycles_per_byte" and not fields["element_bytes"]:
        return Cell(None, unit, note="no bytes", flags=flags)
    per = {"y": unit_ns, "cycles_per_byte": fields["element_bytes"]}.get(unit, 1)
    value = fields["cycles" if unit.startswith("cycles") else "ns"] / per
    bounds = None
    if fields["ci_low_ns"] is not None:
        scale = value / fields["ns"]
        bounds = fields["ci_low_ns"] * scale, fields["ci_high_ns"] * scale
    return Cell(value, unit, bounds, "" if fields["status"] == "ok" else fields["status"], flags)


def chosen_rows(run: Run, where: Where, mentioned: set[str]) -> Iterator[Json]:
    """The rows' fields. A row with a parameter that is not mentioned is a variant, and left out."""
    schemes = run.schemes
    for row in run.rows:
        if row["scheme"] in schemes and wording.params(row).keys() <= mentioned:
            fields = _fields(row, schemes[row["scheme"]])
            if matches(fields, where):
                yield fields


def cell_of(rows: Sequence[Json], unit: str, unit_ns: float | None, *, slope: bool = False) -> Cell:
    """The one figure of these rows, or with `slope` the cost of each further byte."""
    if not rows:
        return Cell(None, unit, note="not measured")
    if slope:
        sizes = sorted({each["element_bytes"] for each in rows})[-2:]
        if len(sizes) < 2:
            return Cell(None, unit, note="one size only")
        whole = unit.removesuffix("_per_byte")
        short, long = (
            cell_of([each for each in rows if each["element_bytes"] == size], whole, unit_ns)
            for size in sizes
        )
        return marginal(short, long, sizes[1] - sizes[0], unit)
    cells = {_cell(each, unit, unit_ns) for each in rows}
    # Choosing one of several silently would show a figure for something else.
    return cells.pop() if len(cells) == 1 else Cell(None, unit, note="several cases")


def _measured(run: Run, exhibit: Exhibit, series: Series) -> dict[str, Column]:
    groups: dict[str, dict[str, list[Json]]] = {}
    for fields in chosen_rows(run, exhibit.where | series.where, exhibit.fields_of(series)):
        column = groups.setdefault(_fill(series.label, fields), {})
        column.setdefault(_fill(series.by or exhibit.by, fields), []).append(fields)
    unit, unit_ns = series.value or exhibit.value, run.unit_ns
    return {
        label: {k: cell_of(rows, unit, unit_ns, slope=series.marginal) for k, rows in own.items()}
        for label, own in groups.items()
    }


def pivot(run: Run, exhibit: Exhibit) -> dict[str, Column]:
    """The visible columns by their labels; none if the run has no row for the exhibit."""
    columns: dict[str, Column] = {}
    measured = False
    for series in exhibit.series:
        if series.figures is not None:
            unit = "ratio" if series.factors else series.value or exhibit.value
            columns[series.label] = {
                key: Cell(value, unit, stated=True) for key, value in series.figures
            }
        elif series.ratio is not None:
            top, bottom = (columns.get(label, {}) for label in series.ratio)
            columns[series.label] = {k: ratio(top[k], bottom[k]) for k in top if k in bottom}
        elif found := _measured(run, exhibit, series):
            measured = True
            for label, column in found.items():
                columns[label] = columns.get(label, {}) | column
    hidden = {series.label for series in exhibit.series if series.hidden}
    return {label: cells for label, cells in columns.items() if measured and label not in hidden}
