"""Tables as CSV, Markdown and LaTeX, and figures as SVG, PDF and PNG. Users' text stays text."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence

from msetbench_report import Json, wording
from msetbench_report.plots import Plot
from msetbench_report.tables import Table, flat

_LATEX = {
    **{each: f"\\{each}" for each in "{}$&#_%"},
    # In braces, so that a row's first character is no argument of the line break before it.
    **{each: f"{{{each}}}" for each in "[]*"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "µ": r"$\mu$",
    "×": r"$\times$",
    "·": r"$\cdot$",
    "→": r"$\rightarrow$",
    "–": "--",
}


def _one_line(text: str) -> str:
    return "".join(each if each.isprintable() else " " for each in text)


def _grid(table: Table, write: Callable[[Json], str]) -> list[list[str]]:
    heads = [{"text": table.heading}, *table.columns]
    return [[*map(write, row)] for row in (heads, *([head, *cells] for head, cells in table.rows))]


def _in_ns(cells: Iterable[Json]) -> bool:
    return {each["unit"] for each in cells if "unit" in each} == {"ns"}


def to_csv(table: Table) -> str:
    """Figures are bare numbers, without their intervals. A time's column or row says `(ns)`."""

    def write(cell: Json) -> str:
        if "value" in cell:
            return f"{cell['value']:.7g}"
        return wording.for_spreadsheet(_one_line(flat(cell)))

    grid = _grid(table, write)
    timed = [_in_ns(cells[i] for _, cells in table.rows) for i in range(len(table.columns))]
    for i in range(len(timed)):
        grid[0][i + 1] += " (ns)" if timed[i] else ""
    for line, (_, cells) in zip(grid[1:], table.rows, strict=True):
        if any(_in_ns([cell]) and not said for cell, said in zip(cells, timed, strict=True)):
            line[0] += " (ns)"
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(grid)
    return text.getvalue()


def _markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$#]", r"\\\g<0>", _one_line(text))


def to_markdown(table: Table, *, titled: bool = True) -> str:
    head, *rows = _grid(table, lambda cell: _markdown(flat(cell)))
    rule = ["---", *("---:" if each else "---" for each in table.numeric)]
    body = "".join(f"| {' | '.join(row)} |\n" for row in (head, rule, *rows))
    if not titled:
        return body
    return f"### {_markdown(table.title)}\n\n{body}\n{_markdown(table.caption)}".rstrip() + "\n"


def _latex(text: str) -> str:
    return "".join(_LATEX.get(each, each) for each in _one_line(text))


def to_latex(table: Table) -> str:
    """It needs the package booktabs. Figures come without their intervals, to fit a page."""

    def write(cell: Json) -> str:
        star = " *" if "value" in cell and cell["detail"].endswith("*") else ""
        return _latex(flat(cell, detail=False) + star)

    head, *rows = (" & ".join(row) + r" \\" for row in _grid(table, write))
    long = max(len(head["text"]) for head, _ in table.rows) > 60
    layout = ("p{6cm}" if long else "l") + "".join("r" if each else "l" for each in table.numeric)
    lines = [
        *(r"\begin{table}", r"\centering"),
        rf"\caption{{{_latex(f'{table.title}. {table.caption}'.strip())}}}",
        *(rf"\begin{{tabular}}{{{layout}}}", r"\toprule", head, r"\midrule", *rows, r"\bottomrule"),
        *(r"\end{tabular}", r"\end{table}"),
    ]
    return "\n".join(lines) + "\n"


def files_for(exhibits: Sequence[Table | Plot]) -> dict[str, str | bytes]:
    """By their paths under `tables` and `figures`."""
    files: dict[str, str | bytes] = {}
    taken: set[str] = set()
    for each in exhibits:
        name = "-".join(re.findall(r"[a-z0-9]+", each.title.lower().replace("'", "")))[:80]
        while name in taken or not name:
            name += "_"
        taken.add(name)
        if isinstance(each, Plot):
            files |= {
                f"figures/{name}.{kind}": each.encoded(kind) for kind in ("svg", "pdf", "png")
            }
        else:
            texts = {"csv": to_csv(each), "md": to_markdown(each), "tex": to_latex(each)}
            files |= {f"tables/{name}.{kind}": text for kind, text in texts.items()}
    return files
