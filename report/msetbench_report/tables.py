"""A table of cells, ready for the page, the terminal and the exports."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from msetbench_report import Json, wording
from msetbench_report.cells import COSTS, Cell, Column


@dataclass(frozen=True)
class Table:
    """Heads and cells have a `text` and `flags`. Cells also have a `detail`, and may have the
    `value` and `unit` behind the text."""

    title: str
    caption: str
    heading: str
    columns: list[Json]
    rows: list[tuple[Json, list[Json]]]

    @property
    def numeric(self) -> list[bool]:
        """For each column, whether it holds figures rather than words."""
        return [any("value" in row[i] for _, row in self.rows) for i in range(len(self.columns))]


def words(text: str, detail: str = "") -> Json:
    return {"text": text, "detail": detail, "flags": []}


def flat(cell: Json, *, detail: bool = True) -> str:
    """A head or a cell as one line of text, with its gravest caution."""
    text = f"{cell['text']} ({cell['detail']})" if detail and cell.get("detail") else cell["text"]
    return f"{text} [{marks[0]}]" if (marks := wording.cautions(cell)) else str(text)


def _shared_flags(cells: Iterable[Cell]) -> list[str]:
    """Those of every cell that belongs to a scheme."""
    marked = [set(cell.flags) for cell in cells if not cell.stated]
    return sorted(set.intersection(*marked)) if marked else []


def figure(cell: Cell) -> str:
    if cell.value is None:
        return cell.note
    if cell.unit == "ns":
        return wording.duration(cell.value)
    if cell.unit in (*COSTS, "ratio") or cell.bounds or cell.note:
        return wording.number(cell.value) + (" ×" if cell.unit == "ratio" else "")
    return f"{cell.value:,.10g}"


def shown(cell: Cell | None, flagged: Sequence[str] = ()) -> Json:
    if cell is None:
        return words("")
    detail = ""
    if cell.value and cell.bounds:
        low, high = cell.bounds
        ends = f"{wording.number(low)} to {wording.number(high)}"
        detail = wording.relative(cell.value, low, high) if low >= 0 else ends
    if cell.value and cell.note:
        detail = f"{detail or 'no interval'} *"
    flags = [flag for flag in cell.flags if flag not in flagged]
    return {"text": figure(cell), "detail": detail, "flags": flags} | (
        {} if cell.value is None else {"value": cell.value, "unit": cell.unit}
    )


def tabulate(
    title: str, caption: str, heading: str, columns: dict[str, Column], order: Iterable[str] = ()
) -> Table:
    """The rows come in `order`, then as the columns first have them."""
    keys = list(dict.fromkeys([*order, *(key for column in columns.values() for key in column)]))
    across = {key: [column.get(key) for column in columns.values()] for key in keys}
    row_flags = {key: _shared_flags(filter(None, cells)) for key, cells in across.items()}
    column_flags = [
        [flag for flag in _shared_flags(own.values()) if any(flag not in row_flags[k] for k in own)]
        for own in columns.values()
    ]
    if any(cell and cell.value and cell.note for cells in across.values() for cell in cells):
        caption += " A * marks a case that did not reach the precision asked for."
    return Table(
        title,
        caption.strip(),
        heading,
        [{"text": text, "flags": flags} for text, flags in zip(columns, column_flags, strict=True)],
        [
            (
                {"text": key, "flags": row_flags[key]},
                [
                    shown(cell, row_flags[key] + flags)
                    for cell, flags in zip(across[key], column_flags, strict=True)
                ],
            )
            for key in keys
        ],
    )
