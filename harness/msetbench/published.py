"""Reads a paper's figures from CSV (docs/reproducing.md), however a spreadsheet saved them."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from msetbench.errors import UsageError, unknown
from msetbench.user_file import read_text
from msetbench_report.paper_spec import Figure

REQUIRED = ("scheme", "value", "unit")
COLUMNS = tuple(Figure.model_fields)
DELIMITERS = ",;\t|"

_GAPS = re.compile(r"(?<=\d)[\s'\u2019](?=\d{3}\b)")
# 1,234 or 1.234: a thousand and more, or a little over one.
_AMBIGUOUS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_FORMS = {
    mark: re.compile(rf"(\d*|[1-9]\d{{0,2}}([{group}]\d{{3}})+)([{mark}]\d*)?([eE][+-]?\d+)?", re.A)
    for mark, group in (".,", ",.")
}


def _records(path: Path, text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        for cells in reader:
            yield reader.line_num, [" ".join(each.split()) for each in cells]
    except csv.Error as error:
        raise UsageError(f"{path}, line {reader.line_num}: {error}") from None


def _table(path: Path, text: str) -> tuple[str, list[tuple[int, dict[str, str]]]]:
    """The delimiter, and the rows under the first line that has the required column names."""
    nearest: list[str] = []
    for delimiter in DELIMITERS:
        records = _records(path, text, delimiter)
        for line, cells in records:
            names = [each.lower() for each in cells]
            if set(REQUIRED) <= set(names):
                return delimiter, list(_rows(path, line, names, records))
            nearest = max(nearest, names, key=lambda each: len(set(each) & set(COLUMNS)))
    missing = next(name for name in REQUIRED if name not in nearest)
    raise UsageError(f"{path} has no column {missing!r}; it needs {', '.join(REQUIRED)}")


def _rows(
    path: Path, header_line: int, names: list[str], records: Iterable[tuple[int, list[str]]]
) -> Iterator[tuple[int, dict[str, str]]]:
    for name in filter(None, names):
        if names.count(name) > 1:
            raise UsageError(f"{path}, line {header_line}: the column {name!r} is there twice")
        # Without its operation or size, a figure would be set against the wrong measurement.
        if name not in COLUMNS and (absent := set(COLUMNS) - set(names)):
            raise UsageError(f"{path}, line {header_line}: {unknown('column', name, absent)}")
    width = max(i for i, name in enumerate(names) if name) + 1
    for line, cells in records:
        if any(cells[width:]):
            raise UsageError(
                f"{path}, line {line}: there are more cells than columns; quote a value with a "
                "decimal comma"
            )
        row = dict(zip(names, cells, strict=False))
        # Blank lines, and titles or notes in a single cell
        if sum(map(bool, cells)) > 1 and [each.lower() for each in cells] != names:
            yield line, {name: row.get(name, "") for name in COLUMNS}


def _decimal_mark(values: list[str], delimiter: str) -> str | None:
    """From the values that only one mark can explain. Spreadsheets use commas beside points."""
    shown = {
        fitting[0]
        for each in values
        if len(fitting := [mark for mark, form in _FORMS.items() if form.fullmatch(each)]) == 1
    }
    if len(shown) == 1:
        return shown.pop()
    return "." if not shown and delimiter == "," and "," not in "".join(values) else None


def _number(text: str, mark: str | None) -> float:
    if mark is None and _AMBIGUOUS.fullmatch(text):
        raise ValueError(f"in {text!r} the mark may be a decimal one or not; add or drop a digit")
    for each in mark or ".,":
        if _FORMS[each].fullmatch(text) and re.match(r"[.,]?\d", text):
            value = float(text.replace(",."[".,".index(each)], "").replace(",", "."))
            if 1e-30 < value < 1e30:
                return value
    raise ValueError(f"the value {text!r:.60} is not a positive number from 1e-30 to 1e30")


def _size(text: str) -> str:
    digits = re.sub(r"[.,](?=\d{3}\b)|[.,]0{1,2}$", "", _GAPS.sub("", text))
    if re.fullmatch(r"[0-9]{1,18}", digits):
        return str(int(digits))
    if text.lower() not in ("", "long"):
        raise ValueError(f"bytes is a whole number, 'long' or empty, not {text!r:.60}")
    return text.lower()


def read(path: Path) -> list[Figure]:
    delimiter, rows = _table(path, read_text(path, "a file of figures", fallback="cp1252"))
    if not rows:
        raise UsageError(f"{path} has no figures under its column names")
    values = [_GAPS.sub("", row["value"]) for _, row in rows]
    mark = _decimal_mark(values, delimiter)
    figures = []
    for (line, row), value in zip(rows, values, strict=True):
        try:
            for name in REQUIRED:
                if not row[name]:
                    raise ValueError(f"the {name} is empty")
            parsed = {"value": _number(value, mark), "bytes": _size(row["bytes"])}
        except ValueError as error:
            raise UsageError(f"{path}, line {line}: {error}") from None
        figures.append(Figure.model_validate(row | parsed | {"unit": row["unit"].lower()}))
    return figures
